//! Tiled maps, with their tilesets and templates, each as XML or JSON.
//!
//! The `tiled` crate does not serve here: it reads no JSON, no `<tile>` data and no tileset
//! without a `tilecount`.

mod data;
mod document;
mod shapes;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use kurbo::{Affine, Size, Vec2};
use serde::de::DeserializeOwned;

use self::document::{Chunk, Properties};
use self::shapes::ID_BITS;
pub use self::xml::document as xml_document;
use super::level::{
    Cell, Content, Figure, Grid, GridSource, Labels, Layer, Level, Object, Property,
};
use super::source::{Result, Source, in_layer, with_file};
use crate::Error;

pub fn read(source: &Source) -> Result<Level> {
    let map = parse(source, "map", xml::map)?;
    if !matches!(map.orientation.as_str(), "orthogonal" | "") {
        let cause = format!("the map is {}; only an orthogonal map imports", map.orientation);
        return Err(Error::new(cause));
    }
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err(Error::new(format!("its tiles are {} × {} px", map.tilewidth, map.tileheight)));
    }
    let tile = Size::new(map.tilewidth.into(), map.tileheight.into());
    let size = Size::new(tile.width * f64::from(map.width), tile.height * f64::from(map.height));
    let mut reader = Reader {
        path: &source.path,
        tile,
        size: (map.width, map.height),
        infinite: map.infinite,
        tilesets: Vec::new(),
        templates: HashMap::new(),
        layers: Vec::new(),
    };
    for tileset in map.tilesets {
        reader.tilesets.push(Tileset::load(tileset, &source.path)?);
    }
    reader.add_layers(map.layers, &[], Vec2::ZERO)?;
    Ok(Level { tile, bounds: (!map.infinite).then(|| size.to_rect()), layers: reader.layers })
}

fn parse<T: DeserializeOwned>(
    source: &Source,
    kind: &str,
    from_xml: fn(roxmltree::Node) -> Result<T>,
) -> Result<T> {
    let parsed = if source.is_xml() {
        xml::parse(&source.text, kind, from_xml)
    } else {
        match source.header()?.kind {
            Some(found) if found != kind => {
                Err(Error::new(format!("this is a {found}, not a {kind}")))
            }
            _ => source.json(),
        }
    };
    parsed.map_err(|error| with_file(error, &source.path))
}

struct Tileset {
    first_gid: u32,
    /// The file that it is in.
    path: PathBuf,
    document: document::Tileset,
}

impl Tileset {
    /// The tileset that the file `owner` holds or refers to.
    fn load(entry: document::Tileset, owner: &Path) -> Result<Rc<Self>> {
        let first_gid = entry.firstgid;
        let Some(name) = &entry.source else {
            return Ok(Rc::new(Self { first_gid, path: owner.to_owned(), document: entry }));
        };
        let source = Source::beside(owner, name, "tileset")?;
        let document = parse(&source, "tileset", xml::tileset)?;
        Ok(Rc::new(Self { first_gid, path: source.path, document }))
    }
}

struct Template {
    tileset: Option<Rc<Tileset>>,
    object: document::Object,
}

struct Reader<'a> {
    path: &'a Path,
    tile: Size,
    /// In tiles.
    size: (u32, u32),
    infinite: bool,
    tilesets: Vec<Rc<Tileset>>,
    templates: HashMap<(PathBuf, String), Rc<Template>>,
    layers: Vec<Layer>,
}

