//! Step 4: movers push.
//!
//! In a mover's own frame, a body has gone in a straight line from where it started the tick to
//! where it now is. If that line enters the mover, the face that it enters says from which side
//! the mover came, at any speed, and the body belongs on that side of the mover's new place. The
//! deepest such debt is paid first, by a swept move among the obstacles that are still; then the
//! lines are drawn again. A body that cannot pay is stuck, and `crush` decides its fate.

use crate::collide::{
    Body, Hull, Meeting, PARALLEL, Scope, Sight, Stride, comes_near, floor_of, normal_of, overlaps,
    sweep,
};
use crate::lanes::{Bounds, Lanes, Mask, Order, Select, Vector, Words, select_fields};
use crate::rules::Rules;
use crate::store::{flag, key};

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
}

impl Shove {
    #[inline(always)]
    pub fn new(start: Body, grounded: Mask, heading: Lanes) -> Self {
        Self { start, grounded, heading, step_on: true }
    }

    /// For `squeezed` lanes the skin gives way, and so do one-ways.
    #[inline(always)]
    pub fn stride(&self, rules: &Rules, grounded: Mask, squeezed: Mask) -> Stride {
        let walking = self.grounded & !squeezed & Mask::splat(self.step_on);
        Stride {
            sight: Sight { movers: false, one_ways: !squeezed, walking },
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
    pub lifter: Words,
    pub lifter_fall: Lanes,
    /// It found no room.
    pub stuck: Mask,
    /// The keys of the last pusher and of what that pushed it against.
    pub by: Words,
    pub against: Words,
    /// The last push that was asked of it.
    pub owed: Vector,
}
select_fields!(Shoved: position, lifter, lifter_fall, stuck, by, against, owed);

impl Shoved {
    #[inline(always)]
    pub fn at(position: Vector) -> Self {
        let none = Words::splat(key::NONE);
        Self {
            position,
            lifter: none,
            lifter_fall: Lanes::ZERO,
            stuck: Mask::NONE,
            by: none,
            against: none,
            owed: Vector::ZERO,
        }
    }
}

/// What one mover asks of a body.
#[derive(Clone, Copy)]
struct Debt {
    /// How far the body is behind the face that it met, and that face's normal.
    depth: Lanes,
    normal: Vector,
    /// How far it must rise to stand on the mover instead, or zero, and the gradient there.
    lift: Lanes,
    gradient: Lanes,
    /// The shifts that would take it clear of the mover's track, each way.
    clear: Bounds,
    fall: Lanes,
    word: Words,
}
select_fields!(Debt: depth, normal, lift, gradient, clear, fall, word);

impl Debt {
    const NONE: Self = Self {
        depth: Lanes::ZERO,
        normal: Vector::ZERO,
        lift: Lanes::ZERO,
        gradient: Lanes::ZERO,
        clear: Bounds::EMPTY,
        fall: Lanes::ZERO,
        word: Words::splat(key::NONE),
    };

    #[inline(always)]
    fn size(&self) -> Lanes {
        self.lift.is_positive().select(self.lift, self.depth)
    }

    #[inline(always)]
    fn key(&self) -> Words {
        self.word & Words::splat(key::NONE)
    }
}

/// What the last pass left a body against.
struct Brace {
    normal: Vector,
    /// For a slanted face, the shifts that would take the body clear of its obstacle's bounds.
    clear: Bounds,
}

impl Brace {
    #[inline(always)]
    fn new(scope: &mut Scope, body: &Body, normal: Vector, key: Words, active: Mask) -> Self {
        let (slanted, mut clear) = (active & normal.is_slanted(), Bounds::EMPTY);
        if slanted.any() {
            let around = body.bounds().grown(Vector::both(scope.rules.touch));
            scope.cover(around, slanted);
            for hull in scope.hulls() {
                let touched = hull.slot.key().eq(key) & hull.slot.bounds.touches(&around);
                clear.update(slanted & touched, clear.union(hull.gaps(body)));
            }
        }
        Self { normal, clear }
    }
}

/// The share of `motion` that takes a body to the edge of `clear`, if it is within that; at most 1.
#[inline(always)]
fn share_within(clear: &Bounds, motion: Vector) -> Lanes {
    let along = |min: Lanes, max: Lanes, motion: Lanes| {
        let share = motion.is_negative().select(min, max) / motion;
        (min.is_negative() & max.is_positive() & !motion.is_zero()).select(share, Lanes::ONE)
    };
    let Bounds { min, max } = *clear;
    along(min.x, max.x, motion.x).min(along(min.y, max.y, motion.y)).min(Lanes::ONE)
}

/// For `squeezed` lanes this is the last resort: see `crush`.
#[inline(always)]
pub(super) fn push(
    scope: &mut Scope,
    shove: &Shove,
    shoved: &mut Shoved,
    squeezed: Mask,
    active: Mask,
) {
    scope.cover(shove.start.bounds().union(shove.start.at(shoved.position).bounds()), active);
    let meets = |hull: Hull| {
        let from = shove.start.shifted(hull.slot.moved);
        hull.slot.is_mover() & comes_near(hull, &from, shoved.position - from.position)
    };
    if scope.has_movers()
        && (active & scope.hulls().fold(Mask::NONE, |any, hull| any | meets(hull))).any()
    {
        pay(scope, shove, shoved, squeezed, active);
    }
}

#[inline(never)]
fn pay(scope: &mut Scope, shove: &Shove, shoved: &mut Shoved, squeezed: Mask, mut active: Mask) {
    let rules = scope.rules;
    // The face that the last pass left the body against.
    let (mut brace, mut brace_key) = (Vector::ZERO, Words::splat(key::NONE));
    for pass in 0..=MAX_PASSES {
        let debt = deepest_debt(scope, shove, shoved.position, squeezed, active);
        active = debt.size().is_positive();
        if active.none() || pass == MAX_PASSES {
            break;
        }
        let body = shove.start.at(shoved.position);
        let mut lifts = active & debt.lift.is_positive();
        let steps = lifts & debt.normal.y.is_zero();
        if steps.any() {
            let headroom = scope.is_clear(&body, Vector::vertical(-debt.lift), steps);
            lifts &= !steps | headroom | debt.word.has(flag::ONE_WAY);
        }
        // A body cannot ride onto a crest that closes flat on a ceiling. The slope that it met
        // squeezes it out instead.
        let roofed = lifts & brace.y.is_positive() & debt.normal.is_slanted();
        if roofed.any() {
            let opening = normal_of(debt.gradient).dot(brace.perpendicular());
            lifts &= !(roofed & opening.abs().le(PARALLEL)) | debt.word.has(flag::ONE_WAY);
        }
        let braced = Brace::new(scope, &body, brace, brace_key, active);
        let (motion, normal) = way_out(&debt, lifts, &braced, rules);

        let follows = shove.grounded & motion.y.is_zero();
        let slid = scope.slide(&body, motion, shove.stride(rules, follows, squeezed), active);
        let blocked = !slid.blocker.has(key::NONE);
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

/// The motion that pays a debt, and the normal of the face that it leaves the body against.
#[inline(always)]
fn way_out(debt: &Debt, lifts: Mask, braced: &Brace, rules: &Rules) -> (Vector, Vector) {
    let brace = braced.normal;
    let normal = lifts.select(normal_of(debt.gradient), debt.normal);
    let mut motion = lifts.select(Vector::vertical(-debt.lift), debt.normal * debt.depth);
    let slanted = normal.is_slanted() | brace.is_slanted();
    if slanted.none() {
        return (motion, normal);
    }

    // A face that is nearer upright than level pushes sideways, so that it gives no height.
    let depth = lifts.select(debt.lift * -normal.y, debt.depth);
    let sideways = rules.round_clear(Vector::horizontal(depth / normal.x), normal).x;
    let is_wall = normal.y.is_negative() & normal.x.abs().ge(-normal.y);
    let plain = is_wall.select(Vector::horizontal(sideways), rules.round_clear(motion, normal));
    motion.update(!lifts & normal.is_slanted(), plain);

    // Pushed into the face that it is braced against, the body is in a wedge. The only way out is
    // along that face, as far as the two take to part; but no farther than past either.
    let along = brace.perpendicular();
    let opening = normal.dot(along);
    let wedged = slanted & motion.dot(brace).is_negative() & opening.abs().gt(PARALLEL);
    let mut escape = along * ((depth + rules.skin) / opening);
    let past = share_within(&debt.clear, escape).min(share_within(&braced.clear, escape));
    let longest = escape.x.abs().max(escape.y.abs());
    escape = rules.round_clear(escape * past.min(Rules::SPEED_LIMIT / longest), brace);
    // A face along an axis keeps no skin: the body may fit exactly between it and another.
    let spare = (escape.dot(normal) - depth).max(Lanes::ZERO).only(!normal.is_slanted());
    motion.update(wedged, escape - normal * spare);
    (motion.map(|length| length.clamp(-rules.range, rules.range)), normal)
}

#[inline(always)]
fn deepest_debt(
    scope: &mut Scope,
    shove: &Shove,
    position: Vector,
    squeezed: Mask,
    active: Mask,
) -> Debt {
    let body = shove.start.at(position);
    scope.cover(shove.start.bounds().union(body.bounds()), active);
    let mut deepest = Debt::NONE;
    for hull in scope.hulls() {
        let slot = hull.slot;
        let from = shove.start.shifted(slot.moved);
        let motion = position - from.position;
        let pushes =
            active & (slot.solid | slot.one_way & !squeezed) & slot.is_mover() & !motion.is_zero();
        match sweep(hull, &from, motion, pushes) {
            Some(meeting) if meeting.hits.any() => {
                let debt = debt_to(hull, shove, &body, &meeting, squeezed, scope.rules);
                let order =
                    Order::by(deepest.size(), debt.size()).then_key(debt.key(), deepest.key());
                deepest.update(debt.size().is_positive() & order.less, debt);
            }
            _ => {}
        }
    }
    deepest
}

#[inline(never)]
fn debt_to(
    hull: Hull,
    shove: &Shove,
    body: &Body,
    meeting: &Meeting,
    squeezed: Mask,
    rules: &Rules,
) -> Debt {
    let (slot, normal) = (hull.slot, meeting.normal);
    let from = shove.start.shifted(slot.moved);
    let motion = body.position - from.position;

    let contact = (motion * meeting.time.only(meeting.hits)).map(|length| rules.snap(length));
    let edge = floor_of(hull, &from.shifted(contact));
    let reach = rules.step_height + rules.touch_below.only(!edge.gradient.is_zero());
    let low_side = Mask::splat(shove.step_on)
        & normal.y.is_zero()
        & edge.drop.ge(-reach)
        & edge.gradient.abs().le(rules.max_slope);
    let own_way = shove.heading + (body.position.x - shove.start.position.x);
    let walks_in = shove.grounded & (own_way * normal.x).is_negative();
    let mounts = slot.solid.select(
        meeting.is_walkable(rules.max_slope) | low_side,
        normal.y.is_negative() | low_side & walks_in,
    );

    let floor = floor_of(hull, body);
    let lift =
        (-rules.rest(floor.drop, floor.gradient.is_zero())).only(mounts & floor.drop.is_negative());
    let depth = (-(meeting.gap + normal.dot(motion))).max(rules.unit * Lanes::HALF);
    let mut owes = meeting.hits & mounts.select(lift.is_positive(), slot.solid);
    // A body that has slid off the end of a slanted face, or rolled off a corner, is let go.
    let clear = hull.gaps(body).swept(-slot.moved);
    let is_past = |min: Lanes, max: Lanes, way: Lanes| {
        way.is_negative().select(!min.is_negative(), !max.is_positive())
    };
    let beside =
        is_past(clear.min.x, clear.max.x, normal.x) | is_past(clear.min.y, clear.max.y, normal.y);
    owes &= mounts | !(normal.is_slanted() & beside);
    if (owes & squeezed).any() {
        owes &= !only_grazes(hull, &from, body, rules, owes & squeezed);
    }
    Debt {
        depth: depth.only(owes),
        normal,
        lift: lift.only(owes),
        gradient: floor.gradient,
        clear,
        fall: slot.moved.y,
        word: slot.word,
    }
}

/// The mover ends clear of the body, and on its way cut no deeper into it than a step is high, or
/// would have missed it had the body begun with a nudge.
fn only_grazes(hull: Hull, from: &Body, body: &Body, rules: &Rules, active: Mask) -> Mask {
    let inset =
        body.size.map(|size| rules.floor((size - rules.unit) * Lanes::HALF).min(rules.step_height));
    let core =
        Body::player(from.position + inset, body.size - inset - inset, body.radius.is_positive());
    let hits = |body: &Body, motion: Vector| {
        sweep(hull, body, motion, active).map_or(Mask::NONE, |meeting| meeting.hits)
    };
    let motion = body.position - from.position;
    let aside = (motion.x + hull.slot.moved.x).clamp(-rules.step_height, rules.step_height);
    let nudge = Vector::horizontal(aside);
    let cuts =
        hits(&core, motion) & (hits(from, nudge) | hits(&from.shifted(nudge), motion - nudge));
    active & !cuts & !overlaps(hull, body, active)
}
