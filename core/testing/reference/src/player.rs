//! One player's tick.

use surefoot::{Buttons, EventKind, Input, ObstacleId, PlatformJump, Side, Tuning, Vec2, limits};

use crate::geometry::{Area, max, min};
use crate::surroundings::{CastFilter, Surroundings, handle};

/// A player as it is now.
#[derive(Clone, Debug)]
pub struct Player {
    /// The top-left corner.
    pub position: Vec2,
    /// The width and height.
    pub size: Vec2,
    /// Its own velocity, and what a jump took from a platform.
    pub velocity: Vec2,
    /// False after a crush or leaving the world.
    pub alive: bool,
    /// Whether it stands on something.
    pub grounded: bool,
    /// What it stands on.
    pub support: Option<ObstacleId>,
    pub(crate) input: Input,
    pub(crate) tuning: usize,
    pub(crate) own: Vec2,
    drift: f32,
    held_jump: bool,
    /// It keeps pace with a one-way that it has dropped through.
    dropping: bool,
    skips_gravity: bool,
    /// The sides on which its last move was stopped.
    pub(crate) stopped: [Option<Side>; 2],
    /// For the tick's `landed` and `bumped` events, in the order that they were reported.
    pub(crate) impacts: Vec<Impact>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub side: Side,
    pub speed: f32,
    pub body: Area,
}

/// Takes an event's kind and the keys of its obstacles.
pub trait Report: FnMut(EventKind, Option<u32>, Option<u32>) {}
impl<F: FnMut(EventKind, Option<u32>, Option<u32>)> Report for F {}

fn limit(speed: f32) -> f32 {
    max(min(speed, limits::SPEED), -limits::SPEED)
}

/// A vertical speed after one more tick in the air.
pub(crate) fn fall(tuning: &Tuning, speed: f32) -> f32 {
    max(min(speed + tuning.gravity, tuning.max_fall), speed - tuning.gravity)
}

/// The upward speed that has `less` px less of its rise to come.
fn with_less_rise(speed: f32, gravity: f32, less: f32) -> f32 {
    let mean_loss = |ticks: f32| gravity * (ticks + 1.0) * 0.5;
    let ticks = (speed / gravity).floor();
    let rise = ticks * (speed - mean_loss(ticks)) - less;
    let ticks = max(((0.25 + 2.0 * rise / gravity).sqrt() - 0.5).ceil(), 1.0);
    match gravity {
        0.0 => speed,
        _ if rise <= 0.0 => 0.0,
        _ => min(rise / ticks + mean_loss(ticks), speed),
    }
}

impl Player {
    pub(crate) fn at_rest(position: Vec2, size: Vec2, input: Input, tuning: usize) -> Self {
        let (velocity, own) = (Vec2::ZERO, Vec2::ZERO);
        Self {
            position,
            size,
            velocity,
            alive: true,
            grounded: false,
            support: None,
            input,
            tuning,
            own,
            drift: 0.0,
            held_jump: false,
            stopped: [None; 2],
            impacts: Vec::new(),
            dropping: false,
            skips_gravity: false,
        }
    }

    pub(crate) fn revived(&self, position: Vec2) -> Self {
        Self {
            held_jump: self.held_jump,
            ..Self::at_rest(position, self.size, self.input, self.tuning)
        }
    }

    pub(crate) fn area(&self) -> Area {
        Area::new(self.position, self.size)
    }

    pub(crate) fn support_key(&self) -> Option<u32> {
        self.support.map(|id| id.to_bits() as u32)
    }

    pub(crate) fn set_input(&mut self, input: Input) {
        if matches!((self.input, input), (Input::Velocity(_), Input::Buttons(_))) {
            (self.own, self.velocity) = (Vec2::ZERO, Vec2::new(self.drift, 0.0));
        }
        if let (false, Input::Buttons(buttons)) = (self.alive, input) {
            self.held_jump &= buttons.contains(Buttons::JUMP);
        }
        self.input = input;
    }

    pub(crate) fn ducks(&self) -> bool {
        matches!(self.input, Input::Buttons(buttons) if buttons.contains(Buttons::DOWN))
    }

