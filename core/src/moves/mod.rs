//! Step 5: input and contacts become velocity and collider. The collision kernels know nothing of
//! this layer; it only asks them questions.
//!
//! # Which move wins
//!
//! [`Turn::steer`] applies them so that, from the strongest:
//!
//! 1. the host's velocity, which ends every move;
//! 2. dropping through one-way ground;
//! 3. a jump: from the ground or a hold, else in coyote time, else off a wall, else in the air;
//! 4. a slide, else a dash;
//! 5. a hold: a ledge, else a grabbed wall, else a ladder;
//! 6. a wall slide;
//! 7. crouching, running and falling.

mod corner;
mod crate_push;
mod dash;
mod drop_through;
mod jump;
mod ladder;
mod ledge;
mod pad;
mod run;
mod stance;
mod surface;
mod tunings;
mod wall_grab;
mod wall_jump;
mod wall_slide;

use pad::Pad;
pub(crate) use pad::presses_jump;
pub(crate) use stance::resize;
pub(crate) use surface::texture_under;
pub(crate) use tunings::{Profile, TuningCache, TuningLanes, Tunings};

use crate::EventKind;
use crate::collide::{Scope, Sight, Slid, Stride, Walls};
use crate::lanes::{Bounds, Lanes, Mask, Select, Vector, Words};
use crate::rules::Rules;
use crate::store::{Block, Memory, key, status};
use crate::tick::{Log, motion_of};

/// After leaving a wall, ledge or ladder on purpose, no hold is taken for this many ticks: long
/// enough for a jump or a fall to get out of reach of the same one.
pub(crate) const HOLD_LOCK_TICKS: f32 = 10.0;

/// One block of players, in the middle of its tick.
pub(crate) struct Turn<'a, 'world> {
    pub scope: &'a mut Scope<'world>,
    pub block: &'a mut Block,
    pub memory: &'a mut Memory,
    pub tuning: &'a TuningLanes,
    pub log: Log<'a>,
}

/// The move that players are about to make.
pub(crate) struct Intent {
    pub motion: Vector,
    pub stride: Stride,
}

/// What the stages of `steer` hand on to each other, besides the block.
struct Plan {
    pad: Pad,
    /// The lanes that have any move beyond running, jumping and dropping through.
    agile: Mask,
    /// The speed of the ground's conveyor.
    conveyor: Lanes,
    /// What this tick's motion has on top of the velocity and the drift.
    extra: Vector,
    /// The lanes that climb down through one-ways.
    descends: Mask,
}

/// Widens a guess at what the tick will look at, for the moves that may begin in it.
#[inline(always)]
pub(crate) fn reach(usual: Bounds, block: &Block, memory: &Memory, tuning: &TuningLanes) -> Bounds {
    let lunge = tuning.dash_speed + tuning.slide_size.x * Lanes::HALF;
    let growth = (memory.standing_size.y - block.size.y).max(Lanes::ZERO);
    let mut reach = usual.grown(Vector::horizontal(lunge.only(Pad::read(block).dash_pressed)));
    reach.min.y -= growth + tuning.jump_speed.only(memory.jump_buffer.is_positive());
    reach
}

impl Turn<'_, '_> {
    #[inline(always)]
    pub fn alive(&self) -> Mask {
        self.block.is(status::ALIVE)
    }

    #[inline(always)]
    fn agile(&self) -> Mask {
        let idle = self.block.status.field_is(status::MOVE | status::LOW, 0);
        self.alive() & (self.tuning.has_moves | !idle)
    }

    #[inline(always)]
    pub fn steer(&mut self) -> Intent {
        let (conveyor, grip) = self.texture();
        let (pad, agile) = (Pad::read(self.block), self.agile());
        let mut plan = Plan {
            pad,
            agile,
            conveyor,
            extra: Vector::horizontal(conveyor),
            descends: Mask::NONE,
        };
        let any_agile = agile.any();

        if any_agile {
            self.count_down(&plan);
            self.steer_after_wall_jump(&mut plan);
            self.cut_jump(&plan);
            self.climb_ladder(&mut plan);
            self.climb_wall(&mut plan);
            self.hang_from_ledge(&mut plan);
            self.dash(&plan);
            self.crouch_or_stand(&plan);
        }
        self.run_and_fall(&mut plan, grip);
        if any_agile {
            self.slide_down_wall(&plan);
        }
        if (plan.pad.jump_pressed | agile).any() {
            self.drop_through(&mut plan);
            self.jump(&mut plan);
        }
        if any_agile {
            plan.extra.x += self.lean();
        }
        self.obey_host();

        let block = &mut *self.block;
        let mut motion =
            (block.velocity + plan.extra + Vector::horizontal(block.drift)).map(Rules::limit_speed);
        let grounded = block.is(status::GROUNDED) & !motion.y.is_negative();
        Pad::remember(block);
        if any_agile {
            self.correct_corner(&mut motion, agile);
        }
        let sight = Sight { movers: true, one_ways: !plan.descends, walking: grounded };
        let along_surface = self.tuning.along_surface & !self.block.is(status::DRIVEN);
        Intent {
            motion,
            stride: Stride { grounded, along_surface, ..Stride::new(sight, self.scope.rules) },
        }
    }

