//! Ray and shape casts. Up to eight search together, and each lane of the sweep then takes one cast
//! and one thing that it found.

use super::queries::{contact_point, relation};
use super::search::{Finds, Group, Search, rank, thickened};
use crate::api::validate::{self, within};
use crate::collide::{Body, Hull, SweepHit, overlaps, sweep};
use crate::lanes::{Lanes, Mask, Vector, WIDTH};
use crate::store::Aabb;
use crate::{Cast, Error, Filter, Hit, ObstacleKind, Shape, Side, TileCell, Vec2, World};

impl World {
    /// The first thing that a ray or shape meets. Sliding along a surface or leaving it is no hit.
    ///
    /// Queries are not snapped to the grid, and a capsule in one is round at both ends.
    pub fn cast(&self, cast: &Cast, filter: &Filter) -> Result<Option<Hit>, Error> {
        let mut hit = [None];
        self.cast_batch(std::slice::from_ref(cast), filter, &mut hit)?;
        Ok(hit[0])
    }

    /// Many casts, for less than each alone. Each result goes to the same index of `out`, which is
    /// as long as `casts`.
    pub fn cast_batch(
        &self,
        casts: &[Cast],
        filter: &Filter,
        out: &mut [Option<Hit>],
    ) -> Result<(), Error> {
        validate::count("the length of out", out.len(), casts.len(), casts.len())?;
        casts.iter().try_for_each(|cast| self.check_cast(cast))?;
        let search = Search::new(self, filter);
        for (casts, out) in casts.chunks(WIDTH).zip(out.chunks_mut(WIDTH)) {
            cast_eight(&search, self.rules.config.cell_size, casts, out);
            for (cast, hit) in casts.iter().zip(out) {
                if let Some(hit) = hit.as_mut().filter(|it| it.obstacle.key.is(ObstacleKind::Tiles))
                {
                    hit.tile = tile_hit(&search, cast, hit, self.rules.touch.get(0));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn check_cast(&self, cast: &Cast) -> Result<(), Error> {
        let longest = 4.0 * self.rules.range.get(0);
        within("motion.x", cast.motion.x, -longest, longest)?;
        within("motion.y", cast.motion.y, -longest, longest)?;
        self.check_collider(&cast.collider)
    }
}

/// The tile that is most against the part of the shape that touches, to within `reach`.
fn tile_hit(search: &Search, cast: &Cast, hit: &Hit, reach: f32) -> Option<TileCell> {
    let (Cast { collider, motion }, normal) = (cast, hit.normal);
    let (size, side) = (collider.rect.size(), Side::facing(normal));
    let shape = Aabb::new(collider.rect.position() + *motion * hit.time, size);
    let region = if normal.x != 0.0 && normal.y != 0.0 {
        Aabb::new(hit.point - normal * (reach / 2.0), Vec2::ZERO).grown(reach)
    } else {
        // The shape's flat side, where the obstacle's face is. They differ for a start inside.
        let radius = if collider.shape == Shape::Capsule { size.x.min(size.y) / 2.0 } else { 0.0 };
        let (flat, Vec2 { x, y }) = (shape.grown(-radius), hit.point);
        let (low, high) = (flat.position(), flat.far_corner());
        let face = match normal.x == 0.0 {
            true => Aabb { left: low.x.min(x), right: high.x.max(x), top: y, bottom: y },
            false => Aabb { top: low.y.min(y), bottom: high.y.max(y), left: x, right: x },
        };
        face.beside(side, reach)
    };
    search.tile(hit.obstacle, region, normal)
}

/// Eight casts, one in each lane.
struct Casts {
    body: Body,
    motion: Vector,
}

impl Casts {
    #[inline(always)]
    fn new(casts: &[Cast], which: impl Fn(usize) -> usize) -> Self {
        // Rows of eight numbers transpose into lanes.
        let mut rows = [[0.0; WIDTH]; WIDTH];
        for (lane, row) in rows.iter_mut().enumerate() {
            let Cast { collider, motion } = &casts[which(lane)];
            let (rect, round) = (collider.rect, f32::from(collider.shape == Shape::Capsule));
            *row = [rect.x, rect.y, rect.w, rect.h, motion.x, motion.y, round, 0.0];
        }
        let [x, y, w, h, right, down, round, _] = Lanes::transpose(bytemuck::cast(rows));
        let body = Body::player(Vector::new(x, y), Vector::new(w, h), round.is_positive());
        let motion = Vector::new(right, down);
        Self { body: thickened(body.with_round_feet(), motion), motion }
    }
}

fn cast_eight(search: &Search, cell_size: f32, casts: &[Cast], out: &mut [Option<Hit>]) {
    let Casts { body, motion } = Casts::new(casts, |lane| lane.min(casts.len() - 1));
    out.fill(None);

    // A long cast searches a segment at a time, and stops at the first that holds a hit.
    let stride = Lanes::splat(cell_size).max(body.size.x).max(body.size.y);
    let segments = (-(-motion.x.abs().max(motion.y.abs()) / stride).floor()).max(Lanes::ONE);
    let (mut active, mut done) = (Mask::first(casts.len()), Lanes::ZERO);
    while active.any() {
        let (from, to) = (done / segments, (done + Lanes::ONE) / segments);
        let at = |time: Lanes| body.shifted(motion * time).bounds();
        let region = at(from).union(at(to)).grown(Vector::both(Lanes::ONE));

        let mut finds = Finds::NONE;
        let mut meet_obstacles = |finds: &Finds| {
            search.load_obstacles(finds, |group| meet(search, casts, finds, group, out));
        };
        for grid in search.obstacle_grids() {
            grid.query_each(&region, active, |lane, it| finds.push(lane, it, &mut meet_obstacles));
        }
        finds.flush(meet_obstacles);
        if let Some(grid) = search.player_grid() {
            let mut meet_players = |finds: &Finds| {
                search.load_players(finds, |group| meet(search, casts, finds, group, out));
            };
            grid.query_each(&region, active, |lane, it| finds.push(lane, it, &mut meet_players));
            finds.flush(meet_players);
        }

        done += Lanes::ONE;
        active &= done.lt(segments);
        if active.any() {
            let time = |lane| out.get(lane).copied().flatten().map_or(1.0, |hit: Hit| hit.time);
            active &= !Lanes::from_fn(time).lt(to);
        }
    }
}

/// Sweeps each cast against what it found, and keeps its first hit.
#[inline(never)]
fn meet(search: &Search, casts: &[Cast], finds: &Finds, group: Group, out: &mut [Option<Hit>]) {
    let Casts { body, motion } = Casts::new(casts, |lane| finds.queries[lane]);
    let body = group.swollen(&body);
    let (hits, time, normal) = first_contact(group.hull, &body, motion, group.present);
    if hits.none() {
        return;
    }
    let point = contact_point(group.hull, &body, motion * time.only(hits), normal, hits);
    let point = body.position + group.surface_point(point, normal);
    let rank = |it: &Hit| rank(it.time, (it.obstacle, it.player), [it.normal, it.point]);
    for lane in hits.lanes() {
        let Some((obstacle, player)) = search.handles(&group, lane) else { continue };
        let (time, point, normal) = (time.get(lane) + 0.0, point.get(lane), normal.get(lane));
        let (hit, first) = (
            Hit { obstacle, player, time, point, normal, tile: None },
            &mut out[finds.queries[lane]],
        );
        if first.is_none_or(|first| rank(&hit) < rank(&first)) {
            *first = Some(hit);
        }
    }
}

/// The lanes that are hit, when, and the normal. A start inside a solid is a hit at once.
#[inline(always)]
fn first_contact(hull: Hull, body: &Body, motion: Vector, present: Mask) -> (Mask, Lanes, Vector) {
    let contact = sweep(hull, body, motion, present).unwrap_or(SweepHit::NONE);
    let holds = hull.slot.sided.select(hull.slot.face.dot(contact.normal), -contact.normal.y);
    let hits = contact.hits & (hull.slot.solid | holds.is_positive());
    let inside = overlaps(hull, body, hull.slot.solid);
    let normal = if inside.any() {
        inside.select(relation(hull, body, inside).1, contact.normal)
    } else {
        contact.normal
    };
    (hits | inside, contact.time.only(!inside), normal)
}
