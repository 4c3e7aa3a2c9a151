//! Rotations and angles.

use super::*;

fn angles(world: &World, id: ObstacleId) -> [f32; 2] {
    let obstacle = world.obstacle(id).unwrap();
    [obstacle.previous_angle, obstacle.angle]
}

#[test]
fn a_platform_turns_about_a_pivot_that_moves_with_it() -> Outcome {
    let mut world = World::default();
    let def = moving([0.0, 0.0, 40.0, 8.0], [3.0, 0.0]).with_pivot(Vec2::new(4.0, 4.0));
    let arm = world.add_platform(&def.with_angle(30.0).with_rotation(Rotation::Spin(30.0)))?;
    run(&mut world, 2);
    let Obstacle { position, previous_position, pivot, .. } = world.obstacle(arm)?;
    assert_eq!(
        [position, previous_position, pivot].map(<[f32; 2]>::from),
        [[6.0, 0.0], [3.0, 0.0], [10.0, 4.0]]
    );
    assert_eq!((bounds(&world, arm), angles(&world, arm)), ([6.0, 0.0, 8.0, 40.0], [60.0, 90.0]));
    run(&mut world, 4);
    assert_eq!(angles(&world, arm), [-180.0, -150.0]);
    Ok(())
}

#[test]
fn a_decimal_spin_comes_back_to_the_same_outline() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&spinning(BAR, 0.1))?;
    (0..3600).for_each(|_| world.step());
    assert_eq!((world.outline(bar)?, world.obstacle(bar)?.angle), (BAR.into(), 0.0));
    Ok(())
}

#[test]
fn a_swing_goes_to_both_sides_of_the_angle_where_it_began() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&still(BAR).with_angle(10.0))?;
    let swing = Rotation::Swing { degrees: 20.0, ticks: 12 };
    world.set_rotation(bar, swing)?;
    assert_eq!(world.rotation(bar)?, swing);
    for (ticks, angle) in [(1, 20.0), (2, 30.0), (6, -10.0), (3, 10.0)] {
        run(&mut world, ticks);
        assert_eq!(world.obstacle(bar)?.angle, angle);
    }
    run(&mut world, 3);
    world.teleport_to_angle(bar, 100.0)?;
    assert_eq!(angles(&world, bar), [100.0, 100.0]);
    run(&mut world, 3);
    assert_eq!(world.obstacle(bar)?.angle, 80.0);
    Ok(())
}

#[test]
fn a_target_is_reached_in_one_step_the_short_way_round() -> Outcome {
    let mut world = World::default();
    let bar = world.add_platform(&still(BAR).with_angle(170.0))?;
    world.set_rotation(bar, Rotation::Target(200.0))?;
    assert_eq!(
        (world.rotation(bar)?, world.obstacle(bar)?.angle),
        (Rotation::Target(-160.0), 170.0)
    );
    run(&mut world, 1);
    assert_eq!(angles(&world, bar), [-190.0, -160.0]);
    run(&mut world, 1);
    assert_eq!(angles(&world, bar), [-160.0, -160.0]);
    world.teleport_to_angle(bar, 0.0)?;
    run(&mut world, 1);
    assert_eq!(angles(&world, bar), [0.0, 0.0]);
    Ok(())
}

#[test]
fn targets_carry_a_rider_as_a_spin_does() -> Outcome {
    let mut spun = World::default();
    let bar = spun.add_platform(&still(BAR))?;
    let rider = spun.add_player(&PlayerDef::new([20.0, -20.0]))?;
    let mut aimed = spun.clone();
    spun.set_rotation(bar, Rotation::Spin(-2.0))?;
    for tick in 1..=10u8 {
        aimed.set_rotation(bar, Rotation::Target(-2.0 * f32::from(tick)))?;
        run(&mut aimed, 1);
        spun.step();
        assert_eq!(aimed.player(rider)?, spun.player(rider)?);
    }
    assert_eq!(aimed.player(rider)?.support, Some(bar));
    assert!(place(&aimed, rider)[1] < -27.0);
    Ok(())
}

#[test]
fn a_platform_blocks_only_while_it_has_no_rotation() -> Outcome {
    for (rotation, x) in [(Rotation::NONE, 40.0), (Rotation::Target(0.0), 20.0)] {
        let mut world = World::default();
        let bar = world.add_platform(&spinning(BAR, 1.0))?;
        world.set_rotation(bar, rotation)?;
        let other = world.add_platform(&moving([60.0, -4.0, 8.0, 8.0], [-4.0, 0.0]))?;
        run(&mut world, 10);
        assert_eq!(bounds(&world, other)[0], x);
    }
    Ok(())
}

