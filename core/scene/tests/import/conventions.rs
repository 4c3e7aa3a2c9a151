//! What is picked by name, and what the options change.

use surefoot::{Motion, PathMode};
use surefoot_scene::{Control, Runner};

use super::*;

fn choose(solid: &[&str], one_way: &[&str]) -> Options {
    let parse = |names: &[&str]| names.iter().map(|name| name.parse().unwrap()).collect();
    let mut options = Options::default();
    (options.solid, options.one_way) = (parse(solid), parse(one_way));
    options
}

#[test]
fn a_collision_layer_makes_art_of_the_ground_that_it_covers() {
    let collision = layer("collision", "0,0,0,1,1,0").replace("<layer ", r#"<layer visible="0" "#);
    let level = map_with(&[&ground(), &collision], &Options::default()).unwrap();
    assert_eq!(rows(&level.scene), "...|##.");
    assert_eq!(level.report.picked, ["solid: 2 tiles (id 0) of `collision`"]);
    assert_eq!(level.report.skipped, ["layer `Ground`"]);
    let options = remedy(&level, "other ground covers most of it");
    assert_eq!(rows(&map_with(&[&ground(), &collision], &options).unwrap().scene), "...|###");
}

#[test]
fn collision_objects_replace_the_ground_that_they_cover_and_add_to_any_other() {
    let collision =
        |y| objects("Collision", &format!(r#"<object y="{y}" width="40" height="16"/>"#));
    assert_eq!(map(&[&ground(), &collision(16)]).tiles, None);
    assert_eq!(rows(&map(&[&ground(), &collision(0)])), "...|###");
    assert_eq!(rows(&map(&[&ground().replace("Ground", "Solid"), &collision(16)])), "...|###");
}

#[test]
fn where_names_do_not_tell_it_lists_the_layers() {
    let [a, b] = [layer("Alpha", "0,0,0,1,1,3"), layer("Beta", "2,0,0,0,0,0")];
    let message = map_with(&[TILESET, &a, &b], &Options::default()).unwrap_err().to_string();
    assert!(message.ends_with("`Alpha`: 3 tiles (id 0, 2)\n  `Beta`: 1 tile (id 1)"), "{message}");
    assert_eq!(rows(&map(&[TILESET, &a, &layer("Background", "1,1,1,1,1,1")])), "...|###");
    let typo = map_with(&[TILESET, &a], &choose(&["Alfa"], &[])).unwrap_err().to_string();
    assert!(typo.contains("no layer `Alfa`") && typo.contains("`Alpha`"), "{typo}");
}

#[test]
fn collision_shapes_tell_only_where_most_tiles_have_them() {
    let tileset = r#"<tileset firstgid="1"><tile id="1"><objectgroup>
        <object width="16" height="16"/></objectgroup></tile></tileset>"#;
    let with = |csv| {
        map_with(&[tileset, &layer("A", csv), &layer("B", "1,0,0,0,0,0")], &Options::default())
    };
    assert_eq!(rows(&with("0,1,0,2,2,2").unwrap().scene), "...|###");
    assert!(with("0,2,0,1,1,1").is_err());
}

#[test]
fn options_take_local_ids_and_replace_the_solid_layers() {
    let second = r#"<tileset firstgid="101" tilewidth="16" tileheight="16"/>"#;
    let parts = [&*ground(), second, &layer("Mask", "101,103,107,108,0,0")];
    let take = |solid, one_way| rows(&map_with(&parts, &choose(solid, one_way)).unwrap().scene);
    assert_eq!(take(&["mask=0,7"], &["Mask=1-6"]), "#--|#..");
    assert_eq!(take(&["Mask"], &["Mask=2"]), "#-#|#..");
    assert_eq!(take(&[], &["Mask=6"]), "..-|###");
    assert!("Mask=5-2".parse::<surefoot_scene::import::LayerChoice>().is_err());
}

#[test]
fn tiles_speak_for_themselves() {
    let tileset = r#"<tileset firstgid="1"><tile id="1" class="Water"/><tile id="2" type="one_way"/>
        <tile id="3"><properties><property name="solid" type="bool" value="false"/></properties></tile>
        <tile id="4"><properties><property name="collides" type="bool" value="true"/></properties></tile>
        </tileset>"#;
    assert_eq!(rows(&map(&[tileset, &layer("Ground", "2,3,4,1,1,1")])), ".-.|###");
    assert_eq!(rows(&map(&[tileset, &layer("Ground", "1,0,0,5,5,1")])), "...|##.");
}

#[test]
fn rungs_join_into_ladders_and_turn_climbing_on() {
    let scene = map(&[&ground(), &layer("Ladders", "1,0,1,1,0,0")]);
    assert_eq!(zones(&scene.ladders), [[0.0, 0.0, 16.0, 32.0], [32.0, 0.0, 16.0, 16.0]]);
    assert!(scene.tuning.climb_speed.is_some());
}

#[test]
fn the_surest_spawn_point_places_the_feet() {
    let markers = r#"<object type="spawn" x="40" y="16"/><object name="Start" x="10" y="16"/>"#;
    let place = |extra: &str| {
        let scene = map(&[&ground(), &objects("Things", &[markers, extra].concat())]);
        scene
            .players
            .iter()
            .map(|p| [p.position.x, p.position.y, p.size.x, p.size.y])
            .collect::<Vec<_>>()
    };
    assert_eq!(place(""), [[6.0, 0.0, 8.0, 16.0]]);
    let sunk = r#"<object class="Player" x="20" y="6" width="10" height="12"/>"#;
    assert_eq!(place(sunk), [[20.0, 4.0, 10.0, 12.0]]);
    let sprite = r#"<object name="hero" x="12" y="-8" width="24" height="24"/>"#;
    assert_eq!(place(sprite), [[18.0, -8.0, 12.0, 24.0]]);
}

#[test]
fn bots_start_on_the_ground() {
    let mut options = Options::default();
    options.bots = 7;
    let scene = map_with(&[&ground()], &options).unwrap().scene;
    assert_eq!(scene.players.iter().filter(|p| matches!(p.control, Control::Bot(_))).count(), 7);
    let runner: Runner = Runner::new(&scene).unwrap();
    assert!(runner.frame().players.iter().all(|player| player.grounded));
}

fn platform(properties: &[(&str, &str)], others: &str) -> Imported {
    let property = |(name, rest): &(&str, &str)| format!(r#"<property name="{name}" {rest}/>"#);
    let properties: String = properties.iter().map(property).collect();
    let object = format!(
        r#"<object type="MovingPlatform" x="0" y="0" width="20" height="4">
        <properties>{properties}</properties></object>{others}"#
    );
    map_with(
        &[TILESET, &layer("Collision", "0,0,0,1,1,1"), &objects("Walls", &object)],
        &Options::default(),
    )
    .unwrap()
}

#[test]
fn a_platform_follows_its_line_with_its_middle_and_the_line_is_no_wall() {
    for (reference, shape, mode) in [
        (r#"value="rail""#, "polyline", PathMode::PingPong),
        (r#"type="object" value="9""#, "polygon", PathMode::Loop),
    ] {
        let rail = format!(
            r#"<object id="9" name="rail" x="50" y="-20"><{shape} points="0,0 30,0 30,9"/></object>"#
        );
        let scene = platform(&[("path", reference), ("speed", r#"value="2""#)], &rail).scene;
        let def = &scene.platforms[0].def;
        assert_eq!(def.outline, [40.0, -22.0, 20.0, 4.0].into());
        assert_eq!(def.motion, Motion::path([[70.0, -22.0], [70.0, -13.0]], 2.0, mode));
        assert_eq!(scene.solids, []);
    }
}

#[test]
fn properties_make_a_path_flow_ease_and_wait() {
    let rail = r#"<object name="rail" x="10" y="2"><polyline points="0,0 30,0"/></object>"#;
    let import = |[flow, ease, wait]: [&str; 3]| {
        let path = ("path", r#"value="rail""#);
        platform(&[path, ("flow", flow), ("Ease", ease), ("wait", wait)], rail)
    };
    let plain = Motion::path([[30.0, 0.0]], 1.0, PathMode::PingPong);
    let timed =
        import([r#"type="bool" value="true""#, r#"value="yes""#, r#"type="int" value="20""#]);
    let expected = plain.clone().with_flow(true).with_ease(true).with_wait(20);
    assert_eq!(timed.scene.platforms[0].def.motion, expected);

    let odd = import([r#"value="false""#, r#"value="sine""#, r#"value="0.5""#]);
    assert_eq!(odd.scene.platforms[0].def.motion, plain);
    let notes = format!("{:?}", odd.report);
    assert!(notes.contains("its ease is ignored, since `sine` is not true or false"), "{notes}");
    assert!(notes.contains("its wait is ignored, since `0.5` is not a whole number"), "{notes}");
}

#[test]
fn of_lines_with_one_name_a_platform_follows_the_nearest() {
    let rail = |x| format!(r#"<object name="rail" x="{x}"><polyline points="0,0 0,9"/></object>"#);
    let rails = String::from_iter((-100..100).map(|n| rail(30 * n)));
    let scene = platform(&[("path", r#"value="rail""#)], &rails).scene;
    assert_eq!(scene.platforms[0].def.outline, [-10.0, -2.0, 20.0, 4.0].into());
}

#[test]
fn boundaries_count_up_from_the_bottom_of_the_map() {
    let properties = [
        ("change_y", r#"value="2""#),
        ("boundary_top", r#"value="50""#),
        ("boundary_bottom", r#"value="20""#),
    ];
    let motion = Motion::path([[0.0, -18.0], [0.0, 8.0]], 2.0, PathMode::Loop);
    assert_eq!(platform(&properties, "").scene.platforms[0].def.motion, motion);
}

#[test]
fn a_platform_whose_line_is_missing_stands_still_and_says_so() {
    let level = platform(&[("line", r#"value="gone""#)], "");
    assert_eq!(level.scene.platforms[0].def.motion, Motion::STILL);
    assert!(level.report.notes[0].contains("no object is named `gone`"));
}
