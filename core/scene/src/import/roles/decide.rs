//! The role of one thing, from what is said of it and of its layer.
//!
//! The caller's options come first, then properties, then names; and of two alike, the thing's own
//! comes before its layer's.

use super::{Basis, Decision, Doubt, Role, has_motion_or_parent};
use crate::import::level::{GridSource, Layer, Object};
use crate::import::names::{self, Meaning, Rank, Reading};
use crate::import::stated::{self, Stated};
use crate::import::{LayerChoice, Options};

/// What is said of a layer as a whole.
pub struct Setting<'a> {
    layer: &'a Layer,
    stated: Stated,
    named: Option<Reading>,
    /// The caller's choices that name it, each with its role, in the order that they apply.
    choices: Vec<(&'a LayerChoice, Option<Role>)>,
}

/// What is said of one thing, less what is stated to be false.
struct Claims {
    stated: Stated,
    /// By its own class or name.
    own: Option<Meaning>,
    /// By the name of its layer.
    outer: Option<Meaning>,
    is_mixed: bool,
}

impl<'a> Setting<'a> {
    pub fn new(layer: &'a Layer, options: &'a Options) -> Self {
        let lists = [
            (&options.skip, None),
            (&options.sensor, Some(Role::Sensor)),
            (&options.ladder, Some(Role::Ladder)),
            (&options.one_way, Some(Role::OneWay)),
            (&options.solid, Some(Role::Solid)),
        ];
        let all = lists.into_iter().flat_map(|(list, role)| list.iter().map(move |c| (c, role)));
        let mut choices: Vec<_> = all.filter(|(choice, _)| choice.names(layer)).collect();
        choices.sort_by_key(|(choice, _)| choice.is_whole());
        Self { layer, stated: Stated::of_layer(layer), named: layer_reading(layer), choices }
    }

    /// Whether the layer is there for collision alone.
    pub fn is_collision(&self) -> bool {
        self.named.is_some_and(|named| named.meaning == Meaning::Collision)
    }

    pub fn decide(&self, thing: &Object) -> Decision {
        if thing.is_text {
            return Decision::default();
        }
        let decision = self.by_claims(thing);
        let needs_size = decision.role.is_some_and(|role| !matches!(role, Role::Spawn(_)));
        if needs_size && thing.is_place() {
            return Decision { doubt: Some(Doubt::Place), ..Decision::default() };
        }
        decision
    }

    fn by_claims(&self, thing: &Object) -> Decision {
        if let Some(&(choice, role)) = self.choices.iter().find(|(choice, _)| choice.takes(thing)) {
            let role =
                if choice.is_whole() { role.and_then(|it| self.refine(it, thing)) } else { role };
            return Decision { role, doubt: None, basis: Basis::Option };
        }
        let claims = self.claims(thing);
        if claims.own == Some(Meaning::Spawn(Rank::Player)) {
            return sure(Role::Spawn(Rank::Player));
        }
        let decision =
            self.by_properties(thing, &claims).unwrap_or_else(|| self.by_names(thing, &claims));
        let art = match self.layer.source() {
            Some(GridSource::AutoTiles) => Doubt::AutoTiles,
            _ if self.layer.has_parallax && self.stated.meaning().is_none() => Doubt::Parallax,
            _ => return decision,
        };
        // Its properties say what an automatic tile is, though its layer's name does not.
        let is_marked = art == Doubt::AutoTiles && decision.basis == Basis::Property;
        if is_marked {
            decision
        } else {
            Decision { doubt: decision.role.and(Some(art)), ..Decision::default() }
        }
    }

    fn claims(&self, thing: &Object) -> Claims {
        let stated = Stated::of_thing(thing);
        let own = names::of_thing(&thing.labels, self.layer.source().is_none());
        let allow = |it: Reading| self.stated.allow(stated.allow(it.meaning)?);
        let marked = (stated.platform == Some(true)).then_some(Meaning::Platform.into());
        let own = own.filter(|it| !(it.meaning.is_ground() && marked.is_some())).or(marked);
        let is_mixed = own.or(self.named).is_some_and(|reading| reading.is_mixed);
        Claims { stated, own: own.and_then(allow), outer: self.named.and_then(allow), is_mixed }
    }

