//! Turning platforms, parts, sided one-ways and solid players, through the ABI and through Rust.

use std::mem::offset_of;

use surefoot::*;

use super::parity::{Twins, boxed, with};
use super::*;
use crate::events::*;
use crate::obstacles::*;
use crate::platforms::*;
use crate::players::*;
use crate::rotations::*;
use crate::states::*;
use crate::status::sf_last_error_obstacle;

fn rotation(kind: SfRotationKind, degrees: f32, ticks: u32) -> SfRotation {
    SfRotation { kind: kind as u32, degrees, ticks, ..SfRotation::default() }
}

/// A bar that starts at 30 degrees and spins, and an upright part of it.
fn wheel(twins: &mut Twins) -> [SfObstacleId; 2] {
    let (plain, pivot) = (defaults(sf_platform_def_init), vec2(4.0, 2.0));
    let def = with!(plain, outline: boxed(0.0, 0.0, 64.0, 4.0), has_pivot: 1, pivot: pivot,
        angle: 30.0, rotation: rotation(SfRotationKind::Spin, 45.0, 0));
    let twin = with!(PlatformDef::new([0.0, 0.0, 64.0, 4.0], Motion::STILL),
        pivot: Some(pivot.into()), angle: 30.0, rotation: Rotation::Spin(45.0));
    let bar = twins.add(sf_add_platform, def, |world| world.add_platform(&twin));
    let def = with!(plain, outline: boxed(40.0, 0.0, 8.0, 4.0), parent: bar, upright: 1);
    let twin = with!(PlatformDef::new([40.0, 0.0, 8.0, 4.0], Motion::STILL),
        parent: Some(bar.into()), upright: true);
    [bar, twins.add(sf_add_platform, def, |world| world.add_platform(&twin))]
}

#[test]
fn platforms_turn_and_have_parts() {
    let mut twins = Twins::new();
    let [bar, seat] = wheel(&mut twins);
    let zone = with!(defaults(sf_zone_def_init), rect: rect(1.0, 2.0, 3.0, 4.0), parent: seat);
    let twin = ZoneDef::new([1.0, 2.0, 3.0, 4.0]).with_parent(ObstacleId::from(seat));
    twins.add(sf_add_ladder, zone, |world| world.add_ladder(&twin));
    twins.add(sf_add_sensor, zone, |world| world.add_sensor(&twin));
    twins.step();
    twins.step();

    let read = |id| sized(|out, size| unsafe { sf_get_obstacle(Some(&twins.c), id, out, size) });
    let (root, part): (SfObstacle, SfObstacle) = (read(bar), read(seat));
    assert_eq!((root.position, root.pivot), (vec2(0.0, 0.0), vec2(4.0, 2.0)));
    assert_eq!((root.angle, root.previous_angle), (120.0, 75.0));
    assert_eq!((root.parent.bits, root.upright), (0, 0));
    assert_eq!((part.position, part.pivot), (vec2(0.0, 40.0), vec2(4.0, 42.0)));
    assert_eq!((part.angle, part.parent, part.upright), (0.0, bar, 1));
    assert_eq!(got(|out| sf_nth_obstacle(SfObstacleKind::Platform as u32, 1, out)), seat);

    let id = bar.into();
    twins.both(|it| sf_teleport_to_angle(it, bar, -10.0), |it| it.teleport_to_angle(id, -10.0));
    for (c, rust) in [
        (rotation(SfRotationKind::Swing, 20.0, 90), Rotation::Swing { degrees: 20.0, ticks: 90 }),
        (rotation(SfRotationKind::Target, 5.0, 0), Rotation::Target(5.0)),
        (SfRotation::default(), Rotation::NONE),
    ] {
        twins.both(|it| sf_set_rotation(it, bar, Some(&c)), |it| it.set_rotation(id, rust));
        assert_eq!(got(|out| sf_get_rotation(Some(&twins.c), bar, out)), c);
    }
}

#[test]
fn bad_rotations_and_faces_are_refused() {
    let mut twins = Twins::new();
    let [bar, seat] = wheel(&mut twins);
    let (before, spin) = (checksum(&twins.c), rotation(SfRotationKind::Spin, 1.0, 0));
    let mut set = |id, rotation| sf_set_rotation(Some(&mut twins.c), id, Some(&rotation));
    let message = "a part of Platform(0v1) can have no motion of its own";
    fails(set(seat, spin), SfStatus::MovingPart, message);
    assert_eq!(sf_last_error_obstacle(), bar);
    let message = "spin is 46, but must be from -45 to 45";
    fails(set(bar, with!(spin, degrees: 46.0)), SfStatus::OutOfRange, message);
    let message = "rotation.kind is 3, but must be from 0 to 2";
    fails(set(bar, with!(spin, kind: 3)), SfStatus::OutOfRange, message);
    assert_eq!(set(bar, with!(spin, reserved: [0, 1])), SfStatus::BadStruct);
    let status = sf_set_rotation(Some(&mut twins.c), bar, None);
    fails(status, SfStatus::NullPointer, "rotation is NULL");
    let surface = with!(sf_default_surface(), face: 4);
    let status = sf_set_surface(Some(&mut twins.c), bar, Some(&surface));
    fails(status, SfStatus::OutOfRange, "face is 4, but must be from 0 to 3");
    let status = sf_nth_obstacle(6, 0, Some(&mut MaybeUninit::uninit()));
    fails(status, SfStatus::OutOfRange, "kind is 6, but must be from 0 to 5");
    assert_eq!(checksum(&twins.c), before);
}

