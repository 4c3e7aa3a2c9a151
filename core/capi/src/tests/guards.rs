//! Bad input, structs of other releases, and panics.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use SfStatus::*;
use surefoot::Jobs;

use super::*;
use crate::control::*;
use crate::events::*;
use crate::inputs::*;
use crate::jobs::*;
use crate::obstacles::*;
use crate::platforms::*;
use crate::players::*;
use crate::queries::*;
use crate::status::sf_last_error_obstacle;
use crate::tiles::*;
use crate::tunings::*;

/// A floor, and three players on it.
fn level() -> (Box<SfWorld>, SfObstacleId, [SfPlayerId; 3]) {
    let (mut world, mut solid) = (new_world(defaults(sf_config_init)), defaults(sf_solid_def_init));
    solid.outline.rect = rect(-100.0, 16.0, 200.0, 16.0);
    let floor = got(|out| unsafe { sf_add_solid(Some(&mut world), &solid, out) });
    let def = defaults(sf_player_def_init);
    let players =
        [(); 3].map(|()| got(|out| unsafe { sf_add_player(Some(&mut world), &def, out) }));
    (world, floor, players)
}

fn unused<T>() -> Option<&'static mut MaybeUninit<T>> {
    Some(Box::leak(Box::new_uninit()))
}

/// A struct as a later release might have it.
#[derive(Clone, Copy)]
#[repr(C)]
struct Longer<T> {
    known: T,
    added: [u32; 2],
}

#[test]
fn null_pointers_are_errors() {
    let (mut world, floor, [hero, ..]) = level();
    let before = checksum(&world);
    let null_is = |status, name| fails(status, NullPointer, &format!("{name} is NULL"));
    let (def, filter) = (defaults(sf_player_def_init), defaults(sf_filter_init));
    let mut map = defaults(sf_tile_map_def_init);
    map.tile_count = 4;
    let path = SfMotion { kind: 2, point_count: 1, ..SfMotion::default() };
    let size = size_of::<SfEvent>();
    unsafe {
        null_is(sf_step(None), "world");
        null_is(sf_get_tick(None, unused()), "world");
        null_is(sf_get_tick(Some(&world), None), "out");
        null_is(sf_config_init(null_mut(), size_of::<SfConfig>()), "out");
        null_is(sf_world_new(null(), unused()), "config");
        null_is(sf_add_player(Some(&mut world), null(), unused()), "def");
        null_is(sf_add_player(Some(&mut world), &def, None), "out");
        null_is(sf_add_tile_map(Some(&mut world), &map, unused()), "tiles");
        null_is(sf_set_motion(Some(&mut world), floor, Some(&path)), "points");
        null_is(sf_set_outline(Some(&mut world), floor, None), "outline");
        null_is(sf_set_inputs(Some(&mut world), null(), 1), "inputs");
        null_is(sf_get_positions(Some(&world), &hero, 1, null_mut()), "out");
        null_is(sf_get_events(Some(&world), null_mut(), size, 1, unused()), "out");
        null_is(sf_get_events(Some(&world), null_mut(), size, 0, None), "count");
        null_is(sf_cast(Some(&world), null(), &filter, &mut SfHit::default(), 4), "cast");
        null_is(sf_step_on(Some(&mut world), &defaults(sf_jobs_init)), "parallel_for");
        null_is(sf_save(Some(&world), None), "snapshot");
        null_is(sf_restore(Some(&mut world), None), "snapshot");
        null_is(sf_snapshot_from_bytes(null(), 1, unused()), "bytes");
        ok(sf_set_inputs(Some(&mut world), null(), 0));
    }
    sf_world_free(None);
    sf_snapshot_free(None);
    assert_eq!(checksum(&world), before);
}

