//! Scenes, and levels from Tiled and LDtk.

pub mod def;

pub mod properties;

mod storage;

pub mod things;

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use surefoot_scene::Level;

use self::def::SfLevelDef;
use self::storage::Storage;
use self::things::{SfRoom, SfThing};
use crate::memory::{self, Room, required};
use crate::players::SfPlayerDef;
use crate::rounding;
use crate::status::{Failure, SfStatus, guard};
use crate::values::{SfObstacleId, SfPlayerId, SfTuningId};
use crate::world::SfWorld;

/// What a scene or level holds beside its world. It never changes, and every string and array that
/// it gives is valid until it is freed. Strings are UTF-8, and empty rather than NULL.
pub struct SfLevel {
    info: SfLevelInfo,
    hero: Option<SfPlayerDef>,
    things: Vec<SfThing>,
    /// By tag, the first thing that has it.
    tagged: HashMap<u64, SfThing>,
    rooms: Vec<SfRoom>,
    _storage: Storage,
}

/// A level as a whole.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfLevelInfo {
    /// The level's tuning, in its world.
    pub tuning: SfTuningId,
    /// Its tile map, or 0. A thing has no handle for the tiles that went into it.
    pub tiles: SfObstacleId,
    /// Its players, if they were included.
    pub players: *const SfPlayerId,
    /// How many `players` there are.
    pub player_count: usize,
    /// What the import picked, skipped and guessed, as lines for people to read.
    pub report: *const c_char,
}

impl SfLevel {
    fn new(level: &Level) -> Self {
        let mut storage = Storage::default();
        let things: Vec<_> = level.things().map(|it| SfThing::new(it, &mut storage)).collect();
        let tagged = things.iter().rev().filter(|it| it.tag != 0).map(|it| (it.tag, *it)).collect();
        let (players, player_count) = storage.list(level.players.iter().copied());
        let report = storage.text(&level.report.to_string());
        let (tuning, tiles) = (level.tuning.into(), level.tiles.into());
        Self {
            info: SfLevelInfo { tuning, tiles, players, player_count, report },
            hero: level.hero().map(SfPlayerDef::from),
            rooms: level.scene.rooms.iter().map(|it| SfRoom::new(it, &mut storage)).collect(),
            things,
            tagged,
            _storage: storage,
        }
    }
}

/// Reads a Tiled map or world, an LDtk project or level, or else a scene file, by the extension of
/// `path`; and builds its world. Free the two with `sf_level_free` and `sf_world_free`, in either
/// order. The world lacks a scene's platforms that appear after the start.
///
/// A library that is built without levels lacks every function with `level` or `property` in its
/// name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_open(
    path: *const c_char,
    def: *const SfLevelDef,
    out_level: Option<&mut MaybeUninit<*mut SfLevel>>,
    out_world: Option<&mut MaybeUninit<*mut SfWorld>>,
) -> SfStatus {
    guard(|| {
        let (out_level, out_world) =
            (required("out_level", out_level)?, required("out_world", out_world)?);
        rounding::check()?;
        // SAFETY: the crate's contract.
        let level = unsafe { memory::read("def", def)?.open(def::text("path", path)?) }?;
        out_level.write(Box::into_raw(Box::new(SfLevel::new(&level))));
        out_world.write(SfWorld::boxed(level.world));
        Ok(())
    })
}

/// Frees a level, but not its world. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_free(level: Option<Box<SfLevel>>) {
    drop(level);
}

/// A level's handles and report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_get_info(
    level: Option<&SfLevel>,
    out: *mut SfLevelInfo,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { memory::write(required("level", level)?.info, out, size) })
}

/// The level's first player with the level's tuning, for the host to place and add. It is the same
/// in every room of a project, but for its position and tag. `SF_STATUS_NOT_FOUND` if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_get_hero(
    level: Option<&SfLevel>,
    out: *mut SfPlayerDef,
    size: usize,
) -> SfStatus {
    guard(|| {
        let none = || Failure::new(SfStatus::NotFound, "the level has no player");
        let hero = required("level", level)?.hero.ok_or_else(none)?;
        // SAFETY: the crate's contract.
        unsafe { memory::define(hero, out, size) }
    })
}

/// Lists a level's things.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_get_things(
    level: Option<&SfLevel>,
    out: *mut SfThing,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let room = unsafe { Room::new(out, size, capacity) }?;
        room.list(required("level", level)?.things.iter().copied(), count)
    })
}

/// The thing with the tag of an obstacle, a player or a reference; or `SF_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_find_thing(
    level: Option<&SfLevel>,
    tag: u64,
    out: *mut SfThing,
    size: usize,
) -> SfStatus {
    guard(|| {
        let none = || Failure::new(SfStatus::NotFound, format_args!("no thing has the tag {tag}"));
        let thing = *required("level", level)?.tagged.get(&tag).ok_or_else(none)?;
        // SAFETY: the crate's contract.
        unsafe { memory::write(thing, out, size) }
    })
}

/// Lists the rooms that a level was made from: one, unless all were asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_level_get_rooms(
    level: Option<&SfLevel>,
    out: *mut SfRoom,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let room = unsafe { Room::new(out, size, capacity) }?;
        room.list(required("level", level)?.rooms.iter().copied(), count)
    })
}
