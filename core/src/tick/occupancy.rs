//! Who has entered and left which sensor.
//!
//! Comparing this tick's visits with the last tick's occupants gives the events, so adding, removing
//! and teleporting give them too. Tiles of one kind that adjoin form a *patch*, and a sensor is a
//! patch by itself. A player enters a patch if it was in none of it, and leaves if it now is in none.

use super::sensors::Visit;
use super::workers::Workers;
use crate::api::{Event, EventKind, Key, ObstacleKind};
use crate::store::{Obstacles, Occupant, Players, Tagged, TileMap};

/// A sensor or tile that one player was in before this tick, or during it.
#[derive(Clone, Copy, Debug)]
struct Node {
    occupant: Occupant,
    was_in: bool,
    visit: Option<Visit>,
    /// An earlier node of the same patch, or this one.
    parent: usize,
}

impl Node {
    fn is_in(&self) -> bool {
        self.visit.is_some_and(|visit| visit.lasts)
    }

    /// When the visit began and how much it overlapped, for choosing the tile that an event names.
    fn measures(&self) -> (f32, f32) {
        self.visit.map_or((0.0, 0.0), |visit| (visit.time, visit.overlap))
    }
}

/// Memory that ticks reuse.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// Each player's in turn.
    visits: Vec<Visit>,
    /// By a player's index: where its visits end.
    ends: Vec<usize>,
    occupants: Vec<Occupant>,
    nodes: Vec<Node>,
    /// These are listed after all that was entered.
    departures: Vec<Occupant>,
}

impl Occupant {
    /// `tile` is counted along the rows, if the sensor is a tile map.
    #[inline]
    pub(crate) fn new(player: Tagged, key: Key, tile: u32, obstacles: &Obstacles) -> Option<Self> {
        let (sensor, tag) = obstacles.tagged(key)?;
        let tile = obstacles
            .map(key)
            .and_then(|map| map.cell(tile as usize % map.columns, tile as usize / map.columns));
        Some(Self { player, sensor, tag, tile })
    }

    pub(super) fn event(&self, kind: EventKind) -> Event {
        let (obstacle, obstacle_tag, tile) = (Some(self.sensor), self.tag, self.tile);
        Event { obstacle, obstacle_tag, tile, ..self.player.event(kind) }
    }
}

/// Turns the workers' visits into events, and `before` into the new list of occupants.
pub(super) fn report(
    workers: &mut Workers,
    players: &Players,
    obstacles: &Obstacles,
    (before, scratch): (&mut Vec<Occupant>, &mut Scratch),
    events: &mut Vec<Event>,
) {
    sort_by_player(workers, players, scratch);
    let Scratch { visits, ends, occupants: now, nodes, departures } = scratch;
    now.clear();
    now.reserve(visits.capacity());
    departures.reserve(visits.capacity());
    nodes.reserve(visits.capacity().min(64));
    let mut report = Report { obstacles, nodes, departures, events };

    let (mut start, mut known) = (0, before.chunk_by(|a, b| a.player.id == b.player.id).peekable());
    for (index, &end) in ends.iter().enumerate() {
        let visits = &mut visits[std::mem::replace(&mut start, end)..end];
        if visits.is_empty() {
            continue;
        }
        let Some(player) = players.tagged(index as u32) else { continue };
        while let Some(gone) = known.next_if(|it| it[0].player.id < player.id) {
            report.player(gone, None, now);
        }
        let own = known.next_if(|it| it[0].player.id == player.id).unwrap_or_default();
        report.player(own, Some((player, visits)), now);
    }
    known.for_each(|gone| report.player(gone, None, now));
    events.extend(departures.drain(..).map(|occupant| occupant.event(EventKind::Left)));
    std::mem::swap(before, now);
}

struct Report<'a> {
    obstacles: &'a Obstacles,
    nodes: &'a mut Vec<Node>,
    departures: &'a mut Vec<Occupant>,
    events: &'a mut Vec<Event>,
}

