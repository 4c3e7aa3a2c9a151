//! Step 1: platforms move. All take their step at once, in lanes; `blocking` then takes back the
//! few steps that were not free.

use crate::collide::Rules;
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::store::{Key, Path, Platforms, RawEvent, Records, Trajectory};
use crate::{EventKind, OnBlocked, PathMode, Vec2};

/// Returns the extent of all their steps. `covered_before` gets what `hold_back` needs.
pub(super) fn advance(
    platforms: &mut Platforms,
    rules: &Rules,
    covered_before: &mut Vec<Lanes>,
    raw_events: &mut Vec<RawEvent>,
) -> Bounds {
    let range = Bounds { min: Vector::both(-rules.range), max: Vector::both(rules.range) };
    let mut extent = Bounds::EMPTY;
    covered_before.clear();
    for block in 0..platforms.trajectories.len() {
        for lane in at_end_of_leg(&platforms.trajectories[block]).lanes() {
            if let Some(path) = &mut platforms.arena[block * WIDTH + lane].path {
                start_next_leg(&mut platforms.trajectories[block], lane, path, rules.unit.get(0));
            }
        }

        let rows = &mut platforms.table.records.as_chunks_mut().0[block];
        let (mut records, trajectory) =
            (Records::from_rows(*rows), &mut platforms.trajectories[block]);
        covered_before.push(trajectory.covered);
        records.moved = step(trajectory, records.bounds.min, rules);
        records.bounds.min += records.moved;
        records.bounds.max += records.moved;
        *rows = records.to_rows();
        extent = extent.union(records.swept());

        for lane in (records.exists() & !range.contains(&records.bounds)).lanes() {
            hold_back(platforms, block * WIDTH + lane, Key::NONE, covered_before, raw_events);
        }
    }
    extent
}

/// A place on a path comes from the distance covered, not from summed steps, so it cannot drift.
#[inline(always)]
fn step(trajectory: &mut Trajectory, position: Vector, rules: &Rules) -> Vector {
    trajectory.covered =
        (trajectory.covered + trajectory.speed).clamp(Lanes::ZERO, trajectory.length);
    let mut place = trajectory.from
        + (trajectory.direction * trajectory.covered).map(|length| rules.snap(length));
    place.update(trajectory.covered.eq(trajectory.length), trajectory.to);
    trajectory.on_leg.eq(Words::ZERO).select(trajectory.direction, place - position)
}

#[inline(always)]
fn at_end_of_leg(trajectory: &Trajectory) -> Mask {
    trajectory.speed.is_positive() & trajectory.covered.eq(trajectory.length)
        | trajectory.speed.is_negative() & trajectory.covered.is_zero()
}

fn start_next_leg(trajectory: &mut Trajectory, lane: usize, path: &mut Path, unit: f32) {
    let speed = trajectory.speed.get(lane);
    let at_end = if speed > 0.0 { path.leg + 1 == path.legs() } else { path.leg == 0 };
    if !at_end || path.mode == PathMode::Loop {
        path.leg = (path.leg + if speed > 0.0 { 1 } else { path.legs() - 1 }) % path.legs();
        trajectory.set_leg(lane, path, speed, unit);
    } else if path.mode == PathMode::Once && speed > 0.0 {
        trajectory.speed.set(lane, 0.0);
    } else {
        trajectory.reverse(lane);
    }
}

/// Takes back a platform's step. It keeps its place on its path.
pub(super) fn hold_back(
    platforms: &mut Platforms,
    index: usize,
    by: Key,
    covered_before: &[Lanes],
    raw_events: &mut Vec<RawEvent>,
) {
    let record = &mut platforms.table.records[index];
    (record.bounds, record.moved) = (record.before(), Vec2::ZERO.into());
    raw_events.push(RawEvent::about_obstacle(EventKind::PlatformBlocked, record.key(), by));

    let (trajectory, lane) = (&mut platforms.trajectories[index / WIDTH], index % WIDTH);
    trajectory.covered.set(lane, covered_before[index / WIDTH].get(lane));
    if platforms.arena[index].on_blocked == OnBlocked::Reverse {
        trajectory.reverse(lane);
    }
}
