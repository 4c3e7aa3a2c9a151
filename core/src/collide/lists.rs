//! For each of eight bodies, the places of the obstacles that the grids find near it.

use bytemuck::Zeroable;

use crate::lanes::{Bounds, WIDTH, Words};
use crate::store::{Search, View, place};

/// Lists this long fit without growing, so that a steady tick never allocates.
pub(super) const USUAL_LENGTH: usize = 64;

#[derive(Debug)]
pub(super) struct Lists {
    /// One for each grid of the view.
    searches: [Search; View::GRIDS],
    /// A list starts at every `stride`. Each is padded with `place::NONE` to the `longest`.
    places: Vec<u32>,
    stride: usize,
    pub longest: usize,
    /// One lane's finds in several cells, some of them more than once.
    finds: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            searches: Zeroable::zeroed(),
            places: Vec::new(),
            stride: 0,
            longest: 0,
            finds: Vec::new(),
        }
    }
}

impl Lists {
    /// Works out where in each grid to look.
    #[inline(always)]
    pub fn aim(&mut self, view: &View, region: &Bounds) {
        if let grids @ [first, ..] = view.grids() {
            let queries = first.round(region);
            for (search, grid) in self.searches.iter_mut().zip(grids) {
                *search = grid.search(&queries);
            }
        }
    }

    /// Looks there.
    #[inline(always)]
    pub fn collect(&mut self, view: &View) {
        while !self.try_collect(view) {
            self.grow();
        }
    }

    /// Whether the lists had room. What a page holds decides no branch here, so that the processor
    /// can wait for many pages at once.
    #[inline(always)]
    fn try_collect(&mut self, view: &View) -> bool {
        let Self { searches, places, stride, finds, .. } = self;
        let starts: [usize; WIDTH] = std::array::from_fn(|lane| lane * *stride);
        let (places, mut ends) = (&mut places[..], starts);
        // A list that overruns spoils the next, and is noticed at the end.
        let mut write = |end: &mut usize, values: Words, count: usize| {
            if let Some(room) = places.get_mut(*end..*end + WIDTH) {
                room.copy_from_slice(bytemuck::cast_ref::<_, [u32; WIDTH]>(&values));
            }
            *end += count;
        };

        for (grid, search) in view.grids().iter().zip(&*searches) {
            let in_one_cell = search.in_one_cell.bits();
            for (lane, end) in ends.iter_mut().enumerate() {
                if in_one_cell >> lane & 1 != 0 {
                    grid.in_first_cell(search, lane, |values, bits| {
                        write(end, values.compress(bits), bits.count_ones() as usize);
                    });
                }
            }
            for lane in (!search.in_one_cell).lanes() {
                finds.clear();
                grid.in_all_cells(search, lane, |place| finds.push(place));
                finds.sort_unstable();
                finds.dedup();
                finds.iter().for_each(|&place| write(&mut ends[lane], Words::splat(place), 1));
            }
        }
        for &place in view.extra {
            ends.iter_mut().for_each(|end| write(end, Words::splat(place), 1));
        }

        let longest = (0..WIDTH).map(|lane| ends[lane] - starts[lane]).fold(0, usize::max);
        self.longest = longest;
        if 2 * longest + WIDTH > *stride {
            return false;
        }
        for _ in 0..longest.div_ceil(WIDTH) {
            ends.iter_mut().for_each(|end| write(end, Words::splat(place::NONE), WIDTH));
        }
        true
    }

    #[cold]
    fn grow(&mut self) {
        self.stride = 2 * (2 * self.longest).max(USUAL_LENGTH) + WIDTH;
        self.places.resize(self.stride * WIDTH, place::NONE);
        self.finds.reserve(self.stride);
    }

    /// The `row`th place in each list.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl Fn(usize) -> u32 + Copy {
        let (places, stride) = (&self.places[row..], self.stride);
        move |lane| places[lane * stride]
    }
}
