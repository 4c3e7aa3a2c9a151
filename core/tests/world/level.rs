//! What the level tells a game: tags, tiles, walls and ledges, touches, kills and bounces.

use surefoot::EventKind::*;
use surefoot::*;

const SHAPES: [Shape; 2] = [Shape::Box, Shape::Capsule];

/// `#` is solid, `?` a block, `c` a full coin, `o` a small one, `w` water, `H` a ladder, `s` a spring.
fn level(rows: &[&str]) -> (World, ObstacleId) {
    let sensor = TileKind::default().with_role(TileRole::Sensor);
    let kinds = [
        ('#', TileKind::default()),
        ('?', TileKind::default().with_tag(3)),
        ('c', sensor.clone().with_tag(4)),
        ('o', sensor.clone().with_outline(Outline::from([2.0, 2.0, 12.0, 12.0])).with_tag(5)),
        ('w', sensor.with_tag(6)),
        ('H', TileKind::default().with_role(TileRole::Ladder)),
        ('s', TileKind::full(Surface::SOLID.with_bounce(5.0))),
        (
            '/',
            TileKind::shaped(Outline::polygon([[0., 16.], [16., 0.], [16., 16.]]), Surface::SOLID),
        ),
    ];
    let number = |symbol| kinds.iter().position(|it| it.0 == symbol).map_or(0, |at| at as u8 + 1);
    let tiles = rows.concat().chars().map(number).collect();
    let def = TileMapDef::new([16.0, 16.0], rows[0].len() as u32, tiles).with_tag(9);
    let mut world = World::default();
    let map = world.add_tile_map(&def.with_kinds(kinds.map(|it| it.1))).unwrap();
    (world, map)
}

fn add(world: &mut World, def: PlayerDef, input: impl Into<Input>) -> PlayerId {
    let id = world.add_player(&def).unwrap();
    world.set_input(id, input).unwrap();
    id
}

fn drive(x: f32, y: f32) -> Input {
    Input::Velocity(Vec2::new(x, y))
}

