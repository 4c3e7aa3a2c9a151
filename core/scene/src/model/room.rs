//! The rooms that a scene was made from, and those beside them.

use surefoot::{Rect, Vec2};

use super::Properties;

/// An LDtk level or a Tiled map, for the host to read. A run ignores it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// The name by which an import takes it.
    pub name: String,
    /// The class of a Tiled map.
    pub class: String,
    /// Its edges, in the scene's coordinates.
    pub rect: Rect,
    /// Its top-left corner in the editor's world.
    pub place: Vec2,
    /// LDtk's world depth: a greater one is in front.
    pub depth: i32,
    /// The rooms that touch or overlap it, whether or not they are in the scene.
    pub neighbours: Vec<Neighbour>,
    /// What its author set on it.
    pub properties: Properties,
}

impl Room {
    /// The neighbour at the same depth that holds `point`, unless this room holds it too.
    pub fn neighbour_at(&self, point: impl Into<Vec2>) -> Option<&Neighbour> {
        let point = point.into();
        let holds = |room: &&Neighbour| {
            !matches!(room.side, RoomSide::Front | RoomSide::Behind) && room.rect.contains(point)
        };
        self.neighbours.iter().find(holds).filter(|_| !self.rect.contains(point))
    }
}

/// A room that touches or overlaps another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// The name by which an import takes it.
    pub name: String,
    /// Where it lies from the other.
    pub side: RoomSide,
    /// Its edges, in the scene's coordinates. Subtract its corner from a position to get that
    /// position in an import of this room alone.
    pub rect: Rect,
}

/// Where a [`Neighbour`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomSide {
    /// Along the left edge.
    Left,
    /// Along the right edge.
    Right,
    /// Along the top edge.
    Top,
    /// Along the bottom edge.
    Bottom,
    /// They share only a corner.
    Corner,
    /// They overlap, at the same depth.
    Overlap,
    /// They overlap, and it is one depth in front.
    Front,
    /// They overlap, and it is one depth behind.
    Behind,
}
