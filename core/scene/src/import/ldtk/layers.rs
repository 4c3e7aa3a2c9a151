//! The layers of one LDtk level.

use kurbo::{Point, Rect, Size, Vec2};
use serde_json::Value;

use super::Project;
use super::document::{
    self, Entity, EntityDefinition, Field, LayerDefinition, LayerInstance, TilesetDefinition,
};
use crate::import::budget::{Budget, Cost};
use crate::import::labels::{self, Labels};
use crate::import::level::{Content, Figure, Grid, GridSource, Layer, Level, Object};
use crate::import::source::{Result, in_layer};
use crate::{EditorId, Error, Properties, Property, Reference, limits};

/// LDtk's own default, for a level with no layer to say otherwise.
const GRID_SIZE: f64 = 16.0;

/// Reads a level whose top-left corner is `at`.
pub fn read(
    project: &Project,
    level: &document::Level,
    at: Vec2,
    budget: &mut Budget,
) -> Result<Level> {
    let plain = LayerDefinition::default();
    let mut layers = Vec::new();
    for instance in level.layer_instances.iter().flatten() {
        budget.spend(Cost::Objects, 1)?;
        let def = project.defs.layers.iter().find(|def| Some(def.uid) == instance.layer_def_uid);
        let def = def.unwrap_or(&plain);
        let offset = Vec2::new(
            instance.total_offset_x.unwrap_or(instance.px_offset_x),
            instance.total_offset_y.unwrap_or(instance.px_offset_y),
        );
        let origin = (at + offset).to_point();
        let reader = Reader { project, level, origin, side: instance.grid_size };
        let content = match instance.kind.as_str() {
            "Entities" => (instance.entity_instances.iter())
                .map(|entity| reader.entity(entity)?.counted(budget))
                .collect::<Result<_>>()
                .map(Content::Objects),
            _ => reader.grid(instance, def, budget).map(Content::Grid),
        };
        let mut layer = Layer::new(Labels::new(&instance.identifier, []), Vec::new());
        layer.content = content.map_err(|error| in_layer(error, &instance.identifier))?;
        layer.is_hidden = instance.visible == Some(false);
        layer.has_parallax = def.parallax_factor_x != 0.0 || def.parallax_factor_y != 0.0;
        layers.push(layer);
    }

    let grids = layers.iter().filter_map(|layer| match &layer.content {
        Content::Grid(grid) => Some(grid),
        Content::Objects(_) => None,
    });
    let main_grid = grids.min_by_key(|grid| grid.source != GridSource::Values);
    let tile = main_grid.map_or(Size::new(GRID_SIZE, GRID_SIZE), |grid| grid.cell);
    let reader = Reader { project, level, origin: at.to_point(), side: tile.width };
    let labels = Labels { properties: reader.fields(&level.field_instances)?, ..Labels::default() };
    let bounds = Some(Rect::from_origin_size(at.to_point(), (level.px_wid, level.px_hei)));
    Ok(Level { tile, bounds, layers, labels, notes: Vec::new() })
}

/// Reads what lies on the grid of one layer.
struct Reader<'a> {
    project: &'a Project,
    level: &'a document::Level,
    origin: Point,
    /// Of a cell.
    side: f64,
}

