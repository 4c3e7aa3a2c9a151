//! Runs a scene as a server would, and prints a line of JSON for each tick: the state of every player,
//! platform and crate, and the inputs and events that led there. The tests of the JavaScript package
//! predict the run from these.

use std::io::Write;

use serde_json::json;
use surefoot::ObstacleKind;
use surefoot_scene::{Runner, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: record_states SCENE.toml")?;
    let scene = Scene::load(path)?;
    let mut runner: Runner = Runner::new(&scene)?;
    let mut out = std::io::stdout().lock();
    while runner.tick() < scene.ticks {
        runner.step()?;
        let world = runner.world();
        let mut players = Vec::new();
        for player in world.players() {
            let events = world.events().iter().filter(|event| event.player == Some(player.id));
            players.push(json!({
                "input": world.input(player.id)?,
                "state": world.player_state(player.id)?,
                "events": events.map(|event| event.kind).collect::<Vec<_>>(),
            }));
        }
        let movers = world
            .obstacles()
            .filter(|it| matches!(it.id.kind(), ObstacleKind::Platform | ObstacleKind::Crate));
        let obstacles = movers.map(|it| Ok((it.id, world.obstacle_state(it.id)?)));
        let obstacles = obstacles.collect::<Result<Vec<_>, surefoot::Error>>()?;
        writeln!(out, "{}", json!({ "players": players, "obstacles": obstacles }))?;
    }
    Ok(())
}
