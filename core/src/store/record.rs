//! An obstacle as the kernels read it: 32 bytes, so that eight transpose into lanes.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast};

use super::Polygon;
use crate::api::INDEX_BITS;
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH, Words};
use crate::{ObstacleKind, Outline, Rect, Surface, Vec2};

/// One box, by its edges.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Aabb {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Aabb {
    /// Touches nothing, and adds nothing to a union. It is finite, so lanes that hold it stay free
    /// of NaN.
    pub const EMPTY: Self = Self { left: 1e9, top: 1e9, right: -1e9, bottom: -1e9 };

    #[inline]
    pub fn new(position: Vec2, size: Vec2) -> Self {
        let far = position + size;
        Self { left: position.x, top: position.y, right: far.x, bottom: far.y }
    }

    #[inline(always)]
    pub fn of(bounds: &Bounds, lane: usize) -> Self {
        let (min, max) = (bounds.min.get(lane), bounds.max.get(lane));
        Self { left: min.x, top: min.y, right: max.x, bottom: max.y }
    }

    #[inline(always)]
    pub fn splat(self) -> Bounds {
        Bounds { min: Vector::splat(self.position()), max: Vector::splat(self.far_corner()) }
    }

    #[inline(always)]
    pub fn position(self) -> Vec2 {
        Vec2::new(self.left, self.top)
    }

    #[inline(always)]
    pub fn far_corner(self) -> Vec2 {
        Vec2::new(self.right, self.bottom)
    }

    #[inline]
    pub fn size(self) -> Vec2 {
        self.far_corner() - self.position()
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.left, self.top, self.right - self.left, self.bottom - self.top)
    }

    #[inline]
    pub fn shifted(self, by: Vec2) -> Self {
        Self::new(self.position() + by, self.size())
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self {
            left: left - margin,
            top: top - margin,
            right: right + margin,
            bottom: bottom + margin,
        }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// Whether any of it is outside ±`range`.
    pub fn is_outside(self, range: f32) -> bool {
        self.left.min(self.top) < -range || self.right.max(self.bottom) > range
    }

    /// Inside out if they do not touch.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// A valid outline.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub bounds: Aabb,
    /// `None` if it fills its bounds.
    pub polygon: Option<Arc<Polygon>>,
}

impl Form {
    pub fn outline(&self) -> Outline {
        match &self.polygon {
            None => Outline::Rect(self.bounds.rect()),
            Some(polygon) => {
                Outline::polygon(polygon.corners.iter().map(|&at| at + self.bounds.position()))
            }
        }
    }
}

/// The stable id of an obstacle is its key: its kind, then its index.
pub(crate) mod key {
    use super::{INDEX_BITS, ObstacleKind};

    pub const INDEX: u32 = (1 << INDEX_BITS) - 1;
    pub const KIND: u32 = 7 << INDEX_BITS;
    /// The kind of a player, while it is an obstacle to crates.
    pub const PLAYER: u32 = 6 << INDEX_BITS;
    /// No obstacle. It sorts after every key.
    pub const NONE: u32 = KIND | INDEX;

    #[inline(always)]
    pub const fn new(kind: ObstacleKind, index: u32) -> u32 {
        (kind as u32) << INDEX_BITS | index
    }

    #[inline(always)]
    pub const fn is(key: u32, kind: ObstacleKind) -> bool {
        key & KIND == new(kind, 0)
    }

    #[inline(always)]
    pub const fn index(key: u32) -> usize {
        (key & INDEX) as usize
    }
}

/// The bits of [`Record::word`] above the key.
pub(crate) mod flag {
    pub const ONE_WAY: u32 = 1 << 27;
    pub const POLYGON: u32 = 1 << 28;
    /// It has a conveyor or a grip.
    pub const TEXTURED: u32 = 1 << 29;
    /// A platform that blocks others.
    pub const BLOCKING: u32 = 1 << 30;
    /// It was teleported since the last tick, so it carries nobody in the next.
    pub const TELEPORTED: u32 = 1 << 31;
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Record {
    /// Where it is, after this tick's motion.
    pub bounds: Aabb,
    /// This tick's motion.
    pub moved: [f32; 2],
    pub layers: u32,
    /// Its key and flags.
    pub word: u32,
}

impl Record {
    /// Fills the lanes that have no obstacle.
    pub const NONE: Self =
        Self { bounds: Aabb::EMPTY, moved: [0.0; 2], layers: 0, word: key::NONE };

