//! What explains the legs of a body that rides a solid player.

use surefoot::LegKind;

use crate::geometry::{Bounds, point};
use crate::moves::contacts_in_moves;
use crate::path::{END, Leg, Moment, PLAYERS};
use crate::pushes::is_step;
use crate::stage::{Probe, Stage};
use crate::thing::Thing;
use crate::violation::{Fault, Verdict, require};

/// A body's legs in the players' phase: those up to the end of its ride, and the rest.
pub fn split(thing: &Thing) -> (&[Leg], &[Leg]) {
    let legs = thing.path.ending(PLAYERS, END);
    let last = legs.iter().rposition(|leg| leg.kind == LegKind::Ride || !thing.is_player());
    legs.split_at(last.map_or(0, |last| last + 1))
}

/// It stood on a body that has since moved, and goes no farther than that did. It ends higher only on
/// top of something.
pub fn judge(stage: &Stage, thing: &Thing) -> Verdict {
    let legs = split(thing).0;
    let (Some(first), Some(last)) = (legs.first(), legs.last()) else { return Ok(()) };
    let is_ride = |leg: &Leg| {
        leg.kind == LegKind::Ride
            || leg.kind == LegKind::Step && is_step(stage, thing, leg, stage.skin_below)
    };
    require(legs.iter().all(is_ride), Fault::TooFar)?;

    let near = |at, reach| contacts_in_moves(stage, Probe::new(thing, at), reach).into_iter();
    let mut touched =
        legs.iter().flat_map(|leg| [leg.from, leg.to]).flat_map(|at| near(at, stage.skin_below));
    let is_turned = touched.any(|it| it.other.is_polygon() || it.normal.is_slanted());
    let rests = near(last.to, stage.skin).any(|it| it.normal.y < 0.0);
    let (start, shift) = (Bounds::new(first.from, thing.size()), last.to - first.from);
    let explains = |under: &Thing| {
        let [before, after] =
            [Moment::Before(PLAYERS), Moment::After(END)].map(|it| under.bounds_at(it));
        let top = |bounds: Bounds| point(bounds.centre().x, bounds.min.y);
        let moved = top(after) - top(before);
        let mut allowed = Bounds::up_to(moved).grown(stage.unit);
        allowed.min.y = if rests { f64::NEG_INFINITY } else { allowed.min.y };
        under.is_solid_body()
            && before.min.y == start.max.y
            && (is_turned || allowed.contains(Bounds::at(shift)))
    };
    let carried = stage.near(thing, start.grown(stage.unit), 0.0).into_iter().any(explains);
    require(carried, Fault::TooFar).map_err(|it| it.in_leg(LegKind::Ride))
}
