//! How a moving platform's properties say that it moves.

use std::collections::HashMap;

use kurbo::{Point, Rect, Vec2};
use surefoot::{PathMode, limits};

use super::SpeedUnit;
use super::labels::{self, Labels};
use super::level::{Layer, Level, Object};
use super::nearest::Nearest;
use crate::{EditorId, Property};

const PATH: &[&str] = &["path", "line", "track", "route", "points", "waypoints", "destination"];
const SPEED: &[&str] = &["speed", "movespeed"];
/// The Arcade library's names for a velocity, with y up.
const CHANGE: [&str; 2] = ["changex", "changey"];
/// A platform faster than this, in px/tick, would cross a screen in a blink.
const FASTEST: f64 = 16.0;
const TICKS_PER_SECOND: f64 = 60.0;

/// A motion, in offsets from where the platform is drawn.
pub enum Travel {
    Velocity(Vec2),
    /// It starts at the first of `stops`.
    Path {
        stops: Vec<Vec2>,
        speed: f64,
        mode: PathMode,
        timing: Timing,
    },
}

/// Whether a path flows and eases, and the ticks that it waits.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub flow: bool,
    pub ease: bool,
    pub wait: u32,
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
    let is_set = |key| labels.property(&[key]).is_some_and(|it| labels::number(it) != Some(0.0));
    // `points` may as well be a score.
    let is_path = |path: &Property| labels::number(path).is_none() && path.as_bool().is_none();
    labels.property(PATH).is_some_and(is_path) || CHANGE.into_iter().any(is_set)
}

/// The objects of a room that a platform can name as its path, its pivot or its parent.
pub struct Tracks<'a> {
    by_id: HashMap<&'a EditorId, &'a Object>,
    /// With the points where they start. A platform follows the nearest, and a line if there is one.
    by_name: HashMap<&'a str, (Vec<&'a Object>, Nearest)>,
    /// The bottom-left corner of the room.
    corner: Point,
}

impl<'a> Tracks<'a> {
    pub fn new(level: &'a Level) -> Self {
        let (mut by_id, mut by_name) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let objects =
            level.layers.iter().filter(|it| it.source().is_none()).flat_map(Layer::things);
        for object in objects.filter(|object| !object.figure.points.is_empty()) {
            by_id.extend(object.id.iter().map(|id| (id, object)));
            if !is_given(&object.labels) {
                by_name.entry(object.labels.name.as_str()).or_default().push(object);
            }
        }
        let index = |(name, mut namesakes): (_, Vec<&'a Object>)| {
            if namesakes.iter().any(|it| !it.figure.closed) {
                namesakes.retain(|it| !it.figure.closed);
            }
            let starts = Nearest::new(namesakes.iter().map(|it| it.figure.points[0]));
            (name, (namesakes, starts))
        };
        Self {
            by_id,
            by_name: by_name.into_iter().map(index).collect(),
            corner: level.bounds.map_or(Point::ZERO, |map| Point::new(map.x0, map.y1)),
        }
    }

    /// The objects that `platform` names as its path, or why one cannot be found.
    pub fn of(&self, platform: &Object) -> Result<Vec<&'a Object>, String> {
        let Some(path) = platform.labels.property(PATH) else { return Ok(Vec::new()) };
        let items = path.as_list().unwrap_or(std::slice::from_ref(path));
        items.iter().map(|item| self.find("path", item, platform)).collect()
    }

    /// The object that `item`, of the property `key` of `owner`, refers to.
    pub fn referred(
        &self,
        key: &str,
        item: &Property,
        owner: &Object,
    ) -> Result<&'a Object, String> {
        let id = match item {
            Property::Reference(reference) => &reference.id,
            // Before Tiled 1.4, a reference was a plain number.
            &Property::Int(id @ 1..=0xFFFF_FFFF) => &EditorId::Number(id as u32),
            _ => return Err(format!("its {key} is {}, and not an object", labels::quote(item))),
        };
        let found = self.by_id.get(id).copied().filter(|it| !std::ptr::eq(*it, owner));
        found.ok_or_else(|| format!("no other object has the id {id}"))
    }

    /// The same, or the nearest object that has `item` as its name.
    pub fn find(
        &self,
        key: &str,
        item: &Property,
        platform: &Object,
    ) -> Result<&'a Object, String> {
        let Property::Text(name) = item else { return self.referred(key, item, platform) };
        let middle = platform.figure.bounds().center();
        let namesakes = self.by_name.get(name.as_str());
        let nearest = namesakes.and_then(|(objects, starts)| Some(objects[starts.to(middle)?]));
        nearest.ok_or_else(|| format!("no object is named `{name}`"))
    }

    /// How `platform` moves, or why it does not. Each guess is added to `notes`.
    pub fn travel(
        &self,
        platform: &Object,
        unit: Option<SpeedUnit>,
        notes: &mut Vec<String>,
    ) -> Result<Travel, String> {
        let labels = &platform.labels;
        let Some(path) = labels.property(PATH) else {
            return between_boundaries(labels, platform.figure.bounds(), self.corner);
        };
        let (stops, is_closed) = self.stops(platform, path)?;
        let mode = mode(labels, is_closed, notes);
        let speed = speed(labels, unit, notes)?;
        Ok(Travel::Path { stops, speed, mode, timing: timing(labels, notes) })
    }

    /// The offsets that a path leads through, and whether it is drawn closed.
    fn stops(&self, platform: &Object, path: &Property) -> Result<(Vec<Vec2>, bool), String> {
        let from = |start: Point, points: Vec<Point>| {
            [Vec2::ZERO].into_iter().chain(points.into_iter().map(|it| it - start)).collect()
        };
        if let (Some(anchor), Some(places)) = (platform.anchor, places(path)) {
            return Ok((from(anchor, places), platform.has_closed_path));
        }
        let middle = platform.figure.bounds().center();
        let is_marker = |it: &Object| it.tile.is_some() || it.anchor.is_some();
        match self.of(platform)?[..] {
            [track] if track.figure.points.len() > 1 && !is_marker(track) => {
                let points = track.figure.points.iter();
                Ok((points.map(|&point| point - middle).collect(), track.figure.closed))
            }
            ref markers => {
                let points = |marker: &&Object| match marker.figure.closed {
                    true => vec![marker.figure.bounds().center()],
                    false => marker.figure.points.clone(),
                };
                Ok((from(middle, markers.iter().flat_map(points).collect()), false))
            }
        }
    }
}

