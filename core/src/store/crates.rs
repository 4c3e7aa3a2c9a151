//! Crates. A crate's index in its handle is its index in the table.

use super::{Aabb, Arena, Key, Table};
use crate::{ObstacleKind, Vec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crate {
    /// Where it was destroyed, and its layers. It then has no record.
    pub destroyed: Option<(Aabb, u32)>,
    pub mask: u32,
    pub fall_speed: f32,
    /// The key of what it stands on.
    pub support: Key,
    /// The speed of that ground's conveyor.
    pub conveyor: f32,
    /// A push has changed its support, which the ground check has yet to confirm.
    pub unsettled: bool,
    /// The fastest pushes from players, to the left and to the right, for the next tick.
    pub pushes: [f32; 2],
    /// The part of this tick's motion that platforms did not cause.
    pub own_motion: Vec2,
    pub tag: u64,
}

impl Crate {
    pub fn new(mask: u32, tag: u64) -> Self {
        Self {
            destroyed: None,
            mask,
            fall_speed: 0.0,
            support: Key::NONE,
            conveyor: 0.0,
            unsettled: false,
            pushes: [0.0; 2],
            own_motion: Vec2::ZERO,
            tag,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Crates {
    pub arena: Arena<Crate>,
    pub table: Table,
}
clone_in_place!(Crates: arena, table);

impl Crates {
    /// How far a support's own motion takes its riders: nowhere, unless it is a crate.
    pub fn ride(&self, support: Key) -> Vec2 {
        let index = support.index();
        let carries = support.is(ObstacleKind::Crate) && !self.table.details[index].teleported;
        carries
            .then(|| self.arena.entries[index].value)
            .flatten()
            .filter(|it| it.destroyed.is_none())
            .map_or(Vec2::ZERO, |it| it.own_motion)
    }

    pub fn destroy(&mut self, index: usize) {
        let record = self.table.records[index];
        self.arena[index].destroyed = Some((record.before(), record.layers));
        self.table.clear(index);
    }
}
