//! The reference's world, with the same calls as the engine's.

use std::fmt;

use surefoot::{
    Config, EventKind, Input, Motion, ObstacleId, ObstacleKind, OnBlocked, Outline, PlatformDef,
    PlayerDef, PlayerId, Shape, Side, SolidDef, Surface, TileMapDef, Tuning, TuningId, Vec2,
};

use crate::Player;
use crate::geometry::{Area, Rules};
use crate::platform::{Drive, runs_into};
use crate::surroundings::{Layer, Piece, Scratch, Surroundings, handle};
use crate::tiles::Map;

/// Why the reference refused a call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// It needs this, which only the engine has.
    Unsupported(&'static str),
    /// A player at this position would be inside a solid.
    Blocked(Vec2),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(what) => {
                write!(f, "the scalar reference is for boxes, and has no {what}")
            }
            Self::Blocked(at) => write!(f, "position [{}, {}] is inside a solid", at.x, at.y),
        }
    }
}

impl std::error::Error for Error {}

/// The same as the engine's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub player: Option<PlayerId>,
    /// By or to what.
    pub obstacle: Option<ObstacleId>,
    /// And against what.
    pub other: Option<ObstacleId>,
    /// With which side.
    pub side: Option<Side>,
    /// The speed that was lost.
    pub speed: f32,
    /// The column and row.
    pub tile: Option<[u32; 2]>,
}

impl Event {
    fn new(kind: EventKind, player: Option<PlayerId>, keys: [Option<u32>; 2]) -> Self {
        let [obstacle, other] = keys.map(|key| key.map(handle));
        Self { kind, player, obstacle, other, side: None, speed: 0.0, tile: None }
    }
}

#[derive(Clone, Debug)]
struct Platform {
    drive: Drive,
    step: Vec2,
    blocking: bool,
    reverses: bool,
    teleported: bool,
    removed: bool,
}

const TERRAIN: usize = 0;
const PLATFORMS: usize = 1;

/// A world of boxes. Each method does what the engine's of that name does, but indices are never
/// used again after a removal.
#[derive(Clone, Debug)]
pub struct World {
    rules: Rules,
    tunings: Vec<Tuning>,
    players: Vec<Player>,
    platforms: Vec<Platform>,
    layers: [Layer; 2],
    stale: [bool; 2],
    /// How many solids and tile maps have been added.
    counts: [u32; 2],
    maps: Vec<Map>,
    scratch: Scratch,
    events: Vec<Event>,
}

fn key(kind: ObstacleKind, index: u32) -> u32 {
    (kind as u32) << 24 | index
}

fn one_way(surface: Surface) -> Result<bool, Error> {
    let plain = surface == Surface::SOLID || surface == Surface::ONE_WAY;
    plain
        .then_some(surface.one_way)
        .ok_or(Error::Unsupported("layers, materials or one-ways of other sides"))
}

#[expect(missing_docs, reason = "the engine's methods of the same names have the docs")]
impl World {
    pub fn new(config: Config) -> Result<Self, Error> {
        Ok(Self {
            rules: Rules::new(config),
            tunings: vec![Tuning::classic()],
            players: Vec::new(),
            platforms: Vec::new(),
            layers: Default::default(),
            stale: [true; 2],
            counts: [0; 2],
            maps: Vec::new(),
            scratch: Scratch::default(),
            events: Vec::new(),
        })
    }

    pub fn add_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, Error> {
        let snapped = tuning.map_lengths(|length| self.rules.snap(length));
        if snapped.has_moves() {
            return Err(Error::Unsupported("moves"));
        }
        self.tunings.push(snapped);
        Ok(TuningId::from_bits(1 << 32 | (self.tunings.len() as u64 - 1)))
    }

    pub fn add_solid(&mut self, def: &SolidDef) -> Result<ObstacleId, Error> {
        let piece =
            self.piece(&def.outline, def.surface, key(ObstacleKind::Solid, self.counts[0]))?;
        self.layers[TERRAIN].pieces.push(piece);
        (self.counts[0], self.stale[TERRAIN]) = (self.counts[0] + 1, true);
        Ok(handle(piece.key))
    }

