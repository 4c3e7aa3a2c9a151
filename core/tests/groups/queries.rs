//! What queries and debug drawing see of turned platforms, parts and sided one-ways.

use super::*;

fn ray(world: &World, from: Vec2, motion: Vec2) -> Option<Hit> {
    world.cast(&Cast::ray(from, motion), &Filter::default()).unwrap()
}

fn drawn(world: &World) -> Vec<(DebugKind, Vec<[f32; 2]>)> {
    let mut shapes = Vec::new();
    let points = |shape: DebugShape| shape.points.iter().map(|&point| point.into()).collect();
    let view = [-100.0, -100.0, 200.0, 200.0];
    world.debug_draw(view, |shape| shapes.push((shape.kind, points(shape)))).unwrap();
    shapes
}

/// A box of 16 px about the origin that holds with `side`, in each form that it can have.
fn one_ways(side: Side) -> [(World, ObstacleId); 4] {
    let (rect, surface) = ([-8.0, -8.0, 16.0, 16.0], Surface::one_way(side));
    let mut tiles = TileMapDef::new([16.0; 2], 1, vec![1]).with_kinds([TileKind::full(surface)]);
    tiles.origin = Vec2::new(-8.0, -8.0);
    [0, 1, 2, 3].map(|form| {
        let mut world = World::default();
        let id = match form {
            0 => world.add_solid(&SolidDef::new(rect).with_surface(surface)),
            1 => world.add_tile_map(&tiles),
            2 => world.add_platform(&still(rect).with_surface(surface)),
            _ => world
                .add_platform(&still([500.0, 0.0, 8.0, 8.0]))
                .and_then(|parent| world.add_platform(&part(rect, parent).with_surface(surface))),
        };
        (world, id.unwrap())
    })
}

#[test]
fn queries_meet_the_turned_outline_and_not_its_bounds() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&spinning(BAR, 45.0))?;
    run(&mut world, 1);
    let near = |value: f32, exact: f32| (value - exact).abs() < 0.01;
    let (root_2, half_root_2) = (std::f32::consts::SQRT_2, std::f32::consts::FRAC_1_SQRT_2);
    let hit = ray(&world, Vec2::new(20.0, -40.0), Vec2::new(0.0, 100.0)).unwrap();
    assert!(hit.obstacle == bar && near(hit.point.y, 20.0 - 4.0 * root_2), "{hit:?}");
    assert!(near(hit.normal.x, half_root_2) && near(hit.normal.y, -half_root_2), "{hit:?}");
    let point = Rect::new(20.0, -20.0, 0.0, 0.0).into();
    let closest = world.closest(&point, 50.0, &Filter::default())?.unwrap();
    assert!(near(closest.distance, 20.0 * root_2 - 4.0), "{closest:?}");
    assert_eq!(found(&world, [18.0, -22.0, 4.0, 4.0]), []);
    assert_eq!(found(&world, [18.0, 18.0, 4.0, 4.0]), [bar]);
    Ok(())
}

#[test]
fn queries_find_moving_zones_only_where_they_are() -> Outcome {
    let mut world = World::default();
    let ship = world.add_platform(&moving([0.0, 50.0, 8.0, 8.0], [100.0, 0.0]))?;
    let ladder = world.add_ladder(&zone([0.0, 0.0, 8.0, 8.0], ship))?;
    let sensor = world.add_sensor(&zone([0.0, -20.0, 8.0, 8.0], ship))?;
    for x in [0.0, 100.0, 200.0] {
        assert_eq!(found(&world, [x, -20.0, 8.0, 28.0]), [ladder, sensor]);
        assert_eq!(found(&world, [x - 100.0, -20.0, 99.0, 28.0]), []);
        let hit = ray(&world, Vec2::new(x + 4.0, -40.0), Vec2::new(0.0, 80.0)).unwrap();
        assert_eq!((hit.obstacle, hit.time), (ladder, 0.5));
        run(&mut world, 1);
    }
    Ok(())
}

#[test]
fn a_ray_hits_a_one_way_only_from_its_side() {
    for (side, from) in Side::ALL.into_iter().flat_map(|side| Side::ALL.map(|from| (side, from))) {
        for (world, id) in one_ways(side) {
            let hit = ray(&world, from.normal() * 24.0, from.normal() * -64.0);
            let hit = hit.map(|it| (it.obstacle, it.time, it.normal, it.tile.is_some()));
            let expected = (id, 0.25, side.normal(), id.kind() == ObstacleKind::Tiles);
            assert_eq!(hit, (from == side).then_some(expected), "{side:?} from {from:?}");
        }
    }
}

#[test]
fn a_player_is_stopped_by_a_one_way_only_from_its_side() -> Outcome {
    for (side, from) in Side::ALL.into_iter().flat_map(|side| Side::ALL.map(|from| (side, from))) {
        for (mut world, id) in one_ways(side) {
            let corner = |distance: f32| from.normal() * distance - Vec2::new(4.0, 4.0);
            let hero = world.add_player(&PlayerDef::new(corner(30.0)).with_size([8.0, 8.0]))?;
            world.set_input(hero, Input::Velocity(from.normal() * -10.0))?;
            run(&mut world, 6);
            let distance = if from == side { 12.0 } else { -30.0 };
            assert_eq!(
                world.player(hero)?.position,
                corner(distance),
                "{id:?} {side:?} from {from:?}"
            );
            let Contacts { ground, ceiling, left, right, .. } = world.contacts(hero)?;
            let touched = [ground, ceiling, right, left]
                .map(|it| it.map(|it| (it.obstacle, it.tile.is_some())));
            let contact = (id, id.kind() == ObstacleKind::Tiles);
            assert_eq!(touched, Side::ALL.map(|it| (it == side && it == from).then_some(contact)));
        }
    }
    Ok(())
}

#[test]
fn only_a_one_way_has_a_face() -> Outcome {
    let mut world = World::default();
    let wall =
        world.add_solid(&SolidDef::new(BAR).with_surface(Surface::SOLID.with_face(Side::Left)))?;
    assert_eq!(world.surface(wall)?, Surface::SOLID);
    run(&mut world, 1);
    Ok(())
}

#[test]
fn the_side_of_a_one_way_is_drawn_unless_it_is_the_top() {
    for side in Side::ALL {
        for (world, _) in one_ways(side) {
            let mark = [8.0, 11.0].map(|distance| (side.normal() * distance).into());
            let expected = (side != Side::Top).then(|| (DebugKind::OneWay, mark.to_vec()));
            assert_eq!(drawn(&world)[1..], Vec::from_iter(expected));
        }
    }
}

#[test]
fn a_group_is_drawn_as_it_is_turned_with_the_pivot_of_its_root() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&spinning(BAR, 45.0))?;
    world.add_platform(&part([32.0, -24.0, 8.0, 20.0], bar))?;
    world.add_sensor(&zone([-44.0, -2.0, 8.0, 4.0], bar))?;
    run(&mut world, 2);
    let expected = [
        (DebugKind::Sensor, vec![[-4.0, -42.0], [4.0, -42.0], [4.0, -38.0], [-4.0, -38.0]]),
        (DebugKind::Platform, vec![[-4.0, -40.0], [4.0, -40.0], [4.0, 40.0], [-4.0, 40.0]]),
        (DebugKind::Platform, vec![[0.0, -3.0], [3.0, 0.0], [0.0, 3.0], [-3.0, 0.0]]),
        (DebugKind::Platform, vec![[4.0, 32.0], [24.0, 32.0], [24.0, 40.0], [4.0, 40.0]]),
    ];
    assert_eq!(drawn(&world), expected);
    Ok(())
}
