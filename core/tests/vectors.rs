//! The host's own vector types go in and come out.

use surefoot::{PlayerDef, Vec2, World};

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
