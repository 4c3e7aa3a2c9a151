//! Tiled's typed properties, and the classes of a project that give them defaults.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{document, xml};
use crate::file::folder;
use crate::import::budget::{Budget, Cost};
use crate::import::files::Storage;
use crate::import::labels::{self, Labels};
use crate::import::source::{Context, Result, Source, with_file};
use crate::{EditorId, Error, Properties, Property, Reference, limits};

/// A project is looked for in the map's folder, and in this many above it.
const FOLDERS_UP: usize = 6;
/// Where classes were kept before Tiled 1.9.
const OBJECT_TYPES: [&str; 2] = ["objecttypes.xml", "objecttypes.json"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    property_types: Vec<Class>,
    object_types_file: String,
}

/// An enum is read as a class with no members.
#[derive(Deserialize)]
struct Class {
    name: String,
    #[serde(default, alias = "properties")]
    members: Vec<document::Property>,
}

/// The members of each class.
#[derive(Default)]
pub struct Classes(HashMap<String, Vec<document::Property>>);

/// The nearest project or object types file to a map.
pub fn find_project(map: &Path, storage: &mut Storage) -> Option<PathBuf> {
    let folders = std::iter::successors(Some(folder(map).to_owned()), |last| Some(last.join("..")));
    folders.take(1 + FOLDERS_UP).find_map(|folder| {
        let names = storage.list(&folder);
        let project = names.iter().find(|name| name.ends_with(".tiled-project"));
        let types = names.iter().find(|name| OBJECT_TYPES.contains(&name.as_str()));
        Some(folder.join(project.or(types)?))
    })
}

impl Classes {
    /// Reads a project, or an object types file.
    pub fn read(path: &Path, context: &mut Context) -> Result<Self> {
        let source = context.open(path)?;
        let mut classes = Self::default();
        if !source.text.trim_start().starts_with('{') {
            classes.add_object_types(&source)?;
            return Ok(classes);
        }
        let project: Project = source.json()?;
        if !project.object_types_file.is_empty() {
            let name = &project.object_types_file;
            classes.add_object_types(&context.open_beside(path, name, "object types file")?)?;
        }
        classes.add(project.property_types);
        Ok(classes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, classes: Vec<Class>) {
        self.0.extend(classes.into_iter().map(|class| (class.name, class.members)));
    }

    fn add_object_types(&mut self, source: &Source) -> Result<()> {
        if source.is_xml() {
            let types = xml::parse(source, "objecttypes", xml::object_types);
            self.0.extend(types.map_err(|error| with_file(error, &source.path))?);
        } else {
            self.add(source.json()?);
        }
        Ok(())
    }

    fn members(&self, class: &str) -> &[document::Property] {
        self.0.get(class).map_or(&[], Vec::as_slice)
    }

    /// What is written on a thing itself, without the defaults of its class.
    pub fn labels<'a>(
        &self,
        name: &str,
        classes: impl IntoIterator<Item = &'a String>,
        properties: &document::Properties,
        budget: &mut Budget,
    ) -> Result<Labels> {
        let mut labels = Labels::new(name, classes.into_iter().cloned());
        match properties {
            document::Properties::List(list) => {
                self.fill(&mut labels.properties, list, 0, budget)?
            }
            document::Properties::Keyed(keyed) => {
                self.fill(&mut labels.properties, &self.typed(keyed, ""), 0, budget)?;
            }
        }
        Ok(labels)
    }

    /// Adds the members of its class that a thing does not set.
    pub fn add_defaults(&self, labels: &mut Labels, budget: &mut Budget) -> Result<()> {
        let Some(class) = labels.classes.first() else { return Ok(()) };
        self.fill(&mut labels.properties, self.members(class), 0, budget)
    }

    /// Adds those of `stored` that `properties` lacks.
    fn fill(
        &self,
        properties: &mut Properties,
        stored: &[document::Property],
        depth: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        for member in stored {
            if !properties.contains_key(&member.name)
                && let Some(value) = self.value(member, depth, budget)?
            {
                properties.insert(member.name.clone(), value);
            }
        }
        Ok(())
    }

    /// JSON stores the members of a class without their types, which only the class has.
    fn typed<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a String, &'a Value)>,
        class: &str,
    ) -> Vec<document::Property> {
        let member = |(name, value): (&String, &Value)| {
            let declared = self.members(class).iter().find(|member| member.name == *name);
            let declared = declared.cloned().unwrap_or_default();
            document::Property { name: name.clone(), value: value.clone(), ..declared }
        };
        values.into_iter().map(member).collect()
    }

    /// `None` for a reference to nothing. A value that does not fit its type is kept as text.
    fn value(
        &self,
        stored: &document::Property,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Option<Property>> {
        let document::Property { name, kind, propertytype: class, value, children } = stored;
        if depth > limits::PROPERTY_NESTING {
            return Err(Error::new(labels::too_deep()));
        }
        let text = value.as_str().unwrap_or("");
        budget.spend(Cost::Values, 1 + labels::text_weight(name) + labels::text_weight(text))?;
        if kind == "class" || value.is_object() {
            let mut members = Properties::new();
            let from_json = self.typed(value.as_object().into_iter().flatten(), class);
            for stored in [children, &from_json[..], self.members(class)] {
                self.fill(&mut members, stored, depth + 1, budget)?;
            }
            return Ok(Some(Property::Table(members)));
        }
        if kind == "list" || value.is_array() {
            let from_json: Vec<_> = value.as_array().into_iter().flatten().map(item).collect();
            let items = children.iter().chain(&from_json);
            let items = items.filter_map(|item| self.value(item, depth + 1, budget).transpose());
            return Ok(Some(Property::List(items.collect::<Result<_>>()?)));
        }
        let Some(plain) = labels::plain(value) else { return Ok(None) };
        let whole = plain.as_int().or(text.trim().parse().ok());
        let typed = match kind.as_str() {
            "bool" => labels::flag(&plain).map(Property::Bool),
            "int" => whole.map(Property::Int),
            "float" => labels::number(&plain).map(Property::Float),
            "object" => match whole.and_then(|id| u32::try_from(id).ok()) {
                Some(0) => return Ok(None),
                id => id.map(|id| Property::Reference(Reference::new(EditorId::Number(id)))),
            },
            _ => None,
        };
        Ok(Some(typed.unwrap_or(plain)))
    }
}

/// An item of a JSON list: a value with its type, or a bare one.
fn item(value: &Value) -> document::Property {
    let typed = value.get("value").and_then(|_| document::Property::deserialize(value).ok());
    typed.unwrap_or_else(|| document::Property { value: value.clone(), ..Default::default() })
}
