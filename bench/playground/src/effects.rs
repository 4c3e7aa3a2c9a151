//! Dust and sparks, which show events. They never touch the world.

use surefoot::{EventKind, Player, State, Vec2};
use surefoot_draw::palette::{self, DANGER, GOLD, PAPER};
use surefoot_draw::{Color, Painter, centre, crush_mark};

const LIFE_TICKS: f32 = 22.0;
const MARK_TICKS: u32 = 180;
/// Successive turns by this angle, in radians, never line up.
const GOLDEN_ANGLE: f32 = 2.399_963;

struct Particle {
    position: Vec2,
    velocity: Vec2,
    radius: f32,
    age: f32,
    color: Color,
}

#[derive(Default)]
pub struct Effects {
    particles: Vec<Particle>,
    /// The last crush, and the ticks for which it stays marked.
    mark: Option<(Vec2, u32)>,
    angle: f32,
}

impl Effects {
    /// Moves on by a tick, in which `events` happened to `hero`.
    pub fn step(&mut self, hero: &Player, events: &[EventKind]) {
        self.mark = self.mark.and_then(|(place, ticks)| Some((place, ticks.checked_sub(1)?)));
        self.particles.retain_mut(|particle| {
            particle.position += particle.velocity;
            particle.velocity *= 0.9;
            particle.age += 1.0;
            particle.age < LIFE_TICKS
        });

        let middle = centre(hero.rect());
        let feet = middle + Vec2::new(0.0, hero.size.y / 2.0);
        let unit = hero.size.x.max(hero.size.y) / 16.0;
        if matches!(hero.state, State::Dash | State::Slide) {
            self.burst(middle, 1, [0.1, 0.4], unit * 1.5, palette::player(0));
        }
        for event in events {
            match event {
                EventKind::Landed | EventKind::Jumped => {
                    self.burst(feet, 6, [0.9, 0.15], unit, PAPER)
                }
                EventKind::AirJumped
                | EventKind::WallJumped
                | EventKind::Bounced
                | EventKind::Touched => self.burst(feet, 8, [1.2, 0.4], unit, PAPER),
                EventKind::Entered => self.burst(middle, 30, [4.0, 4.0], unit * 1.2, GOLD),
                EventKind::Crushed | EventKind::Killed => {
                    self.burst(middle, 24, [3.0, 2.0], unit * 1.5, DANGER);
                    self.mark = Some((middle, MARK_TICKS));
                }
                _ => {}
            }
        }
    }

    fn burst(&mut self, position: Vec2, count: u8, [x, y]: [f32; 2], unit: f32, color: Color) {
        for index in 0..count {
            self.angle = (self.angle + GOLDEN_ANGLE) % std::f32::consts::TAU;
            let speed = unit * (0.5 + 0.25 * f32::from(index % 3));
            let velocity = Vec2::new(self.angle.cos() * x, self.angle.sin() * y - 0.15) * speed;
            self.particles.push(Particle {
                position,
                velocity,
                radius: 1.4 * unit,
                age: 0.0,
                color,
            });
        }
    }

    pub fn draw(&self, painter: &mut Painter) {
        for particle in &self.particles {
            painter.disc(
                particle.position,
                particle.radius * (1.0 - particle.age / LIFE_TICKS),
                particle.color,
            );
        }
        if let Some((place, _)) = self.mark {
            crush_mark(painter, place);
        }
    }
}
