//! Makes a scene's obstacles from the things of a level that have a role.

use kurbo::{Affine, Rect, Vec2};
use surefoot::{Config, CrateDef, Motion, Outline, PlatformDef, ZoneDef};

use super::convex::{LINE_THICKNESS, Lattice, bounding_box};
use super::level::{Content, Figure, Grid, Level, Object};
use super::motion::{self, Travel};
use super::names::Rank;
use super::report::{self, Report};
use super::roles::{Role, Roles};
use super::source::Result;
use super::terrain::{self, Terrain};
use crate::Error;
use crate::Scene;

/// The fewest `subpixel_bits` that a world accepts.
const FEWEST_BITS: u32 = 4;

/// A scene without players, and the places that the level marks for them.
pub struct Built {
    pub scene: Scene,
    pub spawns: Vec<(Rank, Rect)>,
}

pub fn build(level: &Level, roles: &Roles, report: &mut Report) -> Result<Built> {
    let grid = tile_grid(level, roles);
    let mut scene = Scene::default();
    scene.config.subpixel_bits = subpixel_bits(reach(level, roles, grid), report)?;
    let lattice = Lattice::new(scene.config.subpixel_bits);
    let grid = grid.map(|(area, cell)| (lattice.rect(area), lattice.vector(cell)));
    let mut builder = Builder {
        level,
        lattice,
        terrain: Terrain::new(grid),
        built: Built { scene, spawns: Vec::new() },
        report,
    };
    for (layer, roles) in level.layers.iter().zip(roles) {
        match &layer.content {
            Content::Grid(grid) => builder.add_grid(grid, roles),
            Content::Objects(objects) => {
                let taken = objects.iter().zip(roles).filter_map(|(o, role)| Some((o, (*role)?)));
                let empty = taken.filter(|&(object, role)| !builder.add(object, role)).count();
                if empty > 0 {
                    let objects = report::count(empty, "object");
                    builder
                        .report
                        .note(format!("{objects} of `{}` without area or length", layer.path()));
                }
            }
        }
    }
    builder.terrain.finish(&mut builder.built.scene);
    Ok(builder.built)
}

/// The area and cell size of the scene's tile map: the grid of the layer with the most ground.
fn tile_grid(level: &Level, roles: &Roles) -> Option<(Rect, Vec2)> {
    let ground = level.layers.iter().zip(roles).filter_map(|(layer, roles)| {
        let Content::Grid(grid) = &layer.content else {
            return None;
        };
        let is_ground = |role| matches!(role, Some(Role::Solid | Role::OneWay));
        Some((grid, grid.cells.iter().filter(move |cell| is_ground(roles[cell.stamp]))))
    });
    let (main, _) = ground.clone().max_by_key(|(_, cells)| cells.clone().count())?;
    let rects =
        ground.flat_map(|(grid, cells)| cells.map(|cell| grid.cell.to_rect() + grid.offset(cell)));
    let used = rects.reduce(|a, b| a.union(b))?;
    // The map's own corner is kept, so that rows and columns count as they do in the editor.
    let is_on_grid = |bounds: &Rect| {
        let shift = bounds.origin() - main.origin;
        shift.x % main.cell.width == 0.0 && shift.y % main.cell.height == 0.0
    };
    let area = level.bounds.filter(is_on_grid).map_or(used, |bounds| used.union(bounds));
    let to_cells = Affine::translate(main.origin.to_vec2())
        .pre_scale_non_uniform(main.cell.width, main.cell.height);
    let cells = to_cells.inverse().transform_rect_bbox(area).round();
    Some((to_cells.transform_rect_bbox(cells), main.cell.to_vec2()))
}

/// How far from the origin the scene extends along either axis; NaN if a number is.
fn reach(level: &Level, roles: &Roles, grid: Option<(Rect, Vec2)>) -> f64 {
    let mut reach: f64 = 0.0;
    let mut cover = |Vec2 { x, y }| {
        reach = [reach, x.abs(), y.abs()].into_iter().max_by(f64::total_cmp).unwrap_or(reach);
    };
    let mut cover_thing = |thing: &Object, at: Vec2| {
        let figures = thing.shapes().map(|(_, figure)| figure).chain([&thing.figure]);
        figures.flat_map(|figure| &figure.points).for_each(|point| cover(point.to_vec2() + at));
    };
    for area in level.bounds.iter().chain(grid.iter().map(|(area, _)| area)) {
        cover_thing(&Object { figure: Figure::rect(*area), ..Object::default() }, Vec2::ZERO);
    }
    for (layer, roles) in level.layers.iter().zip(roles) {
        if let Content::Grid(grid) = &layer.content {
            let taken = grid.cells.iter().filter(|cell| roles[cell.stamp].is_some());
            for cell in taken {
                cover_thing(&grid.stamps[cell.stamp], grid.offset(cell));
            }
        }
        for (thing, role) in layer.things().iter().zip(roles).filter(|(_, role)| role.is_some()) {
            cover_thing(thing, Vec2::ZERO);
            if let Some(Role::Moving { .. }) = role
                && let Ok(travel) = motion::travel(level, thing)
            {
                travel.stops().iter().for_each(|&stop| cover_thing(thing, stop));
            }
        }
    }
    reach
}

