//! Casts and distances, against an oracle in `f64`.
//!
//! The oracle has no iteration. The signed distance between two convex shapes is the widest gap
//! between their shadows on any axis, and the best axis joins two corners or stands on an edge;
//! so it tries them all. A cast is judged by the distance of the shape that it sweeps.

use surefoot::{
    Cast, Collider, Config, Filter, Outline, PlayerDef, Rect, Shape, SolidDef, Vec2, World,
};

use crate::generate::{polygon, unit};
use crate::{Dice, Failure, Outcome, ensure};

/// How far, in pixels, a distance or the place where a cast stops may be from the oracle's.
pub const TOLERANCE: f64 = 1.0 / 128.0;

/// How far a point that a query returns may be from where it should: also one step of an `f32` at
/// the edge of the range, each way.
const POINT_TOLERANCE: f64 = 2.0 * TOLERANCE;

const EVERYTHING: Filter = {
    let mut filter = Filter::SOLID;
    filter.players = u32::MAX;
    filter
};

type Point = [f64; 2];

fn widen(vector: Vec2) -> Point {
    [vector.x.into(), vector.y.into()]
}

/// The hull of some points, grown by a radius.
#[derive(Clone)]
struct Rounded {
    points: Vec<Point>,
    radius: f64,
    /// The direction of every slanted edge of the hull.
    edges: Vec<Point>,
}

impl Rounded {
    fn polygon(points: Vec<Point>) -> Self {
        let next = points.iter().cycle().skip(1);
        let edges = points.iter().zip(next).map(|(a, b)| [b[0] - a[0], b[1] - a[1]]).collect();
        Self { points, radius: 0.0, edges }
    }

    fn collider(Collider { rect, shape, .. }: Collider) -> Self {
        let ([x, y], [w, h]) = (widen(rect.position()), widen(rect.size()));
        let radius = if shape == Shape::Capsule { w.min(h) / 2.0 } else { 0.0 };
        let [left, top, right, bottom] = [x + radius, y + radius, x + w - radius, y + h - radius];
        let points = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
        Self { points, radius, edges: Vec::new() }
    }

    fn shifted(&self, by: Point) -> Self {
        let points = self.points.iter().map(|p| [p[0] + by[0], p[1] + by[1]]).collect();
        Self { points, ..self.clone() }
    }

    fn swept(&self, motion: Point) -> Self {
        let mut swept = self.shifted(motion);
        swept.points.extend(&self.points);
        swept.edges.push(motion);
        swept
    }

    /// The gap from `other` to this along `axis`, which has some length.
    fn gap(&self, other: &Self, axis: Point) -> f64 {
        let along = |p: &Point| p[0] * axis[0] + p[1] * axis[1];
        let near = self.points.iter().map(along).fold(f64::MAX, f64::min);
        let far = other.points.iter().map(along).fold(f64::MIN, f64::max);
        (near - far) / along(&axis).sqrt() - self.radius - other.radius
    }

    /// The gap between the two; or, negative, the depth of their overlap.
    fn distance(&self, other: &Self) -> f64 {
        let edges = self.edges.iter().chain(&other.edges).chain(&[[1.0, 0.0], [0.0, 1.0]]);
        let normals = edges.flat_map(|&[x, y]| [[y, -x], [-y, x]]);
        let joins = self
            .points
            .iter()
            .flat_map(|a| other.points.iter().map(|b| [a[0] - b[0], a[1] - b[1]]));
        let axes = normals.chain(joins).filter(|&axis| axis != [0.0, 0.0]);
        axes.map(|axis| self.gap(other, axis)).fold(f64::MIN, f64::max)
    }

    fn has_on_its_edge(&self, point: Vec2) -> bool {
        Self::polygon(vec![widen(point)]).distance(self).abs() <= POINT_TOLERANCE
    }
}

/// One obstacle, and a shape that is cast at it.
#[derive(Debug)]
struct Pair {
    outline: Outline,
    /// How the obstacle fills an outline that is a box.
    shape: Shape,
    cast: Cast,
}

