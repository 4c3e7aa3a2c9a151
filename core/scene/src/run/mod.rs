//! Runs a scene: builds its world, then plays the host's part tick by tick.

mod bot;
mod build;
pub mod engine;
mod frame;
mod judge;
mod level;
mod rollback;
mod rules;
mod script;

use std::collections::HashMap;

use surefoot::{
    Buttons, EventKind, Input, Jobs, ObstacleId, ObstacleKind, PlatformDef, PlayerId, Rect,
    TuningId, Vec2, World, ZoneDef,
};

use crate::{Error, Rules};
pub use bot::Bot;
pub use engine::Engine;
use engine::EngineEvent;
pub use frame::{CrateFrame, EventFrame, Frame, ObstacleName, PlayerFrame};
pub use judge::{Failure, Judge};
pub use level::{Handles, Level, Players};
pub use rollback::{Checkpoint, Rollback};
use script::Script;

/// Where a player respawns if its start is taken: the first free place among these directions, at
/// each of these parts of its size. All of them touch its start, so no wall can be in between. The
/// search is the runner's own, to be the same on every engine.
const RESPAWN_DISTANCES: [f32; 4] = [0.25, 0.5, 0.75, 1.0];
const RESPAWN_DIRECTIONS: [[f32; 2]; 4] = [[0.0, -1.0], [-1.0, 0.0], [1.0, 0.0], [0.0, 1.0]];

/// A scene in motion.
///
/// [`step`](Self::step) runs a whole tick. Its first two parts can be called ahead of it, by
/// those who want to time or inspect what follows: [`think`](Self::think) and
/// [`prepare`](Self::prepare).
#[derive(Clone)]
pub struct Runner<E: Engine = World> {
    world: E,
    /// The handle of the scene's tuning.
    tuning: TuningId,
    rules: Rules,
    players: Vec<PlayerId>,
    /// For each player, where it respawns, if it does.
    starts: Vec<Option<Rect>>,
    /// With the tick of its `appear`, since a restore can go back to before that.
    platforms: Vec<Option<(u64, ObstacleId)>>,
    crates: Vec<ObstacleId>,
    names: HashMap<ObstacleId, ObstacleName>,
    /// In order of time.
    arrivals: Vec<Arrival>,
    bots: Vec<(PlayerId, Bot)>,
    /// Each with the index of its player.
    scripts: Vec<(usize, Script)>,
    progress: Progress,
    /// Inputs that `think` has found to change, until `prepare` sends them.
    changes: Vec<(PlayerId, Input)>,
}

/// A platform that appears after the start.
#[derive(Clone)]
struct Arrival {
    tick: u64,
    index: usize,
    def: LateDef,
}

/// What can appear during a run: a platform, and the parts of one.
#[derive(Clone)]
enum LateDef {
    Platform(PlatformDef),
    Zone(ObstacleKind, ZoneDef),
}

/// All of a runner, beside its world, that a checkpoint has to hold.
#[derive(Clone, Default)]
struct Progress {
    tick: u64,
    phase: Phase,
    /// How many of `arrivals` are in the world.
    arrived: usize,
    /// The latest buttons of each of `bots`.
    held: Vec<Buttons>,
    /// The latest input from each of `scripts`.
    scripted: Vec<Input>,
    /// The players that wait to respawn.
    dead: Vec<usize>,
}

/// How much of the next tick is done.
#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Stepped,
    Thought,
    Prepared,
}

impl<E: Engine> Runner<E> {
    /// Works out which inputs change on the next tick. It leaves the world alone.
    pub fn think(&mut self) {
        if self.progress.phase != Phase::Stepped {
            return;
        }
        let tick = self.progress.tick + 1;
        for (&(id, bot), held) in self.bots.iter().zip(&mut self.progress.held) {
            let buttons = bot.buttons(tick);
            if std::mem::replace(held, buttons) != buttons {
                self.changes.push((id, buttons.into()));
            }
        }
        for ((index, script), sent) in self.scripts.iter().zip(&mut self.progress.scripted) {
            let input = script.at(tick).input;
            if std::mem::replace(sent, input) != input {
                self.changes.push((self.players[*index], input));
            }
        }
        self.progress.phase = Phase::Thought;
    }

    /// Does all that comes before the world's next step: adds the platforms that appear, revives
    /// those who respawn, plays the rules, and sends inputs and impulses.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.think();
        if std::mem::replace(&mut self.progress.phase, Phase::Prepared) == Phase::Prepared {
            return Ok(());
        }
        let tick = self.progress.tick + 1;
        while let Some(Arrival { index, def, .. }) =
            self.arrivals.get(self.progress.arrived).filter(|next| next.tick <= tick).cloned()
        {
            self.add_late(def, index, tick)?;
            self.progress.arrived += 1;
        }
        self.respawn();
        if self.rules != Rules::default() {
            let refused =
                |refusal| Error::new(format_args!("on tick {tick}, {refusal}")).under("rules");
            self.world.play_rules(&self.rules).map_err(refused)?;
        }

