//! Never through: no leg of a path cuts anything that should stop it.

use surefoot::{EventKind, LegKind, ObstacleId, ObstacleKind};

use crate::chain::{Limit, Side, allow_motion};
use crate::escape::Appeared;
use crate::geometry::{Bounds, CONTACT, INSIDE, Point, TOUCH};
use crate::pair::{Face, Pair};
use crate::path::{Leg, Moment, PLAYERS};
use crate::stage::{Probe, Stage};
use crate::thing::{Body, Thing};
use crate::violation::{Fault, Objection, Verdict, require};

pub fn judge(stage: &Stage, thing: &Thing, body: &Body, leg: &Leg) -> Verdict {
    let is_resize = matches!(leg.kind, LegKind::Resize(_));
    let from = if is_resize { leg.to } else { leg.from };
    let probe = Probe { thing, at: from, size: leg.size };
    let way = (probe.bounds() + Bounds::up_to(leg.to - from)).grown(-CONTACT / 2.0);
    let appeared = (leg.ends == 0.0).then(|| Appeared::on(stage, probe, Moment::Before(0.0)));
    // Bodies that overlap may be displaced together, and the log has their legs one after another.
    let overlaps = |other: &Thing| {
        let pair = probe.against_start(other);
        other.body.is_some() && other.path.places(0.0).any(|place| pair.overlaps(from - place))
    };
    let holds_one_ways = match leg.kind {
        LegKind::Slip | LegKind::Displaced | LegKind::Drop => false,
        LegKind::Move | LegKind::Follow => !body.passes_one_ways,
        _ => true,
    };
    let holds_sided = !matches!(leg.kind, LegKind::Slip | LegKind::Displaced);

    // Each player's own legs cover the time that it spends among crates.
    let find =
        if leg.takes_time() && !thing.is_player() { Stage::obstacles_near } else { Stage::near };
    for other in find(stage, thing, way, leg.begins) {
        let is_left = appeared.as_ref().is_some_and(|it| it.includes(other) || overlaps(other));
        let holds = other.is_solid()
            || if other.is_solid_or_sided() { holds_sided } else { holds_one_ways };
        if other.death() <= leg.begins
            || is_left
            || !holds
            || is_in_its_row(stage, probe, other, INSIDE)
        {
            continue;
        }
        let pair = match leg.kind {
            LegKind::Escape => probe.against_start(other),
            _ => probe.against(other, Moment::After(leg.ends)),
        };
        let depth = depth(stage, &pair, leg);
        let cut = |from, to| match other.is_solid() {
            true => pair.sweep(from, to, depth),
            false => through_face(stage, other, &pair, from, to, depth),
        };
        let is_free = if leg.takes_time() && leg.begins < 1.0 && other.turn.is_some() {
            is_clear_of_turn(stage, probe, leg, other)?
        } else if leg.takes_time() {
            let mut is_free = true;
            for [begins, ends] in spans(leg, other) {
                let from = leg.place(begins) - other.path.place(Moment::After(begins));
                let to = leg.place(ends) - other.path.place(Moment::Before(ends));
                if let Some(share) = cut(from, to) {
                    let time = begins + (ends - begins) * share;
                    let there = Probe { at: leg.place(time), ..probe };
                    is_free &= is_in_its_row(stage, there, other, depth)
                        || !other.is_solid() && is_let_go(stage, probe, leg, time)?;
                }
            }
            is_free
        } else {
            let is_clear = |place| cut(from - place, leg.to - place).is_none();
            other.path.places(leg.ends).any(is_clear)
                || leg.ends >= PLAYERS && was_below(thing, other)
        };
        // One that reached a limit was in nobody's way for the rest of that phase.
        let has_stalled = |it: &Body| it.event(EventKind::LimitReached).is_some();
        if !is_free && leg.ends < PLAYERS && other.body.as_deref().is_some_and(has_stalled) {
            return Err(Objection::Abstention);
        }
        let id = other.obstacle_id().or(thing.obstacle_id()).unwrap_or(ObstacleId::NONE);
        require(is_free, Fault::Through(id))?;
    }
    Ok(())
}

/// One-way tiles that go on with each other's side are one, and hold nobody who is more than `depth` inside it.
fn is_in_its_row(stage: &Stage, probe: Probe, tile: &Thing, depth: f64) -> bool {
    let is_entered = |it: &Thing| {
        let apart = it.bounds.min - tile.bounds.min;
        (it.id, it.surface) == (tile.id, tile.surface)
            && apart.dot(tile.face()) == 0.0
            && it.bounds.touches(tile.bounds)
            && !(it.is_polygon() || tile.is_polygon())
            && probe.against_start(it).separation(probe.at - it.bounds.min).gap < -depth
    };
    !tile.is_solid()
        && tile.is(ObstacleKind::Tiles)
        && stage.obstacles_near(probe.thing, probe.bounds(), 0.0).into_iter().any(is_entered)
}

