//! Worlds that are costly on purpose, to show how cost grows with their size.

use std::collections::VecDeque;

use fastrand::Rng;
use surefoot::{
    Buttons, CrateDef, Error, Input, Motion, ObstacleId, OnBlocked, PathMode, PlatformDef,
    PlayerDef, PlayerId, SolidDef, Vec2, World, ZoneDef, limits,
};

/// A kind of world that is costly for the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StressCase {
    /// All players start on one spot.
    OneSpot,
    /// Platforms that overlap, within one cell.
    Heap,
    /// Tiny platforms that do not overlap, within one cell.
    Swarm,
    /// Platforms in one blocked queue.
    Queue,
    /// Each platform is as large as the world.
    Giants,
    /// Two clusters, at opposite ends of the range.
    FarApart,
    /// Players and platforms at the speed limit.
    TopSpeed,
    /// Each tick replaces 1% of the players and of each kind of obstacle.
    Churn,
}

impl StressCase {
    /// Every case.
    pub const ALL: &[Self] = &[
        Self::OneSpot,
        Self::Heap,
        Self::Swarm,
        Self::Queue,
        Self::Giants,
        Self::FarApart,
        Self::TopSpeed,
        Self::Churn,
    ];
}

/// The world of one [`StressCase`].
#[derive(Debug)]
pub struct StressWorld {
    case: StressCase,
    world: World,
    rng: Rng,
    players: Vec<PlayerId>,
    /// Oldest first.
    sections: VecDeque<Section>,
}

/// A floor with one of everything on it.
#[derive(Debug)]
struct Section {
    corner: Vec2,
    obstacles: [ObstacleId; 5],
    players: [PlayerId; 4],
}

/// The side of a section, and how many are in a row.
const SECTION: f32 = 256.0;
const ROW: usize = 80;

