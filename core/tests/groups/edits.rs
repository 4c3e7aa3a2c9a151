//! Removing, teleporting and changing the members of a group.

use super::*;

const ALL: [f32; 4] = [-1000.0, -1000.0, 2000.0, 2000.0];

/// A bar that has spun by 90°, its mast, and on that a flag and a ladder; and its sensor.
fn wheel() -> Result<(World, [ObstacleId; 5]), Error> {
    let mut world = World::default();
    let bar = world.add_platform(&spinning(BAR, 45.0))?;
    let mast = world.add_platform(&part([32.0, -24.0, 8.0, 20.0], bar))?;
    let sensor = world.add_sensor(&zone([-44.0, -2.0, 8.0, 4.0], bar))?;
    let flag = world.add_platform(&part([40.0, -24.0, 12.0, 4.0], mast))?;
    let ladder = world.add_ladder(&zone([24.0, -24.0, 8.0, 20.0], mast))?;
    run(&mut world, 2);
    Ok((world, [bar, mast, flag, ladder, sensor]))
}

#[test]
fn a_member_is_removed_with_its_own_parts() -> Outcome {
    let (mut world, [bar, mast, flag, ladder, sensor]) = wheel()?;
    world.remove_obstacle(mast)?;
    for id in [mast, flag, ladder] {
        assert_eq!(world.obstacle(id), Err(Error::StaleObstacle(id)));
    }
    assert_eq!(found(&world, ALL), [sensor, bar]);

    // These take the indices that were freed.
    let rect = [100.0, 0.0, 8.0, 8.0];
    let (plain, fixed) =
        (world.add_platform(&still(rect))?, world.add_ladder(&ZoneDef::new(rect))?);
    let late = world.add_platform(&part(rect, bar))?;
    run(&mut world, 2);
    assert_eq!(
        [plain, fixed, late].map(|id| bounds(&world, id)),
        [rect, rect, [-8.0, 100.0, 8.0, 8.0]]
    );
    assert_eq!(bounds(&world, sensor), [36.0, -2.0, 8.0, 4.0]);

    world.remove_obstacle(bar)?;
    assert_eq!(found(&world, ALL), [fixed, plain]);
    run(&mut world, 1);
    assert_eq!(Vec::from_iter(world.obstacles().map(|it| it.id)), [fixed, plain]);
    Ok(())
}

#[test]
fn teleporting_any_member_moves_the_whole_group() -> Outcome {
    let (before, all) = wheel()?;
    for id in all {
        let (mut world, by) = (before.clone(), Vec2::new(500.0, -300.0));
        world.teleport_obstacle(id, world.obstacle(id)?.position + by)?;
        for (old, new) in before.obstacles().zip(world.obstacles()) {
            assert_eq!(new.rect, old.rect.at(old.rect.position() + by));
            assert_eq!((new.previous_position, new.previous_angle), (new.position, old.angle));
        }
        assert_eq!(found(&world, [-100.0, -100.0, 200.0, 200.0]), []);
        assert_eq!(found(&world, [400.0, -400.0, 200.0, 200.0]).len(), 5);
        run(&mut world, 2);
        assert_eq!(bounds(&world, all[0]), [460.0, -304.0, 80.0, 8.0]);
    }
    Ok(())
}

#[test]
fn a_teleport_takes_the_path_along_and_leaves_the_rider() -> Outcome {
    let mut world = World::default();
    let path = Motion::path([[-30.0, -4.0]], 2.0, PathMode::Once);
    let ship = world.add_platform(&PlatformDef::new(BAR, path))?;
    let deck = world.add_platform(&part([-20.0, -12.0, 40.0, 8.0], ship))?;
    let rider = world.add_player(&PlayerDef::new([0.0, -28.0]))?;
    run(&mut world, 1);
    world.teleport_obstacle(deck, [-15.0, -12.0])?;
    run(&mut world, 1);
    assert_eq!(place(&world, rider), [2.0, -28.0]);
    run(&mut world, 10);
    assert_eq!((bounds(&world, ship)[0], place(&world, rider)), (-27.0, [8.0, -28.0]));
    Ok(())
}

