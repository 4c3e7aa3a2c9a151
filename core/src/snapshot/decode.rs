//! Builds a world from the words that `encode` wrote, checking all that the engine relies on.

use super::reader::{Reader, Result, ensure};
use super::words;
use crate::api::validate::Validator;
use crate::lanes::WIDTH;
use crate::moves::TuningEntry;
use crate::store::{
    Aabb, Crate, Fixed, Geometry, Key, Parts, Path, Platform, PlayerEntry, Status, Table, Terrain,
};
use crate::{
    Config, Error, Event, EventKind, ObstacleId, ObstacleKind, OnBlocked, Outline, PathMode,
    PlatformJump, PlayerId, SlopeSpeed, Surface, TileKind, TileMapDef, Tuning, TuningValue, Vec2,
    World, limits,
};

pub(super) fn world(body: &[u8], format: u32) -> Result<World> {
    let mut reader = Reader { rest: body };
    let world = read_world(&mut reader, format).map_err(|error| match error {
        Error::DamagedSnapshot(_) => error,
        Error::Polygon(_) => Error::DamagedSnapshot("a polygon is not convex"),
        _ => Error::DamagedSnapshot("a number is out of range"),
    })?;
    ensure(reader.rest.is_empty(), "there is more after its end")?;
    Ok(world)
}

fn read_world(reader: &mut Reader, format: u32) -> Result<World> {
    let mut world = World::new(Config {
        cell_size: reader.number()?,
        step_height: reader.number()?,
        snap_distance: reader.number()?,
        max_slope: reader.number()?,
        subpixel_bits: reader.word()?,
        crate_gravity: reader.number()?,
    })?;
    let check = Check(world.check());
    world.tick = reader.long()?;
    world.tunings = reader
        .arena(|reader, _| Ok(TuningEntry::new(check.0.tuning(&tuning(reader, format)?)?, 0)))?;
    ensure(world.tunings.get(0, 1).is_some(), "the default tuning is missing")?;

    check.terrain(reader, world.obstacles.terrain_mut())?;
    check.platforms(reader, &mut world)?;
    check.crates(reader, &mut world)?;
    check.players(reader, &mut world)?;
    world.obstacles.edited = reader.list(|reader, _| reader.key())?;
    let player = |reader: &mut Reader| reader.long().map(PlayerId::from_bits);
    let obstacle = |reader: &mut Reader| reader.long().map(ObstacleId::from_bits);
    world.occupants = reader.list(|reader, _| Ok((player(reader)?, obstacle(reader)?)))?;
    world.events = reader.list(|reader, _| {
        Ok(Event {
            kind: reader.choice(EventKind::ALL)?,
            player: reader.option(player)?,
            obstacle: reader.option(obstacle)?,
            other: reader.option(obstacle)?,
        })
    })?;

    check_references(&world)?;
    Ok(world)
}

fn check_references(world: &World) -> Result<()> {
    let supports = world.players.arena.iter().map(|(index, ..)| {
        let (block, lane) = world.players.locate(index);
        world.players.blocks[block].support.get(lane)
    });
    let mut keys = supports.chain(world.obstacles.crates.arena.iter().map(|entry| entry.2.support));
    let was_given_out =
        |key: Key| key.kind().is_none_or(|kind| key.index() < world.obstacles.indices_used(kind));
    ensure(keys.all(was_given_out), "a support does not exist")?;
    ensure(world.obstacles.edited.iter().all(|&key| was_given_out(key)), "an edit is of nothing")?;
    ensure(world.occupants.is_sorted(), "the sensors' occupants are out of order")?;
    ensure(
        world.tick.max(world.obstacles.platforms.next_order) < 1 << 63,
        "a counter is about to wrap",
    )
}

/// Keys that came in after `format` keep their defaults.
fn tuning(reader: &mut Reader, format: u32) -> Result<Tuning> {
    let speeds = [SlopeSpeed::Horizontal, SlopeSpeed::Surface];
    let jumps = [PlatformJump::Add, PlatformJump::AddUpward, PlatformJump::None];
    let mut tuning = Tuning::classic();
    for (_, value) in tuning.fields_with_info().filter(|(key, _)| key.format <= format) {
        match value {
            TuningValue::Number(number) => *number = reader.number()?,
            TuningValue::OptionalNumber(number) => *number = reader.option(Reader::number)?,
            TuningValue::OptionalPair(pair) => *pair = reader.option(Reader::vector)?,
            TuningValue::Count(count) => *count = reader.word()?,
            TuningValue::Flag(flag) => *flag = reader.truth()?,
            TuningValue::SlopeSpeed(choice) => *choice = reader.choice(&speeds)?,
            TuningValue::PlatformJump(choice) => *choice = reader.choice(&jumps)?,
        }
    }
    Ok(tuning)
}

/// Reads values through the same checks as the public API, which also snap them.
#[derive(Clone, Copy)]
struct Check(Validator);

impl Check {
    fn within(self, reader: &mut Reader, min: f32, max: f32) -> Result<f32> {
        self.0.snapped("", reader.number()?, min, max)
    }

