//! State that the bytes leave out, and that loading must work out again.

use crate::{Snapshot, TileMapDef, World};

/// The left edges of the pieces that are marked fresh.
fn fresh_pieces(world: &World) -> Vec<f32> {
    let table = &world.obstacles.terrain.pieces.table;
    let pieces = table.records.iter().zip(&table.details);
    pieces.filter(|(_, detail)| detail.fresh).map(|(record, _)| record.bounds.left).collect()
}

#[test]
fn a_tile_is_fresh_from_when_it_is_set_until_the_next_tick_ends() {
    // Tile 1 joins its neighbour after the tick. Tile 3 stays a piece of its own.
    for column in [1, 3] {
        let mut world = World::default();
        let map = world.add_tile_map(&TileMapDef::new([16.0; 2], 4, vec![1, 0, 0, 0])).unwrap();
        assert!(fresh_pieces(&world).is_empty());
        world.set_tile(map, column, 0, 1).unwrap();
        let saved = world.snapshot();
        let loaded = Snapshot::from_bytes(&saved.to_bytes()).unwrap();
        for snapshot in [None, Some(saved), Some(loaded)] {
            snapshot.iter().for_each(|snapshot| world.restore(snapshot));
            assert_eq!(fresh_pieces(&world), [16.0 * column as f32]);
            world.step();
            assert!(fresh_pieces(&world).is_empty());
        }
    }
}
