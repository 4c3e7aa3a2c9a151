//! Players, in blocks of eight. Handles hide the slots, so players can be packed and re-sorted.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{Arena, key};
use crate::collide::Body;
use crate::lanes::{Lanes, Mask, Select, Vector, WIDTH, Words};

/// The bits of [`Block::status`]. Snapshots store them as they are, and likewise [`Memory`].
pub(crate) mod status {
    /// The buttons that are held, as in [`Buttons`](crate::Buttons).
    pub const HELD: u32 = 0x7f;
    /// The host sets the velocity.
    pub const DRIVEN: u32 = 1 << 7;
    /// The buttons of the last tick are `HELD`, shifted left by this.
    pub const WAS_HELD_SHIFT: u32 = 8;
    pub const ALIVE: u32 = 1 << 15;
    pub const GROUNDED: u32 = 1 << 16;
    pub const CAPSULE: u32 = 1 << 17;
    pub const FACES_LEFT: u32 = 1 << 18;
    /// The ground has a conveyor or a grip.
    pub const ON_TEXTURE: u32 = 1 << 19;
    /// It is rising from a jump that a release would cut short.
    pub const JUMPING: u32 = 1 << 20;
    /// It has dashed during this stay in the air.
    pub const DASH_SPENT: u32 = 1 << 21;
    /// It is not in its standing collider.
    pub const LOW: u32 = 1 << 22;
    /// A push from below has landed it in this tick.
    pub const LIFTED: u32 = 1 << 23;
    /// It touched a wall at the end of the last tick.
    pub const WALL_LEFT: u32 = 1 << 27;
    pub const WALL_RIGHT: u32 = 1 << 28;
    /// Its drift is from a wall jump, so steering takes over from it.
    pub const WALL_JUMPED: u32 = 1 << 29;

    /// The move that it is in. None means `ground`, `air` or `crouch`.
    pub const MOVE: u32 = 7 << 24;
    pub const DASH: u32 = 1 << 24;
    pub const SLIDE: u32 = 2 << 24;
    pub const WALL_SLIDE: u32 = 3 << 24;
    pub const WALL_GRAB: u32 = 4 << 24;
    pub const LEDGE: u32 = 5 << 24;
    pub const LADDER: u32 = 6 << 24;
    /// Set in the last three, the holds.
    pub const HOLDING: u32 = 4 << 24;

    /// What outlives a death.
    pub const LASTING: u32 = HELD | DRIVEN | CAPSULE | FACES_LEFT;
}

/// What every tick needs of eight players. An empty lane is all zeros.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    pub position: Vector,
    pub previous: Vector,
    pub size: Vector,
    pub velocity: Vector,
    /// Horizontal speed from a platform, a wall jump or an impulse, on top of `velocity`.
    pub drift: Lanes,
    pub status: Words,
    /// The key of what it stands on or hangs from.
    pub support: Words,
    pub mask: Words,
    /// The index of its tuning.
    pub tuning: Words,
    /// The index in its handle.
    pub index: Words,
}

/// What only some players need, and so is kept out of the way. Timers count ticks down to zero.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Memory {
    /// The host's velocity.
    pub command: Vector,
    pub standing_size: Vector,
    /// The velocity of the ground that it last stood on, for a jump in coyote time.
    pub ground_velocity: Vector,
    pub coyote: Lanes,
    pub jump_buffer: Lanes,
    /// Runs through a dash and then its cooldown.
    pub dash: Lanes,
    pub steering_lock: Lanes,
    /// It has just left a wall, ledge or ladder, and takes no hold for now.
    pub hold_lock: Lanes,
    /// How long `down` has been held on a ladder. It counts up.
    pub descent: Lanes,
    pub air_jumps_used: Lanes,
}

impl Memory {
    /// In the order of the fields.
    pub fn timers(&mut self) -> [&mut Lanes; 7] {
        let Self {
            coyote,
            jump_buffer,
            dash,
            steering_lock,
            hold_lock,
            descent,
            air_jumps_used,
            ..
        } = self;
        [coyote, jump_buffer, dash, steering_lock, hold_lock, descent, air_jumps_used]
    }
}

