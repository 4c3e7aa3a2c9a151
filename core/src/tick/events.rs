//! Raw events become the host's.

use crate::api::{Event, PlayerId};
use crate::store::{Obstacles, Players, RawEvent};

/// Replaces `events`. Those of sensors are added later.
pub(super) fn publish(
    raw_events: &Vec<RawEvent>,
    players: &Players,
    obstacles: &Obstacles,
    events: &mut Vec<Event>,
) {
    events.clear();
    events.reserve(raw_events.capacity());
    events.extend(raw_events.iter().map(|raw| with_handles(raw, players, obstacles)));
}

fn with_handles(raw: &RawEvent, players: &Players, obstacles: &Obstacles) -> Event {
    Event {
        kind: raw.kind,
        player: player_id(players, raw.player),
        obstacle: obstacles.id(raw.obstacle),
        other: obstacles.id(raw.other),
    }
}

pub(super) fn player_id(players: &Players, index: u32) -> Option<PlayerId> {
    let generation = players.arena.generation(index as usize)?;
    Some(PlayerId { key: index, generation })
}
