//! Small worlds that are biased toward trouble.
//!
//! Chance alone would hardly ever make an exact fit. So most edges are placed by an earlier edge:
//! on it, or a body's size, a step or one grid unit away from it.

mod groups;
mod nearby;
mod obstacles;
mod players;

pub use nearby::nearby;

use surefoot::{Config, Rect, Vec2, World, limits};
use surefoot_scene::Scene;

use crate::Dice;

/// What a world may hold. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// What the scalar reference knows: boxes that run and jump.
    Boxes,
    /// Also capsules, polygons, slope tiles, layers, and paths that flow, ease or wait.
    Shapes,
    /// Also every move, conveyors, ladders, sensors and impulses.
    Moves,
    /// Also crates.
    Crates,
    /// Also platforms that turn or have parts, and one-ways of every side.
    Groups,
    /// Also solid players.
    Solids,
}

/// The most players in a world: three blocks of eight and one more, so every tail length occurs.
const PLAYERS: usize = 25;

/// The size of the area in which things are placed, small so that they meet.
const ARENA: Vec2 = Vec2::new(192.0, 128.0);

/// A world of this kind, which the engine accepts.
pub fn scene(dice: &mut Dice, kind: Kind) -> Scene {
    let mut builder = Builder::new(dice, kind);
    let players = builder.dice.count(PLAYERS);
    builder.add_terrain();
    builder.add_platforms();
    if kind >= Kind::Moves {
        builder.add_zones();
    }
    if kind >= Kind::Groups {
        builder.add_groups();
    }
    if kind >= Kind::Crates {
        builder.add_crates();
    }
    builder.add_players(players);
    builder.scene
}

/// The settings of a world.
pub fn config(dice: &mut Dice) -> Config {
    let mut config = Config::default();
    config.step_height = dice.mostly(2.0, &[0.0, 0.5, 1.0, 4.0, 8.0, 20.0]);
    config.snap_distance = dice.mostly(2.0, &[0.0, 0.5, 1.0, 4.0, 8.0, 20.0]);
    config.max_slope = dice.mostly(1.25, &[0.0, 0.5, 1.0, 3.0, 16.0]);
    config.subpixel_bits = dice.mostly(8, &[4, 5, 6, 7]);
    config.crate_gravity = dice.mostly(0.25, &[0.0, 1.0, 10.0]);
    config.cell_size = dice.mostly(256.0, &[16.0, 32.0, 100.0, 65536.0]);
    config
}

/// The least length in a world.
pub fn unit(config: &Config) -> f32 {
    1.0 / (1 << config.subpixel_bits) as f32
}

struct Builder<'a, 'b> {
    dice: &'a mut Dice<'b>,
    kind: Kind,
    scene: Scene,
    /// Holds what is there at tick 0, and so tells what the engine would refuse.
    world: World,
    unit: f32,
    arena: Rect,
    /// The size of most players.
    body: Vec2,
    /// The bounding boxes of what has been placed.
    placed: Vec<Rect>,
}

impl<'a, 'b> Builder<'a, 'b> {
    fn new(dice: &'a mut Dice<'b>, kind: Kind) -> Self {
        let mut scene = Scene::default();
        scene.ticks = dice.pick(&[30, 4, 12, 60, 90]);
        scene.config = config(dice);
        let range = scene.config.range();
        let [x, y] = [ARENA.x, ARENA.y].map(|size| {
            // The middle of the first two is a border of every cell that is a power of two.
            let elsewhere = [1024.0 - size / 2.0, 0.0, -20000.0, -range, range - size];
            dice.mostly(-size / 2.0, &elsewhere)
        });
        let arena = Rect::new(x, y, ARENA.x, ARENA.y);
        let body = dice.mostly([8.0, 16.0], &[[16.0, 16.0], [14.0, 36.0], [20.0, 6.0], [1.0, 1.0]]);
        let world = World::new(scene.config).expect("the settings are within their limits");
        let unit = unit(&scene.config);
        Self { dice, kind, scene, world, unit, arena, body: body.into(), placed: vec![arena] }
    }

    /// A distance that a rule turns on, or a unit more or less. `body` is a player's size that way.
    fn critical(&mut self, body: f32) -> f32 {
        let Config { step_height: step, snap_distance: snap, .. } = self.scene.config;
        let distance = self.dice.pick(&[0.0, 0.0, 0.0, body, body, step, snap, body - step, 1.0]);
        distance * self.dice.sign() + self.dice.mostly(0.0, &[self.unit, -self.unit])
    }

