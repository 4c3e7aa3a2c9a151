//! A push from below lands a body. If that push is undone, so is the landing.

use crate::lanes::WIDTH;
use crate::tick::crates::loose::{Loose, index, is_player};
use crate::{EventKind, World};

/// All that a push changes besides the position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    support: u32,
    fall_speed: f32,
    status: u32,
}

impl World {
    pub(super) fn footing(&self, who: Loose) -> Footing {
        if is_player(who) {
            let (block, lane) = (&self.players.blocks[index(who) / WIDTH], index(who) % WIDTH);
            let (support, status) = (block.support.get(lane), block.status.get(lane));
            Footing { support, fall_speed: block.velocity.y.get(lane), status }
        } else {
            let state = &self.scenery.crates.arena[index(who)];
            Footing { support: state.support, fall_speed: state.fall_speed, status: 0 }
        }
    }

    pub(super) fn restore_footing(&mut self, who: Loose, footing: Footing) {
        if !is_player(who) {
            let state = &mut self.scenery.crates.arena[index(who)];
            (state.support, state.fall_speed) = (footing.support, footing.fall_speed);
            return;
        }
        let (block, lane) = (&mut self.players.blocks[index(who) / WIDTH], index(who) % WIDTH);
        if block.status.get(lane) != footing.status {
            let player = block.index.get(lane);
            self.scratch
                .notes
                .retain(|note| (note.player, note.kind) != (player, EventKind::Landed));
        }
        block.support.set(lane, footing.support);
        block.velocity.y.set(lane, footing.fall_speed);
        block.status.set(lane, footing.status);
    }
}
