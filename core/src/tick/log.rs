//! What the solver and the players' moves have logged by key becomes the host's log.

use super::workers::Worker;
use crate::api::{
    BodyId, Intent, Key, Leg, ObstacleKind, Phase, Presser, TickLog, Witness, WitnessContact,
    limits,
};
use crate::collide::{Rules, Trace};
use crate::store::{Obstacles, Parts, Players};

/// Empties `log`, and notes the state that the tick uses up and the host cannot read.
#[inline]
pub(super) fn begin(
    rules: &Rules,
    obstacles: &Obstacles,
    players: &Players,
    log: Option<&mut TickLog>,
) {
    let Some(log) = log else { return };
    *log = TickLog::default();
    let id = |kind, index: usize| obstacles.id(Key::new(kind, index as u32));

    for (index, _, fixed) in obstacles.terrain.arena(ObstacleKind::Tiles).iter() {
        if let (Parts::Tiles(map), Some(id)) = (&fixed.parts, id(ObstacleKind::Tiles, index)) {
            log.set_tiles.extend(map.fresh_tiles().into_iter().map(|tile| (id, tile)));
        }
    }
    for (kind, table) in [
        (ObstacleKind::Platform, &obstacles.platforms.table),
        (ObstacleKind::Crate, &obstacles.crates.table),
    ] {
        let teleported = table.details.iter().enumerate().filter(|(_, it)| it.teleported);
        log.teleported.extend(teleported.filter_map(|(index, _)| id(kind, index)));
    }
    let parts = obstacles
        .platforms
        .groups
        .members
        .iter()
        .map(|it| it.key)
        .filter(|key| key.is(ObstacleKind::Ladder));
    let teleported =
        parts.filter(|&key| obstacles.platforms.table_of(key).details[key.index()].teleported);
    log.teleported.extend(teleported.filter_map(|key| obstacles.id(key)));
    log.intents.extend(obstacles.crates.arena.iter().filter_map(|(index, _, state)| {
        let [left, right] = state.pushes;
        let fall = (state.fall_speed + rules.config.crate_gravity).min(limits::SPEED);
        state.destroyed.is_none().then_some(Intent {
            body: BodyId::Crate(id(ObstacleKind::Crate, index)?),
            motion: [right - left, fall].map(f64::from),
            throw: state.drift.into(),
            support: obstacles.id(state.support),
            support_player: players.id(state.support),
            passes_one_ways: false,
        })
    }));
}

/// Has players' own moves traced, until `flush_moves`.
#[inline]
pub(super) fn trace_moves(worker: &mut Worker, is_logged: bool) {
    if is_logged {
        worker.cache.trace = Some(Box::default());
    }
}

#[inline]
pub(super) fn flush_moves(
    worker: &mut Worker,
    obstacles: &Obstacles,
    players: &Players,
    log: Option<&mut TickLog>,
) {
    let Some(log) = log else { return };
    let body = |key| body_id(obstacles, players, key);
    if let Some(Trace { legs, intents, .. }) = worker.cache.trace.take().map(|it| *it) {
        log.legs.extend(legs.into_iter().filter_map(|(player, kind, to)| {
            let to = [to.x, to.y].map(f64::from);
            Some(Leg { body: body(player)?, phase: Phase::Players, kind, time: 1.0, to })
        }));
        log.intents.extend(intents.into_iter().filter_map(|(player, motion, passes_one_ways)| {
            let motion = [motion.x, motion.y].map(f64::from);
            Some(Intent {
                body: body(player)?,
                motion,
                throw: 0.0,
                support: None,
                support_player: None,
                passes_one_ways,
            })
        }));
    }
}

fn body_id(obstacles: &Obstacles, players: &Players, key: Key) -> Option<BodyId> {
    players.id(key).map(BodyId::Player).or(obstacles.id(key).map(BodyId::Crate))
}

/// Moves what the solver logged in one phase to `log`.
#[inline]
pub(super) fn flush(
    phase: Phase,
    worker: &mut Worker,
    obstacles: &Obstacles,
    players: &Players,
    log: Option<&mut TickLog>,
) {
    let Some((raw, log)) = worker.log.as_mut().zip(log) else { return };
    let body = |key| body_id(obstacles, players, key);
    let presser =
        |key| players.id(key).map(Presser::Player).or(obstacles.id(key).map(Presser::Obstacle));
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
