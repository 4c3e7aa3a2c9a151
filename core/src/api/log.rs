//! The paths that bodies took within one tick, and why any was crushed.

use super::{ObstacleId, PlayerId, Vec2};

/// What [`World::step_logged`](crate::World::step_logged) records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickLog {
    /// Each body's legs are in the order that it took them. One that did not move has none.
    pub legs: Vec<Leg>,
    /// One for each crush, in the order that they happened.
    pub witnesses: Vec<Witness>,
    /// One for each whole crate, and for each player that meant to move.
    pub intents: Vec<Intent>,
    /// The tiles that were set since the last tick: each one's map, and its index in that.
    pub set_tiles: Vec<(ObstacleId, u32)>,
    /// The platforms, parts and crates that were teleported since the last tick, and so carry nobody.
    pub teleported: Vec<ObstacleId>,
}

/// The motion that a body meant to make by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intent {
    /// Who meant it.
    pub body: BodyId,
    /// For a player, all of its swept move. For a crate, the push of the players that walked into
    /// it, and how far it falls if nothing holds it.
    pub motion: [f64; 2],
    /// The sideways speed that a crate has from the host. It adds to `motion`.
    pub throw: f64,
    /// What a crate began the tick on. A player's is in [`Player`](crate::Player).
    pub support: Option<ObstacleId>,
    /// The same, if that is a solid player.
    pub support_player: Option<PlayerId>,
    /// Whether it climbs down a ladder, through one-ways.
    pub passes_one_ways: bool,
}

/// A player or a crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BodyId {
    /// A player.
    Player(PlayerId),
    /// A crate.
    Crate(ObstacleId),
}

/// A part of the tick. Each has a time of its own, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Platforms go from their old places to their new ones, and carry and push bodies.
    Platforms,
    /// Crates fall, and are moved by players and conveyors. They carry their loads.
    Crates,
    /// Players make their own moves, one after another. Solid ones take their riders along.
    Players,
}

/// A straight part of a body's path. It starts where the body's last leg ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// Who took it.
    pub body: BodyId,
    /// In which part of the tick.
    pub phase: Phase,
    /// What moved the body.
    pub kind: LegKind,
    /// When it ended. Only a [`Steady`](LegKind::Steady) leg takes time.
    pub time: f64,
    /// The body's top-left corner at its end.
    pub to: [f64; 2],
}

/// What moved a body along a [`Leg`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LegKind {
    /// Carries and pushes, at one velocity since its last leg in this phase, or since time 0.
    Steady,
    /// Up onto an edge within `step_height` of its feet.
    Step,
    /// Round an edge, because it had no other motion.
    Slip,
    /// Out of an obstacle that appeared on it.
    Escape,
    /// Out of the way of another body's step, slip or escape.
    Displaced,
    /// Down onto the ground: across the skin of a slope, or by the ground check.
    Snap,
    /// To the grid, at the end of a phase.
    Round,
    /// A straight part of a player's swept move.
    Move,
    /// A change of collider, to this size.
    Resize(Vec2),
    /// Just into the one-way ground that it drops through.
    Drop,
    /// Sideways past the corner of a ceiling or a hatch, or in a dash up or down past an edge.
    Nudge,
    /// Back to a ledge that it fell past.
    Catch,
    /// Forward onto the top of the wall or ledge that it has climbed.
    Mantle,
    /// Just into a hole that fits it, at the far side.
    Duck,
    /// Along with a moving wall that it is pressed against, on its way into an opening.
    Follow,
    /// Along with the solid player that it rides, or up ahead of one that is about to rise.
    Ride,
}

/// Why a body was crushed: contacts that allowed no motion.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// Who was crushed. Its last leg ends at `time`.
    pub victim: BodyId,
    /// In which part of the tick.
    pub phase: Phase,
    /// At which moment of that part.
    pub time: f64,
    /// What left it no room.
    pub cause: CrushCause,
    /// The victim's own contacts, and in a chain those of the other bodies.
    pub contacts: Vec<WitnessContact>,
}

/// What left a body no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrushCause {
    /// The contacts allow no velocity, and no slip is free.
    Pressed,
    /// Obstacles appeared on it, and no way out is free. The contacts name them, and what is in the
    /// way.
    Buried,
    /// It ended between slanted faces, in a space that holds no place on the grid.
    OffGrid,
}

/// One contact of a [`Witness`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WitnessContact {
    /// The body that is pressed.
    pub body: BodyId,
    /// What presses on it.
    pub by: Presser,
    /// Of length 1, toward `body`.
    pub normal: [f64; 2],
}

/// The other side of a [`WitnessContact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presser {
    /// Terrain, a platform or a crate.
    Obstacle(ObstacleId),
    /// A player.
    Player(PlayerId),
}
