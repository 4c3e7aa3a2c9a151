//! The whole tick of players who only run, jump, fall or ride, inside their free boxes.
//!
//! This is a special case of `players.rs`, and gives the same bits. A logged tick does without it,
//! and the tests compare the two. It works out every lane, and keeps the results of those for which
//! all its assumptions held.

use bytemuck::cast;

use crate::api::{EventKind, ObstacleKind, Side};
use crate::collide::{FreeBoxes, Rules};
use crate::lanes::{Bounds, Column, Compiled, Isa, Lanes, Mask, Select, Vector, Words};
use crate::moves::{ButtonState, TuningLanes, remember_ground};
use crate::store::{
    Block, EventSink, Flags, Keys, MoveState, Obstacles, Places, RawEvent, Status, View,
};

/// With fewer players than this on the fast path, a block is cheaper to move whole.
const MIN_PLAYERS: u32 = 3;

/// What the fast path reads of the world.
pub(super) struct Surroundings<'a, I = Compiled> {
    pub rules: &'a Rules<I>,
    pub obstacles: &'a Obstacles,
    pub view: &'a View<'a>,
    /// Whether platforms have carried and pushed the players already.
    pub are_pushed: bool,
    /// Whether sensors or touches need the corners of players' paths.
    pub keeps_paths: bool,
}

/// Lanes, as bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    pub done: u8,
    pub jumped: u8,
    pub landed: u8,
    /// The speed at which they were falling.
    pub fall: Lanes,
}

impl Outcome {
    #[inline(always)]
    pub fn report(&self, block: &Block, raw_events: &mut Vec<RawEvent>) {
        if self.jumped | self.landed != 0 {
            let [jumped, landed] =
                [self.jumped, self.landed].map(|bits| Mask::from_bits(bits.into()));
            let mut events = EventSink { raw_events, players: block.index };
            events.emit(EventKind::Jumped, jumped);
            events.emit_landing(EventKind::Landed, landed, block.support, self.fall);
        }
    }
}

/// The players' tick so far. It is right only in the `valid` lanes.
struct Trial<I> {
    valid: Mask<I>,
    previous: Vector<I>,
    position: Vector<I>,
    /// Where a move in the air would end if nothing stopped it.
    goal: Vector<I>,
    velocity: Vector<I>,
    drift: Lanes<I>,
    grounded: Mask<I>,
    /// They stand on a platform or a crate, which is their floor between these x.
    rides: Mask<I>,
    deck: [Lanes<I>; 2],
    support_velocity: Vector<I>,
    /// The flag of the wall that stops them, if any.
    stopped: Words<I>,
}

/// The lanes that are worth a try, if there are enough.
#[inline(always)]
pub(super) fn eligible<I: Isa>(boxes: &FreeBoxes<I>, block: &Block<I>) -> Option<Mask<I>> {
    const UNUSUAL: Status = Status::MOVE
        .union(Status::LIFTED)
        .union(Status::ON_MATERIAL)
        .union(Status::WALL_JUMPED)
        .union(Status::PUSHING)
        .union(Status::DROPPING)
        .union(Status::SKIPS_GRAVITY);
    let valid = boxes.hold(block)
        & block.status.matches(Status::ALIVE | UNUSUAL, Status::ALIVE)
        & !block.is_driven();
    are_enough(valid, block).then_some(valid)
}

#[inline(always)]
fn are_enough<I: Isa>(lanes: Mask<I>, block: &Block<I>) -> bool {
    lanes.count() >= MIN_PLAYERS.min(block.is(Status::ALIVE).count())
}