    /// All that an ordinary tick looks at.
    pub(crate) fn reach(&self, tuning: &Tuning, carry: Vec2, margin: f32) -> Area {
        let speed = match self.input {
            Input::Velocity(velocity) => Vec2::new(velocity.x.abs(), velocity.y.abs()),
            _ => Vec2::new(
                max(self.own.x.abs(), tuning.run_speed) + self.drift.abs(),
                self.own.y.abs() + tuning.gravity,
            ),
        };
        self.area().swept(carry).grown(speed + Vec2::new(0.5, margin))
    }

    pub(crate) fn tick(
        &mut self,
        world: &mut Surroundings,
        tuning: &Tuning,
        mut carry: Vec2,
        carry_of: impl Fn(u32) -> Vec2,
        mut report: impl Report,
    ) {
        let start = self.area();
        let pushed = world.carry_and_push(self, carry);
        if let Some([by, against]) = pushed.crushed {
            report(EventKind::Crushed, by, against);
            return self.die(start);
        }
        self.position = pushed.position;
        let is_caught = |&(_, fall): &(u32, f32)| self.own.y >= min(fall, 0.0);
        if let Some((lifter, _)) = pushed.lifter.filter(is_caught)
            && world.rules.range.contains(self.area())
        {
            if !self.grounded {
                report(EventKind::Landed, Some(lifter), None);
                self.land(self.own.y);
            }
            (self.grounded, self.support, self.own.y) = (true, Some(handle(lifter)), 0.0);
            carry = carry_of(lifter);
        }

        let mut fall = 0.0;
        let mut takes_off = false;
        if world.rules.range.contains(self.area()) {
            let had_support = self.support.is_some();
            let mut motion = self.steer(world, tuning, carry, &mut report);
            takes_off = had_support && self.support.is_none() && motion.y < 0.0;
            let filter = CastFilter { one_ways: true, walking: self.grounded && motion.y >= 0.0 };
            let places = [start, self.area()];
            if let Some((way, rest)) = world.follow_wall(places, motion, filter, self.ducks()) {
                (self.position, motion) = (self.position + way, rest);
            }
            let slid = world.slide(self.area(), motion, filter, self.ducks());
            (self.position, fall) = (slid.body.min, self.own.y);
            let mut pace = 0.0;
            if slid.stopped_x {
                let heading = motion.x.signum();
                let ground = if self.support.is_some() { carry.x } else { 0.0 };
                let wall = world.wall_speed(self.area(), heading) - ground * heading;
                pace = max(min(self.own.x * heading, wall), 0.0) * heading;
            }
            let across = if motion.x < 0.0 { Side::Left } else { Side::Right };
            let stops = [
                (slid.wall, across, (self.own.x + self.drift - pace) * motion.x.signum(), motion.x),
                (slid.ceiling, Side::Top, -self.own.y, motion.y),
            ];
            for (axis, (stop, side, lost, motion)) in stops.into_iter().enumerate().rev() {
                let before = std::mem::replace(&mut self.stopped[axis], stop.map(|_| side));
                let has_gone_on = side != Side::Top && slid.body.min.x != start.min.x;
                let is_another = |&(key, body): &(u32, Area)| {
                    has_gone_on && body.min.x != start.min.x + carry_of(key).x
                };
                if let Some((key, body)) = stop.filter(|it| before != Some(side) || is_another(it))
                {
                    report(EventKind::Bumped, Some(key), None);
                    let speed = if lost > 0.0 { lost } else { motion.abs() };
                    self.impacts.push(Impact { side, speed, body });
                }
            }
            if slid.stopped_x {
                (self.own.x, self.drift) = (pace, 0.0);
            }
            if slid.stopped_y {
                self.own.y = 0.0;
            }
            if slid.unpaid_rise > 0.0 && self.own.y < 0.0 && matches!(self.input, Input::Buttons(_))
            {
                let speed = with_less_rise(-self.own.y, tuning.gravity, slid.unpaid_rise);
                self.own.y = -(speed / world.rules.unit).floor() * world.rules.unit;
            }
        }
        if !world.rules.range.contains(self.area()) {
            report(EventKind::LeftWorld, None, None);
            return self.die(start);
        }

        let (was_grounded, ground) = (self.grounded, self.support_key());
        self.stand_within(world, if takes_off { 0.0 } else { world.rules.snap_distance });
        if let Some(ground) = ground.filter(|_| was_grounded && !self.grounded)
            && matches!(self.input, Input::Buttons(_))
            && !self.ducks()
            && self.own.x != 0.0
            && self.own.y == 0.0
        {
            self.skips_gravity = world.only_just_clears(self.area(), self.own.x, ground, tuning);
        }
        let has_walked_off = ground.is_some() && was_grounded && !self.grounded;
        if has_walked_off && self.ducks() && carry.y > 0.0 && self.own.y == 0.0 {
            (self.own.y, self.velocity.y, self.dropping) = (carry.y, carry.y, true);
        }
        if self.grounded && !was_grounded {
            report(EventKind::Landed, self.support_key(), None);
            self.land(fall);
        }
    }

