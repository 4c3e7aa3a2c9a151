//! The files in `levels`. Each is a small case of a mistake that is easy to make with real ones.

use surefoot::{Motion, PathMode};
use surefoot_scene::import::SpeedUnit;

use super::*;

const EMPTY: &str = "........";
const FLOOR: &str = "########";

fn level_with(name: &str, options: &Options) -> Imported {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/import/levels");
    import(format!("{folder}/{name}"), options).unwrap()
}

fn level(name: &str) -> Imported {
    level_with(name, &Options::default())
}

/// A tile map of 8 × 6 with a floor, and `cells` in one other row.
fn above_floor(row: usize, cells: &str) -> String {
    let mut rows = [EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, FLOOR];
    rows[row] = cells;
    rows.join("|")
}

#[test]
fn thin_platforms_beside_other_ground_are_one_way_until_a_flag_says_otherwise() {
    for (name, cells) in [
        ("platforms-beside-terrain.tmx", "..----.."),
        ("platforms-beside-collision.tmx", "..--...."),
    ] {
        let guessed = level(name);
        assert_eq!(rows(&guessed.scene), above_floor(2, cells));
        let solid = level_with(name, &remedy(&guessed, "solid in some games")).scene;
        assert_eq!(rows(&solid), above_floor(2, &cells.replace('-', "#")));
    }
}

#[test]
fn an_exit_in_a_collision_layer_is_no_wall() {
    let guessed = level("exit-in-collision.tmx");
    assert_eq!(solids(&guessed.scene), [rect([0.0, 80.0, 128.0, 16.0])]);
    let options = remedy(&guessed, "(exit)");
    assert_eq!(level_with("exit-in-collision.tmx", &options).scene.solids.len(), 2);
}

#[test]
fn a_high_speed_is_in_pixels_a_second() {
    let motion = |speed| Motion::path([[96.0, 32.0]], speed, PathMode::PingPong);
    let guessed = level("speed-per-second.tmx");
    assert_eq!(guessed.scene.platforms[0].def.motion, motion(40.0 / 60.0));
    let options = remedy(&guessed, "px a second");
    assert_eq!(options.speed_unit, Some(SpeedUnit::Tick));
    let scene = level_with("speed-per-second.tmx", &options).scene;
    assert_eq!(scene.platforms[0].def.motion, motion(40.0));
}

#[test]
fn a_missing_tileset_or_template_gets_a_note() {
    let without_tileset = level("missing-art-tileset.tmx");
    assert_eq!(solids(&without_tileset.scene), [rect([0.0, 80.0, 128.0, 16.0])]);
    note(&without_tileset, "not-shipped.tsx: cannot read");
    let without_template = level("missing-template.tmx");
    assert_eq!(rows(&without_template.scene), above_floor(0, EMPTY));
    note(&without_template, "gone.tx: cannot read");
}

#[test]
fn a_property_outranks_the_name_of_a_layer() {
    let scene = level("property-loses-to-layer-name.tmx").scene;
    assert_eq!(rows(&scene), above_floor(3, "...#...."));
    assert_eq!(solids(&scene), [rect([96.0, 48.0, 16.0, 16.0])]);
}

#[test]
fn a_class_gives_its_members_from_the_project() {
    let scene = level("class-default/level.tmx").scene;
    assert_eq!(Vec::from_iter(scene.solids.iter().map(|it| it.surface.one_way)), [false, true]);
}

#[test]
fn the_path_of_a_resizable_entity_starts_at_its_middle() {
    let def = level("resizable-lift.ldtk").scene.platforms.remove(0).def;
    assert_eq!(def.outline, [32.0, 64.0, 48.0, 16.0].into());
    assert_eq!(def.motion, Motion::path([[32.0, 16.0]], 1.0, PathMode::PingPong));
}

#[test]
fn a_tile_has_the_size_of_its_tileset() {
    assert_eq!(solids(&level("big-tiles.ldtk").scene), [rect([0.0, 64.0, 128.0, 32.0])]);
}

#[test]
fn a_direction_in_a_name_does_not_hide_its_meaning() {
    let scene = level("value-with-direction.ldtk").scene;
    assert_eq!(rows(&scene), above_floor(2, "..--...."));
    assert_eq!(zones(&scene.sensors), [[80.0, 64.0, 16.0, 16.0], [96.0, 64.0, 16.0, 16.0]]);
}

#[test]
fn collision_tiles_that_cover_no_ground_add_to_it() {
    let guessed = level("patch-hides-the-ground.tmx");
    assert_eq!(rows(&guessed.scene), "......|..##..|......|######");
    let options = remedy(&guessed, "covers too little");
    let scene = level_with("patch-hides-the-ground.tmx", &options).scene;
    assert_eq!(rows(&scene), "......|..##..|......|......");
}

#[test]
fn a_hazard_is_a_sensor() {
    let scene = level("hazard-property.tmx").scene;
    assert_eq!(rows(&scene), above_floor(0, EMPTY));
    assert_eq!(zones(&scene.sensors), [[48.0, 64.0, 16.0, 16.0]]);
}

#[test]
fn a_list_of_objects_is_a_path() {
    let path = Motion::path([[16.0, 12.0], [80.0, 12.0]], 1.0, PathMode::PingPong);
    assert_eq!(level("list-of-waypoints.tmx").scene.platforms[0].def.motion, path);
}

#[test]
fn a_slope_with_no_shape_is_a_block_and_says_so() {
    let level = level("slope-values.ldtk");
    assert_eq!(rows(&level.scene), above_floor(4, "...#...."));
    assert!(note(&level, "slope_right").contains("taken as a full block"));
}

#[test]
fn a_level_file_finds_a_project_that_is_saved_as_json() {
    let scene = level("json-project/game/L.ldtkl").scene;
    assert_eq!(rows(&scene), above_floor(0, EMPTY));
    assert_eq!(zones(&scene.ladders), [[80.0, 64.0, 16.0, 16.0]]);
}

#[test]
fn values_that_are_typed_as_text_are_read() {
    let def = level("decimal-comma.tmx").scene.platforms.remove(0).def;
    assert_eq!(def.motion, Motion::path([[40.0, -80.0]], 0.5, PathMode::Once));
    assert!(def.surface.one_way);
}
