//! Step 5: input and contacts become velocity and collider. The collision kernels know nothing of
//! this layer; it only asks them questions.
//!
//! # Which move wins
//!
//! [`PlayerBatch::steer`] applies them so that, from the strongest:
//!
//! 1. the host's velocity, which ends every move;
//! 2. dropping through one-way ground;
//! 3. a jump: from the ground or a hold, else in coyote time, else off a wall, else in the air;
//! 4. a slide, else a dash;
//! 5. a hold: a ledge, else a grabbed wall, else a ladder;
//! 6. a wall slide;
//! 7. crouching, running and falling.

mod bounce;
mod bump;
mod buttons;
mod corner;
mod crate_push;
mod dash;
mod drop_through;
mod fall;
mod follow_wall;
mod gap;
mod ground;
mod jump;
mod ladder;
mod ledge;
mod material;
mod run;
mod stance;
mod support;
mod tunings;
mod wall_grab;
mod wall_jump;
mod wall_slide;

pub(crate) use bounce::bounce_under;
pub(crate) use buttons::{ButtonState, presses};
pub(crate) use crate_push::push_speed;
pub(crate) use ground::stand;
pub(crate) use material::material_under;
pub(crate) use stance::resize;
pub(crate) use support::remember_ground;
pub(crate) use tunings::{TuningCache, TuningEntry, TuningLanes, Tunings};

use crate::collide::{Candidates, CastFilter, Rules, SlideOptions, SlideResult, Walls};
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector};
use crate::store::{Block, EventSink, Keys, Move, MoveState, Status};
use crate::{Buttons, EventKind, LegKind};

/// After leaving a wall, ledge or ladder on purpose, no hold is taken for this many ticks: long
/// enough for a jump or a fall to get out of reach of the same one.
pub(crate) const HOLD_LOCK_TICKS: f32 = 10.0;

/// One block of players, in the middle of its tick.
pub(crate) struct PlayerBatch<'a, 'world> {
    pub candidates: &'a mut Candidates<'world>,
    pub block: &'a mut Block,
    pub move_state: &'a mut MoveState,
    pub tuning: &'a TuningLanes,
    pub events: EventSink<'a>,
}

/// The move that players are about to make.
pub(crate) struct Intent {
    pub motion: Vector,
    pub options: SlideOptions,
    /// The lanes that leave their support on purpose.
    takes_off: Mask,
    /// The part of `motion` that is the ground's.
    conveyor: Lanes,
}

/// What the stages of `steer` hand on to each other, besides the block.
struct Steering {
    buttons: ButtonState,
    /// The lanes that have any move beyond running, jumping and dropping through.
    with_moves: Mask,
    /// The speed of the ground's conveyor.
    conveyor: Lanes,
    /// What this tick's motion has on top of the velocity and the drift.
    extra: Vector,
    /// The lanes that climb down through one-ways.
    descends: Mask,
}

/// Widens a guess at what the tick will look at, for the moves that may begin in it.
#[inline(always)]
pub(crate) fn reach(
    usual: Bounds,
    block: &Block,
    move_state: &MoveState,
    tuning: &TuningLanes,
) -> Bounds {
    let dash_reach = tuning.dash_speed + tuning.slide_size.x * Lanes::HALF;
    let growth = (move_state.standing_size.y - block.size.y).max(Lanes::ZERO);
    let mut reach = usual.grown(Vector::horizontal(dash_reach.only(presses(block, Buttons::DASH))));
    reach.min.y -= growth + tuning.jump_speed.only(move_state.jump_buffer.is_positive());
    reach
}

impl PlayerBatch<'_, '_> {
    #[inline(always)]
    pub fn alive(&self) -> Mask {
        self.block.is(Status::ALIVE)
    }

    #[inline(always)]
    fn with_moves(&self) -> Mask {
        self.alive() & (self.tuning.has_moves | self.block.is_in_any_move())
    }

