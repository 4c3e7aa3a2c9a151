//! What an author stated is followed, and every guess has a note whose flags reverse it.

use super::*;

/// What becomes of an object in `layer`, which lies above a floor.
fn outcome(layer: &str, class: &str, properties: &[(&str, &str)]) -> &'static str {
    let object = format!(
        r#"<object id="1" type="{class}" x="20" width="8" height="8">{}</object>"#,
        text_properties(properties)
    );
    let scene = map(&[&ground().replace("Ground", "Solid"), &objects(layer, &object)]);
    let solid = scene.solids.first().map(|it| if it.surface.one_way { "one-way" } else { "solid" });
    let others = [
        (scene.ladders.len(), "ladder"),
        (scene.sensors.len(), "sensor"),
        (scene.crates.len(), "crate"),
        (scene.platforms.len(), "moving"),
    ];
    match (solid, others.iter().find(|(count, _)| *count > 0)) {
        (Some("solid"), Some((_, "sensor"))) => "solid and sensor",
        (solid, other) => solid.or(other.map(|it| it.1)).unwrap_or("nothing"),
    }
}

#[test]
fn a_property_outranks_any_name() {
    for (layer, class, property, expected) in [
        ("Decor", "Coin", ("solid", "true"), "solid"),
        ("Background", "", ("isOneWayPlatform", "yes"), "one-way"),
        ("Things", "", ("collision", "one way"), "one-way"),
        ("Things", "", ("has_collision", "1"), "solid"),
        ("Things", "", ("blocked", "true"), "solid"),
        ("Collision", "Wall", ("solid", "false"), "nothing"),
        ("Collision", "Wall", ("noCollision", "true"), "nothing"),
        ("Collision", "Wall", ("ladder", "true"), "ladder"),
        ("Collision", "Wall", ("deadly", "true"), "sensor"),
        ("Collision", "Wall", ("pushable", "true"), "crate"),
        ("Collision", "Platform", ("one_way", "false"), "solid"),
        ("Collision", "Spikes", ("hazard", "false"), "solid"),
        ("One-way", "", ("solid", "true"), "solid"),
        ("Things", "Spikes", ("solid", "true"), "solid and sensor"),
        ("Things", "Ladder", ("climbable", "false"), "nothing"),
        ("Things", "Ladder", ("solid", "false"), "ladder"),
        ("Things", "Crate", ("pushable", "false"), "solid"),
        ("Things", "Elevator", ("moving", "false"), "solid"),
        ("Moving things", "Bat", ("platform", "false"), "nothing"),
        ("Collision", "Wall", ("damage", "1"), "solid"),
    ] {
        assert_eq!(outcome(layer, class, &[property]), expected, "{layer} {class} {property:?}");
    }
    assert_eq!(outcome("Collision", "", &[("lava", "false"), ("spike", "true")]), "sensor");
}

