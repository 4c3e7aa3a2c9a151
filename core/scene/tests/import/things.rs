//! What a level holds for the game reaches the host.

use std::io;
use std::path::{Path, PathBuf};

use surefoot::ObstacleKind;
use surefoot_scene::import::import_from;
use surefoot_scene::{EditorId, Level, Players, Property, ThingShape};

use super::*;

/// The properties of a thing that is written as in a scene.
fn written(properties: &str) -> surefoot_scene::Properties {
    let text = format!("[[thing]]\npoint = [0, 0]\nproperties = {{ {properties} }}");
    Scene::from_toml(&text).unwrap().things.remove(0).properties
}

#[test]
fn every_object_is_a_thing_with_its_shape() {
    let all = r#"<object id="4" type="Mob" name="Bob" x="1" y="2" width="3" height="4"/>
        <object x="5" y="6"><point/></object>
        <object x="10"><polygon points="0,0 9,0 3,3 0,9"/></object>
        <object y="10"><polyline points="0,0 9,1"/></object>
        <object x="8" y="8" width="4" height="2" rotation="90"/>
        <object gid="3" x="16" y="16"/>
        <object width="9" height="9"><text>Go "left"</text></object>"#;
    let group = format!(r#"<group name="World" offsetx="100">{}</group>"#, objects("Things", all));
    let things = map(&[&ground(), &group]).things;
    let points = |points: &[[f32; 2]]| points.iter().map(|&point| point.into()).collect();
    assert_eq!(
        Vec::from_iter(things.iter().map(|thing| thing.shape.clone())),
        [
            ThingShape::Rect([101.0, 2.0, 3.0, 4.0].into()),
            ThingShape::Point([105.0, 6.0].into()),
            ThingShape::Polygon(points(&[[110.0, 0.0], [119.0, 0.0], [113.0, 3.0], [110.0, 9.0]])),
            ThingShape::Polyline(points(&[[100.0, 10.0], [109.0, 11.0]])),
            ThingShape::Rect([106.0, 8.0, 2.0, 4.0].into()),
            ThingShape::Rect([116.0, 0.0, 16.0, 16.0].into()),
            ThingShape::Rect([100.0, 0.0, 9.0, 9.0].into()),
        ]
    );
    let bob = &things[0];
    assert_eq!([&bob.class, &bob.name, &bob.layer], ["Mob", "Bob", "World/Things"]);
    assert_eq!((&bob.id, things[5].tile), (&Some(EditorId::Number(4)), Some(2)));
    assert_eq!(things[6].properties, written(r#"text = 'Go "left"'"#));
}

#[test]
fn tiled_properties_keep_their_types_in_both_formats() {
    let project = r#"{"propertyTypes": [
        {"name": "Mob", "members": [{"name": "hp", "type": "int", "value": 1},
            {"name": "armour", "type": "int", "value": 7}]},
        {"name": "Loot", "members": [{"name": "odds", "type": "float", "value": 1},
            {"name": "from", "type": "object", "value": 0}]}]}"#;
    let xml = r#"<object id="1" type="Mob"><properties>
        <property name="hp" type="int" value="3"/><property name="pace" type="float" value="2"/>
        <property name="angry" type="bool" value="true"/><property name="code" value="007"/>
        <property name="says">two
lines</property><property name="nobody" type="object" value="0"/>
        <property name="loot" type="class" propertytype="Loot"><properties>
            <property name="from" type="object" value="2"/></properties></property>
        <property name="list" type="list"><item type="int" value="1"/>
            <item type="list"><item type="object" value="9"/></item></property>
        </properties></object><object id="2"/>"#;
    let json = r#"{"tilewidth": 16, "tileheight": 16, "layers": [{"name": "Things", "objects": [
        {"id": 1, "type": "Mob", "properties": [
        {"name": "hp", "type": "int", "value": 3}, {"name": "pace", "type": "float", "value": 2},
        {"name": "angry", "type": "bool", "value": true}, {"name": "code", "value": "007"},
        {"name": "says", "value": "two\nlines"}, {"name": "nobody", "type": "object", "value": 0},
        {"name": "loot", "type": "class", "propertytype": "Loot", "value": {"from": 2}},
        {"name": "list", "type": "list", "value": [{"type": "int", "value": 1},
            {"type": "list", "value": [{"type": "object", "value": 9}]}]}]},
        {"id": 2}, {"type": "Wall", "width": 16, "height": 16}]}]}"#;
    let expected = written(
        r#"hp = 3, armour = 7, pace = 2.0, angry = true, code = "007", says = "two\nlines",
        loot = { odds = 1.0, from = { ref = 2, tag = 2 } }, list = [1, [{ ref = 9 }]]"#,
    );
    let xml = tmx(&[ground(), objects("Things", xml)].concat());
    for map in [("maps/a.tmx", &*xml), ("maps/a.tmj", json)] {
        let level = open(&[map, ("game.tiled-project", project)], &Options::default()).unwrap();
        assert_eq!(level.scene.things[0].properties, expected, "{}", map.0);
    }
}

