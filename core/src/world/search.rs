//! Finds what a filter lets a query see, and gives it to the kernels eight at a time.

use bytemuck::Zeroable;

use crate::collide::{Body, Faces, Hull, Slot, load_faces};
use crate::lanes::{Lanes, Mask, Vector, WIDTH, Words};
use crate::store::{Aabb, Flags, Grid, Key, Keys, Place, Places, PlayerIndex, Targets, View};
use crate::{
    Collider, Filter, ObstacleId, ObstacleKind, PlayerId, Shape, TileCell, TileRole, Vec2, World,
    limits,
};

/// A ray has this much width across an axis that it runs along, so that it cannot slip through the
/// seam between two tiles. It is far less than a grid unit.
const RAY_WIDTH: Lanes = Lanes::splat(1.0 / 65_536.0);

/// Collects finds until there are eight.
pub(super) struct Finds {
    /// Those past `count` are `Place::NONE`.
    pub places: [Place; WIDTH],
    /// Which of up to eight queries found each.
    pub queries: [usize; WIDTH],
    pub count: usize,
}

impl Finds {
    pub const NONE: Self = Self { places: [Place::NONE; WIDTH], queries: [0; WIDTH], count: 0 };

    #[inline(always)]
    pub fn push(&mut self, query: usize, place: Place, visit: impl FnOnce(&Self)) {
        (self.places[self.count % WIDTH], self.queries[self.count % WIDTH]) = (place, query);
        self.count += 1;
        if self.count == WIDTH {
            self.flush(visit);
        }
    }

    #[inline(always)]
    pub fn flush(&mut self, visit: impl FnOnce(&Self)) {
        if self.count != 0 {
            visit(self);
            *self = Self::NONE;
        }
    }
}

/// Up to eight obstacles or players, as the kernels take them.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub hull: Hull<'a>,
    pub present: Mask,
    pub players: Option<&'a Targets>,
}

impl Group<'_> {
    /// Kernels know no round obstacles. So a capsule player is shrunk to its core, and the query's
    /// shape is swollen by as much, to the right and down.
    #[inline(always)]
    pub fn swollen(&self, body: &Body) -> Body {
        let Some(Targets { radius: more, .. }) = self.players else { return *body };
        let (size, radius) = (body.size + Vector::both(*more + *more), body.radius + *more);
        Body { position: body.position, size, radius, foot_radius: radius }
    }

    /// Turns a point that a kernel found on the hull into the point of the thing itself.
    #[inline(always)]
    pub fn surface_point(&self, point: Vector, normal: Vector) -> Vector {
        let Some(&Targets { radius, .. }) = self.players else { return point };
        point - Vector::both(radius) + normal * radius
    }
}

/// What a query can see.
pub(super) struct Search<'a> {
    world: &'a World,
    filter: &'a Filter,
    view: View<'a>,
    ignored: Key,
    /// There only if the filter takes players.
    index: Option<&'a PlayerIndex>,
    /// The index of the player to leave out.
    ignored_player: u32,
}

impl<'a> Search<'a> {
    #[inline]
    pub fn new(world: &'a World, filter: &'a Filter) -> Self {
        let ignored = filter.ignore.filter(|&id| world.obstacles.id(id.key) == Some(id));
        let ignored_player = filter.ignore_player.filter(|&id| world.locate(id).is_ok());
        let config = &world.rules.config;
        Self {
            world,
            filter,
            view: world.obstacles.view(),
            ignored: ignored.map_or(Key::NONE, |id| id.key),
            index: (filter.players != 0).then(|| world.player_index.get(&world.players, config)),
            ignored_player: ignored_player.map_or(u32::MAX, |id| id.key),
        }
    }

