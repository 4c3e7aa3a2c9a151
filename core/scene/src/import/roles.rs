//! Decides what each tile and object of a level becomes.
//!
//! The caller's choice comes first, then a thing's own properties and names, then its layer's.

use std::collections::BTreeSet;

use super::counts::{describe, list_layers};
use super::level::{Content, GridSource, Labels, Layer, Level, Object};
use super::names::{self, Meaning, Rank};
use super::report::{self, Report};
use super::source::Result;
use super::{LayerChoice, Options, motion};
use crate::Error;

/// Tiles are art if collision objects cover this share of a sample of this many. It is low because
/// objects often trace only the surface.
const ART_SHARE: f64 = 0.2;
const ART_SAMPLE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solid,
    OneWay,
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
            Self::Ladder => "ladder",
            Self::Moving { .. } => "moving platform",
            Self::Crate => "crate",
            Self::Sensor => "sensor",
            Self::Spawn(_) => "spawn point",
            Self::Path => "path",
        }
    }

    /// The role of one collision shape of a tile that has this role.
    pub fn of_part(self, part: &Labels) -> Option<Self> {
        match (self, own_meaning(part)) {
            (Self::Solid | Self::OneWay | Self::Moving { .. }, Some(Meaning::Scenery)) => None,
            (Self::Solid | Self::OneWay, Some(Meaning::Ladder)) => Some(Self::Ladder),
            (Self::Solid | Self::OneWay, Some(Meaning::Sensor)) => Some(Self::Sensor),
            (Self::Solid, Some(Meaning::OneWay)) => Some(Self::OneWay),
            (Self::Moving { .. }, Some(Meaning::OneWay)) => Some(Self::Moving { one_way: true }),
            _ => Some(self),
        }
    }
}

/// For each layer, the role of each of its [`Layer::things`].
pub type Roles = Vec<Vec<Option<Role>>>;

pub fn assign(level: &Level, options: &Options, report: &mut Report) -> Result<Roles> {
    let choices = [&options.solid, &options.one_way, &options.ladder, &options.skip];
    for choice in choices.into_iter().flatten() {
        if !level.layers.iter().any(|layer| is_named(layer, choice)) {
            let cause = format!("it has no layer `{}`. {}", choice.name, list_layers(level));
            return Err(Error::new(cause));
        }
    }

    let collision: Vec<&Layer> = level.layers.iter().filter(|l| is_collision_layer(l)).collect();
    let of_layer = |layer| layer_roles(layer, options, !is_art(layer, &collision));
    let mut roles: Roles = level.layers.iter().map(of_layer).collect();
    if options.solid.is_empty() && !roles.iter().flatten().any(|&role| role == Some(Role::Solid)) {
        guess_solids(level, options, &mut roles, report);
    }
    mark_paths(level, &mut roles);
    keep_surest_spawns(&mut roles);

    let holds = |role: &Role| matches!(role, Role::Solid | Role::OneWay | Role::Moving { .. });
    if !roles.iter().flatten().flatten().any(holds) {
        let cause = match options.solid.is_empty() && options.one_way.is_empty() {
            true => "its names do not tell what is solid; choose with --solid LAYER",
            false => "the chosen layers and ids hold nothing",
        };
        return Err(Error::new(format!("{cause}. {}", list_layers(level))));
    }
    describe(level, &roles, report);
    if options.solid.is_empty() && options.one_way.is_empty() {
        let is_plain =
            |tile: &&Object| tile.parts.is_empty() && own_meaning(&tile.labels).is_none();
        let coded = collision.iter().filter(|layer| layer.source() == Some(GridSource::Tiles));
        for layer in coded.filter(|layer| layer.things().iter().filter(is_plain).count() > 1) {
            let name = layer.path();
            report.note(format!("if some ids of `{name}` are one-way, add --one-way '{name}=IDS'"));
        }
    }
    Ok(roles)
}

pub fn marks_spawn(layer: &Layer) -> bool {
    let roles = layer_roles(layer, &Options::default(), false);
    roles.iter().any(|role| matches!(role, Some(Role::Spawn(_))))
}

fn own_meaning(labels: &Labels) -> Option<Meaning> {
    names::of_properties(labels).or_else(|| names::of_thing(labels))
}

/// Its own meaning, or else that of the nearest group that has one.
fn layer_meaning(layer: &Layer) -> Option<Meaning> {
    let own = names::of_layer(&layer.labels);
    let mut groups = layer.groups.iter().rev().filter_map(names::of_layer);
    match own {
        _ if layer.source() == Some(GridSource::AutoTiles) => Some(Meaning::Scenery),
        Some(Meaning::Ground | Meaning::Platform) => match groups.next() {
            None | Some(Meaning::Ground | Meaning::Platform | Meaning::Spawn(_)) => own,
            outer => outer,
        },
        _ => own.or_else(|| groups.next()),
    }
}

/// Whether the layer shows that the author keeps collision apart from art.
fn is_collision_layer(layer: &Layer) -> bool {
    let named = layer_meaning(layer) == Some(Meaning::Collision);
    let by_name = names::of_properties(&layer.labels).is_none();
    let solid_values = layer.source() == Some(GridSource::Values)
        && layer_roles(layer, &Options::default(), false).contains(&Some(Role::Solid));
    (named && by_name && !layer.is_empty()) || solid_values
}

