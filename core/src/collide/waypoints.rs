//! The corners of players' paths within a tick, kept while any sensor or player needs them.

use crate::Vec2;
use crate::lanes::{Lanes, Mask, Vector, Words};

/// One of the motions that add up to a player's path. Each takes the whole tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Platforms,
    Crates,
    Nudge,
    Move,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    /// Its index.
    pub player: u32,
    pub part: Part,
    /// Grows along one part of one player's path.
    pub order: u32,
    pub time: f32,
    /// How far this part has moved it by then.
    pub shift: Vec2,
}

/// A part that goes straight and at one speed needs none.
#[derive(Debug, Default)]
pub(crate) struct Waypoints {
    /// The indices of the block that is moving, if its waypoints are wanted.
    pub players: Option<Words>,
    pub list: Vec<Waypoint>,
}

impl Waypoints {
    pub fn push(&mut self, player: u32, part: Part, time: f32, shift: Vec2) {
        self.list.push(Waypoint { player, part, order: self.list.len() as u32, time, shift });
    }

    #[inline(never)]
    pub fn push_lanes(&mut self, part: Part, time: Lanes, shift: Vector, lanes: Mask) {
        let Some(players) = self.players else { return };
        for lane in lanes.lanes() {
            self.push(players.get(lane), part, time.get(lane), shift.get(lane));
        }
    }
}
