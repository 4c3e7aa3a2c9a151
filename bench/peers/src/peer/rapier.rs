//! Rapier's `KinematicCharacterController`, on a query tree of its own.
//!
//! There are no rigid bodies and no physics step, so nothing looks for pairs or contacts that the
//! controller has no use for.

use std::cell::RefCell;

use rapier2d::control::{CharacterCollision, CharacterLength, KinematicCharacterController};
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rapier2d::parry::query::DefaultQueryDispatcher;
use rapier2d::parry::shape::Shape as AnyShape;
use rapier2d::prelude::{
    Capsule, Collider, ColliderBuilder, ColliderHandle, ColliderSet, Cuboid, Pose, QueryFilter,
    QueryPipeline, RigidBodySet, Vector,
};
use surefoot::{Config, Shape, Vec2};

use super::{Actor, Obstacle, PIXELS_PER_METRE, Peer};

/// The gap that the controller keeps, in px: its default for a 16 px character.
const OFFSET: f32 = 0.16;
/// The controller reports ground up to this far below, in px: the gap, 5 cm, and some rounding.
const GROUND_REACH: f32 = OFFSET + 0.05 * PIXELS_PER_METRE + 0.1;
/// The most low edges that one tick takes; only a very fast player meets a second.
const MAX_STEPS: usize = 3;
/// The tick in seconds. The controller uses it only on rigid bodies.
const TICK: f32 = 1.0 / 60.0;
/// How many platforms near one player are looked at after its move.
const NEARBY: usize = 8;

pub struct Rapier {
    controller: KinematicCharacterController,
    config: Config,
    /// Its index in here is that of the obstacle.
    colliders: ColliderSet,
    handles: Vec<ColliderHandle>,
    no_bodies: RigidBodySet,
    tree: Bvh,
    workspace: BvhWorkspace,
}

fn to_metres(pixels: Vec2) -> Vector {
    Vector::new(pixels.x, pixels.y) / PIXELS_PER_METRE
}

fn to_pixels(metres: Vector) -> Vec2 {
    Vec2::new(metres.x, metres.y) * PIXELS_PER_METRE
}

fn collider(obstacle: &Obstacle) -> ColliderBuilder {
    let corners: Vec<_> = obstacle.corners.iter().copied().map(to_metres).collect();
    let polygon = (!corners.is_empty()).then(|| ColliderBuilder::convex_hull(&corners)).flatten();
    let half = to_metres(obstacle.half);
    let shape = polygon.unwrap_or_else(|| ColliderBuilder::cuboid(half.x, half.y));
    shape.translation(to_metres(obstacle.centre))
}

impl Peer for Rapier {
    const NAME: &'static str = "rapier";
    const SHAPE: Option<Shape> = None;

    fn new(obstacles: &[Obstacle], config: &Config) -> Self {
        let length = |pixels: f32| CharacterLength::Absolute(pixels / PIXELS_PER_METRE);
        // The controller's angles are signed in 2D, so it steps up and slides down walls on one
        // side only. Hence every face is declared slippery, and steps are taken in `walk`.
        let controller = KinematicCharacterController {
            up: Vector::NEG_Y,
            offset: length(OFFSET),
            autostep: None,
            max_slope_climb_angle: config.max_slope.atan(),
            min_slope_slide_angle: -std::f32::consts::PI,
            // With room for rounding, so that it comes down from a step of just that height.
            snap_to_ground: Some(length(config.snap_distance + OFFSET)),
            ..Default::default()
        };

        let mut colliders = ColliderSet::new();
        let handles: Vec<_> = obstacles.iter().map(|it| colliders.insert(collider(it))).collect();
        let leaves = handles.iter().map(|&handle| colliders[handle].compute_aabb()).enumerate();
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        let (no_bodies, workspace) = Default::default();
        Self { controller, config: *config, colliders, handles, no_bodies, tree, workspace }
    }

    fn move_platforms(&mut self, platforms: &[Obstacle]) {
        for ((leaf, &handle), platform) in (0..).zip(&self.handles).zip(platforms) {
            if platform.step != Vec2::ZERO {
                let collider = &mut self.colliders[handle];
                collider.set_translation(to_metres(platform.centre));
                self.tree.insert_or_update_partially(collider.compute_aabb(), leaf, 0.0);
            }
        }
        if !platforms.is_empty() {
            self.tree.refit(&mut self.workspace);
        }
    }

    fn walk(&self, obstacles: &[Obstacle], actor: &mut Actor, carry: Vec2, motion: Vec2) {
        // The lift has already come up, so a sweep would start inside it.
        actor.centre.y += carry.y.min(0.0);
        let wanted = Vec2::new(carry.x, carry.y.max(0.0)) + motion;

        // The controller does not say what it stands on, but its filter sees all that is near.
        let nearby = RefCell::new(Nearby::default());
        let meets = |handle: ColliderHandle, _: &Collider| {
            let index = handle.into_raw_parts().0;
            let obstacle = &obstacles[index as usize];
            let surface = obstacle.surface;
            let holds = || {
                !actor.leaves(obstacle, motion) && actor.is_above(obstacle, self.config.step_height)
            };
            let meets = obstacle.is_present
                && surface.layers & actor.mask != 0
                && (!surface.one_way || holds());
            if meets && (obstacle.is_platform || surface.conveyor != 0.0 || surface.grip != 1.0) {
                nearby.borrow_mut().note(index);
            }
            meets
        };
        let queries = QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh: &self.tree,
            bodies: &self.no_bodies,
            colliders: &self.colliders,
            filter: QueryFilter::new().predicate(&meets),
        };

