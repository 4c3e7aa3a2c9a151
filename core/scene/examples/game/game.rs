//! The rules: what the hero meets, and how it goes from room to room.

use surefoot::{Buttons, Event, EventKind, Player, PlayerId, PlayerState, Side};
use surefoot_scene::import::Levels;

use crate::Result;
use crate::room::{ENEMIES, Room};

/// The hero's tag, which no thing of a level has.
const HERO: u64 = 0;

const STOMP_BOUNCE: f32 = 3.5;

pub struct Game {
    /// Those that have been visited. Time passes only in the one that the hero is in.
    rooms: Vec<Room>,
    here: usize,
    hero: PlayerId,
    /// A room, and the hero as it was there.
    checkpoint: (usize, PlayerState),
    pub coins: u32,
    pub is_won: bool,
    /// What has happened, for sounds and effects.
    pub news: Vec<String>,
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut room = Room::open(Levels::Start)?;
        let def = room.level.hero().ok_or("the level has no spawn point")?;
        let hero = room.level.world.add_player(&def.with_senses(ENEMIES).with_tag(HERO))?;
        let checkpoint = (0, room.level.world.player_state(hero)?);
        let (rooms, news) = (vec![room], Vec::new());
        Ok(Self { rooms, here: 0, hero, checkpoint, coins: 0, is_won: false, news })
    }

    pub fn room(&self) -> &Room {
        &self.rooms[self.here]
    }

    pub fn hero(&self) -> Result<Player> {
        Ok(self.room().level.world.player(self.hero)?)
    }

    /// One tick.
    pub fn update(&mut self, buttons: Buttons, shoots: bool) -> Result {
        let (hero, room) = (self.hero()?, &mut self.rooms[self.here]);
        room.level.world.set_input(hero.id, buttons)?;
        if shoots {
            room.shoot(&hero);
        }
        room.step()?;

        // Reacting edits the world, so it works on a copy of the events.
        for event in room.level.world.events().to_vec() {
            self.react(&event)?;
        }
        if self.hero()?.alive {
            self.cross_edge()
        } else {
            self.news.push("back to the checkpoint".into());
            let (room, state) = self.checkpoint;
            self.move_hero(room, &state)
        }
    }

    fn react(&mut self, event: &Event) -> Result {
        let room = &mut self.rooms[self.here];
        if event.player != Some(self.hero) {
            if event.kind == EventKind::Killed && event.player_tag != HERO {
                self.news.push(format!("beat the {}", room.class(event.player_tag)));
            }
            return Ok(());
        } else if !room.level.world.player(self.hero)?.alive {
            return Ok(());
        }

        if let (EventKind::Touched, Some(enemy)) = (event.kind, event.other_player) {
            let is_soft = room.class(event.other_player_tag) == "Slime";
            let world = &mut room.level.world;
            if is_soft && event.side == Some(Side::Bottom) {
                world.kill_player(enemy)?;
                world.launch_player(self.hero, STOMP_BOUNCE)?;
            } else {
                world.kill_player(self.hero)?;
            }
        }

        let Some(obstacle) = event.obstacle else { return Ok(()) };
        let class = room.class(event.obstacle_tag).to_owned();
        let level = &mut room.level;
        match (event.kind, class.as_str()) {
            (EventKind::Entered, "Coin") => {
                level.world.remove_obstacle(obstacle)?;
                self.coins += 1;
            }
            (EventKind::Entered, "Spikes") => level.world.kill_player(self.hero)?,
            (EventKind::Entered, "Checkpoint") => {
                self.checkpoint = (self.here, level.world.player_state(self.hero)?);
            }
            (EventKind::Entered, "Switch") => {
                for door in level.referred(event.obstacle_tag, "opens").obstacles.clone() {
                    level.world.resume_path(door)?;
                }
            }
            (EventKind::Entered, "Exit") => self.is_won = true,
            (EventKind::Landed, "Crumble") => room.crumble(obstacle),
            _ => return Ok(()),
        }
        self.news.push(class);
        Ok(())
    }

    /// Past the edge of the room, the hero goes on in the next one just as it was, even in mid-jump.
    fn cross_edge(&mut self) -> Result {
        let (hero, level) = (self.hero()?, &self.room().level);
        let (place, centre) = (&level.scene.rooms[0], hero.rect().centre());
        let Some(next) = place.neighbour_at(centre).cloned() else {
            if centre.y > place.rect.h {
                self.news.push("fell".into());
                self.rooms[self.here].level.world.kill_player(hero.id)?;
            }
            return Ok(());
        };
        let state = level.world.player_state(hero.id)?;

        let is_next = |room: &Room| room.level.scene.rooms[0].name == next.name;
        let index = self.rooms.iter().position(is_next).unwrap_or(self.rooms.len());
        if index == self.rooms.len() {
            self.rooms.push(Room::open(Levels::Named(next.name.clone()))?);
        }
        self.news.push(format!("{}, in the {}", next.name, hero.state.name()));
        self.move_hero(index, &state.shifted(-next.rect.position()))
    }

    fn move_hero(&mut self, room: usize, state: &PlayerState) -> Result {
        self.rooms[self.here].level.world.remove_player(self.hero)?;
        let level = &mut self.rooms[room].level;
        let state = state.with_tuning(level.tuning).with_support(None);
        (self.here, self.hero) = (room, level.world.add_player_from_state(&state, HERO)?);
        Ok(())
    }
}
