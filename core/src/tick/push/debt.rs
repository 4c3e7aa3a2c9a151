//! What the movers that a body has met ask of it.

use super::Shove;
use crate::collide::{Body, Candidates, Floor, Hull, Rules, SweepHit, floor_of, overlaps, sweep};
use crate::lanes::{Bounds, Lanes, Mask, Order, Select, Vector, select_fields};
use crate::store::{FlaggedKeys, Keys};

/// What one mover asks of a body.
#[derive(Clone, Copy)]
pub(super) struct Debt {
    /// How far the body is behind the face that it met, and that face's normal.
    pub depth: Lanes,
    pub normal: Vector,
    /// How far it must rise to stand on the mover instead, or zero, and the gradient there.
    pub lift: Lanes,
    pub gradient: Lanes,
    /// How far along each axis, with the normal, the mover's track ends.
    pub to_end: Vector,
    /// The shifts, each way, within which the contact can last.
    pub clear: Bounds,
    pub fall: Lanes,
    pub word: FlaggedKeys,
}
select_fields!(Debt: depth, normal, lift, gradient, to_end, clear, fall, word);

impl Debt {
    const NONE: Self = Self {
        depth: Lanes::ZERO,
        normal: Vector::ZERO,
        lift: Lanes::ZERO,
        gradient: Lanes::ZERO,
        to_end: Vector::ZERO,
        clear: Bounds::EMPTY,
        fall: Lanes::ZERO,
        word: FlaggedKeys::NONE,
    };

    #[inline(always)]
    pub fn size(&self) -> Lanes {
        self.lift.is_positive().select(self.lift, self.depth)
    }

    #[inline(always)]
    pub fn key(&self) -> Keys {
        self.word.key()
    }
}

#[inline(always)]
pub(super) fn deepest_debt(
    candidates: &mut Candidates,
    shove: &Shove,
    position: Vector,
    squeezed: Mask,
    active: Mask,
) -> Debt {
    let body = shove.start.at(position);
    candidates.cover(shove.start.bounds().union(body.bounds()), active);
    let mut deepest = Debt::NONE;
    for hull in candidates.hulls() {
        let slot = hull.slot;
        let from = shove.start.shifted(slot.moved);
        let motion = position - from.position;
        let pushes =
            active & (slot.solid | slot.one_way & !squeezed) & slot.is_mover() & !motion.is_zero();
        match sweep(hull, &from, motion, pushes) {
            Some(contact) if contact.hits.any() => {
                let debt = debt_to(hull, shove, &body, &contact, squeezed, candidates.rules);
                let order =
                    Order::by(deepest.size(), debt.size()).then_key(debt.key(), deepest.key());
                deepest.update(debt.size().is_positive() & order.less, debt);
            }
            _ => {}
        }
    }
    deepest
}

