//! The very last resorts of a body among slopes, or with a round head.
//!
//! Pushes are paid one at a time, and a slanted face turns each aside. That can lead into a dead
//! end. So here every face that the line from the start meets becomes a bound, and the line is
//! drawn again, to the nearest place within all the bounds. Failing that, the body is nudged before
//! anything has turned it aside.

use super::crush::find_room;
use super::push::{Shove, Shoved};
use crate::collide::{Body, Hull, PARALLEL, Scope, sweep};
use crate::lanes::{Lanes, Mask, Order, Select, Vector, select_fields};
use crate::rules::Rules;
use crate::store::flag;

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
#[cold]
pub(super) fn start_over(scope: &mut Scope, shove: &Shove, carry: Vector, shoved: &mut Shoved) {
    if shoved.stuck.none() {
        return;
    }
    let start = &shove.start;
    let way = start.bounds().union(start.at(shoved.position).bounds());
    let way = way.swept(carry).grown(Vector::both(scope.rules.touch_below));
    scope.cover(way, shoved.stuck);
    let slants = |hull: Hull| {
        hull.slot.word.has(flag::POLYGON) & hull.slot.bounds.swept(-hull.slot.moved).touches(&way)
    };
    let turned = scope.hulls().fold(start.radius.is_positive(), |any, hull| any | slants(hull));
    go_straight(scope, start, carry, shoved, shoved.stuck & turned);

    let stuck = shoved.stuck & turned;
    let mut nudged = Shoved { stuck, ..Shoved::at(start.position) };
    find_room(scope, shove, &mut nudged);
    shoved.update(stuck & !nudged.stuck, nudged);
}

fn go_straight(
    scope: &mut Scope,
    start: &Body,
    carry: Vector,
    shoved: &mut Shoved,
    mut active: Mask,
) {
    let mut shift = carry;
    let mut bounds = [Bound::default(); MAX_BOUNDS];
    for count in 0..MAX_BOUNDS {
        if active.none() {
            return;
        }
        bounds[count] = first_met(scope, start, shift, active);
        let free = active & bounds[count].normal.is_zero();
        let end = start.shifted(shift);
        shoved.update(scope.fits(&end, free), Shoved::at(end.position));

        let (nearest, exists) = nearest_within(&bounds[..=count], carry, scope.rules);
        active &= !free & exists;
        shift = nearest.only(active);
    }
}

/// The first face of a solid that the line meets, as everything moves; no normal if there is none.
/// Movers come first, since they may yet steer the line clear of what stands still.
fn first_met(scope: &mut Scope, start: &Body, shift: Vector, active: Mask) -> Bound {
    scope.cover(start.bounds().swept(shift), active);
    let (mut first, mut earliest) = (Bound::default(), Lanes::INFINITY);
    for hull in scope.hulls() {
        let moved = hull.slot.moved;
        let (from, motion) = (start.shifted(moved), shift - moved);
        let meets = active & hull.slot.solid & !motion.is_zero();
        if let Some(met) = sweep(hull, &from, motion, meets) {
            let skin = scope.rules.skin.only(met.normal.is_slanted());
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