    /// The role of a thing in a layer that was chosen whole: it may still be something else.
    pub fn refine(&self, role: Role, thing: &Object) -> Option<Role> {
        let Claims { stated, own, outer, .. } = self.claims(thing);
        // A name that only repeats the layer's is overruled with it.
        match stated.meaning().or(own.filter(|_| own != outer)) {
            Some(Meaning::Scenery) if stated.meaning().is_some() => None,
            Some(Meaning::Scenery | Meaning::Prop) if role.holds() => None,
            Some(Meaning::Platform) if role == Role::Solid => Some(Role::OneWay),
            Some(Meaning::Moving) => Some(Role::Moving { one_way: role == Role::OneWay }),
            own => own.and_then(particular).or(Some(role)),
        }
    }

    fn by_properties(&self, thing: &Object, claims: &Claims) -> Option<Decision> {
        use Meaning::{Crate, Hazard, Ladder, Moving, OneWay, Prop, Scenery, Sensor, Spawn};
        let Claims { stated, own, outer, .. } = *claims;
        let of_layer = self.stated.meaning().and_then(|meaning| stated.allow(meaning));
        let named = own.filter(|own| !own.is_ground()).or(outer);
        let is_own = stated.meaning().is_some();
        let is_moving = [own, outer].contains(&Some(Moving));
        let is_solid =
            stated.solid == Some(true) || (own.is_none() && self.stated.solid == Some(true));
        let (role, doubt) = match (stated.meaning().or(of_layer)?, named) {
            // A tile's properties are the same wherever it is put, so its layer knows better.
            (Meaning::Collision | OneWay, _)
                if thing.tile.is_some() && of_layer == Some(Scenery) =>
            {
                (None, Some(Doubt::LayerStated))
            }
            (Meaning::Collision | Scenery, Some(Spawn(rank))) => (Some(Role::Spawn(rank)), None),
            (Scenery, Some(passable @ (Ladder | Sensor | Hazard))) => (particular(passable), None),
            (Scenery, _) => (None, None),
            (OneWay, _) if is_moving => (Some(Role::Moving { one_way: true }), None),
            (Meaning::Collision, _) if stated.is_hazard() => (Some(Role::SolidHazard), None),
            (Meaning::Collision, _) if of_layer == Some(OneWay) && !is_solid => {
                (Some(Role::OneWay), None)
            }
            (Meaning::Collision, Some(kind @ (Moving | Crate))) => (particular(kind), None),
            (Meaning::Collision, Some(OneWay)) if !is_solid => (Some(Role::OneWay), None),
            (Meaning::Collision, Some(Ladder)) if !is_own && own.is_some() => {
                (Some(Role::Ladder), None)
            }
            (Meaning::Collision, Some(Hazard)) => (Some(Role::SolidHazard), Some(Doubt::Stated)),
            (Meaning::Collision, Some(Scenery | Prop | Ladder | Sensor)) => {
                // A tile's property, or a layer's, may not have been meant for this one.
                (Some(Role::Solid), (thing.tile.is_some() || !is_own).then_some(Doubt::Stated))
            }
            (Meaning::Collision, Some(Meaning::Platform)) if !is_solid => {
                (Some(Role::Solid), Some(Doubt::Platform))
            }
            (meaning, _) => (particular(meaning).or(Some(Role::Solid)), None),
        };
        Some(Decision { role, doubt, basis: Basis::Property })
    }

