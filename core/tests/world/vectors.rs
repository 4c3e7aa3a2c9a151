//! The host's own vector types go in and come out.

use surefoot::{Buttons, PlayerDef, Vec2, World};

fn through_a_world<V: Into<Vec2> + From<Vec2>>(position: V) -> V {
    let mut world = World::default();
    let id = world.add_player(&PlayerDef::new(position)).unwrap();
    let position = world.player(id).unwrap().position;
    assert_eq!((position.x, position.y), (1.5, -2.0));
    position.into()
}

#[test]
fn arrays() {
    assert_eq!(through_a_world([1.5, -2.0]), [1.5, -2.0]);
}

#[cfg(feature = "mint")]
#[test]
fn mint_points_and_vectors() {
    let (point, vector) = (mint::Point2 { x: 1.5, y: -2.0 }, mint::Vector2 { x: 1.5, y: -2.0 });
    assert_eq!((through_a_world(point), through_a_world(vector)), (point, vector));
}

#[cfg(feature = "glam")]
#[test]
fn glam_vectors() {
    assert_eq!(through_a_world(glam::vec2(1.5, -2.0)), glam::vec2(1.5, -2.0));
}

#[test]
fn vectors_have_the_usual_operators() {
    let mut vector = Vec2::new(1.0, 2.0);
    vector += Vec2::new(4.0, 8.0);
    vector -= Vec2::new(1.0, 4.0);
    vector *= 3.0;
    vector /= 2.0;
    assert_eq!([vector, 2.0 * vector / 4.0], [Vec2::new(6.0, 9.0), Vec2::new(3.0, 4.5)]);
}

#[test]
fn buttons_are_a_set() {
    let (run, leap) = (Buttons::LEFT | Buttons::DASH, Buttons::LEFT | Buttons::JUMP);
    let results = [run & leap, run ^ leap, run - leap];
    assert_eq!(results, [Buttons::LEFT, Buttons::DASH | Buttons::JUMP, Buttons::DASH]);
    let mut held = !Buttons::NONE;
    assert_eq!(held.bits(), 127);
    held &= !Buttons::JUMP;
    assert!(held.intersects(leap) && !held.contains(leap) && (run - held).is_empty());
}
