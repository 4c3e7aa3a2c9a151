//! LDtk projects.

use surefoot::{Motion, PathMode};
use surefoot_scene::Property;
use surefoot_scene::import::Levels;

use super::*;

const PLAYER: &str =
    r#"{"__identifier":"Player","__pivot":[0.5,1],"px":[24,16],"width":10,"height":14}"#;

pub fn level(name: &str, world_x: i32, cells: &str, entities: &str) -> String {
    let layer = |name: &str, kind: &str, rest: String| {
        format!(
            r#"{{"__identifier":"{name}","__type":"{kind}","__cWid":3,"__cHei":2,"__gridSize":16,{rest}}}"#
        )
    };
    let layers = [
        layer("Things", "Entities", format!(r#""entityInstances":[{entities}]"#)),
        layer("Walls", "AutoLayer", r#""autoLayerTiles":[{"px":[0,0],"t":4}]"#.into()),
        layer("Grid", "IntGrid", format!(r#""layerDefUid":7,{cells}"#)),
    ];
    let layers = layers.join(",");
    format!(
        r#"{{"identifier":"{name}","worldX":{world_x},"worldY":0,"pxWid":48,"pxHei":32,"layerInstances":[{layers}]}}"#
    )
}

pub fn project(layout: &str, levels: &[String]) -> String {
    let values = r#"[{"value":3,"identifier":"moss","groupUid":1},{"value":1,"identifier":"walls"},
        {"value":2,"identifier":"ladder"},{"value":4,"identifier":"water"},{"value":5,"identifier":"platform"}]"#;
    format!(
        r#"{{"defs":{{"layers":[{{"uid":7,"intGridValues":{values},
        "intGridValuesGroups":[{{"uid":1,"identifier":"Solid"}}]}}]}},
        "worldLayout":"{layout}","levels":[{}]}}"#,
        levels.join(",")
    )
}

