//! Where a step goes: the median time of each phase. An argument names the workload, `standard` by
//! default.

use std::error::Error;
use std::time::{Duration, Instant};

use surefoot::World;
use surefoot_bench::Workload;
use surefoot_scene::Runner;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TICKS: usize = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let name = name.as_deref().unwrap_or("standard");
    let workload = Workload::from_name(name).ok_or(format!("no workload is called {name:?}"))?;
    let scene = workload.scene(Workload::PLAYERS, Workload::PLATFORMS)?;
    let mut runner: Runner<World> = Runner::new(&scene)?;

    let mut phases: Vec<(&str, Vec<Duration>)> = Vec::new();
    let (mut world, mut before) = (World::default(), runner.world().snapshot());
    for _ in 0..TICKS {
        // The runner takes its own steps, so each is timed on a copy of its world.
        runner.prepare()?;
        runner.world().save(&mut before);
        runner.step()?;
        world.restore(&before);
        let (mut next, mut start) = (0, Instant::now());
        world.step_in_phases(&mut |name| {
            if next == phases.len() {
                phases.push((name, Vec::with_capacity(TICKS)));
            }
            phases[next].1.push(start.elapsed());
            (next, start) = (next + 1, Instant::now());
        });
    }
    for (name, mut times) in phases {
        times.sort_unstable();
        println!("{name:<20}{:>8.0} µs", times[TICKS / 2].as_secs_f64() * 1e6);
    }
    Ok(())
}