    /// Loses the speed that contacts took, and the holds that are out of reach now.
    #[inline(always)]
    pub fn after_move(&mut self, slid: &Slid) {
        let (block, rules) = (&mut *self.block, self.scope.rules);
        let stopped_rising = block.velocity.y.is_negative() & slid.kept.y.is_zero();
        let stopped_falling = block.velocity.y.is_positive() & slid.kept.y.is_zero();
        block.velocity = Vector::new(
            block.velocity.x.only(slid.kept.x.is_positive()),
            rules.snap(block.velocity.y * slid.kept.y),
        );
        block.drift = block.drift.only(slid.kept.x.is_positive());
        if self.is_holding().any() {
            self.keep_wall_or_ledge(stopped_rising);
            self.keep_ladder(stopped_falling);
        }
    }

    /// How far below to look for ground, and in which lanes. Holds are not set down on it.
    #[inline(always)]
    pub fn ground_reach(&mut self, on_one_ways: Mask) -> (Lanes, Mask) {
        let hangs =
            self.block.is_in(status::LEDGE) | self.block.is_in(status::LADDER) & !on_one_ways;
        let reach = self.scope.snap_reach(&self.block.body(), self.block.is(status::GROUNDED));
        (reach.only(!self.is_holding()), self.alive() & !hangs)
    }

    /// Takes the holds that the end of the tick offers.
    #[inline(always)]
    pub fn after_ground(&mut self) {
        let agile = self.agile();
        if agile.any() {
            self.meet_walls(agile);
        }
    }

    fn meet_walls(&mut self, agile: Mask) {
        let pad = Pad::read(self.block);
        let cares = !self.block.is(status::GROUNDED) | pad.grab | !pad.steer.is_zero();
        let walls =
            self.scope.walls(&self.block.body(), self.block.is(status::GROUNDED), agile & cares);
        self.remember_walls(&walls, agile);
        self.catch_ledge(&pad, agile);
        self.grab_wall(&pad, &walls, agile);
        self.start_wall_slide(&pad, &walls, agile);
        self.push_crates(&pad, &walls, agile);
    }

    fn remember_walls(&mut self, walls: &Walls, agile: Mask) {
        let mut status = self.block.status;
        status.assign(status::WALL_LEFT, !walls.left.has(key::NONE));
        status.assign(status::WALL_RIGHT, !walls.right.has(key::NONE));
        self.block.status.update(agile, status);
    }

    /// Runs the timers, and restores what standing or holding on restores.
    fn count_down(&mut self, plan: &Plan) {
        let driven = self.block.is(status::DRIVEN);
        self.let_go(plan.agile & driven & self.is_holding());
        self.enter(plan.agile & driven, 0);

        let rested = plan.agile & (self.block.is(status::GROUNDED) | self.is_holding());
        let memory = &mut *self.memory;
        for timer in [&mut memory.dash, &mut memory.steering_lock, &mut memory.hold_lock] {
            timer.update(plan.agile, (*timer - Lanes::ONE).max(Lanes::ZERO));
        }
        memory.air_jumps_used = memory.air_jumps_used.only(!rested);
        memory.steering_lock = memory.steering_lock.only(!rested);
        self.clear(rested, status::DASH_SPENT | status::WALL_JUMPED | status::JUMPING);
    }

    #[inline(always)]
    fn obey_host(&mut self) {
        let driven = self.alive() & self.block.is(status::DRIVEN);
        if driven.any() {
            self.block.velocity.update(driven, self.memory.command);
            self.block.drift = self.block.drift.only(!driven);
        }
    }

    #[inline(always)]
    fn is_holding(&self) -> Mask {
        self.block.is(status::HOLDING)
    }

    /// The lanes that are free to take a hold.
    fn may_hold(&self) -> Mask {
        let busy = self.block.is(status::LOW) | self.block.is(status::DRIVEN) | self.is_dashing();
        !busy & self.memory.hold_lock.is_zero()
    }

    fn take_hold(&mut self, lanes: Mask, hold: u32) {
        self.enter(lanes, hold);
        self.block.velocity = self.block.velocity.only(!lanes);
        self.block.drift = self.block.drift.only(!lanes);
    }

    fn let_go(&mut self, lanes: Mask) {
        self.log.note(EventKind::LetGo, lanes);
        self.enter(lanes, 0);
        self.block.velocity = self.block.velocity.only(!lanes);
    }

    fn lock_holds(&mut self, lanes: Mask) {
        self.memory.hold_lock.update(lanes, Lanes::splat(HOLD_LOCK_TICKS));
    }

    /// The velocity of what each player stands on or hangs from.
    fn support_velocity(&self, plan: &Plan) -> Vector {
        motion_of(self.scope.view, self.block.support) + Vector::horizontal(plan.conveyor)
    }

    #[inline(always)]
    fn enter(&mut self, lanes: Mask, move_bits: u32) {
        self.clear(lanes, status::MOVE);
        self.set(lanes, move_bits);
    }

    #[inline(always)]
    fn set(&mut self, lanes: Mask, bits: u32) {
        self.block.status.update(lanes, self.block.status | Words::splat(bits));
    }

    #[inline(always)]
    fn clear(&mut self, lanes: Mask, bits: u32) {
        self.block.status.update(lanes, self.block.status & Words::splat(!bits));
    }

    /// −1 for a player who faces left, else 1.
    #[inline(always)]
    fn facing(&self) -> Lanes {
        self.block.is(status::FACES_LEFT).select(-Lanes::ONE, Lanes::ONE)
    }

    #[inline(always)]
    fn face(&mut self, lanes: Mask, left: Mask) {
        let now = lanes.select(left, self.block.is(status::FACES_LEFT));
        self.block.status.assign(status::FACES_LEFT, now);
    }
}