    #[inline(always)]
    pub fn steer(&mut self) -> Intent {
        if let Some(trace) = self.candidates.trace() {
            trace.bodies = Keys::of_players(self.block.index);
        }
        let (conveyor, grip) = self.material();
        let (buttons, with_moves) =
            (ButtonState::read(self.block, self.move_state), self.with_moves());
        let mut steering = Steering {
            buttons,
            with_moves,
            conveyor,
            extra: Vector::horizontal(conveyor),
            descends: Mask::NONE,
        };
        let had_support = self.block.support.is_some();
        let (any_moves, thrown) = (with_moves.any(), self.are_thrown());

        if any_moves {
            self.count_down(&steering);
            self.steer_after_wall_jump(&mut steering);
            self.cut_jump(&steering);
            self.climb_ladder(&mut steering);
            self.climb_wall(&mut steering);
            self.hang_from_ledge(&mut steering);
            self.dash(&steering);
            self.crouch_or_stand(&steering);
        }
        self.run_and_fall(&mut steering, grip);
        if thrown.any() {
            let is_free = !(self.is_holding() | self.is_dashing() | self.block.is_driven());
            self.leave_support(&mut steering, thrown & is_free, Mask::NONE);
        }
        if any_moves {
            self.slide_down_wall(&steering);
        }
        if (steering.buttons.jump_pressed | with_moves).any() {
            self.drop_through(&mut steering);
            self.jump(&mut steering);
        }
        if any_moves {
            self.follow_crate(&steering);
            steering.extra.x += self.lean();
        }
        self.apply_host_velocity();

        let block = &mut *self.block;
        let mut motion = (block.velocity + steering.extra + Vector::horizontal(block.drift))
            .map(Rules::limit_speed);
        let grounded = block.is(Status::GROUNDED) & !motion.y.is_negative();
        block.input.advance(block.is(Status::ALIVE) & !block.is_driven());
        if let Some(trace) = self.candidates.trace() {
            trace.intent(motion, steering.descends, block.is(Status::ALIVE));
        }
        if any_moves {
            self.correct_corner(&mut motion, &steering);
        }
        let filter = CastFilter { one_ways: !steering.descends, walking: grounded };
        let along_surface =
            self.tuning.along_surface & !self.block.is_driven() & !self.block.is(Status::PUSHING);
        let ducks = steering.buttons.down & !self.is_holding();
        let options = SlideOptions { filter, kind: LegKind::Move, grounded, along_surface, ducks };
        Intent {
            motion,
            options,
            takes_off: had_support & self.block.support.is_none() & motion.y.is_negative(),
            conveyor,
        }
    }

    /// Loses the speed that contacts took, and the holds that are out of reach now.
    #[inline(always)]
    pub fn after_move(&mut self, intent: &Intent, slid: &SlideResult) {
        let at_wall = slid.kept.x.is_zero() & !self.block.velocity.x.is_zero();
        let pace = if at_wall.any() { self.pace_of_wall(intent, at_wall) } else { Lanes::ZERO };
        let (block, rules) = (&mut *self.block, self.candidates.rules);
        let stopped_rising = block.velocity.y.is_negative() & slid.kept.y.is_zero();
        let stopped_falling = block.velocity.y.is_positive() & slid.kept.y.is_zero();
        block.velocity = Vector::new(
            slid.kept.x.is_positive().select(block.velocity.x, pace),
            rules.snap(block.velocity.y * slid.kept.y),
        );
        block.drift = block.drift.only(slid.kept.x.is_positive());
        let owes = slid.unpaid_rise.is_positive() & block.velocity.y.is_negative();
        if owes.any() {
            let is_free = !(self.is_holding() | self.is_dashing() | self.block.is_driven());
            let rise = self.tuning.with_less_rise(-self.block.velocity.y, slid.unpaid_rise);
            self.block.velocity.y.update(owes & is_free, -rules.floor(rise));
        }
        if self.is_holding().any() {
            self.keep_wall_or_ledge(stopped_rising);
            self.keep_ladder(stopped_falling);
        }
    }

    /// As much of its own speed as keeps a player against a wall that moves away from it.
    #[inline(never)]
    fn pace_of_wall(&mut self, intent: &Intent, lanes: Mask) -> Lanes {
        let (own, heading) = (self.block.velocity.x, intent.motion.x.sign());
        let support = lanes.select(self.block.support, Keys::NONE);
        let ground = self.candidates.motion_of(support).x + intent.conveyor;
        let wall = self.candidates.wall_speed(&self.block.body(), heading, lanes);
        (own * heading).min(wall - ground * heading).max(Lanes::ZERO) * heading + Lanes::ZERO
    }

    /// How far below to look for ground, and in which lanes. Holds are not set down on it, nor is one
    /// who has just taken off.
    #[inline(always)]
    pub fn ground_reach(&mut self, intent: &Intent) -> (Lanes, Mask) {
        let on_one_ways = intent.options.filter.one_ways;
        let hangs = self.block.is_in(Move::Ledge) | self.block.is_in(Move::Ladder) & !on_one_ways;
        let reach = self.candidates.snap_reach(&self.block.body(), self.block.is(Status::GROUNDED));
        (reach.only(!(self.is_holding() | intent.takes_off)), self.alive() & !hangs)
    }