    /// Like tiles in a row become one piece.
    pub fn add_tile_map(&mut self, def: &TileMapDef) -> Result<ObstacleId, Error> {
        let (origin, size) =
            (self.rules.snap_vector(def.origin), self.rules.snap_vector(def.tile_size));
        let (key, mut pieces) = (key(ObstacleKind::Tiles, self.counts[1]), Vec::new());
        for (row, tiles) in def.tiles.chunks(def.columns as usize).enumerate() {
            let mut column = 0;
            for run in tiles.chunk_by(|a, b| a == b) {
                if let Some(kind) =
                    run[0].checked_sub(1).map(|index| &def.kinds[usize::from(index)])
                {
                    if kind.outline.is_some() || kind.role != surefoot::TileRole::Solid {
                        return Err(Error::Unsupported(
                            "shaped tiles, or tiles that are not solid",
                        ));
                    }
                    let corner = origin + Vec2::new(column as f32 * size.x, row as f32 * size.y);
                    let area = Area::new(corner, Vec2::new(run.len() as f32 * size.x, size.y));
                    pieces.push(Piece {
                        area,
                        moved: Vec2::ZERO,
                        key,
                        one_way: one_way(kind.surface)?,
                    });
                }
                column += run.len();
            }
        }
        self.layers[TERRAIN].pieces.extend(pieces);
        let kind = |&tile: &u8| def.kinds.get(usize::from(tile).checked_sub(1)?);
        let tiles = def.tiles.iter().map(|tile| kind(tile).map(|it| it.surface.one_way)).collect();
        self.maps.push(Map { origin, size, columns: def.columns as usize, tiles });
        (self.counts[1], self.stale[TERRAIN]) = (self.counts[1] + 1, true);
        Ok(handle(key))
    }

    pub fn add_platform(&mut self, def: &PlatformDef) -> Result<ObstacleId, Error> {
        if def.angle != 0.0 || def.rotation != surefoot::Rotation::NONE || def.parent.is_some() {
            return Err(Error::Unsupported("platforms that turn or have parts"));
        }
        let piece = self.piece(
            &def.outline,
            def.surface,
            key(ObstacleKind::Platform, self.platforms.len() as u32),
        )?;
        self.platforms.push(Platform {
            drive: Drive::new(&def.motion, piece.area.min, &self.rules)?,
            step: Vec2::ZERO,
            blocking: def.blocking,
            reverses: def.on_blocked == OnBlocked::Reverse,
            teleported: false,
            removed: false,
        });
        self.layers[PLATFORMS].pieces.push(piece);
        self.stale[PLATFORMS] = true;
        Ok(handle(piece.key))
    }

    pub fn add_player(&mut self, def: &PlayerDef) -> Result<PlayerId, Error> {
        if def.shape != Shape::Box || def.mask & 1 == 0 || def.senses != 0 || def.solid {
            return Err(Error::Unsupported("capsules, masks, touches or solid players"));
        }
        let player = Player::at_rest(
            def.position,
            self.rules.snap_vector(def.size),
            Input::default(),
            def.tuning.index(),
        );
        let player = self.put(player, def.position)?;
        self.players.push(player);
        Ok(PlayerId::from_bits(1 << 32 | (self.players.len() as u64 - 1)))
    }

    pub fn teleport_player(
        &mut self,
        id: PlayerId,
        position: impl Into<Vec2>,
    ) -> Result<(), Error> {
        self.players[id.index()] = self.put(self.player(id).clone(), position.into())?;
        Ok(())
    }

    pub fn revive_player(&mut self, id: PlayerId, position: impl Into<Vec2>) -> Result<(), Error> {
        let (old, position) = (self.player(id), position.into());
        self.players[id.index()] = self.put(old.revived(position), position)?;
        Ok(())
    }