    #[inline]
    pub fn key(&self) -> u32 {
        self.word & key::NONE
    }

    #[inline]
    pub fn has(&self, flag: u32) -> bool {
        self.word & flag != 0
    }

    /// Where it was before this tick.
    #[inline]
    pub fn before(&self) -> Aabb {
        self.bounds.shifted(-Vec2::from(self.moved))
    }

    #[inline]
    pub fn swept(&self) -> Aabb {
        self.bounds.union(self.before())
    }
}

/// Eight records, as columns.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Records {
    pub bounds: Bounds,
    pub moved: Vector,
    pub layers: Words,
    pub word: Words,
}

crate::lanes::select_fields!(Records: bounds, moved, layers, word);

impl Records {
    #[inline(always)]
    pub fn from_rows(rows: [Record; WIDTH]) -> Self {
        cast(Lanes::transpose(cast(rows)))
    }

    #[inline(always)]
    pub fn to_rows(self) -> [Record; WIDTH] {
        cast(Lanes::transpose(cast(self)))
    }

    #[inline(always)]
    pub fn key(&self) -> Words {
        self.word & Words::splat(key::NONE)
    }

    #[inline(always)]
    pub fn exists(&self) -> Mask {
        !self.word.has(key::KIND)
    }

    #[inline(always)]
    pub fn swept(&self) -> Bounds {
        self.bounds.swept(-self.moved)
    }
}

/// What few obstacles have, and kernels look up only when a flag says so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Detail {
    pub polygon: Option<Arc<Polygon>>,
    pub conveyor: f32,
    pub grip: f32,
}

impl Detail {
    const PLAIN: Self = Self { polygon: None, conveyor: 0.0, grip: 1.0 };
}

/// Records and their details, side by side. Its length is a whole number of blocks.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub records: Vec<Record>,
    pub details: Vec<Detail>,
}
clone_in_place!(Table: records, details);

impl Table {
    /// Puts an obstacle at `index`, at rest. `word` is its key, and the flags that `form` and
    /// `surface` do not decide.
    pub fn set(&mut self, index: usize, word: u32, form: Form, surface: Surface) {
        self.make_room(index + 1);
        let flag = |flag, on: bool| if on { flag } else { 0 };
        let word = word & !(flag::ONE_WAY | flag::POLYGON | flag::TEXTURED)
            | flag(flag::ONE_WAY, surface.one_way)
            | flag(flag::POLYGON, form.polygon.is_some())
            | flag(flag::TEXTURED, surface.conveyor != 0.0 || surface.grip != 1.0);
        self.records[index] =
            Record { bounds: form.bounds, moved: [0.0; 2], layers: surface.layers, word };
        self.details[index] =
            Detail { polygon: form.polygon, conveyor: surface.conveyor, grip: surface.grip };
    }

    pub fn make_room(&mut self, count: usize) {
        if self.records.len() < count {
            self.records.resize(count.next_multiple_of(WIDTH), Record::NONE);
            self.details.resize(count.next_multiple_of(WIDTH), Detail::PLAIN);
        }
    }

    pub fn clear(&mut self, index: usize) {
        self.records[index] = Record::NONE;
        self.details[index] = Detail::PLAIN;
    }

    pub fn form(&self, index: usize) -> Form {
        Form { bounds: self.records[index].bounds, polygon: self.details[index].polygon.clone() }
    }

    pub fn surface(&self, index: usize) -> Surface {
        let (record, detail) = (&self.records[index], &self.details[index]);
        Surface {
            one_way: record.has(flag::ONE_WAY),
            layers: record.layers,
            conveyor: detail.conveyor,
            grip: detail.grip,
        }
    }

    /// In each lane, the bounds of all that its records covered in this tick.
    pub fn extent(&self) -> Bounds {
        self.blocks().fold(Bounds::EMPTY, |extent, records| extent.union(records.swept()))
    }

    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Records> {
        self.records.as_chunks().0.iter().map(|&rows| Records::from_rows(rows))
    }
}