#[test]
fn each_refusal_has_its_status_and_changes_nothing() {
    let (mut world, floor, [hero, gone, dead]) = level();
    ok(sf_remove_player(Some(&mut world), gone));
    ok(sf_teleport_player(Some(&mut world), dead, vec2(0.0, 32_750.0)));
    (0..9).for_each(|_| ok(sf_step(Some(&mut world))));
    let (before, world) = (checksum(&world), &mut *world);

    let stale = "Player(1v1) is not in this world";
    fails(sf_set_buttons(Some(world), gone, 0), StaleHandle, stale);
    let inputs = [hero, gone].map(|player| SfInput { player, buttons: 1, ..SfInput::default() });
    fails(unsafe { sf_set_inputs(Some(world), inputs.as_ptr(), 2) }, StaleHandle, stale);
    assert_eq!(sf_remove_obstacle(Some(world), SfObstacleId { bits: u64::MAX }), StaleHandle);
    assert_eq!(sf_remove_tuning(Some(world), SfTuningId::default()), StaleHandle);
    assert_eq!(sf_remove_tuning(Some(world), sf_default_tuning_id()), TuningInUse);
    assert_eq!(sf_set_tile(Some(world), floor, 0, 0, 1), WrongKind);
    assert_eq!(sf_add_impulse(Some(world), dead, vec2(1.0, 1.0)), Dead);
    assert_eq!(sf_teleport_player(Some(world), hero, vec2(0.0, 10.0)), Blocked);
    assert_eq!(sf_last_error_obstacle(), floor);

    let mut refuse = |call: &dyn Fn(Option<&mut SfWorld>) -> SfStatus, message| {
        fails(call(Some(world)), OutOfRange, message);
    };
    let mut outline = SfOutline { corner_count: 17, ..SfOutline::default() };
    refuse(
        &|world| sf_set_velocity(world, hero, vec2(f32::NAN, 0.0)),
        "velocity.x is NaN, but must be from -4096 to 4096",
    );
    refuse(&|world| sf_set_buttons(world, hero, 256), "buttons is 256, but must be from 0 to 127");
    refuse(
        &|world| sf_set_player_collider(world, hero, vec2(8.0, 8.0), 2),
        "shape is 2, but must be from 0 to 1",
    );
    refuse(
        &|world| sf_set_outline(world, floor, Some(&outline)),
        "corner_count is 17, but must be from 0 to 16",
    );
    let too_long = unsafe { sf_set_inputs(Some(world), inputs.as_ptr(), usize::MAX) };
    fails(too_long, OutOfRange, &format!("inputs cannot be {} long", usize::MAX));
    outline.corner_count = 3;
    assert_eq!(sf_set_outline(Some(world), floor, Some(&outline)), BadPolygon);

    let load =
        |bytes: &[u8]| unsafe { sf_snapshot_from_bytes(bytes.as_ptr(), bytes.len(), unused()) };
    assert_eq!([load(b"junk"), load(b"surefoot\xff\0\0\0")], [DamagedSnapshot, NewerSnapshot]);
    assert_eq!(checksum(world), before);
}

#[test]
fn the_last_error_is_each_threads_own() {
    fails(sf_step(None), NullPointer, "world is NULL");
    assert_eq!(std::thread::spawn(|| text(sf_last_error())).join().unwrap(), "");
}

#[test]
fn a_shorter_definition_gets_the_defaults() {
    let (mut world, ..) = level();
    let short = offset_of!(SfPlayerDef, size);
    let mut def = SfPlayerDef { size: vec2(f32::NAN, 3.0), tag: 7, ..SfPlayerDef::default() };
    ok(unsafe { sf_player_def_init(&mut def, short) });
    assert_eq!((def.struct_size as usize, def.size.y, def.tag), (short, 3.0, 7), "not overrun");

    def.position = vec2(30.0, 0.0);
    let id = got(|out| unsafe { sf_add_player(Some(&mut world), &def, out) });
    let player = sized(|out, size| unsafe { sf_get_player(Some(&world), id, out, size) });
    assert_eq!((player.position, player.size, player.tag), (def.position, vec2(8.0, 16.0), 0));
}

