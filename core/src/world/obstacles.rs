//! Adding, editing and reading obstacles.

use std::sync::Arc;

use crate::collide::{Body, Scope, Viewer};
use crate::lanes::{Mask, Vector, Words};
use crate::store::{Aabb, Crate, Fixed, Form, Parts, Path, Platform, Table, flag, key, place};
use crate::tick::stand_crate;
use crate::{
    CrateDef, Error, Motion, Obstacle, ObstacleId, ObstacleKind, Outline, PathMode, PlatformDef,
    SolidDef, Surface, Vec2, World, ZoneDef, limits,
};

/// A valid [`Motion`].
enum Heading {
    Velocity(Vec2),
    Target(Vec2),
    Path(Path, f32),
}

impl World {
    /// Adds a fixed box or polygon. A player that it appears on is moved out in the next tick.
    pub fn add_solid(&mut self, def: &SolidDef) -> Result<ObstacleId, Error> {
        self.add_piece(ObstacleKind::Solid, &def.outline, def.surface, def.tag)
    }

    /// Adds a ladder, which players with a `climb_speed` can climb. Its top is one-way ground.
    pub fn add_ladder(&mut self, def: &ZoneDef) -> Result<ObstacleId, Error> {
        let surface = Surface { layers: def.layers, ..Surface::ONE_WAY };
        self.add_piece(ObstacleKind::Ladder, &def.rect.into(), surface, def.tag)
    }

    /// Adds a sensor, which gives [`Entered`](crate::EventKind::Entered) and
    /// [`Left`](crate::EventKind::Left) events, even for a player who crosses it within one tick.
    pub fn add_sensor(&mut self, def: &ZoneDef) -> Result<ObstacleId, Error> {
        let surface = Surface { layers: def.layers, ..Surface::SOLID };
        self.add_piece(ObstacleKind::Sensor, &def.rect.into(), surface, def.tag)
    }

    /// Adds a platform. It moves after all those that were added before it.
    pub fn add_platform(&mut self, def: &PlatformDef) -> Result<ObstacleId, Error> {
        let (form, surface) =
            (self.check().outline(&def.outline)?, self.check().surface(def.surface)?);
        let heading = self.heading(&def.motion, form.bounds.position())?;
        let platforms = &mut self.scenery.platforms;
        let index = platforms.arena.vacancy("platforms")?;

        let platform = Platform {
            turn: platforms.turns,
            path: None,
            on_blocked: def.on_blocked,
            tag: def.tag,
        };
        let id = ObstacleId {
            key: key::new(ObstacleKind::Platform, index),
            generation: platforms.arena.insert(platform),
        };
        platforms.turns += 1;
        self.put_mover(id, if def.blocking { flag::BLOCKING } else { 0 }, form, surface);
        self.set_heading(id.index(), heading);
        Ok(id)
    }

    /// Adds a crate, and sets it down on ground that is within `snap_distance` below. It may not be
    /// inside another obstacle; a player that it appears on is moved out in the next tick.
    pub fn add_crate(&mut self, def: &CrateDef) -> Result<ObstacleId, Error> {
        let key = key::new(ObstacleKind::Crate, self.scenery.crates.arena.vacancy("crates")?);
        let mut state = Crate::new(def.mask, def.tag);
        let bounds = self.room_for_crate(key, def.rect.position(), def.rect.size(), &mut state)?;
        let id = ObstacleId { key, generation: self.scenery.crates.arena.insert(state) };
        self.put_mover(
            id,
            0,
            Form { bounds, polygon: None },
            Surface { layers: def.layers, ..Surface::SOLID },
        );
        Ok(id)
    }

