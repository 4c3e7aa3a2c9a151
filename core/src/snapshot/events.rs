//! The last tick's events, and what the next one's depend on.

use super::encode::{Encode, Sink};
use super::reader::{Reader, Result, ensure};
use crate::api::validate::within;
use crate::store::{Encounters, Occupant, Tagged, Touch};
use crate::{Event, EventKind, ObstacleId, PlayerId, Side, TileCell, World};

encode_as! {
    Side: |it| *it as u32;
    TileCell: |it| it.column, it.row, u32::from(it.kind), it.tag;
    Tagged: |it| it.id, it.tag;
    Occupant: |it| it.player, it.sensor, it.tag, it.tile;
    Touch: |it| it.player, it.other;
    Encounters: |it| it.occupants, it.touches, it.killed;
    Event: |it| it.kind as u32, it.player, it.obstacle, it.other, it.other_player, it.side, it.speed,
        it.tile, it.player_tag, it.obstacle_tag, it.other_tag, it.other_player_tag;
}

fn player(reader: &mut Reader) -> Result<PlayerId> {
    reader.long().map(PlayerId::from_bits)
}

fn obstacle(reader: &mut Reader) -> Result<ObstacleId> {
    reader.long().map(ObstacleId::from_bits)
}

fn tagged(reader: &mut Reader) -> Result<Tagged> {
    Ok(Tagged { id: player(reader)?, tag: reader.long()? })
}

fn tile(reader: &mut Reader) -> Result<TileCell> {
    let (column, row, kind) = (reader.word()?, reader.word()?, reader.word()?);
    ensure((1..=u8::MAX.into()).contains(&kind), "a tile is of no known kind")?;
    Ok(TileCell { column, row, kind: kind as u8, tag: reader.long()? })
}

/// Format 1 saved no tags with its handles, so they are those that the things have in `world`.
fn player_tag(world: &World, id: Option<PlayerId>) -> u64 {
    id.and_then(|id| world.player(id).ok()).map_or(0, |player| player.tag)
}

fn obstacle_tag(world: &World, id: Option<ObstacleId>) -> u64 {
    id.and_then(|id| world.obstacle(id).ok()).map_or(0, |obstacle| obstacle.tag)
}

pub(super) fn encounters(reader: &mut Reader, world: &World) -> Result<Encounters> {
    let mut all = Encounters::default();
    if reader.format == 1 {
        all.occupants = reader.list(|reader, _| {
            let (id, sensor) = (player(reader)?, obstacle(reader)?);
            let player = Tagged { id, tag: player_tag(world, Some(id)) };
            Ok(Occupant { player, sensor, tag: obstacle_tag(world, Some(sensor)), tile: None })
        })?;
    } else {
        all.occupants = reader.list(|reader, _| {
            let (player, sensor) = (tagged(reader)?, obstacle(reader)?);
            Ok(Occupant { player, sensor, tag: reader.long()?, tile: reader.option(tile)? })
        })?;
        all.touches = reader
            .list(|reader, _| Ok(Touch { player: tagged(reader)?, other: tagged(reader)? }))?;
        all.killed = reader.list(|reader, _| tagged(reader))?;
    }
    let in_order = all.occupants.is_sorted_by_key(|it| (it.player.id, it.place()));
    ensure(in_order, "the sensors' occupants are out of order")?;
    ensure(all.touches.is_sorted_by_key(Touch::ids), "the touches are out of order")?;
    Ok(all)
}

pub(super) fn event(reader: &mut Reader, world: &World) -> Result<Event> {
    let mut event = Event::new(reader.choice(EventKind::ALL)?);
    event.player = reader.option(player)?;
    (event.obstacle, event.other) = (reader.option(obstacle)?, reader.option(obstacle)?);
    if reader.format == 1 {
        event.player_tag = player_tag(world, event.player);
        event.obstacle_tag = obstacle_tag(world, event.obstacle);
        event.other_tag = obstacle_tag(world, event.other);
        return Ok(event);
    }
    Ok(Event {
        other_player: reader.option(player)?,
        side: reader.option(|reader| reader.choice(&Side::ALL))?,
        speed: within("speed", reader.number()?, 0.0, f32::MAX)?,
        tile: reader.option(tile)?,
        player_tag: reader.long()?,
        obstacle_tag: reader.long()?,
        other_tag: reader.long()?,
        other_player_tag: reader.long()?,
        ..event
    })
}