/// Whether `layer` only pictures what the `collision` layers make solid. Collision objects may
/// instead add to the tiles, and then lie elsewhere.
fn is_art(layer: &Layer, collision: &[&Layer]) -> bool {
    if names::says_solid(&layer.labels) || collision.is_empty() {
        return false;
    }
    let Content::Grid(grid) = &layer.content else { return true };
    if collision.iter().any(|layer| layer.source().is_some()) {
        return true;
    }
    let boxes: Vec<_> = (collision.iter().flat_map(|layer| layer.things()))
        .map(|thing| thing.bounds().inset(if thing.figure.closed { -1.0 } else { 1.0 }))
        .collect();
    let sample = grid.cells.iter().step_by(1 + grid.cells.len() / ART_SAMPLE);
    let cells = sample.map(|cell| grid.cell.to_rect() + grid.offset(cell));
    let covered = cells.clone().filter(|cell| boxes.iter().any(|b| b.overlaps(*cell))).count();
    covered as f64 >= ART_SHARE * cells.count() as f64
}

fn layer_roles(layer: &Layer, options: &Options, art_is_solid: bool) -> Vec<Option<Role>> {
    let meaning = layer_meaning(layer);
    let is_marked =
        |thing: &Object| names::of_properties(&thing.labels) == Some(Meaning::Collision);
    // Where some tiles say that they collide, the others beside them do not.
    let art_is_solid =
        art_is_solid && !(layer.source().is_some() && layer.things().iter().any(is_marked));
    let role = |thing: &Object| {
        let role = match chosen(layer, thing, options) {
            Some((choice, role)) if !choice.ids.is_empty() => role?,
            Some((_, role)) => refine(role?, layer, thing)?,
            None => {
                let is_art = thing.tile.is_some() && layer.source() != Some(GridSource::Values);
                let role = conventional(layer, meaning, thing, art_is_solid || !is_art)?;
                (role != Role::Solid || options.solid.is_empty()).then_some(role)?
            }
        };
        Some(with_motion(role, layer, thing))
    };
    layer.things().iter().map(role).collect()
}

/// The caller's choice that covers a thing, and its role; one with ids outranks one without.
fn chosen<'a>(
    layer: &Layer,
    thing: &Object,
    options: &'a Options,
) -> Option<(&'a LayerChoice, Option<Role>)> {
    let lists = [
        (&options.skip, None),
        (&options.ladder, Some(Role::Ladder)),
        (&options.one_way, Some(Role::OneWay)),
        (&options.solid, Some(Role::Solid)),
    ];
    let covers = |choice: &LayerChoice| {
        let has_id = |id| choice.ids.iter().any(|ids| ids.contains(&id));
        is_named(layer, choice) && (choice.ids.is_empty() || thing.tile.is_some_and(has_id))
    };
    let all = lists.into_iter().flat_map(|(list, role)| list.iter().map(move |c| (c, role)));
    all.filter(|(choice, _)| covers(choice)).min_by_key(|(choice, _)| choice.ids.is_empty())
}

fn is_named(layer: &Layer, choice: &LayerChoice) -> bool {
    let wrap = |name: &str| format!("/{}/", name.to_lowercase());
    wrap(&layer.path()).contains(&wrap(&choice.name))
}

/// The role of a thing in a layer that was chosen whole: it may still be something more particular.
fn refine(role: Role, layer: &Layer, thing: &Object) -> Option<Role> {
    if names::of_properties(&thing.labels) == Some(Meaning::Scenery) {
        return None;
    }
    let is_platform_layer = layer_meaning(layer) == Some(Meaning::Platform);
    Some(match own_meaning(&thing.labels) {
        Some(Meaning::Platform) if role == Role::Solid && !is_platform_layer => Role::OneWay,
        Some(Meaning::Moving) => Role::Moving { one_way: role == Role::OneWay },
        own => own.and_then(particular).unwrap_or(role),
    })
}

/// The role of a meaning that is neither plain ground nor scenery.
fn particular(meaning: Meaning) -> Option<Role> {
    match meaning {
        Meaning::OneWay => Some(Role::OneWay),
        Meaning::Ladder => Some(Role::Ladder),
        Meaning::Moving => Some(Role::Moving { one_way: false }),
        Meaning::Crate => Some(Role::Crate),
        Meaning::Sensor => Some(Role::Sensor),
        Meaning::Spawn(rank) => Some(Role::Spawn(rank)),
        Meaning::Collision | Meaning::Ground | Meaning::Platform | Meaning::Scenery => None,
    }
}

