//! The level of a game: a walled building of storeys, with gaps in its floors.

use fastrand::Rng;
use surefoot::{
    Collider, CrateDef, Error, Motion, OnBlocked, Outline, PathMode, PlatformDef, PlayerDef, Rect,
    Rotation, Shape, Side, SolidDef, Surface, TileKind, TileMapDef, Tuning, TuningId, Vec2, World,
    ZoneDef,
};

use crate::Game;

const TILE: f32 = 16.0;
pub(crate) const COLUMNS: u32 = 64;
/// Rows of tiles from one floor to the next.
pub(crate) const STOREY: u32 = 6;
const STOREYS: u32 = 4;
/// Off the tiles' grid, and with the origin inside, so that both signs are rounded.
const ORIGIN: Vec2 = Vec2::new(-500.25, -200.5);

const SOLID: u8 = 1;
const ONE_WAY: u8 = 2;
const UPHILL: u8 = 3;
const DOWNHILL: u8 = 4;
const ICE: u8 = 5;
const CONVEYOR: u8 = 6;

pub(crate) fn build(game: Game, players: u32) -> Result<World, Error> {
    let (mut world, rng) = (World::default(), &mut Rng::with_seed(game as u64));
    let has_slopes = game != Game::Boxes;
    let has_moves = matches!(game, Game::Moves | Game::Crates | Game::Turning);
    let has_crates = matches!(game, Game::Crates | Game::Turning);

    world.add_tile_map(&tiles(rng, has_slopes, has_moves))?;
    for _ in 0..16 {
        let (at, height) = (on_a_floor(rng), number(rng, 1.0, 4.0));
        world.add_solid(&SolidDef::new([at.x, at.y - height, 20.0, height]))?;
        if has_slopes {
            world.add_solid(&SolidDef::new(mound(on_a_floor(rng), rng)))?;
        }
    }
    for index in 0..30 {
        world.add_platform(&platform(rng, index, has_slopes))?;
    }

    for index in 0..if game == Game::Turning { 12 } else { 0 } {
        add_group(&mut world, rng, index)?;
    }

    let mut tunings = [TuningId::DEFAULT; 2];
    if has_moves {
        tunings = [Tuning::agile(), Tuning::agile().with_jump(61.3, 23)]
            .map(|tuning| world.add_tuning(&tuning).expect("a preset is valid"));
        for _ in 0..10 {
            let [ladder, sensor] = [on_a_floor(rng), on_a_floor(rng)];
            world.add_ladder(&ZoneDef::new([ladder.x, ladder.y - 64.0, 16.0, 64.0]))?;
            world.add_sensor(&ZoneDef::new([sensor.x, sensor.y - 40.0, 30.0, 40.0]))?;
        }
        for _ in 0..2 {
            let [spike, spring] = [on_a_floor(rng), on_a_floor(rng)];
            world.add_sensor(&ZoneDef::new([spike.x, spike.y - 4.0, 6.0, 4.0]).with_kills(true))?;
            let surface = Surface::SOLID.with_bounce(number(rng, 3.0, 7.0));
            world.add_solid(
                &SolidDef::new([spring.x, spring.y - 1.0, 16.0, 1.0]).with_surface(surface),
            )?;
        }
    }
    for _ in 0..if has_crates { 40 } else { 0 } {
        let size = Vec2::new(number(rng, 8.0, 20.0), number(rng, 8.0, 20.0));
        let at = free_spot(&world, rng, size, Shape::Box);
        world.add_crate(&CrateDef::new([at.x, at.y, size.x, size.y]))?;
    }

    for index in 0..players {
        let mut def = PlayerDef::default();
        def.size = Vec2::new(number(rng, 6.0, 12.0), number(rng, 12.0, 20.0));
        def.shape = if has_slopes && index % 3 != 0 { Shape::Capsule } else { Shape::Box };
        def.position = free_spot(&world, rng, def.size, def.shape);
        (def.tuning, def.tag) = (tunings[index as usize % 2], index.into());
        (def.senses, def.watches_ledges) = (u32::from(has_moves && index % 8 == 0), index % 8 == 1);
        def.solid = game == Game::Turning && index % 4 != 3;
        world.add_player(&def)?;
    }
    Ok(world)
}

/// A random place in the building where a body fits.
pub(crate) fn free_spot(world: &World, rng: &mut Rng, size: Vec2, shape: Shape) -> Vec2 {
    loop {
        let at = on_a_floor(rng) - Vec2::new(0.0, size.y + number(rng, 0.0, 30.0));
        let body = Collider::new(Rect::new(at.x, at.y, size.x, size.y), shape);
        if let Ok(Some(spot)) = world.nearest_free_spot(&body, 8.0, u32::MAX) {
            return spot;
        }
    }
}

/// Mostly off the engine's grid, so that snapping is pinned too.
pub(crate) fn number(rng: &mut Rng, min: f32, max: f32) -> f32 {
    min + (max - min) * (rng.u32(0..=1000) as f32 / 1000.0)
}

