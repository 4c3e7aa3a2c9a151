//! Makes a scene's obstacles from the things of a level that have a role.

use std::ops::Range;

use kurbo::{Rect, Vec2};
use surefoot::{CrateDef, Motion, Outline, PlatformDef};

use super::budget::{Budget, Cost};
use super::convex::{LINE_THICKNESS, Lattice, bounding_box};
use super::level::{Content, Figure, Grid, Layer, Object, Run};
use super::motion::{self, Tracks, Travel};
use super::report::{Report, SharedNotes};
use super::roles::{Decision, Role};
use super::source::{Result, in_layer};
use super::terrain::{self, Terrain};
use super::{Area, Options, extent};
use crate::Scene;

/// A scene without players, and the places that the level marks for them, each with its tag.
pub struct Built {
    pub scene: Scene,
    pub spawns: Vec<(Rect, u64)>,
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
    let platforms = plan_platforms(areas, options, budget, &mut notes)?;
    let grid = extent::tile_grid(areas);
    let travels = platforms.iter().map(|(object, travel)| (*object, travel));
    let reach = extent::reach(areas, grid.map(|(area, _)| area), travels);
    let mut scene = Scene::default();
    scene.config.subpixel_bits = extent::subpixel_bits(reach, report)?;
    let lattice = Lattice::new(scene.config.subpixel_bits);
    let grid = grid.map(|(area, cell)| (lattice.rect(area), lattice.vector(cell)));
    let mut builder = Builder {
        lattice,
        terrain: Terrain::new(grid),
        travels: platforms.into_iter(),
        built: Built { scene, spawns: Vec::new() },
        budget,
        notes,
    };
    for ((layer, decisions), tags) in areas.iter().flat_map(Area::layers).zip(tags) {
        let added = builder.add_layer(layer, decisions, tags);
        added.map_err(|error| in_layer(error, &layer.labels.name))?;
    }
    builder.terrain.finish(&mut builder.built.scene);
    builder.notes.finish(report);
    Ok(builder.built)
}

/// Every moving platform in order, with its motion.
fn plan_platforms<'a>(
    areas: &'a [Area],
    options: &Options,
    budget: &mut Budget,
    notes: &mut SharedNotes,
) -> Result<Vec<(&'a Object, Travel)>> {
    let mut platforms = Vec::new();
    for area in areas {
        let tracks = Tracks::new(&area.level);
        let things = area.layers().flat_map(|(layer, all)| layer.things().iter().zip(all));
        for (object, _) in things.filter(|(_, it)| matches!(it.role, Some(Role::Moving { .. }))) {
            let mut own = Vec::new();
            let travel = tracks.travel(object, options.speed_unit, &mut own);
            let travel = travel.unwrap_or_else(|cause| {
                own = vec![format!("it stands still, since {cause}")];
                Travel::Velocity(Vec2::ZERO)
            });
            own.into_iter().for_each(|note| notes.add(|| name("platform", object), note));
            budget.spend(Cost::Values, travel.stops().len())?;
            platforms.push((object, travel));
        }
    }
    Ok(platforms)
}

fn name(noun: &str, object: &Object) -> String {
    let Rect { x0, y0, .. } = object.bounds();
    format!("the {noun} at [{x0}, {y0}]")
}

struct Builder<'a> {
    lattice: Lattice,
    terrain: Terrain,
    /// The platforms that are still to be added.
    travels: std::vec::IntoIter<(&'a Object, Travel)>,
    built: Built,
    budget: &'a mut Budget,
    notes: SharedNotes,
}

