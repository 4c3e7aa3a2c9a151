//! One run of a level, from its start: playable, rewindable, and always recorded.
//!
//! The world is touched only as a scene's own script would touch it, so the inputs alone replay it.
//! The one exception is `retune`.

use std::collections::VecDeque;

use surefoot::{
    Buttons, Collider, Filter, Input, ObstacleKind, Player, PlayerId, Rect, State, Tuning, Vec2,
    World, limits,
};
use surefoot_draw::{extent, grow};
use surefoot_scene::{
    Check, Checkpoint, Control, Error, Expectation, InputSpan, Quantity, Runner, Scene, Subject,
};

/// A small level can be rewound by this many ticks.
const HISTORY: usize = 3600;
/// For each this many things in a level, checkpoints are a tick farther apart, and fewer.
const THINGS_PER_TICK: usize = 1500;
const FEWEST_CHECKPOINTS: usize = 30;
/// How far a body is moved to find it room, in its own heights.
const SEARCH_HEIGHTS: f32 = 8.0;

/// The player at the keys is the scene's first.
pub struct Playthrough {
    scene: Scene,
    runner: Runner,
    area: Rect,
    /// One for each tick.
    inputs: Vec<Input>,
    checkpoints: VecDeque<Checkpoint>,
    interval: usize,
    is_retuned: bool,
}

impl Playthrough {
    /// Starts `level` with `hero` as its first player, moved if need be to where there is room.
    pub fn new(level: &Scene, hero: &surefoot_scene::Player) -> Result<Self, Error> {
        let mut scene = level.clone();
        scene.expectations.clear();
        let mut hero = hero.clone();
        (hero.control, hero.respawn) = (Control::default(), true);
        scene.players.splice(..level.players.len().min(1), [hero]);

        let runner = Runner::new(&scene).or_else(|_| {
            find_room(&mut scene)?;
            Runner::new(&scene)
        })?;
        let things = scene.players.len() + scene.platforms.len() + scene.crates.len();
        Ok(Self {
            area: extent(level),
            inputs: Vec::new(),
            checkpoints: [runner.checkpoint()].into(),
            interval: 1 + things / THINGS_PER_TICK,
            is_retuned: false,
            scene,
            runner,
        })
    }

    pub fn world(&self) -> &World {
        self.runner.world()
    }

    /// The box that holds the level.
    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn hero(&self) -> Player {
        self.world().player(self.hero_id()).expect("the hero is never removed")
    }

    /// Whether `up` has something to climb.
    pub fn can_climb(&self) -> bool {
        let hero = self.hero();
        let mut zones = Filter::default();
        zones.zones = true;
        let mut found = Vec::new();
        let asked = self.world().overlapping_obstacles(&hero.collider(), &zones, &mut found);
        let tuning = self.world().tuning(hero.tuning).unwrap_or_default();
        let at_ladder = asked.is_ok() && found.iter().any(|id| id.kind() == ObstacleKind::Ladder);
        matches!(hero.state, State::Ladder | State::WallGrab | State::Ledge)
            || (at_ladder && tuning.climb_speed.is_some())
    }

    /// Whether the hero has dropped out of the level.
    pub fn is_lost(&self) -> bool {
        let hero = self.hero();
        let near = grow(self.area, 6.0 * hero.size.y);
        hero.alive && !hero.grounded && hero.position.y > near.y + near.h
    }

    pub fn step(&mut self, input: impl Into<Input>) -> Result<(), Error> {
        // The edge of the world is minutes of falling away, and only a death there respawns.
        let plunge = Input::Velocity(Vec2::new(0.0, limits::SPEED));
        let input = if self.is_lost() { plunge } else { input.into() };
        self.runner.prepare()?;
        if input != self.inputs.last().copied().unwrap_or_default() {
            let hero = self.hero_id();
            self.runner.world_mut().set_input(hero, input).map_err(Error::new)?;
        }
        self.runner.step()?;
        self.inputs.push(input);

        if self.inputs.len().is_multiple_of(self.interval) {
            if self.checkpoints.len() < (HISTORY / self.interval.pow(2)).max(FEWEST_CHECKPOINTS) {
                self.checkpoints.push_back(self.runner.checkpoint());
            } else {
                self.runner.save(&mut self.checkpoints[0]);
                self.checkpoints.rotate_left(1);
            }
        }
        Ok(())
    }

