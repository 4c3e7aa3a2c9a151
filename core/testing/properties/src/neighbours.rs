//! Queries through the index of players, against a look at every player.

use surefoot::{
    Cast, Collider, Filter, Jobs, Neighbours, Player, PlayerDef, PlayerId, Rect, Shape, Vec2, World,
};
use surefoot_scene::{Runner, Scene};

use crate::queries::{TOLERANCE, distance_between};
use crate::{Dice, Outcome, ensure};

/// Ticks from one round of queries to the next.
const STRIDE: u64 = 5;

/// A crowd joins the scene. Between ticks, with edits to players between the queries, each query
/// sees just the players that it should.
pub fn finds_every_player(scene: &Scene, dice: &mut Dice, jobs: &dyn Jobs) -> Outcome {
    let mut runner: Runner = Runner::new(scene)?;
    let home = scene.players.first().map_or(Vec2::ZERO, |player| player.position);
    for _ in 0..dice.mostly(40, &[0, 300]) {
        add_somebody(runner.world_mut(), home, dice);
    }
    for _ in 0..3 {
        (0..STRIDE).try_for_each(|_| runner.step())?;
        judge(runner.world(), home, dice, jobs)?;
        let mut world = runner.world().clone();
        let start = world.snapshot();
        for _ in 0..3 {
            judge(&world, home, dice, jobs)?;
            edit(&mut world, home, dice);
        }
        judge(&world, home, dice, jobs)?;
        world.restore(&start);
        judge(&world, home, dice, jobs)?;
    }
    Ok(())
}

fn near(home: Vec2, dice: &mut Dice) -> Vec2 {
    let spread = dice.pick(&[60.0, 900.0]);
    home + Vec2::from([(); 2].map(|()| dice.length(spread, 4.0) - spread / 2.0))
}

/// Unless there is no room.
fn add_somebody(world: &mut World, home: Vec2, dice: &mut Dice) {
    let def = PlayerDef::new(near(home, dice))
        .with_size(dice.mostly([8.0, 16.0], &[[1.0, 1.0], [30.0, 9.0], [700.0, 300.0]]))
        .with_shape(dice.pick(&[Shape::Box, Shape::Capsule]))
        .with_layers(dice.pick(&[1, 2, 3, 0]));
    _ = world.add_player(&def.with_mask(dice.pick(&[0, 1])));
}

/// Each kind of edit, to some player. Many are refused.
fn edit(world: &mut World, home: Vec2, dice: &mut Dice) {
    add_somebody(world, home, dice);
    let ids: Vec<_> = world.players().map(|player| player.id).collect();
    if ids.is_empty() {
        return;
    }
    _ = world.teleport_player(dice.pick(&ids), near(home, dice));
    _ = world.revive_player(dice.pick(&ids), near(home, dice));
    _ = world.set_player_layers(dice.pick(&ids), dice.pick(&[1, 2, 0]));
    _ = world.set_player_collider(dice.pick(&ids), [40.0, 5.0], Shape::Capsule);
    let state = world.player_state(dice.pick(&ids));
    if dice.one_in(4) {
        _ = state.and_then(|state| world.add_player_from_state(&state, 0));
    }
    _ = state.and_then(|state| world.set_player_state(dice.pick(&ids), &state));
    _ = world.remove_player(dice.pick(&ids));
}