    /// Each part is within ±`most`.
    fn vector(self, reader: &mut Reader, most: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.within(reader, -most, most)?, self.within(reader, -most, most)?))
    }

    fn bounds(self, reader: &mut Reader) -> Result<Aabb> {
        let (position, size) = (reader.vector()?, reader.vector()?);
        self.0.rect([position.x, position.y, size.x, size.y].into())
    }

    fn outline(self, reader: &mut Reader) -> Result<Outline> {
        let bounds = self.bounds(reader)?;
        let corners = reader.list(|reader, _| Ok(reader.vector()? + bounds.position()))?;
        Ok(if corners.is_empty() { bounds.rect().into() } else { Outline::Polygon(corners) })
    }

    fn surface(self, reader: &mut Reader) -> Result<Surface> {
        let (one_way, layers) = (reader.truth()?, reader.word()?);
        self.0.surface(Surface {
            one_way,
            layers,
            conveyor: reader.number()?,
            grip: reader.number()?,
        })
    }

    fn piece(self, reader: &mut Reader, kind: ObstacleKind) -> Result<(Geometry, Surface)> {
        let (geometry, surface) = (self.0.outline(&self.outline(reader)?)?, self.surface(reader)?);
        let plain = Surface {
            one_way: kind == ObstacleKind::Ladder,
            layers: surface.layers,
            ..Surface::SOLID
        };
        let takes_any_shape = matches!(kind, ObstacleKind::Solid | ObstacleKind::Platform);
        ensure(
            takes_any_shape || geometry.polygon.is_none() && surface == plain,
            "a box is not plain",
        )?;
        Ok((geometry, surface))
    }

    fn mover(
        self,
        reader: &mut Reader,
        kind: ObstacleKind,
        index: usize,
        table: &mut Table,
    ) -> Result<()> {
        let (geometry, surface) = self.piece(reader, kind)?;
        let moved = self.vector(reader, 2.0 * self.0.range)?;
        table.set(index, Key::new(kind, index as u32), geometry, surface);
        table.details[index].blocking = reader.truth()?;
        table.details[index].teleported = reader.truth()?;
        table.records[index].moved = moved.into();
        ensure(!table.records[index].before().is_outside(self.0.range), "a step starts outside")
    }

    fn terrain(self, reader: &mut Reader, terrain: &mut Terrain) -> Result<()> {
        for kind in ObstacleKind::ALL.into_iter().take(terrain.kinds.len()) {
            terrain.kinds[kind as usize] = reader.arena(|reader, index| {
                let (key, tag) = (Key::new(kind, index as u32), reader.long()?);
                let parts = if kind == ObstacleKind::Tiles {
                    self.tiles(reader, key, terrain)?
                } else {
                    let (geometry, surface) = self.piece(reader, kind)?;
                    Parts::Piece(terrain.pieces.add(key, geometry, surface))
                };
                Ok(Fixed { parts, tag })
            })?;
        }
        Ok(())
    }

    fn tiles(self, reader: &mut Reader, key: Key, terrain: &mut Terrain) -> Result<Parts> {
        let (origin, tile_size, columns) = (reader.vector()?, reader.vector()?, reader.word()?);
        let kinds = reader.list(|reader, _| {
            Ok(TileKind {
                outline: reader.option(|reader| self.outline(reader))?,
                surface: self.surface(reader)?,
            })
        })?;
        let count = reader.word()? as usize;
        ensure(count <= limits::TILES, "there are too many tiles")?;
        let tiles = reader.bytes(count.next_multiple_of(4))?[..count].to_vec();
        let mut map =
            self.0.tile_map(&TileMapDef { origin, tile_size, columns, tiles, kinds, tag: 0 })?;
        map.fresh = reader.list(|reader, _| reader.word())?;
        let in_order = map.fresh.is_sorted_by(|a, b| a < b)
            && map.fresh.iter().all(|&at| (at as usize) < count);
        ensure(in_order, "a list of new tiles is wrong")?;
        Ok(terrain.lay(key, map))
    }

    fn platforms(self, reader: &mut Reader, world: &mut World) -> Result<()> {
        let platforms = &mut world.obstacles.platforms;
        platforms.next_order = reader.long()?;
        platforms.arena = reader.arena(|reader, index| {
            self.mover(reader, ObstacleKind::Platform, index, &mut platforms.table)?;
            let (order, on_blocked) =
                (reader.long()?, reader.choice(&[OnBlocked::Wait, OnBlocked::Reverse])?);
            let (tag, position) =
                (reader.long()?, platforms.table.records[index].bounds.position());
            let (trajectory, lane) = platforms.trajectory_mut(index);
            let mut path = None;
            match reader.choice(&[0, 1, 2])? {
                0 => trajectory.set_velocity(lane, self.vector(reader, limits::SPEED)?),
                1 => trajectory.set_target(lane, self.vector(reader, self.0.range)?),
                _ => {
                    let path = path.insert(self.path(reader)?);
                    trajectory.set_leg(
                        lane,
                        path,
                        self.within(reader, -limits::SPEED, limits::SPEED)?,
                        self.0.unit,
                    );
                    trajectory
                        .covered
                        .set(lane, self.within(reader, 0.0, trajectory.length.get(lane))?);
                }
            }
            // It is within a step of where it is headed, so it cannot break the speed limit.
            let off = trajectory.from.get(lane)
                + trajectory.direction.get(lane) * trajectory.covered.get(lane)
                - position;
            let slack = if path.is_some() { 1.0 } else { limits::SPEED };
            ensure(
                trajectory.on_leg.get(lane) == 0 || off.x.abs().max(off.y.abs()) <= slack,
                "a platform is off its path",
            )?;
            Ok(Platform { order, path, on_blocked, tag })
        })?;
        if let Some(last) = platforms.arena.entries.len().checked_sub(1) {
            platforms.table.make_room(last + 1);
            platforms.trajectory_mut(last);
        }
        let mut orders: Vec<_> = platforms.arena.iter().map(|entry| entry.2.order).collect();
        orders.sort_unstable();
        orders.push(platforms.next_order);
        ensure(orders.is_sorted_by(|a, b| a < b), "two platforms have the same order")
    }

    fn path(self, reader: &mut Reader) -> Result<Path> {
        let points = reader.list(|reader, _| self.vector(reader, self.0.range))?;
        let mode = reader.choice(&[PathMode::PingPong, PathMode::Loop, PathMode::Once])?;
        ensure(points.len() >= 2, "a path is too short")?;
        let path = Path { points: points.into(), mode, leg: reader.word()? };
        let has_length =
            |leg: usize| path.points[leg] != path.points[(leg + 1) % path.points.len()];
        ensure(
            path.leg < path.legs() && (0..path.legs() as usize).all(has_length),
            "a path is wrong",
        )?;
        Ok(path)
    }

    fn crates(self, reader: &mut Reader, world: &mut World) -> Result<()> {
        let crates = &mut world.obstacles.crates;
        crates.arena = reader.arena(|reader, index| {
            let destroyed = reader.option(|reader| Ok((self.bounds(reader)?, reader.word()?)))?;
            let speed = |reader: &mut Reader| self.within(reader, 0.0, limits::SPEED);
            let state = Crate {
                destroyed,
                mask: reader.word()?,
                tag: reader.long()?,
                fall_speed: speed(reader)?,
                support: reader.key()?,
                conveyor: self.within(reader, -limits::SPEED, limits::SPEED)?,
                // The flag before them is unused.
                pushes: reader.truth().and_then(|_| Ok([speed(reader)?, speed(reader)?]))?,
            };
            if destroyed.is_none() {
                self.mover(reader, ObstacleKind::Crate, index, &mut crates.table)?;
                self.0.body_size(crates.table.records[index].bounds.size())?;
            }
            Ok(state)
        })?;
        crates.table.make_room(crates.arena.entries.len());
        Ok(())
    }

    fn players(self, reader: &mut Reader, world: &mut World) -> Result<()> {
        let (players, tunings, mut count) = (&mut world.players, &mut world.tunings, 0);
        players.arena = reader.arena(|reader, index| {
            let (entry, lane) = (PlayerEntry::new(count, reader.long()?), count % WIDTH);
            players.make_room(count);
            let (block, move_state) =
                (&mut players.blocks[count / WIDTH], &mut players.move_states[count / WIDTH]);
            count += 1;

            block.index.set(lane, index as u32);
            let (status, input) = words::to_status(reader.word()?)?;
            block.status.set(lane, status);
            block.input.set(lane, input);
            block.support.set(lane, reader.key()?);
            block.mask.set(lane, reader.word()?);
            block.tuning.set(lane, reader.word()?);
            let tuning = tunings
                .entries
                .get_mut(block.tuning.get(lane) as usize)
                .and_then(|entry| entry.value.as_mut());
            tuning.ok_or(Error::DamagedSnapshot("a player's tuning does not exist"))?.users += 1;

            // A change of collider can leave an old position a little outside the range.
            block.position.set(lane, self.vector(reader, 2.0 * self.0.range)?);
            block.previous.set(lane, self.vector(reader, 2.0 * self.0.range)?);
            block.size.set(lane, self.0.body_size(reader.vector()?)?);
            let in_place = if status.contains(Status::ALIVE) {
                !block.body().is_outside(crate::lanes::Lanes::splat(self.0.range))
            } else {
                block.position.eq(block.previous)
            };
            ensure(in_place.get(lane), "a player is out of place")?;
            block.velocity.set(lane, self.vector(reader, limits::SPEED)?);
            block.drift.set(lane, self.within(reader, -limits::SPEED, limits::SPEED)?);

            move_state.command.set(lane, self.vector(reader, limits::SPEED)?);
            move_state.standing_size.set(lane, self.0.body_size(reader.vector()?)?);
            move_state.ground_velocity.set(lane, self.vector(reader, 4.0 * self.0.range)?);
            for timer in words::timers_mut(move_state) {
                timer.set(
                    lane,
                    crate::api::validate::within(
                        "",
                        reader.number()?,
                        0.0,
                        2.0 * limits::TICKS as f32,
                    )?
                    .floor(),
                );
            }
            Ok(entry)
        })?;
        Ok(())
    }
}
