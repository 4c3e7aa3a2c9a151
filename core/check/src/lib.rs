//! Judges each tick of a [`surefoot::World`] against the engine's promises: never inside, never
//! through, killed only when crushed.
//!
//! The checker reads a world through its public API, before and after a step, and works in `f64`
//! with geometry of its own. It reports only what no lawful tick explains, so any [`Violation`] is
//! a bug in the engine.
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

mod body;
mod crates;
mod crush;
mod geometry;
mod piece;
mod platforms;
mod reach;
mod stage;
mod through;
mod tree;
mod verdict;
mod violation;

use surefoot::World;

use body::{Body, PlayerStart, Reports};
use piece::Piece;
use stage::Stage;
use tree::Tree;
pub use violation::{Fault, Subject, Violation};

/// Watches ticks. It keeps only a copy of the terrain, renewed when that changes, so it can begin
/// at any tick and needs no word of edits or restores.
#[derive(Default)]
pub struct Checker {
    terrain: Tree<Piece>,
    terrain_checksum: Option<u64>,
}

impl Checker {
    /// A checker that has seen no world yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes the state of `world`, whose inputs are set and whose next call is a step.
    pub fn before(&mut self, world: &World) -> Watch<'_> {
        let checksum = Some(world.terrain_checksum());
        if self.terrain_checksum != checksum {
            self.terrain = Tree::new(piece::terrain(world), Piece::swept);
            self.terrain_checksum = checksum;
        }
        let earlier = Reports::new(world.events());
        Watch {
            terrain: &self.terrain,
            movers: piece::movers(world),
            players: world
                .players()
                .map(|player| PlayerStart::new(world, player, &earlier))
                .collect(),
        }
    }

    /// Steps `world` on this thread, and judges that tick.
    #[must_use]
    pub fn step(&mut self, world: &mut World) -> Vec<Violation> {
        let watch = self.before(world);
        world.step();
        watch.after(world)
    }
}

/// A tick under way: see [`Checker::before`].
#[must_use = "nothing is judged until `after` is called"]
pub struct Watch<'a> {
    terrain: &'a Tree<Piece>,
    movers: Vec<Piece>,
    players: Vec<PlayerStart>,
}

impl Watch<'_> {
    /// Judges the one step that `world` has taken since. Each thing gets at most one violation.
    #[must_use]
    pub fn after(mut self, world: &World) -> Vec<Violation> {
        self.movers.retain_mut(|mover| mover.finish(world));
        let movers = Tree::new(self.movers, Piece::swept);
        let push_speed = self.players.iter().map(PlayerStart::push_speed).fold(0.0, f64::max);
        let stage = Stage::new(world.config(), push_speed, self.terrain, &movers);
        let reports = Reports::new(world.events());

        let players = self.players.iter().filter_map(|start| {
            Some(Body::player(start, &world.player(start.player.id).ok()?, &reports, &stage))
        });
        let mut bodies: Vec<Body> = players.collect();
        bodies.extend(crates::bodies(&bodies, &reports, &stage));

        let mut violations = platforms::judge(&stage, world.tick());
        violations.extend(bodies.iter().filter_map(|body| {
            let fault = verdict::judge(body, &bodies, &stage).err()?;
            Some(Violation::new(world.tick(), body.subject, fault, body.before, body.after))
        }));
        violations.sort_by_key(|violation| violation.subject);
        violations
    }
}
