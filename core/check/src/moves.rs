//! What explains the legs of a player's own move. The motion that it intended is taken from the log.

use surefoot::{Event, EventKind, LegKind};

use crate::geometry::{Bounds, CONTACT, DOWN, Point, point};
use crate::path::{END, Leg, Moment, PLAYERS};
use crate::pushes::{is_snap, is_step};
use crate::rides;
use crate::stage::{Contact, Probe, Stage};
use crate::thing::{Body, Thing};
use crate::violation::{Fault, Subject, Verdict, require};

/// The least speed at which a player climbs onto a ledge, in px/tick.
const PULL_UP_SPEED: f64 = 2.0;

pub fn judge(stage: &Stage, thing: &Thing, body: &Body) -> Verdict {
    let legs = rides::split(thing).1;
    let (mut size, mut mantled) = (thing.size(), 0.0);
    for leg in legs {
        let (motion, has) = (leg.motion(), |kind| body.event(kind).is_some());
        let explained = match leg.kind {
            LegKind::Move => true,
            LegKind::Step => is_step(stage, thing, leg, stage.skin_below),
            LegKind::Snap => is_snap(stage, thing, leg, stage.snap_distance),
            LegKind::Resize(_) => keeps_its_feet(stage, leg, size),
            LegKind::Drop => {
                let sinks = Bounds::up_to(point(0.0, 2.0 * stage.skin_below));
                has(EventKind::DroppedThrough) && sinks.contains(Bounds::at(motion))
            }
            LegKind::Duck => is_duck(stage, thing, leg),
            LegKind::Follow => follows_a_wall(stage, thing, body, legs),
            LegKind::Nudge => has(EventKind::CornerCorrected) && is_nudge(stage, thing, body, leg),
            LegKind::Catch => is_catch(stage, thing, body, leg),
            LegKind::Mantle => {
                let speed = body.tuning.climb_speed.map_or(0.0, f64::from).max(PULL_UP_SPEED);
                mantled += motion.x.abs();
                has(EventKind::ClimbedLedge)
                    && mantled <= speed + stage.skin
                    && motion.y.abs()
                        <= speed * stage.max_slope.max(1.0) + stage.snap_distance + stage.skin_below
            }
            _ => false,
        };
        require(explained, Fault::TooFar).map_err(|it| it.in_leg(leg.kind))?;
        size = leg.size;
    }
    require(spends_its_motion(stage, thing, body, legs), Fault::TooFar)
}

