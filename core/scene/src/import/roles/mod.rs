//! Decides what each tile and object of a room becomes.
//!
//! Each thing is first judged by itself, in [`decide`]. What that leaves open is settled here by
//! the rest of the room: which tiles are only art, what `platforms` are, and what is solid if no
//! name tells. Every guess keeps its [`Doubt`], which [`explain`] turns into a note.

mod cover;
mod decide;
mod notes;

use std::collections::BTreeSet;

use super::labels::Labels;
use super::level::{Content, GridSource, Layer, Level, Object};
use super::motion::{self, Tracks};
use super::names::{self, Meaning, Rank};
use super::stated::Stated;
use super::{Area, Options, movers, turning};
use cover::Cover;
use decide::Setting;
pub use notes::{Doubt, explain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solid,
    OneWay,
    /// Solid, with a sensor round it.
    SolidHazard,
    Ladder,
    Moving {
        one_way: bool,
    },
    Crate,
    Sensor,
    Spawn(Rank),
    /// The line that a platform follows.
    Path,
}

impl Role {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Solid => "solid",
            Self::OneWay => "one-way",
            Self::SolidHazard => "solid and sensor",
            Self::Ladder => "ladder",
            Self::Moving { .. } => "moving platform",
            Self::Crate => "crate",
            Self::Sensor => "sensor",
            Self::Spawn(_) => "spawn point",
            Self::Path => "path",
        }
    }

    /// Whether it is ground to stand on.
    pub fn holds(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay | Self::SolidHazard | Self::Moving { .. })
    }

    /// The role of one collision shape of a tile that has this role.
    pub fn of_part(self, part: &Labels) -> Option<Self> {
        let stated = Stated::of(part);
        let named = || stated.allow(names::of_thing(part, true)?.meaning);
        let is_moving = matches!(self, Self::Moving { .. });
        let one_way = matches!(self, Self::OneWay | Self::Moving { one_way: true });
        let one_way = match stated.meaning().or_else(named).filter(|_| self.holds()) {
            Some(Meaning::Scenery | Meaning::Prop) => return None,
            Some(Meaning::Ladder | Meaning::Sensor | Meaning::Hazard) if is_moving => return None,
            Some(Meaning::Ladder) => return Some(Self::Ladder),
            Some(Meaning::Sensor | Meaning::Hazard) => return Some(Self::Sensor),
            Some(Meaning::OneWay) => true,
            _ if one_way => stated.allow(Meaning::OneWay) == Some(Meaning::OneWay),
            _ => return Some(self),
        };
        Some(match (is_moving, one_way) {
            (true, _) => Self::Moving { one_way },
            (false, true) => Self::OneWay,
            (false, false) => Self::Solid,
        })
    }
}

/// What a role rests on.
#[derive(Clone, Copy, Default, PartialEq)]
enum Basis {
    /// Nothing: the thing has no role, or a guessed one.
    #[default]
    Nothing,
    /// A name such as `ground`, which on tiles may only describe a picture.
    Ground,
    /// A layer named `platforms`, which may also be a picture, or else solid or one-way.
    Platforms,
    /// Any other name.
    Name,
    Property,
    Option,
}

#[derive(Clone, Copy, Default)]
pub struct Decision {
    pub role: Option<Role>,
    doubt: Option<Doubt>,
    basis: Basis,
}

impl Decision {
    fn change(&mut self, role: Option<Role>, doubt: Doubt) {
        (self.role, self.doubt) = (role, Some(doubt));
    }

    /// Whether `thing` is ground by a name that could as well be on its picture.
    fn may_be_art(&self, layer: &Layer, thing: &Object) -> bool {
        matches!(self.basis, Basis::Ground | Basis::Platforms)
            && self.role == Some(Role::Solid)
            && thing.tile.is_some()
            && layer.source() != Some(GridSource::Values)
            && !names::has_word(&layer.labels, "solid")
    }
}

/// For each layer, a decision for each of its [`Layer::things`].
pub type Decisions = Vec<Vec<Decision>>;

