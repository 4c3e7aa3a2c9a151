//! Plans everything that moves: platforms, and the objects that are parts of them.
//!
//! The plans are in the order of the level, except that a parent comes before its parts.

use std::collections::HashMap;

use kurbo::{Affine, Point, Rect, Vec2};
use surefoot::Rotation;

use super::budget::{Budget, Cost};
use super::labels::{self, Labels};
use super::level::{self, Layer, Object};
use super::motion::{self, Tracks, Travel};
use super::report::SharedNotes;
use super::roles::Role;
use super::source::Result;
use super::turning::Turning;
use super::{Area, Options};
use crate::Property;

/// An object with a role, and where it comes from.
#[derive(Clone, Copy)]
pub struct Taken<'a> {
    pub layer: &'a Layer,
    pub object: &'a Object,
    pub role: Role,
    pub tag: u64,
}

pub struct Mover<'a> {
    pub taken: Taken<'a>,
    pub link: Link,
    pub pose: Pose,
    /// Whether it turns, is turned, has parts or is one. Its pieces must then be parts of each other.
    pub is_grouped: bool,
    /// Every place that its pivot can get to.
    pub pivot_region: Rect,
}

pub enum Link {
    Root {
        travel: Travel,
        rotation: Rotation,
    },
    Part {
        /// Among the plans.
        parent: usize,
        upright: bool,
    },
}

/// From where an object is drawn to where it starts: a turn about `pivot`, and then a shift.
#[derive(Clone, Copy)]
pub struct Pose {
    pub pivot: Point,
    /// In degrees.
    pub angle: f64,
    pub shift: Vec2,
}

impl Pose {
    /// How far it moves a point of the drawing.
    pub fn shift_at(self, point: Point) -> Vec2 {
        let turned = Affine::rotate_about(self.angle.to_radians(), self.pivot) * point;
        turned - point + self.shift
    }

    /// The pose of a part that is drawn on an object with this pose.
    fn of_part(self, pivot: Point, angle: f64, upright: bool) -> Self {
        if self.angle != 0.0 && angle == 0.0 && !upright {
            // The same turn about the same point rounds the corners that they share alike.
            return self;
        }
        let angle = if upright { angle } else { (angle + self.angle) % 360.0 };
        Self { pivot, angle, shift: self.shift_at(pivot) }
    }
}

impl Taken<'_> {
    fn is_platform(&self) -> bool {
        matches!(self.role, Role::Moving { .. })
    }

    /// As the subject of a note.
    pub fn name(&self) -> String {
        let Rect { x0, y0, .. } = self.object.bounds();
        let noun = if self.is_platform() { "platform" } else { self.role.describe() };
        format!("the {noun} at [{x0}, {y0}]")
    }
}

/// The value of its `parent`. Before Tiled 1.4, 0 was a reference to nothing.
pub fn parent(labels: &Labels) -> Option<&Property> {
    labels.property(&["parent"]).filter(|value| labels::flag(value) != Some(false))
}

/// `tags` has a list for each layer of `areas`, with the tag of each of its things.
pub fn plan<'a>(
    areas: &'a [Area],
    tags: &[Vec<u64>],
    options: &Options,
    budget: &mut Budget,
    notes: &mut SharedNotes,
) -> Result<Vec<Mover<'a>>> {
    let (mut movers, mut tags) = (Vec::<Mover>::new(), tags.iter());
    for area in areas {
        let (tracks, candidates) = (Tracks::new(&area.level), candidates(area, &mut tags));
        let (order, parents) = parents_first(&candidates, &tracks);
        // For each candidate, its index among the plans.
        let mut planned = vec![None; candidates.len()];
        for index in order {
            let (taken, mut own) = (candidates[index], Vec::new());
            let parent = parents[index].clone().and_then(|parent| {
                let holder = |it: usize| planned[it].filter(|_| candidates[it].role.holds());
                let parent = parent.and_then(|it| holder(it).ok_or_else(|| NO_PLATFORM.into()));
                parent.map_err(|it| own.push(format!("its parent is ignored, since {it}"))).ok()
            });
            if parent.is_some() || taken.is_platform() {
                let turning = match taken.role.holds() {
                    true => Turning::of(taken.object, &tracks, area.at, &mut own),
                    false => Turning { upright: true, ..Turning::default() },
                };
                let mover = match parent {
                    Some(parent) => part(taken, turning, parent, &mut movers, &mut own),
                    None => root(taken, turning, &tracks, options, &mut own),
                };
                if let Link::Root { travel, .. } = &mover.link {
                    budget.spend(Cost::Values, travel.stops().len())?;
                }
                planned[index] = Some(movers.len());
                movers.push(mover);
            }
            own.into_iter().for_each(|note| notes.add(|| taken.name(), note));
        }
    }
    Ok(movers)
}