impl Builder<'_> {
    fn add_layer(&mut self, layer: &Layer, decisions: &[Decision], tags: &[u64]) -> Result<()> {
        if let Content::Grid(grid) = &layer.content {
            return self.add_grid(grid, decisions, tags);
        }
        for ((object, decision), &tag) in layer.things().iter().zip(decisions).zip(tags) {
            decision.role.map_or(Ok(()), |role| self.add_object(object, role, tag))?;
        }
        Ok(())
    }

    fn add_grid(&mut self, grid: &Grid, decisions: &[Decision], tags: &[u64]) -> Result<()> {
        let pieces: Vec<_> = (grid.stamps.iter().zip(decisions))
            .map(|(stamp, it)| it.role.map_or(Vec::new(), |role| self.pieces(stamp, role)))
            .collect();
        let width = self.lattice.snap(grid.cell.width);
        for run in &grid.runs {
            let (stamp, tag) = (run.stamp(), tags[run.stamp()]);
            if let Some(Role::Spawn(_)) = decisions[stamp].role {
                self.budget.spend(Cost::Bodies, run.length as usize)?;
                let tile = grid.stamps[stamp].figure.bounds();
                self.built
                    .spawns
                    .extend((0..run.length).map(|n| (tile + grid.offset(run, n), tag)));
            }
            for &(role, ref piece) in &pieces[stamp] {
                let cells = self.lattice.rect(grid.rect(run));
                for stretch in self.terrain.paint(role, piece, cells, width) {
                    self.add_stretch(grid, run, stretch, (role, piece), tag)?;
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
        (role, piece): (Role, &Outline),
        tag: u64,
    ) -> Result<()> {
        let is_separate = matches!(role, Role::Ladder | Role::Crate);
        let mut piece = piece.clone();
        // Boxes that reach from one cell to the next are one box.
        if let Outline::Rect(rect) = &mut piece
            && f64::from(rect.w) >= grid.cell.width
            && !is_separate
        {
            rect.w += self.lattice.snap((cells.len() - 1) as f64 * grid.cell.width);
            cells.end = cells.start + 1;
        }
        for index in cells {
            let piece = terrain::moved(&piece, self.lattice.vector(grid.offset(run, index)));
            if is_separate {
                self.add_fixed(role, piece, tag)?;
            } else if self.terrain.add_tile_piece(role, piece, tag) {
                self.budget.spend(Cost::Shapes, 1)?;
            }
        }
        Ok(())
    }

    fn add_object(&mut self, object: &Object, role: Role, tag: u64) -> Result<()> {
        let pieces = self.pieces(object, role);
        let mut note = |text: &str| self.notes.add(|| name(role.describe(), object), text.into());
        match role {
            Role::Path => return Ok(()),
            Role::Spawn(_) if !object.figure.points.is_empty() => {
                self.built.spawns.push((object.bounds(), tag));
                return self.budget.spend(Cost::Bodies, 1);
            }
            _ if pieces.is_empty() => note("it is left out, since it has no area or length"),
            Role::Sensor | Role::SolidHazard | Role::Ladder if motion::is_given(&object.labels) => {
                note("it stands still, since only platforms follow a path");
            }
            _ => {}
        }
        if let Role::Moving { .. } = role {
            return self.add_platform(pieces, tag);
        }
        pieces.into_iter().try_for_each(|(role, piece)| self.add_fixed(role, piece, tag))
    }

    /// The outlines that a thing comes to, each with its role.
    fn pieces(&self, thing: &Object, role: Role) -> Vec<(Role, Outline)> {
        let boxed = |role, bounds: Rect| {
            let is_place = bounds.size().max_side() == 0.0;
            Vec::from_iter((!is_place).then(|| (role, self.lattice.rect(bounds).into())))
        };
        let split = |role, figure: &Figure| {
            let one_way = match role {
                Role::Solid | Role::OneWay => role == Role::OneWay,
                Role::Moving { one_way } => one_way,
                _ => return boxed(role, figure.bounds()),
            };
            self.lattice.split(figure, one_way).into_iter().map(|piece| (role, piece)).collect()
        };
        match role {
            Role::Spawn(_) | Role::Path => Vec::new(),
            Role::Ladder | Role::Crate | Role::Sensor => boxed(role, thing.bounds()),
            // Nobody gets inside a solid, so its sensor has to stand out from it.
            Role::SolidHazard => {
                let sensor = boxed(Role::Sensor, thing.bounds().inset(LINE_THICKNESS));
                [self.pieces(thing, Role::Solid), sensor].concat()
            }
            _ => (thing.shapes())
                .filter_map(|(labels, figure)| {
                    Some(split(labels.map_or(Some(role), |labels| role.of_part(labels))?, figure))
                })
                .flatten()
                .collect(),
        }
    }

    fn add_fixed(&mut self, role: Role, outline: Outline, tag: u64) -> Result<()> {
        let scene = &mut self.built.scene;
        match (role, outline) {
            (Role::Ladder, Outline::Rect(rect)) => self.terrain.add_ladder(rect, tag),
            (Role::Sensor, Outline::Rect(rect)) => scene.sensors.push(terrain::zone((rect, tag))),
            (Role::Crate, Outline::Rect(rect)) => {
                let mut def = CrateDef::new(rect);
                def.tag = tag;
                scene.crates.push(def);
                self.budget.spend(Cost::Bodies, 1)?;
            }
            (_, outline) => scene.solids.push(terrain::solid(outline, role == Role::OneWay, tag)),
        }
        self.budget.spend(Cost::Shapes, 1)
    }

    fn add_platform(&mut self, pieces: Vec<(Role, Outline)>, tag: u64) -> Result<()> {
        let (_, travel) = self.travels.next().expect("every platform was planned, in this order");
        let mut stops: Vec<_> = travel.stops().iter().map(|&s| self.lattice.vector(s)).collect();
        stops.dedup();
        self.budget.spend(Cost::Shapes, pieces.len())?;
        self.budget.spend(Cost::Values, pieces.len().saturating_sub(1) * stops.len())?;
        for (role, piece) in pieces {
            let corner = bounding_box(&piece).position();
            let motion = match travel {
                Travel::Velocity(velocity) => Motion::Velocity(self.lattice.vector(velocity)),
                Travel::Path { .. } if stops.len() == 1 => Motion::STILL,
                Travel::Path { speed, mode, timing, .. } => {
                    Motion::path(stops[1..].iter().map(|&stop| corner + stop), speed as f32, mode)
                        .with_flow(timing.flow)
                        .with_ease(timing.ease)
                        .with_wait(timing.wait)
                }
            };
            let one_way = role == Role::Moving { one_way: true };
            let mut def = PlatformDef::new(terrain::moved(&piece, stops[0]), motion)
                .with_surface(terrain::surface(one_way));
            // Levels are drawn for platforms that pass each other, and the pieces of one must.
            (def.blocking, def.tag) = (false, tag);
            self.built.scene.platforms.push(def.into());
        }
        Ok(())
    }
}
