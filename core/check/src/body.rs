//! What a player or crate did in one tick, and what it could have done under its own power.

use std::collections::HashMap;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use surefoot::{
    Buttons, Event, EventKind, Input, ObstacleId, ObstacleKind, Player, Shape, State, Tuning, World,
};

use crate::geometry::{Bounds, Convex, Point, TOUCH, point};
use crate::piece::Piece;
use crate::stage::Stage;
use crate::violation::Subject;

/// How deep a corner may be in a round head from the rounding of `f32` alone: a 64th of a unit.
const ROUND_CORNER: f64 = 1.0 / 16_384.0;

/// How many slanted faces stand for a round corner.
const FACETS: u32 = 7;

/// A tick's events, by whom they happened to.
pub struct Reports(HashMap<Subject, Vec<EventKind>>);

impl Reports {
    pub fn new(events: &[Event]) -> Self {
        let mut kinds = HashMap::<_, Vec<_>>::new();
        for event in events {
            let subject = event.player.map(Subject::Player);
            if let Some(subject) = subject.or(event.obstacle.map(Subject::Obstacle)) {
                kinds.entry(subject).or_default().push(event.kind);
            }
        }
        Self(kinds)
    }

    pub fn of(&self, subject: Subject) -> Vec<EventKind> {
        self.0.get(&subject).cloned().unwrap_or_default()
    }
}

/// A player before the tick.
pub struct PlayerStart {
    pub player: Player,
    input: Input,
    tuning: Tuning,
    /// It jumped in the tick before.
    took_off: bool,
}

impl PlayerStart {
    /// `earlier` are the events of the tick before.
    pub fn new(world: &World, player: Player, earlier: &Reports) -> Self {
        let input = world.input(player.id).unwrap_or_default();
        let took_off = earlier.of(Subject::Player(player.id)).contains(&EventKind::Jumped);
        Self { player, input, tuning: world.tuning(player.tuning).unwrap_or_default(), took_off }
    }

    pub fn push_speed(&self) -> f64 {
        self.tuning.push_speed.unwrap_or(0.0).into()
    }

    /// The velocities that it may have in the tick, less what a jump takes from a platform.
    fn velocities(&self, end: &Player, events: &[EventKind]) -> Bounds {
        if let Input::Velocity(velocity) = self.input {
            return Bounds::up_to(velocity.into());
        }
        let tuning = &self.tuning;
        let or_zero = |speed: Option<f32>| speed.unwrap_or(0.0);
        let wall_jump = tuning.wall_jump.unwrap_or_default();
        let dash = or_zero(tuning.dash_speed.or(tuning.slide_size.map(|_| 4.0)));
        let crouch = or_zero(tuning.crouch_height.map(|_| tuning.crouch_speed));
        let climb = self.climb_speed();
        let jump =
            if events.iter().any(is_jump) { tuning.jump_speed.max(wall_jump.y) } else { 0.0 };

        // Twice, since a turn undoes the steering that the last velocity includes.
        let across = 2.0 * f64::from(tuning.run_speed.max(dash).max(crouch).max(wall_jump.x));
        let steered = Bounds::within(across.max(climb.into()), climb.into())
            + Bounds::up_to(point(0.0, -f64::from(jump)))
            + Bounds::up_to(point(0.0, tuning.gravity.into()));
        // An impulse and a drift may hide each other in the last velocity, and show in the next.
        let mut base = Bounds::up_to(self.player.velocity.into())
            .union(Bounds::up_to(point(end.velocity.x.into(), 0.0)));
        if self.took_off && (end.velocity.x == 0.0 || events.contains(&EventKind::Landed)) {
            // A wall or a landing may take the drift away before it shows.
            base = base
                .union(Bounds::at(point((end.position.x - self.player.position.x).into(), 0.0)));
        }
        if !self.player.grounded && events.contains(&EventKind::Jumped) {
            // In coyote time it takes the velocity of ground that is out of sight by now.
            let moved = end.position - self.player.position;
            base = base.union(Bounds::around(&[moved.into(), end.velocity.into()]));
        }
        base + steered
    }

