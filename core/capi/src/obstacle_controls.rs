//! Throwing crates, controlling paths, and editing one property of an obstacle.

use std::mem::MaybeUninit;

use surefoot::PlatformMotion;

use crate::memory::{self, Room, put};
use crate::platforms::{PATH_MODES, SfMotionKind};
use crate::status::SfStatus;
use crate::values::{SfBool, SfObstacleId, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// How a platform is moving now. The fields that its kind does not use are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfPlatformMotion {
    /// An `SfMotionKind`.
    pub kind: u32,
    /// The velocity or the target.
    pub vector: SfVec2,
    /// An `SfPathMode`.
    pub mode: u32,
    /// Along its path, in px/tick, even while it is paused or finished.
    pub speed: f32,
    /// It is between the point with this index and the next: see `sf_get_path_points`.
    pub leg: u32,
    /// How far it is past that point.
    pub distance: f32,
    /// It is headed for the points with lower indices.
    pub backward: SfBool,
    /// The host has paused it.
    pub paused: SfBool,
    /// Its mode is `ONCE`, and it is at the end where it stops.
    pub finished: SfBool,
    /// What is left of a step goes on past a point.
    pub flow: SfBool,
    /// It eases in and out between the points where it stops.
    pub ease: SfBool,
    /// The ticks that it stays at each point where it stops.
    pub wait: u32,
    /// How many of those are left.
    pub waiting: u32,
}

impl From<PlatformMotion<'_>> for SfPlatformMotion {
    fn from(motion: PlatformMotion) -> Self {
        let of_kind =
            |kind: SfMotionKind, vector| Self { kind: kind as u32, vector, ..Self::default() };
        match motion {
            PlatformMotion::Velocity(velocity) => of_kind(SfMotionKind::Velocity, velocity.into()),
            PlatformMotion::Target(target) => of_kind(SfMotionKind::Target, target.into()),
            PlatformMotion::Path(path) => Self {
                mode: PATH_MODES.number(path.mode),
                speed: path.speed,
                leg: path.leg,
                distance: path.distance,
                backward: path.backward.into(),
                paused: path.paused.into(),
                finished: path.finished.into(),
                flow: path.flow.into(),
                ease: path.ease.into(),
                wait: path.wait,
                waiting: path.waiting,
                ..of_kind(SfMotionKind::Path, SfVec2::default())
            },
            _ => Self::default(),
        }
    }
}

/// How a platform is moving now, and where it is on its path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_platform_motion(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut SfPlatformMotion,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::write(world.platform_motion(id.into())?, out, size) })
}

/// Lists the points of a platform's path, from where it started. One with no path has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_path_points(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut SfVec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| {
        let points = match world.platform_motion(id.into())? {
            PlatformMotion::Path(path) => path.points,
            _ => &[],
        };
        // SAFETY: the crate's contract.
        unsafe { Room::fixed(out, capacity) }?.list(points.iter().copied(), count)
    })
}

/// Stops a platform where it is on its path. For one with no path, this and the next three give
/// `WRONG_KIND`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_pause_path(world: Option<&mut SfWorld>, id: SfObstacleId) -> SfStatus {
    edit(world, |world| Ok(world.pause_path(id.into())?))
}

/// Lets a paused platform go on, the way it was headed.
#[unsafe(no_mangle)]
pub extern "C" fn sf_resume_path(world: Option<&mut SfWorld>, id: SfObstacleId) -> SfStatus {
    edit(world, |world| Ok(world.resume_path(id.into())?))
}

/// Turns a platform round where it is on its path. One with the mode `ONCE` then stops at the other
/// end, even if it had finished. A paused one stays paused.
#[unsafe(no_mangle)]
pub extern "C" fn sf_reverse_path(world: Option<&mut SfWorld>, id: SfObstacleId) -> SfStatus {
    edit(world, |world| Ok(world.reverse_path(id.into())?))
}

/// Changes a platform's speed along its path. It keeps its place and its heading, and a paused one
/// stays paused.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_path_speed(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    speed: f32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_path_speed(id.into(), speed)?))
}

/// Throws a crate. Gravity goes on, and the sideways speed lasts until the crate lands or meets a
/// wall. One that is on the ground and gets no upward speed lands in the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_crate_velocity(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    velocity: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.set_crate_velocity(id.into(), velocity)?))
}

/// A crate's velocity from its fall and its throw. Carries and pushes are no part of it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_crate_velocity(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: Option<&mut MaybeUninit<SfVec2>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.crate_velocity(id.into())?))
}

/// Gives an obstacle of any kind another tag.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_obstacle_tag(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    tag: u64,
) -> SfStatus {
    edit(world, |world| Ok(world.set_obstacle_tag(id.into(), tag)?))
}

/// Puts any obstacle but a tile map on other layers. To a body that meets it only now, it has
/// appeared there.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_obstacle_layers(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    layers: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_obstacle_layers(id.into(), layers)?))
}

/// Sets whether a platform blocks others and is blocked by them.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_blocking(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    blocking: SfBool,
) -> SfStatus {
    edit(world, |world| Ok(world.set_blocking(id.into(), blocking != 0)?))
}
