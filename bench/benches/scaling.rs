//! Awkward worlds at one size and at ten times that, in turns: the median tick, and the ratio.

use std::time::{Duration, Instant};

use surefoot::Error;
use surefoot_bench::{StressCase, StressWorld};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIZES: [usize; 2] = [500, 5_000];
const TURNS: usize = 6;
const TICKS_PER_TURN: usize = 10;

fn main() -> Result<(), Error> {
    println!("{:10}{:>10}{:>10}{:>8}{:>14}", "case", "1×, ms", "10×, ms", "ratio", "to build, ms");
    for &case in StressCase::ALL {
        let small = StressWorld::new(case, SIZES[0])?;
        let start = Instant::now();
        let mut runs = [(small, Vec::new()), (StressWorld::new(case, SIZES[1])?, Vec::new())];
        let build = milliseconds(start.elapsed());
        for _ in 0..TURNS {
            for (world, times) in &mut runs {
                for _ in 0..TICKS_PER_TURN {
                    let start = Instant::now();
                    world.step()?;
                    times.push(start.elapsed());
                }
            }
        }
        let [small, large] = runs.map(|(_, mut times)| {
            times.sort_unstable();
            milliseconds(times[times.len() / 2])
        });
        let name = format!("{case:?}");
        println!("{name:10}{small:10.3}{large:10.3}{:8.1}{build:14.1}", large / small);
    }
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
