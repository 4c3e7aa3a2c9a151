//! Tells the user of every guess: what it was, why, and the flags that reverse it.

use std::collections::{BTreeMap, BTreeSet};

use super::decide::Setting;
use super::{Basis, Decision, Role, is_mostly_shaped};
use crate::import::counts::Counts;
use crate::import::level::{GridSource, Layer, Object};
use crate::import::report::{Report, SharedNotes};
use crate::import::{Area, LayerChoice, Options, labels, names, stated};

/// A report explains no more guesses than this, and counts the rest.
const MOST_NOTES: usize = 200;

/// Why a decision could be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Unnamed,
    UnknownName,
    UnknownProperty,
    Place,
    Mixed,
    OwnName,
    LayerName,
    Stated,
    LayerStated,
    Platform,
    Crate,
    Covered,
    Uncovered,
    Unmarked,
    Parallax,
    AutoTiles,
    Hidden,
    OnlyLayer,
    Shaped,
    Unshaped,
    FixedTile,
    SlopeAsBlock,
    OtherFace,
    Coded,
}

impl Doubt {
    fn reason(self) -> &'static str {
        match self {
            Self::Unnamed => "no name or property says that it is ground",
            Self::UnknownName => "its own name says nothing, and its layer is ground",
            Self::UnknownProperty => "a name says so, though its properties may say otherwise",
            Self::Place => "a point has no size",
            Self::Mixed => "its name can be read in two ways",
            Self::OwnName => "its own name is not that of ground, though its layer's is",
            Self::LayerName => "its layer's name is not that of ground",
            Self::Stated => "a property says so, though a name does not",
            Self::LayerStated => "its layer's property outranks the tile's",
            Self::Platform => "`platform` is solid in some games and one-way in others",
            Self::Crate => "a crate can be pushed in some games and is fixed in others",
            Self::Covered => "other ground covers most of it, as collision shapes cover art",
            Self::Uncovered => "other ground covers too little of it to show that it is art",
            Self::Unmarked => "other tiles of its layer have a property that makes them solid",
            Self::Parallax => "its layer has parallax",
            Self::AutoTiles => "LDtk draws an auto-layer from another layer",
            Self::Hidden => "a hidden layer counts too",
            Self::OnlyLayer => "no name tells what is solid, and only this layer could be",
            Self::Shaped => "no name tells what is solid, and it has collision shapes",
            Self::Unshaped => "a tile with no collision shape is taken whole, though most have one",
            Self::FixedTile => "a tile in a grid cannot move",
            Self::SlopeAsBlock => "a slope with no collision shape is taken as a full block",
            Self::OtherFace => {
                "a one-way holds from above, unless its property `one_way` names a side"
            }
            Self::Coded => "nothing says which of its ids are one-way, slopes or hazards",
        }
    }

    /// What the thing may be instead, if the guess that it has `role` is wrong.
    fn alternatives(self, role: Option<Role>) -> &'static [Option<Role>] {
        match (self, role) {
            (Self::Place, _) => &[],
            (Self::UnknownName | Self::UnknownProperty | Self::Coded, _) => {
                &[Some(Role::OneWay), Some(Role::Sensor), None]
            }
            (Self::Platform, Some(Role::Solid | Role::Moving { one_way: false })) => {
                &[Some(Role::OneWay)]
            }
            (Self::Stated, Some(Role::SolidHazard)) => &[Some(Role::Sensor)],
            (Self::Platform | Self::Crate | Self::OtherFace, _)
            | (Self::Mixed, Some(Role::Sensor | Role::Ladder))
            | (_, None) => &[Some(Role::Solid)],
            _ => &[None],
        }
    }
}

