//! A page of a grid: eight entries that one comparison tests.
//!
//! Bounds are rounded outward to 16 bits, which is whole pixels in a world of the default range.
//! That lets through a few more candidates than exact bounds would, but it makes a page small, and
//! a tick spends more time waiting for pages than testing them.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Bounds, Lanes, Vector, Words};
use crate::store::Aabb;

/// The largest coarse coordinate. The one above it marks an empty entry.
const LARGEST: f32 = i16::MAX as f32 - 1.0;

/// Rounds outward, to coarse units of `1 / scale` pixels.
#[inline(always)]
pub(super) fn coarse(bounds: &Bounds, scale: Lanes) -> Bounds {
    let limit = |at: Lanes| at.clamp(Lanes::splat(-LARGEST), Lanes::splat(LARGEST));
    Bounds {
        min: bounds.min.map(|at| limit((at * scale).floor())),
        max: bounds.max.map(|at| limit(-(-at * scale).floor())),
    }
}

/// Coarse bounds as four signed halves, arranged so that an entry touches a query if none of its
/// halves is greater than the query's.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Packed([Words; 2]);

impl Packed {
    #[inline(always)]
    fn new(first: Vector, second: Vector) -> Self {
        let pack =
            |at: Vector| at.x.to_words() & Words::splat(0xffff) | at.y.to_words().shift_left(16);
        Self([pack(first), pack(second)])
    }

    #[inline(always)]
    pub fn entries(coarse: &Bounds) -> Self {
        Self::new(coarse.min, -coarse.max)
    }

    #[inline(always)]
    pub fn queries(coarse: &Bounds) -> Self {
        Self::new(coarse.max, -coarse.min)
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [u32; 2] {
        [self.0[0].get(lane), self.0[1].get(lane)]
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Page {
    bounds: Packed,
    pub values: Words,
}

impl Page {
    const NOWHERE: u32 = 0x7fff_7fff;
    pub const EMPTY: Self =
        Self { bounds: Packed([Words::splat(Self::NOWHERE); 2]), values: Words::ZERO };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: [u32; 2], value: u32) {
        self.bounds.0[0].set(lane, bounds[0]);
        self.bounds.0[1].set(lane, bounds[1]);
        self.values.set(lane, value);
    }

    /// Empties a lane, and returns what was in it.
    pub fn take(&mut self, lane: usize) -> ([u32; 2], u32) {
        let entry = (self.bounds.get(lane), self.values.get(lane));
        self.set(lane, [Self::NOWHERE; 2], 0);
        entry
    }

    /// The bits of the entries that touch a query.
    #[inline(always)]
    pub fn touching(&self, query: [u32; 2]) -> u32 {
        let beyond = |side: usize| self.bounds.0[side].halves_gt(Words::splat(query[side]));
        (beyond(0) | beyond(1)).eq(Words::ZERO).bits()
    }

    /// The top-left corner of what each entry shares with a query, once it has grown by `reach`.
    #[inline(always)]
    pub fn first_shared(&self, query: [u32; 2], reach: Vector) -> Vector {
        (self.bounds.0[0].halves() - reach).max(-Words::splat(query[1]).halves())
    }

    /// An entry's bounds, in coarse units.
    pub fn bounds(&self, lane: usize) -> Aabb {
        let [min, max] = [self.bounds.0[0].halves(), -self.bounds.0[1].halves()];
        Aabb::of(&Bounds { min, max }, lane)
    }
}
