//! The swept move: along a straight line to the first contact, then on with what is left.
//! `leg.rs` says what is left after each.

use super::cast::Hit;
use super::stop::Stops;
use super::{Body, Candidates, CastFilter};
use crate::LegKind;
use crate::lanes::{Lanes, Mask, Select, Vector};

/// Legs in one move. Each step, contact or change of gradient takes one, so this is enough for the
/// top speed over 4 px stairs. A body that runs out stays where it has got to.
const MAX_LEGS: usize = 2048;

/// Nearly all moves end within this many legs, and are spared the test for a cycle. A power of two.
const USUAL_LEGS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlideOptions {
    pub filter: CastFilter,
    /// What its legs are logged as.
    pub kind: LegKind,
    /// The lanes that start on the ground and stay on it.
    pub grounded: Mask,
    /// The lanes whose horizontal motion is spent along the surface.
    pub along_surface: Mask,
    /// The lanes that go into any hole that fits, and take no step out of it.
    pub ducks: Mask,
}

impl SlideOptions {
    pub const IN_AIR: Self = Self {
        filter: CastFilter::ALL,
        kind: LegKind::Move,
        grounded: Mask::NONE,
        along_surface: Mask::NONE,
        ducks: Mask::NONE,
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlideResult {
    pub position: Vector,
    /// The share of its velocity that the body keeps, on each axis.
    pub kept: Vector,
    /// The last face that it touched, or zero.
    pub normal: Vector,
    pub out_of_legs: Mask,
    pub(super) stops: Stops,
    /// How much more its steps lifted it than was left of a rising move.
    pub unpaid_rise: Lanes,
    /// Where it was first on the ground; infinite for never. A floor under all its way may be left out.
    pub touchdown: Vector,
}

/// A move in progress.
pub(super) struct Slide<'a> {
    pub body: Body,
    pub left: Vector,
    pub options: SlideOptions,
    pub result: &'a mut SlideResult,
    /// For its waypoints: where it began, and the share of the tick that it has used.
    pub origin: Vector,
    pub time: Lanes,
}

/// All that the next leg of a move depends on.
struct Progress {
    vectors: [Vector; 3],
    masks: [Mask; 2],
}

impl Slide<'_> {
    #[inline(always)]
    fn progress(&self) -> Progress {
        Progress {
            vectors: [self.body.position, self.left, self.result.normal],
            masks: [self.options.grounded, self.options.filter.walking],
        }
    }
}

impl Progress {
    #[inline(always)]
    fn eq(&self, other: &Self) -> Mask {
        let vector = |at: usize| self.vectors[at].eq(other.vectors[at]);
        let mask = |at: usize| self.masks[at].select(other.masks[at], !other.masks[at]);
        vector(0) & vector(1) & vector(2) & mask(0) & mask(1)
    }
}

