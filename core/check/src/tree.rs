//! The broad phase: a tree of bounding boxes, split at medians. Unlike the engine's grid, it has
//! no cells, and so no borders at which both could make the same mistake.

use crate::geometry::Bounds;

/// Items in a leaf, few enough to test one by one.
const LEAF: usize = 8;

pub struct Tree<T> {
    items: Vec<(Bounds, T)>,
    /// Node 1 is the root; the halves of node `n` are `2n` and `2n + 1`.
    nodes: Vec<Bounds>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { items: Vec::new(), nodes: Vec::new() }
    }
}

impl<T> Tree<T> {
    pub fn new(items: Vec<T>, bounds: impl Fn(&T) -> Bounds) -> Self {
        let mut items: Vec<_> = items.into_iter().map(|item| (bounds(&item), item)).collect();
        let mut nodes = vec![Bounds::ZERO; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut items, &mut nodes, 1);
        Self { items, nodes }
    }

    /// Calls `visit` with everything whose bounds touch `area`.
    pub fn touching<'a>(&'a self, area: Bounds, visit: &mut impl FnMut(&'a T)) {
        self.descend(&self.items, 1, area, visit);
    }

    fn descend<'a>(
        &self,
        items: &'a [(Bounds, T)],
        node: usize,
        area: Bounds,
        visit: &mut impl FnMut(&'a T),
    ) {
        if items.len() <= LEAF {
            items.iter().filter(|item| item.0.touches(area)).for_each(|item| visit(&item.1));
        } else if self.nodes[node].touches(area) {
            let (low, high) = items.split_at(items.len() / 2);
            self.descend(low, 2 * node, area, visit);
            self.descend(high, 2 * node + 1, area, visit);
        }
    }
}

fn split<T>(items: &mut [(Bounds, T)], nodes: &mut [Bounds], node: usize) {
    if items.len() <= LEAF {
        return;
    }
    nodes[node] = items.iter().fold(items[0].0, |all, item| all.union(item.0));
    let size = nodes[node].size();
    let key = |bounds: Bounds| if size.x > size.y { bounds.centre().x } else { bounds.centre().y };
    let half = items.len() / 2;
    items.select_nth_unstable_by(half, |a, b| key(a.0).total_cmp(&key(b.0)));
    let (low, high) = items.split_at_mut(half);
    split(low, nodes, 2 * node);
    split(high, nodes, 2 * node + 1);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::point;

    #[test]
    fn finds_what_brute_force_finds() {
        let scattered = |i: usize| {
            let place = point((i * 37 % 101) as f64, (i * 59 % 103) as f64);
            Bounds::up_to(point((i % 7) as f64, (i % 23) as f64)).shifted(place)
        };
        for count in 0..150 {
            let tree = Tree::new((0..count).collect(), |&i| scattered(i));
            for area in (200..230).map(scattered) {
                let mut found = Vec::new();
                tree.touching(area, &mut |&i| found.push(i));
                found.sort_unstable();
                let expected: Vec<_> = (0..count).filter(|&i| scattered(i).touches(area)).collect();
                assert_eq!(found, expected);
            }
        }
    }
}
