//! Overlaps and distances. They use the tick's kernels the other way round: one shape, in all
//! lanes, against eight obstacles. None of them allocates, except to grow an `out` list.

use super::search::{Search, body_of, bounds_of, player_in, rank, thickened};
use crate::api::validate::within;
use crate::collide::{Body, Hull, nearest_points, overlaps, separation};
use crate::lanes::{Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::{Closest, Collider, Error, Filter, ObstacleId, PlayerId, World};

impl World {
    /// The nearest thing within `max_distance` of a shape; or, if the shape is inside any, the one
    /// that it is deepest in, with the shortest way out.
    pub fn closest(
        &self,
        collider: &Collider,
        max_distance: f32,
        filter: &Filter,
    ) -> Result<Option<Closest>, Error> {
        self.check_collider(collider)?;
        within("max_distance", max_distance, 0.0, f32::MAX)?;
        let (body, mut best) = (body_of(collider).with_round_feet(), None::<Closest>);
        let reach = max_distance.min(4.0 * self.check().range) + self.check().unit;
        let rank =
            |it: &Closest| rank(it.distance, (it.obstacle, it.player), [it.normal, it.on_obstacle]);
        let search = Search::new(self, filter);
        search.things(bounds_of(collider).grown(reach), |group| {
            let (distance, normal, point) =
                relation(group.hull, &group.swollen(&body), group.present);
            let point = body.position + group.surface_point(point, normal);
            for lane in (group.present & distance.le(Lanes::splat(max_distance))).lanes() {
                let Some((obstacle, player)) = search.handles(&group, lane) else { continue };
                let (distance, normal, on_obstacle) =
                    (distance.get(lane), normal.get(lane), point.get(lane));
                let on_shape = on_obstacle + normal * distance;
                let found = Closest { obstacle, player, distance, normal, on_shape, on_obstacle };
                if best.is_none_or(|best| rank(&found) < rank(&best)) {
                    best = Some(found);
                }
            }
        });
        Ok(best)
    }

    /// Fills `out` with the obstacles that a shape overlaps, by kind and index.
    pub fn overlapping_obstacles(
        &self,
        collider: &Collider,
        filter: &Filter,
        out: &mut Vec<ObstacleId>,
    ) -> Result<(), Error> {
        self.check_collider(collider)?;
        out.clear();
        Search::new(self, &Filter { players: 0, ..*filter }).list_obstacles(collider, out);
        Ok(())
    }

    /// Fills `out` with the living players, on any layer, that a shape overlaps, by index.
    pub fn overlapping_players(
        &self,
        collider: &Collider,
        out: &mut Vec<PlayerId>,
    ) -> Result<(), Error> {
        self.overlapping_players_with(collider, &Filter::PLAYERS, out)
    }

    /// The same for only the players that `filter` sees.
    pub fn overlapping_players_with(
        &self,
        collider: &Collider,
        filter: &Filter,
        out: &mut Vec<PlayerId>,
    ) -> Result<(), Error> {
        self.check_collider(collider)?;
        out.clear();
        Search::new(self, filter).list_players(collider, None, out);
        Ok(())
    }

    #[inline]
    pub(super) fn check_collider(&self, Collider { rect, .. }: &Collider) -> Result<(), Error> {
        let range = self.rules.range.get(0);
        within("x", rect.x, -2.0 * range, 2.0 * range)?;
        within("y", rect.y, -2.0 * range, 2.0 * range)?;
        within("width", rect.w, 0.0, 4.0 * range)?;
        within("height", rect.h, 0.0, 4.0 * range).map(drop)
    }
}

impl Search<'_> {
    /// Appends the obstacles that a shape overlaps, in order.
    pub fn list_obstacles(&self, collider: &Collider, out: &mut Vec<ObstacleId>) {
        let (body, first) =
            (thickened(body_of(collider).with_round_feet(), Vector::ZERO), out.len());
        self.obstacles(bounds_of(collider), |group| {
            let lanes = overlaps(group.hull, &body, group.present).lanes();
            out.extend(lanes.filter_map(|lane| Some(self.handles(&group, lane)?.0)));
        });
        out[first..].sort_unstable_by_key(|id| id.key);
        // A tile map has many pieces, and a mover that was edited is in two grids.
        let mut kept = first;
        for at in first..out.len() {
            out[kept] = out[at];
            kept += usize::from(kept == first || out[kept - 1] != out[at]);
        }
        out.truncate(kept);
    }

    /// Appends the players that a shape overlaps, in order, but for `own`.
    pub fn list_players(
        &self,
        collider: &Collider,
        own: Option<PlayerId>,
        out: &mut Vec<PlayerId>,
    ) {
        let (shape, first) = (body_of(collider), out.len());
        let own = Words::splat(own.map_or(u32::MAX, |id| id.key));
        self.players(bounds_of(collider), |targets, present| {
            // Both are boxes swollen by a radius, so it comes down to the gap between the boxes.
            let (bounds, radii) = (&targets.bounds, targets.radius + shape.radius);
            let (offset, size) = (bounds.min - shape.position, bounds.max - bounds.min);
            let gap = (offset - shape.size).max(-offset - size) + Vector::both(radii);
            let outside = gap.max(Vector::ZERO);
            let inside = gap.x.max(gap.y).is_negative() | outside.dot(outside).lt(radii * radii);
            out.reserve(WIDTH);
            for lane in (inside & present & !targets.index.eq(own)).lanes() {
                out.push(player_in(targets, lane));
            }
        });
        sort_players(&mut out[first..]);
    }
}

