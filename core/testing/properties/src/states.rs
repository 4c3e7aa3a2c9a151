//! States: a world that is given them goes on as their own does; and bytes that are damaged.

use surefoot::{ObstacleId, ObstacleKind, ObstacleState, PlayerState, Vec2, World};
use surefoot_scene::{Runner, Scene};

use crate::sameness::{is_at_the_edge, moved, same_frame, shifted_back};
use crate::snapshots::documented_hash;
use crate::{Dice, Outcome, ensure};

/// Ticks that a client runs from each set of states.
const WINDOW: u64 = 3;

fn movers(world: &World) -> impl Iterator<Item = ObstacleId> {
    let ids = world.obstacles().map(|obstacle| obstacle.id);
    ids.filter(|id| matches!(id.kind(), ObstacleKind::Platform | ObstacleKind::Crate))
}

/// Adds the platforms that have appeared on the server, in its order.
fn add_arrivals(server: &Runner, scene: &Scene, client: &mut World) -> Outcome {
    let arrived = (0..scene.platforms.len()).filter_map(|at| Some((server.platform_id(at)?, at)));
    let mut new: Vec<_> = arrived.filter(|&(id, _)| client.obstacle(id).is_err()).collect();
    new.sort_unstable();
    for (_, index) in new {
        client.add_platform(&scene.platforms[index].def)?;
    }
    Ok(())
}

/// On every tick, a world that has only been built, `offset` away, is given every state through
/// bytes. It then gives the server's frames and events, until something nears the edge of the range.
pub fn goes_on_from_states(scene: &Scene, offset: Vec2) -> Outcome {
    let far = moved(scene, offset);
    if far.check().is_err() {
        return Ok(());
    }
    let mut server: Runner = Runner::new(scene)?;
    let mut level = Runner::<World>::new(&far)?.world().clone();
    while server.tick() < scene.ticks {
        // A world elsewhere cannot follow the host, whose respawns and arrivals have their places.
        let follows_the_host = offset == Vec2::ZERO && server.tick().is_multiple_of(2);
        if !follows_the_host {
            server.prepare()?;
        }
        add_arrivals(&server, &far, &mut level)?;
        let is_far_inside = |runner: &Runner| {
            let frame = runner.frame();
            let there = shifted_back(frame.clone(), -offset);
            offset == Vec2::ZERO || !is_at_the_edge(scene, &frame) && !is_at_the_edge(scene, &there)
        };
        let (mut ahead, mut client) = (server.clone(), server.clone());
        server.step()?;
        if !is_far_inside(&ahead) || !is_far_inside(&server) {
            break;
        }

        *client.world_mut() = level.clone();
        match hand_over(ahead.world(), client.world_mut(), offset) {
            Err(surefoot::Error::OutOfRange { .. }) if offset != Vec2::ZERO => break,
            outcome => outcome?,
        }
        for _ in 0..if follows_the_host { WINDOW } else { 1 } {
            ahead.step()?;
            client.step()?;
            if !is_far_inside(&ahead)
                || offset != Vec2::ZERO && is_at_the_edge(scene, &client.frame())
            {
                return Ok(());
            }
            same_frame("from states", &ahead.frame(), &shifted_back(client.frame(), offset))?;
            for id in ahead.world().players().map(|player| player.id) {
                let theirs = ahead.world().player_state(id)?.to_bytes();
                let ours = client.world().player_state(id)?.shifted(-offset).to_bytes();
                let (ours, theirs) =
                    (PlayerState::from_bytes(&ours), PlayerState::from_bytes(&theirs));
                ensure!(ours == theirs, "states differ", "tick {}: {id:?}", ahead.tick());
            }
        }
    }
    Ok(())
}

fn hand_over(server: &World, client: &mut World, offset: Vec2) -> Result<(), surefoot::Error> {
    for id in movers(server) {
        let state = ObstacleState::from_bytes(&server.obstacle_state(id)?.to_bytes())?;
        client.set_obstacle_state(id, &state.shifted(offset))?;
    }
    for id in server.players().map(|player| player.id) {
        let state = PlayerState::from_bytes(&server.player_state(id)?.to_bytes())?;
        client.set_player_state(id, &state.shifted(offset))?;
    }
    Ok(())
}

