//! One leg of a swept move: a straight line to the next contact.
//!
//! What is left depends on what was met:
//!
//! - walkable ground ends the vertical motion, and is followed at the same horizontal speed;
//! - a low edge is stepped onto, at no loss of speed, and out of any rise that is left;
//! - a wall or steep face takes the horizontal motion into it, and never adds height, unless the body
//!   comes to an opening in it that fits;
//! - a ceiling deflects the motion along itself;
//! - a second face that would send the body back into the first is a wedge, and stops it dead. So
//!   do legs that go round in a cycle, as where a ceiling leaves no room for a slope's skin.
//!
//! The body is on the grid after every leg. Against planes along the axes that costs nothing. Near
//! a slanted one it stops a skin short and rounds outward, and a few rounds of non-linear
//! Gauss-Seidel (push out of the deepest contact, look again) undo any harm to other contacts.

use super::cast::Hit;
use super::floor::normal_of;
use super::slide::Slide;
use super::{Body, Candidates, CastFilter, Part, SweepHit};
use crate::LegKind;
use crate::lanes::{Lanes, Mask, Select, Vector};
use crate::store::{FlaggedKeys, Flags};

/// Rounds of Gauss-Seidel at a contact. A body that is still not free stays where the leg began.
const MAX_CORRECTIONS: usize = 4;

/// Unit vectors whose product is nearer zero than this are taken to be at right angles.
pub(super) const PARALLEL: Lanes = Lanes::splat(1.0 / 65_536.0);

