//! Platforms and their motion.

use std::mem::MaybeUninit;

use surefoot::{Motion, OnBlocked, PathMode, PlatformDef};

use crate::memory::{self, Definition, check_unset, required};
use crate::obstacles::{SfSurface, add};
use crate::rotations::SfRotation;
use crate::status::{Result, SfStatus};
use crate::values::{Choices, SfBool, SfObstacleId, SfOutline, SfVec2, too_high};
use crate::world::{SfWorld, edit};

/// Which fields of an `SfMotion` count.
#[repr(C)]
pub enum SfMotionKind {
    /// By `vector` each tick.
    Velocity = 0,
    /// To `vector` in one step, carrying and pushing, and then it stays. It must be within the
    /// speed limit. A host that animates a platform sets one each tick.
    Target = 1,
    /// From where it is, through `points`, at `speed`.
    Path = 2,
}

/// What a platform does at the end of its path.
#[repr(C)]
pub enum SfPathMode {
    /// Goes back the way it came.
    PingPong = 0,
    /// Goes straight on to its start.
    Loop = 1,
    /// Stops.
    Once = 2,
}

pub(crate) const PATH_MODES: Choices<PathMode> =
    Choices("mode", &[PathMode::PingPong, PathMode::Loop, PathMode::Once]);

/// What a platform does when another is in its way.
#[repr(C)]
pub enum SfOnBlocked {
    /// Tries the same step on the next tick.
    Wait = 0,
    /// Turns round.
    Reverse = 1,
}

const ON_BLOCKED: Choices<OnBlocked> =
    Choices("on_blocked", &[OnBlocked::Wait, OnBlocked::Reverse]);

/// How a platform moves; all zeros is no motion. Places are those of the `position` in its
/// `SfObstacle`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfMotion {
    /// An `SfMotionKind`.
    pub kind: u32,
    /// The velocity or the target.
    pub vector: SfVec2,
    /// Where a path goes after the place where the platform is now.
    pub points: *const SfVec2,
    /// The length of `points`.
    pub point_count: u32,
    /// Along a path, in px/tick. A step that reaches a point ends there, unless it flows.
    pub speed: f32,
    /// An `SfPathMode`.
    pub mode: u32,
    /// What is left of a step goes on past a point. A path that also eases or waits then does so
    /// only at its ends, which for a loop is its start.
    pub flow: SfBool,
    /// It eases in and out between the points where it stops: see `SF_MAX_EASED_SPEED`.
    pub ease: SfBool,
    /// The ticks that it stays at each point where it stops, but not before its first leg.
    pub wait: u32,
    /// All 0.
    pub reserved: [u32; 2],
}

impl SfMotion {
    /// # Safety
    ///
    /// The crate's contract holds for `points`.
    unsafe fn to_rust(self) -> Result<Motion> {
        check_unset("motion", &self.reserved)?;
        match self.kind {
            0 => Ok(Motion::Velocity(self.vector.into())),
            1 => Ok(Motion::Target(self.vector.into())),
            2 => {
                // SAFETY: the same contract.
                let points = unsafe { memory::slice("points", self.points, self.point_count as _) };
                let path =
                    Motion::path(points?.iter().copied(), self.speed, PATH_MODES.value(self.mode)?);
                Ok(path.with_flow(self.flow != 0).with_ease(self.ease != 0).with_wait(self.wait))
            }
            kind => Err(too_high("kind", kind as usize, 2)),
        }
    }
}

/// A moving box or polygon. It ignores terrain and players, and stops only for other platforms.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfPlatformDef {
    /// Set by `sf_platform_def_init`.
    pub struct_size: u32,
    /// Its shape, and where it starts.
    pub outline: SfOutline,
    /// How it moves.
    pub motion: SfMotion,
    /// How it meets players.
    pub surface: SfSurface,
    /// Whether it blocks other platforms and is blocked by them. Default true.
    pub blocking: SfBool,
    /// An `SfOnBlocked`.
    pub on_blocked: u32,
    /// Anything the host likes.
    pub tag: u64,
    /// The platform that it is a part of, or 0. A part has no motion or rotation of its own, and is
    /// joined to that platform as they both are now.
    pub parent: SfObstacleId,
    /// As a part, it follows its own pivot and does not turn, like a wheel's gondola.
    pub upright: SfBool,
    /// Whether `pivot` counts. If not, it turns about the centre of its bounds.
    pub has_pivot: SfBool,
    /// What it turns about, and moves with it.
    pub pivot: SfVec2,
    /// How far its outline is turned at the start, in degrees, clockwise on the screen.
    pub angle: f32,
    /// How it turns.
    pub rotation: SfRotation,
}

// SAFETY: it starts with its size, is all numbers and raw pointers, and has no padding at its end.
unsafe impl Definition for SfPlatformDef {}

impl Default for SfPlatformDef {
    fn default() -> Self {
        let def = PlatformDef::new([0.0; 4], Motion::STILL);
        Self {
            struct_size: 0,
            outline: SfOutline::default(),
            motion: SfMotion::default(),
            surface: def.surface.into(),
            blocking: def.blocking.into(),
            on_blocked: ON_BLOCKED.number(def.on_blocked),
            tag: def.tag,
            parent: def.parent.into(),
            upright: def.upright.into(),
            has_pivot: 0,
            pivot: SfVec2::default(),
            angle: def.angle,
            rotation: def.rotation.into(),
        }
    }
}

/// A solid platform that stands still and waits when blocked, with no outline yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_platform_def_init(out: *mut SfPlatformDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Adds a platform. It moves after all those that were added before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_platform(
    world: Option<&mut SfWorld>,
    def: *const SfPlatformDef,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    // SAFETY: the crate's contract, for `def` and the points that it refers to.
    unsafe {
        add(world, def, out, |world, def| {
            let mut platform = PlatformDef::new(def.outline.to_rust()?, def.motion.to_rust()?);
            platform.surface = def.surface.to_rust()?;
            platform.blocking = def.blocking != 0;
            platform.on_blocked = ON_BLOCKED.value(def.on_blocked)?;
            platform.tag = def.tag;
            platform.parent = def.parent.optional();
            platform.upright = def.upright != 0;
            platform.pivot = (def.has_pivot != 0).then(|| def.pivot.into());
            platform.angle = def.angle;
            platform.rotation = def.rotation.to_rust()?;
            Ok(world.add_platform(&platform)?)
        })
    }
}

/// Changes how a platform moves, from where it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_set_motion(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    motion: Option<&SfMotion>,
) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        let motion = unsafe { required("motion", motion)?.to_rust() }?;
        Ok(world.set_motion(id.into(), &motion)?)
    })
}