#[test]
fn an_object_inherits_from_its_template_then_its_tile_then_its_class() {
    let set = |names: &str, value| {
        text_properties(&Vec::from_iter(names.split(' ').map(|name| (name, value))))
    };
    let types = r#"<objecttypes><objecttype name="Bat"><property name="c" default="class"/>
        <property name="d" default="class"/></objecttype></objecttypes>"#;
    let tileset =
        format!(r#"<tileset><tile id="0" type="Bat">{}</tile></tileset>"#, set("b c", "tile"));
    let template = format!(
        r#"<template><tileset firstgid="1" source="bat.tsx"/><object gid="1">{}</object></template>"#,
        set("a b", "template")
    );
    let object = format!(r#"<object template="bat.tx">{}</object>"#, set("a", "own"));
    let text = tmx(&[ground(), objects("Things", &object)].concat());
    let files = [
        ("a.tmx", &*text),
        ("bat.tx", &template),
        ("bat.tsx", &tileset),
        ("objecttypes.xml", types),
    ];
    let bat = open(&files, &Options::default()).unwrap().scene.things.remove(0);
    assert_eq!(bat.class, "Bat");
    assert_eq!(bat.properties, written("a = 'own', b = 'template', c = 'tile', d = 'class'"));
}

#[test]
fn tiles_with_a_class_or_properties_are_one_thing_for_each_kind() {
    let value = text_properties(&[("value", "5")]);
    let tileset =
        format!(r#"<tileset firstgid="1"><tile id="1" type="Coin">{value}</tile></tileset>"#);
    let scene = map(&[&tileset, &layer("Ground", "0,0,0,1,1,1"), &layer("Items", "2,2,1,0,0,2")]);
    let [coins] = &scene.things[..] else { panic!("{:?}", scene.things) };
    assert_eq!((&*coins.class, coins.tile), ("Coin", Some(1)));
    assert_eq!(coins.properties["value"], Property::Text("5".into()));
    let cells = coins.cells.as_ref().unwrap().iter().map(|cell| [cell.x, cell.y]);
    assert_eq!(Vec::from_iter(cells), [[0.0, 0.0], [16.0, 0.0], [32.0, 16.0]]);
}

/// Gives `files`, and notes each path that is asked for.
fn memory<'a>(
    files: &'a [(&str, &str)],
    asked: &'a mut Vec<PathBuf>,
) -> impl FnMut(&Path) -> io::Result<Vec<u8>> {
    |path| {
        asked.push(path.to_owned());
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

#[test]
fn a_level_from_memory_is_the_same_as_from_disk() {
    let text = tmx(&[
        r#"<tileset firstgid="1" source="../art/./a.tsx"/>"#,
        &layer("Ground", "2,0,0,1,1,1"),
    ]
    .concat());
    let files = [
        ("maps/a.tmx", &*text),
        ("art/a.tsx", r#"<tileset><tile id="1" type="Ladder"/></tileset>"#),
    ];
    let (options, mut asked) = (Options::default(), Vec::new());
    let scene = import_from("maps/a.tmx", &options, memory(&files, &mut asked)).unwrap().scene;
    assert_eq!(scene, open(&files, &options).unwrap().scene);
    assert_eq!(scene.ladders.len(), 1);
    assert_eq!(asked, ["maps/a.tmx", "art/a.tsx"].map(PathBuf::from));
    let error = import_from("maps/b.tmx", &options, memory(&files, &mut asked)).unwrap_err();
    assert!(error.to_string().starts_with("maps/b.tmx: cannot read the file"), "{error}");
}

#[test]
fn one_call_gives_the_world_and_the_handles_of_each_thing() {
    let all = r#"<object type="Player" x="4" y="16"/><object type="Coin"/>
        <object type="Wall" y="-40"><polygon points="0,0 9,0 3,3 0,9"/></object>
        <object type="Spikes" x="16" y="12" width="8" height="4"/>
        <object type="Crate" x="32" y="8" width="8" height="8"/>
        <object type="Lift" y="-20" width="8" height="2"/>"#;
    let text = tmx(&[ground(), objects("Things", all)].concat());
    let scene = open(&[("a.tmx", &text)], &Options::default()).unwrap().scene.to_toml();
    let (files, options) = ([("a.tmx", &*text), ("a.toml", &*scene)], Options::default());
    for (name, players, count) in [("a.tmx", Players::Included, 1), ("a.toml", Players::Omitted, 0)]
    {
        let mut level =
            Level::open_from(name, &options, players, memory(&files, &mut Vec::new())).unwrap();
        let became = level.things().map(|(_, handles)| {
            (Vec::from_iter(handles.obstacles.iter().map(|id| id.kind())), handles.players.len())
        });
        use ObstacleKind::{Crate, Platform, Sensor, Solid};
        let kinds = [vec![], vec![], vec![Solid, Solid], vec![Sensor], vec![Crate], vec![Platform]];
        assert_eq!(
            Vec::from_iter(became),
            Vec::from_iter(kinds.into_iter().zip([count, 0, 0, 0, 0, 0]))
        );
        let spikes = level.world.obstacles().find(|it| it.id.kind() == Sensor).unwrap();
        assert_eq!(level.thing(spikes.tag).unwrap().class, "Spikes");
        assert_eq!(level.world.tile_map(level.tiles.unwrap()).unwrap().columns, 3);
        assert_eq!(level.world.player_count(), count);
        let hero = level.world.add_player(&level.hero().unwrap()).unwrap();
        assert_eq!(level.world.player(hero).unwrap().position, Vec2::ZERO);
    }
}
