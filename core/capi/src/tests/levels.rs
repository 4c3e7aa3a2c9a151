//! Opening levels, and reading what they hold. `examples/level` does so from C.

use std::ffi::c_void;
use std::ptr::null;

use super::*;
use crate::levels::def::*;
use crate::levels::properties::*;
use crate::levels::things::*;
use crate::levels::*;
use crate::obstacles::*;
use crate::players::*;

const FILES: [(&CStr, &str); 4] = [
    (
        c"a.toml",
        r#"solid = [{ rect = [0, 16, 32, 8], tag = 7 }]
        [[thing]]
        class = "Door"
        groups = ["Wooden"]
        id = 12
        tag = 7
        polyline = [[1, 2], [5, 4]]
        properties = { open = true, at = [3, 4.5], lock = { key = "red" }, to = { ref = "x", tag = 9, room = "B" } }"#,
    ),
    (c"maps/w.world", r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "../b.tmx", "x": 32}]}"#),
    (c"maps/a.tmx", MAP),
    (c"b.tmx", MAP),
];

const MAP: &str = r#"<map width="2" height="2" tilewidth="16" tileheight="16"><tileset firstgid="1"/>
    <layer name="Ground"><data encoding="csv">0,2,1,1</data></layer></map>"#;

unsafe extern "C" fn read_file(
    _: *mut c_void,
    path: *const c_char,
    bytes: *mut *const c_void,
    size: *mut usize,
) -> SfBool {
    let found = FILES.iter().find(|(name, _)| *name == unsafe { CStr::from_ptr(path) });
    found.inspect(|(_, text)| unsafe { (*bytes, *size) = (text.as_ptr().cast(), text.len()) });
    found.is_some().into()
}

fn from_memory() -> SfLevelDef {
    SfLevelDef { read_file: Some(read_file), ..defaults(sf_level_def_init) }
}

fn open(path: &CStr, def: SfLevelDef) -> (Box<SfLevel>, Box<SfWorld>) {
    let mut world = MaybeUninit::uninit();
    let level = got(|out| unsafe { sf_level_open(path.as_ptr(), &def, out, Some(&mut world)) });
    unsafe { (Box::from_raw(level), Box::from_raw(world.assume_init())) }
}

fn array<'a, T>(items: *const T, count: usize) -> &'a [T] {
    unsafe { crate::memory::slice("items", items, count) }.ok().unwrap()
}

#[test]
fn a_thing_has_its_names_shape_properties_and_handles() {
    let (level, world) = open(c"a.toml", from_memory());
    let door: SfThing =
        sized(|out, size| unsafe { sf_level_find_thing(Some(&level), 7, out, size) });
    let group = array(door.groups, door.group_count)[0];
    assert_eq!(
        [door.class_name, door.name, door.id, group].map(text),
        ["Door", "", "12", "Wooden"]
    );
    assert_eq!((door.shape, door.tile), (SfThingShape::Polyline as u32, -1));
    assert_eq!(array(door.points, door.point_count), [vec2(1.0, 2.0), vec2(5.0, 4.0)]);
    let &[solid] = array(door.obstacles, door.obstacle_count) else { panic!("{door:?}") };
    let solid: SfObstacle =
        sized(|out, size| unsafe { sf_get_obstacle(Some(&world), solid, out, size) });
    assert_eq!(solid.tag, 7);

    let find = |name: &CStr| unsafe {
        sf_find_property(door.properties, door.property_count, name.as_ptr()).as_ref()
    };
    let [open, at, lock, to] = [c"open", c"at", c"lock", c"to"].map(|name| find(name).unwrap());
    assert!(find(c"Open").is_none());
    assert_eq!([open, at, lock, to].map(|it| it.kind), [0, 4, 5, 6]);
    assert_eq!(open.integer, 1);
    let numbers =
        array(sf_property_items(Some(at)), at.item_count).iter().map(|it| (it.kind, it.number));
    assert_eq!(Vec::from_iter(numbers), [(1, 3.0), (2, 4.5)]);
    let key = array(sf_property_items(Some(lock)), lock.item_count)[0];
    assert_eq!([key.name, key.text, to.text, to.room].map(text), ["key", "red", "x", "B"]);
    assert_eq!(to.tag, 9);

    let (mut thing, mut hero) = (door, SfPlayerDef::default());
    let status = unsafe { sf_level_find_thing(Some(&level), 9, &mut thing, size_of::<SfThing>()) };
    fails(status, SfStatus::NotFound, "no thing has the tag 9");
    let status = unsafe { sf_level_get_hero(Some(&level), &mut hero, size_of::<SfPlayerDef>()) };
    fails(status, SfStatus::NotFound, "the level has no player");
}

