//! A scene's `[rules]`: the host's part of a small game, played from events and flags alone.

use surefoot::{Buttons, Error, Event, EventKind, Player, Side, World};

use crate::Rules;

/// Answers the last tick. It keeps no state, so a restored world goes on alike.
pub(super) fn play(rules: &Rules, world: &mut World) -> Result<(), Error> {
    for index in 0..world.events().len() {
        let event = world.events()[index];
        match event.kind {
            EventKind::Entered => collect(rules, world, &event)?,
            EventKind::Touched => fight(rules, world, &event)?,
            _ => {}
        }
    }
    if let Some(tag) = rules.patrol {
        let walkers: Vec<_> = world.players().filter(|player| player.tag == tag).collect();
        walkers.iter().try_for_each(|it| world.set_input(it.id, way_to_walk(it)))?;
    }
    Ok(())
}

fn collect(rules: &Rules, world: &mut World, event: &Event) -> Result<(), Error> {
    match (event.obstacle, event.tile) {
        (Some(map), Some(tile))
            if Some(tile.tag) == rules.coin && Some(event.player_tag) != rules.patrol =>
        {
            world.set_tile(map, tile.column, tile.row, 0)
        }
        _ => Ok(()),
    }
}

fn fight(rules: &Rules, world: &mut World, event: &Event) -> Result<(), Error> {
    let (Some(speed), Some(hero), Some(enemy)) = (rules.stomp, event.player, event.other_player)
    else {
        return Ok(());
    };
    if ![hero, enemy].iter().all(|&id| world.player(id).is_ok_and(|player| player.alive)) {
        return Ok(());
    }
    if event.side != Some(Side::Bottom) {
        return world.kill_player(hero);
    }
    world.kill_player(enemy)?;
    world.restore_air_moves(hero)?;
    world.launch_player(hero, speed)
}

fn way_to_walk(it: &Player) -> Buttons {
    let turns =
        if it.faces_left { it.wall_left || it.ledge_left } else { it.wall_right || it.ledge_right };
    if it.faces_left == turns { Buttons::RIGHT } else { Buttons::LEFT }
}
