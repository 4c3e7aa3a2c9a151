//! Tiled maps, with their tilesets and templates, each as XML or JSON.
//!
//! The `tiled` crate does not serve here: it reads no JSON, no `<tile>` data and no tileset
//! without a `tilecount`.

pub mod classes;
mod data;
mod document;
mod shapes;
pub mod world;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use kurbo::{Affine, Size, Vec2};
use serde::de::DeserializeOwned;

use self::classes::Classes;
use self::document::Chunk;
use self::shapes::ID_BITS;
pub use self::xml::document as xml_document;
use super::Options;
use super::budget::Cost;
use super::labels::{self, Labels};
use super::level::{Content, Figure, Grid, GridSource, Layer, Level, Object};
use super::source::{Context, Result, Source, in_layer, resolve, with_file};
use crate::{EditorId, Error};

/// Reads a map, and puts its origin `at`.
pub fn read(
    source: &Source,
    at: Vec2,
    classes: &Classes,
    options: &Options,
    context: &mut Context,
) -> Result<Level> {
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
        classes,
        options,
        context,
        tile,
        size: (map.width, map.height),
        infinite: map.infinite,
        tilesets: Vec::new(),
        templates: HashMap::new(),
        notes: Vec::new(),
    };
    for entry in map.tilesets {
        let tileset = reader.load_tileset(entry, &source.path)?;
        reader.tilesets.push(tileset);
    }
    // All layers are counted before any is unpacked, so that too many are refused at once.
    let mut listed = Vec::new();
    let root = Group { offset: at, parallax: Vec2::new(1.0, 1.0), ..Group::default() };
    reader.list_layers(map.layers, &root, &mut listed)?;
    let layers = listed.into_iter().map(|layer| reader.layer(layer)).collect::<Result<_>>()?;
    let labels = reader.whole_labels("", &map.class, &map.properties)?;
    let bounds = (!map.infinite).then(|| size.to_rect() + at);
    Ok(Level { tile, bounds, layers, labels, notes: reader.notes })
}

