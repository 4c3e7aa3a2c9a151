//! Where a thing is at each moment of a tick.
//!
//! The three phases share one clock. They begin at 0, 2 and 4, and each lasts 1, so the end of one
//! is never mistaken for the start of the next.

use surefoot::{LegKind, Phase};

use crate::geometry::Point;

pub const PLATFORMS: f64 = 0.0;
pub const CRATES: f64 = 2.0;
pub const PLAYERS: f64 = 4.0;
pub const END: f64 = 5.0;

pub fn clock(phase: Phase, time: f64) -> f64 {
    match phase {
        Phase::Platforms => PLATFORMS + time,
        Phase::Crates => CRATES + time,
        _ => PLAYERS + time,
    }
}

/// A straight part of a path.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub kind: LegKind,
    pub begins: f64,
    pub ends: f64,
    pub from: Point,
    pub to: Point,
    /// The size of the thing at its end.
    pub size: Point,
    /// Its place in the log, from 1; or 0 if it is not there.
    pub number: u32,
}

impl Leg {
    pub fn motion(&self) -> Point {
        self.to - self.from
    }

    pub fn takes_time(&self) -> bool {
        self.ends > self.begins
    }

    pub fn place(&self, time: f64) -> Point {
        self.from.toward(self.to, (time - self.begins) / (self.ends - self.begins))
    }
}

/// Steps and slips take no time, so a body can have several places at one time.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    /// Before the steps and slips of this time.
    Before(f64),
    /// After them.
    After(f64),
    /// At time 0, just before the leg with this number. Bodies leave obstacles one after another.
    Escaping(u32),
}

impl Moment {
    pub fn both(time: f64) -> [Self; 2] {
        [Self::Before(time), Self::After(time)]
    }

    pub fn time(self) -> f64 {
        match self {
            Self::Before(time) | Self::After(time) => time,
            Self::Escaping(_) => 0.0,
        }
    }
}

/// The legs of a top-left corner, in order.
pub struct Path {
    start: Point,
    pub legs: Vec<Leg>,
}

impl Path {
    pub fn new(start: Point) -> Self {
        Self { start, legs: Vec::new() }
    }

    pub fn end(&self) -> Point {
        self.legs.last().map_or(self.start, |leg| leg.to)
    }

    pub fn end_time(&self) -> f64 {
        self.legs.last().map_or(0.0, |leg| leg.ends)
    }

    /// Adds a leg that ends at `time`. A steady one began when the last ended, or with its phase.
    pub fn push(&mut self, kind: LegKind, time: f64, to: Point, size: Point) {
        let steady = kind == LegKind::Steady;
        let phase = if time < CRATES { PLATFORMS } else { CRATES };
        self.rest_until(if steady { phase } else { time }, size);
        let begins = if steady { self.end_time().max(phase) } else { time };
        self.legs.push(Leg { kind, begins, ends: time, from: self.end(), to, size, number: 0 });
    }

    /// The log leaves out the time that a body stays still, but that has to be judged too.
    pub fn rest_until(&mut self, time: f64, size: Point) {
        for phase in [PLATFORMS, CRATES] {
            let (begins, ends, at) =
                (self.end_time().max(phase), time.min(phase + 1.0), self.end());
            if begins < ends {
                self.legs.push(Leg {
                    kind: LegKind::Steady,
                    begins,
                    ends,
                    from: at,
                    to: at,
                    size,
                    number: 0,
                });
            }
        }
    }

    /// The legs that end from `first` to `last`, both included.
    pub fn ending(&self, first: f64, last: f64) -> &[Leg] {
        let legs = &self.legs[self.legs.partition_point(|leg| leg.ends < first)..];
        &legs[..legs.partition_point(|leg| leg.ends <= last)]
    }

    pub fn place(&self, moment: Moment) -> Point {
        let done = self.legs.partition_point(|leg| match moment {
            Moment::Before(time) => leg.ends <= time && leg.begins < time,
            Moment::After(time) => leg.ends <= time,
            Moment::Escaping(number) => leg.ends == 0.0 && leg.number < number,
        });
        match self.legs.get(done) {
            Some(leg) if leg.begins < moment.time() => leg.place(moment.time()),
            Some(leg) => leg.from,
            None => self.end(),
        }
    }

    /// All its places at `time`.
    pub fn places(&self, time: f64) -> impl Iterator<Item = Point> {
        self.ending(time, time).iter().map(|leg| leg.to).chain([self.place(Moment::Before(time))])
    }

    /// Just after `time`.
    pub fn velocity(&self, time: f64) -> Point {
        match self.legs.get(self.legs.partition_point(|leg| leg.ends <= time)) {
            Some(leg) if leg.begins <= time => leg.motion() * (1.0 / (leg.ends - leg.begins)),
            _ => Point::ZERO,
        }
    }
}
