//! What the solver records for the checker, and for sensors and touches.

use super::Solver;
use crate::api::{CrushCause, LegKind};
use crate::store::Key;

/// The paths and witnesses of one or more solves, by key.
#[derive(Clone, Debug, Default)]
pub(crate) struct RawLog {
    /// The body, what moved it, when, and to where.
    pub legs: Vec<(Key, LegKind, f64, [f64; 2])>,
    pub witnesses: Vec<RawWitness>,
    /// Witnesses take memory of their own, so an ordinary tick does without them.
    pub is_legs_only: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct RawWitness {
    pub victim: Key,
    pub time: f64,
    pub cause: CrushCause,
    /// The body, what presses on it, and the normal.
    pub contacts: Vec<(Key, Key, [f64; 2])>,
}

impl Solver<'_> {
    pub(super) fn logs_witnesses(&self) -> bool {
        self.log.as_ref().is_some_and(|log| !log.is_legs_only)
    }

    pub(super) fn log_leg(&mut self, index: usize, kind: LegKind) {
        if let Some(log) = &mut self.log {
            let body = &self.bodies[index];
            let to = body.shift + body.def.bounds.position().into();
            log.legs.push((body.def.key, kind, self.time, to.into()));
        }
    }
}