    fn by_names(&self, thing: &Object, claims: &Claims) -> Decision {
        use Meaning::{Collision, Ground, Hazard, Moving, OneWay, Platform, Prop, Scenery, Sensor};
        let Claims { own, outer, is_mixed, .. } = *claims;
        let left_out = |doubt: Option<Doubt>| Decision { doubt, ..Decision::default() };
        let solid = |basis| Decision { role: Some(Role::Solid), doubt: None, basis };
        let is_line = !thing.figure.closed;
        let is_value = self.layer.source() == Some(GridSource::Values);
        let mut decision = match (own, outer) {
            (Some(Scenery | Prop), Some(Sensor | Hazard)) => sure(Role::Sensor),
            (Some(Scenery | Prop), _) => {
                left_out(outer.is_some_and(Meaning::is_ground).then_some(Doubt::OwnName))
            }
            (_, Some(Scenery)) => {
                let could_be_more = own.is_some() || !thing.parts.is_empty();
                left_out(could_be_more.then_some(Doubt::LayerName))
            }
            (None, Some(Prop)) => left_out(None),
            (None, None) => left_out((!thing.is_place()).then_some(Doubt::Unnamed)),
            (Some(OneWay), Some(Moving)) | (Some(Moving), Some(OneWay)) => {
                sure(Role::Moving { one_way: true })
            }
            (Some(Platform), None | Some(Ground | Collision))
                if is_value || is_line || outer == Some(Collision) =>
            {
                Decision { doubt: Some(Doubt::Platform), ..sure(Role::OneWay) }
            }
            _ => match own.and_then(particular).or(outer.and_then(particular)) {
                Some(role) => sure(role),
                None if own == Some(Collision) || outer == Some(Collision) => solid(Basis::Name),
                None if outer == Some(Platform) => solid(Basis::Platforms),
                None if own == Some(Platform) => {
                    Decision { doubt: Some(Doubt::Platform), ..solid(Basis::Ground) }
                }
                None => solid(Basis::Ground),
            },
        };
        let is_unknown = own.is_none() && !thing.labels.kind().is_empty();
        let is_solid = decision.role == Some(Role::Solid);
        let has_unknown = stated::ignored(&thing.labels).next().is_some();
        let doubts = [
            (is_mixed, Doubt::Mixed),
            (is_solid && is_unknown, Doubt::UnknownName),
            (
                is_solid && has_unknown && !has_motion_or_parent(&thing.labels),
                Doubt::UnknownProperty,
            ),
            (self.layer.is_hidden && decision.may_be_art(self.layer, thing), Doubt::Hidden),
        ];
        decision.doubt = decision.doubt.or(doubts.iter().find(|it| it.0).map(|it| it.1));
        decision
    }
}

fn sure(role: Role) -> Decision {
    Decision { role: Some(role), doubt: None, basis: Basis::Name }
}

/// The role of a meaning that is neither plain ground nor nothing.
fn particular(meaning: Meaning) -> Option<Role> {
    match meaning {
        Meaning::OneWay => Some(Role::OneWay),
        Meaning::Ladder => Some(Role::Ladder),
        Meaning::Moving => Some(Role::Moving { one_way: false }),
        Meaning::Crate => Some(Role::Crate),
        Meaning::Sensor | Meaning::Hazard => Some(Role::Sensor),
        Meaning::Spawn(rank) => Some(Role::Spawn(rank)),
        Meaning::Collision | Meaning::Ground | Meaning::Platform => None,
        Meaning::Prop | Meaning::Scenery => None,
    }
}

/// What a layer's own name says, or else that of the nearest group whose name says anything. A
/// group also says what kind of ground it holds.
fn layer_reading(layer: &Layer) -> Option<Reading> {
    let own = names::of_layer(&layer.labels);
    let Some(group) = layer.groups.iter().rev().find_map(names::of_layer) else { return own };
    let is_vague = |meaning| matches!(meaning, Meaning::Ground | Meaning::Platform);
    let group_tells = !is_vague(group.meaning) && !matches!(group.meaning, Meaning::Spawn(_));
    match own {
        Some(own) if is_vague(own.meaning) && group_tells => Some(Reading {
            is_mixed: particular(group.meaning).is_none() && !group.meaning.is_ground(),
            ..group
        }),
        _ => own.or(Some(group)),
    }
}
