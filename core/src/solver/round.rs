//! The end of a solve: each body goes to a place on the grid that is free.
//!
//! Faces along the axes are on the grid, and all bodies round alike, so the nearest place is free
//! of those. Only a slanted face can rule it out. The body then takes the nearest place that is
//! outside, and the bodies that it would overlap there move on in the same way.

use super::body::Status;
use super::contact::Pair;
use super::geometry::Relative;
use super::vector::{DVec2, Direction};
use super::{Solver, TOUCH};
use crate::api::{CrushCause, LegKind};
use crate::store::Key;

/// In grid units. Results often lie exactly half way between two places. Moving the border by more
/// than `f64` can err makes those round one way, however they were worked out.
const TIE_BREAK: f64 = 1.0 / 8192.0;

/// In grid units: how far a place is looked for close by, and along a sharp wedge.
const NEAR: f64 = 2.0;
const FAR: f64 = 256.0;

/// How places are looked for, by a body and by those that make room for it.
#[derive(Clone, Copy)]
struct Search {
    reach: f64,
    one_ways: bool,
}

/// They are tried in this order. One-ways hold, unless they alone leave no place.
const SEARCHES: [Search; 4] = [
    Search { reach: NEAR, one_ways: true },
    Search { reach: FAR, one_ways: true },
    Search { reach: NEAR, one_ways: false },
    Search { reach: FAR, one_ways: false },
];

/// In pixels: less than any gap between a grid place and a face, and more than `f64` errs by.
const EXACT: f64 = 1e-10;

/// A body on its way to the grid.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rounding {
    /// The shift from its start that it has been given so far.
    place: DVec2,
    /// The least shift in each direction that other bodies leave it.
    room: [f64; 4],
}

const ANY_ROOM: [f64; 4] = [f64::NEG_INFINITY; 4];

