//! Makes a scene's obstacles from the things of a level that have a role.

mod platforms;

use std::collections::HashSet;
use std::ops::Range;

use kurbo::Rect;
use surefoot::{CrateDef, Outline, Side};

use super::budget::{Budget, Cost};
use super::convex::{LINE_THICKNESS, Lattice};
use super::level::{Content, Figure, Grid, Layer, Object, Run};
use super::movers::{self, Taken};
use super::report::{Report, SharedNotes};
use super::roles::{Decision, Role};
use super::source::{Result, in_layer};
use super::stated::{self, Stated};
use super::terrain::{self, Piece, Terrain};
use super::{Area, Options, extent, motion, turning};
use crate::Scene;

/// A scene without players, and the places that the level marks for them.
pub struct Built {
    pub scene: Scene,
    pub spawns: Vec<Spawn>,
}

pub struct Spawn {
    pub marker: Rect,
    pub tag: u64,
    pub solid: bool,
}

impl Spawn {
    fn new(thing: &Object, marker: Rect, tag: u64) -> Self {
        Self { marker, tag, solid: Stated::of(&thing.labels).solid == Some(true) }
    }
}

/// `tags` has a list for each layer of `areas`, with the tag of each of its things.
pub fn build(
    areas: &[Area],
    tags: &[Vec<u64>],
    options: &Options,
    budget: &mut Budget,
    report: &mut Report,
) -> Result<Built> {
    let mut notes = SharedNotes::default();
    let movers = movers::plan(areas, tags, options, budget, &mut notes)?;
    let grid = extent::tile_grid(areas);
    let reach = extent::reach(areas, grid.map(|(area, _)| area), &movers);
    let mut scene = Scene::default();
    scene.config.subpixel_bits = extent::subpixel_bits(reach, report)?;
    let lattice = Lattice::new(scene.config.subpixel_bits);
    let grid = grid.map(|(area, cell)| (lattice.rect(area), lattice.vector(cell)));
    let mut builder = Builder {
        lattice,
        terrain: Terrain::new(grid),
        moving: movers.iter().map(|mover| mover.taken.tag).collect(),
        built: Built { scene, spawns: Vec::new() },
        budget,
        notes,
    };
    for ((layer, decisions), tags) in areas.iter().flat_map(Area::layers).zip(tags) {
        let added = builder.add_layer(layer, decisions, tags);
        added.map_err(|error| in_layer(error, &layer.labels.name))?;
    }
    builder.add_movers(&movers)?;
    builder.terrain.finish(&mut builder.built.scene);
    builder.notes.finish(report);
    Ok(builder.built)
}

struct Builder<'a> {
    lattice: Lattice,
    terrain: Terrain,
    /// The tags of the platforms and their parts, which are added last.
    moving: HashSet<u64>,
    built: Built,
    budget: &'a mut Budget,
    notes: SharedNotes,
}

