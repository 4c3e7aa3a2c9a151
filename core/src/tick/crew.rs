//! Shares the blocks of players out among jobs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Guess, Log, Note, Outlook};
use crate::Jobs;
use crate::collide::{Nearby, Scope, Viewer};
use crate::lanes::{Bounds, Vector, WIDTH};
use crate::moves::{TuningCache, Tunings, Turn};
use crate::rules::Rules;
use crate::store::{Block, Memory, Players, View, status};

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
    pub nearby: [Nearby; BLOCKS_PER_GROUP],
    pub notes: Vec<Note>,
    tunings: TuningCache,
}

#[derive(Debug, Default)]
pub(super) struct Crew {
    workers: Vec<Mutex<Worker>>,
}

/// What all blocks read.
pub(super) struct Stage<'a> {
    pub rules: &'a Rules,
    pub view: View<'a>,
    pub tunings: &'a Tunings,
}

impl<'a> Stage<'a> {
    pub fn new(rules: &'a Rules, view: View<'a>, tunings: &'a Tunings) -> Self {
        Self { rules, view, tunings }
    }
}

impl Crew {
    pub fn workers(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.workers
            .iter_mut()
            .map(|worker| worker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// The worker for whatever is done on the calling thread.
    pub fn foreman(&mut self) -> &mut Worker {
        if self.workers.is_empty() {
            self.workers.push(Mutex::default());
        }
        self.workers[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// For each block with a living player, `plan` says where to look for candidates, or that there
    /// is nothing to do; `work` then has them, and the carry.
    #[inline(always)]
    pub fn for_each_block(
        &mut self,
        jobs: &dyn Jobs,
        stage: &Stage,
        players: &mut Players,
        plan: impl Fn(&mut Outlook) -> Option<Guess> + Sync,
        work: impl Fn(&mut Turn, Vector) + Sync,
    ) {
        let Stage { rules, view, tunings } = stage;
        let run_group = |worker: &mut Worker, blocks: &mut [Block], memories: &mut [Memory]| {
            let (mut busy, mut count) = ([(0, Vector::ZERO); BLOCKS_PER_GROUP], 0);
            for (index, (block, memory)) in blocks.iter_mut().zip(&*memories).enumerate() {
                let alive = block.is(status::ALIVE);
                if alive.none() {
                    continue;
                }
                let tuning = worker.tunings.get(tunings, block.tuning);
                if let Some(Guess { region, carry }) =
                    plan(&mut Outlook { rules, view, block, memory, tuning })
                {
                    let start = block.body().at(block.previous);
                    let viewer = Viewer::player(block.mask, &start, block.is(status::GROUNDED));
                    worker.nearby[count].ask(viewer, alive.select(region, Bounds::EMPTY));
                    (busy[count], count) = ((index, carry), count + 1);
                }
            }
            Nearby::gather(&mut worker.nearby[..count], view, rules);
            for (&(index, carry), nearby) in busy[..count].iter().zip(&mut worker.nearby) {
                let block = &mut blocks[index];
                work(
                    &mut Turn {
                        scope: &mut Scope::gathered(rules, view, nearby),
                        tuning: worker.tunings.get(tunings, block.tuning),
                        log: Log { notes: &mut worker.notes, players: block.index },
                        block,
                        memory: &mut memories[index],
                    },
                    carry,
                );
            }
        };
        let run = |worker: &mut Worker, blocks: &mut [Block], memories: &mut [Memory]| {
            worker.tunings.forget();
            let groups =
                blocks.chunks_mut(BLOCKS_PER_GROUP).zip(memories.chunks_mut(BLOCKS_PER_GROUP));
            groups.for_each(|(blocks, memories)| run_group(worker, blocks, memories));
        };
        self.share_out(jobs, players, &run);
    }

    fn share_out(&mut self, jobs: &dyn Jobs, players: &mut Players, run: &Run) {
        let whole_shares = players.len() / (BLOCKS_PER_SHARE * WIDTH);
        let count =
            if whole_shares < 2 { 1 } else { jobs.threads().min(whole_shares).min(MAX_JOBS) };
        if count > 1 {
            self.workers.resize_with(self.workers.len().max(count), Mutex::default);
            let blocks = players.blocks.chunks_mut(BLOCKS_PER_SHARE);
            let shares = Mutex::new(blocks.zip(players.memories.chunks_mut(BLOCKS_PER_SHARE)));
            let next_share = || lock(&shares).next();
            let job = |job: usize| {
                let mut worker = lock(&self.workers[job % count]);
                while let Some((blocks, memories)) = next_share() {
                    run(&mut worker, blocks, memories);
                }
            };
            jobs.run(count, &job);
            // A host that skipped its jobs must not leave the tick half done.
            job(0);
        } else {
            run(self.foreman(), &mut players.blocks, &mut players.memories);
        }
    }
}

type Run<'a> = dyn Fn(&mut Worker, &mut [Block], &mut [Memory]) + Sync + 'a;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
