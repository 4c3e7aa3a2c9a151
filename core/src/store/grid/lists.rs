//! For each of eight queries, a list of what several grids find. No grid finds anything twice.

use super::{Grid, Search};
use crate::lanes::{WIDTH, Words};
use crate::store::Place;

#[derive(Debug, Default)]
pub(crate) struct Lists {
    /// A list starts at every `stride`. One that overruns spoils the next, and `close` notices.
    values: Vec<u32>,
    stride: u32,
    starts: Words,
    ends: Words,
    /// The length of the longest, to which `close` pads the others with `Place::NONE`.
    pub longest: usize,
}

impl Lists {
    /// Lists this long fit without growing, so that a steady tick never allocates.
    pub const USUAL_LENGTH: usize = 64;

    #[inline(always)]
    pub fn open(&mut self) {
        self.ends = self.starts;
    }

    #[inline(always)]
    pub fn add_finds(&mut self, grid: &Grid, search: &Search) {
        if (!search.in_one_cell).any() {
            self.add_finds_of_all_cells(grid, search);
        } else {
            self.add_finds_of_first_cells(grid, search);
        }
    }

    /// What a page holds decides no branch here, so the processor can wait for many pages at once.
    #[inline(always)]
    fn add_finds_of_first_cells(&mut self, grid: &Grid, search: &Search) {
        let (pages, links) = (&grid.pages[..], &grid.links[..grid.pages.len()]);
        let (values, ends) = (&mut self.values[..], &mut self.ends);
        for lane in 0..WIDTH {
            let (mut at, query) = (search.span.first.get(lane) as usize, search.packed.get(lane));
            let mut end = ends.get(lane);
            loop {
                let bits = pages[at].touching(query);
                write(values, end, pages[at].values.compress(bits));
                end += bits.count_ones();
                at = links[at].next as usize;
                if at == 0 {
                    break;
                }
            }
            ends.set(lane, end);
        }
    }

    #[inline(never)]
    fn add_finds_of_all_cells(&mut self, grid: &Grid, search: &Search) {
        let before = self.ends;
        self.add_finds_of_first_cells(grid, search);
        for lane in (!search.in_one_cell).lanes() {
            let (values, mut end) = (&mut self.values[..], before.get(lane));
            grid.in_all_cells(search, lane, |finds, bits| {
                write(values, end, finds.compress(bits));
                end += bits.count_ones();
            });
            self.ends.set(lane, end);
        }
    }

    /// Returns whether the lists had room. If not, they have grown, and must be filled again.
    #[inline(always)]
    pub fn close(&mut self) -> bool {
        self.longest = (self.ends - self.starts).greatest() as usize;
        if 2 * self.longest + WIDTH > self.stride as usize {
            self.grow();
            return false;
        }
        let mut padded = 0;
        loop {
            self.write_all(self.ends + Words::splat(padded), Place::NONE.bits());
            padded += WIDTH as u32;
            if padded as usize >= self.longest {
                return true;
            }
        }
    }

    #[inline(always)]
    fn write_all(&mut self, at: Words, value: u32) {
        let values = &mut self.values[..];
        (0..WIDTH).for_each(|lane| write(values, at.get(lane), Words::splat(value)));
    }

    #[cold]
    fn grow(&mut self) {
        let stride = 2 * (2 * self.longest).max(Self::USUAL_LENGTH) + WIDTH;
        self.values.resize(stride * WIDTH, 0);
        self.stride = stride as u32;
        self.starts = Words::from_fn(|lane| (lane * stride) as u32);
    }

    /// The `row`th of each list.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl Fn(usize) -> Place + Copy {
        let (values, stride) = (&self.values[..], self.stride as usize);
        move |lane| Place::from_bits(values[lane * stride + row])
    }
}

/// Writes eight values, of which a list keeps the first few.
#[inline(always)]
fn write(values: &mut [u32], at: u32, eight: Words) {
    if let Some(room) = values.get_mut(at as usize..at as usize + WIDTH) {
        room.copy_from_slice(bytemuck::cast_ref::<_, [u32; WIDTH]>(&eight));
    }
}
