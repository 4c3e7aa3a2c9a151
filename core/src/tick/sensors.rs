//! Who has entered and left which sensor.
//!
//! Blocks note every sensor that a player is in, or went right through. Comparing that with the
//! last tick's list gives the events, so adding, removing and teleporting give them too.

use super::{Log, Note};
use crate::collide::{Scope, overlaps, sweep};
use crate::lanes::Mask;
use crate::store::{Block, status};
use crate::{Event, EventKind, ObstacleId, ObstacleKind, PlayerId};

/// The players that are in sensors, sorted.
pub(crate) type Occupants = Vec<(PlayerId, ObstacleId)>;

/// Notes `Entered` for each sensor that a player is in, and `Left` for each that it only crossed.
pub(super) fn sense(scope: &mut Scope, block: &Block, log: &mut Log) {
    let (body, alive) = (block.body().with_round_feet(), block.is(status::ALIVE));
    let (from, motion) = (body.at(block.previous), block.position - block.previous);
    scope.cover(from.bounds().swept(motion), alive);
    for hull in scope.hulls() {
        let sensor = alive & hull.slot.is(ObstacleKind::Sensor);
        if sensor.any() {
            let inside = overlaps(hull, &body, sensor);
            let crossed = sweep(hull, &from, motion, sensor & !inside)
                .map_or(Mask::NONE, |meeting| meeting.hits);
            log.note_with(EventKind::Entered, inside, hull.slot.key());
            log.note_with(EventKind::Left, crossed, hull.slot.key());
        }
    }
}

impl Note {
    pub(super) fn is_sighting(&self) -> bool {
        matches!(self.kind, EventKind::Entered | EventKind::Left)
    }
}

/// Turns this tick's sightings into events, and `before` into the new list of occupants.
pub(super) fn report(
    sightings: impl Iterator<Item = Event>,
    before: &mut Occupants,
    now: &mut Occupants,
    events: &mut Vec<Event>,
) {
    let mut report = |kind, (player, sensor)| {
        events.push(Event { kind, player: Some(player), obstacle: Some(sensor), other: None });
    };
    now.clear();
    for sighting in sightings {
        let Some(pair) = sighting.player.zip(sighting.obstacle) else { continue };
        let is_new = before.binary_search(&pair).is_err();
        if is_new {
            report(EventKind::Entered, pair);
        }
        match sighting.kind {
            EventKind::Entered => now.push(pair),
            _ if is_new => report(EventKind::Left, pair),
            _ => {}
        }
    }
    for &pair in before.iter().filter(|pair| now.binary_search(pair).is_err()) {
        report(EventKind::Left, pair);
    }
    before.clone_from(now);
}
