//! A page of a grid: eight entries that one comparison tests.
//!
//! Bounds are cut to 16 bits, which is whole pixels in a world of the default range. That lets
//! through a few more candidates than exact bounds would, but it makes a page small, and a tick spends
//! more time waiting for pages than testing them.

use bytemuck::{Pod, Zeroable, cast};

use crate::lanes::{Bounds, Compiled, Isa, Lanes, Vector, Words};

/// The largest coarse coordinate. The one above it marks an empty entry.
pub(super) const LARGEST: i32 = i16::MAX as i32 - 1;

/// Eight boxes, in whole coarse units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coarse<I = Compiled> {
    pub min: [Words<I>; 2],
    pub max: [Words<I>; 2],
}

impl<I: Isa> Coarse<I> {
    /// In units of `1 / scale` pixels. All edges are rounded alike, so boxes that touch still do.
    #[inline(always)]
    pub fn new(bounds: &Bounds<I>, scale: Lanes<I>) -> Self {
        let largest = Vector::both(Lanes::splat(LARGEST as f32));
        let min = (bounds.min * scale).max(-largest).min(largest);
        let max = (bounds.max * scale).max(-largest).min(largest);
        Self {
            min: [min.x.to_words(), min.y.to_words()],
            max: [max.x.to_words(), max.y.to_words()],
        }
    }
}

/// Coarse bounds as four signed halves, arranged so that an entry touches a query if none of its
/// halves is greater than the query's.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Packed<I = Compiled>([Words<I>; 2]);

impl<I: Isa> Packed<I> {
    #[inline(always)]
    fn new(first: [Words<I>; 2], [x, y]: [Words<I>; 2]) -> Self {
        Self([Words::from_halves(first), Words::from_halves([Words::ZERO - x, Words::ZERO - y])])
    }

    #[inline(always)]
    pub fn entries(coarse: &Coarse<I>) -> Self {
        Self::new(coarse.min, coarse.max)
    }

    #[inline(always)]
    pub fn queries(coarse: &Coarse<I>) -> Self {
        Self::new(coarse.max, coarse.min)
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
    pub fn touching<I: Isa>(&self, query: [u32; 2]) -> u32 {
        self.misses::<I>(query).eq(Words::ZERO).bits()
    }

    /// Those of them whose top-left corner is nowhere less than `least`, a pair of halves.
    #[inline(always)]
    pub fn touching_from<I: Isa>(&self, query: [u32; 2], least: u32) -> u32 {
        let is_before = Words::<I>::splat(least).halves_gt(cast(self.bounds.0[0]));
        (self.misses::<I>(query) | is_before).eq(Words::ZERO).bits()
    }

    #[inline(always)]
    fn misses<I: Isa>(&self, query: [u32; 2]) -> Words<I> {
        let [first, second]: [Words<I>; 2] = cast(self.bounds);
        first.halves_gt(Words::splat(query[0])) | second.halves_gt(Words::splat(query[1]))
    }

    #[inline(always)]
    pub fn bounds(&self) -> Coarse {
        let [x, y] = self.bounds.0[1].halves();
        Coarse { min: self.bounds.0[0].halves(), max: [Words::ZERO - x, Words::ZERO - y] }
    }
}
