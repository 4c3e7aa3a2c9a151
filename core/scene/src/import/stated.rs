//! What an author stated outright: a property that is named with a conventional word, and is true
//! or false; or for a one-way, a side.

use surefoot::Side;

use super::labels::{self, Labels};
use super::level::{Layer, Object};
use super::names::{self, Meaning};
use crate::Property;

#[derive(Clone, Copy, Default)]
pub struct Stated {
    /// It stops a player from every side.
    pub solid: Option<bool>,
    /// It stops a player, perhaps only from one side.
    collides: Option<bool>,
    one_way: Option<bool>,
    /// The side of a one-way that holds.
    face: Option<Side>,
    ladder: Option<bool>,
    sensor: Option<bool>,
    hazard: Option<bool>,
    pushable: Option<bool>,
    /// Only `false` counts, since much moves that is no platform.
    moving: Option<bool>,
    /// Neither solid nor one-way by itself, but more than plain ground.
    pub platform: Option<bool>,
}

impl Stated {
    pub fn of(labels: &Labels) -> Self {
        let mut stated = Self::default();
        labels.entries().for_each(|(name, value)| _ = stated.add(name, value));
        stated
    }

    /// Takes in one property. `None` if it states nothing.
    fn add(&mut self, name: &str, value: &Property) -> Option<()> {
        let (word, flag) = match (labels::flag(value), names::of_property(name)?) {
            (Some(flag), _) => (name, flag),
            // As in `collision = "one way"`.
            (None, (Meaning::Collision, true)) => (value.as_str()?, true),
            (None, (Meaning::OneWay, true)) => {
                let word = value.as_str()?.trim();
                self.face =
                    Some(Side::ALL.into_iter().find(|it| word.eq_ignore_ascii_case(it.name()))?);
                (name, true)
            }
            _ => return None,
        };
        let (meaning, affirms) = names::of_property(word)?;
        // In `damage = 1`, a number is an amount.
        let is_amount = value.as_bool().is_none() && labels::number(value).is_some();
        let field = match meaning {
            Meaning::Ground if word.to_lowercase().ends_with("solid") => &mut self.solid,
            Meaning::Collision => &mut self.collides,
            Meaning::OneWay => &mut self.one_way,
            Meaning::Ladder => &mut self.ladder,
            Meaning::Platform => &mut self.platform,
            Meaning::Sensor if !is_amount => &mut self.sensor,
            Meaning::Hazard if !is_amount => &mut self.hazard,
            Meaning::Crate => &mut self.pushable,
            Meaning::Moving => &mut self.moving,
            _ => return None,
        };
        // With `lava = false` and `spike = true`, it is a hazard.
        *field = (*field).max(Some(flag == affirms));
        Some(())
    }

    /// A tile that states nothing itself is what its collision shapes state.
    pub fn of_thing(thing: &Object) -> Self {
        let own = Self::of(&thing.labels);
        let mut parts = thing.parts.iter().map(|(labels, _)| Self::of(labels).meaning());
        if own.meaning().is_none()
            && parts.any(|part| part.is_some_and(|it| it != Meaning::Scenery))
        {
            return Self { collides: Some(true), ..own };
        }
        own
    }

    /// The layer's own statements, or else those of its nearest group that makes any.
    pub fn of_layer(layer: &Layer) -> Self {
        let own = Self::of(&layer.labels);
        let mut groups = layer.groups.iter().rev().map(Self::of);
        own.meaning()
            .map_or_else(|| groups.find(|it| it.meaning().is_some()), |_| None)
            .unwrap_or(own)
    }

    pub fn meaning(self) -> Option<Meaning> {
        let holds = self.solid.or(self.collides);
        let order = [
            (self.ladder, Meaning::Ladder),
            (self.one_way, Meaning::OneWay),
            (self.sensor, Meaning::Sensor),
            (self.pushable, Meaning::Crate),
            (holds, Meaning::Collision),
            (self.hazard, Meaning::Hazard),
        ];
        let first = order.into_iter().find(|(flag, _)| *flag == Some(true));
        first.map(|(_, meaning)| meaning).or(holds.map(|_| Meaning::Scenery))
    }

    pub fn is_hazard(self) -> bool {
        self.hazard == Some(true)
    }

    /// What is left of `meaning`, once what is stated to be false is taken from it.
    pub fn allow(self, meaning: Meaning) -> Option<Meaning> {
        match meaning {
            Meaning::OneWay | Meaning::Platform if self.one_way == Some(false) => {
                Some(Meaning::Collision)
            }
            Meaning::Crate if self.pushable == Some(false) => Some(Meaning::Collision),
            Meaning::Moving if self.platform == Some(false) => None,
            Meaning::Moving if self.moving == Some(false) => Some(Meaning::Collision),
            Meaning::Ladder if self.ladder == Some(false) => None,
            Meaning::Sensor if self.sensor == Some(false) => None,
            Meaning::Hazard if self.hazard == Some(false) => None,
            _ => Some(meaning),
        }
    }
}

/// The side that is stated to hold, if `thing` or this `part` of it is a one-way.
pub fn face(layer: &Layer, thing: &Object, part: Option<&Labels>) -> Option<Side> {
    let own = part.into_iter().chain([&thing.labels]).map(Stated::of);
    own.chain([Stated::of_layer(layer)]).find(|it| it.one_way == Some(true))?.face
}

/// The properties that would say how a thing collides, if their values could be read.
pub fn unreadable(labels: &Labels) -> impl Iterator<Item = (&String, &Property)> {
    use Meaning::{Collision, Ladder, OneWay};
    ignored(labels).filter(|(name, _)| {
        let mut if_true = Stated::default();
        if_true.add(name, &Property::Bool(true));
        matches!(if_true.meaning(), Some(Collision | OneWay | Ladder))
    })
}

/// The properties that state nothing here, but could in the author's game: those that are true, or
/// hold a word or a whole number.
pub fn ignored(labels: &Labels) -> impl Iterator<Item = (&String, &Property)> {
    labels.entries().filter(|(name, value)| {
        matches!(value, Property::Bool(_) | Property::Int(_) | Property::Text(_))
            && labels::flag(value) != Some(false)
            && !labels::is_empty(value)
            && Stated::default().add(name, value).is_none()
    })
}