#[test]
fn one_ways_have_a_face() {
    let mut twins = Twins::new();
    let floor = twins.add_floor();
    for (face, side) in [
        (SfFace::Top, Side::Top),
        (SfFace::Bottom, Side::Bottom),
        (SfFace::Left, Side::Left),
        (SfFace::Right, Side::Right),
    ] {
        let surface = with!(sf_default_surface(), one_way: 1, face: face as u32);
        twins.both(
            |world| sf_set_surface(world, floor, Some(&surface)),
            |world| world.set_surface(floor.into(), Surface::one_way(side)),
        );
        assert_eq!(got(|out| sf_get_surface(Some(&twins.c), floor, out)), surface);
    }
}

#[test]
fn definitions_of_the_first_release_get_the_defaults() {
    let mut twins = Twins::new();
    // What lies past their ends is not theirs.
    let (parent, bounds) = (SfObstacleId { bits: 7 }, rect(0.0, 0.0, 8.0, 8.0));
    let def = with!(defaults(sf_platform_def_init), outline: boxed(0.0, 0.0, 8.0, 8.0),
        struct_size: offset_of!(SfPlatformDef, tag) as u32 + 8, parent: parent, angle: 9.0);
    twins.add(sf_add_platform, def, |it| {
        it.add_platform(&PlatformDef::new([0.0, 0.0, 8.0, 8.0], Motion::STILL))
    });
    let def = with!(defaults(sf_zone_def_init), rect: bounds, struct_size: 32, parent: parent);
    twins.add(sf_add_sensor, def, |world| world.add_sensor(&ZoneDef::new(bounds)));
    let def = with!(defaults(sf_player_def_init), position: vec2(20.0, 0.0), struct_size: 48,
        solid: 1);
    twins.add(sf_add_player, def, |world| world.add_player(&PlayerDef::new([20.0, 0.0])));
}

#[test]
fn solid_players_hold_players_and_crates() {
    let mut twins = Twins::new();
    twins.add_floor();
    let def = with!(defaults(sf_player_def_init), solid: 1);
    let under =
        twins.add(sf_add_player, def, |it| it.add_player(&PlayerDef::default().with_solid(true)));
    let def = with!(defaults(sf_player_def_init), position: vec2(0.0, -24.0));
    let rider = twins.add(sf_add_player, def, |it| it.add_player(&PlayerDef::new([0.0, -24.0])));
    let porter = twins.add_player(50.0);
    twins.both(
        |it| sf_set_player_solid(it, porter, 1),
        |it| it.set_player_solid(porter.into(), true),
    );
    let bounds = rect(50.0, -9.0, 8.0, 8.0);
    let def = with!(defaults(sf_crate_def_init), rect: bounds);
    let load = twins.add(sf_add_crate, def, |world| world.add_crate(&CrateDef::new(bounds)));

    let mut events = Vec::new();
    for _ in 0..20 {
        twins.step();
        events.extend(listed(|out, capacity, count| unsafe {
            sf_get_events(Some(&twins.c), out, size_of::<SfEvent>(), capacity, count)
        }));
    }
    let landings = events.iter().filter(|event| event.kind == SfEventKind::Landed as u32);
    let landings: Vec<_> =
        landings.map(|it| (it.player, it.obstacle.bits, it.other_player)).collect();
    assert_eq!(landings, [(rider, 0, under)]);

    let world = Some(&*twins.c);
    let [lower, upper]: [SfPlayer; 2] =
        [under, rider].map(|id| sized(|out, size| unsafe { sf_get_player(world, id, out, size) }));
    assert_eq!((lower.solid, lower.support_player.bits), (1, 0));
    assert_eq!((upper.solid, upper.support.bits, upper.support_player), (0, 0, under));
    let ground = SfContact { normal: vec2(0.0, -1.0), ..SfContact::default() };
    assert_eq!(
        sized(|out, size| unsafe { sf_get_contacts(world, rider, out, size) }),
        SfContacts { ground, ground_player: under, ..SfContacts::default() }
    );

    let state = twins.rust.player_state(rider.into()).unwrap();
    let bytes = state.to_bytes();
    let (at, length) = (bytes.as_ptr(), bytes.len());
    let info: SfStateInfo =
        sized(|out, size| unsafe { sf_player_state_info(at, length, out, size) });
    assert_eq!((info.support.bits, info.support_player), (0, under));
    let mapped = listed(|out, capacity, count| unsafe {
        sf_player_state_with_support_player(at, length, porter, out, capacity, count)
    });
    assert_eq!(mapped, state.with_support_player(porter.into()).to_bytes());

    let state = twins.rust.obstacle_state(load.into()).unwrap();
    let bytes = state.to_bytes();
    let (at, length) = (bytes.as_ptr(), bytes.len());
    let info: SfStateInfo =
        sized(|out, size| unsafe { sf_obstacle_state_info(at, length, out, size) });
    assert_eq!((info.support.bits, info.support_player), (0, porter));
    let mapped = listed(|out, capacity, count| unsafe {
        sf_obstacle_state_with_support_player(at, length, under, out, capacity, count)
    });
    assert_eq!(mapped, state.with_support_player(under.into()).to_bytes());
}
