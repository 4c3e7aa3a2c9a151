//! A push from below lands a body. If that push is undone, so is the landing.

use crate::lanes::WIDTH;
use crate::store::{Key, Status};
use crate::tick::crates::loose::{Loose, index, is_player};
use crate::{EventKind, World};

/// What a landing changes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    support: Key,
    fall_speed: f32,
    status: Status,
}

impl World {
    pub(super) fn footing(&self, who: Loose) -> Footing {
        if is_player(who) {
            let (block, lane) = (&self.players.blocks[index(who) / WIDTH], index(who) % WIDTH);
            let (support, status) = (block.support.get(lane), block.status.get(lane));
            Footing { support, fall_speed: block.velocity.y.get(lane), status }
        } else {
            let state = &self.obstacles.crates.arena[index(who)];
            Footing {
                support: state.support,
                fall_speed: state.fall_speed,
                status: Status::empty(),
            }
        }
    }

    pub(super) fn set_footing(&mut self, who: Loose, footing: Footing) {
        if is_player(who) {
            let (block, lane) = (&mut self.players.blocks[index(who) / WIDTH], index(who) % WIDTH);
            block.support.set(lane, footing.support);
            block.velocity.y.set(lane, footing.fall_speed);
            block.status.set(lane, footing.status);
        } else {
            let state = &mut self.obstacles.crates.arena[index(who)];
            (state.support, state.fall_speed) = (footing.support, footing.fall_speed);
        }
    }

    /// Goes back to the footing `before` a landing, and withdraws the event.
    pub(super) fn undo_landing(&mut self, who: Loose, before: Footing) {
        if self.footing(who).status != before.status {
            let player = self.players.blocks[index(who) / WIDTH].index.get(index(who) % WIDTH);
            let landing = (player, EventKind::Landed);
            self.scratch.raw_events.retain(|raw| (raw.player, raw.kind) != landing);
        }
        self.set_footing(who, before);
    }
}
