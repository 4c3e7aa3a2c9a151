//! Platforms keep to the range and the speed limit, and out of each other.

use surefoot::limits;

use crate::geometry::{Point, TOUCH};
use crate::pair::Pair;
use crate::stage::Stage;
use crate::thing::Thing;
use crate::violation::{Fault, Verdict, require};

/// Two polygons on the grid that overlap at all do so by more than this, and then do not block.
const LEAST_OVERLAP: f64 = 1e-10;

pub fn judge(stage: &Stage, platform: &Thing) -> Verdict {
    if platform.step() == Point::ZERO {
        return Ok(());
    }
    require(stage.range.contains(platform.end), Fault::OutOfRange)?;
    // A place on a path is rounded, so a step at the limit may exceed it by a unit.
    require(platform.step().extent() <= f64::from(limits::SPEED) + stage.unit, Fault::TooFar)?;
    let mut fault = None;
    if platform.blocking {
        stage.obstacles.touching(platform.swept(), &mut |other| {
            if other.blocking && other.id != platform.id {
                fault = fault.or_else(|| collision(platform, other));
            }
        });
    }
    fault.map_or(Ok(()), |fault| Err(fault.into()))
}

/// Platforms move one at a time. Handles do not tell in which order, so either will do.
fn collision(platform: &Thing, other: &Thing) -> Option<Fault> {
    let (pair, id) = (Pair::new(platform, platform.size(), other), other.obstacle_id()?);
    let (start, end) = (platform.bounds.min - other.bounds.min, platform.end.min - other.end.min);
    let blocked = |from, to| pair.sweep(from, to, TOUCH).is_some();
    let blocked_by_way_of = |middle| blocked(start, middle) || blocked(middle, end);
    if pair.separation(start).gap < -LEAST_OVERLAP {
        None
    } else if pair.overlaps(end) {
        Some(Fault::Inside(id))
    } else {
        let ways = [start + platform.step(), start - other.step()];
        ways.into_iter().all(blocked_by_way_of).then_some(Fault::Through(id))
    }
}
