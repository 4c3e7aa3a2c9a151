//! Each workload is what it says, and stays busy.

use surefoot::{EventKind, Motion, Outline, Vec2};
use surefoot_bench::{ActivitySampler, Figures, TimedRun, Workload};
use surefoot_scene::{Engine, Error, Runner, Scene};

/// A tenth of the main job.
fn small(workload: Workload) -> Scene {
    workload.scene(2_000, 500).unwrap()
}

/// Ten seconds of `scene`, shown to `observe` tick by tick.
fn sampler(scene: &Scene, mut observe: impl FnMut(&Runner)) -> ActivitySampler {
    let mut runner: Runner = Runner::new(scene).unwrap();
    let mut sampler = ActivitySampler::new(scene, 20);
    for _ in 0..scene.ticks {
        runner.step().unwrap();
        assert_eq!(runner.count_events(EventKind::LeftWorld), 0);
        sampler.observe(&runner);
        observe(&runner);
    }
    sampler
}

fn assert_busy(sampler: &ActivitySampler) {
    assert!(sampler.least().moving >= 0.8 && sampler.least().in_air >= 0.2, "\n{sampler}");
}

fn figures<E: Engine>(scene: &Scene, threads: usize) -> Figures {
    let mut timed_run = TimedRun::<E>::new(scene, threads).unwrap();
    timed_run.run(120, |_, _| Ok::<(), Error>(())).unwrap();
    timed_run.figures()
}

/// Each platform's speed, and whether it goes sideways.
fn paths(scene: &Scene) -> impl Iterator<Item = (f32, bool)> {
    scene.platforms.iter().map(|platform| match (&platform.def.outline, &platform.def.motion) {
        (Outline::Rect(rect), Motion::Path { points, speed, .. }) => {
            assert_eq!(rect.size(), Vec2::new(48.0, 8.0));
            assert_ne!(points[0], rect.position());
            (*speed, points[0].y == rect.y)
        }
        other => panic!("{other:?}"),
    })
}

#[test]
fn standard_is_the_main_job() {
    let scene = Workload::Standard.scene(Workload::PLAYERS, Workload::PLATFORMS).unwrap();
    let tiles = scene.tiles.as_ref().unwrap();
    assert_eq!((tiles.columns, tiles.rows(), tiles.origin), (2048, 512, [-16384., -4096.].into()));
    assert!(paths(&scene).all(|(speed, _)| (0.5..=2.0).contains(&speed)));
    assert_eq!(paths(&scene).filter(|&(_, is_sideways)| is_sideways).count(), 2_500);

    let frame = Runner::<surefoot::World>::new(&scene).unwrap().frame();
    let riders = frame.players.iter().filter(|player| player.riding).count();
    assert_eq!((frame.players.len(), frame.platforms.len()), (20_000, 5_000));
    assert!((5_000..5_200).contains(&riders), "{riders}");
}

#[test]
fn standard_stays_busy() {
    let mut blocked = 0;
    let count = |runner: &Runner| blocked += runner.count_events(EventKind::PlatformBlocked);
    assert_busy(&sampler(&small(Workload::Standard), count));
    assert!(blocked > 0);
}

#[test]
fn riders_ride() {
    let sampler = sampler(&small(Workload::Riders), |_| {});
    assert!(sampler.least().riding >= 0.9 && sampler.least().moving >= 0.9, "\n{sampler}");
}

#[test]
fn the_crowd_keeps_to_its_square_among_300_platforms() {
    let scene = small(Workload::Crowd);
    let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
    let sampler = sampler(&scene, |runner| {
        for player in runner.frame().players {
            let (start, end) = (player.position, player.position + player.size);
            low = [low[0].min(start.x), low[1].min(start.y)];
            high = [high[0].max(end.x), high[1].max(end.y)];
        }
    });
    assert_busy(&sampler);
    assert!(high[0] - low[0] <= 1024.0 && high[1] - low[1] <= 1024.0, "{low:?} to {high:?}");

    let platforms = Runner::<surefoot::World>::new(&scene).unwrap().frame().platforms;
    let is_among =
        |at: &Vec2| (low[0]..high[0]).contains(&at.x) && (low[1]..high[1]).contains(&at.y);
    assert_eq!(platforms.into_iter().flatten().filter(is_among).count(), 300);
}

#[test]
fn dense_rooms_stay_busy() {
    let sampler = sampler(&small(Workload::Dense), |_| {});
    assert!(sampler.least().moving >= 0.6 && sampler.least().in_air >= 0.2, "\n{sampler}");
    assert!(sampler.least().riding > 0.0, "\n{sampler}");
}

