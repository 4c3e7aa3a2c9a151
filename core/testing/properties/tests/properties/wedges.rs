//! A player pressed into any corner comes to rest.

use surefoot::{Buttons, Outline, Shape, SolidDef, Vec2};
use surefoot_properties::{Dice, Outcome, ensure, seeded};
use surefoot_scene::{Control, InputSpan, Player, Runner, Scene};

/// The last ticks of a run, through which the player must not stir.
const RESTING: u64 = 30;

/// A wedge of `angle` degrees with its tip at the origin, and a player who presses into it. It may
/// lie on its side, as a floor and a ceiling do, or stand on its tip.
fn wedge(dice: &mut Dice, angle: f32, shape: Shape) -> Scene {
    let side = dice.sign();
    let ray = |degrees: f32, length: f32| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Vec2::new(side * cos, -sin) * length
    };
    let any = dice.int(-30..=(120.0 - angle) as i32) as f32;
    let floor = dice.pick(&[0.0, 90.0 - angle, 90.0 - angle / 2.0, any, any]);
    let size = Vec2::from(dice.mostly([8.0, 16.0], &[[12.0, 12.0], [16.0, 6.0], [5.3, 11.7]]));
    let start = (size.x.hypot(size.y) / 2.0 + 1.0) / (angle / 2.0).to_radians().sin();

    let mut scene = Scene::default();
    scene.tuning.run_speed = dice.mostly(1.5, &[1.0, 4.0, 30.0]);
    scene.ticks = start as u64 + 120 + RESTING;
    for (face, behind) in [(floor, floor - 90.0), (floor + angle, floor + angle + 90.0)] {
        let (tip, end, back) = (Vec2::ZERO, ray(face, start + 100.0), ray(behind, 40.0));
        scene.solids.push(SolidDef::new(Outline::polygon([tip, end, end + back, tip + back])));
    }
    let mut player = Player::new(ray(floor + angle / 2.0, start) - size * 0.5);
    (player.size, player.shape) = (size, shape);
    // Were the far face walkable, the player would just walk out.
    let inward = if side > 0.0 { Buttons::LEFT } else { Buttons::RIGHT };
    let held = if floor + angle > 120.0 { Buttons::NONE } else { inward };
    player.control = Control::Script(vec![InputSpan::hold(1, scene.ticks, held)]);
    scene.players.push(player);
    scene
}

fn comes_to_rest(scene: &Scene) -> Outcome {
    let mut runner: Runner = Runner::new(scene)?;
    while runner.tick() < scene.ticks {
        runner.step()?;
        let (tick, player) = (runner.tick(), runner.world().player(runner.player_ids()[0])?);
        if tick + RESTING >= scene.ticks {
            ensure!(
                player.position == player.previous_position,
                "restless",
                "tick {tick}: {player:?}"
            );
            ensure!(player.alive && player.grounded, "not grounded", "tick {tick}: {player:?}");
        }
    }
    Ok(())
}

#[test]
fn players_rest_in_wedges_from_2_to_90_degrees() {
    seeded(600, |dice| {
        let angle = dice.int(2..=90) as f32;
        let angle = dice.mostly(angle, &[2.0, 3.0, 5.0, 90.0]);
        [Shape::Box, Shape::Capsule].into_iter().try_for_each(|shape| {
            let scene = wedge(dice, angle, shape);
            comes_to_rest(&scene).map_err(|failure| failure.given(scene.to_toml()))
        })
    });
}
