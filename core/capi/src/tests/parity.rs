//! The same calls through the ABI and through Rust give the same world and the same answers. No
//! field is left at its default, so one that is dropped or swapped shows.

use surefoot::*;

use super::*;
use crate::control::*;
use crate::events::*;
use crate::inputs::*;
use crate::obstacle_controls::*;
use crate::obstacles::*;
use crate::platforms::*;
use crate::players::*;
use crate::queries::*;
use crate::tiles::*;
use crate::tunings::*;

/// `value` with some fields set.
macro_rules! with {
    ($value:expr, $($field:ident: $new:expr),* $(,)?) => {{
        let mut value = $value;
        $(value.$field = $new;)*
        value
    }};
}
pub(super) use with;

/// One world, twice.
pub(super) struct Twins {
    pub c: Box<SfWorld>,
    pub rust: World,
}

impl Twins {
    pub fn new() -> Self {
        macro_rules! config {
            ($base:expr) => {
                with!($base, step_height: 3.0, snap_distance: 4.0, max_slope: 1.5,
                    subpixel_bits: 7, crate_gravity: 0.5, cell_size: 64.0)
            };
        }
        let config = config!(defaults(sf_config_init));
        let c = new_world(config);
        assert_eq!(sized(|out, size| unsafe { sf_get_config(Some(&c), out, size) }), config);
        assert_eq!(got(|out| sf_get_range(Some(&c), out)), 65_536.0);
        Self { c, rust: World::new(config!(Config::default())).unwrap() }
    }

    #[track_caller]
    pub fn both(
        &mut self,
        c: impl FnOnce(Option<&mut SfWorld>) -> SfStatus,
        rust: impl FnOnce(&mut World) -> Result<(), Error>,
    ) {
        ok(c(Some(&mut self.c)));
        rust(&mut self.rust).unwrap();
        let snapshot = saved(&self.c);
        let bytes = listed(|out, capacity, count| unsafe {
            sf_snapshot_to_bytes(Some(&snapshot), out, capacity, count)
        });
        assert!(bytes == self.rust.snapshot().to_bytes(), "the worlds differ");
    }

    #[track_caller]
    pub fn add<Def, Id, RustId: Into<Id>>(
        &mut self,
        c: unsafe extern "C" fn(
            Option<&mut SfWorld>,
            *const Def,
            Option<&mut MaybeUninit<Id>>,
        ) -> SfStatus,
        def: Def,
        rust: impl FnOnce(&mut World) -> Result<RustId, Error>,
    ) -> Id
    where
        Id: PartialEq + std::fmt::Debug,
    {
        let id = got(|out| unsafe { c(Some(&mut self.c), &def, out) });
        self.both(|_| SfStatus::Ok, |world| rust(world).map(|twin| assert_eq!(twin.into(), id)));
        id
    }

    pub fn add_floor(&mut self) -> SfObstacleId {
        let def = with!(defaults(sf_solid_def_init), outline: boxed(-200.0, 16.0, 400.0, 8.0));
        self.add(sf_add_solid, def, |it| it.add_solid(&SolidDef::new([-200.0, 16.0, 400.0, 8.0])))
    }

    pub fn add_player(&mut self, x: f32) -> SfPlayerId {
        let def = with!(defaults(sf_player_def_init), position: vec2(x, 0.0));
        self.add(sf_add_player, def, |world| world.add_player(&PlayerDef::new([x, 0.0])))
    }

    pub fn step(&mut self) {
        self.rust.step();
        self.both(|world| sf_step(world), |_| Ok(()));
    }
}

pub(super) fn boxed(x: f32, y: f32, w: f32, h: f32) -> SfOutline {
    SfOutline { rect: rect(x, y, w, h), ..SfOutline::default() }
}

fn triangle() -> (SfOutline, Outline) {
    let corners = [vec2(0.0, 8.0), vec2(8.0, 0.0), vec2(8.0, 8.0)];
    let mut outline = SfOutline { corner_count: 3, ..SfOutline::default() };
    outline.corners[..3].copy_from_slice(&corners);
    (outline, Outline::polygon(corners))
}

fn belt() -> (SfSurface, Surface) {
    (
        with!(sf_default_surface(), one_way: 1, layers: 5, conveyor: -2.0, grip: 0.5),
        with!(Surface::ONE_WAY, layers: 5, conveyor: -2.0, grip: 0.5),
    )
}

