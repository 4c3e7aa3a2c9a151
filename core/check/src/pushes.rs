//! What explains a leg while platforms and crates move.

use surefoot::{LegKind, ObstacleKind};

use crate::chain::can_move;
use crate::escape;
use crate::geometry::{AXES, Bounds, CONTACT, DOWN, Point, UP, is_in_cone, point};
use crate::pair::{Face, Pair};
use crate::path::{CRATES, Leg, Moment, PLATFORMS};
use crate::stage::{Contact, GRADIENT_ROUNDING, Probe, Shifts, Stage};
use crate::thing::{Body, Thing};
use crate::violation::{Fault, Objection, Verdict, require};

/// Where along a steady leg its velocity is judged. Two things in steady motion that touch at two
/// times touch in between.
const SAMPLES: [f64; 3] = [1.0 / 1024.0, 0.5, 1023.0 / 1024.0];

/// In a sharp wedge, the nearest free place on the grid may be this many units away.
const WEDGE_UNITS: f64 = 256.0;

pub fn judge(stage: &Stage, thing: &Thing, body: &Body, leg: &Leg) -> Verdict {
    let explained = match leg.kind {
        LegKind::Steady => is_given_way(stage, thing, body, leg),
        LegKind::Step => is_step(stage, thing, leg, CONTACT),
        LegKind::Slip => return slip(stage, thing, leg),
        LegKind::Escape => return escape::judge(stage, thing, leg),
        LegKind::Displaced => is_displaced(stage, thing, leg),
        LegKind::Snap => {
            let is_ground_check = leg.ends == CRATES + 1.0 && !thing.is_player();
            is_snap(stage, thing, leg, if is_ground_check { stage.snap_distance } else { 0.0 })
        }
        LegKind::Round => is_rounding(stage, thing, leg),
        _ => false,
    };
    require(explained, Fault::TooFar)
}

/// Its velocity differs from the one that it would have alone only by pushes from what it touches.
fn is_given_way(stage: &Stage, thing: &Thing, body: &Body, leg: &Leg) -> bool {
    let duration = leg.ends - leg.begins;
    SAMPLES.into_iter().all(|share| {
        let time = leg.begins + duration * share;
        let needed = |wish: Bounds| {
            let alone = Bounds { min: wish.min * duration, max: wish.max * duration };
            (-alone).shifted(leg.motion()).grown(CONTACT)
        };
        let needs: Vec<_> = wishes(stage, thing, body, time).into_iter().map(needed).collect();
        needs.iter().any(|need| need.contains(Bounds::ZERO)) || {
            let probe = Probe::new(thing, leg.from.toward(leg.to, share));
            let pushes = push_directions(stage, &stage.contacts(probe, Moment::After(time), 0.0));
            needs.iter().any(|&need| is_in_cone(need, &pushes))
        }
    })
}

/// The velocities that a body may have at `time` if it touches nothing.
fn wishes(stage: &Stage, thing: &Thing, body: &Body, time: f64) -> Vec<Bounds> {
    let begins = if time < CRATES { PLATFORMS } else { CRATES };
    let probe_at = |moment| Probe::new(thing, thing.path.place(moment));
    let grounds_at = |moment| {
        let contacts = stage.contacts(probe_at(moment), moment, stage.skin).into_iter();
        contacts.filter(|contact| contact.normal.y < 0.0).map(|contact| contact.other)
    };
    let start = Moment::Before(begins);
    let is_in_touch = |support: &&Thing| {
        let reach = if support.body.is_some() { 0.0 } else { stage.skin_below };
        let bounds = Bounds::new(support.path.place(start), support.size());
        thing.meets(support) && bounds.touches(probe_at(start).bounds().grown(reach))
    };
    // A solid body may rest on another that does not carry it.
    let carries = |it: &&Thing| {
        let (ours, theirs) = (probe_at(start).bounds(), it.bounds_at(start));
        let stands =
            ours.max.y == theirs.min.y && ours.min.x < theirs.max.x && theirs.min.x < ours.max.x;
        let is_seen = it.surface.layers & body.mask != 0;
        if it.is_player() {
            stands && it.is_solid_body() && is_seen
        } else {
            is_seen || !thing.is_player()
        }
    };
    let support = body.carrier.and_then(|id| stage.mover(id)).filter(is_in_touch).filter(carries);
    let carry = support.map_or(Point::ZERO, |it| it.path.velocity(time));
    if begins == PLATFORMS {
        let Some(turn) = support.and_then(|it| it.turn.as_deref()) else {
            return vec![Bounds::at(carry)];
        };
        // It goes as some point of the platform within its box does, and the point of contact may roll.
        let carried = turn.carry(1.0);
        let shifts = thing.bounds.corners().map(|corner| carried(corner) - corner);
        let roll = turn.radians.abs() * thing.size().length() + 2.0 * stage.skin_below;
        return vec![Bounds::around(&shifts).grown(roll), Bounds::ZERO];
    }

    // A push from below may have given it another support since the tick began.
    let mut carries: Vec<_> = grounds_at(start).map(|it| it.path.velocity(time)).collect();
    let is_caught = !carries.is_empty();
    carries.push(carry);
    let mut own = Bounds::ZERO;
    if thing.is(ObstacleKind::Crate) {
        // One that began the tick rising may have been caught since, and fall from rest.
        let from_rest = Bounds::at(point(0.0, if is_caught { stage.crate_gravity } else { 0.0 }));
        own = stage.crate_pushes + Bounds::up_to(point(body.throw, body.intent.y)).union(from_rest);
        let first = grounds_at(Moment::Before(PLATFORMS)).filter(|it| Some(it.id) == body.support);
        carries.extend(first.map(|it| carry + point(it.surface.conveyor.into(), 0.0)));
    }
    carries.into_iter().map(|carry| own.shifted(carry)).collect()
}