/// No two have the same index. So in a short list each one's place is the count of lesser indices,
/// which lanes find without a branch.
fn sort_players(ids: &mut [PlayerId]) {
    const SHORT: usize = 16 * WIDTH;
    if !(WIDTH..=SHORT).contains(&ids.len()) {
        return ids.sort_unstable_by_key(|id| id.key);
    }
    let (mut indices, mut generations) = ([0; SHORT], [0; SHORT]);
    for (at, id) in ids.iter().enumerate() {
        (indices[at], generations[at]) = (id.key, id.generation);
    }
    let count = ids.len();
    for first in (0..count).step_by(WIDTH) {
        let ours: Words = Words::from_fn(|lane| indices[first + lane]);
        // A true lane is −1.
        let tally = |sum: Words, &other: &u32| sum - bytemuck::cast(Words::splat(other).lt(ours));
        let places = indices[..count].iter().fold(Words::ZERO, tally);
        for (lane, at) in (first..count).take(WIDTH).enumerate() {
            ids[places.get(lane) as usize] =
                PlayerId { key: indices[at], generation: generations[at] };
        }
    }
}

/// The signed distance, the normal, and the point of the obstacle, from the body's position.
pub(super) fn relation(hull: Hull, body: &Body, present: Mask) -> (Lanes, Vector, Vector) {
    let (mut gap, mut normal) = separation(hull, &body.core(), present);
    let apart = present & gap.is_positive();
    let nearest = nearest_points(hull, body, Vector::ZERO, apart);
    let mut on_obstacle = nearest.on_obstacle;
    gap.update(apart, nearest.distance);
    normal.update(apart, nearest.normal);
    if (present & !apart).any() {
        let way_out = normal * (body.radius - gap);
        on_obstacle.update(!apart, contact_point(hull, body, way_out, normal, present & !apart));
    }
    (gap - body.radius, normal, on_obstacle)
}

/// Where the body, moved by `shift`, touches the obstacle. GJK needs a gap, so it backs off a little.
pub(super) fn contact_point(
    hull: Hull,
    body: &Body,
    shift: Vector,
    normal: Vector,
    active: Mask,
) -> Vector {
    const BACK_OFF: Lanes = Lanes::splat(1.0 / 16.0);
    nearest_points(hull, body, shift + normal * BACK_OFF, active).on_obstacle
}
