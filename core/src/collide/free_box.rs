//! Free boxes: for each of eight players, the places where the terrain has no surprise for it.
//!
//! Anywhere in its box, a body meets no terrain but one floor and a wall at each side. That is a
//! fact about the terrain, a size and a mask, so it holds for whoever is in the lane, until an edit
//! nearby. It is never part of a result or a snapshot.

use bytemuck::{Zeroable, cast};

use super::floor::{Floor, is_over};
use super::{Body, Candidates, Hull, Rules, floor_of};
use crate::lanes::{
    Bounds, Isa, Lanes, Mask, Order, Select, Vector, Words, lane_struct, select_fields,
};
use crate::store::{Aabb, Block, Columns, FlaggedKeys, Flags, Keys};

/// Ground steeper than this is no floor of a box, since it can also count as a wall.
const MAX_GRADIENT: Lanes = Lanes::splat(2.0);

/// How far `f32` may misplace a face, as a share of its polygon's size.
const FACE_ERROR: Lanes = Lanes::splat(1.0 / 1_048_576.0);

lane_struct! {
    /// All of its places are those of the body's top-left corner.
    pub(crate) struct FreeBoxes<I> {
        pub places: Bounds<I>,
        size: Vector<I>,
        mask: Words<I>,
        /// The y of a body that stands on the floor, or on the bounds of a sloped one. Infinite for none.
        pub floor: Lanes<I>,
        pub floor_key: Keys<I>,
        /// The floor is one box and no more, so a body that reaches it lands there.
        pub is_plain: Mask<I>,
        /// A body whose y is greater than this is stopped by the left side, and by the right.
        pub walls: [Lanes<I>; 2],
        pub slope: Slope<I>,
        /// No polygon was near when it was made.
        pub is_among_boxes: Mask<I>,
    }
}

impl Columns for FreeBoxes {}

lane_struct! {
    /// The face that is the floor. A level floor has a gradient of zero.
    pub(crate) struct Slope<I> {
        pub gradient: Lanes<I>,
        /// A place of the body at which its feet are right on the face.
        origin: Vector<I>,
        outward: Vector<I>,
    }
}
select_fields!(Slope<I>: gradient, origin, outward);

impl<I: Isa> Slope<I> {
    #[inline(always)]
    pub fn exists(&self) -> Mask<I> {
        !self.gradient.is_zero()
    }

    /// From the feet down to the face: the same bits as [`floor_of`].
    #[inline(always)]
    pub fn drop(&self, position: Vector<I>) -> Lanes<I> {
        self.outward.dot(position - self.origin) / -self.outward.y
    }
}

