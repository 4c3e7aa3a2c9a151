//! The world that counts, and what each player is told of it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use fastrand::Rng;
use surefoot::{
    Buttons, EventKind, Filter, Neighbours, ObstacleId, PlayerDef, PlayerId, Vec2, World,
};

use crate::link::{Inputs, put_state};
use crate::{Result, random_buttons};

/// Each player is sent an update on one frame in this many: 20 times a second.
const UPDATE_FRAMES: usize = 3;
/// What a player sees is worked out anew on one frame in this many.
const INTEREST_FRAMES: usize = 12;
/// A screen, with a margin for how far things move in those frames.
const VIEW: [f32; 2] = [800.0, 800.0];
/// A bot changes its buttons on one frame in this many.
const HOLD_FRAMES: usize = 20;
/// On each frame, one player in this many leaves and another joins.
const CHURN: usize = 2000;

pub const PARTS: [&str; 5] = ["joins and leaves", "inputs", "step", "interest", "updates"];

pub struct Server {
    pub world: World,
    /// One for each connection. The first is the real client's, and bots have the rest.
    pub seats: Vec<PlayerId>,
    spawns: Vec<Vec2>,
    /// The real client's inputs that have come early, by tick.
    inputs: BTreeMap<u64, Buttons>,
    /// What the seats see, in groups that take turns.
    interest: [Neighbours; INTEREST_FRAMES],
    /// By index: the states of the platforms that a client may have got wrong, with their ticks.
    doubtful: Vec<Option<(u64, Vec<u8>)>>,
    listed: Vec<ObstacleId>,
    /// By a player's index: its handle and position, or nothing.
    positions: Vec<Option<(PlayerId, Vec2)>>,
    packet: Vec<u8>,
    rng: Rng,
    pub bytes_sent: usize,
}

/// The seats whose turn it is. They are side by side, which is far kinder to the cache than every
/// twelfth would be.
fn turn(seats: usize, turn: usize, turns: usize) -> Range<usize> {
    let size = seats.div_ceil(turns);
    (turn * size).min(seats)..((turn + 1) * size).min(seats)
}

impl Server {
    pub fn new(mut world: World) -> Self {
        // After this tick, the platforms no longer count as just added.
        world.step();
        Self {
            seats: world.players().map(|player| player.id).collect(),
            spawns: world.players().map(|player| player.position).collect(),
            world,
            inputs: BTreeMap::new(),
            interest: Default::default(),
            doubtful: Vec::new(),
            listed: Vec::new(),
            positions: Vec::new(),
            packet: Vec::new(),
            rng: Rng::with_seed(1),
            bytes_sent: 0,
        }
    }

    pub fn receive(&mut self, inputs: Inputs) {
        self.inputs.extend(inputs.into_iter().filter(|&(tick, _)| tick > self.world.tick()));
    }

    /// Runs a frame, and gives the time of each of `PARTS`. `send` gets the real client's packet.
    pub fn frame(&mut self, send: impl FnMut(&[u8])) -> Result<[Duration; PARTS.len()]> {
        let mut start = Instant::now();
        let mut lap = || {
            let last = std::mem::replace(&mut start, Instant::now());
            start - last
        };
        self.come_and_go()?;
        let joins = lap();
        self.steer()?;
        let inputs = lap();
        self.world.step();
        let step = lap();
        self.refresh_interest()?;
        let interest = lap();
        self.send_updates(send)?;
        Ok([joins, inputs, step, interest, lap()])
    }

    fn free_spawn(&mut self) -> Result<Option<Vec2>> {
        let spawn = self.spawns[self.rng.usize(..self.spawns.len())];
        let body = surefoot::Rect::new(spawn.x, spawn.y, 8.0, 16.0);
        Ok(self.world.nearest_free_spot(&body.into(), 64.0, u32::MAX)?)
    }

    fn come_and_go(&mut self) -> Result<()> {
        let is_death = |kind| matches!(kind, EventKind::Crushed | EventKind::LeftWorld);
        let deaths = self.world.events().iter().filter(|event| is_death(event.kind));
        for id in deaths.filter_map(|event| event.player).collect::<Vec<_>>() {
            if let Some(spot) = self.free_spawn()? {
                self.world.revive_player(id, spot)?;
            }
        }
        for _ in 0..self.seats.len().div_ceil(CHURN) {
            let seat = self.rng.usize(1..self.seats.len());
            if let Some(spot) = self.free_spawn()? {
                self.world.remove_player(self.seats[seat])?;
                self.seats[seat] = self.world.add_player(&PlayerDef::new(spot))?;
            }
        }
        Ok(())
    }

    fn steer(&mut self) -> Result<()> {
        let tick = self.world.tick() + 1;
        // If the client's input has not come, its last one holds.
        if let Some(buttons) = self.inputs.remove(&tick) {
            self.world.set_input(self.seats[0], buttons)?;
        }
        for &bot in self.seats[1..].iter().skip(tick as usize % HOLD_FRAMES).step_by(HOLD_FRAMES) {
            self.world.set_input(bot, random_buttons(&mut self.rng))?;
        }
        Ok(())
    }

    fn refresh_interest(&mut self) -> Result<()> {
        let group = self.world.tick() as usize % INTEREST_FRAMES;
        let ids = &self.seats[turn(self.seats.len(), group, INTEREST_FRAMES)];
        let filter = Filter::PLAYERS.with_platforms(true).with_one_ways(true);
        self.world.neighbours(ids, VIEW, &filter, &mut self.interest[group])?;
        Ok(())
    }

    fn send_updates(&mut self, mut send: impl FnMut(&[u8])) -> Result<()> {
        let Self { world, seats, interest, doubtful, listed, positions, packet, .. } = self;
        let tick = world.tick();
        world.unpredictable_obstacles(listed);
        for id in listed.iter() {
            doubtful.resize(doubtful.len().max(id.index() + 1), None);
            doubtful[id.index()].get_or_insert_default();
        }
        positions.clear();
        for player in world.players() {
            positions.resize(player.id.index(), None);
            positions.push(Some((player.id, player.position)));
        }

        let group_size = seats.len().div_ceil(INTEREST_FRAMES);
        for seat in turn(seats.len(), tick as usize % UPDATE_FRAMES, UPDATE_FRAMES) {
            let (seen, at) = (&interest[seat / group_size], seat % group_size);
            packet.clear();
            packet.extend(tick.to_le_bytes());
            put_state(packet, &world.player_state(seats[seat])?.to_bytes());

            // A platform that was ever listed is sent while it is in view, so no loss can hide it.
            let (count_at, mut count) = (packet.len(), 0u32);
            packet.extend([0; 4]);
            for &id in seen.obstacles(at) {
                let Some(Some((encoded_at, state))) = doubtful.get_mut(id.index()) else {
                    continue;
                };
                if *encoded_at != tick {
                    (*encoded_at, *state) = (tick, world.obstacle_state(id)?.to_bytes());
                }
                packet.extend(id.to_bits().to_le_bytes());
                put_state(packet, state);
                count += 1;
            }
            packet[count_at..][..4].copy_from_slice(&count.to_le_bytes());

            for &id in seen.players(at) {
                // It may have left since the list was made.
                if let Some(&Some((known, position))) = positions.get(id.index())
                    && known == id
                {
                    let words = [id.index() as u32, position.x.to_bits(), position.y.to_bits()];
                    packet.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
                }
            }
            self.bytes_sent += packet.len();
            if seat == 0 {
                send(packet);
            }
        }
        Ok(())
    }
}