const NO_PLATFORM: &str = "that object is no platform, nor a solid part of one";

/// The platforms of a room, and the objects that may be parts.
fn candidates<'a, 'b>(
    area: &'a Area,
    tags: &mut impl Iterator<Item = &'b Vec<u64>>,
) -> Vec<Taken<'a>> {
    let layers = area.layers().zip(tags).filter(|((layer, _), _)| layer.source().is_none());
    let taken = layers.flat_map(|((layer, decisions), tags)| {
        let things = layer.things().iter().zip(decisions).zip(tags);
        things.filter_map(move |((object, it), &tag)| {
            Some(Taken { layer, object, role: it.role?, tag })
        })
    });
    let may_be_part = |role: Role| role.holds() || matches!(role, Role::Ladder | Role::Sensor);
    taken
        .filter(|it| {
            it.is_platform() || may_be_part(it.role) && parent(&it.object.labels).is_some()
        })
        .collect()
}

/// The index of a parent, or why there is none though one is named.
type Parent = Option<std::result::Result<usize, String>>;

/// The indices of `candidates` with each parent before its parts, and the parent of each.
fn parents_first(candidates: &[Taken], tracks: &Tracks) -> (Vec<usize>, Vec<Parent>) {
    let indices: HashMap<_, _> = candidates
        .iter()
        .zip(0..)
        .map(|(it, index)| (std::ptr::from_ref(it.object), index))
        .collect();
    let parent_of = |taken: &Taken| {
        let object = tracks.referred("parent", parent(&taken.object.labels)?, taken.object);
        let index =
            |it| indices.get(&std::ptr::from_ref(it)).copied().ok_or_else(|| NO_PLATFORM.into());
        Some(object.and_then(index))
    };
    let mut parents: Vec<Parent> = candidates.iter().map(parent_of).collect();
    let (mut order, mut is_seen) = (Vec::new(), vec![false; candidates.len()]);
    for first in 0..candidates.len() {
        let (mut chain, mut next) = (Vec::new(), Some(first));
        while let Some(index) = next.filter(|&index| !is_seen[index]) {
            is_seen[index] = true;
            chain.push(index);
            next = parents[index].as_ref().and_then(|it| it.as_ref().ok().copied());
        }
        for &index in chain.iter().skip_while(|&&index| Some(index) != next) {
            parents[index] = Some(Err("it would be a part of itself".into()));
        }
        order.extend(chain.into_iter().rev());
    }
    (order, parents)
}

fn root<'a>(
    taken: Taken<'a>,
    Turning { rotation, pivot, angle, upright }: Turning,
    tracks: &Tracks,
    options: &Options,
    notes: &mut Vec<String>,
) -> Mover<'a> {
    let (object, turns, mut guesses) = (taken.object, rotation != Rotation::NONE, Vec::new());
    let travel = tracks.travel(object, options.speed_unit, &mut guesses).unwrap_or_else(|cause| {
        guesses = match (turns, motion::is_given(&object.labels)) {
            (true, false) => Vec::new(),
            (true, true) => vec![format!("it only turns, since {cause}")],
            (false, _) => vec![format!("it stands still, since {cause}")],
        };
        Travel::Velocity(Vec2::ZERO)
    });
    notes.extend(guesses);
    if upright {
        notes.push("its upright is ignored, since it is no part".into());
    }
    let is_grouped = turns || angle != 0.0 || pivot.is_some();
    let pivot = pivot.unwrap_or(object.bounds().center());
    let pivot_region = level::bounds(travel.stops().iter().map(|&stop| pivot + stop));
    Mover {
        taken,
        pose: Pose { pivot, angle, shift: travel.stops()[0] },
        link: Link::Root { travel, rotation },
        is_grouped,
        pivot_region: pivot_region.unwrap_or_default(),
    }
}

fn part<'a>(
    taken: Taken<'a>,
    Turning { rotation, pivot, angle, upright }: Turning,
    parent: usize,
    movers: &mut [Mover],
    notes: &mut Vec<String>,
) -> Mover<'a> {
    if rotation != Rotation::NONE || motion::is_given(&taken.object.labels) {
        notes.push("its own motion is ignored, since it is a part".into());
    }
    let holder = &mut movers[parent];
    holder.is_grouped = true;
    let pose = holder.pose.of_part(pivot.unwrap_or(taken.object.bounds().center()), angle, upright);
    let arm = pose.pivot.distance(holder.pose.pivot);
    let (link, pivot_region) = (Link::Part { parent, upright }, holder.pivot_region.inset(arm));
    Mover { taken, link, pose, is_grouped: true, pivot_region }
}
