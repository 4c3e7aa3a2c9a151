//! What is near a body, and what it touches.

use std::ops::Range;

use super::body::{Body, BodyDef, ObstacleSource, Outline};
use super::geometry::Relative;
use super::vector::DVec2;
use super::{Solver, TOUCH};
use crate::api::Side;
use crate::store::{Aabb, Key, Place, Turn};

/// A body, and an obstacle or another body near it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub key: Key,
    /// The index of the other, if it is a body.
    pub body: Option<u32>,
    /// Set if the other is a polygon, or turns.
    polygon: Option<Outline>,
    pub one_way: bool,
    /// The side of a one-way that holds.
    pub face: Side,
    pub turns: bool,
    /// It holds until this time, when the other begins the next step or substep of its turn.
    pub until: f64,
    /// The body is known to take substeps up to this keyframe.
    pub substeps_until: u32,
    pub fresh: bool,
    /// The body's top-left corner from the other's, at the start.
    offset: DVec2,
    extent: DVec2,
    /// Of terrain or a platform.
    motion: DVec2,
}

impl Pair {
    pub fn body(&self) -> Option<usize> {
        self.body.map(|index| index as usize)
    }

    /// A body is a box to other bodies, and to one-ways that hold with a side or the bottom.
    pub fn radius_of(&self, body: &BodyDef) -> f64 {
        if self.body.is_some() || self.face != Side::Top { 0.0 } else { body.radius.into() }
    }

    pub fn is_box(&self) -> bool {
        self.polygon.is_none()
    }

    pub fn turn<'a>(&self, obstacles: &'a dyn ObstacleSource) -> Option<(Place, &'a Turn)> {
        let place = self.polygon?.place;
        Some((place, obstacles.turn(place)?))
    }

    pub fn reshape(&mut self, outline: Outline, offset: DVec2, extent: DVec2, motion: DVec2) {
        (self.polygon, self.offset, self.extent, self.motion) =
            (Some(outline), offset, extent, motion);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// It limits the body's velocity.
    Holding,
    /// A corner, or an edge low enough to step onto. It is left out until the body runs into it,
    /// since only the body's velocity says which face holds, or whether it steps.
    Pending,
    /// A one-way that lets the body through.
    Released,
}

/// A pair that touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub pair: Pair,
    /// Toward the body.
    pub normal: DVec2,
    /// At a corner, the other face.
    pub second: Option<DVec2>,
    pub mode: Mode,
    /// How far a step onto this face must rise, for each pixel of its height. That is more than 1 where the
    /// body would sink on its way to a slanted top.
    pub lift_ratio: f64,
}

impl Contact {
    pub fn normals(&self) -> impl Iterator<Item = DVec2> + Clone + use<> {
        std::iter::once(self.normal).chain(self.second)
    }
}

/// One body's part of a list that all share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u32,
    len: u32,
    capacity: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    /// Replaces its items with those from `first` to the end of the list, in place if they fit.
    fn replace<T: Copy>(&mut self, items: &mut Vec<T>, first: usize) {
        self.len = (items.len() - first) as u32;
        if self.len <= self.capacity {
            items.copy_within(first.., self.start as usize);
            items.truncate(first);
        } else {
            (self.start, self.capacity) = (first as u32, self.len);
        }
    }
}

impl<'a> Solver<'a> {
    /// How far the other of a pair has moved by now.
    pub(super) fn shift_of(&self, pair: &Pair) -> DVec2 {
        pair.body().map_or(pair.motion * self.time, |other| self.bodies[other].shift_at(self.time))
    }

    /// The velocity that the other of a pair is about to have.
    pub(super) fn velocity_of(&self, pair: &Pair) -> DVec2 {
        pair.body().map_or(pair.motion, |other| self.bodies[other].next_velocity)
    }

    /// Whether the other of a pair is still there.
    pub(super) fn exists(&self, pair: &Pair) -> bool {
        pair.body().is_none_or(|other| self.bodies[other].is_active())
    }

