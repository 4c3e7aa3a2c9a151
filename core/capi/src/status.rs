//! Status codes, the last error, and the guard that keeps a panic on this side of the ABI.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use surefoot::Error;

use crate::values::SfObstacleId;

/// How a call went. Later releases may add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SfStatus {
    /// It did what was asked.
    Ok = 0,
    /// A pointer is NULL.
    NullPointer = 1,
    /// A struct's size is impossible, or it sets a field that this release does not know.
    BadStruct = 2,
    /// A list does not fit in its buffer.
    TooSmall = 3,
    /// A number is NaN, infinite or outside its range, or is no value of its enum.
    OutOfRange = 4,
    /// The corners do not make a convex polygon.
    BadPolygon = 5,
    /// The thing was removed, or the handle was never given out.
    StaleHandle = 6,
    /// The tuning is the default one, or a player still has it.
    TuningInUse = 7,
    /// The call does not apply to this kind of obstacle.
    WrongKind = 8,
    /// The call needs a living player.
    Dead = 9,
    /// A player or crate would be inside an obstacle. See `sf_nearest_free_spot`.
    Blocked = 10,
    /// The bytes are not a snapshot or state, or are truncated or damaged.
    DamagedSnapshot = 11,
    /// The snapshot is of a format newer than this release reads.
    NewerSnapshot = 12,
    /// A bug in surefoot. A world that was being changed answers every call with this from then
    /// on, until `sf_restore`. It can still be freed.
    Panic = 13,
    /// The calling thread does not round to nearest, so a tick would give other bits.
    RoundingMode = 14,
    /// A scene or level cannot be read, or is refused.
    BadLevel = 15,
    /// A level lacks what was asked for.
    NotFound = 16,
    /// The snapshot was saved without its terrain, and no level was given that has the same.
    OtherTerrain = 17,
    /// The state is of an obstacle with another size or path.
    StateMisfit = 18,
    /// A part of a platform was given a motion or a rotation. `sf_last_error_obstacle` is its parent.
    MovingPart = 19,
}

/// Why a call failed.
pub(crate) struct Failure {
    status: SfStatus,
    message: String,
    obstacle: SfObstacleId,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(status: SfStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string(), obstacle: SfObstacleId::default() }
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let (status, obstacle) = match error {
            Error::Polygon(_) => (SfStatus::BadPolygon, None),
            Error::StalePlayer(_) | Error::StaleTuning(_) => (SfStatus::StaleHandle, None),
            Error::StaleObstacle(id) => (SfStatus::StaleHandle, Some(id)),
            Error::TuningInUse(_) => (SfStatus::TuningInUse, None),
            Error::WrongKind(id) | Error::NoPath(id) => (SfStatus::WrongKind, Some(id)),
            Error::MovingPart(parent) => (SfStatus::MovingPart, Some(parent)),
            Error::Dead(_) => (SfStatus::Dead, None),
            Error::Blocked { by, .. } => (SfStatus::Blocked, Some(by)),
            Error::DamagedSnapshot(_) => (SfStatus::DamagedSnapshot, None),
            Error::NewerSnapshot(_) => (SfStatus::NewerSnapshot, None),
            Error::NoTerrain | Error::OtherTerrain { .. } => (SfStatus::OtherTerrain, None),
            Error::StateMisfit { obstacle, .. } => (SfStatus::StateMisfit, Some(obstacle)),
            _ => (SfStatus::OutOfRange, None),
        };
        Self { obstacle: obstacle.into(), ..Self::new(status, error) }
    }
}

/// Bytes of a message, with its terminator. Only one that lists a level's layers can be longer.
const MESSAGE_ROOM: usize = 1024;

// Neither has a destructor, which would outlive a shared library that the host unloads.
thread_local! {
    static MESSAGE: Cell<[u8; MESSAGE_ROOM]> = const { Cell::new([0; MESSAGE_ROOM]) };
    static OBSTACLE: Cell<SfObstacleId> = const { Cell::new(SfObstacleId { bits: 0 }) };
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> SfStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::new(SfStatus::Panic, format_args!("surefoot panicked: {text}")))
    });
    outcome.map_or_else(record, |()| SfStatus::Ok)
}

#[cold]
fn record(failure: Failure) -> SfStatus {
    let mut message = [0; MESSAGE_ROOM];
    // What does not fit is cut off.
    let fits = |&end: &usize| failure.message.is_char_boundary(end);
    let end = (0..MESSAGE_ROOM).rfind(fits).unwrap_or(0);
    message[..end].copy_from_slice(&failure.message.as_bytes()[..end]);
    MESSAGE.set(message);
    OBSTACLE.set(failure.obstacle);
    failure.status
}

/// Why this thread's latest failed call failed, such as `"gravity is -1, but must be from 0 to
/// 4096"`. It is empty before the first, and the next overwrites it. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sf_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// The obstacle that `sf_last_error` names, if any. After `SF_STATUS_BLOCKED`, the one in the way.
#[unsafe(no_mangle)]
pub extern "C" fn sf_last_error_obstacle() -> SfObstacleId {
    OBSTACLE.get()
}
