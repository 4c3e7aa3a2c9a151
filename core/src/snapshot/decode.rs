//! Builds a world from the words that `encode` wrote, checking all that the engine relies on.

use super::movers::{CrateRecord, PlatformDefinition, PlatformRecord};
use super::reader::{Reader, Result, ensure};
use super::{events, format_1, groups, players};
use crate::api::validate::Validator;
use crate::lanes::WIDTH;
use crate::moves::TuningEntry;
use crate::store::{
    Block, Fixed, Geometry, Key, Parts, Path, Platform, PlayerEntry, Status, TerrainDefs, Timing,
};
use crate::{
    Config, Error, ObstacleKind, Outline, PlatformJump, Rect, SlopeSpeed, Surface, TileKind,
    TileMapDef, TileRole, Tuning, TuningValue, Vec2, World, limits,
};

/// `level` has the terrain, if the bytes do not.
pub(super) fn world(reader: &mut Reader, level: Option<&World>) -> Result<World> {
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
    world.tunings =
        reader.arena(|reader, _| Ok(TuningEntry::new(check.0.tuning(&tuning(reader)?)?, 0)))?;
    ensure(world.tunings.get(0, 1).is_some(), "the default tuning is missing")?;

    if reader.format == 1 || reader.truth()? {
        world.obstacles.terrain.defs = check.terrain(reader)?.into();
    } else {
        share_terrain(reader.long()?, level, &mut world)?;
    }
    check.platforms(reader, &mut world)?;
    groups::read(reader, check.0, &mut world.obstacles)?;
    check.crates(reader, &mut world)?;
    check.players(reader, &mut world)?;
    world.obstacles.edited = reader.list(|reader, _| reader.key())?;
    world.encounters = events::encounters(reader, &world)?;
    world.events = reader.list(|reader, _| events::event(reader, &world))?;

    check_references(&world)?;
    let is_involved = |block: &Block| (block.is(Status::SOLID) | block.support.is_player()).any();
    let has_load = world.obstacles.crates.arena.iter().any(|entry| entry.2.support.is_player());
    world.players.may_be_solid = has_load || world.players.blocks.iter().any(is_involved);
    Ok(world)
}

fn share_terrain(wanted: u64, level: Option<&World>, world: &mut World) -> Result<()> {
    let level = level.ok_or(Error::NoTerrain)?;
    let (ours, theirs) = (world.config(), level.config());
    let found = level.terrain_checksum();
    if found != wanted || ours.subpixel_bits != theirs.subpixel_bits {
        return Err(Error::OtherTerrain { wanted, found });
    }
    world.obstacles.terrain.defs = level.obstacles.terrain.defs.clone();
    Ok(())
}

fn check_references(world: &World) -> Result<()> {
    let supports = world.players.arena.iter().map(|(index, ..)| {
        let (block, lane) = world.players.locate(index);
        world.players.blocks[block].support.get(lane)
    });
    let mut keys = supports.chain(world.obstacles.crates.arena.iter().map(|entry| entry.2.support));
    let was_given_out = |key: Key| match key.kind() {
        Some(kind) => key.index() < world.obstacles.indices_used(kind),
        None => key.is_none() || world.players.id(key).is_some(),
    };
    ensure(keys.all(was_given_out), "a support does not exist")?;
    ensure(world.obstacles.edited.iter().all(|&key| was_given_out(key)), "an edit is of nothing")?;
    ensure(
        world.tick.max(world.obstacles.platforms.next_order) < 1 << 63,
        "a counter is about to wrap",
    )
}