impl Pair {
    fn new(dice: &mut Dice) -> Self {
        let unit = unit(&Config::default());
        let mut length = |most| match dice.int(0..=3) {
            0 => dice.pick(&[16.0, 8.0, 1.0, unit, 1000.0]),
            1 => 1.0 + dice.length(most, 1.0),
            _ => unit + dice.length(most, unit),
        };
        let [w, h, body_w, body_h] = [200.0, 200.0, 40.0, 40.0].map(&mut length);
        let [x, y] =
            [(); 2].map(|()| dice.mostly(0.0, &[30000.0, -30000.0]) + dice.length(64.0, unit));
        let rect = Rect::new(x, y, w, h);
        let corners = polygon(dice, rect, unit);
        let size = dice.mostly([body_w, body_h], &[[0.0, 0.0], [body_w, body_w], [body_w, 0.0]]);

        // A place where a corner of the body's box is on a corner of the obstacle, or nearly.
        let nth = dice.count(corners.len() - 1);
        let (corner, next) = (corners[nth], corners[(nth + 1) % corners.len()]);
        let [aim_x, aim_y] =
            size.map(|size| dice.pick(&[0.0, size]) + dice.mostly(0.0, &[unit, -unit]));
        let aim = corner - Vec2::new(aim_x, aim_y);
        let offset = |dice: &mut Dice| {
            let most = dice.mostly(60.0, &[1.0, 600.0]);
            let [x, y] = [(); 2].map(|()| dice.length(most, unit) * dice.sign());
            Vec2::from(dice.mostly([x, y], &[[x, 0.0], [0.0, y], [x, x]]))
        };
        let away = dice.mostly(None, &[Some(corner - next)]).unwrap_or_else(|| offset(dice));
        let (start, motion) = match dice.int(0..=4) {
            // Over that place, which grazes the corner or runs along a face; or only up to it.
            0 | 1 => (aim + away, away * dice.mostly(-2.0, &[-1.0])),
            // From that place, where it touches.
            2 => (aim, away),
            _ => (aim + away, offset(dice) - away),
        };
        let shape = dice.pick(&[Shape::Box, Shape::Capsule]);
        let collider = Collider::new([start.x, start.y, size[0], size[1]], shape);
        let outline = if dice.one_in(4) { rect.into() } else { Outline::Polygon(corners) };
        Self { outline, shape: Shape::Box, cast: Cast::new(collider, motion) }
    }

    fn obstacle(&self) -> Rounded {
        match &self.outline {
            Outline::Rect(rect) => Rounded::collider(Collider::new(*rect, self.shape)),
            Outline::Polygon(corners) => {
                Rounded::polygon(corners.iter().copied().map(widen).collect())
            }
            other => unreachable!("{other:?} is never generated"),
        }
    }

    fn judge_distance(&self, world: &World) -> Outcome {
        let (shape, obstacle) = (Rounded::collider(self.cast.collider), self.obstacle());
        let distance = shape.distance(&obstacle);
        let mut overlapped = Vec::new();
        world.overlapping_obstacles(&self.cast.collider, &EVERYTHING, &mut overlapped)?;
        let mut players = Vec::new();
        world.overlapping_players(&self.cast.collider, &mut players)?;
        let is_clear = overlapped.is_empty() && players.is_empty();
        let agrees = is_clear == (distance >= 0.0) || distance.abs() <= TOLERANCE;
        ensure!(agrees, "overlap", "{overlapped:?} at a distance of {distance}");

        let closest = world.closest(&self.cast.collider, 4000.0, &EVERYTHING)?;
        let closest = closest.ok_or_else(|| Failure::new("distance", "nothing is in reach"))?;
        let error = (f64::from(closest.distance) - distance).abs();
        ensure!(error <= TOLERANCE, "distance", "{closest:?}, not {distance}");
        let along_normal = shape.gap(&obstacle, widen(closest.normal));
        let separates = is_unit(closest.normal) && distance - along_normal <= POINT_TOLERANCE;
        ensure!(separates, "closest normal", "{closest:?}: the gap that way is {along_normal}");
        let [x, y] = widen(closest.on_shape - closest.on_obstacle);
        let matches = (x.hypot(y) - distance.abs()).abs() <= POINT_TOLERANCE
            && shape.has_on_its_edge(closest.on_shape)
            && obstacle.has_on_its_edge(closest.on_obstacle);
        ensure!(matches, "closest points", "{closest:?}");
        Ok(())
    }

