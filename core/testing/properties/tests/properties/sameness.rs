//! Two ways to run a world give the same bits.

use surefoot::{Jobs, Rayon, Vec2};
use surefoot_properties::generate::{Kind, scene, unit};
use surefoot_properties::{sameness, seeded, try_scene};

use crate::for_worlds;

#[test]
fn lanes_equal_the_scalar_reference() {
    for_worlds(Kind::Boxes, 1000, sameness::matches_the_reference);
}

#[test]
fn lanes_equal_the_solver() {
    for kind in [Kind::Boxes, Kind::Shapes, Kind::Moves, Kind::Crates] {
        for_worlds(kind, 250, sameness::lanes_as_the_solver);
    }
    for kind in [Kind::Groups, Kind::Solids] {
        for_worlds(kind, 100, sameness::lanes_as_the_solver);
    }
}

/// A capsule stops at a low slot, and its head meets something else on the way there.
#[test]
fn lanes_and_the_solver_name_the_same_bump() {
    for seed in [1_100_188, 3_031_410] {
        sameness::lanes_as_the_solver(&crate::world(Kind::Solids, seed)).unwrap();
    }
}

#[test]
fn cell_sizes_agree() {
    seeded(200, |dice| {
        let kind = dice.pick(&[Kind::Boxes, Kind::Shapes, Kind::Crates, Kind::Solids]);
        let cell_size = dice.pick(&[8.0, 24.0, 64.0, 1000.0]);
        try_scene(scene(dice, kind), |scene| sameness::any_cell_size(scene, cell_size))
    });
}

/// A pool of so many threads.
struct Pool(rayon::ThreadPool);

impl Jobs for Pool {
    fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.install(|| Rayon.run(count, job));
    }
}

#[test]
fn one_two_and_seven_threads_agree() {
    for threads in [2, 7] {
        let pool = Pool(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        seeded(6, |dice| {
            let kind = dice.pick(&[Kind::Boxes, Kind::Shapes, Kind::Crates]);
            let crowd = 4200 + dice.count(7);
            let mut scene = scene(dice, kind);
            scene.ticks = 10;
            try_scene(scene, |scene| sameness::any_threads(scene, crowd, &pool))
        });
    }
}

#[test]
fn a_player_moves_alone_as_in_a_crowd() {
    for kind in [Kind::Boxes, Kind::Shapes, Kind::Moves] {
        for_worlds(kind, 50, sameness::alone_as_in_a_crowd);
    }
}

#[test]
fn eight_copies_move_as_one() {
    for kind in [Kind::Boxes, Kind::Shapes, Kind::Moves] {
        for_worlds(kind, 300, sameness::eight_as_one);
    }
}

#[test]
fn far_from_the_origin_is_as_near_it() {
    seeded(300, |dice| {
        let kind = dice.pick(&[Kind::Boxes, Kind::Shapes, Kind::Crates, Kind::Solids]);
        let scene = scene(dice, kind);
        let far = scene.config.range() - 4000.0;
        let offset =
            [(); 2].map(|()| (far + dice.length(256.0, unit(&scene.config))) * dice.sign());
        try_scene(scene, |scene| sameness::anywhere(scene, Vec2::from(offset)))
    });
}
