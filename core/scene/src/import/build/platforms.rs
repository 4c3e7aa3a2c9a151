//! Adds the platforms and their parts.
//!
//! A concave object is several platforms. If it only travels, each of them follows the path. In a
//! group, the first piece stands for the object and the others are parts of that piece.

use surefoot::{Motion, PlatformDef, Vec2, World};

use super::Builder;
use crate::Error;
use crate::import::budget::Cost;
use crate::import::convex::bounding_box;
use crate::import::motion::Travel;
use crate::import::movers::{Link, Mover};
use crate::import::source::{Result, in_layer};
use crate::import::terrain::{self, Piece};

impl Builder<'_> {
    pub(super) fn add_movers(&mut self, movers: &[Mover]) -> Result<()> {
        let mut trial = World::new(self.built.scene.config).map_err(Error::new)?;
        // For each mover so far, the platform that its parts are joined to.
        let mut holders: Vec<Option<u32>> = Vec::new();
        for mover in movers {
            let parent = match mover.link {
                Link::Root { .. } => None,
                Link::Part { parent, .. } => holders[parent],
            };
            let first = self.add_mover(mover, parent, &mut trial);
            let first = first.map_err(|error| in_layer(error, &mover.taken.layer.labels.name))?;
            holders.push(first.or(parent));
        }
        Ok(())
    }

    /// Returns the index of the first platform that it became.
    fn add_mover(
        &mut self,
        mover: &Mover,
        parent: Option<u32>,
        trial: &mut World,
    ) -> Result<Option<u32>> {
        let (pieces, zones): (Vec<_>, Vec<_>) =
            self.object_pieces(mover.taken).into_iter().partition(|piece| piece.role.holds());
        self.budget.spend(Cost::Shapes, pieces.len())?;
        let mut first = None;
        for piece in pieces {
            let mut def = self.platform(mover, &piece);
            // A cut may leave a sliver, which is too thin to be turned.
            if mover.is_grouped
                && let Err(error) = trial.add_platform(&def)
            {
                self.notes
                    .add(|| mover.taken.name(), format!("a piece is left out, since its {error}"));
                continue;
            }
            match (&mover.link, first.filter(|_| mover.is_grouped)) {
                (_, Some(first)) => def.parent = Some(terrain::platform(first)),
                (&Link::Part { upright, .. }, None) => {
                    (def.parent, def.upright) =
                        (parent.map(terrain::platform), upright && parent.is_some());
                }
                (Link::Root { travel, rotation }, None) => {
                    self.budget.spend(Cost::Values, first.map_or(0, |_| travel.stops().len()))?;
                    let corner = bounding_box(&piece.outline).position();
                    (def.motion, def.rotation) = (self.motion(travel, corner), *rotation);
                }
            }
            let platforms = &mut self.built.scene.platforms;
            first.get_or_insert(platforms.len() as u32);
            platforms.push(def.into());
        }
        for zone in zones {
            let rect = bounding_box(&zone.outline);
            let centre = [rect.x + rect.w / 2.0, rect.y + rect.h / 2.0].map(f64::from);
            let shift = self.lattice.vector(mover.pose.shift_at((centre[0], centre[1]).into()));
            self.add_piece(zone.moved(shift), mover.taken.tag, first.or(parent))?;
        }
        Ok(first)
    }

    /// A piece where it starts, with no motion yet.
    fn platform(
        &self,
        Mover { taken, pose, is_grouped, .. }: &Mover,
        piece: &Piece,
    ) -> PlatformDef {
        let shift = self.lattice.vector(pose.shift);
        PlatformDef::new(piece.moved(shift).outline, Motion::STILL)
            .with_surface(terrain::surface(piece.one_way))
            .with_pivot(is_grouped.then(|| self.lattice.vector(pose.pivot.to_vec2()) + shift))
            .with_angle(pose.angle as f32)
            // Levels are drawn for platforms that pass each other, and the pieces of one must.
            .with_blocking(false)
            .with_tag(taken.tag)
    }

    /// For a piece that is drawn at `corner`.
    fn motion(&self, travel: &Travel, corner: Vec2) -> Motion {
        let mut stops: Vec<_> = travel.stops().iter().map(|&s| self.lattice.vector(s)).collect();
        stops.dedup();
        match *travel {
            Travel::Velocity(velocity) => Motion::Velocity(self.lattice.vector(velocity)),
            Travel::Path { .. } if stops.len() == 1 => Motion::STILL,
            Travel::Path { speed, mode, timing, .. } => {
                Motion::path(stops[1..].iter().map(|&stop| corner + stop), speed as f32, mode)
                    .with_flow(timing.flow)
                    .with_ease(timing.ease)
                    .with_wait(timing.wait)
            }
        }
    }
}
