//! One platform's or crate's state, read and written alone.

use super::encode::Encode;
use super::envelope::{self, Magic};
use super::movers::{Course, CrateRecord, Mover, PlatformRecord};
use crate::store::{Aabb, Key, Place};
use crate::{Error, Filter, ObstacleId, ObstacleKind, Vec2, World};

const MAGIC: Magic = *b"sfo";

/// All that can change about one platform or crate. It leaves out the outline, the points and timing
/// of a path, `on_blocked` and the tag, so it fits an obstacle that was defined alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObstacleState(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Platform(PlatformRecord),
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
            Kind::Platform(record) => &record.mover,
            Kind::Crate { record, .. } => &record.mover,
        }
    }

    /// The top-left corner of its bounding box.
    pub fn position(&self) -> Vec2 {
        self.mover().rect.position()
    }

    /// What a crate stands on.
    pub fn support(&self) -> Option<ObstacleId> {
        if let Kind::Crate { support, .. } = self.0 { support } else { None }
    }

    /// The same at another place, with its path or target, for a world with another origin.
    #[must_use]
    pub fn shifted(mut self, by: impl Into<Vec2>) -> Self {
        let by = by.into();
        let mover = match &mut self.0 {
            Kind::Platform(PlatformRecord { mover, course }) => {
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

    /// At most 160 bytes, which any CPU, and any later release, can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(MAGIC, |bytes| match self.0 {
            Kind::Platform(record) => put!(bytes; false, record),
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
                Kind::Platform(PlatformRecord::read(reader)?.checked(check)?)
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
                Kind::Platform(PlatformRecord::of(&obstacles.platforms, id.index()))
            }
            ObstacleKind::Crate => {
                let mut record = CrateRecord::of(&obstacles.crates, id.index());
                // It may name a support that has been removed.
                let support = obstacles.id(record.support);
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
        let same_size = |mover: &Mover| {
            (mover.rect.size() == old.size()).then_some(()).ok_or(misfit("its size differs"))
        };
        let (place, new) = match (id.kind(), state.0) {
            (ObstacleKind::Platform, Kind::Platform(record)) => {
                let (record, platforms) = (record.checked(check)?, &mut self.obstacles.platforms);
                same_size(&record.mover)?;
                let route = record.route(check, platforms.arena[index].path.as_ref());
                let route = route.map_err(|error| match error {
                    Error::DamagedSnapshot(cause) => misfit(cause),
                    _ => error,
                })?;
                let polygon = platforms.table.details[index].polygon.clone();
                platforms.arena[index].path = record.put(platforms, id.key, polygon, route);
                (Place::of_platform(index), record.mover.bounds())
            }
            (ObstacleKind::Crate, Kind::Crate { record, support, is_buried }) => {
                let record = record.checked(check)?;
                same_size(&record.mover)?;
                self.check_support(support)?;
                if let Some(by) = self.terrain_in(&record).filter(|_| !is_buried) {
                    return Err(self.blocked(record.mover.rect.position(), by));
                }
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

    /// The least key among the solids and tiles that a whole crate is inside.
    fn terrain_in(&self, record: &CrateRecord) -> Option<Key> {
        let filter = Filter { mask: record.mask, platforms: false, crates: false, ..Filter::SOLID };
        self.least_overlapped(&record.mover.rect.into(), &filter, false)
            .filter(|_| !record.destroyed)
    }

    /// Refuses what no body could stand on.
    pub(super) fn check_support(&self, support: Option<ObstacleId>) -> Result<(), Error> {
        match support {
            Some(id) if self.obstacles.id(id.key) != Some(id) => Err(Error::StaleObstacle(id)),
            Some(id) if id.kind() == ObstacleKind::Sensor => Err(Error::WrongKind(id)),
            _ => Ok(()),
        }
    }
}
