//! Who moves before whom, among players whose reaches touch.
//!
//! A rider comes after the player under it. Then, of those who head the same way, the one in front goes
//! first, so that a row walks as one. Ties go by index. Each waits only for its own neighbours, so the
//! work is in proportion to their number.

use super::Crowd;
use super::riders::Riders;
use crate::api::Buttons;
use crate::lanes::{Bounds, Lanes, WIDTH};
use crate::store::{Aabb, Place};

#[derive(Clone, Debug, Default)]
struct Node {
    /// Lower goes first.
    rank: (u32, u8, f32, u32),
    /// How many of its neighbours are still to move before it.
    waits_for: u32,
    /// Its part of the list of followers.
    followers: std::ops::Range<u32>,
}

/// Players are named by slot.
#[derive(Debug, Default)]
pub(super) struct Order {
    nodes: Vec<Node>,
    /// Those who may have neighbours.
    crowded: Vec<u32>,
    followers: Vec<u32>,
    /// Those who wait for nobody. The ones before `next` have been given out, and those before `done`
    /// have released their followers.
    ready: Vec<u32>,
    next: usize,
    done: usize,
}

impl Order {
    pub fn plan(
        &mut self,
        Crowd { players, obstacles, .. }: &Crowd,
        (reaches, lone_reaches, conveyors): (&[Bounds], &[Bounds], &[Lanes]),
        riders: &Riders,
        waiting: impl Iterator<Item = Place>,
    ) {
        self.nodes.resize(players.len(), Node::default());
        for (list, room) in [(&mut self.crowded, 1), (&mut self.ready, 1), (&mut self.followers, 4)]
        {
            list.clear();
            list.reserve(room * players.len());
        }
        (self.next, self.done) = (0, 0);
        for place in waiting {
            let (slot, at, lane) = (place.index(), place.index() / WIDTH, place.index() % WIDTH);
            self.nodes[slot] = Node::default();
            if Aabb::of(&lone_reaches[at], lane) != Aabb::of(&Bounds::EMPTY, 0) {
                self.ready.push(slot as u32);
                continue;
            }
            let (block, command) =
                (&players.blocks[at], players.move_states[at].command.x.get(lane));
            let held = |button| f32::from(block.input.get(lane).held().contains(button));
            let conveyor = conveyors[at].get(lane);
            let ways = [
                held(Buttons::RIGHT) - held(Buttons::LEFT) + command,
                block.velocity.x.get(lane) + block.drift.get(lane) + conveyor,
            ];
            let (way, x) = (
                if ways[0] != 0.0 && conveyor == 0.0 { ways[0] } else { ways[1] },
                block.position.x.get(lane),
            );
            let (heading, ahead) = if way > 0.0 { (1, -x) } else { (2 * u8::from(way < 0.0), x) };
            self.nodes[slot].rank = (riders.depth(place), heading, ahead, block.index.get(lane));
            self.crowded.push(slot as u32);
        }

        let reach = |slot: usize| Aabb::of(&reaches[slot / WIDTH], slot % WIDTH);
        for &slot in &self.crowded {
            let (slot, first) = (slot as usize, self.followers.len() as u32);
            let (ours, rank) = (reach(slot), self.nodes[slot].rank);
            obstacles.colliders.query(Place::of_player(slot), ours, |other| {
                let node = &mut self.nodes[other.index()];
                if ours.touches(reach(other.index())) && rank < node.rank {
                    node.waits_for += 1;
                    self.followers.push(other.index() as u32);
                }
            });
            self.nodes[slot].followers = first..self.followers.len() as u32;
        }
        self.ready
            .extend(self.crowded.iter().filter(|&&slot| self.nodes[slot as usize].waits_for == 0));
    }

    /// Up to eight who can move now, once the last batch has. None of them is another's neighbour.
    pub fn next_batch(&mut self) -> Option<&[u32]> {
        for at in self.done..self.next {
            let followers = self.nodes[self.ready[at] as usize].followers.clone();
            for &slot in &self.followers[followers.start as usize..followers.end as usize] {
                let node = &mut self.nodes[slot as usize];
                node.waits_for -= 1;
                if node.waits_for == 0 {
                    self.ready.push(slot);
                }
            }
        }
        (self.done, self.next) = (self.next, self.ready.len().min(self.next + WIDTH));
        Some(&self.ready[self.done..self.next]).filter(|batch| !batch.is_empty())
    }
}