#[test]
fn a_room_opens_by_name_with_chosen_layers_and_without_its_player() {
    let sensor = SfLayerChoice { role: SfLayerRole::Sensor as u32, layer: c"Ground=1".as_ptr() };
    let mut def = SfLevelDef { players: 0, room: c"b".as_ptr(), ..from_memory() };
    (def.layers, def.layer_count, def.player_size) = (&sensor, 1, vec2(6.0, 12.0));
    let (level, mut world) = open(c"maps/w.world", def);
    let info: SfLevelInfo =
        sized(|out, size| unsafe { sf_level_get_info(Some(&level), out, size) });
    assert_eq!(info.player_count, 0);
    assert!(text(info.report).contains("sensor: 1 tile (id 1) of `Ground`"));

    let mut count = MaybeUninit::uninit();
    let tiles: SfThing = sized(|out, size| unsafe {
        sf_level_get_things(Some(&level), out, size, 1, Some(&mut count))
    });
    assert_eq!(array(tiles.runs, tiles.run_count), [rect(16.0, 0.0, 16.0, 16.0)]);
    let room: SfRoom = sized(|out, size| unsafe {
        sf_level_get_rooms(Some(&level), out, size, 1, Some(&mut count))
    });
    let [left] = array(room.neighbours, room.neighbour_count) else { panic!("{room:?}") };
    assert_eq!((text(left.name), left.side), ("a".into(), SfRoomSide::Left as u32));
    assert_eq!((room.place, left.rect), (vec2(32.0, 0.0), rect(-32.0, 0.0, 32.0, 32.0)));

    let hero = sized(|out, size| unsafe { sf_level_get_hero(Some(&level), out, size) });
    drop(level);
    let hero = got(|out| unsafe { sf_add_player(Some(&mut world), &hero, out) });
    let hero: SfPlayer = sized(|out, size| unsafe { sf_get_player(Some(&world), hero, out, size) });
    assert_eq!((hero.size, hero.tuning), (vec2(6.0, 12.0), info.tuning));
}

#[test]
fn each_refusal_names_its_cause() {
    let open = |path: *const c_char, def: SfLevelDef| unsafe {
        sf_level_open(
            path,
            &def,
            Some(&mut MaybeUninit::uninit()),
            Some(&mut MaybeUninit::uninit()),
        )
    };
    let with = |role, layer: &CStr| {
        let choice = SfLayerChoice { role, layer: layer.as_ptr() };
        open(c"b.tmx".as_ptr(), SfLevelDef { layers: &choice, layer_count: 1, ..from_memory() })
    };
    fails(open(null(), from_memory()), SfStatus::NullPointer, "path is NULL");
    let message = r#"path is "\xff", which is not UTF-8"#;
    fails(open(c"\xff".as_ptr(), from_memory()), SfStatus::OutOfRange, message);
    let message = "c.tmx: cannot read the file: read_file lacks it";
    fails(open(c"c.tmx".as_ptr(), from_memory()), SfStatus::BadLevel, message);
    fails(with(5, c"Ground"), SfStatus::OutOfRange, "role is 5, but must be from 0 to 4");
    let message = "b.tmx: it has no layer `Sky`. Its layers are:\n  `Ground`: 3 tiles (id 0, 1)";
    fails(with(0, c"Sky"), SfStatus::BadLevel, message);

    // A message that is cut short is still UTF-8.
    for start in ["", "a"] {
        let long = std::ffi::CString::new(start.to_owned() + &"é".repeat(2000)).unwrap();
        assert_eq!(with(0, &long), SfStatus::BadLevel);
        assert!(text(sf_last_error()).ends_with('é'));
    }
}