    /// Of those who have `landed`, all but the climbers whom a lift has overtaken.
    #[inline(always)]
    pub fn without_overtaken(&self, landed: Mask) -> Mask {
        let climbs = landed & self.block.is_in(Move::Ladder);
        if climbs.none() {
            return landed;
        }
        landed & !(climbs & self.candidates.motion_of(self.block.support).y.is_negative())
    }

    /// Takes the holds that the end of the tick offers. `ground` is what each walked on in its move.
    #[inline(always)]
    pub fn after_ground(&mut self, intent: &Intent, ground: Keys) {
        let walked_off = self.alive() & ground.is_some() & !self.block.is(Status::GROUNDED);
        if walked_off.any() {
            self.look_across_gap(ground, walked_off);
            self.sink_with_floor(ground, walked_off & intent.options.ducks);
        }
        let with_moves = self.with_moves();
        if with_moves.any() {
            let has_changed = with_moves & !ground.eq(self.block.support);
            self.move_state.lift_grace = self.move_state.lift_grace.only(!has_changed);
            self.meet_walls(with_moves);
            self.ride_ladder();
        }
    }

    fn meet_walls(&mut self, with_moves: Mask) {
        let buttons = ButtonState::read(self.block, self.move_state);
        let cares = !self.block.is(Status::GROUNDED) | buttons.grab | !buttons.steer.is_zero();
        let walls = self.candidates.walls(
            &self.block.body(),
            self.block.is(Status::GROUNDED),
            with_moves & cares,
        );
        self.remember_walls(&walls, with_moves);
        self.catch_ledge(&buttons, with_moves);
        self.grab_wall(&buttons, &walls, with_moves);
        self.start_wall_slide(&buttons, &walls, with_moves);
        self.push_crates(&buttons, &walls, with_moves);
    }

    fn remember_walls(&mut self, walls: &Walls, with_moves: Mask) {
        let mut status = self.block.status;
        status.assign(Status::WALL_LEFT, walls.left.is_some());
        status.assign(Status::WALL_RIGHT, walls.right.is_some());
        self.block.status.update(with_moves, status);
    }

    fn count_down(&mut self, steering: &Steering) {
        let driven = self.block.is_driven();
        self.let_go(steering.with_moves & driven & self.is_holding());
        self.enter(steering.with_moves & driven, Move::None);

        let rested = steering.with_moves & (self.block.is(Status::GROUNDED) | self.is_holding());
        self.move_state.count_down(steering.with_moves, rested);
        self.clear(rested, Status::DASH_SPENT | Status::WALL_JUMPED | Status::JUMPING);
    }

    #[inline(always)]
    fn apply_host_velocity(&mut self) {
        let driven = self.alive() & self.block.is_driven();
        if driven.any() {
            self.block.velocity.update(driven, self.move_state.command);
            self.block.drift = self.block.drift.only(!driven);
        }
    }

    #[inline(always)]
    fn is_holding(&self) -> Mask {
        self.block.is(Status::HOLDING)
    }

    /// The lanes that are free to take a hold.
    fn may_hold(&self) -> Mask {
        let busy = self.block.is(Status::LOW) | self.block.is_driven() | self.is_dashing();
        !busy & self.move_state.hold_lock.is_zero()
    }

    fn take_hold(&mut self, lanes: Mask, hold: Move) {
        self.enter(lanes, hold);
        self.block.velocity = self.block.velocity.only(!lanes);
        self.block.drift = self.block.drift.only(!lanes);
    }

    fn let_go(&mut self, lanes: Mask) {
        self.events.emit(EventKind::LetGo, lanes);
        self.enter(lanes, Move::None);
        self.block.velocity = self.block.velocity.only(!lanes);
    }

    fn lock_holds(&mut self, lanes: Mask) {
        self.move_state.hold_lock.update(lanes, Lanes::splat(HOLD_LOCK_TICKS));
    }

    #[inline(always)]
    fn enter(&mut self, lanes: Mask, new: Move) {
        self.clear(lanes, Status::MOVE);
        self.set(lanes, new.status());
    }

    #[inline(always)]
    fn set(&mut self, lanes: Mask, flags: Status) {
        self.block.status.insert(lanes, flags);
    }

    #[inline(always)]
    fn clear(&mut self, lanes: Mask, flags: Status) {
        self.block.status.remove(lanes, flags);
    }

    /// −1 for a player who faces left, else 1.
    #[inline(always)]
    fn facing(&self) -> Lanes {
        self.block.is(Status::FACES_LEFT).select(-Lanes::ONE, Lanes::ONE)
    }

    #[inline(always)]
    fn face(&mut self, lanes: Mask, left: Mask) {
        let now = lanes.select(left, self.block.is(Status::FACES_LEFT));
        self.block.status.assign(Status::FACES_LEFT, now);
    }
}