fn run(world: &mut World, ticks: usize) -> Vec<Event> {
    let tick = |_| {
        world.step();
        world.events().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}

fn cell(tile: Option<TileCell>) -> Option<[u32; 2]> {
    tile.map(|tile| [tile.column, tile.row])
}

fn cells(events: &[Event], kind: EventKind) -> Vec<[u32; 2]> {
    events.iter().filter(|it| it.kind == kind).map(|it| cell(it.tile).unwrap()).collect()
}

fn kinds(events: &[Event]) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

#[test]
fn a_wall_is_bumped_once_at_any_speed() {
    for shape in SHAPES {
        for speed in [0.25, 1.5, 7.0, 31.0, 500.0] {
            for (sign, side, column) in [(1.0, Side::Right, 4), (-1.0, Side::Left, 0)] {
                let (mut world, map) = level(&["#...#", "?...?", "#####"]);
                let tuning = world.add_tuning(&Tuning::classic().with_run_speed(speed)).unwrap();
                let def = PlayerDef::new([33.0, 16.0]).with_shape(shape).with_tuning(tuning);
                let id =
                    add(&mut world, def, if sign > 0.0 { Buttons::RIGHT } else { Buttons::LEFT });
                let [bump] = run(&mut world, 120)[..] else { panic!("{shape:?} at {speed}") };
                assert_eq!((bump.kind, bump.side, bump.speed), (Bumped, Some(side), speed));
                assert_eq!((bump.obstacle, bump.obstacle_tag), (Some(map), 9));
                assert_eq!((cell(bump.tile), bump.tile.unwrap().tag), (Some([column, 1]), 3));
                let player = world.player(id).unwrap();
                assert_eq!((player.wall_left, player.wall_right), (sign < 0.0, sign > 0.0));
            }
        }
    }
}

#[test]
fn a_head_names_the_tile_that_it_overlaps_most() {
    for shape in SHAPES {
        for x in (0..40).map(|step| 8.25 + step as f32) {
            let (mut world, _) = level(&["????", "....", "....", "####"]);
            add(&mut world, PlayerDef::new([x, 32.0]).with_shape(shape), Buttons::JUMP);
            let (events, column) = (run(&mut world, 30), ((x + 4.0) / 16.0) as u32);
            assert_eq!(kinds(&events), [Jumped, Bumped, Landed]);
            assert_eq!((cell(events[1].tile), events[1].speed), (Some([column, 0]), 3.75));
            assert_eq!((cell(events[2].tile), events[2].speed), (Some([column, 3]), 2.75));
        }
    }
}

#[test]
fn contacts_and_hits_name_tiles() {
    let (mut world, _) = level(&["...?..", "...?./", "######"]);
    let id = add(&mut world, PlayerDef::new([40.0, 16.0]), Buttons::NONE);
    let contacts = world.contacts(id).unwrap();
    assert_eq!(
        [contacts.ground, contacts.right].map(|it| cell(it.unwrap().tile)),
        [[2, 2], [3, 1]].map(Some)
    );

    let hit = |cast| cell(world.cast(&cast, &Filter::default()).unwrap().unwrap().tile);
    assert_eq!(hit(Cast::ray([0.0, 15.0], [99.0, 0.0])), Some([3, 0]));
    assert_eq!(hit(Cast::ray([20.0, 0.0], [0.0, 99.0])), Some([1, 2]));
    assert_eq!(hit(Cast::ray([88.0, 0.0], [0.0, 99.0])), Some([5, 1]));
    assert_eq!(hit(Cast::ray([50.0, 20.0], [1.0, 0.0])), Some([3, 1]));
    for (x, column) in [(9.0, 0), (13.0, 1)] {
        assert_eq!(hit(Cast::new(Rect::new(x, 0.0, 8.0, 8.0), [0.0, 99.0])), Some([column, 2]));
    }
}

#[test]
fn a_walker_patrols_by_its_flags_alone() {
    for shape in SHAPES {
        let (mut world, _) = level(&["........#", "...../###", "..#######"]);
        let def = PlayerDef::new([50.0, 16.0]).with_shape(shape).with_watches_ledges(true);
        let (id, mut turns) = (add(&mut world, def, Buttons::LEFT), Vec::new());
        for _ in 0..200 {
            world.step();
            let it = world.player(id).unwrap();
            assert!(it.grounded);
            if it.faces_left && (it.wall_left || it.ledge_left) {
                world.set_input(id, Buttons::RIGHT).unwrap();
                turns.push(it.position.x);
            } else if !it.faces_left && (it.wall_right || it.ledge_right) {
                world.set_input(id, Buttons::LEFT).unwrap();
                turns.push(it.position.x);
            }
        }
        assert_eq!(turns, [32.0, 120.0, 31.5, 120.0][..turns.len().max(3)]);
    }
}

#[test]
fn a_platform_has_ledges_for_those_who_watch() {
    let mut world = World::default();
    world
        .add_platform(&PlatformDef::new(
            [0.0, 16.0, 20.0, 4.0],
            Motion::Velocity([3.0, 1.0].into()),
        ))
        .unwrap();
    let ids = [(0.0, true), (6.0, true), (14.0, true), (14.0, false)].map(|(x, watches)| {
        add(&mut world, PlayerDef::new([x, 0.0]).with_watches_ledges(watches), Buttons::NONE)
    });
    run(&mut world, 3);
    let flags = ids.map(|id| world.player(id).map(|it| [it.ledge_left, it.ledge_right]).unwrap());
    assert_eq!(flags, [[true, false], [false, false], [false, true], [false, false]]);
}

#[test]
fn adjoining_tiles_are_entered_once_and_others_each() {
    for shape in SHAPES {
        for speed in [0.5, 3.0, 17.0, 200.0] {
            let (mut world, _) = level(&["..www.ww.oo..", "..www........"]);
            add(&mut world, PlayerDef::new([0.0, 4.0]).with_shape(shape), drive(speed, 0.0));
            let events = run(&mut world, (200.0 / speed) as usize + 1);
            let mut entered = cells(&events, Entered);
            entered.sort_unstable();
            assert_eq!(entered, [[2, 0], [6, 0], [9, 0], [10, 0]], "{shape:?} at {speed}");
            assert_eq!(cells(&events, Left).len(), 4);
        }
    }
}

#[test]
fn every_coin_of_a_block_can_be_collected() {
    let (mut world, map) = level(&["..ccc.", "..ccc."]);
    add(&mut world, PlayerDef::new([0.0, 6.0]), drive(1.5, 0.0));
    let (mut coins, mut left) = (0, 0);
    for _ in 0..70 {
        for event in run(&mut world, 1) {
            let tile = event.tile.unwrap();
            assert_eq!((tile.tag, event.obstacle_tag), (4, 9));
            if event.kind == Entered {
                world.set_tile(map, tile.column, tile.row, 0).unwrap();
                coins += 1;
            }
            left += usize::from(event.kind == Left);
        }
    }
    assert_eq!((coins, left), (6, 6));
}

#[test]
fn events_keep_the_tags_of_what_was_removed() {
    let mut world = World::default();
    let coin = world.add_sensor(&ZoneDef::new([0.0, 0.0, 9.0, 9.0]).with_tag(7)).unwrap();
    add(&mut world, PlayerDef::default().with_senses(2).with_tag(1), drive(0.0, 0.0));
    let enemy = add(
        &mut world,
        PlayerDef::default().with_layers(2).with_mask(0).with_tag(2),
        drive(0.0, 0.0),
    );
    let tags = |world: &mut World| -> Vec<_> {
        run(world, 1)
            .iter()
            .map(|it| (it.kind, it.player_tag, it.obstacle_tag, it.other_player_tag))
            .collect()
    };
    assert_eq!(tags(&mut world), [(Entered, 1, 7, 0), (Touched, 1, 0, 2)]);
    world.remove_obstacle(coin).unwrap();
    world.kill_player(enemy).unwrap();
    assert_eq!(world.kill_player(enemy), Err(Error::Dead(enemy)));
    world.remove_player(enemy).unwrap();

    let mut copy = World::default();
    copy.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    assert_eq!(copy.events(), world.events());
    for world in [&mut world, &mut copy] {
        assert_eq!(tags(world), [(Killed, 2, 0, 0), (Left, 1, 7, 0), (Parted, 1, 0, 2)]);
    }
}

#[test]
fn nothing_beyond_a_deadly_sensor_is_met() {
    for speed in [1.0, 9.0, 300.0] {
        let mut world = World::default();
        for (tag, x) in [(1, 30.0), (2, 60.0), (3, 90.0)] {
            let def = ZoneDef::new([x, 0.0, 1.0, 16.0]).with_tag(tag).with_kills(tag > 1);
            world.add_sensor(&def).unwrap();
        }
        let hero = add(&mut world, PlayerDef::default().with_senses(1), drive(speed, 0.0));
        add(&mut world, PlayerDef::new([75.0, 0.0]), drive(0.0, 0.0));
        let mut events: Vec<_> =
            run(&mut world, 99).iter().map(|it| (it.obstacle_tag, it.kind)).collect();
        events.sort_unstable();
        assert_eq!(events, [(1, Entered), (1, Left), (2, Entered), (2, Left), (2, Killed)]);
        assert!(!world.player(hero).unwrap().alive);
    }
}

#[test]
fn ladder_tiles_are_one_ladder_across_chunks_and_edits() {
    let mut rows = vec![".H."; 70];
    rows.insert(0, "...");
    rows.push("###");
    let (mut tiled, map) = level(&rows);
    let whole = tiled.snapshot();
    tiled.set_tile(map, 1, 64, 0).unwrap();
    tiled.step();
    let top =
        |world: &World| world.cast(&Cast::ray([24.0, 900.0], [0.0, 999.0]), &Filter::default());
    assert_eq!(cell(top(&tiled).unwrap().unwrap().tile), Some([1, 65]));
    tiled.restore(&whole);
    assert_eq!(cell(top(&tiled).unwrap().unwrap().tile), Some([1, 71]));

    let mut plain = World::default();
    plain.add_solid(&SolidDef::new([0.0, 1136.0, 48.0, 16.0])).unwrap();
    plain.add_ladder(&ZoneDef::new([16.0, 16.0, 16.0, 1120.0])).unwrap();
    let [ours, theirs] = [tiled, plain].map(|mut world| {
        let tuning = world.add_tuning(&Tuning::agile().with_climb_speed(7.0)).unwrap();
        let id = add(&mut world, PlayerDef::new([20.0, 1120.0]).with_tuning(tuning), Buttons::UP);
        let tick = |tick| {
            world.set_input(id, if tick < 200 { Buttons::UP } else { Buttons::DOWN }).unwrap();
            (kinds(&run(&mut world, 1)), world.player(id).unwrap().position.y)
        };
        (0..370).map(tick).collect::<Vec<_>>()
    });
    assert_eq!(ours, theirs);
    assert_eq!(ours[199].1, 0.0);
}

#[test]
fn a_spring_throws_a_walker_and_restores_its_air_moves() {
    for shape in SHAPES {
        let (mut world, _) = level(&["......", "##s###"]);
        let tuning = world.add_tuning(&Tuning::agile()).unwrap();
        let def = PlayerDef::new([20.0, 0.0]).with_shape(shape).with_tuning(tuning);
        let id = add(&mut world, def, Buttons::RIGHT);
        let bounce = (0..20).find_map(|_| run(&mut world, 1).pop()).unwrap();
        assert_eq!((bounce.kind, cell(bounce.tile)), (Bounced, Some([2, 1])));
        assert_eq!(world.player(id).unwrap().velocity.y, -5.0);

        for _ in 0..2 {
            world.teleport_player(id, [36.0, -40.0]).unwrap();
            world.set_input(id, Buttons::JUMP).unwrap();
            assert_eq!(kinds(&run(&mut world, 1)), [AirJumped]);
            world.set_input(id, Buttons::NONE).unwrap();
            assert!((0..99).any(|_| kinds(&run(&mut world, 1)) == [Landed, Bounced]));
        }
    }
}

#[test]
fn a_crowd_that_all_sense_each_other_reaches_a_limit() {
    let (mut world, count) = (World::default(), limits::TOUCHES + 9);
    for index in 0..count {
        add(&mut world, PlayerDef::default().with_senses(u32::from(index < 2)), drive(0.0, 0.0));
    }
    let events = kinds(&run(&mut world, 1));
    assert_eq!(events, [vec![LimitReached; 2], vec![Touched; 2 * limits::TOUCHES]].concat());
}