impl Report<'_> {
    /// One player's events. Adds it to `now` for all that it is still in.
    #[inline]
    fn player(
        &mut self,
        known: &[Occupant],
        visits: Option<(Tagged, &[Visit])>,
        now: &mut Vec<Occupant>,
    ) {
        let mut nodes = std::mem::take(self.nodes);
        if let Some((player, visits)) = visits {
            nodes.extend(visits.iter().filter_map(|&visit| {
                let occupant = Occupant::new(player, visit.sensor, visit.tile, self.obstacles)?;
                Some(Node { occupant, was_in: false, visit: Some(visit), parent: 0 })
            }));
        }
        nodes.sort_unstable_by_key(|node| node.occupant.place());
        let first = now.len();
        now.extend(nodes.iter().filter(|node| node.is_in()).map(|node| node.occupant));

        // Most are where they were.
        if nodes.len() != known.len() || now[first..] != *known {
            let visited = nodes.len();
            for &occupant in known {
                match nodes[..visited]
                    .binary_search_by_key(&occupant.place(), |it| it.occupant.place())
                {
                    Ok(at) => nodes[at].was_in = true,
                    Err(_) => nodes.push(Node { occupant, was_in: true, visit: None, parent: 0 }),
                }
            }
            nodes.sort_unstable_by_key(|node| node.occupant.place());
            let kind = |node: &Node| (node.occupant.sensor, node.occupant.place().1);
            nodes.chunk_by_mut(|a, b| kind(a) == kind(b)).for_each(|like| self.like_nodes(like));
        }
        nodes.clear();
        *self.nodes = nodes;
    }

    /// One sensor; or the tiles of one kind in one map, row after row.
    fn like_nodes(&mut self, nodes: &mut [Node]) {
        let Occupant { sensor, tile, .. } = nodes[0].occupant;
        let is_there =
            sensor.key.is(ObstacleKind::Tiles) && self.obstacles.id(sensor.key) == Some(sensor);
        let map = self.obstacles.map(sensor.key).filter(|_| is_there);
        join(nodes, tile.zip(map).map_or([true; 2], |(tile, map)| map.adjoins(tile.kind)));
        let row_and_column = |node: &Node| node.occupant.place();
        nodes.sort_unstable_by_key(|node| (node.parent, row_and_column(node)));
        for patch in nodes.chunk_by(|a, b| a.parent == b.parent) {
            self.patch(patch, map);
        }
    }

    fn patch(&mut self, nodes: &[Node], map: Option<&TileMap>) {
        // The host has taken a tile from under the player, such as a coin. What is left of the patch
        // is a new one, or the next coin would never be reported.
        let is_changed = |node: &&Node| {
            let cell = node.occupant.tile.zip(map);
            cell.is_some_and(|(it, map)| {
                let (column, row) = (it.column as usize, it.row as usize);
                column >= map.columns || row >= map.rows || map.tile(column, row) != it.kind
            })
        };
        let changed = nodes.iter().filter(|node| node.visit.is_none()).find(is_changed);
        self.events.extend(changed.map(|node| node.occupant.event(EventKind::Left)));
        let was_in = changed.is_none() && nodes.iter().any(|node| node.was_in);
        let counts = |node: &&Node| was_in || node.visit.is_some();

        // The first tile is entered and the last is left; of several at once, the most overlapped.
        let pick = |sign: f32| {
            let rank = |node: &Node| (sign * node.measures().0, node.measures().1);
            let best =
                nodes.iter().filter(counts).reduce(|a, b| if rank(b) > rank(a) { b } else { a });
            best.map(|node| node.occupant)
        };
        if !was_in {
            self.events.extend(pick(-1.0).map(|it| it.event(EventKind::Entered)));
        }
        if !nodes.iter().any(Node::is_in) {
            match was_in {
                true => self.departures.extend(pick(1.0)),
                false => self.events.extend(pick(1.0).map(|it| it.event(EventKind::Left))),
            }
        }
    }
}

/// Union-find: gives each node the first of its patch as its parent.
fn join(nodes: &mut [Node], [in_rows, in_columns]: [bool; 2]) {
    fn root(nodes: &mut [Node], mut at: usize) -> usize {
        while nodes[at].parent != at {
            nodes[at].parent = nodes[nodes[at].parent].parent;
            at = nodes[at].parent;
        }
        at
    }
    let cell = |node: &Node| (node.occupant.place().2, node.occupant.place().3);
    for at in 0..nodes.len() {
        nodes[at].parent = at;
        let (row, column) = cell(&nodes[at]);
        let left = column.checked_sub(1).filter(|_| in_rows).map(|column| (row, column));
        let above = row.checked_sub(1).filter(|_| in_columns).map(|row| (row, column));
        for neighbour in [left, above].into_iter().flatten() {
            if let Ok(other) = nodes[..at].binary_search_by_key(&neighbour, cell) {
                let (ours, theirs) = (root(nodes, at), root(nodes, other));
                nodes[ours.max(theirs)].parent = ours.min(theirs);
            }
        }
    }
    for at in 0..nodes.len() {
        nodes[at].parent = root(nodes, at);
    }
}

/// A counting sort, which takes the visits from the workers.
fn sort_by_player(workers: &mut Workers, players: &Players, scratch: &mut Scratch) {
    let Scratch { visits, ends, .. } = scratch;
    ends.clear();
    let room = workers.first().visits.capacity();
    visits.reserve(room.saturating_sub(visits.len()));
    ends.reserve(room);
    if workers.iter_mut().all(|worker| worker.visits.is_empty()) {
        return;
    }
    ends.resize(players.arena.entries.len(), 0);
    for worker in workers.iter_mut() {
        worker.visits.iter().for_each(|visit| ends[visit.player as usize] += 1);
    }
    let mut total = 0;
    for start in ends.iter_mut() {
        total += std::mem::replace(start, total);
    }
    visits.resize(total, Visit::NONE);
    for visit in workers.iter_mut().flat_map(|worker| worker.visits.drain(..)) {
        visits[ends[visit.player as usize]] = visit;
        ends[visit.player as usize] += 1;
    }
}
