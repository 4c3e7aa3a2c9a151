//! What should happen in a scene.

use std::fmt;

use surefoot::{EventKind, Side, State};

/// Checks on one thing over a span of ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// The first tick; 0 is the state as loaded.
    pub from: u64,
    /// The last tick, included.
    pub to: u64,
    /// What it is about.
    pub subject: Subject,
    /// All of these must hold. A file has room for one of each kind.
    pub checks: Vec<Check>,
    /// Which events count for [`Check::Event`] and [`Check::NoEvent`].
    pub events: EventFilter,
}

/// What an event must have. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EventFilter {
    /// The player's own side.
    pub side: Option<Side>,
    /// The least and the most speed lost.
    pub speed: Option<[f64; 2]>,
    /// The column and row.
    pub tile: Option<[u32; 2]>,
    /// An index in [`Scene::players`](crate::Scene::players).
    pub other_player: Option<usize>,
}

impl Expectation {
    /// `checks` on `subject`, on ticks `from` to `to`.
    pub fn new(from: u64, to: u64, subject: Subject, checks: impl Into<Vec<Check>>) -> Self {
        Self { from, to, subject, checks: checks.into(), events: EventFilter::default() }
    }
}

/// A thing in a scene, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// One of [`Scene::players`](crate::Scene::players).
    Player(usize),
    /// One of [`Scene::platforms`](crate::Scene::platforms).
    Platform(usize),
    /// One of [`Scene::crates`](crate::Scene::crates).
    Crate(usize),
}

impl Subject {
    /// Its key in a file, such as `"player"`.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Player(_) => "player",
            Self::Platform(_) => "platform",
            Self::Crate(_) => "crate",
        }
    }

    /// Its place in its list.
    pub const fn index(self) -> usize {
        match self {
            Self::Player(index) | Self::Platform(index) | Self::Crate(index) => index,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.key(), self.index())
    }
}

/// A number in the trace. Platforms and crates have only `X` and `Y`, and platforms `Angle` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The left edge.
    X,
    /// The top edge.
    Y,
    /// The width.
    W,
    /// The height.
    H,
    /// The velocity to the right.
    Vx,
    /// The velocity downward.
    Vy,
    /// How far a platform is turned, in degrees.
    Angle,
}

impl Quantity {
    /// Every quantity.
    pub const ALL: &'static [Self] =
        &[Self::X, Self::Y, Self::W, Self::H, Self::Vx, Self::Vy, Self::Angle];

    /// Its key in a file and in the trace.
    pub const fn key(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::W => "w",
            Self::H => "h",
            Self::Vx => "vx",
            Self::Vy => "vy",
            Self::Angle => "angle",
        }
    }
}

/// One part of an [`Expectation`]. All but `Event` must hold on every tick of its span.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Check {
    /// The quantity is from the first number to the second, both included.
    Within(Quantity, f64, f64),
    /// Whether a player or crate is alive.
    Alive(bool),
    /// Whether a player stands on something.
    Grounded(bool),
    /// What a player is doing.
    State(State),
    /// Whether its place is the same as on the tick before.
    Still(bool),
    /// This happens to it on at least one of the ticks.
    Event(EventKind),
    /// This does not happen to it.
    NoEvent(EventKind),
}

impl Check {
    /// The quantity is exactly `value`.
    pub fn exactly(quantity: Quantity, value: impl Into<f64>) -> Self {
        let value = value.into();
        Self::Within(quantity, value, value)
    }

    /// Its key in a file.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Within(quantity, ..) => quantity.key(),
            Self::Alive(_) => "alive",
            Self::Grounded(_) => "grounded",
            Self::State(_) => "state",
            Self::Still(_) => "still",
            Self::Event(_) => "event",
            Self::NoEvent(_) => "no_event",
        }
    }
}
