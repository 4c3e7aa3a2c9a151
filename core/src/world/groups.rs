//! Platforms that turn or have parts: joining, turning and moving them between ticks.

use crate::api::validate::{self, Validator, within};
use crate::store::{
    Aabb, Angle, Fixed, Geometry, Joint, Key, Member, Parts, Place, Rotor, Turning,
};
use crate::{
    Error, Motion, ObstacleId, ObstacleKind, PlatformDef, Rotation, Vec2, World, ZoneDef, limits,
};

/// In grid units: a thinner outline could lose its area when its turned corners are rounded.
const LEAST_THICKNESS: f32 = 4.0;

impl World {
    /// Changes how a platform turns, from the angle that it has now.
    pub fn set_rotation(&mut self, id: ObstacleId, rotation: Rotation) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        let angle = self.obstacles.platforms.member(id.key).map_or(Angle::ZERO, |it| it.pose.angle);
        let turning = self.check().rotation(rotation, angle)?;
        if turning != Turning::NONE {
            self.check_is_no_part(id)?;
            self.make_member(id.key)?;
        }
        if self.obstacles.platforms.member(id.key).is_some() {
            self.obstacles.platforms.member_mut(id.key).rotor.turning = turning;
        }
        self.note_change(id);
        Ok(())
    }

    /// How a platform turns. A part has no rotation of its own.
    pub fn rotation(&self, id: ObstacleId) -> Result<Rotation, Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        let member = self.obstacles.platforms.member(id.key);
        Ok(member.map_or(Rotation::NONE, |it| it.rotor.turning.rotation()))
    }

    /// Puts a platform at another angle, with its parts, as [`teleport_obstacle`](Self::teleport_obstacle)
    /// puts it in another place. The middle of a swing, or a target, turns along with it.
    pub fn teleport_to_angle(&mut self, id: ObstacleId, angle: f32) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        self.check_is_no_part(id)?;
        let angle = direction("angle", angle)?;
        self.edit_group(id.key, true, |root| root.rotor = root.rotor.turned_to(angle))
    }

    pub(super) fn check_is_no_part(&self, id: ObstacleId) -> Result<(), Error> {
        let joint = self.obstacles.platforms.member(id.key).and_then(|it| it.joint);
        joint
            .and_then(|it| self.obstacles.id(it.parent))
            .map_or(Ok(()), |it| Err(Error::MovingPart(it)))
    }

    /// The member that a new platform with this key is to be, if it needs to be one.
    pub(super) fn check_member(
        &self,
        key: Key,
        def: &PlatformDef,
        shape: &Geometry,
    ) -> Result<Option<Member>, Error> {
        let (check, angle) = (self.check(), direction("angle", def.angle)?);
        let turning = check.rotation(def.rotation, angle)?;
        let pivot = def
            .pivot
            .map(|at| check.position(["pivot.x", "pivot.y"], at, Vec2::ZERO))
            .transpose()?;
        if (pivot, angle, turning, def.parent) == (None, Angle::ZERO, Turning::NONE, None) {
            return Ok(None);
        }
        let mut member =
            Member::new(key, shape.clone(), pivot.unwrap_or(check.centre(shape.bounds)), angle);
        member.rotor.turning = turning;
        check.thickness(&member)?;
        check.turned(member.bounds(&member.pose, check.unit))?;
        if let Some(parent) = def.parent {
            if turning != Turning::NONE || def.motion != Motion::STILL {
                return Err(Error::MovingPart(parent));
            }
            member = self.as_part(member, parent, def.upright)?;
        }
        Ok(Some(member))
    }

    /// Gives a member that is where it should be a joint to `parent`.
    fn as_part(&self, member: Member, parent: ObstacleId, upright: bool) -> Result<Member, Error> {
        self.check_kind(parent, ObstacleKind::Platform)?;
        let pose = self.member_or_new(parent.key)?.pose;
        let joint = Joint::new((parent.key, &pose), member.pose.origin, member.pose.angle, upright);
        Ok(Member { joint: Some(joint), rotor: Rotor::STILL, ..member })
    }

    /// Adds a ladder or a sensor that is a part of `parent`.
    pub(super) fn add_moving_zone(
        &mut self,
        kind: ObstacleKind,
        def: &ZoneDef,
        parent: ObstacleId,
    ) -> Result<ObstacleId, Error> {
        let key = Key::new(kind, self.obstacles.terrain.arena(kind).vacancy("obstacles")?);
        let shape = self.check().outline(&def.rect.into())?;
        let pivot = self.check().centre(shape.bounds);
        let member = self.as_part(Member::new(key, shape, pivot, Angle::ZERO), parent, true)?;
        let id =
            self.add_fixed(kind, Fixed { parts: Parts::Moving, tag: def.tag, kills: def.kills })?;
        self.obstacles.platforms.put_zone(key, member.shape.bounds, (def.layers, def.kills));
        self.enlist(member).map(|()| id)
    }

    /// Adds a checked member, whose record has just been put where it is before it is turned.
    pub(super) fn enlist(&mut self, member: Member) -> Result<(), Error> {
        let (key, unit) = (member.key, self.check().unit);
        member.joint.map_or(Ok(()), |joint| self.make_member(joint.parent))?;
        let old = self.listed_bounds(key);
        self.obstacles.platforms.enlist(member);
        self.obstacles.platforms.place_member(key, unit);
        self.relist(key, old);
        Ok(())
    }

    /// Removes a member and its parts.
    pub(super) fn remove_member(&mut self, key: Key) {
        for key in self.obstacles.platforms.dismiss(key) {
            let (old, obstacles) = (self.listed_bounds(key), &mut self.obstacles);
            obstacles.relocate(Place::of_member(key), old, Aabb::EMPTY);
            match key.kind() {
                Some(kind @ (ObstacleKind::Ladder | ObstacleKind::Sensor)) => {
                    obstacles.platforms.table_of_mut(key).clear(key.index());
                    obstacles.terrain.remove(kind, key.index());
                }
                _ => obstacles.platforms.remove(key.index()),
            }
            obstacles.record_edit(key);
        }
    }

    /// For a member, or any platform.
    fn member_or_new(&self, key: Key) -> Result<Member, Error> {
        let platforms = &self.obstacles.platforms;
        if let Some(member) = platforms.member(key) {
            return Ok(member.clone());
        }
        let shape = platforms.table.geometry(key.index());
        let pivot = self.check().centre(shape.bounds);
        let mut member = Member::new(key, shape, pivot, Angle::ZERO);
        member.previous.origin = pivot - Vec2::from(platforms.table.records[key.index()].moved);
        self.check().thickness(&member).map(|()| member)
    }

    fn make_member(&mut self, key: Key) -> Result<(), Error> {
        if self.obstacles.platforms.member(key).is_none() {
            let member = self.member_or_new(key)?;
            self.obstacles.platforms.enlist(member);
        }
        Ok(())
    }

    /// Changes one member, and places its whole group again; or, if that leaves the range, nothing.
    pub(crate) fn edit_group(
        &mut self,
        key: Key,
        is_teleport: bool,
        change: impl FnOnce(&mut Member),
    ) -> Result<(), Error> {
        let (check, mut member) = (self.check(), self.member_or_new(key)?);
        change(&mut member);
        if key.is(ObstacleKind::Platform) {
            check.thickness(&member)?;
        }
        if is_teleport {
            (member.previous.origin, member.rotor.step) = (member.pose.origin, Angle::ZERO);
        }
        check.turned(self.obstacles.platforms.group_bounds_with(&member, check.unit))?;

        self.make_member(key)?;
        let members = self.obstacles.platforms.members_from(member.root);
        let listed: Vec<_> = members.map(|it| (it.key, self.listed_bounds(it.key))).collect();
        self.obstacles.platforms.replace_member(member, check.unit);
        for (key, old) in listed {
            self.obstacles.platforms.table_of_mut(key).details[key.index()].teleported |=
                is_teleport;
            self.relist(key, old);
        }
        Ok(())
    }

    /// Moves a whole group, with the path or target of its root.
    pub(super) fn teleport_group(&mut self, root: Key, by: Vec2) -> Result<(), Error> {
        let course = self.shifted_course(root.index(), by)?;
        self.edit_group(root, true, |root| root.pose.origin += by)?;
        self.set_course(root.index(), course);
        Ok(())
    }

    /// A platform's pivot stays where it is. That of a ladder or a sensor is its centre.
    pub(super) fn reshape_member(&mut self, id: ObstacleId, shape: Geometry) -> Result<(), Error> {
        let (old, key) = (self.obstacle(id)?, id.key);
        let (mut pivot, mut joint) = (old.pivot, self.member_or_new(key)?.joint);
        if let Some(parent) = old.parent.filter(|_| id.kind() != ObstacleKind::Platform) {
            pivot = self.check().centre(shape.bounds);
            joint = self
                .as_part(Member::new(key, shape.clone(), pivot, Angle::ZERO), parent, true)?
                .joint;
        }
        let by = shape.bounds.position() - old.position;
        let course = joint.is_none().then(|| self.shifted_course(key.index(), by)).transpose()?;
        self.edit_group(key, false, |member| {
            (member.corner, member.shape, member.joint) =
                (shape.bounds.position() - pivot, shape, joint);
            (member.previous.origin, member.rotor.step) = (member.pose.origin, Angle::ZERO);
        })?;
        course.into_iter().for_each(|course| self.set_course(key.index(), course));
        Ok(())
    }

    /// What its grid has it as, if it was put there since the last tick.
    fn listed_bounds(&self, key: Key) -> Aabb {
        let record = &self.obstacles.platforms.table_of(key).records[key.index()];
        if key.is(ObstacleKind::Platform) { record.bounds } else { record.swept() }
    }

    /// Lets searches find a member that was listed at `old`, and makes it appear where it is.
    fn relist(&mut self, key: Key, old: Aabb) {
        let new = self.listed_bounds(key);
        self.obstacles.relocate(Place::of_member(key), old, new);
        self.obstacles.record_edit(key);
        if let Some(id) = self.obstacles.id(key) {
            self.note_change(id);
        }
    }
}

