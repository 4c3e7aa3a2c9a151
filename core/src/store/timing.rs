//! Paths that flow, ease or wait.
//!
//! The points where such a path may stop divide it into *stretches*: each leg is one, unless the path
//! flows, and then all of it is one. A cursor counts along its stretch in whole numbers, by the same
//! stride on each tick, so it cannot drift. It counts distance, or on a path that eases, time. The
//! place follows from the count by a binary search, so a step may pass any number of points.
//!
//! This is scalar. On each tick it gives the lanes the next place, as a target.

use std::ops::Range;
use std::sync::Arc;

use super::{Path, PathControl};
use crate::api::validate::{self, Validator, within};
use crate::{Error, PathMode, Vec2, limits};

/// The count of one pixel: the finest grid, so that a state means the same in every world.
const PIXEL: f64 = 256.0;

/// The count of all the time that an eased stretch takes. A stride is rounded up, which ends no
/// stretch early that takes fewer than 2³¹ ticks.
const WHOLE_TIME: u64 = 1 << 62;

/// What a definition asks of a path. The default is a plain path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timing {
    pub flow: bool,
    pub ease: bool,
    pub wait: u32,
}

impl Timing {
    pub fn checked(self) -> Result<Self, Error> {
        validate::count("wait", self.wait as usize, 0, limits::TICKS as usize).map(|()| self)
    }

    pub fn checked_speed(self, check: Validator, speed: f32) -> Result<f32, Error> {
        let most = if self.ease { limits::EASED_SPEED } else { limits::SPEED };
        within("speed", speed, 0.0, most).map(|speed| check.snap_speed(speed))
    }

    /// Whether a step goes on even past the ends of a path that repeats.
    fn never_stops(self) -> bool {
        self == Self { flow: true, ..Self::default() }
    }
}

/// A place on a timed path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    pub stretch: u32,
    /// From the end of the stretch that is nearer the path's start, whichever way it is headed.
    pub along: u64,
    /// The ticks that it has yet to stay where it is.
    pub waiting: u32,
}

/// What never changes about a timed path.
#[derive(Debug)]
struct Timetable {
    timing: Timing,
    /// The distance to the start of each leg, and to the end of the last, in counts.
    distances: Box<[u64]>,
}

/// What a path that flows, eases or waits has besides its points. Its heading is in its control.
#[derive(Clone, Debug)]
pub(crate) struct Timed {
    table: Arc<Timetable>,
    cursor: Cursor,
    /// The cursor and the heading before this tick's step. No later tick reads them.
    before: (Cursor, bool),
}

impl Path {
    /// Gives a plain path its timing, at its start.
    pub fn with_timing(self, timing: Timing, unit: f32) -> Self {
        let timed = (timing != Timing::default()).then(|| {
            let (mut total, unit) = (0, f64::from(unit));
            let ends = (0..self.legs()).map(|leg| {
                let [x, y] = leg_of(&self.points, leg).1;
                total += (((x * x + y * y).sqrt() / unit).ceil() * unit * PIXEL) as u64;
                total
            });
            let table = Timetable { timing, distances: [0].into_iter().chain(ends).collect() };
            Timed { table: table.into(), cursor: Cursor::default(), before: Default::default() }
        });
        Self { timed, ..self }
    }

    pub fn timing(&self) -> Timing {
        self.timed.as_ref().map_or(Timing::default(), |timed| timed.table.timing)
    }
}

/// Where a leg starts, and the way from there to its end.
fn leg_of(points: &[Vec2], leg: u32) -> (Vec2, [f64; 2]) {
    let (from, to) = (points[leg as usize], points[(leg as usize + 1) % points.len()]);
    (from, [to.x - from.x, to.y - from.y].map(f64::from))
}

impl Timetable {
    fn stretches(&self) -> u32 {
        if self.timing.flow { 1 } else { self.distances.len() as u32 - 1 }
    }

    fn legs(&self, stretch: u32) -> Range<usize> {
        let first = stretch as usize;
        if self.timing.flow { 0..self.distances.len() - 1 } else { first..first + 1 }
    }

    fn length(&self, stretch: u32) -> u64 {
        let legs = self.legs(stretch);
        self.distances[legs.end] - self.distances[legs.start]
    }

    /// The count at the far end of a stretch.
    fn span(&self, stretch: u32) -> u64 {
        if self.timing.ease { WHOLE_TIME } else { self.length(stretch) }
    }

    /// What one tick adds to the count. `speed` is not 0.
    fn stride(&self, stretch: u32, speed: f32) -> u64 {
        let step = (f64::from(speed) * PIXEL) as u64;
        if self.timing.ease {
            WHOLE_TIME.div_ceil(self.length(stretch).div_ceil(step))
        } else {
            step
        }
    }
}