    /// The grids that can hold an obstacle that it sees.
    #[inline]
    pub fn obstacle_grids(&self) -> impl Iterator<Item = &'a Grid> + use<'a> {
        let (obstacles, Filter { terrain, zones, platforms, crates, .. }) =
            (&self.world.obstacles, *self.filter);
        let grids = [
            (&obstacles.terrain.pieces.grid, terrain || zones),
            (&obstacles.terrain.pieces.sensor_grid, zones),
            (&obstacles.ladder_grid, terrain || zones),
            (&obstacles.sensor_grid, zones),
            (&obstacles.platform_grid, platforms),
            (&obstacles.crate_grid, crates),
            (obstacles.recent_grid(), platforms || crates),
        ];
        grids.into_iter().filter(|(grid, is_wanted)| *is_wanted && !grid.is_empty()).map(|it| it.0)
    }

    #[inline]
    pub fn player_grid(&self) -> Option<&'a Grid> {
        self.index.map(|index| &index.grid)
    }

    /// Calls `visit` with all the obstacles that it sees and that touch `region`, some maybe twice.
    #[inline]
    pub fn obstacles(&self, region: Aabb, mut visit: impl FnMut(Group)) {
        gather(self.obstacle_grids(), region, &mut |finds| self.load_obstacles(finds, &mut visit));
    }

    /// Calls `visit` with all the players that it sees and that touch `region`, each once.
    #[inline]
    pub fn players(&self, region: Aabb, mut visit: impl FnMut(&Targets, Mask)) {
        gather(self.player_grid(), region, &mut |finds| self.load_targets(finds, &mut visit));
    }

    /// Both, as groups.
    pub fn things(&self, region: Aabb, mut visit: impl FnMut(Group)) {
        self.obstacles(region, &mut visit);
        gather(self.player_grid(), region, &mut |finds| self.load_players(finds, &mut visit));
    }

    #[inline(always)]
    pub fn load_obstacles(&self, finds: &Finds, visit: impl FnOnce(Group)) {
        let (filter, records) = (self.filter, self.view.records(|lane| finds.places[lane]));
        let is = |kind, wanted: bool| records.word.is(kind) & Mask::splat(wanted);
        let zone = !records.word.lacks(Flags::LADDER | Flags::SENSOR) & Mask::splat(filter.zones);
        let wanted = is(ObstacleKind::Solid, filter.terrain)
            | is(ObstacleKind::Tiles, filter.terrain)
            | is(ObstacleKind::Ladder, filter.terrain)
            | is(ObstacleKind::Platform, filter.platforms)
            | is(ObstacleKind::Crate, filter.crates);
        let mut seen = !(records.layers & Words::splat(filter.mask)).eq(Words::ZERO);
        seen &= !records.key().eq(Keys::splat(self.ignored));
        let flagged = records.word.has(Flags::ONE_WAY);
        let solid = seen & (wanted & !flagged | zone);
        let one_way = seen & wanted & flagged & !zone & Mask::splat(filter.one_ways);
        if (solid | one_way).none() {
            return;
        }

        let mut polygons = None;
        let mut count = 0;
        load_faces(
            &self.view,
            |lane| finds.places[lane],
            records.word,
            |loaded| {
                polygons.get_or_insert_with(<[Faces; limits::CORNERS]>::zeroed)[count] = loaded;
                count += 1;
            },
        );
        let faces = polygons.as_ref().map_or(&[][..], |faces| &faces[..count]);
        let (bounds, word) = (records.bounds, records.word);
        let slot = &mut Slot { bounds, word, solid, one_way, faces: 0..count, ..Slot::default() };
        if self.view.needs_details {
            slot.places = Places::from_fn(|lane| finds.places[lane]);
            slot.find_sides(&self.view);
        }
        visit(Group { hull: Hull { slot, faces }, present: solid | one_way, players: None });
    }

    #[inline(always)]
    fn load_targets(&self, finds: &Finds, visit: impl FnOnce(&Targets, Mask)) {
        let Some(index) = self.index else { return };
        let targets = index.targets(&finds.places);
        let is_ignored = targets.index.eq(Words::splat(self.ignored_player));
        visit(
            &targets,
            Mask::first(finds.count) & targets.are_on(self.filter.players) & !is_ignored,
        );
    }

    #[inline(always)]
    pub fn load_players(&self, finds: &Finds, visit: impl FnOnce(Group)) {
        self.load_targets(finds, |targets, present| {
            let word = Keys::from_words(targets.index | Keys::splat(Key::player(0)).words());
            let mut slot = Slot { word: word.with_no_flags(), solid: present, ..Slot::default() };
            slot.bounds = targets.bounds;
            slot.bounds.min += Vector::both(targets.radius + targets.radius);
            visit(Group {
                hull: Hull { slot: &slot, faces: &[] },
                present,
                players: Some(targets),
            });
        });
    }

    /// Of the tiles of `id` that it sees, the one that `region` overlaps most. A one-way counts only
    /// if the side that holds is toward `normal`.
    pub fn tile(&self, id: ObstacleId, region: Aabb, normal: Vec2) -> Option<TileCell> {
        let Filter { mask, terrain, one_ways, zones, .. } = *self.filter;
        self.world.obstacles.map(id.key)?.most_overlapped(region, |kind, _| {
            let face = kind.surface.face.normal();
            let holds = one_ways && face.x * normal.x + face.y * normal.y > 0.0;
            let stops = !kind.role.is_sensor() && (!kind.surface.one_way || holds);
            let is_seen = zones && kind.role != TileRole::Solid || terrain && stops;
            is_seen && kind.surface.layers & mask != 0
        })
    }

    /// The handle of what is in a lane, in the form that results have.
    #[inline]
    pub fn handles(&self, group: &Group, lane: usize) -> Option<(ObstacleId, Option<PlayerId>)> {
        Some(match group.players {
            Some(targets) => (ObstacleId::NONE, Some(player_in(targets, lane))),
            None => (self.world.obstacles.id(group.hull.slot.key().get(lane))?, None),
        })
    }
}

