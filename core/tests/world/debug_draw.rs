//! What a host is given to draw.

use surefoot::*;

type Drawn = Vec<(DebugKind, Vec<[f32; 2]>)>;

fn drawn(world: &World, view: [f32; 4]) -> Drawn {
    let mut shapes = Vec::new();
    let points = |shape: DebugShape| shape.points.iter().map(|&point| point.into()).collect();
    world.debug_draw(view, |shape| shapes.push((shape.kind, points(shape)))).unwrap();
    shapes
}

fn square(x: f32, y: f32) -> Vec<[f32; 2]> {
    vec![[x, y], [x + 16.0, y], [x + 16.0, y + 16.0], [x, y + 16.0]]
}

#[test]
fn obstacles_in_the_view_are_drawn_where_they_are_now() -> Result<(), Error> {
    let mut world = World::default();
    let at = |x| [x, 0.0, 16.0, 16.0];
    world.add_solid(&SolidDef::new(at(0.0)))?;
    world.add_solid(&SolidDef::new(at(20.0)).with_surface(Surface::ONE_WAY))?;
    world.add_solid(&SolidDef::new(at(500.0)))?;
    world.add_ladder(&ZoneDef::new(at(40.0)))?;
    world.add_sensor(&ZoneDef::new(at(60.0)))?;
    world.add_platform(&PlatformDef::new(at(80.0), Motion::Velocity([2.0, 0.0].into())))?;
    world.add_crate(&CrateDef::new([0.0, -16.0, 16.0, 16.0]))?;
    world.step();
    let expected = [
        (DebugKind::Solid, square(0.0, 0.0)),
        (DebugKind::OneWay, square(20.0, 0.0)),
        (DebugKind::Ladder, square(40.0, 0.0)),
        (DebugKind::Sensor, square(60.0, 0.0)),
        (DebugKind::Platform, square(82.0, 0.0)),
        (DebugKind::Crate, square(0.0, -16.0)),
    ];
    assert_eq!(drawn(&world, [8.0, -8.0, 200.0, 100.0]), expected);
    assert_eq!(drawn(&world, [-1e9, -1e9, 2e9, 2e9]).len(), 7);
    let refusal = world.debug_draw([0.0, f32::NAN, 1.0, 1.0], |_| unreachable!());
    assert!(matches!(refusal, Err(Error::OutOfRange { name: "y", .. })));
    Ok(())
}

#[test]
fn only_the_tiles_in_the_view_are_drawn_with_their_edits() -> Result<(), Error> {
    let mut world = World::default();
    let mut def = TileMapDef::new([16.0, 16.0], 4, vec![1, 0, 0, 1, 1, 2, 3, 1]);
    def.origin = Vec2::new(-16.0, 0.0);
    def.kinds.push(TileKind::shaped([0.0, 8.0, 16.0, 8.0], Surface::SOLID));
    let map = world.add_tile_map(&def)?;
    world.set_tile(map, 1, 0, 1)?;
    let half = vec![[16.0, 24.0], [32.0, 24.0], [32.0, 32.0], [16.0, 32.0]];
    let expected = [
        (DebugKind::Solid, square(0.0, 0.0)),
        (DebugKind::OneWay, square(0.0, 16.0)),
        (DebugKind::Solid, half),
    ];
    assert_eq!(drawn(&world, [0.0, -100.0, 32.0, 200.0]), expected);
    Ok(())
}

#[test]
fn a_player_is_drawn_with_its_velocity_and_contacts() -> Result<(), Error> {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([0.0, 16.0, 100.0, 16.0]))?;
    let mut def = PlayerDef::new([10.0, 0.0]);
    def.shape = Shape::Capsule;
    let hero = world.add_player(&def)?;
    world.set_input(hero, Buttons::RIGHT)?;
    world.step();
    let shapes = drawn(&world, [0.0, 0.0, 100.0, 8.0]);
    let [(DebugKind::Player, outline), lines @ ..] = &shapes[..] else { panic!("{shapes:?}") };
    assert_eq!([outline[0], outline[4], outline[8]], [[11.5, 4.0], [15.5, 0.0], [19.5, 4.0]]);
    assert_eq!(outline[9..], [[19.5, 16.0], [11.5, 16.0]]);
    let expected = [
        (DebugKind::Velocity, vec![[15.5, 8.0], [27.5, 8.0]]),
        (DebugKind::Contact, vec![[15.5, 16.0], [15.5, 12.0]]),
    ];
    assert_eq!(lines, expected);
    Ok(())
}