/// A player who has `limits` must end within them.
#[inline(always)]
pub(super) fn run<I: Isa>(
    world: &Surroundings<I>,
    tuning: &TuningLanes<I>,
    boxes: &FreeBoxes<I>,
    (block, valid, limits): (&mut Block<I>, Mask<I>, Option<&Bounds<I>>),
    move_state: &mut MoveState<I>,
) -> Outcome {
    let trial = &mut Trial::start(world, block, valid);
    let buttons = &ButtonState::read(block, move_state);
    let with_moves = tuning.has_moves | block.is(Status::LOW);
    if with_moves.any() {
        trial.valid &= !with_moves | starts_no_move(tuning, buttons, block, move_state);
    }
    let jumped = trial.steer(world.rules, tuning, buttons, boxes, block);
    let (start, was_grounded, fall) = (trial.position, trial.grounded, trial.velocity.y);
    trial.slide_and_stand(world.rules, tuning, boxes, block.support);
    // A stop that begins is a bump.
    let stays = trial.position.x.eq(trial.previous.x);
    let was_stopped = stays.select(block.status.words(), Words::ZERO);
    trial.valid &= (was_stopped & trial.stopped).eq(trial.stopped);
    if world.keeps_paths {
        let meets_wall = !trial.stopped.eq(Words::ZERO) & !trial.position.x.eq(start.x);
        let meets_floor = !was_grounded & (start.y + fall).gt(trial.position.y);
        trial.valid &= !(meets_wall | meets_floor);
    }
    if with_moves.any() {
        // Walls and ledges offer them holds.
        let inside = boxes.places.grown(Vector::horizontal(-world.rules.clearance));
        let ends = trial.position.x;
        trial.valid &= !with_moves | ends.gt(inside.min.x) & ends.lt(inside.max.x);
    }
    trial.look_for_movers(world, boxes, block, start);
    if let Some(limits) = limits {
        trial.valid &=
            limits.contains(&Bounds { min: trial.position, max: trial.position + block.size });
    }

    let done = trial.valid & Mask::splat(are_enough(trial.valid, block));
    if with_moves.any() {
        run_timers(tuning, buttons, block, move_state, done & with_moves, trial.support_velocity);
    }
    trial.keep(block, buttons, boxes, done);
    let (jumped, landed) = (done & jumped, done & trial.grounded & !was_grounded);
    let [done, jumped, landed] = [done.bits(), jumped.bits(), landed.bits()].map(|it| it as u8);
    Outcome { done, jumped, landed, fall: cast(fall) }
}

/// The lanes in which no move begins or ends. A crouch may go on.
#[inline(always)]
fn starts_no_move<I: Isa>(
    tuning: &TuningLanes<I>,
    buttons: &ButtonState<I>,
    block: &Block<I>,
    move_state: &MoveState<I>,
) -> Mask<I> {
    let standing = move_state.standing_size;
    let crouching = Vector::new(standing.x, tuning.crouch_height.min(standing.y));
    let ducks = buttons.down & block.is(Status::GROUNDED);
    let keeps_stance = block.is(Status::LOW).select(ducks & block.size.eq(crouching), !ducks);
    let cuts_jump = block.is(Status::JUMPING) & block.velocity.y.is_negative() & !buttons.jump;
    keeps_stance
        & !(buttons.jump_pressed | buttons.dash_pressed | cuts_jump)
        & move_state.jump_buffer.is_zero()
        & block.status.lacks(Status::WALL_LEFT | Status::WALL_RIGHT)
}

#[inline(always)]
fn run_timers<I: Isa>(
    tuning: &TuningLanes<I>,
    buttons: &ButtonState<I>,
    block: &mut Block<I>,
    move_state: &mut MoveState<I>,
    lanes: Mask<I>,
    support_velocity: Vector<I>,
) {
    let grounded = block.is(Status::GROUNDED);
    move_state.count_down(lanes, lanes & grounded);
    remember_ground(move_state, tuning, lanes, grounded, support_velocity);
    let rises = block.velocity.y.is_negative() & buttons.jump;
    block.status.remove(lanes & grounded, Status::DASH_SPENT);
    block.status.remove(lanes & (grounded | !rises), Status::JUMPING);
}

/// The `lanes` whose supports are no plain decks: they turn, or hold with another side.
#[inline(never)]
fn is_unusual(view: &View, support: Keys, lanes: Mask) -> Mask {
    let places = Places::of_movers(support);
    let is_unusual = |place| {
        view.turned(place).is_some() || view.has_sided && view.detail(place).face != Side::Top
    };
    Mask::from_bits(lanes.lanes().map(|it| u32::from(is_unusual(places.get(it))) << it).sum())
}

