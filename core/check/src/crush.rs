//! "Killed only when crushed": did a body that died have room?
//!
//! Room elsewhere is not enough; it must be where the rules lead. So this follows them. Whatever
//! the body meets bounds it by the face that it met, and the body goes to the nearest place within
//! all such bounds. If it gets there and meets nothing new, it had room. Where the rules leave the
//! outcome open, the death stands.

use surefoot::{ObstacleKind, limits};

use crate::body::Body;
use crate::geometry::{Bounds, Convex, Face, Point, TOUCH, point};
use crate::piece::Piece;
use crate::stage::Stage;
use crate::violation::Subject;

/// One way to fill in what the rules leave open.
#[derive(Clone, Copy)]
pub struct Reading {
    order: Order,
    /// The shares of a crate's step, across and down, that come before the pushes. It may fall, or
    /// be moved by a player, afterwards.
    crates_early: Point,
}

/// Which of the things that a line meets are answered before it is drawn again.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// All of them, in the four passes that the rules name.
    Together,
    Earliest,
    EarliestMover,
}

/// A death is needless only if all of these find room.
pub const READINGS: [Reading; 3] = [
    Reading { order: Order::Together, crates_early: point(1.0, 1.0) },
    Reading { order: Order::EarliestMover, crates_early: point(1.0, 0.0) },
    Reading { order: Order::Earliest, crates_early: Point::ZERO },
];

/// A piece that the body has met, the face that bounds it, and the pass in which it did.
#[derive(Clone, Copy)]
struct Blocker<'a> {
    piece: &'a Piece,
    face: Face,
    pass: usize,
}

/// A body that was crushed, among all that was within its reach.
pub struct Inquest<'a> {
    body: &'a Body,
    everyone: &'a [Body],
    stage: &'a Stage<'a>,
    reading: Reading,
    /// Each piece, and the displacements that it forbids before it moves.
    near: Vec<(&'a Piece, Convex)>,
}

impl<'a> Inquest<'a> {
    pub fn new(
        body: &'a Body,
        everyone: &'a [Body],
        near: &[&'a Piece],
        stage: &'a Stage,
        reading: Reading,
    ) -> Self {
        let (shape, whole) = (body.outer_shape(), body.before.corners());
        let grown = near.iter().map(|&piece| {
            // Against crates a capsule is its whole box.
            let mut forbidden =
                piece.forbids(if piece.is(ObstacleKind::Crate) { &whole } else { &shape });
            for face in forbidden.faces.iter_mut().filter(|face| face.normal.is_slanted()) {
                face.offset += stage.skin;
            }
            (piece, forbidden)
        });
        Self { body, everyone, stage, reading, near: grown.collect() }
    }

    fn pieces(&self) -> impl Iterator<Item = &'a Piece> {
        self.near.iter().map(|near| near.0)
    }

    fn step_of(&self, piece: &Piece) -> Point {
        let Point { x, y } = piece.step;
        let early = self.reading.crates_early;
        if piece.is(ObstacleKind::Crate) {
            point(x * early.x, y.min(y * early.y))
        } else {
            piece.step
        }
    }

    pub fn had_room(&self) -> bool {
        let appeared: Vec<_> = self.pieces().filter(|piece| self.body.starts_in(piece)).collect();
        let pressed = self.pieces().any(|piece| !piece.surface.one_way && piece.moved());
        let supports = self.pieces().filter(|piece| self.body.may_ride(piece, self.stage));
        // A platform that was teleported carries nobody, and looks like any other.
        let mut carries = supports.map(Piece::carry).chain([Point::ZERO]);
        if self.body.is_crate() && self.linked(self.body.before.grown(self.stage.skin), None) {
            return false;
        }
        // Any player of a chain may die, and a later death in it may have made room.
        if self.shares_a_chain_with_a_death() {
            return false;
        }
        match appeared[..] {
            [] if !pressed => true,
            [] => carries.all(|carry| self.survives(carry)),
            [piece] if self.pieces().all(|piece| piece.carry() == Point::ZERO) => {
                self.escapes(piece)
            }
            _ => false,
        }
    }

    /// Whether someone else died among the crates near it, or the things that they meet.
    fn shares_a_chain_with_a_death(&self) -> bool {
        let crates = self.pieces().filter(|piece| piece.is(ObstacleKind::Crate));
        let mut links: Vec<Bounds> = crates.map(Piece::swept).collect();
        // The dead are left where they began, which may be a whole push short of the next link.
        let push = self.pieces().map(|piece| piece.step.length()).fold(0.0, f64::max);
        let is_other = |other: &&Body| other.subject != self.body.subject && other.alive[0];
        let mut rest: Vec<&Body> = self.everyone.iter().filter(is_other).collect();
        let span = |body: &Body| body.before.union(body.after);
        while let Some(link) = links.pop() {
            let link = link.grown(push + self.stage.skin);
            for other in rest.extract_if(.., |other| span(other).touches(link)) {
                if !other.alive[1] {
                    return true;
                }
                links.push(span(other));
            }
        }
        false
    }