    /// A body as the other of a pair sees it now.
    #[inline]
    pub(super) fn relative(&self, index: usize, pair: &Pair) -> Relative<'a> {
        let body = &self.bodies[index];
        Relative {
            offset: pair.offset + (body.shift_at(self.time) - self.shift_of(pair)),
            size: body.def.bounds.size().into(),
            radius: pair.radius_of(&body.def),
            extent: pair.extent,
            polygon: pair.polygon.and_then(|outline| self.obstacles.polygon(outline)),
        }
    }

    /// Makes sure that a body's pairs include all that it comes within a step of along `motion`.
    #[inline]
    pub(super) fn cover(&mut self, index: usize, motion: DVec2) {
        self.cover_region(index, self.bodies[index].swept(self.time, motion));
    }

    /// The same for `distance` all round it.
    pub(super) fn cover_around(&mut self, index: usize, distance: f64) {
        let bounds = self.bodies[index].swept(self.time, DVec2::ZERO);
        self.cover_region(index, bounds.grown(distance as f32));
    }

    #[inline]
    fn cover_region(&mut self, index: usize, region: Aabb) {
        let (body, needed) = (&self.bodies[index], region.grown(self.settings.margin));
        if body.covered.union(needed) != body.covered
            || self.changes.may_touch(body.covered, body.covered_at)
        {
            self.gather(index, needed.grown(self.settings.margin));
        }
        if self.bodies[index].covered_until <= self.time {
            self.renew_turns(index);
        }
        self.bodies[index].covered_at = self.changes.count();
    }

    fn gather(&mut self, index: usize, region: Aabb) {
        let (def, first) = (self.bodies[index].def, self.pairs.len());
        let start = DVec2::from(def.bounds.position());
        self.obstacles.find(&def, region, &mut |obstacle| {
            let outline = Outline { place: obstacle.place, keyframe: None };
            self.pairs.push(Pair {
                key: obstacle.key,
                body: None,
                polygon: (obstacle.is_polygon || obstacle.turns).then_some(outline),
                one_way: obstacle.one_way.is_some(),
                face: obstacle.one_way.unwrap_or(Side::Top),
                turns: obstacle.turns,
                until: if obstacle.turns { 0.0 } else { f64::INFINITY },
                substeps_until: 0,
                fresh: obstacle.fresh,
                offset: start - obstacle.bounds.position().into(),
                extent: obstacle.bounds.size().into(),
                motion: obstacle.motion.into(),
            });
        });
        if let Some(others) = &self.others {
            others.find(&def, region, &mut |place| self.found.push(place));
            let stamp = self.new_stamp();
            let first_body = self.pairs.len();
            self.bodies[index].found_in = stamp;
            while let Some(place) = self.found.pop() {
                let other = self.index_of(place);
                let body = &mut self.bodies[other];
                if std::mem::replace(&mut body.found_in, stamp) != stamp
                    && body.path.overlaps(region)
                {
                    self.pairs.push(self.pair_of_bodies(index, other));
                }
            }
            // What is done to one neighbour may depend on the last, so the grid's order must not show.
            self.pairs[first_body..].sort_unstable_by_key(|pair| pair.key);
        }
        let body = &mut self.bodies[index];
        body.pairs.replace(self.pairs, first);
        (body.covered, body.covered_until) =
            (region, if self.has_turns { 0.0 } else { f64::INFINITY });
    }

    fn pair_of_bodies(&self, index: usize, other: usize) -> Pair {
        let [ours, theirs] = [index, other].map(|index| &self.bodies[index].def);
        Pair {
            key: theirs.key,
            body: Some(other as u32),
            polygon: None,
            one_way: false,
            face: Side::Top,
            turns: false,
            until: f64::INFINITY,
            substeps_until: 0,
            fresh: false,
            offset: DVec2::from(ours.bounds.position()) - theirs.bounds.position().into(),
            extent: theirs.bounds.size().into(),
            motion: DVec2::ZERO,
        }
    }

    /// Lets other bodies find this one along `motion`.
    pub(super) fn announce(&mut self, index: usize, motion: DVec2) {
        let Some(others) = &mut self.others else { return };
        let body = &mut self.bodies[index];
        let path = body.swept(self.time, motion);
        if body.path.union(path) != body.path {
            others.extend(body.def.place, path);
            body.path = path;
            // A body's own new path does not make its pairs stale.
            let is_fresh = !self.changes.may_touch(body.covered, body.covered_at);
            self.changes.note(path);
            if is_fresh {
                body.covered_at = self.changes.count();
            }
        }
    }

    /// Lists what a body touches now, in an order that does not depend on how that was found.
    pub(super) fn find_contacts(&mut self, index: usize) {
        let Body { velocity, since, .. } = self.bodies[index];
        // The first guess at its motion is nearly always right, and saves a second search.
        self.cover(index, if since == 0.0 { velocity * (1.0 - self.time) } else { DVec2::ZERO });
        let first = self.contacts.len();
        for at in self.bodies[index].pairs.range() {
            if let Some(contact) = self.contact(index, &self.pairs[at]) {
                self.contacts.push(contact);
            }
        }
        if self.contacts.len() > first + 1 {
            self.contacts[first..].sort_unstable_by(|a, b| {
                let rank = |it: &Contact| {
                    let faces = (<[f64; 2]>::from(it.normal), it.second.map(<[f64; 2]>::from));
                    (it.pair.key, faces, it.pair.one_way, it.mode == Mode::Pending)
                };
                rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal)
            });
        }
        self.bodies[index].contacts.replace(self.contacts, first);
        self.find_footing(index);
    }

    #[inline]
    fn contact(&self, index: usize, pair: &Pair) -> Option<Contact> {
        let relative = self.relative(index, pair);
        let separation = relative.separation();
        if separation.gap > TOUCH || !self.exists(pair) {
            return None;
        }
        let (normal, second) = (separation.normal, separation.second);
        let is_low = second.is_none()
            && (self.low_edge(&relative, normal).is_some()
                || pair.body.is_some()
                    && normal.y == 0.0
                    && relative.extent.y - relative.offset.y <= self.settings.step + TOUCH);
        if pair.one_way {
            let is_held = separation.normals().any(|normal| self.settings.holds(pair, normal));
            let may_step = is_low && pair.face == Side::Top;
            if separation.gap < -TOUCH || !(is_held || may_step) {
                return None;
            }
        }
        let mode = if is_low || second.is_some() { Mode::Pending } else { Mode::Holding };
        Some(Contact { pair: *pair, normal, second, mode, lift_ratio: 1.0 })
    }

    /// Where in the list of contacts the one of `index` with `other` is.
    pub(super) fn contact_between(&self, index: usize, other: usize) -> Option<usize> {
        let (range, key) = (self.bodies[index].contacts.range(), self.bodies[other].def.key);
        let found = self.contacts[range.clone()].binary_search_by_key(&key, |it| it.pair.key);
        found.ok().map(|at| range.start + at)
    }

    /// Makes a contact hold with the face that has this normal, for both bodies if it joins two.
    /// `second` is the face that it may still change to. A one-way holds only with its own side.
    pub(super) fn hold(&mut self, index: usize, at: usize, normal: DVec2, second: Option<DVec2>) {
        // But its very corner turns a falling crate down, or a hole in a one-way would never catch one.
        let is_crate = self.bodies[index].def.is_crate();
        let is_rim = is_crate
            && self.is_falling(index)
            && second == Some(DVec2::UP)
            && self.contacts[at].pair.face == Side::Top;
        let contact = &mut self.contacts[at];
        let lets_go = !self.settings.holds(&contact.pair, normal) && !is_rim;
        let mode = if lets_go { Mode::Released } else { Mode::Holding };
        (contact.normal, contact.second, contact.mode) = (normal, second, mode);
        if let Some(twin) = contact.pair.body().and_then(|other| self.contact_between(other, index))
        {
            let twin = &mut self.contacts[twin];
            (twin.normal, twin.second, twin.mode) = (-normal, second.map(|it| -it), Mode::Holding);
        }
    }
}
