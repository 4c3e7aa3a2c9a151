//! Box2D's mover: gather planes, solve them, cast, and repeat.
//!
//! It is the loop of Box2D's sample, but that it ends as soon as a cast is free, and that it takes
//! the ground from the planes that it has, where the sample makes one more cast.

mod world;

use surefoot::{Config, Shape, Vec2};

use super::{Actor, Obstacle, PIXELS_PER_METRE, Peer};
use world::World;

/// The most passes of the loop, as in the sample.
const PASSES: usize = 5;
/// The loop ends on a move shorter than this, in px: the sample's centimetre.
const TOLERANCE: f32 = 0.01 * PIXELS_PER_METRE;
/// A mover rests this deep in its ground, in px: Box2D's linear slop.
const SLOP: f32 = 0.005 * PIXELS_PER_METRE;
/// A grounded mover asks for this much downward motion, in px, so that it stays in touch.
const PRESS: f32 = 0.05;

pub struct Box2d {
    world: World,
    config: Config,
    has_one_ways: bool,
    /// For each platform, whether the world has it yet.
    present: Vec<bool>,
}

/// What one pass's planes say.
#[derive(Default)]
struct Touches {
    /// Its index, and its rise over its run to the right.
    ground: Option<(usize, f32)>,
    /// The height of a low edge ahead, in px.
    step: f32,
    wall: bool,
    ceiling: bool,
}

impl Box2d {
    /// Whether Box2D was compiled without `NDEBUG`. Call it once.
    pub fn has_assertions() -> bool {
        world::has_assertions()
    }

    /// Whether a face of `obstacle` stops an actor whose own motion is `motion`.
    fn holds(&self, actor: &Actor, motion: Vec2, obstacle: &Obstacle, normal: Vec2) -> bool {
        !obstacle.surface.one_way
            || normal.y < 0.0
                && !actor.leaves(obstacle, motion)
                && actor.is_above(obstacle, self.config.step_height)
    }

    /// Notes a plane, and says whether the solver should have it.
    fn touch(
        &self,
        touches: &mut Touches,
        actor: &Actor,
        motion: Vec2,
        (index, obstacle): (usize, &Obstacle),
        normal: Vec2,
    ) -> bool {
        if !self.holds(actor, motion, obstacle, normal) {
            return false;
        }
        let is_ahead = normal.x * motion.x < 0.0;
        // The plane of a low edge is a ramp, and would throw a fast player into the air.
        if is_ahead
            && let Some(height) = actor.step_onto(obstacle, self.config.step_height + 2.0 * SLOP)
        {
            (touches.step, touches.ground) = (touches.step.max(height - SLOP), Some((index, 0.0)));
            return false;
        }

        if normal.x.abs() > self.config.max_slope * -normal.y {
            let is_ceiling = normal.y > normal.x.abs();
            touches.ceiling |= is_ceiling;
            touches.wall |= is_ahead && !is_ceiling;
        } else if !actor.leaves(obstacle, motion) {
            // Of two grounds, the one that rises ahead is followed.
            let rise = if obstacle.corners.is_empty() { 0.0 } else { normal.x / normal.y };
            if touches.ground.is_none_or(|(_, known)| (rise - known) * motion.x > 0.0) {
                touches.ground = Some((index, rise));
            }
        }
        true
    }
}

impl Peer for Box2d {
    const NAME: &'static str = "box2d";
    const SHAPE: Option<Shape> = Some(Shape::Capsule);

    fn new(obstacles: &[Obstacle], config: &Config) -> Self {
        let platforms = obstacles.iter().filter(|obstacle| obstacle.is_platform);
        Self {
            world: World::new(obstacles),
            config: *config,
            has_one_ways: obstacles.iter().any(|obstacle| obstacle.surface.one_way),
            present: platforms.map(|platform| platform.is_present).collect(),
        }
    }

    fn move_platforms(&mut self, platforms: &[Obstacle]) {
        for (index, platform) in platforms.iter().enumerate() {
            if platform.is_present && !std::mem::replace(&mut self.present[index], true) {
                self.world.enable(index);
            }
            if platform.step != Vec2::ZERO {
                self.world.place(index, platform.centre);
            }
        }
    }

    fn tidy(&mut self) {
        self.world.rebuild_tree();
    }

    fn walk(&self, obstacles: &[Obstacle], actor: &mut Actor, carry: Vec2, motion: Vec2) {
        // A mover that has left its lift would not find it among the planes.
        actor.centre.y += carry.y;
        let mut wanted = motion + Vec2::new(carry.x, 0.0);

        let mut ground = None;
        for pass in 0..PASSES {
            let mut touches = Touches::default();
            let mut planes = self.world.collide(actor, |index, normal| {
                self.touch(&mut touches, actor, motion, (index, &obstacles[index]), normal)
            });
            actor.centre.y -= touches.step;
            ground = touches.ground;
            match ground {
                Some((_, rise)) => wanted.y = PRESS - rise * wanted.x,
                None if pass == 0 && actor.grounded => wanted.y += self.config.snap_distance,
                None => {}
            }

            let solved = planes.solve(wanted);
            let mut free = self.world.cast(actor, solved);
            if self.has_one_ways && motion.y >= 0.0 {
                let holds =
                    |index: usize, normal| self.holds(actor, motion, &obstacles[index], normal);
                free *= self.world.cast_one_way(actor, solved * free, holds);
            }
            let moved = solved * free;
            (actor.centre, wanted) = (actor.centre + moved, wanted - moved);
            if touches.wall {
                actor.meet_wall();
            }
            if touches.ceiling {
                actor.meet_ceiling();
            }
            // A short move that did not have the plane that stopped it is not yet the end.
            let is_short =
                pass > 0 && moved.x * moved.x + moved.y * moved.y < TOLERANCE * TOLERANCE;
            if free == 1.0 || is_short {
                break;
            }
        }
        actor.settle(ground.is_some(), ground.map(|(index, _)| index as u32));
    }
}
