//! Which obstacles exist for a body: by layers, by kind, and for a one-way by where the body was.

use super::floor::is_over;
use super::{Body, Hull, Slot, floor_of, turning};
use crate::ObstacleKind;
use crate::lanes::{Bounds, Lanes, Mask, Vector, Words};
use crate::store::{Aabb, Block, Flags, Keys, Places, Records, View};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CollisionFilter {
    pub mask: Words,
    /// Their own keys.
    pub keys: Keys,
    /// Where they began the tick. A turning platform moves as its point there does.
    pub at: Bounds,
    /// Set once platforms have pushed them: which of them are grounded.
    pub grounded: Option<Mask>,
    /// A crate meets all other crates.
    pub are_crates: bool,
    /// They stop at the bodies whose masks share a bit with this, as solid players do.
    pub solid_layers: Words,
}

impl CollisionFilter {
    /// For players who began the tick at `start`, or are there now.
    #[inline(always)]
    pub fn of_players(block: &Block, start: Vector) -> Self {
        let at = Bounds { min: start, max: start + block.size };
        Self { keys: Keys::of_players(block.index), at, ..Self::by_mask(block.mask) }
    }

    /// For a search that finds no players, and asks how nothing moves.
    #[inline(always)]
    pub fn by_mask(mask: Words) -> Self {
        Self { mask, keys: Keys::NONE, ..Self::default() }
    }

    pub fn of_crates(mask: Words, keys: Keys, at: Bounds) -> Self {
        Self { keys, at, are_crates: true, ..Self::by_mask(mask) }
    }

    #[inline(always)]
    pub fn meets(&self, records: &Records) -> Mask {
        let shares = !(records.layers & self.mask).eq(Words::ZERO);
        if !self.are_crates {
            return shares;
        }
        records.word.is(ObstacleKind::Crate).select(!records.key().eq(self.keys), shares)
    }

    /// The same in a world with solid players.
    #[inline(never)]
    pub(super) fn meets_among_players(
        &self,
        view: &View,
        records: &Records,
        places: Places,
    ) -> Mask {
        let (keys, mut masks) = (records.key(), Words::ZERO);
        for lane in keys.is_player().lanes() {
            masks.set(lane, view.colliders.mask(places.get(lane)));
        }
        for lane in keys.is(ObstacleKind::Crate).lanes() {
            masks.set(lane, view.crates.arena[keys.get(lane).index()].mask);
        }
        (self.meets(records) | !(masks & self.solid_layers).eq(Words::ZERO)) & !keys.eq(self.keys)
    }

    /// A one-way whose top may have come down past the feet does not catch them, if they were below
    /// it before it moved. A walker beside it may still step on.
    #[inline(never)]
    pub(super) fn was_below(&self, view: &View, hull: Hull, unit: Lanes) -> Mask {
        let Some(grounded) = self.grounded else { return Mask::NONE };
        let Slot { moved, word, turns, places, .. } = *hull.slot;
        let body = Body::of_bounds(&self.at).shifted(moved);
        let sinks = moved.y.is_positive() | word.has(Flags::POLYGON) & !moved.is_zero() | turns;
        let mut drop = floor_of(hull, &body).drop;
        for lane in turns.lanes() {
            let Some(member) = view.turned(places.get(lane)) else { continue };
            let (first, body) = (view.turns.keyframe(member, 0), Aabb::of(&self.at, lane));
            let bounds = first.bounds.shifted(member.previous.origin);
            drop.set(lane, turning::drop_to(bounds, &first.polygon, body) as f32);
        }
        sinks & drop.lt(-unit * Lanes::HALF) & (is_over(hull, &body) | !grounded)
    }
}
