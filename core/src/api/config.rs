//! Settings that hold for a whole world, and the limits on what it accepts.

/// Settings that hold for a whole world, fixed when it is made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Config {
    /// An edge at most this far above the feet is stepped onto; a press that clips a shoulder by
    /// at most this much nudges the player clear. Default 2 px, at most 256.
    pub step_height: f32,
    /// A player is set down on ground at most this far below. Default 2 px, at most 256.
    pub snap_distance: f32,
    /// The steepest walkable ground, as rise over run. Default 1.25, at most 16.
    pub max_slope: f32,
    /// Lengths and speeds are multiples of 2<sup>-bits</sup> px. Default 8; each bit fewer, down
    /// to 4, doubles [`range`](Self::range).
    pub subpixel_bits: u32,
    /// How fast crates gain speed as they fall. Default 0.25 px/tick².
    pub crate_gravity: f32,
    /// The side of a grid cell, taken to the nearest power of two. It changes the speed and never a result. Default 256 px, from 8
    /// to 65,536.
    pub cell_size: f32,
}

impl Config {
    /// The world reaches this far from the origin, each way: 32,768 px by default.
    pub fn range(&self) -> f32 {
        (1u32 << 23u32.saturating_sub(self.subpixel_bits)) as f32
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            step_height: 2.0,
            snap_distance: 2.0,
            max_slope: 1.25,
            subpixel_bits: 8,
            crate_gravity: 0.25,
            cell_size: 256.0,
        }
    }
}

/// The most that a world accepts. Past one of these, a call fails and changes nothing.
pub mod limits {
    /// Pixels per tick, along each axis.
    pub const SPEED: f32 = 4096.0;
    /// The speed of a path that eases. Halfway along, it goes half as fast again.
    pub const EASED_SPEED: f32 = 2730.0;
    /// Degrees that a platform turns in one tick.
    pub const TURN: f32 = 45.0;
    /// Degrees that a platform swings to each side.
    pub const SWING: f32 = 720.0;
    /// The width or height of a player or crate, in pixels.
    pub const BODY_SIZE: f32 = 4096.0;
    /// Corners of a polygon.
    pub const CORNERS: usize = 8;
    /// Players; and likewise tunings, each kind of obstacle, and the points of a path.
    pub const COUNT: usize = 1 << 24;
    /// Tiles, in all maps together.
    pub const TILES: usize = 1 << 28;
    /// Sensors and sensor tiles that one player is in, or crosses, in one tick. Past this, no call fails: those with
    /// the higher indices are left out, and it gets a `LimitReached` event.
    pub const SENSORS: usize = 1024;
    /// Players that one player senses and touches in one tick. More are left out in the same way.
    pub const TOUCHES: usize = 1024;
    /// Players and obstacles that one call of [`neighbours`](crate::World::neighbours) finds.
    pub const NEIGHBOURS: usize = 1 << 25;
    /// Any duration in a [`Tuning`](crate::Tuning), in ticks, the number of air jumps, and a path's wait.
    pub const TICKS: u32 = 1 << 16;
}
