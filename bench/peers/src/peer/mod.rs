//! The game around a peer: the same for both, and as light as it can be.

mod actor;
mod box2d;
mod level;
mod rapier;

use rayon::prelude::*;
use surefoot::{Buttons, Config, Rotation, Shape, Side, Tuning, Vec2};
use surefoot_scene::{Control, Error, Scene};

use crate::audit::Figure;
use crate::comparison::TimedEngine;
use crate::tick_inputs::TickInput;
use actor::Actor;
pub use box2d::Box2d;
use level::Obstacle;
pub use rapier::Rapier;

/// Both peers' tolerances are made for a character of a metre or two.
const PIXELS_PER_METRE: f32 = 16.0;
/// Players in one job of the thread pool.
const CHUNK: usize = 256;
/// Players are sorted along a Z curve through cells of this side, in px.
const SORT_CELL: f32 = 32.0;

/// A library that moves one character through convex obstacles.
pub trait Peer: Send + Sync {
    const NAME: &'static str;
    /// The shape of all its players, if it has only one.
    const SHAPE: Option<Shape>;

    fn new(obstacles: &[Obstacle], config: &Config) -> Self;
    /// Follows the platforms, which are the first obstacles, and updates the broad phase.
    fn move_platforms(&mut self, platforms: &[Obstacle]);
    /// Moves an actor by the `carry` of its ground and its own `motion`, and settles it.
    fn walk(&self, obstacles: &[Obstacle], actor: &mut Actor, carry: Vec2, motion: Vec2);
    /// Rebuilds its tree, off the clock.
    fn tidy(&mut self);
}

/// Refuses a scene that needs more than running, jumping and riding.
pub fn check(scene: &Scene) -> Result<(), Error> {
    let refuse = |what: &str, key: String| {
        Err(Error::new(format_args!("Rapier and Box2D are not run with {what}")).under(key))
    };
    let has_moves = |tuning: &Tuning| {
        let mut plain = Tuning::classic();
        (plain.gravity, plain.max_fall) = (tuning.gravity, tuning.max_fall);
        (plain.run_speed, plain.jump_speed) = (tuning.run_speed, tuning.jump_speed);
        (plain.ground_accel, plain.air_accel) = (tuning.ground_accel, tuning.air_accel);
        plain.platform_jump = tuning.platform_jump;
        plain != *tuning
    };
    if has_moves(&scene.tuning) {
        return refuse("moves beyond running and jumping", "tuning".into());
    }
    if !scene.crates.is_empty() {
        return refuse("crates", "crate[0]".into());
    }
    for (index, def) in scene.platforms.iter().map(|it| &it.def).enumerate() {
        if def.rotation != Rotation::NONE || def.angle != 0.0 || def.parent.is_some() {
            return refuse("platforms that turn or have parts", format!("platform[{index}]"));
        }
    }
    let kinds = scene.tiles.iter().flat_map(|tiles| tiles.to_def().kinds).map(|it| it.surface);
    let mut surfaces = (scene.solids.iter().map(|it| it.surface))
        .chain(scene.platforms.iter().map(|it| it.def.surface))
        .chain(kinds);
    if surfaces.any(|it| it.one_way && it.face != Side::Top) {
        return refuse("one-ways that hold with another side than their top", "one_way".into());
    }
    for (index, player) in scene.players.iter().enumerate() {
        if player.solid {
            return refuse("solid players", format!("player[{index}].solid"));
        }
        if player.tuning.as_deref().is_some_and(has_moves) {
            return refuse("moves beyond running and jumping", format!("player[{index}].tuning"));
        }
        if let Control::Script(spans) = &player.control
            && spans
                .iter()
                .any(|span| span.control().is_some() || span.hold.contains(Buttons::DOWN))
        {
            return refuse(
                "impulses, sticks, `set_velocity` or `down`",
                format!("player[{index}].input"),
            );
        }
    }
    Ok(())
}

pub struct Host<P> {
    peer: P,
    obstacles: Vec<Obstacle>,
    tunings: Vec<Tuning>,
    actors: Vec<Actor>,
    /// Where each of the scene's players is in `actors`.
    slots: Vec<u32>,
    threads: usize,
}

impl<P: Peer> Host<P> {
    pub fn new(scene: &Scene, threads: usize) -> Self {
        let obstacles = level::obstacles(scene);
        let peer = P::new(&obstacles, &scene.config);
        let mut tunings = Vec::new();
        let actors = (0..).zip(&scene.players).map(|(number, player)| {
            let tuning = player.tuning.as_deref().unwrap_or(&scene.tuning);
            let index = tunings.iter().position(|known| known == tuning).unwrap_or_else(|| {
                tunings.push(*tuning);
                tunings.len() - 1
            });
            let mut actor = Actor::new(number, player, index as u32);
            // It finds its ground now, so that a platform does not leave without it.
            peer.walk(&obstacles, &mut actor, Vec2::ZERO, Vec2::ZERO);
            actor
        });
        let actors: Vec<_> = actors.collect();
        let slots = actors.iter().map(|actor| actor.number).collect();
        Self { peer, obstacles, tunings, actors, slots, threads }
    }
}

impl<P: Peer> TimedEngine for Host<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn tick(&mut self, tick_input: &TickInput) -> Result<(), Error> {
        let Self { peer, obstacles, tunings, actors, slots, threads } = self;
        for &(id, input) in &tick_input.inputs {
            actors[slots[id.index()] as usize].input = input;
        }
        for (platform, place) in obstacles.iter_mut().zip(&tick_input.platforms) {
            if let Some(centre) = place.map(|place| place + platform.half) {
                platform.step = centre - platform.centre;
                (platform.centre, platform.is_present) = (centre, true);
            }
        }
        peer.move_platforms(&obstacles[..tick_input.platforms.len()]);

        let advance = |actor: &mut Actor| {
            let ground = actor.support.map(|index| &obstacles[index as usize]);
            let (carry, grip) = ground.map_or((Vec2::ZERO, 1.0), |ground| {
                (ground.step + Vec2::new(ground.surface.conveyor, 0.0), ground.surface.grip)
            });
            let motion = actor.steer(&tunings[actor.tuning as usize], carry, grip);
            peer.walk(obstacles, actor, carry, motion);
        };
        if *threads > 1 {
            actors.par_chunks_mut(CHUNK).for_each(|chunk| chunk.iter_mut().for_each(advance));
        } else {
            actors.iter_mut().for_each(advance);
        }
        Ok(())
    }

    fn tidy(&mut self) {
        self.actors.sort_by_cached_key(|actor| z_order(actor.centre));
        for (slot, actor) in (0..).zip(&self.actors) {
            self.slots[actor.number as usize] = slot;
        }
        self.peer.tidy();
    }

    fn figures(&self) -> Vec<Option<Figure>> {
        let figures = self.slots.iter().map(|&slot| {
            let Actor { centre, half, shape, grounded, support, .. } = self.actors[slot as usize];
            let riding = support.is_some_and(|index| self.obstacles[index as usize].is_platform);
            let shape = P::SHAPE.unwrap_or(shape);
            Some(Figure { position: centre - half, size: half * 2.0, shape, grounded, riding })
        });
        figures.collect()
    }
}

fn z_order(place: Vec2) -> u32 {
    let [x, y] = [place.x, place.y].map(|at| u32::from((at / SORT_CELL + 32768.0) as u16));
    (0..16).map(|bit| (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1)).sum()
}
