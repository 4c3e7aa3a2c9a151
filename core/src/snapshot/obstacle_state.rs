//! One platform's or crate's state, read and written alone.

use super::encode::Encode;
use super::envelope::{self, Magic};
use super::groups::read_rotor;
use super::movers::{Course, CrateRecord, Mover, PlatformRecord, Route};
use crate::store::{Aabb, Key, Place, Rotor};
use crate::{Error, Filter, ObstacleId, ObstacleKind, PlayerId, Rect, Vec2, World};

const MAGIC: Magic = *b"sfo";

/// All that can change about one platform or crate. It leaves out the outline, the points and timing
/// of a path, `on_blocked` and the tag, so it fits an obstacle that was defined alike.
///
/// A part has the place, motion and angle of the root of its group, so setting it moves the whole group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObstacleState(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// With the rotor of its group, if it is in one.
    Platform(PlatformRecord, Option<Rotor>),
    Crate {
        record: CrateRecord,
        /// The record names it by index alone.
        support: Option<ObstacleId>,
        /// Terrain has appeared on it since the last tick, so it need not be free where it goes.
        is_buried: bool,
    },
}

impl ObstacleState {
    fn mover(&self) -> &Mover {
        match &self.0 {
            Kind::Platform(record, _) => &record.mover,
            Kind::Crate { record, .. } => &record.mover,
        }
    }

    /// Its [`position`](crate::Obstacle::position), or that of the root of its group.
    pub fn position(&self) -> Vec2 {
        self.mover().rect.position()
    }

    /// The obstacle that a crate stands on.
    pub fn support(&self) -> Option<ObstacleId> {
        self.any_support().filter(|id| !id.key.is_player())
    }

    /// The solid player that a crate stands on.
    pub fn support_player(&self) -> Option<PlayerId> {
        self.any_support().and_then(ObstacleId::player)
    }

    fn any_support(&self) -> Option<ObstacleId> {
        if let Kind::Crate { support, .. } = self.0 { support } else { None }
    }

    /// The same at another place, with its path or target, for a world with another origin.
    #[must_use]
    pub fn shifted(mut self, by: impl Into<Vec2>) -> Self {
        let by = by.into();
        let mover = match &mut self.0 {
            Kind::Platform(PlatformRecord { mover, course }, _) => {
                if let Course::Target(point)
                | Course::Path { start: point, .. }
                | Course::Timed { start: point, .. } = course
                {
                    *point += by;
                }
                mover
            }
            Kind::Crate { record, .. } => &mut record.mover,
        };
        mover.rect = mover.rect.at(mover.rect.position() + by);
        self
    }

    /// The same with the handle that a crate's support has in another world. With `None`, it finds
    /// its ground again as the next tick starts. A platform has no support, and stays as it is.
    #[must_use]
    pub fn with_support(mut self, id: Option<ObstacleId>) -> Self {
        if let Kind::Crate { record, support, .. } = &mut self.0 {
            (record.support, *support) = (id.map_or(Key::NONE, |id| id.key), id);
        }
        self
    }

    /// The same for a crate that stands on a solid player.
    #[must_use]
    pub fn with_support_player(self, id: PlayerId) -> Self {
        self.with_support(Some(ObstacleId::of_player(id)))
    }

    /// At most 160 bytes, which any CPU, and any later release, can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(MAGIC, |bytes| match self.0 {
            Kind::Platform(record, rotor) => put!(bytes; false, record, rotor),
            Kind::Crate { record, support, is_buried } => {
                put!(bytes; true, record, support.map_or(0, |id| id.generation), is_buried);
            }
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Bytes from anywhere are safe to load.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        envelope::open(MAGIC, bytes, |reader, check| {
            Ok(Self(if reader.truth()? {
                let record = CrateRecord::read(reader)?.checked(check)?;
                let support = reader.handle_of(record.support)?;
                Kind::Crate { record, support, is_buried: reader.truth()? }
            } else {
                Kind::Platform(
                    PlatformRecord::read(reader)?.checked(check)?,
                    reader.option(read_rotor)?,
                )
            }))
        })
    }
}

impl World {
    /// The state of a platform or crate.
    pub fn obstacle_state(&self, id: ObstacleId) -> Result<ObstacleState, Error> {
        self.obstacle(id)?;
        let obstacles = &self.obstacles;
        Ok(ObstacleState(match id.kind() {
            ObstacleKind::Platform => {
                let (platforms, root) = (&obstacles.platforms, obstacles.platforms.root_of(id.key));
                let mut record = PlatformRecord::of(platforms, root.index());
                record.mover.surface = platforms.table.surface(id.index());
                record.mover.blocking = platforms.table.details[id.index()].blocking;
                Kind::Platform(record, platforms.member(root).map(|it| it.rotor))
            }
            ObstacleKind::Crate => {
                let mut record = CrateRecord::of(&obstacles.crates, id.index());
                // It may name a support that has been removed.
                let support = self.support_id(record.support);
                record.support = support.map_or(Key::NONE, |id| id.key);
                let is_buried = !obstacles.edited.is_empty() && self.terrain_in(&record).is_some();
                Kind::Crate { record, support, is_buried }
            }
            _ => return Err(Error::WrongKind(id)),
        }))
    }