/// The ways in which these faces can change a velocity.
fn push_directions(stage: &Stage, contacts: &[Contact]) -> Vec<Point> {
    let is_blocked = contacts.iter().any(|contact| contact.normal != contacts[0].normal);
    let mut directions = Vec::new();
    for &Contact { other, normal } in contacts {
        let (run, rise) = (normal.x.abs(), -normal.y);
        let is_steep = rise > 0.0 && stage.is_steep(normal);
        let is_wall = is_steep && run >= rise * (1.0 - GRADIENT_ROUNDING);
        let ways = [
            (stage.is_walkable(normal), UP),
            (!other.is_solid(), other.face()),
            (stage.is_walkable(normal), DOWN),
            (is_wall, point(normal.x.signum(), 0.0)),
            (is_blocked || rise <= 0.0 || is_steep && run <= rise, normal),
        ];
        for (applies, way) in ways {
            if applies && !directions.contains(&way) {
                directions.push(way);
            }
        }
    }
    directions
}

/// It goes straight up, by at most `step_height`, from a face that is too steep to walk on. It ends above the
/// top of that thing, or of another which that face leads to.
pub fn is_step<'a>(stage: &Stage<'a>, thing: &'a Thing, leg: &Leg, skin: f64) -> bool {
    let (probe, rise) = (Probe { thing, at: leg.from, size: leg.size }, -leg.motion().y);
    let around = probe.bounds().grown(stage.step_height + stage.skin + skin);
    let near = stage.near(thing, around, leg.ends);
    // A capsule takes steps as its box does.
    let as_box = |other: &'a Thing| {
        let mut pair = probe.against(other, Moment::After(leg.ends));
        let tolerance = skin + stage.tolerance(&pair);
        pair.radius = 0.0;
        (pair, tolerance)
    };
    // The directions in which the engine may take a turning face to look.
    let leanings = |pair: &Pair, face: &Face| {
        let (normal, twist) = (face.normal, stage.twist(pair));
        let axes = AXES.into_iter().filter(move |&axis| (axis - normal).length() <= twist);
        [-twist, 0.0, twist].map(|by| normal + normal.normal() * by).into_iter().chain(axes)
    };
    // The top is at most `run` ahead, and a turning one's error grows with that.
    let is_top = |other: &'a Thing, place: Point, run: f64| {
        let (pair, _) = as_box(other);
        let turn = other.turn.as_deref().filter(|_| pair.error > 0.0);
        let span = thing.swept().size().length() + run;
        let skin = skin + turn.map_or(0.0, |it| it.error(span) + stage.skin);
        let is_walkable = |top| leanings(&pair, top).any(|it| stage.is_walkable(it));
        pair.gap(leg.from - place, UP) < skin
            && pair.faces(leg.to - place, skin).iter().any(is_walkable)
    };
    let is_edge = |other: &'a Thing, place: Point| {
        let (pair, tolerance) = as_box(other);
        let leads_up = |side: &Face| {
            let run = rise * (side.normal.y / side.normal.x).abs();
            let is_beyond = |&it: &&'a Thing| {
                let (pair, place) = (as_box(it).0, it.path.place(Moment::After(leg.ends)));
                let ahead = pair.gap(leg.from - place, point(side.normal.x.signum(), 0.0));
                (-tolerance..=run + tolerance).contains(&ahead)
                    && pair.gap(leg.from - place, UP) < 0.0
                    && is_top(it, place, run)
            };
            leanings(&pair, side).any(|it| stage.is_steep(it))
                && (is_top(other, place, run) || side.normal.y < 0.0 && near.iter().any(is_beyond))
        };
        pair.separation(leg.from - place).gap <= tolerance
            && pair.faces(leg.from - place, tolerance).iter().any(leads_up)
    };
    leg.motion().x == 0.0
        && (0.0..=stage.step_height + skin).contains(&rise)
        && near.iter().any(|other| other.path.places(leg.ends).any(|place| is_edge(other, place)))
}

