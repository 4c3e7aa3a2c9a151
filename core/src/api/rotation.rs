//! How a platform turns.

/// How a platform turns about its pivot, on top of its [`Motion`](crate::Motion). Angles are in
/// degrees, clockwise on the screen, and are kept to a millionth. No tick may turn it by more than
/// [`limits::TURN`](crate::limits::TURN).
///
/// A platform with any rotation but [`NONE`](Self::NONE), and its parts, neither block other platforms
/// nor are blocked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Rotation {
    /// By this much each tick.
    Spin(f32),
    /// To and fro. After t ticks it is `degrees` × sin(360° × t / `ticks`) from its present angle.
    Swing {
        /// How far it goes to each side.
        degrees: f32,
        /// How long it takes to go to both sides and back.
        ticks: u32,
    },
    /// To this angle in one step, the short way round, and then it stays. A host that animates a
    /// platform sets one each tick.
    Target(f32),
}

impl Rotation {
    /// It does not turn. The default.
    pub const NONE: Self = Self::Spin(0.0);
}

impl Default for Rotation {
    fn default() -> Self {
        Self::NONE
    }
}
