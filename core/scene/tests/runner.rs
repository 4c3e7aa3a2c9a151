//! The runner's part of a tick, the trace, the bots and the judge.

use surefoot::{Buttons, EventKind, Input, Tuning, Vec2};
use surefoot_scene::{Bot, Judge, Runner, Scene};

const FLOOR: &str = "solid = [{ rect = [-1000, 100, 2000, 16] }]\n";

fn start(text: &str) -> (Scene, Runner) {
    let scene = Scene::from_toml(&format!("{FLOOR}{text}")).unwrap();
    let runner = Runner::new(&scene).unwrap();
    (scene, runner)
}

/// What the judge says of `expect`, about a player that jumps to the right on tick 3.
fn verdict(expect: &str) -> Vec<String> {
    let (scene, mut runner) = start(&format!(
        "ticks = 60
         platform = [{{ rect = [-99, 0, 8, 8], velocity = [0, 1] }}]
         expect = [{expect}]
         [[player]]
         position = [20, 84]
         input = [{{ from = 3, to = 4, hold = ['right', 'jump'] }}]"
    ));
    let mut judge = Judge::new(&scene).unwrap();
    judge.observe(&runner);
    for _ in 0..scene.ticks {
        runner.step().unwrap();
        judge.observe(&runner);
    }
    assert_eq!((judge.passed() + judge.failures().len(), judge.undecided()), (1, 0));
    judge.failures().iter().map(ToString::to_string).collect()
}

#[test]
fn each_check_can_pass() {
    for expect in [
        "{ tick = 0, x = 20, y = [84, 85], w = 8, h = 16, alive = true, state = 'ground' }",
        "{ from = 0, to = 2, still = true, grounded = true, no_event = 'jumped' }",
        "{ tick = 3, vx = 1.5, vy = -4.5, still = false, event = 'jumped' }",
        "{ from = 4, to = 60, event = 'landed' }",
        "{ tick = 7, platform = 0, y = 7 }",
    ] {
        assert_eq!(verdict(expect), [""; 0], "{expect}");
    }
}

#[test]
fn each_check_can_fail_and_says_when_and_how() {
    for (expect, failure) in [
        ("from = 0, to = 9, x = 20", "tick 3, player 0: x is 21.5, expected 20"),
        ("tick = 1, y = [0, 1]", "tick 1, player 0: y is 84, expected 0 to 1"),
        ("tick = 1, alive = false", "tick 1, player 0: alive is true, expected false"),
        ("tick = 1, still = false", "tick 1, player 0: still at [20, 84], expected to move"),
        ("to = 9, event = 'landed'", "tick 9, player 0: no landed event on ticks 1 to 9"),
        ("to = 9, no_event = 'jumped'", "tick 3, player 0: a jumped event, expected none"),
        (
            "tick = 3, grounded = true, state = 'ground'",
            "tick 3, player 0: grounded is false, expected true; state is air, expected ground",
        ),
        (
            "tick = 5, platform = 0, still = true",
            "tick 5, platform 0: moved from [-99, 4] to [-99, 5], expected still",
        ),
    ] {
        assert_eq!(verdict(&format!("{{ {expect} }}")), [failure]);
    }
}

#[test]
fn overlapping_inputs_add_up_and_end() {
    let (_, mut runner) = start(
        "[[player]]
         position = [0, 84]
         input = [
           { from = 1, to = 3, hold = ['right'] },
           { from = 2, to = 4, hold = ['right', 'up'] },
           { from = 6, to = 8, velocity = [0.25, 0] },
           { from = 7, velocity = [1000, 0], hold = ['left'] },
         ]",
    );
    let buttons = [Buttons::RIGHT, Buttons::RIGHT | Buttons::UP, Buttons::NONE];
    let [right, both, none] = buttons.map(Input::from);
    let [slow, fast] = [0.25, 1000.25].map(|x| Input::Velocity(Vec2::new(x, 0.0)));
    for wanted in [right, both, both, both, none, slow, fast, slow, none] {
        runner.step().unwrap();
        assert_eq!(runner.world().input(runner.player_ids()[0]), Ok(wanted), "{}", runner.tick());
    }
}

#[test]
fn an_impulse_is_given_once_even_if_the_tick_is_prepared_twice() {
    let (_, mut runner) = start(
        "tuning = { gravity = 0 }
         player = [{ position = [0, 0], input = [{ from = 1, impulse = [0, -3] }] }]",
    );
    runner.prepare().unwrap();
    runner.step().unwrap();
    runner.step().unwrap();
    assert_eq!(runner.player(0).unwrap().position, Vec2::new(0.0, -6.0));
}

