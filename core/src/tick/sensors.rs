//! Who has entered and left which sensor.
//!
//! Blocks list every sensor that a player is in, or went right through. Comparing that with the
//! last tick's list gives the events, so adding, removing and teleporting give them too.

use super::events::with_handles;
use crate::collide::{Candidates, overlaps, sweep};
use crate::lanes::Mask;
use crate::store::{Block, EventSink, Obstacles, Players, RawEvent, Status};
use crate::{Event, EventKind, ObstacleId, ObstacleKind, PlayerId};

/// The players that are in sensors, sorted.
pub(crate) type Occupants = Vec<(PlayerId, ObstacleId)>;

/// Emits `Entered` for each sensor that a player is in, and `Left` for each that it only crossed.
pub(super) fn sense(candidates: &mut Candidates, block: &Block, events: &mut EventSink) {
    let (body, alive) = (block.body().with_round_feet(), block.is(Status::ALIVE));
    let (from, motion) = (body.at(block.previous), block.position - block.previous);
    candidates.cover(from.bounds().swept(motion), alive);
    for hull in candidates.hulls() {
        let sensor = alive & hull.slot.is(ObstacleKind::Sensor);
        if sensor.any() {
            let inside = overlaps(hull, &body, sensor);
            let crossed = sweep(hull, &from, motion, sensor & !inside)
                .map_or(Mask::NONE, |contact| contact.hits);
            events.emit_with(EventKind::Entered, inside, hull.slot.key());
            events.emit_with(EventKind::Left, crossed, hull.slot.key());
        }
    }
}

impl RawEvent {
    pub(super) fn is_from_sensor(&self) -> bool {
        matches!(self.kind, EventKind::Entered | EventKind::Left)
    }
}

/// Turns what `sense` emitted into events, and `before` into the new list of occupants.
pub(super) fn report(
    raw_events: &[RawEvent],
    players: &Players,
    obstacles: &Obstacles,
    [before, now]: [&mut Occupants; 2],
    events: &mut Vec<Event>,
) {
    let mut report = |kind, (player, sensor)| {
        events.push(Event { kind, player: Some(player), obstacle: Some(sensor), other: None });
    };
    now.clear();
    for raw in raw_events.iter().filter(|raw| raw.is_from_sensor()) {
        let event = with_handles(raw, players, obstacles);
        let Some(pair) = event.player.zip(event.obstacle) else { continue };
        let is_new = before.binary_search(&pair).is_err();
        if is_new {
            report(EventKind::Entered, pair);
        }
        match event.kind {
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
