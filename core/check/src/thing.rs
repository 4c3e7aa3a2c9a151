//! Obstacles and players, read from a world as convex shapes with paths.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use surefoot::{
    Event, EventKind, LegKind, Obstacle, ObstacleId, ObstacleKind, Outline, Phase, Player,
    Rotation, Shape, Side, Surface, TickLog, TileMapDef, TileRole, Tuning, World,
};

use crate::geometry::{Bounds, Point, edges, point};
use crate::path::{END, Moment, PLAYERS, Path, clock};
use crate::turn::Turn;
use crate::violation::Subject;

/// A player, an obstacle, or one tile of a map.
pub struct Thing {
    pub id: Subject,
    /// Its bounding box before the tick, and in the real world after it.
    pub bounds: Bounds,
    pub end: Bounds,
    /// Before the tick; `None` for a box.
    pub polygon: Option<Box<Polygon>>,
    pub surface: Surface,
    /// Of a platform: whether it blocks others.
    pub blocking: bool,
    /// Of a part: the root of its group.
    pub root: Option<ObstacleId>,
    /// Of a platform that turned in the tick.
    pub turn: Option<Box<Turn>>,
    pub is_ladder: bool,
    /// Of a tile: its index in the map.
    pub tile: u32,
    pub path: Path,
    swept: OnceLock<Bounds>,
    /// Of a player or a crate.
    pub body: Option<Box<Body>>,
}

#[derive(Clone)]
pub struct Polygon {
    /// From the top-left corner of the bounding box.
    pub corners: Vec<Point>,
    /// Of its slanted faces, pointing out.
    pub normals: Vec<Point>,
}

#[derive(Default)]
pub struct Body {
    /// Before the tick, and after.
    pub alive: [bool; 2],
    pub round: bool,
    /// It is a crate or a solid player.
    pub solid: bool,
    pub mask: u32,
    pub tuning: Tuning,
    /// What it began the tick on, if that can carry it.
    pub support: Option<Subject>,
    /// The same, unless that was teleported.
    pub carrier: Option<Subject>,
    /// The motion that it meant to make by itself.
    pub intent: Point,
    /// A crate's sideways speed from the host.
    pub throw: f64,
    pub passes_one_ways: bool,
    pub events: Vec<Event>,
    /// Which of the log's witnesses is about it.
    pub witness: Option<usize>,
    /// When it ceased to be an obstacle.
    pub death: Option<f64>,
    /// Its legs go back in time, outlast it, or are not numbers; or it has two witnesses.
    pub garbled: bool,
}

impl Body {
    pub fn event(&self, kind: EventKind) -> Option<&Event> {
        self.events.iter().find(|event| event.kind == kind)
    }

    pub fn left_the_world(&self) -> bool {
        self.event(EventKind::LeftWorld).or(self.event(EventKind::CrateLeftWorld)).is_some()
    }
}

impl Thing {
    fn new(id: Subject, outline: &Outline, offset: Point, surface: Surface) -> Self {
        let corners = corners_of(outline);
        let polygon = matches!(outline, Outline::Polygon(_))
            .then(|| Polygon::new(&corners, Bounds::around(&corners).min).into());
        let bounds = Bounds::around(&corners).shifted(offset);
        let path = Path::new(bounds.min);
        Self {
            id,
            bounds,
            end: bounds,
            polygon,
            surface,
            blocking: false,
            root: None,
            turn: None,
            is_ladder: false,
            tile: 0,
            path,
            swept: OnceLock::new(),
            body: None,
        }
    }

    fn obstacle(world: &World, obstacle: &Obstacle) -> Option<Self> {
        let &Obstacle { id, blocking, mask, alive, .. } = obstacle;
        let (outline, surface) = (world.outline(id).ok()?, world.surface(id).ok()?);
        let mut thing = Self::new(Subject::Obstacle(id), &outline, Point::ZERO, surface);
        let root = root_of(world, obstacle);
        thing.root = obstacle.parent.map(|_| root.id);
        thing.blocking = blocking && root.blocking && world.rotation(root.id) == Ok(Rotation::NONE);
        thing.is_ladder = thing.is(ObstacleKind::Ladder);
        thing.surface.one_way |= thing.is_ladder;
        if thing.is(ObstacleKind::Crate) {
            thing.body =
                Some(Body { alive: [alive; 2], solid: true, mask, ..Body::default() }.into());
        }
        Some(thing)
    }

