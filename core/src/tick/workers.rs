//! Shares the blocks of players out among jobs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Guess, Outlook};
use crate::Jobs;
use crate::collide::{CandidateCache, Candidates, CollisionFilter, Rules};
use crate::lanes::{Bounds, Vector, WIDTH};
use crate::moves::{PlayerBatch, TuningCache, Tunings};
use crate::store::{Block, EventSink, MoveState, Players, RawEvent, Status, View};

/// A job takes this many blocks at a time: long enough to hide the cost of taking them, and short
/// enough to even out crowded and empty parts of a level.
const BLOCKS_PER_SHARE: usize = 128;

/// So many blocks gather their candidates together: enough to keep memory busy, and few enough
/// that the candidates stay in the nearest cache.
const BLOCKS_PER_GROUP: usize = 8;

/// More jobs than this would only take up memory.
const MAX_JOBS: usize = 256;

/// One job's memory. It is aligned so that two never share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub caches: [CandidateCache; BLOCKS_PER_GROUP],
    pub raw_events: Vec<RawEvent>,
    tunings: TuningCache,
}

#[derive(Debug, Default)]
pub(super) struct Workers {
    all: Vec<Mutex<Worker>>,
}

/// What all blocks read.
pub(super) struct SharedState<'a> {
    pub rules: &'a Rules,
    pub view: View<'a>,
    pub tunings: &'a Tunings,
}

impl<'a> SharedState<'a> {
    pub fn new(rules: &'a Rules, view: View<'a>, tunings: &'a Tunings) -> Self {
        Self { rules, view, tunings }
    }
}

impl Workers {
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.all.iter_mut().map(|worker| worker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// The worker for whatever is done on the calling thread.
    pub fn first(&mut self) -> &mut Worker {
        if self.all.is_empty() {
            self.all.push(Mutex::default());
        }
        self.all[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// For each block with a living player, `plan` says where to look for candidates, or that there
    /// is nothing to do; `work` then has them, and the carry.
    #[inline(always)]
    pub fn for_each_block(
        &mut self,
        jobs: &dyn Jobs,
        shared: &SharedState,
        players: &mut Players,
        plan: impl Fn(&mut Outlook) -> Option<Guess> + Sync,
        work: impl Fn(&mut PlayerBatch, Vector) + Sync,
    ) {
        let SharedState { rules, view, tunings } = shared;
        let run_group = |worker: &mut Worker,
                         blocks: &mut [Block],
                         move_states: &mut [MoveState]| {
            let (mut busy, mut count) = ([(0, Vector::ZERO); BLOCKS_PER_GROUP], 0);
            for (index, (block, move_state)) in blocks.iter_mut().zip(&*move_states).enumerate() {
                let alive = block.is(Status::ALIVE);
                if alive.none() {
                    continue;
                }
                let tuning = worker.tunings.get(tunings, block.tuning);
                if let Some(Guess { region, carry }) =
                    plan(&mut Outlook { rules, view, block, move_state, tuning })
                {
                    let start = block.body().at(block.previous);
                    let filter =
                        CollisionFilter::player(block.mask, &start, block.is(Status::GROUNDED));
                    worker.caches[count].ask(filter, alive.select(region, Bounds::EMPTY));
                    (busy[count], count) = ((index, carry), count + 1);
                }
            }
            CandidateCache::gather(&mut worker.caches[..count], view, rules);
            for (&(index, carry), cache) in busy[..count].iter().zip(&mut worker.caches) {
                let block = &mut blocks[index];
                work(
                    &mut PlayerBatch {
                        candidates: &mut Candidates::gathered(rules, view, cache),
                        tuning: worker.tunings.get(tunings, block.tuning),
                        events: EventSink {
                            raw_events: &mut worker.raw_events,
                            players: block.index,
                        },
                        block,
                        move_state: &mut move_states[index],
                    },
                    carry,
                );
            }
        };
        let run = |worker: &mut Worker, blocks: &mut [Block], move_states: &mut [MoveState]| {
            worker.tunings.forget();
            let groups =
                blocks.chunks_mut(BLOCKS_PER_GROUP).zip(move_states.chunks_mut(BLOCKS_PER_GROUP));
            groups.for_each(|(blocks, move_states)| run_group(worker, blocks, move_states));
        };
        self.share_out(jobs, players, &run);
    }

    fn share_out(&mut self, jobs: &dyn Jobs, players: &mut Players, run: &Run) {
        let whole_shares = players.len() / (BLOCKS_PER_SHARE * WIDTH);
        let count =
            if whole_shares < 2 { 1 } else { jobs.threads().min(whole_shares).min(MAX_JOBS) };
        if count > 1 {
            self.all.resize_with(self.all.len().max(count), Mutex::default);
            let blocks = players.blocks.chunks_mut(BLOCKS_PER_SHARE);
            let shares = Mutex::new(blocks.zip(players.move_states.chunks_mut(BLOCKS_PER_SHARE)));
            let next_share = || lock(&shares).next();
            let job = |job: usize| {
                let mut worker = lock(&self.all[job % count]);
                while let Some((blocks, move_states)) = next_share() {
                    run(&mut worker, blocks, move_states);
                }
            };
            jobs.run(count, &job);
            // A host that skipped its jobs must not leave the tick half done.
            job(0);
        } else {
            run(self.first(), &mut players.blocks, &mut players.move_states);
        }
    }
}

type Run<'a> = dyn Fn(&mut Worker, &mut [Block], &mut [MoveState]) + Sync + 'a;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