/// The value as one place or a list of them.
fn places(path: &Property) -> Option<Vec<Point>> {
    let place = |item: &Property| {
        let [x, y] = item.as_list()? else { return None };
        Some(Point::new(x.as_float()?, y.as_float()?))
    };
    place(path).map(|one| vec![one]).or_else(|| path.as_list()?.iter().map(place).collect())
}

fn mode(labels: &Labels, is_closed: bool, notes: &mut Vec<String>) -> PathMode {
    let loops = labels.property(&["loop"]).and_then(labels::flag).unwrap_or(is_closed);
    let usual = if loops { PathMode::Loop } else { PathMode::PingPong };
    let Some(mode) = labels.property(&["mode"]) else { return usual };
    match mode.as_str().unwrap_or("").to_lowercase().replace(['_', '-', ' '], "").as_str() {
        "once" => PathMode::Once,
        "loop" => PathMode::Loop,
        "pingpong" => PathMode::PingPong,
        _ => {
            let mode = labels::quote(mode);
            notes.push(format!("its mode is ignored, since {mode} is not once, loop or ping_pong"));
            usual
        }
    }
}

fn timing(labels: &Labels, notes: &mut Vec<String>) -> Timing {
    let mut ignore = |key: &str, value: &Property, wanted: &str| {
        notes.push(format!("its {key} is ignored, since {} is not {wanted}", labels::quote(value)));
    };
    let [flow, ease] = ["flow", "ease"].map(|key| {
        labels.property(&[key]).is_some_and(|value| {
            labels::flag(value).unwrap_or_else(|| {
                ignore(key, value, "true or false");
                false
            })
        })
    });
    let wait = labels.property(&["wait"]).map_or(0, |value| match labels::number(value) {
        Some(it) if it.fract() == 0.0 && (0.0..=limits::TICKS.into()).contains(&it) => it as u32,
        _ => {
            ignore("wait", value, &format!("a whole number of ticks up to {}", limits::TICKS));
            0
        }
    });
    Timing { flow, ease, wait }
}

/// In px/tick.
fn speed(labels: &Labels, unit: Option<SpeedUnit>, notes: &mut Vec<String>) -> Result<f64, String> {
    let Some(speed) = number(labels, SPEED)?.map(f64::abs) else {
        notes.push("it goes 1 px a tick, since it has no `speed` property".into());
        return Ok(1.0);
    };
    match unit {
        _ if speed == 0.0 => Err("its speed is 0".into()),
        Some(SpeedUnit::Second) => Ok(speed / TICKS_PER_SECOND),
        None if speed > FASTEST => {
            notes.push(format!(
                "its speed is taken as px a second, at {TICKS_PER_SECOND} ticks a second, since it \
                 is above {FASTEST}; to change that, add --speed-unit tick"
            ));
            Ok(speed / TICKS_PER_SECOND)
        }
        Some(SpeedUnit::Tick) | None => Ok(speed),
    }
}

fn number(labels: &Labels, keys: &[&str]) -> Result<Option<f64>, String> {
    let read = |value| {
        let refusal =
            || format!("its {} is {}, which is no plain number", keys[0], labels::quote(value));
        labels::number(value).ok_or_else(refusal)
    };
    labels.property(keys).map(read).transpose()
}

/// Arcade's way: a velocity, which turns round where an edge meets a boundary. Boundaries count
/// up and to the right from `corner`.
fn between_boundaries(labels: &Labels, bounds: Rect, corner: Point) -> Result<Travel, String> {
    let number = |key| number(labels, &[key]);
    let [right, up] = CHANGE.map(number);
    let velocity = Vec2::new(right?.unwrap_or(0.0), -up?.unwrap_or(0.0));
    if velocity == Vec2::ZERO {
        return Err("it has no `path` property".into());
    }
    let room = [
        (number("boundaryleft")?.map(|x| corner.x + x - bounds.x0), velocity.x, -1.0),
        (number("boundaryright")?.map(|x| corner.x + x - bounds.x1), velocity.x, 1.0),
        (number("boundarytop")?.map(|y| corner.y - y - bounds.y0), velocity.y, -1.0),
        (number("boundarybottom")?.map(|y| corner.y - y - bounds.y1), velocity.y, 1.0),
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
    Ok(Travel::Path {
        stops,
        speed: velocity.hypot(),
        mode: PathMode::Loop,
        timing: Timing::default(),
    })
}