    /// Removes an obstacle of any kind.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        let old = self.obstacle(id)?;
        let old = Aabb::new(old.rect.position(), old.rect.size());
        let scenery = &mut self.scenery;
        match id.kind() {
            ObstacleKind::Platform => {
                scenery.platforms.remove(id.index());
                scenery.relocate(place::PLATFORM | id.index() as u32, old, Aabb::EMPTY);
            }
            ObstacleKind::Crate => {
                scenery.crates.arena.remove(id.index());
                scenery.crates.table.clear(id.index());
                scenery.relocate(place::CRATE | id.index() as u32, old, Aabb::EMPTY);
            }
            kind => scenery.terrain_mut().remove(kind, id.index()),
        }
        scenery.note_edit(id.key);
        Ok(())
    }

    /// Puts the top-left corner of any obstacle but a tile map somewhere else. It carries and
    /// pushes nobody on the way, nor carries anybody in the next tick.
    ///
    /// A platform's path or target moves along with it. A destroyed crate comes back.
    pub fn teleport_obstacle(
        &mut self,
        id: ObstacleId,
        position: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let (form, surface) = self.form_and_surface(id)?;
        let size = form.bounds.size();
        let position =
            self.check().position(["position.x", "position.y"], position.into(), size)?;
        self.replace(
            id,
            Form { bounds: Aabb::new(position, size), ..form },
            surface,
            flag::TELEPORTED,
        )
    }

    /// Gives any obstacle but a tile map a new shape and place, as if it had appeared there. Only
    /// solids and platforms can be polygons.
    pub fn set_outline(
        &mut self,
        id: ObstacleId,
        outline: impl Into<Outline>,
    ) -> Result<(), Error> {
        let ((_, surface), form) =
            (self.form_and_surface(id)?, self.check().outline(&outline.into())?);
        if form.polygon.is_some()
            && !matches!(id.kind(), ObstacleKind::Solid | ObstacleKind::Platform)
        {
            return Err(Error::WrongKind(id));
        }
        self.replace(id, form, surface, 0)
    }

    /// Changes how a solid or platform meets players.
    pub fn set_surface(&mut self, id: ObstacleId, surface: Surface) -> Result<(), Error> {
        let ((form, _), surface) = (self.form_and_surface(id)?, self.check().surface(surface)?);
        match id.kind() {
            ObstacleKind::Solid => self.replace(id, form, surface, 0),
            ObstacleKind::Platform => {
                let table = &mut self.scenery.platforms.table;
                let old = table.records[id.index()];
                table.set(id.index(), old.word, form, surface);
                table.records[id.index()].moved = old.moved;
                self.scenery.note_edit(id.key);
                Ok(())
            }
            _ => Err(Error::WrongKind(id)),
        }
    }

    /// Changes how a platform moves, from where it is now.
    pub fn set_motion(&mut self, id: ObstacleId, motion: &Motion) -> Result<(), Error> {
        let position = self.obstacle(id)?.rect.position();
        if id.kind() != ObstacleKind::Platform {
            return Err(Error::WrongKind(id));
        }
        let heading = self.heading(motion, position)?;
        self.set_heading(id.index(), heading);
        Ok(())
    }

    /// An obstacle as it is now.
    pub fn obstacle(&self, id: ObstacleId) -> Result<Obstacle, Error> {
        if self.scenery.id(id.key) != Some(id) {
            return Err(Error::StaleObstacle(id));
        }
        let (scenery, index) = (&self.scenery, id.index());
        let at_rest = |bounds: Aabb, tag| Obstacle {
            id,
            rect: bounds.rect(),
            previous_position: bounds.position(),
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
                blocking: record.has(flag::BLOCKING),
                ..at_rest(record.bounds, tag)
            }
        };
        Ok(match id.kind() {
            ObstacleKind::Platform => {
                listed(&scenery.platforms.table, index, scenery.platforms.arena[index].tag)
            }
            ObstacleKind::Crate => match scenery.crates.arena[index] {
                Crate { wreck: Some((bounds, _)), mask, tag, .. } => {
                    Obstacle { alive: false, mask, ..at_rest(bounds, tag) }
                }
                Crate { mask, tag, .. } => {
                    Obstacle { mask, ..listed(&scenery.crates.table, index, tag) }
                }
            },
            kind => match &scenery.terrain.arena(kind)[index] {
                Fixed { parts: Parts::Piece(piece), tag } => {
                    listed(&scenery.terrain.pieces.table, *piece as usize, *tag)
                }
                Fixed { parts: Parts::Tiles(map), tag } => at_rest(map.bounds(), *tag),
            },
        })
    }

    /// Every obstacle, by kind and then by index.
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        let scenery = &self.scenery;
        let ids = ObstacleKind::ALL.into_iter().flat_map(move |kind| {
            let count = scenery.indices_used(kind);
            (0..count as u32).filter_map(move |index| scenery.id(key::new(kind, index)))
        });
        ids.filter_map(|id| self.obstacle(id).ok())
    }

    /// The shape and place of any obstacle but a tile map, as snapped to the world's grid.
    pub fn outline(&self, id: ObstacleId) -> Result<Outline, Error> {
        Ok(self.form_and_surface(id)?.0.outline())
    }

    /// How any obstacle but a tile map meets players.
    pub fn surface(&self, id: ObstacleId) -> Result<Surface, Error> {
        Ok(self.form_and_surface(id)?.1)
    }

    pub(crate) fn form_and_surface(&self, id: ObstacleId) -> Result<(Form, Surface), Error> {
        self.obstacle(id)?;
        let scenery = &self.scenery;
        let (table, index) = match id.kind() {
            ObstacleKind::Platform => (&scenery.platforms.table, id.index()),
            ObstacleKind::Crate => match scenery.crates.arena[id.index()].wreck {
                Some((bounds, layers)) => {
                    return Ok((
                        Form { bounds, polygon: None },
                        Surface { layers, ..Surface::SOLID },
                    ));
                }
                None => (&scenery.crates.table, id.index()),
            },
            kind => match scenery.terrain.arena(kind)[id.index()].parts {
                Parts::Piece(piece) => (&scenery.terrain.pieces.table, piece as usize),
                Parts::Tiles(_) => return Err(Error::WrongKind(id)),
            },
        };
        Ok((table.form(index), table.surface(index)))
    }

    fn add_piece(
        &mut self,
        kind: ObstacleKind,
        outline: &Outline,
        surface: Surface,
        tag: u64,
    ) -> Result<ObstacleId, Error> {
        let (form, surface) = (self.check().outline(outline)?, self.check().surface(surface)?);
        self.add_fixed(kind, tag, |terrain, key| {
            Parts::Piece(terrain.pieces.add(key, form, surface))
        })
    }

    pub(super) fn add_fixed(
        &mut self,
        kind: ObstacleKind,
        tag: u64,
        parts: impl FnOnce(&mut crate::store::Terrain, u32) -> Parts,
    ) -> Result<ObstacleId, Error> {
        let key = key::new(kind, self.scenery.terrain.arena(kind).vacancy("obstacles")?);
        self.scenery.note_edit(key);
        let terrain = self.scenery.terrain_mut();
        let parts = parts(terrain, key);
        Ok(ObstacleId {
            key,
            generation: terrain.kinds[kind as usize].insert(Fixed { parts, tag }),
        })
    }

    /// Gives an obstacle that is not a tile map a new form.
    fn replace(
        &mut self,
        id: ObstacleId,
        mut form: Form,
        surface: Surface,
        flags: u32,
    ) -> Result<(), Error> {
        let index = id.index();
        match id.kind() {
            ObstacleKind::Platform => {
                let record = self.scenery.platforms.table.records[index];
                self.shift_course(index, form.bounds.position() - record.bounds.position())?;
                self.put_mover(id, record.word | flags, form, surface);
            }
            ObstacleKind::Crate => {
                let Crate { mask, tag, .. } = self.scenery.crates.arena[index];
                let mut state = Crate::new(mask, tag);
                form.bounds = self.room_for_crate(
                    id.key,
                    form.bounds.position(),
                    form.bounds.size(),
                    &mut state,
                )?;
                self.scenery.crates.arena[index] = state;
                self.put_mover(id, flag::TELEPORTED, form, surface);
            }
            kind => {
                if let Parts::Piece(piece) = self.scenery.terrain.arena(kind)[index].parts {
                    self.scenery.terrain_mut().replace(piece, form, surface);
                    self.scenery.note_edit(id.key);
                }
            }
        }
        Ok(())
    }

    fn put_mover(&mut self, id: ObstacleId, flags: u32, form: Form, surface: Surface) {
        let (scenery, new) = (&mut self.scenery, form.bounds);
        let (table, first_place) = match id.kind() {
            ObstacleKind::Platform => (&mut scenery.platforms.table, place::PLATFORM),
            _ => (&mut scenery.crates.table, place::CRATE),
        };
        let old = table.records.get(id.index()).map_or(Aabb::EMPTY, |record| record.bounds);
        table.set(id.index(), id.key | flags, form, surface);
        scenery.relocate(first_place | id.index() as u32, old, new);
        scenery.note_edit(id.key);
    }

    /// Where a crate stands that is to be put at `position`.
    fn room_for_crate(
        &mut self,
        key: u32,
        position: Vec2,
        size: Vec2,
        state: &mut Crate,
    ) -> Result<Aabb, Error> {
        let size = self.check().body_size(size)?;
        let position = self.check().position(["x", "y"], position, size)?;
        let body = Body::player(Vector::splat(position), Vector::splat(size), Mask::NONE);
        let viewer = Viewer {
            crates: Some((Words::splat(key), Words::ZERO)),
            ..Viewer::between_ticks(Words::splat(state.mask))
        };
        let view = self.scenery.view();
        let mut scope = Scope::new(&self.rules, &view, self.scratch.nearby(), viewer);
        match scope.overlap(&body, Mask::first(1)).get(0) {
            key::NONE => Ok(Aabb::new(stand_crate(&mut scope, &body, state), size)),
            by => Err(self.blocked(position, by)),
        }
    }

    fn heading(&self, motion: &Motion, position: Vec2) -> Result<Heading, Error> {
        let check = self.check();
        match motion {
            Motion::Velocity(velocity) => {
                check.velocity(["velocity.x", "velocity.y"], *velocity).map(Heading::Velocity)
            }
            Motion::Target(target) => {
                let target = check.position(["target.x", "target.y"], *target, Vec2::ZERO)?;
                check.velocity(
                    ["the step to target.x", "the step to target.y"],
                    target - position,
                )?;
                Ok(Heading::Target(target))
            }
            Motion::Path { points, speed, mode } => {
                crate::validate::count(
                    "the number of path points",
                    points.len(),
                    0,
                    limits::COUNT,
                )?;
                let speed = check.speed("speed", *speed)?;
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
                    ..2 => Heading::Velocity(Vec2::ZERO),
                    _ => Heading::Path(Path { points: points.into(), mode: *mode, leg: 0 }, speed),
                })
            }
        }
    }

    fn set_heading(&mut self, index: usize, heading: Heading) {
        let (unit, platforms) = (self.check().unit, &mut self.scenery.platforms);
        let (course, lane) = platforms.course_mut(index);
        match &heading {
            Heading::Velocity(velocity) => course.set_velocity(lane, *velocity),
            Heading::Target(target) => course.set_target(lane, *target),
            Heading::Path(path, speed) => course.set_leg(lane, path, *speed, unit),
        }
        platforms.arena[index].path =
            if let Heading::Path(path, _) = heading { Some(path) } else { None };
    }

    /// Moves a platform's path or target, unless that takes it out of the range.
    fn shift_course(&mut self, index: usize, by: Vec2) -> Result<(), Error> {
        let (check, platforms) = (self.check(), &mut self.scenery.platforms);
        let shift = |point: Vec2| check.position(["path.x", "path.y"], point + by, Vec2::ZERO);
        let old_path = platforms.arena[index].path.as_ref();
        let points = old_path
            .map(|path| path.points.iter().map(|&at| shift(at)).collect::<Result<Arc<_>, _>>())
            .transpose()?;
        let (course, lane) = platforms.course_mut(index);
        if course.on_leg.get(lane) != 0 {
            let (from, to) = (shift(course.from.get(lane))?, shift(course.to.get(lane))?);
            course.from.set(lane, from);
            course.to.set(lane, to);
        }
        if let Some((path, points)) = platforms.arena[index].path.as_mut().zip(points) {
            path.points = points;
        }
        Ok(())
    }
}
