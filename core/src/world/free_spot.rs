//! The search for a place where a player fits.
//!
//! It is best-first. A place that is inside an obstacle is replaced by the ways out of it, one for
//! each side, and the nearest place so far is tried next. Among boxes that finds the very nearest.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::search::{body_of, bounds_of};
use crate::api::validate::within;
use crate::collide::{Hull, floor_of, overlaps};
use crate::lanes::{Lanes, Vector};
use crate::store::{Aabb, Key};
use crate::{Collider, Error, Filter, Vec2, World};

/// The search gives up after trying this many places.
const MAX_TRIES: usize = 4096;

impl World {
    /// The nearest position, within `max_distance`, at which a player with this collider and mask
    /// can be added. Among polygons it is a near one, not always the nearest. The search gives up
    /// after 4,096 places, which only a maze of hundreds of obstacles takes.
    pub fn nearest_free_spot(
        &self,
        collider: &Collider,
        max_distance: f32,
        mask: u32,
    ) -> Result<Option<Vec2>, Error> {
        self.check_collider(collider)?;
        within("max_distance", max_distance, 0.0, f32::MAX)?;
        let check = self.check();
        let size = check.body_size(collider.rect.size())?;
        let rect = [check.snap(collider.rect.x), check.snap(collider.rect.y), size.x, size.y];
        let range = Aabb::new(Vec2::ZERO, Vec2::ZERO - size).grown(check.range);
        Ok(self.free_spot_among(&Collider::new(rect, collider.shape), range, max_distance, mask))
    }

    /// The same for a collider that is on the grid, among these `places` of its top-left corner.
    pub(super) fn free_spot_among(
        &self,
        collider: &Collider,
        places: Aabb,
        max_distance: f32,
        mask: u32,
    ) -> Option<Vec2> {
        let (check, wanted, size) = (self.check(), collider.rect.position(), collider.rect.size());
        if places.left > places.right || places.top > places.bottom {
            return None;
        }
        let in_range = |at: Vec2| {
            Vec2::new(at.x.clamp(places.left, places.right), at.y.clamp(places.top, places.bottom))
        };

        // Distances are never negative, so their bits sort as they do. Ties go up, then left.
        let entry = |at: Vec2| {
            let [x, y] = [at.x - wanted.x, at.y - wanted.y].map(f64::from);
            let units = |length: f32| (length / check.unit) as i32;
            Reverse(((x * x + y * y).sqrt().to_bits(), units(at.y), units(at.x)))
        };
        let mut queue = BinaryHeap::from([entry(in_range(wanted))]);
        let mut seen = BTreeSet::new();
        while let Some(Reverse((distance, y, x))) = queue.pop() {
            if f64::from_bits(distance) > f64::from(max_distance) || seen.len() == MAX_TRIES {
                break;
            }
            if seen.insert((x, y)) {
                let at = Vec2::new(x as f32, y as f32) * check.unit;
                let tried = Collider::new([at.x, at.y, size.x, size.y], collider.shape);
                let mut free = true;
                self.for_each_way_out(&tried, mask, |shift| {
                    free = false;
                    queue.push(entry(in_range(at + shift)));
                });
                if free {
                    return Some(at);
                }
            }
        }
        None
    }

    /// The least key among the solids that a player is inside: with its flat feet, or round ones.
    pub(crate) fn obstruction(
        &self,
        collider: &Collider,
        mask: u32,
        round_feet: bool,
    ) -> Option<Key> {
        self.least_overlapped(collider, &Filter { mask, ..Filter::SOLID }, round_feet)
    }

    pub(crate) fn least_overlapped(
        &self,
        collider: &Collider,
        filter: &Filter,
        round_feet: bool,
    ) -> Option<Key> {
        let body = if round_feet { body_of(collider).with_round_feet() } else { body_of(collider) };
        let mut least = Key::NONE;
        self.for_each_hull(bounds_of(collider), filter, |hull, present| {
            let keys = overlaps(hull, &body, present).lanes().map(|lane| hull.slot.key().get(lane));
            least = keys.fold(least, Key::min);
        });
        (least.is_some()).then_some(least)
    }

    /// Where a capsule stands whose round end fits, but whose feet do not: straight above, on a
    /// slope; else wherever is nearest.
    pub(super) fn stance_near(&self, collider: &Collider, mask: u32) -> Option<Vec2> {
        let (body, radius) = (body_of(collider), collider.rect.w.min(collider.rect.h) / 2.0);
        let mut lift = 0.0f32;
        self.for_each_hull(
            bounds_of(collider),
            &Filter { mask, ..Filter::SOLID },
            |hull, present| {
                let floor = floor_of(hull, &body);
                let rest = self.rules.rest(floor.drop, floor.gradient.is_zero());
                lift = overlaps(hull, &body, present)
                    .lanes()
                    .fold(lift, |lift, lane| lift.max(-rest.get(lane)));
            },
        );
        let above = collider.rect.position() - Vec2::new(0.0, lift);
        let raised = Collider { rect: collider.rect.at(above), ..*collider };
        let near =
            (lift <= radius).then(|| self.nearest_free_spot(&raised, 0.0, mask).ok()?).flatten();
        near.or_else(|| self.nearest_free_spot(collider, 2.0 * radius, mask).ok()?)
    }

    fn for_each_way_out(&self, collider: &Collider, mask: u32, mut way_out: impl FnMut(Vec2)) {
        let body = body_of(collider);
        self.for_each_hull(
            bounds_of(collider),
            &Filter { mask, ..Filter::SOLID },
            |hull: Hull, present| {
                let (inside, gaps) = (overlaps(hull, &body, present), hull.gaps(&body));
                let mut offer = |shift: Vector, exists| {
                    (inside & exists).lanes().for_each(|lane| way_out(shift.get(lane)))
                };
                for gap in [gaps.min, gaps.max] {
                    offer(Vector::horizontal(gap.x), inside);
                    offer(Vector::vertical(gap.y), inside);
                }
                for face in hull.faces {
                    let (normal, depth) = (
                        face.normal(),
                        -face.distance(&body, body.position - hull.slot.bounds.min),
                    );
                    let along_axis = |part: Lanes| depth / part;
                    let shifts = [
                        normal * depth,
                        Vector::horizontal(along_axis(normal.x)),
                        Vector::vertical(along_axis(normal.y)),
                    ];
                    for shift in shifts {
                        offer(self.rules.round_clear(shift, normal), face.exists());
                    }
                }
            },
        );
    }
}