pub fn assign(level: &Level, options: &Options) -> Decisions {
    let of_layer = |layer| {
        let setting = Setting::new(layer, options);
        layer.things().iter().map(|thing| setting.decide(thing)).collect()
    };
    let mut decisions: Decisions = level.layers.iter().map(of_layer).collect();
    drop_art(level, &mut decisions);
    settle_platforms(level, &mut decisions);
    let has_solid = |it: &Decision| matches!(it.role, Some(Role::Solid | Role::SolidHazard));
    if options.solid.is_empty() && !decisions.iter().flatten().any(has_solid) {
        guess_solids(level, &mut decisions);
    }
    for (layer, decisions) in level.layers.iter().zip(&mut decisions) {
        for (thing, decision) in layer.things().iter().zip(decisions.iter_mut()) {
            add_motion(layer, thing, decision);
            // Whoever chooses the solid layers has settled what is solid and what is not.
            if !options.solid.is_empty() && decision.basis != Basis::Option {
                decision.role = decision.role.filter(|_| !has_solid(decision));
                decision.doubt = decision.doubt.filter(|_| decision.role.is_some());
            }
        }
        notes::add_doubts_of_shape(layer, decisions);
    }
    mark_paths(level, &mut decisions);
    decisions
}

/// Leaves out the tiles that are only named as ground, where there is evidence that they are art.
fn drop_art(level: &Level, decisions: &mut Decisions) {
    let cover = Cover::new(level, decisions);
    for (layer, decisions) in level.layers.iter().zip(decisions) {
        let things = layer.things().iter().zip(&*decisions);
        let pictures: Vec<_> = things.map(|(thing, it)| it.may_be_art(layer, thing)).collect();
        if !pictures.contains(&true) {
            continue;
        }
        let is_marked = |it: &Decision| it.basis == Basis::Property && it.role == Some(Role::Solid);
        let has_marks = layer.source().is_some() && decisions.iter().any(is_marked);
        let is_covered = cover.covers(layer, &pictures);
        for (decision, _) in decisions.iter_mut().zip(pictures).filter(|(_, picture)| *picture) {
            match is_covered {
                _ if has_marks => decision.change(None, Doubt::Unmarked),
                Some(true) => decision.change(None, Doubt::Covered),
                Some(false) => drop(decision.doubt.get_or_insert(Doubt::Uncovered)),
                None => {}
            }
        }
    }
}

/// Layers named `platforms` are the ground where there is no other. Beside other ground they are
/// one-way if they are thin, unless something else is named as one-way.
fn settle_platforms(level: &Level, decisions: &mut Decisions) {
    let is_open = |it: &Decision| it.basis == Basis::Platforms && it.role == Some(Role::Solid);
    let mut others = decisions.iter().flatten().filter(|it| it.basis != Basis::Platforms);
    let has_one_ways = others.clone().any(|it| it.role == Some(Role::OneWay));
    if !others.any(|it| it.role == Some(Role::Solid)) {
        return;
    }
    for (layer, decisions) in level.layers.iter().zip(decisions) {
        let open: Vec<_> = decisions.iter().map(is_open).collect();
        if open.contains(&true) {
            let is_one_way = !has_one_ways && cover::is_thin(layer, &open, level.tile.height);
            let role = if is_one_way { Role::OneWay } else { Role::Solid };
            let open = decisions.iter_mut().filter(|it| is_open(it));
            open.for_each(|decision| decision.change(Some(role), Doubt::Platform));
        }
    }
}

