//! A last resort: the straight line to the nearest place that has room.
//!
//! Pushes are paid one at a time, the deepest first, and a slanted face turns each aside. That can
//! lead into a dead end. So here every face that the line from the start meets becomes a bound, and
//! the line is drawn again, to the nearest place within all the bounds.

use super::push::Shoved;
use crate::collide::{Body, Candidates, PARALLEL, Rules, sweep};
use crate::lanes::{Lanes, Mask, Order, Select, Vector, select_fields};

const MAX_BOUNDS: usize = 8;

/// The shifts from the start that are outside one face: `normal · shift` is at least `least`.
#[derive(Clone, Copy, Default)]
struct Bound {
    normal: Vector,
    least: Lanes,
}
select_fields!(Bound: normal, least);

impl Bound {
    fn shortfall(&self, shift: Vector) -> Lanes {
        self.least - self.normal.dot(shift)
    }
}

/// Clears `stuck` in the lanes that find room.
pub(super) fn go_straight(
    candidates: &mut Candidates,
    start: &Body,
    carry: Vector,
    shoved: &mut Shoved,
) {
    let mut active = shoved.stuck;
    let (mut shift, mut slanted) = (carry, Mask::NONE);
    let mut bounds = [Bound::default(); MAX_BOUNDS];
    for count in 0..MAX_BOUNDS {
        if active.none() {
            return;
        }
        bounds[count] = first_met(candidates, start, shift, active);
        let free = active & bounds[count].normal.is_zero();
        let end = start.shifted(shift);
        shoved.update(candidates.fits(&end, free), Shoved::at(end.position));

        // Slanted bounds may cross far beyond the faces that they stand for.
        slanted |= bounds[count].normal.is_slanted();
        if (free & slanted).any() {
            let end = start.shifted(past_the_movers(candidates, start, shift, free & slanted));
            shoved.update(candidates.fits(&end, free & slanted), Shoved::at(end.position));
        }

        let (nearest, exists) = nearest_within(&bounds[..=count], carry, candidates.rules);
        active &= !free & exists;
        shift = nearest.only(active);
    }
}

/// The first face of a solid that the line meets, as everything moves; no normal if there is none.
/// Movers come first, since they may yet steer the line clear of what stands still.
fn first_met(candidates: &mut Candidates, start: &Body, shift: Vector, active: Mask) -> Bound {
    candidates.cover(start.bounds().swept(shift), active);
    let (mut first, mut earliest) = (Bound::default(), Lanes::INFINITY);
    for hull in candidates.hulls() {
        let moved = hull.slot.moved;
        let (from, motion) = (start.shifted(moved), shift - moved);
        let meets = active & hull.slot.solid & !motion.is_zero();
        if let Some(met) = sweep(hull, &from, motion, meets) {
            let skin = candidates.rules.skin.only(met.normal.is_slanted());
            let bound = Bound { normal: met.normal, least: met.normal.dot(moved) - met.gap + skin };
            let turn = met.time + Lanes::ONE.only(moved.is_zero());
            let order = Order::by(turn, earliest)
                .then(bound.normal.x, first.normal.x)
                .then(bound.normal.y, first.normal.y)
                .then(first.least, bound.least);
            earliest.update(met.hits & order.less, turn);
            first.update(met.hits & order.less, bound);
        }
    }
    first
}

/// As much of `shift` as it takes to leave the last mover's track.
fn past_the_movers(
    candidates: &mut Candidates,
    start: &Body,
    shift: Vector,
    active: Mask,
) -> Vector {
    let margin = Vector::both(candidates.rules.touch);
    candidates.cover(start.bounds().swept(shift).grown(margin), active);
    let way = shift.map(|length| length.is_zero().select(PARALLEL, length));
    let mut share = Lanes::ZERO;
    for hull in candidates.hulls() {
        let track = hull.gaps(start).swept(-hull.slot.moved).grown(margin);
        let [near, far] = [track.min, track.max].map(|at| Vector::new(at.x / way.x, at.y / way.y));
        let enters = near.x.min(far.x).max(near.y.min(far.y));
        let leaves = near.x.max(far.x).min(near.y.max(far.y));
        let crosses = hull.slot.solid & hull.slot.is_mover() & enters.lt(leaves.min(Lanes::ONE));
        share.update(crosses, share.max(leaves));
    }
    (shift * share.min(Lanes::ONE)).map(|length| candidates.rules.snap(length))
}

/// The shift nearest `goal` that is within all `bounds`, and the lanes that have one. The last
/// bound is what ruled out the shift before, so this one is on it: alone, or where another crosses.
fn nearest_within(bounds: &[Bound], goal: Vector, rules: &Rules) -> (Vector, Mask) {
    let Some((last, others)) = bounds.split_last() else { return (goal, Mask::ALL) };
    let (foot, along) = (goal + last.normal * last.shortfall(goal), last.normal.perpendicular());
    let (mut least, mut most, mut exists) = (-Lanes::INFINITY, Lanes::INFINITY, Mask::ALL);
    for bound in others {
        let (gain, shortfall) = (bound.normal.dot(along), bound.shortfall(foot));
        least.update(gain.gt(PARALLEL), least.max(shortfall / gain));
        most.update(gain.lt(-PARALLEL), most.min(shortfall / gain));
        exists &= gain.abs().gt(PARALLEL) | shortfall.le(rules.unit * Lanes::HALF);
    }
    let shift = (foot + along * least.max(most.min(Lanes::ZERO))).map(|length| rules.snap(length));
    let is_in_reach = shift.x.abs().max(shift.y.abs()).le(Rules::SPEED_LIMIT);
    (shift, exists & least.le(most + rules.unit) & is_in_reach)
}
