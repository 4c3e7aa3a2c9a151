//! Keeps what a level holds for the game: its things and rooms.

use std::collections::HashMap;

use kurbo::{Point, Rect};
use surefoot::Vec2;

use super::Area;
use super::budget::{Budget, Cost};
use super::labels::{Labels, text_weight};
use super::level::{Content, Figure, Grid, Layer, ROUNDING, union};
use super::project::{self, Project};
use super::roles::{Decision, Role};
use super::source::{Result, in_layer};
use super::survey::Survey;
use crate::{Cells, EditorId, Error, Neighbour, Property, Room, Scene, Thing, ThingShape};

/// The things of `areas`, tagged from 1; and for each of their layers, the tag of each object or
/// stamp, which is 0 for a stamp that is no thing.
pub fn collect(
    project: &Project,
    areas: &[Area],
    budget: &mut Budget,
) -> Result<(Vec<Thing>, Vec<Vec<u64>>)> {
    let (mut things, mut tags) = (Vec::new(), Vec::new());
    for area in areas {
        let room = if areas.len() > 1 { &project.entries[area.index].name } else { "" };
        for (layer, decisions) in area.layers() {
            let first = things.len();
            let added = add_layer(layer, decisions, &mut things, budget);
            tags.push(added.map_err(|error| in_layer(error, &layer.labels.name))?);
            let path = layer.path();
            let weight = text_weight(&path) + text_weight(room);
            budget.spend(Cost::Values, weight * (things.len() - first))?;
            for (index, thing) in things.iter_mut().enumerate().skip(first) {
                (thing.layer, thing.room, thing.tag) = (path.clone(), room.into(), tag(index));
            }
        }
    }
    Ok((things, tags))
}

fn tag(index: usize) -> u64 {
    index as u64 + 1
}

fn add_layer(
    layer: &Layer,
    decisions: &[Decision],
    things: &mut Vec<Thing>,
    budget: &mut Budget,
) -> Result<Vec<u64>> {
    let objects = match &layer.content {
        Content::Grid(grid) => return add_tiles(grid, decisions, things, budget),
        Content::Objects(objects) => objects,
    };
    let mut tags = Vec::new();
    for object in objects {
        tags.push(tag(things.len()));
        let (id, tile, shape) = (object.id.clone(), object.tile, shape(&object.figure)?);
        things.push(Thing { id, tile, shape, ..labelled(object.labels.clone()) });
    }
    Ok(tags)
}

/// Tiles that are labelled alike are one thing. Those with no label are one only if they became
/// something other than ground, which the host will want to know by its layer.
fn add_tiles(
    grid: &Grid,
    decisions: &[Decision],
    things: &mut Vec<Thing>,
    budget: &mut Budget,
) -> Result<Vec<u64>> {
    let first = things.len();
    // By the `Debug` text of the labels, since floats have no hash.
    let mut kinds = HashMap::new();
    let mut indices = Vec::new();
    for (stamp, Decision { role, .. }) in grid.stamps.iter().zip(decisions) {
        let mut labels = stamp.labels.clone();
        stamp.parts.iter().for_each(|(part, _)| labels.inherit(part));
        let is_plain = labels.classes.is_empty() && labels.properties.is_empty();
        if is_plain && matches!(role, None | Some(Role::Solid | Role::OneWay)) {
            indices.push(None);
            continue;
        }
        let index = *kinds.entry(format!("{labels:?} {role:?}")).or_insert_with(|| {
            things.push(Thing { tile: stamp.tile, ..labelled(labels) });
            things.len() - 1
        });
        things[index].tile.take_if(|tile| Some(*tile) != stamp.tile);
        indices.push(Some(index));
    }

    let mut runs: Vec<Vec<Rect>> = vec![Vec::new(); things.len() - first];
    for run in &grid.runs {
        let Some(index) = indices[run.stamp()] else { continue };
        let (runs, next) = (&mut runs[index - first], grid.rect(run));
        match runs.last_mut() {
            Some(last) if (last.y0, last.x1) == (next.y0, next.x0) => last.x1 = next.x1,
            _ => {
                budget.spend(Cost::Values, 1)?;
                runs.push(next);
            }
        }
    }
    for (thing, runs) in things[first..].iter_mut().zip(runs) {
        thing.shape = ThingShape::Rect(rect(union(runs.iter().copied()).unwrap_or_default())?);
        let size = point(grid.cell.to_vec2().to_point())?;
        thing.cells =
            Some(Cells { size, runs: runs.into_iter().map(rect).collect::<Result<_>>()? });
    }
    Ok(indices.into_iter().map(|index| index.map_or(0, tag)).collect())
}

