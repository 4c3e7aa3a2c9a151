//! What all the rooms of a project have between them. It settles what must not depend on which
//! room is taken: the hero, the tuning, and whether the options make sense.

use kurbo::{Rect, Size};

use super::counts::list_layers;
use super::level::{Content, Layer, Object};
use super::names::Rank;
use super::options::is_called;
use super::roles::Role;
use super::source::Result;
use super::stated::Stated;
use super::{Area, LayerChoice, Options};
use crate::Error;

#[derive(Default)]
pub struct Survey {
    /// The first room with a spawn point, and its grid.
    start: Option<(usize, Size)>,
    /// The first room that could be read, and its grid.
    first: Option<(usize, Size)>,
    /// The size of the first player that is drawn with one.
    pub drawn: Option<Size>,
    /// The rank of the first of the surest spawn points, and whether it is solid.
    hero: Option<(Rank, bool)>,
    pub has_ladders: bool,
    pub has_crates: bool,
    has_ground: bool,
    /// By room, its edges from its own origin.
    pub extents: Vec<Option<Rect>>,
    /// For each of the options' choices, whether its layer was found, and each of its classes.
    found: Vec<(bool, Vec<bool>)>,
}

impl Survey {
    pub fn new(rooms: usize, options: &Options) -> Self {
        let found = options.choices().map(|it| (false, vec![false; it.classes.len()])).collect();
        Self { extents: vec![None; rooms], found, ..Self::default() }
    }

    pub fn add(&mut self, area: &Area, options: &Options) {
        let room = (area.index, area.level.tile);
        self.first.get_or_insert(room);
        self.extents[area.index] = area.level.extent().map(|extent| extent - area.at);
        for (layer, decisions) in area.layers() {
            for (thing, decision) in layer.things().iter().zip(decisions) {
                decision.role.into_iter().for_each(|role| self.add_thing(room, layer, thing, role));
            }
            let named = options.choices().zip(&mut self.found).filter(|(it, _)| it.names(layer));
            for (choice, (has_layer, has_classes)) in named {
                *has_layer = true;
                for (class, found) in choice.classes.iter().zip(has_classes) {
                    *found |= layer.things().iter().any(|thing| is_called(thing, class));
                }
            }
        }
    }

    fn add_thing(&mut self, room: (usize, Size), layer: &Layer, thing: &Object, role: Role) {
        let mut parts = thing.parts.iter().filter_map(|(labels, _)| role.of_part(labels));
        self.has_ladders |= role == Role::Ladder || parts.any(|role| role == Role::Ladder);
        self.has_crates |= role == Role::Crate;
        self.has_ground |= role.holds();
        if let Role::Spawn(rank) = role {
            self.start.get_or_insert(room);
            if self.hero.is_none_or(|(surest, _)| rank > surest) {
                self.hero = Some((rank, Stated::of(&thing.labels).solid == Some(true)));
            }
            // A tile in a cell marks the place, and says nothing of the size.
            let is_object = matches!(layer.content, Content::Objects(_));
            if is_object && rank == Rank::Player && thing.bounds().area() > 0.0 {
                self.drawn.get_or_insert(thing.bounds().size());
            }
        }
    }

    /// Whether a player who has no spawn point is solid.
    pub fn is_hero_solid(&self) -> bool {
        self.hero.is_some_and(|(_, is_solid)| is_solid)
    }

    /// The room where a game starts, and its grid.
    pub fn start(&self) -> (usize, Size) {
        self.start.or(self.first).unwrap_or_default()
    }

    /// Refuses a choice that names nothing in any room, and a project with no ground.
    pub fn check(&self, options: &Options, taken: &[Area]) -> Result<()> {
        let refuse = |cause: &str| Err(Error::new(format!("{cause}. {}", list_layers(taken))));
        for (LayerChoice { name, classes, .. }, found) in options.choices().zip(&self.found) {
            if !found.0 {
                return refuse(&format!("it has no layer `{name}`"));
            }
            if let Some((class, _)) = classes.iter().zip(&found.1).find(|(_, found)| !**found) {
                return refuse(&format!("`{class}` is not an id, a class or a name in `{name}`"));
            }
        }
        match (self.has_ground, options.solid.is_empty() && options.one_way.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => {
                refuse("its names do not tell what is solid; choose with --solid LAYER")
            }
            (false, false) => refuse("the chosen layers and ids hold nothing"),
        }
    }
}
