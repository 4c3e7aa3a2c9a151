//! The solver for one box among boxes, for the scalar reference to call on contested players. None
//! of it is part of the API.
#![allow(missing_docs)]

use super::{BodyDef, ObstacleDef, ObstacleSource, Scratch, Solver};
use crate::api::{Config, Key, Side, Vec2};
use crate::store::{Aabb, Place};

/// A box at the start of a tick, and its motion. For the body, that is its carry.
#[derive(Clone, Copy, Debug)]
pub struct MovingBox {
    pub position: Vec2,
    pub size: Vec2,
    pub motion: Vec2,
}

/// Given the corners of a region, calls back with each obstacle there: its box, the low half of its
/// handle, and whether it is one-way.
pub type FindBoxes<'a> = &'a dyn Fn([Vec2; 2], &mut dyn FnMut(MovingBox, u32, bool));

#[derive(Clone, Copy, Debug)]
pub struct BoxOutcome {
    pub position: Vec2,
    pub crushed: Option<[Option<u32>; 2]>,
    /// With its downward motion.
    pub lifter: Option<(u32, f32)>,
}

#[derive(Debug, Default)]
pub struct BoxSolver(Scratch);

impl Clone for BoxSolver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl BoxSolver {
    pub fn solve(
        &mut self,
        config: &Config,
        body: MovingBox,
        velocity: Vec2,
        [grounded, ducks]: [bool; 2],
        find: FindBoxes,
    ) -> BoxOutcome {
        let def = BodyDef {
            key: Key::player(0),
            place: Place::of_player(0),
            bounds: Aabb::new(body.position, body.size),
            radius: 0.0,
            mask: u32::MAX,
            is_solid: false,
            layers: 0,
            motion: body.motion,
            push: 0.0,
            gravity: 0.0,
            drops: ducks && !grounded && velocity.y >= 0.0,
            support: Key::NONE,
            carrier: None,
            walk: grounded.then_some(velocity.x),
            follows_ground: velocity.y >= 0.0,
        };
        let mut result = BoxOutcome { position: body.position, crushed: None, lifter: None };
        Solver::new(config, &find, None, None, &mut self.0).solve(def, true, |outcome| {
            result = BoxOutcome {
                position: outcome.position,
                crushed: outcome
                    .crushed
                    .map(|keys| keys.map(|it| it.is_some().then_some(it.bits()))),
                lifter: outcome.lifter.map(|(key, fall)| (key.bits(), fall)),
            };
        });
        result
    }
}

impl ObstacleSource for FindBoxes<'_> {
    fn find(&self, _: &BodyDef, region: Aabb, found: &mut dyn FnMut(ObstacleDef)) {
        self([region.position(), region.far_corner()], &mut |it, key, one_way| {
            let (key, bounds) = (Key::from_bits(key), Aabb::new(it.position, it.size));
            found(ObstacleDef {
                key,
                place: Place::NONE,
                is_polygon: false,
                bounds,
                motion: it.motion,
                turns: false,
                one_way: one_way.then_some(Side::Top),
                fresh: false,
            });
        });
    }
}
