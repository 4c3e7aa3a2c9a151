//! "Same bits everywhere": two ways to run a scene that must agree.

use std::fmt::Debug;

use surefoot::{EventKind, Jobs, TickLog, Vec2, World};
use surefoot_scene::{Control, Engine, Frame, Runner, Scene};

use crate::{Failure, Outcome, ensure, shift};

/// Every frame of a run, from tick 0.
fn frames<E: Engine>(scene: &Scene) -> Result<Vec<Frame>, Failure> {
    let mut runner = Runner::<E>::new(scene)?;
    let mut frames = vec![runner.frame()];
    while runner.tick() < scene.ticks {
        runner.step()?;
        frames.push(runner.frame());
    }
    Ok(frames)
}

/// Compares two frames part by part, to name the first difference.
pub(crate) fn same_frame(kind: &str, ours: &Frame, theirs: &Frame) -> Outcome {
    fn same<T: PartialEq + Debug>(kind: String, tick: u64, ours: &[T], theirs: &[T]) -> Outcome {
        for index in 0..ours.len().max(theirs.len()) {
            let (a, b) = (ours.get(index), theirs.get(index));
            ensure!(a == b, &kind, "tick {tick}, number {index}:\n{a:?}, but\n{b:?}");
        }
        Ok(())
    }
    same(format!("{kind}: platforms"), ours.tick, &ours.platforms, &theirs.platforms)?;
    same(format!("{kind}: crates"), ours.tick, &ours.crates, &theirs.crates)?;
    same(format!("{kind}: players"), ours.tick, &ours.players, &theirs.players)?;
    same(format!("{kind}: events"), ours.tick, &ours.events, &theirs.events)
}

/// The lanes give what the scalar reference gives, events too. It needs a scene of boxes.
pub fn matches_the_reference(scene: &Scene) -> Outcome {
    let (lanes, scalar) = (frames::<World>(scene)?, frames::<surefoot_reference::World>(scene)?);
    lanes.iter().zip(&scalar).try_for_each(|(a, b)| same_frame("lanes against scalar", a, b))
}

/// Runs two scenes side by side, the second on `jobs`, and compares all that they show.
fn agree(kind: &str, ours: &Scene, theirs: &Scene, jobs: Option<&dyn Jobs>) -> Outcome {
    let (mut a, mut b): (Runner, Runner) = (Runner::new(ours)?, Runner::new(theirs)?);
    while a.tick() < ours.ticks {
        a.step()?;
        b.step_on(jobs)?;
        same_frame(kind, &a.frame(), &b.frame())?;
        same_world(kind, a.world(), b.world())?;
    }
    Ok(())
}

/// A logged tick, which sends every body through the solver, gives what the lanes give.
pub fn lanes_as_the_solver(scene: &Scene) -> Outcome {
    const KIND: &str = "lanes against the solver";
    let (mut runner, mut log): (Runner, _) = (Runner::new(scene)?, TickLog::default());
    while runner.tick() < scene.ticks {
        runner.prepare()?;
        let mut logged = runner.world().clone();
        logged.step_logged(&mut log);
        runner.step()?;
        let (tick, ours, theirs) = (runner.tick(), runner.world().events(), logged.events());
        same_world(KIND, runner.world(), &logged)?;
        ensure!(
            ours == theirs,
            format!("{KIND}: events"),
            "tick {tick}:\n{ours:?}, but\n{theirs:?}"
        );
    }
    Ok(())
}

/// Compares what a frame leaves out.
pub(crate) fn same_world(kind: &str, a: &World, b: &World) -> Outcome {
    let tick = a.tick();
    for player in a.players() {
        let [ours, theirs] =
            [a, b].map(|world| (world.player(player.id), world.contacts(player.id)));
        ensure!(ours == theirs, kind, "tick {tick}:\n{ours:?}, but\n{theirs:?}");
    }
    ensure!(a.checksum() == b.checksum(), kind, "tick {tick}: the checksums differ");
    Ok(())
}

/// One comparison, or none, by `choice`: a fuzzer gets farther when each input costs little.
pub fn one_of(choice: usize, scene: &Scene) -> Outcome {
    match choice {
        0 => lanes_as_the_solver(scene),
        1 => any_cell_size(scene, 24.0),
        2 => anywhere(scene, Vec2::new(28_000.5, -27_999.25)),
        3 if scene.crates.is_empty() && !scene.players.iter().any(|it| it.solid) => {
            alone_as_in_a_crowd(scene)
        }
        _ => Ok(()),
    }
}

/// Another cell size changes nothing.
pub fn any_cell_size(scene: &Scene, cell_size: f32) -> Outcome {
    let mut other = scene.clone();
    other.config.cell_size = cell_size;
    agree(&format!("cells of {cell_size} px"), scene, &other, None)
}