/// Looks at a leg at moments so close that nothing can pass through the body between them. A one-way is
/// judged at the moment that the two first touch.
fn is_clear_of_turn(
    stage: &Stage,
    probe: Probe,
    leg: &Leg,
    other: &Thing,
) -> Result<bool, Objection> {
    const MAX_LOOKS: f64 = 4096.0;
    let speed = other.turn.as_ref().map_or(0.0, |turn| turn.speed());
    let travel = leg.motion().length() + speed * (leg.ends - leg.begins);
    let looks = (4.0 * travel / leg.size.x.min(leg.size.y)).ceil().clamp(1.0, MAX_LOOKS) as u32;
    let seen = |time: f64| {
        (
            probe.against(other, Moment::After(time)),
            leg.place(time) - other.path.place(Moment::After(time)),
        )
    };
    let gap_at = |time: f64| {
        let (pair, offset) = seen(time);
        (pair.separation(offset).gap, stage.tolerance(&pair))
    };
    let mut was_outside = (leg.begins == 0.0 && gap_at(0.0).0 >= 0.0).then_some(0.0);
    for look in 0..=looks {
        let time = leg.begins + (leg.ends - leg.begins) * f64::from(look) / f64::from(looks);
        let (gap, depth) = gap_at(time);
        if gap > depth {
            was_outside = Some(time);
        } else if gap < -depth && other.is_solid() {
            return Ok(false);
        } else if let Some(outside) = was_outside.take_if(|_| gap < -depth) {
            let when = |gap: f64| {
                let halve = |[outside, inside]: [f64; 2], _| match (outside + inside) / 2.0 {
                    middle if gap_at(middle).0 >= gap => [middle, inside],
                    middle => [outside, middle],
                };
                (0..32).fold([outside, time], halve)[0]
            };
            let is_held = |time: f64| {
                let ((pair, offset), depth) = (seen(time), gap_at(time).1);
                pair.faces(offset, depth).iter().all(|face| surely_holds(stage, other, &pair, face))
            };
            let touch = when(0.0);
            // The engine may have them touch as soon as they are within the tolerance.
            if is_held(when(gap_at(outside).1))
                && is_held(touch)
                && !is_let_go(stage, probe, leg, touch)?
            {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// How deep a leg may cut. A diagonal one whose end is rounded to the grid may shave a corner.
fn depth(stage: &Stage, pair: &Pair, leg: &Leg) -> f64 {
    match leg.kind {
        LegKind::Move | LegKind::Ride | LegKind::Mantle | LegKind::Round if !pair.is_boxes() => {
            stage.skin
        }
        LegKind::Move | LegKind::Ride | LegKind::Mantle if leg.motion().is_slanted() => stage.unit,
        LegKind::Round => stage.unit,
        _ => stage.tolerance(pair),
    }
}

/// The parts of a leg's time in which `other` is there and has one velocity.
fn spans(leg: &Leg, other: &Thing) -> Vec<[f64; 2]> {
    let last = leg.ends.min(other.death());
    let turns = other.path.ending(leg.begins, last).iter().map(|leg| leg.ends);
    let mut times: Vec<f64> = [leg.begins].into_iter().chain(turns).chain([last]).collect();
    times.dedup();
    times.windows(2).map(|span| [span[0], span[1]]).collect()
}

/// The share of the way at which a body enters a one-way by a face that holds, clear of that face's ends,
/// if it goes on to more than `depth`.
pub fn through_face(
    stage: &Stage,
    other: &Thing,
    pair: &Pair,
    from: Point,
    to: Point,
    depth: f64,
) -> Option<f64> {
    pair.sweep(from, to, depth)?;
    // One that begins so near a turning face may be inside the engine's.
    if pair.separation(from).gap <= if pair.error > 0.0 { depth } else { -TOUCH } {
        return None;
    }
    let share = pair.sweep(from, to, INSIDE).filter(|&share| share > 0.0)?;
    // At a grazing angle, they first touch far from where they are inside.
    let entered = pair.faces(from.toward(to, pair.sweep(from, to, 0.0)?), depth);
    entered
        .iter()
        .all(|face| {
            surely_holds(stage, other, pair, face)
                && !(other.is_solid_or_sided() && stage.is_walkable(face.normal))
        })
        .then_some(share)
}

/// Whether a face of a one-way holds, in any direction that the engine may take it to have.
fn surely_holds(stage: &Stage, other: &Thing, pair: &Pair, face: &Face) -> bool {
    let turn = face.normal.normal() * (pair.twist + stage.twist(pair));
    stage.holds(other, face.normal + turn) && stage.holds(other, face.normal - turn)
}

/// In its own move, a player is not held by a one-way that has come down past its feet.
fn was_below(thing: &Thing, other: &Thing) -> bool {
    let pair = Pair::at_start(thing, thing.size(), other);
    !other.is_solid_or_sided()
        && (other.step() != Point::ZERO || other.turn.is_some())
        && !pair.is_in_front(thing.bounds.min - other.bounds.min, other.face())
}

/// A one-way lets go of a body whose contacts, with that one, allow it no velocity.
fn is_let_go(stage: &Stage, probe: Probe, leg: &Leg, time: f64) -> Result<bool, Objection> {
    let probe = Probe { at: leg.place(time), ..probe };
    let contacts = stage.contacts(probe, Moment::After(time), 0.0);
    let limits = contacts.iter().map(|&contact| match Limit::new(probe.thing, contact, time) {
        limit @ Limit { by: Side::Body(_), .. } => {
            Limit { by: Side::Moving(contact.other.path.velocity(time)), ..limit }
        }
        limit => limit,
    });
    Ok(!allow_motion(&limits.collect::<Vec<_>>())?)
}
