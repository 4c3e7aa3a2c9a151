//! Step 7: the last resorts of a body that a push has left with no room.
//!
//! The pushes are tried again with everything that can give way: one-ways let the body through,
//! the skin shrinks to nothing, and a mover that only grazes it on the way past is forgiven. If
//! that fails, they are tried from each place within a step to the side where the body would be
//! flush with some edge, nearest first; then before the carry instead of after it; then with no
//! step onto anything; then all at once, in a `straight` line; and last with the nudge before
//! them, and no slope followed down. A body for which all of these fail is crushed.

use super::push::{Shove, Shoved, push};
use super::straight::go_straight;
use crate::collide::{Candidates, CastFilter, SlideOptions};
use crate::lanes::{Lanes, Mask, Order, Select, Vector};

/// Clears `stuck` in the lanes that find room.
#[cold]
pub(super) fn last_resorts(
    candidates: &mut Candidates,
    shove: &Shove,
    carry: Vector,
    shoved: &mut Shoved,
) {
    find_room(candidates, shove, shoved);
    for step_on in [true, false] {
        refuse_carry(candidates, &Shove { step_on, ..*shove }, carry, shoved);
    }
    go_straight(candidates, &shove.start, carry, shoved);

    let mut nudged = Shoved { stuck: shoved.stuck, ..Shoved::at(shove.start.position) };
    find_room(candidates, &Shove { grounded: Mask::NONE, ..*shove }, &mut nudged);
    shoved.update(shoved.stuck & !nudged.stuck, nudged);
}

fn find_room(candidates: &mut Candidates, shove: &Shove, shoved: &mut Shoved) {
    let squeezed = *shoved;
    let body = shove.start.at(squeezed.position);
    let mut active = squeezed.stuck;
    let mut nudge = Lanes::ZERO;
    while active.any() {
        let options = shove.options(candidates.rules, Mask::NONE, Mask::ALL);
        let nudged = candidates.slide(&body, Vector::horizontal(nudge), options, active).position;
        let mut attempt = Shoved::at(nudged);
        push(candidates, shove, &mut attempt, Mask::ALL, active);
        // A step or a slope may have raised it into a press, which is no reason to squeeze it out.
        let strays = (attempt.position.x - nudged.x).abs().gt(candidates.rules.step_height);
        attempt.stuck |= strays & nudged.y.lt(body.position.y);
        shoved.update(active & !attempt.stuck, attempt);
        active &= attempt.stuck;

        nudge = next_nudge(candidates, shove, &squeezed, nudge, active);
        active &= nudge.lt(Lanes::INFINITY);
    }
}

/// A carry is never a crush. It is made before the body has met any mover, so it may have gone past
/// one and left no way back. Here the pushes come first, and then as much of the carry as fits.
#[cold]
pub(super) fn refuse_carry(
    candidates: &mut Candidates,
    shove: &Shove,
    carry: Vector,
    shoved: &mut Shoved,
) {
    let mut active = shoved.stuck;
    if active.none() {
        return;
    }
    let mut attempt = Shoved::at(shove.start.position);
    push(candidates, shove, &mut attempt, Mask::NONE, active);
    active &= !attempt.stuck;

    // A support that rises has done that part of its carrying by pushing.
    let rest = Vector::new(carry.x, carry.y.max(Lanes::ZERO));
    let options = SlideOptions::new(CastFilter::ALL, candidates.rules);
    let mut carried = Shoved::at(
        candidates.slide(&shove.start.at(attempt.position), rest, options, active).position,
    );
    push(candidates, shove, &mut carried, Mask::NONE, active);
    shoved.update(active, carried.stuck.select(attempt, carried));
}

/// The next shift to try after `tried`: by size, and left before right. Infinite if there is none.
fn next_nudge(
    candidates: &mut Candidates,
    shove: &Shove,
    squeezed: &Shoved,
    tried: Lanes,
    active: Mask,
) -> Lanes {
    let step = candidates.rules.step_height;
    let mut next = Lanes::INFINITY;
    let mut consider = |nudge: Lanes, exists: Mask| {
        let before = |first: Lanes, second: Lanes| {
            Order::by(first.abs(), second.abs()).then(first, second).less
        };
        next.update(
            exists & nudge.abs().le(step) & before(tried, nudge) & before(nudge, next),
            nudge,
        );
    };

    let body = shove.start.at(squeezed.position);
    let way = body.bounds().swept(squeezed.owed);
    candidates.cover(way, active);
    for hull in candidates.hulls() {
        let in_the_way = hull.slot.solid & hull.slot.bounds.swept(-hull.slot.moved).touches(&way);
        let gaps = hull.gaps(&body);
        consider(gaps.min.x, in_the_way & gaps.min.x.is_negative());
        consider(gaps.max.x, in_the_way & gaps.max.x.is_positive());
    }
    // Slanted faces have no edge to be flush with.
    consider(-step, Mask::ALL);
    consider(step, Mask::ALL);
    next
}