/// Keys that came in after the format keep their defaults.
fn tuning(reader: &mut Reader) -> Result<Tuning> {
    let speeds = [SlopeSpeed::Horizontal, SlopeSpeed::Surface];
    let jumps = [PlatformJump::Add, PlatformJump::AddUpward, PlatformJump::None];
    let (mut tuning, format) = (Tuning::classic(), reader.format);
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
    fn outline(self, rect: Rect, corners: &[Vec2]) -> Result<Outline> {
        let bounds = self.0.rect(rect)?;
        Ok(match corners {
            [] => bounds.rect().into(),
            _ => Outline::polygon(corners.iter().map(|&corner| corner + bounds.position())),
        })
    }

    fn piece(self, reader: &mut Reader, kind: ObstacleKind) -> Result<Parts> {
        let (rect, corners, surface) =
            (reader.rect()?, reader.points()?, self.0.surface(reader.surface()?)?);
        if rect == Geometry::NOWHERE.bounds.rect()
            && kind != ObstacleKind::Solid
            && reader.format >= 2
        {
            return Ok(Parts::Moving);
        }
        let geometry = self.0.outline(&self.outline(rect, &corners)?)?;
        let plain = Surface {
            one_way: kind == ObstacleKind::Ladder,
            layers: surface.layers,
            ..Surface::SOLID
        };
        let is_plain = geometry.polygon.is_none() && surface == plain;
        ensure(kind == ObstacleKind::Solid || is_plain, "a box is not plain")?;
        Ok(Parts::Piece((geometry, surface)))
    }

    fn terrain(self, reader: &mut Reader) -> Result<TerrainDefs> {
        let mut defs = TerrainDefs::default();
        for (kind, arena) in ObstacleKind::ALL.into_iter().zip(&mut defs.kinds) {
            let read = reader.arena(|reader, _| {
                let tag = reader.long()?;
                let parts = match kind {
                    ObstacleKind::Tiles => self.tiles(reader, limits::TILES - defs.tile_count)?,
                    _ => self.piece(reader, kind)?,
                };
                defs.tile_count += parts.tile_count();
                let kills = kind != ObstacleKind::Tiles && reader.format >= 2 && reader.truth()?;
                ensure(!kills || kind == ObstacleKind::Sensor, "only a sensor can kill")?;
                Ok(Fixed { parts, tag, kills })
            })?;
            *arena = read.into_shared();
        }
        Ok(defs)
    }

    fn tiles(self, reader: &mut Reader, room: usize) -> Result<Parts> {
        let (origin, tile_size, columns) = (reader.vector()?, reader.vector()?, reader.word()?);
        let kinds = reader.list(|reader, _| {
            Ok(TileKind {
                outline: reader.option(|reader| self.outline(reader.rect()?, &reader.points()?))?,
                surface: reader.surface()?,
                role: if reader.format >= 2 {
                    reader.choice(TileRole::ALL)?
                } else {
                    TileRole::Solid
                },
                tag: if reader.format >= 2 { reader.long()? } else { 0 },
            })
        })?;
        let count = reader.word()? as usize;
        ensure(count <= room, "there are too many tiles")?;
        let tiles = reader.bytes(count.next_multiple_of(4))?[..count].to_vec();
        let mut map =
            self.0.tile_map(&TileMapDef { origin, tile_size, columns, tiles, kinds, tag: 0 })?;
        let fresh = reader.list(|reader, _| Ok(reader.word()? as usize))?;
        let in_order = fresh.is_sorted_by(|a, b| a < b) && fresh.iter().all(|&at| at < count);
        ensure(in_order, "a list of new tiles is wrong")?;
        for (column, row) in
            fresh.into_iter().map(|at| (at % columns as usize, at / columns as usize))
        {
            map.set(column, row, map.tile(column, row));
        }
        Ok(Parts::Tiles(map.into()))
    }

    fn platforms(self, reader: &mut Reader, world: &mut World) -> Result<()> {
        let (platforms, changed_for) = (&mut world.obstacles.platforms, world.tick);
        platforms.next_order = reader.long()?;
        platforms.arena = reader.arena(|reader, index| {
            let (definition, mut record) = match reader.format {
                1 => format_1::platform(reader)?,
                _ => (PlatformDefinition::read(reader)?, PlatformRecord::read(reader)?),
            };
            let PlatformDefinition { corners, order, on_blocked, tag, path } = definition;
            let geometry = self.0.outline(&self.outline(record.mover.rect, &corners)?)?;
            record.mover.rect = geometry.bounds.rect();
            let (record, path) = (record.checked(self.0)?, path.map(|path| self.path(path)));
            let route = record.route(self.0, path.transpose()?.as_ref())?;
            let key = Key::new(ObstacleKind::Platform, index as u32);
            let path = record.put(platforms, key, geometry.polygon, route);
            Ok(Platform { order, path, on_blocked, tag, changed_for })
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

    fn path(self, (path, timing): (Path, Timing)) -> Result<Path> {
        let path = Path { points: self.0.shifted_path(&path.points, Vec2::ZERO)?, ..path };
        let has_length =
            |leg: usize| path.points[leg] != path.points[(leg + 1) % path.points.len()];
        ensure((0..path.legs() as usize).all(has_length), "a path is wrong")?;
        Ok(path.with_timing(timing, self.0.unit))
    }

    fn crates(self, reader: &mut Reader, world: &mut World) -> Result<()> {
        let crates = &mut world.obstacles.crates;
        crates.arena = reader.arena(|reader, index| {
            let (tag, record) = match reader.format {
                1 => format_1::loose_crate(reader)?,
                _ => (reader.long()?, CrateRecord::read(reader)?),
            };
            let key = Key::new(ObstacleKind::Crate, index as u32);
            let mut state = record.checked(self.0)?.put(&mut crates.table, key, tag);
            state.changed_for = world.tick;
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
            players::read(reader, self.0, (block, move_state, lane))?;
            let tuning = tunings
                .entries
                .get_mut(block.tuning.get(lane) as usize)
                .and_then(|entry| entry.value.as_mut());
            tuning.ok_or(Error::DamagedSnapshot("a player's tuning does not exist"))?.users += 1;
            Ok(entry)
        })?;
        (players.may_sense, players.may_watch) = (true, true);
        Ok(())
    }
}
