//! The few calls into Box2D, made safe. Lengths are in px on this side and in metres on that.

#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_void};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use boxdd_sys::ffi::*;
use surefoot::Vec2;

use crate::peer::{Actor, Obstacle, PIXELS_PER_METRE};

/// Box2D keeps its worlds in a global table, with no lock of its own.
static TABLE: Mutex<()> = Mutex::new(());

const UPRIGHT: b2Rot = b2Rot { c: 1.0, s: 0.0 };
/// The most planes that one solve takes, as in Box2D's sample.
const MAX_PLANES: usize = 8;

/// Solid obstacles have their layers in the low half of Box2D's bits, one-way ones in the high.
#[derive(Clone, Copy)]
pub struct Layers(u64);

impl Layers {
    pub fn solid(layers: u32) -> Self {
        Self(layers.into())
    }

    pub fn one_way(layers: u32) -> Self {
        Self(u64::from(layers) << 32)
    }

    fn filter(self) -> b2QueryFilter {
        b2QueryFilter { categoryBits: u64::MAX, maskBits: self.0 }
    }
}

/// A world that is never stepped. The index of a shape is that of its obstacle.
///
/// Platforms are static bodies too, so that a query walks one tree and not two.
pub struct World {
    id: b2WorldId,
    /// Those of the platforms.
    bodies: Vec<b2BodyId>,
}

/// The planes around a mover.
pub struct Planes {
    planes: [b2CollisionPlane; MAX_PLANES],
    count: usize,
}

impl Planes {
    /// The motion nearest to `wanted` that they allow.
    pub fn solve(&mut self, wanted: Vec2) -> Vec2 {
        let (planes, count) = (self.planes.as_mut_ptr(), self.count as c_int);
        // SAFETY: `count` is within the array.
        to_pixels(unsafe { b2SolvePlanes(to_metres(wanted), planes, count) }.translation)
    }
}

impl World {
    pub fn new(obstacles: &[Obstacle]) -> Self {
        let _table = TABLE.lock();
        // SAFETY: the table is locked, every definition starts from Box2D's default, the ids are
        // fresh, and no pointer is kept.
        unsafe {
            let id = b2CreateWorld(&b2DefaultWorldDef());
            assert!(id.index1 != 0, "Box2D has no room for another world");
            let mut bodies = Vec::new();
            for (index, obstacle) in obstacles.iter().enumerate() {
                let mut def = b2DefaultBodyDef();
                def.position = to_metres(obstacle.centre);
                let body = b2CreateBody(id, &def);
                bodies.extend(obstacle.is_platform.then_some(body));

                let mut def = b2DefaultShapeDef();
                let layers = if obstacle.surface.one_way { Layers::one_way } else { Layers::solid };
                def.filter.categoryBits = layers(obstacle.surface.layers).0;
                def.invokeContactCreation = false;
                let shape = b2CreatePolygonShape(body, &def, &polygon(obstacle));
                assert_eq!(index_of(shape), index);
                if !obstacle.is_present {
                    b2Body_Disable(body);
                }
            }
            b2World_RebuildStaticTree(id);
            Self { id, bodies }
        }
    }

    pub fn rebuild_tree(&mut self) {
        // SAFETY: the world is alive, and no query runs.
        unsafe { b2World_RebuildStaticTree(self.id) }
    }

    /// Adds a platform to the broad phase.
    pub fn enable(&mut self, platform: usize) {
        // SAFETY: the body is this world's, and no query runs.
        unsafe { b2Body_Enable(self.bodies[platform]) }
    }

    /// Moves a platform, and its place in the broad phase.
    pub fn place(&mut self, platform: usize, centre: Vec2) {
        // SAFETY: the body is this world's, and no query runs.
        unsafe { b2Body_SetTransform(self.bodies[platform], to_metres(centre), UPRIGHT) }
    }

