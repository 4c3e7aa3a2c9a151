//! Groups. Each member's shape and joint is saved, and the rotor of each root; the rest follows.

use super::encode::{Encode, Sink};
use super::reader::{Reader, Result, ensure};
use crate::api::validate::Validator;
use crate::store::{
    Angle, Fixed, Geometry, Joint, Member, Obstacles, Parts, Platforms, Rotor, Turning,
};
use crate::{Error, ObstacleKind, Vec2, limits};

encode_as! {
    Angle: |it| it.0 as u32;
    f64: |it| (*it + 0.0).to_bits();
    Rotor: |it| it.angle, it.step, it.turning;
    Joint: |it| it.parent, it.offset[0], it.offset[1], it.parent_angle, it.angle, it.upright;
}

impl Encode for Turning {
    fn encode(&self, sink: &mut impl Sink) {
        match *self {
            Self::Spin(speed) => put!(sink; 0u32, speed),
            Self::Swing { centre, amplitude, period, tick } => {
                put!(sink; 1u32, centre, amplitude, period, tick)
            }
            Self::Target(angle) => put!(sink; 2u32, angle),
        }
    }
}

/// Group by group, in the order of their roots' indices.
#[inline(never)]
pub(super) fn encode(platforms: &Platforms, sink: &mut impl Sink) {
    platforms.groups.members.len().encode(sink);
    let members = platforms
        .table
        .details
        .iter()
        .filter_map(|it| Some(&platforms.groups.members[it.member? as usize]));
    for member in
        members.filter(|it| it.joint.is_none()).flat_map(|it| platforms.members_from(it.key))
    {
        put!(sink; member.key, member.corner, member.joint);
        if member.joint.is_none() {
            member.rotor.encode(sink);
        } else if !member.key.is(ObstacleKind::Platform) {
            let (table, index) = (platforms.table_of(member.key), member.key.index());
            put!(sink; member.shape.bounds.rect(), table.records[index].layers, table.details[index].teleported);
        }
    }
}

fn angle(reader: &mut Reader, most: f32) -> Result<Angle> {
    let angle = Angle(reader.word()? as i32);
    ensure(angle.degrees().abs() <= f64::from(most), "an angle is out of range").map(|()| angle)
}

fn direction(reader: &mut Reader) -> Result<Angle> {
    angle(reader, 180.0).map(|angle| angle.plus(Angle::ZERO))
}

pub(super) fn read_rotor(reader: &mut Reader) -> Result<Rotor> {
    /// The rounding of a swing may add a little to the most that it can turn.
    const MOST: f32 = limits::TURN + 0.001;
    let (now, step) = (direction(reader)?, angle(reader, MOST)?);
    let turning = match reader.choice(&[0, 1, 2])? {
        0 => Turning::Spin(angle(reader, limits::TURN)?),
        1 => {
            let (centre, amplitude) = (direction(reader)?, angle(reader, limits::SWING)?);
            let (period, tick) = (reader.word()?, reader.word()?);
            let swing = Turning::Swing { centre, amplitude, period, tick };
            ensure(
                (1..=limits::TICKS).contains(&period) && tick < period,
                "a swing is impossible",
            )?;
            let fastest = 2.0 * Angle::of_turn(1, 2 * period).matrix().sin * amplitude.degrees();
            ensure(fastest.abs() <= f64::from(MOST), "a swing is impossible").map(|()| swing)?
        }
        _ => Turning::Target(direction(reader)?),
    };
    let rotor = Rotor { angle: now, step, turning };
    ensure(
        rotor.advanced().step.degrees().abs() <= f64::from(MOST),
        "a platform would turn too far",
    )
    .map(|()| rotor)
}

fn read_joint(reader: &mut Reader, check: Validator) -> Result<Joint> {
    let (parent, offset) = (reader.key()?, [reader.long()?, reader.long()?].map(f64::from_bits));
    ensure(
        offset.iter().all(|it| it.abs() <= 16.0 * f64::from(check.range)),
        "a part is too far from its parent",
    )?;
    Ok(Joint {
        parent,
        offset,
        parent_angle: direction(reader)?,
        angle: direction(reader)?,
        upright: reader.truth()?,
    })
}

/// For a world whose platforms have been read, and are not turned yet.
pub(super) fn read(reader: &mut Reader, check: Validator, obstacles: &mut Obstacles) -> Result<()> {
    let (Obstacles { platforms, terrain, .. }, wrong) =
        (obstacles, Error::DamagedSnapshot("a group is wrong"));
    let is_moving = |fixed: &&Fixed| matches!(fixed.parts, Parts::Moving);
    let mut zones = 0;
    for _ in 0..if reader.format >= 2 { reader.word()? } else { 0 } {
        let key = reader.key()?;
        let corner = check.signed(["pivot.x", "pivot.y"], reader.vector()?, 16.0 * check.range)?;
        let joint = reader.option(|reader| read_joint(reader, check))?;
        let has_parent = |it: Joint| {
            it.parent.is(ObstacleKind::Platform) && platforms.member(it.parent).is_some()
        };
        ensure(
            platforms.member(key).is_none() && joint.is_none_or(has_parent),
            "a group is wrong",
        )?;

        let shape = match key.kind() {
            Some(ObstacleKind::Platform) => {
                let platform = platforms.arena.value(key.index()).ok_or(wrong)?;
                ensure(
                    joint.is_none() || platform.path.is_none() && platforms.is_still(key.index()),
                    "a part has a motion",
                )?;
                platforms.table.geometry(key.index())
            }
            Some(kind @ (ObstacleKind::Ladder | ObstacleKind::Sensor)) => {
                let fixed =
                    terrain.arena(kind).value(key.index()).filter(is_moving).ok_or(wrong)?;
                ensure(
                    joint.is_some_and(|it| it.upright && it.angle == Angle::ZERO),
                    "a group is wrong",
                )?;
                let bounds = check.rect(reader.rect()?)?;
                platforms.put_zone(key, bounds, (reader.word()?, fixed.kills));
                platforms.table_of_mut(key).details[key.index()].teleported = reader.truth()?;
                zones += 1;
                Geometry { bounds, polygon: None }
            }
            _ => return Err(wrong),
        };
        let pivot = shape.bounds.position() - corner;
        let member = Member { joint, corner, ..Member::new(key, shape, pivot, Angle::ZERO) };
        if key.is(ObstacleKind::Platform) {
            check.thickness(&member)?;
        }
        platforms.enlist(member);
        if joint.is_some() {
            platforms.place_member(key, check.unit);
            check.turned(platforms.table_of(key).records[key.index()].bounds)?;
        } else {
            let moved = Vec2::from(platforms.table.records[key.index()].moved);
            platforms.place_group(key, [pivot, moved], read_rotor(reader)?, check.unit);
            check.turned(platforms.group_bounds(key, check.unit))?;
        }
    }
    let fixed = [ObstacleKind::Ladder, ObstacleKind::Sensor]
        .into_iter()
        .flat_map(|kind| terrain.arena(kind).iter());
    ensure(fixed.map(|it| it.2).filter(is_moving).count() == zones, "a part has no group")
}