    /// Whether the way that the centre rule picks is free. Which tile counts is not visible, so
    /// for tiles both ways must be.
    fn escapes(&self, appeared: &Piece) -> bool {
        let clear = appeared.bounds + -self.body.before;
        let is_free =
            |to| self.met(Point::ZERO, to).all(|(piece, ..)| std::ptr::eq(piece, appeared));
        let is_free = |to| is_free(to) && self.in_range(to);
        if !self.body.is_crate() && -clear.min.y <= self.stage.step_height {
            return is_free(point(0.0, clear.min.y));
        }
        let [left, right] = [clear.min.x, clear.max.x].map(|x| is_free(point(x, 0.0)));
        if appeared.is(ObstacleKind::Tiles) || appeared.polygon.is_some() {
            left && right
        } else if self.body.before.centre().x < appeared.bounds.centre().x {
            left
        } else {
            right
        }
    }

    /// Whether the push leaves room: as it is, or after a step, a nudge or a crate giving way.
    fn survives(&self, carry: Point) -> bool {
        let mut blockers = Vec::new();
        if self.settle(Point::ZERO, carry, None, &mut blockers).is_some() {
            return true;
        }
        if self.body.is_crate() {
            return false;
        }
        let is_short = |hop: Point| hop.length() <= self.stage.step_height;
        let can_hop = |hop| {
            is_short(hop)
                && self
                    .near
                    .iter()
                    .all(|(_, forbidden)| forbidden.crossing(Point::ZERO, hop, 0.0).is_none())
        };
        blockers.iter().any(|&Blocker { piece, face, pass }| {
            let clear = piece.swept() + -(self.body.before + Bounds::up_to(carry));
            let step = point(0.0, clear.min.y);
            // What meets a round head, or overhangs any, is no step.
            let side = self.body.before.size().y - self.body.radius(self.body.before);
            let by_side =
                piece.polygon.is_none() && !self.body.round || -step.y + self.stage.skin < side;
            // What drove the body to the edge still has hold of it after the step.
            let holds = |other: &Blocker| {
                other.pass < pass
                    || other.pass == pass && other.piece.moved() && other.piece.id != piece.id
            };
            let mut earlier = blockers.iter().copied().filter(holds).collect();
            let stays_up = |place: Point| place.y < carry.y;
            let steps = face.normal.y == 0.0
                && by_side
                && piece.slants().all(|n| n.y > 0.0 || n.x.abs() <= -n.y * self.stage.max_slope)
                && can_hop(step)
                && self.settle(step, step + carry, None, &mut earlier).is_some_and(stays_up);
            let is_nudge = |hop| {
                can_hop(hop)
                    && self.met(hop, hop + carry).count() == 0
                    && self.in_range(hop + carry)
            };
            let nudged = face.normal.x == 0.0
                && [clear.min.x, clear.max.x].into_iter().any(|x| is_nudge(point(x, 0.0)));
            steps || nudged || self.gives_way(piece, face, carry)
        })
    }

    /// Whether `piece`, met on its side `face`, is a crate with nothing behind it.
    fn gives_way(&self, piece: &Piece, face: Face, carry: Point) -> bool {
        let loose = self.everyone.iter().find(|body| body.subject == Subject::Obstacle(piece.id));
        let Some(loose) = loose.filter(|_| face.normal.y == 0.0 && !piece.moved()) else {
            return false;
        };
        self.settle(Point::ZERO, carry, Some(piece), &mut Vec::new()).is_some_and(|place| {
            let track = loose.before + Bounds::up_to(face.normal * face.gap(place));
            self.stage.range.contains(track)
                && !self.linked(track.grown(-TOUCH), Some(loose.subject))
                && self.stage.near(loose, track.grown(-TOUCH)).is_empty()
        })
    }

    /// Whether another player or crate is in `area`, and may be a link in a chain of pushes.
    fn linked(&self, area: Bounds, except: Option<Subject>) -> bool {
        self.everyone.iter().any(|other| {
            let counts = other.subject != self.body.subject && Some(other.subject) != except;
            counts && other.alive[0] && other.before.union(other.after).touches(area)
        })
    }