/// With no name to go by, takes the tiles that have collision shapes, or else the only layer that
/// could be meant.
fn guess_solids(level: &Level, decisions: &mut Decisions) {
    let is_open = |layer: &Layer, thing: &Object, decision: &Decision| {
        let is_something_else = layer.source().is_none() && !thing.labels.classes.is_empty();
        decision.doubt == Some(Doubt::Unnamed) && !is_something_else
    };
    let has_open = |(layer, decisions): &(&Layer, &Vec<Decision>)| {
        layer.things().iter().zip(*decisions).any(|(thing, it)| is_open(layer, thing, it))
    };
    let candidates: Vec<&Layer> =
        level.layers.iter().zip(&*decisions).filter(has_open).map(|(layer, _)| layer).collect();
    let source = candidates.iter().map(|layer| layer.source()).max().flatten();
    let rivals = candidates.iter().filter(|layer| layer.source() == source);
    let paths: BTreeSet<String> = rivals.map(|layer| layer.path()).collect();
    // Where only a few tiles have shapes, those may be the slopes among plain ground.
    let by_shape = candidates.iter().any(|layer| match &layer.content {
        Content::Grid(_) => is_mostly_shaped(layer),
        Content::Objects(objects) => objects.iter().all(|object| !object.parts.is_empty()),
    });
    // Among objects with no name, most are not ground.
    let is_alone = level.layers.iter().filter(|layer| !layer.is_empty()).count() == 1;
    let by_layer = paths.len() == 1 && (source.is_some() || is_alone);

    for (layer, decisions) in level.layers.iter().zip(decisions) {
        let is_the_layer = !by_shape && by_layer && paths.contains(&layer.path());
        for (thing, decision) in layer.things().iter().zip(decisions) {
            let has_shape = by_shape && !thing.parts.is_empty();
            if (has_shape || is_the_layer) && is_open(layer, thing, decision) {
                let doubt = if has_shape { Doubt::Shaped } else { Doubt::OnlyLayer };
                decision.change(Some(Role::Solid), doubt);
            }
        }
    }
}

/// Whether most cells of `layer` hold a tile with collision shapes.
fn is_mostly_shaped(layer: &Layer) -> bool {
    let uses = layer.uses();
    let shaped = layer.things().iter().zip(&uses).filter(|(tile, _)| !tile.parts.is_empty());
    2 * shaped.map(|(_, uses)| uses).sum::<usize>() > uses.iter().sum()
}

fn is_told_to_move(labels: &Labels) -> bool {
    motion::is_given(labels) || turning::is_given(labels)
}

fn has_motion_or_parent(labels: &Labels) -> bool {
    is_told_to_move(labels) || movers::parent(labels).is_some()
}

/// Ground that is told how to move is a platform, and a cell of a grid never is.
fn add_motion(layer: &Layer, thing: &Object, decision: &mut Decision) {
    let (one_way, named_so) = match decision.role {
        Some(Role::Solid) => (false, false),
        Some(Role::OneWay) => (true, false),
        Some(Role::Moving { one_way }) => (one_way, true),
        _ => return,
    };
    if layer.source().is_none() && (named_so || is_told_to_move(&thing.labels)) {
        decision.role = Some(Role::Moving { one_way });
    } else if named_so {
        decision.change(Some(if one_way { Role::OneWay } else { Role::Solid }), Doubt::FixedTile);
    }
}

/// A line that a platform follows is no wall, whatever its layer.
fn mark_paths(level: &Level, decisions: &mut Decisions) {
    let is_moving = |decision: &Decision| matches!(decision.role, Some(Role::Moving { .. }));
    let things = || level.layers.iter().flat_map(Layer::things);
    let tracks = Tracks::new(level);
    let movers = things().zip(decisions.iter().flatten()).filter(|(_, it)| is_moving(it));
    let paths = movers.flat_map(|(mover, _)| tracks.of(mover).unwrap_or_default());
    let paths: BTreeSet<_> = paths.map(std::ptr::from_ref).collect();
    for (thing, decision) in things().zip(decisions.iter_mut().flatten()) {
        if paths.contains(&std::ptr::from_ref(thing)) {
            *decision = Decision { role: Some(Role::Path), ..Decision::default() };
        } else if is_moving(decision)
            && !thing.figure.closed
            && !has_motion_or_parent(&thing.labels)
        {
            *decision = Decision::default();
        }
    }
}

pub fn keep_surest_spawns(areas: &mut [Area]) {
    let all = areas.iter_mut().flat_map(|area| area.decisions.iter_mut().flatten());
    let spawns: Vec<_> = all.filter(|it| matches!(it.role, Some(Role::Spawn(_)))).collect();
    let surest = spawns.iter().map(|spawn| spawn.role).max().flatten();
    spawns.into_iter().filter(|spawn| spawn.role != surest).for_each(|spawn| spawn.role = None);
}