/// The conversions go by position, so the two structs must list the same fields in the same order.
#[test]
fn tuning_fields_are_the_engine_keys_in_order() {
    let listing = format!("{:#?}", defaults(sf_tuning_init));
    let outermost = listing.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(':'));
    let fields: Vec<_> =
        outermost.map(|(name, _)| name).filter(|name| !name.starts_with(' ')).collect();
    assert_eq!(fields, [&["struct_size"], Tuning::KEYS].concat());
}

#[test]
fn tunings() {
    macro_rules! tuning {
        ($base:expr, $on:expr) => {
            with!($base, gravity: 1.0, max_fall: 2.0, run_speed: 3.0, jump_speed: 4.0,
                ground_accel: $on(5.0), air_accel: $on(6.0), air_jumps: 7, coyote_ticks: 8,
                jump_buffer_ticks: 9, jump_cut: $on(0.75), corner_correction: 11.0,
                dash_speed: $on(12.0), dash_ticks: 13, dash_cooldown_ticks: 14,
                crouch_height: $on(15.0), crouch_speed: 16.0, wall_slide_speed: $on(17.0),
                climb_speed: $on(18.0), wall_jump_lock_ticks: 19, push_speed: $on(20.0))
        };
    }
    let mut twins = Twins::new();
    let (classic, mut agile) = (defaults(sf_tuning_init), defaults(sf_tuning_init_agile));
    let spare = twins.add(sf_add_tuning, classic, |world| world.add_tuning(&Tuning::classic()));
    ok(unsafe { sf_tuning_set_jump(&mut agile, 50.0, 20) });
    let id =
        twins.add(sf_add_tuning, agile, |it| it.add_tuning(&Tuning::agile().with_jump(50.0, 20)));

    let c = with!(tuning!(classic, f32::from), slope_speed: SfSlopeSpeed::Surface as u32,
        platform_jump: SfPlatformJump::None as u32, slide_size: vec2(21.0, 22.0),
        wall_jump: vec2(23.0, 24.0), wall_grab: 1);
    let rust = with!(tuning!(Tuning::classic(), Some), slope_speed: SlopeSpeed::Surface,
        platform_jump: PlatformJump::None, slide_size: Some([21.0, 22.0].into()),
        wall_jump: Some([23.0, 24.0].into()), wall_grab: true);
    twins.both(|it| unsafe { sf_set_tuning(it, id, &c) }, |it| it.set_tuning(id.into(), &rust));
    twins.both(|it| sf_remove_tuning(it, spare), |it| it.remove_tuning(spare.into()));
    assert_eq!(sized(|out, size| unsafe { sf_get_tuning(Some(&twins.c), id, out, size) }), c);
    assert_eq!(sf_tuning_index(id), 2);
}