impl Candidates<'_> {
    #[inline(always)]
    pub fn slide(
        &mut self,
        body: &Body,
        motion: Vector,
        options: SlideOptions,
        active: Mask,
    ) -> SlideResult {
        // A resize, a nudge or the like may have put them here.
        self.watch(&body.bounds(), active);
        let (mut body, mut motion) = (*body, motion.only(active));
        let (mut stops, mut sinks, radius) = (Mask::NONE, Mask::NONE, body.radius);
        let may_wedge = body.radius.is_positive() & !options.grounded & !motion.x.is_zero();
        if may_wedge.any() {
            let side;
            (stops, side) = self.low_slot(&body, motion, may_wedge);
            motion.x.update(stops, side);
            body.radius = body.radius.only(!self.rises_to_opening(&body, motion, may_wedge));
        }
        let may_sink = options.ducks & options.grounded & motion.y.is_zero() & !motion.x.is_zero();
        if may_sink.any() {
            let hole;
            (sinks, hole) = self.hole_in_floor(&body, motion.x, may_sink);
            motion.update(sinks, hole);
        }
        let mut result = self.slide_all_of((&body, radius), motion, options, active);
        if (stops | sinks).any() {
            let (end, sink) = (result.position, Vector::vertical(self.rules.unit));
            let is_there = end.x.eq(body.position.x + motion.x);
            result.kept.x = result.kept.x.only(!(stops & is_there));
            result.stops.forget_side(stops & is_there);
            sinks &= end.eq(body.position + motion);
            result.position += sink.only(sinks);
            self.log(LegKind::Duck, end, end + sink, sinks);
        }
        self.watch(&body.at(result.position).bounds(), active);
        result
    }

    #[inline(always)]
    fn slide_all_of(
        &mut self,
        (body, radius): (&Body, Lanes),
        motion: Vector,
        options: SlideOptions,
        active: Mask,
    ) -> SlideResult {
        let below = Vector::vertical(self.rules.snap_distance + self.rules.touch_below);
        let way = body.bounds().swept(motion).swept(below.only(options.grounded));
        self.cover(way, active);
        let (clamped, mut eventful) = self.clamp(body, motion, options.filter);
        let is_whole = Vector::new(
            Lanes::ONE.only(clamped.x.eq(motion.x)),
            Lanes::ONE.only(clamped.y.eq(motion.y)),
        );
        if self.has_polygons() {
            // One that lands goes on along the ground.
            let lands = clamped.y.lt(motion.y);
            let way = way.swept(below.only(lands));
            self.cover(way, lands);
            eventful |= (options.grounded | !clamped.eq(motion)) & self.touches_polygon(&way);
        }
        if self.trace().is_some() {
            eventful = Mask::ALL;
        }
        if self.waypoints().is_some() {
            // One that is stopped on the way has a corner in its path.
            let is_cut = |part: Lanes, whole: Lanes| !(part.eq(whole) | part.is_zero());
            eventful |= is_cut(clamped.x, motion.x) | is_cut(clamped.y, motion.y);
        }
        eventful &= !motion.is_zero();
        let mut result = SlideResult {
            position: body.position + clamped,
            kept: eventful.select(Vector::both(Lanes::ONE), is_whole),
            normal: Vector::ZERO,
            out_of_legs: Mask::NONE,
            stops: Stops::NONE,
            unpaid_rise: Lanes::ZERO,
            touchdown: options.grounded.select(body.position, Vector::both(Lanes::INFINITY)),
        };
        if eventful.any() {
            self.slide_in_legs((body, radius), motion, options, eventful, &mut result);
            if self.has_polygons() {
                // Feet can land on the very tip of a slope that a ceiling keeps them from going up.
                // That is no ground, so the body falls without going sideways.
                let falls =
                    eventful & !options.grounded & motion.is_slanted() & motion.y.is_positive();
                let hovers = falls & result.position.eq(body.position) & self.touches_polygon(&way);
                if hovers.any() {
                    result.kept.y.update(hovers, Lanes::ONE);
                    self.slide_in_legs(
                        (body, radius),
                        Vector::vertical(motion.y),
                        options,
                        hovers,
                        &mut result,
                    );
                }
            }
        }
        result
    }

    /// A capsule that rises as a box gets its `radius` back once the rise is over.
    #[inline(never)]
    fn slide_in_legs(
        &mut self,
        (body, radius): (&Body, Lanes),
        motion: Vector,
        options: SlideOptions,
        active: Mask,
        result: &mut SlideResult,
    ) {
        let body = body.at(active.select(body.position, result.position));
        let (left, origin, time) = (motion.only(active), body.position, Lanes::ZERO);
        let slide = &mut Slide { body, left, options, result, origin, time };
        let mut hit = Hit::NONE;
        // Brent's test for a cycle: each leg is compared with the last whose number is a power of two.
        let mut earlier = slide.progress();
        for count in 1..=MAX_LEGS {
            let active = !slide.left.is_zero();
            if active.none() {
                break;
            }
            self.leg(slide, &mut hit, active);
            self.watch(&slide.body.bounds(), active);
            slide.body.radius.update(!slide.left.y.is_negative(), radius);
            if count > USUAL_LEGS {
                let wedged = active & slide.progress().eq(&earlier);
                slide.left = slide.left.only(!wedged);
                slide.result.kept = slide.result.kept.only(!wedged);
            }
            if count >= USUAL_LEGS && count.is_power_of_two() {
                earlier = slide.progress();
            }
        }
        slide.result.position = slide.body.position;
        slide.result.out_of_legs |= !slide.left.is_zero();
    }
}