/// Among boxes, the swept move goes the whole of its motion on each axis, unless a face stops it,
/// and bends only where it touches one. Polygons and round heads may turn it, but add no speed.
fn spends_its_motion(stage: &Stage, thing: &Thing, body: &Body, legs: &[Leg]) -> bool {
    let mut intent = body.intent;
    if let Some(followed) = followed(legs).map(|(way, _)| way) {
        let across = (intent.x - followed.x).clamp(intent.x.min(0.0), intent.x.max(0.0));
        intent = point(across, intent.y - followed.y);
    }
    let contacts = |at, size, reach| contacts_in_moves(stage, Probe { thing, at, size }, reach);
    let may_turn = |it: &Contact| it.normal.is_slanted() || it.other.is_polygon();
    // Ground is followed at the same horizontal speed, and reached for across a gap.
    let reach = stage.snap_distance + stage.skin_below;
    let (mut done, mut spent, mut touched) = (Point::ZERO, 0.0, Vec::new());
    let (mut is_turned, mut is_direct, mut may_bend) = (false, true, true);
    let (mut at, mut size) = (legs.first().map_or(thing.path.end(), |leg| leg.from), thing.size());
    let is_at_lintel = |at, size| met_lintel(stage, thing, (body, intent), Bounds::new(at, size));
    let mut has_met_lintel = false;
    for leg in legs {
        let motion = leg.motion();
        match leg.kind {
            LegKind::Snap | LegKind::Catch | LegKind::Mantle => break,
            LegKind::Step => {
                // A step while rising is a part of that rise.
                done.y = (done.y + motion.y).max(intent.y).min(done.y);
                may_bend = true;
                touched.extend(contacts(leg.from, leg.size, stage.skin));
            }
            LegKind::Move => {
                let mut turning = contacts(leg.from, leg.size, reach);
                let met = contacts(leg.to, leg.size, stage.skin);
                turning.extend(&met);
                turning.retain(may_turn);
                let follows = motion.y.abs() <= motion.x.abs() * stage.max_slope + reach
                    && turning.iter().any(|it| it.normal.y < 0.0);
                spent +=
                    (if follows { motion.x.abs() } else { motion.length() }) - stage.skin_below;
                // One that slides back to where it began is still owed its fall.
                spent = if leg.to == legs[0].from { 0.0 } else { spent };
                done = done + motion;
                let grazed = |&at| grazes(stage, Probe { thing, at, size: leg.size }, motion);
                is_turned |=
                    !turning.is_empty() || body.round && [leg.from, leg.to].iter().any(grazed);
                is_direct &=
                    may_bend && Bounds::up_to(intent).grown(stage.skin).contains(Bounds::at(done));
                let ends_at_lintel = is_at_lintel(leg.to, leg.size);
                may_bend = !met.is_empty() || ends_at_lintel;
                has_met_lintel |= ends_at_lintel;
                touched.extend(met);
                touched.extend(contacts(leg.from, leg.size, stage.skin));
            }
            _ => {}
        }
        (at, size) = (leg.to, leg.size);
    }
    let lost = intent - done;
    if lost.extent() > CONTACT {
        // A leg that is stopped where it begins is not logged.
        touched.extend(contacts(at, size, stage.skin));
        let grazed =
            |way: Point| way != Point::ZERO && grazes(stage, Probe { thing, at, size }, way);
        is_turned |= contacts(at, size, reach).iter().any(may_turn)
            || body.round && [lost, point(lost.x, 0.0)].into_iter().any(grazed);
    }
    if is_turned || touched.iter().any(may_turn) {
        return spent <= intent.length();
    }
    let rounding = if body.round { stage.skin } else { CONTACT };
    let is_stopped = |part: Point| {
        part.extent() <= rounding || touched.iter().any(|it| it.normal.dot(part) < 0.0)
    };
    let is_nudged = body.event(EventKind::CornerCorrected).is_some();
    let has_ducked = legs.iter().any(|leg| leg.kind == LegKind::Duck);
    let settles = (-stage.skin..0.0).contains(&lost.y) && is_stopped(DOWN);
    is_direct
        && (is_nudged
            || has_ducked
            || is_stopped(point(lost.x, 0.0))
            || met_low_slot(stage, thing, body, legs))
        && (settles || is_stopped(point(0.0, lost.y)) || has_met_lintel || is_at_lintel(at, size))
}

/// A head stops a skin short of the tangent at a corner. At a grazing angle that is well before the corner.
fn grazes(stage: &Stage, probe @ Probe { thing, at, size }: Probe, heading: Point) -> bool {
    let ahead = heading * (size.x.min(size.y) / heading.length());
    let near = stage.near(thing, probe.bounds() + Bounds::up_to(ahead), PLAYERS);
    near.into_iter().filter(|it| it.body.is_none()).any(|other| {
        let (pair, offset) = (probe.against(other, Moment::After(END)), at - other.end.min);
        let share = pair.sweep(offset, offset + ahead, -stage.skin);
        // Rounding may have put the head's very top right under the corner.
        let is_at_corner = |place: Point| {
            [-stage.unit, stage.unit]
                .iter()
                .any(|&x| pair.separation(place + point(x, 0.0)).is_tangent)
        };
        share.is_some_and(|share| is_at_corner(offset + ahead * share))
    })
}