        let sent = self.world.set_inputs(&self.changes);
        self.changes.clear();
        sent.map_err(|refusal| Error::new(format_args!("on tick {tick}, {refusal}")))?;
        for &(index, ref script) in &self.scripts {
            let (input, id) = (script.at(tick), self.players[index]);
            if input.set_velocity.or(input.impulse).is_some()
                && self.player(index).is_some_and(|player| player.alive)
            {
                let refused = |refusal| {
                    let error = Error::new(format_args!("on tick {tick}, {refusal}"));
                    error.under(format_args!("player[{index}].input"))
                };
                if let Some(velocity) = input.set_velocity {
                    self.world.set_player_velocity(id, velocity).map_err(refused)?;
                }
                if let Some(impulse) = input.impulse {
                    self.world.add_impulse(id, impulse).map_err(refused)?;
                }
            }
        }
        Ok(())
    }

    /// Runs one tick on this thread.
    pub fn step(&mut self) -> Result<(), Error> {
        self.step_on(None)
    }

    /// Runs one tick, spread over `jobs` if there are any. The result is the same.
    pub fn step_on(&mut self, jobs: Option<&dyn Jobs>) -> Result<(), Error> {
        self.prepare()?;
        self.world.step_with(jobs);
        self.progress.tick += 1;
        self.progress.phase = Phase::Stepped;

        for EngineEvent { kind, player, .. } in self.world.engine_events() {
            if matches!(kind, EventKind::Crushed | EventKind::LeftWorld | EventKind::Killed)
                && let Some(index) = player.and_then(|id| self.player_index(id))
                && self.starts[index].is_some()
            {
                self.progress.dead.push(index);
            }
        }
        Ok(())
    }

    /// One that finds no room waits for the next tick.
    fn respawn(&mut self) {
        self.progress.dead.retain(|&index| {
            let (id, start) = (self.players[index], self.starts[index].unwrap_or_default());
            let near = RESPAWN_DISTANCES.into_iter().flat_map(|distance| {
                RESPAWN_DIRECTIONS
                    .map(|[x, y]| start.position() + Vec2::new(x * start.w, y * start.h) * distance)
            });
            let mut spots = std::iter::once(start.position()).chain(near);
            self.world.player_frame(id).is_some_and(|player| !player.alive)
                && !spots.any(|spot| self.world.try_revive_player(id, spot))
        });
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.progress.tick
    }

    /// The world.
    pub fn world(&self) -> &E {
        &self.world
    }

    /// The world, to steer a player that the scene gives no input, or to edit it. What is added
    /// this way is in no frame. A player that the scene drives must not be removed.
    pub fn world_mut(&mut self) -> &mut E {
        &mut self.world
    }

    /// The handles of the scene's players, in its order.
    pub fn player_ids(&self) -> &[PlayerId] {
        &self.players
    }

    /// The handle of the scene's platform `index`, once it has appeared.
    pub fn platform_id(&self, index: usize) -> Option<ObstacleId> {
        let (appear, id) = (*self.platforms.get(index)?)?;
        (appear <= self.tick() + u64::from(self.progress.phase == Phase::Prepared)).then_some(id)
    }

    /// The handle of the scene's crate `index`.
    pub fn crate_id(&self, index: usize) -> Option<ObstacleId> {
        self.crates.get(index).copied()
    }

    /// Which of the scene's players `id` is.
    pub fn player_index(&self, id: PlayerId) -> Option<usize> {
        (self.players.get(id.index()) == Some(&id)).then_some(id.index())
    }

    /// Which of the scene's obstacles `id` is.
    pub fn obstacle_name(&self, id: ObstacleId) -> Option<ObstacleName> {
        self.names.get(&id).copied()
    }

    /// The scene's player `index`, as it is now.
    pub fn player(&self, index: usize) -> Option<PlayerFrame> {
        self.world.player_frame(*self.players.get(index)?)
    }

    /// Whether the scene's player `index` stands on ground that is not level.
    pub fn stands_on_slope(&self, index: usize) -> bool {
        self.players.get(index).is_some_and(|&id| self.world.stands_on_slope(id))
    }

    /// The top-left corner of the scene's platform `index`, once it has appeared.
    pub fn platform(&self, index: usize) -> Option<Vec2> {
        Some(self.world.obstacle_frame(self.platform_id(index)?)?.position)
    }

    /// How far a platform is turned, in degrees; 0 before it has appeared.
    pub fn platform_angle(&self, index: usize) -> f32 {
        self.platform_id(index).map_or(0.0, |id| self.world.angle(id))
    }

    /// The scene's crate `index`, as it is now.
    pub fn loose_crate(&self, index: usize) -> Option<CrateFrame> {
        self.world.obstacle_frame(self.crate_id(index)?)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> impl Iterator<Item = EventFrame> {
        use EventKind::{Bounced, Bumped, Landed};
        self.world.engine_events().map(|event| EventFrame {
            kind: event.kind,
            player: event.player.and_then(|id| self.player_index(id)),
            obstacle: event.obstacle.and_then(|id| self.obstacle_name(id)),
            other: event.other.and_then(|id| self.obstacle_name(id)),
            other_player: event.other_player.and_then(|id| self.player_index(id)),
            side: event.side,
            speed: matches!(event.kind, Landed | Bumped | Bounced).then_some(event.speed),
            tile: event.tile,
        })
    }

    /// How many events of one kind the last tick had.
    pub fn count_events(&self, kind: EventKind) -> usize {
        self.world.engine_events().filter(|event| event.kind == kind).count()
    }

    /// Everything, as it is now.
    pub fn frame(&self) -> Frame {
        Frame {
            tick: self.tick(),
            players: (0..self.players.len()).map(|i| self.player(i).unwrap_or_default()).collect(),
            platforms: (0..self.platforms.len()).map(|i| self.platform(i)).collect(),
            angles: (0..self.platforms.len()).map(|i| self.platform_angle(i)).collect(),
            crates: (0..self.crates.len())
                .map(|i| self.loose_crate(i).unwrap_or_default())
                .collect(),
            events: self.events().collect(),
        }
    }
}

/// Refuses a span of ticks that is empty.
fn check_span(from: u64, to: u64) -> Result<(), Error> {
    if from <= to {
        return Ok(());
    }
    Err(Error::new(format_args!("tick {to} is before the first one, {from}")).under("to"))
}
