//! The host owns the threads, and no result depends on them.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use surefoot::{Cast, Error, Event, Filter, Jobs, Snapshot, Vec2, World};
use surefoot_games::{Game, edit, play, steer};

/// Enough for three jobs, and a last share that is not full.
const CROWD: u32 = 3100;

const _: () = {
    const fn shared<T: Send + Sync>() {}
    shared::<World>();
    shared::<Snapshot>();
    shared::<Error>();
};

/// The checksum and the events of each of a few ticks.
fn history(world: &World, step: impl Fn(&mut World)) -> Vec<(u64, Vec<Event>)> {
    let mut world = world.clone();
    let tick = |_| {
        edit(&mut world);
        steer(&mut world);
        step(&mut world);
        (world.checksum(), world.events().to_vec())
    };
    (0..12).map(tick).collect()
}

/// A job system: how many threads it claims, and its parallel-for.
struct Pool<F>(usize, F);

type Job<'a> = &'a (dyn Fn(usize) + Sync);

impl<F: Fn(usize, Job)> Jobs for Pool<F> {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, count: usize, job: Job) {
        self.1(count, job);
    }
}

#[test]
fn a_hand_made_job_system_gives_the_same_ticks() {
    for game in [Game::Boxes, Game::Crates] {
        let (world, used) = (game.world(CROWD), Mutex::new(HashSet::<ThreadId>::new()));
        let alone = history(&world, World::step);
        let on_threads = |count, job: Job| {
            thread::scope(|scope| {
                let spawn = |index| scope.spawn(move || job(index)).thread().id();
                used.lock().unwrap().extend((0..count).map(spawn));
            });
        };
        let backwards = |count, job: Job| (0..count).rev().for_each(job);
        let pools: [&dyn Jobs; 3] =
            [&Pool(2, on_threads), &Pool(usize::MAX, on_threads), &Pool(3, backwards)];
        for (index, pool) in pools.into_iter().enumerate() {
            assert!(history(&world, |world| world.step_on(pool)) == alone, "{game:?}, {index}");
        }
        assert!(used.lock().unwrap().len() > 1);
    }
}

#[test]
fn a_job_system_that_drops_its_jobs_still_gets_whole_ticks() {
    let (world, idle) = (Game::Boxes.world(CROWD), Pool(4, |_, _: Job| {}));
    assert!(history(&world, |world| world.step_on(&idle)) == history(&world, World::step));
}

#[test]
fn small_worlds_and_single_threads_never_call_the_job_system() {
    let is_called = |players, threads| {
        let called = std::cell::Cell::new(false);
        let mut world = Game::Crates.world(players);
        world.step_on(&Pool(threads, |_, _: Job| called.set(true)));
        called.get()
    };
    let cases = [(0, 8), (2000, 8), (2040, 8), (CROWD, 0), (CROWD, 1), (2048, 2)];
    let found = cases.map(|(players, threads)| is_called(players, threads));
    assert_eq!(found, [false, false, false, false, false, true]);
}

#[cfg(feature = "rayon")]
#[test]
fn rayon_uses_the_pool_that_the_host_installs() {
    use surefoot::Rayon;
    let world = Game::Crates.world(CROWD);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(3).thread_name(|_| "host's".into());
    let in_pool = builder.build().unwrap().install(|| {
        assert_eq!(Rayon.threads(), 3);
        Rayon.run(50, &|_| assert_eq!(thread::current().name(), Some("host's")));
        history(&world, |world| world.step_on(&Rayon))
    });
    assert!(in_pool == history(&world, World::step));
}

#[test]
fn many_worlds_run_side_by_side() {
    // Clones share their terrain until each edits it.
    let start = Game::Crates.world(30);
    let game = |skipped: u32| {
        let mut world = start.clone();
        (0..skipped).for_each(|_| world.step());
        (0..60).for_each(|_| play(&mut world));
        world.checksum()
    };
    let numbers: [u32; 16] = std::array::from_fn(|index| index as u32);
    let together = thread::scope(|scope| {
        numbers.map(|number| scope.spawn(move || game(number))).map(|game| game.join().unwrap())
    });
    assert_eq!(together, numbers.map(game));
    assert_eq!(HashSet::from(together).len(), numbers.len());
}

#[test]
fn many_threads_read_one_world() {
    let world = Game::Capsules.world(50);
    let read = || {
        let down = |from: Vec2| world.cast(&Cast::ray(from, [3.0, 500.0]), &Filter::default());
        (world.checksum(), world.players().map(|player| down(player.position)).collect::<Vec<_>>())
    };
    let all =
        thread::scope(|scope| [(); 4].map(|()| scope.spawn(read)).map(|it| it.join().unwrap()));
    assert!(all.iter().all(|one| *one == read()));
    assert!(all[0].1.iter().all(|hit| matches!(hit, Ok(Some(_)))));
}
