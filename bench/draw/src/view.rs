//! Which part of the world a picture shows.

use surefoot::{Motion, Outline, PlatformDef, Rect, Rotation, Vec2};
use surefoot_scene::Scene;

/// A turn is measured at this many angles to each side.
const TURN_SAMPLES: i8 = 12;

/// Maps the world to a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    scale: f32,
    size: Vec2,
    /// The canvas's top-left corner, in whole canvas pixels from the world's origin, so that
    /// still things do not shimmer as the view moves.
    corner: Vec2,
}

impl View {
    /// A canvas of `size` centred on `centre`, with `scale` of its pixels to one of the world's.
    pub fn new(centre: Vec2, scale: f32, size: Vec2) -> Self {
        let corner = centre * scale - size * 0.5;
        Self { scale, size, corner: Vec2::new(corner.x.round(), corner.y.round()) }
    }

    /// As [`new`](Self::new), but shifted to show as little as it can outside `area`.
    pub fn within(area: Rect, centre: Vec2, scale: f32, size: Vec2) -> Self {
        let keep = |wanted: f32, start: f32, length: f32, pixels: f32| {
            let half = (pixels / scale).min(length) / 2.0;
            wanted.max(start + half).min(start + length - half)
        };
        let x = keep(centre.x, area.x, area.w, size.x);
        Self::new(Vec2::new(x, keep(centre.y, area.y, area.h, size.y)), scale, size)
    }

    /// Canvas pixels to one of the world's.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Where a point of the world is on the canvas.
    pub fn to_canvas(&self, point: Vec2) -> Vec2 {
        point * self.scale - self.corner
    }

    /// Where a point of the canvas is in the world.
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        (pixel + self.corner) * self.scale.recip()
    }

    /// Where a box of the world is on the canvas, in whole pixels, so that neighbours meet.
    pub fn rect(&self, rect: Rect) -> Rect {
        let corners = [rect.position(), rect.position() + rect.size()].map(|c| self.to_canvas(c));
        let [[x, y], [right, bottom]] = corners.map(|corner| [corner.x.round(), corner.y.round()]);
        Rect::new(x, y, right - x, bottom - y)
    }

    /// The part of the world that it shows.
    pub fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.x / self.scale, self.size.y / self.scale)
            .at(self.to_world(Vec2::ZERO))
    }

    /// Whether any of `rect` shows.
    pub fn shows(&self, rect: Rect) -> bool {
        let Rect { x, y, w, h } = self.rect(rect);
        x < self.size.x && y < self.size.y && x + w > 0.0 && y + h > 0.0
    }
}

/// The middle of a box.
pub fn centre(rect: Rect) -> Vec2 {
    rect.position() + rect.size() * 0.5
}

/// A box with `margin` added on every side.
pub fn grow(Rect { x, y, w, h }: Rect, margin: f32) -> Rect {
    Rect::new(x - margin, y - margin, w + 2.0 * margin, h + 2.0 * margin)
}

/// The least box that holds two others.
pub fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect::new(x, y, (a.x + a.w).max(b.x + b.w) - x, (a.y + a.h).max(b.y + b.h) - y)
}

/// The least box that holds an outline.
pub fn bounds(outline: &Outline) -> Rect {
    match outline {
        Outline::Rect(rect) => *rect,
        Outline::Polygon(corners) => {
            corners.iter().map(|&c| Rect::default().at(c)).reduce(union).unwrap_or_default()
        }
        _ => Rect::default(),
    }
}

/// An outline that is turned clockwise about `pivot`, and then moved by `offset`.
pub fn turned(outline: &Outline, pivot: Vec2, degrees: f32, offset: Vec2) -> Outline {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let place = |corner: Vec2| {
        let Vec2 { x, y } = corner - pivot;
        pivot + Vec2::new(x * cos - y * sin, x * sin + y * cos) + offset
    };
    match outline {
        Outline::Rect(rect) if degrees == 0.0 => rect.at(rect.position() + offset).into(),
        Outline::Polygon(corners) => Outline::polygon(corners.iter().copied().map(place)),
        _ => Outline::polygon(corners(bounds(outline)).map(place)),
    }
}

fn corners(Rect { x, y, w, h }: Rect) -> [Vec2; 4] {
    [[x, y], [x + w, y], [x + w, y + h], [x, y + h]].map(Vec2::from)
}

fn pivot(def: &PlatformDef) -> Vec2 {
    def.pivot.unwrap_or(centre(bounds(&def.outline)))
}

/// The least box that holds a platform as it is turned at the start.
pub fn start_bounds(def: &PlatformDef) -> Rect {
    bounds(&turned(&def.outline, pivot(def), def.angle, Vec2::ZERO))
}

/// A box that holds a platform however it turns, or the platform that it is a part of does.
fn turning_bounds(scene: &Scene, def: &PlatformDef) -> Rect {
    let parent = |def: &&PlatformDef| Some(&scene.platforms.get(def.parent?.index())?.def);
    let root = std::iter::successors(Some(def), parent).take(scene.platforms.len()).last();
    let (root, start) = (root.unwrap_or(def), start_bounds(def));
    let reach = |degrees| bounds(&turned(&start.into(), pivot(root), degrees, Vec2::ZERO));
    let most = match root.rotation {
        Rotation::NONE => return start,
        Rotation::Swing { degrees, .. } => degrees.abs().min(180.0),
        _ => 180.0,
    };
    (-TURN_SAMPLES..=TURN_SAMPLES)
        .map(|step| reach(most * f32::from(step) / f32::from(TURN_SAMPLES)))
        .fold(start, union)
}

/// The least box that holds all of a scene at its start, and the paths and turns of its platforms.
pub fn extent(scene: &Scene) -> Rect {
    let tiles = scene.tiles.iter().map(|tiles| {
        let (w, h) = (tiles.columns as f32 * tiles.size.x, tiles.rows() as f32 * tiles.size.y);
        Rect::new(tiles.origin.x, tiles.origin.y, w, h)
    });
    let platforms = scene.platforms.iter().flat_map(|platform| {
        let corner = bounds(&platform.def.outline).position();
        let start = turning_bounds(scene, &platform.def);
        let stops = match &platform.def.motion {
            Motion::Path { points, .. } => &points[..],
            _ => &[],
        };
        stops.iter().map(move |&stop| start.at(start.position() + (stop - corner))).chain([start])
    });
    let players =
        scene.players.iter().map(|p| Rect::new(0.0, 0.0, p.size.x, p.size.y).at(p.position));
    (tiles.chain(platforms).chain(players))
        .chain(scene.solids.iter().map(|solid| bounds(&solid.outline)))
        .chain(scene.ladders.iter().chain(&scene.sensors).map(|zone| zone.rect))
        .chain(scene.crates.iter().map(|def| def.rect))
        .reduce(union)
        .unwrap_or_default()
}
