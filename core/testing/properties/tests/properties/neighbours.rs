//! Queries that take players.

use surefoot::Jobs;
use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::neighbours::finds_every_player;
use surefoot_properties::queries::compare_with_a_player;
use surefoot_properties::seeded;

/// A thread for each job.
struct Threads;

impl Jobs for Threads {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| {
            (0..count).for_each(|index| _ = scope.spawn(move || job(index)))
        });
    }
}

#[test]
fn indexed_queries_equal_brute_force() {
    seeded(40, |dice| finds_every_player(&scene(dice, Kind::Crates), dice, &Threads));
}

#[test]
fn casts_at_a_player_and_distances_to_it_match_the_oracle() {
    seeded(10_000, compare_with_a_player);
}