#[inline(never)]
fn debt_to(
    hull: Hull,
    shove: &Shove,
    body: &Body,
    contact: &SweepHit,
    squeezed: Mask,
    rules: &Rules,
) -> Debt {
    let (slot, normal) = (hull.slot, contact.normal);
    let from = shove.start.shifted(slot.moved);
    let motion = body.position - from.position;

    let to_contact = (motion * contact.time.only(contact.hits)).map(|length| rules.snap(length));
    let edge = floor_of(hull, &from.shifted(to_contact));
    let reach = rules.step_height + rules.touch_below.only(!edge.gradient.is_zero());
    let low_side = Mask::splat(shove.step_on)
        & normal.y.is_zero()
        & edge.drop.ge(-reach)
        & edge.gradient.abs().le(rules.max_slope);
    let own_way = shove.heading + (body.position.x - shove.start.position.x);
    let walks_in = shove.grounded & (own_way * normal.x).is_negative();
    let mounts = slot.solid.select(
        contact.is_walkable(rules.max_slope) | low_side,
        normal.y.is_negative() | low_side & walks_in,
    );

    let behind = -(contact.gap + normal.dot(motion));
    let mut floor = floor_of(hull, body);
    if !hull.faces.is_empty() {
        // A crest may pass under the feet. It leaves them as high as the face that they met could
        // take them, as a box does.
        let crosses = mounts & !motion.x.is_zero();
        let descent = |floor: &Floor| floor.gradient * motion.x.sign();
        let is_beyond = descent(&floor).gt(descent(&edge).max(Lanes::ZERO));
        let passed = crosses & is_beyond & !floor.drop.is_negative();
        let on_face = normal.y.is_negative().select(behind / normal.y, -Lanes::INFINITY);
        floor.update(passed, Floor::level(rules.floor(hull.gaps(body).min.y.max(on_face))));

        // One that sinks was higher when it passed than it is now.
        let sinks = crosses & slot.moved.y.is_positive();
        if sinks.any() {
            let drop = rules.floor(drop_to_passing_corners(hull, &from, body, contact.time));
            floor.update(sinks & drop.lt(floor.drop), Floor::level(drop));
        }
    }
    let lift =
        (-rules.rest(floor.drop, floor.gradient.is_zero())).only(mounts & floor.drop.is_negative());
    let mut owes = contact.hits & mounts.select(lift.is_positive(), slot.solid);
    // A body that slides off the end of a slanted face, or rolls off a corner, is let go there.
    let clear = hull.gaps(body).swept(-slot.moved);
    let to_end = Vector::new(
        normal.x.is_negative().select(-clear.min.x, clear.max.x),
        normal.y.is_negative().select(-clear.min.y, clear.max.y),
    );
    owes &= mounts | !normal.is_slanted() | to_end.x.min(to_end.y).is_positive();
    if (owes & squeezed).any() {
        owes &= !only_grazes(hull, &from, body, rules, owes & squeezed);
    }
    Debt {
        depth: behind.max(rules.unit * Lanes::HALF).only(owes),
        normal,
        lift: lift.only(owes),
        gradient: floor.gradient,
        to_end,
        clear: hull.contact_span(body, normal, clear),
        fall: slot.moved.y,
        word: slot.word,
    }
}

/// From the feet down to the highest place where a corner was as it came under them, after `time`.
fn drop_to_passing_corners(hull: Hull, from: &Body, body: &Body, time: Lanes) -> Lanes {
    let run = body.position.x - from.position.x;
    let toes = from.position.x + from.size.x.only(run.is_positive());
    let mut least = Lanes::INFINITY;
    for face in hull.faces {
        for corner in [face.left, face.right].map(|corner| corner + hull.slot.bounds.min) {
            let when = (corner.x - toes) / run;
            let drop = corner.y - body.bounds().max.y - hull.slot.moved.y * (Lanes::ONE - when);
            let passes = face.outward.y.is_negative() & when.ge(time) & when.le(Lanes::ONE);
            least.update(passes, least.min(drop));
        }
    }
    least
}

/// The mover ends clear of the body, and on its way cut no deeper into it than a step is high, or
/// would have missed it had the body begun with a nudge.
fn only_grazes(hull: Hull, from: &Body, body: &Body, rules: &Rules, active: Mask) -> Mask {
    let inset =
        body.size.map(|size| rules.floor((size - rules.unit) * Lanes::HALF).min(rules.step_height));
    let core =
        Body::player(from.position + inset, body.size - inset - inset, body.radius.is_positive());
    let hits = |body: &Body, motion: Vector| {
        sweep(hull, body, motion, active).map_or(Mask::NONE, |contact| contact.hits)
    };
    let motion = body.position - from.position;
    let aside = (motion.x + hull.slot.moved.x).clamp(-rules.step_height, rules.step_height);
    let nudge = Vector::horizontal(aside);
    let cuts =
        hits(&core, motion) & (hits(from, nudge) | hits(&from.shifted(nudge), motion - nudge));
    active & !cuts & !overlaps(hull, body, active)
}
