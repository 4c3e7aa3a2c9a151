//! The entries of one grid that touch each other. Reading its pages in order is much quicker than a
//! query for each entry.

use super::Grid;
use super::page::Packed;
use super::search::Queries;
use crate::lanes::{Compiled, WIDTH, Words};
use crate::store::Place;

/// The bit `WIDTH * first + second`, for each two entries of a page with `first` before `second`.
const LATER: u64 = 0x0080_c0e0_f0f8_fcfe;

impl Grid {
    /// Calls `found` with every two entries that touch, and maybe with others. A huge entry may come twice
    /// with another, or with itself.
    #[inline]
    pub fn for_each_pair(&self, mut found: impl FnMut(Place, Place)) {
        let buckets = self.layout.buckets();
        for (bucket, link) in self.links[..buckets].iter().enumerate() {
            if link.count > 1 || link.next != 0 {
                for page in self.chain(bucket) {
                    self.chain(page).for_each(|other| self.pairs(bucket, page, other, &mut found));
                }
            }
        }
        for at in self.chain(buckets) {
            let (page, coarse) = (&self.pages[at], self.pages[at].bounds());
            let queries = Queries { packed: Packed::queries(&coarse), coarse };
            for lane in 0..self.links[at].count as usize {
                let huge = Place::from_bits(page.values.get(lane));
                self.query_lane(&queries, lane, |other| found(huge, other));
            }
        }
    }

    /// For two pages of a bucket. A pair that shares several cells counts only in one.
    #[inline(always)]
    fn pairs(&self, bucket: usize, at: usize, other: usize, found: &mut impl FnMut(Place, Place)) {
        let (ours, theirs) = (&self.pages[at], &self.pages[other]);
        let (coarse, mut bits) = (ours.bounds(), 0);
        let queries = Packed::queries(&coarse);
        let [own, [columns, rows]] = [coarse, theirs.bounds()].map(|it| self.layout.cell(it.min));
        for lane in 0..WIDTH {
            let [column, row] = own.map(|cells| Words::splat(cells.get(lane)));
            let shared = self.layout.bucket([columns.max(column), rows.max(row)]);
            let counts = shared.eq(Words::splat(bucket as u32)).bits();
            let touching = theirs.touching::<Compiled>(queries.get(lane));
            bits |= u64::from(touching & counts) << (WIDTH * lane);
        }
        bits &= if at == other { LATER } else { u64::MAX };
        while bits != 0 {
            let bit = bits.trailing_zeros() as usize;
            let values = [ours.values.get(bit / WIDTH), theirs.values.get(bit % WIDTH)];
            found(Place::from_bits(values[0]), Place::from_bits(values[1]));
            bits &= bits - 1;
        }
    }
}