#[test]
fn a_longer_definition_works_until_it_asks_for_more() {
    let (mut world, ..) = level();
    let mut kinds = [Longer { known: SfTileKind::default(), added: [9; 2] }; 2];
    for kind in &mut kinds {
        ok(unsafe { sf_tile_kind_init((&raw mut *kind).cast(), size_of::<Longer<SfTileKind>>()) });
        assert_eq!(kind.added, [0; 2]);
    }
    kinds[1].known.surface.layers = 6;
    let mut add = |kinds: &[Longer<SfTileKind>; 2], out: Option<&mut MaybeUninit<_>>| {
        let mut map = defaults(sf_tile_map_def_init);
        (map.tile_size, map.columns) = (vec2(4.0, 4.0), 1);
        (map.tiles, map.tile_count) = (&2, 1);
        (map.kinds, map.kind_count) = (kinds.as_ptr().cast(), 2);
        unsafe { sf_add_tile_map(Some(&mut world), &map, out) }
    };
    let id = got(|out| add(&kinds, out));

    let mut asking = kinds;
    asking[1].added[1] = 1;
    fails(add(&asking, unused()), BadStruct, "kinds sets a field that this release does not know");
    asking = kinds;
    asking[0].known.surface.reserved[1] = 1;
    fails(
        add(&asking, unused()),
        BadStruct,
        "surface sets a field that this release does not know",
    );
    asking = kinds;
    asking[1].known.struct_size += 4;
    assert_eq!(add(&asking, unused()), BadStruct);
    assert_eq!(world.engine.tile_map(id.into()).unwrap().kinds[1].surface.layers, 6);
}

#[test]
fn impossible_sizes_are_refused() {
    for struct_size in [0, 3, 30, 0xcccc_cccc] {
        let config = SfConfig { struct_size, ..SfConfig::default() };
        let message = format!("the size of config is {struct_size}, which is not that of a struct");
        fails(unsafe { sf_world_new(&config, unused()) }, BadStruct, &message);
        assert_eq!(unsafe { sf_config_init(&mut { config }, struct_size as usize) }, BadStruct);
    }
}

#[test]
fn results_are_written_at_the_hosts_size() {
    let (world, _, ids) = level();
    let mut longer = [Longer { known: SfPlayer::default(), added: [9; 2] }; 3];
    let size = size_of_val(&longer[0]);
    got(|count| unsafe {
        sf_get_players(Some(&world), longer.as_mut_ptr().cast(), size, 3, count)
    });
    assert_eq!(longer.map(|it| (it.known.id, it.added)), ids.map(|id| (id, [0; 2])));

    // As if a player were only its handle.
    let (mut shorter, mut count) = ([SfPlayerId { bits: 9 }; 3], MaybeUninit::uninit());
    let status = unsafe {
        sf_get_players(Some(&world), shorter.as_mut_ptr().cast(), 8, 2, Some(&mut count))
    };
    fails(status, TooSmall, "capacity is 2, but the list is 3 long");
    assert_eq!(shorter, [ids[0], ids[1], SfPlayerId { bits: 9 }]);
    assert_eq!(unsafe { count.assume_init() }, 3);
}

#[test]
fn a_panic_is_a_status_and_a_restore_mends_the_world() {
    let (mut world, ..) = level();
    let (snapshot, before) = (saved(&world), checksum(&world));
    assert_eq!(inspect(Some(&world), |_| panic!("{}", "x".repeat(2000))), Panic);
    assert_eq!(text(sf_last_error()).len(), 1023);
    assert_eq!(checksum(&world), before, "reading breaks nothing");

    fails(edit(Some(&mut world), |_| panic!("oops")), Panic, "surefoot panicked: oops");
    assert_eq!([sf_step(Some(&mut world)), sf_get_tick(Some(&world), unused())], [Panic; 2]);
    ok(sf_restore(Some(&mut world), Some(&snapshot)));
    assert_eq!(checksum(&world), before);
}

#[test]
fn a_panic_in_a_job_does_not_unwind_through_the_host() {
    unsafe extern "C" fn each(done: *mut c_void, count: usize, job: SfJob, context: *mut c_void) {
        (0..count).for_each(|index| unsafe { job(context, index) });
        unsafe { done.cast::<bool>().write(true) };
    }
    let ((mut world, ..), mut done) = (level(), false);
    let user_data = (&raw mut done).cast();
    let hook = Hook(SfJobs { parallel_for: Some(each), user_data, ..SfJobs::default() });
    let status = edit(Some(&mut world), |_| {
        hook.run(3, &|index| assert!(index != 1, "job failed"));
        Result::Ok(())
    });
    fails(status, Panic, "surefoot panicked: job failed");
    assert!(done);
}
