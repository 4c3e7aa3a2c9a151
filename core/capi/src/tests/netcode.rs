//! States, neighbours and queries of players give through the ABI what they give in Rust.

use surefoot::*;

use super::*;
use crate::neighbours::*;
use crate::players::*;
use crate::queries::*;
use crate::states::*;

/// One world, twice: three players on layers 1, 2 and 4, and a crate, all on a lift.
fn twins() -> (Box<SfWorld>, World, [PlayerId; 3], [ObstacleId; 2]) {
    let mut rust = World::default();
    rust.add_solid(&SolidDef::new([0.0, 900.0, 8.0, 8.0])).unwrap();
    let lift = PlatformDef::new([0.0, 16.0, 200.0, 8.0], Motion::Velocity([0.0, -1.0].into()));
    let lift = rust.add_platform(&lift).unwrap();
    let cargo = rust.add_crate(&CrateDef::new([100.0, 8.0, 8.0, 8.0])).unwrap();
    let def = |at: u8| PlayerDef::new([20.0 * f32::from(at), 0.0]).with_layers(1 << at);
    let players = [0, 1, 2].map(|at| rust.add_player(&def(at)).unwrap());
    rust.step();
    let mut c = new_world(defaults(sf_config_init));
    c.engine = rust.clone();
    (c, rust, players, [lift, cargo])
}

#[test]
fn states() {
    let (mut c, mut rust, [hero, other, _], [lift, cargo]) = twins();
    let (shift, state) = (vec2(0.0, -50.0), rust.player_state(hero).unwrap());
    let bytes = listed(|out, capacity, count| unsafe {
        sf_get_player_state(Some(&c), hero.into(), out, capacity, count)
    });
    assert_eq!(bytes, state.to_bytes());
    let (at, length, tuning) = (bytes.as_ptr(), bytes.len(), TuningId::DEFAULT.into());
    assert_eq!(
        sized(|out, size| unsafe { sf_player_state_info(at, length, out, size) }),
        SfStateInfo {
            position: vec2(0.0, -1.0),
            support: lift.into(),
            tuning,
            ..SfStateInfo::default()
        }
    );
    let none = SfObstacleId::default();
    let mapped = listed(|out, capacity, count| unsafe {
        sf_player_state_map(at, length, shift, none, tuning, out, capacity, count)
    });
    ok(unsafe { sf_set_player_state(Some(&mut c), other.into(), mapped.as_ptr(), mapped.len()) });
    rust.set_player_state(other, &state.shifted(shift).with_support(None)).unwrap();
    let added = got(|out| unsafe { sf_add_player_from_state(Some(&mut c), at, length, 7, out) });
    assert_eq!(added, rust.add_player_from_state(&state, 7).unwrap().into());
    let status = unsafe { sf_set_player_state(Some(&mut c), other.into(), at, length - 4) };
    fails(status, SfStatus::DamagedSnapshot, "the snapshot is damaged: it is truncated or altered");

    let bytes = listed(|out, capacity, count| unsafe {
        sf_get_obstacle_state(Some(&c), cargo.into(), out, capacity, count)
    });
    let (at, length) = (bytes.as_ptr(), bytes.len());
    let info: SfStateInfo =
        sized(|out, size| unsafe { sf_obstacle_state_info(at, length, out, size) });
    assert_eq!((info.position, info.support), (vec2(100.0, 7.0), lift.into()));
    let mapped = listed(|out, capacity, count| unsafe {
        sf_obstacle_state_map(at, length, shift, none, out, capacity, count)
    });
    ok(unsafe { sf_set_obstacle_state(Some(&mut c), cargo.into(), mapped.as_ptr(), mapped.len()) });
    let state = rust.obstacle_state(cargo).unwrap().shifted(shift).with_support(None);
    rust.set_obstacle_state(cargo, &state).unwrap();
    ok(sf_set_player_layers(Some(&mut c), hero.into(), 9));
    rust.set_player_layers(hero, 9).unwrap();
    assert_eq!(checksum(&c), rust.checksum());

    ok(sf_step(Some(&mut c)));
    let unpredictable = listed(|out, capacity, count| unsafe {
        sf_get_unpredictable_obstacles(Some(&c), out, capacity, count)
    });
    assert_eq!(unpredictable, [cargo.into()]);
}

#[test]
fn a_snapshot_without_terrain() {
    let (c, rust, ..) = twins();
    let bytes = listed(|out, capacity, count| unsafe {
        sf_snapshot_to_bytes_without_terrain(Some(&saved(&c)), out, capacity, count)
    });
    assert_eq!(bytes, rust.snapshot().to_bytes_without_terrain());
    let load = |level: &SfWorld, out: Option<&mut MaybeUninit<_>>| unsafe {
        sf_snapshot_from_bytes_with_terrain(bytes.as_ptr(), bytes.len(), Some(level), out)
    };
    let mut empty = new_world(defaults(sf_config_init));
    assert_eq!(load(&empty, Some(&mut MaybeUninit::uninit())), SfStatus::OtherTerrain);
    let snapshot = unsafe { Box::from_raw(got(|out| load(&c, out))) };
    ok(sf_restore(Some(&mut empty), Some(&snapshot)));
    assert_eq!(checksum(&empty), rust.checksum());
}

#[test]
fn queries_of_players() {
    let (c, _, players, [lift, _]) = twins();
    let (world, ids) = (Some(&*c), players.map(SfPlayerId::from));
    let filter = SfFilter { players: 5, ignore_player: ids[0], ..defaults(sf_filter_init) };
    let collider = SfCollider { rect: rect(4.0, 4.0, 0.0, 0.0), shape: 0 };
    let bullet = SfCast { collider, motion: vec2(72.0, 0.0) };
    let hit: SfHit = sized(|out, size| unsafe { sf_cast(world, &bullet, &filter, out, size) });
    assert_eq!((hit.player, hit.obstacle.bits, hit.time), (ids[2], 0, 0.5));
    let near = SfCollider { rect: rect(36.0, 0.0, 1.0, 1.0), shape: 0 };
    let closest: SfClosest =
        sized(|out, size| unsafe { sf_closest(world, Some(&near), 9.0, &filter, out, size) });
    assert_eq!((closest.player, closest.distance), (ids[2], 3.0));
    let all = SfCollider { rect: rect(0.0, 0.0, 99.0, 9.0), shape: 0 };
    let overlapped = listed(|out, capacity, count| unsafe {
        sf_overlapping_players_with(world, Some(&all), &filter, out, capacity, count)
    });
    assert_eq!(overlapped, [ids[2]]);

    let mut seen = unsafe { Box::from_raw(got(|out| sf_neighbours_new(out))) };
    let (no_jobs, view) = (std::ptr::null(), vec2(50.0, 50.0));
    ok(unsafe {
        sf_find_neighbours(world, no_jobs, ids.as_ptr(), 3, view, &filter, Some(&mut seen))
    });
    let others = listed(|out, capacity, count| unsafe {
        sf_neighbours_players(Some(&seen), 1, out, capacity, count)
    });
    let obstacles = listed(|out, capacity, count| unsafe {
        sf_neighbours_obstacles(Some(&seen), 1, out, capacity, count)
    });
    assert_eq!((others, obstacles), (vec![ids[2]], vec![lift.into()]));
    sf_neighbours_free(Some(seen));
}
