//! How far supports have taken the bodies on them in this tick.

use super::{Candidates, Rules, turning};
use crate::lanes::{Bounds, Vector};
use crate::store::{Aabb, Keys, Place, Records, View};

/// The records of those among `support` that can move, each with the motion that it gives a body that
/// began the tick at `start`.
#[inline(always)]
pub(crate) fn carries(
    rules: &Rules,
    view: &View,
    support: Keys,
    start: &Bounds,
) -> Option<Records> {
    let mut records = view.supports(support)?;
    if view.needs_details && !view.platforms.groups.members.is_empty() {
        add_turns(rules, view, support, start, &mut records.moved);
    }
    Some(records)
}

#[inline(never)]
fn add_turns(rules: &Rules, view: &View, support: Keys, start: &Bounds, moved: &mut Vector) {
    for lane in support.is(crate::ObstacleKind::Platform).lanes() {
        let place = Place::of_platform(support.get(lane).index());
        if let Some(member) = view.turned(place).filter(|_| !view.detail(place).teleported) {
            moved.set(lane, turning::carry(rules, member, Aabb::of(start, lane)));
        }
    }
}

impl Candidates<'_> {
    /// This tick's motion of each support or wall, where the body is.
    #[inline]
    pub fn motion_of(&self, support: Keys) -> Vector {
        carries(self.rules, self.view, support, &self.filter().at)
            .map_or(Vector::ZERO, |it| it.moved)
    }
}
