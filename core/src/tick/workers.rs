//! Shares players and platforms out among jobs.

use std::sync::{Mutex, PoisonError};

use super::fast_path::Outcome;
use super::free_boxes::{Backoff, BoxCache};
use super::sensors::Visit;
use super::touches::Find;
use crate::api::{Jobs, lock, share_out};
use crate::collide::{CandidateCache, FreeBoxes};
use crate::lanes::{Bounds, WIDTH};
use crate::moves::TuningCache;
use crate::solver::{self, RawLog};
use crate::store::{Block, MoveState, Place, Players, RawEvent};

/// A job takes this many blocks at a time: long enough to hide the cost of taking them, and short
/// enough to even out crowded and empty parts of a level.
pub(super) const BLOCKS_PER_SHARE: usize = 128;

/// More jobs than this would only take up memory.
const MAX_JOBS: usize = 256;

/// One job's memory. It is aligned so that two never share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub cache: CandidateCache,
    pub tunings: TuningCache,
    /// What the fast path did in each block of its share.
    pub outcomes: Vec<Outcome>,
    pub raw_events: Vec<RawEvent>,
    /// The sensors that players met, and the players that they touched.
    pub visits: Vec<Visit>,
    pub finds: Vec<Find>,
    /// Gets the solver's legs, in a tick that needs players' paths and has no `log`.
    pub legs: RawLog,
    /// The bodies that are waiting for the solver, or the platforms that need a closer look.
    pub contested: Vec<Place>,
    /// All that its share of the platforms has covered in this tick.
    pub extent: Option<Bounds>,
    pub solver: solver::Scratch,
    /// While there is one, every body is contested.
    pub log: Option<RawLog>,
}

/// Some blocks of players, for one job.
pub(super) struct Share<'a> {
    /// The slot of the first player.
    pub first_slot: usize,
    pub blocks: &'a mut [Block],
    pub move_states: &'a mut [MoveState],
    pub boxes: &'a mut [FreeBoxes],
    pub backoffs: &'a mut [Backoff],
}

impl Worker {
    /// Makes room for the paths of this many players, so that only an extraordinary tick allocates.
    pub fn expect_paths(&mut self, players: usize) {
        self.legs.is_legs_only = true;
        self.legs.legs.reserve(2 * players + 64);
        let waypoints = &mut self.cache.waypoints.list;
        waypoints.reserve((4 * players + 64).saturating_sub(waypoints.len()));
    }
}

#[derive(Debug, Default)]
pub(super) struct Workers {
    all: Vec<Mutex<Worker>>,
    pub free_boxes: BoxCache,
    /// Whether this tick needs the paths that players take.
    pub keeps_paths: bool,
}

impl Workers {
    /// Starts a tick of this many players and platforms. There is room for an event about each, so
    /// that only an extraordinary tick allocates.
    pub fn begin(&mut self, count: usize, is_logged: bool) {
        let first = self.first();
        first.raw_events.clear();
        first.raw_events.reserve(count + 16);
        first.contested.reserve(count);
        first.log = is_logged.then(RawLog::default);
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.all.iter_mut().map(|worker| worker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// The worker for whatever is done on the calling thread.
    #[inline]
    pub fn first(&mut self) -> &mut Worker {
        Self::ensure(&mut self.all, 1);
        self.all[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first worker, with all that the others have listed moved to its own lists.
    pub fn merged(&mut self) -> &mut Worker {
        let mut workers = self.iter_mut();
        let first = workers.next().expect("the tick has begun");
        for worker in workers {
            first.raw_events.append(&mut worker.raw_events);
            first.contested.append(&mut worker.contested);
        }
        first
    }

    /// The tick's events, in the order that the host sees them.
    pub fn sorted_events(&mut self) -> &Vec<RawEvent> {
        let raw_events = &mut self.merged().raw_events;
        raw_events.sort_unstable_by(RawEvent::compare);
        raw_events
    }

    pub fn for_each_share(
        &mut self,
        jobs: &dyn Jobs,
        players: &mut Players,
        work: &(dyn Fn(&mut Worker, Share) + Sync),
    ) {
        let whole_shares = players.len() / (BLOCKS_PER_SHARE * WIDTH);
        let BoxCache { boxes, backoffs, .. } = &mut self.free_boxes;
        let blocks = players.blocks.chunks_mut(BLOCKS_PER_SHARE);
        let shares = blocks.zip(players.move_states.chunks_mut(BLOCKS_PER_SHARE));
        let boxes = boxes.chunks_mut(BLOCKS_PER_SHARE).zip(backoffs.chunks_mut(BLOCKS_PER_SHARE));
        let shares = shares.zip(boxes).enumerate();
        let shares = shares.map(|(index, ((blocks, move_states), (boxes, backoffs)))| Share {
            first_slot: index * BLOCKS_PER_SHARE * WIDTH,
            blocks,
            move_states,
            boxes,
            backoffs,
        });
        Self::share_among(&mut self.all, jobs, whole_shares, shares, work);
    }

    /// Does `work` on each of `shares`, of which `whole` are large enough to wake a thread for.
    pub fn for_each<T>(
        &mut self,
        jobs: &dyn Jobs,
        whole: usize,
        shares: impl Iterator<Item = T> + Send,
        work: &(dyn Fn(&mut Worker, T) + Sync),
    ) {
        Self::share_among(&mut self.all, jobs, whole, shares, work);
    }

    #[inline(always)]
    fn ensure(all: &mut Vec<Mutex<Worker>>, count: usize) {
        if all.len() < count {
            all.resize_with(count, Mutex::default);
        }
    }

    fn share_among<T>(
        all: &mut Vec<Mutex<Worker>>,
        jobs: &dyn Jobs,
        whole: usize,
        shares: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) + Sync,
    ) {
        let count = if whole < 2 { 1 } else { jobs.threads().min(whole).min(MAX_JOBS) };
        Self::ensure(all, count);
        share_out(jobs, count, shares, |job, share| work(&mut lock(&all[job]), share));
    }
}
