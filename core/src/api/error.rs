//! Why a call was refused.

use std::fmt;

use super::{ObstacleId, PlayerId, TuningId, Vec2, limits};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its range. An empty size is one of these.
    #[non_exhaustive]
    OutOfRange {
        /// The field or argument, such as `"size.x"` or `"jump_speed"`.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least that is accepted.
        min: f64,
        /// The most that is accepted.
        max: f64,
    },
    /// A number is none of the few that are accepted.
    #[non_exhaustive]
    NotOneOf {
        /// The field, such as `"dash_directions"`.
        name: &'static str,
        /// What was given.
        value: u32,
        /// What is accepted.
        choices: &'static [u32],
    },
    /// The corners do not make a convex polygon.
    Polygon(PolygonFault),
    /// The player was removed, or the handle was never given out.
    StalePlayer(PlayerId),
    /// The obstacle was removed, or the handle was never given out.
    StaleObstacle(ObstacleId),
    /// The tuning was removed, or the handle was never given out.
    StaleTuning(TuningId),
    /// The tuning is the default one, or a player still has it.
    TuningInUse(TuningId),
    /// The call does not apply to this kind of obstacle.
    WrongKind(ObstacleId),
    /// The call needs a platform that follows a path.
    NoPath(ObstacleId),
    /// A part of this platform was given a motion or a rotation.
    MovingPart(ObstacleId),
    /// The call needs a living player.
    Dead(PlayerId),
    /// A player or crate would be inside an obstacle. See
    /// [`World::nearest_free_spot`](crate::World::nearest_free_spot).
    #[non_exhaustive]
    Blocked {
        /// Where it was to go.
        position: Vec2,
        /// What is there.
        by: ObstacleId,
    },
    /// The bytes are not a snapshot or state, or are truncated or damaged; the text says how.
    DamagedSnapshot(&'static str),
    /// The snapshot is of this format, newer than this release reads.
    NewerSnapshot(u32),
    /// The bytes were saved without their terrain. See
    /// [`Snapshot::from_bytes_with_terrain`](crate::Snapshot::from_bytes_with_terrain).
    NoTerrain,
    /// The bytes were saved with other terrain than the level has, or other `subpixel_bits`.
    #[non_exhaustive]
    OtherTerrain {
        /// The checksum of the terrain that they were saved with.
        wanted: u64,
        /// The checksum of the level's.
        found: u64,
    },
    /// The state is of an obstacle that was defined otherwise.
    #[non_exhaustive]
    StateMisfit {
        /// The obstacle that was to take it.
        obstacle: ObstacleId,
        /// What differs.
        cause: &'static str,
    },
}

/// What is wrong with a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PolygonFault {
    /// It has no area.
    Flat,
    /// It turns inward at the corner with this index.
    Concave(usize),
    /// Its edges cross.
    SelfCrossing,
    /// It has this many corners, not counting repeated and collinear ones.
    TooManyCorners(usize),
}

impl fmt::Display for PolygonFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat => write!(f, "the polygon is flat: it has no area"),
            Self::Concave(corner) => write!(f, "the polygon is concave at corner {corner}"),
            Self::SelfCrossing => write!(f, "the polygon is self-crossing"),
            Self::TooManyCorners(count) => {
                write!(f, "the polygon has {count} corners; the most is {}", limits::CORNERS)
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfRange { name, value, min, max } => {
                let [value, min, max] = [value, min, max].map(Shortest);
                write!(f, "{name} is {value}, but must be from {min} to {max}")
            }
            Self::NotOneOf { name, value, choices } => {
                write!(f, "{name} is {value}, but must be one of {choices:?}")
            }
            Self::Polygon(fault) => fault.fmt(f),
            Self::StalePlayer(id) => write!(f, "{id:?} is not in this world"),
            Self::StaleObstacle(id) => write!(f, "{id:?} is not in this world"),
            Self::StaleTuning(id) => write!(f, "{id:?} is not in this world"),
            Self::TuningInUse(id) => write!(f, "{id:?} is still in use"),
            Self::WrongKind(id) => write!(f, "this call does not apply to {id:?}"),
            Self::NoPath(id) => write!(f, "{id:?} follows no path"),
            Self::MovingPart(id) => write!(f, "a part of {id:?} can have no motion of its own"),
            Self::Dead(id) => write!(f, "{id:?} is dead"),
            Self::Blocked { position, by } => {
                write!(f, "position [{}, {}] is inside {by:?}", position.x, position.y)
            }
            Self::DamagedSnapshot(cause) => write!(f, "the snapshot is damaged: {cause}"),
            Self::NewerSnapshot(format) => {
                write!(f, "the snapshot has format {format}, newer than this release reads")
            }
            Self::NoTerrain => write!(f, "the snapshot has no terrain, and needs its level"),
            Self::OtherTerrain { wanted, found } if wanted == found => {
                write!(f, "the snapshot needs a level with other subpixel_bits")
            }
            Self::OtherTerrain { wanted, found } => {
                write!(
                    f,
                    "the snapshot needs terrain {wanted:016x}, but the level has {found:016x}"
                )
            }
            Self::StateMisfit { obstacle, cause } => {
                write!(f, "the state does not fit {obstacle:?}: {cause}")
            }
        }
    }
}

impl std::error::Error for Error {}

/// Prints a number that came from an `f32` as it was written: 0.1, not 0.10000000149011612.
struct Shortest(f64);

impl fmt::Display for Shortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let single = self.0 as f32;
        if f64::from(single) == self.0 { single.fmt(f) } else { self.0.fmt(f) }
    }
}