impl Reader<'_> {
    fn grid(
        &self,
        instance: &LayerInstance,
        def: &LayerDefinition,
        budget: &mut Budget,
    ) -> Result<Grid> {
        let side = self.side;
        if side < 1.0 {
            return Err(Error::new(format!("its grid size is {side}")));
        }
        let source = match instance.kind.as_str() {
            "IntGrid" => GridSource::Values,
            "Tiles" => GridSource::Tiles,
            _ => GridSource::AutoTiles,
        };
        let tilesets = &self.project.defs.tilesets;
        let uid = instance.tileset.or(def.tileset_def_uid);
        let tileset = tilesets.iter().find(|tileset| Some(tileset.uid) == uid);
        let cell = Size::new(side, side);
        let stamp = |id| {
            let (labels, rect) = match source {
                GridSource::Values => (Labels::new("", value_names(def, id)), cell.to_rect()),
                _ => {
                    let size = tileset.and_then(|set| set.tile_grid_size).unwrap_or(side);
                    let corner = Vec2::new(def.tile_pivot_x, def.tile_pivot_y) * (side - size);
                    let labels = tileset.map(|tileset| tile_labels(tileset, id));
                    (labels.unwrap_or_default(), Size::new(size, size).to_rect() + corner)
                }
            };
            Object { tile: Some(id), labels, figure: Figure::rect(rect), ..Object::default() }
        };

        let mut grid = Grid::new(source, self.origin, cell);
        let mut fill = |column, row, length, id| {
            if !grid.has_stamp(id) {
                grid.add_stamp(id, stamp(id).counted(budget)?);
            }
            grid.fill(column, row, length, id);
            budget.spend(Cost::Runs, 1)
        };
        if source == GridSource::Values {
            values(instance, fill)?;
        } else {
            let index = |px: f64| (px / side).round() as i32;
            for tile in instance.grid_tiles.iter().chain(&instance.auto_layer_tiles) {
                fill(index(tile.px[0]), index(tile.px[1]), 1, tile.t)?;
            }
        }
        Ok(grid.finish())
    }

    fn entity(&self, entity: &Entity) -> Result<Object> {
        let plain = EntityDefinition::default();
        let defs = &self.project.defs.entities;
        let def = defs.iter().find(|def| def.identifier == entity.identifier).unwrap_or(&plain);
        let tags = entity.tags.as_ref().unwrap_or(&def.tags);
        let mut labels = Labels::new("", [&entity.identifier].into_iter().chain(tags).cloned());
        labels.properties = self.fields(&entity.field_instances)?;

        let size =
            Size::new(entity.width.unwrap_or(def.width), entity.height.unwrap_or(def.height));
        let [across, down] = entity.pivot.unwrap_or([def.pivot_x, def.pivot_y]);
        let corner =
            Vec2::new(entity.px[0] - across * size.width, entity.px[1] - down * size.height);
        let rect = Rect::from_origin_size(self.origin + corner, size);
        // LDtk draws a path from the middle of the entity's cell, but from the entity's own middle
        // along an axis on which it can be resized.
        let cell = self.cell_corner(entity.cell);
        let middle = rect.center() - Vec2::splat(self.side / 2.0);
        let anchor = Point::new(
            if def.resizable_x { middle.x } else { cell.x },
            if def.resizable_y { middle.y } else { cell.y },
        );
        Ok(Object {
            id: entity.iid.clone().map(EditorId::Text),
            labels,
            figure: Figure::rect(rect),
            anchor: Some(anchor),
            cell: Some(self.side),
            has_closed_path: def
                .field_defs
                .iter()
                .any(|f| f.editor_display_mode == "PointPathLoop"),
            ..Object::default()
        })
    }

    fn cell_corner(&self, [column, row]: [f64; 2]) -> Point {
        self.origin + Vec2::new(column, row) * self.side
    }

    fn fields(&self, fields: &[Field]) -> Result<Properties> {
        let mut properties = Properties::new();
        for Field { identifier, kind, value } in fields {
            let is_float = matches!(kind.as_str(), "Float" | "Array<Float>");
            properties.extend(self.value(value, is_float, 0)?.map(|it| (identifier.clone(), it)));
        }
        Ok(properties)
    }

    /// `None` for null.
    fn value(&self, value: &Value, is_float: bool, depth: usize) -> Result<Option<Property>> {
        if depth > limits::PROPERTY_NESTING {
            return Err(Error::new(labels::too_deep()));
        }
        let inner = |value| self.value(value, is_float, depth + 1).transpose();
        Ok(match value {
            Value::Array(items) => {
                Some(Property::List(items.iter().filter_map(inner).collect::<Result<_>>()?))
            }
            Value::Object(members) => match self.point(value).or_else(|| self.reference(value)) {
                None => {
                    let entries = members.iter().filter_map(|(name, value)| {
                        Some(inner(value)?.map(|value| (name.clone(), value)))
                    });
                    Some(Property::Table(entries.collect::<Result<_>>()?))
                }
                known => known,
            },
            Value::Number(number) if is_float => number.as_f64().map(Property::Float),
            _ => labels::plain(value),
        })
    }

    /// A cell, as the place of its top-left corner.
    fn point(&self, value: &Value) -> Option<Property> {
        let corner = self.cell_corner([value.get("cx")?.as_f64()?, value.get("cy")?.as_f64()?]);
        let number = |px: f64| {
            if px as i64 as f64 == px { Property::Int(px as i64) } else { Property::Float(px) }
        };
        corner.is_finite().then(|| Property::List(vec![number(corner.x), number(corner.y)]))
    }

    fn reference(&self, value: &Value) -> Option<Property> {
        let mut reference =
            Reference::new(EditorId::Text(value.get("entityIid")?.as_str()?.into()));
        let level = value.get("levelIid").and_then(Value::as_str);
        let other = level.filter(|&iid| Some(iid) != self.level.iid.as_deref());
        reference.room =
            other.and_then(|iid| self.project.names.get(iid).cloned()).unwrap_or_default();
        Some(Property::Reference(reference))
    }
}

/// Gives `fill` the column, row, length and value of each filled run of an IntGrid.
fn values(
    instance: &LayerInstance,
    mut fill: impl FnMut(i32, i32, u32, u32) -> Result<()>,
) -> Result<()> {
    let LayerInstance { columns, rows, .. } = *instance;
    let width = columns.max(1);
    let Some(csv) = &instance.int_grid_csv else {
        return instance.int_grid.iter().flatten().try_for_each(|cell| {
            let (column, row) = (cell.coord_id % width, cell.coord_id / width);
            fill(column as i32, row as i32, 1, cell.v.saturating_add(1))
        });
    };
    if csv.len() as u64 != u64::from(columns) * u64::from(rows) {
        let count = csv.len();
        return Err(Error::new(format!("it has {count} values for {columns} × {rows} cells")));
    }
    for (row, line) in (0..).zip(csv.chunks(width as usize)) {
        let mut column = 0;
        for run in line.chunk_by(|a, b| a == b) {
            if run[0] != 0 {
                fill(column, row, run.len() as u32, run[0])?;
            }
            column += run.len() as i32;
        }
    }
    Ok(())
}

/// The name of an IntGrid value, and that of its group.
fn value_names(layer: &LayerDefinition, value: u32) -> Vec<String> {
    let mut numbered = (1..).zip(&layer.int_grid_values);
    let Some((_, def)) = numbered.find(|(place, def)| def.value.unwrap_or(*place) == value) else {
        return Vec::new();
    };
    let group = layer.int_grid_values_groups.iter().find(|group| group.uid == def.group_uid);
    def.identifier.iter().chain(group.iter().flat_map(|group| &group.identifier)).cloned().collect()
}

/// A tile's tags are its classes, and its custom data is its property `data`.
fn tile_labels(tileset: &TilesetDefinition, tile: u32) -> Labels {
    let tags = tileset.enum_tags.iter().filter(|tag| tag.tile_ids.contains(&tile));
    let mut labels = Labels::new("", tags.map(|tag| tag.enum_value_id.clone()));
    let data = tileset.custom_data.iter().find(|data| data.tile_id == tile);
    labels.properties.extend(data.map(|it| ("data".into(), Property::Text(it.data.clone()))));
    labels
}
