//! The state as a stream of 32-bit words. `decode` reads the same fields in the same order.

use super::words;
use crate::lanes::WIDTH;
use crate::store::{Aabb, Arena, Geometry, Key, Parts, Table, Terrain, TileMap};
use crate::{
    Event, ObstacleId, OnBlocked, PathMode, PlayerId, Surface, Tuning, TuningValue, Vec2, World,
};

pub(super) trait Sink {
    fn word(&mut self, word: u32);
}

#[derive(Default)]
pub(super) struct Hasher(u64);

impl Sink for Hasher {
    /// For a given word this is one-to-one, so a single difference always reaches the result.
    #[inline]
    fn word(&mut self, word: u32) {
        self.0 = (self.0.rotate_left(26) ^ u64::from(word) ^ 1 << 32).wrapping_mul(Self::ODD);
    }
}

impl Hasher {
    /// 2⁶⁴ divided by the golden ratio.
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

    pub fn finish(self) -> u64 {
        let mixed = (self.0 ^ self.0 >> 32).wrapping_mul(Self::ODD);
        mixed ^ mixed >> 29
    }
}

pub(super) trait Encode {
    fn encode(&self, sink: &mut impl Sink);
}

macro_rules! put {
    ($sink:expr; $($value:expr),* $(,)?) => {{ $($value.encode($sink);)* }};
}

macro_rules! encode_as {
    ($($type:ty: |$it:ident| $($value:expr),*;)*) => {$(
        impl Encode for $type {
            #[inline]
            fn encode(&self, sink: &mut impl Sink) {
                let $it = self;
                put!(sink; $($value),*);
            }
        }
    )*};
}

impl Encode for u32 {
    #[inline]
    fn encode(&self, sink: &mut impl Sink) {
        sink.word(*self);
    }
}

encode_as! {
    bool: |it| u32::from(*it);
    usize: |it| *it as u32;
    u64: |it| *it as u32, (*it >> 32) as u32;
    // Adding zero turns −0 into 0, which it equals in every result.
    f32: |it| (*it + 0.0).to_bits();
    Vec2: |it| it.x, it.y;
    Aabb: |it| it.position(), it.size();
    Surface: |it| it.one_way, it.layers, it.conveyor, it.grip;
    Geometry: |it| it.bounds, it.polygon.as_ref().map_or(&[][..], |polygon| &polygon.corners);
    Key: |it| words::from_key(*it);
    PlayerId: |it| it.to_bits();
    ObstacleId: |it| it.to_bits();
    Event: |it| it.kind as u32, it.player, it.obstacle, it.other;
    PathMode: |it| *it as u32;
}

impl Encode for Tuning {
    fn encode(&self, sink: &mut impl Sink) {
        let mut tuning = *self;
        for value in tuning.fields() {
            match value {
                TuningValue::Number(number) => number.encode(sink),
                TuningValue::OptionalNumber(number) => number.encode(sink),
                TuningValue::OptionalPair(pair) => pair.encode(sink),
                TuningValue::Count(count) => count.encode(sink),
                TuningValue::Flag(flag) => flag.encode(sink),
                TuningValue::SlopeSpeed(choice) => sink.word(*choice as u32),
                TuningValue::PlatformJump(choice) => sink.word(*choice as u32),
            }
        }
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, sink: &mut impl Sink) {
        self.is_some().encode(sink);
        self.iter().for_each(|value| value.encode(sink));
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, sink: &mut impl Sink) {
        self.len().encode(sink);
        self.iter().for_each(|value| value.encode(sink));
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, sink: &mut impl Sink) {
        put!(sink; self.0, self.1);
    }
}

fn arena<T, S: Sink>(arena: &Arena<T>, sink: &mut S, each: impl Fn(usize, &T, &mut S)) {
    arena.entries.len().encode(sink);
    for (index, entry) in arena.entries.iter().enumerate() {
        put!(sink; entry.generation, entry.value.is_some());
        entry.value.iter().for_each(|value| each(index, value, sink));
    }
    put!(sink; arena.free, arena.retired);
}