    fn player(world: &World, player: &Player) -> Self {
        let &Player { id, alive, mask, solid, layers, .. } = player;
        let support =
            player.support.map(Subject::Obstacle).or(player.support_player.map(Subject::Player));
        let (round, tuning) = (player.shape == Shape::Capsule, world.tuning(player.tuning));
        let tuning = tuning.unwrap_or_default();
        let body =
            Body { alive: [alive; 2], round, solid, mask, support, tuning, ..Body::default() };
        let thing = Self::new(
            Subject::Player(id),
            &player.rect().into(),
            Point::ZERO,
            Surface::SOLID.with_layers(layers),
        );
        Self { body: Some(body.into()), ..thing }
    }

    /// Notes how the tick left it. False if it is no longer in the world.
    pub fn finish(&mut self, world: &World) -> bool {
        let now = match self.id {
            Subject::Player(id) => world.player(id).map(|it| (it.rect(), it.alive)),
            Subject::Obstacle(id) => world.obstacle(id).map(|it| (it.rect, it.alive)),
        };
        let Ok((rect, alive)) = now else { return false };
        self.end = rect.into();
        if let Some(now) = self.obstacle_id().and_then(|id| world.obstacle(id).ok())
            && let root = root_of(world, &now)
            && (now.angle != now.previous_angle || spins_slowly(world, &root))
            && let Ok(outline) = world.outline(now.id)
        {
            let of_box = || self.bounds.corners().into();
            let before = self.polygon.as_ref().map_or_else(of_box, |it| {
                it.corners.iter().map(|&corner| corner + self.bounds.min).collect()
            });
            self.turn = Some(Turn::new([before, corners_of(&outline)], &root).into());
        }
        match &mut self.body {
            Some(body) => body.alive[1] = alive,
            None => self.path.push(LegKind::Steady, 1.0, self.end.min, self.end.size()),
        }
        true
    }

    pub fn obstacle_id(&self) -> Option<ObstacleId> {
        if let Subject::Obstacle(id) = self.id { Some(id) } else { None }
    }

    pub fn is(&self, kind: ObstacleKind) -> bool {
        self.obstacle_id().is_some_and(|id| id.kind() == kind)
    }

    pub fn is_player(&self) -> bool {
        matches!(self.id, Subject::Player(_))
    }

    pub fn is_solid(&self) -> bool {
        !self.surface.one_way
    }

    pub fn is_solid_body(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.solid)
    }

    /// Whether it has slanted faces at any time.
    pub fn is_polygon(&self) -> bool {
        self.polygon.is_some() || self.turn.is_some()
    }

    /// Whether it is a one-way that holds with a side or its bottom.
    pub fn is_sided(&self) -> bool {
        !self.is_solid() && self.surface.face != Side::Top
    }

    /// Whether it is anything but a one-way that holds with its top.
    pub fn is_solid_or_sided(&self) -> bool {
        self.is_solid() || self.is_sided()
    }

    /// The way out of the side that holds, if it is a one-way.
    pub fn face(&self) -> Point {
        self.surface.face.normal().into()
    }

    /// For anything but a platform that turns.
    pub fn bounds_at(&self, moment: Moment) -> Bounds {
        Bounds::new(self.path.place(moment), self.size_at(moment))
    }

    /// A player's collider may change in its own move.
    pub fn size_at(&self, moment: Moment) -> Point {
        let done = self.path.ending(PLAYERS, moment.time()).last().filter(|_| self.is_player());
        done.map_or(self.size(), |leg| leg.size)
    }

    pub fn size(&self) -> Point {
        self.bounds.size()
    }

    /// How far it moved in the tick.
    pub fn step(&self) -> Point {
        self.end.min - self.bounds.min
    }

    /// When it ceased to be an obstacle, or infinity.
    pub fn death(&self) -> f64 {
        self.body.as_ref().and_then(|body| body.death).unwrap_or(f64::INFINITY)
    }

    /// The box around all of its places in the tick. Its path must be complete.
    pub fn swept(&self) -> Bounds {
        *self.swept.get_or_init(|| {
            let places = self.path.legs.iter().map(|leg| Bounds::new(leg.to, leg.size));
            let turned = self.turn.as_ref().map(|turn| turn.envelope());
            places.chain(turned).fold(self.bounds, Bounds::union)
        })
    }

    /// Whether this body and `other` keep out of each other.
    pub fn meets(&self, other: &Self) -> bool {
        let sees = |one: &Self, other: &Self| {
            (other.body.is_none() || other.is_solid_body())
                && one.body.as_ref().is_some_and(|body| body.mask & other.surface.layers != 0)
        };
        let are_crates = self.is(ObstacleKind::Crate) && other.is(ObstacleKind::Crate);
        self.id != other.id && (are_crates || sees(self, other) || sees(other, self))
    }
}