/// Adds the doubts that come from the shapes of things that have their roles.
pub fn add_doubts_of_shape(layer: &Layer, decisions: &mut [Decision]) {
    let is_shaped = layer.source().is_some() && is_mostly_shaped(layer);
    let is_plain = |thing: &Object, decision: &Decision| {
        decision.role == Some(Role::Solid)
            && decision.basis != Basis::Option
            && thing.parts.is_empty()
            && thing.labels.classes.is_empty()
            && stated::Stated::of(&thing.labels).meaning().is_none()
    };
    let plain = layer.things().iter().zip(&*decisions).filter(|(thing, it)| is_plain(thing, it));
    let ids: BTreeSet<_> = plain.map(|(thing, _)| thing.tile).collect();
    // An IntGrid or a collision layer has no pictures, so its ids differ for some other reason.
    let is_coded = ids.len() > 1
        && layer.source().is_some_and(|source| {
            source == GridSource::Values || Setting::new(layer, &Options::default()).is_collision()
        });
    let says_pushable = |thing: &Object| {
        [&thing.labels, &layer.labels].iter().any(|it| names::has_word(it, "pushable"))
    };
    for (thing, decision) in layer.things().iter().zip(decisions) {
        let has_word = |words| names::has_word(&thing.labels, words);
        let is_block = thing.shapes().all(|(_, figure)| figure.is_box());
        let is_guess = !matches!(decision.basis, Basis::Option | Basis::Property);
        let doubt = match decision.role {
            _ if decision.basis == Basis::Option => continue,
            Some(Role::Solid) if is_block && has_word("slope ramp") => Doubt::SlopeAsBlock,
            Some(Role::Crate) if is_guess && !says_pushable(thing) => Doubt::Crate,
            Some(Role::OneWay)
                if has_word("down left right")
                    && has_word("way oneway")
                    && stated::face(layer, thing, None).is_none() =>
            {
                Doubt::OtherFace
            }
            _ if is_coded && is_plain(thing, decision) && !is_shaped => Doubt::Coded,
            _ if decision.doubt.is_some() => continue,
            Some(Role::Solid) if is_shaped && is_guess && thing.parts.is_empty() => Doubt::Unshaped,
            _ => continue,
        };
        decision.doubt = Some(doubt);
    }
}

/// The layers of one name, from every room that is taken.
type Namesakes<'a> = Vec<(&'a Layer, &'a [Decision])>;

pub fn explain(areas: &[Area], report: &mut Report) {
    let mut by_path: BTreeMap<String, Namesakes> = BTreeMap::new();
    for (layer, decisions) in areas.iter().flat_map(Area::layers) {
        by_path.entry(layer.path()).or_default().push((layer, decisions));
    }
    let is_hard = |it: &Decision| matches!(it.role, Some(Role::Solid | Role::SolidHazard));
    // `--solid` replaces the solid layers, so a flag that adds one has to name them all.
    let solids: Vec<_> = (by_path.iter())
        .filter_map(|(path, layers)| Some((path, flag(path, layers, Some(Role::Solid), &is_hard)?)))
        .collect();

    let mut count = 0;
    for (path, layers) in &by_path {
        for ((doubt, role), counts) in guesses(layers) {
            count += 1;
            if count > MOST_NOTES {
                continue;
            }
            let is_meant = |it: &Decision| (it.doubt, it.role) == (Some(doubt), role);
            let flags = |&other: &Option<Role>| match other {
                _ if doubt == Doubt::Coded => spell(other, &format!("{path}=IDS")),
                Some(Role::Solid) => {
                    let others = solids.iter().filter(|(other, _)| *other != path);
                    let own = flag(path, layers, other, &|it| is_meant(it) || is_hard(it));
                    others.map(|(_, flag)| flag.clone()).chain(own).collect::<Vec<_>>().join(" ")
                }
                _ => flag(path, layers, other, &is_meant).unwrap_or_default(),
            };
            let flags: Vec<_> = doubt.alternatives(role).iter().map(flags).collect();
            let remedy = if flags.is_empty() { "" } else { "; to change that, add " };
            let (outcome, things) = (role.map_or("left out", Role::describe), counts.describe());
            let (reason, flags) = (doubt.reason(), flags.join(" or "));
            report.note(format!("{outcome}: {things} of `{path}`, since {reason}{remedy}{flags}"));
        }
    }
    if count > MOST_NOTES {
        report.note(format!("there are {} more guesses", count - MOST_NOTES));
    }
    note_unreadable(areas, report);
}

