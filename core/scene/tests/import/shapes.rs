//! Objects of every shape, judged by which points they cover.

use super::*;

/// Somewhere for the player to stand, far from what is tested.
const FLOOR: &str = r#"<object x="0" y="5000" width="64" height="8"/>"#;

fn pieces(layer: &str, object: &str) -> Vec<Vec<[f32; 2]>> {
    let scene = map(&[&objects(layer, object), &objects("Ground", FLOOR)]);
    scene.solids[..scene.solids.len() - 1].iter().map(|solid| corners(&solid.outline)).collect()
}

/// By the even-odd rule.
fn covers(polygon: &[[f32; 2]], [x, y]: [f32; 2]) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crosses = |&([ax, ay], [bx, by]): &(&[f32; 2], &[f32; 2])| {
        (*ay > y) != (*by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
    };
    edges.filter(crosses).count() % 2 == 1
}

/// Checks that one piece covers each point that is well inside, and none any that is well outside.
fn assert_fills(pieces: &[Vec<[f32; 2]>], slack: f32, is_inside: impl Fn([f32; 2]) -> bool) {
    let mut inside = 0;
    for index in 0..3600 {
        let [x, y] = [(index % 60) as f32 * 3.37 - 100.013, (index / 60) as f32 * 3.41 - 100.007];
        let near = [[0.0, 0.0], [slack, 0.0], [-slack, 0.0], [0.0, slack], [0.0, -slack]];
        let verdicts = near.map(|[dx, dy]| is_inside([x + dx, y + dy]));
        if verdicts == [verdicts[0]; 5] {
            let count = pieces.iter().filter(|piece| covers(piece, [x, y])).count();
            assert_eq!(count, usize::from(verdicts[0]), "at [{x}, {y}] of {pieces:?}");
            inside += count;
        }
    }
    assert!(inside > 0);
}

#[test]
fn any_polygon_is_filled_exactly_once_even_if_it_crosses_itself() {
    let mut state = 1u32;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as f32 / 327.68 - 100.0
    };
    for round in 0..60 {
        let points: Vec<_> = (0..4 + round % 14).map(|_| [random(), random()]).collect();
        let text: Vec<_> = points.iter().map(|[x, y]| format!("{x},{y}")).collect();
        let object = format!(r#"<object><polygon points="{}"/></object>"#, text.join(" "));
        for layer in ["Collision", "One way"] {
            assert_fills(&pieces(layer, &object), 0.05, |point| covers(&points, point));
        }
    }
}

#[test]
fn a_one_way_shape_has_no_floor_inside_it() {
    let valley = r#"<object><polygon points="0,0 20,10 40,0 40,30 0,30"/></object>"#;
    let found: Vec<_> = pieces("One way", valley).into_iter().map(sorted).collect();
    let left = [[0.0, 0.0], [0.0, 30.0], [20.0, 10.0], [20.0, 30.0]];
    assert_eq!(found, [left, [[20.0, 10.0], [20.0, 30.0], [40.0, 0.0], [40.0, 30.0]]]);
}

#[test]
fn an_ellipse_turns_clockwise_about_the_corner_of_its_box() {
    let object =
        r#"<object x="10" y="-60" width="120" height="50" rotation="60"><ellipse/></object>"#;
    let (sin, cos) = 60f32.to_radians().sin_cos();
    assert_fills(&pieces("Collision", object), 0.8, |[x, y]| {
        let (x, y) = (x - 10.0, y + 60.0);
        ((x * cos + y * sin) / 60.0 - 1.0).hypot((y * cos - x * sin) / 25.0 - 1.0) < 1.0
    });
}

#[test]
fn a_capsule_has_straight_sides() {
    let object = r#"<object x="-60" y="-20" width="120" height="40"><capsule/></object>"#;
    assert_fills(&pieces("Collision", object), 0.8, |[x, y]| {
        (x.abs() - 40.0).max(0.0).hypot(y) < 20.0
    });
}

#[test]
fn a_rectangle_stays_a_box_at_a_right_angle() {
    let object = r#"<object x="10" y="20" width="30" height="5" rotation="-90"/>"#;
    let scene = map(&[&objects("Collision", &[object, FLOOR].concat())]);
    assert_eq!(scene.solids[0].outline, [10.0, -10.0, 5.0, 30.0].into());
}

#[test]
fn a_line_is_a_thin_floor_or_wall_and_is_not_closed() {
    let line = r#"<object x="8" y="8"><polyline points="0,0 0,40 0,40 30,40 60,10"/></object>"#;
    let found: Vec<_> = pieces("Collision", line).into_iter().map(sorted).collect();
    let slope = vec![[38.0, 48.0], [38.0, 49.0], [68.0, 18.0], [68.0, 19.0]];
    assert_eq!(found, [rect([7.5, 8.0, 1.0, 40.0]), rect([8.0, 48.0, 30.0, 1.0]), slope]);
}

#[test]
fn points_text_and_flat_polygons_add_nothing_and_are_reported() {
    let things = r#"<object x="1" y="1"><point/></object><object><polygon points="0,0 4,4 8,8"/></object>
        <object width="40" height="10"><text>note</text></object>"#;
    let level =
        map_with(&[&objects("Collision", &[things, FLOOR].concat())], &Options::default()).unwrap();
    assert_eq!(level.scene.solids.len(), 1);
    assert_eq!(level.report.skipped, ["2 objects of `Collision`"]);
    note(&level, "the solid at [0, 0]: it is left out, since it has no area or length");
}