impl StressWorld {
    /// With `size` platforms, or four times as many players, or both. It can be at most 6,000.
    pub fn new(case: StressCase, size: usize) -> Result<Self, Error> {
        let (world, rng) = (World::default(), Rng::with_seed(1));
        let mut it = Self { case, world, rng, players: Vec::new(), sections: VecDeque::new() };
        if matches!(
            case,
            StressCase::OneSpot | StressCase::Heap | StressCase::Swarm | StressCase::Queue
        ) {
            it.world.add_solid(&SolidDef::new([-512.0, 240.0, 1024.0, 16.0]))?;
            (0..8).try_for_each(|_| it.add_player(Vec2::new(120.0, 224.0)))?;
        }
        (0..size).try_for_each(|index| it.add(index, size))?;
        Ok(it)
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// One tick, with its edits and inputs.
    pub fn step(&mut self) -> Result<(), Error> {
        if self.case == StressCase::Churn {
            (0..self.sections.len().div_ceil(100))
                .try_for_each(|_| self.replace_oldest_section())?;
        }
        let tick = self.world.tick() as usize;
        for &id in
            self.players.iter().chain(self.sections.iter().flat_map(|section| &section.players))
        {
            let input = if self.case == StressCase::TopSpeed {
                let speed = [limits::SPEED, -limits::SPEED][tick % 2];
                Input::Velocity(Vec2::new(speed, speed * (id.index() % 2) as f32))
            } else {
                let steps = [Buttons::LEFT, Buttons::RIGHT | Buttons::JUMP];
                steps[(id.index() + tick / 20) % 2].into()
            };
            self.world.set_input(id, input)?;
        }
        self.world.step();
        Ok(())
    }

    fn add(&mut self, index: usize, size: usize) -> Result<(), Error> {
        let (range, along) = (self.world.config().range(), index as f32);
        let in_rows = |index: usize| Vec2::new((index % ROW) as f32, (index / ROW) as f32);
        let mut random = |most: f32| (self.rng.f32() * most).floor();
        let drift = Motion::Velocity(Vec2::new(random(2.0) - 0.5, 0.0));
        let shuttle = |at: Vec2, by, speed| Motion::path([at + by], speed, PathMode::PingPong);
        let mut platform = match self.case {
            StressCase::OneSpot => {
                return (0..4).try_for_each(|_| self.add_player(Vec2::new(120.0, 224.0)));
            }
            StressCase::FarApart => {
                let end = [-range + SECTION, range - SECTION * (ROW + 1) as f32][index % 2];
                return self.add_section(Vec2::new(end, end) + in_rows(index / 2) * SECTION);
            }
            StressCase::Churn => return self.add_section(in_rows(index) * SECTION),
            StressCase::TopSpeed => {
                // A square, so that density does not depend on size. Each row is a staircase.
                let (column, row) = ((index % size.isqrt()) as f32, (index / size.isqrt()) as f32);
                let at =
                    Vec2::new(column * 700.0 - 25_000.0, row * 700.0 + column * 3.0 - 28_000.0);
                for player in 0..4 {
                    self.add_player(at + Vec2::new(64.0 + 16.0 * player as f32, -16.0))?;
                }
                let motion = shuttle(at, Vec2::new(-limits::SPEED, 0.0), limits::SPEED);
                PlatformDef::new([at.x, at.y, 48.0, 2.0], motion)
            }
            StressCase::Heap => {
                let at = Vec2::new(random(160.0), random(160.0));
                let motion = shuttle(at, Vec2::new(40.0, random(40.0)), 1.0);
                PlatformDef::new([at.x, at.y, 48.0, 8.0], motion)
            }
            StressCase::Swarm => {
                let at = in_rows(index) * 2.5;
                PlatformDef::new([at.x, at.y, 1.0, 1.0], shuttle(at, Vec2::new(8.0, 0.0), 0.5))
            }
            StressCase::Queue => {
                let motion =
                    if index == 0 { Motion::STILL } else { Motion::Velocity(Vec2::new(-1.0, 0.0)) };
                PlatformDef::new([4.0 * along, 200.0, 4.0, 8.0], motion)
            }
            StressCase::Giants => {
                let (corner, side) = (-range + 512.0 + random(64.0), 2.0 * range - 1024.0);
                if index < 8 {
                    self.add_player(Vec2::new(0.0, -range + 400.0))?;
                }
                PlatformDef::new([corner, corner, side, side], drift)
            }
        };
        if self.case != StressCase::Queue {
            platform.on_blocked = OnBlocked::Reverse;
        }
        self.world.add_platform(&platform).map(drop)
    }

    fn add_player(&mut self, at: Vec2) -> Result<(), Error> {
        self.world.add_player(&PlayerDef::new(at)).map(|id| self.players.push(id))
    }

    fn add_section(&mut self, corner: Vec2) -> Result<(), Error> {
        let world = &mut self.world;
        let rect = |x: f32, y: f32, width, height| [corner.x + x, corner.y + y, width, height];
        let lift = Motion::path([corner + Vec2::new(96.0, 150.0)], 1.0, PathMode::PingPong);
        let obstacles = [
            world.add_solid(&SolidDef::new(rect(0.0, 224.0, SECTION, 16.0)))?,
            world.add_platform(&PlatformDef::new(rect(96.0, 190.0, 48.0, 8.0), lift))?,
            world.add_crate(&CrateDef::new(rect(200.0, 208.0, 16.0, 16.0)))?,
            world.add_ladder(&ZoneDef::new(rect(60.0, 160.0, 16.0, 64.0)))?,
            world.add_sensor(&ZoneDef::new(rect(140.0, 200.0, 16.0, 24.0)))?,
        ];
        let mut add = |x, y| world.add_player(&PlayerDef::new(corner + Vec2::new(x, y)));
        let players =
            [add(50.0, 208.0)?, add(116.0, 174.0)?, add(120.0, 208.0)?, add(160.0, 208.0)?];
        self.sections.push_back(Section { corner, obstacles, players });
        Ok(())
    }

    fn replace_oldest_section(&mut self) -> Result<(), Error> {
        let Some(section) = self.sections.pop_front() else { return Ok(()) };
        section.obstacles.into_iter().try_for_each(|id| self.world.remove_obstacle(id))?;
        section.players.into_iter().try_for_each(|id| self.world.remove_player(id))?;
        self.add_section(section.corner)
    }
}