#[test]
fn crush_kills_a_hundredth_every_second() {
    let mut crushed = [0; 10];
    assert_busy(&sampler(&small(Workload::Crush), |runner| {
        crushed[(runner.tick() as usize - 1) / 60] += runner.count_events(EventKind::Crushed);
    }));
    assert!(crushed.iter().all(|&count| count >= 20), "{crushed:?}");
}

#[test]
fn heroes_in_the_game_meet_enemies_coins_and_spikes() {
    let (scene, mut counts) = (small(Workload::Game), [0; 3]);
    assert_eq!(scene.players.iter().filter(|player| player.senses != 0).count(), 200);
    assert_busy(&sampler(&scene, |runner| {
        let kinds = [EventKind::Touched, EventKind::Entered, EventKind::Killed];
        counts.iter_mut().zip(kinds).for_each(|(count, kind)| *count += runner.count_events(kind));
    }));
    assert!(counts[0] > 1000 && counts[1] > 500 && (20..1000).contains(&counts[2]), "{counts:?}");
}

#[test]
fn fast_is_fast() {
    let scene = small(Workload::Fast);
    let runs = scene.players.iter().map(|player| player.tuning.as_ref().unwrap().run_speed);
    assert!(paths(&scene).map(|path| path.0).chain(runs).all(|it| (20.0..=60.0).contains(&it)));
    assert_busy(&sampler(&scene, |_| {}));
}

#[test]
fn slopes_are_stood_on() {
    let sampler = sampler(&small(Workload::Slopes), |_| {});
    assert_busy(&sampler);
    assert!(sampler.least().on_slopes >= 0.15, "\n{sampler}");
}

#[test]
fn moves_use_every_state() {
    let scene = small(Workload::Moves);
    assert_eq!(scene.crates.len(), 200);
    let sampler = sampler(&scene, |runner| {
        let players = runner.frame().players;
        let plain = players.iter().filter(|it| matches!(it.state.name(), "ground" | "air")).count();
        assert!(runner.tick() < 10 || plain <= 1_600, "{plain} on tick {}", runner.tick());
    });
    assert_busy(&sampler);
    assert!(sampler.least().states.values().all(|&share| share > 0.0), "{:?}", sampler.least());
}

#[test]
fn every_size_builds() {
    for &workload in Workload::ALL {
        for (players, platforms) in [(0, 0), (1, 0), (1, 10), (0, 7), (900, 1), (3, 301), (77, 999)]
        {
            let scene = workload.scene(players, platforms).unwrap();
            assert_eq!((scene.players.len(), scene.platforms.len()), (players, platforms));
            assert_eq!(scene.check(), Ok(()), "{workload} at {players} × {platforms}");
        }
    }
}

#[test]
fn nothing_starts_inside_anything_at_full_size() {
    for (seed, &workload) in (0..).zip(Workload::ALL) {
        for seed in [Workload::SEED, 100 + seed] {
            let scene = workload.seeded_scene(Workload::PLAYERS, Workload::PLATFORMS, seed);
            assert_eq!(scene.unwrap().check(), Ok(()), "{workload} from seed {seed}");
        }
    }
}

#[test]
fn larger_ones_keep_the_density_and_grow_toward_a_square() {
    let scene = Workload::Standard.scene(400_000, 100_000).unwrap();
    let tiles = scene.tiles.unwrap();
    assert!((tiles.cells.len() as f64 / (20.0 * 2048.0 * 512.0) - 1.0).abs() < 0.01);
    assert!(tiles.columns.abs_diff(tiles.rows()) <= 8);
    assert_eq!(scene.config.subpixel_bits, 7);
}

#[test]
fn the_seed_alone_decides_the_scene() {
    let scene = |seed| Workload::Standard.seeded_scene(200, 50, seed).unwrap();
    assert_eq!(scene(5), scene(5));
    assert_ne!(scene(5), scene(6));
}

#[test]
fn saved_threaded_and_scalar_runs_end_alike() {
    for &workload in Workload::ALL {
        let scene = workload.scene(600, 150).unwrap();
        assert!(Scene::from_toml(&scene.to_toml()).unwrap() == scene, "{workload}");
        let outcome = |figures: Figures| (figures.checksum, figures.crushed, figures.riding);
        let lanes = outcome(figures::<surefoot::World>(&scene, 1));
        assert_eq!(outcome(figures::<surefoot::World>(&scene, 2)), lanes, "{workload}");
        if workload.is_boxes_only() {
            assert_eq!(
                outcome(figures::<surefoot_reference::World>(&scene, 1)),
                lanes,
                "{workload}"
            );
        }
    }
}
