//! The velocities that one body's contacts allow.
//!
//! Each contact allows a half-plane. In two dimensions every question about a few half-planes has
//! a short, exact answer: walk along the edge of one, and clip that line by the others.

use super::SLACK;
use super::vector::{DVec2, Direction};

/// In px/tick. A wedge so sharp that it would need more has parallel faces.
const MAX_SPEED: f64 = 16_777_216.0;

/// Unit vectors whose cross product is less than this differ by rounding alone.
const PARALLEL: f64 = 1e-12;

/// Where a limit comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    None,
    /// The body's contact with this index, with terrain or a platform.
    Obstacle(u32),
    /// This other body, which has to move in this direction.
    Body(u32, Direction),
}

/// The velocities `v` for which `normal · v` is at least `speed`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub normal: DVec2,
    pub speed: f64,
    /// The way in which the face pushes.
    pub push: DVec2,
    pub cause: Cause,
}

impl Limit {
    pub fn along(direction: Direction, speed: f64, cause: Cause) -> Self {
        let normal = direction.vector();
        Self { normal, speed, push: normal, cause }
    }

    fn shortfall(&self, velocity: DVec2) -> f64 {
        self.speed - self.normal.dot(velocity)
    }
}

/// One end of the allowed part of an edge.
#[derive(Clone, Copy)]
struct End {
    at: f64,
    /// How steeply the limit that sets it crosses the edge.
    gain: f64,
    cause: Cause,
}

/// The allowed velocity nearest `point` on the line through it that has this normal. If there is
/// none, the limits that rule the line out.
pub(super) fn clamp_on_line(
    limits: &[Limit],
    point: DVec2,
    normal: DVec2,
) -> Result<DVec2, [Cause; 2]> {
    let along = normal.perpendicular();
    let [mut low, mut high] =
        [-MAX_SPEED, MAX_SPEED].map(|at| End { at, gain: 1.0, cause: Cause::None });
    for limit in limits {
        let (gain, shortfall) = (limit.normal.dot(along), limit.shortfall(point));
        let end = End { at: shortfall / gain, gain: gain.abs(), cause: limit.cause };
        if end.gain < PARALLEL {
            if shortfall > SLACK {
                return Err([limit.cause, Cause::None]);
            }
        } else if gain > 0.0 && end.at > low.at {
            low = end;
        } else if gain < 0.0 && end.at < high.at {
            high = end;
        }
    }
    if (low.at - high.at) * low.gain.min(high.gain) > SLACK {
        return Err([low.cause, high.cause]);
    }
    // Ends that cross by rounding alone meet where the steeper limit says.
    let meeting = if low.gain > high.gain { low.at } else { high.at };
    Ok(point + along * if low.at > high.at { meeting } else { 0f64.clamp(low.at, high.at) })
}

/// At most three limits that allow no velocity between them, if there are such.
pub(super) fn conflict(limits: &[Limit]) -> Option<[Cause; 3]> {
    let mut velocity = DVec2::ZERO;
    for (index, limit) in limits.iter().enumerate() {
        let shortfall = limit.shortfall(velocity);
        if shortfall > SLACK {
            match clamp_on_line(&limits[..index], limit.normal * limit.speed, limit.normal) {
                Ok(allowed) => velocity = allowed,
                Err([first, second]) => return Some([limit.cause, first, second]),
            }
        }
    }
    None
}

/// The allowed velocity nearest `wish`. A face pushes in its own way, and the body then goes along
/// that face as far as the others need. Best is a velocity that the faces' own pushes add up to, and next one
/// for which no face has to pull. Among equals, the push that is turned least decides.
pub(super) fn nearest(limits: &[Limit], wish: DVec2) -> Option<DVec2> {
    let (mut best, mut is_allowed) = (None::<(([bool; 2], f64, f64), DVec2)>, true);
    for limit in limits.iter().filter(|limit| limit.shortfall(wish) > SLACK) {
        is_allowed = false;
        let pushed = wish + limit.push * (limit.shortfall(wish) / limit.normal.dot(limit.push));
        if let Ok(velocity) = clamp_on_line(limits, pushed, limit.normal) {
            let change = velocity - wish;
            let turn = (velocity - pushed).length().max(SLACK);
            let ways = [|it: &Limit| it.push, |it: &Limit| it.normal];
            let pulls =
                ways.map(|way| turn > SLACK && !is_pushed_to(limits, way, velocity, change));
            let rank = (pulls, turn, change.dot(change));
            best = best.filter(|best| best.0 <= rank).or(Some((rank, velocity)));
        }
    }
    if is_allowed { Some(wish) } else { best.map(|best| best.1) }
}

/// Whether the faces that a body presses at `velocity` can make this `change` without pulling, each by its
/// push and in one `other` way.
fn is_pushed_to(
    limits: &[Limit],
    other: fn(&Limit) -> DVec2,
    velocity: DVec2,
    change: DVec2,
) -> bool {
    let pressed = limits.iter().filter(|limit| limit.shortfall(velocity) > -2.0 * SLACK);
    let ways = pressed.flat_map(|limit| [limit.push, other(limit)]);
    ways.clone().any(|first| {
        ways.clone().any(|second| {
            first.cross(second) >= PARALLEL
                && first.cross(change).min(change.cross(second)) >= -SLACK
        })
    })
}

/// The least speed in `direction` that the limits allow, and the one or two that decide it.
pub(super) fn least_speed(limits: &[Limit], direction: Direction) -> (f64, [Cause; 2]) {
    let (axis, mut least) = (direction.vector(), (f64::NEG_INFINITY, [Cause::None; 2]));
    if let Some(limit) = limits.iter().find(|limit| limit.normal == axis) {
        least = (limit.speed, [limit.cause, Cause::None]);
    }
    // Two limits bound a direction that lies between their normals.
    for slanted in limits.iter().filter(|limit| limit.normal.is_slanted()) {
        for other in limits {
            let area = slanted.normal.cross(other.normal);
            let weights =
                [axis.cross(other.normal), slanted.normal.cross(axis)].map(|it| it / area);
            let speed = weights[0] * slanted.speed + weights[1] * other.speed;
            let bounds = area.abs() >= PARALLEL && weights[0] > 0.0 && weights[1] > 0.0;
            if bounds && speed > least.0 + SLACK && speed > -MAX_SPEED {
                least = (speed, [slanted.cause, other.cause]);
            }
        }
    }
    least
}
