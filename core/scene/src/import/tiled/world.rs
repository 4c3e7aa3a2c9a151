//! Tiled's `.world` files, which place maps beside each other.

use kurbo::Rect;
use regex_lite::Regex;
use serde::Deserialize;

use crate::Error;
use crate::file::folder;
use crate::import::files::Storage;
use crate::import::source::{Result, Source};

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<Entry>,
    patterns: Vec<Pattern>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    file_name: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// It places each file of the world's folder whose name holds two numbers, a column and a row.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    offset_x: f64,
    offset_y: f64,
    map_width: Option<f64>,
    map_height: Option<f64>,
}

/// The file name of each map of a world, with its place.
pub fn maps(source: &Source, storage: &mut Storage) -> Result<Vec<(String, Rect)>> {
    let World { maps, patterns } = source.json()?;
    let listed = |Entry { file_name, x, y, width, height }| {
        (file_name, Rect::from_origin_size((x, y), (width, height)))
    };
    let mut maps: Vec<_> = maps.into_iter().map(listed).collect();
    let mut files =
        if patterns.is_empty() { Vec::new() } else { storage.list(folder(&source.path)) };
    files.retain(|file| maps.iter().all(|(name, _)| name != file));
    let has_only_patterns = maps.is_empty() && !patterns.is_empty();
    for pattern in patterns {
        let text = &pattern.regexp;
        let regex = Regex::new(text)
            .map_err(|error| Error::new(format!("the pattern `{text}` cannot be read: {error}")))?;
        if regex.captures_len() != 3 {
            return Err(Error::new(format!("the pattern `{text}` must capture two numbers")));
        }
        files.retain(|file| {
            let place = pattern.place(&regex, file);
            maps.extend(place.map(|place| (file.clone(), place)));
            place.is_none()
        });
    }
    if has_only_patterns && maps.is_empty() {
        return Err(Error::new("no file that is listed in its folder matches its patterns"));
    }
    Ok(maps)
}

impl Pattern {
    fn place(&self, regex: &Regex, file: &str) -> Option<Rect> {
        let found = regex.captures(file)?;
        let number = |index| found.get(index)?.as_str().parse::<i32>().ok().map(f64::from);
        let [across, down] = [self.multiplier_x, self.multiplier_y].map(|px| px.unwrap_or(1.0));
        let corner = (number(1)? * across + self.offset_x, number(2)? * down + self.offset_y);
        let size = (self.map_width.unwrap_or(across.abs()), self.map_height.unwrap_or(down.abs()));
        Some(Rect::from_origin_size(corner, size))
    }
}