/// It goes straight down, by at most `reach` and the skin, onto something.
pub fn is_snap(stage: &Stage, thing: &Thing, leg: &Leg, reach: f64) -> bool {
    let probe = Probe { thing, at: leg.to, size: leg.size };
    leg.motion().x == 0.0
        && (0.0..=reach + stage.skin_below).contains(&leg.motion().y)
        && contacts_at(stage, probe, leg.ends, stage.skin).any(|contact| contact.normal.y < 0.0)
}

/// It goes at most `step_height`, along an axis or a face that it touches, and had no other motion.
fn slip(stage: &Stage, thing: &Thing, leg: &Leg) -> Verdict {
    let (probe, motion) = (Probe::new(thing, leg.from), leg.motion());
    let is_along_a_face = || {
        let runs_along =
            |it: Contact| it.other.turn.is_some() || it.normal.dot(motion).abs() <= stage.skin;
        contacts_at(stage, probe, leg.ends, 0.0).any(runs_along)
    };
    let is_short = motion.extent() <= stage.step_height + CONTACT;
    require(is_short && (!motion.is_slanted() || is_along_a_face()), Fault::TooFar)?;
    for moment in Moment::both(leg.ends) {
        if !can_move(stage, probe, moment, (&Shifts::new(), &[]), |_| {})? {
            return Ok(());
        }
    }
    Err(if is_near_turn(stage, probe, leg.ends) {
        Objection::Abstention
    } else {
        Fault::TooFar.into()
    })
}

/// It ends just ahead of a body that moved toward it at that moment.
fn is_displaced(stage: &Stage, thing: &Thing, leg: &Leg) -> bool {
    let pushes = |contact: Contact| {
        let mut legs = contact.other.path.ending(leg.ends, leg.ends).iter();
        contact.normal.dot(leg.motion()) > 0.0
            && legs.any(|it| !it.takes_time() && it.motion().dot(contact.normal) > 0.0)
    };
    !leg.motion().is_slanted()
        && contacts_at(stage, Probe::new(thing, leg.to), leg.ends, 0.0).any(pushes)
}

/// At the end of a phase it goes less than a unit, unless slanted faces or other bodies are in the way.
fn is_rounding(stage: &Stage, thing: &Thing, leg: &Leg) -> bool {
    let units = leg.motion().extent() / stage.unit;
    let is_hemmed_in = || {
        let mut contacts = contacts_at(stage, Probe::new(thing, leg.to), leg.ends, stage.skin);
        contacts.any(|contact| contact.normal.is_slanted() || contact.other.body.is_some())
    };
    leg.ends % CRATES == 1.0 && (units <= 1.0 || units <= WEDGE_UNITS + 1.0 && is_hemmed_in())
}

/// The faces within `reach` of a body, at any of the places that others have at `time`.
pub fn contacts_at<'a>(
    stage: &Stage<'a>,
    probe: Probe<'a>,
    time: f64,
    reach: f64,
) -> impl Iterator<Item = Contact<'a>> {
    let near = stage.near(probe.thing, probe.bounds().grown(reach + stage.skin), time);
    near.into_iter().flat_map(move |other| {
        other
            .path
            .places(time)
            .flat_map(move |place| stage.touched(probe, (other, Moment::After(time)), place, reach))
    })
}

/// Whether a body is within a step of a platform that is turning.
pub fn is_near_turn(stage: &Stage, probe: Probe, time: f64) -> bool {
    time < 1.0
        && contacts_at(stage, probe, time, stage.step_height).any(|it| it.other.turn.is_some())
}