#[test]
fn no_edit_takes_a_member_out_of_the_range() -> Outcome {
    let (mut world, [bar, mast, _, ladder, _]) = wheel()?;
    let message = refusal(&mut world, |it| it.teleport_obstacle(bar, [0.0, 32_720.0]));
    assert_eq!(message, "corner.y is 32776, but must be from -32768 to 32768");
    world.teleport_obstacle(bar, [0.0, 32_000.0])?;
    let message = refusal(&mut world, |it| it.set_outline(mast, [0.0, 32_000.0, 2000.0, 8.0]));
    assert!(message.starts_with("corner.y is"), "{message}");
    let message = refusal(&mut world, |it| it.teleport_obstacle(ladder, [f32::NAN, 0.0]));
    assert!(message.starts_with("position.x is NaN"), "{message}");
    Ok(())
}

#[test]
fn a_new_outline_is_given_unturned_and_leaves_the_others_alone() -> Outcome {
    let (mut world, [bar, mast, flag, ladder, sensor]) = wheel()?;
    let others = |world: &World| [flag, sensor].map(|id| bounds(world, id));
    let before = others(&world);
    world.set_outline(bar, [0.0, -4.0, 100.0, 8.0])?;
    // The mast's pivot has come to [14, 36].
    world.set_outline(mast, Outline::polygon([[14.0, 36.0], [24.0, 36.0], [14.0, 42.0]]))?;
    world.set_outline(ladder, [50.0, -5.0, 4.0, 10.0])?;
    let edited = |world: &World| [bar, mast, ladder].map(|id| bounds(world, id));
    assert_eq!(
        edited(&world),
        [[-4.0, 0.0, 8.0, 100.0], [8.0, 36.0, 6.0, 10.0], [50.0, -5.0, 4.0, 10.0]]
    );
    assert_eq!(others(&world), before);
    assert_eq!(found(&world, [0.0, 0.0, 60.0, 1.0]), [ladder, bar]);
    run(&mut world, 2);
    assert_eq!(
        edited(&world),
        [[-100.0, -4.0, 100.0, 8.0], [-46.0, 8.0, 10.0, 6.0], [-2.0, 47.0, 4.0, 10.0]]
    );
    let triangle = Outline::polygon([[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]]);
    assert_eq!(world.set_outline(ladder, triangle), Err(Error::WrongKind(ladder)));
    Ok(())
}

#[test]
fn a_new_surface_or_tag_leaves_a_member_in_its_group() -> Outcome {
    let (mut world, all @ [_, mast, _, ladder, _]) = wheel()?;
    run(&mut world, 1);
    let mut twin = world.clone();
    let belt = Surface::one_way(Side::Left).with_conveyor(2.0);
    world.set_surface(mast, belt)?;
    for id in all {
        world.set_obstacle_layers(id, 6)?;
        world.set_obstacle_tag(id, 9)?;
    }
    assert_eq!(world.set_surface(ladder, belt), Err(Error::WrongKind(ladder)));
    for _ in 0..3 {
        assert_eq!(world.surface(mast)?, belt.with_layers(6));
        for id in all {
            assert_eq!(world.outline(id)?, twin.outline(id)?);
            assert_eq!((world.surface(id)?.layers, world.obstacle(id)?.tag), (6, 9));
        }
        run(&mut world, 1);
        twin.step();
    }
    Ok(())
}

#[test]
fn a_platform_that_is_teleported_to_an_angle_appears_on_a_player() -> Outcome {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([-100.0, 46.0, 200.0, 8.0]))?;
    let bar = world.add_platform(&still(BAR))?;
    let hero = world.add_player(&PlayerDef::new([2.0, 30.0]))?;
    run(&mut world, 1);
    world.teleport_to_angle(bar, 90.0)?;
    run(&mut world, 1);
    assert_eq!((place(&world, hero), world.player(hero)?.alive), ([4.0, 30.0], true));
    Ok(())
}