impl Block {
    #[inline(always)]
    pub fn is(&self, bits: u32) -> Mask {
        self.status.has(bits)
    }

    #[inline(always)]
    pub fn is_in(&self, move_bits: u32) -> Mask {
        self.status.field_is(status::MOVE, move_bits)
    }

    #[inline(always)]
    pub fn body(&self) -> Body {
        Body::player(self.position, self.size, self.is(status::CAPSULE))
    }

    /// Changes one lane's status.
    pub fn edit_status(&mut self, lane: usize, clear: u32, set: u32) {
        self.status.set(lane, self.status.get(lane) & !clear | set);
    }

    pub fn kill(&mut self, dying: Mask) {
        let kept = Words::splat(status::LASTING);
        self.status.update(dying, self.status & kept);
        self.position.update(dying, self.previous);
        self.velocity = self.velocity.only(!dying);
        self.drift = self.drift.only(!dying);
        self.support.update(dying, Words::splat(key::NONE));
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    pub slot: u32,
    /// In halves, so that a seat needs no padding.
    tag: [u32; 2],
}

impl Seat {
    pub fn new(slot: usize, tag: u64) -> Self {
        Self { slot: slot as u32, tag: bytemuck::cast(tag) }
    }

    pub fn tag(&self) -> u64 {
        bytemuck::cast(self.tag)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Players {
    pub seats: Arena<Seat>,
    pub blocks: Vec<Block>,
    pub memories: Vec<Memory>,
}
clone_in_place!(Players: seats, blocks, memories);

impl Players {
    pub fn len(&self) -> usize {
        self.seats.len()
    }

    /// The block and lane of a player.
    #[inline]
    pub fn locate(&self, index: usize) -> (usize, usize) {
        let slot = self.seats[index].slot as usize;
        (slot / WIDTH, slot % WIDTH)
    }

    /// Makes sure that `slot` exists.
    pub fn make_room(&mut self, slot: usize) {
        if self.blocks.len() <= slot / WIDTH {
            self.blocks.push(Block::zeroed());
            self.memories.push(Memory::zeroed());
        }
    }

    /// Fills the gap with the last player, so that blocks stay full.
    pub fn remove(&mut self, index: usize) {
        let last = self.len() - 1;
        self.swap(self.seats[index].slot as usize, last);
        self.seats.remove(index);
        self.seats.recycle();
        self.blocks[last / WIDTH].copy_lane(&Block::zeroed(), last % WIDTH);
        self.memories[last / WIDTH].copy_lane(&Memory::zeroed(), last % WIDTH);
        self.blocks.truncate(last.div_ceil(WIDTH));
        self.memories.truncate(last.div_ceil(WIDTH));
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        swap_lanes(&mut self.blocks, first, second);
        swap_lanes(&mut self.memories, first, second);
        for slot in [first, second] {
            let index = self.blocks[slot / WIDTH].index.get(slot % WIDTH);
            self.seats[index as usize].slot = slot as u32;
        }
    }
}

fn swap_lanes<T: Pod>(blocks: &mut [T], first: usize, second: usize) {
    let per_block = size_of::<T>() / size_of::<u32>();
    let [first, second] = [first, second].map(|slot| slot / WIDTH * per_block + slot % WIDTH);
    let words: &mut [u32] = cast_slice_mut(blocks);
    for field in (0..per_block).step_by(WIDTH) {
        words.swap(first + field, second + field);
    }
}

/// A block of fields that are each eight lanes wide.
pub(crate) trait Columns: Pod {
    fn columns(&self) -> &[Words] {
        cast_slice(std::slice::from_ref(self))
    }

    fn columns_mut(&mut self) -> &mut [Words] {
        cast_slice_mut(std::slice::from_mut(self))
    }

    fn copy_lane(&mut self, from: &Self, lane: usize) {
        for (ours, theirs) in self.columns_mut().iter_mut().zip(from.columns()) {
            ours.set(lane, theirs.get(lane));
        }
    }
}

impl Columns for Block {}
impl Columns for Memory {}
