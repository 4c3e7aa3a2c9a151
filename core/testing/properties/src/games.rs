//! Ordinary play: a level of tiles, lifts, presses and crates, which its host edits between ticks.

use fastrand::Rng;
use surefoot::{
    Buttons, CrateDef, Error, EventKind, Motion, ObstacleId, ObstacleKind, Outline, PathMode,
    PlatformDef, PlayerDef, PlayerId, Rect, Rotation, Shape, Surface, Tuning, TuningId, Vec2,
    World,
};
use surefoot_check::{Checker, Tally};
use surefoot_scene::{Tile, Tiles};

use crate::properties::none_of;
use crate::{Dice, Failure, ensure};

const TILE: f32 = 16.0;
const COLUMNS: usize = 20;
const ROWS: usize = 9;
const TICKS: u32 = 240;
const PLAYERS: usize = 8;

struct Game {
    rng: Rng,
    world: World,
    map: ObstacleId,
    tuning: TuningId,
    /// Whether platforms may turn and have parts, and players may be solid.
    has_turns: bool,
}

/// Plays a game under the checker. It keeps the promises, and never reaches an iteration limit.
pub fn play(dice: &mut Dice) -> Result<Tally, Failure> {
    play_to_the_end(Game::new(Rng::with_seed(dice.bits()), false)?)
}

/// The same, with platforms that turn and have parts, and solid players.
pub fn play_with_turns(dice: &mut Dice) -> Result<Tally, Failure> {
    play_to_the_end(Game::new(Rng::with_seed(dice.bits()), true)?)
}

fn play_to_the_end(mut game: Game) -> Result<Tally, Failure> {
    let mut checker = Checker::new();
    for tick in 1..=TICKS {
        // An edit that puts a body where it has no room is refused, as a game's would be.
        _ = game.edit();
        game.steer()?;
        none_of(&checker.step(&mut game.world))?;
        let limit = game.world.events().iter().find(|event| event.kind == EventKind::LimitReached);
        ensure!(limit.is_none(), "a limit was reached", "tick {tick}: {limit:?}");
    }
    Ok(checker.tally())
}

