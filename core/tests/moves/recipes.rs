//! The recipes in `docs/moves.md`.

use super::*;

fn swim_or_walk(world: &mut World, pool: ObstacleId, swim: TuningId) -> Result<(), Error> {
    for event in world.events().to_vec() {
        let Some(player) = event.player.filter(|_| event.obstacle == Some(pool)) else { continue };
        let tuning = if event.kind == EventKind::Entered { swim } else { TuningId::DEFAULT };
        world.set_player_tuning(player, tuning)?;
    }
    Ok(())
}

#[test]
fn water_slows_a_fall_until_the_player_leaves_it() -> Result<(), Error> {
    let Game { mut world, hero } = Game::new(&[], [0.0, 0.0], Shape::Box, Tuning::classic());
    let pool = world.add_sensor(&ZoneDef::new(Rect::new(-100.0, 100.0, 200.0, 200.0)))?;
    let swim = world.add_tuning(&edited(Tuning::classic(), |it| {
        (it.gravity, it.max_fall, it.jump_speed, it.air_jumps) = (0.125, 1.0, 2.0, 1000);
    }))?;
    for fall in [1.0, 6.0] {
        for _ in 0..90 {
            world.step();
            swim_or_walk(&mut world, pool, swim)?;
        }
        assert_eq!(world.player(hero)?.velocity.y, fall);
    }
    Ok(())
}

#[test]
fn wind_brings_a_player_up_to_its_speed() -> Result<(), Error> {
    let Game { mut world, hero } = Game::new(&[], [0.0, 0.0], Shape::Box, Tuning::classic());
    let (gust, mut caught) = (Collider::new([-50.0, 0.0, 500.0, 500.0], Shape::Box), Vec::new());
    for _ in 0..40 {
        world.overlapping_players(&gust, &mut caught)?;
        for &id in &caught {
            if world.player(id)?.velocity.x < 3.0 {
                world.add_impulse(id, [0.125, 0.0])?;
            }
        }
        world.step();
    }
    assert_eq!(world.player(hero)?.velocity.x, 3.0);
    Ok(())
}