impl<I: Isa> Trial<I> {
    /// Carries the riders.
    #[inline(always)]
    fn start(world: &Surroundings<I>, block: &Block<I>, valid: Mask<I>) -> Self {
        let grounded = block.is(Status::GROUNDED);
        let mut trial = Self {
            valid: valid & (!grounded | block.drift.is_zero() & block.velocity.y.is_zero()),
            previous: if world.are_pushed { block.previous } else { block.position },
            position: block.position,
            goal: block.position,
            velocity: block.velocity,
            drift: block.drift,
            grounded,
            rides: Mask::NONE,
            deck: [Lanes::ZERO; 2],
            support_velocity: Vector::ZERO,
            stopped: Words::ZERO,
        };
        let Some(supports) = world.view.supports(block.support) else { return trial };
        let has_support = block.support.is(ObstacleKind::Platform);
        let has_support = has_support | block.support.is(ObstacleKind::Crate);
        if !world.are_pushed {
            trial.position += supports.moved;
        }
        let bounds = &supports.bounds;
        trial.deck = [bounds.min.x - block.size.x, bounds.max.x];
        trial.rides = grounded
            & has_support
            & (trial.position.y + block.size.y).eq(bounds.min.y)
            & supports.word.lacks(Flags::POLYGON | Flags::HAS_MATERIAL)
            & !(supports.layers & block.mask).eq(Words::ZERO);
        if world.view.needs_details && trial.rides.any() {
            let unusual = is_unusual(world.view, cast(block.support), cast(trial.rides));
            trial.rides &= !cast::<_, Mask<I>>(unusual);
        }
        trial.valid &= !has_support | trial.rides & trial.is_over_deck();
        trial.support_velocity = supports.moved;
        trial
    }

    #[inline(always)]
    fn is_over_deck(&self) -> Mask<I> {
        self.position.x.gt(self.deck[0]) & self.position.x.lt(self.deck[1])
    }

    /// Runs, falls and jumps. Returns the lanes that jump.
    #[inline(always)]
    fn steer(
        &mut self,
        rules: &Rules<I>,
        tuning: &TuningLanes<I>,
        buttons: &ButtonState<I>,
        boxes: &FreeBoxes<I>,
        block: &Block<I>,
    ) -> Mask<I> {
        let Vector { x, y } = self.velocity;
        let speed = block.is(Status::LOW).select(tuning.crouch_speed, tuning.run_speed);
        let accel = self.grounded.select(tuning.ground_accel, tuning.air_accel);
        let mut goal = buttons.stick.x * speed;
        if block.input.has_stick().any() {
            goal = rules.snap_speed(goal);
        }
        self.velocity.x += (goal - x).clamp(-accel, accel);
        if tuning.has_moves.any() {
            self.drift = tuning.brake(buttons, self.drift);
        }

        let jumps = self.grounded & buttons.jump_pressed;
        let climb = (boxes.slope.gradient * self.velocity.x).abs();
        let has_room =
            self.position.y.gt(boxes.places.min.y) & (climb + climb).le(tuning.jump_speed);
        self.valid &= !jumps | has_room & !(buttons.down | self.rides);
        let fall = tuning.fall(buttons, y);
        self.velocity.y = self.grounded.select((-tuning.jump_speed).only(jumps), fall);
        self.grounded &= !jumps;
        jumps
    }

