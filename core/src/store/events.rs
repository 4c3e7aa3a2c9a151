//! Events as the tick records them: by index and key, in whatever order the work was done.

use super::{Key, Keys};
use crate::lanes::{Lanes, Mask, Words};
use crate::{EventKind, Side, Vec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct RawEvent {
    /// The player's index, or `NOBODY`.
    pub player: u32,
    pub kind: EventKind,
    pub obstacle: Key,
    pub other: Key,
    pub speed: f32,
    pub impact: Impact,
}

/// How a player met the obstacle of its event.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Impact {
    None,
    Landing,
    /// Its `side` was stopped when it was `at` this place. The obstacle was at its `face`, which
    /// differs where a slope or a ceiling stops a run.
    Bump {
        side: Side,
        face: Side,
        at: Vec2,
    },
}

impl RawEvent {
    pub const NOBODY: u32 = u32::MAX;

    #[inline(always)]
    pub fn new(player: u32, kind: EventKind, obstacle: Key) -> Self {
        Self { player, kind, obstacle, other: Key::NONE, speed: 0.0, impact: Impact::None }
    }

    pub fn about_obstacle(kind: EventKind, obstacle: Key, other: Key) -> Self {
        Self { other, ..Self::new(Self::NOBODY, kind, obstacle) }
    }

    /// For a player who was coming down at `fall`.
    #[inline(always)]
    pub fn landing(player: u32, kind: EventKind, ground: Key, fall: f32) -> Self {
        Self { speed: fall.max(0.0), impact: Impact::Landing, ..Self::new(player, kind, ground) }
    }

    /// The order that the host sees.
    #[inline(always)]
    pub fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let rest = |it: &Self| {
            let side = if let Impact::Bump { side, .. } = it.impact { Some(side) } else { None };
            (it.kind, it.obstacle, it.other, side, it.speed.to_bits())
        };
        self.player.cmp(&other.player).then_with(|| rest(self).cmp(&rest(other)))
    }
}

/// Collects the events of one block of players.
pub(crate) struct EventSink<'a> {
    pub raw_events: &'a mut Vec<RawEvent>,
    pub players: Words,
}

impl EventSink<'_> {
    #[inline(always)]
    pub fn emit(&mut self, kind: EventKind, lanes: Mask) {
        self.emit_between(kind, lanes, Keys::NONE, Keys::NONE);
    }

    #[inline(always)]
    pub fn emit_with(&mut self, kind: EventKind, lanes: Mask, obstacle: Keys) {
        self.emit_between(kind, lanes, obstacle, Keys::NONE);
    }

    #[inline(always)]
    pub fn emit_between(&mut self, kind: EventKind, lanes: Mask, obstacle: Keys, other: Keys) {
        for lane in lanes.lanes() {
            let (player, obstacle, other) =
                (self.players.get(lane), obstacle.get(lane), other.get(lane));
            self.raw_events.push(RawEvent { other, ..RawEvent::new(player, kind, obstacle) });
        }
    }

    #[inline(always)]
    pub fn emit_landing(&mut self, kind: EventKind, lanes: Mask, ground: Keys, fall: Lanes) {
        for lane in lanes.lanes() {
            let player = self.players.get(lane);
            self.raw_events.push(RawEvent::landing(player, kind, ground.get(lane), fall.get(lane)));
        }
    }
}