    fn land(&mut self, fall: f32) {
        self.impacts.push(Impact { side: Side::Bottom, speed: max(fall, 0.0), body: self.area() });
    }

    /// Returns the motion to make.
    fn steer(
        &mut self,
        world: &mut Surroundings,
        tuning: &Tuning,
        ground: Vec2,
        report: &mut impl Report,
    ) -> Vec2 {
        let buttons = match self.input {
            Input::Buttons(buttons) => buttons,
            Input::Velocity(velocity) => {
                self.dropping &= self.own.y > tuning.max_fall;
                (self.own, self.drift, self.skips_gravity) = (velocity, 0.0, false);
                return velocity;
            }
            _ => Buttons::NONE,
        };
        let steer = f32::from(buttons.contains(Buttons::RIGHT))
            - f32::from(buttons.contains(Buttons::LEFT));
        let accel = if self.grounded { tuning.ground_accel } else { tuning.air_accel }
            .unwrap_or(f32::INFINITY);
        self.own.x += min(max(steer * tuning.run_speed - self.own.x, -accel), accel);
        self.dropping &= self.own.y > tuning.max_fall;
        if !(std::mem::take(&mut self.skips_gravity) || self.grounded || self.dropping) {
            self.own.y = fall(tuning, self.own.y);
        }
        let mut motion = Vec2::new(limit(self.own.x + self.drift), self.own.y);

        let was_held = std::mem::replace(&mut self.held_jump, buttons.contains(Buttons::JUMP));
        if self.grounded {
            self.drift = 0.0;
        }
        if self.grounded && self.held_jump && !was_held {
            if let Some(key) =
                buttons.contains(Buttons::DOWN).then(|| self.one_way_ground(world)).flatten()
            {
                report(EventKind::DroppedThrough, Some(key), None);
                self.position.y += world.rules.unit;
                self.own.y = limit(max(ground.y, 0.0));
                motion.y = self.own.y - max(ground.y, 0.0);
                self.dropping |= ground.y > 0.0;
            } else if world
                .cast(self.area(), Vec2::new(0.0, -world.rules.unit), CastFilter::SOLIDS)
                .is_some()
            {
                return motion;
            } else {
                report(EventKind::Jumped, None, None);
                let taken = match tuning.platform_jump {
                    PlatformJump::Add => ground,
                    PlatformJump::AddUpward => Vec2::new(ground.x, min(ground.y, 0.0)),
                    _ => Vec2::ZERO,
                };
                (self.drift, self.own.y) =
                    (limit(taken.x), min(limit(taken.y - tuning.jump_speed), tuning.max_fall));
                motion.y = -tuning.jump_speed;
            }
            (self.grounded, self.support) = (false, None);
        }
        motion
    }

    /// What it stands on, if none of that is solid.
    fn one_way_ground(&self, world: &mut Surroundings) -> Option<u32> {
        let (_, key) = world.ground(self.area(), 0.0, 0.0, self.support_key())?;
        world
            .cast(self.area(), Vec2::new(0.0, world.rules.unit), CastFilter::SOLIDS)
            .is_none()
            .then_some(key)
    }

    pub(crate) fn stand(&mut self, world: &mut Surroundings) {
        self.stand_within(world, world.rules.snap_distance);
    }

    fn stand_within(&mut self, world: &mut Surroundings, reach: f32) {
        let ground = world.ground(self.area(), reach, self.own.y, self.support_key());
        if let Some((drop, _)) = ground {
            self.position.y += drop;
            self.own.y = 0.0;
            if !self.grounded {
                self.drift = 0.0;
            }
        }
        (self.grounded, self.support) = (ground.is_some(), ground.map(|(_, key)| handle(key)));
        self.velocity = Vec2::new(self.own.x + self.drift, self.own.y);
    }

    fn die(&mut self, at: Area) {
        let impacts = std::mem::take(&mut self.impacts);
        *self = Self { alive: false, impacts, ..self.revived(at.min) };
    }
}
