//! Crouching, standing up, and every other change of collider.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::collide::{Body, Candidates, CastFilter};
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{Block, Flags, Keys, Move, Status};

impl PlayerBatch<'_, '_> {
    pub(super) fn crouch_or_stand(&mut self, steering: &Steering) {
        let (standing, height) = (self.move_state.standing_size, self.tuning.crouch_height);
        let crouching = Vector::new(standing.x, height.min(standing.y));
        let (low, can_crouch) =
            (self.block.is(Status::LOW), steering.with_moves & height.is_positive());
        let idle = self.block.is_in(Move::None) & self.block.is(Status::GROUNDED);
        let wants_to_crouch = can_crouch & idle & steering.buttons.down;
        let wants_to_stand =
            steering.with_moves & low & !wants_to_crouch & !self.block.is_in(Move::Slide);

        let stands = self.change_to(standing, wants_to_stand);
        self.clear(stands, Status::LOW);
        self.events.emit(EventKind::StoodUp, stands);

        // One who cannot stand after a slide crouches, if that fits.
        let lowers = wants_to_crouch | can_crouch & wants_to_stand & !stands;
        let crouches = self.lower_to(crouching, lowers & !(low & self.block.size.eq(crouching)));
        self.events.emit(EventKind::Crouched, crouches);
    }

    /// Returns the lanes in which it fits.
    pub(super) fn lower_to(&mut self, size: Vector, lanes: Mask) -> Mask {
        let lowered = self.change_to(size, lanes);
        self.set(lowered, Status::LOW);
        lowered
    }

    #[inline(always)]
    fn change_to(&mut self, size: Vector, lanes: Mask) -> Mask {
        if lanes.none() {
            return lanes;
        }
        resize(self.candidates, self.block, size, self.block.is(Status::CAPSULE), lanes).0
    }
}

/// Changes the collider where the new one fits. It keeps its feet and its centre, except that on a
/// slope a wider one is lifted, and a narrower one set down.
///
/// Returns the lanes that changed, and for the rest the key of what is in the way.
pub(crate) fn resize(
    candidates: &mut Candidates,
    block: &mut Block,
    size: Vector,
    capsule: Mask,
    active: Mask,
) -> (Mask, Keys) {
    let (rules, old) = (candidates.rules, block.body());
    let shift = Vector::new(rules.snap((old.size.x - size.x) * Lanes::HALF), old.size.y - size.y);
    let mut new = Body::player(old.position + shift, size, capsule);

    let either = old.bounds().union(new.bounds()).swept(Vector::vertical(rules.touch_below));
    candidates.cover(either, active);
    let by_polygon = active & !shift.x.is_zero() & candidates.touches_polygon(&either);
    let on_slope = by_polygon & block.is(Status::GROUNDED);
    if on_slope.any() {
        let rise = rules.ceil(shift.x.abs() * rules.max_slope);
        let (found, lift) = candidates.step_up(
            [&old, &new],
            rise,
            CastFilter::ALL,
            on_slope & shift.x.is_negative(),
        );
        let narrows = on_slope & shift.x.is_positive();
        let ground = candidates.ground_at_rest(&new, rise, block.support, narrows);
        // From one level to another is a fall, whatever polygon is near.
        let left = candidates.ground_at_rest(&old, Lanes::ZERO, block.support, narrows);
        let drop =
            ground.rest.only(ground.word.has(Flags::POLYGON) | left.word.has(Flags::POLYGON));
        // It must not be lifted through a thin ceiling.
        let lifts =
            candidates.is_clear(&old, Vector::vertical((shift.y - lift).min(Lanes::ZERO)), found);
        new.position.y += drop - lift.only(lifts);
    }

    let mut in_the_way = candidates.overlap(&new, active);
    in_the_way.update(in_the_way.is_none(), candidates.side_entered(&old, &new, active));
    let widens = by_polygon & shift.x.is_negative() & in_the_way.is_none();
    if widens.any() {
        // Feet that spread must not cross the slope of a one-way.
        let corner = Vector::new(old.position.x, new.position.y + size.y - rules.unit);
        let sole = Body::player(corner, Vector::new(old.size.x, rules.unit), Mask::NONE);
        for spread in [shift.x, size.x - old.size.x + shift.x] {
            let hit = candidates.cast(&sole, Vector::horizontal(spread), CastFilter::ALL, widens);
            in_the_way.update(hit.contact.hits & hit.word.has(Flags::ONE_WAY), hit.key());
        }
    }

    let fits = active & in_the_way.is_none() & !new.is_outside(rules.range);
    if let Some(trace) = candidates.trace() {
        trace.resize(&new, fits);
    }
    block.previous += shift.only(fits);
    block.position.update(fits, new.position);
    block.size.update(fits, size);
    (fits, in_the_way)
}
