//! Snapshots: restore and replay, in memory and through bytes; and bytes that are damaged.

use surefoot::{PlayerDef, Snapshot, SolidDef, World};
use surefoot_scene::{Runner, Scene};

use crate::sameness::{same_frame, same_world};
use crate::seeded::catching;
use crate::{Dice, Failure, Outcome, ensure};

/// Ticks between one snapshot and the next.
const WINDOW: u64 = 7;

/// Every few ticks, the run goes back and replays: from memory, after a tick with other edits; and
/// from bytes, in a new world. Both end as the first time, and give out the same handles.
pub fn replays_alike(scene: &Scene) -> Outcome {
    let mut runner: Runner = Runner::new(scene)?;
    let mut checkpoint = runner.checkpoint();
    while runner.tick() < scene.ticks {
        runner.save(&mut checkpoint);
        let bytes = runner.world().snapshot().to_bytes();
        let mut loaded = runner.clone();
        *loaded.world_mut() = World::default();
        loaded.world_mut().restore(&Snapshot::from_bytes(&bytes)?);
        ensure!(
            loaded.world().snapshot().to_bytes() == bytes,
            "bytes",
            "they change on a round trip"
        );

        let end = scene.ticks.min(runner.tick() + WINDOW);
        run_to(&mut runner, end)?;
        let first = runner.clone();
        let handles = meddle(runner.world_mut());
        runner.restore(&checkpoint);

        for (kind, again) in
            [("replay from memory", &mut runner), ("replay from bytes", &mut loaded)]
        {
            run_to(again, end)?;
            same_frame(kind, &first.frame(), &again.frame())?;
            same_world(kind, first.world(), again.world())?;
            let later = meddle(&mut again.world().clone());
            ensure!(later == handles, kind, "tick {end}: it gives out {later}, not {handles}");
        }
    }
    Ok(())
}

fn run_to(runner: &mut Runner, tick: u64) -> Outcome {
    while runner.tick() < tick {
        runner.step()?;
    }
    Ok(())
}

/// Edits the terrain and the players, and steps. Gives the results of the calls.
fn meddle(world: &mut World) -> String {
    let (obstacle, player) = (world.obstacles().next(), world.players().next());
    let results = (
        obstacle.map(|o| (world.set_tile(o.id, 1, 1, 1), world.remove_obstacle(o.id))),
        player.map(|player| world.remove_player(player.id)),
        world.add_solid(&SolidDef::new([-40.0, 20.0, 80.0, 8.0])),
        world.add_player(&PlayerDef::new([0.0, -500.0])),
    );
    world.step();
    format!("{results:?}")
}

/// A change to a snapshot's bytes.
#[derive(Clone, Debug)]
pub struct Damage {
    /// Places, counted round the bytes, and what to flip there.
    flips: Vec<(usize, u8)>,
    /// How many bytes to cut from the end.
    cut: usize,
}

impl Damage {
    /// Some damage.
    pub fn new(dice: &mut Dice) -> Self {
        let flips =
            (0..dice.count(4)).map(|_| (dice.count(1 << 16), dice.count(255) as u8)).collect();
        let cut = if dice.one_in(4) { dice.count(1 << 12) } else { 0 };
        Self { flips, cut }
    }

    /// The snapshot from the end of `scene` is refused if this damage changes it. Sealed again, as
    /// a forger would, it is refused or gives a world that runs.
    pub fn does_no_harm(&self, scene: &Scene) -> Outcome {
        let mut runner: Runner = Runner::new(scene)?;
        run_to(&mut runner, scene.ticks)?;
        let sound = runner.world().snapshot().to_bytes();
        let mut bytes = sound.clone();
        for &(place, flip) in &self.flips {
            bytes[place % sound.len()] ^= flip;
        }
        bytes.truncate(sound.len() - self.cut % sound.len());
        let loads = Snapshot::from_bytes(&bytes).is_ok();
        ensure!(loads == (bytes == sound), "damage went unseen", "{self:?}");
        ensure!(sealed(sound.clone()) == sound, "seal", "the format's hash has changed");
        catching(|| load_and_run(&sealed(bytes))).map_err(|failure| {
            Failure::new(failure.kind, format_args!("{}, after {self:?}", failure.detail))
        })
    }
}

/// The same with its last eight bytes made the hash of the others, as the format has it.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(8));
    bytes.extend(documented_hash(&bytes).to_le_bytes());
    bytes
}

/// The hash as `docs/snapshots.md` gives it.
pub(crate) fn documented_hash(bytes: &[u8]) -> u64 {
    let times_k = |x: u64| x.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut chains = vec![0u64; 4];
    for &word in bytes.as_chunks().0 {
        let oldest = chains[chains.len() - 4];
        chains.push(times_k(
            oldest.rotate_left(26) ^ ((1 << 32) + u64::from(u32::from_le_bytes(word))),
        ));
    }
    let fold = |x: u64, bits: u32| x ^ (x >> bits);
    let last = chains[chains.len() - 4..].iter();
    last.fold(0, |hash, chain| fold(times_k(fold(times_k(fold(hash ^ chain, 32)), 29)), 32))
}

/// Any bytes are refused, or give a world that runs and can be saved again.
pub fn load_and_run(bytes: &[u8]) -> Outcome {
    if let Ok(snapshot) = Snapshot::from_bytes(bytes) {
        let mut world = World::default();
        world.restore(&snapshot);
        (0..WINDOW).for_each(|_| world.step());
        meddle(&mut world);
        Snapshot::from_bytes(&world.snapshot().to_bytes())?;
    }
    Ok(())
}
