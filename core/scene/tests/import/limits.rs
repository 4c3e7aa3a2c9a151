//! A small file that describes a huge level is refused before the level is made.

use surefoot_scene::limits;

use super::*;

fn refusal(parts: &[&str]) -> String {
    map_with(parts, &Options::default()).unwrap_err().to_string()
}

/// Its data is no good, so any error about that shows that it was unpacked.
fn large_layer(name: &str, side: u32) -> String {
    format!(
        r#"<layer name="{name}" width="{side}" height="{side}"><data encoding="base64">?</data></layer>"#
    )
}

#[test]
fn too_many_cells_are_refused_before_any_is_unpacked() {
    let limit = format!("more than the limit of {} cells", limits::TILES);
    let message = refusal(&[TILESET, &large_layer("Ground", 16_384)]);
    assert!(message.contains("16384 × 16384") && message.contains(&limit), "{message}");
    let art = large_layer("Decor", 4096).repeat(30);
    let message = refusal(&[&ground(), &art]);
    assert!(message.contains(&limit) && message.contains("--skip"), "{message}");

    let mut options = Options::default();
    options.skip.push("Decor".parse().unwrap());
    assert_eq!(rows(&map_with(&[&ground(), &art], &options).unwrap().scene), "...|###");
}

#[test]
fn shapes_are_counted_before_they_are_made() {
    let ball = r#"<object width="16" height="16"><ellipse/></object>"#.repeat(64);
    let tileset = format!(
        r#"<tileset firstgid="1"><tile id="0"><objectgroup>{ball}</objectgroup></tile></tileset>"#
    );
    let csv = "1,".repeat(100 * 100);
    let layer = format!(
        r#"<layer name="Ground" width="100" height="100"><data encoding="csv">{csv}</data></layer>"#
    );
    let message = refusal(&[&tileset, &layer]);
    assert!(message.contains(&format!("limit of {} shapes", limits::LEVEL_SHAPES)), "{message}");
}

#[test]
fn a_class_that_holds_itself_is_refused() {
    let project = r#"{"propertyTypes": [{"name": "A", "members":
        [{"name": "a", "type": "class", "propertyType": "A", "value": {}}]}]}"#;
    let text = tmx(&[ground(), objects("Things", r#"<object type="A"/>"#)].concat());
    let files = [("a.tmx", &*text), ("a.tiled-project", project)];
    let message = open(&files, &Options::default()).unwrap_err().to_string();
    assert!(message.contains("nested deeper than the limit of 32"), "{message}");
}
