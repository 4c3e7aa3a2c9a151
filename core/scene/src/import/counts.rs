//! Counts what the layers hold, for the report and for errors.

use std::collections::{BTreeMap, BTreeSet};

use super::level::{Content, Layer, Level, Object};
use super::report::{self, Report};
use super::roles::{Role, Roles};

/// No more tile ids, or kinds of object, than this are listed.
const LISTED: usize = 12;

/// How many things there are, and their tile ids or names.
#[derive(Default)]
struct Counts {
    tiles: usize,
    objects: usize,
    kinds: BTreeSet<(Option<u32>, String)>,
}

impl Counts {
    fn add(&mut self, layer: &Layer, thing: &Object, uses: usize) {
        let name = thing.labels.classes.first().unwrap_or(&thing.labels.name).clone();
        let id = layer.source().and(thing.tile);
        *(if id.is_some() { &mut self.tiles } else { &mut self.objects }) += uses;
        if id.is_some() || !name.is_empty() {
            self.kinds.insert((id, name));
        }
    }

    fn describe(&self) -> String {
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

/// The counts of each layer, by role. Layers with one name, from several levels, count as one.
fn counts_by_role(
    level: &Level,
    roles: Option<&Roles>,
) -> Vec<(String, BTreeMap<Option<Role>, Counts>)> {
    let mut all: Vec<(String, BTreeMap<_, Counts>)> = Vec::new();
    for (index, layer) in level.layers.iter().enumerate() {
        let path = layer.path();
        let slot = all.iter().position(|(known, _)| *known == path).unwrap_or_else(|| {
            all.push((path, BTreeMap::new()));
            all.len() - 1
        });
        let mut uses = vec![usize::from(layer.source().is_none()); layer.things().len()];
        if let Content::Grid(grid) = &layer.content {
            grid.cells.iter().for_each(|cell| uses[cell.stamp] += 1);
        }
        for (place, thing) in layer.things().iter().enumerate() {
            let role = roles.and_then(|roles| roles[index][place]);
            all[slot].1.entry(role).or_default().add(layer, thing, uses[place]);
        }
    }
    all
}

pub fn describe(level: &Level, roles: &Roles, report: &mut Report) {
    let mut untouched = Vec::new();
    for (path, by_role) in counts_by_role(level, Some(roles)) {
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

pub fn list_layers(level: &Level) -> String {
    let line = |(path, by_role): (String, BTreeMap<_, Counts>)| {
        format!("\n  `{path}`: {}", by_role.get(&None).map_or("nothing".into(), Counts::describe))
    };
    let lines: String = counts_by_role(level, None).into_iter().map(line).collect();
    if lines.is_empty() { "It has no layers.".into() } else { format!("Its layers are:{lines}") }
}