    fn judge_cast(&self, world: &World) -> Outcome {
        let (shape, obstacle) = (Rounded::collider(self.cast.collider), self.obstacle());
        let hit = world.cast(&self.cast, &EVERYTHING)?;
        let mut batch = [None];
        world.cast_batch(&[self.cast], &EVERYTHING, &mut batch)?;
        ensure!(batch == [hit], "cast batch", "{batch:?}, but alone {hit:?}");

        let time = hit.map_or(1.0, |hit| f64::from(hit.time));
        let travel = widen(self.cast.motion).map(|part| part * time);
        let start = shape.distance(&obstacle);
        if start < 0.0 && time == 0.0 {
            return Ok(());
        }
        let depth = -shape.swept(travel).distance(&obstacle);
        ensure!(depth <= TOLERANCE, "late hit", "{hit:?} goes {depth} px into the obstacle");
        let Some(hit) = hit else { return Ok(()) };
        let stopped = shape.shifted(travel);
        let gap = stopped.distance(&obstacle);
        ensure!(gap <= TOLERANCE && time <= 1.0, "early hit", "{hit:?} stops {gap} px short");
        let along_normal = stopped.gap(&obstacle, widen(hit.normal));
        let separates = is_unit(hit.normal) && along_normal >= -POINT_TOLERANCE;
        ensure!(separates, "hit normal", "{hit:?}: the gap that way is {along_normal}");
        let on_both = stopped.has_on_its_edge(hit.point) && obstacle.has_on_its_edge(hit.point);
        ensure!(on_both, "hit point", "{hit:?}");
        Ok(())
    }
}

fn is_unit(normal: Vec2) -> bool {
    (normal.x.hypot(normal.y) - 1.0).abs() < 1e-5
}

/// Makes one pair of shapes, and compares the engine's distance and time of impact with the
/// oracle's. Gives false if the polygon came out flat or concave, and nothing was compared.
pub fn compare(dice: &mut Dice) -> Result<bool, Failure> {
    let mut pair = Pair::new(dice);
    let mut world = World::default();
    let Ok(id) = world.add_solid(&SolidDef::new(pair.outline.clone())) else { return Ok(false) };
    pair.outline = world.outline(id)?;
    let outcome = pair.judge_distance(&world).and_then(|()| pair.judge_cast(&world));
    outcome.map(|()| true).map_err(|failure| failure.given(format!("{pair:?}")))
}

/// The same with a box or capsule player in the obstacle's place.
pub fn compare_with_a_player(dice: &mut Dice) -> Outcome {
    let (mut pair, mut world) = (Pair::new(dice), World::default());
    let Ok(id) = world.add_solid(&SolidDef::new(pair.outline.clone())) else { return Ok(()) };
    let rect = world.obstacle(id)?.rect;
    world.remove_obstacle(id)?;
    (pair.outline, pair.shape) = (rect.into(), dice.pick(&[Shape::Capsule, Shape::Box]));
    world.add_player(
        &PlayerDef::new(rect.position()).with_size(rect.size()).with_shape(pair.shape),
    )?;
    let outcome = pair.judge_distance(&world).and_then(|()| pair.judge_cast(&world));
    outcome.map_err(|failure| failure.given(format!("{pair:?}")))
}

/// The gap between two shapes; or, negative, the depth of their overlap.
pub(crate) fn distance_between(a: Collider, b: Collider) -> f64 {
    Rounded::collider(a).distance(&Rounded::collider(b))
}