    fn climb_speed(&self) -> f32 {
        let pull_up = if self.tuning.ledge_grab { 2.0 } else { 0.0 };
        self.tuning.climb_speed.unwrap_or(1.0).max(pull_up)
    }

    /// What its moves may shift it by at once, whatever its velocity.
    fn hops(&self, end: &Player, events: &[EventKind], stage: &Stage) -> Bounds {
        let size = Point::from(self.player.size).max(end.size.into());
        let mut hops = Bounds::ZERO;
        for event in events {
            hops = hops
                + match event {
                    EventKind::CornerCorrected => {
                        Bounds::within(self.tuning.corner_correction.into(), 0.0)
                    }
                    // A round head backs out from under the corner.
                    EventKind::GrabbedLedge if end.shape == Shape::Capsule => {
                        Bounds::within(size.x.min(size.y) / 2.0 + stage.skin, 0.0)
                    }
                    EventKind::ClimbedLedge => {
                        Bounds::within(size.x.max(self.climb_speed().into()), size.y)
                            .grown(stage.skin)
                    }
                    _ => Bounds::ZERO,
                };
        }
        if self.player.size != end.size {
            // Centring rounds, and a slope lifts a wider collider or lets down a narrower one.
            hops = hops + Bounds::within(stage.unit, size.x * stage.max_slope);
        }
        hops
    }
}

fn is_jump(kind: &EventKind) -> bool {
    matches!(kind, EventKind::Jumped | EventKind::AirJumped | EventKind::WallJumped)
}

/// A player's or crate's tick.
pub struct Body {
    pub subject: Subject,
    pub before: Bounds,
    pub after: Bounds,
    /// Before the tick, and after.
    pub alive: [bool; 2],
    pub round: bool,
    pub mask: u32,
    pub support: Option<ObstacleId>,
    pub events: Vec<EventKind>,
    /// What its own velocity may move it by.
    pub own: Bounds,
    /// What its moves may shift it by at once.
    pub hops: Bounds,
    /// Whether it chose to go down through one-way ground.
    pub drops: bool,
    /// Whether it is a crate with a player or another crate at hand.
    pub in_chain: bool,
    /// Whether such a chain leads to a platform that moved.
    pub pressed: bool,
}

impl Body {
    pub fn player(start: &PlayerStart, end: &Player, reports: &Reports, stage: &Stage) -> Self {
        let subject = Subject::Player(end.id);
        let events = reports.of(subject);
        let down = matches!(start.input, Input::Buttons(held) if held.contains(Buttons::DOWN));
        let climbs = [start.player.state, end.state].contains(&State::Ladder)
            || events.contains(&EventKind::GrabbedLadder);
        Self {
            subject,
            before: start.player.rect().into(),
            after: end.rect().into(),
            alive: [start.player.alive, end.alive],
            round: end.shape == Shape::Capsule,
            mask: start.player.mask,
            support: start.player.support,
            own: start.velocities(end, &events),
            hops: start.hops(end, &events, stage),
            drops: events.contains(&EventKind::DroppedThrough) || (down && climbs),
            in_chain: false,
            pressed: false,
            events,
        }
    }

    pub fn is_crate(&self) -> bool {
        matches!(self.subject, Subject::Obstacle(_))
    }

    pub fn jumped(&self) -> bool {
        self.events.iter().any(is_jump)
    }

    pub fn meets(&self, piece: &Piece) -> bool {
        let shares_a_layer = piece.surface.layers & self.mask != 0;
        piece.alive[0]
            && match (self.subject, piece.id.kind()) {
                (Subject::Obstacle(id), ObstacleKind::Crate) => id != piece.id,
                (Subject::Obstacle(_), ObstacleKind::Ladder) => false,
                _ => shares_a_layer,
            }
    }

