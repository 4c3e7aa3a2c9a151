//! All that is not a player.

use surefoot::{
    CrateDef, Motion, Obstacle, ObstacleId, ObstacleKind, Outline, PlatformDef, PlatformMotion,
    Rotation, SolidDef, Surface, TileMapDef, Vec2, ZoneDef,
};

use super::World;
use crate::results::{Converted, ToJs, Void};

methods! { World, |world|
    /// Adds a fixed box or polygon.
    addSolid(def: SolidDef) -> ObstacleId => world.add_solid(&def)?;
    /// Adds a grid of tiles.
    addTileMap(def: TileMapDef) -> ObstacleId => world.add_tile_map(&def)?;
    /// Adds a ladder, which players with a `climb_speed` can climb.
    addLadder(def: ZoneDef) -> ObstacleId => world.add_ladder(&def)?;
    /// Adds a sensor, which reports who enters and leaves it.
    addSensor(def: ZoneDef) -> ObstacleId => world.add_sensor(&def)?;
    /// Adds a moving box or polygon.
    addPlatform(def: PlatformDef) -> ObstacleId => world.add_platform(&def)?;
    /// Adds a box that falls, rides and is pushed.
    addCrate(def: CrateDef) -> ObstacleId => world.add_crate(&def)?;
    /// Removes an obstacle of any kind.
    removeObstacle(id: ObstacleId) -> Void => world.remove_obstacle(id)?;

    /// An obstacle as it is now.
    obstacle(id: ObstacleId) -> Obstacle => world.obstacle(id)?;
    /// Every obstacle, by kind and then by index.
    obstacles() -> Vec<Obstacle> => world.obstacles().collect();
    /// The shape and place of any obstacle but a tile map.
    outline(id: ObstacleId) -> Outline => world.outline(id)?;
    /// How any obstacle but a tile map meets players.
    surface(id: ObstacleId) -> Surface => world.surface(id)?;
    /// Whether an obstacle is a sensor that kills.
    kills(id: ObstacleId) -> bool => world.kills(id)?;

    /// Puts an obstacle's top-left corner somewhere else. It carries and pushes nobody.
    teleportObstacle(id: ObstacleId, position: Vec2) -> Void =>
        world.teleport_obstacle(id, position)?;
    /// Gives any obstacle but a tile map a new shape and place.
    setOutline(id: ObstacleId, outline: Outline) -> Void => world.set_outline(id, outline)?;
    /// Changes how a solid or platform meets players.
    setSurface(id: ObstacleId, surface: Surface) -> Void => world.set_surface(id, surface)?;
    /// Gives an obstacle another tag.
    setObstacleTag(id: ObstacleId, tag: u64) -> Void => world.set_obstacle_tag(id, tag)?;
    /// Puts any obstacle but a tile map on other layers.
    setObstacleLayers(id: ObstacleId, layers: u32) -> Void =>
        world.set_obstacle_layers(id, layers)?;

    /// One tile of a map: 0 is empty, and `n` is its `kinds[n - 1]`.
    tile(id: ObstacleId, column: u32, row: u32) -> u8 => world.tile(id, column, row)?;
    /// Changes one tile.
    setTile(id: ObstacleId, column: u32, row: u32, tile: u8) -> Void =>
        world.set_tile(id, column, row, tile)?;
    /// A copy of a whole tile map.
    tileMap(id: ObstacleId) -> TileMapDef => world.tile_map(id)?;

    /// Changes how a platform moves, from where it is now.
    setMotion(id: ObstacleId, motion: Motion) -> Void => world.set_motion(id, &motion)?;
    /// How a platform is moving now, and where it is on its path.
    platformMotion(id: ObstacleId) -> Converted<PlatformMotion> =>
        Converted::new(world.platform_motion(id)?.to_js()?);
    /// Changes how a platform turns, from the angle that it has now.
    setRotation(id: ObstacleId, rotation: Rotation) -> Void => world.set_rotation(id, rotation)?;
    /// How a platform turns. A part has no rotation of its own.
    rotation(id: ObstacleId) -> Rotation => world.rotation(id)?;
    /// Puts a platform at another angle, in degrees, with its parts. It carries and pushes nobody.
    teleportToAngle(id: ObstacleId, angle: f32) -> Void => world.teleport_to_angle(id, angle)?;
    /// Sets whether a platform blocks others and is blocked by them.
    setBlocking(id: ObstacleId, blocking: bool) -> Void => world.set_blocking(id, blocking)?;
    /// Stops a platform where it is on its path.
    pausePath(id: ObstacleId) -> Void => world.pause_path(id)?;
    /// Lets a paused platform go on.
    resumePath(id: ObstacleId) -> Void => world.resume_path(id)?;
    /// Turns a platform round where it is on its path.
    reversePath(id: ObstacleId) -> Void => world.reverse_path(id)?;
    /// Changes a platform's speed along its path.
    setPathSpeed(id: ObstacleId, speed: f32) -> Void => world.set_path_speed(id, speed)?;

    /// Throws a crate.
    setCrateVelocity(id: ObstacleId, velocity: Vec2) -> Void =>
        world.set_crate_velocity(id, velocity)?;
    /// A crate's velocity from its fall and its throw.
    crateVelocity(id: ObstacleId) -> Vec2 => world.crate_velocity(id)?;
}

functions! {
    /// What a handle stands for.
    obstacleKind(id: ObstacleId) -> ObstacleKind => id.kind();
    /// A small number that no other thing of its kind has while this one exists, for your own arrays.
    handleIndex(id: ObstacleId) -> u32 => id.index() as u32;
}
