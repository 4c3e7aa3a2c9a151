//! The promises to one player or crate, in order.

use surefoot::{Event, EventKind, ObstacleId};

use crate::free::through_face;
use crate::geometry::{Bounds, CONTACT};
use crate::path::{END, Moment, PLAYERS};
use crate::stage::{Probe, Stage};
use crate::thing::{Body, Thing};
use crate::violation::{Fault, Objection, Subject, Verdict, require};
use crate::{crush, deadly, free, moves, pushes, rides};

pub fn judge(stage: &Stage, thing: &Thing, body: &Body) -> Verdict {
    use EventKind::{CrateCrushed, CrateLeftWorld, Crushed, LeftWorld};
    // The host's kill names no obstacle, and came before the tick.
    let is_death = |it: &&Event| {
        matches!(it.kind, Crushed | CrateCrushed | LeftWorld | CrateLeftWorld)
            || it.kind == EventKind::Killed && it.obstacle.is_some()
    };
    let mut deaths = body.events.iter().filter(is_death);
    let death = match (body.alive, deaths.next(), deaths.next()) {
        ([false, false], None, _) => return require(thing.end == thing.bounds, Fault::TooFar),
        ([true, true], None, _) => None,
        ([true, false], Some(death), None) => Some(death),
        _ => return Err(Fault::Misreported.into()),
    };
    require(!body.garbled, Fault::Misreported)?;
    match death {
        None => survives(stage, thing, body).and_then(|()| deadly::spared(stage, thing))?,
        Some(death) => dies(stage, thing, body, death)?,
    }
    // It leaves obstacles as if they had appeared on it, from wherever it had got to.
    if body.event(EventKind::LimitReached).is_some() {
        return Err(Objection::Abstention);
    }
    for leg in &thing.path.legs {
        free::judge(stage, thing, body, leg).map_err(|it| it.in_leg(leg.kind))?;
        if leg.ends < PLAYERS {
            pushes::judge(stage, thing, body, leg).map_err(|it| it.in_leg(leg.kind))?;
        }
    }
    rides::judge(stage, thing)?;
    if thing.is_player() && thing.death() >= PLAYERS {
        moves::judge(stage, thing, body)?;
    }
    body.witness.map_or(Ok(()), |index| crush::judge(stage, thing, index))
}

fn logged_end(thing: &Thing) -> Bounds {
    Bounds::new(thing.path.end(), thing.path.legs.last().map_or(thing.size(), |leg| leg.size))
}

/// It ends in the range, inside nothing, and where the log does.
fn survives(stage: &Stage, thing: &Thing, body: &Body) -> Verdict {
    require(stage.range.contains(thing.end), Fault::OutOfRange)?;
    let probe = Probe { thing, at: thing.end.min, size: thing.end.size() };
    let obstacles = |area| {
        let near = stage.near(thing, area, END).into_iter();
        let whole = near.filter(|other| other.body.as_ref().is_none_or(|it| it.alive[1]));
        let id = |other: &Thing| other.obstacle_id().unwrap_or(ObstacleId::NONE);
        // A player's own verdict covers the crates that it is inside.
        let others = whole.filter(|other| thing.is_player() || !other.is_player());
        others.map(move |other| (other, id(other), probe.against(other, Moment::After(END))))
    };
    for (other, id, pair) in obstacles(thing.end) {
        require(!other.is_solid() || !pair.overlaps(probe.at - other.end.min), Fault::Inside(id))?;
    }
    if body.witness.is_none() && logged_end(thing) == thing.end {
        return Ok(());
    }
    // Its real path is unknown, so the fault is named by what lies on the straight one.
    for (other, id, pair) in obstacles(thing.bounds.union(thing.end)) {
        let (from, to) = (thing.bounds.min - other.bounds.min, probe.at - other.end.min);
        let cut = match other.is_solid() {
            true => pair.sweep(from, to, CONTACT),
            false => through_face(stage, other, &pair, from, to, CONTACT),
        };
        require(cut.is_none(), Fault::Through(id))?;
    }
    Err(Fault::TooFar.into())
}

/// It met a deadly sensor or the edge of the range, or has a witness that its event agrees with. It is put back.
fn dies(stage: &Stage, thing: &Thing, body: &Body, death: &Event) -> Verdict {
    if death.kind == EventKind::Killed {
        require(body.witness.is_none(), Fault::Misreported)?;
        deadly::killed(stage, thing, death)?;
    } else if body.left_the_world() {
        require(!stage.range.grown(-CONTACT).contains(logged_end(thing)), Fault::NeedlessDeath)?;
    } else {
        let witness = &stage.witnesses[body.witness.ok_or(Fault::NeedlessDeath)?];
        let cause = if thing.is_player() { death.obstacle } else { death.other };
        let cause = cause.map(Subject::Obstacle).or(death.other_player.map(Subject::Player));
        require(witness.contacts.iter().any(|it| Some(it.by.into()) == cause), Fault::Misreported)?;
    }
    require(thing.end == thing.bounds || thing.end.size() != thing.size(), Fault::TooFar)
}
