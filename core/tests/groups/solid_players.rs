//! Solid players, as the host adds, edits and reads them.

use super::*;

/// An 8 × 16 px player.
fn solid(x: f32, y: f32) -> PlayerDef {
    PlayerDef::new([x, y]).with_solid(true)
}

/// A floor on which a player stands at y 0.
fn floor() -> World {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([-400.0, 16.0, 800.0, 16.0])).unwrap();
    world
}

/// A solid player, and another on its head.
fn tower() -> Result<(World, [PlayerId; 2]), Error> {
    let mut world = floor();
    let both = [world.add_player(&solid(0.0, 0.0))?, world.add_player(&solid(0.0, -17.0))?];
    assert_eq!(place(&world, both[1]), [0.0, -16.0]);
    run(&mut world, 2);
    Ok((world, both))
}

#[track_caller]
fn assert_apart(world: &World, both: [PlayerId; 2]) {
    let [a, b] = both.map(|id| world.player(id).unwrap());
    let is_clear = |a: &Player, b: &Player| {
        a.position.x + a.size.x <= b.position.x || a.position.y + a.size.y <= b.position.y
    };
    assert!(a.alive && b.alive && (is_clear(&a, &b) || is_clear(&b, &a)), "{a:?}\n{b:?}");
}

#[test]
fn a_player_lands_on_a_solid_one_and_rides_it() -> Outcome {
    let mut world = floor();
    let under = world.add_player(&solid(0.0, 0.0).with_tag(5))?;
    let rider = world.add_player(&PlayerDef::new([2.0, -30.0]))?;
    let [landed] = run(&mut world, 20)[..] else { panic!("one event") };
    assert_eq!(
        (landed.kind, landed.player, landed.obstacle),
        (EventKind::Landed, Some(rider), None)
    );
    assert_eq!((landed.other_player, landed.other_player_tag), (Some(under), 5));
    let Player { support, support_player, grounded, solid, .. } = world.player(rider)?;
    assert_eq!((support, support_player, grounded, solid), (None, Some(under), true, false));
    let ground = world.contacts(rider)?.ground.unwrap();
    assert_eq!((ground.obstacle, ground.player), (ObstacleId::NONE, Some(under)));

    world.set_input(under, Buttons::RIGHT)?;
    run(&mut world, 10);
    assert_eq!([under, rider].map(|id| place(&world, id)), [[15.0, 0.0], [17.0, -16.0]]);
    Ok(())
}

#[test]
fn walking_into_a_solid_player_is_a_bump_a_contact_and_a_touch() -> Outcome {
    let mut world = floor();
    let walker = world.add_player(&solid(0.0, 0.0).with_senses(1))?;
    let post = world.add_player(&solid(20.5, 0.0))?;
    let told = |events: Vec<Event>| {
        Vec::from_iter(events.iter().map(|it| (it.kind, it.player, it.other_player, it.side)))
    };
    world.set_input(walker, Buttons::RIGHT)?;
    let expected = [EventKind::Bumped, EventKind::Touched]
        .map(|kind| (kind, Some(walker), Some(post), Some(Side::Right)));
    assert_eq!(told(run(&mut world, 20)), expected);
    assert_eq!([walker, post].map(|id| place(&world, id)), [[12.5, 0.0], [20.5, 0.0]]);
    assert_eq!(world.contacts(walker)?.right.and_then(|it| it.player), Some(post));
    assert_eq!(world.contacts(post)?.left.and_then(|it| it.player), Some(walker));
    world.set_input(walker, Buttons::LEFT)?;
    assert_eq!(told(run(&mut world, 3)), [(EventKind::Parted, Some(walker), Some(post), None)]);
    Ok(())
}

#[test]
fn a_player_passes_a_solid_one_whose_layers_its_mask_lacks() -> Outcome {
    let mut world = floor();
    let post = world.add_player(&solid(20.0, 0.0).with_layers(2))?;
    let ghost = world.add_player(&PlayerDef::new([0.0, 0.0]).with_mask(1))?;
    world.set_input(ghost, Buttons::RIGHT)?;
    assert_eq!(run(&mut world, 30), []);
    assert_eq!([ghost, post].map(|id| place(&world, id)), [[45.0, 0.0], [20.0, 0.0]]);
    Ok(())
}

