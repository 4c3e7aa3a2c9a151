//! Step 1: platforms move. All take their step at once, in lanes; `blocking` then takes back the
//! few steps that were not free.

use super::Note;
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::rules::Rules;
use crate::store::{Course, Path, Platforms, Records, key};
use crate::{EventKind, OnBlocked, PathMode, Vec2};

/// Returns the extent of all their steps. `covered_before` gets what `hold_back` needs.
pub(super) fn advance(
    platforms: &mut Platforms,
    rules: &Rules,
    covered_before: &mut Vec<Lanes>,
    notes: &mut Vec<Note>,
) -> Bounds {
    let range = Bounds { min: Vector::both(-rules.range), max: Vector::both(rules.range) };
    let mut extent = Bounds::EMPTY;
    covered_before.clear();
    for block in 0..platforms.courses.len() {
        for lane in at_end_of_leg(&platforms.courses[block]).lanes() {
            if let Some(path) = &mut platforms.arena[block * WIDTH + lane].path {
                turn_corner(&mut platforms.courses[block], lane, path, rules.unit.get(0));
            }
        }

        let rows = &mut platforms.table.records.as_chunks_mut().0[block];
        let (mut records, course) = (Records::from_rows(*rows), &mut platforms.courses[block]);
        covered_before.push(course.covered);
        records.moved = step(course, records.bounds.min, rules);
        records.bounds.min += records.moved;
        records.bounds.max += records.moved;
        *rows = records.to_rows();
        extent = extent.union(records.swept());

        for lane in (records.exists() & !range.contains(&records.bounds)).lanes() {
            hold_back(platforms, block * WIDTH + lane, key::NONE, covered_before, notes);
        }
    }
    extent
}

/// A place on a path comes from the distance covered, not from summed steps, so it cannot drift.
#[inline(always)]
fn step(course: &mut Course, position: Vector, rules: &Rules) -> Vector {
    course.covered = (course.covered + course.speed).clamp(Lanes::ZERO, course.length);
    let mut place =
        course.from + (course.direction * course.covered).map(|length| rules.snap(length));
    place.update(course.covered.eq(course.length), course.to);
    course.on_leg.eq(Words::ZERO).select(course.direction, place - position)
}

#[inline(always)]
fn at_end_of_leg(course: &Course) -> Mask {
    course.speed.is_positive() & course.covered.eq(course.length)
        | course.speed.is_negative() & course.covered.is_zero()
}

fn turn_corner(course: &mut Course, lane: usize, path: &mut Path, unit: f32) {
    let speed = course.speed.get(lane);
    let at_end = if speed > 0.0 { path.leg + 1 == path.legs() } else { path.leg == 0 };
    if !at_end || path.mode == PathMode::Loop {
        path.leg = (path.leg + if speed > 0.0 { 1 } else { path.legs() - 1 }) % path.legs();
        course.set_leg(lane, path, speed, unit);
    } else if path.mode == PathMode::Once && speed > 0.0 {
        course.speed.set(lane, 0.0);
    } else {
        course.reverse(lane);
    }
}

/// Takes back a platform's step. It keeps its place on its path.
pub(super) fn hold_back(
    platforms: &mut Platforms,
    index: usize,
    by: u32,
    covered_before: &[Lanes],
    notes: &mut Vec<Note>,
) {
    let record = &mut platforms.table.records[index];
    (record.bounds, record.moved) = (record.before(), Vec2::ZERO.into());
    notes.push(Note::about_obstacle(EventKind::PlatformBlocked, record.key(), by));

    let (course, lane) = (&mut platforms.courses[index / WIDTH], index % WIDTH);
    course.covered.set(lane, covered_before[index / WIDTH].get(lane));
    if platforms.arena[index].on_blocked == OnBlocked::Reverse {
        course.reverse(lane);
    }
}
