//! Groups: platforms that can turn or have parts. Placing one writes the records of all its members.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{
    Aabb, Angle, Flags, Geometry, Joint, Key, Member, Place, Platforms, Polygon, Pose, Rotor, Table,
};
use crate::lanes::prefetch_later;
use crate::{ObstacleKind, Surface, Vec2};

/// The members of all groups, in no order, and the records of those that are not platforms.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    pub members: Vec<Member>,
    /// By the index in their handles. Fixed ladders and sensors have no record here.
    pub ladders: Table,
    pub sensors: Table,
    /// A bit for the index of each platform that has been a member. It saves the rest a look at their details.
    enlisted: Vec<u64>,
}
clone_in_place!(Groups: members, ladders, sensors, enlisted);

impl Groups {
    /// If not, there is no platform at `place` that is a member.
    #[inline]
    pub fn may_have(&self, place: Place) -> bool {
        let bits = self.enlisted.get(place.index() / 64).copied().unwrap_or(0);
        place == Place::of_platform(place.index()) && bits >> (place.index() % 64) & 1 != 0
    }
}

impl Place {
    /// For a platform, or a ladder or sensor that is a part of one.
    pub fn of_member(key: Key) -> Self {
        match key.kind() {
            Some(ObstacleKind::Ladder) => Self::of_ladder(key.index()),
            Some(ObstacleKind::Sensor) => Self::of_sensor(key.index()),
            _ => Self::of_platform(key.index()),
        }
    }
}

impl Platforms {
    /// The table for a member with this key.
    pub fn table_of(&self, key: Key) -> &Table {
        match key.kind() {
            Some(ObstacleKind::Ladder) => &self.groups.ladders,
            Some(ObstacleKind::Sensor) => &self.groups.sensors,
            _ => &self.table,
        }
    }

    pub fn table_of_mut(&mut self, key: Key) -> &mut Table {
        match key.kind() {
            Some(ObstacleKind::Ladder) => &mut self.groups.ladders,
            Some(ObstacleKind::Sensor) => &mut self.groups.sensors,
            _ => &mut self.table,
        }
    }

    #[inline]
    fn slot_of(&self, key: Key) -> Option<usize> {
        let slot = self.table_of(key).details.get(key.index())?.member? as usize;
        (self.groups.members[slot].key == key).then_some(slot)
    }

    #[inline]
    pub fn member(&self, key: Key) -> Option<&Member> {
        self.slot_of(key).map(|slot| &self.groups.members[slot])
    }

    /// For a key that is known to be a member's.
    pub fn member_mut(&mut self, key: Key) -> &mut Member {
        let slot = self.slot_of(key).expect("a member of a group");
        &mut self.groups.members[slot]
    }

    /// The key of the root of its group; or its own, if it is in none.
    #[inline]
    pub fn root_of(&self, key: Key) -> Key {
        self.member(key).map_or(key, |member| member.root)
    }

    /// A member, and those after it in its group.
    pub fn members_from(&self, key: Key) -> impl Iterator<Item = &Member> {
        std::iter::successors(self.member(key), |member| self.member(member.next))
    }

    /// Makes the record of a ladder or a sensor that is to be a part.
    pub fn put_zone(&mut self, key: Key, bounds: Aabb, (layers, kills): (u32, bool)) {
        let (surface, flags) = match key.is(ObstacleKind::Ladder) {
            true => (Surface::ONE_WAY, Flags::LADDER),
            false => (Surface::SOLID, if kills { Flags::DEADLY } else { Flags::SENSOR }),
        };
        let table = self.table_of_mut(key);
        table.set(
            key.index(),
            key,
            Geometry { bounds, polygon: None },
            surface.with_layers(layers),
        );
        table.records[key.index()].word = table.records[key.index()].word.with(flags);
    }

    /// Adds a member whose record exists: a root, or with a joint a part. It is not placed yet.
    pub fn enlist(&mut self, mut member: Member) {
        let (key, slot) = (member.key, self.groups.members.len() as u32);
        if let Some(Joint { parent, .. }) = member.joint {
            member.root = self.root_of(parent);
            let last = std::mem::replace(&mut self.member_mut(member.root).last, key);
            self.member_mut(last).next = key;
        }
        if key.is(ObstacleKind::Platform) {
            let enlisted = &mut self.groups.enlisted;
            enlisted.resize(enlisted.len().max(key.index() / 64 + 1), 0);
            enlisted[key.index() / 64] |= 1 << (key.index() % 64);
        }
        self.groups.members.push(member);
        self.table_of_mut(key).details[key.index()].member = Some(slot);
    }

    /// Takes a member and its parts out of their group, and returns their keys.
    pub fn dismiss(&mut self, key: Key) -> Vec<Key> {
        let (root, mut gone) = (self.root_of(key), BTreeSet::from([key]));
        let mut kept = Vec::new();
        for member in self.members_from(root) {
            if member.joint.is_some_and(|joint| gone.contains(&joint.parent)) {
                gone.insert(member.key);
            } else if member.key != key {
                kept.push(member.key);
            }
        }
        for (at, &key) in kept.iter().enumerate() {
            self.member_mut(key).next = kept.get(at + 1).copied().unwrap_or(Key::NONE);
            self.member_mut(root).last = key;
        }
        for &key in &gone {
            let Some(slot) = self.slot_of(key) else { continue };
            self.table_of_mut(key).details[key.index()].member = None;
            self.groups.members.swap_remove(slot);
            if let Some(moved) = self.groups.members.get(slot).map(|member| member.key) {
                self.table_of_mut(moved).details[moved.index()].member = Some(slot as u32);
            }
        }
        gone.into_iter().collect()
    }