#[test]
fn players_whom_the_host_puts_into_each_other_part_in_the_next_tick() -> Outcome {
    type Edit = fn(&mut World) -> Result<PlayerId, Error>;
    fn then(
        world: &mut World,
        def: PlayerDef,
        edit: fn(&mut World, PlayerId) -> Outcome,
    ) -> Result<PlayerId, Error> {
        let id = world.add_player(&def)?;
        run(world, 2);
        assert_eq!(world.player(id)?.position, def.position);
        edit(world, id).map(|()| id)
    }
    let edits: [Edit; 10] = [
        |world| world.add_player(&solid(5.0, 0.0)),
        |world| world.add_player(&solid(0.0, 0.0)),
        |world| world.add_player(&PlayerDef::new([5.0, 0.0])),
        |world| then(world, solid(50.0, 0.0), |it, id| it.teleport_player(id, [5.0, 0.0])),
        |world| then(world, solid(50.0, 0.0), |it, id| it.revive_player(id, [5.0, 0.0])),
        |world| {
            then(world, solid(10.0, 0.0), |it, id| {
                it.set_player_collider(id, [20.0, 16.0], Shape::Box)
            })
        },
        |world| {
            then(world, PlayerDef::new([5.0, 0.0]).with_mask(1), |it, id| it.set_player_mask(id, 3))
        },
        |world| {
            then(world, PlayerDef::new([5.0, 0.0]).with_mask(1), |it, id| {
                it.set_player_solid(id, true)
            })
        },
        |world| {
            then(world, solid(5.0, 0.0).with_mask(1).with_layers(0), |it, id| {
                it.set_player_layers(id, 1)
            })
        },
        |world| {
            then(world, solid(50.0, 0.0), |it, id| {
                it.set_player_state(id, &it.player_state(id)?.shifted([-45.0, 0.0]))
            })
        },
    ];
    for edit in edits {
        let mut world = floor();
        let post = world.add_player(&solid(0.0, 0.0).with_layers(2))?;
        run(&mut world, 1);
        let other = edit(&mut world)?;
        run(&mut world, 1);
        assert_apart(&world, [post, other]);
    }
    Ok(())
}

#[test]
fn a_crowd_that_is_added_at_one_place_all_live() -> Outcome {
    let mut world = floor();
    let all = [(); 12].map(|()| world.add_player(&solid(0.0, 0.0)).unwrap());
    run(&mut world, 1);
    for (at, &one) in all.iter().enumerate() {
        all[..at].iter().for_each(|&other| assert_apart(&world, [one, other]));
    }
    Ok(())
}

#[test]
fn a_rider_falls_when_its_support_is_no_longer_there() -> Outcome {
    let edits: [fn(&mut World, PlayerId) -> Outcome; 6] = [
        World::remove_player,
        World::kill_player,
        |world, id| world.teleport_player(id, [100.0, 0.0]),
        |world, id| world.set_player_solid(id, false).and_then(|()| world.set_player_mask(id, 1)),
        |world, id| world.set_player_layers(id, 0).and_then(|()| world.set_player_mask(id, 1)),
        // This one gets the same index.
        |world, id| {
            world.remove_player(id).and_then(|()| world.add_player(&solid(100.0, 0.0))).map(drop)
        },
    ];
    for (edit, is_crate) in edits.into_iter().flat_map(|edit| [(edit, false), (edit, true)]) {
        let mut world = floor();
        let under = world.add_player(&solid(0.0, 0.0))?;
        let load = is_crate
            .then(|| world.add_crate(&CrateDef::new([0.0, -16.0, 8.0, 16.0]).with_layers(2)))
            .transpose()?;
        let rider =
            (!is_crate).then(|| world.add_player(&solid(0.0, -16.0).with_layers(2))).transpose()?;
        let at = |world: &World| match (load, rider) {
            (Some(load), _) => [bounds(world, load)[0], bounds(world, load)[1]],
            (_, rider) => place(world, rider.unwrap()),
        };
        run(&mut world, 2);
        assert_eq!(at(&world), [0.0, -16.0]);
        edit(&mut world, under)?;
        run(&mut world, 30);
        assert_eq!(at(&world), [0.0, 0.0]);
    }
    Ok(())
}

