//! Step 4: movers push.
//!
//! In a mover's own frame, a body has gone in a straight line from where it started the tick to
//! where it now is. If that line enters the mover, the face that it enters says from which side
//! the mover came, at any speed, and the body belongs on that side of the mover's new place. The
//! deepest such debt is paid first, by a swept move among the obstacles that are still; then the
//! lines are drawn again. A body that cannot pay is stuck, and `crush` decides its fate.

mod debt;
mod way_out;

use debt::deepest_debt;
use way_out::{Brace, way_out};

use crate::collide::{
    Body, Candidates, CastFilter, Hull, PARALLEL, Rules, SlideOptions, SlideResult, comes_near,
    normal_of,
};
use crate::lanes::{Lanes, Mask, Select, Vector, select_fields};
use crate::store::{FlaggedKeys, Flags, Keys};

/// Each pass answers one mover or one wedge. A body with room needs at most one for each side and
/// one for each wedge between them; one without goes to and fro until they run out.
const MAX_PASSES: usize = 8;

/// Bodies as they were before anything moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shove {
    pub start: Body,
    pub grounded: Mask,
    /// Their own horizontal speed.
    pub heading: Lanes,
    /// Whether they step onto low edges, the mover's among them.
    pub step_on: bool,
    /// Whether they get the last resorts before they count as stuck.
    pub resorts: bool,
}

impl Shove {
    #[inline(always)]
    pub fn new(start: Body, grounded: Mask, heading: Lanes) -> Self {
        Self { start, grounded, heading, step_on: true, resorts: true }
    }

    /// For `squeezed` lanes the skin gives way, and so do one-ways.
    #[inline(always)]
    pub fn options(&self, rules: &Rules, grounded: Mask, squeezed: Mask) -> SlideOptions {
        let walking = self.grounded & !squeezed & Mask::splat(self.step_on);
        SlideOptions {
            filter: CastFilter { movers: false, one_ways: !squeezed, walking },
            grounded,
            along_surface: Mask::NONE,
            skin: rules.skin.only(!squeezed),
            steps: self.step_on,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shoved {
    pub position: Vector,
    /// The key and flags of the mover that last pushed from below, and its vertical motion.
    pub lifter: FlaggedKeys,
    pub lifter_fall: Lanes,
    /// It found no room.
    pub stuck: Mask,
    /// The keys of the last pusher and of what that pushed it against.
    pub by: Keys,
    pub against: Keys,
    /// The last push that was asked of it.
    pub owed: Vector,
}
select_fields!(Shoved: position, lifter, lifter_fall, stuck, by, against, owed);

impl Shoved {
    #[inline(always)]
    pub fn at(position: Vector) -> Self {
        let none = Keys::NONE;
        Self {
            position,
            lifter: FlaggedKeys::NONE,
            lifter_fall: Lanes::ZERO,
            stuck: Mask::NONE,
            by: none,
            against: none,
            owed: Vector::ZERO,
        }
    }
}

/// For `squeezed` lanes this is the last resort: see `crush`.
#[inline(always)]
pub(super) fn push(
    candidates: &mut Candidates,
    shove: &Shove,
    shoved: &mut Shoved,
    squeezed: Mask,
    active: Mask,
) {
    candidates.cover(shove.start.bounds().union(shove.start.at(shoved.position).bounds()), active);
    let meets = |hull: Hull| {
        let from = shove.start.shifted(hull.slot.moved);
        hull.slot.is_mover() & comes_near(hull, &from, shoved.position - from.position)
    };
    if candidates.has_movers()
        && (active & candidates.hulls().fold(Mask::NONE, |any, hull| any | meets(hull))).any()
    {
        pay(candidates, shove, shoved, squeezed, active);
    }
}

#[inline(never)]
fn pay(
    candidates: &mut Candidates,
    shove: &Shove,
    shoved: &mut Shoved,
    squeezed: Mask,
    mut active: Mask,
) {
    let rules = candidates.rules;
    // The face that the last pass left the body against.
    let (mut brace, mut brace_key) = (Vector::ZERO, Keys::NONE);
    for pass in 0..=MAX_PASSES {
        let debt = deepest_debt(candidates, shove, shoved.position, squeezed, active);
        active = debt.size().is_positive();
        if active.none() || pass == MAX_PASSES {
            break;
        }
        let body = shove.start.at(shoved.position);
        let mut lifts = active & debt.lift.is_positive();
        let steps = lifts & debt.normal.y.is_zero();
        if steps.any() {
            let headroom = candidates.is_clear(&body, Vector::vertical(-debt.lift), steps);
            lifts &= !steps | headroom | debt.word.has(Flags::ONE_WAY);
        }
        // A body cannot ride onto a crest that closes flat on a ceiling. The slope that it met
        // squeezes it out instead.
        let roofed = lifts & brace.y.is_positive() & debt.normal.is_slanted();
        if roofed.any() {
            let opening = normal_of(debt.gradient).dot(brace.perpendicular());
            lifts &= !(roofed & opening.abs().le(PARALLEL)) | debt.word.has(Flags::ONE_WAY);
        }
        let braced = Brace::new(candidates, &body, brace, brace_key, active);
        let (motion, normal) = way_out(&debt, lifts, &braced, rules);

        let follows = shove.grounded & motion.y.is_zero();
        let options = shove.options(rules, follows, squeezed);
        let mut slid = candidates.slide(&body, motion, options, active);
        let enters = |slid: &SlideResult, normal: Vector| {
            active & (slid.position - body.position).dot(normal).is_negative()
        };
        // A slanted face that comes down leaves no headroom for a step.
        let stepped = enters(&slid, normal) & normal.y.is_positive()
            | enters(&slid, brace) & brace.y.is_positive() & brace.is_slanted();
        if stepped.any() {
            let level =
                candidates.slide(&body, motion, SlideOptions { steps: false, ..options }, stepped);
            slid.update(stepped, level);
        }
        // A one-way lets go of a body that a ceiling turns into it.
        slid.position.update(enters(&slid, normal) & debt.word.has(Flags::ONE_WAY), body.position);
        let blocked = slid.blocker.is_some();
        let against = blocked
            .select(slid.blocker, debt.key().eq(shoved.by).select(shoved.against, shoved.by));
        let paid = Shoved {
            position: slid.position,
            lifter: lifts.select(debt.word, shoved.lifter),
            lifter_fall: lifts.select(debt.fall, shoved.lifter_fall),
            stuck: Mask::NONE,
            by: debt.key(),
            against,
            owed: motion,
        };
        shoved.update(active, paid);

        let next_brace = blocked.select(slid.normal, normal);
        let in_vain = active & slid.position.eq(body.position) & next_brace.eq(brace);
        shoved.stuck |= in_vain;
        (brace, brace_key) = (next_brace, blocked.select(slid.blocker, debt.key()));
        active &= !in_vain;
    }
    shoved.stuck |= active;
}