fn corners_of(outline: &Outline) -> Vec<Point> {
    match outline {
        Outline::Rect(rect) => Bounds::from(*rect).corners().into(),
        Outline::Polygon(corners) => corners.iter().map(|&corner| corner.into()).collect(),
        other => unimplemented!("the checker does not know {other:?}"),
    }
}

/// Whether a root spins by less than its angle shows in `f32`.
fn spins_slowly(world: &World, root: &Obstacle) -> bool {
    root.angle == root.previous_angle
        && matches!(world.rotation(root.id), Ok(Rotation::Spin(degrees)) if degrees != 0.0)
}

fn root_of(world: &World, obstacle: &Obstacle) -> Obstacle {
    let parents = std::iter::successors(Some(*obstacle), |it| world.obstacle(it.parent?).ok());
    parents.last().unwrap_or(*obstacle)
}

impl Polygon {
    /// Its corners are from `origin`.
    pub fn new(corners: &[Point], origin: Point) -> Self {
        let corners: Vec<_> = corners.iter().map(|&corner| corner - origin).collect();
        let winding = edges(&corners).map(|(from, to)| from.cross(to)).sum::<f64>().signum();
        let slanted = edges(&corners).map(|(from, to)| to - from).filter(|edge| edge.is_slanted());
        Self { normals: slanted.map(|edge| edge.normal() * winding).collect(), corners }
    }
}

/// Solids, tiles and ladders; and apart from them, the sensors that kill.
pub fn terrain(world: &World) -> [Vec<Thing>; 2] {
    let (mut things, mut deadly) = (Vec::new(), Vec::new());
    for obstacle in world.obstacles().filter(|it| it.parent.is_none()) {
        if let Ok(map) = world.tile_map(obstacle.id) {
            things.extend(tiles(obstacle.id, &map, TileRole::Solid));
            things
                .extend(ladders(tiles(obstacle.id, &map, TileRole::Ladder).collect(), map.columns));
            deadly.extend(tiles(obstacle.id, &map, TileRole::Deadly));
        } else if world.kills(obstacle.id) == Ok(true) {
            deadly.extend(Thing::obstacle(world, &obstacle));
        } else if matches!(obstacle.id.kind(), ObstacleKind::Solid | ObstacleKind::Ladder) {
            things.extend(Thing::obstacle(world, &obstacle));
        }
    }
    [things, deadly]
}

/// Joins the tiles of each ladder, so that only its top holds.
fn ladders(mut tiles: Vec<Thing>, columns: u32) -> Vec<Thing> {
    tiles.sort_by_key(|it| (it.tile % columns, it.tile));
    let joins = |upper: &Thing, lower: &Thing| {
        let (a, b) = (upper.bounds, lower.bounds);
        (a.min.x, a.max.x, a.max.y, upper.surface) == (b.min.x, b.max.x, b.min.y, lower.surface)
    };
    let whole = |run: &[Thing]| {
        let (top, size) = (&run[0], run[0].bounds.union(run[run.len() - 1].bounds).size());
        let outline = Outline::from([0.0, 0.0, size.x as f32, size.y as f32]);
        Thing {
            tile: top.tile,
            is_ladder: true,
            ..Thing::new(top.id, &outline, top.bounds.min, top.surface)
        }
    };
    tiles.chunk_by(joins).map(whole).collect()
}

