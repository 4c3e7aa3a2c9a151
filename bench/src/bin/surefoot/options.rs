//! The flags that `run` and `bench` share.

use surefoot_scene::limits;

const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum EngineKind {
    /// The engine, in SIMD lanes
    Lanes,
    /// The scalar reference: box scenes only, on one thread
    Scalar,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Options {
    /// How many ticks to run [default: the scene's own, or 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=limits::TICKS))]
    pub ticks: Option<u64>,
    /// How many threads to use; the result is the same
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_threads)]
    pub threads: usize,
    /// Which engine to use
    #[arg(long, value_enum, default_value_t = EngineKind::Lanes)]
    pub engine: EngineKind,
    /// Print only one JSON object of figures
    #[arg(long)]
    pub json: bool,
}

impl Options {
    /// The threads that the chosen engine can use.
    pub fn usable_threads(self) -> usize {
        if self.engine == EngineKind::Scalar { 1 } else { self.threads }
    }
}

pub fn parse_threads(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("threads must be from 1 to {MAX_THREADS}"))
}
