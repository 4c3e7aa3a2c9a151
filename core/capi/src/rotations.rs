//! How platforms turn.

use std::mem::MaybeUninit;

use surefoot::Rotation;

use crate::memory::{check_unset, put, required};
use crate::status::{Result, SfStatus};
use crate::values::{SfObstacleId, too_high};
use crate::world::{SfWorld, edit, inspect};

/// Which fields of an `SfRotation` count.
#[repr(C)]
pub enum SfRotationKind {
    /// By `degrees` each tick.
    Spin = 0,
    /// To and fro. After t ticks it is `degrees` * sin(360 * t / `ticks`) from its present angle.
    Swing = 1,
    /// To the angle `degrees` in one step, the short way round, and then it stays. A host that
    /// animates a platform sets one each tick.
    Target = 2,
}

/// How a platform turns about its pivot, on top of its motion; all zeros is no rotation. No tick
/// may turn it by more than `SF_MAX_TURN`. A platform that has a rotation, and its parts, neither
/// block other platforms nor are blocked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfRotation {
    /// An `SfRotationKind`.
    pub kind: u32,
    /// Clockwise on the screen. It is kept to a millionth.
    pub degrees: f32,
    /// How long a swing takes to go to both sides and back.
    pub ticks: u32,
    /// All 0.
    pub reserved: [u32; 2],
}

impl SfRotation {
    pub(crate) fn to_rust(self) -> Result<Rotation> {
        let Self { kind, degrees, ticks, reserved } = self;
        check_unset("rotation", &reserved)?;
        match kind {
            0 => Ok(Rotation::Spin(degrees)),
            1 => Ok(Rotation::Swing { degrees, ticks }),
            2 => Ok(Rotation::Target(degrees)),
            _ => Err(too_high("rotation.kind", kind as usize, 2)),
        }
    }
}

impl From<Rotation> for SfRotation {
    fn from(rotation: Rotation) -> Self {
        let (kind, degrees, ticks) = match rotation {
            Rotation::Spin(degrees) => (SfRotationKind::Spin, degrees, 0),
            Rotation::Swing { degrees, ticks } => (SfRotationKind::Swing, degrees, ticks),
            Rotation::Target(degrees) => (SfRotationKind::Target, degrees, 0),
            _ => unreachable!("a rotation that the ABI lacks"),
        };
        Self { kind: kind as u32, degrees, ticks, reserved: [0; 2] }
    }
}

/// Changes how a platform turns, from the angle that it has now.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_rotation(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    rotation: Option<&SfRotation>,
) -> SfStatus {
    edit(world, |world| {
        Ok(world.set_rotation(id.into(), required("rotation", rotation)?.to_rust()?)?)
    })
}

/// How a platform turns. A part has no rotation of its own.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_rotation(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: Option<&mut MaybeUninit<SfRotation>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.rotation(id.into())?))
}

/// Puts a platform at another angle, with its parts, as `sf_teleport_obstacle` puts it in another
/// place. The middle of a swing, or a target, turns along with it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_teleport_to_angle(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    degrees: f32,
) -> SfStatus {
    edit(world, |world| Ok(world.teleport_to_angle(id.into(), degrees)?))
}