#[inline(always)]
fn gather<'a>(
    grids: impl IntoIterator<Item = &'a Grid>,
    region: Aabb,
    visit: &mut impl FnMut(&Finds),
) {
    let mut finds = Finds::NONE;
    for grid in grids {
        grid.query(region, |place| finds.push(0, place, &mut *visit));
    }
    finds.flush(visit);
}

#[inline(always)]
pub(super) fn player_in(targets: &Targets, lane: usize) -> PlayerId {
    PlayerId { key: targets.index.get(lane), generation: targets.generation.get(lane) }
}

impl World {
    /// Calls `visit` with the obstacles that `filter` lets through of what touches `region`, some
    /// maybe twice.
    pub(super) fn for_each_hull(
        &self,
        region: Aabb,
        filter: &Filter,
        mut visit: impl FnMut(Hull, Mask),
    ) {
        Search::new(self, filter).obstacles(region, |group| visit(group.hull, group.present));
    }
}

/// As a player would be: with flat feet.
#[inline]
pub(super) fn body_of(Collider { rect, shape }: &Collider) -> Body {
    let capsule = Mask::splat(*shape == Shape::Capsule);
    Body::player(Vector::splat(rect.position()), Vector::splat(rect.size()), capsule)
}

#[inline]
pub(super) fn bounds_of(collider: &Collider) -> Aabb {
    Aabb::new(collider.rect.position(), collider.rect.size())
}

#[inline]
pub(super) fn thickened(mut body: Body, motion: Vector) -> Body {
    let thin = |size: Lanes, motion: Lanes| RAY_WIDTH.only(size.is_zero() & motion.is_zero());
    body.size += Vector::new(thin(body.size.x, motion.x), thin(body.size.y, motion.y));
    body
}

/// Ties between results go to obstacles before players, each by index, and then by geometry.
pub(super) fn rank(
    measure: f32,
    (obstacle, player): (ObstacleId, Option<PlayerId>),
    vectors: [Vec2; 2],
) -> impl PartialOrd {
    (measure, player, obstacle, vectors.map(<[f32; 2]>::from))
}
