//! "Never through": is there any way from where a body was to where it is?
//!
//! Each obstacle is grown by the body, which leaves a point to find its way among polygons. The
//! straight line nearly always does. Where it does not, a detour must lie within the body's
//! [`Reach`]; the shortest bends only at corners, so a search over those finds one if any exists.

use surefoot::ObstacleKind;

use crate::body::Body;
use crate::geometry::{Bounds, Convex, Face, Point, TOUCH, edges};
use crate::piece::Piece;
use crate::reach::Reach;
use crate::stage::Stage;
use crate::violation::Fault;

/// The search is cubic at worst; with more corners than this it gives the benefit of the doubt.
const MOST_CORNERS: usize = 1024;

/// One body's way through one tick, in displacements from its start.
pub struct Passage<'a> {
    pub body: &'a Body,
    pub reach: Reach,
    pub near: &'a [&'a Piece],
    pub stage: &'a Stage<'a>,
}

/// An obstacle grown by the body, and how deep the way may cut into it.
struct Barrier {
    shape: Convex,
    give: f64,
}

impl Barrier {
    fn blocks(&self, from: Point, to: Point) -> bool {
        self.shape.crossing(from, to, self.give).is_some()
    }
}

impl Passage<'_> {
    pub fn judge(&self) -> Result<(), Fault> {
        let (start, moved) = (self.body.start(), self.body.moved());
        for &piece in self.near {
            let line = start + Bounds::up_to(moved - piece.step);
            if !line.overlaps(piece.bounds) || !piece.alive[1] || self.appeared(piece) {
                continue;
            }
            let passed = match (piece.surface.one_way, piece.moved()) {
                (true, _) => self.fell_through(piece),
                (false, true) => self.passed_mover(piece),
                (false, false) => {
                    self.barrier(piece).blocks(Point::ZERO, moved) && self.walled_off()
                }
            };
            if passed {
                return Err(Fault::Through(piece.id));
            }
        }
        Ok(())
    }

    /// Whether `piece` appeared on the body, or may be one block of tiles with a piece that did.
    fn appeared(&self, piece: &Piece) -> bool {
        let joins = |other: &Piece| {
            let are_boxes = piece.polygon.is_none() && other.polygon.is_none();
            other.id == piece.id && are_boxes && other.bounds.touches(piece.bounds)
        };
        self.body.starts_in(piece)
            || self.near.iter().any(|&other| joins(other) && self.body.starts_in(other))
    }

    fn barrier(&self, piece: &Piece) -> Barrier {
        let inexact = self.body.round || piece.polygon.is_some();
        let resized = self.body.before.size() != self.body.after.size();
        let rounding = if inexact || resized { self.stage.skin } else { 0.0 };
        let shoved_into = piece.is(ObstacleKind::Crate) && self.reach.forced != Bounds::ZERO;
        let graze = if piece.moved() || shoved_into { self.stage.step_height } else { 0.0 };
        let mut shape = self.body.inner_shape();
        if piece.is(ObstacleKind::Crate) && self.may_be_pushed() {
            // The body may have lifted it on the way, by as much as it can sink again in one tick.
            let sunk = self.stage.snap_distance + self.stage.crate_gravity;
            let feet = self.body.start().max.y;
            shape.iter_mut().for_each(|corner| corner.y = (corner.y + sunk).min(feet));
        }
        Barrier { shape: piece.forbids(&shape), give: rounding + graze }
    }

    fn may_be_pushed(&self) -> bool {
        let pushes = |piece: &&Piece| piece.moved() && !self.body.may_ride(piece, self.stage);
        self.near.iter().any(pushes)
    }

    /// Whether what stands still, taken together, leaves no way.
    fn walled_off(&self) -> bool {
        let moved = self.body.moved();
        let (corridor, total) = (self.corridor(), self.reach.total().grown(TOUCH));
        let fixed = |piece: &&&Piece| piece.is_solid() && !piece.moved();
        let walls = self.near.iter().filter(fixed).filter(|piece| !self.appeared(piece));
        let barriers: Vec<_> = walls.map(|piece| self.barrier(piece)).collect();
        let mut stops = corners(&barriers, &corridor);
        stops.retain(|&stop| total.contains(Bounds::at(stop)));
        stops.push(Point::ZERO);
        !connects(moved, stops, &barriers, |stop| stop == Point::ZERO)
    }

    fn corridor(&self) -> Convex {
        Convex::sweep(self.reach.stray(self.body.moved()), self.body.moved())
    }

    /// As seen from `piece`, where the body may have been since the last push that it got from it.
    fn trail(&self, piece: &Piece, others: &Reach) -> Convex {
        let end = Bounds::at(self.body.moved() - piece.step) + -others.total();
        if piece.is(ObstacleKind::Crate) {
            // A crate's own way need not be straight.
            Convex::sweep(end + Bounds::up_to(piece.step), Point::ZERO)
        } else {
            Convex::sweep(end, piece.step)
        }
    }

    /// Seen from the mover, a way must lead back to the start, or to where a push leaves a body:
    /// ahead of the mover or beside its track.
    fn passed_mover(&self, piece: &Piece) -> bool {
        let end = self.body.moved() - piece.step;
        let barrier = self.barrier(piece);
        if !barrier.blocks(Point::ZERO, end) {
            return false;
        }
        let others = Reach::among(self.body, self.near, Some(piece), self.stage);
        let exposed = self.body.before + others.forced + others.hops;
        let mut clear_of = Vec::new();
        if exposed.touches(piece.swept()) {
            let Convex { corners, faces } = &barrier.shape;
            clear_of.extend(faces.iter().filter(|face| face.normal.dot(piece.step) > 0.0));
            clear_of.extend([piece.step.normal(), -piece.step.normal()].map(|normal| {
                let offset = corners.iter().map(|c| c.dot(normal)).fold(f64::MIN, f64::max);
                Face { normal, offset }
            }));
        }
        let give = barrier.give + TOUCH;
        let is_goal =
            |stop| stop == Point::ZERO || clear_of.iter().any(|face| face.gap(stop) >= -give);

        let (trail, barriers) = (self.trail(piece, &others), [barrier]);
        let mut stops = corners(&barriers, &trail);
        stops.extend(&trail.corners);
        stops.extend((trail.gap(Point::ZERO) <= 0.0).then_some(Point::ZERO));
        !connects(end, stops, &barriers, is_goal)
    }

    /// Whether the feet crossed the top of a one-way downward, with neither of its ends in reach.
    fn fell_through(&self, piece: &Piece) -> bool {
        let shape = piece.forbids(&self.body.start().corners());
        let end = self.body.moved() - piece.step;
        let give = if piece.polygon.is_some() { self.stage.skin } else { 0.0 };
        let crossed = shape.crossing(Point::ZERO, end, give).is_some_and(|crossing| {
            crossing.entry.is_some_and(Face::is_upward)
                && !crossing.exit.is_some_and(Face::is_upward)
        });
        let was_in = || piece.forbids(&self.body.before.corners()).gap(Point::ZERO) < -TOUCH;
        if !crossed || was_in() || self.body.drops || self.caught(piece) {
            return false;
        }
        let region = if piece.moved() { self.trail(piece, &self.reach) } else { self.corridor() };
        let top = edges(&shape.corners).zip(&shape.faces).filter(|(_, face)| face.is_upward());
        let mut top: Vec<Point> = top.flat_map(|((from, to), _)| [from, to]).collect();
        top.sort_by(|a, b| a.x.total_cmp(&b.x));
        [top.first(), top.last()].into_iter().flatten().all(|&tip| region.gap(tip) > give)
    }

    /// Whether the body may have been caught between a one-way and something above.
    fn caught(&self, one_way: &Piece) -> bool {
        let forced = self.reach.forced;
        let head = self.body.before.min.y + self.body.radius(self.body.before);
        let lowest = head + (forced + self.reach.hops).max.y;
        let overhead = |piece: &Piece| {
            let underside = piece.bounds.max.y.min(piece.end().max.y);
            let on_slope = one_way.polygon.is_some();
            on_slope || underside <= lowest || piece.slants().any(|normal| normal.y > 0.0)
        };
        let roofed = self.near.iter().any(|piece| !piece.surface.one_way && overhead(piece));
        forced != Bounds::ZERO && (roofed || self.body.in_chain) || self.body.pressed
    }
}

/// The corners of `barriers` that lie in `region`.
fn corners(barriers: &[Barrier], region: &Convex) -> Vec<Point> {
    let all = barriers.iter().flat_map(|barrier| barrier.shape.inner_corners(barrier.give));
    all.filter(|&corner| region.gap(corner) <= 0.0).collect()
}

/// Whether straight lines by way of `stops` lead from `from` to a goal.
fn connects(
    from: Point,
    mut stops: Vec<Point>,
    barriers: &[Barrier],
    is_goal: impl Fn(Point) -> bool,
) -> bool {
    if stops.len() > MOST_CORNERS {
        return true;
    }
    let mut open = vec![from];
    while let Some(here) = open.pop() {
        if is_goal(here) {
            return true;
        }
        let in_sight = |stop: &mut Point| !barriers.iter().any(|b| b.blocks(here, *stop));
        open.extend(stops.extract_if(.., in_sight));
    }
    false
}
