//! Step 1: platforms move. All take their step at once, in lanes; `blocking` then takes back the
//! few steps that were not free.

use super::groups;
use super::workers::{Worker, Workers};
use crate::api::Jobs;
use crate::collide::Rules;
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::store::{
    Entry, Key, Path, Place, Platform, Platforms, RawEvent, Record, Records, Trajectory,
};
use crate::{EventKind, OnBlocked, PathMode, Vec2};

/// A job takes this many platforms at a time.
pub(super) const SHARE: usize = 8192;

/// Returns the extent of all their steps. `covered_before` gets what `hold_back` needs.
pub(super) fn advance(
    platforms: &mut Platforms,
    rules: &Rules,
    covered_before: &mut Vec<Lanes>,
    workers: &mut Workers,
    jobs: &dyn Jobs,
) -> Bounds {
    let Platforms { arena, table, trajectories, .. } = platforms;
    covered_before.resize(trajectories.len(), Lanes::ZERO);
    let whole = arena.entries.len() / SHARE;
    let rows = arena.entries.chunks_mut(SHARE).zip(table.records.chunks_mut(SHARE));
    let columns =
        trajectories.chunks_mut(SHARE / WIDTH).zip(covered_before.chunks_mut(SHARE / WIDTH));
    workers.for_each(
        jobs,
        whole,
        rows.zip(columns).enumerate(),
        &|worker, (share, (rows, columns))| {
            advance_share(rules, worker, share * SHARE, rows, columns);
        },
    );

    let extents = workers.iter_mut().filter_map(|worker| worker.extent.take());
    let extent = extents.fold(Bounds::EMPTY, Bounds::union);
    let Worker { contested: outside, raw_events, .. } = workers.merged();
    for place in outside.drain(..) {
        // A group is placed later, and its range is checked then.
        if platforms.table.details[place.index()].member.is_none() {
            hold_back(
                platforms,
                (place.index(), rules.unit.get(0)),
                Key::NONE,
                covered_before,
                raw_events,
            );
        }
    }
    extent
}

/// Lists those that leave the range as contested.
#[inline(never)]
fn advance_share(
    rules: &Rules,
    worker: &mut Worker,
    first: usize,
    (entries, records): (&mut [Entry<Platform>], &mut [Record]),
    (trajectories, covered_before): (&mut [Trajectory], &mut [Lanes]),
) {
    let range = Bounds { min: Vector::both(-rules.range), max: Vector::both(rules.range) };
    let mut extent = worker.extent.unwrap_or(Bounds::EMPTY);
    let blocks = records.as_chunks_mut().0.iter_mut().zip(trajectories).zip(covered_before);
    for (block, ((rows, trajectory), covered)) in blocks.enumerate() {
        for lane in at_end_of_leg(trajectory).lanes() {
            let platform = entries[block * WIDTH + lane].value.as_mut();
            if let Some(path) = platform.and_then(|platform| platform.path.as_mut()) {
                start_next_leg(trajectory, lane, path, rules.unit.get(0));
            }
        }

        let mut records = Records::from_rows(*rows);
        *covered = trajectory.covered;
        records.moved = step(trajectory, records.bounds.min, rules);
        records.bounds.min += records.moved;
        records.bounds.max += records.moved;
        *rows = records.to_rows();
        extent = extent.union(records.swept());

        for lane in (records.exists() & !range.contains(&records.bounds)).lanes() {
            worker.contested.push(Place::of_platform(first + block * WIDTH + lane));
        }
    }
    worker.extent = Some(extent);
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
    if let Some(timed) = &mut path.timed {
        timed.step(path.mode, &mut path.control);
        return trajectory.set_leg(lane, path, speed, unit);
    }
    let at_end = if speed > 0.0 { path.leg + 1 == path.legs() } else { path.leg == 0 };
    if !at_end || path.mode == PathMode::Loop {
        path.leg = (path.leg + if speed > 0.0 { 1 } else { path.legs() - 1 }) % path.legs();
        trajectory.set_leg(lane, path, speed, unit);
    } else if path.mode == PathMode::Once && (speed < 0.0) == path.control.reversed {
        path.control.was_backward = speed < 0.0;
        trajectory.speed.set(lane, 0.0);
    } else {
        trajectory.reverse(lane);
    }
}

/// Takes back a platform's step, and that of its parts. It keeps its place on its path.
pub(super) fn hold_back(
    platforms: &mut Platforms,
    (index, unit): (usize, f32),
    by: Key,
    covered_before: &[Lanes],
    raw_events: &mut Vec<RawEvent>,
) {
    let record = &mut platforms.table.records[index];
    (record.bounds, record.moved) = (record.before(), Vec2::ZERO.into());
    raw_events.push(RawEvent::about_obstacle(EventKind::PlatformBlocked, record.key(), by));
    let key = record.key();
    groups::take_back(platforms, key, unit);

    let (trajectory, lane) = (&mut platforms.trajectories[index / WIDTH], index % WIDTH);
    trajectory.covered.set(lane, covered_before[index / WIDTH].get(lane));
    let platform = &mut platforms.arena[index];
    let turns_round = platform.on_blocked == OnBlocked::Reverse;
    if let Some(Path { timed: Some(timed), control, .. }) = &mut platform.path {
        timed.hold_back(control, turns_round);
    } else if turns_round {
        trajectory.reverse(lane);
    }
}
