//! What the solver has logged by key becomes the host's log.

use super::events::player_id;
use super::workers::Worker;
use crate::api::{BodyId, Key, Leg, Phase, Presser, TickLog, Witness, WitnessContact};
use crate::store::{Obstacles, Players};

/// Moves what was logged in one phase to `log`.
#[inline]
pub(super) fn flush(
    phase: Phase,
    worker: &mut Worker,
    obstacles: &Obstacles,
    players: &Players,
    log: Option<&mut TickLog>,
) {
    let Some((raw, log)) = worker.log.as_mut().zip(log) else { return };
    let player = |key: Key| player_id(players, key.index() as u32).filter(|_| key.is_player());
    let body = |key| player(key).map(BodyId::Player).or(obstacles.id(key).map(BodyId::Crate));
    let presser =
        |key| player(key).map(Presser::Player).or(obstacles.id(key).map(Presser::Obstacle));
    let contact = |&(pressed, by, normal): &(Key, Key, [f64; 2])| {
        Some(WitnessContact { body: body(pressed)?, by: presser(by)?, normal })
    };

    log.legs.extend(
        raw.legs.drain(..).filter_map(|(key, kind, time, to)| {
            Some(Leg { body: body(key)?, phase, kind, time, to })
        }),
    );
    log.witnesses.extend(raw.witnesses.drain(..).filter_map(|raw| {
        let contacts = raw.contacts.iter().filter_map(contact).collect();
        Some(Witness {
            victim: body(raw.victim)?,
            phase,
            time: raw.time,
            cause: raw.cause,
            contacts,
        })
    }));
}
