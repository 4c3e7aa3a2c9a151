//! What must hold of a single run of any scene.

use surefoot::{
    Buttons, Cast, Collider, Filter, Input, ObstacleKind, Player, Rect, State, Vec2, World,
};
use surefoot_check::{Checker, Subject, Tally, Violation};
use surefoot_scene::{Runner, Scene};

use crate::{Failure, Outcome, ensure};

/// The checker finds nothing on any tick.
pub fn promises_hold(scene: &Scene) -> Outcome {
    judged(scene).map(drop)
}

/// The same, with how much it judged.
pub fn judged(scene: &Scene) -> Result<Tally, Failure> {
    let mut runner: Runner = Runner::new(scene)?;
    let mut checker = Checker::new();
    while runner.tick() < scene.ticks {
        runner.prepare()?;
        let watch = checker.before(runner.world());
        runner.step()?;
        none_of(&watch.after(runner.world()))?;
    }
    Ok(checker.tally())
}

/// The first violation as a failure, whose kind has no numbers in it.
pub(crate) fn none_of(violations: &[Violation]) -> Outcome {
    let Some(violation) = violations.first() else { return Ok(()) };
    let subject = match violation.subject {
        Subject::Obstacle(id) => format!("{:?}", id.kind()),
        _ => "Player".to_owned(),
    };
    let fault = violation.fault.to_string();
    let fault = fault.split('(').next().unwrap_or_default();
    let leg = violation.leg.map(|kind| format!(" in a {kind:?}")).unwrap_or_default();
    let leg = leg.split('(').next().unwrap_or_default();
    Err(Failure::new(format_args!("{subject} {fault}{leg}"), violation))
}

/// A grounded player who holds a direction, with 1 px free that way, moves. It needs a tuning that
/// steers at once, and no platform at hand to move it back.
pub fn nobody_is_stuck(scene: &Scene) -> Outcome {
    let mut runner: Runner = Runner::new(scene)?;
    while runner.tick() < scene.ticks {
        runner.prepare()?;
        let mut walkers = Vec::new();
        for player in runner.world().players() {
            walkers.extend(free_way(runner.world(), &player)?.map(|way| (player, way)));
        }
        runner.step()?;
        for (before, way) in walkers {
            let after = runner.world().player(before.id)?;
            let moved = (after.position.x - before.position.x) * way > 0.0;
            let excused = || !after.alive || meets_a_platform(runner.world(), &before);
            ensure!(moved || excused(), "stuck", "tick {}, going {way}: {before:?}", runner.tick());
        }
    }
    Ok(())
}

/// The way that `player` walks, -1 or 1, if nothing is within 1 px there.
fn free_way(world: &World, player: &Player) -> Result<Option<f32>, Failure> {
    let way = match world.input(player.id)? {
        Input::Buttons(Buttons::LEFT) => -1.0,
        Input::Buttons(Buttons::RIGHT) => 1.0,
        _ => return Ok(None),
    };
    let tuning = world.tuning(player.tuning)?;
    let walks = player.alive && player.grounded && tuning.ground_accel.is_none();
    let mut filter = Filter::default();
    filter.mask = player.mask;
    let ahead = Cast::new(player.rect(), [way, 0.0]);
    let is_free = || world.cast(&ahead, &filter).is_ok_and(|hit| hit.is_none());
    Ok((walks && tuning.run_speed >= 0.5 && is_free()).then_some(way))
}

/// Whether a platform came near where `player` stood, in the last tick.
fn meets_a_platform(world: &World, player: &Player) -> bool {
    let margin = world.tuning(player.tuning).map_or(0.0, |tuning| tuning.run_speed) + 1.0;
    world.obstacles().filter(|o| o.id.kind() == ObstacleKind::Platform).any(|platform| {
        let near = |part: fn(Vec2) -> f32| {
            let [from, to] = [platform.previous_position, platform.rect.position()].map(part);
            from.min(to) - margin <= part(player.position + player.size)
                && from.max(to) + part(platform.rect.size()) + margin >= part(player.position)
        };
        near(|v| v.x) && near(|v| v.y)
    })
}

/// After the scene, with the buttons released and `down` tapped, a player with room to stand is
/// back in `ground` or `air` within two seconds.
pub fn no_state_is_a_trap(scene: &Scene) -> Outcome {
    const TWO_SECONDS: u32 = 120;
    let mut runner: Runner = Runner::new(scene)?;
    while runner.tick() < scene.ticks {
        runner.step()?;
    }
    let sizes = scene.players.iter().map(|player| player.size);
    let mut held: Vec<_> = runner.player_ids().iter().copied().zip(sizes).collect();
    let world = runner.world_mut();
    for tick in 0..TWO_SECONDS {
        let buttons = if tick % 4 == 1 { Buttons::DOWN } else { Buttons::NONE };
        for &(id, _) in &held {
            world.set_input(id, buttons)?;
        }
        world.step();
        held.retain(|&(id, size)| {
            world.player(id).is_ok_and(|player| {
                let is_free = matches!(player.state, State::Ground | State::Air);
                player.alive && !is_free && can_stand(world, &player, size)
            })
        });
    }
    let Some(&(id, _)) = held.first() else { return Ok(()) };
    let player = world.player(id)?;
    let detail = format!("after the scene and two seconds of tapping down: {player:?}");
    Err(Failure::new(format_args!("trapped in {}", player.state.name()), detail))
}

/// Whether a box of `size`, a little wider for rounding, fits on the feet of `player`.
fn can_stand(world: &World, player: &Player, size: Vec2) -> bool {
    let spare = if player.size == size { 0.0 } else { 0.5 };
    let size = size + Vec2::new(spare, spare);
    let Vec2 { x, y } = player.position + player.size - size;
    let rect = Rect::new(x + (size.x - player.size.x) / 2.0, y, size.x, size.y);
    let (mut filter, mut found) = (Filter::SOLID, Vec::new());
    filter.mask = player.mask;
    let asked = world.overlapping_obstacles(&Collider::from(rect), &filter, &mut found);
    asked.is_ok() && found.is_empty()
}