fn on_a_floor(rng: &mut Rng) -> Vec2 {
    let column = number(rng, 2.0, COLUMNS as f32 - 6.0);
    ORIGIN + Vec2::new(column, (rng.u32(1..=STOREYS) * STOREY) as f32) * TILE
}

fn tiles(rng: &mut Rng, has_slopes: bool, has_moves: bool) -> TileMapDef {
    let mut rows = vec![[0; COLUMNS as usize]; (STOREYS * STOREY + 1) as usize];
    for floor in (STOREY as usize..rows.len()).step_by(STOREY as usize) {
        for column in (0..COLUMNS as usize).step_by(4) {
            let (ground, upon) = match rng.u32(0..10) {
                0 | 1 => (0, [0; 4]),
                2 => (ONE_WAY, [0; 4]),
                3 => {
                    rows[floor - 2][column] = SOLID;
                    rows[floor - 3][column] = SOLID;
                    (SOLID, [SOLID, 0, 0, 0])
                }
                4 | 5 if has_slopes => (SOLID, [UPHILL, SOLID, DOWNHILL, 0]),
                6 if has_moves => (ICE, [0; 4]),
                7 if has_moves => (CONVEYOR, [0; 4]),
                _ => (SOLID, [0; 4]),
            };
            rows[floor][column..][..4].fill(ground);
            rows[floor - 1][column..][..4].copy_from_slice(&upon);
        }
    }
    for edge in [0, rows.len() - 1] {
        rows[edge].fill(SOLID);
    }
    for row in &mut rows {
        (row[0], row[COLUMNS as usize - 1]) = (SOLID, SOLID);
    }

    let slope = |top: f32| Outline::polygon([[0.0, TILE], [top, 0.0], [TILE, TILE]]);
    let [mut ice, mut conveyor] = [Surface::SOLID; 2];
    (ice.grip, conveyor.conveyor) = (0.13, -0.7);
    let mut map = TileMapDef::new([TILE; 2], COLUMNS, rows.concat());
    map.origin = ORIGIN;
    map.kinds.extend([TILE, 0.0].map(|top| TileKind::shaped(slope(top), Surface::SOLID)));
    map.kinds.extend([ice, conveyor].map(TileKind::full));
    map
}

/// Four corners on a level base; its sides may be walkable or steep.
fn mound(base: Vec2, rng: &mut Rng) -> Outline {
    let height = number(rng, 5.0, 22.0);
    let [up, top, down] = [(); 3].map(|()| number(rng, 4.0, 24.0));
    let corners = [[0.0, 0.0], [up, -height], [up + top, -height], [up + top + down, 0.0]];
    Outline::polygon(corners.map(|corner| base + corner.into()))
}

fn platform(rng: &mut Rng, index: u32, has_slopes: bool) -> PlatformDef {
    let at = on_a_floor(rng) - Vec2::new(0.0, number(rng, 10.0, 60.0));
    let outline = match index % 4 {
        0 if has_slopes => mound(at, rng),
        _ => [at.x, at.y, number(rng, 24.0, 56.0), 8.0].into(),
    };
    let mut near = || at + Vec2::new(number(rng, -70.0, 70.0), number(rng, -50.0, 50.0));
    let (points, mode) = match index % 3 {
        0 => (vec![at + Vec2::new(0.0, 50.0)], PathMode::PingPong),
        1 => (vec![near()], PathMode::PingPong),
        _ => (vec![near(), near()], PathMode::Loop),
    };
    let mut def = PlatformDef::new(outline, Motion::path(points, number(rng, 0.3, 3.0), mode));
    def.surface.one_way = index % 5 == 4;
    def.on_blocked = if index % 7 == 6 { OnBlocked::Wait } else { OnBlocked::Reverse };
    def
}

/// A platform that spins, swings or does neither, on a timed path, with two parts and a ladder.
fn add_group(world: &mut World, rng: &mut Rng, index: u32) -> Result<(), Error> {
    let mut root = platform(rng, index, true);
    root.motion = match index % 4 {
        0 => Motion::STILL,
        1 => root.motion.with_flow(true),
        2 => root.motion.with_ease(true),
        _ => root.motion.with_wait(rng.u32(1..30)),
    };
    root.rotation = match index % 3 {
        0 => Rotation::Spin(number(rng, -4.0, 4.0)),
        1 => Rotation::Swing { degrees: number(rng, 5.0, 50.0), ticks: rng.u32(40..200) },
        _ => Rotation::NONE,
    };
    let parent = world.add_platform(&root)?;
    let Rect { x, y, w, .. } = world.obstacle(parent)?.rect;

    let mut wall = PlatformDef::new([x, y - 14.0, 4.0, 14.0], Motion::STILL);
    (wall.parent, wall.surface) = (Some(parent), Surface::one_way(Side::Right));
    let mut gondola = PlatformDef::new([x + w, y + 6.0, 18.0, 4.0], Motion::STILL);
    (gondola.parent, gondola.upright) = (Some(parent), true);
    let mut ladder = ZoneDef::new([x + 8.0, y - 30.0, 10.0, 30.0]);
    ladder.parent = Some(parent);
    world.add_platform(&wall)?;
    world.add_platform(&gondola)?;
    world.add_ladder(&ladder).map(drop)
}
