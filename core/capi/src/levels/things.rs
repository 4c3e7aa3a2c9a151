//! A level's things and rooms.

use std::ffi::c_char;

use surefoot_scene::{Handles, Neighbour, Room, RoomSide, Thing, ThingShape};

use super::properties::{self, SfProperty};
use super::storage::Storage;
use crate::values::{Choices, SfObstacleId, SfPlayerId, SfRect, SfVec2};

/// The outline of a thing.
#[repr(C)]
pub enum SfThingShape {
    /// A place: the corner of `rect`, which is empty.
    Point = 0,
    /// `rect`.
    Rect = 1,
    /// `points`, closed. It may be concave.
    Polygon = 2,
    /// `points`, open.
    Polyline = 3,
}

/// An object, an entity or a kind of tile.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfThing {
    /// The obstacles and the player that it became have this tag too. 0 is no tag.
    pub tag: u64,
    /// Its local tile id or IntGrid value if it has just one, or else -1.
    pub tile: i64,
    /// Its class in Tiled, or its identifier in LDtk.
    pub class_name: *const c_char,
    /// Its own name.
    pub name: *const c_char,
    /// The name of its layer, after those of its groups, as in `"World/Ground"`.
    pub layer: *const c_char,
    /// The name of its room, in a level that has several.
    pub room: *const c_char,
    /// Its id in the editor, as text.
    pub id: *const c_char,
    /// Further classes: an entity's tags, a tile's other tags, or the group of an IntGrid value.
    pub groups: *const *const c_char,
    /// How many `groups` there are.
    pub group_count: usize,
    /// An `SfThingShape`.
    pub shape: u32,
    /// The box round it at the start.
    pub rect: SfRect,
    /// For a kind of tile, the size of a cell.
    pub cell_size: SfVec2,
    /// The corners of a polygon or polyline.
    pub points: *const SfVec2,
    /// How many `points` there are.
    pub point_count: usize,
    /// For a kind of tile, a box for each run of its cells in a row.
    pub runs: *const SfRect,
    /// How many `runs` there are.
    pub run_count: usize,
    /// What its author set on it, with the defaults of its template, tile and class.
    pub properties: *const SfProperty,
    /// How many `properties` there are.
    pub property_count: usize,
    /// The solids, ladders, sensors, platforms and crates that it became.
    pub obstacles: *const SfObstacleId,
    /// How many `obstacles` there are.
    pub obstacle_count: usize,
    /// The players that it became.
    pub players: *const SfPlayerId,
    /// How many `players` there are.
    pub player_count: usize,
}

impl SfThing {
    pub(super) fn new((thing, handles): (&Thing, &Handles), storage: &mut Storage) -> Self {
        let (shape, points) = match &thing.shape {
            ThingShape::Point(_) => (SfThingShape::Point, &[][..]),
            ThingShape::Rect(_) => (SfThingShape::Rect, &[][..]),
            ThingShape::Polygon(points) => (SfThingShape::Polygon, &points[..]),
            ThingShape::Polyline(points) => (SfThingShape::Polyline, &points[..]),
            _ => unreachable!("a shape that the ABI lacks"),
        };
        let (points, point_count) = storage.list(points.iter().copied());
        let (groups, group_count) = storage.nested(&thing.groups, |it, storage| storage.text(it));
        let (runs, run_count) = storage.list(thing.cells.iter().flat_map(|it| &it.runs).copied());
        let (properties, property_count) = properties::table(&thing.properties, storage);
        let (obstacles, obstacle_count) = storage.list(handles.obstacles.iter().copied());
        let (players, player_count) = storage.list(handles.players.iter().copied());
        Self {
            tag: thing.tag,
            tile: thing.tile.map_or(-1, i64::from),
            class_name: storage.text(&thing.class),
            name: storage.text(&thing.name),
            layer: storage.text(&thing.layer),
            room: storage.text(&thing.room),
            id: storage.text(&thing.id.as_ref().map(ToString::to_string).unwrap_or_default()),
            groups,
            group_count,
            shape: shape as u32,
            rect: thing.shape.bounds().into(),
            cell_size: thing.cells.as_ref().map(|cells| cells.size.into()).unwrap_or_default(),
            points,
            point_count,
            runs,
            run_count,
            properties,
            property_count,
            obstacles,
            obstacle_count,
            players,
            player_count,
        }
    }
}

/// Where a room lies from another.
#[repr(C)]
pub enum SfRoomSide {
    /// Along the left edge.
    Left = 0,
    /// Along the right edge.
    Right = 1,
    /// Along the top edge.
    Top = 2,
    /// Along the bottom edge.
    Bottom = 3,
    /// They share only a corner.
    Corner = 4,
    /// They overlap, at the same depth.
    Overlap = 5,
    /// They overlap, and it is one depth in front.
    Front = 6,
    /// They overlap, and it is one depth behind.
    Behind = 7,
}

const SIDES: Choices<RoomSide> = {
    use RoomSide::{Behind, Bottom, Corner, Front, Left, Overlap, Right, Top};
    Choices("side", &[Left, Right, Top, Bottom, Corner, Overlap, Front, Behind])
};

/// A room that touches or overlaps another.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfNeighbour {
    /// The `room` of an `SfLevelDef` that takes it.
    pub name: *const c_char,
    /// An `SfRoomSide`.
    pub side: u32,
    /// Its edges, in this level. Subtract its corner from a position to get that position in a
    /// level of that room alone.
    pub rect: SfRect,
}

/// An LDtk level or a Tiled map.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SfRoom {
    /// The `room` of an `SfLevelDef` that takes it.
    pub name: *const c_char,
    /// The class of a Tiled map.
    pub class_name: *const c_char,
    /// Its edges.
    pub rect: SfRect,
    /// Its top-left corner in the editor's world.
    pub place: SfVec2,
    /// LDtk's world depth: a greater one is in front.
    pub depth: i32,
    /// The rooms that touch or overlap it, whether or not they are in this level.
    pub neighbours: *const SfNeighbour,
    /// How many `neighbours` there are.
    pub neighbour_count: usize,
    /// What its author set on it.
    pub properties: *const SfProperty,
    /// How many `properties` there are.
    pub property_count: usize,
}

impl SfRoom {
    pub(super) fn new(room: &Room, storage: &mut Storage) -> Self {
        let neighbour = |it: &Neighbour, storage: &mut Storage| SfNeighbour {
            name: storage.text(&it.name),
            side: SIDES.number(it.side),
            rect: it.rect.into(),
        };
        let (neighbours, neighbour_count) = storage.nested(&room.neighbours, neighbour);
        let (properties, property_count) = properties::table(&room.properties, storage);
        Self {
            name: storage.text(&room.name),
            class_name: storage.text(&room.class),
            rect: room.rect.into(),
            place: room.place.into(),
            depth: room.depth,
            neighbours,
            neighbour_count,
            properties,
            property_count,
        }
    }
}
