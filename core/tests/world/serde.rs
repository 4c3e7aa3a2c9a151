//! Definitions, tunings, states and snapshots go through serde and come back.
#![cfg(feature = "serde")]

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_str, to_string};
use surefoot::*;
use surefoot_games::{Game, play};

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    from_str(&to_string(value).unwrap()).unwrap()
}

#[test]
fn definitions_and_results_come_back() {
    let belt = Surface::ONE_WAY.with_conveyor(-1.5).with_grip(0.1).with_layers(6);
    let ramp = Outline::polygon([[0.0, 8.0], [8.0, 0.0], [8.0, 8.0]]);
    let path = Motion::path([[4.0, 5.0]], 0.3, PathMode::Loop);
    let definitions = (
        Config::default().with_subpixel_bits(6),
        Tuning::agile(),
        PlayerDef::new([1.0, 2.0]).with_shape(Shape::Capsule).with_tag(u64::MAX),
        SolidDef::new(ramp.clone()).with_surface(belt),
        PlatformDef::new([0.0, 0.0, 8.0, 2.0], path).with_on_blocked(OnBlocked::Reverse),
        TileMapDef::new([8.0; 2], 2, vec![1, 0]).with_kinds([TileKind::shaped(ramp, belt)]),
        CrateDef::new([0.0, 0.0, 4.0, 4.0]).with_mask(3),
        ZoneDef::new([0.0, 0.0, 4.0, 4.0]).with_layers(2),
        Input::from(Buttons::LEFT | Buttons::JUMP),
    );
    assert_eq!(through_json(&definitions), definitions);

    let mut world = Game::Crates.world(20);
    (0..30).for_each(|_| play(&mut world));
    let (players, obstacles) = (Vec::from_iter(world.players()), Vec::from_iter(world.obstacles()));
    let results = (players, obstacles, world.events().to_vec());
    assert_eq!(through_json(&results), results);
}

#[test]
fn missing_keys_take_their_defaults_and_unknown_ones_are_named() {
    let tuning: Tuning = from_str(r#"{ "dash_speed": 4, "platform_jump": "add_upward" }"#).unwrap();
    let expected =
        Tuning::classic().with_dash_speed(4.0).with_platform_jump(PlatformJump::AddUpward);
    assert_eq!(tuning, expected);
    let error = from_str::<Tuning>(r#"{ "dash_sped": 4 }"#).unwrap_err();
    assert!(error.to_string().contains("dash_sped"), "{error}");
    assert_eq!(from_str::<Buttons>("255").unwrap(), Buttons::from_bits(255));
}

#[test]
fn a_path_is_plain_unless_it_says_otherwise() {
    let plain = Motion::path([[4.0, 5.0]], 2.0, PathMode::Loop);
    let text = r#"{ "path": { "points": [{ "x": 4, "y": 5 }], "speed": 2, "mode": "loop" } }"#;
    assert_eq!(from_str::<Motion>(text).unwrap(), plain);
    let timed = plain.with_flow(true).with_ease(true).with_wait(7);
    assert_eq!(through_json(&timed), timed);
}

#[test]
fn states_and_snapshots_come_back_and_damage_is_refused() {
    let mut world = Game::Crates.world(20);
    (0..30).for_each(|_| play(&mut world));
    let player = world.player_state(world.players().next().unwrap().id).unwrap();
    let obstacle = world.obstacle_state(world.obstacles().last().unwrap().id).unwrap();
    assert_eq!(through_json(&(player, obstacle)), (player, obstacle));
    assert!(through_json(&world.snapshot()).to_bytes() == world.snapshot().to_bytes());
    let error = from_str::<Snapshot>(&to_string(&player).unwrap()).unwrap_err();
    assert!(error.to_string().starts_with("the snapshot is damaged"), "{error}");
}
