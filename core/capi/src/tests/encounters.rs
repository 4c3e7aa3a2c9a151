//! Touches, kinds of tile and kills, through the ABI.

use super::*;
use crate::encounters::*;
use crate::events::*;
use crate::players::*;
use crate::tiles::*;

fn events(world: &mut SfWorld) -> Vec<SfEvent> {
    ok(sf_step(Some(world)));
    let (world, size) = (Some(&*world), size_of::<SfEvent>());
    listed(|out, capacity, count| unsafe { sf_get_events(world, out, size, capacity, count) })
}

#[test]
fn events_name_sides_speeds_tiles_and_tags() {
    let mut world = new_world(defaults(sf_config_init));
    let mut kinds = [SfTileKind { tag: 5, ..defaults(sf_tile_kind_init) }; 2];
    (kinds[0].surface.bounce, kinds[1].role) = (3.0, 9);
    let (tiles, mut def) = ([2_u8, 0, 0, 1], defaults(sf_tile_map_def_init));
    (def.tile_size, def.columns, def.tag) = (vec2(16.0, 16.0), 2, 6);
    (def.tiles, def.tile_count, def.kinds, def.kind_count) = (tiles.as_ptr(), 4, kinds.as_ptr(), 2);
    let status =
        unsafe { sf_add_tile_map(Some(&mut world), &def, Some(&mut MaybeUninit::uninit())) };
    fails(status, SfStatus::OutOfRange, "9 is no role of a tile");
    kinds[1].role = SfTileRole::Deadly as u32;
    def.kinds = kinds.as_ptr();
    let map = got(|out| unsafe { sf_add_tile_map(Some(&mut world), &def, out) });

    let [hero, enemy] = [(20.0, -2.25, 2, 7), (14.0, -12.0, 0, 8)].map(|(x, y, senses, tag)| {
        let (position, layers) = (vec2(x, y), 2);
        let def = SfPlayerDef { position, layers, senses, tag, ..defaults(sf_player_def_init) };
        got(|out| unsafe { sf_add_player(Some(&mut world), &def, out) })
    });
    let found = events(&mut world);
    let of = |kind: SfEventKind| {
        let kind = kind as u32;
        *found.iter().find(|it| it.kind == kind).unwrap()
    };
    let (bounce, touch) = (of(SfEventKind::Bounced), of(SfEventKind::Touched));
    assert_eq!((bounce.side, bounce.speed), (SfSide::Bottom as u32, 0.25));
    assert_eq!(bounce.tile, SfTileCell { column: 1, row: 1, kind: 1, reserved: 0, tag: 5 });
    assert_eq!((touch.player, touch.other_player, touch.side), (hero, enemy, SfSide::Left as u32));
    assert_eq!((touch.player_tag, touch.other_player_tag), (7, 8));
    let death = of(SfEventKind::Killed);
    assert_eq!(
        (death.player, death.obstacle, death.obstacle_tag, death.tile.kind),
        (enemy, map, 6, 2)
    );

    ok(sf_kill_player(Some(&mut world), hero));
    let killed = SfEvent { kind: death.kind, player: hero, player_tag: 7, ..SfEvent::default() };
    assert_eq!(events(&mut world), [killed]);
}
