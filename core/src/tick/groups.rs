//! Step 1 for groups: the parts go with their root, which may also turn.

use super::platforms::hold_back;
use crate::api::{Key, Vec2};
use crate::collide::Rules;
use crate::lanes::{Bounds, Lanes};
use crate::store::{Aabb, Angle, Obstacles, Platforms, RawEvent, Rotor};

/// Outlines are fetched this many members ahead.
const LOOK_AHEAD: usize = 4;

/// A root follows its course as it is before it is turned.
pub(super) fn unturn_roots(platforms: &mut Platforms) {
    let roots = platforms.groups.members.iter().filter(|member| member.joint.is_none());
    for root in roots.filter(|root| root.pose.angle != Angle::ZERO) {
        platforms.table.records[root.key.index()].bounds = root.unturned(&root.pose, 1.0);
    }
}

/// For roots that have taken their steps. Returns the extent of all that turns or is a part.
pub(super) fn advance(
    rules: &Rules,
    Obstacles { platforms, turns, .. }: &mut Obstacles,
    covered_before: &[Lanes],
    raw_events: &mut Vec<RawEvent>,
) -> Bounds {
    let (unit, mut extent) = (rules.unit.get(0), Aabb::EMPTY);
    turns.clear(unit);
    for slot in 0..platforms.groups.members.len() {
        platforms.prefetch_outline(slot + LOOK_AHEAD);
        let root = &platforms.groups.members[slot];
        if root.joint.is_some() {
            continue;
        }
        let (key, before, origin) = (root.key, root.rotor, root.pose.origin);
        let moved = Vec2::from(platforms.table.records[key.index()].moved);
        platforms.place_group(key, [origin + moved, moved], before.advanced(), unit);
        let record = |key: Key, platforms: &Platforms| platforms.table_of(key).records[key.index()];
        if platforms.group_bounds(key, unit).is_outside(rules.config.range()) {
            platforms.member_mut(key).rotor = Rotor { step: Angle::ZERO, ..before };
            hold_back(platforms, (key.index(), unit), Key::NONE, covered_before, raw_events);
        }

        let mut next = key;
        while next.is_some() {
            let (record, member) = (record(next, platforms), platforms.member_mut(next));
            if member.has_turned() {
                member.turn = turns.add(member, record.bounds);
                extent = extent.union(turns.list[member.turn as usize].envelope);
            }
            (next, extent) = (member.next, extent.union(record.swept()));
        }
    }
    extent.splat()
}

/// Takes back the step of a group, if this is the root of one.
pub(super) fn take_back(platforms: &mut Platforms, root: Key, unit: f32) {
    if let Some((origin, rotor)) = platforms.member(root).map(|it| (it.previous.origin, it.rotor)) {
        platforms.place_group(root, [origin, Vec2::ZERO], rotor, unit);
    }
}
