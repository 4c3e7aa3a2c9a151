//! Players from several blocks, copied into one so that the general kernels have full lanes.

use bytemuck::Zeroable;

use crate::lanes::{Mask, WIDTH};
use crate::store::{Block, Columns, MoveState};

/// A block of a share, and a lane of it.
pub(super) type Home = (usize, usize);

/// Up to eight players that wait for the same work.
#[derive(Clone, Copy, Default)]
pub(super) struct Queue {
    homes: [Home; WIDTH],
    len: usize,
}

impl Queue {
    /// Of the players in at most eight slots, counted from the first block.
    pub fn of_slots(slots: impl Iterator<Item = usize>) -> Self {
        let mut queue = Self::default();
        for (home, slot) in queue.homes.iter_mut().zip(slots) {
            (*home, queue.len) = ((slot / WIDTH, slot % WIDTH), queue.len + 1);
        }
        queue
    }

    /// Returns the queue if that fills it, and starts another.
    #[inline(always)]
    pub fn push(&mut self, home: Home) -> Option<Self> {
        self.homes[self.len % WIDTH] = home;
        self.len += 1;
        (self.len == WIDTH).then(|| std::mem::take(self))
    }

    /// Each with its lane in the packed block.
    #[inline(always)]
    pub fn homes(&self) -> impl Iterator<Item = (usize, Home)> {
        self.homes[..self.len.min(WIDTH)].iter().copied().enumerate()
    }

    #[inline(always)]
    pub fn lanes(&self) -> Mask {
        Mask::first(self.len)
    }

    /// The lanes that it does not fill are empty.
    #[inline(always)]
    pub fn pack(&self, blocks: &[Block]) -> Block {
        let mut packed = Block::zeroed();
        for (lane, (block, their_lane)) in self.homes() {
            packed.set_lane(lane, &blocks[block], their_lane);
        }
        packed
    }

    /// Most players never read theirs, so only those of `lanes` are fetched.
    #[inline(always)]
    pub fn pack_states(&self, states: &[MoveState], lanes: Mask) -> MoveState {
        let mut packed = MoveState::zeroed();
        for lane in (lanes & self.lanes()).lanes() {
            packed.set_lane(lane, &states[self.homes[lane].0], self.homes[lane].1);
        }
        packed
    }

    #[inline(always)]
    pub fn unpack<T: Columns>(&self, packed: &T, lanes: Mask, blocks: &mut [T]) {
        for lane in (lanes & self.lanes()).lanes() {
            blocks[self.homes[lane].0].set_lane(self.homes[lane].1, packed, lane);
        }
    }
}
