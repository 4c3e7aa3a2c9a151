//! This build gives the pinned bits, and the games do what they are there to cover.

use std::collections::BTreeSet;

use surefoot::EventKind::{self, *};
use surefoot_games::{Game, HALF, PLAYERS, pins, play};

#[test]
fn this_build_gives_the_pinned_checksums() {
    let found = pins(&Game::ALL.map(Game::first_half)).unwrap();
    let pinned = include_str!("../pins.txt");
    assert!(found.lines().eq(pinned.lines()), "found:\n{found}\npinned:\n{pinned}");
}

#[test]
fn a_game_that_is_never_saved_ends_alike() {
    for game in Game::ALL {
        let mut world = game.world(PLAYERS);
        (0..2 * HALF).for_each(|_| play(&mut world));
        let line = game.second_half(&game.first_half()).unwrap();
        assert!(line.contains(&format!("{:016x}", world.checksum())), "{game:?}");
    }
}

#[test]
fn each_game_covers_its_subject() {
    let basics = [Landed, Jumped, Crushed, PlatformBlocked];
    let rare = [LeftWorld, CrateLeftWorld, LimitReached];
    for game in Game::ALL {
        let wanted = |kind: &&EventKind| match game {
            Game::Boxes | Game::Capsules => basics.contains(kind),
            Game::Moves => !rare.contains(kind) && ![PushedCrate, CrateCrushed].contains(kind),
            Game::Crates | Game::Turning => {
                basics.contains(kind) || [PushedCrate, CrateCrushed].contains(kind)
            }
        };
        let mut unseen: BTreeSet<_> = EventKind::ALL.iter().filter(wanted).collect();
        let (mut world, mut on_slopes) = (game.world(PLAYERS), 0);
        for _ in 0..2 * HALF {
            play(&mut world);
            unseen.retain(|&&kind| world.events().iter().all(|event| event.kind != kind));
            let ground = world.players().filter_map(|it| world.contacts(it.id).unwrap().ground);
            on_slopes += ground.filter(|ground| ground.normal.x != 0.0).count();
        }
        assert!(unseen.is_empty(), "{game:?} has no {unseen:?}");
        assert_eq!(on_slopes > 1000, game != Game::Boxes, "{game:?} has {on_slopes} on slopes");
    }
}