impl Solver<'_> {
    pub(super) fn round_to_grid(&mut self) {
        self.roundings.clear();
        for index in 0..self.bodies.len() {
            let body = &self.bodies[index];
            if body.may_be_hit && !body.is_involved {
                self.bodies[index].is_involved = !self.is_free(index, DVec2::ZERO);
            }
        }
        self.order_involved();
        for at in 0..self.order.len() {
            let index = self.order[at];
            if self.bodies[index].is_active()
                && !SEARCHES.into_iter().any(|search| self.find_place(index, search))
            {
                self.crush_off_grid(index);
            }
        }
        // Making room may have involved more bodies.
        self.order_involved();
        for at in 0..self.order.len() {
            let index = self.order[at];
            let shift = self.bodies[index].shift_at(1.0);
            if matches!(self.bodies[index].status, Status::Active | Status::Stalled) {
                let place = self.rounding(index).place;
                self.jump(index, place - shift, LegKind::Round);
                self.bodies[index].shift = place;
            }
        }
    }

    fn nearest_place(&self, shift: DVec2) -> DVec2 {
        let unit = self.settings.unit;
        let round = |length: f64| (length / unit + (0.5 + TIE_BREAK)).floor() * unit;
        DVec2::new(round(shift.x), round(shift.y))
    }

    fn rounding(&mut self, index: usize) -> &mut Rounding {
        while self.roundings.len() <= index {
            let place = self.nearest_place(self.bodies[self.roundings.len()].shift_at(1.0));
            self.roundings.push(Rounding { place, room: ANY_ROOM });
        }
        &mut self.roundings[index]
    }

    /// Returns false if there is no place for it.
    fn find_place(&mut self, index: usize, search: Search) -> bool {
        let body = &self.bodies[index];
        let is_plain = |pair: &Pair| pair.is_box() && pair.body.is_none();
        if body.def.radius == 0.0 && self.pairs[body.pairs.range()].iter().all(is_plain) {
            return true;
        }
        let place = self.rounding(index).place;
        let (ideal, mut room) = (self.bodies[index].shift_at(1.0), ANY_ROOM);
        let mut tried = Some(place).filter(|&place| self.is_free(index, place));
        while let Some(place) =
            tried.take().or_else(|| self.nearest_free_place(index, ideal, room, search))
        {
            match self.make_room(index, place, search) {
                Ok(()) => return true,
                Err(blocked) => {
                    let back = blocked.opposite();
                    room[back as usize] = back.vector().dot(place) + self.settings.unit;
                }
            }
        }
        false
    }

    /// Fills `self.planes` with what keeps a body out of terrain and platforms within `reach` grid
    /// units: for each a normal, and the least shift along it. For a round head they are the tangents where it
    /// has been moved `by` this much.
    fn load_planes(&mut self, index: usize, (reach, by): (f64, DVec2), one_ways: bool) {
        let (reach, shift) = (2.0 * reach * self.settings.unit, self.bodies[index].shift_at(1.0));
        self.cover_around(index, reach);
        self.planes.clear();
        for at in self.bodies[index].pairs.range() {
            let (pair, relative) = (&self.pairs[at], self.relative(index, &self.pairs[at]));
            let mut separation = relative.separation();
            let is_outside = separation.gap >= -TOUCH;
            if by != DVec2::ZERO && !pair.one_way {
                separation = relative.shifted(by).separation();
                separation.gap -= separation.normal.dot(by);
            }
            // Near the very top of a round head, a tangent would rule out places that are level with this
            // one. All those are free if its whole box is clear at the nearest place.
            let error = relative.round_head_error(separation.normal);
            if error > 0.0 && separation.gap < error.max(self.settings.unit) {
                let as_box = Relative { radius: 0.0, polygon: None, ..relative }.separation();
                if as_box.gap > -self.settings.unit / 2.0 {
                    separation = as_box;
                }
            }
            let (gap, normal) = (separation.gap, separation.normal);
            let holds = one_ways && is_outside && self.settings.holds(pair, normal);
            if pair.body.is_none() && gap <= reach && (holds || !pair.one_way) {
                // Where a round head is as it began, that is free whatever the last bits say.
                let has_moved = (shift + by - self.shift_of(pair)).longest() > EXACT;
                let error = relative.round_head_error(normal);
                let most = if pair.is_box() { 0.0 } else { error };
                let margin = if has_moved || error == 0.0 { most } else { most.min(gap) };
                self.planes.push((pair.key, normal, normal.dot(shift) - gap + margin - EXACT));
            }
        }
    }

    fn is_free(&mut self, index: usize, place: DVec2) -> bool {
        let distance = (place - self.bodies[index].shift_at(1.0)).longest() / self.settings.unit;
        self.load_planes(index, (distance.max(NEAR), DVec2::ZERO), true);
        self.planes.iter().all(|&(_, normal, least)| normal.dot(place) >= least)
    }

    fn nearest_free_place(
        &mut self,
        index: usize,
        ideal: DVec2,
        room: [f64; 4],
        search: Search,
    ) -> Option<DVec2> {
        let (shift, Search { reach, one_ways }) = (self.bodies[index].shift_at(1.0), search);
        let off = (ideal - shift).longest() / self.settings.unit;
        let is_curved = self.bodies[index].def.radius > 0.0 && reach > NEAR;
        let mut nearest = |by: DVec2| {
            self.load_planes(index, (reach + off, by), one_ways);
            let walls = Direction::ALL.into_iter().zip(room).filter(|wall| wall.1.is_finite());
            self.planes.extend(walls.map(|(way, least)| (Key::NONE, way.vector(), least - EXACT)));
            self.search_columns(ideal, reach)
        };
        let mut place = nearest(DVec2::ZERO)?;
        // Far along a tangent, a round head has left its corner behind, and may come back part of the way.
        while is_curved
            && let Some(nearer) = nearest(place - shift)
            && (nearer - ideal).longest() < (place - ideal).longest()
        {
            place = nearer;
        }
        Some(place)
    }

    /// The grid place within `self.planes` that is nearest `ideal`, one column at a time.
    fn search_columns(&self, ideal: DVec2, reach: f64) -> Option<DVec2> {
        let (unit, nearest) = (self.settings.unit, self.nearest_place(ideal));
        let mut best = None::<([f64; 2], DVec2)>;
        for column in (0..=reach as i32).flat_map(|column| [column, -column]).skip(1) {
            let x = nearest.x + f64::from(column) * unit;
            if best.is_some_and(|best| (x - ideal.x).abs() > best.0[0] + unit) {
                break;
            }
            let (mut top, mut bottom) = (nearest.y - reach * unit, nearest.y + reach * unit);
            for &(_, normal, least) in self.planes.iter() {
                let needed = least - normal.x * x;
                match normal.y {
                    down if down > 0.0 => top = top.max((needed / down / unit).ceil() * unit),
                    up if up < 0.0 => bottom = bottom.min((needed / up / unit).floor() * unit),
                    _ if needed > 0.0 => bottom = f64::NEG_INFINITY,
                    _ => {}
                }
            }
            if top <= bottom {
                let place = DVec2::new(x, nearest.y.clamp(top, bottom));
                // The longer axis counts first, so a coordinate that is on the grid stays put.
                let steps = |length: f64| (length / TOUCH).round() * TOUCH;
                let cost = [steps((place - ideal).longest()), steps((place - ideal).length())];
                best = best.filter(|best| best.0 <= cost).or(Some((cost, place)));
            }
        }
        best.map(|best| best.1)
    }

    /// Gives a body this place, and moves on the bodies that it would overlap. If they have no
    /// room nothing changes, and the error is the direction in which it pushed them.
    fn make_room(&mut self, first: usize, place: DVec2, search: Search) -> Result<(), Direction> {
        self.undo.clear();
        let before = *self.rounding(first);
        self.undo.push((first, before, None));
        self.roundings[first].place = place;
        let (mut next, mut result) = (0, Ok(()));
        while let Some(&(index, _, direction)) = self.undo.get(next).filter(|_| result.is_ok()) {
            result = self.move_neighbours(index, first, direction, search);
            next += 1;
        }
        while let Some((index, before, _)) = self.undo.pop() {
            let place = if result.is_ok() { self.roundings[index].place } else { before.place };
            self.roundings[index] = Rounding { place, room: ANY_ROOM };
            self.bodies[index].is_involved |= result.is_ok();
        }
        result
    }

    /// `origin` is the direction in which the first body set off this chain.
    fn move_neighbours(
        &mut self,
        index: usize,
        first: usize,
        origin: Option<Direction>,
        search: Search,
    ) -> Result<(), Direction> {
        let change = self.roundings[index].place - self.bodies[index].shift_at(1.0);
        self.cover(index, change);
        for at in self.bodies[index].pairs.range() {
            let pair = self.pairs[at];
            let Some(other) = pair.body().filter(|_| self.exists(&pair)) else { continue };
            let before = *self.rounding(other);
            let relative = self.relative(index, &pair);
            let theirs = before.place - self.bodies[other].shift_at(1.0);
            if relative.shifted(change - theirs).separation().gap >= -TOUCH {
                continue;
            }
            let apart = relative.separation();
            let direction = Direction::of(-apart.normal);
            let needed = self.bodies[other].shift_at(1.0) + change + apart.normal * apart.gap;
            let mut room = before.room;
            room[direction as usize] = direction.vector().dot(self.nearest_place(needed));

            let origin = origin.unwrap_or(direction);
            let place = self
                .nearest_free_place(other, before.place, room, search)
                .filter(|_| other != first);
            self.roundings[other] = Rounding { place: place.ok_or(origin)?, room };
            self.undo.push((other, before, Some(origin)));
        }
        Ok(())
    }

    fn crush_off_grid(&mut self, index: usize) {
        self.load_planes(index, (NEAR, DVec2::ZERO), false);
        let key = self.bodies[index].def.key;
        self.planes.sort_unstable_by_key(|plane| {
            (!plane.0.is(crate::api::ObstacleKind::Platform), plane.0)
        });
        let mut keys = self.planes.iter().map(|plane| plane.0);
        let by = keys.next().unwrap_or(Key::NONE);
        let named = [by, keys.find(|&other| other != by).unwrap_or(Key::NONE)];
        let contacts = self.planes.iter().map(|plane| (key, plane.0, plane.1.into()));
        let contacts = if self.logs_witnesses() { contacts.collect() } else { Vec::new() };
        self.kill(index, named, CrushCause::OffGrid, contacts);
    }
}
