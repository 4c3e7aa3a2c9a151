//! A uniform grid over the extent of its entries, filled by a counting sort.

use surefoot::Vec2;

use crate::geometry::Area;

/// The size that measures fastest for this code.
const CELL: f32 = 128.0;

/// Entries are also listed this far to their left and above, so that most queries read one cell.
const REACH: f32 = 32.0;

#[derive(Clone, Debug, Default)]
pub struct Grid {
    origin: Vec2,
    per_cell: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's entries start; one more than there are cells.
    starts: Vec<u32>,
    entries: Vec<(Area, u32)>,
}

impl Grid {
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Area, u32)> + Clone) {
        let (mut count, mut extent) = (0, None::<Area>);
        for (area, _) in items.clone() {
            (count, extent) = (count + 1, Some(extent.map_or(area, |all| all.union(area))));
        }
        let extent = extent.unwrap_or(Area::new(Vec2::ZERO, Vec2::ZERO));
        let (size, mut cell) = (extent.max - extent.min, CELL);
        while (size.x / cell + 1.0) * (size.y / cell + 1.0) > (8 * count + 16) as f32 {
            cell *= 2.0;
        }
        (self.origin, self.per_cell) = (extent.min, 1.0 / cell);
        (self.columns, self.rows) = ((size.x / cell) as usize + 1, (size.y / cell) as usize + 1);

        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize(self.columns * self.rows + 1, 0);
        let reach = Vec2::new(REACH, REACH);
        for (area, _) in items.clone() {
            self.for_cells(area.min - reach, area.max, |cell| starts[cell] += 1);
        }
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.resize(total as usize, (extent, 0));
        for item in items {
            self.for_cells(item.0.min - reach, item.0.max, |cell| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = item;
            });
        }
        (self.starts, self.entries) = (starts, entries);
    }

    /// Calls `found` with all that touches `area`, maybe more than once.
    pub fn query(&self, area: Area, mut found: impl FnMut(u32)) {
        self.for_cells(area.min, area.max - Vec2::new(REACH, REACH), |cell| {
            for (bounds, value) in
                &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
            {
                if bounds.touches(area) {
                    found(*value);
                }
            }
        });
    }

    fn for_cells(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(usize)) {
        let cell = |at: Vec2| {
            let at = (at - self.origin) * self.per_cell;
            (
                (at.x as u32 as usize).min(self.columns - 1),
                (at.y as u32 as usize).min(self.rows - 1),
            )
        };
        let ((left, top), (right, bottom)) = (cell(from), cell(to));
        for row in top..bottom.max(top) + 1 {
            for column in left..right.max(left) + 1 {
                visit(row * self.columns + column);
            }
        }
    }
}
