//! A rider who stands still keeps its place.

use super::*;

const CYCLES: u32 = 1000;

/// Puts riders of both shapes at `start`. Each is back within 1 px of that after every `period` ticks.
fn keeps_its_place(mut world: World, start: [f32; 2], period: u32) -> Outcome {
    let riders = [Shape::Box, Shape::Capsule].map(|it| PlayerDef::new(start).with_shape(it));
    let riders = [world.add_player(&riders[0])?, world.add_player(&riders[1])?];
    for cycle in 1..=CYCLES {
        (0..period).for_each(|_| world.step());
        for rider in riders {
            let (now, is_grounded) = (place(&world, rider), world.player(rider)?.grounded);
            let error = (now[0] - start[0]).hypot(now[1] - start[1]);
            assert!(error <= 1.0 && is_grounded, "{now:?} after {cycle} cycles");
        }
    }
    Ok(())
}

#[test]
fn in_the_gondola_of_a_wheel() -> Outcome {
    let mut world = World::default();
    let hub = world.add_platform(&spinning([-4.0, -4.0, 8.0, 8.0], 7.2))?;
    let mut gondola = part([41.3, 17.0, 40.0, 8.0], hub);
    gondola.upright = true;
    world.add_platform(&gondola)?;
    keeps_its_place(world, [55.7, 1.0], 50)
}

#[test]
fn on_the_end_and_over_the_pivot_of_a_seesaw() -> Outcome {
    for x in [29.3, -5.1] {
        let mut world = World::default();
        world.add_platform(
            &still(BAR).with_rotation(Rotation::Swing { degrees: 23.0, ticks: 47 }),
        )?;
        keeps_its_place(world, [x, -20.0], 47)?;
    }
    Ok(())
}