impl Reader<'_> {
    fn add_layers(
        &mut self,
        layers: Vec<document::Layer>,
        groups: &[Labels],
        offset: Vec2,
    ) -> Result<()> {
        for layer in layers {
            let labels = labels(&layer.name, [&layer.class], &layer.properties);
            let offset = offset + Vec2::new(layer.offsetx, layer.offsety);
            let content = match layer.kind.as_str() {
                "group" => {
                    self.add_layers(layer.layers, &[groups, &[labels]].concat(), offset)?;
                    continue;
                }
                "tilelayer" => self.grid(layer, offset).map(Content::Grid),
                "objectgroup" => (layer.objects.iter())
                    .map(|object| Ok(self.object(object)?.transform(Affine::translate(offset))))
                    .collect::<Result<_>>()
                    .map(Content::Objects),
                _ => Ok(Content::Objects(Vec::new())),
            };
            let content = content.map_err(|error| in_layer(error, &labels.name))?;
            self.layers.push(Layer { labels, groups: groups.to_vec(), content });
        }
        Ok(())
    }

    fn grid(&mut self, mut layer: document::Layer, offset: Vec2) -> Result<Grid> {
        let mut grid = Grid {
            source: GridSource::Tiles,
            origin: offset.to_point(),
            cell: self.tile,
            stamps: Vec::new(),
            cells: Vec::new(),
        };
        let (width, height) =
            (layer.width.unwrap_or(self.size.0), layer.height.unwrap_or(self.size.1));
        match layer.data {
            Some(data) if !(self.infinite && data.is_empty()) => {
                layer.chunks.push(Chunk { x: 0, y: 0, width, height, data });
            }
            _ => {}
        }
        let mut stamps = HashMap::new();
        for Chunk { x, y, width, height, data } in layer.chunks {
            let gids = data::gids(data, &layer.compression, width, height).map_err(Error::new)?;
            for (index, gid) in (0..).zip(gids).filter(|(_, gid)| gid & ID_BITS != 0) {
                let stamp = *stamps.entry(gid).or_insert(grid.stamps.len());
                if stamp == grid.stamps.len() {
                    grid.stamps.push(self.stamp(gid)?);
                }
                let column = x.saturating_add_unsigned(index % width);
                let row = y.saturating_add_unsigned(index / width);
                grid.cells.push(Cell { column, row, stamp });
            }
        }
        Ok(grid)
    }

    /// A tile in a cell. One larger than the cell extends up and to the right.
    fn stamp(&mut self, gid: u32) -> Result<Object> {
        let tileset = self.tileset(gid)?;
        let (tile, natural) = self.tile(&tileset, gid)?;
        let size = if tileset.document.tilerendersize == "grid" { self.tile } else { natural };
        let drawn = shapes::tile_transform(&tileset.document, gid, natural, size);
        Ok(tile.transform(drawn.then_translate(Vec2::new(0.0, self.tile.height))))
    }

    fn object(&mut self, stored: &document::Object) -> Result<Object> {
        let (stored, mut labels, template) = self.resolve(stored, self.path)?;
        let object = match stored.gid.filter(|gid| gid & ID_BITS != 0) {
            None => Object { figure: shapes::figure(&stored), ..Object::default() },
            Some(gid) => {
                let tileset = template.map_or_else(|| self.tileset(gid), Ok)?;
                let (tile, natural) = self.tile(&tileset, gid)?;
                let side = |given: Option<f64>, own| given.filter(|&px| px != 0.0).unwrap_or(own);
                let size = Size::new(
                    side(stored.width, natural.width),
                    side(stored.height, natural.height),
                );
                labels.inherit(&tile.labels);
                let drawn = shapes::tile_transform(&tileset.document, gid, natural, size);
                tile.transform(drawn.then_translate(shapes::alignment(&tileset.document, size)))
            }
        };
        // Text is a note to the reader, whatever its layer.
        let object = if stored.text.is_some() { Object::default() } else { object };
        Ok(Object { id: stored.id, labels, ..object }.transform(shapes::placement(&stored)))
    }

    fn tileset(&self, gid: u32) -> Result<Rc<Tileset>> {
        let id = gid & ID_BITS;
        let earlier = self.tilesets.iter().filter(|tileset| tileset.first_gid <= id);
        let tileset = earlier.max_by_key(|tileset| tileset.first_gid).cloned();
        tileset.ok_or_else(|| Error::new(format!("tile {id} is in no tileset of the map")))
    }

    /// A tile in its own pixels, and its size.
    fn tile(&mut self, tileset: &Tileset, gid: u32) -> Result<(Object, Size)> {
        let id = (gid & ID_BITS).saturating_sub(tileset.first_gid);
        let set = &tileset.document;
        let plain = document::Tile::default();
        let tile = set.tiles.get(&id).unwrap_or(&plain);
        let side = |sides: [Option<u32>; 3], cell| {
            sides.into_iter().flatten().find(|&px| px > 0).map_or(cell, f64::from)
        };
        let size = Size::new(
            side([tile.width, tile.imagewidth, Some(set.tilewidth)], self.tile.width),
            side([tile.height, tile.imageheight, Some(set.tileheight)], self.tile.height),
        );
        let properties = set.tileproperties.get(&id).unwrap_or(&tile.properties);
        let mut object = Object {
            tile: Some(id),
            labels: labels("", [&tile.kind, &tile.class], properties),
            figure: Figure::rect(size.to_rect()),
            ..Object::default()
        };
        if let Some(group) = &tile.objectgroup {
            for stored in &group.objects {
                let (stored, labels, _) = self.resolve(stored, &tileset.path)?;
                let place = Affine::translate((group.offsetx, group.offsety));
                let part = Object { figure: shapes::figure(&stored), ..Object::default() };
                let figure = part.transform(place * shapes::placement(&stored)).figure;
                // A point marks a place on the picture, such as where a sword is held.
                if figure.points.len() > 1 && stored.text.is_none() {
                    object.parts.push((labels, figure));
                }
            }
        }
        Ok((object, size))
    }

    /// An object of the file `owner` with the gaps filled from its template; its labels; and the
    /// template's tileset, if its tile comes from there.
    fn resolve(
        &mut self,
        own: &document::Object,
        owner: &Path,
    ) -> Result<(document::Object, Labels, Option<Rc<Tileset>>)> {
        let Some(name) = &own.template else {
            return Ok((own.clone(), object_labels(own), None));
        };
        let template = self.template(owner, name)?;
        let base = &template.object;
        let mut labels = object_labels(own);
        labels.inherit(&object_labels(base));
        labels.name = own.name.clone().or(base.name.clone()).unwrap_or_default();
        let object = document::Object {
            id: own.id,
            x: own.x,
            y: own.y,
            width: own.width.or(base.width),
            height: own.height.or(base.height),
            rotation: own.rotation.or(base.rotation),
            gid: own.gid.or(base.gid),
            ..if own.has_shape() { own.clone() } else { base.clone() }
        };
        Ok((object, labels, template.tileset.clone().filter(|_| own.gid.is_none())))
    }

    fn template(&mut self, owner: &Path, name: &str) -> Result<Rc<Template>> {
        let key = (owner.to_owned(), name.to_owned());
        if !self.templates.contains_key(&key) {
            let source = Source::beside(owner, name, "template")?;
            let document::Template { tileset, object } = parse(&source, "template", xml::template)?;
            let tileset = tileset.map(|entry| Tileset::load(entry, &source.path)).transpose()?;
            self.templates.insert(key.clone(), Rc::new(Template { tileset, object }));
        }
        Ok(Rc::clone(&self.templates[&key]))
    }
}

fn object_labels(object: &document::Object) -> Labels {
    let name = object.name.as_deref().unwrap_or("");
    labels(name, object.kind.iter().chain(&object.class), &object.properties)
}

fn labels<'a>(
    name: &str,
    classes: impl IntoIterator<Item = &'a String>,
    properties: &Properties,
) -> Labels {
    let mut labels = Labels::new(name, classes.into_iter().cloned());
    let entries: Vec<_> = match properties {
        Properties::List(list) => list.iter().map(|p| (&p.name, &*p.kind, &p.value)).collect(),
        Properties::Keyed(keyed) => keyed.iter().map(|(name, value)| (name, "", value)).collect(),
    };
    for (name, kind, value) in entries {
        match Property::from_json(value) {
            Some(Property::Text(id)) if kind == "object" => {
                // An id of 0 refers to nothing.
                if let Ok(id @ 1..) = id.parse() {
                    labels.set(name, Property::Object(id));
                }
            }
            Some(value) => labels.set(name, value),
            None => {}
        }
    }
    labels
}
