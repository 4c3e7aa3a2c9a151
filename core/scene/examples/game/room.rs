//! One room: its world, and the things in it that act by themselves.

use surefoot::{
    Buttons, Cast, Filter, ObstacleId, Player, PlayerDef, PlayerId, Tuning, Vec2, World,
};
use surefoot_scene::import::{Levels, Options};
use surefoot_scene::{Level, Players};

use crate::Result;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game/rooms.world");

/// The players' layer that enemies are on.
pub const ENEMIES: u32 = 2;

/// A platform gives way this many ticks after a landing, and is back after this many.
const CRUMBLES_AFTER: u64 = 30;
const RETURNS_AFTER: u64 = 150;

const BULLET_SPEED: f32 = 6.0;
const BULLET_TICKS: u32 = 40;

struct Bullet {
    position: Vec2,
    velocity: Vec2,
    ticks_left: u32,
}

pub struct Room {
    pub level: Level,
    enemies: Vec<PlayerId>,
    bullets: Vec<Bullet>,
    /// Each with the tick on which it was landed on.
    crumbling: Vec<(ObstacleId, u64)>,
}

impl Room {
    pub fn open(which: Levels) -> Result<Self> {
        let options = Options::default().with_levels(which);
        let mut level = Level::open(PROJECT, &options, Players::Omitted)?;

        let feel = Tuning::classic().with_coyote_ticks(6).with_jump_cut(0.5);
        level.world.set_tuning(level.tuning, &feel)?;
        let crawl = level.world.add_tuning(&Tuning::classic().with_run_speed(0.25))?;

        let mut enemies = Vec::new();
        for thing in &level.scene.things {
            match thing.class.as_str() {
                "Slime" | "Hedgehog" => {
                    let rect = thing.shape.bounds();
                    let def = PlayerDef::new(rect.position())
                        .with_size(rect.size())
                        .with_tuning(crawl)
                        .with_layers(ENEMIES)
                        .with_watches_ledges(true)
                        .with_tag(thing.tag);
                    enemies.push(level.world.add_player(&def)?);
                }
                "Door" => level.world.pause_path(level.handles(thing.tag).obstacles[0])?,
                _ => {}
            }
        }
        Ok(Self { level, enemies, bullets: Vec::new(), crumbling: Vec::new() })
    }

    /// The class that the editor gave the thing with this tag.
    pub fn class(&self, tag: u64) -> &str {
        self.level.thing(tag).map_or("", |thing| &thing.class)
    }

    pub fn shoot(&mut self, shooter: &Player) {
        let speed = if shooter.faces_left { -BULLET_SPEED } else { BULLET_SPEED };
        let (position, velocity) = (shooter.rect().centre(), Vec2::new(speed, 0.0));
        self.bullets.push(Bullet { position, velocity, ticks_left: BULLET_TICKS });
    }

    pub fn crumble(&mut self, platform: ObstacleId) {
        if self.crumbling.iter().all(|&(id, _)| id != platform) {
            self.crumbling.push((platform, self.level.world.tick()));
        }
    }

    pub fn step(&mut self) -> Result {
        let world = &mut self.level.world;
        for &enemy in &self.enemies {
            patrol(world, enemy)?;
        }

        let now = world.tick();
        for &(platform, landed) in &self.crumbling {
            match now - landed {
                CRUMBLES_AFTER => world.set_obstacle_layers(platform, 0)?,
                RETURNS_AFTER => world.set_obstacle_layers(platform, 1)?,
                _ => {}
            }
        }
        self.crumbling.retain(|&(_, landed)| now - landed < RETURNS_AFTER);

        for bullet in &mut self.bullets {
            fly(world, bullet)?;
        }
        self.bullets.retain(|bullet| bullet.ticks_left > 0);

        world.step();
        Ok(())
    }
}

/// An enemy walks on, and turns round at a wall or a ledge.
fn patrol(world: &mut World, id: PlayerId) -> Result {
    let enemy = world.player(id)?;
    let goes_left = if enemy.faces_left {
        !(enemy.wall_left || enemy.ledge_left)
    } else {
        enemy.wall_right || enemy.ledge_right
    };
    Ok(world.set_input(id, if goes_left { Buttons::LEFT } else { Buttons::RIGHT })?)
}

/// A bullet is a cast on each tick, so it passes through nothing however fast it is.
fn fly(world: &mut World, bullet: &mut Bullet) -> Result {
    let targets = Filter::SOLID.with_players(ENEMIES);
    if let Some(hit) = world.cast(&Cast::ray(bullet.position, bullet.velocity), &targets)? {
        if let Some(enemy) = hit.player {
            world.kill_player(enemy)?;
        }
        bullet.ticks_left = 0;
    } else {
        bullet.position += bullet.velocity;
        bullet.ticks_left -= 1;
    }
    Ok(())
}
