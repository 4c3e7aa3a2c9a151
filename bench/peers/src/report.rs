//! The outcomes, as a table or as JSON.

use std::fmt;

use serde::Serialize;
use surefoot_scene::Scene;

use crate::audit::{Faults, Shares};
use crate::comparison::{self, Outcome};

pub struct Report {
    setting: Setting,
    /// surefoot's is the first.
    outcomes: Vec<Outcome>,
}

#[derive(Serialize)]
struct Setting {
    workload: String,
    players: usize,
    platforms: usize,
    ticks: u64,
    ticks_per_reading: usize,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    ratio: f64,
    #[serde(flatten)]
    setting: &'a Setting,
}

impl Report {
    pub fn new(workload: &str, scene: &Scene, ticks: u64, outcomes: Vec<Outcome>) -> Self {
        let setting = Setting {
            workload: workload.to_owned(),
            players: scene.players.len(),
            platforms: scene.platforms.len(),
            ticks,
            ticks_per_reading: comparison::ticks_per_reading(scene),
        };
        Self { setting, outcomes }
    }

    pub fn json_lines(&self) -> String {
        let json = |line| serde_json::to_string(&line).expect("a line is plain data") + "\n";
        self.lines().map(json).collect()
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.outcomes.iter().map(|outcome| {
            let ratio = outcome.median_ms / self.outcomes[0].median_ms;
            Line { outcome, ratio, setting: &self.setting }
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Setting { workload, players, platforms, ticks, .. } = &self.setting;
        write!(f, "{workload}: players {players}, platforms {platforms}, ticks {ticks}, ")?;
        writeln!(f, "{}\n", surefoot::BACKEND)?;
        write!(f, "engine    threads   median ms     ratio   ")?;
        writeln!(f, "inside  stalled  outside     dead   moving  in air  riding")?;
        let digits = if self.outcomes[0].median_ms < 0.1 { 5 } else { 3 };
        for Line { outcome, ratio, .. } in self.lines() {
            let Outcome { engine, threads, median_ms, faults, shares, .. } = *outcome;
            let Faults { inside, stalled, outside, dead } = faults;
            let Shares { moving, in_air, riding } = shares;
            let [moving, in_air, riding] = [moving, in_air, riding].map(|share| 100.0 * share);
            write!(f, "{engine:<10}{threads:>7}{median_ms:>12.digits$}{ratio:>9.2}×")?;
            write!(f, "{inside:>9}{stalled:>9}{outside:>9}{dead:>9}")?;
            writeln!(f, "{moving:>8.0}%{in_air:>7.0}%{riding:>7.0}%")?;
        }
        Ok(())
    }
}
