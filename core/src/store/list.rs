//! A list whose copies share all that they have not changed.
//!
//! It is a radix tree of reference-counted nodes. A copy takes the root, and an edit copies only the
//! nodes above its item, so neither cost grows much with the length.

use std::sync::Arc;

/// What an [`Arena`](super::Arena) needs of its storage.
pub(crate) trait List<T>: Default {
    fn length(&self) -> usize;
    fn at(&self, index: usize) -> Option<&T>;
    /// The index is less than the length.
    fn at_mut(&mut self, index: usize) -> &mut T;
    fn add_last(&mut self, item: T);
    fn take_last(&mut self) -> Option<T>;

    #[inline]
    fn items<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        (0..self.length()).map_while(|index| self.at(index))
    }
}

impl<T> List<T> for Vec<T> {
    #[inline]
    fn length(&self) -> usize {
        self.len()
    }

    #[inline]
    fn at(&self, index: usize) -> Option<&T> {
        self.get(index)
    }

    #[inline]
    fn at_mut(&mut self, index: usize) -> &mut T {
        &mut self[index]
    }

    #[inline]
    fn items<'a>(&'a self) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self.iter()
    }

    fn add_last(&mut self, item: T) {
        self.push(item);
    }

    fn take_last(&mut self) -> Option<T> {
        self.pop()
    }
}

/// Of an index, for each level. Wider nodes take longer to copy, and narrower ones to search.
const BITS: u32 = 4;
const FAN: usize = 1 << BITS;

#[derive(Clone, Debug)]
enum Node<T> {
    Leaf(Arc<[Option<T>; FAN]>),
    Branch(Arc<[Option<Node<T>>; FAN]>),
}

#[derive(Clone, Debug)]
pub(crate) struct SharedList<T> {
    root: Option<Node<T>>,
    /// The levels of branches above the leaves.
    height: u32,
    len: usize,
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Self { root: None, height: 0, len: 0 }
    }
}

#[inline]
fn digit(index: usize, height: u32) -> usize {
    (index >> (BITS * height)) % FAN
}

fn vacant<T>() -> Arc<[Option<T>; FAN]> {
    Arc::new([const { None }; FAN])
}

impl<T: Clone> SharedList<T> {
    /// Makes the nodes above an item this list's own.
    fn slot(&mut self, index: usize) -> &mut Option<T> {
        let (mut node, mut height) = (&mut self.root, self.height);
        loop {
            let new = || if height == 0 { Node::Leaf(vacant()) } else { Node::Branch(vacant()) };
            match node.get_or_insert_with(new) {
                Node::Leaf(items) => return &mut Arc::make_mut(items)[index % FAN],
                Node::Branch(children) => node = &mut Arc::make_mut(children)[digit(index, height)],
            }
            height -= 1;
        }
    }

    /// Calls `each` with every index at which the two may differ, and the item of each there.
    pub fn compare(&self, other: &Self, each: &mut impl FnMut(usize, Option<&T>, Option<&T>)) {
        compare([self, other].map(|list| (list.root.as_ref(), list.height)), 0, each);
    }
}

/// A node, or none, and its height.
type Subtree<'a, T> = (Option<&'a Node<T>>, u32);

fn compare<T>(
    trees: [Subtree<T>; 2],
    first: usize,
    each: &mut impl FnMut(usize, Option<&T>, Option<&T>),
) {
    match (trees[0].0, trees[1].0) {
        (None, None) => return,
        (Some(Node::Leaf(a)), Some(Node::Leaf(b))) if Arc::ptr_eq(a, b) => return,
        (Some(Node::Branch(a)), Some(Node::Branch(b))) if Arc::ptr_eq(a, b) => return,
        _ => {}
    }
    let height = trees[0].1.max(trees[1].1);
    for digit in 0..FAN {
        if height == 0 {
            let [ours, theirs] = trees.map(|(node, _)| match node {
                Some(Node::Leaf(items)) => items[digit].as_ref(),
                _ => None,
            });
            each(first + digit, ours, theirs);
        } else {
            let children = trees.map(|tree| match tree {
                (Some(Node::Branch(children)), own) if own == height => {
                    (children[digit].as_ref(), height - 1)
                }
                // A lower tree lies within the first child of a higher one.
                (node, own) => (node.filter(|_| digit == 0), own.min(height - 1)),
            });
            compare(children, first + (digit << (BITS * height)), each);
        }
    }
}

impl<T: Clone> List<T> for SharedList<T> {
    #[inline]
    fn length(&self) -> usize {
        self.len
    }

    #[inline]
    fn at(&self, index: usize) -> Option<&T> {
        let (mut node, mut height) =
            (self.root.as_ref().filter(|_| index < self.len)?, self.height);
        loop {
            match node {
                Node::Leaf(items) => return items[index % FAN].as_ref(),
                Node::Branch(children) => node = children[digit(index, height)].as_ref()?,
            }
            height -= 1;
        }
    }

    fn at_mut(&mut self, index: usize) -> &mut T {
        self.slot(index).as_mut().expect("an index below the length")
    }

    fn add_last(&mut self, item: T) {
        if self.len >> (BITS * self.height) == FAN {
            let mut children = [const { None }; FAN];
            children[0] = self.root.take();
            (self.root, self.height) = (Some(Node::Branch(Arc::new(children))), self.height + 1);
        }
        *self.slot(self.len) = Some(item);
        self.len += 1;
    }

    fn take_last(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.slot(self.len).take()
    }
}

impl<T: Clone> FromIterator<T> for SharedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        items.into_iter().for_each(|item| list.add_last(item));
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_keep_their_items_and_every_difference_is_found() {
        let mut versions = vec![(SharedList::default(), Vec::new())];
        for (round, length) in [3, 16, 17, 300, 5000, 4096, 20, 0, 257].into_iter().enumerate() {
            let (mut list, mut plain) = versions[round].clone();
            while plain.len() > length {
                assert_eq!(list.take_last(), plain.pop());
            }
            for item in (plain.len()..length).map(|index| index + round) {
                list.add_last(item);
                plain.push(item);
            }
            if length > 0 {
                (*list.at_mut(length / 3), plain[length / 3]) = (round, round);
            }
            versions.push((list, plain));
        }
        for (ours, old) in &versions {
            assert!(ours.items().eq(old) && ours.at(old.len()).is_none());
            for (theirs, new) in &versions {
                let mut patched: Vec<_> = (0..5008).map(|index| old.get(index).copied()).collect();
                ours.compare(theirs, &mut |index, from, to| {
                    assert_eq!(from, old.get(index));
                    patched[index] = to.copied();
                });
                assert!(patched.iter().flatten().eq(new));
            }
        }
    }
}
