//! The four ways out of obstacles that appear on a body, and their ranks.

use std::ptr;

use surefoot::ObstacleKind;

use crate::geometry::{AXES, Bounds, CONTACT, LEFT, Point, RIGHT, UP};
use crate::path::{Leg, Moment};
use crate::stage::{Probe, Stage};
use crate::thing::Thing;
use crate::violation::{Fault, Verdict, require};

/// What appeared on a body, before anything moves.
pub struct Appeared<'s, 'a> {
    stage: &'s Stage<'a>,
    probe: Probe<'a>,
    moment: Moment,
    overlapped: Vec<&'a Thing>,
}

/// A direction along an axis, and a length.
type Way = (Point, f64);

impl<'s, 'a> Appeared<'s, 'a> {
    pub fn on(stage: &'s Stage<'a>, probe: Probe<'a>, moment: Moment) -> Self {
        let mut overlapped = stage.near(probe.thing, probe.bounds(), 0.0);
        overlapped.retain(|other| {
            other.is_solid()
                && probe.against_start(other).overlaps(probe.at - other.path.place(moment))
        });
        Self { stage, probe, moment, overlapped }
    }

    /// Tiles that were set count together, and so do the other tiles of a map.
    pub fn includes(&self, other: &Thing) -> bool {
        let was_set = |tile: &Thing| {
            tile.obstacle_id().is_some_and(|map| self.stage.set_tiles.contains(&(map, tile.tile)))
        };
        self.overlapped.iter().any(|&it| {
            let same_map = it.is(ObstacleKind::Tiles) && it.id == other.id && other.is_solid();
            ptr::eq(it, other) || same_map && was_set(it) == was_set(other)
        })
    }

    /// How far the body must go along `axis` to be clear. A crate leaves no player, and a player only
    /// solid ones.
    fn length(&self, axis: Point) -> f64 {
        let mut length = 0.0;
        loop {
            let probe = Probe { at: self.probe.at + axis * length, ..self.probe };
            let mut near = self.stage.near(probe.thing, probe.bounds(), 0.0);
            near.retain(|it| !it.is_player() || probe.thing.is_player() && it.is_solid_body());
            let exits = near.into_iter().filter(|other| self.includes(other)).map(|other| {
                let (pair, offset) =
                    (probe.against_start(other), probe.at - other.path.place(self.moment));
                // A length past a slanted face is up to `CONTACT` too long. A wall that only this
                // excess reaches leaves an exact fit.
                let short = offset - axis * f64::min(length, 2.0 * CONTACT);
                if !(pair.overlaps(offset) && pair.overlaps(short)) {
                    return 0.0;
                }
                let past = -pair.gap(offset, axis);
                let back = pair.sweep(offset + axis * past, offset, 0.0).unwrap_or(0.0);
                past.min(past * (1.0 - back) + CONTACT)
            });
            match exits.fold(0.0, f64::max) {
                0.0 => return length,
                exit => length += exit,
            }
        }
    }

    /// How much longer than need be a way may be, since slanted faces and round heads keep a gap.
    fn margin(&self) -> f64 {
        let is_exact =
            |it: &&Thing| self.probe.against_start(it).is_boxes() && !it.is(ObstacleKind::Tiles);
        if self.overlapped.iter().all(is_exact) { CONTACT } else { self.stage.skin_below }
    }

    /// The side that its centre is on. Against several things or a polygon, that can be read from
    /// their bounding box or from the shorter way, and either will do.
    fn sides(&self) -> [Point; 2] {
        let places =
            self.overlapped.iter().map(|it| Bounds::new(it.path.place(self.moment), it.size()));
        let middle = places.reduce(Bounds::union).unwrap_or_default().centre().x;
        // A length past a slanted face is up to `CONTACT` too long, and a tie goes to the right.
        let is_shorter = self.length(LEFT) < self.length(RIGHT) - 2.0 * CONTACT;
        [self.probe.bounds().centre().x < middle, is_shorter]
            .map(|is_left| if is_left { LEFT } else { RIGHT })
    }

    /// Lower goes first. A way with no rank is never taken.
    fn rank(&self, (axis, length): Way, side: Point) -> Option<(u8, f64)> {
        let in_reach = length <= 2.0 * self.probe.size.extent();
        match (length <= self.stage.step_height, in_reach, axis == side) {
            (true, ..) => Some((1, if axis == UP { 0.0 } else { length })),
            (_, true, true) => Some((2, 0.0)),
            (_, true, false) => Some((3, length)),
            (_, false, true) => Some((4, 0.0)),
            (_, false, false) => None,
        }
    }

    /// The rank of the best free way.
    fn best(&self, side: Point) -> Option<(u8, f64)> {
        let margin = if self.margin() > CONTACT { self.margin() } else { 0.0 };
        let stops =
            |body: &Thing, other: &Thing| body.id != self.probe.thing.id || !self.includes(other);
        let ways = AXES.into_iter().map(|axis| (axis, self.length(axis) + margin));
        let free =
            ways.filter(|&way| self.stage.shove(self.probe, way, self.moment, stops).is_some());
        free.filter_map(|way| self.rank(way, side)).reduce(|a, b| if b < a { b } else { a })
    }
}

/// An escape just clears what appeared, and no free way ranks before it.
pub fn judge(stage: &Stage, thing: &Thing, leg: &Leg) -> Verdict {
    let (motion, length) = (leg.motion(), leg.motion().extent());
    require(leg.ends == 0.0 && length > 0.0 && !motion.is_slanted(), Fault::TooFar)?;
    let axis = AXES.into_iter().find(|axis| axis.dot(motion) > 0.0).unwrap_or(UP);
    let appeared = Appeared::on(stage, Probe::new(thing, leg.from), Moment::Escaping(leg.number));
    let is_lawful = |appeared: &Appeared| {
        let needed = appeared.length(axis);
        let is_first = |side| {
            let rank = appeared.rank((axis, needed.min(length)), side);
            let is_no_worse = |(class, length)| rank <= Some((class, length + CONTACT));
            rank.is_some() && appeared.best(side).is_none_or(is_no_worse)
        };
        needed > 0.0
            && (length - needed).abs() <= appeared.margin()
            && appeared.sides().into_iter().any(is_first)
    };
    // The log has the order in which others were buried, but not how many of them had gone by then.
    let burial = |it: &Thing| it.body.as_ref()?.witness.filter(|_| it.death() == 0.0);
    let is_lawful_after = |last: usize| {
        let mut later = Appeared::on(stage, appeared.probe, appeared.moment);
        later.overlapped.retain(|other| burial(other).is_none_or(|it| it > last));
        is_lawful(&later)
    };
    let mut burials = appeared.overlapped.iter().filter_map(|it| burial(it));
    require(is_lawful(&appeared) || burials.any(is_lawful_after), Fault::WrongWayOut)
}

/// Something appeared on a body, and no way out is free.
pub fn is_buried(stage: &Stage, probe: Probe) -> bool {
    let near = stage.near(probe.thing, probe.bounds().grown(2.0 * probe.size.extent()), 0.0);
    let numbers =
        near.into_iter().flat_map(|it| it.path.ending(0.0, 0.0)).map(|leg| leg.number + 1);
    numbers.map(Moment::Escaping).chain(Moment::both(0.0)).any(|moment| {
        let appeared = Appeared::on(stage, probe, moment);
        !appeared.overlapped.is_empty()
            && appeared.sides().into_iter().any(|side| appeared.best(side).is_none())
    })
}
