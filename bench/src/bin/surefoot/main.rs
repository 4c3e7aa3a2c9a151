//! The `surefoot` command. Each subcommand is a module with an `Args` and an `execute`.

mod bench;
#[cfg(all(target_arch = "x86_64", target_feature = "avx2"))]
mod cpu;
mod import;
mod options;
mod output;
mod render;
mod run;

use std::process::ExitCode;

use clap::Parser;

use output::Stop;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs and times scenes of the surefoot movement engine.
#[derive(Parser)]
#[command(
    name = "surefoot",
    version,
    after_help = "Exit status: 0, or 1 for a failed expectation, or 2 for bad input."
)]
enum Command {
    Run(run::Args),
    Bench(bench::Args),
    Import(import::Args),
    Render(render::Args),
}

fn main() -> ExitCode {
    #[cfg(all(target_arch = "x86_64", target_feature = "avx2"))]
    cpu::require_avx2();
    execute()
}

/// Out of line, so that none of its vector instructions can move ahead of the check on the CPU.
#[inline(never)]
fn execute() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(args) => run::execute(&args),
        Command::Bench(args) => bench::execute(&args),
        Command::Import(args) => import::execute(&args),
        Command::Render(args) => render::execute(&args),
    };
    result.map_or_else(Stop::report, |()| ExitCode::SUCCESS)
}
