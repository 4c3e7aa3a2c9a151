//! How a moving platform's properties say that it moves.

use kurbo::{Rect, Vec2};
use surefoot::PathMode;

use super::level::{Labels, Layer, Level, Object, Property};

const PATH: &[&str] = &["path", "line", "track", "route", "points", "waypoints", "destination"];
/// The Arcade library's names for a velocity, with y up.
const CHANGE: [&[&str]; 2] = [&["changex"], &["changey"]];

/// A motion, in offsets from where the platform is drawn.
pub enum Travel {
    Velocity(Vec2),
    /// It starts at the first of `stops`.
    Path {
        stops: Vec<Vec2>,
        speed: f64,
        mode: PathMode,
    },
}

impl Travel {
    pub fn stops(&self) -> &[Vec2] {
        match self {
            Self::Velocity(_) => &[Vec2::ZERO],
            Self::Path { stops, .. } => stops,
        }
    }
}

pub fn is_given(labels: &Labels) -> bool {
    let path =
        labels.property(PATH).filter(|path| !matches!(path, Property::Text(t) if t.is_empty()));
    path.is_some() || CHANGE.iter().any(|key| labels.number(key).is_some_and(|px| px != 0.0))
}

/// The object that a platform names as its path.
pub fn track<'a>(level: &'a Level, platform: &Object) -> Option<&'a Object> {
    let reference = platform.labels.property(PATH)?;
    let is_meant = |other: &&Object| match reference {
        Property::Object(id) => other.id == Some(*id),
        Property::Text(name) if name.is_empty() => false,
        Property::Text(name) => other.labels.name == *name,
        Property::Offsets(_) => false,
    };
    let objects = level.layers.iter().flat_map(Layer::things).filter(is_meant);
    let others = objects.filter(|other| !std::ptr::eq(*other, platform));
    others.filter(|other| !other.figure.points.is_empty()).min_by_key(|other| other.figure.closed)
}

/// How `platform` moves, or why it does not.
pub fn travel(level: &Level, platform: &Object) -> Result<Travel, String> {
    let labels = &platform.labels;
    let bounds = platform.figure.bounds();
    let (mut stops, closed) = match (labels.property(PATH), track(level, platform)) {
        (Some(Property::Offsets(offsets)), _) => ([&[Vec2::ZERO], &offsets[..]].concat(), false),
        (_, Some(track)) => {
            let points = track.figure.points.iter();
            (points.map(|&point| point - bounds.center()).collect(), track.figure.closed)
        }
        (Some(Property::Text(name)), None) if !name.is_empty() => {
            return Err(format!("no object is named `{name}`"));
        }
        (Some(Property::Object(id)), None) => return Err(format!("no object has the id {id}")),
        _ => return between_boundaries(level, labels, bounds),
    };
    if stops.len() == 1 {
        // A path that is one point is a destination.
        stops.insert(0, Vec2::ZERO);
    }
    let mode = match labels.property(&["mode"]) {
        Some(Property::Text(mode)) if mode.eq_ignore_ascii_case("once") => PathMode::Once,
        Some(Property::Text(mode)) if mode.eq_ignore_ascii_case("loop") => PathMode::Loop,
        _ if labels.flag(&["loop"]).unwrap_or(closed) => PathMode::Loop,
        _ => PathMode::PingPong,
    };
    match labels.number(&["speed"]).unwrap_or(1.0).abs() {
        0.0 => Err("its speed is 0".into()),
        speed => Ok(Travel::Path { stops, speed, mode }),
    }
}

/// Arcade's way: a velocity, which turns round where an edge meets a boundary. Heights count up
/// from the bottom of the map.
fn between_boundaries(level: &Level, labels: &Labels, bounds: Rect) -> Result<Travel, String> {
    let [right, up] = CHANGE.map(|key| labels.number(key).unwrap_or(0.0));
    let velocity = Vec2::new(right, -up);
    if velocity == Vec2::ZERO {
        return Err("it has no `path` property".into());
    }
    let floor = level.bounds.map_or(0.0, |map| map.y1);
    let room = [
        (labels.number(&["boundaryleft"]).map(|x| x - bounds.x0), velocity.x, -1.0),
        (labels.number(&["boundaryright"]).map(|x| x - bounds.x1), velocity.x, 1.0),
        (labels.number(&["boundarytop"]).map(|y| floor - y - bounds.y0), velocity.y, -1.0),
        (labels.number(&["boundarybottom"]).map(|y| floor - y - bounds.y1), velocity.y, 1.0),
    ];
    // The offset at which it first meets a boundary, going forward (1) or back (-1).
    let end = |way: f64| {
        let ahead = room.iter().filter(|(_, speed, side)| speed * side * way > 0.0);
        let ticks = ahead.filter_map(|(gap, speed, _)| Some((*gap)? / (speed * way)));
        ticks.reduce(f64::min).map(|ticks| velocity * way * ticks.max(0.0))
    };
    let Some(ahead) = end(1.0) else {
        return Ok(Travel::Velocity(velocity));
    };
    let stops = vec![Vec2::ZERO, ahead, end(-1.0).unwrap_or(Vec2::ZERO)];
    Ok(Travel::Path { stops, speed: velocity.hypot(), mode: PathMode::Loop })
}