/// The role by names and properties. `trust_ground` is false where a name such as `ground` may
/// only describe a picture.
fn conventional(
    layer: &Layer,
    of_layer: Option<Meaning>,
    thing: &Object,
    trust_ground: bool,
) -> Option<Role> {
    use Meaning::{Collision, Ground, Moving, OneWay, Platform, Scenery, Spawn};
    let is_line = !thing.figure.closed;
    let is_value = layer.source() == Some(GridSource::Values);
    match (own_meaning(&thing.labels), of_layer) {
        (Some(Spawn(Rank::Player)), _) => Some(Role::Spawn(Rank::Player)),
        (Some(Scenery), _) | (_, Some(Scenery)) | (None, None) => None,
        (Some(OneWay), Some(Moving)) | (Some(Moving), Some(OneWay)) => {
            Some(Role::Moving { one_way: true })
        }
        (Some(own), _) if particular(own).is_some() => particular(own),
        (Some(Platform), Some(Collision)) => Some(Role::OneWay),
        (Some(Platform), None | Some(Ground)) if is_value || is_line => Some(Role::OneWay),
        (_, Some(layer)) if particular(layer).is_some() => particular(layer),
        (Some(Collision), _) | (_, Some(Collision)) => Some(Role::Solid),
        _ => trust_ground.then_some(Role::Solid),
    }
}

/// Ground that is told how to move is a platform, and a cell of a grid never is.
fn with_motion(role: Role, layer: &Layer, thing: &Object) -> Role {
    let one_way = match role {
        Role::Solid => false,
        Role::OneWay => true,
        Role::Moving { one_way } => names::is_marked_one_way(&thing.labels).unwrap_or(one_way),
        _ => return role,
    };
    let named_so = matches!(role, Role::Moving { .. });
    if layer.source().is_none() && (named_so || motion::is_given(&thing.labels)) {
        Role::Moving { one_way }
    } else if one_way {
        Role::OneWay
    } else {
        Role::Solid
    }
}

/// With no name to go by, takes the only layer that could be meant, or else the tiles that have
/// collision shapes.
fn guess_solids(level: &Level, options: &Options, roles: &mut Roles, report: &mut Report) {
    let is_open = |layer: &Layer, thing: &Object| {
        let is_something_else = layer.source().is_none() && !thing.labels.classes.is_empty();
        !is_something_else
            && own_meaning(&thing.labels).is_none()
            && chosen(layer, thing, options).is_none()
    };
    let candidates: Vec<&Layer> = (level.layers.iter())
        .filter(|layer| layer_meaning(layer).is_none())
        .filter(|layer| layer.things().iter().any(|thing| is_open(layer, thing)))
        .collect();
    let source = candidates.iter().map(|layer| layer.source()).max().flatten();
    let rivals = candidates.iter().filter(|layer| layer.source() == source);
    let paths: BTreeSet<String> = rivals.map(|layer| layer.path()).collect();
    // Where only a few tiles have shapes, those may be the slopes among plain ground.
    let has_shapes = |layer: &&Layer| match &layer.content {
        Content::Grid(grid) => {
            let shaped = grid.cells.iter().filter(|cell| !grid.stamps[cell.stamp].parts.is_empty());
            2 * shaped.count() > grid.cells.len()
        }
        Content::Objects(objects) => objects.iter().all(|object| !object.parts.is_empty()),
    };
    let by_shape = candidates.iter().any(has_shapes);
    // Among objects with no name, most are not ground.
    let is_alone = level.layers.iter().filter(|layer| !layer.is_empty()).count() == 1;
    let by_layer = paths.len() == 1 && (source.is_some() || is_alone);

    for (layer, roles) in level.layers.iter().zip(roles) {
        for (thing, role) in layer.things().iter().zip(roles) {
            let fits = match by_shape {
                true => !thing.parts.is_empty() && layer_meaning(layer).is_none(),
                false => by_layer && paths.contains(&layer.path()),
            };
            if fits && is_open(layer, thing) {
                *role = Some(Role::Solid);
            }
        }
    }
    if by_shape {
        report.note("no name tells what is solid, so the tiles with collision shapes are".into());
    } else if by_layer {
        let only = report::list(paths);
        report.note(format!("no name tells what is solid, and only {only} could be"));
    }
}

/// A line that a platform follows is no wall, whatever its layer.
fn mark_paths(level: &Level, roles: &mut Roles) {
    let is_moving = |role: &Option<Role>| matches!(role, Some(Role::Moving { .. }));
    let things = || level.layers.iter().flat_map(Layer::things);
    let movers = things().zip(roles.iter().flatten()).filter(|(_, role)| is_moving(role));
    let paths: Vec<&Object> = movers.filter_map(|(mover, _)| motion::track(level, mover)).collect();
    for (thing, role) in things().zip(roles.iter_mut().flatten()) {
        let stray_line =
            is_moving(role) && !thing.figure.closed && !motion::is_given(&thing.labels);
        if paths.iter().any(|&path| std::ptr::eq(path, thing)) {
            *role = Some(Role::Path);
        } else if stray_line {
            *role = None;
        }
    }
}

fn keep_surest_spawns(roles: &mut Roles) {
    let is_spawn = |role: &Option<Role>| matches!(role, Some(Role::Spawn(_)));
    let surest = roles.iter().flatten().copied().filter(is_spawn).max().flatten();
    let others = roles.iter_mut().flatten().filter(|role| is_spawn(role) && **role != surest);
    others.for_each(|role| *role = None);
}
