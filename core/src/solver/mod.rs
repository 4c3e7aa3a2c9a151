//! The solver: what becomes of bodies while obstacles go from their old places to their new ones.
//!
//! Time runs from 0 to 1, from one event to the next. In between, everything moves at a steady rate.
//!
//! 1. At an event, each contact allows a half-plane of velocities. A body takes the allowed
//!    velocity nearest its carry (`limits`), along with the bodies that it touches (`chain`,
//!    `choice`). Feet go up a low edge (`step`), and stay on a slope (`ground`).
//! 2. It goes on at that velocity until a contact begins or it slides off a face (`schedule`).
//! 3. If no velocity is allowed, it goes round an edge if it can (`slip`), and else is crushed
//!    (`crush`).
//! 4. At the end it is put on the grid (`round`).
//!
//! All of it is in `f64`, and relative to where each body began, so the bits are the same on every
//! CPU and anywhere in the world. Ties go by key, never by the order in which things were found.

mod body;
pub mod boxes;
mod chain;
mod changes;
mod choice;
mod contact;
mod crush;
mod escape;
mod fall;
mod geometry;
mod ground;
mod island;
mod limits;
mod log;
mod relax;
mod round;
mod schedule;
mod settings;
mod shove;
mod slanted;
mod slip;
mod step;
mod turning;
mod vector;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use body::{Body, Status};
pub(crate) use body::{BodyDef, BodySource, ObstacleDef, ObstacleSource, Outcome, Outline};
use contact::{Contact, Pair};
pub(crate) use log::{RawLog, RawWitness};
use settings::Settings;
use vector::{DVec2, Direction};

use crate::api::{Config, LegKind, Side};
use crate::store::{Key, Place};

/// In pixels: a gap this small is a contact. It is far more than `f64` errs by, even at the top
/// speed, and far less than a grid unit.
const TOUCH: f64 = 1.0 / 1_048_576.0;

/// In px/tick: speeds this close are equal. In a whole tick that adds up to less than `TOUCH`.
const SLACK: f64 = TOUCH / 8.0;

/// Declares the solver's lists twice: owned by its `Scratch`, and borrowed by a `Solver`.
macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// The solver's memory, which is kept from tick to tick.
        #[derive(Debug)]
        pub(crate) struct Scratch {
            $($name: $type,)*
        }

        impl Default for Scratch {
            fn default() -> Self {
                Self { $($name: Default::default(),)* }
            }
        }

        impl Scratch {
            /// Makes room for `count` bodies in ordinary contact, so that solving them does not
            /// allocate.
            pub fn reserve(&mut self, count: usize) {
                let count = count.max(64);
                if self.bodies.capacity() < count {
                    $(self.$name.reserve(count);)*
                    self.pairs.reserve(8 * count);
                    self.contacts.reserve(4 * count);
                }
            }
        }

        pub(crate) struct Solver<'a> {
            settings: Settings,
            obstacles: &'a dyn ObstacleSource,
            others: Option<&'a mut dyn BodySource>,
            log: Option<&'a mut RawLog>,
            time: f64,
            stamp: u32,
            /// Whether the island is one player, tried without the solid bodies that it touches.
            is_alone: bool,
            /// Whether bodies are leaving obstacles, which are at rest meanwhile.
            is_escaping: bool,
            has_turns: bool,
            $($(#[$doc])* $name: &'a mut $type,)*
        }

        impl<'a> Solver<'a> {
            /// With no `others`, bodies pass through each other.
            pub fn new(
                config: &Config,
                obstacles: &'a dyn ObstacleSource,
                others: Option<&'a mut dyn BodySource>,
                log: Option<&'a mut RawLog>,
                scratch: &'a mut Scratch,
            ) -> Self {
                Self {
                    settings: Settings::new(config),
                    obstacles,
                    others,
                    log,
                    time: 0.0,
                    stamp: 0,
                    is_alone: false,
                    is_escaping: false,
                    has_turns: obstacles.has_turns(),
                    $($name: &mut scratch.$name,)*
                }
            }
        }
    };
}

lists! {
    bodies: Vec<Body>,
    /// For each crate, and for each slot of a player: one more than the index of its body, or 0.
    crate_indices: Vec<u32>,
    player_indices: Vec<u32>,
    pairs: Vec<Pair>,
    contacts: Vec<Contact>,
    changes: changes::Changes,
    /// The bits of the time, and the body's key and index. An entry is out of date unless that is
    /// the time of the body's next event.
    events: BinaryHeap<Reverse<(u64, Key, usize)>>,
    /// Bodies whose next events are yet to be predicted.
    unscheduled: Vec<usize>,
    island: Vec<usize>,
    past_legs: Vec<turning::PastLeg>,
    /// The rest each serve one search.
    order: Vec<usize>,
    found: Vec<Place>,
    limits: Vec<limits::Limit>,
    queue: VecDeque<usize>,
    stack: Vec<usize>,
    conflicts: Vec<crush::Conflict>,
    witness: Vec<crush::Link>,
    slips: Vec<slip::Slip>,
    /// The instant moves of this event since its first slip.
    jumps: Vec<slip::Jump>,
    moved: Vec<usize>,
    inside: Vec<Pair>,
    roundings: Vec<round::Rounding>,
    planes: Vec<(Key, DVec2, f64)>,
    undo: Vec<(usize, round::Rounding, Option<Direction>)>,
}