#[test]
fn bad_rotations_are_refused() -> Outcome {
    let world = &mut World::default();
    let bar = world.add_platform(&moving(BAR, [1.0, 0.0]))?;
    world.step();
    let swing = |degrees, ticks| Rotation::Swing { degrees, ticks };
    for (rotation, message) in [
        (Rotation::Spin(45.5), "spin is 45.5, but must be from -45 to 45"),
        (Rotation::Spin(f32::NAN), "spin is NaN, but must be from -45 to 45"),
        (swing(721.0, 999), "swing.degrees is 721, but must be from -720 to 720"),
        (swing(10.0, 0), "swing.ticks is 0, but must be from 1 to 65536"),
        (swing(90.0, 6), "the swing's fastest turn is 90, but must be from -45 to 45"),
        (
            Rotation::Target(-50.0),
            "the turn to the target angle is -50, but must be from -45 to 45",
        ),
    ] {
        assert_eq!(refusal(world, |it| it.set_rotation(bar, rotation)), message);
        assert_eq!(
            refusal(world, |it| it.add_platform(&still(BAR).with_rotation(rotation))),
            message
        );
    }
    assert!(
        refusal(world, |it| it.teleport_to_angle(bar, f32::INFINITY)).starts_with("angle is inf")
    );
    let far = still(BAR).with_pivot(Vec2::new(0.0, 4e4));
    assert!(refusal(world, |it| it.add_platform(&far)).starts_with("pivot.y is 40000"));

    let wall = world.add_solid(&SolidDef::new(BAR))?;
    assert_eq!(world.set_rotation(wall, Rotation::NONE), Err(Error::WrongKind(wall)));
    assert_eq!(world.teleport_to_angle(wall, 0.0), Err(Error::WrongKind(wall)));
    assert_eq!(world.rotation(wall), Err(Error::WrongKind(wall)));
    Ok(())
}

#[test]
fn a_sliver_cannot_turn_or_have_parts() -> Outcome {
    let (world, thin) = (&mut World::default(), [0.0, 0.0, 40.0, 3.0 / 256.0]);
    let (sliver, bar) =
        (world.add_platform(&still(thin))?, world.add_platform(&spinning(BAR, 1.0))?);
    for message in [
        refusal(world, |it| it.set_rotation(sliver, Rotation::Spin(1.0))),
        refusal(world, |it| it.teleport_to_angle(sliver, 5.0)),
        refusal(world, |it| it.add_platform(&part(BAR, sliver))),
        refusal(world, |it| it.add_sensor(&zone(BAR, sliver))),
        refusal(world, |it| it.add_platform(&part(thin, bar))),
        refusal(world, |it| it.set_outline(bar, thin)),
    ] {
        assert!(
            message.starts_with("thickness is 0.01171875, but must be from 0.015625"),
            "{message}"
        );
    }
    Ok(())
}

#[test]
fn a_turn_out_of_the_range_is_refused_or_blocked() -> Outcome {
    let world = &mut World::default();
    let (rect, wedge) =
        ([0.0, 32_750.0, 80.0, 8.0], [[0.0, 32_750.0], [80.0, 32_758.0], [0.0, 32_758.0]]);
    let bar = world.add_platform(&moving(rect, [1.0, 0.0]).with_blocking(false))?;
    let ramp = world.add_platform(&PlatformDef::new(Outline::polygon(wedge), Motion::STILL))?;
    world.step();
    let message = "corner.y is 32794, but must be from -32768 to 32768";
    assert_eq!(refusal(world, |it| it.teleport_to_angle(bar, 90.0)), message);
    assert_eq!(refusal(world, |it| it.teleport_to_angle(ramp, 90.0)), message);
    assert_eq!(refusal(world, |it| it.add_platform(&still(rect).with_angle(90.0))), message);

    world.set_rotation(bar, Rotation::Spin(10.0))?;
    let blocked = of_kind(&run(world, 3), EventKind::PlatformBlocked);
    assert_eq!(
        Vec::from_iter(blocked.iter().map(|it| (it.obstacle, it.other))),
        [(Some(bar), None); 2]
    );
    assert_eq!(angles(world, bar), [10.0, 10.0]);
    Ok(())
}