#[test]
fn a_property_of_a_layer_or_group_holds_for_what_says_nothing_itself() {
    let with = |name, property| {
        let properties = text_properties(&[property]);
        let group =
            format!(r#"<group name="g">{properties}{}</group>"#, layer(name, "1,0,0,0,0,0"));
        rows(&map(&[&ground(), &group]))
    };
    assert_eq!(with("Decor", ("solid", "true")), "#..|###");
    assert_eq!(with("Walls", ("collides", "false")), "...|###");
    assert_eq!(with("Walls", ("one_way", "true")), "-..|###");
}

#[test]
fn a_value_that_is_neither_true_nor_false_is_named() {
    let object = format!(
        r#"<object width="8" height="8">{}</object>"#,
        text_properties(&[("one_way", "maybe")])
    );
    let level = map_with(&[&ground(), &objects("Walls", &object)], &Options::default()).unwrap();
    note(&level, "`one_way` is ignored, since `maybe` is not true or false");
}

#[test]
fn the_flags_of_a_note_reverse_its_guess_and_change_nothing_else() {
    let tileset = format!(
        r#"<tileset firstgid="1"><tile id="1" type="Moss"/><tile id="2">{}</tile>
        <tile id="3">{}</tile><tile id="4" type="Coin"/></tileset>"#,
        text_properties(&[("cloud", "true")]),
        text_properties(&[("collides", "true")]),
    );
    let top = |name| layer(name, "1,0,0,0,0,0");
    let with = |attribute: &str| top("Walls").replace("<layer ", &format!("<layer {attribute} "));
    for (layer, reason, before, after) in [
        (top("Pipes"), "no name or property says", "...", "#.."),
        (top("Joe's pipes"), "no name or property says", "...", "#.."),
        (top("Background walls"), "two ways", "...", "#.."),
        (top("Lava floor"), "two ways", "...", "#.."),
        (layer("Walls", "1,2,0,0,0,0"), "own name says nothing", "##.", "#-."),
        (layer("Walls", "1,3,0,0,0,0"), "its properties may say otherwise", "##.", "#-."),
        (layer("Walls", "1,4,0,0,0,0"), "other tiles of its layer", ".#.", "##."),
        (layer("Walls", "1,5,0,0,0,0"), "own name is not that of ground", "#..", "##."),
        (layer("Decor", "1,4,0,0,0,0"), "a property says so", ".#.", "..."),
        (top("Crates"), "fixed in others", "...", "#.."),
        (with(r#"parallaxx="0.5""#), "parallax", "...", "#.."),
        (with(r#"visible="0""#), "hidden", "#..", "..."),
    ] {
        let parts = [&*tileset, &super::layer("Solid", "0,0,0,1,1,1"), &layer];
        let guessed = map_with(&parts, &Options::default()).unwrap();
        assert_eq!(rows(&guessed.scene), format!("{before}|###"), "{layer}");
        let reversed = map_with(&parts, &remedy(&guessed, reason)).unwrap();
        assert_eq!(rows(&reversed.scene), format!("{after}|###"), "{layer}");
        assert!(reversed.report.notes.iter().all(|note| !note.contains(reason)), "{layer}");
    }
}

#[test]
fn a_clear_level_has_no_notes() {
    let things = objects("Things", r#"<object type="Player" x="8" y="16"/><object type="Coin"/>"#);
    let parts = [&*ground(), &layer("Background", "1,1,1,0,0,0"), &things];
    assert_eq!(map_with(&parts, &Options::default()).unwrap().report.notes, [""; 0]);
}

#[test]
fn plain_ids_in_a_collision_layer_may_be_codes() {
    let level = map_with(&[TILESET, &layer("Collision", "2,0,0,1,1,1")], &Options::default());
    note(&level.unwrap(), "--one-way Collision=IDS");
}

#[test]
fn a_point_is_not_picked_as_ground() {
    let parts = [&*ground(), &objects("Walls", r#"<object x="4" y="4"><point/></object>"#)];
    let level = map_with(&parts, &Options::default()).unwrap();
    assert_eq!(level.report.picked, ["solid: 3 tiles (id 0) of `Ground`"]);
    note(&level, "a point has no size");
}

#[test]
fn a_choice_makes_sensors_of_ids_or_classes() {
    let things = r#"<object type="Goo" y="-8" width="4" height="4"/><object type="Bat" width="4" height="4"/>"#;
    let parts = [TILESET, &layer("Ground", "0,2,2,1,1,1"), &objects("Things", things)];
    let with = |choices: &[&str]| {
        let mut options = Options::default();
        options.sensor = choices.iter().map(|choice| choice.parse().unwrap()).collect();
        map_with(&parts, &options)
    };
    let scene = with(&["ground=1", "Things=goo"]).unwrap().scene;
    assert_eq!(rows(&scene), "...|###");
    assert_eq!(zones(&scene.sensors), [[0.0, -8.0, 4.0, 4.0], [16.0, 0.0, 32.0, 16.0]]);
    let typo = with(&["Things=go"]).unwrap_err().to_string();
    assert!(typo.contains("`go` is not an id, a class or a name in `Things`"), "{typo}");
}

#[test]
fn a_line_break_in_a_name_does_not_break_the_report() {
    let level = map_with(&[TILESET, &layer("Ground&#10;2", "0,0,0,1,1,1")], &Options::default());
    assert_eq!(level.unwrap().report.picked, [r"solid: 3 tiles (id 0) of `Ground\n2`"]);
}