    /// Where the pushes leave a body that sets out `from` for `goal`, if they surely leave room.
    fn settle(
        &self,
        from: Point,
        goal: Point,
        except: Option<&Piece>,
        blockers: &mut Vec<Blocker<'a>>,
    ) -> Option<Point> {
        let order = self.reading.order;
        for pass in 0..if order == Order::Together { 4 } else { 16 } {
            let faces: Vec<Face> = blockers.iter().map(|blocker| blocker.face).collect();
            let place = nearest_outside(goal, &faces)?;
            let counts = |piece: &Piece| except.is_none_or(|except| except.id != piece.id);
            let mut met: Vec<_> = self.met(from, place).filter(|met| counts(met.0)).collect();
            if met.is_empty() {
                return (self.in_range(place) && !self.is_in_doubt(&faces)).then_some(place);
            }
            let turn = |&(piece, _, time): &(&Piece, _, f64)| match order {
                Order::Together => 0.0,
                Order::EarliestMover if !piece.moved() => time + 1.0,
                Order::Earliest | Order::EarliestMover => time,
            };
            let first = met.iter().map(turn).fold(f64::INFINITY, f64::min);
            met.retain(|met| turn(met) == first);
            for (piece, face, _) in met {
                // A one-way may hold or not, and a crate's way may have been bent.
                let bent = piece.is(ObstacleKind::Crate) && piece.step.is_slanted();
                let face = face.filter(|_| piece.is_solid() && !bent)?;
                let offset = face.offset + face.normal.dot(self.step_of(piece));
                blockers.push(Blocker { piece, face: Face { offset, ..face }, pass });
            }
        }
        None
    }

    /// What the body meets on a straight way, as everything moves; by which face, if that is
    /// beyond doubt; and when.
    fn met(&self, from: Point, to: Point) -> impl Iterator<Item = (&'a Piece, Option<Face>, f64)> {
        self.near.iter().filter_map(move |(piece, forbidden)| {
            let to = to - self.step_of(piece);
            let entry = forbidden.crossing(from, to, 0.0)?.entry;
            let nearest = || {
                let faces = forbidden.faces.iter().copied();
                faces.max_by(|a, b| a.gap(from).total_cmp(&b.gap(from)))
            };
            let in_skin = || nearest().filter(|face| face.gap(from) >= -self.stage.skin - TOUCH);
            let face = entry.or_else(in_skin);
            let time = |face: Face| face.gap(from) / (face.gap(from) - face.gap(to));
            let on_a_corner = |face: &Face| {
                let contact = from + (to - from) * time(*face);
                // The flat sides of the outer shape reach a little way round the head.
                let rounded = self.body.radius(self.body.before) / 50.0;
                let margin = self.stage.skin + if face.normal.is_slanted() { 0.0 } else { rounded };
                let skin = |f: &Face| if f.normal.is_slanted() && f != face { margin } else { 0.0 };
                let touched =
                    forbidden.faces.iter().filter(|f| f.gap(contact).abs() < 1e-5 + skin(f));
                touched.filter(|other| other.gap(to) < other.gap(from)).count() > 1
            };
            if piece.surface.one_way && !face.is_some_and(|f| f.is_upward() || on_a_corner(&f)) {
                return None;
            }
            Some((*piece, face.filter(|face| !on_a_corner(face)), entry.map_or(0.0, time)))
        })
    }

    /// A round head's facets cannot tell which way a sharp wedge opens.
    fn is_in_doubt(&self, faces: &[Face]) -> bool {
        let is_sharp = |a: Point, b: Point| a.dot(b) < 0.0 && (1e-9..0.2).contains(&a.cross(b));
        self.body.round && faces.iter().any(|a| faces.iter().any(|b| is_sharp(a.normal, b.normal)))
    }

    fn in_range(&self, place: Point) -> bool {
        Bounds::ZERO.grown(limits::SPEED.into()).contains(Bounds::at(place))
            && self.stage.range.contains(self.body.before.shifted(place))
    }
}

/// The point nearest `goal` that is outside all `faces`: `goal`, or on one face, or where two meet.
fn nearest_outside(goal: Point, faces: &[Face]) -> Option<Point> {
    let on_one = faces.iter().map(|face| goal - face.normal * face.gap(goal));
    let pairs = faces.iter().flat_map(|a| faces.iter().map(move |b| (a, b)));
    let on_two = pairs.filter(|(a, b)| a.normal.cross(b.normal) > 1e-9).map(|(a, b)| {
        let mix = b.normal * a.offset - a.normal * b.offset;
        point(mix.y, -mix.x) * (1.0 / a.normal.cross(b.normal))
    });
    let places = [goal].into_iter().chain(on_one).chain(on_two);
    places
        .filter(|&place| faces.iter().all(|face| face.gap(place) > -TOUCH / 2.0))
        .min_by(|&a, &b| (a - goal).length().total_cmp(&(b - goal).length()))
}
