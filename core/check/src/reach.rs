//! Everywhere that a body may lawfully have been during a tick.
//!
//! The checker sees only the two ends of a tick, so it bounds what lies between. Each rule that
//! moves a body adds a box of displacements. Which rules apply depends on what is within reach,
//! so the reach grows until it takes in nothing new.

use std::f64::consts::SQRT_2;

use surefoot::{EventKind, ObstacleKind};

use crate::body::Body;
use crate::geometry::{Bounds, Point, point};
use crate::piece::Piece;
use crate::stage::Stage;

/// A reach that still grows after this many rounds (up a long flight of stairs, say) is taken to
/// be the whole world.
const ROUNDS: usize = 32;

/// Displacements from the body's start, by cause.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Its own velocity, at an even pace through the tick.
    own: Bounds,
    /// The longest way that its own velocity can take it.
    length: f64,
    /// Carries and pushes.
    pub forced: Bounds,
    /// Steps, nudges, snaps and the like.
    pub hops: Bounds,
}

impl Reach {
    /// The reach of `body`, and everything within it.
    pub fn find<'a>(body: &Body, stage: &Stage<'a>) -> (Self, Vec<&'a Piece>) {
        let mut reach = Self::among(body, &[], None, stage);
        let (largest, mut known) = (body.before.union(body.after.shifted(-body.moved())), 0);
        for _ in 0..ROUNDS {
            let area = largest.union(body.start() + body.hops) + reach.total();
            // What carried it may have met it only by a motion that its step does not show.
            let area = area.union(body.after + -body.own).union(body.after);
            let near = stage.near(body, area.grown(stage.skin * (1.0 + stage.max_slope)));
            if near.len() <= known {
                return (reach, near);
            }
            known = near.len();
            reach = Self::among(body, &near, None, stage);
        }
        reach.hops = stage.range + stage.range;
        (reach, stage.near(body, stage.range))
    }

    /// The reach of `body` among the pieces `near`, were it not pushed by `except`.
    pub fn among(body: &Body, near: &[&Piece], except: Option<&Piece>, stage: &Stage) -> Self {
        let (mut carry, mut push, mut launch) = (Bounds::ZERO, Bounds::ZERO, Bounds::ZERO);
        let mut escape = Bounds::ZERO;
        let any_moved = near.iter().any(|piece| piece.moved());
        let landed = body.events.contains(&EventKind::Landed);
        for &piece in near {
            let either = Bounds::up_to(piece.step) + Bounds::up_to(piece.carry() - piece.step);
            let rides = body.may_ride(piece, stage);
            if rides {
                carry = carry.union(either);
            }
            if piece.is(ObstacleKind::Crate) && (landed || rides && any_moved) {
                carry = carry.union(stage.unseen_motion(piece));
            }
            if piece.moved() {
                // It may lift the body, which its conveyor then moves.
                carry = carry.union(Bounds::up_to(piece.carry() - piece.step));
            }
            if except.is_none_or(|except| except.id != piece.id) {
                push = push.union(Bounds::up_to(piece.step));
            }
            if !piece.alive[1] {
                // The last step of a crate that was destroyed does not show.
                carry = carry.union(Bounds::up_to(body.moved()));
            }
            if body.jumped() {
                launch = launch.union(either);
            }
            if body.starts_in(piece) {
                let clear = piece.swept() + -body.before;
                escape = escape.union(Bounds::within(clear.extent().x, 0.0));
            }
        }
        let shoved = escape != Bounds::ZERO || body.in_chain || any_moved;
        let nudge = Bounds::within(if shoved { stage.step_height } else { 0.0 }, 0.0);
        let mut reach = Self {
            own: body.own + launch,
            length: (body.own + launch).extent().length(),
            forced: carry + push + escape,
            hops: body.hops + nudge + steps(near, stage),
        };
        reach.deflect(body, near, except, stage);
        reach
    }

    /// Allows for slanted faces and round heads, which turn motion aside.
    fn deflect(&mut self, body: &Body, near: &[&Piece], except: Option<&Piece>, stage: &Stage) {
        let crown = body.before.min.y + body.radius(body.before) + self.total().max.y;
        let on_head = body.round && near.iter().any(|piece| piece.swept().min.y < crown);
        let slanted = near.iter().filter(|piece| piece.slants().next().is_some()).count();
        if slanted == 0 && !on_head {
            return;
        }
        // Walkable ground keeps the horizontal speed, and so lengthens the way.
        let slopes = near.iter().flat_map(|piece| piece.slants()).filter(|normal| normal.y < 0.0);
        let walkable = slopes.map(|n| (n.x / n.y).abs()).filter(|&s| s <= stage.max_slope * 1.01);
        let stretch = 1.0 + walkable.fold(0.0, f64::max);
        self.length *= stretch;
        self.own = Bounds::ZERO.grown(self.length);

        let steps = near.iter().map(|piece| piece.step.length());
        let squeeze = steps.fold(0.0, f64::max);
        // A steep face pushes sideways only, and so by up to √2 times its step.
        let is_steep = |normal: Point| normal.y < 0.0 && normal.x.abs() * 1.01 >= -normal.y;
        let steep = near.iter().any(|piece| piece.moved() && piece.slants().any(is_steep));
        let mut forced =
            self.forced.extent().length() * stretch.max(if steep { SQRT_2 } else { 1.0 });
        if squeeze > 0.0 && near.len() > 1 {
            let rolled = if on_head { body.before.size().length() } else { 0.0 };
            forced = forced.max((squeeze + stage.skin) * leverage(near)) + rolled;
        } else if on_head && except.is_none() && squeeze > 0.0 {
            forced += body.radius(body.before);
        }
        self.forced = Bounds::ZERO.grown(forced.min(stage.range.size().x));
        // A one-way lifts straight up, however steep it is.
        for piece in near.iter().filter(|piece| piece.surface.one_way) {
            let lifts = piece.slants().filter(|n| n.y < 0.0).map(|n| n.dot(piece.step) / n.y);
            self.forced.min.y += lifts.fold(0.0, f64::min);
        }

        let each = stage.skin * (1.0 + stage.max_slope);
        let each = Bounds::within(each, each + stage.snap_distance);
        self.hops = (0..=slanted).fold(self.hops, |hops, _| hops + each);
    }

    pub fn total(&self) -> Bounds {
        self.own + self.forced + self.hops
    }

    /// How far a body that `moved` this much in all may have strayed from the straight line. One
    /// that went as far as its velocity allows had no time for a detour.
    pub fn stray(&self, moved: Point) -> Bounds {
        let rest = self.forced + self.hops;
        let by_own = Bounds::at(moved) + -rest;
        let spare = (self.own.max - by_own.min).min(by_own.max - self.own.min).max(Point::ZERO);
        let least = (moved.length() - rest.extent().length()).max(0.0);
        let ellipse = (self.length.powi(2) - least.powi(2)).max(0.0).sqrt() / 2.0;
        Bounds::within(spare.x.min(ellipse), spare.y.min(ellipse)) + rest + -rest
    }
}