fn subpixel_bits(reach: f64, report: &mut Report) -> Result<u32> {
    let mut config = Config::default();
    let usual = config.subpixel_bits;
    while reach.is_nan() || reach + LINE_THICKNESS > f64::from(config.range()) {
        if config.subpixel_bits == FEWEST_BITS {
            let range = config.range();
            let cause = format!("it reaches {reach} px from the origin; the most is {range}");
            return Err(Error::new(cause));
        }
        config.subpixel_bits -= 1;
    }
    let bits = config.subpixel_bits;
    if bits != usual {
        report.note(format!("it reaches {reach} px from the origin, so subpixel_bits is {bits}"));
    }
    Ok(bits)
}

struct Builder<'a> {
    level: &'a Level,
    lattice: Lattice,
    terrain: Terrain,
    built: Built,
    report: &'a mut Report,
}

impl Builder<'_> {
    fn add_grid(&mut self, grid: &Grid, roles: &[Option<Role>]) {
        let pieces: Vec<_> = (grid.stamps.iter().zip(roles))
            .map(|(stamp, role)| role.map_or(Vec::new(), |role| self.pieces(stamp, role)))
            .collect();
        for cell in &grid.cells {
            let offset = grid.offset(cell);
            let at = self.lattice.vector(offset);
            if let Some(Role::Spawn(rank)) = roles[cell.stamp] {
                // A tile marks the place, and says nothing of the size.
                let tile = grid.stamps[cell.stamp].figure.bounds() + offset;
                self.built.spawns.push((rank.min(Rank::Start), tile));
            }
            for &(role, ref piece) in &pieces[cell.stamp] {
                match role {
                    Role::Solid | Role::OneWay => {
                        self.terrain.add_tile_piece(piece, role == Role::OneWay, at);
                    }
                    _ => self.add_fixed(role, terrain::moved(piece, at)),
                }
            }
        }
    }

    /// Returns whether there was anything to add.
    fn add(&mut self, object: &Object, role: Role) -> bool {
        let pieces = self.pieces(object, role);
        let is_empty = pieces.is_empty();
        match role {
            Role::Path => return true,
            Role::Spawn(rank) if !object.figure.points.is_empty() => {
                self.built.spawns.push((rank, object.bounds()));
                return true;
            }
            Role::Moving { .. } => self.add_platform(object, pieces),
            _ => pieces.into_iter().for_each(|(role, piece)| self.add_fixed(role, piece)),
        }
        !is_empty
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
            _ => (thing.shapes())
                .filter_map(|(labels, figure)| {
                    Some(split(labels.map_or(Some(role), |labels| role.of_part(labels))?, figure))
                })
                .flatten()
                .collect(),
        }
    }

    fn add_fixed(&mut self, role: Role, outline: Outline) {
        let scene = &mut self.built.scene;
        match (role, outline) {
            (Role::Ladder, Outline::Rect(rect)) => self.terrain.add_ladder(rect),
            (Role::Sensor, Outline::Rect(rect)) => scene.sensors.push(ZoneDef::new(rect)),
            (Role::Crate, Outline::Rect(rect)) => scene.crates.push(CrateDef::new(rect)),
            (_, outline) => scene.solids.push(terrain::solid(outline, role == Role::OneWay)),
        }
    }

    fn add_platform(&mut self, object: &Object, pieces: Vec<(Role, Outline)>) {
        let travel = motion::travel(self.level, object).unwrap_or_else(|cause| {
            let Rect { x0, y0, .. } = object.bounds();
            self.report.note(format!("the platform at [{x0}, {y0}] stands still: {cause}"));
            Travel::Velocity(Vec2::ZERO)
        });
        let mut stops: Vec<_> = travel.stops().iter().map(|&s| self.lattice.vector(s)).collect();
        stops.dedup();
        for (role, piece) in pieces {
            let corner = bounding_box(&piece).position();
            let motion = match travel {
                Travel::Velocity(velocity) => Motion::Velocity(self.lattice.vector(velocity)),
                Travel::Path { .. } if stops.len() == 1 => Motion::STILL,
                Travel::Path { speed, mode, .. } => {
                    Motion::path(stops[1..].iter().map(|&stop| corner + stop), speed as f32, mode)
                }
            };
            let one_way = role == Role::Moving { one_way: true };
            let mut def = PlatformDef::new(terrain::moved(&piece, stops[0]), motion)
                .with_surface(terrain::surface(one_way));
            // Levels are drawn for platforms that pass each other, and the pieces of one must.
            def.blocking = false;
            self.built.scene.platforms.push(def.into());
        }
    }
}
