//! What the solver is told about bodies and obstacles, and what it keeps about each body.

use super::chain::Bounds;
use super::contact::Span;
use super::fall::Footing;
use super::vector::DVec2;
use crate::api::{ObstacleKind, Side, Vec2};
use crate::store::{Aabb, Key, Place, Polygon, Turn};

/// A player or a crate at the start of a solve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyDef {
    pub key: Key,
    pub place: Place,
    pub bounds: Aabb,
    /// Of its upper corners.
    pub radius: f32,
    /// The layers that it meets.
    pub mask: u32,
    /// Whether it is a crate or a solid player; and if so, the layers that it is on.
    pub is_solid: bool,
    pub layers: u32,
    /// Its motion if nothing is in its way: a platform's carry, or a crate's fall and conveyor.
    pub motion: Vec2,
    /// The speed at which players push it. A carry the same way counts toward that.
    pub push: f32,
    /// For a crate that moves by itself: how fast it starts to fall once it has lost its ground.
    pub gravity: f32,
    /// It is a falling player who holds `down`, and so takes no step out of a hole.
    pub drops: bool,
    /// What it began the tick on.
    pub support: Key,
    /// The crate or solid player that carries it.
    pub carrier: Option<Place>,
    /// Its own horizontal speed, if it is grounded.
    pub walk: Option<f32>,
    /// It stays on walkable ground that it touches.
    pub follows_ground: bool,
}

impl BodyDef {
    pub fn is_crate(&self) -> bool {
        self.key.is(ObstacleKind::Crate)
    }

    /// Its velocity if no body carries it, and nothing is in its way.
    pub fn free_velocity(&self) -> Vec2 {
        self.motion + Vec2::new(self.push, 0.0)
    }
}

/// A piece of terrain or a platform.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ObstacleDef {
    pub key: Key,
    pub place: Place,
    pub is_polygon: bool,
    /// At the start of the solve; or at its end, if it turns.
    pub bounds: Aabb,
    pub motion: Vec2,
    pub turns: bool,
    /// The side that holds, if it is a one-way.
    pub one_way: Option<Side>,
    /// It is a tile that was set since the last tick.
    pub fresh: bool,
}

/// Names the outline of an obstacle: a keyframe of its turn, or else its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub place: Place,
    pub keyframe: Option<u32>,
}

/// Finds terrain and platforms.
pub(crate) trait ObstacleSource {
    /// Calls `found` with all that `body` can meet in `region`, and maybe with others.
    fn find(&self, body: &BodyDef, region: Aabb, found: &mut dyn FnMut(ObstacleDef));

    fn polygon(&self, _: Outline) -> Option<&Polygon> {
        None
    }

    /// Whether any obstacle turns in this solve.
    fn has_turns(&self) -> bool {
        false
    }

    fn turn(&self, _: Place) -> Option<&Turn> {
        None
    }

    /// A keyframe's are from the pivot of its root. Its own are from where that pivot began the tick.
    fn bounds_in_turn(&self, _: Outline, _: &Turn) -> Aabb {
        Aabb::EMPTY
    }
}

/// Finds the bodies that the solver has not been given, as it comes near them. Left alone, each
/// goes at its `free_velocity` and meets nothing.
pub(crate) trait BodySource {
    /// Calls `found` with all that `body` can meet in `region`; maybe twice, and maybe with others.
    fn find(&self, body: &BodyDef, region: Aabb, found: &mut dyn FnMut(Place));

    fn body(&self, place: Place) -> BodyDef;

    /// Lets `find` find a body in `region` too.
    fn extend(&mut self, place: Place, region: Aabb);
}

/// What became of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub key: Key,
    pub place: Place,
    /// Where it ends, on the grid.
    pub position: Vec2,
    /// What crushed it, and against what.
    pub crushed: Option<[Key; 2]>,
    /// The moving obstacle that has lifted it and is still under it, and its downward motion.
    pub lifter: Option<(Key, f32)>,
    /// Its downward speed at the end, on top of its carrier's.
    pub fall_speed: f32,
    pub reached_limit: bool,
}