    pub fn set_input(&mut self, id: PlayerId, input: impl Into<Input>) -> Result<(), Error> {
        self.players[id.index()].set_input(match input.into() {
            Input::Velocity(velocity) => Input::Velocity(self.rules.snap_velocity(velocity)),
            buttons => buttons,
        });
        Ok(())
    }

    pub fn set_inputs(&mut self, inputs: &[(PlayerId, Input)]) -> Result<(), Error> {
        inputs.iter().try_for_each(|&(id, input)| self.set_input(id, input))
    }

    pub fn teleport_obstacle(
        &mut self,
        id: ObstacleId,
        position: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let by = self.rules.snap_vector(position.into()) - self.position(id);
        let layer = usize::from(id.kind() == ObstacleKind::Platform);
        for piece in self.layers[layer].pieces.iter_mut().filter(|piece| handle(piece.key) == id) {
            (piece.area, piece.moved) = (piece.area.shifted(by), Vec2::ZERO);
        }
        if layer == PLATFORMS {
            self.platforms[id.index()].drive.shift(by);
            self.platforms[id.index()].teleported = true;
        }
        self.stale[layer] = true;
        Ok(())
    }

    pub fn set_motion(&mut self, id: ObstacleId, motion: &Motion) -> Result<(), Error> {
        self.platforms[id.index()].drive = Drive::new(motion, self.position(id), &self.rules)?;
        Ok(())
    }

    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        if id.kind() == ObstacleKind::Platform {
            self.platforms[id.index()].removed = true;
        }
        self.layers[TERRAIN].pieces.retain(|piece| handle(piece.key) != id);
        self.players
            .iter_mut()
            .for_each(|player| player.support = player.support.filter(|&on| on != id));
        self.stale = [true; 2];
        Ok(())
    }

    pub fn player(&self, id: PlayerId) -> &Player {
        &self.players[id.index()]
    }

    /// The top-left corner of a platform or solid.
    pub fn position(&self, id: ObstacleId) -> Vec2 {
        match id.kind() {
            ObstacleKind::Platform => self.layers[PLATFORMS].pieces[id.index()].area.min,
            _ => self.layers[TERRAIN]
                .pieces
                .iter()
                .find(|piece| handle(piece.key) == id)
                .map_or(Vec2::ZERO, |piece| piece.area.min),
        }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn step(&mut self) {
        self.events.clear();
        self.move_platforms();
        self.refresh_grids();
        let blocked = self.events.len();

        let Self { rules, layers, platforms, events, .. } = self;
        let carry_of = |key: u32| {
            let id = handle(key);
            let carries = id.kind() == ObstacleKind::Platform && !platforms[id.index()].teleported;
            if carries { layers[PLATFORMS].pieces[id.index()].moved } else { Vec2::ZERO }
        };
        for (index, player) in
            self.players.iter_mut().enumerate().filter(|(_, player)| player.alive)
        {
            let (tuning, carry) =
                (&self.tunings[player.tuning], player.support_key().map_or(Vec2::ZERO, carry_of));
            let guess = player.reach(tuning, carry, rules.step + rules.snap_distance);
            let mut world = Surroundings::new(
                rules,
                layers,
                &mut self.scratch,
                Some((player.area(), player.grounded)),
                guess,
            );
            let (id, first) = (Some(PlayerId::from_bits(1 << 32 | index as u64)), events.len());
            let start = player.area();
            player.tick(
                &mut world,
                tuning,
                carry,
                carry_of,
                |kind, obstacle: Option<u32>, other: Option<u32>| {
                    events.push(Event::new(kind, id, [obstacle, other]));
                },
            );
            let mut impacts = std::mem::take(&mut player.impacts);
            impacts.reverse();
            for event in &mut events[first..] {
                let mut place = None;
                if matches!(event.kind, EventKind::Landed | EventKind::Bumped)
                    && let Some(impact) = impacts.pop()
                {
                    (event.side, event.speed) = (Some(impact.side), impact.speed + 0.0);
                    place = Some((impact.body, impact.side));
                } else if event.kind == EventKind::DroppedThrough {
                    place = Some((start, Side::Bottom));
                }
                let map = event.obstacle.filter(|id| id.kind() == ObstacleKind::Tiles);
                event.tile = map
                    .zip(place)
                    .and_then(|(map, (body, side))| self.maps[map.index()].against(body, side));
            }
            player.impacts = impacts;
            if events.len() > first + 1 {
                events[first..].sort_unstable_by_key(|event| {
                    (event.kind, event.obstacle, event.side, event.speed.to_bits())
                });
            }
        }
        self.events.rotate_left(blocked);
        self.platforms.iter_mut().for_each(|platform| platform.teleported = false);
    }
}