fn labelled(Labels { name, classes, properties }: Labels) -> Thing {
    let mut classes = classes.into_iter();
    let class = classes.next().unwrap_or_default();
    Thing { class, groups: classes.collect(), name, properties, ..Thing::default() }
}

fn shape(figure: &Figure) -> Result<ThingShape> {
    let mut points = figure.points.iter().copied().map(point).collect::<Result<Vec<_>>>()?;
    points.dedup();
    Ok(match points[..] {
        [place] => ThingShape::Point(place),
        _ if figure.is_box() => ThingShape::Rect(rect(figure.bounds())?),
        _ if figure.closed => ThingShape::Polygon(points),
        _ => ThingShape::Polyline(points),
    })
}

fn point(Point { x, y }: Point) -> Result<Vec2> {
    let tidy = |px: f64| if (px - px.round()).abs() < ROUNDING { px.round() + 0.0 } else { px };
    let [near_x, near_y] = [x, y].map(|px| tidy(px) as f32);
    if near_x.is_finite() && near_y.is_finite() {
        return Ok(Vec2::new(near_x, near_y));
    }
    Err(Error::new(format!("something reaches [{x:e}, {y:e}], which is no place")))
}

fn rect(rect: Rect) -> Result<surefoot::Rect> {
    let (corner, size) = (point(rect.origin())?, point(rect.size().to_vec2().to_point())?);
    Ok(surefoot::Rect::new(corner.x, corner.y, size.x, size.y))
}

/// The rooms of `areas`, with their neighbours among all of the project's.
pub fn rooms(
    project: &Project,
    areas: &[Area],
    survey: &Survey,
    budget: &mut Budget,
) -> Result<Vec<Room>> {
    // A map's own size is surer than what its world last saw of it.
    let edges = project.entries.iter().zip(&survey.extents).map(|(entry, extent)| {
        extent.map_or(entry.rect, |extent| extent + entry.rect.origin().to_vec2())
    });
    let edges: Vec<_> = edges.collect();
    let room = |area: &Area| {
        let (entry, own) = (&project.entries[area.index], edges[area.index]);
        let to_scene = area.at - entry.rect.origin().to_vec2();
        let mut neighbours = Vec::new();
        for (index, (other, &edges)) in project.entries.iter().zip(&edges).enumerate() {
            let in_front = i64::from(other.depth) - i64::from(entry.depth);
            let is_other = index != area.index && other.world == entry.world;
            if let Some(side) = project::side(own, edges, in_front).filter(|_| is_other) {
                budget.spend(Cost::Values, 1 + text_weight(&other.name))?;
                let (name, rect) = (other.name.clone(), rect(edges + to_scene)?);
                neighbours.push(Neighbour { name, side, rect });
            }
        }
        Ok(Room {
            name: entry.name.clone(),
            class: area.level.labels.kind().to_owned(),
            rect: rect(own + to_scene)?,
            place: point(own.origin())?,
            depth: entry.depth,
            neighbours,
            properties: area.level.labels.properties.clone(),
        })
    };
    areas.iter().map(room).collect()
}

/// Gives each reference the tag of the thing that it names, if that is in the scene.
pub fn resolve_references(scene: &mut Scene) {
    let tags: HashMap<_, _> = (scene.things.iter())
        .filter_map(|thing| Some((scope(thing.id.as_ref()?, &thing.room), thing.tag)))
        .collect();
    let has_several = scene.rooms.len() > 1;
    let of_things = scene.things.iter_mut().map(|thing| (&*thing.room, &mut thing.properties));
    let of_rooms = (scene.rooms.iter_mut())
        .map(|room| (if has_several { &*room.name } else { "" }, &mut room.properties));
    for (room, properties) in of_things.chain(of_rooms) {
        let mut pending: Vec<_> = properties.values_mut().collect();
        while let Some(value) = pending.pop() {
            match value {
                Property::List(items) => pending.extend(items),
                Property::Table(members) => pending.extend(members.values_mut()),
                Property::Reference(it) => it.tag = *tags.get(&scope(&it.id, room)).unwrap_or(&0),
                _ => {}
            }
        }
    }
}

/// An id with the room that it is unique in. LDtk's need none.
fn scope(id: &EditorId, room: &str) -> (EditorId, String) {
    (id.clone(), if let EditorId::Number(_) = id { room.to_owned() } else { String::new() })
}