    /// All that has to be within the range: a group, its root's pivot, and its root if that were not turned.
    pub fn group_bounds(&self, root: Key, unit: f32) -> Aabb {
        self.members_from(root).fold(Aabb::EMPTY, |mut all, member| {
            if member.joint.is_none() {
                all = member.saved_bounds(unit);
            }
            all.union(self.table_of(member.key).records[member.key.index()].bounds)
        })
    }

    /// What those bounds would be with `changed` in place of the member that has its key. If there is
    /// none, it is a group of one.
    pub fn group_bounds_with(&self, changed: &Member, unit: f32) -> Aabb {
        let members = self.members_from(changed.root);
        let members = members.map(|it| if it.key == changed.key { changed } else { it });
        let alone = self.member(changed.key).is_none().then_some(changed);
        let (mut all, mut poses) = (Aabb::EMPTY, BTreeMap::new());
        for member in members.chain(alone) {
            let pose = match member.joint {
                Some(joint) => joint.pose(&poses[&joint.parent], unit),
                None => {
                    all = member.saved_bounds(unit);
                    Pose::of_root(member.pose.origin, member.rotor.angle)
                }
            };
            all = all.union(member.bounds(&pose, unit));
            poses.insert(member.key, pose);
        }
        all
    }

    /// Overwrites the member that has this one's key, and places its group again.
    pub fn replace_member(&mut self, member: Member, unit: f32) {
        let (key, root) = (member.key, member.root);
        *self.member_mut(key) = member;
        let &mut Member { pose, previous, rotor, .. } = self.member_mut(root);
        self.place_group(root, [pose.origin, pose.origin - previous.origin], rotor, unit);
    }

    /// Whether a platform blocks others and is blocked by them.
    #[inline]
    pub fn blocks(&self, index: usize) -> bool {
        let detail = &self.table.details[index];
        let root =
            detail.member.and_then(|slot| self.member(self.groups.members[slot as usize].root));
        let root_blocks = |root: &Member| {
            !root.rotor.is_turning() && self.table.details[root.key.index()].blocking
        };
        detail.blocking && root.is_none_or(root_blocks)
    }

    /// Starts to fetch the outline of the member in `slot`, if there is one.
    #[inline]
    pub fn prefetch_outline(&self, slot: usize) {
        let Some(&Member { key, .. }) = self.groups.members.get(slot) else { return };
        if let Some(polygon) = &self.table_of(key).details[key.index()].polygon {
            prefetch_later(&**polygon, 0);
        }
    }

    /// Puts a group where its root has this pivot and rotor, having `moved` in the last tick.
    pub fn place_group(&mut self, root: Key, [origin, moved]: [Vec2; 2], rotor: Rotor, unit: f32) {
        let member = self.member_mut(root);
        (member.rotor, member.pose) = (rotor, Pose::of_root(origin, rotor.angle));
        member.previous = Pose::of_root(origin - moved, rotor.angle.minus(rotor.step));
        let mut key = root;
        while key.is_some() {
            key = self.place_member(key, unit);
        }
    }

    /// Makes a member's poses and its record follow from its parent's. Returns the next in its group.
    pub fn place_member(&mut self, key: Key, unit: f32) -> Key {
        let slot = self.slot_of(key).expect("a member of a group");
        let joint = self.groups.members[slot].joint;
        if let Some((joint, parent)) = joint.and_then(|it| Some((it, self.member(it.parent)?))) {
            let poses = [&parent.pose, &parent.previous].map(|pose| joint.pose(pose, unit));
            let member = &mut self.groups.members[slot];
            [member.pose, member.previous] = poses;
        }
        let member = &self.groups.members[slot];
        let table = match key.kind() {
            Some(ObstacleKind::Ladder) => &mut self.groups.ladders,
            Some(ObstacleKind::Sensor) => &mut self.groups.sensors,
            _ => &mut self.table,
        };
        let (record, detail) = (&mut table.records[key.index()], &mut table.details[key.index()]);
        record.moved = (member.pose.pivot(unit) - member.previous.pivot(unit)).into();
        if member.pose.angle == Angle::ZERO && member.shape.polygon.is_none() {
            record.bounds = member.unturned(&member.pose, unit);
            record.word = record.word.with_only_if(Flags::POLYGON, false);
        } else {
            let polygon: &mut Polygon = Arc::make_mut(detail.polygon.get_or_insert_default());
            let bounds = polygon.set_corners(&member.corners(&member.pose), unit);
            record.bounds = bounds.shifted(member.pose.origin);
            record.word = record.word.with_only_if(Flags::POLYGON, !polygon.faces.is_empty());
        }
        member.next
    }
}