fn judge(world: &World, home: Vec2, dice: &mut Dice, jobs: &dyn Jobs) -> Outcome {
    let all: Vec<_> = world.players().collect();
    let ignored = (!all.is_empty()).then(|| dice.pick(&all).id);
    let filter = Filter::NONE.with_players(dice.pick(&[3, 1, 2])).with_ignore_player(ignored);
    let is_seen =
        |it: &&Player| it.alive && it.layers & filter.players != 0 && Some(it.id) != ignored;
    let seen: Vec<_> = all.iter().filter(is_seen).collect();
    // A player that all but touches may count or not.
    let agrees =
        |found: &[PlayerId], shape: Collider, own: Option<PlayerId>| {
            let distances = seen.iter().filter(|it| Some(it.id) != own);
            let distances = distances.map(|it| (it.id, distance_between(shape, it.collider())));
            let expected = distances.filter(|(id, gap)| {
                if gap.abs() <= TOLERANCE { found.contains(id) } else { *gap < 0.0 }
            });
            expected.map(|(id, _)| id).eq(found.iter().copied())
        };

    let size = Vec2::from(dice.pick(&[[40.0, 30.0], [800.0, 600.0], [0.0, 0.0], [3000.0, 9.0]]));
    let rect = Rect::new(0.0, 0.0, size.x, size.y).at(near(home, dice) - size / 2.0);
    let (shape, mut found) =
        (Collider::new(rect, dice.pick(&[Shape::Box, Shape::Capsule])), Vec::new());
    world.overlapping_players_with(&shape, &filter, &mut found)?;
    ensure!(agrees(&found, shape, None), "overlapping players", "{shape:?} finds {found:?}");

    let nearest = seen.iter().map(|it| distance_between(shape, it.collider())).reduce(f64::min);
    let closest = world.closest(&shape, 1e5, &filter)?.map(|it| f64::from(it.distance));
    let is_as_near = closest.is_some() == nearest.is_some()
        && closest.zip(nearest).is_none_or(|(a, b)| (a - b).abs() <= 4.0 * TOLERANCE);
    ensure!(is_as_near, "closest player", "{closest:?}, not {nearest:?}");

    let ids: Vec<_> = all.iter().map(|player| player.id).collect();
    let with_obstacles = Filter::default().with_players(filter.players).with_ignore_player(ignored);
    let (mut lists, mut obstacles) = (Neighbours::default(), Vec::new());
    world.neighbours_on(jobs, &ids, size, &with_obstacles, &mut lists)?;
    for (at, player) in all.iter().enumerate().rev().step_by(all.len() / 3 + 1) {
        let view = Collider::from(rect.at(player.position + (player.size - size) / 2.0));
        let found = lists.players(at);
        ensure!(agrees(found, view, Some(player.id)), "neighbours", "{player:?} sees {found:?}");
        world.overlapping_obstacles(&view, &with_obstacles, &mut obstacles)?;
        ensure!(lists.obstacles(at) == obstacles, "neighbouring obstacles", "{player:?}");
    }
    judge_bullets(world, home, dice, &with_obstacles, &seen)
}

/// A batch gives what each cast gives alone. That is the first of the hits on the obstacles and on
/// each player, cast at alone in an empty world.
fn judge_bullets(
    world: &World,
    home: Vec2,
    dice: &mut Dice,
    filter: &Filter,
    seen: &[&Player],
) -> Outcome {
    let bullet = |dice: &mut Dice| {
        let (from, side) = (near(home, dice), dice.pick(&[0.0, 3.0]));
        Cast::new(Rect::new(from.x, from.y, side, side), near(home, dice) - from)
    };
    let casts: Vec<_> = (0..dice.count(11)).map(|_| bullet(dice)).collect();
    let mut hits = vec![None; casts.len()];
    world.cast_batch(&casts, filter, &mut hits)?;
    for (cast, hit) in casts.iter().zip(&hits) {
        let alone = world.cast(cast, filter)?;
        ensure!(*hit == alone, "cast batch", "{cast:?}: {hit:?}, but alone {alone:?}");
    }
    let Some((cast, &hit)) = casts.first().zip(hits.first()) else { return Ok(()) };
    let mut first = world.cast(cast, &filter.with_players(0))?.map(|hit| (hit.time, None));
    let mut range = World::new(world.config())?;
    for player in seen {
        let def = PlayerDef::new(player.position).with_size(player.size).with_shape(player.shape);
        let target = range.add_player(&def)?;
        let time = range.cast(cast, &Filter::PLAYERS)?.map(|hit| hit.time);
        range.remove_player(target)?;
        if let Some(time) = time.filter(|&time| first.is_none_or(|first| time < first.0)) {
            first = Some((time, Some(player.id)));
        }
    }
    ensure!(
        hit.map(|it| (it.time, it.player)) == first,
        "bullet",
        "{cast:?}: {hit:?}, not {first:?}"
    );
    Ok(())
}
