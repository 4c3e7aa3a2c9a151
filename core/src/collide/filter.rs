//! Which obstacles exist for a body: by layers, by kind, and for a one-way by where the body was.

use super::floor::is_over;
use super::{Body, Hull, Slot, floor_of};
use crate::ObstacleKind;
use crate::lanes::{Bounds, Lanes, Mask, Words};
use crate::store::{Flags, Keys, Records};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CollisionFilter {
    pub mask: Words,
    /// Where they were before anything moved in this tick, and which of them were grounded.
    pub start: Option<(Bounds, Mask)>,
    /// For crates, their own keys. A crate meets all other crates.
    pub crates: Option<Keys>,
}

impl CollisionFilter {
    /// For bodies that were nowhere when the platforms last moved.
    #[inline(always)]
    pub fn between_ticks(mask: Words) -> Self {
        Self { mask, start: None, crates: None }
    }

    pub fn of_crates(mask: Words, keys: Keys) -> Self {
        Self { mask, start: None, crates: Some(keys) }
    }

    #[inline(always)]
    pub fn meets(&self, records: &Records) -> Mask {
        let shares = !(records.layers & self.mask).eq(Words::ZERO);
        let Some(own_key) = self.crates else { return shares };
        records.word.is(ObstacleKind::Crate).select(!records.key().eq(own_key), shares)
    }

    /// A one-way whose top may have come down past the feet does not catch them, if they were below
    /// it before it moved. A walker beside it may still step on.
    #[inline(never)]
    pub(super) fn was_below(&self, hull: Hull, unit: Lanes) -> Mask {
        let Some((start, grounded)) = self.start else { return Mask::NONE };
        let Slot { moved, word, .. } = *hull.slot;
        let body = Body::player(start.min + moved, start.max - start.min, Mask::NONE);
        let sinks = moved.y.is_positive() | word.has(Flags::POLYGON) & !moved.is_zero();
        let below = floor_of(hull, &body).drop.lt(-unit * Lanes::HALF);
        sinks & below & (is_over(hull, &body) | !grounded)
    }
}
