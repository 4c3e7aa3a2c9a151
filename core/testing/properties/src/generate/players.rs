//! Players, their tunings and their inputs.

use std::sync::Arc;

use surefoot::{Buttons, PlatformJump, PlayerDef, Rect, Shape, SlopeSpeed, Tuning, Vec2};
use surefoot_scene::{Control, InputSpan, Player};

use super::{Builder, Kind};

/// Places that are tried for a player before it is left out.
const TRIES: usize = 6;

impl Builder<'_, '_> {
    pub(super) fn add_players(&mut self, count: usize) {
        self.scene.tuning = self.tuning();
        for _ in 0..count {
            let Some(def) = (0..TRIES).find_map(|_| self.spawn()) else { continue };
            let mut player = Player::new(def.position);
            (player.size, player.shape, player.mask) = (def.size, def.shape, def.mask);
            if self.kind >= Kind::Moves {
                player.layers = self.dice.mostly(1, &[2, 3, 0]);
                player.senses = self.dice.mostly(0, &[1, 2, 3]);
                player.watches_ledges = self.dice.one_in(4);
            }
            if self.kind >= Kind::Solids {
                player.solid = !self.dice.one_in(3);
                self.placed.push(Rect::new(def.position.x, def.position.y, def.size.x, def.size.y));
            }
            player.tuning = self.dice.one_in(8).then(|| Arc::new(self.tuning()));
            player.control = match self.dice.int(0..=5) {
                0 => Control::default(),
                1 => Control::Bot(self.dice.count(255) as u64),
                _ => Control::Script(self.script()),
            };
            self.scene.players.push(player);
        }
    }

    fn spawn(&mut self) -> Option<PlayerDef> {
        let mut def = PlayerDef::default();
        def.size = self.body;
        if self.dice.one_in(8) {
            def.size = Vec2::new(self.extent(), self.extent());
        }
        let rect = if self.dice.one_in(2) { self.place(def.size) } else { self.perch(def.size) };
        def.position = rect.position();
        if self.kind >= Kind::Shapes {
            def.shape = self.dice.pick(&[Shape::Box, Shape::Capsule]);
            def.mask = self.layers(def.mask);
        }
        self.world.add_player(&def).ok().map(|_| def)
    }

    fn tuning(&mut self) -> Tuning {
        let agile = self.kind >= Kind::Moves && !self.dice.one_in(8);
        let mut tuning = if agile { self.moves() } else { Tuning::classic() };
        tuning.gravity = self.dice.mostly(tuning.gravity, &[0.0, 1.0, 0.1, 20.0]);
        tuning.max_fall = self.dice.mostly(tuning.max_fall, &[1.0, 40.0, 4096.0]);
        for speed in [&mut tuning.run_speed, &mut tuning.jump_speed] {
            if self.dice.one_in(3) {
                *speed = self.speed();
            }
        }
        tuning
    }

    fn moves(&mut self) -> Tuning {
        use PlatformJump::{Add, AddUpward};
        let mut tuning = Tuning::agile();
        tuning.slope_speed = self.dice.mostly(SlopeSpeed::Horizontal, &[SlopeSpeed::Surface]);
        tuning.platform_jump = self.dice.pick(&[AddUpward, Add, PlatformJump::None]);
        tuning.ground_accel = self.dice.mostly(tuning.ground_accel, &[None]);
        tuning.air_accel = self.dice.mostly(tuning.air_accel, &[None]);
        tuning.corner_correction = self.dice.mostly(tuning.corner_correction, &[0.0, 12.0]);
        tuning.crouch_height = self.dice.mostly(tuning.crouch_height, &[None, Some(1.0)]);
        let slides = [None, Some(Vec2::new(40.0, 2.0)), Some(Vec2::new(3.0, 3.0))];
        tuning.slide_size = self.dice.mostly(tuning.slide_size, &slides);
        tuning.wall_grab = !self.dice.one_in(4);
        tuning.ledge_grab = !self.dice.one_in(4);
        for speed in [&mut tuning.dash_speed, &mut tuning.climb_speed, &mut tuning.push_speed] {
            if self.dice.one_in(4) {
                *speed = Some(self.speed());
            }
        }
        if self.dice.one_in(2) {
            tuning.dash_directions = self.dice.pick(&[8, 4]);
            tuning.lift_grace_ticks = self.dice.pick(&[6, 0]);
            tuning.apex_speed = self.dice.pick(&[Some(1.0), None]);
            tuning.fast_fall = self.dice.pick(&[Some(9.0), None, Some(2.0)]);
            for accel in [&mut tuning.fall_gravity, &mut tuning.apex_gravity, &mut tuning.air_brake]
            {
                *accel = self.dice.pick(&[Some(0.5), None, Some(0.125)]);
            }
        }
        tuning
    }

    /// Spans that follow one another to the end of the scene.
    fn script(&mut self) -> Vec<InputSpan> {
        let longest = self.dice.pick(&[90, 20, 8]);
        let (mut spans, mut from) = (Vec::new(), 1);
        while from <= self.scene.ticks && !self.dice.is_spent() {
            let to = self.scene.ticks.min(from + self.dice.count(longest) as u64);
            if self.kind >= Kind::Moves && self.dice.one_in(16) {
                spans.push(InputSpan::impulse(from, self.velocity()));
            }
            if self.kind >= Kind::Moves && self.dice.one_in(6) {
                spans.push(self.control(from, to));
            }
            spans.push(if self.dice.one_in(6) {
                InputSpan::velocity(from, to, self.velocity())
            } else {
                InputSpan::hold(from, to, self.buttons())
            });
            from = to + 1;
        }
        spans
    }

    fn control(&mut self, from: u64, to: u64) -> InputSpan {
        let mut span = InputSpan::hold(from, to, Buttons::NONE);
        if self.dice.one_in(3) {
            (span.to, span.set_velocity) = (from, Some(self.velocity()));
        } else {
            span.stick = Some(
                [(); 2].map(|()| self.dice.pick(&[0.0, 0.3, 0.7, 1.0]) * self.dice.sign()).into(),
            );
        }
        span
    }

    fn buttons(&mut self) -> Buttons {
        let mut held = self.dice.pick(&[Buttons::RIGHT, Buttons::LEFT, Buttons::NONE]);
        let all = [Buttons::JUMP, Buttons::DOWN, Buttons::UP, Buttons::DASH, Buttons::GRAB];
        let known = match self.kind {
            Kind::Boxes => 1,
            Kind::Shapes => 2,
            _ => all.len(),
        };
        for &button in &all[..known] {
            if self.dice.one_in(3) {
                held |= button;
            }
        }
        held
    }
}