fn tiles(id: ObstacleId, map: &TileMapDef, role: TileRole) -> impl Iterator<Item = Thing> {
    let size = Point::from(map.tile_size);
    let full = Outline::from([0.0, 0.0, map.tile_size.x, map.tile_size.y]);
    map.tiles.iter().zip(0..).filter_map(move |(&kind, tile): (_, u32)| {
        let kind = map.kinds.get(usize::from(kind).checked_sub(1)?).filter(|it| it.role == role)?;
        let [column, row] = [tile % map.columns, tile / map.columns].map(f64::from);
        let place = Point::from(map.origin) + point(column * size.x, row * size.y);
        let outline = kind.outline.as_ref().unwrap_or(&full);
        let is_ladder = role == TileRole::Ladder;
        Some(Thing {
            tile,
            is_ladder,
            ..Thing::new(Subject::Obstacle(id), outline, place, kind.surface)
        })
    })
}

/// Platforms, crates and players; and the ladders and deadly sensors that are parts.
pub fn movers(world: &World) -> Vec<Thing> {
    let moves = |it: &Obstacle| match it.id.kind() {
        ObstacleKind::Platform | ObstacleKind::Crate => true,
        ObstacleKind::Sensor => it.parent.is_some() && world.kills(it.id) == Ok(true),
        _ => it.parent.is_some(),
    };
    let obstacles = world.obstacles().filter(moves).filter_map(|it| Thing::obstacle(world, &it));
    obstacles.chain(world.players().map(|player| Thing::player(world, &player))).collect()
}

/// Gives each body its part of the log and of the events.
pub fn follow(movers: &mut [Thing], log: &TickLog, events: &[Event]) {
    let mut bodies: BTreeMap<Subject, _> = movers
        .iter_mut()
        .filter_map(|it| Some((it.id, (it.bounds.size(), &mut it.path, it.body.as_mut()?))))
        .collect();
    for (number, leg) in (1u32..).zip(&log.legs) {
        let Some((size, path, body)) = bodies.get_mut(&leg.body.into()) else { continue };
        // Players move one after another, in the order of the log.
        let share = if leg.phase == Phase::Players {
            f64::from(number) / log.legs.len() as f64
        } else {
            leg.time
        };
        let (time, to) = (clock(leg.phase, share), Point::from(leg.to));
        if !(0.0..=1.0).contains(&leg.time) || time < path.end_time() || !to.length().is_finite() {
            body.garbled = true;
            continue;
        }
        if let LegKind::Resize(new) = leg.kind {
            path.rest_until(time, *size);
            *size = new.into();
        }
        path.push(leg.kind, time, to, *size);
        path.legs.last_mut().into_iter().for_each(|leg| leg.number = number);
    }
    let teleported: BTreeSet<_> = log.teleported.iter().map(|&id| Subject::Obstacle(id)).collect();
    for intent in &log.intents {
        let Some((.., body)) = bodies.get_mut(&intent.body.into()) else { continue };
        (body.intent, body.passes_one_ways) = (intent.motion.into(), intent.passes_one_ways);
        body.throw = intent.throw;
        body.support = body
            .support
            .or(intent.support.map(Subject::Obstacle))
            .or(intent.support_player.map(Subject::Player));
    }
    for (index, witness) in log.witnesses.iter().enumerate() {
        let Some((_, path, body)) = bodies.get_mut(&witness.victim.into()) else { continue };
        let time = clock(witness.phase, witness.time);
        body.garbled |= body.witness.is_some() || time < path.end_time();
        (body.witness, body.death) = (Some(index), Some(time));
    }
    for event in events {
        let subject = event.player.map(Subject::Player).or(event.obstacle.map(Subject::Obstacle));
        if let Some((.., body)) = subject.and_then(|subject| bodies.get_mut(&subject)) {
            body.events.push(*event);
        }
    }
    for (size, path, body) in bodies.into_values() {
        body.carrier = body.support.filter(|support| !teleported.contains(support));
        if !body.alive[0] {
            body.death = Some(f64::NEG_INFINITY);
        } else if body.left_the_world() {
            body.death = Some(path.end_time());
        }
        path.rest_until(body.death.unwrap_or(END), size);
    }
}