/// The faces within `reach` of a body, in any of the places that others have while players move.
pub fn contacts_in_moves<'a>(stage: &Stage<'a>, probe: Probe<'a>, reach: f64) -> Vec<Contact<'a>> {
    let near =
        stage.near(probe.thing, probe.bounds().grown(reach + stage.skin), PLAYERS).into_iter();
    let seen = near.flat_map(|other| moments(other).map(move |moment| (other, moment)));
    seen.flat_map(|it| stage.touched(probe, it, it.0.path.place(it.1), reach)).collect()
}

/// A moment for each place that a thing has while players move.
fn moments(thing: &Thing) -> impl Iterator<Item = Moment> {
    let ends = thing.path.ending(PLAYERS, END).iter().map(|leg| leg.ends);
    std::iter::once(PLAYERS).chain(ends).map(Moment::After)
}

/// Its bounds in each of those places.
fn boxes(thing: &Thing) -> impl Iterator<Item = Bounds> {
    moments(thing)
        .map(|moment| if thing.body.is_some() { thing.bounds_at(moment) } else { thing.end })
}

/// A dash goes up or down, and a head sideways, by `corner_correction`. A climber is drawn sideways
/// by up to its width, to a ladder.
fn is_nudge(stage: &Stage, thing: &Thing, body: &Body, leg: &Leg) -> bool {
    let (Point { x, y }, reach) = (leg.motion(), f64::from(body.tuning.corner_correction));
    let near = stage.near(thing, Bounds::new(leg.to, leg.size).grown(stage.skin), PLAYERS);
    let at_ladder = near.into_iter().any(|it| it.is_ladder);
    let sideways = body.intent.x.abs() + if at_ladder { reach.max(leg.size.x) } else { reach };
    y == 0.0 && x.abs() <= sideways || x == 0.0 && body.intent.y == 0.0 && y.abs() <= reach
}

/// It goes one grid unit down, flush with the side of something that is level with its feet.
fn is_duck(stage: &Stage, thing: &Thing, leg: &Leg) -> bool {
    let ours = Bounds::new(leg.from, leg.size);
    let is_far_side = |theirs: Bounds| {
        (theirs.min.x == ours.max.x || theirs.max.x == ours.min.x)
            && (0.0..=stage.step_height).contains(&(ours.max.y - theirs.min.y))
    };
    let near = stage.near(thing, ours.grown(stage.skin), PLAYERS);
    leg.motion() == point(0.0, stage.unit) && near.into_iter().flat_map(boxes).any(is_far_side)
}

/// The sum of the `Follow` legs, and the body after them.
fn followed(legs: &[Leg]) -> Option<(Point, Bounds)> {
    let follows = || legs.iter().filter(|leg| leg.kind == LegKind::Follow);
    let way = follows().fold(Point::ZERO, |way, leg| way + leg.motion());
    follows().next_back().map(|last| (way, Bounds::new(last.to, last.size)))
}

/// It goes no farther than something has moved that is within its reach, to one side.
fn follows_a_wall(stage: &Stage, thing: &Thing, body: &Body, legs: &[Leg]) -> bool {
    let Some((way, ours)) = followed(legs) else { return false };
    let now = legs.iter().find(|leg| leg.kind == LegKind::Follow).map_or(0, |leg| leg.number);
    let is_followed = |wall: &Thing| {
        let later = rides::split(wall).0.iter().filter(|leg| leg.number > now);
        let ride = later.fold(Point::ZERO, |way, leg| way + leg.motion());
        let (theirs, step) = (wall.end.shifted(-ride), wall.step() - ride);
        let gap = (theirs.min.x - ours.max.x).max(ours.min.x - theirs.max.x);
        let fall = body.intent.y - step.y;
        wall.is_solid()
            && (0.0..=body.intent.x.abs() + step.x.abs()).contains(&gap)
            && theirs.min.y <= ours.max.y + fall.max(0.0)
            && theirs.max.y >= ours.min.y + fall.min(0.0)
            && Bounds::up_to(step).contains(Bounds::at(way))
    };
    let near = stage.near(thing, thing.swept().grown(body.intent.extent() + stage.skin), PLAYERS);
    body.intent.x != 0.0 && near.into_iter().any(is_followed)
}

