//! Never through: no leg of a path cuts anything that should stop it.

use surefoot::LegKind;

use crate::chain::{Limit, Side, allow_motion};
use crate::escape::Appeared;
use crate::geometry::{Bounds, CONTACT, INSIDE, Point};
use crate::pair::Pair;
use crate::path::{Leg, Moment, PLAYERS};
use crate::stage::{Probe, Stage};
use crate::thing::{Body, Thing};
use crate::violation::{Fault, Objection, Verdict, require};

pub fn judge(stage: &Stage, thing: &Thing, body: &Body, leg: &Leg) -> Verdict {
    let is_resize = matches!(leg.kind, LegKind::Resize(_));
    let from = if is_resize { leg.to } else { leg.from };
    let probe = Probe { thing, at: from, size: leg.size };
    let way = (probe.bounds() + Bounds::up_to(leg.to - from)).grown(-CONTACT / 2.0);
    let appeared = (leg.ends == 0.0)
        .then(|| Moment::both(0.0).map(|moment| Appeared::on(stage, probe, moment)));
    let holds_one_ways = match leg.kind {
        LegKind::Slip | LegKind::Displaced | LegKind::Drop => false,
        LegKind::Move | LegKind::Follow => !body.passes_one_ways,
        _ => true,
    };

    // Each player's own legs cover the time that it spends among crates.
    let find = if leg.takes_time() { Stage::obstacles_near } else { Stage::near };
    for other in find(stage, thing, way, leg.begins) {
        let is_left = appeared.iter().flatten().any(|it| it.includes(other));
        if other.death() <= leg.begins || is_left || !(other.is_solid() || holds_one_ways) {
            continue;
        }
        let pair = probe.against(other);
        let depth = depth(stage, &pair, leg);
        let cut = |from, to| match other.is_solid() {
            true => pair.sweep(from, to, depth),
            false => through_top(&pair, from, to, depth),
        };
        let is_free = if leg.takes_time() {
            let mut is_free = true;
            for [begins, ends] in spans(leg, other) {
                let from = leg.place(begins) - other.path.place(Moment::After(begins));
                let to = leg.place(ends) - other.path.place(Moment::Before(ends));
                if let Some(share) = cut(from, to) {
                    let time = begins + (ends - begins) * share;
                    is_free &= !other.is_solid() && is_let_go(stage, probe, leg, time)?;
                }
            }
            is_free
        } else {
            let is_clear = |place| cut(from - place, leg.to - place).is_none();
            other.path.places(leg.ends).any(is_clear)
                || leg.ends >= PLAYERS && was_below(thing, other)
        };
        if let Some(id) = other.obstacle_id().or(thing.obstacle_id()) {
            require(is_free, Fault::Through(id))?;
        }
    }
    Ok(())
}

/// How deep a leg may cut. A diagonal one whose end is rounded to the grid may shave a corner.
fn depth(stage: &Stage, pair: &Pair, leg: &Leg) -> f64 {
    match leg.kind {
        LegKind::Move | LegKind::Mantle | LegKind::Round if !pair.is_boxes() => stage.skin,
        LegKind::Move | LegKind::Mantle if leg.motion().is_slanted() => stage.unit,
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

/// The share of the way at which feet enter a one-way by an upward face, clear of that face's ends,
/// if they go on to more than `depth`.
pub fn through_top(pair: &Pair, from: Point, to: Point, depth: f64) -> Option<f64> {
    pair.sweep(from, to, depth)?;
    let share = pair.sweep(from, to, INSIDE).filter(|&share| share > 0.0)?;
    // At a grazing angle, they first touch far from where they are inside.
    let entered = pair.faces(from.toward(to, pair.sweep(from, to, 0.0)?), depth);
    entered.iter().all(|face| face.normal.y < 0.0).then_some(share)
}

/// In its own move, a player is not held by a one-way that has come down past its feet.
fn was_below(thing: &Thing, other: &Thing) -> bool {
    let pair = Pair::new(thing, thing.size(), other);
    !other.is_solid()
        && other.step() != Point::ZERO
        && !pair.is_above(thing.bounds.min - other.bounds.min)
}

/// A one-way lets go of a body whose contacts, with that one, allow it no velocity.
fn is_let_go(stage: &Stage, probe: Probe, leg: &Leg, time: f64) -> Result<bool, Objection> {
    let probe = Probe { at: leg.place(time), ..probe };
    let contacts = stage.contacts(probe, Moment::After(time), 0.0);
    let limits = contacts.iter().map(|contact| Limit {
        body: probe.thing.id,
        normal: contact.normal,
        by: Side::Moving(contact.other.path.velocity(time)),
    });
    Ok(!allow_motion(&limits.collect::<Vec<_>>())?)
}
