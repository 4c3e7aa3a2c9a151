//! Raw events become the host's, with handles, tags and tiles.

use super::sensors::Visit;
use crate::api::{Event, EventKind, Jobs, Key, Side, TileCell, TileRole, share_out};
use crate::collide::Rules;
use crate::lanes::Mask;
use crate::store::{Aabb, Impact, Obstacles, Occupant, Players, RawEvent, Status, Tagged, TileMap};

/// A job takes this many events at a time.
const SHARE: usize = 1024;

/// Replaces `events` with the host's kills and these. Those of sensors and touches are added later.
pub(super) fn publish(
    (killed, raw_events): (&mut Vec<Tagged>, &Vec<RawEvent>),
    rules: &Rules,
    (players, obstacles): (&Players, &Obstacles),
    jobs: &dyn Jobs,
    events: &mut Vec<Event>,
) {
    events.clear();
    events.reserve(raw_events.capacity());
    events.extend(killed.drain(..).map(|player| player.event(EventKind::Killed)));
    let first = events.len();
    events.resize(first + raw_events.len(), Event::new(EventKind::Killed));
    let whole = raw_events.len() / SHARE;
    let count = if whole < 2 { 1 } else { jobs.threads().min(whole) };
    let shares = events[first..].chunks_mut(SHARE).zip(raw_events.chunks(SHARE));
    share_out(jobs, count, shares, |_, (events, raw_events)| {
        // Each pass fetches what the next would wait for.
        raw_events.iter().for_each(|raw| players.prefetch(raw.player));
        raw_events.iter().for_each(|raw| prefetch_tile(raw, players, obstacles));
        for (event, raw) in events.iter_mut().zip(raw_events) {
            *event = for_host(raw, rules, players, obstacles);
        }
    });
}

#[inline(always)]
fn for_host(raw: &RawEvent, rules: &Rules, players: &Players, obstacles: &Obstacles) -> Event {
    let player = players.tagged(raw.player);
    let (obstacle, other) = (obstacles.tagged(raw.obstacle), obstacles.tagged(raw.other));
    let other_player = [raw.obstacle, raw.other].into_iter().find(|key| key.is_player());
    let other_player = other_player.and_then(|key| players.tagged(key.index() as u32));
    let map = player.and_then(|_| obstacles.map(raw.obstacle));
    Event {
        player: player.map(|it| it.id),
        player_tag: player.map_or(0, |it| it.tag),
        obstacle: obstacle.map(|it| it.0),
        obstacle_tag: obstacle.map_or(0, |it| it.1),
        other: other.map(|it| it.0),
        other_tag: other.map_or(0, |it| it.1),
        other_player: other_player.map(|it| it.id),
        other_player_tag: other_player.map_or(0, |it| it.tag),
        side: match raw.impact {
            Impact::None => None,
            Impact::Landing => Some(Side::Bottom),
            Impact::Bump { side, .. } => Some(side),
        },
        speed: raw.speed + 0.0,
        tile: map.and_then(|map| tile_of(raw, map, rules, players)),
        ..Event::new(raw.kind)
    }
}

/// For the usual events about tiles: landings and bumps.
#[inline(always)]
fn prefetch_tile(raw: &RawEvent, players: &Players, obstacles: &Obstacles) {
    if let Some(map) = obstacles.map(raw.obstacle).filter(|_| !matches!(raw.impact, Impact::None)) {
        let (at, lane) = players.locate(raw.player as usize);
        let block = &players.blocks[at];
        let (at, side) = match raw.impact {
            Impact::Bump { face, at, .. } => (at, face),
            _ => (block.position.get(lane), Side::Bottom),
        };
        map.prefetch(Aabb::new(at, block.size.get(lane)).beside(side, 1.0));
    }
}

/// The tile that a player's event is about.
#[inline(never)]
fn tile_of(raw: &RawEvent, map: &TileMap, rules: &Rules, players: &Players) -> Option<TileCell> {
    let (at, lane) = players.locate(raw.player as usize);
    let (block, reach) = (&players.blocks[at], rules.touch_below.get(0));
    let (mask, size) = (block.mask.get(lane), block.size.get(lane));
    let [start, end] = [block.previous, block.position].map(|it| Aabb::new(it.get(lane), size));
    let faces_left = block.status.get(lane).contains(Status::FACES_LEFT);
    let [ahead, behind] =
        if faces_left { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
    let among = |region, role| {
        map.most_overlapped(region, |kind, _| kind.role == role && kind.surface.layers & mask != 0)
    };
    match (raw.impact, raw.kind) {
        (Impact::Bump { face, at, .. }, _) => map.against(Aabb::new(at, size), face, reach, mask),
        (_, EventKind::Bounced) => [end, start.union(end)].into_iter().find_map(|way| {
            map.most_overlapped(way.beside(Side::Bottom, reach), |kind, _| {
                kind.surface.bounce > 0.0 && kind.surface.layers & mask != 0
            })
        }),
        (Impact::Landing, _) => map.against(end, Side::Bottom, reach, mask),
        (_, EventKind::DroppedThrough) => map.against(start, Side::Bottom, reach, mask),
        (_, EventKind::WallJumped) => map.against(start, behind, reach, mask),
        (_, EventKind::CornerCorrected) => {
            among(start.union(end).beside(Side::Top, 0.0).union(start), TileRole::Solid)
        }
        (_, EventKind::GrabbedLadder) => among(start.grown(reach), TileRole::Ladder),
        (_, EventKind::Crushed) => among(start, TileRole::Solid),
        _ => map.against(end, ahead, reach, mask),
    }
}

/// Kills the players who have met deadly sensors.
pub(super) fn kill(
    deaths: &mut Vec<Visit>,
    players: &mut Players,
    obstacles: &mut Obstacles,
    events: &mut Vec<Event>,
) {
    for Visit { player, sensor, tile, .. } in deaths.drain(..) {
        let cause =
            players.tagged(player).and_then(|it| Occupant::new(it, sensor, tile, obstacles));
        events.extend(cause.map(|cause| cause.event(EventKind::Killed)));
        let (at, lane) = players.locate(player as usize);
        players.blocks[at].kill(Mask::from_bits(1 << lane));
        obstacles.colliders.remove(Key::player(player));
    }
}

impl Tagged {
    pub(super) fn event(self, kind: EventKind) -> Event {
        Event { player: Some(self.id), player_tag: self.tag, ..Event::new(kind) }
    }
}