#[test]
fn obstacles() {
    let (mut twins, (outline, polygon), (surface, texture)) = (Twins::new(), triangle(), belt());
    let solid = twins.add(
        sf_add_solid,
        with!(defaults(sf_solid_def_init), outline: outline, surface: surface, tag: 1),
        |it| it.add_solid(&with!(SolidDef::new(polygon.clone()), surface: texture, tag: 1)),
    );
    let zone = with!(defaults(sf_zone_def_init), rect: rect(1.0, 2.0, 3.0, 4.0), layers: 6, tag: 2);
    let twin = with!(ZoneDef::new([1.0, 2.0, 3.0, 4.0]), layers: 6, tag: 2);
    let ladder = twins.add(sf_add_ladder, zone, |world| world.add_ladder(&twin));
    twins.add(sf_add_sensor, zone, |world| world.add_sensor(&twin));
    let bounds = rect(50.0, 2.0, 3.0, 4.0);
    let loose = twins.add(
        sf_add_crate,
        with!(defaults(sf_crate_def_init), rect: bounds, layers: 2, mask: 3, tag: 4),
        |world| world.add_crate(&with!(CrateDef::new(bounds), layers: 2, mask: 3, tag: 4)),
    );
    twins.step();

    let world = Some(&*twins.c);
    assert_eq!(got(|out| sf_get_surface(world, solid, out)), surface);
    assert_eq!(got(|out| sf_get_outline(world, loose, out)), boxed(50.0, 2.5, 3.0, 4.0));
    let back = got(|out| sf_get_outline(world, solid, out));
    assert!(back.corner_count == 3 && back.corners.iter().all(|at| outline.corners.contains(at)));
    let expected = SfObstacle {
        id: loose,
        kind: SfObstacleKind::Crate as u32,
        rect: rect(50.0, 2.5, 3.0, 4.0),
        previous_position: vec2(50.0, 2.0),
        alive: 1,
        blocking: 0,
        mask: 3,
        tag: 4,
        position: vec2(50.0, 2.5),
        pivot: vec2(51.5, 4.5),
        ..SfObstacle::default()
    };
    assert_eq!(sized(|out, size| unsafe { sf_get_obstacle(world, loose, out, size) }), expected);
    let all = listed(|out, capacity, count| unsafe {
        sf_get_obstacles(world, out, size_of::<SfObstacle>(), capacity, count)
    });
    assert_eq!((all.len(), all[3], sf_obstacle_index(loose)), (4, expected, 0));
    assert_eq!(got(|out| sf_get_terrain_checksum(world, out)), twins.rust.terrain_checksum());

    let (id, to, plain) = (solid.into(), vec2(9.0, 7.0), sf_default_surface());
    twins.both(|it| sf_teleport_obstacle(it, solid, to), |it| it.teleport_obstacle(id, to));
    twins.both(|it| sf_set_outline(it, solid, Some(&outline)), |it| it.set_outline(id, polygon));
    twins.both(
        |it| sf_set_surface(it, solid, Some(&plain)),
        |it| it.set_surface(id, Surface::SOLID),
    );
    twins.both(|it| sf_remove_obstacle(it, ladder), |it| it.remove_obstacle(ladder.into()));
}

#[test]
fn platforms() {
    let (mut twins, (outline, polygon), (surface, texture)) = (Twins::new(), triangle(), belt());
    let def = with!(defaults(sf_platform_def_init), outline: outline);
    let twin = PlatformDef::new(polygon, Motion::STILL);
    twins.add(sf_add_platform, def, |world| world.add_platform(&twin));

    let (points, vector) = ([vec2(30.0, 0.0), vec2(30.0, 40.0)], vec2(2.0, -1.0));
    let drift = SfMotion { vector, ..SfMotion::default() };
    let def = with!(def, motion: drift, surface: surface, blocking: 0, tag: 3,
        on_blocked: SfOnBlocked::Reverse as u32);
    let twin = with!(twin, motion: Motion::Velocity(vector.into()), surface: texture,
        blocking: false, tag: 3, on_blocked: OnBlocked::Reverse);
    let id = twins.add(sf_add_platform, def, |world| world.add_platform(&twin));

    let path = with!(drift, kind: SfMotionKind::Path as u32, points: points.as_ptr(),
        point_count: 2, speed: 1.5);
    let along =
        |c: SfPathMode, mode| (with!(path, mode: c as u32), Motion::path(points, 1.5, mode));
    for (c, rust) in [
        (with!(drift, kind: SfMotionKind::Target as u32), Motion::Target(vector.into())),
        along(SfPathMode::PingPong, PathMode::PingPong),
        along(SfPathMode::Loop, PathMode::Loop),
        along(SfPathMode::Once, PathMode::Once),
        (with!(path, flow: 1), Motion::path(points, 1.5, PathMode::PingPong).with_flow(true)),
        (
            with!(path, ease: 1, wait: 3),
            Motion::path(points, 1.5, PathMode::PingPong).with_ease(true).with_wait(3),
        ),
    ] {
        twins.both(
            |it| unsafe { sf_set_motion(it, id, Some(&c)) },
            |it| it.set_motion(id.into(), &rust),
        );
    }
    let motion =
        sized(|out, size| unsafe { sf_get_platform_motion(Some(&twins.c), id, out, size) });
    assert_eq!((motion.flow, motion.ease, motion.wait, motion.waiting), (0, 1, 3, 0));
}