        let (radius, end) = actor.capsule();
        let shape: &dyn AnyShape = match actor.shape {
            Shape::Capsule => {
                &Capsule::new(-to_metres(end), to_metres(end), radius / PIXELS_PER_METRE)
            }
            _ => &Cuboid::new(to_metres(actor.half)),
        };
        let slide = |from: Vec2, by: Vec2| self.slide(&queries, shape, from, by);
        let mut slid = slide(actor.centre, wanted);
        for _ in 0..MAX_STEPS {
            let step =
                |wall: usize| actor.step_onto(&obstacles[wall], self.config.step_height + OFFSET);
            let Some(height) = slid.wall.and_then(step) else { break };
            let rest = Vec2::new(actor.centre.x + wanted.x - slid.centre.x, 0.0);
            slid = slide(Vec2::new(slid.centre.x, actor.centre.y - height - OFFSET), rest);
        }
        let nearby = *nearby.borrow();
        let nearby = || nearby.indices().map(|index| (index, &obstacles[index as usize]));
        // The controller gets out of a platform that has moved into it only when asked for no move.
        let is_pushed = nearby().any(|(_, it)| {
            let gap = gap(slid.centre, actor.half, it);
            it.step != Vec2::ZERO && gap.x.max(gap.y) < -OFFSET
        });
        if is_pushed && wanted != Vec2::ZERO {
            let Slid { centre, grounded, .. } = slide(slid.centre, Vec2::ZERO);
            (slid.centre, slid.grounded) = (centre, grounded);
        }

        actor.centre = slid.centre;
        if slid.wall.is_some() {
            actor.meet_wall();
        }
        if slid.met_ceiling {
            actor.meet_ceiling();
        }
        let support = nearby().find(|(_, it)| self.supports(it, actor));
        let leaves = support.map_or(motion.y < 0.0, |(_, it)| actor.leaves(it, motion));
        actor.settle(slid.grounded && !leaves, support.map(|(index, _)| index));
    }

    fn tidy(&mut self) {
        self.tree.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
        self.tree.refit(&mut self.workspace);
    }
}

/// The end of one call to the controller.
struct Slid {
    centre: Vec2,
    grounded: bool,
    /// The index of an obstacle that stood in the way.
    wall: Option<usize>,
    met_ceiling: bool,
}

impl Rapier {
    fn slide(&self, queries: &QueryPipeline, shape: &dyn AnyShape, from: Vec2, by: Vec2) -> Slid {
        let (mut wall, mut met_ceiling) = (None, false);
        let note = |collision: CharacterCollision| {
            let normal = collision.hit.normal1;
            if normal.x.abs() > self.config.max_slope * normal.y.abs() && normal.x * by.x < 0.0 {
                wall = Some(collision.handle.into_raw_parts().0 as usize);
            }
            met_ceiling |= normal.y > normal.x.abs();
        };
        let pose = Pose::from_translation(to_metres(from));
        let moved = self.controller.move_shape(TICK, queries, shape, &pose, to_metres(by), note);
        Slid {
            centre: from + to_pixels(moved.translation),
            grounded: moved.grounded,
            wall,
            met_ceiling,
        }
    }

    /// Whether `obstacle` is at the actor's feet. On a slope or an edge, they are off its top.
    fn supports(&self, obstacle: &Obstacle, actor: &Actor) -> bool {
        let tilt = if obstacle.corners.is_empty() { 0.0 } else { self.config.max_slope };
        let clearance = obstacle.top_at(actor.centre.x) - actor.feet();
        gap(actor.centre, actor.half, obstacle).x < 0.0
            && (-actor.half.x..=GROUND_REACH + tilt * actor.half.x).contains(&clearance)
    }
}

/// Between two bounding boxes, along each axis.
fn gap(centre: Vec2, half: Vec2, obstacle: &Obstacle) -> Vec2 {
    let offset = obstacle.centre - centre;
    Vec2::new(offset.x.abs(), offset.y.abs()) - half - obstacle.half
}

/// A few obstacles' indices, on the stack.
#[derive(Clone, Copy, Default)]
struct Nearby {
    indices: [u32; NEARBY],
    count: usize,
}

impl Nearby {
    fn note(&mut self, index: u32) {
        if self.count < NEARBY && !self.indices[..self.count].contains(&index) {
            self.indices[self.count] = index;
            self.count += 1;
        }
    }

    fn indices(self) -> impl Iterator<Item = u32> {
        self.indices.into_iter().take(self.count)
    }
}
