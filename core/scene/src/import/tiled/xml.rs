//! Reads TMX maps, TSX tilesets and TX templates.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::json;

use super::document::{
    Chunk, Data, Layer, Map, Object, Offset, Properties, Property, Template, Tile, Tileset,
};
use crate::import::labels;
use crate::import::source::{Result, Source};
use crate::{Error, limits};

/// Groups nest no deeper than this, which bounds the recursion.
const GROUP_DEPTH: usize = 60;

pub fn document(source: &Source) -> Result<Document<'_>> {
    source.check_elements()?;
    let text = &source.text;
    // Old maps name a DTD.
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let cut_short = matches!(error, UnclosedRootNode | UnexpectedEndOfStream);
        let line = if cut_short { text.lines().count() } else { error.pos().row as usize };
        Error::new(format!("this is not well-formed XML: {error}")).on_line(line)
    })
}

/// Reads a document whose root is the element `tag`.
pub fn parse<T>(source: &Source, tag: &str, read: fn(Node) -> Result<T>) -> Result<T> {
    let document = document(source)?;
    let root = document.root_element();
    match root.tag_name().name() {
        found if found == tag => read(root),
        found => Err(fault(root, format!("this is a {found}, not a {tag}"))),
    }
}

pub fn map(node: Node) -> Result<Map> {
    Ok(Map {
        orientation: text(node, "orientation"),
        infinite: matches!(node.attribute("infinite"), Some("1" | "true")),
        width: number(node, "width")?.unwrap_or(0),
        height: number(node, "height")?.unwrap_or(0),
        tilewidth: required(node, "tilewidth")?,
        tileheight: required(node, "tileheight")?,
        tilesets: children(node, "tileset").map(tileset).collect::<Result<_>>()?,
        layers: layers(node)?,
        class: text(node, "class"),
        properties: properties(node)?,
    })
}

pub fn template(node: Node) -> Result<Template> {
    let inner = child(node, "object").ok_or_else(|| fault(node, "it has no <object>".into()))?;
    let tileset = child(node, "tileset").map(tileset).transpose()?;
    Ok(Template { tileset, object: object(inner)? })
}

pub fn tileset(node: Node) -> Result<Tileset> {
    let offset = |node| -> Result<Offset> {
        Ok(Offset { x: number(node, "x")?.unwrap_or(0.0), y: number(node, "y")?.unwrap_or(0.0) })
    };
    let tiles = children(node, "tile").map(|node| tile(node).map(|tile| (tile.id, tile)));
    Ok(Tileset {
        firstgid: number(node, "firstgid")?.unwrap_or(0),
        source: node.attribute("source").map(str::to_owned),
        tilewidth: number(node, "tilewidth")?.unwrap_or(0),
        tileheight: number(node, "tileheight")?.unwrap_or(0),
        objectalignment: text(node, "objectalignment"),
        tilerendersize: text(node, "tilerendersize"),
        fillmode: text(node, "fillmode"),
        tileoffset: child(node, "tileoffset").map(offset).transpose()?.unwrap_or_default(),
        tiles: tiles.collect::<Result<_>>()?,
        ..Tileset::default()
    })
}

fn tile(node: Node) -> Result<Tile> {
    let image = |name| child(node, "image").map_or(Ok(None), |image| number(image, name));
    Ok(Tile {
        id: required(node, "id")?,
        kind: text(node, "type"),
        class: text(node, "class"),
        imagewidth: image("width")?,
        imageheight: image("height")?,
        width: number(node, "width")?,
        height: number(node, "height")?,
        objectgroup: child(node, "objectgroup").map(layer).transpose()?,
        properties: properties(node)?,
    })
}

fn layers(node: Node) -> Result<Vec<Layer>> {
    if node.ancestors().count() > GROUP_DEPTH {
        return Err(fault(node, format!("groups are nested more than {GROUP_DEPTH} deep")));
    }
    let is_layer = |node: &Node| {
        ["layer", "objectgroup", "imagelayer", "group"].contains(&node.tag_name().name())
    };
    node.children().filter(is_layer).map(layer).collect()
}

fn layer(node: Node) -> Result<Layer> {
    let mut layer = Layer {
        kind: node.tag_name().name().to_owned(),
        name: text(node, "name"),
        class: text(node, "class"),
        x: number(node, "x")?.unwrap_or(0.0),
        y: number(node, "y")?.unwrap_or(0.0),
        visible: node.attribute("visible").map(|visible| visible != "0"),
        parallaxx: number(node, "parallaxx")?,
        parallaxy: number(node, "parallaxy")?,
        offsetx: number(node, "offsetx")?.unwrap_or(0.0),
        offsety: number(node, "offsety")?.unwrap_or(0.0),
        objects: children(node, "object").map(object).collect::<Result<_>>()?,
        layers: layers(node)?,
        properties: properties(node)?,
        ..Layer::default()
    };
    if layer.kind != "layer" {
        return Ok(layer);
    }
    layer.kind = "tilelayer".into();
    layer.width = number(node, "width")?;
    layer.height = number(node, "height")?;
    let Some(stored) = child(node, "data") else {
        return Ok(layer);
    };
    let encoding = text(stored, "encoding");
    layer.compression = text(stored, "compression");
    for chunk in children(stored, "chunk") {
        layer.chunks.push(Chunk {
            x: required(chunk, "x")?,
            y: required(chunk, "y")?,
            width: required(chunk, "width")?,
            height: required(chunk, "height")?,
            data: data(chunk, &encoding)?,
        });
    }
    if layer.chunks.is_empty() {
        layer.data = Some(data(stored, &encoding)?);
    }
    Ok(layer)
}

