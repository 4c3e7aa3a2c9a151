//! 20,000 players among 5,000 moving platforms, on all cores. The argument is the number of ticks.

use std::error::Error;

use surefoot::{Buttons, Motion, PathMode, PlatformDef, PlayerDef, Rayon, SolidDef, Vec2, World};

fn main() -> Result<(), Box<dyn Error>> {
    let ticks: usize = std::env::args().nth(1).map_or(Ok(600), |ticks| ticks.parse())?;

    let (mut world, mut players) = (World::default(), Vec::new());
    for storey in 0..50 {
        let floor = storey as f32 * 128.0;
        world.add_solid(&SolidDef::new([-2000.0, floor, 20_000.0, 16.0]))?;
        for bay in 0..100 {
            let (x, y) = (bay as f32 * 160.0, floor - 40.0);
            let to_and_fro = Motion::path([[x + 80.0, y - 30.0]], 0.5, PathMode::PingPong);
            world.add_platform(&PlatformDef::new([x, y, 48.0, 8.0], to_and_fro))?;
            for feet in [[x + 8.0, y], [x + 32.0, y], [x, floor], [x + 80.0, floor]] {
                let position = Vec2::from(feet) - Vec2::new(0.0, 16.0);
                players.push(world.add_player(&PlayerDef::new(position))?);
            }
        }
    }

    let steps = [Buttons::NONE, Buttons::LEFT, Buttons::RIGHT | Buttons::JUMP, Buttons::LEFT];
    let mut inputs = Vec::new();
    for tick in 0..ticks {
        let input = |index: usize| steps[(index + tick / 40) % steps.len()].into();
        inputs.clear();
        inputs.extend(players.iter().map(|&id| (id, input(id.index()))));
        world.set_inputs(&inputs)?;
        world.step_on(&Rayon);
    }

    let moving = world.players().filter(|it| it.position != it.previous_position).count();
    let alive = world.players().filter(|player| player.alive).count();
    println!("{alive} alive and {moving} moving after {ticks} ticks on {}", surefoot::BACKEND);
    println!("checksum {:016x}", world.checksum());
    assert!(ticks == 0 || moving > players.len() / 2, "the crowd is busy");
    Ok(())
}
