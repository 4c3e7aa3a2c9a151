//! Tile maps.

use std::mem::MaybeUninit;

use surefoot::{TileCell, TileKind, TileMapDef, TileRole};

use crate::memory::{self, Definition, Room, put};
use crate::obstacles::{SfSurface, add};
use crate::status::{Failure, Result, SfStatus};
use crate::values::{SfBool, SfObstacleId, SfOutline, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// What a kind of tile does to players. Later releases may add roles.
#[repr(C)]
pub enum SfTileRole {
    /// It stops them, as its surface says.
    Solid = 0,
    /// It is a ladder, of the bounds of its outline. Those in a column join, with one top.
    Ladder = 1,
    /// It is a sensor. Tiles of one kind whose outlines adjoin are entered and left as one.
    Sensor = 2,
    /// It is a sensor that kills.
    Deadly = 3,
}

/// One tile of a map, as an event, a contact or a hit names it. For no tile, every field is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfTileCell {
    /// From the left, counting from 0.
    pub column: u32,
    /// From the top, counting from 0.
    pub row: u32,
    /// Its number in the map: `n` is `kinds[n - 1]`.
    pub kind: u32,
    /// 0.
    pub reserved: u32,
    /// The tag of that kind.
    pub tag: u64,
}

impl From<Option<TileCell>> for SfTileCell {
    fn from(tile: Option<TileCell>) -> Self {
        tile.map_or_else(Self::default, |TileCell { column, row, kind, tag, .. }| Self {
            column,
            row,
            kind: kind.into(),
            reserved: 0,
            tag,
        })
    }
}

/// One entry in the palette of a tile map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfTileKind {
    /// Set by `sf_tile_kind_init`.
    pub struct_size: u32,
    /// Whether only `outline` is filled, as for a slope or a half tile.
    pub shaped: SfBool,
    /// In pixels from the tile's top-left corner.
    pub outline: SfOutline,
    /// How it meets players. Of a ladder or a sensor, only the `layers` count.
    pub surface: SfSurface,
    /// An `SfTileRole`.
    pub role: u32,
    /// Anything the host likes.
    pub tag: u64,
}

// SAFETY: it starts with its size, is all numbers, and ends in its widest.
unsafe impl Definition for SfTileKind {}

impl From<&TileKind> for SfTileKind {
    fn from(kind: &TileKind) -> Self {
        Self {
            struct_size: 0,
            shaped: kind.outline.is_some().into(),
            outline: kind.outline.as_ref().map(SfOutline::from).unwrap_or_default(),
            surface: kind.surface.into(),
            role: kind.role as u32,
            tag: kind.tag,
        }
    }
}

impl SfTileKind {
    fn to_rust(self) -> Result<TileKind> {
        let mut kind = TileKind::full(self.surface.to_rust()?);
        kind.outline = (self.shaped != 0).then(|| self.outline.to_rust()).transpose()?;
        let role = TileRole::ALL.get(self.role as usize).ok_or_else(|| {
            Failure::new(SfStatus::OutOfRange, format_args!("{} is no role of a tile", self.role))
        })?;
        Ok(kind.with_role(*role).with_tag(self.tag))
    }
}

/// A grid of tiles. To players it is one obstacle, with no seams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfTileMapDef {
    /// Set by `sf_tile_map_def_init`.
    pub struct_size: u32,
    /// The top-left corner of the first tile.
    pub origin: SfVec2,
    /// The size of each tile.
    pub tile_size: SfVec2,
    /// Tiles in each row.
    pub columns: u32,
    /// Row after row, from the top: 0 is empty, and `n` is `kinds[n - 1]`.
    pub tiles: *const u8,
    /// The length of `tiles`: a whole number of rows.
    pub tile_count: usize,
    /// The palette. With none, 1 is solid and 2 is one-way.
    pub kinds: *const SfTileKind,
    /// The length of `kinds`.
    pub kind_count: usize,
    /// Anything the host likes.
    pub tag: u64,
}

// SAFETY: it starts with its size, is all numbers and raw pointers, and ends in its widest.
unsafe impl Definition for SfTileMapDef {}

/// A full tile with the default surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_tile_kind_init(out: *mut SfTileKind, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// A map at the origin with the default palette, and no tiles yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_tile_map_def_init(out: *mut SfTileMapDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Adds a grid of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_tile_map(
    world: Option<&mut SfWorld>,
    def: *const SfTileMapDef,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    // SAFETY: the crate's contract, for `def` and the arrays that it refers to.
    unsafe {
        add(world, def, out, |world, def| {
            let tiles = memory::slice("tiles", def.tiles, def.tile_count)?.to_vec();
            let kinds = memory::read_all("kinds", def.kinds, def.kind_count)?;
            let mut map = TileMapDef::new(def.tile_size, def.columns, tiles);
            (map.origin, map.tag) = (def.origin.into(), def.tag);
            if !kinds.is_empty() {
                map.kinds = kinds.into_iter().map(SfTileKind::to_rust).collect::<Result<_>>()?;
            }
            Ok(world.add_tile_map(&map)?)
        })
    }
}

/// Changes one tile. The cost does not depend on the size of the level.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_tile(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    column: u32,
    row: u32,
    tile: u8,
) -> SfStatus {
    edit(world, |world| Ok(world.set_tile(id.into(), column, row, tile)?))
}

/// One tile of a map.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_tile(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    column: u32,
    row: u32,
    out: Option<&mut MaybeUninit<u8>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.tile(id.into(), column, row)?))
}

/// A tile map, as snapped to the world's grid. Its two pointers are NULL: `sf_get_tiles` and
/// `sf_get_tile_kinds` give the arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_tile_map(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut SfTileMapDef,
    size: usize,
) -> SfStatus {
    inspect(world, |world| {
        let map = world.tile_map(id.into())?;
        let def = SfTileMapDef {
            origin: map.origin.into(),
            tile_size: map.tile_size.into(),
            columns: map.columns,
            tile_count: map.tiles.len(),
            kind_count: map.kinds.len(),
            tag: map.tag,
            ..SfTileMapDef::default()
        };
        // SAFETY: the crate's contract.
        unsafe { memory::define(def, out, size) }
    })
}

/// Lists the tiles of a map, row after row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_tiles(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| {
        // SAFETY: the crate's contract.
        unsafe { Room::fixed(out, capacity) }?.list(world.tile_map(id.into())?.tiles, count)
    })
}

/// Lists the palette of a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_tile_kinds(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut SfTileKind,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| {
        // SAFETY: the crate's contract.
        let room = unsafe { Room::definitions(out, size, capacity) }?;
        room.list(&world.tile_map(id.into())?.kinds, count)
    })
}