/// Steps up and the snap down. Fixed boxes with one top make one step between them.
fn steps(near: &[&Piece], stage: &Stage) -> Bounds {
    let (level, other): (Vec<&Piece>, _) =
        near.iter().partition(|piece| piece.polygon.is_none() && !piece.moved());
    let mut tops: Vec<f64> = level.iter().map(|piece| piece.bounds.min.y).collect();
    tops.sort_by(f64::total_cmp);
    tops.dedup();
    // One more, so that the reach takes in whatever a first step would meet.
    let count = tops.len() + other.len() + 1;
    Bounds {
        min: point(0.0, -stage.step_height * count as f64),
        max: point(0.0, stage.snap_distance),
    }
}

/// How many times faster than its sides close a wedge can squeeze a body out: two over the sine of
/// the sharpest angle between opposed faces.
fn leverage(near: &[&Piece]) -> f64 {
    let axes = [point(1.0, 0.0), point(-1.0, 0.0), point(0.0, 1.0), point(0.0, -1.0)];
    let mut normals: Vec<Point> = near.iter().flat_map(|p| p.slants()).chain(axes).collect();
    normals.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    normals.dedup();
    let pairs = normals.iter().flat_map(|&a| normals.iter().map(move |&b| (a, b)));
    let sines = pairs.filter(|(a, b)| a.dot(*b) < 0.0).map(|(a, b)| a.cross(b).abs());
    2.0 / sines.filter(|&sine| sine > 1e-12).fold(1.0, f64::min)
}
