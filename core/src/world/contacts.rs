//! What a player touches.

use std::sync::Mutex;

use crate::api::lock;
use crate::collide::{CandidateCache, Candidates, CastFilter, CollisionFilter};
use crate::lanes::{Lanes, Mask, Vector};
use crate::store::{Aabb, Keys, Status};
use crate::{Contact, Contacts, Error, ObstacleId, PlayerId, Side, Vec2, World};

/// Memory that `contacts` reuses: one cache for each thread that has ever been in it at once.
#[derive(Debug, Default)]
pub(crate) struct SpareCaches(Mutex<Vec<CandidateCache>>);

impl Clone for SpareCaches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl World {
    /// What a player touches. A dead one touches nothing.
    pub fn contacts(&self, id: PlayerId) -> Result<Contacts, Error> {
        let (index, lane) = self.locate(id)?;
        let mut cache = lock(&self.spare_caches.0).pop().unwrap_or_default();
        let contacts = self.contacts_of(index, lane, &mut cache);
        lock(&self.spare_caches.0).push(cache);
        Ok(contacts)
    }

    fn contacts_of(&self, index: usize, lane: usize, cache: &mut CandidateCache) -> Contacts {
        let (block, view, rules) =
            (&self.players.blocks[index], self.obstacles.view().with_players(), &self.rules);
        let (body, filter) = (block.body(), CollisionFilter::of_players(block, block.previous));
        let active = Mask::from_bits(1 << lane) & block.is(Status::ALIVE);
        let mut candidates = Candidates::new(rules, &view, cache, filter);
        candidates.expect(body.bounds().grown(Vector::both(rules.touch_below)), active);
        if candidates.slots().is_empty() {
            return Contacts::default();
        }
        let contact = |key: Keys, normal: Vector| {
            let (key, normal, reach) = (key.get(lane), normal.get(lane), rules.touch_below.get(0));
            let (bounds, mask) = (Aabb::of(&body.bounds(), lane), block.mask.get(lane));
            let map = self.obstacles.map(key);
            let tile = map.and_then(|map| map.against(bounds, Side::facing(normal), reach, mask));
            let player = self.players.id(key);
            let obstacle = self.obstacles.id(key).or(player.map(|_| ObstacleId::NONE))?;
            Some(Contact { obstacle, player, normal, tile })
        };

        let grounded = active & block.is(Status::GROUNDED);
        let ground = candidates.ground_at_rest(&body, Lanes::ZERO, block.support, grounded);
        let mut toward = |x: f32, y: f32| {
            let reach = Vector::splat(Vec2::new(x, y)) * rules.touch_below;
            let hit = candidates.cast(&body, reach, CastFilter::SOLIDS, active);
            let (normal, gap) = (hit.contact.normal, hit.contact.gap);
            let touches = gap.le(rules.touch.only(normal.is_slanted()));
            let stops = touches & !hit.contact.is_walkable(rules.max_slope);
            contact(hit.key(), normal).filter(|_| stops.get(lane))
        };
        Contacts {
            ground: contact(ground.key(), ground.normal()),
            ceiling: toward(0.0, -1.0),
            left: toward(-1.0, 0.0),
            right: toward(1.0, 0.0),
        }
    }
}