impl Outcome {
    /// The outcome for a body that met nothing.
    pub fn unhindered(def: &BodyDef) -> Self {
        let (BodyDef { key, place, .. }, velocity) = (*def, def.free_velocity());
        let (position, fall_speed) = (def.bounds.position() + velocity, velocity.y);
        Self { key, place, position, crushed: None, lifter: None, fall_speed, reached_limit: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Active,
    /// It has used up its events, and takes no part until the end.
    Stalled,
    /// It has crossed the edge of the range.
    Outside,
    Crushed([Key; 2]),
}

/// How far a body has got in choosing its velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Open,
    /// It waits for its carrier, or for a body in its way, to choose.
    Waiting,
    Made,
}

#[derive(Clone, Debug)]
pub(super) struct Body {
    pub def: BodyDef,
    pub status: Status,
    /// From its start to where it was at the time `since`.
    pub shift: DVec2,
    pub since: f64,
    pub velocity: DVec2,
    /// How far it went to leave what appeared on it; and the last leg that it has ended.
    pub escape: DVec2,
    pub last_leg: Option<u32>,
    /// The velocity that it is about to take. Between events that is `velocity`.
    pub next_velocity: DVec2,
    /// For a solid body in an island: the velocity that it would have taken if no body stopped it.
    pub unhindered: DVec2,
    pub next_event: f64,
    pub events: u32,
    pub has_had_event: bool,
    /// It may still be a skin above its ground, as the lanes left it.
    pub has_skin: bool,
    pub footing: Footing,
    /// Whether the solver has worked on it, rather than only come near it.
    pub is_involved: bool,
    /// A polygon moves or has appeared near it, whose tip could come into it by less than a touch.
    pub may_be_hit: bool,

    pub carrier: Option<usize>,
    /// Its riders are a linked list.
    pub first_rider: Option<usize>,
    pub next_rider: Option<usize>,

    /// Its pairs include all that touches `covered`, as of this count of changes to any `path`.
    pub covered: Aabb,
    pub covered_at: u32,
    /// Those with turning platforms hold until this time.
    pub covered_until: f64,
    /// The space that it may take up until its next event.
    pub path: Aabb,
    pub pairs: Span,
    pub contacts: Span,

    pub in_island: bool,
    /// Some other body's velocity depends on it.
    pub is_depended_on: bool,
    /// A body that could not step because this one had no room to give way.
    pub blocks_step_of: Option<usize>,
    /// What its contacts force on it; and the same, narrowed by other bodies' choices.
    pub forced: Bounds,
    pub narrowed: Bounds,
    pub choice: Choice,
    pub is_queued: bool,
    /// The sum of its slips at the time `since`.
    pub slipped: DVec2,
    /// The directions in which a slip at that time left it no motion either.
    pub failed_slips: [bool; 4],
    /// Where its last slip is among the solver's `jumps`, if it is still there.
    pub last_slip: usize,
    /// Its part in a shove that is being tried.
    pub shoved: DVec2,
    /// In a witness: how many bodies are between it and the platform that pushes hardest.
    pub depth: u32,
    /// Stamps that say which search last came by: see [`Solver::new_stamp`](super::Solver).
    pub found_in: u32,
    pub traced_in: [u32; 4],
    pub changed_in: u32,
}

impl Body {
    pub fn new(def: BodyDef) -> Self {
        Self {
            def,
            status: Status::Active,
            shift: DVec2::ZERO,
            since: 0.0,
            velocity: def.free_velocity().into(),
            escape: DVec2::ZERO,
            last_leg: None,
            next_velocity: def.free_velocity().into(),
            unhindered: DVec2::ZERO,
            next_event: f64::INFINITY,
            events: 0,
            has_had_event: false,
            has_skin: def.follows_ground,
            footing: Footing::Standing,
            is_involved: false,
            may_be_hit: false,
            carrier: None,
            first_rider: None,
            next_rider: None,
            covered: Aabb::EMPTY,
            covered_at: 0,
            covered_until: f64::INFINITY,
            path: def.bounds.swept(def.free_velocity()),
            pairs: Span::default(),
            contacts: Span::default(),
            in_island: false,
            is_depended_on: false,
            blocks_step_of: None,
            forced: Bounds::NONE,
            narrowed: Bounds::NONE,
            choice: Choice::Made,
            is_queued: false,
            slipped: DVec2::ZERO,
            failed_slips: [false; 4],
            last_slip: 0,
            shoved: DVec2::ZERO,
            depth: 0,
            found_in: 0,
            traced_in: [0; 4],
            changed_in: 0,
        }
    }

    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    /// Whether a solid body that is under it lifts it.
    pub fn may_be_load(&self) -> bool {
        self.def.is_crate() || self.def.walk.is_some()
    }

    pub fn shift_at(&self, time: f64) -> DVec2 {
        self.shift + self.velocity * (time - self.since)
    }

    /// All that it covers from `time` on, along `motion`, give or take the rounding to `f32`.
    pub fn swept(&self, time: f64, motion: DVec2) -> Aabb {
        let [from, to] = [DVec2::ZERO, motion].map(|by| (self.shift_at(time) + by).to_f32());
        self.def.bounds.shifted(from).union(self.def.bounds.shifted(to))
    }
}
