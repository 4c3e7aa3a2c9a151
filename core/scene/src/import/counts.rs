//! Counts what the layers hold, for the report and for errors.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Area;
use super::level::{Layer, Object};
use super::report::{self, Report};
use super::roles::Role;

/// No more tile ids, or kinds of object, than this are listed.
const LISTED: usize = 12;

/// How many things there are, and their tile ids or names.
#[derive(Default)]
pub struct Counts {
    tiles: usize,
    objects: usize,
    kinds: BTreeSet<(Option<u32>, String)>,
}

impl Counts {
    pub fn add(&mut self, layer: &Layer, thing: &Object, uses: usize) {
        let name = thing.labels.kind().to_owned();
        let id = layer.source().and(thing.tile);
        *(if id.is_some() { &mut self.tiles } else { &mut self.objects }) += uses;
        if id.is_some() || !name.is_empty() {
            self.kinds.insert((id, name));
        }
    }

    pub fn describe(&self) -> String {
        let kind = |(id, name): &(Option<u32>, String)| match id {
            Some(id) => format!("{id} {name}").trim_end().to_owned(),
            None => name.clone(),
        };
        let mut kinds: Vec<String> = self.kinds.iter().take(LISTED).map(kind).collect();
        kinds.extend((self.kinds.len() > LISTED).then(|| "…".to_owned()));
        let (count, heading) = match self.tiles {
            0 => (report::count(self.objects, "object"), ""),
            tiles => (report::count(tiles, "tile"), "id "),
        };
        if kinds.is_empty() { count } else { format!("{count} ({heading}{})", kinds.join(", ")) }
    }
}

/// Each layer's name, with its counts by key. Layers with one name, from several rooms, count as
/// one.
fn counts_by<K: Ord>(
    areas: &[Area],
    key: impl Fn(Option<Role>) -> K,
) -> Vec<(String, BTreeMap<K, Counts>)> {
    let mut all: Vec<(String, BTreeMap<_, Counts>)> = Vec::new();
    let mut slots = HashMap::new();
    for (layer, decisions) in areas.iter().flat_map(Area::layers) {
        let slot = *slots.entry(layer.path()).or_insert_with_key(|path| {
            all.push((path.clone(), BTreeMap::new()));
            all.len() - 1
        });
        for ((thing, decision), uses) in layer.things().iter().zip(decisions).zip(layer.uses()) {
            all[slot].1.entry(key(decision.role)).or_default().add(layer, thing, uses);
        }
    }
    all
}

pub fn describe(areas: &[Area], report: &mut Report) {
    let mut untouched = Vec::new();
    for (path, by_role) in counts_by(areas, |role| role) {
        if by_role.keys().all(Option::is_none) {
            untouched.push(path);
            continue;
        }
        for (role, counts) in by_role {
            let things = counts.describe();
            match role {
                Some(role) => report.pick(format!("{}: {things} of `{path}`", role.describe())),
                None => report.skip(format!("{things} of `{path}`")),
            }
        }
    }
    if !untouched.is_empty() {
        report.skip(format!("layer {}", report::list(untouched)));
    }
}

pub fn list_layers(areas: &[Area]) -> String {
    let line = |(path, all): (String, BTreeMap<_, Counts>)| {
        format!("\n  `{path}`: {}", all.get(&()).map_or("nothing".into(), Counts::describe))
    };
    let lines: String = counts_by(areas, |_| ()).into_iter().map(line).collect();
    if lines.is_empty() { "It has no layers.".into() } else { format!("Its layers are:{lines}") }
}