/// Threads change nothing. Bots join the scene's players, up to `crowd`, since a small world stays
/// on one thread.
pub fn any_threads(scene: &Scene, crowd: usize, jobs: &dyn Jobs) -> Outcome {
    let mut crowded = scene.clone();
    let copies = scene.players.iter().cycle().take(crowd).enumerate().skip(scene.players.len());
    crowded.players.extend(copies.map(|(seed, player)| {
        let mut bot = player.clone();
        (bot.control, bot.respawn) = (Control::Bot(seed as u64), true);
        bot
    }));
    let kind = format!("{} threads, with bots up to {crowd}", jobs.threads());
    agree(&kind, &crowded, &crowded, Some(jobs))
}

/// Each player moves alone as it does among the others. It needs a scene with no crates or solid players.
pub fn alone_as_in_a_crowd(scene: &Scene) -> Outcome {
    let together = frames::<World>(scene)?;
    let mut solo = scene.clone();
    for (index, player) in scene.players.iter().enumerate() {
        solo.players = vec![player.clone()];
        for (alone, frame) in frames::<World>(&solo)?.iter().zip(&together) {
            let mut part = frame.clone();
            part.players = vec![frame.players[index]];
            part.events.retain(|event| event.other_player.is_none());
            part.events.retain(|event| event.player.is_none_or(|player| player == index));
            part.events.iter_mut().for_each(|event| event.player = event.player.map(|_| 0));
            same_frame("alone against in a crowd", alone, &part)?;
        }
    }
    Ok(())
}

/// A block that is full of copies of one player moves as that player does alone. It needs a scene
/// with no crates.
pub fn eight_as_one(scene: &Scene) -> Outcome {
    let Some(player) = scene.players.first() else { return Ok(()) };
    let [one, eight] = [1, 8].map(|count| {
        let mut copies = scene.clone();
        copies.players = vec![player.clone(); count];
        frames::<World>(&copies)
    });
    for (one, eight) in one?.iter().zip(&eight?) {
        let (tick, one, eight) = (one.tick, one.players[0], &eight.players);
        ensure!(*eight == [one; 8], "eight against one", "tick {tick}:\n{one:?}, but\n{eight:?}");
    }
    Ok(())
}

/// The scene runs alike when moved by `offset`, until something comes to the edge of the range.
pub fn anywhere(scene: &Scene, offset: Vec2) -> Outcome {
    let far = moved(scene, offset);
    if far.check().is_err() {
        return Ok(());
    }
    for (here, there) in frames::<World>(scene)?.into_iter().zip(frames::<World>(&far)?) {
        if is_at_the_edge(scene, &here) || is_at_the_edge(scene, &there) {
            break;
        }
        let kind = format!("moved by [{}, {}]", offset.x, offset.y);
        same_frame(&kind, &here, &shifted_back(there, offset))?;
    }
    Ok(())
}

pub(crate) fn is_at_the_edge(scene: &Scene, frame: &Frame) -> bool {
    let margin = scene.config.range() - 256.0;
    let mut corners = frame.players.iter().flat_map(|p| [p.position, p.position + p.size]);
    corners.any(|corner| corner.x.abs().max(corner.y.abs()) > margin)
        || frame.events.iter().any(|event| match event.kind {
            EventKind::PlatformBlocked => event.other.is_none(),
            kind => matches!(kind, EventKind::LeftWorld | EventKind::CrateLeftWorld),
        })
}

pub(crate) fn shifted_back(mut frame: Frame, offset: Vec2) -> Frame {
    let players = frame.players.iter_mut().map(|player| &mut player.position);
    let crates = frame.crates.iter_mut().map(|loose| &mut loose.position);
    for position in players.chain(crates).chain(frame.platforms.iter_mut().flatten()) {
        *position -= offset;
    }
    frame
}

pub(crate) fn moved(scene: &Scene, offset: Vec2) -> Scene {
    let mut far = scene.clone();
    far.tiles.iter_mut().for_each(|tiles| shift::point(&mut tiles.origin, offset));
    far.solids.iter_mut().for_each(|solid| shift::outline(&mut solid.outline, offset));
    let zones = far.ladders.iter_mut().chain(&mut far.sensors);
    zones.for_each(|zone| shift::rect(&mut zone.rect, offset));
    far.crates.iter_mut().for_each(|loose| shift::rect(&mut loose.rect, offset));
    far.players.iter_mut().for_each(|player| shift::point(&mut player.position, offset));
    far.platforms.iter_mut().for_each(|platform| shift::platform(&mut platform.def, offset));
    far
}