impl Builder<'_> {
    fn add_layer(&mut self, layer: &Layer, decisions: &[Decision], tags: &[u64]) -> Result<()> {
        if let Content::Grid(grid) = &layer.content {
            return self.add_grid(layer, grid, decisions, tags);
        }
        for ((object, decision), &tag) in layer.things().iter().zip(decisions).zip(tags) {
            if let Some(role) = decision.role.filter(|_| !self.moving.contains(&tag)) {
                self.add_object(Taken { layer, object, role, tag })?;
            }
        }
        Ok(())
    }

    fn add_grid(
        &mut self,
        layer: &Layer,
        grid: &Grid,
        decisions: &[Decision],
        tags: &[u64],
    ) -> Result<()> {
        let pieces: Vec<_> = (grid.stamps.iter().zip(decisions))
            .map(|(stamp, it)| it.role.map_or(Vec::new(), |role| self.pieces(layer, stamp, role)))
            .collect();
        let width = self.lattice.snap(grid.cell.width);
        for run in &grid.runs {
            let (stamp, tag) = (run.stamp(), tags[run.stamp()]);
            if let Some(Role::Spawn(_)) = decisions[stamp].role {
                self.budget.spend(Cost::Bodies, run.length as usize)?;
                let tile = &grid.stamps[stamp];
                let spawn = |n| Spawn::new(tile, tile.figure.bounds() + grid.offset(run, n), tag);
                self.built.spawns.extend((0..run.length).map(spawn));
            }
            for piece in &pieces[stamp] {
                let cells = self.lattice.rect(grid.rect(run));
                for stretch in self.terrain.paint(piece, cells, width) {
                    self.add_stretch(grid, run, stretch, piece, tag)?;
                }
            }
        }
        Ok(())
    }

    /// Adds a piece of a tile for some cells of `run`, as obstacles outside the tile map.
    fn add_stretch(
        &mut self,
        grid: &Grid,
        run: &Run,
        mut cells: Range<u32>,
        piece: &Piece,
        tag: u64,
    ) -> Result<()> {
        // Joined in a row, one-way walls would lose all their faces but one.
        let is_separate = matches!(piece.role, Role::Ladder | Role::Crate)
            || matches!(piece.one_way, Some(Side::Left | Side::Right));
        let mut piece = piece.clone();
        // Boxes that reach from one cell to the next are one box.
        if let Outline::Rect(rect) = &mut piece.outline
            && f64::from(rect.w) >= grid.cell.width
            && !is_separate
        {
            rect.w += self.lattice.snap((cells.len() - 1) as f64 * grid.cell.width);
            cells.end = cells.start + 1;
        }
        for index in cells {
            let piece = piece.moved(self.lattice.vector(grid.offset(run, index)));
            if is_separate {
                self.add_piece(piece, tag, None)?;
            } else if self.terrain.add_tile_piece(piece, tag) {
                self.budget.spend(Cost::Shapes, 1)?;
            }
        }
        Ok(())
    }

    fn add_object(&mut self, taken: Taken) -> Result<()> {
        let Taken { object, role, tag, .. } = taken;
        let mut note = |text: &str| self.notes.add(|| taken.name(), text.into());
        match role {
            Role::Path => return Ok(()),
            Role::Spawn(_) if !object.figure.points.is_empty() => {
                self.built.spawns.push(Spawn::new(object, object.bounds(), tag));
                return self.budget.spend(Cost::Bodies, 1);
            }
            Role::Sensor | Role::SolidHazard | Role::Ladder if motion::is_given(&object.labels) => {
                note("it stands still, since only platforms follow a path");
            }
            Role::Sensor | Role::SolidHazard | Role::Ladder
                if turning::is_given(&object.labels) =>
            {
                note("it stands still, since only platforms spin or swing");
            }
            _ => {}
        }
        self.object_pieces(taken).into_iter().try_for_each(|piece| self.add_piece(piece, tag, None))
    }

    fn object_pieces(&mut self, taken: Taken) -> Vec<Piece> {
        let pieces = self.pieces(taken.layer, taken.object, taken.role);
        if pieces.is_empty() {
            self.notes
                .add(|| taken.name(), "it is left out, since it has no area or length".into());
        }
        pieces
    }

    /// The outlines that a thing comes to.
    fn pieces(&self, layer: &Layer, thing: &Object, role: Role) -> Vec<Piece> {
        let boxed = |role, bounds: Rect| {
            let is_place = bounds.size().max_side() == 0.0;
            let piece = || Piece { role, outline: self.lattice.rect(bounds).into(), one_way: None };
            Vec::from_iter((!is_place).then(piece))
        };
        let split = |role, part, figure: &Figure| {
            let one_way = match role {
                Role::Solid | Role::Moving { one_way: false } => None,
                Role::OneWay | Role::Moving { one_way: true } => {
                    Some(stated::face(layer, thing, part).unwrap_or(Side::Top))
                }
                _ => return boxed(role, figure.bounds()),
            };
            let outlines = self.lattice.split(figure, one_way).into_iter();
            outlines.map(|outline| Piece { role, outline, one_way }).collect()
        };
        match role {
            Role::Spawn(_) | Role::Path => Vec::new(),
            Role::Ladder | Role::Crate | Role::Sensor => boxed(role, thing.bounds()),
            // Nobody gets inside a solid, so its sensor has to stand out from it.
            Role::SolidHazard => {
                let sensor = boxed(Role::Sensor, thing.bounds().inset(LINE_THICKNESS));
                [self.pieces(layer, thing, Role::Solid), sensor].concat()
            }
            _ => (thing.shapes())
                .filter_map(|(part, figure)| {
                    Some(split(
                        part.map_or(Some(role), |labels| role.of_part(labels))?,
                        part,
                        figure,
                    ))
                })
                .flatten()
                .collect(),
        }
    }

    /// Adds anything but a platform. A ladder or a sensor may have the index of one as its `parent`.
    fn add_piece(&mut self, piece: Piece, tag: u64, parent: Option<u32>) -> Result<()> {
        let scene = &mut self.built.scene;
        match (piece.role, piece.outline) {
            (Role::Ladder, Outline::Rect(rect)) => self.terrain.add_ladder(rect, tag, parent),
            (Role::Sensor, Outline::Rect(rect)) => {
                scene.sensors.push(terrain::zone((rect, tag), parent))
            }
            (Role::Crate, Outline::Rect(rect)) => {
                let mut def = CrateDef::new(rect);
                def.tag = tag;
                scene.crates.push(def);
                self.budget.spend(Cost::Bodies, 1)?;
            }
            (_, outline) => scene.solids.push(terrain::solid(outline, piece.one_way, tag)),
        }
        self.budget.spend(Cost::Shapes, 1)
    }
}