#[test]
fn obstacle_controls() {
    let (mut twins, bounds, throw) = (Twins::new(), rect(50.0, 2.0, 3.0, 4.0), vec2(1.0, -2.0));
    let loose = twins.add(
        sf_add_crate,
        with!(defaults(sf_crate_def_init), rect: bounds, velocity: throw),
        |world| world.add_crate(&with!(CrateDef::new(bounds), velocity: throw.into())),
    );
    assert_eq!(got(|out| sf_get_crate_velocity(Some(&twins.c), loose, out)), throw);
    let (id, to) = (loose.into(), vec2(-3.0, 4.0));
    twins.both(|it| sf_set_crate_velocity(it, loose, to), |it| it.set_crate_velocity(id, to));
    twins.both(|it| sf_set_obstacle_tag(it, loose, 9), |it| it.set_obstacle_tag(id, 9));
    twins.both(|it| sf_set_obstacle_layers(it, loose, 6), |it| it.set_obstacle_layers(id, 6));

    let points = [vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(2.0, 40.0)];
    let motion = SfMotion {
        kind: SfMotionKind::Path as u32,
        speed: 2.0,
        points: points.as_ptr(),
        point_count: 3,
        mode: SfPathMode::Once as u32,
        ..SfMotion::default()
    };
    let def =
        with!(defaults(sf_platform_def_init), outline: boxed(0.0, 0.0, 8.0, 8.0), motion: motion);
    let twin = PlatformDef::new([0.0, 0.0, 8.0, 8.0], Motion::path(points, 2.0, PathMode::Once));
    let lift = twins.add(sf_add_platform, def, |world| world.add_platform(&twin));
    let id = lift.into();
    twins.step();
    twins.step();
    twins.both(|it| sf_set_blocking(it, lift, 0), |it| it.set_blocking(id, false));
    twins.both(|it| sf_pause_path(it, lift), |it| it.pause_path(id));
    twins.both(|it| sf_set_path_speed(it, lift, 0.5), |it| it.set_path_speed(id, 0.5));
    let world = Some(&*twins.c);
    assert_eq!(
        sized(|out, size| unsafe { sf_get_platform_motion(world, lift, out, size) }),
        SfPlatformMotion {
            kind: 2,
            mode: 2,
            speed: 0.5,
            leg: 1,
            distance: 2.0,
            paused: 1,
            ..SfPlatformMotion::default()
        }
    );
    let read =
        listed(|out, room, count| unsafe { sf_get_path_points(world, lift, out, room, count) });
    assert_eq!(read, points);
    twins.both(|it| sf_reverse_path(it, lift), |it| it.reverse_path(id));
    twins.both(|it| sf_resume_path(it, lift), |it| it.resume_path(id));

    let def = with!(defaults(sf_player_def_init), position: vec2(90.0, 0.0));
    let hero = twins.add(sf_add_player, def, |it| it.add_player(&PlayerDef::new([90.0, 0.0])));
    twins.both(|it| sf_set_player_tag(it, hero, 8), |it| it.set_player_tag(hero.into(), 8));
}

#[test]
fn tile_maps() {
    let (mut twins, (outline, polygon), (surface, texture)) = (Twins::new(), triangle(), belt());
    let tiles = [0, 1, 2, 2, 1, 0];
    let bare = with!(defaults(sf_tile_map_def_init), origin: vec2(1.0, 2.0),
        tile_size: vec2(8.0, 9.0), columns: 3, tile_count: 6, tag: 5);
    let def = with!(bare, tiles: tiles.as_ptr());
    let twin =
        with!(TileMapDef::new([8.0, 9.0], 3, tiles.into()), origin: [1.0, 2.0].into(), tag: 5);
    twins.add(sf_add_tile_map, def, |world| world.add_tile_map(&twin));

    let full = defaults(sf_tile_kind_init);
    let kinds = [with!(full, surface: surface), with!(full, shaped: 1, outline: outline)];
    let palette = vec![TileKind::full(texture), TileKind::shaped(polygon, Surface::SOLID)];
    let def = with!(def, kinds: kinds.as_ptr(), kind_count: 2);
    let id = twins.add(sf_add_tile_map, def, |it| it.add_tile_map(&with!(twin, kinds: palette)));
    twins.both(|it| sf_set_tile(it, id, 2, 1, 1), |it| it.set_tile(id.into(), 2, 1, 1));

    let world = Some(&*twins.c);
    assert_eq!(got(|out| sf_get_tile(world, id, 0, 1, out)), 2);
    let map = sized(|out, size| unsafe { sf_get_tile_map(world, id, out, size) });
    assert_eq!(map, with!(bare, kind_count: 2));
    let tiles = listed(|out, room, count| unsafe { sf_get_tiles(world, id, out, room, count) });
    assert_eq!(tiles, [0, 1, 2, 2, 1, 1]);
    let back = listed(|out, capacity, count| unsafe {
        sf_get_tile_kinds(world, id, out, size_of::<SfTileKind>(), capacity, count)
    });
    assert_eq!((back[0], back[1].shaped, back[1].outline.corner_count), (kinds[0], 1, 3));
}

