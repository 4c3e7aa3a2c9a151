//! Platforms, turned or not, and their parts.

use surefoot::{Obstacle, Outline, Rect, Rotation, Side, Vec2, World};

use crate::moving::DETAIL_HEIGHT;
use crate::palette::{FAINT, RIDGES, STEEL, WOOD};
use crate::{Painter, bounds, grow, interpolate, one_ways, scenery, turned};

/// The box round an obstacle, `blend` of the way through the last tick, leaving out the tick's turn.
pub(crate) fn rect_at(obstacle: &Obstacle, blend: f32) -> Rect {
    obstacle.rect.at(obstacle.rect.position() + lag(obstacle, blend))
}

/// Its outline then. A tile map has none.
pub(crate) fn outline_at(world: &World, obstacle: &Obstacle, blend: f32) -> Option<Outline> {
    let turn = (obstacle.previous_angle - obstacle.angle) * (1.0 - blend);
    Some(turned(&world.outline(obstacle.id).ok()?, obstacle.pivot, turn, lag(obstacle, blend)))
}

/// From where it is to where it was then.
fn lag(obstacle: &Obstacle, blend: f32) -> Vec2 {
    interpolate(obstacle.previous_position, obstacle.position, blend) - obstacle.position
}

pub(crate) fn draw(painter: &mut Painter, world: &World, obstacle: &Obstacle, blend: f32) {
    if obstacle.rect.w.max(obstacle.rect.h) < painter.length(DETAIL_HEIGHT) {
        return painter.fill(rect_at(obstacle, blend), STEEL[1]);
    }
    let (Some(outline), Ok(surface)) =
        (outline_at(world, obstacle, blend), world.surface(obstacle.id))
    else {
        return;
    };
    // One that meets nobody is scenery.
    let faded = STEEL.map(|color| color.mix(FAINT, 0.5).mix(RIDGES[1], 0.55));
    let [light, body, dark] = match surface {
        _ if surface.layers == 0 => faded,
        _ if surface.one_way => WOOD,
        _ => STEEL,
    };
    let (rect, pivot) = (bounds(&outline), obstacle.pivot + lag(obstacle, blend));
    if obstacle.upright && pivot.y < rect.y {
        let corners = [rect.x + 1.0, rect.x + rect.w - 1.0].map(|x| Vec2::new(x, rect.y));
        painter.line([corners[0], pivot, corners[1]], 0.5, light);
        painter.disc(pivot, 1.5, light);
    }

    let face = if surface.one_way { surface.face } else { Side::Top };
    painter.shape(&outline, Vec2::ZERO, body);
    if !matches!(outline, Outline::Rect(_)) {
        painter.edge(&outline, Vec2::ZERO, 1.0, dark);
        one_ways::edges_toward(painter, &outline, face, 1.25, light);
    } else if rect.h >= painter.length(4.0) {
        painter.frame(rect, 1.0, dark);
        painter.fill(one_ways::strip(rect, face, 1.5_f32.min(rect.w).min(rect.h)), light);
        for x in painter.repeat(rect.x + 3.25, rect.x + rect.w - 3.0, 8.0, false) {
            painter.fill([x, rect.y + rect.h - rect.h.min(8.0) * 0.55, 1.5, 1.5], dark);
        }
    }
    if matches!(outline, Outline::Rect(_)) {
        scenery::surface_marks(painter, rect, surface, world.tick() as f32 + blend);
    }

    // A part that covers its parent's hub shows that.
    let parent = obstacle.parent.and_then(|id| world.obstacle(id).ok());
    let axle = parent.filter(|parent| grow(Rect::default().at(pivot), 1.0).contains(parent.pivot));
    if world.rotation(axle.unwrap_or(*obstacle).id).is_ok_and(|rotation| rotation != Rotation::NONE)
    {
        painter.disc(pivot, 2.75, STEEL[2]);
        painter.disc(pivot, 1.25, STEEL[0]);
    }
}

#[cfg(test)]
mod tests {
    use surefoot_scene::{Runner, Scene};

    use super::*;
    use crate::palette::DANGER;
    use crate::{Canvas, View};

    /// The colours at some places near the origin, `blend` of the way through the last of `ticks`.
    fn colors<const N: usize>(text: &str, ticks: u32, blend: f32, at: [[f32; 2]; N]) -> [u32; N] {
        let scene = Scene::from_toml(text).unwrap();
        let mut runner: Runner = Runner::new(&scene).unwrap();
        (0..ticks).for_each(|_| runner.step().unwrap());
        let mut canvas = Canvas::new(400, 400);
        let view = View::new(Vec2::ZERO, 4.0, canvas.size());
        let mut painter = Painter { canvas: &mut canvas, view };
        crate::level(&mut painter, &scene, 0.0);
        crate::bodies(&mut painter, runner.world(), blend);
        let pixels = at.map(|place| view.to_canvas(place.into()));
        pixels.map(|Vec2 { x, y }| canvas.pixels()[y as usize * 400 + x as usize])
    }

    #[test]
    fn a_platform_and_its_parts_are_drawn_as_far_as_they_have_turned() {
        let text = "platform = [{ rect = [-30, -3, 60, 6], spin = 45 }]
            sensor = [{ rect = [36, -4, 8, 8], kills = true, parent = 0 }]";
        let is_steel = |color| color == STEEL[1].0;
        let places = [[25.0, 0.0], [18.0, 18.0], [9.6, 23.1], [0.0, 25.0]];
        assert_eq!(colors(text, 2, 0.0, places).map(is_steel), [false, true, false, false]);
        assert_eq!(colors(text, 2, 0.5, places).map(is_steel), [false, false, true, false]);
        assert_eq!(colors(text, 2, 1.0, places).map(is_steel), [false, false, false, true]);
        let spikes = colors(text, 2, 1.0, [[42.0, 3.0], [2.0, 43.0]]);
        assert_eq!(spikes.map(|color| color == DANGER.0), [false, true]);
    }

    #[test]
    fn a_one_way_is_light_on_the_side_that_holds() {
        let inside_each_side = Side::ALL.map(|side| (side.normal() * 19.5).into());
        let diamond = "polygon = [[0, -28], [28, 0], [0, 28], [-28, 0]]";
        for (kind, side) in ["solid", "platform"].iter().flat_map(|it| Side::ALL.map(|s| (it, s))) {
            let text = |outline| format!("{kind} = [{{ {outline}, one_way = '{}' }}]", side.name());
            let is_light = |color| color == WOOD[0].0;
            let seen = colors(&text("rect = [-20, -20, 40, 40]"), 0, 1.0, inside_each_side);
            assert_eq!(seen.map(is_light), Side::ALL.map(|it| it == side), "{kind} {side:?}");

            let Vec2 { x, y } = side.normal() * 14.0;
            let seen = colors(&text(diamond), 0, 1.0, [[x + y, y + x], [-x - y, -y - x]]);
            assert_eq!(seen.map(is_light), [true, false], "{kind} {side:?}");
        }
    }
}
