//! Properties that make platforms turn, objects parts, one-ways sided and players solid.

use surefoot::{Motion, ObstacleKind, PathMode, PlatformDef, Rotation, Side, Surface, World};
use surefoot_scene::import::Levels;
use surefoot_scene::{Level, Players};

use super::*;

/// A property whose value starts with `#` refers to an object.
fn properties(properties: &[(&str, &str)]) -> String {
    let property = |(name, value): &(&str, &str)| match value.strip_prefix('#') {
        Some(id) => format!(r#"<property name="{name}" type="object" value="{id}"/>"#),
        None => format!(r#"<property name="{name}" value="{value}"/>"#),
    };
    format!("<properties>{}</properties>", String::from_iter(properties.iter().map(property)))
}

fn object(id: u32, class: &str, [x, y, w, h]: [f32; 4], own: &[(&str, &str)]) -> String {
    let own = properties(own);
    format!(
        r#"<object id="{id}" type="{class}" x="{x}" y="{y}" width="{w}" height="{h}">{own}</object>"#
    )
}

fn polygon(id: u32, points: &str, own: &[(&str, &str)]) -> String {
    let own = properties(own);
    format!(
        r#"<object id="{id}" type="Wall" x="100" y="0">{own}<polygon points="{points}"/></object>"#
    )
}

const PLAYER: &str = r#"<object type="Player" x="8" y="16"/>"#;
const BAR: [f32; 4] = [100.0, 0.0, 40.0, 8.0];
const ELL: &str = "0,0 8,0 8,24 32,24 32,32 0,32";

fn level(all: &[String]) -> Imported {
    let floor = layer("Collision", "0,0,0,1,1,1");
    let things = objects("Things", &(all.concat() + PLAYER));
    map_with(&[TILESET, &floor, &things], &Options::default()).unwrap()
}

fn platforms(level: &Imported) -> Vec<&PlatformDef> {
    level.scene.platforms.iter().map(|platform| &platform.def).collect()
}

/// The tag of each platform, and the index of its parent.
fn family(level: &Imported) -> Vec<(u64, Option<usize>)> {
    platforms(level).iter().map(|def| (def.tag, def.parent.map(|id| id.index()))).collect()
}

fn world_after(level: &Imported, ticks: u32) -> World {
    let mut world = Level::new(level.scene.clone(), Players::Omitted).unwrap().world;
    (0..ticks).for_each(|_| world.step());
    world
}

/// The bounds of everything but the tile map, by tag.
fn bounds(world: &World) -> Vec<[f32; 4]> {
    let mut all =
        Vec::from_iter(world.obstacles().filter(|it| it.id.kind() != ObstacleKind::Tiles));
    all.sort_by_key(|it| it.tag);
    all.iter().map(|it| [it.rect.x, it.rect.y, it.rect.w, it.rect.h]).collect()
}

#[test]
fn ground_that_spins_or_swings_is_a_platform() {
    let swing = |ticks| Rotation::Swing { degrees: 30.0, ticks };
    for (own, rotation) in [
        (&[("spin", "-1,5")][..], Rotation::Spin(-1.5)),
        (&[("swing", "30"), ("swingTicks", "90")], swing(90)),
        (&[("Swing", "30, 60")], swing(60)),
        (&[("spin", "0"), ("swing", "[30,200]")], swing(200)),
    ] {
        let level = level(&[object(1, "Wall", BAR, own)]);
        let expected = PlatformDef::new(BAR, Motion::STILL).with_rotation(rotation);
        let expected = expected.with_pivot(Vec2::new(120.0, 4.0)).with_blocking(false).with_tag(1);
        assert_eq!((platforms(&level), &level.report.notes[..]), (vec![&expected], &[][..]));
    }
    let guessed = level(&[object(1, "Wall", BAR, &[("swing", "30")])]);
    assert_eq!(platforms(&guessed)[0].rotation, swing(120));
    note(&guessed, "120 ticks, since it has no `swing_ticks`");
}

#[test]
fn a_pivot_is_an_object_or_a_place() {
    let nail = r#"<object id="2" name="nail" x="104" y="-20"><point/></object>"#;
    for pivot in ["#2", "nail", "104, -20"] {
        let own = [("spin", "1"), ("pivot", pivot), ("angle", "90")];
        let level = level(&[object(1, "Wall", BAR, &own), nail.into()]);
        assert_eq!(bounds(&world_after(&level, 0)), [[76.0, -24.0, 8.0, 40.0]], "{pivot}");
    }
}

#[test]
fn a_bad_value_is_ignored_with_a_note() {
    for (own, words) in [
        (&[("spin", "fast")][..], "its spin is ignored, since `fast` is not a number"),
        (&[("spin", "90")], "its spin is ignored, since spin is 90, but must be from -45 to 45"),
        (&[("swing", "90, 4")], "its swing is ignored, since the swing's fastest turn is 127"),
        (&[("swing", "9, 0")], "its swing is ignored, since swing.ticks is 0"),
        (
            &[("swing", "9, 7.5")],
            "its swing is ignored, since `7.5` is not a whole number of ticks",
        ),
        (&[("angle", "steep")], "its angle is ignored, since `steep` is not a number"),
        (&[("pivot", "nail")], "its pivot is ignored, since no object is named `nail`"),
        (&[("pivot", "1e9 0")], "its pivot is ignored, since [1000000000, 0] is more than 32768"),
        (&[("upright", "very")], "its upright is ignored, since `very` is not true or false"),
        (&[("upright", "true")], "its upright is ignored, since it is no part"),
        (&[("parent", "#9")], "its parent is ignored, since no other object has the id 9"),
        (&[("parent", "#1")], "its parent is ignored, since no other object has the id 1"),
        (&[("parent", "ship")], "its parent is `ship`, and not an object"),
        (&[("one_way", "north")], "`north` is not true or false, nor top, bottom, left or right"),
    ] {
        let level = level(&[object(1, "Lift", BAR, own)]);
        note(&level, words);
        let plain = PlatformDef::new(BAR, Motion::STILL).with_blocking(false).with_tag(1);
        assert_eq!(platforms(&level), [&plain], "{words}");
    }
    let both = level(&[object(1, "Wall", BAR, &[("spin", "2"), ("swing", "9, 60")])]);
    note(&both, "its swing is ignored, since it also has a spin");
    assert_eq!(platforms(&both)[0].rotation, Rotation::Spin(2.0));
}

#[test]
fn the_same_names_on_other_things_move_nothing() {
    let level = level(&[
        object(1, "Wall", BAR, &[("angle", "45"), ("pivot", "3, 3"), ("upright", "true")]),
        object(2, "Coin", BAR, &[("spin", "3"), ("parent", "#1")]),
        object(3, "Wall", BAR, &[("parent", "#1")]),
        object(4, "Saw", BAR, &[("spin", "3")]),
    ]);
    assert_eq!((solids(&level.scene), family(&level)), (vec![rect(BAR); 2], vec![]));
    assert_eq!(zones(&level.scene.sensors), [BAR]);
    note(&level, "the solid at [100, 0]: its parent is ignored, since that object is no platform");
    note(&level, "the sensor at [100, 0]: it stands still, since only platforms spin or swing");
}

#[test]
fn parts_follow_their_parents_in_any_order() {
    let level = level(&[
        object(1, "Ladder", [136.0, -24.0, 8.0, 8.0], &[("parent", "#3")]),
        object(2, "Ladder", [136.0, -16.0, 8.0, 8.0], &[("parent", "#3")]),
        object(3, "OneWay", [132.0, -2.0, 16.0, 12.0], &[("parent", "#5"), ("upright", "true")]),
        object(4, "Spikes", [100.0, -4.0, 8.0, 4.0], &[("parent", "#6")]),
        object(5, "Wall", [116.0, -16.0, 8.0, 16.0], &[("parent", "#6"), ("spin", "5")]),
        object(6, "Wall", BAR, &[("spin", "45")]),
    ]);
    assert_eq!(family(&level), [(6, None), (5, Some(0)), (3, Some(1))]);
    assert_eq!(platforms(&level)[2].surface, Surface::ONE_WAY);
    note(&level, "the platform at [116, -16]: its own motion is ignored, since it is a part");
    // Half a turn about [120, 4]. The two rungs are one ladder.
    let expected = [
        [96.0, -24.0, 8.0, 16.0],
        [92.0, -2.0, 16.0, 12.0],
        [132.0, 8.0, 8.0, 4.0],
        [116.0, 8.0, 8.0, 16.0],
        BAR,
    ];
    assert_eq!(bounds(&world_after(&level, 4)), expected);
}

#[test]
fn parts_start_where_the_angle_and_the_path_of_their_parent_put_them() {
    let rail = r#"<object id="9" x="220" y="4"><polyline points="0,0 30,0"/></object>"#;
    let level = level(&[
        object(1, "Wall", BAR, &[("path", "#9"), ("speed", "2"), ("angle", "90")]),
        object(2, "Wall", [132.0, -16.0, 8.0, 16.0], &[("parent", "#1")]),
        object(3, "Wall", [92.0, 2.0, 16.0, 4.0], &[("parent", "#1"), ("upright", "true")]),
        object(4, "Sensor", [134.0, -20.0, 4.0, 4.0], &[("parent", "#2")]),
        rail.into(),
    ]);
    assert_eq!(platforms(&level)[0].motion, Motion::path([[230.0, 0.0]], 2.0, PathMode::PingPong));
    let expected = [
        [218.0, -16.0, 8.0, 40.0],
        [226.0, 16.0, 16.0, 8.0],
        [214.0, -18.0, 16.0, 4.0],
        [242.0, 18.0, 4.0, 4.0],
    ];
    assert_eq!(bounds(&world_after(&level, 1)), expected);
}

#[test]
fn a_solid_hazard_takes_its_sensor_along() {
    let own = [("parent", "#1"), ("solid", "true"), ("hazard", "true")];
    let level = level(&[
        object(1, "Wall", BAR, &[("change_x", "3")]),
        object(2, "", [100.0, -4.0, 8.0, 4.0], &own),
    ]);
    let expected = [[103.0, 0.0, 40.0, 8.0], [102.0, -5.0, 10.0, 6.0], [103.0, -4.0, 8.0, 4.0]];
    assert_eq!(bounds(&world_after(&level, 1)), expected);
}

#[test]
fn parents_in_a_cycle_are_ignored() {
    let level = level(&[
        object(1, "Wall", BAR, &[("parent", "#2")]),
        object(2, "Wall", BAR, &[("parent", "#3"), ("spin", "1")]),
        object(3, "Lift", BAR, &[("parent", "#2")]),
    ]);
    assert_eq!(family(&level), [(3, None), (2, None), (1, Some(1))]);
    note(&level, "and 1 more: its parent is ignored, since it would be a part of itself");
}

#[test]
fn a_concave_thing_turns_as_one() {
    let level = level(&[polygon(1, ELL, &[("spin", "45"), ("angle", "90")])]);
    assert_eq!(family(&level), [(1, None), (1, Some(0))]);
    let world = world_after(&level, 2);
    let pieces = world.obstacles().filter(|it| it.tag == 1);
    let mut turned =
        sorted(pieces.flat_map(|it| corners(&world.outline(it.id).unwrap())).collect());
    turned.dedup();
    let half_turned = [[132, 32], [124, 32], [124, 8], [100, 8], [100, 0], [132, 0]];
    assert_eq!(turned, sorted(half_turned.map(|at| at.map(|px| px as f32)).into()));
}

#[test]
fn a_concave_part_stays_upright_as_one() {
    let own = [("parent", "#1"), ("upright", "true")];
    let level = level(&[object(1, "Wall", BAR, &[("spin", "45")]), polygon(2, ELL, &own)]);
    assert_eq!(family(&level), [(1, None), (2, Some(0)), (2, Some(1))]);
    let [before, after] = [0, 4].map(|ticks| bounds(&world_after(&level, ticks)));
    let shifted = before[1..].iter().map(|&[x, y, w, h]| [x + 8.0, y - 24.0, w, h]);
    assert_eq!(after[1..], Vec::from_iter(shifted));
}

#[test]
fn a_piece_that_is_too_thin_to_turn_is_left_out() {
    let level = level(&[polygon(1, "0,0 40,0 40,0.004", &[("spin", "1")])]);
    assert_eq!(family(&level), []);
    note(&level, "a piece is left out, since its thickness is");
}

#[test]
fn the_range_holds_all_of_a_turn() {
    let own = [("spin", "1"), ("pivot", "20000, 0")];
    assert_eq!(level(&[object(1, "Wall", BAR, &own)]).scene.config.subpixel_bits, 7);
}

#[test]
fn one_way_names_the_side_that_holds() {
    let wall = |id, side| object(id, "Wall", BAR, &[("one_way", side)]);
    let own = properties(&[("oneWay", "Left")]);
    let things = [wall(1, "right"), wall(2, "true"), wall(3, "top"), object(4, "", BAR, &[])];
    let gates = objects("Gates", &(own + &things.concat()));
    let scene = map(&[&ground(), &gates]);
    let faces = [Side::Right, Side::Top, Side::Top, Side::Left].map(Surface::one_way);
    assert_eq!(Vec::from_iter(scene.solids.iter().map(|solid| solid.surface)), faces);

    let lift = level(&[object(1, "Lift", BAR, &[("one_way", "bottom")])]);
    assert_eq!(platforms(&lift)[0].surface, Surface::one_way(Side::Bottom));
}

#[test]
fn sided_tiles_keep_every_face_that_holds() {
    let solids_for = |side| {
        let own = properties(&[("one_way", side)]) + "<data";
        let scene = map(&[&ground(), &layer("Gates", "1,1,0,0,0,0").replace("<data", &own)]);
        assert!(scene.solids.iter().all(|it| it.surface.one_way && it.surface.face.name() == side));
        solids(&scene)
    };
    assert_eq!(solids_for("left"), [rect([0.0, 0.0, 16.0, 16.0]), rect([16.0, 0.0, 16.0, 16.0])]);
    assert_eq!(solids_for("bottom"), [rect([0.0, 0.0, 32.0, 16.0])]);
}

#[test]
fn a_one_way_wall_is_cut_level() {
    let scene = level(&[polygon(1, ELL, &[("one_way", "left")])]).scene;
    assert_eq!(solids(&scene), [rect([100.0, 0.0, 8.0, 24.0]), rect([100.0, 24.0, 32.0, 8.0])]);
}

#[test]
fn a_spawn_point_makes_its_player_solid() {
    let marker = |id| object(id, "Player", [24.0, 0.0, 8.0, 16.0], &[("solid", "true")]);
    let scene = level(&[marker(1), marker(2)]).scene;
    assert_eq!(Vec::from_iter(scene.players.iter().map(|it| it.solid)), [true, true, false]);
}

#[test]
fn ldtk_entities_turn_about_a_cell_and_have_parts() {
    let entity = |class: &str, iid: &str, [x, y]: [i32; 2], fields: &[(&str, &str)]| {
        let field = |(name, value): &(&str, &str)| {
            format!(r#"{{"__identifier":"{name}","__value":{value}}}"#)
        };
        let fields = Vec::from_iter(fields.iter().map(field)).join(",");
        format!(
            r#"{{"__identifier":"{class}","iid":"{iid}","px":[{x},{y}],"width":16,"height":8,"fieldInstances":[{fields}]}}"#
        )
    };
    let seat =
        [("Parent", r#"{"entityIid":"bar"}"#), ("Upright", "true"), ("OneWay", r#""Bottom""#)];
    let bar = [("Swing", "[20,90]"), ("Pivot", r#"{"cx":1,"cy":-2}"#), ("Parent", "null")];
    let entities = [
        entity("Platform", "seat", [32, -32], &seat),
        entity("Platform", "bar", [16, -32], &bar),
        entity("Player", "hero", [0, 0], &[("Solid", "true")]),
    ];
    let floor = r#""intGridCsv":[0,0,0,1,1,1]"#;
    let rooms =
        [ldtk::level("Attic", 0, floor, ""), ldtk::level("Hall", 48, floor, &entities.join(","))];
    let text = ldtk::project("Free", &rooms);

    let all = ldtk::take(&text, Levels::All).unwrap();
    assert_eq!(family(&all), [(3, None), (2, Some(0))]);
    let [bar, seat] = platforms(&all)[..] else { unreachable!() };
    assert_eq!(bar.rotation, Rotation::Swing { degrees: 20.0, ticks: 90 });
    assert_eq!(bar.pivot, Some(Vec2::new(72.0, -24.0)));
    assert_eq!((seat.upright, seat.surface), (true, Surface::one_way(Side::Bottom)));
    let attic = ldtk::take(&text, Levels::Named("Attic".into())).unwrap();
    assert!(attic.scene.players[0].solid);
}
