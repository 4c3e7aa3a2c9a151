//! `up` and `down` climb a ladder. Letting go of them holds still; a tap of `down` drops off.

use super::{PlayerBatch, Steering};
use crate::EventKind;
use crate::lanes::{Lanes, Mask, Order, Select, Vector};
use crate::store::{Flags, Keys, Move, Places, Status};

/// A press of `down` no longer than this many ticks is a tap.
const TAP_TICKS: Lanes = Lanes::splat(5.0);

struct Ladder {
    key: Keys,
    /// How far it goes on below the feet.
    below: Lanes,
    /// The body overlaps it, rather than stand on its top.
    overlaps: Mask,
}

impl PlayerBatch<'_, '_> {
    pub(super) fn climb_ladder(&mut self, steering: &mut Steering) {
        let (buttons, speed) = (steering.buttons, self.tuning.climb_speed);
        let on = self.block.is_in(Move::Ladder);
        let free =
            steering.with_moves & !self.is_holding() & !buttons.jump_pressed & !speed.is_negative();
        let reaches = free & self.may_hold() & !buttons.climb().is_zero();
        if (on | reaches).none() {
            return;
        }

        let ladder = self.ladder_in_reach(Vector::ZERO, on | reaches);
        let grounded = self.block.is(Status::GROUNDED);
        let mut gets_on = reaches & ladder.overlaps & (buttons.up | !grounded);
        let from_above = reaches & grounded & buttons.down & ladder.below.is_positive();
        if from_above.any() {
            let rung = Vector::vertical(self.candidates.rules.touch_below);
            gets_on |= self.candidates.is_clear(&self.block.body(), rung, from_above);
            let nudge = self.find_nudge(rung, self.block.size.x, from_above & !gets_on);
            gets_on |= self.is_at_ladder(nudge.shift, nudge.passes);
        }
        self.take_hold(gets_on, Move::Ladder);
        self.events.emit_with(EventKind::GrabbedLadder, gets_on, ladder.key);

        let descent = self.move_state.descent.only(on);
        let tapped = on & !buttons.down & descent.is_positive() & descent.le(TAP_TICKS);
        let drops = tapped | on & speed.is_negative();
        self.let_go(drops);
        self.lock_holds(drops);
        let on = (on | gets_on) & !drops;
        self.move_state
            .descent
            .update(on, (descent + Lanes::ONE).min(TAP_TICKS + Lanes::ONE).only(buttons.down));

        // One-ways that the ladder runs through do not hold its climber; one that it stands on does.
        steering.descends = on & buttons.stick.y.is_positive() & ladder.below.is_positive();
        let mut velocity = (buttons.stick * speed).map(|it| self.candidates.rules.snap_speed(it));
        velocity.y.update(steering.descends, velocity.y.min(ladder.below));
        self.block.velocity.update(on, velocity + Vector::ZERO);
        self.face(on & !buttons.stick.x.is_zero(), buttons.stick.x.is_negative());
        self.block.support.update(steering.descends, Keys::NONE);
        self.clear(steering.descends, Status::GROUNDED);
    }

    /// Ends the climb at the ladder's edges, and on the ground.
    pub(super) fn keep_ladder(&mut self, stopped_falling: Mask) {
        let on = self.block.is_in(Move::Ladder);
        if on.any() {
            let ladder = self.ladder_in_reach(Vector::ZERO, on);
            self.let_go(on & (stopped_falling | !ladder.overlaps));
        }
    }

    /// A ladder that is a part of a platform is the support of a climber who is off the ground.
    #[inline(always)]
    pub(super) fn ride_ladder(&mut self) {
        let hangs = self.block.is_in(Move::Ladder) & !self.block.is(Status::GROUNDED);
        if self.candidates.view.needs_details && hangs.any() {
            let key = self.ladder_in_reach(Vector::ZERO, hangs).key;
            let moves = !self.candidates.view.places_of(key).eq(Places::NONE);
            self.block.support.update(hangs, moves.select(key, Keys::NONE));
        }
    }

    /// The `lanes` that would have a ladder in reach after `shift`.
    pub(super) fn is_at_ladder(&mut self, shift: Vector, lanes: Mask) -> Mask {
        if lanes.none() { lanes } else { self.ladder_in_reach(shift, lanes).key.is_some() }
    }

    /// Of the ladders that are at the body's middle, or that it covers the middle of, the one that
    /// reaches lowest.
    fn ladder_in_reach(&mut self, shift: Vector, active: Mask) -> Ladder {
        let body = self.block.body().shifted(shift);
        self.candidates.cover(body.bounds(), active);
        let mut best = Ladder { key: Keys::NONE, below: -Lanes::INFINITY, overlaps: Mask::NONE };
        for hull in self.candidates.hulls() {
            let (slot, gaps) = (hull.slot, hull.gaps(&body));
            let narrower = body.size.x.min(slot.bounds.max.x - slot.bounds.min.x);
            let centred = hull.shared_width(&body).ge(narrower * Lanes::HALF);
            let touches = active
                & slot.word.has(Flags::LADDER)
                & centred
                & !gaps.min.y.is_positive()
                & gaps.max.y.is_positive();
            let below = gaps.max.y - body.size.y;
            let lower = touches & Order::by(best.below, below).then_key(slot.key(), best.key).less;
            best.key.update(lower, slot.key());
            best.below.update(lower, below);
            best.overlaps |= touches & gaps.min.y.is_negative();
        }
        best
    }
}
