//! How much room a scene takes: the grid of its tile map, and the range of its world.

use kurbo::{Affine, Rect, Vec2};
use surefoot::Config;

use super::Area;
use super::convex::LINE_THICKNESS;
use super::level::{Content, Object, union};
use super::movers::{Link, Mover};
use super::report::Report;
use super::roles::Role;
use super::source::Result;
use crate::Error;

/// The fewest `subpixel_bits` that a world accepts.
const FEWEST_BITS: u32 = 4;

/// The area and cell size of the scene's tile map: the grid of the layer with the most ground.
pub fn tile_grid(areas: &[Area]) -> Option<(Rect, Vec2)> {
    let ground = areas.iter().flat_map(Area::layers).filter_map(|(layer, decisions)| {
        let Content::Grid(grid) = &layer.content else {
            return None;
        };
        let runs = grid.runs.iter();
        Some((grid, runs.filter(move |run| decisions[run.stamp()].role.is_some_and(Role::holds))))
    });
    let (main, _) = (ground.clone())
        .max_by_key(|(_, runs)| runs.clone().map(|run| u64::from(run.length)).sum::<u64>())?;
    let used = union(ground.flat_map(|(grid, runs)| runs.map(|run| grid.rect(run))))?;
    // The map's own corner is kept, so that rows and columns count as they do in the editor.
    let is_on_grid = |bounds: &Rect| {
        let shift = bounds.origin() - main.origin;
        shift.x % main.cell.width == 0.0 && shift.y % main.cell.height == 0.0
    };
    let bounds = union(areas.iter().filter_map(|area| area.level.bounds));
    let area = bounds.filter(is_on_grid).map_or(used, |bounds| used.union(bounds));
    let to_cells = Affine::translate(main.origin.to_vec2())
        .pre_scale_non_uniform(main.cell.width, main.cell.height);
    let cells = to_cells.inverse().transform_rect_bbox(area).round();
    Some((to_cells.transform_rect_bbox(cells), main.cell.to_vec2()))
}

/// How far from the origin the scene extends along either axis; NaN if a number is.
pub fn reach(areas: &[Area], grid: Option<Rect>, movers: &[Mover]) -> f64 {
    let mut reach: f64 = 0.0;
    let mut cover = |Rect { x0, y0, x1, y1 }| {
        let sides = [reach, x0.abs(), y0.abs(), x1.abs(), y1.abs()];
        reach = sides.into_iter().max_by(f64::total_cmp).unwrap_or(reach);
    };
    areas.iter().filter_map(|area| area.level.bounds).chain(grid).for_each(&mut cover);
    for (layer, decisions) in areas.iter().flat_map(Area::layers) {
        let taken = layer.things().iter().zip(decisions);
        let boxes: Vec<_> = taken.map(|(thing, it)| it.role.map(|_| outer_box(thing))).collect();
        let Content::Grid(grid) = &layer.content else {
            boxes.into_iter().flatten().for_each(&mut cover);
            continue;
        };
        for run in &grid.runs {
            if let Some(own) = boxes[run.stamp()] {
                cover(own + grid.offset(run, 0));
                cover(own + grid.offset(run, run.length - 1));
            }
        }
    }
    for Mover { taken, link, pose, is_grouped, pivot_region } in movers {
        let own = outer_box(taken.object);
        if let Link::Root { travel, .. } = link {
            travel.stops().iter().for_each(|&stop| cover(own + stop));
        }
        if *is_grouped {
            let Rect { x0, y0, x1, y1 } = own - pose.pivot.to_vec2();
            cover(pivot_region.inset(Vec2::new(x1.max(-x0), y1.max(-y0)).hypot()));
        }
    }
    reach
}

/// The box round a thing's picture and its shapes; not finite if a point is not.
fn outer_box(thing: &Object) -> Rect {
    let figures = thing.shapes().map(|(_, figure)| figure).chain([&thing.figure]);
    match figures.flat_map(|figure| &figure.points).find(|point| !point.is_finite()) {
        Some(point) => Rect::new(point.x, point.y, point.x, point.y),
        None => thing.bounds().union(thing.figure.bounds()),
    }
}

pub fn subpixel_bits(reach: f64, report: &mut Report) -> Result<u32> {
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
