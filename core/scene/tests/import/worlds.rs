//! Tiled's `.world` files.

use surefoot_scene::import::Levels;

use super::*;

const LISTED: &str = r#"{"type": "world", "maps": [{"fileName": "r0_0.tmx", "x": 0, "y": 100},
    {"fileName": "r1_0.tmx", "x": 48, "y": 100}, {"fileName": "r0_1.tmx", "x": 0, "y": 132}]}"#;
const PATTERN: &str = r#"{"patterns": [{"regexp": "r(\\d+)_(\\d+)\\.tmx", "multiplierX": 48,
    "multiplierY": 32, "offsetY": 100}]}"#;

fn take(world: &str, levels: Levels) -> Result<Imported, Error> {
    let link = r#"<properties><property name="to" type="object" value="1"/></properties>"#;
    let hero =
        format!(r#"<object id="1" type="Player" y="-8" width="12" height="24">{link}</object>"#);
    let start = tmx(&[ground(), objects("Things", &hero)].concat());
    let ladder = format!(r#"<object id="1" type="Ladder" width="8" height="16">{link}</object>"#);
    let plain = tmx(&[ground(), objects("Things", &ladder)].concat());
    let mut options = Options::default();
    options.levels = levels;
    let maps = [("r0_0.tmx", &*plain), ("r1_0.tmx", &start), ("r0_1.tmx", &tmx(&ground()))];
    open(&[&[("game.world", world)], &maps[..]].concat(), &options)
}

#[test]
fn a_world_starts_in_the_map_with_the_player_and_knows_its_neighbours() {
    for world in [LISTED, PATTERN] {
        let level = take(world, Levels::Start).unwrap();
        note(&level, "this is a Tiled world of 3 maps");
        let [room] = &level.scene.rooms[..] else { panic!("{:?}", level.scene.rooms) };
        assert_eq!((&*room.name, room.place), ("r1_0", Vec2::new(48.0, 100.0)));
        assert_eq!(
            neighbours(room),
            [
                ("r0_0", RoomSide::Left, [-48.0, 0.0, 48.0, 32.0].into()),
                ("r0_1", RoomSide::Corner, [-48.0, 32.0, 48.0, 32.0].into()),
            ]
        );
    }
}

#[test]
fn all_maps_have_the_same_hero_and_tuning() {
    let start = take(LISTED, Levels::Start).unwrap();
    assert_eq!(start.levels, ["r0_0", "r1_0", "r0_1"]);
    assert!(start.scene.tuning.climb_speed.is_some());
    for name in start.levels {
        let scene = take(LISTED, Levels::Named(name)).unwrap().scene;
        assert_eq!(scene.players[0].size, Vec2::new(12.0, 24.0));
        assert_eq!(scene.tuning, start.scene.tuning);
    }
}

#[test]
fn with_all_maps_in_their_places_a_reference_stays_in_its_own() {
    let scene = take(LISTED, Levels::All).unwrap().scene;
    assert_eq!(rows(&scene), "......|######|......|###...");
    assert_eq!(scene.tiles.as_ref().unwrap().origin, Vec2::new(0.0, 100.0));
    let links = scene
        .things
        .iter()
        .map(|thing| (&*thing.room, thing.tag, thing.properties["to"].as_reference().unwrap().tag));
    assert_eq!(Vec::from_iter(links), [("r0_0", 1, 1), ("r1_0", 2, 2)]);
}

#[test]
fn a_pattern_that_matches_nothing_is_refused() {
    let message = take(&PATTERN.replace("tmx", "tmj"), Levels::Start).unwrap_err().to_string();
    assert!(message.ends_with("matches its patterns"), "{message}");
}

#[test]
fn a_missing_map_matters_only_when_it_is_taken() {
    let world = LISTED.replace("r0_1", "gone");
    note(&take(&world, Levels::Start).unwrap(), "level `gone`: it has no say in the hero");
    let message = take(&world, Levels::All).unwrap_err().to_string();
    assert!(message.contains("its map") && message.contains("gone.tmx"), "{message}");
}
