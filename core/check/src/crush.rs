//! Killed only when crushed: each witness is true, leaves no room, and names the right victim.

use std::collections::{BTreeMap, BTreeSet};

use surefoot::{CrushCause, Phase, Witness, WitnessContact};

use crate::chain::{Limit, Side, allow_any_motion, allow_motion, can_move};
use crate::escape::is_buried;
use crate::geometry::{AXES, Bounds, CONTACT, INSIDE, Point, is_in_cone, point};
use crate::path::{Moment, clock};
use crate::pushes::{contacts_at, is_near_turn};
use crate::stage::{Contact, Probe, Stage};
use crate::thing::Thing;
use crate::violation::{Fault, Objection, Subject, Verdict, require};

/// How many grid units each way are searched for a place that a body was said not to have.
const GRID_SEARCH: i32 = 4;

/// The most slips that are followed through a chain for one crush.
const MAX_SLIPS: usize = 64;

/// Judges the witness with this index, which is about `victim`.
pub fn judge(stage: &Stage, victim: &Thing, index: usize) -> Verdict {
    let (witness, probe) = (&stage.witnesses[index], Probe::new(victim, victim.path.end()));
    let time = clock(witness.phase, witness.time);
    match witness.cause {
        CrushCause::Buried => require(time == 0.0 && is_buried(stage, probe), Fault::NeedlessDeath),
        CrushCause::OffGrid => is_off_grid(stage, probe, witness),
        _ => {
            require(witness.phase == Phase::Platforms && time < 1.0, Fault::NeedlessDeath)?;
            let contacts = witness.contacts.iter().map(|it| real_contact(stage, it, time, index));
            let contacts: Vec<_> = contacts.collect::<Option<_>>().ok_or(Fault::NeedlessDeath)?;
            let limits: Vec<_> =
                contacts.iter().map(|&(body, contact)| Limit::new(body, contact, time)).collect();
            require(!allow_motion(&limits)?, Fault::NeedlessDeath)?;
            is_right_victim(victim.id, &limits)?;
            let [before, after] = Moment::both(time);
            let slips = has_slip(stage, probe, &contacts, before)?
                && has_slip(stage, probe, &contacts, after)?;
            require(!slips, Fault::NeedlessDeath)
        }
    }
}

/// The body and what it touches, if both are there and touch along that normal. A one-way never
/// crushes, and neither does the victim of an earlier witness.
fn real_contact<'a>(
    stage: &Stage<'a>,
    contact: &WitnessContact,
    time: f64,
    index: usize,
) -> Option<(&'a Thing, Contact<'a>)> {
    let is_there = |thing: &&Thing| {
        let witness = thing.body.as_ref().and_then(|body| body.witness);
        thing.death() >= time && witness.is_none_or(|witness| witness >= index)
    };
    let thing = stage.mover(contact.body.into()).filter(is_there).filter(|it| it.body.is_some())?;
    let (by, normal) = (Subject::from(contact.by), Point::from(contact.normal));
    thing.path.places(time).find_map(|at| {
        let probe = Probe::new(thing, at);
        let touches = |other: &&Thing| {
            let pair = probe.against(other, Moment::After(time));
            other.path.places(time).any(|place| {
                if pair.twist > 0.0 {
                    let faces = stage.touched(probe, (other, Moment::After(time)), place, 0.0);
                    return is_in_cone(
                        Bounds::at(normal).grown(CONTACT),
                        &faces.iter().map(|it| it.normal).collect::<Vec<_>>(),
                    );
                }
                let gaps = [pair.gap(at - place, normal), pair.separation(at - place).gap];
                gaps.iter().all(|gap| gap.abs() <= stage.tolerance(&pair))
            })
        };
        let terrain = || stage.obstacles_near(thing, probe.bounds().grown(stage.skin), time);
        let named = stage.mover(by).map_or_else(terrain, |mover| vec![mover]).into_iter();
        let mut solid = named.filter(|it| it.id == by && it.is_solid() && thing.meets(it));
        let other = solid.find(|other| is_there(other) && touches(other))?;
        ((normal.length() - 1.0).abs() < CONTACT).then_some((thing, Contact { other, normal }))
    })
}

/// Its death makes room, and it is the player nearest a platform that presses; or the nearest
/// crate, in a chain with no player.
fn is_right_victim(victim: Subject, limits: &[Limit]) -> Verdict {
    let rest = limits.iter().filter(|it| it.body != victim && it.by != Side::Body(victim));
    require(allow_any_motion(&rest.copied().collect::<Vec<_>>())?, Fault::WrongVictim)?;

    let mut neighbours = BTreeMap::<_, Vec<_>>::new();
    for limit in limits {
        neighbours.entry(limit.body).or_default();
        if let Side::Body(other) = limit.by {
            neighbours.entry(limit.body).or_default().push(other);
            neighbours.entry(other).or_default().push(limit.body);
        }
    }
    let is_player = |id: &Subject| matches!(id, Subject::Player(_));
    let has_player = neighbours.keys().any(is_player);
    let is_nearest_to = |pressed: &Limit| {
        let (mut ring, mut seen) = (vec![pressed.body], BTreeSet::from([pressed.body]));
        while !ring.is_empty() && !ring.iter().any(|id| is_player(id) == has_player) {
            let next = ring.iter().flat_map(|id| &neighbours[id]).copied();
            ring = next.filter(|&id| seen.insert(id)).collect();
        }
        is_player(&victim) == has_player && ring.contains(&victim)
    };
    let presses =
        |it: &&Limit| matches!(it.by, Side::Moving(velocity) if velocity.dot(it.normal) > 0.0);
    require(limits.iter().filter(presses).any(is_nearest_to), Fault::WrongVictim)
}

