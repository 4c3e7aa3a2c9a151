//! The state as a stream of 32-bit words. `decode` reads the same fields in the same order.

use std::sync::Arc;

use super::hash::Hasher;
use super::movers::{CrateRecord, PlatformRecord, encode_path};
use super::players::{self, Records, Row};
use super::{groups, words};
use crate::lanes::WIDTH;
use crate::store::{
    Arena, Entry, Geometry, Key, Kind, List, Parts, Players, Polygon, TerrainDefs, TileMap,
};
use crate::{
    ObstacleId, OnBlocked, PathMode, PlayerId, Rect, Surface, Tuning, TuningValue, Vec2, World,
};

pub(super) trait Sink {
    fn word(&mut self, word: u32);

    /// A byte for each, padded to a whole word.
    fn tiles(&mut self, map: &TileMap);

    /// Their arena, with each one's tag and record.
    fn players(&mut self, players: &Players);
}

impl Sink for Hasher {
    #[inline(always)]
    fn word(&mut self, word: u32) {
        self.add(word);
    }

    fn tiles(&mut self, map: &TileMap) {
        let mut bytes = Vec::new();
        bytes.tiles(map);
        self.add_all(&bytes);
    }

    #[inline(always)]
    fn players(&mut self, players: &Players) {
        arena(&players.arena, self, |_, entry, sink| entry.tag().encode(sink));
        players::hash(players).encode(self);
    }
}

impl Sink for Vec<u8> {
    #[inline(always)]
    fn word(&mut self, word: u32) {
        self.extend_from_slice(&word.to_le_bytes());
    }

    fn tiles(&mut self, map: &TileMap) {
        map.append_tiles(self);
        self.resize(self.len().next_multiple_of(4), 0);
    }

    /// Leaves a gap for each record, and then fills the gaps in the order that players are kept.
    fn players(&mut self, players: &Players) {
        let mut gaps = vec![0; players.len()];
        arena(&players.arena, self, |_, entry, bytes| {
            entry.tag().encode(bytes);
            gaps[entry.slot as usize] = bytes.len();
            bytes.extend_from_slice(&[0; size_of::<Row>()]);
        });
        let blocks = players.blocks.iter().zip(&players.move_states);
        for ((block, state), gaps) in blocks.zip(gaps.chunks(WIDTH)) {
            let records = Records::of(block, state);
            for (lane, &gap) in gaps.iter().enumerate() {
                self[gap..][..size_of::<Row>()].copy_from_slice(records.row(lane).as_flattened());
            }
        }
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
            #[inline(always)]
            fn encode(&self, sink: &mut impl Sink) {
                let $it = self;
                put!(sink; $($value),*);
            }
        }
    )*};
}

impl Encode for u32 {
    #[inline(always)]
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
    Rect: |it| it.position(), it.size();
    Surface: |it| u32::from(it.one_way) + it.face as u32, it.layers, it.conveyor, it.grip, it.bounce;
    Geometry: |it| it.bounds.rect(), corners(&it.polygon);
    Key: |it| words::from_key(*it);
    PlayerId: |it| it.to_bits();
    ObstacleId: |it| it.to_bits();
    Kind: |it| it.geometry, it.surface, it.role as u32, it.tag;
    PathMode: |it| *it as u32;
}

#[inline(always)]
fn corners(polygon: &Option<Arc<Polygon>>) -> &[Vec2] {
    polygon.as_ref().map_or(&[], |polygon| &polygon.corners)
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
    #[inline(always)]
    fn encode(&self, sink: &mut impl Sink) {
        self.len().encode(sink);
        for value in self {
            value.encode(sink);
        }
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    #[inline(always)]
    fn encode(&self, sink: &mut impl Sink) {
        put!(sink; self.0, self.1);
    }
}

#[inline(always)]
fn arena<T, S: Sink>(
    arena: &Arena<T, impl List<Entry<T>>, impl List<u32>>,
    sink: &mut S,
    mut each: impl FnMut(usize, &T, &mut S),
) {
    arena.entries.length().encode(sink);
    for (index, entry) in arena.entries.items().enumerate() {
        put!(sink; entry.generation, entry.value.is_some());
        if let Some(value) = &entry.value {
            each(index, value, sink);
        }
    }
    for indices in [&arena.free, &arena.retired] {
        indices.length().encode(sink);
        for index in indices.items() {
            index.encode(sink);
        }
    }
}

impl Encode for TileMap {
    fn encode(&self, sink: &mut impl Sink) {
        put!(sink; self.origin, self.tile_size, self.columns, self.kinds, self.tile_count());
        sink.tiles(self);
        self.fresh_tiles().encode(sink);
    }
}

impl Encode for TerrainDefs {
    fn encode(&self, sink: &mut impl Sink) {
        for kind in &self.kinds {
            arena(kind, sink, |_, fixed, sink| match &fixed.parts {
                Parts::Piece(piece) => put!(sink; fixed.tag, piece, fixed.kills),
                Parts::Moving => {
                    put!(sink; fixed.tag, Geometry::NOWHERE, Surface::SOLID, fixed.kills)
                }
                Parts::Tiles(map) => put!(sink; fixed.tag, map),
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

    /// Inlined, it keeps a hasher in registers.
    #[inline(always)]
    pub(super) fn encode_moving_things(&self, sink: &mut impl Sink) {
        let platforms = &self.obstacles.platforms;
        platforms.next_order.encode(sink);
        arena(&platforms.arena, sink, |index, platform, sink| {
            let detail = &platforms.table.details[index];
            let member = detail.member.map(|slot| &platforms.groups.members[slot as usize]);
            corners(member.map_or(&detail.polygon, |it| &it.shape.polygon)).encode(sink);
            put!(sink; platform.order, platform.on_blocked == OnBlocked::Reverse, platform.tag);
            encode_path(platform.path.as_ref(), sink);
            PlatformRecord::of(platforms, index).encode(sink);
        });
        groups::encode(platforms, sink);

        let crates = &self.obstacles.crates;
        arena(&crates.arena, sink, |index, state, sink| {
            put!(sink; state.tag, CrateRecord::of(crates, index));
        });
        sink.players(&self.players);
        put!(sink; self.obstacles.edited, self.encounters);
    }
}
