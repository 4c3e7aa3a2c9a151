//! Imports small levels, written out here, and checks where their geometry ends up.

#![cfg(feature = "import")]

mod conventions;
mod groups;
mod guesses;
mod ldtk;
mod levels;
mod limits;
mod shapes;
mod things;
mod tiled;
mod worlds;

use surefoot::{Outline, Rect, Vec2, ZoneDef};
use surefoot_scene::import::{Imported, Options, import};
use surefoot_scene::{Error, Room, RoomSide, Scene};

/// Imports the first of `files`, each a name and its text.
fn open(files: &[(&str, &str)], options: &Options) -> Result<Imported, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let imported = import(folder.path().join(files[0].0), options)?;
    assert_eq!(Scene::from_toml(&imported.scene.to_toml()).unwrap(), imported.scene);
    Ok(imported)
}

/// A map of 3 × 2 tiles of 16 px that holds `content`.
fn tmx(content: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
{content}
</map>"#
    )
}

const TILESET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
    <image source="missing.png"/></tileset>"#;

fn layer(name: &str, csv: &str) -> String {
    format!(
        r#"<layer name="{name}" width="3" height="2"><data encoding="csv">{csv}</data></layer>"#
    )
}

fn ground() -> String {
    [TILESET, &layer("Ground", "0,0,0,1,1,1")].concat()
}

fn text_properties(properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    format!("<properties>{}</properties>", String::from_iter(properties.iter().map(property)))
}

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

fn map_with(parts: &[&str], options: &Options) -> Result<Imported, Error> {
    open(&[("map.tmx", &tmx(&parts.concat()))], options)
}

fn map(parts: &[&str]) -> Scene {
    map_with(parts, &Options::default()).unwrap().scene
}

/// The note that has `words`.
#[track_caller]
fn note<'a>(level: &'a Imported, words: &str) -> &'a str {
    let found = level.report.notes.iter().find(|note| note.contains(words));
    found.unwrap_or_else(|| panic!("no note has `{words}`:\n{}", level.report))
}

/// The first flags that the note with `words` offers, as options.
#[track_caller]
fn remedy(level: &Imported, words: &str) -> Options {
    let (_, flags) = note(level, words).split_once("to change that, add --").unwrap();
    let mut options = Options::default();
    for flag in flags.split(" or ").next().unwrap().split(" --") {
        let (name, value) = flag.split_once(' ').unwrap();
        let value = value.trim_matches('\'').replace(r"'\''", "'");
        match name {
            "solid" => options.solid.push(value.parse().unwrap()),
            "one-way" => options.one_way.push(value.parse().unwrap()),
            "skip" => options.skip.push(value.parse().unwrap()),
            "speed-unit" => options.speed_unit = value.parse().ok(),
            _ => panic!("--{flag}"),
        }
    }
    options
}

fn zones(zones: &[ZoneDef]) -> Vec<[f32; 4]> {
    zones.iter().map(|&ZoneDef { rect: Rect { x, y, w, h }, .. }| [x, y, w, h]).collect()
}

fn neighbours(room: &Room) -> Vec<(&str, RoomSide, Rect)> {
    room.neighbours.iter().map(|it| (&*it.name, it.side, it.rect)).collect()
}

/// The tile map, with `|` between its rows.
fn rows(scene: &Scene) -> String {
    let tiles = scene.tiles.as_ref().unwrap();
    let row = |cells: &[surefoot_scene::Tile]| cells.iter().map(|tile| tile.symbol()).collect();
    tiles.cells.chunks(tiles.columns).map(row).collect::<Vec<String>>().join("|")
}

fn corners(outline: &Outline) -> Vec<[f32; 2]> {
    match *outline {
        Outline::Rect(Rect { x, y, w, h }) => vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]],
        Outline::Polygon(ref corners) => corners.iter().map(|&Vec2 { x, y }| [x, y]).collect(),
        _ => unreachable!(),
    }
}

/// The corners of each solid, sorted.
fn solids(scene: &Scene) -> Vec<Vec<[f32; 2]>> {
    scene.solids.iter().map(|solid| sorted(corners(&solid.outline))).collect()
}

fn sorted(mut corners: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    corners
}

fn rect(rect: [f32; 4]) -> Vec<[f32; 2]> {
    sorted(corners(&rect.into()))
}
