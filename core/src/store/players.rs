//! Players, in blocks of eight. Handles hide the slots, so players can be packed and re-sorted.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{Arena, InputState, Key, Keys, Move, Status, Tagged};
use crate::lanes::{Bounds, Column, Isa, Lanes, Mask, Select, Vector, WIDTH, Words, lane_struct};
use crate::{Collider, PlayerId, Shape};

lane_struct! {
    /// What every tick needs of eight players. An empty lane is all zeros.
    pub(crate) struct Block<I> {
        pub position: Vector<I>,
        pub previous: Vector<I>,
        pub size: Vector<I>,
        pub velocity: Vector<I>,
        /// Horizontal speed from a platform, a wall jump or an impulse, on top of `velocity`.
        pub drift: Lanes<I>,
        pub status: Column<Status, I>,
        pub input: Column<InputState, I>,
        /// The key of what it stands on or hangs from.
        pub support: Keys<I>,
        pub mask: Words<I>,
        /// The index of its tuning.
        pub tuning: Words<I>,
        /// The index in its handle.
        pub index: Words<I>,
    }
}

lane_struct! {
    /// What only some players need, and so is kept out of the way. Timers count ticks down to zero.
    pub(crate) struct MoveState<I> {
        /// The host's velocity, or the stick.
        pub command: Vector<I>,
        pub standing_size: Vector<I>,
        /// The velocity of the ground that it last stood on, for a jump in coyote time.
        pub ground_velocity: Vector<I>,
        pub coyote: Lanes<I>,
        pub jump_buffer: Lanes<I>,
        /// Runs through a dash and then its cooldown.
        pub dash: Lanes<I>,
        pub steering_lock: Lanes<I>,
        /// It has just left a wall, ledge or ladder, and takes no hold for now.
        pub hold_lock: Lanes<I>,
        /// How long `down` has been held on a ladder. It counts up.
        pub descent: Lanes<I>,
        pub air_jumps_used: Lanes<I>,
        /// How long `ground_velocity` is kept, now that the ground has slowed.
        pub lift_grace: Lanes<I>,
        /// The layers that it is on.
        pub layers: Words<I>,
        /// The layers of the players whose touch it reports.
        pub senses: Words<I>,
    }
}

impl<I: Isa> MoveState<I> {
    /// Runs the timers of `lanes`, and restores what standing or holding on restores.
    #[inline(always)]
    pub fn count_down(&mut self, lanes: Mask<I>, rested: Mask<I>) {
        for timer in [&mut self.dash, &mut self.steering_lock, &mut self.hold_lock] {
            *timer = (*timer - Lanes::ONE.only(lanes)).max(Lanes::ZERO);
        }
        self.air_jumps_used = self.air_jumps_used.only(!rested);
        self.steering_lock = self.steering_lock.only(!rested);
    }
}

impl<I: Isa> Block<I> {
    #[inline(always)]
    pub fn is(&self, flags: Status) -> Mask<I> {
        self.status.has(flags)
    }

    /// The living players who are solid, or else those who are not.
    #[inline(always)]
    pub fn living(&self, solid: bool) -> Mask<I> {
        let flag = if solid { Status::SOLID } else { Status::empty() };
        self.status.matches(Status::ALIVE | Status::SOLID, Status::ALIVE | flag)
    }

    #[inline(always)]
    pub fn is_in(&self, current: Move) -> Mask<I> {
        self.status.is_in(current)
    }

    /// Crouching and pushing count too.
    #[inline(always)]
    pub fn is_in_any_move(&self) -> Mask<I> {
        !self.status.lacks(Status::MOVE | Status::LOW | Status::PUSHING)
    }

