//! Judges each tick of a [`surefoot::World`] against the engine's promises: never inside, never
//! through, killed only when crushed or by a deadly sensor.
//!
//! The checker steps a copy of the world with [`World::step_logged`], which records each body's
//! path and the reason for each crush. It verifies that log, and that the real world ends where the
//! log does. It uses only the public API, and works in `f64` with geometry of its own, so any
//! [`Violation`] is a bug in the engine. What it cannot judge, it counts in its [`Tally`].
//!
//! ```
//! use surefoot::{PlayerDef, SolidDef, World};
//! use surefoot_check::Checker;
//!
//! let mut world = World::default();
//! world.add_solid(&SolidDef::new([0.0, 100.0, 200.0, 16.0]))?;
//! world.add_player(&PlayerDef::new([20.0, 0.0]))?;
//!
//! let mut checker = Checker::new();
//! for _ in 0..60 {
//!     // Inputs and edits come first: only the step goes between `before` and `after`.
//!     let watch = checker.before(&world);
//!     world.step();
//!     assert_eq!(watch.after(&world), []);
//! }
//! # Ok::<(), surefoot::Error>(())
//! ```

mod chain;
mod crush;
mod deadly;
mod escape;
mod free;
mod geometry;
mod moves;
mod pair;
mod path;
mod platforms;
mod pushes;
mod rides;
mod stage;
mod thing;
mod tree;
mod turn;
mod verdict;
mod violation;

use surefoot::{TickLog, World};

use stage::Stage;
use thing::Thing;
use tree::Tree;
use violation::Objection;
pub use violation::{Fault, Subject, Tally, Violation};

/// Watches ticks. It keeps only its tally and a copy of the terrain, renewed when that changes, so
/// it can begin at any tick and needs no word of edits or restores.
#[derive(Default)]
pub struct Checker {
    terrain: Tree<Thing>,
    deadly: Tree<Thing>,
    terrain_checksum: Option<u64>,
    tally: Tally,
}

impl Checker {
    /// A checker that has seen no world yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes the state of `world`, whose inputs are set and whose next call is a step.
    pub fn before(&mut self, world: &World) -> Watch<'_> {
        let mut log = TickLog::default();
        world.clone().step_logged(&mut log);
        self.before_with_log(world, log)
    }

    /// Like [`before`](Self::before), but judges the given log of the coming tick.
    pub fn before_with_log(&mut self, world: &World, log: TickLog) -> Watch<'_> {
        let checksum = Some(world.terrain_checksum());
        if self.terrain_checksum != checksum {
            [self.terrain, self.deadly] =
                thing::terrain(world).map(|it| Tree::new(it, Thing::swept));
            self.terrain_checksum = checksum;
        }
        Watch { checker: self, movers: thing::movers(world), log }
    }

    /// Steps `world` on this thread, and judges that tick.
    #[must_use]
    pub fn step(&mut self, world: &mut World) -> Vec<Violation> {
        let watch = self.before(world);
        world.step();
        watch.after(world)
    }

    /// The crushes and abstentions in all the ticks that it has judged.
    pub fn tally(&self) -> Tally {
        self.tally
    }
}

/// A tick under way: see [`Checker::before`].
#[must_use = "nothing is judged until `after` is called"]
pub struct Watch<'a> {
    checker: &'a mut Checker,
    /// Platforms, crates and players.
    movers: Vec<Thing>,
    log: TickLog,
}

impl Watch<'_> {
    /// Judges the one step that `world` has taken since. Each thing gets at most one violation.
    #[must_use]
    pub fn after(mut self, world: &World) -> Vec<Violation> {
        let Checker { terrain, deadly, tally, .. } = self.checker;
        self.movers.retain_mut(|mover| mover.finish(world));
        thing::follow(&mut self.movers, &self.log, world.events());
        let stage = Stage::new(world.config(), [terrain, deadly], &self.movers, &self.log);
        tally.crushes += self.log.witnesses.len() as u64;

        let mut violations = Vec::new();
        for mover in &self.movers {
            let verdict = match &mover.body {
                Some(body) => verdict::judge(&stage, mover, body),
                None => platforms::judge(&stage, mover),
            };
            match verdict {
                Ok(()) => {}
                Err(Objection::Abstention) => tally.abstentions += 1,
                Err(Objection::Fault(fault, leg)) => {
                    let (tick, subject) = (world.tick(), mover.id);
                    let [before, after] = [mover.bounds, mover.end].map(Into::into);
                    violations.push(Violation { tick, subject, fault, leg, before, after });
                }
            }
        }
        violations.sort_by_key(|violation| violation.subject);
        violations
    }
}
