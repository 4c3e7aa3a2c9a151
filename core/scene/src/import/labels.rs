//! What a level's author wrote on a thing: its name, classes and properties.

use crate::{Properties, Property, limits};

/// Text counts as one more value for each of this many bytes.
const BYTES_PER_VALUE: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub name: String,
    /// Its class or type, and tags; the most telling first.
    pub classes: Vec<String>,
    pub properties: Properties,
}

impl Labels {
    pub fn new(name: &str, classes: impl IntoIterator<Item = String>) -> Self {
        let classes = classes.into_iter().filter(|class| !class.is_empty()).collect();
        Self { name: name.to_owned(), classes, properties: Properties::new() }
    }

    /// Its class, or else its name.
    pub fn kind(&self) -> &str {
        self.classes.first().unwrap_or(&self.name)
    }

    /// Takes from `base` what it does not say itself.
    pub fn inherit(&mut self, base: &Self) {
        if self.classes.is_empty() {
            self.classes.clone_from(&base.classes);
        }
        for (key, value) in &base.properties {
            self.properties.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }

    /// Its properties, and then the members of those that are classes.
    pub fn entries(&self) -> impl Iterator<Item = (&String, &Property)> {
        let tables = self.properties.values().filter_map(|value| match value {
            Property::Table(members) => Some(members),
            _ => None,
        });
        self.properties.iter().chain(tables.flatten())
    }

    /// The first of `keys` that is set and not empty. `one_way`, `oneWay` and `One Way` are all
    /// `oneway`.
    pub fn property(&self, keys: &[&str]) -> Option<&Property> {
        let is_key = |name: &str, key: &str| {
            let letters = name.chars().filter(|c| c.is_alphanumeric());
            letters.map(|c| c.to_ascii_lowercase()).eq(key.chars())
        };
        let find = |key| self.entries().find(|(name, value)| is_key(name, key) && !is_empty(value));
        keys.iter().copied().find_map(find).map(|(_, value)| value)
    }

    /// About how many values it holds, for the budget.
    pub fn weight(&self) -> usize {
        let names = self.classes.iter().chain([&self.name]);
        names.map(|name| text_weight(name)).sum::<usize>() + table_weight(&self.properties)
    }
}

pub fn too_deep() -> String {
    format!("properties are nested deeper than the limit of {}", limits::PROPERTY_NESTING)
}

pub fn text_weight(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_VALUE)
}

fn table_weight(table: &Properties) -> usize {
    table.iter().map(|(name, value)| text_weight(name) + weight(value)).sum()
}

fn weight(value: &Property) -> usize {
    1 + match value {
        Property::Text(text) => text_weight(text),
        Property::List(items) => items.iter().map(weight).sum(),
        Property::Table(members) => table_weight(members),
        _ => 0,
    }
}

/// Whether a value is what an editor saves for one that was left blank.
pub fn is_empty(value: &Property) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
        || value.as_list().is_some_and(<[_]>::is_empty)
}

/// A value as true or false. Old maps keep even those as text.
pub fn flag(value: &Property) -> Option<bool> {
    match value {
        Property::Text(text) => match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        },
        Property::Int(number @ (0 | 1)) => Some(*number == 1),
        _ => value.as_bool(),
    }
}

/// A value as a number. Text may have a decimal comma, except where that could part thousands.
pub fn number(value: &Property) -> Option<f64> {
    let Property::Text(text) = value else { return value.as_float() };
    let parsed = match text.trim().split_once(',') {
        Some((whole, part)) if part.len() == 3 && whole != "0" => return None,
        Some((whole, part)) => format!("{whole}.{part}").parse(),
        None => text.trim().parse(),
    };
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// A value as it stands in a message.
pub fn quote(value: &Property) -> String {
    match value {
        Property::Bool(flag) => format!("`{flag}`"),
        Property::Int(number) => format!("`{number}`"),
        Property::Float(number) => format!("`{number}`"),
        Property::Text(text) => format!("`{text}`"),
        Property::List(_) => "a list".into(),
        Property::Table(_) => "a class".into(),
        Property::Reference(reference) => format!("object {}", reference.id),
    }
}

/// A JSON number, string or boolean.
pub fn plain(value: &serde_json::Value) -> Option<Property> {
    let number = || value.as_i64().map(Property::Int).or(value.as_f64().map(Property::Float));
    let text = || value.as_str().map(|text| Property::Text(text.to_owned()));
    value.as_bool().map(Property::Bool).or_else(number).or_else(text)
}
