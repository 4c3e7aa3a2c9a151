//! Platforms keep to the range and the speed limit, and out of each other.

use surefoot::limits;

use crate::geometry::{Point, TOUCH, edges, least};
use crate::pair::Pair;
use crate::stage::Stage;
use crate::thing::Thing;
use crate::turn::Turn;
use crate::violation::{Fault, Verdict, require};

/// Two polygons on the grid that overlap at all do so by more than this, and then do not block.
const LEAST_OVERLAP: f64 = 1e-10;

pub fn judge(stage: &Stage, platform: &Thing) -> Verdict {
    if let Some(turn) = &platform.turn {
        require(stage.range.contains(platform.end), Fault::OutOfRange)?;
        return require(is_rigid(stage, turn), Fault::TooFar);
    } else if platform.step() == Point::ZERO {
        return Ok(());
    }
    require(stage.range.contains(platform.end), Fault::OutOfRange)?;
    // A place on a path is rounded, so a step at the limit may exceed it by a unit.
    let is_legal = platform.step().extent() <= f64::from(limits::SPEED) + stage.unit;
    require(is_legal || platform.root.is_some(), Fault::TooFar)?;
    let root = |it: &Thing| it.root.or(it.obstacle_id());
    let mut fault = None;
    if platform.blocking {
        stage.obstacles.touching(platform.swept(), &mut |other| {
            if other.blocking && root(other) != root(platform) {
                fault = fault.or_else(|| collision(platform, other));
            }
        });
    }
    fault.map_or(Ok(()), |fault| Err(fault.into()))
}

/// It turns no faster than the limit, and ends as its old outline does when that is turned.
fn is_rigid(stage: &Stage, turn: &Turn) -> bool {
    /// In radians: the angles are reported in `f32`.
    const ROUNDING: f64 = 1e-6;
    let turned: Vec<_> = turn.corners[0].iter().copied().map(turn.carry(1.0)).collect();
    let slack = 2.0 * stage.unit + ROUNDING * turn.radius;
    let is_as_far =
        |axis: Point| (least(&turned, axis) - least(&turn.corners[1], axis)).abs() <= slack;
    turn.radians.abs() <= f64::from(limits::TURN).to_radians() + ROUNDING
        && edges(&turned)
            .chain(edges(&turn.corners[1]))
            .flat_map(|(from, to)| [from - to, to - from])
            .all(|edge| is_as_far(edge.normal()))
}

/// Platforms move one at a time. Handles do not tell in which order, so either will do.
fn collision(platform: &Thing, other: &Thing) -> Option<Fault> {
    let (pair, id) = (Pair::at_start(platform, platform.size(), other), other.obstacle_id()?);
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