/// A rising capsule ended with its box flush under a lintel, and over a sill.
fn met_lintel(stage: &Stage, thing: &Thing, (body, intent): (&Body, Point), end: Bounds) -> bool {
    let may_meet = body.round && intent.y < 0.0;
    if !may_meet {
        return false;
    }
    let near = stage.near(thing, end.grown(end.size().y + intent.y.abs()), PLAYERS);
    let in_line = |it: &Bounds| it.min.x <= end.max.x && it.max.x >= end.min.x;
    let solids = || near.iter().filter(|it| it.is_solid()).flat_map(|it| boxes(it)).filter(in_line);
    solids().any(|lintel| lintel.max.y == end.min.y) && solids().any(|sill| sill.min.y >= end.max.y)
}

/// A capsule ended flush with the side of a sill that it passed, and on which its box has no room.
fn met_low_slot(stage: &Stage, thing: &Thing, body: &Body, legs: &[Leg]) -> bool {
    let (end, heading) =
        (legs.last().map_or(thing.end, |it| Bounds::new(it.to, it.size)), body.intent.x.signum());
    let near = stage.near(thing, end.grown(end.size().y + body.intent.y.abs()), PLAYERS);
    let solids = || near.iter().filter(|it| it.is_solid()).flat_map(|it| boxes(it));
    let is_low = |sill: Bounds| {
        let side = if heading > 0.0 { sill.min.x - end.max.x } else { end.min.x - sill.max.x };
        let on_sill = end.shifted(point(heading * stage.unit, sill.min.y - end.max.y));
        side == 0.0 && solids().any(|other| other.touches(on_sill.grown(-CONTACT)))
    };
    body.round && solids().any(is_low)
}

/// A new collider keeps its centre and its feet, except as a slope lifts it or lets it down.
fn keeps_its_feet(stage: &Stage, leg: &Leg, old: Point) -> bool {
    let growth = leg.size - old;
    let feet = leg.motion() + point(growth.x / 2.0, growth.y);
    let slope = growth.x.abs() / 2.0 * stage.max_slope + 2.0 * stage.skin_below;
    feet.x.abs() <= stage.unit && feet.y.abs() <= if growth.x == 0.0 { 0.0 } else { slope }
}

/// It goes back to a ledge by no more than it passed the ledge by in this tick.
fn is_catch(stage: &Stage, thing: &Thing, body: &Body, leg: &Leg) -> bool {
    let named =
        |it: &Event| it.obstacle.map(Subject::Obstacle).or(it.other_player.map(Subject::Player));
    let Some(ledge) = body.event(EventKind::GrabbedLedge).and_then(named) else { return false };
    let centre = thing.bounds.centre();
    let step = |it: &Thing| {
        it.turn.as_ref().map_or(it.path.place(Moment::After(leg.ends)) - it.bounds.min, |turn| {
            // The engine rounds this to the grid, maybe upward.
            turn.carry(1.0)(centre) - centre - point(0.0, stage.unit / 2.0)
        })
    };
    // A player's new collider moves its corner, but takes its top past a head only if that rises.
    let resizing = |it: &Thing| {
        let legs = it.path.legs.iter().filter(|leg| matches!(leg.kind, LegKind::Resize(_)));
        let earlier = legs.filter(|it| it.number < leg.number);
        let shift = earlier.fold(Point::ZERO, |way, it| way + it.motion());
        point(shift.x, shift.y.max(0.0))
    };
    let ledge_step = stage.mover(ledge).map_or(Point::ZERO, |it| step(it) - resizing(it));
    let growth = leg.size - thing.size();
    let passed = leg.from + point(growth.x / 2.0, growth.y) - thing.bounds.min - ledge_step;
    let radius = if body.round { leg.size.x.min(leg.size.y) / 2.0 } else { 0.0 };
    let Point { x, y } = leg.motion();
    x.abs() <= passed.x.abs() + radius + stage.skin_below && (y == 0.0 || y < 0.0 && -y <= passed.y)
}