fn direction(name: &'static str, degrees: f32) -> Result<Angle, Error> {
    within(name, degrees, f32::MIN, f32::MAX).map(Angle::direction)
}

impl Validator {
    pub(crate) fn centre(self, bounds: Aabb) -> Vec2 {
        let half = bounds.size() * 0.5;
        bounds.position() + Vec2::new(self.snap(half.x), self.snap(half.y))
    }

    pub(crate) fn thickness(self, member: &Member) -> Result<(), Error> {
        within(
            "thickness",
            member.thickness() as f32,
            LEAST_THICKNESS * self.unit,
            4.0 * self.range,
        )
        .map(drop)
    }

    /// For the bounds of a platform that is turned, or of a whole group.
    pub(crate) fn turned(self, bounds: Aabb) -> Result<(), Error> {
        let names = ["corner.x", "corner.y"];
        [bounds.position(), bounds.far_corner()]
            .into_iter()
            .try_for_each(|at| self.signed(names, at, self.range).map(drop))
    }

    /// For a platform that is at `angle`.
    pub(crate) fn rotation(self, rotation: Rotation, angle: Angle) -> Result<Turning, Error> {
        let turn = |name, degrees: f32| within(name, degrees, -limits::TURN, limits::TURN);
        Ok(match rotation {
            Rotation::Spin(speed) => {
                // What turns never snaps to rest.
                let step = Angle::from_degrees(turn("spin", speed)?.into());
                Turning::Spin(if step == Angle::ZERO && speed != 0.0 {
                    Angle(speed.signum() as i32)
                } else {
                    step
                })
            }
            Rotation::Swing { degrees, ticks } => {
                let degrees = within("swing.degrees", degrees, -limits::SWING, limits::SWING)?;
                validate::count("swing.ticks", ticks as usize, 1, limits::TICKS as usize)?;
                let fastest = 2.0 * Angle::of_turn(1, 2 * ticks).matrix().sin * f64::from(degrees);
                turn("the swing's fastest turn", fastest as f32)?;
                Turning::Swing {
                    centre: angle,
                    amplitude: Angle::from_degrees(degrees.into()),
                    period: ticks,
                    tick: 0,
                }
            }
            Rotation::Target(target) => {
                let target = direction("the target angle", target)?;
                turn("the turn to the target angle", target.minus(angle).degrees() as f32)?;
                Turning::Target(target)
            }
        })
    }
}