/// A client with no players, which is sent only the unpredictable platforms and crates, has them all
/// as the server has.
pub fn the_rest_is_predictable(scene: &Scene) -> Outcome {
    let mut server: Runner = Runner::new(scene)?;
    let (mut client, mut listed) = (server.world().clone(), Vec::new());
    server.player_ids().iter().try_for_each(|&id| client.remove_player(id))?;
    while server.tick() < scene.ticks {
        server.prepare()?;
        add_arrivals(&server, scene, &mut client)?;
        server.step()?;
        client.step();
        server.world().unpredictable_obstacles(&mut listed);
        for &id in &listed {
            client.set_obstacle_state(id, &off_players(server.world().obstacle_state(id)?))?;
        }
        for id in movers(&client) {
            let (ours, theirs) =
                (client.obstacle_state(id)?, off_players(server.world().obstacle_state(id)?));
            let tick = server.tick();
            ensure!(
                ours == theirs,
                "not listed",
                "tick {tick}, {id:?}:\n{ours:?}, but\n{theirs:?}"
            );
        }
    }
    Ok(())
}

fn off_players(state: ObstacleState) -> ObstacleState {
    state.with_support(state.support())
}

/// A change to the bytes of every state: places, counted round the bytes, and what to flip there.
#[derive(Clone, Debug)]
pub struct Damage(Vec<(usize, u8)>);

impl Damage {
    /// Some damage.
    pub fn new(dice: &mut Dice) -> Self {
        Self((0..=dice.count(2)).map(|_| (dice.count(255), 1 << dice.count(7))).collect())
    }

    /// Each state at the end of `scene` is refused if this damage changes it. Sealed again, as a
    /// forger would, it does no harm.
    pub fn does_no_harm(&self, scene: &Scene) -> Outcome {
        let mut runner: Runner = Runner::new(scene)?;
        (0..scene.ticks).try_for_each(|_| runner.step())?;
        let world = runner.world();
        let players = world.players().map(|it| Ok(world.player_state(it.id)?.to_bytes()));
        let obstacles = movers(world).map(|id| world.obstacle_state(id).map(|it| it.to_bytes()));
        for sound in players.take(4).chain(obstacles) {
            let sound = sound?;
            let mut bytes = sound.clone();
            self.0.iter().for_each(|&(place, flip)| bytes[place % sound.len()] ^= flip);
            let loads = PlayerState::from_bytes(&bytes).is_ok()
                || ObstacleState::from_bytes(&bytes).is_ok();
            ensure!(loads == (bytes == sound), "damage went unseen", "{self:?}");
            ensure!(sealed(&sound) == sound, "seal", "the format's hash has changed");
            set_and_run(world, &sealed(&bytes))?;
        }
        Ok(())
    }
}

/// Any bytes, with a good hash, do no harm to the world at the start of `scene`.
pub fn forgery_does_no_harm(scene: &Scene, bytes: &[u8]) -> Outcome {
    set_and_run(Runner::<World>::new(scene)?.world(), &sealed(bytes))
}

/// The same with its last four bytes made the hash of the others, as the format has it.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &documented_hash(body).to_le_bytes()[..4]].concat()
}

/// Each thing refuses the bytes and is left as it was, or takes them. The world then runs, and can
/// be saved and loaded.
fn set_and_run(start: &World, bytes: &[u8]) -> Outcome {
    let mut world = start.clone();
    let mut attempt = |set: &dyn Fn(&mut World) -> Result<(), surefoot::Error>| -> Outcome {
        let before = world.checksum();
        let is_taken = set(&mut world).is_ok();
        ensure!(is_taken || world.checksum() == before, "half applied", "{bytes:?}");
        Ok(())
    };
    if let Ok(state) = PlayerState::from_bytes(bytes) {
        start
            .players()
            .take(1)
            .try_for_each(|it| attempt(&|at| at.set_player_state(it.id, &state)))?;
    }
    if let Ok(state) = ObstacleState::from_bytes(bytes) {
        movers(start).try_for_each(|id| attempt(&|world| world.set_obstacle_state(id, &state)))?;
    }
    (0..WINDOW).for_each(|_| world.step());
    surefoot::Snapshot::from_bytes(&world.snapshot().to_bytes())?;
    Ok(())
}
