//! What the checker reports.

use std::fmt;

use surefoot::{BodyId, LegKind, ObstacleId, PlayerId, Presser, Rect};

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
    /// The kind of the leg of its path in which that happened, if it was in one.
    pub leg: Option<LegKind>,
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
    /// It moved otherwise than its own motion, a carry, a push, a step, a slip or a snap explains.
    TooFar,
    /// It is past the edge of the range, and still there.
    OutOfRange,
    /// It was crushed though there was room, or left the world though far from its edge.
    NeedlessDeath,
    /// It died with no event or with several, has a death event but did not die, or came back to
    /// life; or its part of the log is out of order.
    Misreported,
    /// It was crushed in a chain in which another should have been.
    WrongVictim,
    /// It left an obstacle that appeared on it, but not by the free way that ranks first.
    WrongWayOut,
}

/// How much a [`Checker`](crate::Checker) has judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The crushes that it has seen.
    pub crushes: u64,
    /// How often it could not judge a body's tick, and so reported nothing.
    pub abstentions: u64,
}

/// Why a body's tick is not known to be lawful.
#[derive(Clone, Copy, Debug)]
pub enum Objection {
    Fault(Fault, Option<LegKind>),
    Abstention,
}

impl Objection {
    pub fn in_leg(self, kind: LegKind) -> Self {
        if let Self::Fault(fault, _) = self { Self::Fault(fault, Some(kind)) } else { self }
    }
}

pub type Verdict = Result<(), Objection>;

impl From<Fault> for Objection {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault, None)
    }
}

pub fn require(holds: bool, fault: Fault) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

impl From<BodyId> for Subject {
    fn from(body: BodyId) -> Self {
        match body {
            BodyId::Player(id) => Self::Player(id),
            BodyId::Crate(id) => Self::Obstacle(id),
        }
    }
}

impl From<Presser> for Subject {
    fn from(presser: Presser) -> Self {
        match presser {
            Presser::Player(id) => Self::Player(id),
            Presser::Obstacle(id) => Self::Obstacle(id),
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, subject, fault, leg, before, after } = self;
        let [from, to] = [before, after].map(|rect| [rect.x, rect.y].map(f64::from));
        write!(f, "tick {tick}: {subject} {fault}, going from {from:?} to {to:?}")?;
        leg.map_or(Ok(()), |kind| write!(f, ", in a {kind:?} leg"))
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
            Self::TooFar => write!(f, "moved in a way that nothing explains"),
            Self::OutOfRange => write!(f, "is past the edge of the range"),
            Self::NeedlessDeath => write!(f, "was killed though there was room"),
            Self::Misreported => write!(f, "has death events that do not match its fate"),
            Self::WrongVictim => write!(f, "was crushed in place of another"),
            Self::WrongWayOut => write!(f, "took the wrong way out of what appeared on it"),
        }
    }
}
