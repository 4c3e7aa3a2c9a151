//! Snapshots and checksums.

use std::mem::MaybeUninit;

use surefoot::Snapshot;

use crate::memory::{self, Room, answer, put, required};
use crate::status::{SfStatus, guard};
use crate::world::{SfWorld, inspect};

/// The whole state of a world at one moment. It shares all the terrain that has not been edited
/// since, and may outlive the world.
pub struct SfSnapshot(Snapshot);

fn boxed(snapshot: Snapshot) -> *mut SfSnapshot {
    Box::into_raw(Box::new(SfSnapshot(snapshot)))
}

/// Makes a snapshot of an empty world, to save into. Free it with `sf_snapshot_free`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_new(out: Option<&mut MaybeUninit<*mut SfSnapshot>>) -> SfStatus {
    guard(|| answer(out, || Ok(boxed(Snapshot::default()))))
}

/// Makes a copy of a snapshot. Free it with `sf_snapshot_free`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_clone(
    snapshot: Option<&SfSnapshot>,
    out: Option<&mut MaybeUninit<*mut SfSnapshot>>,
) -> SfStatus {
    guard(|| answer(out, || Ok(boxed(required("snapshot", snapshot)?.0.clone()))))
}

/// Frees a snapshot. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_free(snapshot: Option<Box<SfSnapshot>>) {
    drop(snapshot);
}

/// Overwrites a snapshot with a world. One that is reused allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sf_save(world: Option<&SfWorld>, snapshot: Option<&mut SfSnapshot>) -> SfStatus {
    inspect(world, |world| required("snapshot", snapshot).map(|into| world.save(&mut into.0)))
}

/// Makes a world what the snapshot's was, settings and events included. The handles of that moment
/// are valid again, and the same calls give out the same new ones as they did then.
#[unsafe(no_mangle)]
pub extern "C" fn sf_restore(
    world: Option<&mut SfWorld>,
    snapshot: Option<&SfSnapshot>,
) -> SfStatus {
    guard(|| {
        let (world, snapshot) = (required("world", world)?, required("snapshot", snapshot)?);
        if std::mem::replace(&mut world.broken, true) {
            // A restore keeps the engine's working memory, which the panic may have left in use.
            world.engine = Default::default();
        }
        world.engine.restore(&snapshot.0);
        world.broken = false;
        Ok(())
    })
}

/// How many ticks the snapshot's world had run.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_tick(
    snapshot: Option<&SfSnapshot>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SfStatus {
    guard(|| put("out", out, required("snapshot", snapshot)?.0.tick()))
}

/// Lists a snapshot's bytes, which any CPU, and any later release, can read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_snapshot_to_bytes(
    snapshot: Option<&SfSnapshot>,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let room = unsafe { Room::fixed(out, capacity) }?;
        room.list(required("snapshot", snapshot)?.0.to_bytes(), count)
    })
}

/// Makes a snapshot from what `sf_snapshot_to_bytes` wrote. Everything that the engine relies on
/// is checked, so bytes from anywhere are safe to load. Free it with `sf_snapshot_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_snapshot_from_bytes(
    bytes: *const u8,
    count: usize,
    out: Option<&mut MaybeUninit<*mut SfSnapshot>>,
) -> SfStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let bytes = unsafe { memory::slice("bytes", bytes, count) }?;
        answer(out, || Ok(boxed(Snapshot::from_bytes(bytes)?)))
    })
}

/// Like `sf_snapshot_to_bytes`, with the terrain's checksum in place of the terrain: for a late
/// joiner who has the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_snapshot_to_bytes_without_terrain(
    snapshot: Option<&SfSnapshot>,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let room = unsafe { Room::fixed(out, capacity) }?;
        room.list(required("snapshot", snapshot)?.0.to_bytes_without_terrain(), count)
    })
}

/// Like `sf_snapshot_from_bytes`, but bytes that have no terrain take that of `level`.
/// They are refused unless it is the very terrain that they were saved with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_snapshot_from_bytes_with_terrain(
    bytes: *const u8,
    count: usize,
    level: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<*mut SfSnapshot>>,
) -> SfStatus {
    inspect(level, |level| {
        // SAFETY: the crate's contract.
        let bytes = unsafe { memory::slice("bytes", bytes, count) }?;
        answer(out, || Ok(boxed(Snapshot::from_bytes_with_terrain(bytes, level)?)))
    })
}

/// A hash of all that the future depends on, to compare with a peer's. It does not depend on the
/// CPU, the threads or the cell size. It takes less time than a tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_checksum(
    world: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.checksum()))
}

/// A hash of the solids, tiles, ladders and sensors alone, which is kept until they are edited.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_terrain_checksum(
    world: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.terrain_checksum()))
}
