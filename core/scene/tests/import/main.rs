//! Imports small levels, written out here, and checks where their geometry ends up.

#![cfg(feature = "import")]

mod conventions;
mod ldtk;
mod shapes;
mod tiled;

use surefoot::{Outline, Rect, Vec2};
use surefoot_scene::import::{Imported, Options, import};
use surefoot_scene::{Error, Scene};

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

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

fn map_with(parts: &[&str], options: &Options) -> Result<Imported, Error> {
    open(&[("map.tmx", &tmx(&parts.concat()))], options)
}

fn map(parts: &[&str]) -> Scene {
    map_with(parts, &Options::default()).unwrap().scene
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