fn guesses(layers: &Namesakes) -> BTreeMap<(Doubt, Option<Role>), Counts> {
    let mut guesses: BTreeMap<_, Counts> = BTreeMap::new();
    for (layer, decisions) in layers {
        for ((thing, decision), uses) in layer.things().iter().zip(*decisions).zip(layer.uses()) {
            if let Some(doubt) = decision.doubt {
                guesses.entry((doubt, decision.role)).or_default().add(layer, thing, uses);
            }
        }
    }
    guesses
}

fn note_unreadable(areas: &[Area], report: &mut Report) {
    let mut notes = SharedNotes::default();
    for (layer, _) in areas.iter().flat_map(Area::layers) {
        let of_things = layer
            .things()
            .iter()
            .flat_map(|thing| thing.parts.iter().map(|(labels, _)| labels).chain([&thing.labels]));
        for (name, value) in of_things.chain([&layer.labels]).flat_map(stated::unreadable) {
            let value = labels::quote(value);
            let is_one_way = names::of_property(name) == Some((names::Meaning::OneWay, true));
            let sides = if is_one_way { ", nor top, bottom, left or right" } else { "" };
            let note = format!("`{name}` is ignored, since {value} is not true or false{sides}");
            notes.add(|| format!("a property in `{}`", layer.path()), note);
        }
    }
    notes.finish(report);
}

/// The flag that gives `role` to the things of `layers` that are wanted, if any is.
fn flag(
    path: &str,
    layers: &Namesakes,
    role: Option<Role>,
    is_wanted: &dyn Fn(&Decision) -> bool,
) -> Option<String> {
    let options = Options::default();
    let (mut wanted, mut others, mut takes_whole) = (Vec::new(), BTreeSet::new(), true);
    for &(layer, decisions) in layers {
        let setting = Setting::new(layer, &options);
        for (thing, decision) in layer.things().iter().zip(decisions) {
            let as_whole = role.and_then(|role| setting.refine(role, thing));
            // A flag makes nothing of a place, or of a line that a platform follows.
            let is_inert = thing.is_place() || decision.role == Some(Role::Path);
            if is_wanted(decision) {
                wanted.push((layer, thing));
                takes_whole &= as_whole == role;
            } else {
                others.insert(thing.labels.kind().to_lowercase());
                takes_whole &= as_whole == decision.role || (role.is_some() && is_inert);
            }
        }
    }
    let selectors = if takes_whole { Vec::new() } else { selectors(&wanted, &others) };
    let choice = match selectors.is_empty() {
        _ if wanted.is_empty() => return None,
        true => path.to_owned(),
        false => format!("{path}={}", selectors.join(",")),
    };
    Some(spell(role, &choice))
}

/// The flag that gives `role` to `choice`.
fn spell(role: Option<Role>, choice: &str) -> String {
    let name = match role {
        None => "skip",
        Some(Role::OneWay) => "one-way",
        Some(Role::Sensor) => "sensor",
        Some(_) => "solid",
    };
    format!("--{name} {}", quote(choice))
}

/// What names each of `things` after the `=` of a [`LayerChoice`]: for a tile its id, and for an
/// object its class or name, unless one of the `others` has that too.
fn selectors(things: &[(&Layer, &Object)], others: &BTreeSet<String>) -> Vec<String> {
    let (mut ids, mut words) = (BTreeSet::new(), BTreeSet::new());
    for (layer, thing) in things {
        let kind = thing.labels.kind();
        let parsed = format!("={kind}").parse::<LayerChoice>();
        let is_usable = parsed.is_ok_and(|choice| choice.classes == [kind]);
        match (thing.tile, &thing.id) {
            (Some(id), _) if layer.source().is_some() => drop(ids.insert(id)),
            (_, Some(id)) if !is_usable || others.contains(&kind.to_lowercase()) => {
                words.insert(format!("#{id}"));
            }
            _ => words.extend(is_usable.then(|| kind.to_owned())),
        }
    }
    let ids = Vec::from_iter(ids);
    let range = |ids: &[u32]| match ids {
        [first, .., last] => format!("{first}-{last}"),
        _ => ids[0].to_string(),
    };
    ids.chunk_by(|a, b| a + 1 == *b).map(range).chain(words).collect()
}

/// `text` as one word of a shell command.
fn quote(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-=,/.".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
