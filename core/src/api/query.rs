//! Arguments and results of queries.

use super::{Collider, ObstacleId, Rect, Vec2};

/// Which obstacles a query sees. By default, all that a player would meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Only those whose `layers` share a bit with this.
    pub mask: u32,
    /// Solids and tiles.
    pub terrain: bool,
    /// Platforms.
    pub platforms: bool,
    /// Crates.
    pub crates: bool,
    /// Those of the above that are one-way. A cast hits only their upward faces, from outside,
    /// and likewise the tops of ladders.
    pub one_ways: bool,
    /// Ladders and sensors, as if they were solid. Default false.
    pub zones: bool,
    /// One obstacle to leave out.
    pub ignore: Option<ObstacleId>,
}

impl Filter {
    /// What nobody may be inside: the default, less one-ways.
    pub const SOLID: Self = Self {
        mask: u32::MAX,
        terrain: true,
        platforms: true,
        crates: true,
        one_ways: false,
        zones: false,
        ignore: None,
    };

    /// Nothing at all, to add to.
    pub const NONE: Self = Self { terrain: false, platforms: false, crates: false, ..Self::SOLID };
}

impl Default for Filter {
    fn default() -> Self {
        Self { one_ways: true, ..Self::SOLID }
    }
}

/// A shape moved along a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cast {
    /// The shape, where it starts.
    pub collider: Collider,
    /// The whole of its motion.
    pub motion: Vec2,
}

impl Cast {
    /// A shape cast.
    pub fn new(collider: impl Into<Collider>, motion: impl Into<Vec2>) -> Self {
        Self { collider: collider.into(), motion: motion.into() }
    }

    /// A ray cast: a point moved from `origin`.
    pub fn ray(origin: impl Into<Vec2>, motion: impl Into<Vec2>) -> Self {
        Self::new(Rect::default().at(origin.into()), motion)
    }
}

/// The first thing that a cast meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub obstacle: ObstacleId,
    /// The share of the motion done, from 0 to 1. It is 0 for a cast that starts inside.
    pub time: f32,
    /// Where the two touch.
    pub point: Vec2,
    /// Of length 1, out of the obstacle.
    pub normal: Vec2,
}

/// How a shape lies to an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Closest {
    /// The obstacle.
    pub obstacle: ObstacleId,
    /// The gap between them; or, negative, the depth of their overlap.
    pub distance: f32,
    /// Of length 1, out of the obstacle. Moving the shape `-distance` along it makes them touch.
    pub normal: Vec2,
    /// The point of the shape that is nearest the obstacle, or deepest in it.
    pub on_shape: Vec2,
    /// The matching point of the obstacle.
    pub on_obstacle: Vec2,
}