#[test]
fn one_player() {
    let (mut twins, capsule) = (Twins::new(), SfShape::Capsule as u32);
    let floor = twins.add_floor();
    let tuning =
        twins.add(sf_add_tuning, defaults(sf_tuning_init), |it| it.add_tuning(&Tuning::classic()));
    let (position, size) = (vec2(5.0, 6.0), vec2(7.0, 10.0));
    let id = twins.add(
        sf_add_player,
        with!(defaults(sf_player_def_init), position: position, size: size, shape: capsule,
            mask: 3, tuning: tuning, tag: 9),
        |world| {
            world.add_player(&with!(PlayerDef::new(position), size: size.into(),
            shape: Shape::Capsule, mask: 3, tuning: tuning.into(), tag: 9))
        },
    );
    let twin = id.into();
    twins.both(|it| sf_set_buttons(it, id, 1), |it| it.set_input(twin, Buttons::LEFT));
    twins.step();

    let world = Some(&*twins.c);
    let expected = SfPlayer {
        id,
        position: vec2(3.5, 6.0),
        previous_position: position,
        size,
        velocity: vec2(-1.5, 0.0),
        shape: capsule,
        state: SfState::Ground as u32,
        alive: 1,
        grounded: 1,
        faces_left: 1,
        mask: 3,
        support: floor,
        tuning,
        tag: 9,
        layers: 1,
        ..SfPlayer::default()
    };
    assert_eq!(sized(|out, size| unsafe { sf_get_player(world, id, out, size) }), expected);
    let ground = SfContact { obstacle: floor, normal: vec2(0.0, -1.0) };
    let contacts = sized(|out, size| unsafe { sf_get_contacts(world, id, out, size) });
    assert_eq!(contacts, SfContacts { ground, ..SfContacts::default() });

    let (to, first) = (vec2(40.0, -30.0), sf_default_tuning_id());
    twins.both(|it| sf_add_impulse(it, id, to), |it| it.add_impulse(twin, to));
    twins.both(|it| sf_teleport_player(it, id, to), |it| it.teleport_player(twin, to));
    twins.both(|it| sf_revive_player(it, id, position), |it| it.revive_player(twin, position));
    twins.both(
        |it| sf_set_velocity(it, id, to),
        |it| it.set_input(twin, Input::Velocity(to.into())),
    );
    twins.both(|it| sf_set_player_mask(it, id, 5), |it| it.set_player_mask(twin, 5));
    twins.both(
        |it| sf_set_player_tuning(it, id, first),
        |it| it.set_player_tuning(twin, first.into()),
    );
    twins.both(
        |world| sf_set_player_collider(world, id, position, 0),
        |world| world.set_player_collider(twin, position, Shape::Box),
    );
    twins.both(|it| sf_remove_player(it, id), |it| it.remove_player(twin));
}

