//! Questions about the world. They use the tick's kernels the other way round: one shape, in all
//! lanes, against eight obstacles. None of them allocates, except to grow an `out` list.

use bytemuck::Zeroable;

use crate::api::validate::{self, within};
use crate::collide::{
    Body, Faces, Hull, Slot, load_faces, nearest_points, overlaps, separation, sweep,
};
use crate::lanes::{Lanes, Mask, Select, Vector, WIDTH, Words};
use crate::store::{Aabb, Flags, Key, Keys, Place, Status, View};
use crate::{
    Cast, Closest, Collider, Error, Filter, Hit, ObstacleId, ObstacleKind, PlayerId, Shape, Vec2,
    World, limits,
};

/// A ray has this much width across an axis that it runs along, so that it cannot slip through the
/// seam between two tiles. It is far less than a grid unit.
const RAY_WIDTH: f32 = 1.0 / 65_536.0;

impl World {
    /// The first obstacle that a ray or shape meets. Sliding along a surface or leaving it is no hit.
    ///
    /// Queries are not snapped to the grid, and a capsule in one is round at both ends.
    pub fn cast(&self, cast: &Cast, filter: &Filter) -> Result<Option<Hit>, Error> {
        self.check_cast(cast)?;
        Ok(self.cast_valid(cast, filter))
    }

    /// Many casts. Each result goes to the same index of `out`, which is as long as `casts`.
    pub fn cast_batch(
        &self,
        casts: &[Cast],
        filter: &Filter,
        out: &mut [Option<Hit>],
    ) -> Result<(), Error> {
        validate::count("the length of out", out.len(), casts.len(), casts.len())?;
        casts.iter().try_for_each(|cast| self.check_cast(cast))?;
        casts.iter().zip(out).for_each(|(cast, out)| *out = self.cast_valid(cast, filter));
        Ok(())
    }