fn parse<T: DeserializeOwned>(
    source: &Source,
    kind: &str,
    from_xml: fn(roxmltree::Node) -> Result<T>,
) -> Result<T> {
    let parsed = if source.is_xml() {
        xml::parse(source, kind, from_xml)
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

#[derive(Default)]
struct Template {
    tileset: Option<Rc<Tileset>>,
    object: document::Object,
}

/// What the groups round a layer add up to.
#[derive(Default)]
struct Group {
    labels: Vec<Labels>,
    offset: Vec2,
    parallax: Vec2,
    is_hidden: bool,
}

/// A layer whose content is still as it was stored.
struct Listed {
    layer: Layer,
    stored: document::Layer,
    offset: Vec2,
}

struct Reader<'a, 'b> {
    path: &'a Path,
    classes: &'a Classes,
    options: &'a Options,
    context: &'a mut Context<'b>,
    tile: Size,
    /// In tiles.
    size: (u32, u32),
    infinite: bool,
    tilesets: Vec<Rc<Tileset>>,
    templates: HashMap<PathBuf, Rc<Template>>,
    notes: Vec<String>,
}

impl Reader<'_, '_> {
    fn list_layers(
        &mut self,
        layers: Vec<document::Layer>,
        outer: &Group,
        listed: &mut Vec<Listed>,
    ) -> Result<()> {
        for mut stored in layers {
            let labels = self.whole_labels(&stored.name, &stored.class, &stored.properties)?;
            self.context.budget.spend(Cost::Objects, 1)?;
            self.context
                .budget
                .spend(Cost::Values, outer.labels.iter().map(Labels::weight).sum())?;
            let offset = outer.offset + Vec2::new(stored.offsetx, stored.offsety);
            let parallax = Vec2::new(
                outer.parallax.x * stored.parallaxx.unwrap_or(1.0),
                outer.parallax.y * stored.parallaxy.unwrap_or(1.0),
            );
            let is_hidden = outer.is_hidden || stored.visible == Some(false);
            if stored.kind == "group" {
                let labels = [&outer.labels[..], &[labels]].concat();
                let group = Group { labels, offset, parallax, is_hidden };
                self.list_layers(stored.layers, &group, listed)?;
                continue;
            }
            let mut layer = Layer::new(labels, outer.labels.clone());
            (layer.is_hidden, layer.has_parallax) = (is_hidden, parallax != Vec2::new(1.0, 1.0));
            if let Some(data) = stored.data.take().filter(|it| !(self.infinite && it.is_empty())) {
                let width = stored.width.unwrap_or(self.size.0);
                let height = stored.height.unwrap_or(self.size.1);
                stored.chunks.push(Chunk { x: 0, y: 0, width, height, data });
            }
            if self.options.skips_all_of(&layer) {
                stored.chunks.clear();
            }
            for &Chunk { width, height, .. } in &stored.chunks {
                let cells = (width as usize).saturating_mul(height as usize);
                self.context.budget.spend(Cost::Cells, cells).map_err(|error| {
                    let cause = format!("with these {width} × {height} tiles {}", error.cause());
                    in_layer(Error::new(cause), &stored.name)
                })?;
            }
            listed.push(Listed { layer, stored, offset });
        }
        Ok(())
    }

    fn layer(&mut self, Listed { mut layer, stored, offset }: Listed) -> Result<Layer> {
        let content = match stored.kind.as_str() {
            "tilelayer" => self.grid(stored, offset).map(Content::Grid),
            _ => (stored.objects.iter())
                .map(|object| Ok(self.object(object)?.transform(Affine::translate(offset))))
                .collect::<Result<_>>()
                .map(Content::Objects),
        };
        layer.content = content.map_err(|error| in_layer(error, &layer.labels.name))?;
        Ok(layer)
    }

    fn grid(&mut self, layer: document::Layer, offset: Vec2) -> Result<Grid> {
        let origin = offset + Vec2::new(layer.x * self.tile.width, layer.y * self.tile.height);
        let mut grid = Grid::new(GridSource::Tiles, origin.to_point(), self.tile);
        for chunk in layer.chunks {
            data::runs(chunk, &layer.compression, |column, row, length, gid| {
                self.context.budget.spend(Cost::Runs, 1)?;
                if gid & ID_BITS == 0 {
                    return Ok(());
                }
                if !grid.has_stamp(gid) {
                    grid.add_stamp(gid, self.stamp(gid)?);
                }
                grid.fill(column, row, length, gid);
                Ok(())
            })?;
        }
        Ok(grid.finish())
    }

    /// A tile in a cell. One larger than the cell extends up and to the right.
    fn stamp(&mut self, gid: u32) -> Result<Object> {
        let tileset = self.tileset(gid)?;
        let (mut tile, natural) = self.tile(&tileset, gid)?;
        self.classes.add_defaults(&mut tile.labels, &mut self.context.budget)?;
        let size = if tileset.document.tilerendersize == "grid" { self.tile } else { natural };
        let drawn = shapes::tile_transform(&tileset.document, gid, natural, size);
        let tile = tile.transform(drawn.then_translate(Vec2::new(0.0, self.tile.height)));
        tile.counted(&mut self.context.budget)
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
        self.classes.add_defaults(&mut labels, &mut self.context.budget)?;
        if let Some(text) = stored.text.as_ref().and_then(|text| labels::plain(text.get("text")?)) {
            labels.properties.entry("text".into()).or_insert(text);
        }
        let (id, is_text) = (stored.id.map(EditorId::Number), stored.text.is_some());
        let object = Object { id, labels, is_text, ..object };
        object.transform(shapes::placement(&stored)).counted(&mut self.context.budget)
    }

    fn tileset(&self, gid: u32) -> Result<Rc<Tileset>> {
        let id = gid & ID_BITS;
        let earlier = self.tilesets.iter().filter(|tileset| tileset.first_gid <= id);
        let tileset = earlier.max_by_key(|tileset| tileset.first_gid).cloned();
        tileset.ok_or_else(|| Error::new(format!("tile {id} is in no tileset of the map")))
    }

    /// A tile in its own pixels and without the defaults of its class, and its size.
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
        let budget = &mut self.context.budget;
        let mut object = Object {
            tile: Some(id),
            labels: self.classes.labels("", [&tile.kind, &tile.class], properties, budget)?,
            figure: Figure::rect(size.to_rect()),
            ..Object::default()
        };
        if let Some(group) = &tile.objectgroup {
            let shared = self.whole_labels("", &group.class, &group.properties)?;
            for stored in &group.objects {
                let (stored, mut labels, _) = self.resolve(stored, &tileset.path)?;
                self.classes.add_defaults(&mut labels, &mut self.context.budget)?;
                labels.inherit(&shared);
                let place = Affine::translate((group.offsetx, group.offsety));
                let part = Object { figure: shapes::figure(&stored), ..Object::default() };
                let figure = part.transform(place * shapes::placement(&stored)).figure;
                self.context.budget.spend(Cost::Values, figure.points.len() + labels.weight())?;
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
        let mut labels = self.object_labels(own)?;
        let Some(name) = &own.template else {
            return Ok((own.clone(), labels, None));
        };
        let template = self.template(resolve(owner, name))?;
        let base = &template.object;
        labels.inherit(&self.object_labels(base)?);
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

    /// A file that Tiled opens a map without. If it is missing, the note says `instead`.
    fn open_optional(&mut self, path: &Path, instead: &str) -> Result<Option<Source>> {
        match self.context.open(path) {
            Ok(source) => return Ok(Some(source)),
            Err(error) => self.notes.push(format!("{error}; {instead}")),
        }
        // Of all the reasons not to read it, only this one stops the import.
        self.context.budget.spend(Cost::Bytes, 0).map(|()| None)
    }

    /// The tileset that the file `owner` holds or refers to.
    fn load_tileset(&mut self, entry: document::Tileset, owner: &Path) -> Result<Rc<Tileset>> {
        let first_gid = entry.firstgid;
        let Some(name) = &entry.source else {
            return Ok(Rc::new(Tileset { first_gid, path: owner.to_owned(), document: entry }));
        };
        let path = resolve(owner, name);
        let instead = "the tiles of that tileset are taken as whole cells, with no properties";
        let source = self.open_optional(&path, instead)?;
        let document = source.map(|source| parse(&source, "tileset", xml::tileset)).transpose()?;
        Ok(Rc::new(Tileset { first_gid, path, document: document.unwrap_or_default() }))
    }

    fn template(&mut self, path: PathBuf) -> Result<Rc<Template>> {
        if let Some(known) = self.templates.get(&path) {
            return Ok(Rc::clone(known));
        }
        let mut template = Template::default();
        let instead = "the objects of that template have only what the map says of them";
        if let Some(source) = self.open_optional(&path, instead)? {
            let document::Template { tileset, object } = parse(&source, "template", xml::template)?;
            let tileset = tileset.map(|entry| self.load_tileset(entry, &path)).transpose()?;
            template = Template { tileset, object };
        }
        Ok(Rc::clone(self.templates.entry(path).or_insert(Rc::new(template))))
    }

    fn object_labels(&mut self, object: &document::Object) -> Result<Labels> {
        let name = object.name.as_deref().unwrap_or("");
        let classes = object.kind.iter().chain(&object.class);
        self.classes.labels(name, classes, &object.properties, &mut self.context.budget)
    }

    /// The labels of something that inherits only from its class.
    fn whole_labels(
        &mut self,
        name: &str,
        class: &String,
        properties: &document::Properties,
    ) -> Result<Labels> {
        let budget = &mut self.context.budget;
        let mut labels = self.classes.labels(name, [class], properties, budget)?;
        self.classes.add_defaults(&mut labels, budget)?;
        Ok(labels)
    }
}
