//! Sensors that kill: each death is at one, and nobody lives on inside one.

use surefoot::Event;

use crate::geometry::{Bounds, point};
use crate::stage::{Probe, Stage};
use crate::thing::Thing;
use crate::violation::{Fault, Subject, Verdict, require};

/// The named sensor touches all that the player can have covered. The phases of a tick count as
/// simultaneous, so its legs may have come in any order.
pub fn killed(stage: &Stage, thing: &Thing, death: &Event) -> Verdict {
    let legs = thing.path.legs.iter();
    let size = legs.clone().fold(thing.size(), |a, b| point(a.x.max(b.size.x), a.y.max(b.size.y)));
    let start = Bounds::new(thing.bounds.min, size);
    let covered = legs.fold(start, |sum, leg| sum + Bounds::up_to(leg.motion()));
    let is_named = |sensor: &Thing| {
        Some(sensor.id) == death.obstacle.map(Subject::Obstacle) && thing.meets(sensor)
    };
    require(
        stage.deadly_near(covered.grown(stage.unit)).into_iter().any(is_named),
        Fault::NeedlessDeath,
    )
}

/// A player who lives has the middle of its collider, which any shape fills, in no deadly sensor.
pub fn spared(stage: &Stage, thing: &Thing) -> Verdict {
    let size = thing.end.size();
    let core = Probe { thing, at: thing.end.min + size * 0.25, size: size * 0.5 };
    let mut inside = None;
    for sensor in stage.deadly_near(core.bounds()) {
        let is_in =
            core.against_start(sensor).separation(core.at - sensor.end.min).gap < -stage.unit;
        if thing.is_player() && thing.meets(sensor) && is_in {
            inside = sensor.obstacle_id();
        }
    }
    inside.map_or(Ok(()), |id| Err(Fault::Inside(id).into()))
}
