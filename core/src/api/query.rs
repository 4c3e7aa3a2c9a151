//! Arguments and results of queries.

use super::{Collider, ObstacleId, PlayerId, Rect, TileCell, Vec2};

/// What a query sees. By default, the obstacles that a player would meet, and no players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Filter {
    /// Only obstacles whose `layers` share a bit with this.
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
    /// The living players whose `layers` share a bit with this. Default 0, for none.
    pub players: u32,
    /// One player to leave out, such as the one who shoots.
    pub ignore_player: Option<PlayerId>,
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
        players: 0,
        ignore_player: None,
    };

    /// Nothing at all, to add to.
    pub const NONE: Self = Self { terrain: false, platforms: false, crates: false, ..Self::SOLID };

    /// The players on any layer, and no obstacles.
    pub const PLAYERS: Self = Self { players: u32::MAX, ..Self::NONE };
}

impl Default for Filter {
    fn default() -> Self {
        Self { one_ways: true, ..Self::SOLID }
    }
}

/// A shape moved along a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hit {
    /// The obstacle that was hit, or [`ObstacleId::NONE`] if a player was.
    pub obstacle: ObstacleId,
    /// The player that was hit. Only a filter with [`players`](Filter::players) gives one.
    pub player: Option<PlayerId>,
    /// The share of the motion done, from 0 to 1. It is 0 for a cast that starts inside.
    pub time: f32,
    /// Where the two touch.
    pub point: Vec2,
    /// Of length 1, out of the obstacle.
    pub normal: Vec2,
    /// Which tile, if a tile map was hit: of several, the one that the shape overlaps most.
    pub tile: Option<TileCell>,
}

/// How a shape lies to an obstacle, or to a player in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Closest {
    /// The obstacle, or [`ObstacleId::NONE`] if it is a player.
    pub obstacle: ObstacleId,
    /// The player. Only a filter with [`players`](Filter::players) gives one.
    pub player: Option<PlayerId>,
    /// The gap between them; or, negative, the depth of their overlap.
    pub distance: f32,
    /// Of length 1, out of the obstacle. Moving the shape `-distance` along it makes them touch.
    pub normal: Vec2,
    /// The point of the shape that is nearest the obstacle, or deepest in it.
    pub on_shape: Vec2,
    /// The matching point of the obstacle.
    pub on_obstacle: Vec2,
}
