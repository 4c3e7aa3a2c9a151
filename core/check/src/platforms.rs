//! Platforms keep to the range and the speed limit, and out of each other.

use surefoot::{ObstacleKind, limits};

use crate::geometry::{Bounds, Point, TOUCH};
use crate::piece::Piece;
use crate::stage::Stage;
use crate::violation::{Fault, Subject, Violation};

/// Two polygons on the grid that overlap at all do so by more than this, and then do not block.
const LEAST_OVERLAP: f64 = 1e-10;

pub fn judge(stage: &Stage, tick: u64) -> Vec<Violation> {
    let moved = stage.movers.iter().filter(|m| m.is(ObstacleKind::Platform) && m.moved());
    let violations = moved.filter_map(|platform| {
        let (subject, fault) = (Subject::Obstacle(platform.id), fault(platform, stage)?);
        Some(Violation::new(tick, subject, fault, platform.bounds, platform.end()))
    });
    violations.collect()
}

fn fault(platform: &Piece, stage: &Stage) -> Option<Fault> {
    if !stage.range.contains(platform.end()) {
        return Some(Fault::OutOfRange);
    }
    // A place on a path is rounded, so a step at the limit may exceed it by a unit.
    let limit = f64::from(limits::SPEED) + stage.unit;
    if !Bounds::ZERO.grown(limit).contains(Bounds::at(platform.step)) {
        return Some(Fault::TooFar);
    }
    let mut fault = None;
    if platform.blocking {
        stage.movers.touching(platform.swept().grown(-TOUCH), &mut |other| {
            if other.blocking && other.id != platform.id {
                fault = fault.or_else(|| collision(platform, other));
            }
        });
    }
    fault
}

/// Platforms move one at a time. Handles do not tell in which order, so either will do.
fn collision(platform: &Piece, other: &Piece) -> Option<Fault> {
    let forbidden = other.forbids(&platform.corners());
    let end = platform.step - other.step;
    let blocked = |from, to| forbidden.crossing(from, to, 0.0).is_some();
    let blocked_by_way_of = |middle| blocked(Point::ZERO, middle) || blocked(middle, end);
    if forbidden.gap(Point::ZERO) < -LEAST_OVERLAP {
        None
    } else if blocked(end, end) {
        Some(Fault::Inside(other.id))
    } else {
        let either_way = blocked_by_way_of(platform.step) && blocked_by_way_of(-other.step);
        either_way.then_some(Fault::Through(other.id))
    }
}
