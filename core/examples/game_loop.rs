//! A fixed-step game loop with interpolation: a hero pushes a crate, jumps it and rides a lift.
//!
//! `core/capi/examples` has the same game in C and C++, and all three print the same checksum.

use surefoot::{
    Buttons, CrateDef, Error, EventKind, Motion, Outline, PathMode, PlatformDef, PlayerDef,
    PlayerId, SolidDef, Tuning, TuningId, Vec2, World,
};

const START: [f32; 2] = [20.0, 84.0];

fn build() -> Result<(World, PlayerId), Error> {
    let mut world = World::default();
    world.set_tuning(TuningId::DEFAULT, &Tuning::agile())?;
    world.add_solid(&SolidDef::new([0.0, 100.0, 400.0, 16.0]))?;
    let ramp = Outline::polygon([[120.0, 100.0], [184.0, 68.0], [184.0, 100.0]]);
    world.add_solid(&SolidDef::new(ramp))?;
    world.add_crate(&CrateDef::new([50.0, 84.0, 16.0, 16.0]))?;
    let up_and_down = Motion::path([[184.0, 40.0]], 0.125, PathMode::PingPong);
    world.add_platform(&PlatformDef::new([184.0, 90.0, 96.0, 8.0], up_and_down))?;
    let hero = world.add_player(&PlayerDef::new(START))?;
    Ok((world, hero))
}

/// Stands in for a gamepad.
fn read_buttons(tick: u64) -> Buttons {
    match tick {
        40..60 => Buttons::RIGHT | Buttons::JUMP,
        0..130 => Buttons::RIGHT,
        _ => Buttons::NONE,
    }
}

fn update(world: &mut World, hero: PlayerId) -> Result<(), Error> {
    world.set_input(hero, read_buttons(world.tick()))?;
    world.step();
    if world.events().iter().any(|event| event.kind == EventKind::Crushed) {
        world.revive_player(hero, START)?;
    }
    Ok(())
}

/// Stands in for a clock: a display at 144 Hz.
fn seconds_since_last_frame() -> f32 {
    1.0 / 144.0
}

/// Stands in for a renderer.
fn draw(sprite: &str, at: Vec2) {
    std::hint::black_box((sprite, at));
}

fn main() -> Result<(), Error> {
    let (mut world, hero) = build()?;

    const TICK: f32 = 1.0 / 60.0;
    let mut lag = 0.0;
    while world.tick() < 600 {
        // After a stall, slow down rather than fall ever farther behind.
        lag += seconds_since_last_frame().min(0.25);
        while lag >= TICK {
            update(&mut world, hero)?;
            lag -= TICK;
        }
        let player = world.player(hero)?;
        let (from, to) = (player.previous_position, player.position);
        draw(player.state.name(), from + (to - from) * (lag / TICK));
    }

    let support = world.player(hero)?.support.map(|id| id.kind());
    assert_eq!(support, Some(surefoot::ObstacleKind::Platform), "the hero ends on the lift");
    println!("checksum {:016x}", world.checksum());
    Ok(())
}
