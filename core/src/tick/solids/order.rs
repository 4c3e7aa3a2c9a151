//! Who moves before whom, among players whose reaches touch.
//!
//! A rider comes after the player under it. Then, of those who head the same way, the one in front goes
//! first, so that a row walks as one. Ties go by index. Each waits only for its own neighbours, so the
//! work is in proportion to their number.

use super::Crowd;
use super::riders::Riders;
use crate::api::Buttons;
use crate::lanes::{Bounds, Lanes, Mask, WIDTH, prefetch, prefetch_later};
use crate::store::{Aabb, Block, MoveState, Place};

/// Players are fetched this many pairs ahead.
const LOOK_AHEAD: usize = 8;

/// Ends a list of neighbours.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Where its list of neighbours begins.
    first: u32,
    /// How many of them are still to move before it.
    waits_for: u32,
}

#[derive(Clone, Copy, Debug)]
struct Neighbour {
    slot: u32,
    is_later: bool,
    next: u32,
}

/// Players are named by slot.
#[derive(Debug, Default)]
pub(super) struct Order {
    pairs: Vec<[Place; 2]>,
    nodes: Vec<Node>,
    neighbours: Vec<Neighbour>,
    /// For each block: the bits of those who have neighbours.
    crowded: Vec<u8>,
    /// Those who wait for nobody. The last go first: they are next to those who have just moved, and so
    /// are in the cache.
    ready: Vec<u32>,
    batch: Vec<u32>,
}

/// Positive for those who head right, and negative for left.
#[inline(always)]
pub(super) fn heading(block: &Block, state: &MoveState, conveyor: Lanes) -> Lanes {
    let held = |button| Lanes::ONE.only(block.input.holds(button));
    let wish = held(Buttons::RIGHT) - held(Buttons::LEFT) + state.command.x;
    (!wish.is_zero() & conveyor.is_zero()).select(wish, block.velocity.x + block.drift + conveyor)
}

impl Order {
    /// Finds each two players who keep out of each other, and whose reaches touch.
    pub fn find_neighbours(
        &mut self,
        Crowd { players, obstacles, .. }: &Crowd,
        (reaches, headings): (&[Bounds], &[Lanes]),
        riders: &Riders,
    ) {
        self.nodes.clear();
        self.nodes.resize(players.len(), Node { first: END, waits_for: 0 });
        self.crowded.clear();
        self.crowded.resize(players.blocks.len(), 0);
        self.neighbours.clear();
        self.neighbours.reserve(4 * players.len());

        let colliders = &obstacles.colliders;
        let reach = |it: Place| Aabb::of(&reaches[it.index() / WIDTH], it.index() % WIDTH);
        let rank = |place: Place| {
            let record = &colliders.table.records[place.index()];
            let (way, x) =
                (headings[place.index() / WIDTH].get(place.index() % WIDTH), record.bounds.left);
            let (heading, ahead) = if way > 0.0 { (1, -x) } else { (2 * u8::from(way < 0.0), x) };
            (riders.depth(place), heading, ahead, record.key())
        };
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.reserve(2 * players.len());
        let mut add = |a: Place, b: Place| pairs.extend(colliders.meet(a, b).then_some([a, b]));
        colliders.solid_grid.for_each_pair(&mut add);
        if !colliders.passable_grid.is_empty() {
            for (at, (block, reach)) in players.blocks.iter().zip(reaches).enumerate() {
                colliders.solid_grid.query_each(reach, block.living(false), |lane, other| {
                    add(Place::of_player(at * WIDTH + lane), other);
                });
            }
        }
        for (at, &[a, b]) in pairs.iter().enumerate() {
            for soon in pairs.get(at + LOOK_AHEAD).into_iter().flatten() {
                prefetch(&colliders.table.records[soon.index()]);
                prefetch_later(&reaches[soon.index() / WIDTH], 0);
            }
            if reach(a).touches(reach(b)) {
                let is_in_order = rank(a) < rank(b);
                self.link(a.index(), b.index(), is_in_order);
                self.link(b.index(), a.index(), !is_in_order);
            }
        }
        pairs.clear();
        self.pairs = pairs;
    }

    #[inline(always)]
    fn link(&mut self, slot: usize, other: usize, is_later: bool) {
        let node = &mut self.nodes[slot];
        let next = std::mem::replace(&mut node.first, self.neighbours.len() as u32);
        node.waits_for += u32::from(!is_later);
        self.neighbours.push(Neighbour { slot: other as u32, is_later, next });
        self.crowded[slot / WIDTH] |= 1 << (slot % WIDTH);
    }

    /// Those of a block who have neighbours.
    pub fn crowded(&self, block: usize) -> Mask {
        Mask::from_bits(self.crowded[block].into())
    }

    pub fn neighbours_of(&self, slot: usize) -> impl Iterator<Item = Place> {
        list(&self.neighbours, self.nodes[slot]).map(|it| Place::of_player(it.slot as usize))
    }

    /// For the players who have not moved yet, which include all who have neighbours.
    pub fn begin(&mut self, waiting: impl DoubleEndedIterator<Item = Place>) {
        self.batch.clear();
        self.ready.reserve(self.nodes.len());
        let slots = waiting.rev().map(|place| place.index() as u32);
        self.ready.extend(slots.filter(|&slot| self.nodes[slot as usize].waits_for == 0));
    }

    pub fn prefetch(&self, slot: usize) {
        prefetch(self.neighbours.as_ptr().wrapping_add(self.nodes[slot].first as usize));
    }

    /// Those who can move after the present batch, the soonest first.
    pub fn upcoming(&self) -> impl Iterator<Item = usize> {
        self.ready.iter().rev().map(|&slot| slot as usize)
    }

    /// Up to eight who can move now, once the last batch has. None of them is another's neighbour.
    pub fn next_batch(&mut self) -> Option<&[u32]> {
        for slot in self.batch.drain(..) {
            for later in list(&self.neighbours, self.nodes[slot as usize]).filter(|it| it.is_later)
            {
                let node = &mut self.nodes[later.slot as usize];
                node.waits_for -= 1;
                if node.waits_for == 0 {
                    self.ready.push(later.slot);
                }
            }
        }
        self.batch.extend(self.ready.drain(self.ready.len().saturating_sub(WIDTH)..));
        Some(&self.batch[..]).filter(|batch| !batch.is_empty())
    }
}

#[inline(always)]
fn list(all: &[Neighbour], node: Node) -> impl Iterator<Item = &Neighbour> {
    std::iter::successors(all.get(node.first as usize), |it| all.get(it.next as usize))
}