impl World {
    fn move_platforms(&mut self) {
        let Layer { pieces, grid } = &mut self.layers[PLATFORMS];
        for (platform, piece) in self.platforms.iter_mut().zip(pieces.iter()) {
            platform.step = platform.drive.next_step(piece.area.min, &self.rules);
        }
        let present = self
            .platforms
            .iter()
            .zip(pieces.iter())
            .zip(0..)
            .filter(|((platform, _), _)| !platform.removed);
        grid.rebuild(
            present.map(|((platform, piece), index)| (piece.area.swept(platform.step), index)),
        );
        self.stale[PLATFORMS] = false;

        for index in 0..pieces.len() {
            let Platform { step, blocking, removed: false, .. } = self.platforms[index] else {
                continue;
            };
            let area = pieces[index].area;
            let mut other = None::<u32>;
            let at_edge = !self.rules.range.contains(area.shifted(step));
            if blocking && !at_edge && step != Vec2::ZERO {
                grid.query(area.swept(step), |found| {
                    let theirs = &pieces[found as usize];
                    if found as usize != index
                        && self.platforms[found as usize].blocking
                        && runs_into(area, step, theirs.area)
                    {
                        other = Some(other.map_or(theirs.key, |key| key.min(theirs.key)));
                    }
                });
            }

            let (platform, piece) = (&mut self.platforms[index], &mut pieces[index]);
            if at_edge || other.is_some() {
                piece.moved = Vec2::ZERO;
                if platform.reverses {
                    platform.drive.reverse();
                }
                self.events.push(Event::new(
                    EventKind::PlatformBlocked,
                    None,
                    [Some(piece.key), other],
                ));
            } else {
                (piece.area, piece.moved) = (area.shifted(step), step);
                platform.drive.step_taken();
            }
        }
    }

    fn refresh_grids(&mut self) {
        for (index, Layer { pieces, grid }) in self.layers.iter_mut().enumerate() {
            if std::mem::take(&mut self.stale[index]) {
                let present = pieces
                    .iter()
                    .zip(0..)
                    .filter(|&(_, at)| index == TERRAIN || !self.platforms[at as usize].removed);
                grid.rebuild(present.map(|(piece, at)| (piece.area, at)));
            }
        }
    }

    fn piece(&self, outline: &Outline, surface: Surface, key: u32) -> Result<Piece, Error> {
        let Outline::Rect(rect) = outline else { return Err(Error::Unsupported("polygons")) };
        let area =
            Area::new(self.rules.snap_vector(rect.position()), self.rules.snap_vector(rect.size()));
        Ok(Piece { area, moved: Vec2::ZERO, key, one_way: one_way(surface)? })
    }

    fn put(&mut self, mut player: Player, position: Vec2) -> Result<Player, Error> {
        self.refresh_grids();
        player.stopped = [None; 2];
        (player.position, player.support) = (self.rules.snap_vector(position), None);
        let mut world =
            Surroundings::new(&self.rules, &self.layers, &mut self.scratch, None, player.area());
        if world.overlap(player.area()).is_some() {
            return Err(Error::Blocked(player.position));
        }
        player.stand(&mut world);
        Ok(player)
    }
}
