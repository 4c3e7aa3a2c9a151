//! The peers play the same game as surefoot, and the audit finds what is wrong.

use surefoot::{Shape, Vec2};
use surefoot_bench::Workload;
use surefoot_scene::Scene;

use crate::audit::{Auditor, Faults, Figure, TickState};
use crate::comparison::{Comparison, timed_engines};
use crate::tick_inputs::InputRecorder;

/// Runs a scene of one player, who must stay within `tolerance` px of surefoot's on every tick in
/// every engine, and end at `end`.
#[track_caller]
fn assert_alike(text: &str, tolerance: f32, end: [f32; 2]) {
    let scene = Scene::from_toml(text).unwrap();
    let mut recorder = InputRecorder::new(&scene).unwrap();
    let mut all = timed_engines(&scene, 1).unwrap();
    for tick in 1..=scene.ticks {
        let tick_input = recorder.next_tick_input().unwrap();
        let ours = recorder.runner().player(0).unwrap().position;
        let expected = if tick == scene.ticks { end.into() } else { ours };
        for timed_engine in &mut all {
            timed_engine.tick(&tick_input).unwrap();
            let (name, place) = (timed_engine.name(), timed_engine.figures()[0].unwrap().position);
            let error = (place.x - expected.x).hypot(place.y - expected.y);
            assert!(error <= tolerance, "{name} on tick {tick}: {place:?}, not {expected:?}");
        }
    }
}

#[test]
fn all_run_and_jump_to_a_wall() {
    let scene = r#"
        ticks = 100
        solid = [{ rect = [-50, 100, 400, 16] }, { rect = [128, 0, 16, 100] }]
        [[player]]
        position = [0, 84]
        input = [{ from = 1, to = 100, hold = ["right"] }, { from = 10, hold = ["jump"] }]"#;
    assert_alike(scene, 1.0, [120.0, 84.0]);
}

#[test]
fn all_step_over_a_bump_either_way() {
    for (button, end) in [("left", -90.0), ("right", 90.0)] {
        let scene = format!(
            r#"
            ticks = 60
            solid = [{{ rect = [-200, 100, 400, 16] }}, {{ rect = [40, 98, 12, 2] }}, {{ rect = [-44, 98, 12, 2] }}]
            player = [{{ position = [0, 84], input = [{{ from = 1, to = 60, hold = ["{button}"] }}] }}]"#
        );
        assert_alike(&scene, 3.0, [end, 84.0]);
    }
}

#[test]
fn all_ride_and_land_where_they_jumped() {
    for [x, y] in [[1.0, 0.0], [-2.0, 0.0], [0.0, -1.5], [0.0, 1.0], [1.0, -1.0]] {
        let scene = format!(
            r#"
            ticks = 100
            platform = [{{ rect = [0, 100, 48, 8], velocity = [{x}, {y}] }}]
            player = [{{ position = [20, 84], input = [{{ from = 30, hold = ["jump"] }}] }}]"#
        );
        assert_alike(&scene, 2.5, [20.0 + 100.0 * x, 84.0 + 100.0 * y]);
    }
}

#[test]
fn all_are_pushed_by_a_platform_that_appears_later() {
    let scene = r#"
        ticks = 60
        solid = [{ rect = [-50, 100, 400, 16] }]
        platform = [{ rect = [-20, 60, 16, 40], velocity = [1, 0], appear = 11 }]
        player = [{ position = [0, 84] }]"#;
    assert_alike(scene, 1.0, [46.0, 84.0]);
}

#[test]
fn all_jump_up_through_one_way_tiles() {
    let scene = r#"
        ticks = 60
        tiles = { size = 16, rows = "---\n...\n###" }
        player = [{ position = [20, 16], input = [{ from = 5, hold = ["jump"] }] }]"#;
    // surefoot snaps the last 2 px of a fall, and the peers fall them.
    assert_alike(scene, 2.5, [20.0, -16.0]);
}

#[test]
fn all_walk_over_a_hill() {
    let scene = r#"
        ticks = 120
        solid = [{ rect = [-50, 100, 400, 16] }, { polygon = [[20, 100], [84, 84], [148, 100]] }]
        [[player]]
        position = [0, 84]
        shape = "capsule"
        input = [{ from = 1, to = 120, hold = ["right"] }]"#;
    // Rapier slides along a slope, and so loses a little speed uphill.
    assert_alike(scene, 6.0, [180.0, 84.0]);
}

#[test]
fn all_are_as_busy_as_surefoot_on_the_workloads() {
    for workload in [Workload::Standard, Workload::Riders, Workload::Slopes] {
        let scene = workload.scene(400, 100).unwrap();
        let outcomes = Comparison::new(&scene, 2).unwrap().run(130, |_| {}).unwrap();
        assert_eq!(outcomes.len(), 3 + usize::from(workload.is_boxes_only()));
        let ours = outcomes[0].shares;
        assert_eq!((outcomes[0].faults.inside, outcomes[0].faults.stalled), (0, 0), "{workload}");
        for outcome in &outcomes {
            let shares = outcome.shares;
            let gaps = [
                shares.moving - ours.moving,
                shares.in_air - ours.in_air,
                shares.riding - ours.riding,
            ];
            assert!(
                gaps.iter().all(|gap| gap.abs() < 0.04),
                "{workload}: {outcome:?}, not {ours:?}"
            );
        }
    }
}

#[test]
fn moves_are_refused() {
    let error = Comparison::new(&Workload::Moves.scene(10, 2).unwrap(), 1).err().unwrap();
    assert_eq!(error.key(), "tuning");
}

#[test]
fn the_audit_finds_each_fault() {
    let scene = r#"
        solid = [{ rect = [0, 100, 200, 16] }, { rect = [100, 0, 16, 100] }]
        player = [{ position = [0, 84], input = [{ from = 1, to = 9, hold = ["right"] }] }]"#;
    let scene = Scene::from_toml(scene).unwrap();
    let mut recorder = InputRecorder::new(&scene).unwrap();
    let moments =
        (0..2).map(|_| recorder.next_tick_input().map(|_| TickState::of(&recorder)).unwrap());
    let auditor = Auditor::new(&scene, moments.collect());
    let judge =
        |shape, places: [[f32; 2]; 2]| {
            let (size, grounded, riding) = (Vec2::new(8.0, 16.0), true, false);
            auditor.faults(&places.map(|at| {
                vec![Some(Figure { position: at.into(), size, shape, grounded, riding })]
            }))
        };

    let none = Faults::default();
    assert_eq!(judge(Shape::Box, [[10.0, 84.0], [11.5, 84.0]]), none);
    assert_eq!(judge(Shape::Box, [[92.0, 84.0]; 2]), none, "a wall is no stall");
    assert_eq!(judge(Shape::Box, [[10.0, 84.0]; 2]), Faults { stalled: 1, ..none });
    assert_eq!(judge(Shape::Box, [[10.0, 117.0]; 2]), Faults { outside: 1, ..none });
    assert_eq!(judge(Shape::Capsule, [[104.0, 40.0]; 2]), Faults { inside: 1, ..none });
    // A corner of the box is in the wall's; the capsule's round end is clear of it.
    let over_the_corner = [[90.0, -15.0], [93.0, -15.0]];
    assert_eq!(judge(Shape::Box, over_the_corner), Faults { inside: 1, ..none });
    assert_eq!(judge(Shape::Capsule, over_the_corner), none);
    assert_eq!(auditor.faults(&[vec![None], vec![None]]), Faults { dead: 1, ..none });
}
