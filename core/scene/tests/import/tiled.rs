//! Tiled's two formats.

use super::*;

/// Each holds the ids 1, 0, 0, 1, and then 1 with the highest flag and 1 with the lowest.
const PACKED: [(&str, &str); 4] = [
    ("", "AQAAAAAAAAAAAAAAAQAAAAEAAIABAAAQ"),
    ("zlib", "eJxjZEAARghuAGIBAALYAJU="),
    ("gzip", "H4sIAAAAAAACA2NkQABGCG4AYgEAZSQGYRgAAAA="),
    ("zstd", "KLUv/SAYhQAAQAEAAYABAAAQAgC7ITaABQ=="),
];

fn json(layers: &str, tilesets: &str) -> String {
    format!(
        r#"{{"type":"map","orientation":"orthogonal","width":3,"height":2,"tilewidth":16,
        "tileheight":16,"layers":[{layers}],"tilesets":[{tilesets}]}}"#
    )
}

fn refusal(files: &[(&str, &str)]) -> String {
    open(files, &Options::default()).unwrap_err().to_string()
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let tags =
        r#"<tile gid="1"/><tile/><tile gid="0"/><tile gid="1"/><tile gid="1"/><tile gid="1"/>"#;
    let mut stored = vec![
        (format!("<data>{tags}</data>"), r#""data":[1,0,0,1,2147483649,268435457]"#.to_owned()),
        (
            "<data encoding=\"csv\">\r\n1,0,0,\r\n1,1,1\r\n</data>".into(),
            r#""encoding":"csv","data":[1,0,0,1,1,1]"#.into(),
        ),
    ];
    stored.extend(PACKED.map(|(kind, text)| {
        (
            format!("<data encoding=\"base64\" compression=\"{kind}\">\n  {text}\n</data>"),
            format!(r#""encoding":"base64","compression":"{kind}","data":"{text}""#),
        )
    }));
    for (xml, fields) in stored {
        let scene = map(&[TILESET, &format!(r#"<layer name="Ground">{xml}</layer>"#)]);
        assert_eq!(rows(&scene), "#..|###", "{xml}");
        let text = json(
            &format!(r#"{{"type":"tilelayer","name":"Ground",{fields}}}"#),
            r#"{"firstgid":1}"#,
        );
        assert_eq!(
            open(&[("map.tmj", &text)], &Options::default()).unwrap().scene,
            scene,
            "{fields}"
        );
    }
}

#[test]
fn chunks_of_an_infinite_map_keep_their_places() {
    let chunks = r#"<layer name="Ground" width="30" height="20"><data encoding="csv">
        <chunk x="-2" y="-1" width="2" height="1">1,0</chunk>
        <chunk x="0" y="0" width="2" height="1">0,1</chunk></data></layer>
        <layer name="Empty" width="30" height="20"><data encoding="csv"/></layer>"#;
    let text = tmx(&[TILESET, chunks].concat()).replace("<map ", r#"<map infinite="1" "#);
    let scene = open(&[("map.tmx", &text)], &Options::default()).unwrap().scene;
    assert_eq!(rows(&scene), "#...|...#");
    assert_eq!(scene.tiles.unwrap().origin, Vec2::new(-32.0, -16.0));
}

#[test]
fn far_chunks_lower_the_precision_until_there_is_none_to_spare() {
    let at = |column: i32| {
        let chunk = |x| format!(r#"{{"x":{x},"y":{x},"width":1,"height":1,"data":[1]}}"#);
        let chunks = [chunk(0), chunk(column)].join(",");
        let layer = format!(r#"{{"type":"tilelayer","name":"Ground","chunks":[{chunks}]}}"#);
        open(&[("map.json", &json(&layer, r#"{"firstgid":1}"#))], &Options::default())
    };
    let scene = at(-5000).unwrap().scene;
    assert_eq!(scene.config.subpixel_bits, 6);
    assert_eq!(
        solids(&scene),
        [rect([-80_000.0, -80_000.0, 16.0, 16.0]), rect([0.0, 0.0, 16.0, 16.0])]
    );
    assert!(at(40_000).unwrap_err().to_string().contains("640016 px"));
}

#[test]
fn offsets_of_groups_and_layers_add_up() {
    let inner = layer("Ground", "0,0,0,0,1,1").replace("<layer ", r#"<layer offsetx="1.5" "#);
    let group = format!(
        r#"<group name="a" offsetx="100" offsety="-7"><group name="b" offsety="3">{inner}
        <objectgroup name="Walls" offsety="10"><object x="1" y="2" width="3" height="4"/></objectgroup>
        </group></group>"#
    );
    let scene = map(&[TILESET, &group]);
    assert_eq!(rows(&scene), "##");
    assert_eq!(scene.tiles.as_ref().unwrap().origin, Vec2::new(117.5, 12.0));
    assert_eq!(solids(&scene), [rect([101.0, 8.0, 3.0, 4.0])]);
}

/// A tile of 16 × 32 px whose one shape is `[1, 2, 3, 5]`, which no flip maps onto itself.
const TALL: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="32"><tile id="0">
    <objectgroup><object x="1" y="2" width="3" height="5"/><object x="9" y="9"><point/></object>
    </objectgroup></tile></tileset>"#;

#[test]
fn flips_turn_a_tile_about_its_picture_which_stands_on_its_cell() {
    for (flags, expected) in [
        (0b000, [1.0, 2.0, 3.0, 5.0]),
        (0b100, [12.0, 2.0, 3.0, 5.0]),
        (0b010, [1.0, 25.0, 3.0, 5.0]),
        (0b110, [12.0, 25.0, 3.0, 5.0]),
        (0b001, [2.0, 17.0, 5.0, 3.0]),
        (0b101, [25.0, 17.0, 5.0, 3.0]),
        (0b011, [2.0, 28.0, 5.0, 3.0]),
        (0b111, [25.0, 28.0, 5.0, 3.0]),
    ] {
        let ground = layer("Ground", &format!("0,0,0,{},0,2", flags << 29 | 1u32));
        assert!(solids(&map(&[TALL, &ground])).contains(&rect(expected)), "{flags:03b}");
    }
}

#[test]
fn a_tileset_can_shift_its_tiles_or_fit_them_to_the_grid() {
    let ground = layer("Ground", "0,0,0,1,0,2");
    let shifted = TALL.replace("<tile id", r#"<tileoffset x="4" y="-1"/><tile id"#);
    assert_eq!(
        solids(&map(&[&shifted, &ground])),
        [rect([36.0, -1.0, 16.0, 32.0]), rect([5.0, 1.0, 3.0, 5.0])]
    );
    let fitted = map(&[&TALL.replace("<tileset ", r#"<tileset tilerendersize="grid" "#), &ground]);
    assert_eq!(
        (rows(&fitted), solids(&fitted)),
        ("...|..#".into(), vec![rect([1.0, 17.0, 3.0, 2.5])])
    );
}

#[test]
fn a_tile_object_is_scaled_aligned_flipped_and_turned() {
    let floor = r#"<object x="0" y="500" width="64" height="8"/>"#;
    for (alignment, attributes, expected) in [
        ("", r#"gid="1""#, [101.0, 70.0, 3.0, 5.0]),
        ("", r#"gid="1" width="32" height="32""#, [102.0, 70.0, 6.0, 5.0]),
        ("center", r#"gid="2147483649""#, [104.0, 86.0, 3.0, 5.0]),
        ("topleft", r#"gid="1" rotation="90""#, [93.0, 101.0, 5.0, 3.0]),
    ] {
        let tileset =
            TALL.replace("<tileset ", &format!(r#"<tileset objectalignment="{alignment}" "#));
        let layer =
            objects("Collision", &format!(r#"<object x="100" y="100" {attributes}/>{floor}"#));
        assert_eq!(solids(&map(&[&tileset, &layer]))[0], rect(expected), "{attributes}");
    }
}

#[test]
fn external_tilesets_and_templates_mix_the_formats() {
    let slope = r#"{"type":"tileset","tilewidth":16,"tileheight":16,"tiles":[{"id":1,"objectgroup":
        {"objects":[{"x":0,"y":16,"polygon":[{"x":0,"y":0},{"x":16,"y":-16},{"x":16,"y":0}]}]}}]}"#;
    let template = r#"<template><tileset firstgid="1" source="../sets/slope.tsj"/>
        <object type="solid" gid="2" width="32" height="16"/></template>"#;
    let text = tmx(&[
        TILESET,
        r#"<tileset firstgid="10" source="sets\slope.tsj"/>"#,
        &layer("Ground", "0,0,0,11,1,2147483659"),
        &objects("Things", r#"<object template="kit/ramp.tx" x="64" y="32" height="8"/>"#),
    ]
    .concat());
    let files = [("map.tmx", &*text), ("sets/slope.tsj", slope), ("kit/ramp.tx", template)];
    let scene = open(&files, &Options::default()).unwrap().scene;
    assert_eq!(rows(&scene), r"...|/#\");
    assert_eq!(solids(&scene), [[[64.0, 32.0], [96.0, 24.0], [96.0, 32.0]]]);
}

#[test]
fn json_from_before_version_1_2_keys_its_tiles_and_properties() {
    let tileset = r#"{"firstgid":1,"tiles":{"1":{"type":"ladder"}},"tileproperties":{"2":{"oneWay":"true"}}}"#;
    let layer =
        r#"{"type":"tilelayer","name":"x","properties":{"solid":true},"data":[0,2,3,1,1,1]}"#;
    let scene = open(&[("map.json", &json(layer, tileset))], &Options::default()).unwrap().scene;
    assert_eq!((rows(&scene), scene.ladders.len()), ("..-|###".into(), 1));
}

#[test]
fn a_refusal_names_the_cause() {
    let good = tmx(&[TILESET, &layer("Ground", "0,0,0,1,1,1")].concat());
    for (from, to, cause) in [
        ("orthogonal", "isometric", "map.tmx: the map is isometric"),
        (TILESET, r#"<tileset firstgid="1" source="map.tmx"/>"#, "a map, not a tileset"),
        (TILESET, "", "layer `Ground`: tile 1 is in no tileset"),
        ("1,1,1", "1,1", "it has 5 of its 3 × 2 tiles"),
        ("1,1,1", "1,1,x", "map.tmx:4: `x` is not a tile id"),
        ("\"csv\"", "\"base64\"", "not base64"),
        ("</map>", "", "not well-formed"),
        (
            "</map>",
            r#"<objectgroup name="Walls"><object x="NaN"/></objectgroup></map>"#,
            "x=\"NaN\"",
        ),
        (r#"width="3" height="2"><"#, r#"width="99999" height="99999"><"#, "more than"),
    ] {
        let message = refusal(&[("map.tmx", &good.replace(from, to))]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal(&[("set.tsx", TILESET)]).contains("this is a tileset, not a map"));
    assert!(refusal(&[("set.json", r#"{"type":"tileset"}"#)]).contains("this is a tileset"));
    assert!(refusal(&[("map.json", "{\n\"layers\": [}")]).contains("map.json:2:"));
    assert!(refusal(&[("notes.json", "{}")]).contains("not a Tiled map"));
}