    /// Overwrites the state of a platform or crate. A body that it is then on is moved out in the
    /// next tick, as if it had appeared there.
    ///
    /// It is refused if the obstacle is of another kind or size, if the state does not lie on its
    /// path, or if a crate would be inside terrain or its support is not in this world. States may
    /// be set in any order, so other platforms and crates are never in the way.
    pub fn set_obstacle_state(
        &mut self,
        id: ObstacleId,
        state: &ObstacleState,
    ) -> Result<(), Error> {
        let (old, check, index) = (self.obstacle(id)?.rect, self.check(), id.index());
        let misfit = |cause| Error::StateMisfit { obstacle: id, cause };
        let same_size = |mover: &Mover, old: Rect| {
            (mover.rect.size() == old.size()).then_some(()).ok_or(misfit("its size differs"))
        };
        let (place, new) = match (id.kind(), state.0) {
            (ObstacleKind::Platform, Kind::Platform(record, rotor)) => {
                let (record, platforms) = (record.checked(check)?, &mut self.obstacles.platforms);
                let (root, is_member) =
                    (platforms.root_of(id.key), platforms.member(id.key).is_some());
                same_size(&record.mover, PlatformRecord::of(platforms, root.index()).mover.rect)?;
                let route = record.route(check, platforms.arena[root.index()].path.as_ref());
                let route = route.map_err(|error| match error {
                    Error::DamagedSnapshot(cause) => misfit(cause),
                    _ => error,
                })?;
                if is_member || rotor.is_some() {
                    return self.set_group_state(
                        id,
                        &record.mover,
                        rotor.unwrap_or(Rotor::STILL),
                        route,
                    );
                }
                let polygon = platforms.table.details[index].polygon.clone();
                platforms.arena[index].path = record.put(platforms, id.key, polygon, route);
                (Place::of_platform(index), record.mover.bounds())
            }
            (ObstacleKind::Crate, Kind::Crate { record, support, is_buried }) => {
                let record = record.checked(check)?;
                same_size(&record.mover, old)?;
                self.check_support(support)?;
                if let Some(by) = self.terrain_in(&record).filter(|_| !is_buried) {
                    return Err(self.blocked(record.mover.rect.position(), by));
                }
                self.expect_solid_players(record.support);
                let crates = &mut self.obstacles.crates;
                crates.arena[index] =
                    record.put(&mut crates.table, id.key, crates.arena[index].tag);
                (Place::of_crate(index), crates.table.records[index].bounds)
            }
            _ => return Err(Error::WrongKind(id)),
        };
        self.obstacles.relocate(place, Aabb::new(old.position(), old.size()), new);
        self.obstacles.record_edit(id.key);
        self.note_change(id);
        Ok(())
    }

    fn set_group_state(
        &mut self,
        id: ObstacleId,
        mover: &Mover,
        rotor: Rotor,
        route: Route,
    ) -> Result<(), Error> {
        let root = self.obstacles.platforms.root_of(id.key);
        self.edit_group(root, false, |member| {
            member.pose.origin = mover.rect.position() - member.corner;
            (member.previous.origin, member.rotor) = (member.pose.origin - mover.moved, rotor);
        })?;
        let platforms = &mut self.obstacles.platforms;
        platforms.arena[root.index()].path = route.put(platforms, root.index());
        platforms.table.details[id.index()].blocking = mover.blocking;
        for key in platforms.members_from(root).map(|it| it.key).collect::<Vec<_>>() {
            platforms.table_of_mut(key).details[key.index()].teleported = mover.teleported;
        }
        self.set_surface(id, mover.surface)
    }

    /// The handle of an obstacle, or of a player in that form.
    pub(super) fn support_id(&self, key: Key) -> Option<ObstacleId> {
        self.obstacles.id(key).or(self.players.id(key).map(ObstacleId::of_player))
    }

    /// The least key among the solids and tiles that a whole crate is inside.
    fn terrain_in(&self, record: &CrateRecord) -> Option<Key> {
        let filter = Filter { mask: record.mask, platforms: false, crates: false, ..Filter::SOLID };
        self.least_overlapped(&record.mover.rect.into(), &filter, false)
            .filter(|_| !record.destroyed)
    }

    /// Refuses what no body could stand on.
    pub(super) fn check_support(&self, support: Option<ObstacleId>) -> Result<(), Error> {
        if let Some(player) = support.and_then(ObstacleId::player) {
            return self.locate(player).map(drop);
        }
        match support {
            Some(id) if self.obstacles.id(id.key) != Some(id) => Err(Error::StaleObstacle(id)),
            Some(id) if id.kind() == ObstacleKind::Sensor => Err(Error::WrongKind(id)),
            _ => Ok(()),
        }
    }
}
