//! Throwing crates, and editing one property of an obstacle.

use crate::store::Crate;
use crate::{Error, ObstacleId, ObstacleKind, Surface, Vec2, World};

impl World {
    /// Throws a crate. Gravity goes on, and the sideways speed lasts until the crate lands or meets
    /// a wall. One that is on the ground and gets no upward speed lands in the next tick.
    ///
    /// The speed of the platform that it leaves is not added. A destroyed crate ignores this.
    pub fn set_crate_velocity(
        &mut self,
        id: ObstacleId,
        velocity: impl Into<Vec2>,
    ) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Crate)?;
        let velocity = self.check().velocity(["velocity.x", "velocity.y"], velocity.into())?;
        let state = &mut self.obstacles.crates.arena[id.index()];
        if state.destroyed.is_none() {
            state.throw(velocity);
            self.note_change(id);
        }
        Ok(())
    }

    /// A crate's velocity from its fall and its throw. Carries and pushes are no part of it.
    pub fn crate_velocity(&self, id: ObstacleId) -> Result<Vec2, Error> {
        self.check_kind(id, ObstacleKind::Crate)?;
        Ok(match self.obstacles.crates.arena[id.index()] {
            Crate { destroyed: None, drift, fall_speed, .. } => Vec2::new(drift, fall_speed),
            _ => Vec2::ZERO,
        })
    }

    /// Gives an obstacle of any kind another tag.
    pub fn set_obstacle_tag(&mut self, id: ObstacleId, tag: u64) -> Result<(), Error> {
        self.obstacle(id)?;
        let (obstacles, index) = (&mut self.obstacles, id.index());
        match id.kind() {
            ObstacleKind::Platform => obstacles.platforms.arena[index].tag = tag,
            ObstacleKind::Crate => obstacles.crates.arena[index].tag = tag,
            kind => {
                obstacles.terrain.set_tag(kind, index, tag);
                self.encounters.retag_sensor(id, tag);
            }
        }
        Ok(())
    }

    /// Puts any obstacle but a tile map on other layers. To a body that meets it only now, it has
    /// appeared there.
    pub fn set_obstacle_layers(&mut self, id: ObstacleId, layers: u32) -> Result<(), Error> {
        let (geometry, old) = self.geometry_and_surface(id)?;
        let surface = Surface { layers, ..old };
        match id.kind() {
            ObstacleKind::Platform => self.set_surface(id, surface),
            ObstacleKind::Crate => {
                let crates = &mut self.obstacles.crates;
                match &mut crates.arena[id.index()].destroyed {
                    Some((_, old)) => *old = layers,
                    None => crates.table.records[id.index()].layers = layers,
                }
                self.note_change(id);
                self.obstacles.record_edit(id.key);
                Ok(())
            }
            _ if self.obstacles.platforms.member(id.key).is_some() => {
                self.obstacles.platforms.table_of_mut(id.key).records[id.index()].layers = layers;
                self.obstacles.record_edit(id.key);
                Ok(())
            }
            _ => self.replace(id, geometry, surface, false),
        }
    }

    /// Sets whether a platform blocks others and is blocked by them. Two that overlap already do not
    /// block each other. A part blocks only if the root of its group does too.
    pub fn set_blocking(&mut self, id: ObstacleId, blocking: bool) -> Result<(), Error> {
        self.check_kind(id, ObstacleKind::Platform)?;
        self.obstacles.platforms.table.details[id.index()].blocking = blocking;
        self.note_change(id);
        Ok(())
    }

    pub(super) fn check_kind(&self, id: ObstacleId, kind: ObstacleKind) -> Result<(), Error> {
        self.obstacle(id)?;
        if id.kind() == kind { Ok(()) } else { Err(Error::WrongKind(id)) }
    }
}
