//! What an import took from a level, and what it left.

use std::fmt;

/// What an import did, for people to read. It prints as one line for each entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What is in the scene.
    pub picked: Vec<String>,
    /// What is not.
    pub skipped: Vec<String>,
    /// Decisions that the level did not settle.
    pub notes: Vec<String>,
}

impl Report {
    pub(super) fn pick(&mut self, line: String) {
        self.picked.push(line);
    }

    pub(super) fn skip(&mut self, line: String) {
        self.skipped.push(line);
    }

    pub(super) fn note(&mut self, line: String) {
        self.notes.push(line);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [("picked", &self.picked), ("skipped", &self.skipped), ("note", &self.notes)];
        for (heading, lines) in parts {
            lines.iter().try_for_each(|line| writeln!(f, "{heading:<8}{line}"))?;
        }
        Ok(())
    }
}

/// Names in backticks, with commas between and without repeats.
pub(super) fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut seen = std::collections::HashSet::new();
    let fresh = names.into_iter().filter(|name| seen.insert(name.clone()));
    fresh.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
