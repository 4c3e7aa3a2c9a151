//! What the checker reports.

use std::fmt;

use surefoot::{ObstacleId, PlayerId, Rect};

use crate::geometry::Bounds;

/// A broken promise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// The tick that broke it, counting from 1.
    pub tick: u64,
    /// Whom it happened to.
    pub subject: Subject,
    /// What happened.
    pub fault: Fault,
    /// The subject's bounding box before the tick.
    pub before: Rect,
    /// And after it.
    pub after: Rect,
}

/// Something that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A player.
    Player(PlayerId),
    /// A platform or a crate.
    Obstacle(ObstacleId),
}

/// The way in which a promise was broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It ended the tick overlapping this obstacle.
    Inside(ObstacleId),
    /// It passed through this obstacle, or this obstacle through it.
    Through(ObstacleId),
    /// It moved farther than its own motion, a carry, a push, a step or a snap explains.
    TooFar,
    /// It is past the edge of the range, and still there.
    OutOfRange,
    /// It was crushed though there was room, or left the world though far from its edge.
    NeedlessDeath,
    /// It died with no event or with several, has a death event but did not die, or came back to
    /// life.
    Misreported,
}

impl Violation {
    pub(crate) fn new(
        tick: u64,
        subject: Subject,
        fault: Fault,
        before: Bounds,
        after: Bounds,
    ) -> Self {
        Self { tick, subject, fault, before: before.into(), after: after.into() }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, subject, fault, before, after } = self;
        let [from, to] = [before, after].map(|rect| [rect.x, rect.y].map(f64::from));
        write!(f, "tick {tick}: {subject} {fault}, going from {from:?} to {to:?}")
    }
}

impl std::error::Error for Violation {}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(id) => write!(f, "{id:?}"),
            Self::Obstacle(id) => write!(f, "{id:?}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inside(id) => write!(f, "is inside {id:?}"),
            Self::Through(id) => write!(f, "passed through {id:?}"),
            Self::TooFar => write!(f, "moved farther than anything explains"),
            Self::OutOfRange => write!(f, "is past the edge of the range"),
            Self::NeedlessDeath => write!(f, "was killed though there was room"),
            Self::Misreported => write!(f, "has death events that do not match its fate"),
        }
    }
}
