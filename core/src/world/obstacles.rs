//! Adding, editing and reading obstacles.

use crate::collide::{Body, Candidates, CollisionFilter};
use crate::lanes::{Mask, Vector, Words};
use crate::store::{
    Aabb, Crate, Detail, Fixed, Geometry, Key, Keys, Parts, Path, Place, Platform, Table, Timing,
};
use crate::tick::stand_crate;
use crate::{
    CrateDef, Error, Motion, Obstacle, ObstacleId, ObstacleKind, Outline, PathMode, PlatformDef,
    SolidDef, Surface, Vec2, World, ZoneDef, limits,
};

/// A valid [`Motion`].
enum ValidMotion {
    Velocity(Vec2),
    Target(Vec2),
    Path(Path),
}

impl World {
    /// Adds a fixed box or polygon. A player that it appears on is moved out in the next tick.
    pub fn add_solid(&mut self, def: &SolidDef) -> Result<ObstacleId, Error> {
        self.add_piece(ObstacleKind::Solid, &def.outline, def.surface, def.tag, false)
    }

    /// Adds a ladder, which players with a `climb_speed` can climb. Its top is one-way ground.
    pub fn add_ladder(&mut self, def: &ZoneDef) -> Result<ObstacleId, Error> {
        if let Some(parent) = def.parent {
            return self.add_moving_zone(ObstacleKind::Ladder, &def.with_kills(false), parent);
        }
        let surface = Surface { layers: def.layers, ..Surface::ONE_WAY };
        self.add_piece(ObstacleKind::Ladder, &def.rect.into(), surface, def.tag, false)
    }

    /// Adds a sensor, which gives [`Entered`](crate::EventKind::Entered) and
    /// [`Left`](crate::EventKind::Left) events, even for a player who crosses it within one tick.
    pub fn add_sensor(&mut self, def: &ZoneDef) -> Result<ObstacleId, Error> {
        if let Some(parent) = def.parent {
            return self.add_moving_zone(ObstacleKind::Sensor, def, parent);
        }
        let surface = Surface { layers: def.layers, ..Surface::SOLID };
        self.add_piece(ObstacleKind::Sensor, &def.rect.into(), surface, def.tag, def.kills)
    }

    /// Adds a platform, or a part of one. It moves after all those that were added before it.
    pub fn add_platform(&mut self, def: &PlatformDef) -> Result<ObstacleId, Error> {
        let (geometry, surface) =
            (self.check().outline(&def.outline)?, self.check().surface(def.surface)?);
        let motion = self.check_motion(&def.motion, geometry.bounds.position())?;
        let key =
            Key::new(ObstacleKind::Platform, self.obstacles.platforms.arena.vacancy("platforms")?);
        let member = self.check_member(key, def, &geometry)?;

        let platforms = &mut self.obstacles.platforms;
        let platform = Platform {
            order: platforms.next_order,
            path: None,
            on_blocked: def.on_blocked,
            tag: def.tag,
            changed_for: 0,
        };
        let id = ObstacleId { key, generation: platforms.arena.insert(platform) };
        platforms.next_order += 1;
        self.put_mover(id, geometry, surface).blocking = def.blocking;
        self.apply_motion(id.index(), motion);
        member.map_or(Ok(()), |member| self.enlist(member)).map(|()| id)
    }

    /// Adds a crate, and sets it down on ground that is within `snap_distance` below. It may not be
    /// inside another obstacle; a player that it appears on is moved out in the next tick.
    pub fn add_crate(&mut self, def: &CrateDef) -> Result<ObstacleId, Error> {
        let key = Key::new(ObstacleKind::Crate, self.obstacles.crates.arena.vacancy("crates")?);
        let mut state = Crate::new(def.mask, def.tag);
        state.throw(self.check().velocity(["velocity.x", "velocity.y"], def.velocity)?);
        let bounds = self.room_for_crate(key, def.rect.position(), def.rect.size(), &mut state)?;
        let id = ObstacleId { key, generation: self.obstacles.crates.arena.insert(state) };
        self.put_mover(
            id,
            Geometry { bounds, polygon: None },
            Surface { layers: def.layers, ..Surface::SOLID },
        );
        Ok(id)
    }