    /// Whether `piece` may be what carries it. A crate does not tell which one does.
    pub fn may_ride(&self, piece: &Piece, stage: &Stage) -> bool {
        let sole = Bounds { min: point(self.before.min.x, self.before.max.y), ..self.before };
        let underfoot = || sole.grown(stage.skin * (1.0 + stage.max_slope)).touches(piece.bounds);
        if self.is_crate() { underfoot() } else { self.support == Some(piece.id) }
    }

    /// Where it started, cut down to what it has throughout a change of collider.
    pub fn start(&self) -> Bounds {
        let size = self.before.size().min(self.after.size());
        let feet = point(self.before.centre().x, self.before.max.y);
        Bounds { min: feet - point(size.x / 2.0, size.y), max: feet + point(size.x / 2.0, 0.0) }
    }

    /// How far the middle of its feet moved.
    pub fn moved(&self) -> Point {
        let across = self.after.centre().x - self.before.centre().x;
        point(across, self.after.max.y - self.before.max.y)
    }

    /// The radius of its corners when it fills `bounds`.
    pub fn radius(&self, bounds: Bounds) -> f64 {
        if self.round { bounds.size().x.min(bounds.size().y) / 2.0 } else { 0.0 }
    }

    /// Whether, filling `bounds`, it overlaps `piece` where that was before the tick.
    pub fn overlaps(&self, bounds: Bounds, piece: &Piece) -> bool {
        let radius = self.radius(bounds);
        let rounding =
            if self.round { ROUND_CORNER + radius * f64::from(f32::EPSILON) * 8.0 } else { 0.0 };
        bounds.overlaps(piece.bounds)
            && piece.forbids(&bounds.grown(-radius).corners()).distance(Point::ZERO)
                < radius - TOUCH - rounding
    }

    /// Whether `piece` appeared on it since the last tick. A capsule's flat feet count, and for a
    /// crate its whole box.
    pub fn starts_in(&self, piece: &Piece) -> bool {
        let lower_half =
            Bounds { min: self.before.min + point(0.0, self.radius(self.before)), ..self.before };
        !piece.surface.one_way
            && self.before.overlaps(piece.bounds)
            && (piece.is(ObstacleKind::Crate)
                || self.overlaps(self.before, piece)
                || piece.forbids(&lower_half.corners()).gap(Point::ZERO) < -TOUCH)
    }

    /// The corners of a polygon within it, at its start: what certainly cannot pass a gap.
    pub fn inner_shape(&self) -> Vec<Point> {
        let (start, radius) = (self.start(), self.radius(self.start()));
        let outward = Bounds::within(radius, radius).corners();
        let centres = start.grown(-radius).corners().into_iter().zip(outward);
        let arcs = centres.flat_map(|(centre, out)| {
            [point(out.x, 0.0), out * FRAC_1_SQRT_2, point(0.0, out.y)].map(|arm| centre + arm)
        });
        Convex::hull(arcs.collect()).corners
    }

    /// The corners of a polygon around it and its flat feet, at its start: where this fits, it
    /// does.
    pub fn outer_shape(&self) -> Vec<Point> {
        let (radius, turn) = (self.radius(self.before), FRAC_PI_2 / f64::from(FACETS + 1));
        let [left, right, right_foot, left_foot] = self.before.corners();
        let head = (0..=FACETS).flat_map(|corner| {
            let (sine, cosine) = (turn * (f64::from(corner) + 0.5)).sin_cos();
            // Rounded down to the grid of any world, so that sums of corners stay exact.
            let [across, down] = [cosine, sine].map(|part| {
                (radius * (1.0 - part / (turn / 2.0).cos()) * 256.0).floor().max(0.0) / 256.0
            });
            [left + point(across, down), right + point(-across, down)]
        });
        head.chain([right_foot, left_foot]).collect()
    }
}
