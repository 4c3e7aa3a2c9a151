//! Counts what an import uses. A small file can describe a huge level, by compression, templates
//! or classes, so each kind of thing is counted before it is made.

use super::source::Result;
use crate::{Error, limits};

#[derive(Clone, Copy)]
pub enum Cost {
    Bytes,
    Cells,
    Runs,
    Objects,
    Values,
    Shapes,
    Bodies,
}

impl Cost {
    fn limit(self) -> (usize, &'static str) {
        match self {
            Self::Bytes => (limits::LEVEL_BYTES, "bytes in its files"),
            Self::Cells => {
                (limits::TILES, "cells in its tile layers; leave some out with --skip LAYER")
            }
            Self::Runs => {
                (limits::LEVEL_RUNS, "runs of equal tiles; leave some out with --skip LAYER")
            }
            Self::Objects => (limits::LEVEL_OBJECTS, "layers, objects and different tiles"),
            Self::Values => (limits::LEVEL_VALUES, "properties, points and runs of marked tiles"),
            Self::Shapes => (limits::LEVEL_SHAPES, "shapes that do not fit its tile map"),
            Self::Bodies => (limits::LEVEL_BODIES, "crates and spawn points"),
        }
    }
}

#[derive(Default)]
pub struct Budget {
    spent: [usize; Cost::Bodies as usize + 1],
}

impl Budget {
    pub fn spend(&mut self, cost: Cost, count: usize) -> Result<()> {
        let (spent, (limit, what)) = (&mut self.spent[cost as usize], cost.limit());
        *spent = spent.saturating_add(count);
        if *spent <= limit {
            return Ok(());
        }
        Err(Error::new(format_args!("it has more than the limit of {limit} {what}")))
    }
}