impl Default for FreeBoxes {
    /// No body has a size of zero.
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<I: Isa> FreeBoxes<I> {
    /// The lanes whose box was made for this size and mask, and has the player's place in it.
    #[inline(always)]
    pub fn hold(&self, block: &Block<I>) -> Mask<I> {
        let place = Bounds { min: block.position, max: block.position };
        self.size.eq(block.size) & self.mask.eq(block.mask) & self.places.contains(&place)
    }

    /// The lanes in which a body at `position` is under the floor.
    #[inline(always)]
    pub fn is_under_floor(&self, position: Vector<I>) -> Mask<I> {
        let (slope, mut is_under) = (&self.slope, position.y.gt(self.floor));
        if slope.exists().any() {
            is_under.update(slope.exists(), slope.drop(position).is_negative());
        }
        is_under
    }

    /// Drops the boxes that an edit of the terrain in `changed` may have made untrue.
    #[inline(always)]
    pub fn forget(&mut self, rules: &Rules<I>, changed: Aabb) {
        let region = Bounds { min: self.places.min, max: self.places.max + self.size };
        let touched = region.grown(Vector::both(rules.clearance)).touches(&cast(changed.splat()));
        self.size = self.size.only(!touched);
    }
}

/// A box that is being made. Its places are shifts of the body.
struct Draft {
    shifts: Bounds,
    floor: Floor,
    word: FlaggedKeys,
    /// Which slot is the floor.
    slot: Words,
    is_plain: Mask,
    walls: [Lanes; 2],
    slope: Slope,
}

impl Candidates<'_> {
    /// Boxes for bodies that stand on `support`, which let them shift by up to `reach`. The
    /// candidates are all the terrain within `Rules::clearance` of that.
    #[inline(never)]
    pub fn free_boxes(&self, body: &Body, mask: Words, support: Keys, reach: Bounds) -> FreeBoxes {
        let mut draft = self.choose_floor(body, support, reach);
        for (slot, hull) in self.hulls().enumerate() {
            let is_floor = draft.slot.eq(Words::splat(slot as u32));
            let is_part = is_floor | draft.is_level_with(hull, body);
            if is_part.any() {
                draft.keep_over(self.rules, hull, body, is_floor, is_part);
            }
            draft.keep_clear(self.rules, hull, body, hull.slot.word.is_some() & !is_part);
        }

        let Draft { shifts, floor, word, is_plain, walls, slope, .. } = draft;
        let (at, range) = (body.position, Vector::both(self.rules.range));
        let (min, max) = (at + shifts.min, at + shifts.max);
        let places = Bounds { min: min.max(-range), max: max.min(range - body.size) };
        let wall = |is_kept: Mask, shift: Lanes| {
            (is_plain & is_kept).select(at.y + shift, Lanes::INFINITY)
        };
        let is_polygon = |any: Mask, hull: Hull| any | hull.slot.word.has(Flags::POLYGON);
        FreeBoxes {
            places,
            size: body.size,
            mask,
            floor: at.y + floor.drop,
            floor_key: word.key(),
            is_plain,
            walls: [wall(places.min.x.eq(min.x), walls[0]), wall(places.max.x.eq(max.x), walls[1])],
            slope,
            is_among_boxes: !self.hulls().fold(Mask::NONE, is_polygon),
        }
    }

    /// The nearest ground under the feet, unless it is steep or has a material.
    #[inline(always)]
    fn choose_floor(&self, body: &Body, support: Keys, reach: Bounds) -> Draft {
        let (none, no_slot) = (Floor::level(Lanes::INFINITY), Words::splat(u32::MAX));
        let (mut best, mut word, mut slot) = (none, FlaggedKeys::NONE, no_slot);
        for (index, hull) in self.hulls().enumerate() {
            let floor = floor_of(hull, body);
            let order = Order::by(floor.drop, best.drop)
                .then_prefer(hull.slot.key().eq(support), word.key().eq(support));
            let nearer = (hull.slot.solid | hull.slot.one_way)
                & is_over(hull, body)
                & !floor.drop.is_negative()
                & order.less;
            best.update(nearer, floor);
            word.update(nearer, hull.slot.word);
            slot.update(nearer, Words::splat(index as u32));
        }
        let is_usable = best.gradient.abs().le(self.rules.max_slope.min(MAX_GRADIENT))
            & !word.has(Flags::HAS_MATERIAL);
        Draft {
            shifts: reach,
            floor: is_usable.select(best, none),
            word: is_usable.select(word, FlaggedKeys::NONE),
            slot: is_usable.select(slot, no_slot),
            is_plain: !(is_usable & word.has(Flags::POLYGON)),
            walls: [Lanes::INFINITY; 2],
            slope: Slope::zeroed(),
        }
    }
}

impl Draft {
    /// Where the feet would stand on this as they do on a level floor, as across a seam.
    #[inline(always)]
    fn is_level_with(&self, hull: Hull, body: &Body) -> Mask {
        let (slot, floor) = (hull.slot, floor_of(hull, body));
        (slot.solid | slot.one_way)
            & !slot.word.has(Flags::HAS_MATERIAL)
            & is_over(hull, body)
            & floor.drop.eq(self.floor.drop)
            & floor.gradient.is_zero()
            & self.floor.gradient.is_zero()
    }

