//! What an import took from a level, and what it left.

use std::collections::{HashMap, HashSet};
use std::fmt;

/// What an import did, for people to read. It prints as one line for each entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What is in the scene.
    pub picked: Vec<String>,
    /// What is not.
    pub skipped: Vec<String>,
    /// Guesses, each with its reason and the flag that reverses it, and what could not be read.
    pub notes: Vec<String>,
}

impl Report {
    pub(super) fn pick(&mut self, line: String) {
        self.picked.push(escape(&line));
    }

    pub(super) fn skip(&mut self, line: String) {
        self.skipped.push(escape(&line));
    }

    pub(super) fn note(&mut self, line: String) {
        self.notes.push(escape(&line));
    }
}

/// A name in a level may hold a line break, or a terminal's escape code.
fn escape(line: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    line.chars().map(spell).collect()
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

/// Notes that many things may share. Each is given once, for the first thing, with a count of the
/// others.
#[derive(Default)]
pub(super) struct SharedNotes {
    /// By note: its place in the order, its first subject, and how many it has.
    notes: HashMap<String, (usize, String, usize)>,
}

impl SharedNotes {
    pub fn add(&mut self, subject: impl FnOnce() -> String, note: String) {
        let order = self.notes.len();
        self.notes.entry(note).or_insert_with(|| (order, subject(), 0)).2 += 1;
    }

    pub fn finish(self, report: &mut Report) {
        let mut notes: Vec<_> = self.notes.into_iter().collect();
        notes.sort_by_key(|(_, (order, ..))| *order);
        for (note, (_, subject, count)) in notes {
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            report.note(format!("{subject}{others}: {note}"));
        }
    }
}

/// Names in backticks, with commas between and without repeats.
pub(super) fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut seen = HashSet::new();
    let fresh = names.into_iter().filter(|name| seen.insert(name.clone()));
    fresh.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