impl Solver<'_> {
    /// Moves one body, which meets no others, and reports on it if there was anything to do. If it
    /// `may_be_inside`, it first leaves any obstacle that has appeared on it.
    pub fn solve(&mut self, body: BodyDef, may_be_inside: bool, report: impl FnMut(Outcome)) {
        self.order.clear();
        self.order.push(0);
        self.add(body);
        self.run(may_be_inside, report);
    }

    /// The same for the bodies at `places`, and whichever others they come to. It reports in order of key.
    pub fn solve_places(
        &mut self,
        places: impl Iterator<Item = Place>,
        may_be_inside: bool,
        report: impl FnMut(Outcome),
    ) {
        self.order.clear();
        for place in places {
            let index = self.index_of(place);
            self.order.push(index);
        }
        self.run(may_be_inside, report);
    }

    fn run(&mut self, may_be_inside: bool, mut report: impl FnMut(Outcome)) {
        (self.time, self.stamp) = (0.0, 0);
        self.changes.renumber_if_due();
        for at in 0..self.order.len() {
            self.schedule(self.order[at], 0.0);
        }
        if may_be_inside {
            self.set_escaping(true);
            // Of two solid players who overlap, the higher leaves if it can, and else the other.
            self.order.sort_unstable_by(|&a, &b| {
                let [a, b] = [a, b].map(|index| &self.bodies[index].def);
                let [feet_a, feet_b] = [a, b].map(|def| match def.is_solid && !def.is_crate() {
                    true => def.bounds.bottom,
                    false => f32::NEG_INFINITY,
                });
                feet_a.total_cmp(&feet_b).then(a.key.cmp(&b.key))
            });
            let mut trapped = Vec::new();
            for at in 0..self.order.len() {
                let index = self.order[at];
                let is_player = !self.bodies[index].def.is_crate();
                let waits = self.escape(index, |other| is_player && other.is_solid, true);
                trapped.extend(waits.then_some(index));
            }
            trapped.into_iter().for_each(|index| _ = self.escape(index, |it| it.is_solid, false));
            self.set_escaping(false);
            while let Some(index) = self.island.pop() {
                self.bodies[index].in_island = false;
                self.schedule(index, 0.0);
            }
        }

        self.run_events();
        self.time = 1.0;
        self.round_to_grid();
        let stalled = self.free_the_stalled();
        for at in 0..self.order.len() {
            let index = self.order[at];
            report(self.outcome(index, stalled.contains(&index)));
        }
        self.clear();
    }

    fn run_events(&mut self) {
        while let Some(&Reverse((time, ..))) = self.events.peek() {
            self.time = f64::from_bits(time);
            while let Some(&Reverse((_, _, index))) = self.events.peek().filter(|it| it.0.0 == time)
            {
                self.events.pop();
                let body = &self.bodies[index];
                if body.next_event == self.time && body.is_active() {
                    self.handle_event(index);
                }
            }
            // Only now are all the velocities of this moment known.
            while let Some(index) = self.unscheduled.pop() {
                if self.bodies[index].is_active() {
                    self.predict(index);
                }
            }
        }
    }

    /// A body that reached a limit leaves the obstacles as if they had appeared on it. Returns those
    /// bodies.
    fn free_the_stalled(&mut self) -> Vec<usize> {
        let is_stalled = |&index: &usize| self.bodies[index].status == Status::Stalled;
        let stalled: Vec<_> = self.order.iter().copied().filter(is_stalled).collect();
        if stalled.is_empty() {
            return stalled;
        }
        self.set_escaping(true);
        for &index in &stalled {
            self.bodies[index].status = Status::Active;
            self.announce(index, DVec2::ZERO);
            self.escape(index, |_| true, false);
        }
        self.island.drain(..).for_each(|index| self.bodies[index].in_island = false);
        self.round_to_grid();
        self.set_escaping(false);
        stalled
    }

    /// Pairs with turning platforms have to be made anew.
    fn set_escaping(&mut self, is_escaping: bool) {
        self.is_escaping = is_escaping;
        if self.has_turns {
            self.changes.note_everywhere();
        }
    }

    /// Fills `self.order` with the bodies that have been worked on, by key.
    fn order_involved(&mut self) {
        self.order.clear();
        self.order.extend((0..self.bodies.len()).filter(|&index| self.bodies[index].is_involved));
        self.order.sort_unstable_by_key(|&index| self.bodies[index].def.key);
    }

    fn outcome(&self, index: usize, reached_limit: bool) -> Outcome {
        let body = &self.bodies[index];
        let carrier = body.carrier.map(|carrier| &self.bodies[carrier]);
        let carry = carrier.map_or(DVec2::ZERO, |it| it.shift_at(1.0)) + body.def.motion.into();
        let is_underfoot = |pair: &&Pair| {
            let separation = self.relative(index, pair).separation();
            let reach = if separation.normal.is_slanted() { self.settings.skin } else { TOUCH };
            self.shift_of(pair) != DVec2::ZERO
                && pair.until > 1.0
                && self.may_stand_on(index, pair)
                && self.exists(pair)
                && (-TOUCH..=reach).contains(&separation.gap)
                && separation.normals().all(|normal| self.settings.is_walkable(normal))
        };
        let pairs = &self.pairs[body.pairs.range()];
        let lifters = pairs.iter().filter(|_| body.shift.y < carry.y - TOUCH).filter(is_underfoot);
        Outcome {
            key: body.def.key,
            place: body.def.place,
            position: (body.shift + body.def.bounds.position().into()).to_f32(),
            crushed: if let Status::Crushed(named) = body.status { Some(named) } else { None },
            lifter: lifters.min_by_key(|it| it.key).map(|it| (it.key, self.shift_of(it).y as f32)),
            fall_speed: (body.velocity.y - carrier.map_or(0.0, |it| it.velocity.y)) as f32,
            reached_limit,
        }
    }

    /// Only a solid player carries, and only the bodies whose masks have it.
    fn may_stand_on(&self, index: usize, pair: &Pair) -> bool {
        let theirs =
            pair.body().filter(|_| pair.key.is_player()).map(|other| &self.bodies[other].def);
        pair.face == Side::Top
            && theirs.is_none_or(|it| it.layers & self.bodies[index].def.mask != 0)
    }

    fn clear(&mut self) {
        self.past_legs.clear();
        if self.others.is_some() {
            for index in 0..self.bodies.len() {
                *self.index_entry(self.bodies[index].def.place) = 0;
            }
        }
        self.bodies.clear();
        self.pairs.clear();
        self.contacts.clear();
    }

    fn add(&mut self, def: BodyDef) -> usize {
        self.bodies.push(Body::new(def));
        self.bodies.len() - 1
    }

    fn index_entry(&mut self, place: Place) -> &mut u32 {
        let indices =
            if place.is_player() { &mut self.player_indices } else { &mut self.crate_indices };
        if indices.len() <= place.index() {
            indices.resize(place.index() + 1, 0);
        }
        &mut indices[place.index()]
    }

    /// The index of the body at `place`. A new one is added, along with the bodies that carry it.
    fn index_of(&mut self, place: Place) -> usize {
        let (mut next, mut rider) = (Some(place), None::<usize>);
        while let Some(place) = next.take() {
            let known = self.index_entry(place).checked_sub(1).map(|index| index as usize);
            let def = self.others.as_ref().filter(|_| known.is_none()).map(|it| it.body(place));
            let index = def.map_or(known.unwrap_or_default(), |def| self.add(def));
            *self.index_entry(place) = index as u32 + 1;
            if let Some(rider) = rider {
                self.bodies[rider].carrier = Some(index);
                self.bodies[rider].next_rider = self.bodies[index].first_rider.replace(rider);
            }
            (next, rider) = (def.and_then(|def| def.carrier), Some(index));
        }
        *self.index_entry(place) as usize - 1
    }

    /// A number that no earlier search of this solve has left on any body.
    fn new_stamp(&mut self) -> u32 {
        self.stamp += 1;
        self.stamp
    }

    /// Ends a body's steady leg at the present time.
    fn rebase(&mut self, index: usize) {
        if self.bodies[index].since < self.time {
            if self.has_turns {
                self.remember_leg(index);
            }
            let body = &mut self.bodies[index];
            (body.shift, body.since) = (body.shift_at(self.time), self.time);
            (body.slipped, body.failed_slips) = (DVec2::ZERO, [false; 4]);
            self.log_leg(index, LegKind::Steady);
        }
    }

    /// Moves a body at once.
    fn jump(&mut self, index: usize, by: DVec2, kind: LegKind) {
        self.rebase(index);
        if by != DVec2::ZERO {
            let body = &mut self.bodies[index];
            let slip = (kind == LegKind::Slip).then(|| Direction::of(by));
            if slip.is_some() {
                body.last_slip = self.jumps.len();
            }
            if slip.is_some() || !self.jumps.is_empty() {
                self.jumps.push(slip::Jump {
                    body: index,
                    slip,
                    before: [body.shift, body.slipped],
                });
            }
            body.shift += by;
            if self.is_escaping && self.time == 0.0 {
                body.escape = body.shift;
            }
            self.announce(index, DVec2::ZERO);
            self.log_leg(index, kind);
        }
    }
}
