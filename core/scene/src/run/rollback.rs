//! Going back to an earlier tick of a run.

use std::collections::VecDeque;

use surefoot::{Input, Jobs, PlayerId, World};

use super::{Engine, Progress, Runner};
use crate::Error;

/// A moment of one run: a snapshot of its world, and the runner's place in the scene.
pub struct Checkpoint<E: Engine = World> {
    world: E::Snapshot,
    progress: Progress,
    changes: Vec<(PlayerId, Input)>,
}

impl<E: Engine> Checkpoint<E> {
    /// How many ticks had run.
    pub fn tick(&self) -> u64 {
        self.progress.tick
    }
}

impl<E: Engine> Runner<E> {
    /// The present moment.
    pub fn checkpoint(&self) -> Checkpoint<E> {
        let (world, progress, changes) = Default::default();
        let mut checkpoint = Checkpoint { world, progress, changes };
        self.save(&mut checkpoint);
        checkpoint
    }

    /// Overwrites `into` with the present moment, reusing the memory of its snapshot.
    pub fn save(&self, into: &mut Checkpoint<E>) {
        self.world.save(&mut into.world);
        into.progress.clone_from(&self.progress);
        into.changes.clone_from(&self.changes);
    }

    /// Goes back to a checkpoint of this run.
    pub fn restore(&mut self, checkpoint: &Checkpoint<E>) {
        self.world.restore(&checkpoint.world);
        self.progress.clone_from(&checkpoint.progress);
        self.changes.clone_from(&checkpoint.changes);
    }
}

/// Does to a run what rollback netcode does at its worst: goes back and replays after every tick.
pub struct Rollback<E: Engine = World> {
    depth: usize,
    /// One for each of the last `depth` ticks, oldest first.
    history: VecDeque<Checkpoint<E>>,
}

impl<E: Engine> Rollback<E> {
    /// Will go back `depth` ticks each time, but no farther than to where `runner` is now.
    pub fn new(runner: &Runner<E>, depth: usize) -> Self {
        Self { depth, history: (depth > 0).then(|| runner.checkpoint()).into_iter().collect() }
    }

    /// Call it after each tick. Returns whether the replay gave the same frame as the first time.
    pub fn replay(
        &mut self,
        runner: &mut Runner<E>,
        jobs: Option<&dyn Jobs>,
    ) -> Result<bool, Error> {
        let Some(oldest) = self.history.front() else { return Ok(true) };
        let first = runner.frame();
        runner.restore(oldest);
        while runner.tick() < first.tick {
            runner.step_on(jobs)?;
        }

        if self.history.len() < self.depth {
            self.history.push_back(runner.checkpoint());
        } else {
            runner.save(&mut self.history[0]);
            self.history.rotate_left(1);
        }
        Ok(runner.frame() == first)
    }
}
