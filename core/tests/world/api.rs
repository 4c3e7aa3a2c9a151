//! The calls that scenes cannot make: edits between ticks, bulk calls, queries and refusals.

use surefoot::*;

const FLOOR: [f32; 4] = [0.0, 100.0, 400.0, 16.0];

fn with_floor() -> (World, ObstacleId) {
    let mut world = World::default();
    let floor = world.add_solid(&SolidDef::new(FLOOR)).unwrap();
    (world, floor)
}

fn spawn(world: &mut World, x: f32, y: f32) -> PlayerId {
    world.add_player(&PlayerDef::new([x, y])).unwrap()
}

fn position(world: &World, player: PlayerId) -> [f32; 2] {
    world.player(player).unwrap().position.into()
}

fn kinds(world: &World) -> Vec<EventKind> {
    world.events().iter().map(|event| event.kind).collect()
}

fn run(world: &mut World, ticks: usize) {
    (0..ticks).for_each(|_| world.step());
}

#[test]
fn refusals_name_the_value_and_change_nothing() {
    let (mut world, floor) = with_floor();
    let player = spawn(&mut world, 20.0, 84.0);
    let before = world.checksum();
    let mut thin = PlayerDef::new([0.0, 0.0]);
    thin.size.x = 0.0;
    let mut tuning = Tuning::classic();
    tuning.jump_cut = Some(1.5);
    let inputs = [(player, Buttons::LEFT.into()), (player, Input::Velocity([5e3, 0.0].into()))];

    let refusals = [
        (world.add_player(&thin).err(), "width is 0, but must be from 0.00390625 to 4096"),
        (world.add_player(&PlayerDef::new([f32::NAN, 0.0])).err(), "position.x is NaN"),
        (world.add_player(&PlayerDef::new([20.0, 85.0])).err(), "[20, 85] is inside Solid(0v1)"),
        (world.teleport_player(player, [32_761.0, 0.0]).err(), "must be from -32768 to 32760"),
        (world.add_tuning(&tuning).err(), "jump_cut is 1.5"),
        (world.set_inputs(&inputs).err(), "velocity.x is 5000"),
        (world.add_impulse(player, [0.0, f32::INFINITY]).err(), "impulse.y is inf"),
        (world.set_motion(floor, &Motion::STILL).err(), "does not apply to Solid(0v1)"),
        (world.remove_tuning(TuningId::DEFAULT).err(), "still in use"),
        (world.add_tile_map(&TileMapDef::new([16.0; 2], 2, vec![0, 3])).err(), "tile is 3"),
        (world.add_crate(&CrateDef::new([0.0, 90.0, 16.0, 16.0])).err(), "is inside Solid"),
    ];
    for (error, expected) in refusals {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_bad_polygon_is_told_what_is_wrong_with_it() {
    let outcome = |corners: &[[f32; 2]]| {
        let mut world = World::default();
        let id = world.add_solid(&SolidDef::new(Outline::polygon(corners.iter().copied())))?;
        world.outline(id)
    };
    let fault =
        |corners: &[[f32; 2]], fault| assert_eq!(outcome(corners), Err(Error::Polygon(fault)));
    fault(&[[0., 0.], [5., 5.], [9., 9.]], PolygonFault::Flat);
    fault(&[], PolygonFault::Flat);
    fault(&[[0., 0.], [9., 0.], [9., 9.], [5., 2.], [0., 9.]], PolygonFault::Concave(3));
    fault(&[[0., 0.], [9., 9.], [9., 0.], [0., 9.]], PolygonFault::SelfCrossing);
    fault(&[[0., -9.], [5., 7.], [-9., -3.], [9., -3.], [-5., 7.]], PolygonFault::SelfCrossing);
    let parabola: Vec<_> = (0..9).map(|x| [x as f32, (x * x) as f32]).collect();
    fault(&parabola, PolygonFault::TooManyCorners(9));

    let padded = [[0., 9.], [0., 9.], [3., 9.], [9., 9.], [9., 0.], [6., 3.], [0., 9.]];
    assert_eq!(outcome(&padded), Ok(Outline::polygon([[0., 9.], [9., 0.], [9., 9.]])));
    // Snapping bends this straight edge inward.
    assert!(outcome(&[[0., 0.], [1., 1. / 3.], [2., 2. / 3.], [3., 1.], [0., 1.]]).is_ok());
}

#[test]
fn a_handle_outlives_its_thing_only_as_an_error() {
    let (mut world, floor) = with_floor();
    let [first, second] = [20.0, 40.0].map(|x| spawn(&mut world, x, 84.0));
    world.remove_player(first).unwrap();
    let third = spawn(&mut world, 60.0, 84.0);
    assert_eq!(third.index(), first.index());
    assert_eq!(world.player(first), Err(Error::StalePlayer(first)));

    let mut out = [Vec2::ZERO; 2];
    world.positions(&[third, second], &mut out).unwrap();
    assert_eq!(out.map(|at| at.x), [60.0, 40.0]);

    world.remove_obstacle(floor).unwrap();
    world.add_solid(&SolidDef::new([0.0, 500.0, 1.0, 1.0])).unwrap();
    assert_eq!(world.obstacle(floor), Err(Error::StaleObstacle(floor)));
    assert_eq!(world.player(second).unwrap().support, None);
    run(&mut world, 2);
    assert!(position(&world, second)[1] > 84.0);
}

#[test]
fn a_driven_platform_carries_and_a_teleported_one_does_not() {
    let mut world = World::default();
    let lift = world.add_platform(&PlatformDef::new(FLOOR, Motion::STILL)).unwrap();
    let rider = spawn(&mut world, 200.0, 84.0);
    world.set_motion(lift, &Motion::Target([30.0, 60.0].into())).unwrap();
    world.step();
    assert_eq!(position(&world, rider), [230.0, 44.0]);
    assert_eq!(world.player(rider).unwrap().previous_position, [200.0, 84.0].into());
    assert_eq!(world.obstacle(lift).unwrap().previous_position, [0.0, 100.0].into());

    world.teleport_obstacle(lift, [50.0, 60.0]).unwrap();
    run(&mut world, 2);
    assert_eq!(position(&world, rider), [230.0, 44.0]);
    assert_eq!(world.obstacle(lift).unwrap().rect.x, 50.0);
}

#[test]
fn a_teleported_platform_carries_nobody_though_it_goes_on() {
    let mut world = World::default();
    let def = PlatformDef::new(FLOOR, Motion::Velocity([3.0, 0.0].into()));
    let platform = world.add_platform(&def).unwrap();
    let rider = spawn(&mut world, 200.0, 84.0);
    world.teleport_obstacle(platform, [50.0, 100.0]).unwrap();
    world.step();
    assert_eq!(position(&world, rider), [200.0, 84.0]);
    world.step();
    assert_eq!(position(&world, rider), [203.0, 84.0]);
}

#[test]
fn platforms_take_turns_by_age_whatever_their_indices() {
    let mut world = World::default();
    let toward =
        |x, speed| PlatformDef::new([x, 0.0, 8.0, 8.0], Motion::Velocity([speed, 0.0].into()));
    let gone = world.add_platform(&toward(500.0, 0.0)).unwrap();
    let elder = world.add_platform(&toward(-4.0, 4.0)).unwrap();
    world.remove_obstacle(gone).unwrap();
    world.step();
    let younger = world.add_platform(&toward(12.0, -4.0)).unwrap();
    assert!(younger.index() < elder.index());
    world.step();
    assert_eq!([elder, younger].map(|id| world.obstacle(id).unwrap().rect.x), [4.0, 12.0]);

    world.remove_obstacle(younger).unwrap();
    world.add_platform(&toward(20.0, 0.0)).unwrap();
    run(&mut world, 3);
    assert_eq!(world.obstacle(elder).unwrap().rect.x, 12.0);
}

#[test]
fn any_number_of_fast_crates_stop_on_the_heads_below() {
    let mut config = Config::default();
    config.crate_gravity = 200.0;
    let mut world = World::new(config).unwrap();
    world.add_solid(&SolidDef::new([0.0, 100.0, 4000.0, 16.0])).unwrap();
    let places = (0..100).map(|column| column as f32 * 40.0);
    let add = |x| world.add_crate(&CrateDef::new([x, 84.0, 16.0, 16.0])).unwrap();
    let crates: Vec<_> = places.clone().map(add).collect();
    world.step();
    for (&id, x) in crates.iter().zip(places) {
        world.teleport_obstacle(id, [x, -80.0]).unwrap();
        spawn(&mut world, x, 84.0);
    }
    world.step();
    assert!(crates.iter().all(|&id| world.obstacle(id).unwrap().rect.y == 68.0));
}

#[test]
fn a_crate_that_has_shrunk_stops_on_a_head_where_it_was() {
    let mut config = Config::default();
    config.crate_gravity = 50.0;
    let mut world = World::new(config).unwrap();
    world.add_solid(&SolidDef::new(FLOOR)).unwrap();
    let loose = world.add_crate(&CrateDef::new([0.0, -100.0, 200.0, 200.0])).unwrap();
    world.step();
    world.set_outline(loose, [100.0, 0.0, 16.0, 16.0]).unwrap();
    let player = spawn(&mut world, 100.0, 56.0);
    world.set_input(player, Input::Velocity(Vec2::ZERO)).unwrap();
    run(&mut world, 2);
    assert_eq!(world.obstacle(loose).unwrap().rect.y, 40.0);
}

#[test]
fn a_hold_on_a_wall_of_tiles_is_stronger_than_their_conveyor() {
    let mut world = World::default();
    let mut map = TileMapDef::new([16.0; 2], 2, vec![0, 1, 1, 1]);
    map.kinds[0].surface.conveyor = -1.0;
    world.add_tile_map(&map).unwrap();
    world.set_tuning(TuningId::DEFAULT, &Tuning::agile()).unwrap();
    let player = spawn(&mut world, 8.0, 0.0);
    world.set_input(player, Buttons::RIGHT | Buttons::GRAB).unwrap();
    run(&mut world, 20);
    world.set_input(player, Buttons::GRAB).unwrap();
    for _ in 0..5 {
        world.step();
        let player = world.player(player).unwrap();
        assert_eq!((player.state, player.position.x), (State::WallGrab, 8.0));
    }
}

#[test]
fn a_player_who_drops_through_a_map_keeps_no_claim_on_it() {
    let mut world = World::default();
    let mut map = TileMapDef::new([16.0; 2], 2, vec![3, 2]);
    let sunken = Outline::from([0.0, 1.0, 16.0, 15.0]);
    map.kinds.push(TileKind::shaped(sunken, Surface::SOLID));
    world.add_tile_map(&map).unwrap();
    let wider = world.add_solid(&SolidDef::new([16.0, 1.0, 16.0, 15.0])).unwrap();
    let player = spawn(&mut world, 14.0, -16.0);
    world.set_input(player, Buttons::DOWN | Buttons::JUMP).unwrap();
    world.step();
    assert_eq!(position(&world, player), [14.0, -15.0]);
    assert_eq!(world.player(player).unwrap().support, Some(wider));
}

#[test]
fn a_platform_on_other_layers_carries_no_more() {
    let edits: [fn(&mut World, PlayerId, ObstacleId); 2] = [
        |world, player, _| world.set_player_mask(player, 2).unwrap(),
        |world, _, platform| {
            let mut surface = Surface::SOLID;
            surface.layers = 0;
            world.set_surface(platform, surface).unwrap();
        },
    ];
    for edit in edits {
        let mut world = World::default();
        let def = PlatformDef::new([0.0, 100.0, 48.0, 8.0], Motion::Velocity([3.0, 0.0].into()));
        let platform = world.add_platform(&def).unwrap();
        let player = spawn(&mut world, 20.0, 84.0);
        world.step();
        edit(&mut world, player, platform);
        world.step();
        assert_eq!(position(&world, player), [23.0, 84.0]);
        assert!(!world.player(player).unwrap().grounded);
    }
}

#[test]
fn a_crush_names_both_obstacles_and_the_player_can_be_revived() {
    let (mut world, floor) = with_floor();
    let def = PlatformDef::new([0.0, 75.0, 64.0, 8.0], Motion::Velocity([0.0, 2.0].into()));
    let press = world.add_platform(&def).unwrap();
    let player = spawn(&mut world, 20.0, 84.0);
    world.step();
    let [event] = world.events() else { panic!("{:?}", world.events()) };
    assert_eq!((event.kind, event.player), (EventKind::Crushed, Some(player)));
    assert_eq!((event.obstacle, event.other), (Some(press), Some(floor)));
    assert_eq!(world.teleport_player(player, [100.0, 83.0]), Err(Error::Dead(player)));

    world.revive_player(player, [100.0, 83.0]).unwrap();
    let player = world.player(player).unwrap();
    assert_eq!((player.alive, player.position.y, player.support), (true, 84.0, Some(floor)));
}

#[test]
fn a_tile_that_is_set_on_a_player_counts_alone() {
    let mut world = World::default();
    let rows = [[1, 0, 0, 0], [1, 1, 1, 1]];
    let map = world.add_tile_map(&TileMapDef::new([16.0; 2], 4, rows.concat())).unwrap();
    let player = spawn(&mut world, 27.0, 0.0);
    world.set_tile(map, 1, 0, 1).unwrap();
    world.step();
    assert_eq!(position(&world, player), [32.0, 0.0]);

    world.set_tile(map, 2, 1, 0).unwrap();
    run(&mut world, 20);
    assert!(position(&world, player)[1] > 32.0);
    assert_eq!(world.tile(map, 2, 1), Ok(0));
}

#[test]
fn contacts_give_each_side_and_the_normal_of_the_ground() {
    let mut world = World::default();
    let ramp = Outline::polygon([[0.0, 100.0], [40.0, 70.0], [40.0, 100.0]]);
    let ramp = world.add_solid(&SolidDef::new(ramp)).unwrap();
    let wall = world.add_solid(&SolidDef::new([0.0, 0.0, 12.0, 100.0])).unwrap();
    let player = spawn(&mut world, 12.0, 68.0);
    let Contacts { ground, left, right, ceiling, .. } = world.contacts(player).unwrap();
    let (ground, left) = (ground.unwrap(), left.unwrap());
    assert_eq!((ground.obstacle, ground.normal), (ramp, [-0.6, -0.8].into()));
    assert_eq!((left.obstacle, left.normal), (wall, [1.0, 0.0].into()));
    assert_eq!((right, ceiling), (None, None));
}

#[test]
fn a_collider_changes_only_where_it_fits() {
    let (mut world, _) = with_floor();
    world.add_solid(&SolidDef::new([0.0, 60.0, 100.0, 16.0])).unwrap();
    let player = spawn(&mut world, 20.0, 84.0);
    let refused = world.set_player_collider(player, [8.0, 25.0], Shape::Box);
    assert!(matches!(refused, Err(Error::Blocked { .. })));
    world.set_player_collider(player, [12.0, 24.0], Shape::Capsule).unwrap();
    assert_eq!(world.player(player).unwrap().rect(), Rect::new(18.0, 76.0, 12.0, 24.0));
}

#[test]
fn a_collider_that_shrinks_off_an_edge_is_in_the_air() {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([27.0, 100.0, 50.0, 16.0])).unwrap();
    let player = spawn(&mut world, 20.0, 84.0);
    assert!(world.player(player).unwrap().grounded);
    world.set_player_collider(player, [2.0, 16.0], Shape::Box).unwrap();
    let player = world.player(player).unwrap();
    assert_eq!((player.grounded, player.support), (false, None));
}

#[test]
fn a_tuning_changes_while_running_and_gives_the_jump_it_was_asked_for() {
    let (mut world, _) = with_floor();
    let player = spawn(&mut world, 20.0, 84.0);
    world.set_tuning(TuningId::DEFAULT, &Tuning::classic().with_jump(60.0, 15)).unwrap();
    world.set_input(player, Buttons::JUMP).unwrap();
    run(&mut world, 15);
    assert_eq!(position(&world, player)[1], 24.0);
    world.step();
    assert_eq!(world.player(player).unwrap().velocity.y, 0.0);
}

#[test]
fn sensors_see_teleports_and_removals() {
    let (mut world, _) = with_floor();
    world.add_sensor(&ZoneDef::new([100.0, 0.0, 50.0, 100.0])).unwrap();
    let player = spawn(&mut world, 20.0, 84.0);
    world.teleport_player(player, [110.0, 84.0]).unwrap();
    world.step();
    assert_eq!(kinds(&world), [EventKind::Entered]);
    world.step();
    assert_eq!(kinds(&world), []);
    world.remove_player(player).unwrap();
    world.step();
    assert_eq!(kinds(&world), [EventKind::Left]);
}

#[test]
fn a_ray_does_not_slip_through_a_seam() {
    let mut world = World::default();
    for x in [0.0, 16.0] {
        world.add_solid(&SolidDef::new([x, 100.0, 16.0, 16.0])).unwrap();
    }
    let hit =
        world.cast(&Cast::ray([16.0, 0.0], [0.0, 4000.0]), &Filter::default()).unwrap().unwrap();
    assert_eq!((hit.time, hit.normal), (0.025, [0.0, -1.0].into()));
    assert!((hit.point.x - 16.0).abs() < 1e-3 && hit.point.y == 100.0);
}

#[test]
fn a_flat_shape_does_not_slip_through_the_tip_of_a_sliver() {
    let mut world = World::default();
    let sliver = Outline::polygon([[0.0, 0.012], [1000.0, 0.004], [1000.0, 0.012]]);
    world.add_solid(&SolidDef::new(sliver)).unwrap();
    let cast = Cast::new(Collider::new([0.0, 255.375, 1.0, 0.0], Shape::Box), [0.0, -510.72656]);
    let hit = world.cast(&cast, &Filter::SOLID).unwrap().unwrap();
    assert!((hit.time - 0.5).abs() < 1e-4, "{hit:?}");
}

#[test]
fn a_ray_meets_a_sliver_up_to_its_very_tip() {
    let mut world = World::default();
    let sliver = Outline::polygon([[0.0, 5.0], [1000.0, 5.0078125], [0.0, 5.0078125]]);
    world.add_solid(&SolidDef::new(sliver)).unwrap();
    // Each ray crosses the sliver's line 0.635 px to the right of where it starts.
    for step in -512..512 {
        let x = 999.3633 + step as f32 / 256.0;
        let cast = Cast::new(Rect::new(x, 19.988281, 0.0, 0.0), [0.70703125, -16.679688]);
        let hit = world.cast(&cast, &Filter::SOLID).unwrap();
        assert_eq!(hit.is_some(), step <= 0, "from {x}");
    }
}

#[test]
fn filters_choose_what_a_cast_meets() {
    let (mut world, floor) = with_floor();
    let ledge = SolidDef::new([0.0, 50.0, 100.0, 4.0]).with_surface(Surface::ONE_WAY);
    let ledge = world.add_solid(&ledge).unwrap();
    let lift =
        world.add_platform(&PlatformDef::new([0.0, 70.0, 100.0, 4.0], Motion::STILL)).unwrap();
    let casts = [Cast::ray([10.0, 0.0], [0.0, 200.0]), Cast::ray([10.0, 60.0], [0.0, -60.0])];
    let met = |edit: &dyn Fn(&mut Filter)| {
        let (mut filter, mut hits) = (Filter::default(), [None; 2]);
        edit(&mut filter);
        world.cast_batch(&casts, &filter, &mut hits).unwrap();
        hits.map(|hit| hit.map(|hit| hit.obstacle))
    };
    assert_eq!(met(&|_| {}), [Some(ledge), None]);
    assert_eq!(met(&|filter| filter.one_ways = false), [Some(lift), None]);
    assert_eq!(
        met(&|filter| (filter.ignore, filter.platforms) = (Some(ledge), false)),
        [Some(floor), None]
    );
    assert_eq!(met(&|filter| filter.mask = 2), [None, None]);
}

#[test]
fn overlaps_use_the_true_capsule() {
    let (mut world, floor) = with_floor();
    let mut def = PlayerDef::new([20.0, 84.0]);
    def.shape = Shape::Capsule;
    let player = world.add_player(&def).unwrap();
    let (mut players, mut obstacles) = (Vec::new(), Vec::new());
    for (reach, expected) in [(1.0, vec![]), (1.5, vec![player])] {
        let corner = Rect::new(10.0, 74.0, 10.0 + reach, 10.0 + reach).into();
        world.overlapping_players(&corner, &mut players).unwrap();
        assert_eq!(players, expected);
    }

    let ball = Collider::new([-7.0, 93.0, 8.0, 8.0], Shape::Capsule);
    world.overlapping_obstacles(&ball, &Filter::default(), &mut obstacles).unwrap();
    assert_eq!(obstacles, []);
    let sunk = Collider::new([50.0, 95.0, 8.0, 8.0], Shape::Capsule);
    let closest = world.closest(&sunk, 0.0, &Filter::default()).unwrap().unwrap();
    assert_eq!(
        (closest.obstacle, closest.distance, closest.normal),
        (floor, -3.0, [0.0, -1.0].into())
    );
}

#[test]
fn the_nearest_free_spot_is_found_round_a_corner() {
    let (mut world, _) = with_floor();
    world.add_solid(&SolidDef::new([0.0, 0.0, 50.0, 100.0])).unwrap();
    let buried = Rect::new(47.0, 88.0, 8.0, 16.0).into();
    assert_eq!(world.nearest_free_spot(&buried, 5.0, 1), Ok(Some([50.0, 84.0].into())));
    assert_eq!(world.nearest_free_spot(&buried, 4.9, 1), Ok(None));
}
