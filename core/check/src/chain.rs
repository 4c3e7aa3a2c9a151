//! Whether contacts allow any velocity, for one body or a chain of them.
//!
//! Each body has a convex polygon of allowed velocities, which each contact with an obstacle clips.
//! Bodies meet each other along an axis, so one passes its least speed that way on to the next,
//! until a polygon is empty or nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use crate::geometry::{Bounds, Point, edges, least};
use crate::path::Moment;
use crate::stage::{Contact, Probe, Shifts, Stage};
use crate::thing::Thing;
use crate::violation::{Objection, Subject};

/// In px/tick. Only faces that are all but parallel need more to squeeze a body out.
const TOP_SPEED: f64 = 1_048_576.0;

/// In px/tick: above the rounding of `TOP_SPEED`, so that an exact fit stays room.
const SLACK: f64 = 1e-8;

/// A loop of bodies among slanted faces can go on shrinking for ever. This many visits for each
/// contact is far more than any other chain takes.
const VISITS_PER_CONTACT: usize = 64;

/// The most bodies that are followed from one slip, so that many slips in one pile stay cheap.
const MAX_BODIES: usize = 512;

/// A contact, as a limit on the velocity of `body`.
#[derive(Clone, Copy)]
pub struct Limit {
    pub body: Subject,
    pub normal: Point,
    pub by: Side,
}

/// The other side of a contact.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// An obstacle with this velocity.
    Moving(Point),
    /// A body that gives way if it can.
    Body(Subject),
}

impl Limit {
    /// A face that turns comes on as fast as it may do anywhere near the body.
    pub fn new(body: &Thing, Contact { other, normal }: Contact, time: f64) -> Self {
        let moving = || match other.turn.as_deref().filter(|_| time < 1.0) {
            None => Side::Moving(other.path.velocity(time)),
            Some(turn) => {
                let corners = body.bounds_at(Moment::After(time)).corners();
                let fastest = corners
                    .map(|it| turn.velocity(it, time).dot(normal))
                    .into_iter()
                    .fold(f64::MIN, f64::max);
                Side::Moving(
                    normal * (fastest + turn.error(body.swept().size().length()) * turn.steps()),
                )
            }
        };
        Self {
            body: body.id,
            normal,
            by: if other.body.is_some() { Side::Body(other.id) } else { moving() },
        }
    }
}

pub fn allow_motion(limits: &[Limit]) -> Result<bool, Objection> {
    allow_motion_within(TOP_SPEED, limits)
}

/// The same, however sharp a wedge must squeeze a body out.
pub fn allow_any_motion(limits: &[Limit]) -> Result<bool, Objection> {
    Ok(allow_motion(limits)? || allow_motion_within(32.0 * TOP_SPEED, limits)?)
}

fn allow_motion_within(speed: f64, limits: &[Limit]) -> Result<bool, Objection> {
    let anything = || Vec::from(Bounds::ZERO.grown(speed).corners());
    let mut allowed = BTreeMap::new();
    let mut ahead = BTreeMap::<_, Vec<_>>::new();
    for &Limit { body, normal, by } in limits {
        let velocities = allowed.entry(body).or_insert_with(anything);
        match by {
            Side::Moving(velocity) => _ = clip(velocities, normal, velocity.dot(normal)),
            Side::Body(other) => {
                allowed.entry(other).or_insert_with(anything);
                ahead.entry(other).or_default().push((body, normal));
                ahead.entry(body).or_default().push((other, -normal));
            }
        }
    }
    let mut open: Vec<Subject> = allowed.keys().copied().collect();
    for _ in 0..=VISITS_PER_CONTACT * limits.len() {
        let Some(body) = open.pop() else { return Ok(true) };
        if allowed[&body].is_empty() {
            return Ok(false);
        }
        for &(next, normal) in ahead.get(&body).into_iter().flatten() {
            let speed = least(&allowed[&body], normal);
            if allowed.get_mut(&next).is_some_and(|velocities| clip(velocities, normal, speed)) {
                open.push(next);
            }
        }
    }
    Err(Objection::Abstention)
}

/// Keeps the velocities of at least `speed` along `normal`. Returns whether any were lost.
fn clip(velocities: &mut Vec<Point>, normal: Point, speed: f64) -> bool {
    if least(velocities, normal) >= speed - 2.0 * SLACK {
        return false;
    }
    let mut kept = Vec::new();
    for (from, to) in edges(velocities) {
        let [first, last] = [from, to].map(|end| end.dot(normal) - speed + SLACK);
        kept.extend((first >= 0.0).then_some(from));
        if (first >= 0.0) != (last >= 0.0) {
            kept.push(from.toward(to, first / (first - last)));
        }
    }
    *velocities = kept;
    true
}

/// Whether `first`, and the bodies that it touches directly or through others, have any motion
/// when they are moved by `shifts` and also keep to the `known` limits. `holding` picks which of one
/// thing's contacts with a body count.
pub fn can_move<'a>(
    stage: &Stage<'a>,
    first: Probe<'a>,
    moment: Moment,
    (shifts, known): (&Shifts, &[Limit]),
    holding: impl Fn(&mut Vec<Contact>),
) -> Result<bool, Objection> {
    let shift = |id| shifts.get(&id).copied().unwrap_or_default();
    let reach = stage.skin + shifts.values().map(|shift| shift.extent()).fold(0.0, f64::max);
    let mut found = vec![Probe { at: first.at + shift(first.thing.id), ..first }];
    let (mut seen, mut limits) = (BTreeSet::from([first.thing.id]), known.to_vec());
    for index in 0..MAX_BODIES {
        let probe = found[index];
        for other in stage.near(probe.thing, probe.bounds().grown(reach), moment.time()) {
            let is_first = other.id == first.thing.id;
            let place =
                if is_first { found[0].at } else { other.path.place(moment) + shift(other.id) };
            let mut contacts = stage.touched(probe, (other, moment), place, 0.0);
            holding(&mut contacts);
            if other.body.is_some() && !contacts.is_empty() && seen.insert(other.id) {
                found.push(Probe::new(other, place));
            }
            limits.extend(contacts.iter().map(|&it| Limit::new(probe.thing, it, moment.time())));
        }
        let is_last = index + 1 == found.len();
        if is_last || (index + 1).is_power_of_two() {
            let moves = allow_motion(&limits)?;
            if is_last || !moves {
                return Ok(moves);
            }
        }
    }
    Err(Objection::Abstention)
}
