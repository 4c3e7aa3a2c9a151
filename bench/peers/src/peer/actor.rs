//! A peer's player, and the part of a platformer that neither peer has: input to motion.

use surefoot::{Buttons, Input, PlatformJump, Shape, Tuning, Vec2};

use super::level::Obstacle;

/// Lengths are in px, speeds in px/tick, and y points down.
pub struct Actor {
    /// Its place in the scene's list.
    pub number: u32,
    pub centre: Vec2,
    /// Half its size.
    pub half: Vec2,
    pub shape: Shape,
    pub mask: u32,
    /// An index into the host's tunings.
    pub tuning: u32,
    pub input: Input,
    pub grounded: bool,
    /// The index of the obstacle that it stands on. It may be `None` on plain terrain.
    pub support: Option<u32>,
    velocity: Vec2,
    /// What a jump took from a platform.
    drift: f32,
    held_jump: bool,
}

impl Actor {
    pub fn new(number: u32, player: &surefoot_scene::Player, tuning: u32) -> Self {
        let half = player.size * 0.5;
        Self {
            number,
            centre: player.position + half,
            half,
            shape: player.shape,
            mask: player.mask,
            tuning,
            input: Input::default(),
            grounded: false,
            support: None,
            velocity: Vec2::ZERO,
            drift: 0.0,
            held_jump: false,
        }
    }

    pub fn feet(&self) -> f32 {
        self.centre.y + self.half.y
    }

    /// The radius of the capsule in its box, and the way from its centre to that of an end.
    pub fn capsule(&self) -> (f32, Vec2) {
        let radius = self.half.x.min(self.half.y);
        (radius, self.half - Vec2::new(radius, radius))
    }

    /// Its own motion on this tick, beside the `carry`. None of it is downward on the ground.
    pub fn steer(&mut self, tuning: &Tuning, carry: Vec2, grip: f32) -> Vec2 {
        let buttons = match self.input {
            Input::Buttons(buttons) => buttons,
            Input::Velocity(velocity) => {
                (self.velocity, self.drift, self.held_jump) = (Vec2::ZERO, 0.0, false);
                self.grounded &= velocity.y >= 0.0;
                return velocity;
            }
            _ => Buttons::NONE,
        };
        let heading = f32::from(buttons.contains(Buttons::RIGHT))
            - f32::from(buttons.contains(Buttons::LEFT));
        let accel = match self.grounded {
            true => tuning.ground_accel.map(|accel| accel * grip),
            false => tuning.air_accel,
        };
        let accel = accel.unwrap_or(f32::INFINITY);
        self.velocity.x += (heading * tuning.run_speed - self.velocity.x).clamp(-accel, accel);
        if !self.grounded {
            self.velocity.y = (self.velocity.y + tuning.gravity).min(tuning.max_fall);
        }
        let mut motion = Vec2::new(self.velocity.x + self.drift, self.velocity.y);

        let was_held = std::mem::replace(&mut self.held_jump, buttons.contains(Buttons::JUMP));
        if self.grounded && self.held_jump && !was_held {
            let taken = match tuning.platform_jump {
                PlatformJump::Add => carry,
                PlatformJump::AddUpward => Vec2::new(carry.x, carry.y.min(0.0)),
                _ => Vec2::ZERO,
            };
            (self.drift, self.velocity.y) = (taken.x, taken.y - tuning.jump_speed);
            (self.grounded, motion.y) = (false, -tuning.jump_speed);
        }
        motion
    }

    /// Whether a one-way obstacle would hold it, given `slack` px for a step.
    pub fn is_above(&self, obstacle: &Obstacle, slack: f32) -> bool {
        self.feet() <= obstacle.top_at(self.centre.x) + (-obstacle.step.y).max(0.0) + slack
    }

    /// Whether its own `motion` takes it up and away from `obstacle`.
    pub fn leaves(&self, obstacle: &Obstacle, motion: Vec2) -> bool {
        // One that has been carried on this tick has had its ground's motion already.
        motion.y < if self.support.is_some() { 0.0 } else { obstacle.step.y.min(0.0) }
    }

    /// How far up it must go to get onto `obstacle`, if that is a box at most `limit` px high.
    pub fn step_onto(&self, obstacle: &Obstacle, limit: f32) -> Option<f32> {
        let height = self.feet() - obstacle.top_at(self.centre.x);
        (self.grounded && obstacle.corners.is_empty() && height <= limit).then_some(height)
    }

    pub fn meet_wall(&mut self) {
        (self.velocity.x, self.drift) = (0.0, 0.0);
    }

    pub fn meet_ceiling(&mut self) {
        self.velocity.y = self.velocity.y.max(0.0);
    }

    /// Ends its tick, on the ground or off it.
    pub fn settle(&mut self, grounded: bool, support: Option<u32>) {
        (self.grounded, self.support) = (grounded, support.filter(|_| grounded));
        if grounded {
            (self.velocity.y, self.drift) = (0.0, 0.0);
        }
    }
}