#[test]
fn removing_a_bystander_leaves_a_tower_standing() -> Outcome {
    let mut world = floor();
    let bystander = world.add_player(&solid(100.0, 0.0))?;
    let (under, rider) =
        (world.add_player(&solid(0.0, 0.0))?, world.add_player(&solid(0.0, -16.0))?);
    run(&mut world, 2);
    world.remove_player(bystander)?;
    assert_eq!(world.contacts(rider)?.ground.and_then(|it| it.player), Some(under));
    world.set_input(under, Buttons::LEFT)?;
    assert_eq!(run(&mut world, 4), []);
    assert_eq!(place(&world, rider), [-6.0, -16.0]);
    Ok(())
}

#[test]
fn a_rider_comes_down_with_a_support_that_shrinks_and_makes_way_for_one_that_grows() -> Outcome {
    let (mut world, both @ [under, _]) = tower()?;
    world.set_player_collider(under, [8.0, 8.0], Shape::Box)?;
    run(&mut world, 20);
    assert_eq!(both.map(|id| place(&world, id)), [[0.0, 8.0], [0.0, -8.0]]);
    world.set_player_collider(under, [8.0, 12.0], Shape::Box)?;
    run(&mut world, 1);
    assert_eq!(place(&world, under), [0.0, 4.0]);
    assert_apart(&world, both);
    Ok(())
}

#[test]
fn a_player_is_still_solid_when_it_is_revived() -> Outcome {
    let (mut world, [under, rider]) = tower()?;
    world.kill_player(under)?;
    assert_eq!(world.contacts(rider)?.ground, None);
    run(&mut world, 30);
    world.revive_player(under, [0.0, -40.0])?;
    run(&mut world, 30);
    let player = world.player(under)?;
    assert_eq!(
        (player.solid, player.support_player, place(&world, under)),
        (true, Some(rider), [0.0, -16.0])
    );
    world.remove_player(under)?;
    assert_eq!(world.set_player_solid(under, true), Err(Error::StalePlayer(under)));
    Ok(())
}

#[test]
fn states_name_a_support_that_is_a_player() -> Outcome {
    let (mut server, [under, rider]) = tower()?;
    let hat = server.add_crate(&CrateDef::new([0.0, -24.0, 8.0, 8.0]))?;
    server.set_input(under, Buttons::RIGHT)?;
    run(&mut server, 3);
    let bytes = server.player_state(rider)?.to_bytes();
    assert!(bytes.len() <= 160);
    let state = PlayerState::from_bytes(&bytes)?;
    let load = ObstacleState::from_bytes(&server.obstacle_state(hat)?.to_bytes())?;
    assert_eq!((state.support(), state.support_player()), (None, Some(under)));
    assert_eq!((load.support(), load.support_player()), (None, Some(rider)));
    assert_eq!(state.with_support(None).support_player(), None);
    let mut listed = Vec::new();
    server.unpredictable_obstacles(&mut listed);
    assert_eq!(listed, [hat]);

    let mut client = floor();
    let hat = client.add_crate(&CrateDef::new([-90.0, 8.0, 8.0, 8.0]))?;
    let stale = |id| Error::StalePlayer(id).to_string();
    assert_eq!(refusal(&mut client, |it| it.add_player_from_state(&state, 0)), stale(under));
    assert_eq!(refusal(&mut client, |it| it.set_obstacle_state(hat, &load)), stale(rider));
    client.add_player(&PlayerDef::new([-200.0, 0.0]))?;
    let new_under = client.add_player_from_state(&server.player_state(under)?, 0)?;
    let new_rider = client.add_player_from_state(&state.with_support_player(new_under), 0)?;
    client.set_obstacle_state(hat, &load.with_support_player(new_rider))?;
    run(&mut client, 7);
    assert_eq!([new_under, new_rider].map(|id| place(&client, id)), [[15.0, 0.0], [15.0, -16.0]]);
    assert_eq!(bounds(&client, hat), [15.0, -24.0, 8.0, 8.0]);
    Ok(())
}
