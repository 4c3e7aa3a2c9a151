//! How a platform's properties say that it turns.

use kurbo::{Point, Vec2};
use surefoot::{Motion, PlatformDef, Rotation, World};

use super::labels::{self, Labels};
use super::level::Object;
use super::motion::Tracks;
use crate::Property;

/// The time that a swing takes if none is given: two seconds.
const SWING_TICKS: f64 = 120.0;
/// In pixels. A pivot that is further than this from its platform is a mistake.
const FURTHEST_PIVOT: f64 = 32_768.0;

/// The properties of one platform or part. Whatever cannot be used is left at its default.
#[derive(Default)]
pub struct Turning {
    pub rotation: Rotation,
    pub pivot: Option<Point>,
    /// In degrees.
    pub angle: f64,
    pub upright: bool,
}

/// Whether it is told to spin or swing. A property that is only true or false is about its picture.
pub fn is_given(labels: &Labels) -> bool {
    let is_amount = |it: &Property| it.as_bool().is_none() && !is_off(it);
    ["spin", "swing"].into_iter().any(|key| labels.property(&[key]).is_some_and(is_amount))
}

fn is_off(value: &Property) -> bool {
    labels::flag(value) == Some(false) || labels::number(value) == Some(0.0)
}

impl Turning {
    /// For an object of the room whose origin is at `origin`. Each guess and each value that is
    /// ignored is added to `notes`.
    pub fn of(object: &Object, tracks: &Tracks, origin: Vec2, notes: &mut Vec<String>) -> Self {
        let labels = &object.labels;
        let spin =
            read(labels, "spin", notes, |value, _| checked(Rotation::Spin(number(value)? as f32)));
        let swing = read(labels, "swing", notes, |value, notes| match spin {
            Some(_) => Err("it also has a spin".into()),
            None => checked(swing(labels, value, notes)?),
        });
        let flag =
            |value: &Property, _: &mut _| labels::flag(value).ok_or(is_not(value, "true or false"));
        Self {
            rotation: spin.or(swing).unwrap_or_default(),
            pivot: read(labels, "pivot", notes, |value, _| pivot(object, value, tracks, origin)),
            angle: read(labels, "angle", notes, |value, _| number(value)).unwrap_or(0.0) % 360.0,
            upright: read(labels, "upright", notes, flag).unwrap_or(false),
        }
    }
}

/// The property `key`, unless it is missing, 0 or false, or `parse` says why it cannot be used.
fn read<T>(
    labels: &Labels,
    key: &str,
    notes: &mut Vec<String>,
    parse: impl FnOnce(&Property, &mut Vec<String>) -> Result<T, String>,
) -> Option<T> {
    let parsed = parse(labels.property(&[key]).filter(|value| !is_off(value))?, notes);
    parsed.map_err(|cause| notes.push(format!("its {key} is ignored, since {cause}"))).ok()
}

fn is_not(value: &Property, wanted: &str) -> String {
    format!("{} is not {wanted}", labels::quote(value))
}

fn number(value: &Property) -> Result<f64, String> {
    labels::number(value).filter(|it| it.is_finite()).ok_or_else(|| is_not(value, "a number"))
}

/// A list of two numbers, or text such as `30, 120`.
fn pair(value: &Property) -> Option<[f64; 2]> {
    let numbers: Option<Vec<f64>> = match value.as_str() {
        Some(text) => {
            let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
            words.map(|word| word.parse().ok()).collect()
        }
        None => value.as_list()?.iter().map(Property::as_float).collect(),
    };
    numbers?.try_into().ok()
}

fn swing(labels: &Labels, value: &Property, notes: &mut Vec<String>) -> Result<Rotation, String> {
    let [degrees, ticks] = match (labels.property(&["swingticks"]), pair(value)) {
        (Some(ticks), _) => [number(value)?, number(ticks)?],
        (None, Some(both)) => both,
        (None, None) => {
            let degrees = number(value)?;
            notes.push(format!(
                "a swing takes it {SWING_TICKS} ticks, since it has no `swing_ticks` property"
            ));
            [degrees, SWING_TICKS]
        }
    };
    if f64::from(ticks as u32) != ticks {
        return Err(format!("`{ticks}` is not a whole number of ticks"));
    }
    Ok(Rotation::Swing { degrees: degrees as f32, ticks: ticks as u32 })
}

/// The engine knows its own limits.
fn checked(rotation: Rotation) -> Result<Rotation, String> {
    let def = PlatformDef::new([0.0, 0.0, 1.0, 1.0], Motion::STILL).with_rotation(rotation);
    World::default().add_platform(&def).map(|_| rotation).map_err(|error| error.to_string())
}

fn pivot(
    object: &Object,
    value: &Property,
    tracks: &Tracks,
    origin: Vec2,
) -> Result<Point, String> {
    let pivot = match (pair(value), object.cell.filter(|_| value.as_list().is_some())) {
        // An LDtk point is the corner of a cell, and is drawn in its middle.
        (Some([x, y]), Some(cell)) => Point::new(x, y) + Vec2::splat(cell / 2.0),
        (Some([x, y]), None) => Point::new(x, y) + origin,
        (None, _) => tracks.find("pivot", value, object)?.figure.bounds().center(),
    };
    match pivot.distance(object.bounds().center()) <= FURTHEST_PIVOT {
        true => Ok(pivot),
        false => Err(format!("[{}, {}] is more than {FURTHEST_PIVOT} px away", pivot.x, pivot.y)),
    }
}