#[test]
fn the_trace_has_exact_numbers_and_null_for_a_platform_to_come() {
    let (_, mut runner) = start(
        "platform = [{ rect = [500, 0, 8, 8], velocity = [-0.0, 1], appear = 2 }]
         [[player]]
         position = [-1000.00390625, 84]
         input = [{ from = 2, hold = ['jump'] }]",
    );
    runner.step().unwrap();
    assert_eq!(
        runner.frame().to_string(),
        r#"{"tick":1,"players":[{"x":-1000.00390625,"y":84,"w":8,"h":16,"vx":0,"vy":0,"alive":true,"grounded":true,"state":"ground"}],"platforms":[null],"crates":[],"events":[]}"#
    );
    runner.step().unwrap();
    let line = runner.frame().to_string();
    let end = r#""platforms":[{"x":500,"y":1}],"crates":[],"events":[{"kind":"jumped","player":0"#;
    assert!(line.contains(end), "{line}");
}

#[test]
fn the_checksum_sees_state_and_not_events() {
    let (_, mut runner) = start("player = [{ position = [0, 80] }, { position = [9, 80] }]");
    while runner.count_events(EventKind::Landed) == 0 {
        runner.step().unwrap();
    }
    let mut frame = runner.frame();
    let checksum = frame.checksum();
    frame.events.clear();
    assert_eq!(frame.checksum(), checksum);
    frame.players.swap(0, 1);
    assert_ne!(frame.checksum(), checksum);
}

#[test]
fn only_those_who_respawn_are_revived_and_near_a_start_that_is_taken() {
    let (_, mut runner) = start(
        "platform = [{ rect = [0, 60, 40, 8], path = [[0, 92]], speed = 8, mode = 'once' }]
         player = [{ position = [16, 84], respawn = true }, { position = [16, 84] }]",
    );
    while runner.count_events(EventKind::Crushed) == 0 {
        runner.step().unwrap();
    }
    runner.prepare().unwrap();
    let [revived, dead] = [0, 1].map(|index| runner.player(index).unwrap());
    assert_eq!((revived.alive, revived.position, dead.alive), (true, Vec2::new(16.0, 68.0), false));
}

#[test]
fn a_respawn_waits_rather_than_cross_a_wall() {
    let (_, mut runner) = start(
        "tiles = { size = [8, 16], origin = [8, 68], rows = '''###\n#.#''' }
         platform = [{ rect = [0, 84, 40, 16], velocity = [0, 1], appear = 1 }]
         player = [{ position = [16, 84], respawn = true }]",
    );
    let mut dead_ticks = 0;
    for _ in 0..30 {
        runner.step().unwrap();
        let player = runner.player(0).unwrap();
        dead_ticks += u32::from(!player.alive);
        assert_eq!(player.position.y, 84.0);
    }
    assert!(dead_ticks > 1 && runner.player(0).unwrap().alive, "dead for {dead_ticks} ticks");
}

#[test]
fn a_checkpoint_goes_back_past_an_appearance_and_forward_again() {
    let (_, mut runner) = start(
        "platform = [{ rect = [500, 0, 8, 8], velocity = [1, 0], appear = 20 }]
         player = [{ position = [0, 84], bot = 3 }]",
    );
    let early = (runner.checkpoint(), runner.frame());
    (0..100).for_each(|_| runner.step().unwrap());
    let late = (runner.checkpoint(), runner.frame());
    for (checkpoint, frame) in [&early, &late, &early] {
        runner.restore(checkpoint);
        assert_eq!(&runner.frame(), frame);
    }
    (0..100).for_each(|_| runner.step().unwrap());
    assert_eq!(runner.frame(), late.1);
}

/// How often, in ticks, a hundred bots press `button`.
fn press_interval(tuning: &Tuning, button: Buttons) -> f64 {
    let presses = (0..100).flat_map(|seed| {
        let bot = Bot::new(seed, tuning);
        let holds = move |tick| bot.buttons(tick).contains(button);
        (1..=3600).filter(move |&tick| holds(tick) && !holds(tick - 1))
    });
    360_000.0 / presses.count() as f64
}

#[test]
fn bots_turn_every_60_ticks_and_jump_every_90() {
    let classic = Tuning::classic();
    assert!((press_interval(&classic, Buttons::LEFT) / 2.0 - 60.0).abs() < 1.0);
    assert!((press_interval(&classic, Buttons::JUMP) - 90.0).abs() < 1.0);
}

#[test]
fn bots_use_the_buttons_that_their_tuning_has_moves_for() {
    for button in [Buttons::UP, Buttons::DOWN, Buttons::DASH, Buttons::GRAB] {
        assert_eq!(press_interval(&Tuning::classic(), button), f64::INFINITY);
        assert!(press_interval(&Tuning::agile(), button) < 400.0);
    }
}