    /// The swept move and the ground check.
    #[inline(always)]
    fn slide_and_stand(
        &mut self,
        rules: &Rules<I>,
        tuning: &TuningLanes<I>,
        boxes: &FreeBoxes<I>,
        support: Keys<I>,
    ) {
        let (start, places, was_grounded) = (self.position, &boxes.places, self.grounded);
        let goal = start + Vector::new(self.velocity.x + self.drift, self.velocity.y);
        self.goal = was_grounded.select(start, goal);
        let (is_sloped, highest) = (boxes.slope.exists(), start.y.min(goal.y));

        self.position.x = goal.x.clamp(places.min.x, places.max.x);
        let is_free = self.position.x.eq(goal.x);
        let wall = goal.x.lt(start.x).select(boxes.walls[0], boxes.walls[1]);
        let left = Words::splat(Status::STOPPED_LEFT.bits());
        let right = Words::splat(Status::STOPPED_RIGHT.bits());
        self.stopped = is_free.select(Words::ZERO, goal.x.lt(start.x).select(left, right));
        self.valid &= is_free | highest.gt(wall) & !self.rides;

        let rises = self.velocity.y.is_negative();
        let on_floor = (boxes.floor - goal.y).le(rules.snap_distance) & !rises & !self.rides;
        let stands = start.y.eq(boxes.floor) & support.eq(boxes.floor_key);
        let mut fits =
            start.y.le(boxes.floor) & was_grounded.select(stands, !on_floor | boxes.is_plain);
        (self.position.y, self.grounded) = (on_floor.select(boxes.floor, goal.y), on_floor);

        if is_sloped.any() {
            let slope = &boxes.slope;
            let (drop, sloped) = (slope.drop(start), is_sloped & !self.rides);
            let skin = rules.touch * (Lanes::ONE + slope.gradient.abs());
            let run = goal.x - start.x;
            let fall = rules.rest(drop + slope.gradient * run, Mask::NONE);
            let end = goal + Vector::vertical(fall.only(was_grounded & !run.is_zero()));
            let left = slope.drop(end);
            let follows =
                drop.le(skin) & left.le(skin) & support.eq(boxes.floor_key) & !tuning.along_surface;
            let flies = rises | left.gt(rules.snap_distance + skin);
            let is_clear = drop.is_positive() & left.is_positive() & end.y.ge(places.min.y);
            fits.update(sloped, is_clear & was_grounded.select(follows, flies));
            let rest = rules.rest(left, Mask::NONE).max(Lanes::ZERO).only(was_grounded);
            self.position.y.update(sloped, end.y + rest);
            self.grounded.update(sloped, was_grounded);
        }

        let lowest = start.y.max(self.previous.y) + rules.clearance;
        self.valid &= self.rides.select(self.is_over_deck() & lowest.le(boxes.floor), fits);
        self.grounded |= self.rides;
        self.velocity =
            Vector::new(self.velocity.x.only(is_free), self.velocity.y.only(!self.grounded));
        self.drift = self.drift.only(is_free & !self.grounded);
    }

    /// Gives up the lanes that leave their boxes, or come near any mover but the one that they ride.
    #[inline(always)]
    fn look_for_movers(
        &mut self,
        world: &Surroundings<I>,
        boxes: &FreeBoxes<I>,
        block: &Block<I>,
        start: Vector<I>,
    ) {
        let (rules, obstacles) = (world.rules, world.obstacles);
        let snap = Vector::vertical(rules.snap_distance.only(!self.grounded));
        let mut way = Bounds {
            min: self.previous.min(start).min(self.position),
            max: self.previous.max(start).max(self.position + snap),
        };
        self.valid &= boxes.places.contains(&way);

        // One in the air may go along with a mover that is behind the wall or floor that stops it.
        way = way.union(Bounds { min: self.goal, max: self.goal });
        way.max += block.size;
        let way = way.grown(Vector::both(rules.clearance));
        let own = self.rides & block.support.is(ObstacleKind::Platform);
        self.valid &= !obstacles.platform_grid.may_touch_more(&way, own, self.valid);
        let own = self.rides & block.support.is(ObstacleKind::Crate);
        self.valid &= !obstacles.crate_grid.may_touch_more(&way, own, self.valid);
        self.valid &= !obstacles.ladder_grid.may_touch_more(&way, Mask::NONE, self.valid);
    }

    #[inline(always)]
    fn keep(
        &self,
        block: &mut Block<I>,
        buttons: &ButtonState<I>,
        boxes: &FreeBoxes<I>,
        done: Mask<I>,
    ) {
        block.previous = self.previous;
        block.position.update(done, self.position);
        block.velocity.update(done, self.velocity);
        block.drift.update(done, self.drift);
        block.support.update(done & !self.rides, self.grounded.select(boxes.floor_key, Keys::NONE));

        let others =
            block.status.words() & Words::splat(!(Status::STOPPED | Status::PLACED).bits());
        let mut status = Column::<Status, I>::from_words(others | self.stopped);
        status.assign(Status::GROUNDED, self.grounded);
        let keeps_facing = buttons.stick.x.is_zero() & block.is(Status::FACES_LEFT);
        status.assign(Status::FACES_LEFT, buttons.stick.x.is_negative() | keeps_facing);
        block.status.update(done, status);
        block.input.advance(done);
    }
}
