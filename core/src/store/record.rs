//! An obstacle as the kernels read it: 32 bytes, so that eight transpose into lanes.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast};

use super::{FlaggedKey, FlaggedKeys, Flags, Key, Keys, Polygon};
use crate::lanes::{Bounds, Isa, Lanes, Mask, Vector, WIDTH, Words, lane_struct};
use crate::{Outline, Rect, Side, Surface, Vec2};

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

    /// The least box that has all of `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, at| all.union(Self::new(at, Vec2::ZERO)))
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

    #[inline]
    pub fn rect(self) -> Rect {
        Rect::new(self.left, self.top, self.right - self.left, self.bottom - self.top)
    }

    #[inline]
    pub fn shifted(self, by: Vec2) -> Self {
        Self::new(self.position() + by, self.size())
    }

    /// All that it covers on its way along `motion`.
    #[inline(always)]
    pub fn swept(self, motion: Vec2) -> Self {
        self.union(self.shifted(motion))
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
    pub fn touches(self, other: Self) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// Whether its bottom is flush with the other's top, for more than a corner.
    #[inline]
    pub fn stands_on(self, other: Self) -> bool {
        self.bottom == other.top && self.left < other.right && other.left < self.right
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
pub(crate) struct Geometry {
    pub bounds: Aabb,
    /// `None` if it fills its bounds.
    pub polygon: Option<Arc<Polygon>>,
}

impl Geometry {
    /// No outline is as small.
    pub const NOWHERE: Self =
        Self { bounds: Aabb { left: 0.0, top: 0.0, right: 0.0, bottom: 0.0 }, polygon: None };

    pub fn outline(&self) -> Outline {
        match &self.polygon {
            None => Outline::Rect(self.bounds.rect()),
            Some(polygon) => {
                Outline::polygon(polygon.corners.iter().map(|&at| at + self.bounds.position()))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Record {
    /// Where it is, after this tick's motion.
    pub bounds: Aabb,
    /// This tick's motion.
    pub moved: [f32; 2],
    pub layers: u32,
    pub word: FlaggedKey,
}

impl Record {
    /// Fills the lanes that have no obstacle.
    pub const NONE: Self =
        Self { bounds: Aabb::EMPTY, moved: [0.0; 2], layers: 0, word: FlaggedKey::NONE };

    #[inline]
    pub fn key(&self) -> Key {
        self.word.key()
    }

    #[inline]
    pub fn has(&self, flags: Flags) -> bool {
        self.word.has(flags)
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

lane_struct! {
    /// Eight records, as columns.
    pub(crate) struct Records<I> {
        pub bounds: Bounds<I>,
        pub moved: Vector<I>,
        pub layers: Words<I>,
        pub word: FlaggedKeys<I>,
    }
}

crate::lanes::select_fields!(Records<I>: bounds, moved, layers, word);

impl<I: Isa> Records<I> {
    #[inline(always)]
    pub fn from_rows(rows: [Record; WIDTH]) -> Self {
        cast(Lanes::<I>::transpose(cast(rows)))
    }

    #[inline(always)]
    pub fn to_rows(self) -> [Record; WIDTH] {
        cast(Lanes::<I>::transpose(cast(self)))
    }

    #[inline(always)]
    pub fn key(&self) -> Keys<I> {
        self.word.key()
    }

    #[inline(always)]
    pub fn exists(&self) -> Mask<I> {
        self.word.is_some()
    }

    #[inline(always)]
    pub fn swept(&self) -> Bounds<I> {
        self.bounds.swept(-self.moved)
    }
}

/// What the kernels seldom need to know of an obstacle, and so look up one lane at a time.
#[derive(Debug, PartialEq)]
pub(crate) struct Detail {
    /// It counts only while the record says so.
    pub polygon: Option<Arc<Polygon>>,
    pub conveyor: f32,
    pub grip: f32,
    pub bounce: f32,
    /// Which tile a sensor tile is, counted along the rows of its map.
    pub tile: u32,
    /// Where it is among the members of groups.
    pub member: Option<u32>,
    /// The side that holds, if it is a one-way.
    pub face: Side,
    /// It is a platform that blocks others.
    pub blocking: bool,
    /// It was teleported since the last tick, so it carries nobody in the next.
    pub teleported: bool,
    /// It is a piece made from a tile that was set since the last tick.
    pub fresh: bool,
}

impl Detail {
    const PLAIN: Self = Self {
        polygon: None,
        conveyor: 0.0,
        grip: 1.0,
        bounce: 0.0,
        tile: 0,
        member: None,
        face: Side::Top,
        blocking: false,
        teleported: false,
        fresh: false,
    };
}

/// A member's polygon changes in place as it turns, so a copy gets one of its own.
impl Clone for Detail {
    fn clone(&self) -> Self {
        let mut copy = Self::PLAIN;
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let mut polygon = self.polygon.take();
        match source.polygon.as_deref().filter(|_| source.member.is_some()) {
            Some(theirs) => Arc::make_mut(polygon.get_or_insert_default()).clone_from(theirs),
            None => polygon.clone_from(&source.polygon),
        }
        *self = Self { polygon, ..*source };
    }
}

/// Records and their details, side by side. Its length is a whole number of blocks.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub records: Vec<Record>,
    pub details: Vec<Detail>,
    /// While this is false, every one-way here holds with its top. No result depends on it.
    pub has_had_sided: bool,
}
clone_in_place!(Table: records, details, has_had_sided);

impl Table {
    /// Puts an obstacle at `index`, at rest. If it is there already, it keeps those of its details
    /// that `geometry` and `surface` do not decide.
    pub fn set(&mut self, index: usize, key: Key, geometry: Geometry, surface: Surface) {
        self.make_room(index + 1);
        let mut flags = Flags::empty();
        flags.set(Flags::ONE_WAY, surface.one_way);
        flags.set(Flags::POLYGON, geometry.polygon.is_some());
        flags.set(
            Flags::HAS_MATERIAL,
            (surface.conveyor, surface.grip, surface.bounce) != (0.0, 1.0, 0.0),
        );
        let word = FlaggedKey::new(key, flags);
        self.records[index] =
            Record { bounds: geometry.bounds, moved: [0.0; 2], layers: surface.layers, word };
        let detail = &mut self.details[index];
        (detail.polygon, detail.conveyor, detail.grip, detail.bounce) =
            (geometry.polygon, surface.conveyor, surface.grip, surface.bounce);
        detail.face = surface.face;
        self.has_had_sided |= surface.face != Side::Top;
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

    pub fn geometry(&self, index: usize) -> Geometry {
        let record = &self.records[index];
        let polygon = self.details[index].polygon.clone().filter(|_| record.has(Flags::POLYGON));
        Geometry { bounds: record.bounds, polygon }
    }

    #[inline]
    pub fn surface(&self, index: usize) -> Surface {
        let (record, detail) = (&self.records[index], &self.details[index]);
        Surface {
            one_way: record.has(Flags::ONE_WAY),
            face: detail.face,
            layers: record.layers,
            conveyor: detail.conveyor,
            grip: detail.grip,
            bounce: detail.bounce,
        }
    }

    /// For each block of records: all that they covered in this tick, and which of them exist.
    #[inline]
    pub fn ways(&self) -> impl Iterator<Item = (Bounds, Mask)> + Clone {
        self.blocks().map(|records| (records.swept(), records.exists()))
    }

    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Records> + Clone {
        self.records.as_chunks().0.iter().map(|&rows| Records::from_rows(rows))
    }
}