    /// The planes that the actor touches and that `keep` takes, given an index and a normal.
    pub fn collide<F: FnMut(usize, Vec2) -> bool>(&self, actor: &Actor, keep: F) -> Planes {
        extern "C" fn found<F: FnMut(usize, Vec2) -> bool>(
            shape: b2ShapeId,
            result: *const b2PlaneResult,
            context: *mut c_void,
        ) -> bool {
            // SAFETY: Box2D passes a live result, and the context that is made below.
            let (plane, (planes, keep)) =
                unsafe { ((*result).plane, &mut *context.cast::<(Planes, F)>()) };
            if planes.count < MAX_PLANES
                && keep(index_of(shape), Vec2::new(plane.normal.x, plane.normal.y))
            {
                planes.planes[planes.count].plane = plane;
                planes.count += 1;
            }
            true
        }

        let plane = b2Plane { normal: to_metres(Vec2::ZERO), offset: 0.0 };
        let rigid = b2CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true };
        let mut context = (Planes { planes: [rigid; MAX_PLANES], count: 0 }, keep);
        let filter = Layers(Layers::solid(actor.mask).0 | Layers::one_way(actor.mask).0).filter();
        let (origin, pointer) = (to_metres(actor.centre), (&raw mut context).cast());
        // SAFETY: a query only reads the world, and the context outlives it.
        unsafe {
            b2World_CollideMover(
                self.id,
                origin,
                &capsule(actor),
                filter,
                Some(found::<F>),
                pointer,
            )
        };
        context.0
    }

    /// The part of `motion` that is free of solid obstacles.
    pub fn cast(&self, actor: &Actor, motion: Vec2) -> f32 {
        let (origin, filter) = (to_metres(actor.centre), Layers::solid(actor.mask).filter());
        // SAFETY: a query only reads the world.
        unsafe { b2World_CastMover(self.id, origin, &capsule(actor), to_metres(motion), filter) }
    }

    /// The part of `motion` that is free of the one-way obstacles that `holds` takes. The mover's
    /// own cast has no callback to ask.
    pub fn cast_one_way<F: Fn(usize, Vec2) -> bool>(
        &self,
        actor: &Actor,
        motion: Vec2,
        holds: F,
    ) -> f32 {
        /// What a callback returns to pass over a shape.
        const IGNORE: f32 = -1.0;
        extern "C" fn found<F: Fn(usize, Vec2) -> bool>(
            shape: b2ShapeId,
            _: b2Pos,
            normal: b2Vec2,
            fraction: f32,
            context: *mut c_void,
        ) -> f32 {
            // SAFETY: Box2D passes the context that is made below.
            let (free, holds) = unsafe { &mut *context.cast::<(f32, F)>() };
            if fraction == 0.0 || !holds(index_of(shape), Vec2::new(normal.x, normal.y)) {
                return IGNORE;
            }
            *free = fraction;
            fraction
        }

        let b2Capsule { center1, center2, radius } = capsule(actor);
        let mut proxy = b2ShapeProxy { points: [center1; _], count: 2, radius };
        proxy.points[1] = center2;
        let mut context = (1.0f32, holds);
        let (origin, filter) = (to_metres(actor.centre), Layers::one_way(actor.mask).filter());
        let (motion, pointer) = (to_metres(motion), (&raw mut context).cast());
        // SAFETY: a query only reads the world, and the context outlives it.
        unsafe {
            b2World_CastShape(self.id, origin, &proxy, motion, filter, Some(found::<F>), pointer)
        };
        context.0
    }
}

impl Drop for World {
    fn drop(&mut self) {
        let _table = TABLE.lock();
        // SAFETY: the table is locked, and the id is not used again.
        unsafe { b2DestroyWorld(self.id) }
    }
}

/// Whether Box2D was compiled without `NDEBUG`. It finds out by failing a harmless assertion.
pub fn has_assertions() -> bool {
    static IS_PROBING: AtomicBool = AtomicBool::new(true);
    extern "C" fn failed(_: *const c_char, _: *const c_char, _: c_int) -> c_int {
        // Any later failure is a real one, and stops the program.
        c_int::from(!IS_PROBING.swap(false, Ordering::Relaxed))
    }
    // SAFETY: the handler lives for ever, and the empty box is not used.
    unsafe {
        b2SetAssertFcn(Some(failed));
        b2MakeBox(0.0, 1.0);
    }
    !IS_PROBING.swap(false, Ordering::Relaxed)
}

/// A polygon too small for Box2D's hull becomes its bounding box.
fn polygon(obstacle: &Obstacle) -> b2Polygon {
    let corners: Vec<_> = obstacle.corners.iter().copied().map(to_metres).collect();
    let half = to_metres(obstacle.half);
    // SAFETY: the pointer and the count are those of `corners`, and only a true hull is used.
    unsafe {
        let hull = b2ComputeHull(corners.as_ptr(), corners.len() as c_int);
        if hull.count == 0 { b2MakeBox(half.x, half.y) } else { b2MakePolygon(&hull, 0.0) }
    }
}

fn capsule(actor: &Actor) -> b2Capsule {
    let (radius, end) = actor.capsule();
    b2Capsule {
        center1: to_metres(-end),
        center2: to_metres(end),
        radius: radius / PIXELS_PER_METRE,
    }
}

fn index_of(shape: b2ShapeId) -> usize {
    shape.index1 as usize - 1
}

fn to_metres(pixels: Vec2) -> b2Vec2 {
    b2Vec2 { x: pixels.x / PIXELS_PER_METRE, y: pixels.y / PIXELS_PER_METRE }
}

fn to_pixels(metres: b2Vec2) -> Vec2 {
    Vec2::new(metres.x, metres.y) * PIXELS_PER_METRE
}