/// Whether a body in the chain could go round an edge, after which they all could move.
fn has_slip<'a>(
    stage: &Stage<'a>,
    victim: Probe<'a>,
    contacts: &[(&'a Thing, Contact<'a>)],
    moment: Moment,
) -> Result<bool, Objection> {
    let place =
        |it: &Thing| if it.id == victim.thing.id { victim.at } else { it.path.place(moment) };
    // The witness names only one piece of a face that has seams.
    let is_same_face = |own: &Contact| {
        let is_named = |(thing, named): &(&Thing, Contact)| {
            let [ours, theirs] = [own, named].map(|it| it.other.path.velocity(moment.time()));
            thing.id == victim.thing.id
                && (named.normal - own.normal).extent() < CONTACT
                && ours == theirs
        };
        contacts.iter().any(is_named)
    };
    let own = stage.contacts(victim, moment, 0.0).into_iter().filter(is_same_face);
    let own = own.map(|contact| (victim.thing, contact));
    let mut tried = 0;
    for (thing, Contact { other, normal }) in contacts.iter().copied().chain(own) {
        let probe = Probe::new(thing, place(thing));
        for axis in AXES.into_iter().filter(|axis| axis.cross(normal) != 0.0) {
            let overlap = -probe.against(other, moment).gap(probe.at - place(other), axis);
            if overlap <= CONTACT || overlap > stage.step_height || !other.is_solid() {
                continue;
            }
            let Some(shifts) = stage.shove(probe, (axis, overlap), moment, |_, it| it.is_solid())
            else {
                continue;
            };
            let beyond = Probe { at: probe.at + axis * overlap, ..probe };
            if is_seam(stage, beyond, Contact { other, normal }, moment) {
                continue;
            }
            tried += 1;
            if tried > MAX_SLIPS {
                return Err(Objection::Abstention);
            }
            // Past an edge, the face that holds is the one that the body has come round to.
            let holding = |contacts: &mut Vec<Contact>| {
                let is_past = |it: &Contact| it.normal.cross(axis) == 0.0;
                let any_past = contacts.iter().any(is_past);
                contacts.retain(|it| it.other.is_solid() && (is_past(it) || !any_past));
            };
            // A body that has to come back at once has not gone round anything.
            let stays_past = [Limit::new(thing, Contact { other, normal: axis }, moment.time())];
            if can_move(stage, probe, moment, (&shifts, &stays_past), holding)?
                && can_move(stage, victim, moment, (&shifts, &stays_past), holding)?
            {
                // Whether it was there for the engine may depend on the very steps of a turn.
                let shifted = shifts.keys().filter_map(|&id| stage.mover(id));
                let mut involved = shifted.chain(contacts.iter().map(|it| it.0));
                let is_at_turn = |it| is_near_turn(stage, Probe::new(it, place(it)), moment.time());
                return if involved.any(is_at_turn) {
                    Err(Objection::Abstention)
                } else {
                    Ok(true)
                };
            }
        }
    }
    Ok(false)
}

/// Whether another piece that moves alike is in the way, where a body has got past the end of a face.
fn is_seam<'a>(stage: &Stage<'a>, probe: Probe<'a>, passed: Contact<'a>, moment: Moment) -> bool {
    let velocity = |it: &Thing| it.path.velocity(moment.time());
    let near = stage.near(probe.thing, probe.bounds().grown(stage.skin), moment.time());
    let round_the_edge = probe.at - passed.normal * CONTACT;
    let moves_alike =
        |it: &&Thing| it.is_solid() && it.body.is_none() && velocity(it) == velocity(passed.other);
    near.into_iter().filter(moves_alike).any(|it| {
        probe.against(it, moment).separation(round_the_edge - it.path.place(moment)).gap < -INSIDE
    })
}

/// At the end of a phase it is against a slanted face, and no place on the grid near it is free.
fn is_off_grid(stage: &Stage, probe: Probe, witness: &Witness) -> Verdict {
    let time = clock(witness.phase, witness.time);
    let contacts: Vec<_> = contacts_at(stage, probe, time, stage.skin).collect();
    require(witness.time == 1.0, Fault::NeedlessDeath)?;
    if contacts.iter().any(|contact| contact.other.body.is_some()) {
        return Err(Objection::Abstention);
    }
    let near = stage.near(probe.thing, probe.bounds().grown(stage.skin), time);
    let is_free = |at: Point| {
        near.iter().filter(|other| other.is_solid()).all(|other| {
            let pair = probe.against(other, Moment::After(time));
            let face = pair.separation(at - other.path.place(Moment::After(time)));
            let is_on_head = pair.radius > 0.0 && face.normal.is_slanted() && face.normal.y > 0.0;
            face.gap >= if is_on_head { stage.unit } else { 0.0 }
        })
    };
    let on_grid = |value: f64| {
        let nearest = (value / stage.unit).round();
        (-GRID_SEARCH..=GRID_SEARCH).map(move |units| (nearest + f64::from(units)) * stage.unit)
    };
    let mut places =
        on_grid(probe.at.x).flat_map(|x| on_grid(probe.at.y).map(move |y| point(x, y)));
    require(!places.any(is_free), Fault::NeedlessDeath)
}