#[test]
fn many_players() {
    let mut twins = Twins::new();
    twins.add_floor();
    let ids: Vec<_> = (0..70).map(|index| twins.add_player(index as f32)).collect();
    let input = |&player: &SfPlayerId| match sf_player_index(player) % 2 {
        0 => (
            SfInput { player, buttons: 18, ..SfInput::default() },
            (Buttons::RIGHT | Buttons::JUMP).into(),
        ),
        _ => (
            SfInput { player, kind: 1, buttons: 0, velocity: vec2(-3.0, 0.0) },
            Input::Velocity([-3.0, 0.0].into()),
        ),
    };
    let (inputs, twin): (Vec<_>, Vec<_>) = ids.iter().map(input).unzip();
    let twin: Vec<_> = ids.iter().map(|&id| id.into()).zip(twin).collect();
    twins.both(|it| unsafe { sf_set_inputs(it, inputs.as_ptr(), 70) }, |it| it.set_inputs(&twin));
    twins.step();

    let world = Some(&*twins.c);
    assert_eq!(got(|out| sf_get_player_count(world, out)), 70);
    assert!(inputs.iter().all(|&sent| got(|out| sf_get_input(world, sent.player, out)) == sent));
    let [mut now, mut before] = [[SfVec2::default(); 70]; 2];
    ok(unsafe { sf_get_positions(world, ids.as_ptr(), 70, now.as_mut_ptr()) });
    ok(unsafe { sf_get_previous_positions(world, ids.as_ptr(), 70, before.as_mut_ptr()) });
    assert!(twins.rust.players().map(|player| player.position).eq(now.map(Vec2::from)));
    assert_eq!(before, std::array::from_fn(|index| vec2(index as f32, 0.0)));

    let events = listed(|out, capacity, count| unsafe {
        sf_get_events(world, out, size_of::<SfEvent>(), capacity, count)
    });
    let jumps = ids.iter().step_by(2).map(|&id| (SfEventKind::Jumped as u32, id));
    assert!(events.iter().map(|event| (event.kind, event.player)).eq(jumps));

    let copy = unsafe { Box::from_raw(got(|out| sf_snapshot_clone(Some(&saved(&twins.c)), out))) };
    assert_eq!(got(|out| sf_snapshot_tick(Some(&copy), out)), got(|out| sf_get_tick(world, out)));
}

#[test]
fn queries() {
    let mut twins = Twins::new();
    let (floor, hero) = (twins.add_floor(), twins.add_player(0.0));
    let (world, filter) = (Some(&*twins.c), defaults(sf_filter_init));
    let ray = |y| SfCast { collider: SfCollider::default(), motion: vec2(8.0, y) };
    let cast = |filter: SfFilter| {
        let mut hits = [SfHit { time: 9.0, ..SfHit::default() }; 2];
        let (rays, size) = ([ray(-32.0), ray(32.0)], size_of::<SfHit>());
        ok(unsafe { sf_cast_batch(world, rays.as_ptr(), 2, &filter, hits.as_mut_ptr(), size) });
        hits
    };
    let point = twins.rust.cast(&Cast::ray([0.0; 2], [8.0, 32.0]), &Filter::default());
    let (point, up) = (point.unwrap().unwrap().point.into(), vec2(0.0, -1.0));
    let miss = SfHit::default();
    assert_eq!(
        cast(filter),
        [miss, SfHit { time: 0.5, point, normal: up, obstacle: floor, ..miss }]
    );
    for blind in [with!(filter, mask: 2), with!(filter, terrain: 0), with!(filter, ignore: floor)] {
        assert_eq!(cast(blind), [miss; 2]);
    }

    let ball = |y| SfCollider { rect: rect(0.0, y, 4.0, 4.0), shape: SfShape::Capsule as u32 };
    let (above, sunk) = (Some(&ball(2.0)), Some(&ball(13.0)));
    let (on_shape, on_obstacle) = (vec2(2.0, 6.0), vec2(2.0, 16.0));
    assert_eq!(
        sized(|out, size| unsafe { sf_closest(world, above, 20.0, &filter, out, size) }),
        SfClosest {
            distance: 10.0,
            normal: up,
            on_shape,
            on_obstacle,
            obstacle: floor,
            player: miss.player
        }
    );
    let obstacles = listed(|out, capacity, count| unsafe {
        sf_overlapping_obstacles(world, sunk, &filter, out, capacity, count)
    });
    let players = listed(|out, capacity, count| unsafe {
        sf_overlapping_players(world, sunk, out, capacity, count)
    });
    assert_eq!((obstacles, players), (vec![floor], vec![hero]));
    for (reach, expected) in [(0.5, (0, vec2(0.0, 0.0))), (2.0, (1, vec2(0.0, 12.0)))] {
        let mut spot = MaybeUninit::uninit();
        let found =
            got(|found| sf_nearest_free_spot(world, sunk, reach, 1, Some(&mut spot), found));
        assert_eq!((found, unsafe { spot.assume_init() }), expected);
    }
}
