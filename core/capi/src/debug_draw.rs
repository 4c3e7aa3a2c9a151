//! Debug drawing.

use std::ffi::c_void;

use surefoot::{DebugKind, Rect};

use crate::memory::required;
use crate::status::SfStatus;
use crate::values::{SfObstacleId, SfPlayerId, SfRect, SfVec2};
use crate::world::{SfWorld, inspect};

/// What an `SfDebugShape` shows. Later releases may add kinds.
#[repr(C)]
pub enum SfDebugKind {
    /// A solid or a tile.
    Solid = 0,
    /// A solid, tile or platform that is one-way.
    OneWay = 1,
    /// A ladder.
    Ladder = 2,
    /// A sensor.
    Sensor = 3,
    /// A platform that is not one-way.
    Platform = 4,
    /// A crate.
    Crate = 5,
    /// A player as obstacles meet it: a capsule has a round head and flat feet.
    Player = 6,
    /// A line from a player's middle, as far as its velocity goes in 8 ticks.
    Velocity = 7,
    /// A line from the side of a player that touches something, along that surface's normal.
    Contact = 8,
}

const _: () = assert!(SfDebugKind::Contact as u32 == DebugKind::Contact as u32);

/// A line or a polygon.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfDebugShape {
    /// The two ends of a line, or the corners of a convex polygon, in the world's coordinates.
    pub points: *const SfVec2,
    /// How many `points` there are.
    pub point_count: usize,
    /// An `SfDebugKind`.
    pub kind: u32,
    /// A colour that tells its kind from the others, as 0xRRGGBB.
    pub color: u32,
    /// The obstacle that it outlines, or that a contact is with; or 0.
    pub obstacle: SfObstacleId,
    /// The player whose collider, velocity or contact it is; or 0.
    pub player: SfPlayerId,
}

/// Draws one shape, which is valid until it returns. It must not change the world, throw, or
/// `longjmp`.
pub type SfDraw = Option<unsafe extern "C" fn(user_data: *mut c_void, shape: *const SfDebugShape)>;

/// Gives `draw` the outline of each obstacle and tile that overlaps `view`; then of each living
/// player there, with its velocity and contacts. Shapes are not clipped to the view. An obstacle
/// with no `layers` meets nobody, and is left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_debug_draw(
    world: Option<&SfWorld>,
    view: SfRect,
    draw: SfDraw,
    user_data: *mut c_void,
) -> SfStatus {
    inspect(world, |world| {
        let (draw, mut points) = (required("draw", draw)?, Vec::new());
        Ok(world.debug_draw(Rect::from(view), |shape| {
            points.clear();
            points.extend(shape.points.iter().copied().map(SfVec2::from));
            let shape = SfDebugShape {
                points: points.as_ptr(),
                point_count: points.len(),
                kind: shape.kind as u32,
                color: shape.kind.color(),
                obstacle: shape.obstacle.into(),
                player: shape.player.into(),
            };
            // SAFETY: the host's function keeps the contract of `SfDraw`.
            unsafe { draw(user_data, &shape) };
        })?)
    })
}