    /// The nearest obstacle within `max_distance` of a shape; or, if the shape is inside any, the
    /// one that it is deepest in, with the shortest way out.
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
        self.for_each_hull(bounds_of(collider).grown(reach), filter, |hull, present| {
            let (distance, normal, on_obstacle) = relation(hull, &body, present);
            for lane in (present & distance.le(Lanes::splat(max_distance))).lanes() {
                let Some(obstacle) = self.obstacles.id(hull.slot.key().get(lane)) else { continue };
                let (distance, normal) = (distance.get(lane), normal.get(lane));
                let on_obstacle = collider.rect.position() + on_obstacle.get(lane);
                let rank = |it: &Closest| {
                    (
                        it.distance,
                        it.obstacle.key,
                        [it.normal, it.on_obstacle].map(<[f32; 2]>::from),
                    )
                };
                let found = Closest {
                    obstacle,
                    distance,
                    normal,
                    on_shape: on_obstacle + normal * distance,
                    on_obstacle,
                };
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
        let body = thickened(body_of(collider).with_round_feet(), Vec2::ZERO);
        out.clear();
        self.for_each_hull(bounds_of(collider), filter, |hull, present| {
            let keys = overlaps(hull, &body, present).lanes().map(|lane| hull.slot.key().get(lane));
            out.extend(keys.filter_map(|key| self.obstacles.id(key)));
        });
        out.sort_unstable();
        out.dedup();
        Ok(())
    }

    /// Fills `out` with the living players that a shape overlaps, by index. It looks at every
    /// player, eight at a time.
    pub fn overlapping_players(
        &self,
        collider: &Collider,
        out: &mut Vec<PlayerId>,
    ) -> Result<(), Error> {
        self.check_collider(collider)?;
        let shape = body_of(collider);
        out.clear();
        for block in &self.players.blocks {
            // Both are boxes swollen by a radius, so it comes down to the gap between the boxes.
            let (player, offset) = (block.body(), block.position - shape.position);
            let radii = player.radius + shape.radius;
            let gap = (offset - shape.size).max(-offset - player.size) + Vector::both(radii);
            let outside = gap.max(Vector::ZERO);
            let inside = gap.x.max(gap.y).is_negative() | outside.dot(outside).lt(radii * radii);
            let indices =
                (inside & block.is(Status::ALIVE)).lanes().map(|lane| block.index.get(lane));
            out.extend(indices.map(|key| PlayerId {
                key,
                generation: self.players.arena.entries[key as usize].generation,
            }));
        }
        out.sort_unstable();
        Ok(())
    }

    pub(super) fn check_collider(&self, Collider { rect, .. }: &Collider) -> Result<(), Error> {
        let range = self.check().range;
        within("x", rect.x, -2.0 * range, 2.0 * range)?;
        within("y", rect.y, -2.0 * range, 2.0 * range)?;
        within("width", rect.w, 0.0, 4.0 * range)?;
        within("height", rect.h, 0.0, 4.0 * range).map(drop)
    }

    fn check_cast(&self, cast: &Cast) -> Result<(), Error> {
        let longest = 4.0 * self.check().range;
        within("motion.x", cast.motion.x, -longest, longest)?;
        within("motion.y", cast.motion.y, -longest, longest)?;
        self.check_collider(&cast.collider)
    }

    fn cast_valid(&self, cast: &Cast, filter: &Filter) -> Option<Hit> {
        let body = thickened(body_of(&cast.collider).with_round_feet(), cast.motion);
        let (bounds, motion) = (bounds_of(&cast.collider), Vector::splat(cast.motion));
        let mut first = None::<Hit>;

        // A long cast searches a segment at a time, and stops at the first that holds a hit.
        let stride =
            self.rules.config.cell_size.max(cast.collider.rect.w).max(cast.collider.rect.h);
        let segments = (cast.motion.x.abs().max(cast.motion.y.abs()) / stride).ceil().max(1.0);
        for segment in 0..segments as u32 {
            let [from, to] = [segment, segment + 1].map(|count| count as f32 / segments);
            let region = bounds.shifted(cast.motion * from).union(bounds.shifted(cast.motion * to));
            self.for_each_hull(region.grown(1.0), filter, |hull, present| {
                let (hits, time, normal) = first_contact(hull, &body, motion, present);
                if hits.none() {
                    return;
                }
                let point = contact_point(hull, &body, motion * time.only(hits), normal, hits);
                for lane in hits.lanes() {
                    let Some(obstacle) = self.obstacles.id(hull.slot.key().get(lane)) else {
                        continue;
                    };
                    let point = cast.collider.rect.position() + point.get(lane);
                    let hit = Hit {
                        obstacle,
                        time: time.get(lane) + 0.0,
                        point,
                        normal: normal.get(lane),
                    };
                    let rank = |it: &Hit| {
                        (it.time, it.obstacle.key, [it.normal, it.point].map(<[f32; 2]>::from))
                    };
                    if first.is_none_or(|first| rank(&hit) < rank(&first)) {
                        first = Some(hit);
                    }
                }
            });
            if first.is_some_and(|hit| hit.time < to) {
                break;
            }
        }
        first
    }

    /// Calls `visit` with all that `filter` lets through of what touches `region`, maybe twice.
    pub(super) fn for_each_hull(
        &self,
        region: Aabb,
        filter: &Filter,
        mut visit: impl FnMut(Hull, Mask),
    ) {
        let view = self.obstacles.view();
        let ignored = filter.ignore.filter(|&id| self.obstacles.id(id.key) == Some(id));
        let mut flush = |places: &mut [Place; WIDTH]| {
            with_hull(
                &view,
                std::mem::replace(places, [Place::NONE; WIDTH]),
                filter,
                ignored,
                &mut visit,
            );
        };
        let (mut places, mut count) = ([Place::NONE; WIDTH], 0);
        view.query(region, |place| {
            places[count % WIDTH] = place;
            count += 1;
            if count % WIDTH == 0 {
                flush(&mut places);
            }
        });
        if count % WIDTH != 0 {
            flush(&mut places);
        }
    }
}

fn with_hull(
    view: &View,
    places: [Place; WIDTH],
    filter: &Filter,
    ignored: Option<ObstacleId>,
    visit: &mut impl FnMut(Hull, Mask),
) {
    let records = view.records(|lane| places[lane]);
    let is = |kind, wanted: bool| records.word.is(kind) & Mask::splat(wanted);
    let zone = is(ObstacleKind::Ladder, filter.zones) | is(ObstacleKind::Sensor, filter.zones);
    let wanted = is(ObstacleKind::Solid, filter.terrain)
        | is(ObstacleKind::Tiles, filter.terrain)
        | is(ObstacleKind::Ladder, filter.terrain)
        | is(ObstacleKind::Platform, filter.platforms)
        | is(ObstacleKind::Crate, filter.crates);
    let mut seen = !(records.layers & Words::splat(filter.mask)).eq(Words::ZERO);
    seen &= !records.key().eq(Keys::splat(ignored.map_or(Key::NONE, |id| id.key)));
    let flagged = records.word.has(Flags::ONE_WAY);
    let solid = seen & (wanted & !flagged | zone);
    let one_way = seen & wanted & flagged & !zone & Mask::splat(filter.one_ways);
    if (solid | one_way).none() {
        return;
    }

    let (mut faces, mut count) = ([Faces::zeroed(); limits::CORNERS], 0);
    load_faces(
        view,
        |lane| places[lane],
        records.word,
        |loaded| {
            faces[count] = loaded;
            count += 1;
        },
    );
    let slot = Slot {
        places: bytemuck::cast(places),
        bounds: records.bounds,
        moved: Vector::ZERO,
        word: records.word,
        solid,
        one_way,
        faces: 0..count,
    };
    visit(Hull { slot: &slot, faces: &faces[..count] }, solid | one_way);
}

/// As a player would be: with flat feet.
pub(super) fn body_of(Collider { rect, shape }: &Collider) -> Body {
    let capsule = Mask::splat(*shape == Shape::Capsule);
    Body::player(Vector::splat(rect.position()), Vector::splat(rect.size()), capsule)
}

pub(super) fn bounds_of(collider: &Collider) -> Aabb {
    Aabb::new(collider.rect.position(), collider.rect.size())
}

fn thickened(mut body: Body, motion: Vec2) -> Body {
    let thin = |size: Lanes, motion: f32| {
        Lanes::splat(RAY_WIDTH).only(size.is_zero() & Mask::splat(motion == 0.0))
    };
    body.size += Vector::new(thin(body.size.x, motion.x), thin(body.size.y, motion.y));
    body
}

/// The lanes that are hit, when, and the normal. A start inside a solid is a hit at once.
fn first_contact(hull: Hull, body: &Body, motion: Vector, present: Mask) -> (Mask, Lanes, Vector) {
    let contact = sweep(hull, body, motion, present).unwrap_or(crate::collide::SweepHit::NONE);
    let hits = contact.hits & (hull.slot.solid | contact.normal.y.is_negative());
    let inside = overlaps(hull, body, hull.slot.solid);
    let normal = if inside.any() {
        inside.select(relation(hull, body, inside).1, contact.normal)
    } else {
        contact.normal
    };
    (hits | inside, contact.time.only(!inside), normal)
}

/// The signed distance, the normal, and the point of the obstacle, from the body's position.
fn relation(hull: Hull, body: &Body, present: Mask) -> (Lanes, Vector, Vector) {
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
fn contact_point(hull: Hull, body: &Body, shift: Vector, normal: Vector, active: Mask) -> Vector {
    const BACK_OFF: Lanes = Lanes::splat(1.0 / 16.0);
    nearest_points(hull, body, shift + normal * BACK_OFF, active).on_obstacle
}
