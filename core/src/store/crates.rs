//! Crates. A crate's index in its handle is its index in the table.

use super::{Aabb, Arena, Key, Table};
use crate::{Vec2, limits};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crate {
    /// Where it was destroyed, and its layers. It then has no record.
    pub destroyed: Option<(Aabb, u32)>,
    pub mask: u32,
    /// Negative while it rises from a throw.
    pub fall_speed: f32,
    /// The sideways speed of a throw. It lasts until the crate lands or meets a wall.
    pub drift: f32,
    /// The key of what it stands on.
    pub support: Key,
    /// The speed of that ground's conveyor.
    pub conveyor: f32,
    /// The fastest pushes from players, to the left and to the right, for the next tick.
    pub pushes: [f32; 2],
    /// Whether its last move had a push to the left, and to the right.
    pub was_pushed: [bool; 2],
    pub tag: u64,
    /// The first tick to see the host's latest change to it. No result depends on this.
    pub changed_for: u64,
    /// In the last tick it tried to fall or slide. No result depends on this either.
    pub had_own_motion: bool,
}

impl Crate {
    pub fn new(mask: u32, tag: u64) -> Self {
        Self {
            destroyed: None,
            mask,
            fall_speed: 0.0,
            drift: 0.0,
            support: Key::NONE,
            conveyor: 0.0,
            pushes: [0.0; 2],
            was_pushed: [false; 2],
            tag,
            changed_for: 0,
            had_own_motion: false,
        }
    }

    /// Takes it off its ground. It finds that again after its next move.
    pub fn throw(&mut self, velocity: Vec2) {
        (self.drift, self.fall_speed) = (velocity.x, velocity.y);
        if self.is_thrown() {
            (self.support, self.conveyor) = (Key::NONE, 0.0);
        } else if self.support.is_some() {
            self.fall_speed = 0.0;
        }
    }

    pub fn is_thrown(&self) -> bool {
        self.drift != 0.0 || self.fall_speed < 0.0
    }

    pub fn land(&mut self, support: Key, conveyor: f32) {
        (self.support, self.conveyor, self.fall_speed, self.drift) = (support, conveyor, 0.0, 0.0);
    }

    /// The speed at which players push it to the right. Opposite pushes cancel.
    pub fn push(&self) -> f32 {
        self.pushes[1] - self.pushes[0]
    }

    /// Its own speed to the right. Pushed along a conveyor, it still keeps to the speed limit.
    pub fn run(&self) -> f32 {
        (self.push() + (self.conveyor + self.drift)).clamp(-limits::SPEED, limits::SPEED)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Crates {
    pub arena: Arena<Crate>,
    pub table: Table,
    /// No crate that `was_pushed` is wider. It bounds a search, and no result depends on it.
    pub widest_pushed: f32,
}
clone_in_place!(Crates: arena, table, widest_pushed);

impl Crates {
    /// Those that have not been destroyed, with their indices.
    pub fn living_mut(&mut self) -> impl Iterator<Item = (usize, &mut Crate)> {
        let entries = self.arena.entries.iter_mut().enumerate();
        let crates = entries.filter_map(|(index, entry)| Some((index, entry.value.as_mut()?)));
        crates.filter(|(_, state)| state.destroyed.is_none())
    }

    /// Moves a crate within a tick.
    pub fn move_to(&mut self, index: usize, position: Vec2) {
        let record = &mut self.table.records[index];
        record.moved = (position - record.before().position()).into();
        record.bounds = Aabb::new(position, record.bounds.size());
    }

    pub fn destroy(&mut self, index: usize) {
        let record = self.table.records[index];
        self.arena[index].destroyed = Some((record.before(), record.layers));
        self.table.clear(index);
    }
}