fn piece(table: &Table, index: usize, sink: &mut impl Sink) {
    put!(sink; table.geometry(index), table.surface(index));
}

fn mover(table: &Table, index: usize, sink: &mut impl Sink) {
    let (record, detail) = (&table.records[index], &table.details[index]);
    piece(table, index, sink);
    put!(sink; Vec2::from(record.moved), detail.blocking, detail.teleported);
}

impl Encode for TileMap {
    fn encode(&self, sink: &mut impl Sink) {
        put!(sink; self.origin, self.tile_size, self.columns, self.kinds, self.tiles.len());
        for tiles in self.tiles.chunks(4) {
            sink.word(tiles.iter().rev().fold(0, |word, &tile| word << 8 | u32::from(tile)));
        }
        self.fresh.encode(sink);
    }
}

impl Encode for Terrain {
    fn encode(&self, sink: &mut impl Sink) {
        for kind in &self.kinds {
            arena(kind, sink, |_, fixed, sink| {
                fixed.tag.encode(sink);
                match &fixed.parts {
                    Parts::Piece(index) => piece(&self.pieces.table, *index as usize, sink),
                    Parts::Tiles(map) => map.encode(sink),
                }
            });
        }
    }
}

impl World {
    /// All but the cell size, which no result depends on.
    pub(super) fn encode_settings(&self, sink: &mut impl Sink) {
        let config = &self.rules.config;
        put!(sink; config.step_height, config.snap_distance, config.max_slope);
        put!(sink; config.subpixel_bits, config.crate_gravity, self.tick);
        arena(&self.tunings, sink, |_, entry, sink| entry.tuning.encode(sink));
    }

    pub(super) fn encode_moving_things(&self, sink: &mut impl Sink) {
        let platforms = &self.obstacles.platforms;
        platforms.next_order.encode(sink);
        arena(&platforms.arena, sink, |index, platform, sink| {
            let (trajectory, lane) = (&platforms.trajectories[index / WIDTH], index % WIDTH);
            mover(&platforms.table, index, sink);
            put!(sink; platform.order, platform.on_blocked == OnBlocked::Reverse, platform.tag);
            match &platform.path {
                None if trajectory.on_leg.get(lane) == 0 => {
                    put!(sink; 0u32, trajectory.direction.get(lane))
                }
                None => put!(sink; 1u32, trajectory.to.get(lane)),
                Some(path) => {
                    put!(sink; 2u32, path.points, path.mode, path.leg);
                    put!(sink; trajectory.speed.get(lane), trajectory.covered.get(lane));
                }
            }
        });

        let crates = &self.obstacles.crates;
        arena(&crates.arena, sink, |index, state, sink| {
            put!(sink; state.destroyed, state.mask, state.tag, state.fall_speed, state.support);
            put!(sink; state.conveyor, false, state.pushes[0], state.pushes[1]);
            if state.destroyed.is_none() {
                mover(&crates.table, index, sink);
            }
        });

        arena(&self.players.arena, sink, |index, entry, sink| {
            let (at, lane) = self.players.locate(index);
            let (block, move_state) = (&self.players.blocks[at], &self.players.move_states[at]);
            let status = words::from_status(block.status.get(lane), block.input.get(lane));
            put!(sink; entry.tag(), status, block.support.get(lane));
            put!(sink; block.mask.get(lane), block.tuning.get(lane));
            for vector in [&block.position, &block.previous, &block.size, &block.velocity] {
                vector.get(lane).encode(sink);
            }
            block.drift.get(lane).encode(sink);
            for vector in
                [&move_state.command, &move_state.standing_size, &move_state.ground_velocity]
            {
                vector.get(lane).encode(sink);
            }
            for timer in words::timers(move_state) {
                timer.get(lane).encode(sink);
            }
        });
        put!(sink; self.obstacles.edited, self.occupants);
    }
}
