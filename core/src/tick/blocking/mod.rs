//! Platforms block each other, as if they moved one at a time in the order they were added.
//!
//! Only those whose steps come near another's can be affected. They are found in lanes, and then
//! settled one by one, in exact arithmetic.

mod exact;
mod tree;

use exact::{Shape, runs_into};
use tree::{Member, Tree};

use super::platforms::{SHARE, hold_back};
use super::workers::{Worker, Workers};
use crate::api::Jobs;
use crate::lanes::{Lanes, Mask, WIDTH};
use crate::store::{Flags, Grid, Key, Place, Platforms, Records};

/// The platforms that may block or be blocked.
#[derive(Debug, Default)]
pub(super) struct Blockers {
    all: Tree,
    /// The order and index of each that has moved. A part has the order of its root.
    movers: Vec<(u64, u32)>,
}

impl Blockers {
    fn find(&mut self, platforms: &Platforms, near_others: impl Iterator<Item = Place>) {
        self.all.reset(platforms.arena.len());
        self.movers.clear();
        self.movers.reserve(platforms.arena.len());
        for index in near_others.map(Place::index) {
            if platforms.blocks(index) {
                let record = &platforms.table.records[index];
                let order = platforms.arena[platforms.root_of(record.key()).index()].order;
                self.all.add(Member::new(order, index, record));
                self.movers.extend((record.moved != [0.0; 2]).then_some((order, index as u32)));
            }
        }
        if !self.movers.is_empty() {
            self.movers.sort_unstable();
            self.all.build();
        }
    }
}

/// `grid` lists each platform over the whole of the step that it has taken.
pub(super) fn settle(
    platforms: &mut Platforms,
    (grid, unit): (&Grid, f32),
    blockers: &mut Blockers,
    covered_before: &[Lanes],
    workers: &mut Workers,
    jobs: &dyn Jobs,
) {
    let records = &platforms.table.records;
    let shares = records.chunks(SHARE).enumerate();
    workers.for_each(jobs, records.len() / SHARE, shares, &|worker, (share, records)| {
        for (block, &rows) in records.as_chunks().0.iter().enumerate() {
            let (records, first) = (<Records>::from_rows(rows), share * SHARE + block * WIDTH);
            let near = grid.may_touch_more(&records.swept(), Mask::ALL, records.exists());
            worker.contested.extend(near.lanes().map(|lane| Place::of_platform(first + lane)));
        }
    });
    let Worker { contested: near_others, raw_events, .. } = workers.merged();
    blockers.find(platforms, near_others.drain(..));
    for group in blockers.movers.chunk_by(|a, b| a.0 == b.0) {
        let in_the_way = |&(order, index): &(u64, u32)| {
            first_in_the_way(platforms, &blockers.all, index as usize, order)
        };
        if let Some((_, by)) = group.iter().filter_map(in_the_way).min() {
            let root = platforms.root_of(platforms.table.records[group[0].1 as usize].key());
            hold_back(platforms, (root.index(), unit), by, covered_before, raw_events);
        }
    }
}

/// The order and key of the earliest added of the platforms that block this one's step. A group is named
/// by its root.
fn first_in_the_way(
    platforms: &Platforms,
    all: &Tree,
    index: usize,
    order: u64,
) -> Option<(u64, Key)> {
    let table = &platforms.table;
    let record = &table.records[index];
    let shape = |index: usize, bounds| {
        let is_polygon = table.records[index].has(Flags::POLYGON);
        Shape { bounds, polygon: table.details[index].polygon.as_deref().filter(|_| is_polygon) }
    };
    let mover = shape(index, record.before());
    let blocks = |other: &Member| {
        let theirs = &table.records[other.index];
        let bounds = if other.order() < order { theirs.bounds } else { theirs.before() };
        other.order() != order
            && runs_into(&mover, record.moved.into(), &shape(other.index, bounds))
    };
    all.earliest_in_the_way(record, blocks)
        .map(|other| (other.order(), platforms.root_of(table.records[other.index].key())))
}