fn data(node: Node, encoding: &str) -> Result<Data> {
    let content: String = node.children().filter(Node::is_text).filter_map(|n| n.text()).collect();
    let gids: Result<_> = match encoding {
        "base64" => return Ok(Data::Base64(content)),
        "csv" => content
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|gid| !gid.is_empty())
            .map(|gid| gid.parse().map_err(|_| fault(node, format!("`{gid}` is not a tile id"))))
            .collect(),
        "" => children(node, "tile").map(|tile| Ok(number(tile, "gid")?.unwrap_or(0))).collect(),
        other => Err(fault(node, format!("the encoding `{other}` is not csv or base64"))),
    };
    gids.map(Data::Gids)
}

fn object(node: Node) -> Result<Object> {
    let owned = |name| node.attribute(name).map(str::to_owned);
    Ok(Object {
        id: number(node, "id")?,
        template: owned("template"),
        name: owned("name"),
        kind: owned("type"),
        class: owned("class"),
        x: number(node, "x")?.unwrap_or(0.0),
        y: number(node, "y")?.unwrap_or(0.0),
        width: number(node, "width")?,
        height: number(node, "height")?,
        rotation: number(node, "rotation")?,
        gid: number(node, "gid")?,
        ellipse: child(node, "ellipse").is_some(),
        capsule: child(node, "capsule").is_some(),
        point: child(node, "point").is_some(),
        polygon: child(node, "polygon").map(points).transpose()?,
        polyline: child(node, "polyline").map(points).transpose()?,
        text: child(node, "text").map(|text| json!({ "text": text.text().unwrap_or("") })),
        properties: properties(node)?,
    })
}

fn points(node: Node) -> Result<Vec<Offset>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Offset { x: finite(x)?, y: finite(y)? })
    };
    let pairs = node.attribute("points").unwrap_or("").split_whitespace();
    pairs
        .map(|pair| point(pair).ok_or_else(|| fault(node, format!("`{pair}` is not a point x,y"))))
        .collect()
}

fn properties(node: Node) -> Result<Properties> {
    members(node, 0).map(Properties::List)
}

/// The properties of `node`, or its items if it is a list.
fn members(node: Node, depth: usize) -> Result<Vec<Property>> {
    let named = children(node, "properties").flat_map(|list| children(list, "property"));
    named.chain(children(node, "item")).map(|node| property(node, depth)).collect()
}

fn property(node: Node, depth: usize) -> Result<Property> {
    if depth > limits::PROPERTY_NESTING {
        return Err(fault(node, labels::too_deep()));
    }
    // An object types file calls the value a default.
    let value = node.attribute("value").or(node.attribute("default")).or(node.text());
    Ok(Property {
        name: text(node, "name"),
        kind: text(node, "type"),
        propertytype: text(node, "propertytype"),
        value: value.unwrap_or("").into(),
        children: members(node, depth + 1)?,
    })
}

/// Each class of an object types file, with its members.
pub fn object_types(node: Node) -> Result<Vec<(String, Vec<Property>)>> {
    let class = |node| {
        let members = children(node, "property").map(|member| property(member, 0));
        Ok((text(node, "name"), members.collect::<Result<_>>()?))
    };
    children(node, "objecttype").map(class).collect()
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn child<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> Option<Node<'a, 'i>> {
    children(node, tag).next()
}

fn text(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or("").to_owned()
}

fn number<T: FromStr>(node: Node, name: &str) -> Result<Option<T>> {
    let Some(value) = node.attribute(name) else {
        return Ok(None);
    };
    let tag = node.tag_name().name();
    let invalid = || fault(node, format!("<{tag}> cannot have {name}=\"{value}\""));
    finite(value.trim()).map(Some).ok_or_else(invalid)
}

fn finite<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| text.parse().is_ok_and(f64::is_finite))
}

fn required<T: FromStr>(node: Node, name: &str) -> Result<T> {
    let missing = || fault(node, format!("<{}> has no `{name}`", node.tag_name().name()));
    number(node, name)?.ok_or_else(missing)
}

fn fault(node: Node, cause: String) -> Error {
    Error::new(cause).on_line(node.document().text_pos_at(node.range().start).row as usize)
}
