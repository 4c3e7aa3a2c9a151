//! Falling past a corner while holding toward it hangs there, head level with the top.

use super::{ButtonState, PlayerBatch, Steering};
use crate::collide::{Body, floor_of};
use crate::lanes::{Lanes, Mask, Order, Select, Vector, select_fields};
use crate::store::{Keys, Move, Status};
use crate::{EventKind, LegKind};

/// The least speed of the pull-up, in px/tick. It is a real, swept motion, and a quick one.
const PULL_UP_SPEED: Lanes = Lanes::splat(2.0);

#[derive(Clone, Copy)]
struct Corner {
    /// How far it is above the head, and how far it reaches over it: infinitely, if that is
    /// farther than the head can have slipped, and less than zero across a gap.
    rise: Lanes,
    overhang: Lanes,
    key: Keys,
}
select_fields!(Corner: rise, overhang, key);

impl PlayerBatch<'_, '_> {
    pub(super) fn catch_ledge(&mut self, buttons: &ButtonState, with_moves: Mask) {
        let block = &*self.block;
        let falling =
            !block.is(Status::GROUNDED) & !block.velocity.y.is_negative() & !self.is_holding();
        let reaches = with_moves
            & self.tuning.ledge_grab
            & falling
            & !buttons.steer.is_zero()
            & !buttons.down
            & self.may_hold();
        if reaches.none() {
            return;
        }
        let Corner { rise, overhang, key: ledge } = self.corner_passed(buttons.steer, reaches);
        let mut catches = ledge.is_some();
        if catches.none() {
            return;
        }

        // A seam in a wall is no ledge: there must be room for hands above it.
        let (body, up) = (self.block.body(), Vector::vertical(-rise));
        let mut hands = self.reaching(buttons.steer).shifted(up);
        hands.size.y = self.candidates.rules.ceil(body.size.y * Lanes::HALF);
        hands.position.y -= hands.size.y;
        catches = self.candidates.fits(&hands, catches);

        // The head may have slipped under a ledge that is thin or undercut, and must come back out.
        let hanging = Body::player(body.position + up, body.size, Mask::NONE);
        let is_under = catches & !self.candidates.fits(&hanging, catches);
        catches &= !is_under | overhang.lt(Lanes::INFINITY);
        // Hands reach a little farther than a wall is touched, so any gap is closed.
        let shifts = catches & is_under.select(overhang.is_positive(), overhang.is_negative());
        let back = Vector::horizontal(-buttons.steer * overhang).only(shifts);
        let is_free = self.candidates.is_clear_aside(&body, back.x, catches);
        let back = back.only(is_free);
        catches =
            self.candidates.is_clear(&body.shifted(back), up, catches & (is_free | !is_under));

        // A solid player that is about to leave the world is a ledge until it has.
        catches &= !body.shifted(back + up).is_outside(self.candidates.rules.range);

        let below = body.position + back;
        self.candidates.log(LegKind::Catch, body.position, below, catches);
        self.candidates.log(LegKind::Catch, below, below + up, catches);
        self.block.position += (back + up).only(catches);
        self.block.support.update(catches, ledge);
        self.face(catches, buttons.steer.is_negative());
        self.take_hold(catches, Move::Ledge);
        self.events.emit_with(EventKind::GrabbedLedge, catches, ledge);
    }

    /// The player's box, moved just into the wall on the side of `toward`.
    fn reaching(&self, toward: Lanes) -> Body {
        let reach = Vector::horizontal(toward * self.candidates.rules.touch_below);
        Body::player(self.block.position + reach, self.block.size, Mask::NONE)
    }

    /// The highest walkable top within reach that the head came down past in this tick.
    fn corner_passed(&mut self, toward: Lanes, active: Mask) -> Corner {
        let (rules, body, reaching) =
            (self.candidates.rules, self.block.body(), self.reaching(toward));
        let moved = self.block.position - self.block.previous;
        self.candidates.cover(reaching.bounds().swept(Vector::vertical(-moved.y)), active);
        let mut best = Corner { rise: Lanes::ZERO, overhang: Lanes::ZERO, key: Keys::NONE };
        for hull in self.candidates.hulls() {
            let beside = active & hull.slot.solid & hull.shared_width(&reaching).is_positive();
            if beside.none() {
                continue;
            }
            let floor = floor_of(hull, &reaching);
            let rise = -(rules.rest(floor.drop, floor.gradient.is_zero()) + body.size.y);
            let passed = !rise.is_negative() & rise.le(moved.y - hull.slot.moved.y);
            let gaps = hull.gaps(&body);
            let overhang = toward.is_negative().select(gaps.max.x, -gaps.min.x);
            let inward = ((moved.x - hull.slot.moved.x) * toward).max(Lanes::ZERO);
            let slip = inward + body.radius + rules.touch_below;
            let overhang = overhang.le(slip).select(overhang, Lanes::INFINITY);
            let higher = Order::by(best.rise, rise)
                .then_key(hull.slot.key(), best.key)
                .then(best.overhang, overhang)
                .less;
            let better = beside & passed & floor.gradient.abs().le(rules.max_slope) & higher;
            best.update(better, Corner { rise, overhang, key: hull.slot.key() });
        }
        best
    }

    /// `down` lets go. `up` starts the pull-up, which then goes on by itself.
    pub(super) fn hang_from_ledge(&mut self, steering: &mut Steering) {
        let hangs = self.block.is_in(Move::Ledge);
        if hangs.none() {
            return;
        }
        let drops = hangs & (steering.buttons.down | !self.tuning.ledge_grab);
        self.let_go(drops);
        self.lock_holds(drops);
        self.let_go_if_torn_off(hangs & !drops);

        let hangs = self.block.is_in(Move::Ledge);
        let mut pulls = self.block.velocity.y.is_negative();
        let starts = hangs & steering.buttons.up & !pulls;
        if starts.any() {
            let on_top = self.reaching(self.facing()).shifted(Vector::vertical(-self.block.size.y));
            pulls |= self.candidates.fits(&on_top, starts);
        }
        let speed = -self.tuning.climb_speed.max(PULL_UP_SPEED);
        self.block.velocity.update(hangs, Vector::vertical(speed.only(pulls)));
        steering.extra = steering.extra.only(!hangs);
    }
}
