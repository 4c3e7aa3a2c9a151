//! Moving the things in a scene.

use surefoot::{Motion, Outline, PlatformDef, Rect, Vec2};

pub fn point(point: &mut Vec2, by: Vec2) {
    *point += by;
}

pub fn rect(rect: &mut Rect, by: Vec2) {
    *rect = rect.at(rect.position() + by);
}

pub fn outline(outline: &mut Outline, by: Vec2) {
    match outline {
        Outline::Rect(bounds) => rect(bounds, by),
        Outline::Polygon(corners) => corners.iter_mut().for_each(|corner| point(corner, by)),
        other => unreachable!("{other:?} is never generated"),
    }
}

/// With its path.
pub fn platform(def: &mut PlatformDef, by: Vec2) {
    outline(&mut def.outline, by);
    def.pivot.iter_mut().for_each(|pivot| point(pivot, by));
    if let Motion::Path { points, .. } = &mut def.motion {
        points.iter_mut().for_each(|stop| point(stop, by));
    }
}
