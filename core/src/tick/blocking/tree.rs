//! A k-d tree of platforms' steps, so that a heap of platforms is not tested in pairs.
//!
//! A search skips a branch that is out of its way, that is not ahead of it, or that is no earlier
//! than a blocker it has found.

use crate::store::{Aabb, Flags, Record};

const MEMBERS_PER_LEAF: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub index: usize,
    summary: Summary,
}

/// What holds for some platforms, whether or not they take their steps.
#[derive(Clone, Copy, Debug)]
struct Summary {
    /// They stay within this.
    outer: Aabb,
    /// A box that overlaps this overlaps all their bounds. It may be inside out.
    inner: Aabb,
    are_boxes: bool,
    first_order: u64,
}

impl Member {
    pub fn new(order: u64, index: usize, record: &Record) -> Self {
        let (outer, inner) = (record.swept(), record.before().intersection(record.bounds));
        let are_boxes = !record.has(Flags::POLYGON);
        Self { index, summary: Summary { outer, inner, are_boxes, first_order: order } }
    }

    pub fn order(&self) -> u64 {
        self.summary.first_order
    }
}

impl Summary {
    fn and(self, other: Self) -> Self {
        Self {
            outer: self.outer.union(other.outer),
            inner: self.inner.intersection(other.inner),
            are_boxes: self.are_boxes & other.are_boxes,
            first_order: self.first_order.min(other.first_order),
        }
    }

    /// Which of `sides` differs most among the platforms.
    fn widest_side(&self) -> usize {
        let spread = |side: usize| (sides(self.inner)[side] - sides(self.outer)[side]).abs();
        (1..4).fold(0, |best, side| if spread(side) > spread(best) { side } else { best })
    }
}

fn sides(bounds: Aabb) -> [f32; 4] {
    bytemuck::cast(bounds)
}

/// Node 1 covers all the members, and nodes `2n` and `2n + 1` cover the halves of node `n`.
#[derive(Debug, Default)]
pub(super) struct Tree {
    members: Vec<Member>,
    nodes: Vec<Summary>,
}

impl Tree {
    /// Empties the tree, and makes room for `most` members.
    pub fn reset(&mut self, most: usize) {
        self.members.clear();
        self.members.reserve(most);
        self.nodes.clear();
        self.nodes.reserve(node_count(most));
    }

    pub fn add(&mut self, member: Member) {
        self.members.push(member);
    }

    /// There must be a member.
    pub fn build(&mut self) {
        self.nodes.resize(node_count(self.members.len()), self.members[0].summary);
        split(&mut self.nodes, 1, &mut self.members);
    }

    /// The earliest member that `blocks` the step of `mover`.
    pub fn earliest_in_the_way(
        &self,
        mover: &Record,
        blocks: impl Fn(&Member) -> bool,
    ) -> Option<&Member> {
        let mut search =
            Search { way: mover.swept(), passed: passed_by(mover), blocks, found: None };
        search.descend(&self.nodes, 1, &self.members);
        search.found
    }
}

/// A box that overlaps this is not ahead of `mover`: it is behind, beside or in it already.
fn passed_by(mover: &Record) -> Aabb {
    if mover.has(Flags::POLYGON) {
        return Aabb::EMPTY;
    }
    let (start, [x, y]) = (mover.before(), mover.moved);
    Aabb {
        left: if x < 0.0 { start.left } else { f32::MIN },
        top: if y < 0.0 { start.top } else { f32::MIN },
        right: if x > 0.0 { start.right } else { f32::MAX },
        bottom: if y > 0.0 { start.bottom } else { f32::MAX },
    }
}

fn node_count(members: usize) -> usize {
    2 * members.div_ceil(MEMBERS_PER_LEAF).next_power_of_two()
}

fn split(nodes: &mut [Summary], node: usize, members: &mut [Member]) {
    nodes[node] = members.iter().fold(members[0].summary, |all, member| all.and(member.summary));
    if members.len() > MEMBERS_PER_LEAF {
        let (side, middle) = (nodes[node].widest_side(), members.len() / 2);
        let place = |member: &Member| sides(member.summary.outer)[side];
        members.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (low, high) = members.split_at_mut(middle);
        split(nodes, 2 * node, low);
        split(nodes, 2 * node + 1, high);
    }
}

struct Search<'a, Blocks> {
    way: Aabb,
    passed: Aabb,
    blocks: Blocks,
    found: Option<&'a Member>,
}

impl<'a, Blocks: Fn(&Member) -> bool> Search<'a, Blocks> {
    fn may_block(&self, summary: &Summary) -> bool {
        summary.outer.overlaps(self.way)
            && !(summary.are_boxes && summary.inner.overlaps(self.passed))
            && self.found.is_none_or(|found| summary.first_order < found.order())
    }

    fn descend(&mut self, nodes: &[Summary], node: usize, members: &'a [Member]) {
        if members.len() <= MEMBERS_PER_LEAF {
            for member in members {
                if self.may_block(&member.summary) && (self.blocks)(member) {
                    self.found = Some(member);
                }
            }
            return;
        }
        let (low, high) = members.split_at(members.len() / 2);
        let mut halves = [(2 * node, low), (2 * node + 1, high)];
        if nodes[2 * node + 1].first_order == nodes[node].first_order {
            halves.reverse();
        }
        for (node, members) in halves {
            if self.may_block(&nodes[node]) {
                self.descend(nodes, node, members);
            }
        }
    }
}
