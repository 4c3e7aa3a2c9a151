//! Eight obstacles, one for each lane.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast};

use super::Body;
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH};
use crate::store::{Face, FlaggedKeys, Flags, Keys, Place, Places, Polygon, View};
use crate::{ObstacleKind, Side, limits};

#[derive(Clone, Debug, Default)]
pub(crate) struct Slot {
    /// Where they are, after this tick's motion.
    pub bounds: Bounds,
    pub moved: Vector,
    /// Keys and flags. Lanes with no obstacle, or one that the body cannot meet, have `Key::NONE`.
    pub word: FlaggedKeys,
    pub solid: Mask,
    /// The one-ways that hold with their tops; and the others, which are never ground.
    pub one_way: Mask,
    pub sided: Mask,
    /// Out of the side that holds, for those others.
    pub face: Vector,
    /// Those that have turned. Their `moved` is that of their point where the body was.
    pub turns: Mask,
    pub places: Places,
    /// Which of the candidates' faces are theirs.
    pub faces: Range<usize>,
}

impl Slot {
    /// Sets all but its faces.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        bounds: &Bounds,
        moved: Vector,
        word: FlaggedKeys,
        places: Places,
    ) {
        (self.bounds, self.moved, self.word, self.places) = (*bounds, moved, word, places);
        self.one_way = word.has(Flags::ONE_WAY);
        self.solid = !(word.is_none() | self.one_way | word.has(Flags::SENSOR));
        (self.sided, self.turns) = (Mask::NONE, Mask::NONE);
    }

    /// Tells the one-ways that hold with their tops from the others.
    pub fn find_sides(&mut self, view: &View) {
        let mut sided = 0;
        for lane in (self.one_way & Mask::splat(view.has_sided)).lanes() {
            let face = view.detail(self.places.get(lane)).face;
            self.face.set(lane, face.normal());
            sided |= u32::from(face != Side::Top) << lane;
        }
        self.sided = Mask::from_bits(sided);
        self.one_way &= !self.sided;
    }

    /// The lanes in which it is a one-way of another side than its top, and has that side toward `normal`.
    #[inline(always)]
    pub fn faces(&self, normal: Vector, max_slope: Lanes) -> Mask {
        let is_ground = normal.y.is_negative() & normal.x.abs().le(max_slope * -normal.y);
        self.sided & self.face.dot(normal).is_positive() & !is_ground
    }

    #[inline(always)]
    pub fn key(&self) -> Keys {
        self.word.key()
    }

    #[inline(always)]
    pub fn is(&self, kind: ObstacleKind) -> Mask {
        self.word.is(kind)
    }
}

/// Eight slanted faces, as columns: see [`Face`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Faces {
    pub left: Vector,
    pub right: Vector,
    pub outward: Vector,
    pub per_length: Lanes,
    pub gradient: Lanes,
}

impl Faces {
    #[inline(always)]
    pub fn exists(&self) -> Mask {
        self.per_length.is_positive()
    }

    #[inline(always)]
    pub fn normal(&self) -> Vector {
        self.outward * self.per_length
    }

    /// How far outside the face a body is, with its top-left corner at `offset` from that of the
    /// polygon. For a square corner the sign is never wrong: the two products are of exact values,
    /// and rounding can make them equal, but not swap their order.
    #[inline(always)]
    pub fn distance(&self, body: &Body, offset: Vector) -> Lanes {
        let radius = body.radius_toward(self.outward);
        let corner = offset - self.left + body.corner_toward(self.outward, radius);
        let mut outside = self.outward.dot(corner);
        let tied = outside.is_zero() & self.exists();
        if tied.any() {
            outside.update(tied, self.outward.exact_dot(corner));
        }
        outside * self.per_length - radius
    }
}

/// Calls `each` with the faces of the polygons at eight places: all their first, all their second…
#[inline]
pub(crate) fn load_faces(
    view: &View,
    place_of: impl Fn(usize) -> Place,
    word: FlaggedKeys,
    mut each: impl FnMut(Faces),
) {
    static NO_POLYGON: Polygon = Polygon::NONE;
    let mut lists: [&[Face]; WIDTH] = [&[]; WIDTH];
    // With no branch on what a lane finds, the eight are fetched side by side.
    let (is_polygon, mut most) = (word.has(Flags::POLYGON), 0);
    for (lane, list) in lists.iter_mut().enumerate() {
        let place = select_unpredictable(is_polygon.get(lane), place_of(lane), Place::NONE);
        let polygon = view.detail(place).polygon.as_deref();
        *list = &polygon.unwrap_or(&NO_POLYGON).faces;
        most = most.max(list.len());
    }
    debug_assert!(most <= limits::CORNERS);
    for index in 0..most {
        let mut rows = [Face::NONE; WIDTH];
        for (row, faces) in rows.iter_mut().zip(lists) {
            *row = *faces.get(index).unwrap_or(&Face::NONE);
        }
        each(cast(<Lanes>::transpose(cast(rows))));
    }
}

/// A slot with its faces: the whole shape of each obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Hull<'a> {
    pub slot: &'a Slot,
    pub faces: &'a [Faces],
}

impl Hull<'_> {
    /// The shifts of the body between which its bounds overlap the obstacle's, on each axis.
    #[inline(always)]
    pub fn gaps(&self, body: &Body) -> Bounds {
        let bounds = &self.slot.bounds;
        Bounds { min: bounds.min - body.position - body.size, max: bounds.max - body.position }
    }

    /// The body as these obstacles meet it. It is a box to other bodies, and to one-ways that hold with
    /// a side or the bottom. The capsule of a query, whose feet are round, stays as it is.
    #[inline(always)]
    pub fn meets(&self, body: &Body) -> Body {
        let is_round = !(self.slot.key().is_body() | self.slot.sided);
        Body { radius: body.radius.only(is_round | body.foot_radius.is_positive()), ..*body }
    }
}
