//! Giving a player another size or shape.

use super::players::status_of;
use crate::collide::CastFilter;
use crate::lanes::{Mask, Vector};
use crate::moves::{resize, stand};
use crate::store::{Aabb, Key, Status};
use crate::{Collider, Error, Player, PlayerId, Shape, Vec2, World};

impl World {
    /// Gives a player a new standing collider, with the same feet and centre. Where that does not
    /// fit, the player is shifted by as little as makes it fit, but never clear of where it was; if no
    /// such place is free, it is refused. One that was on the ground then gets the ground check. The
    /// dead always fit.
    pub fn set_player_collider(
        &mut self,
        id: PlayerId,
        size: impl Into<Vec2>,
        shape: Shape,
    ) -> Result<(), Error> {
        let (size, player) = (self.check().body_size(size.into())?, self.player(id)?);
        let shrink = player.size - size;
        let wanted = player.position + Vec2::new(self.check().snap(shrink.x / 2.0), shrink.y);
        let (index, lane) = self.locate(id)?;
        if !player.alive {
            self.set_box(index, lane, wanted, size);
        } else if let Err(by) = self.resize_in_place(index, lane, size, shape) {
            let collider = Collider::new([wanted.x, wanted.y, size.x, size.y], shape);
            let Some(place) = self.place_to_grow(&player, &collider) else {
                self.check().position(["position.x", "position.y"], wanted, size)?;
                return Err(self.blocked(wanted, by));
            };
            self.set_box(index, lane, place, size);
        }

        self.release(index, lane);
        let block = &mut self.players.blocks[index];
        block.edit_status(lane, Status::CAPSULE | Status::LOW | Status::MOVE, status_of(shape));
        self.players.move_states[index].standing_size.set(lane, size);
        // Its feet may be past the edge of their support.
        self.with_candidates(index, lane, |candidates, block, active| {
            if (active & block.is(Status::GROUNDED)).any() {
                stand(candidates, block, candidates.rules.snap_distance, active);
            } else {
                block.support.set(lane, Key::NONE);
            }
        });
        self.reindex(index, lane);
        Ok(())
    }

    /// As a crouch does. The error is what is in the way.
    fn resize_in_place(
        &mut self,
        index: usize,
        lane: usize,
        size: Vec2,
        shape: Shape,
    ) -> Result<(), Key> {
        let (size, capsule) = (Vector::splat(size), Mask::splat(shape == Shape::Capsule));
        let (fits, by) = self.with_candidates(index, lane, |candidates, block, active| {
            resize(candidates, block, size, capsule, active)
        });
        if fits.any() { Ok(()) } else { Err(by.get(lane)) }
    }

    /// The nearest free place at which the larger of the two colliders spans the smaller on each axis,
    /// so that nothing is passed through. Feet that spread may also rise up a slope.
    fn place_to_grow(&mut self, player: &Player, new: &Collider) -> Option<Vec2> {
        let (old, size, check) = (player.position, new.rect.size(), self.check());
        let mut places = Aabb::around([old, old + player.size - size]);
        let spread = (size.x - player.size.x).max(0.0) * self.rules.config.max_slope;
        places.top -= check.snap(spread.min(size.y.min(player.size.y) / 2.0));
        let range = Aabb::new(Vec2::ZERO, Vec2::ZERO - size).grown(check.range);
        let place = self.free_spot_among(new, places.intersection(range), f32::MAX, player.mask)?;

        // Nor do its feet go down through a one-way, or spread through the slope of one.
        let (index, lane) = self.players.locate(player.id.index());
        let feet = place.y + size.y;
        let passes_one_way = self.with_candidates(index, lane, |candidates, block, active| {
            let (mut sole, unit) = (block.body(), candidates.rules.unit);
            (sole.position.y, sole.size.y) = (sole.position.y + sole.size.y - unit, unit);
            sole.radius = sole.foot_radius;
            let down = Vector::splat(Vec2::new(0.0, feet - (old.y + player.size.y)));
            let mut hits = candidates.cast(&sole, down, CastFilter::ALL, active).contact.hits;
            for x in [place.x - old.x, place.x + size.x - (old.x + player.size.x)] {
                let spread = Vector::splat(Vec2::new(x, 0.0));
                let met = candidates.cast(&sole.shifted(down), spread, CastFilter::ALL, active);
                hits |= met.contact.hits & met.contact.normal.is_slanted();
            }
            hits.any()
        });
        (!passes_one_way).then_some(place)
    }

    fn set_box(&mut self, index: usize, lane: usize, position: Vec2, size: Vec2) {
        let block = &mut self.players.blocks[index];
        let previous = block.previous.get(lane) + (position - block.position.get(lane));
        block.previous.set(lane, previous);
        block.position.set(lane, position);
        block.size.set(lane, size);
    }
}