    /// Removes an obstacle of any kind. A platform's parts go with it.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        let old = self.obstacle(id)?;
        if self.obstacles.platforms.member(id.key).is_some() {
            self.remove_member(id.key);
            return Ok(());
        }
        let old = Aabb::new(old.rect.position(), old.rect.size());
        let obstacles = &mut self.obstacles;
        match id.kind() {
            ObstacleKind::Platform => {
                obstacles.platforms.remove(id.index());
                obstacles.relocate(Place::of_platform(id.index()), old, Aabb::EMPTY);
            }
            ObstacleKind::Crate => {
                obstacles.crates.arena.remove(id.index());
                obstacles.crates.table.clear(id.index());
                obstacles.relocate(Place::of_crate(id.index()), old, Aabb::EMPTY);
            }
            kind => obstacles.terrain.remove(kind, id.index()),
        }
        obstacles.record_edit(id.key);
        Ok(())
    }

    /// Puts the [`position`](Obstacle::position) of an obstacle somewhere else. It carries and pushes nobody on the
    /// way, nor carries anybody in the next tick.
    ///
    /// A platform's path or target moves along with it, and so does all of its group.
    /// A destroyed crate comes back. A tile map
    /// appears as a whole, and costs as much as removing it and adding it again.
    pub fn teleport_obstacle(
        &mut self,
        id: ObstacleId,
        position: impl Into<Vec2>,
    ) -> Result<(), Error> {
        if id.kind() == ObstacleKind::Tiles {
            return self.teleport_tile_map(id, position.into());
        }
        let (geometry, surface) = self.geometry_and_surface(id)?;
        if let Some(root) = self.obstacles.platforms.member(id.key).map(|it| it.root) {
            let to = self.check().signed(
                ["position.x", "position.y"],
                position.into(),
                self.check().range,
            )?;
            return self.teleport_group(root, to - self.obstacle(id)?.position);
        }
        let size = geometry.bounds.size();
        let position =
            self.check().position(["position.x", "position.y"], position.into(), size)?;
        self.replace(id, Geometry { bounds: Aabb::new(position, size), ..geometry }, surface, true)
    }

    /// Gives any obstacle but a tile map a new shape and place, as if it had appeared there. Only
    /// solids and platforms can be polygons. A platform keeps its pivot and angle, and is given as it is
    /// before it is turned.
    pub fn set_outline(
        &mut self,
        id: ObstacleId,
        outline: impl Into<Outline>,
    ) -> Result<(), Error> {
        let ((_, surface), geometry) =
            (self.geometry_and_surface(id)?, self.check().outline(&outline.into())?);
        if geometry.polygon.is_some()
            && !matches!(id.kind(), ObstacleKind::Solid | ObstacleKind::Platform)
        {
            return Err(Error::WrongKind(id));
        }
        match self.obstacles.platforms.member(id.key) {
            Some(_) => self.reshape_member(id, geometry),
            None => self.replace(id, geometry, surface, false),
        }
    }

    /// Changes how a solid or platform meets players.
    pub fn set_surface(&mut self, id: ObstacleId, surface: Surface) -> Result<(), Error> {
        let ((geometry, _), surface) =
            (self.geometry_and_surface(id)?, self.check().surface(surface)?);
        match id.kind() {
            ObstacleKind::Solid => self.replace(id, geometry, surface, false),
            ObstacleKind::Platform => {
                let table = &mut self.obstacles.platforms.table;
                let old = table.records[id.index()];
                table.set(id.index(), id.key, geometry, surface);
                table.records[id.index()].moved = old.moved;
                self.note_change(id);
                self.obstacles.record_edit(id.key);
                Ok(())
            }
            _ => Err(Error::WrongKind(id)),
        }
    }

    /// Changes how a platform moves, from where it is now.
    pub fn set_motion(&mut self, id: ObstacleId, motion: &Motion) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        if *motion != Motion::STILL {
            self.check_is_no_part(id)?;
        }
        let position = self.obstacle(id)?.position;
        let motion = self.check_motion(motion, position)?;
        self.apply_motion(id.index(), motion);
        self.note_change(id);
        Ok(())
    }

    /// An obstacle as it is now.
    pub fn obstacle(&self, id: ObstacleId) -> Result<Obstacle, Error> {
        if self.obstacles.id(id.key) != Some(id) {
            return Err(Error::StaleObstacle(id));
        }
        let (obstacles, index) = (&self.obstacles, id.index());
        let at_rest = |bounds: Aabb, tag| Obstacle {
            id,
            rect: bounds.rect(),
            position: bounds.position(),
            previous_position: bounds.position(),
            pivot: self.check().centre(bounds),
            angle: 0.0,
            previous_angle: 0.0,
            parent: None,
            upright: false,
            alive: true,
            blocking: false,
            mask: 0,
            tag,
        };
        let listed = |table: &Table, index: usize, tag| {
            let record = &table.records[index];
            let previous_position = record.before().position();
            Obstacle {
                previous_position,
                blocking: table.details[index].blocking,
                ..at_rest(record.bounds, tag)
            }
        };
        let obstacle = match id.kind() {
            ObstacleKind::Platform => {
                listed(&obstacles.platforms.table, index, obstacles.platforms.arena[index].tag)
            }
            ObstacleKind::Crate => match obstacles.crates.arena[index] {
                Crate { destroyed: Some((bounds, _)), mask, tag, .. } => {
                    Obstacle { alive: false, mask, ..at_rest(bounds, tag) }
                }
                Crate { mask, tag, .. } => {
                    Obstacle { mask, ..listed(&obstacles.crates.table, index, tag) }
                }
            },
            kind => {
                let Fixed { parts, tag, .. } = &obstacles.terrain.arena(kind)[index];
                match parts {
                    Parts::Moving => listed(obstacles.platforms.table_of(id.key), index, *tag),
                    _ => at_rest(parts.bounds(), *tag),
                }
            }
        };
        let Some(member) = obstacles.platforms.member(id.key) else { return Ok(obstacle) };
        let (unit, angle) = (self.check().unit, member.pose.angle.degrees());
        Ok(Obstacle {
            position: member.unturned(&member.pose, unit).position(),
            previous_position: member.unturned(&member.previous, unit).position(),
            pivot: member.pose.pivot(unit),
            angle: angle as f32,
            previous_angle: (angle - member.step().degrees()) as f32,
            parent: member.joint.and_then(|joint| obstacles.id(joint.parent)),
            upright: member.joint.is_some_and(|joint| joint.upright),
            ..obstacle
        })
    }

    /// Every obstacle, by kind and then by index.
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        let obstacles = &self.obstacles;
        let ids = ObstacleKind::ALL.into_iter().flat_map(move |kind| {
            let count = obstacles.indices_used(kind);
            (0..count as u32).filter_map(move |index| obstacles.id(Key::new(kind, index)))
        });
        ids.filter_map(|id| self.obstacle(id).ok())
    }

    /// The shape and place of any obstacle but a tile map, as turned and snapped to the world's grid.
    pub fn outline(&self, id: ObstacleId) -> Result<Outline, Error> {
        Ok(self.geometry_and_surface(id)?.0.outline())
    }

    /// How any obstacle but a tile map meets players.
    pub fn surface(&self, id: ObstacleId) -> Result<Surface, Error> {
        Ok(self.geometry_and_surface(id)?.1)
    }

    pub(crate) fn geometry_and_surface(
        &self,
        id: ObstacleId,
    ) -> Result<(Geometry, Surface), Error> {
        self.obstacle(id)?;
        let obstacles = &self.obstacles;
        let (table, index) = match id.kind() {
            ObstacleKind::Platform => (&obstacles.platforms.table, id.index()),
            ObstacleKind::Crate => match obstacles.crates.arena[id.index()].destroyed {
                Some((bounds, layers)) => {
                    return Ok((
                        Geometry { bounds, polygon: None },
                        Surface { layers, ..Surface::SOLID },
                    ));
                }
                None => (&obstacles.crates.table, id.index()),
            },
            kind => match &obstacles.terrain.arena(kind)[id.index()].parts {
                Parts::Piece(piece) => return Ok(piece.clone()),
                Parts::Tiles(_) => return Err(Error::WrongKind(id)),
                Parts::Moving => (obstacles.platforms.table_of(id.key), id.index()),
            },
        };
        Ok((table.geometry(index), table.surface(index)))
    }

    fn add_piece(
        &mut self,
        kind: ObstacleKind,
        outline: &Outline,
        surface: Surface,
        tag: u64,
        kills: bool,
    ) -> Result<ObstacleId, Error> {
        let (geometry, surface) = (self.check().outline(outline)?, self.check().surface(surface)?);
        self.add_fixed(kind, Fixed { parts: Parts::Piece((geometry, surface)), tag, kills })
    }

    pub(super) fn add_fixed(
        &mut self,
        kind: ObstacleKind,
        fixed: Fixed,
    ) -> Result<ObstacleId, Error> {
        let index = self.obstacles.terrain.arena(kind).vacancy("obstacles")?;
        let key = Key::new(kind, index);
        self.obstacles.record_edit(key);
        Ok(ObstacleId { key, generation: self.obstacles.terrain.add(kind, index, fixed) })
    }

    /// Gives an obstacle that is not a tile map a new shape and place.
    pub(super) fn replace(
        &mut self,
        id: ObstacleId,
        mut geometry: Geometry,
        surface: Surface,
        teleported: bool,
    ) -> Result<(), Error> {
        let index = id.index();
        match id.kind() {
            ObstacleKind::Platform => {
                let record = self.obstacles.platforms.table.records[index];
                let by = geometry.bounds.position() - record.bounds.position();
                self.set_course(index, self.shifted_course(index, by)?);
                self.put_mover(id, geometry, surface).teleported |= teleported;
            }
            ObstacleKind::Crate => {
                let Crate { mask, tag, .. } = self.obstacles.crates.arena[index];
                let mut state = Crate::new(mask, tag);
                geometry.bounds = self.room_for_crate(
                    id.key,
                    geometry.bounds.position(),
                    geometry.bounds.size(),
                    &mut state,
                )?;
                self.obstacles.crates.arena[index] = state;
                self.put_mover(id, geometry, surface).teleported = true;
            }
            kind => {
                self.obstacles.terrain.replace(kind, index, (geometry, surface));
                self.obstacles.record_edit(id.key);
            }
        }
        Ok(())
    }

    /// Returns its details, for the caller to finish.
    fn put_mover(&mut self, id: ObstacleId, geometry: Geometry, surface: Surface) -> &mut Detail {
        self.note_change(id);
        let (obstacles, index) = (&mut self.obstacles, id.index());
        let place = match id.kind() {
            ObstacleKind::Platform => Place::of_platform(index),
            _ => Place::of_crate(index),
        };
        let old = obstacles.mover_table(id.kind()).records.get(index).map(|record| record.bounds);
        obstacles.relocate(place, old.unwrap_or(Aabb::EMPTY), geometry.bounds);
        obstacles.record_edit(id.key);
        let table = obstacles.mover_table(id.kind());
        table.set(index, id.key, geometry, surface);
        &mut table.details[index]
    }

    /// Where a crate stands that is to be put at `position`.
    fn room_for_crate(
        &mut self,
        key: Key,
        position: Vec2,
        size: Vec2,
        state: &mut Crate,
    ) -> Result<Aabb, Error> {
        let size = self.check().body_size(size)?;
        let position = self.check().position(["x", "y"], position, size)?;
        let body = Body::player(Vector::splat(position), Vector::splat(size), Mask::NONE);
        let filter =
            CollisionFilter::of_crates(Words::splat(state.mask), Keys::splat(key), body.bounds());
        let view = self.obstacles.view();
        let mut candidates = Candidates::new(&self.rules, &view, self.scratch.cache(), filter);
        match candidates.overlap(&body, Mask::first(1)).get(0) {
            Key::NONE => Ok(Aabb::new(stand_crate(&mut candidates, &body, state), size)),
            by => Err(self.blocked(position, by)),
        }
    }

    fn check_motion(&self, motion: &Motion, position: Vec2) -> Result<ValidMotion, Error> {
        let check = self.check();
        match motion {
            Motion::Velocity(velocity) => {
                check.velocity(["velocity.x", "velocity.y"], *velocity).map(ValidMotion::Velocity)
            }
            Motion::Target(target) => {
                let target = check.position(["target.x", "target.y"], *target, Vec2::ZERO)?;
                check.velocity(
                    ["the step to target.x", "the step to target.y"],
                    target - position,
                )?;
                Ok(ValidMotion::Target(target))
            }
            Motion::Path { points, speed, mode, flow, ease, wait } => {
                crate::api::validate::count(
                    "the number of path points",
                    points.len(),
                    0,
                    limits::COUNT,
                )?;
                let timing = Timing { flow: *flow, ease: *ease, wait: *wait }.checked()?;
                let speed = timing.checked_speed(check, *speed)?;
                let rest = points
                    .iter()
                    .map(|&point| check.position(["path.x", "path.y"], point, Vec2::ZERO));
                let mut points =
                    [Ok(position)].into_iter().chain(rest).collect::<Result<Vec<_>, _>>()?;
                points.dedup();
                if *mode == PathMode::Loop && points.last() == Some(&position) {
                    points.pop();
                }
                Ok(match points.len() {
                    ..2 => ValidMotion::Velocity(Vec2::ZERO),
                    _ => ValidMotion::Path(
                        Path::new(points.into(), *mode, speed).with_timing(timing, check.unit),
                    ),
                })
            }
        }
    }

    fn apply_motion(&mut self, index: usize, motion: ValidMotion) {
        let (unit, platforms) = (self.check().unit, &mut self.obstacles.platforms);
        let (trajectory, lane) = platforms.trajectory_mut(index);
        match &motion {
            ValidMotion::Velocity(velocity) => trajectory.set_velocity(lane, *velocity),
            ValidMotion::Target(target) => trajectory.set_target(lane, *target),
            ValidMotion::Path(path) => trajectory.set_leg(lane, path, path.control.speed, unit),
        }
        platforms.arena[index].path =
            if let ValidMotion::Path(path) = motion { Some(path) } else { None };
    }
}