    /// Keeps the feet over the same face of the floor, or of a part of it.
    #[inline(always)]
    fn keep_over(&mut self, rules: &Rules, hull: Hull, body: &Body, is_floor: Mask, is_part: Mask) {
        let (gaps, gradient, bounds) = (hull.gaps(body), self.floor.gradient, &hull.slot.bounds);
        let (mut left, mut right) = (gaps.min.x, gaps.max.x);
        // The least change of gradient to any other face, or to the level top of the bounds.
        let mut turn = gradient.is_zero().select(Lanes::INFINITY, gradient.abs());
        for face in hull.faces {
            let is_upward = face.outward.y.is_negative();
            let corner = bounds.min - body.corner_toward(face.outward, Lanes::ZERO);
            for end in [face.left.x, face.right.x] {
                let shift = corner.x + end - body.position.x;
                left.update(is_upward & !shift.is_positive(), left.max(shift));
                right.update(is_upward & shift.is_positive(), right.min(shift));
            }
            let is_ours = face.gradient.eq(gradient);
            turn.update(is_upward & !is_ours, turn.min((face.gradient - gradient).abs()));
            let slope = Slope { gradient, origin: corner + face.left, outward: face.outward };
            self.slope.update(is_floor & is_upward & is_ours, slope);
        }
        // Near where two faces meet, rounding decides which of them is under the feet.
        let size = bounds.max - bounds.min + body.size;
        let error = (size.x + size.y) * FACE_ERROR + rules.unit;
        let inset = rules.unit + rules.ceil(error / turn);
        self.limit_x(is_part, [left + inset, right - inset], [Lanes::INFINITY; 2]);
        self.is_plain &= is_floor | !is_part;
        self.floor.drop.update(is_floor, gaps.min.y);
    }

    /// Cuts the box back from a piece, on the axis where that loses less.
    #[inline(always)]
    fn keep_clear(&mut self, rules: &Rules, hull: Hull, body: &Body, active: Mask) {
        let (gaps, clearance) = (hull.gaps(body), rules.clearance);
        let apart = gaps.min.max(-gaps.max);
        let (is_right, is_below) = (apart.x.eq(gaps.min.x), apart.y.eq(gaps.min.y));
        let is_sloped = !self.floor.gradient.is_zero();
        let is_deep = gaps.min.y.gt(is_sloped.select(clearance, self.floor.drop + clearance));
        let sideways = active & apart.x.gt(apart.y) & !is_deep;

        // A body may be flush with the side or the bottom of a solid box.
        let is_box = hull.slot.solid & !hull.slot.word.has(Flags::POLYGON);
        let margin = clearance.only(!is_box);
        let lowest = self.floor.drop.min(self.shifts.max.y);
        let is_wall = is_box & (gaps.max.y - body.size.y).ge(lowest);
        let wall = is_wall.select(gaps.min.y + rules.step_height, Lanes::INFINITY);
        let left = is_right.select(-Lanes::INFINITY, gaps.max.x + margin);
        let right = is_right.select(gaps.min.x - margin, Lanes::INFINITY);
        self.limit_x(sideways, [left, right], [wall; 2]);

        let (upright, shifts) = (active & !sideways, &mut self.shifts);
        shifts.min.y.update(upright & !is_below, shifts.min.y.max(gaps.max.y + margin));
        shifts.max.y.update(upright & is_below, shifts.max.y.min(gaps.min.y - clearance));
    }

    #[inline(always)]
    fn limit_x(&mut self, active: Mask, [left, right]: [Lanes; 2], walls: [Lanes; 2]) {
        let limits = [(&mut self.shifts.min.x, left), (&mut self.shifts.max.x, right)];
        for (side, (limit, new)) in limits.into_iter().enumerate() {
            let order = if side == 0 { Order::by(*limit, new) } else { Order::by(new, *limit) };
            let nearer = active & order.then(walls[side], self.walls[side]).less;
            limit.update(nearer, new);
            self.walls[side].update(nearer, walls[side]);
        }
    }
}
