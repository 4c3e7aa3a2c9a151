//! A level and a player, as `docs/getting-started.md` begins.

use surefoot::*;

fn main() -> Result<(), Error> {
    let mut world = World::default();

    // 0 is empty, 1 solid and 2 one-way. Add slopes to `tiles.kinds`.
    #[rustfmt::skip]
    let tiles = TileMapDef::new([16.0, 16.0], 6, vec![
        0, 0, 0, 0, 0, 1,
        0, 0, 2, 2, 0, 1,
        1, 1, 1, 1, 1, 1,
    ]);
    let level = world.add_tile_map(&tiles)?;

    let shuttle = Motion::path([[200.0, 32.0]], 1.0, PathMode::PingPong);
    world.add_platform(&PlatformDef::new([96.0, 32.0, 48.0, 8.0], shuttle))?;

    let mut def = PlayerDef::new([4.0, 16.0]);
    def.tuning = world.add_tuning(&Tuning::agile())?;
    let hero = world.add_player(&def)?;

    // Sixty times a second:
    world.set_input(hero, Buttons::RIGHT | Buttons::JUMP)?;
    world.step();
    for event in world.events() {
        println!("{}", event.kind.name());
    }
    let player = world.player(hero)?;
    assert_eq!(player.state, State::Air);

    // Between ticks, anything can be edited.
    world.set_tile(level, 5, 1, 0)?;
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