    /// Changes the hero's tuning in mid-stride. No scene can do that, so it spoils the recording.
    pub fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        let (hero, world) = (self.hero(), self.runner.world_mut());
        let new = world.add_tuning(tuning).map_err(Error::new)?;
        world.set_player_tuning(hero.id, new).map_err(Error::new)?;
        // It stays if others have it too.
        world.remove_tuning(hero.tuning).ok();
        self.is_retuned = true;
        Ok(())
    }

    pub fn is_retuned(&self) -> bool {
        self.is_retuned
    }

    /// Goes back to the last checkpoint before this tick, if there is one.
    pub fn rewind(&mut self) {
        let now = self.runner.tick();
        if self.checkpoints.len() > 1 && self.checkpoints.back().is_some_and(|c| c.tick() == now) {
            self.checkpoints.pop_back();
        }
        if let Some(checkpoint) = self.checkpoints.back() {
            self.runner.restore(checkpoint);
            self.inputs.truncate(checkpoint.tick() as usize);
        }
    }

    /// What `surefoot run` prints for the [`recording`](Self::recording).
    pub fn checksum(&self) -> u64 {
        self.runner.frame().checksum()
    }

    /// A scene that replays the playthrough so far, and expects the hero to end where it is.
    pub fn recording(&self) -> Scene {
        let mut spans = Vec::new();
        let mut to = 0;
        for run in self.inputs.chunk_by(Input::eq) {
            let from = to + 1;
            to += run.len() as u64;
            spans.extend(match run[0] {
                Input::Velocity(velocity) => Some(InputSpan::velocity(from, to, velocity)),
                Input::Buttons(held) if held != Buttons::NONE => {
                    Some(InputSpan::hold(from, to, held))
                }
                Input::Stick(stick, held) => {
                    let mut span = InputSpan::hold(from, to, held);
                    span.stick = Some(stick);
                    Some(span)
                }
                _ => None,
            });
        }
        let mut scene = self.scene.clone();
        scene.ticks = to;
        scene.players[0].control = Control::Script(spans);
        let Vec2 { x, y } = self.hero().position;
        let checks = [Check::exactly(Quantity::X, x), Check::exactly(Quantity::Y, y)];
        scene.expectations.push(Expectation::new(to, to, Subject::Player(0), checks));
        scene
    }

    fn hero_id(&self) -> PlayerId {
        self.runner.player_ids()[0]
    }
}

/// The tuning that `player` has in `scene`.
pub fn tuning_of(scene: &Scene, player: &surefoot_scene::Player) -> Tuning {
    *player.tuning.as_deref().unwrap_or(&scene.tuning)
}

/// Moves each player that would start inside something to the nearest free place.
pub fn find_room(scene: &mut Scene) -> Result<(), Error> {
    let players = std::mem::take(&mut scene.players);
    let empty = Runner::<World>::new(scene);
    scene.players = players;
    let empty = empty?;
    for player in &mut scene.players {
        let (Vec2 { x, y }, size) = (player.position, player.size);
        let collider = Collider::new([x, y, size.x, size.y], player.shape);
        let reach = (size.y * SEARCH_HEIGHTS).min(limits::SPEED);
        let spot = empty.world().nearest_free_spot(&collider, reach, player.mask);
        let full = || Error::new(format_args!("there is no room for a player near [{x}, {y}]"));
        player.position = spot.map_err(Error::new)?.ok_or_else(full)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use surefoot::EventKind;
    use surefoot_scene::{Bot, Judge};

    use super::*;

    /// A press that comes down on the start, over a floor with an open end.
    const TRAP: &str = "
        solid = [{ rect = [0, 100, 90, 16] }]
        platform = [{ rect = [0, 20, 60, 30], path = [[0, 70]], speed = 1 }]
        player = [{ position = [20, 84] }, { position = [70, 84], bot = 3 }]";

    #[test]
    fn a_recording_replays_through_crushes_falls_and_rewinds() {
        let level = Scene::from_toml(TRAP).unwrap();
        let mut playthrough = Playthrough::new(&level, &level.players[0]).unwrap();
        let bot = Bot::new(5, &Tuning::agile());
        let mut seen = Vec::new();
        for tick in 1..1500 {
            playthrough.step(if tick < 100 { Buttons::NONE } else { bot.buttons(tick) }).unwrap();
            let own = playthrough
                .world()
                .events()
                .iter()
                .filter(|e| e.player == Some(playthrough.hero_id()));
            seen.extend(own.map(|event| event.kind));
            if tick % 97 == 0 {
                (0..30).for_each(|_| playthrough.rewind());
            }
        }
        assert!(seen.contains(&EventKind::Crushed) && seen.contains(&EventKind::LeftWorld));

        let replay = Scene::from_toml(&playthrough.recording().to_toml()).unwrap();
        assert_eq!(replay.ticks, 1499 - 15 * 30);
        let (mut runner, mut judge) =
            (Runner::<World>::new(&replay).unwrap(), Judge::new(&replay).unwrap());
        while runner.tick() < replay.ticks {
            runner.step().unwrap();
            judge.observe(&runner);
        }
        assert_eq!(
            (runner.world().checksum(), judge.passed()),
            (playthrough.world().checksum(), 1)
        );
    }

    #[test]
    fn rewinding_stops_at_the_start() {
        let level = Scene::from_toml(TRAP).unwrap();
        let mut playthrough = Playthrough::new(&level, &level.players[0]).unwrap();
        let start = playthrough.checksum();
        (0..5).for_each(|_| playthrough.step(Buttons::RIGHT).unwrap());
        assert_ne!(playthrough.checksum(), start);
        (0..9).for_each(|_| playthrough.rewind());
        assert_eq!((playthrough.checksum(), playthrough.world().tick()), (start, 0));
    }
}