impl Game {
    fn new(mut rng: Rng, has_turns: bool) -> Result<Self, Error> {
        let mut tiles = Tiles::new([TILE; 2], COLUMNS, ROWS);
        for (column, row) in (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row)))
        {
            if column % (COLUMNS - 1) == 0 || row % (ROWS - 1) == 0 {
                tiles.set(column, row, Tile::Solid);
            }
        }
        let hill = rng.usize(1..COLUMNS - 4);
        for (offset, tile) in [Tile::Rising, Tile::Solid, Tile::Falling].into_iter().enumerate() {
            tiles.set(hill + offset, ROWS - 2, tile);
        }
        for tile in [Tile::Solid, Tile::OneWay, Tile::Solid, Tile::OneWay] {
            let (column, row) = (rng.usize(1..COLUMNS - 4), rng.usize(2..ROWS - 2));
            (0..3).for_each(|offset| tiles.set(column + offset, row, tile));
        }
        let mut world = World::default();
        let (map, tuning) =
            (world.add_tile_map(&tiles.to_def())?, world.add_tuning(&Tuning::agile())?);
        let mut game = Self { rng, world, map, tuning, has_turns };
        for _ in 0..4 {
            let place = game.place();
            game.add_platform(place)?;
        }
        for _ in 0..10 {
            let place = game.place();
            _ = game.add_crate(place);
        }
        Ok(game)
    }

    fn place(&mut self) -> Vec2 {
        let mut along = |tiles: usize| TILE + self.rng.usize(0..(tiles - 3) * TILE as usize) as f32;
        Vec2::new(along(COLUMNS), along(ROWS))
    }

    fn add_platform(&mut self, at: Vec2) -> Result<(), Error> {
        let [w, h] = [[48.0, 8.0], [16.0, 48.0], [32.0, 32.0]][self.rng.usize(0..3)];
        let outline = match self.rng.u8(0..5) {
            0 => Outline::polygon([[0.0, h], [w, 0.0], [w, h]].map(|it| at + it.into())),
            _ => Rect::new(at.x, at.y, w, h).into(),
        };
        let (speed, far) = ([0.5, 1.0, 2.0, 6.0][self.rng.usize(0..4)], self.place());
        let end = [far, Vec2::new(at.x, far.y), Vec2::new(far.x, at.y)][self.rng.usize(0..3)];
        let mut def = PlatformDef::new(outline, Motion::path([end], speed, PathMode::PingPong));
        def.surface = if self.rng.u8(0..5) == 0 { Surface::ONE_WAY } else { Surface::SOLID };
        def.surface.conveyor = [0.0, 0.0, speed, -speed][self.rng.usize(0..4)];
        if !self.has_turns {
            return self.world.add_platform(&def).map(drop);
        }
        def.rotation = self.rotation();
        let mut part = PlatformDef::new([at.x + w, at.y - 16.0, 8.0, 24.0], Motion::STILL);
        (part.parent, part.upright) = (Some(self.world.add_platform(&def)?), self.rng.bool());
        if self.rng.bool() { self.world.add_platform(&part).map(drop) } else { Ok(()) }
    }

    fn rotation(&mut self) -> Rotation {
        match self.rng.u8(0..3) {
            0 => Rotation::Spin(f32::from(self.rng.i8(-12..=12)) / 4.0),
            1 => {
                Rotation::Swing { degrees: self.rng.u8(5..60).into(), ticks: self.rng.u32(60..240) }
            }
            _ => Rotation::NONE,
        }
    }

    fn add_crate(&mut self, at: Vec2) -> Result<(), Error> {
        let size = if self.rng.bool() { 16.0 } else { 12.0 };
        self.world.add_crate(&CrateDef::new([at.x, at.y, size, size])).map(drop)
    }

    /// A player who is pushing a crate, if there is one, since that push is still to come.
    fn some_player(&mut self) -> Option<PlayerId> {
        let pushes = self.world.events().iter().filter(|it| it.kind == EventKind::PushedCrate);
        let pusher = pushes.filter_map(|event| event.player).next();
        pusher.or_else(|| self.rng.choice(self.world.players().map(|it| it.id).collect::<Vec<_>>()))
    }

    fn some_obstacle(&mut self, kind: ObstacleKind) -> ObstacleId {
        let ids = self.world.obstacles().map(|it| it.id).filter(|id| id.kind() == kind);
        self.rng.choice(ids.collect::<Vec<_>>()).unwrap_or(ObstacleId::from_bits(0))
    }

    fn edit(&mut self) -> Result<(), Error> {
        let Some(id) = self.some_player() else { return Ok(()) };
        let (player, elsewhere) = (self.world.player(id)?, self.place());
        let on_player =
            player.position + Vec2::new(self.rng.i8(-14..8).into(), self.rng.i8(-14..14).into());
        let kind = if self.rng.bool() { ObstacleKind::Crate } else { ObstacleKind::Platform };
        let obstacle = self.some_obstacle(kind);
        let inner = |at: f32, tiles: usize| ((at / TILE) as u32).clamp(1, tiles as u32 - 2);
        let (column, row) = (inner(on_player.x + 8.0, COLUMNS), inner(on_player.y + 8.0, ROWS));
        match self.rng.u8(0..72) {
            0 | 1 => self.world.teleport_player(id, elsewhere),
            2 | 3 => self.world.remove_player(id),
            4 | 5 => self.world.set_tile(self.map, column, row, self.rng.u8(1..=4)),
            6 | 7 => self.world.set_tile(self.map, column, (row + 1).min(ROWS as u32 - 2), 0),
            8 => self.add_platform(on_player),
            9 => self.add_crate(on_player),
            10 => self.world.teleport_obstacle(obstacle, on_player),
            11 => self.world.set_outline(obstacle, [on_player.x, on_player.y, 20.0, 10.0]),
            12 | 13 => self.world.remove_obstacle(obstacle),
            14 => self.world.add_impulse(id, [self.rng.i8(-6..=6).into(), -6.0]),
            15 => {
                let to = [self.rng.i8(-4..=4), self.rng.i8(-4..=4)].map(f32::from);
                self.world.teleport_obstacle(self.map, to)
            }
            16 | 17 if self.has_turns => self.world.set_player_solid(id, !player.solid),
            18 if self.has_turns => self.world.teleport_to_angle(obstacle, self.rng.i8(..).into()),
            19 if self.has_turns => {
                let rotation = self.rotation();
                self.world.set_rotation(obstacle, rotation)
            }
            _ => Ok(()),
        }
    }

    /// Keeps the level full of living players, who change their buttons now and then.
    fn steer(&mut self) -> Result<(), Error> {
        let mut def = PlayerDef::new(self.place());
        (def.tuning, def.shape) =
            (self.tuning, if self.rng.bool() { Shape::Box } else { Shape::Capsule });
        def.solid = self.has_turns && self.rng.u8(0..4) > 0;
        if self.world.player_count() < PLAYERS {
            _ = self.world.add_player(&def);
        }
        for player in self.world.players().collect::<Vec<_>>() {
            if !player.alive {
                _ = self.world.revive_player(player.id, def.position);
            } else if self.rng.u8(0..16) == 0 {
                let mut held = if self.rng.bool() { Buttons::LEFT } else { Buttons::RIGHT };
                for button in
                    [Buttons::JUMP, Buttons::DOWN, Buttons::UP, Buttons::DASH, Buttons::GRAB]
                {
                    held |= if self.rng.u8(0..5) == 0 { button } else { Buttons::NONE };
                }
                self.world.set_input(player.id, held)?;
            }
        }
        Ok(())
    }
}