    #[inline(always)]
    pub fn is_driven(&self) -> Mask<I> {
        self.input.is_driven()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds<I> {
        Bounds { min: self.position, max: self.position + self.size }
    }

    #[inline]
    pub fn collider(&self, lane: usize) -> Collider {
        let (position, size) = (self.position.get(lane), self.size.get(lane));
        let is_capsule = self.status.get(lane).contains(Status::CAPSULE);
        let shape = if is_capsule { Shape::Capsule } else { Shape::Box };
        Collider::new([position.x, position.y, size.x, size.y], shape)
    }

    /// Changes one lane's status.
    pub fn edit_status(&mut self, lane: usize, clear: Status, set: Status) {
        self.status.set(lane, self.status.get(lane).difference(clear) | set);
    }

    pub fn clear_status(&mut self, lane: usize, flags: Status) {
        self.edit_status(lane, flags, Status::empty());
    }

    /// Stands players on what has pushed them from below. Returns those that have landed, which a
    /// climber has not.
    #[inline]
    pub fn lift(&mut self, lanes: Mask<I>, lifter: Keys<I>) -> Mask<I> {
        let landed = lanes & !self.is(Status::GROUNDED);
        self.support.update(lanes, lifter);
        self.velocity.y = self.velocity.y.only(!lanes);
        self.status.insert(landed, Status::GROUNDED | Status::LIFTED);
        landed & !self.is_in(Move::Ladder)
    }

    pub fn kill(&mut self, dying: Mask<I>) {
        self.status.remove(dying, !Status::LASTING);
        self.position.update(dying, self.previous);
        self.velocity = self.velocity.only(!dying);
        self.drift = self.drift.only(!dying);
        self.support.update(dying, Keys::NONE);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayerEntry {
    pub slot: u32,
    /// In halves, so that an entry needs no padding.
    tag: [u32; 2],
}

impl PlayerEntry {
    pub fn new(slot: usize, tag: u64) -> Self {
        Self { slot: slot as u32, tag: bytemuck::cast(tag) }
    }

    pub fn set_tag(&mut self, tag: u64) {
        self.tag = bytemuck::cast(tag);
    }

    pub fn tag(&self) -> u64 {
        bytemuck::cast(self.tag)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Players {
    pub arena: Arena<PlayerEntry>,
    pub blocks: Vec<Block>,
    pub move_states: Vec<MoveState>,
    /// While these are false, nobody senses players, and nobody watches for ledges. A tick clears
    /// them once it finds that so.
    pub may_sense: bool,
    pub may_watch: bool,
    /// The same for solid players.
    pub may_be_solid: bool,
}
clone_in_place!(Players: arena, blocks, move_states, may_sense, may_watch, may_be_solid);

impl Players {
    pub fn len(&self) -> usize {
        self.arena.len()
    }

    /// The block and lane of a player.
    #[inline]
    pub fn locate(&self, index: usize) -> (usize, usize) {
        let slot = self.arena[index].slot as usize;
        (slot / WIDTH, slot % WIDTH)
    }

    /// The layers of the player in `slot`; none unless it is solid.
    #[inline]
    pub fn solid_layers(&self, slot: usize) -> u32 {
        let is_solid = self.blocks[slot / WIDTH].status.get(slot % WIDTH).contains(Status::SOLID);
        if is_solid { self.move_states[slot / WIDTH].layers.get(slot % WIDTH) } else { 0 }
    }

    /// Whether the players in two slots keep out of each other.
    #[inline]
    pub fn meet(&self, [first, second]: [usize; 2]) -> bool {
        let mask = |slot: usize| self.blocks[slot / WIDTH].mask.get(slot % WIDTH);
        self.solid_layers(first) & mask(second) | self.solid_layers(second) & mask(first) != 0
    }

    /// The handle of the player with this key, if it is a player's.
    #[inline]
    pub fn id(&self, key: Key) -> Option<PlayerId> {
        key.is_player().then(|| self.tagged(key.index() as u32))?.map(|player| player.id)
    }

    /// Starts to fetch the entry of the player with this index.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        crate::lanes::prefetch(self.arena.entries.as_ptr().wrapping_add(index as usize));
    }

    /// The handle and tag of the player with this index, if there is one.
    #[inline]
    pub fn tagged(&self, index: u32) -> Option<Tagged> {
        let entry = self.arena.entries.get(index as usize)?;
        let id = PlayerId { key: index, generation: entry.generation };
        Some(Tagged { id, tag: entry.value?.tag() })
    }

    /// For a player who may have begun to sense, or to watch for ledges.
    pub fn note_interests(&mut self, block: usize, lane: usize) {
        self.may_sense |= self.move_states[block].senses.get(lane) != 0;
        self.may_watch |= self.blocks[block].status.get(lane).contains(Status::WATCHES_LEDGES);
    }

    /// Makes sure that `slot` exists.
    pub fn make_room(&mut self, slot: usize) {
        if self.blocks.len() <= slot / WIDTH {
            self.blocks.push(Block::zeroed());
            self.move_states.push(MoveState::zeroed());
        }
    }

    /// Fills the gap with the last player, so that blocks stay full.
    pub fn remove(&mut self, index: usize) {
        let last = self.len() - 1;
        self.swap(self.arena[index].slot as usize, last);
        self.arena.remove(index);
        self.arena.recycle();
        self.blocks[last / WIDTH].copy_lane(&Block::zeroed(), last % WIDTH);
        self.move_states[last / WIDTH].copy_lane(&MoveState::zeroed(), last % WIDTH);
        self.blocks.truncate(last.div_ceil(WIDTH));
        self.move_states.truncate(last.div_ceil(WIDTH));
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        swap_lanes(&mut self.blocks, first, second);
        swap_lanes(&mut self.move_states, first, second);
        for slot in [first, second] {
            let index = self.blocks[slot / WIDTH].index.get(slot % WIDTH);
            self.arena[index as usize].slot = slot as u32;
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
        self.set_lane(lane, from, lane);
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, from: &Self, their_lane: usize) {
        for (ours, theirs) in self.columns_mut().iter_mut().zip(from.columns()) {
            ours.set(lane % WIDTH, theirs.get(their_lane % WIDTH));
        }
    }
}

impl Columns for Block {}
impl Columns for MoveState {}