    /// Where something of `length` starts along one axis, which `part` picks.
    fn start(&mut self, length: f32, by: Rect, part: fn(Vec2) -> f32) -> f32 {
        let start = match self.dice.int(0..=4) {
            0 => part(self.arena.position()) + self.dice.length(part(ARENA), 1.0) - length.floor(),
            1 => part(by.position()) + self.dice.length(part(by.size()).min(200.0), self.unit),
            _ => {
                let edge = part(by.position()) + self.dice.pick(&[0.0, part(by.size())]);
                edge - self.dice.pick(&[0.0, length]) + self.critical(part(self.body))
            }
        };
        let range = self.scene.config.range();
        start.clamp(-range, range - length)
    }

    /// A place for something of `size`.
    fn place(&mut self, size: Vec2) -> Rect {
        let by = self.dice.pick(&self.placed);
        Rect::new(self.start(size.x, by, |v| v.x), self.start(size.y, by, |v| v.y), size.x, size.y)
    }

    /// A place on top of something, for a body of `size`.
    fn perch(&mut self, size: Vec2) -> Rect {
        let by = self.dice.pick(&self.placed);
        let x = by.x + self.dice.length(by.w.min(200.0), 1.0) - (size.x / 2.0).floor();
        let x = if self.dice.one_in(3) { self.start(size.x, by, |v| v.x) } else { x };
        Rect::new(x, by.y - size.y, size.x, size.y)
    }

    /// The width or height of an obstacle.
    fn extent(&mut self) -> f32 {
        match self.dice.int(0..=7) {
            0..=3 => self.dice.pick(&[16.0, 8.0, 48.0, 32.0, 96.0]),
            4 => self.dice.pick(&[self.unit, 1.0, 2.0]),
            5 => self.dice.mostly(200.0, &[600.0, 3000.0]),
            _ => self.unit + self.dice.length(64.0, self.unit),
        }
    }

    /// Mostly slow; at times faster than anything is thick, or off the grid.
    fn speed(&mut self) -> f32 {
        match self.dice.int(0..=9) {
            0..=4 => self.dice.pick(&[1.0, 2.0, 0.5, 3.0, 4.0]),
            5 | 6 => self.unit + self.dice.length(8.0, self.unit),
            7 => self.dice.pick(&[8.0, 16.0, 50.0, 0.3]),
            8 => 1.0 + self.dice.length(60.0, self.unit),
            _ => self.dice.pick(&[self.unit, 24.0, 100.0, 500.0, limits::SPEED]),
        }
    }

    fn velocity(&mut self) -> Vec2 {
        let (x, y) = (self.speed() * self.dice.sign(), self.speed() * self.dice.sign());
        self.dice.pick(&[[x, 0.0], [0.0, y], [x, 0.0], [0.0, y], [x, y], [x, x], [x, -x]]).into()
    }

    /// A set of layers.
    fn layers(&mut self, plain: u32) -> u32 {
        if self.kind >= Kind::Shapes && self.dice.one_in(12) {
            self.dice.pick(&[2, 3, 1])
        } else {
            plain
        }
    }
}

/// A convex polygon, in either winding, that fills `rect` as far as the grid of `unit` lets it.
/// The engine may find it flat or concave after that rounding.
pub fn polygon(dice: &mut Dice, rect: Rect, unit: f32) -> Vec<Vec2> {
    let [a, b] = [(); 2].map(|()| dice.int(1..=7) as f32 / 16.0);
    let mut shares = match dice.int(0..=6) {
        0 | 1 => vec![[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]],
        2 => vec![[0.0, 1.0], [a + b, 0.0], [1.0, 1.0]],
        3 => vec![[0.0, 1.0], [a, 0.0], [1.0 - b, 0.0], [1.0, 1.0]],
        4 => vec![[0.0, a], [1.0 - b, 0.0], [1.0, 1.0 - a], [b, 1.0]],
        5 => vec![[0.0, 1.0 - a / 4.0], [1.0, 0.0], [1.0, a / 4.0], [0.0, 1.0]],
        _ => {
            let (c, d) = (1.0 - a, 1.0 - b);
            vec![[a, 0.], [c, 0.], [1., b], [1., d], [c, 1.], [a, 1.], [0., d], [0., b]]
        }
    };
    for (axis, odds) in [(0, 2), (1, 3)] {
        if dice.one_in(odds) {
            shares.iter_mut().for_each(|share| share[axis] = 1.0 - share[axis]);
        }
    }
    let on_grid = |length: f32| (length / unit).round() * unit;
    let corner = |[x, y]: [f32; 2]| Vec2::new(on_grid(x * rect.w), on_grid(y * rect.h));
    shares.into_iter().map(|share| rect.position() + corner(share)).collect()
}
