//! A small whole game in two Tiled rooms. `docs/getting-started.md` walks through it.
//!
//! It has no window: a script holds the buttons, and it prints what happens.

mod game;
mod room;

use game::Game;
use surefoot::Buttons;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
enum Action {
    Jump,
    Shoot,
    /// Stands still for this many ticks.
    Wait(u32),
    /// Keeps running.
    Run,
}
use Action::{Jump, Run, Shoot, Wait};

/// The hero runs right, and does each of these in turn when it passes that x.
const SCRIPT: &[(f32, Action)] = &[
    // Onto the slime, and then into the spikes.
    (72.0, Jump),
    (232.0, Run),
    // From the checkpoint: over the spikes, and over the gap between the rooms.
    (226.0, Jump),
    (358.0, Jump),
    // In the cave.
    (30.0, Shoot),
    (118.0, Jump),
    (184.0, Jump),
    (264.0, Wait(30)),
];

fn play(script: &[(f32, Action)], ticks: u32) -> Result<Game> {
    let (mut game, mut script) = (Game::new()?, script.iter().peekable());
    let (mut waits, mut last_x) = (0, 0.0);
    for _ in 0..ticks {
        let hero = game.hero()?;
        let passed = last_x..hero.position.x;
        let action = script.next_if(|(x, _)| passed.contains(x)).map_or(Run, |step| step.1);
        last_x = hero.position.x;

        waits = if let Wait(ticks) = action { ticks } else { u32::saturating_sub(waits, 1) };
        let mut buttons = if waits > 0 { Buttons::NONE } else { Buttons::RIGHT };
        if matches!(action, Jump) || hero.velocity.y < 0.0 {
            buttons |= Buttons::JUMP;
        }
        game.update(buttons, matches!(action, Shoot))?;
        if game.is_won {
            break;
        }
    }
    Ok(game)
}

fn main() -> Result {
    let game = play(SCRIPT, 2000)?;
    println!("{}", game.news.join("\n"));
    println!("{} with {} coins", if game.is_won { "won" } else { "lost" }, game.coins);
    Ok(())
}

#[cfg(test)]
mod tests;