impl Candidates<'_> {
    #[inline(always)]
    pub(super) fn leg(&mut self, slide: &mut Slide, hit: &mut Hit, active: Mask) {
        let rules = self.rules;
        let mut leg = slide.left;
        let mut cost = Lanes::ONE;
        let following = active & slide.options.grounded & !leg.x.is_zero();
        let below = Vector::new(leg.x, rules.snap_distance + rules.touch_below);
        self.cover(slide.body.bounds().swept(below), following);
        if self.has_polygons() && following.any() {
            (leg, cost) = self.follow_ground(slide, following);
        }

        self.cast_into(hit, &slide.body, leg, slide.options.filter, active);
        let contact = &hit.contact;
        let (start, mut done) = (slide.body.position, leg);
        let mut turned = contact.hits;
        if turned.any() {
            done.update(turned, self.way_to_contact(slide, leg, contact));
            let low = contact.may_be_step(leg, hit.word, rules) & !contact.normal.y.is_positive();
            let heads_in = (slide.left.x * contact.normal.x).is_negative();
            let drops_in = slide.options.ducks & !slide.options.grounded & leg.y.is_positive();
            let at_edge = turned
                & !hit.is_sided
                & low
                & heads_in
                & !(contact.is_walkable(rules.max_slope) | drops_in);
            if at_edge.any() {
                turned &= !self.take_step(slide, &mut done, contact, hit.word, at_edge);
            }
        }

        slide.body.position += done;
        if self.trace().is_some() {
            // A leg along an axis leaves it only at its end, for the skin of what it has met.
            let along = Vector::new(done.x.only(!leg.x.is_zero()), done.y.only(!leg.y.is_zero()));
            self.log(slide.options.kind, start, start + along, active);
            self.log(slide.options.kind, start + along, start + done, active);
        }
        self.log(LegKind::Step, start + done, slide.body.position, active);
        let spent = if self.has_polygons() { rules.snap(done.x * cost) } else { done.x };
        let left = Vector::new(toward_zero(slide.left.x, spent), toward_zero(slide.left.y, done.y));
        if let Some(waypoints) = self.waypoints().filter(|_| slide.options.kind == LegKind::Move) {
            let is_wide = slide.left.x.abs().ge(slide.left.y.abs());
            let share = is_wide.select(left.x / slide.left.x, left.y / slide.left.y);
            slide.time.update(active, Lanes::ONE - (Lanes::ONE - slide.time) * share);
            let (reached, stepped) = (start + done, slide.body.position);
            waypoints.push_lanes(Part::Move, slide.time, reached - slide.origin, active);
            waypoints.push_lanes(
                Part::Move,
                slide.time,
                stepped - slide.origin,
                !stepped.eq(reached),
            );
        }
        slide.left = left;
        let lift = (start.y + done.y - slide.body.position.y)
            .only(leg.y.is_negative() & !slide.options.grounded);
        slide.result.unpaid_rise += (lift + slide.left.y).max(Lanes::ZERO).only(lift.is_positive());
        slide.left.y = toward_zero(slide.left.y, -lift);

        let along_wall = turned & contact.normal.y.is_zero() & slide.left.is_slanted();
        if along_wall.any() {
            turned &= !self.enter_opening(slide, along_wall);
        }
        if turned.any() {
            hit.contact.hits = turned;
            slide.result.stops.note(
                &hit.contact,
                hit.key(),
                slide.body.position,
                slide.result.kept,
            );
            self.turn(slide, &hit.contact);
        }
    }

    /// Takes the bodies that would slide past an opening to its sill or lintel, and just into it.
    #[inline(never)]
    fn enter_opening(&mut self, slide: &mut Slide, active: Mask) -> Mask {
        let (start, left, options) = (slide.body.position, slide.left, slide.options);
        let way = (left.x.sign(), left.y);
        let (enters, shift) = self.opening_in_wall(&slide.body, way, options.filter, active);
        let into = Vector::horizontal(way.0 * self.rules.unit);
        self.log(options.kind, start, start + shift, enters);
        self.log(options.kind, start + shift, start + shift + into, enters);
        slide.body.position += (shift + into).only(enters);
        if let Some(waypoints) = self.waypoints().filter(|_| options.kind == LegKind::Move) {
            slide.time.update(enters, slide.time + (Lanes::ONE - slide.time) * (shift.y / left.y));
            waypoints.push_lanes(Part::Move, slide.time, start + shift - slide.origin, enters);
        }
        // The wall took its share of the sideways motion, for the time that they slid along it.
        let run = self.rules.snap(left.x * ((left.y - shift.y) / left.y));
        slide.left.update(enters, Vector::new(toward_zero(run, into.x), left.y - shift.y));
        enters
    }

    /// The next leg along the ground, and how much of the horizontal motion each pixel of it takes.
    #[inline(never)]
    fn follow_ground(&mut self, slide: &mut Slide, active: Mask) -> (Vector, Lanes) {
        let (rules, left) = (self.rules, slide.left);
        let ground = self.segment(&slide.body, left.x, slide.options.filter, active);
        if ground.found.none() {
            return (left, Lanes::ONE);
        }
        let normal = normal_of(ground.gradient);
        let cost =
            (ground.found & slide.options.along_surface).select(Lanes::ONE / -normal.y, Lanes::ONE);
        let run = rules.snap(left.x.abs() / cost).max(rules.unit).min(ground.run) * left.x.sign();
        let height = ground.drop + ground.gradient * run;
        // The top of a slope is on the grid and needs no skin, for which a roof may leave no room.
        let reaches_top = run.abs().eq(ground.run) & (ground.gradient * run).is_negative();
        let rest = rules.floor(rules.rest(height, ground.gradient.is_zero()));
        let fall = reaches_top.select(rules.snap(height), rest);

        slide.result.kept.y = slide.result.kept.y.only(!(ground.found & left.y.is_positive()));
        slide.left.y = left.y.only(!ground.found);
        slide.result.normal.update(ground.found, normal);
        (ground.found.select(Vector::new(run, fall), left), cost)
    }

    /// The part of the leg that is free, on the grid.
    #[inline(always)]
    fn way_to_contact(&mut self, slide: &Slide, leg: Vector, contact: &SweepHit) -> Vector {
        let rules = self.rules;
        let flush = |rounded: Vector| {
            let exact = -contact.normal * contact.gap;
            let (side, level) = (contact.normal.y.is_zero(), contact.normal.x.is_zero());
            Vector::new(side.select(exact.x, rounded.x), level.select(exact.y, rounded.y))
        };
        let time = contact.time.only(contact.hits);
        let mut way = flush((leg * time).map(|length| rules.snap(length)));
        if !self.has_polygons() && slide.body.radius.is_positive().none() {
            return way;
        }

        let slanted = contact.normal.is_slanted();
        let share = ((contact.gap - rules.skin) / contact.gap).max(Lanes::ZERO);
        let short = (slanted & time.is_positive()).select(time * share, time);
        let last = slide.result.normal;
        let away_from = last.is_slanted().select(last, contact.normal.only(slanted));

        // A slope is reached, not stopped short of, or its toe would be a wall. The skin goes
        // under the feet instead.
        let mut onto_slope = slanted & contact.hits & contact.is_walkable(rules.max_slope);
        let height = contact.gap / -contact.normal.y + contact.gradient * way.x;
        let rest = rules.rest(height, Mask::NONE).min(way.y.max(Lanes::ZERO));
        let on_slope = Vector::new(way.x, rest);
        // The skin could lift a body that is no thicker right through a thin roof.
        let thin = onto_slope & slide.body.size.y.le(rules.touch_below) & !on_slope.is_zero();
        if thin.any() {
            let met = self.cast(&slide.body, on_slope, slide.options.filter, thin).contact;
            onto_slope &= !(met.hits & met.normal.y.is_positive());
        }
        // Outside an obstacle's bounds no skin is needed, however near the plane of its face is.
        let at_bounds = (leg * contact.bounds_time).map(|length| rules.snap(length));
        let reaches_bounds = slanted & contact.hits & contact.bounds_time.gt(short);
        way = reaches_bounds.select(at_bounds, flush(rules.round_away(leg * short, away_from)));
        way.update(onto_slope, on_slope);
        // Even a way along an axis is checked: a slope may be met a hair sooner than time can tell.
        let rounded = contact.hits & !way.is_zero();
        if rounded.any() {
            way = self.correct(slide, leg, way, rounded);
        }
        way
    }

    /// Non-linear Gauss-Seidel. A correction may not take the body backward, so one that is pressed
    /// into a corner cannot cycle between places there. Nor is it rounded forward along a face, since
    /// that would undo the correction for whatever is ahead.
    #[inline(never)]
    fn correct(&mut self, slide: &Slide, leg: Vector, mut way: Vector, mut active: Mask) -> Vector {
        let body = &slide.body;
        let mut corrected = Mask::NONE;
        for _ in 0..MAX_CORRECTIONS {
            let worst = self.intrusion(body, &body.shifted(way), slide.options.filter, active);
            active = worst.any;
            if active.none() {
                break;
            }
            corrected |= active;
            let (normal, is_wall) = (worst.normal, worst.normal.x.abs().gt(worst.normal.y.abs()));
            let out = Vector::new(
                normal.x.only(is_wall | !(normal.x * leg.x).is_positive()),
                normal.y.only(!(is_wall & (normal.y * leg.y).is_positive())),
            );
            let along = out * (worst.depth / out.dot(normal));
            way += self.rules.round_clear(along, out).only(active);
        }
        way.only(!(active | corrected & !way.dot(leg).is_positive()))
    }

    /// Lifts the bodies that can step onto what they met. Returns the lanes whose move goes on
    /// unturned: those, and any that met a one-way they cannot step onto, and now pass through it.
    #[inline(never)]
    fn take_step(
        &mut self,
        slide: &mut Slide,
        done: &mut Vector,
        contact: &SweepHit,
        word: FlaggedKeys,
        active: Mask,
    ) -> Mask {
        let at_edge = slide.body.shifted(*done);
        let past_edge = contact.edge.x - done.x - contact.normal.x.sign() * self.rules.unit;
        let mut beyond = at_edge.shifted(Vector::horizontal(past_edge));
        // Even the narrowest body still has a foot on the edge there.
        let heel = (self.rules.unit + self.rules.unit - beyond.size.x).max(Lanes::ZERO);
        beyond.size.x += heel;
        beyond.position.x -= heel.only(contact.normal.x.is_negative());

        let one_way = word.has(Flags::ONE_WAY);
        let filter = CastFilter { one_ways: one_way, ..slide.options.filter };
        let (mut steps, lift) =
            self.step_up([&at_edge, &beyond], self.rules.step_height, filter, active);
        let up = Vector::vertical(-lift);
        // What it rises onto may lie within a one-way polygon, or behind it. That is no step onto the polygon.
        let at_polygon = steps & word.has(Flags::ONE_WAY) & word.has(Flags::POLYGON);
        if at_polygon.any() {
            let across = Vector::horizontal(past_edge);
            steps &= !self.cast(&at_edge.shifted(up), across, filter, at_polygon).contact.hits;
        }
        if steps.any() {
            steps &= !self
                .intrusion(
                    &at_edge,
                    &beyond.shifted(up),
                    CastFilter { one_ways: Mask::NONE, ..filter },
                    steps,
                )
                .any;
            steps &= !self.cast(&at_edge, up, filter, steps).contact.hits;
        }
        let onto_sill = steps & slide.body.radius.is_positive() & contact.normal.y.is_zero();
        if onto_sill.any() {
            let whole = Body::player(beyond.position + up, beyond.size, Mask::NONE);
            steps &= !onto_sill | self.fits(&whole, onto_sill);
        }
        slide.body.position += up.only(steps);
        // Over a slanted face the edge is still ahead, and falling on would only meet it again.
        let vaults = steps & contact.normal.is_slanted() & slide.left.y.is_positive();
        slide.left.y = slide.left.y.only(!vaults);
        slide.result.kept.y = slide.result.kept.y.only(!vaults);

        let passes = active & !steps & one_way & contact.normal.y.is_zero();
        slide.options.filter.walking &= !passes;
        *done = done.only(!passes);
        steps | passes
    }

    /// Decides what is left of the motion after a contact.
    #[inline(always)]
    fn turn(&self, slide: &mut Slide, contact: &SweepHit) {
        let (rules, normal, left) = (self.rules, contact.normal, slide.left);
        let lands = contact.is_walkable(rules.max_slope);
        let mut turned =
            Vector::new(left.x.only(!normal.y.is_zero()), left.y.only(normal.y.is_zero()));
        let mut kept =
            Vector::new(Lanes::ONE.only(!normal.y.is_zero()), Lanes::ONE.only(normal.y.is_zero()));
        let last = slide.result.normal;

        if (contact.hits & (normal.is_slanted() | last.is_slanted())).any() {
            let deflects = normal.is_slanted() & !lands;
            let (along, share) = deflect(left, normal);
            turned.update(deflects, along);
            kept.update(deflects, share);

            // Ground is followed, so what counts is the direction along it.
            let heading = lands.select(Vector::new(left.x, left.x * contact.gradient), turned);
            let slack = PARALLEL * (heading.x.abs() + heading.y.abs());
            let from_ground = lands
                & last.y.is_negative()
                & last.x.abs().le(rules.max_slope * -last.y + PARALLEL);
            let wedged = heading.dot(last).lt(-slack) & !from_ground;
            turned.update(deflects & !turned.is_zero(), rules.round_clear(turned, normal));
            turned = turned.only(!wedged);
            kept = kept.only(!wedged);
        }

        slide.left.update(contact.hits, turned);
        let touches_down = contact.hits & lands & !slide.options.grounded;
        slide.result.touchdown.update(touches_down, slide.body.position);
        slide.options.grounded |= contact.hits & lands;
        let result = &mut slide.result;
        result.normal.update(contact.hits, normal);
        result
            .kept
            .update(contact.hits, Vector::new(result.kept.x * kept.x, result.kept.y * kept.y));
    }
}

/// What is left of `motion` along a slanted face that is not walkable, and the share of the
/// velocity that survives on each axis.
#[inline(always)]
fn deflect(motion: Vector, normal: Vector) -> (Vector, Vector) {
    let tangent = normal.perpendicular();
    let (steep, rising) = (normal.y.is_negative(), motion.y.is_negative());
    let into = (motion.x * normal.x).is_negative();

    let sliding = Vector::new(motion.x.only(!(steep & into)), motion.y);
    let along = tangent * tangent.dot(sliding);
    let hugging = Vector::new(motion.y * tangent.x / tangent.y, motion.y);
    let along = (steep & rising).select(hugging, along);

    let is_wall = into & (steep | normal.x.abs().gt(normal.y));
    let rise = (along.y / motion.y).clamp(Lanes::ZERO, Lanes::ONE);
    (along, Vector::new(Lanes::ONE.only(!is_wall), rising.select(rise, Lanes::ONE)))
}

/// What remains of `whole` after `part`, without changing sides or growing.
#[inline(always)]
fn toward_zero(whole: Lanes, part: Lanes) -> Lanes {
    (whole - part).clamp(whole.min(Lanes::ZERO), whole.max(Lanes::ZERO))
}