impl Timed {
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// `None` if the cursor is not on this path.
    pub fn at(&self, cursor: Cursor) -> Option<Self> {
        let fits = cursor.stretch < self.table.stretches()
            && cursor.along <= self.table.span(cursor.stretch)
            && cursor.waiting <= self.table.timing.wait;
        fits.then(|| Self { cursor, ..self.clone() })
    }

    /// The leg that it is on, its distance along that, and the leg's length, in pixels.
    pub fn progress(&self) -> (u32, f64, f64) {
        let (Cursor { stretch, along, .. }, table) = (self.cursor, &*self.table);
        let covered = if table.timing.ease {
            let time = along as f64 / WHOLE_TIME as f64;
            table.length(stretch) as f64 * (time * time * (3.0 - 2.0 * time)).min(1.0)
        } else {
            along as f64
        };
        let legs = table.legs(stretch);
        let starts = &table.distances[legs.clone()];
        let from_stretch = |distance: u64| (distance - starts[0]) as f64;
        let leg = legs.start + starts.partition_point(|&it| from_stretch(it) <= covered) - 1;
        let [start, end] = [leg, leg + 1].map(|it| from_stretch(table.distances[it]));
        (leg as u32, (covered - start) / PIXEL, (end - start) / PIXEL)
    }

    /// Where it is, on a grid of `unit`.
    #[inline(never)]
    pub fn place(&self, points: &[Vec2], unit: f32) -> Vec2 {
        let (leg, distance, length) = self.progress();
        let (from, way) = leg_of(points, leg);
        let snap = |it: f64| (it / f64::from(unit)).round_ties_even() as f32 * unit;
        from + way.map(|it| snap(it * (distance / length))).into()
    }

    /// Whether it is at the end where a path that goes once stops.
    pub fn is_finished(&self, mode: PathMode, control: PathControl) -> bool {
        let backward = control.was_backward;
        mode == PathMode::Once
            && backward == control.reversed
            && self.has_ended_stretch(backward)
            && self.is_on_last_stretch(backward)
    }

    fn has_ended_stretch(&self, backward: bool) -> bool {
        self.cursor.along == if backward { 0 } else { self.table.span(self.cursor.stretch) }
    }

    fn is_on_last_stretch(&self, backward: bool) -> bool {
        self.cursor.stretch == if backward { 0 } else { self.table.stretches() - 1 }
    }

    /// Lets one tick pass. This and `place` stay out of the loop that moves plain platforms.
    #[inline(never)]
    pub fn step(&mut self, mode: PathMode, control: &mut PathControl) {
        self.before = (self.cursor, control.was_backward);
        if control.paused {
            return;
        }
        if self.cursor.waiting > 0 {
            self.cursor.waiting -= 1;
        } else if control.speed > 0.0 && !self.is_finished(mode, *control) {
            if self.table.timing.never_stops() && mode != PathMode::Once {
                self.go_round(mode, control);
            } else {
                self.go_toward_a_stop(mode, control);
            }
        }
    }

    /// Takes back this tick's step.
    pub fn hold_back(&mut self, control: &mut PathControl, turns_round: bool) {
        (self.cursor, control.was_backward) = self.before;
        control.was_backward ^= turns_round;
    }

    /// To a path that goes to and fro, a lap is the way there and the way back.
    fn go_round(&mut self, mode: PathMode, control: &mut PathControl) {
        let (span, stride) = (self.table.span(0), self.table.stride(0, control.speed));
        let (along, backward) = (&mut self.cursor.along, &mut control.was_backward);
        if mode == PathMode::Loop {
            *along = (*along + if *backward { span - stride % span } else { stride }) % span;
        } else {
            let lap = 2 * span;
            let done = (if *backward { lap - *along } else { *along } + stride) % lap;
            (*along, *backward) = (done.min(lap - done), done > span);
        }
    }

    fn go_toward_a_stop(&mut self, mode: PathMode, control: &mut PathControl) {
        if self.has_ended_stretch(control.was_backward) {
            self.start_next_stretch(mode, &mut control.was_backward);
        }
        let Cursor { stretch, along, .. } = self.cursor;
        let stride = self.table.stride(stretch, control.speed);
        self.cursor.along = match control.was_backward {
            true => along.saturating_sub(stride),
            false => (along + stride).min(self.table.span(stretch)),
        };
        if self.has_ended_stretch(control.was_backward) && !self.is_finished(mode, *control) {
            self.cursor.waiting = self.table.timing.wait;
        }
    }

    fn start_next_stretch(&mut self, mode: PathMode, backward: &mut bool) {
        if mode != PathMode::Loop && self.is_on_last_stretch(*backward) {
            *backward ^= true;
            return;
        }
        let count = self.table.stretches();
        let stretch = (self.cursor.stretch + if *backward { count - 1 } else { 1 }) % count;
        let along = if *backward { self.table.span(stretch) } else { 0 };
        self.cursor = Cursor { stretch, along, waiting: 0 };
    }
}
