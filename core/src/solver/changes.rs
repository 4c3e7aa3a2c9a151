//! Where bodies' paths have grown, so that only the bodies near there look for their pairs again.

use crate::store::Aabb;

/// In pixels.
const CELL: f32 = 64.0;

/// The table has this many cells each way, and wraps round.
const SIDE: usize = 128;

/// A region of more cells than this counts as everywhere.
const MAX_CELLS: usize = 16;

/// Changes are numbered from 1.
#[derive(Debug, Default)]
pub(super) struct Changes {
    count: u32,
    /// The last change in each cell, and the last that was everywhere.
    cells: Vec<u32>,
    everywhere: u32,
}

impl Changes {
    /// It is called as for any list of the solver. Until then, every change counts as everywhere.
    pub fn reserve(&mut self, _bodies: usize) {
        self.cells.resize(SIDE * SIDE, 0);
    }

    /// For between solves. The numbers go on, so that the table is seldom emptied.
    pub fn renumber_if_due(&mut self) {
        if self.count > u32::MAX / 2 {
            (self.count, self.everywhere) = (0, 0);
            self.cells.fill(0);
        }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn note(&mut self, region: Aabb) {
        match self.cells_of(region) {
            Some(cells) => {
                self.count += 1;
                cells.for_each(|cell| self.cells[cell] = self.count);
            }
            None => self.note_everywhere(),
        }
    }

    pub fn note_everywhere(&mut self) {
        self.count += 1;
        self.everywhere = self.count;
    }

    /// Whether any change after the first `count` may be in `region`.
    #[inline]
    pub fn may_touch(&self, region: Aabb, count: u32) -> bool {
        let is_near = || {
            let cells = self.cells_of(region);
            cells.is_none_or(|mut cells| cells.any(|cell| self.cells[cell] > count))
        };
        count != self.count && (self.everywhere > count || is_near())
    }

    #[inline]
    fn cells_of(&self, region: Aabb) -> Option<impl Iterator<Item = usize> + use<>> {
        let span =
            |low: f32, high: f32| (low / CELL) as i32..((high / CELL) as i32).saturating_add(1);
        let (columns, rows) = (span(region.left, region.right), span(region.top, region.bottom));
        let is_small = columns.len().saturating_mul(rows.len()) <= MAX_CELLS;
        let cell = |column: i32, row: i32| row as usize % SIDE * SIDE + column as usize % SIDE;
        let cells = rows.flat_map(move |row| columns.clone().map(move |column| cell(column, row)));
        (is_small && !self.cells.is_empty()).then_some(cells)
    }
}
