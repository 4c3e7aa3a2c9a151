//! What format 1 has in another order or form than later ones.

use super::movers::{Course, CrateRecord, Mover, PlatformDefinition, PlatformRecord, read_path};
use super::reader::{Reader, Result};
use crate::store::Timing;
use crate::{OnBlocked, Surface, Vec2};

/// 64-bit FNV-1a.
pub(super) fn hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// With its corners.
fn mover(reader: &mut Reader) -> Result<(Mover, Vec<Vec2>)> {
    let (rect, corners) = (reader.rect()?, reader.points()?);
    Ok((Mover::read_at(rect, reader)?, corners))
}

pub(super) fn platform(reader: &mut Reader) -> Result<(PlatformDefinition, PlatformRecord)> {
    let (mover, corners) = mover(reader)?;
    let mut definition = PlatformDefinition {
        corners,
        order: reader.long()?,
        on_blocked: reader.choice(&[OnBlocked::Wait, OnBlocked::Reverse])?,
        tag: reader.long()?,
        path: None,
    };
    let course = Course::read_with(reader, |reader| {
        Ok(definition.path.insert((read_path(reader)?, Timing::default())).0.points[0])
    })?;
    Ok((definition, PlatformRecord { mover, course }))
}

/// With its tag.
pub(super) fn loose_crate(reader: &mut Reader) -> Result<(u64, CrateRecord)> {
    let wreck = reader.option(|reader| {
        Ok(Mover::at_rest(reader.rect()?, Surface { layers: reader.word()?, ..Surface::SOLID }))
    })?;
    let (mask, tag) = (reader.word()?, reader.long()?);
    let record = CrateRecord {
        destroyed: wreck.is_some(),
        mask,
        fall_speed: reader.number()?,
        support: reader.key()?,
        conveyor: reader.number()?,
        // The flag before them is unused.
        pushes: reader.truth().and_then(|_| reader.vector())?.into(),
        drift: 0.0,
        was_pushed: [false; 2],
        mover: wreck.map_or_else(|| mover(reader).map(|(mover, _)| mover), Ok)?,
    };
    Ok((tag, record))
}