fn two_levels(layout: &str) -> String {
    let attic = level("Attic", 64, r#""intGridCsv":[0,0,0,1,0,0]"#, "");
    project(layout, &[attic, level("Hall", 0, r#""intGridCsv":[5,0,2,1,3,4]"#, PLAYER)])
}

pub fn take(text: &str, levels: Levels) -> Result<Imported, Error> {
    let mut options = Options::default();
    options.levels = levels;
    open(&[("game.ldtk", text)], &options)
}

#[test]
fn values_go_by_their_names_in_the_level_with_the_player() {
    let Imported { scene, report, .. } = take(&two_levels("Free"), Levels::Start).unwrap();
    assert_eq!(rows(&scene), "-..|##.");
    assert_eq!(zones(&scene.ladders), [[32.0, 0.0, 16.0, 16.0]]);
    assert_eq!(
        (scene.players[0].position, scene.players[0].size),
        ([19.0, 2.0].into(), [10.0, 14.0].into())
    );
    assert_eq!([&report.picked[0], &report.skipped[0]], ["level `Hall`", "level `Attic`"]);
}

#[test]
fn a_named_level_starts_at_the_origin_and_a_wrong_name_lists_the_levels() {
    let scene = take(&two_levels("Free"), Levels::Named("attic".into())).unwrap().scene;
    assert_eq!((rows(&scene), scene.tiles.unwrap().origin), ("...|#..".into(), Vec2::ZERO));
    let message =
        take(&two_levels("Free"), Levels::Named("Cellar".into())).unwrap_err().to_string();
    assert!(message.ends_with("no level `Cellar`; its levels are `Attic`, `Hall`"), "{message}");
}

#[test]
fn all_levels_lie_as_the_layout_says() {
    for (layout, expected) in [
        ("GridVania", "-......|##..#.."),
        ("LinearHorizontal", "...-..|#..##."),
        ("LinearVertical", "...|#..|-..|##."),
    ] {
        assert_eq!(rows(&take(&two_levels(layout), Levels::All).unwrap().scene), expected);
    }
}

#[test]
fn levels_may_be_in_several_worlds() {
    let world = |name, cells| {
        format!(r#"{{"identifier":"{name}","levels":[{}]}}"#, level("One", 0, cells, ""))
    };
    let worlds = [
        world("Sea", r#""intGridCsv":[0,0,0,1,0,0]"#),
        world("Sky", r#""intGridCsv":[0,0,0,0,0,1]"#),
    ];
    let text = project("", &[])
        .replace(r#""levels":[]"#, &format!(r#""levels":[],"worlds":[{}]"#, worlds.join(",")));
    assert_eq!(rows(&take(&text, Levels::Named("Sky/One".into())).unwrap().scene), "...|..#");
}

#[test]
fn a_level_file_opens_through_its_project_or_by_itself() {
    let stub = r#"{"identifier":"Hall","pxWid":48,"pxHei":32,"layerInstances":null,"externalRelPath":"game/Hall.ldtkl"}"#;
    let (text, hall) =
        (project("Free", &[stub.into()]), level("Hall", 0, r#""intGridCsv":[0,0,0,1,4,3]"#, ""));
    let mut files = [("game.ldtk", &*text), ("game/Hall.ldtkl", &*hall)];
    for _ in 0..2 {
        assert_eq!(rows(&open(&files, &Options::default()).unwrap().scene), "...|#.#");
        files.reverse();
    }
    let message = open(&files[..1], &Options::default()).unwrap_err().to_string();
    assert!(message.contains("its level file") && message.contains("Hall.ldtkl"), "{message}");
}

#[test]
fn an_old_intgrid_counts_from_zero_and_a_layer_has_an_offset() {
    let cells = r#""__pxTotalOffsetX":5,"__pxTotalOffsetY":-3,"intGrid":[{"coordId":4,"v":0}]"#;
    let scene = take(&project("Free", &[level("Old", 0, cells, "")]), Levels::Start).unwrap().scene;
    assert_eq!((rows(&scene), scene.tiles.unwrap().origin), ("#".into(), Vec2::new(21.0, 13.0)));
}

#[test]
fn an_entity_moves_through_the_cells_of_its_path() {
    let lift = r#"{"__identifier":"Platform","__grid":[1,0],"px":[18,2],"width":32,"height":8,"fieldInstances":
        [{"__identifier":"Path","__value":[{"cx":1,"cy":-4},{"cx":3,"cy":-4}]},{"__identifier":"speed","__value":0.5}]}"#;
    let text = project("Free", &[level("Hall", 0, r#""intGridCsv":[0,0,0,1,1,1]"#, lift)]);
    let def = take(&text, Levels::Start).unwrap().scene.platforms.remove(0).def;
    assert_eq!(def.outline, [18.0, 2.0, 32.0, 8.0].into());
    assert_eq!(def.motion, Motion::path([[18.0, -62.0], [50.0, -62.0]], 0.5, PathMode::PingPong));
}

#[test]
fn all_levels_have_the_same_hero_and_tuning_and_know_their_neighbours() {
    let text = two_levels("Free").replace(r#""worldX":64"#, r#""worldX":48"#);
    let [hall, attic] =
        ["Hall", "Attic"].map(|name| take(&text, Levels::Named(name.into())).unwrap().scene);
    assert_eq!((attic.players[0].size, attic.tuning), (hall.players[0].size, hall.tuning));
    assert_eq!(attic.rooms[0].place, Vec2::new(48.0, 0.0));
    assert_eq!(
        neighbours(&hall.rooms[0]),
        [("Attic", RoomSide::Right, [48.0, 0.0, 48.0, 32.0].into())]
    );
    assert_eq!(
        neighbours(&attic.rooms[0]),
        [("Hall", RoomSide::Left, [-48.0, 0.0, 48.0, 32.0].into())]
    );
}

#[test]
fn an_entity_keeps_its_fields_and_a_reference_may_lead_to_another_level() {
    let switch = r#"{"__identifier":"Switch","iid":"s","__tags":["Wired"],"px":[0,0],"width":8,"height":8,
        "fieldInstances":[{"__identifier":"delay","__type":"Float","__value":2},
        {"__identifier":"hint","__value":null},{"__identifier":"at","__value":{"cx":2,"cy":1}},
        {"__identifier":"opens","__value":[{"entityIid":"d","levelIid":"two"}]}]}"#;
    let door = r#"{"__identifier":"Door","iid":"d","px":[0,0],"width":8,"height":8}"#;
    let floor = r#""intGridCsv":[0,0,0,1,1,1]"#;
    let other = level("Two", 48, floor, door).replace(r#""worldY""#, r#""iid":"two","worldY""#);
    let text = project("Free", &[level("One", 0, floor, switch), other]);
    for (levels, is_in_scene) in [(Levels::Start, false), (Levels::All, true)] {
        let things = take(&text, levels).unwrap().scene.things;
        let (switch, fields) = (&things[0], &things[0].properties);
        assert_eq!((&*switch.class, &*switch.groups[0]), ("Switch", "Wired"));
        assert_eq!(Vec::from_iter(fields.keys()), ["at", "delay", "opens"]);
        assert_eq!(fields["delay"], Property::Float(2.0));
        assert_eq!(fields["at"].as_point(), Some(Vec2::new(32.0, 16.0)));
        let opens = fields["opens"].as_list().unwrap()[0].as_reference().unwrap();
        let door = things.iter().find(|thing| thing.tag == opens.tag).map(|thing| &*thing.class);
        assert_eq!((&*opens.room, door), ("Two", is_in_scene.then_some("Door")));
    }
}
