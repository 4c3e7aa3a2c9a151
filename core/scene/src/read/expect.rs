//! `[[expect]]`.

use surefoot::{EventKind, Side, State};

use super::value::Value;
use super::{span, tick};
use crate::{Check, Error, EventFilter, Expectation, Quantity, Subject};

const WHEN: &[&str] = &["tick", "from", "to"];
const SUBJECTS: &[&str] = &["player", "platform", "crate"];
pub(super) const KEYS: &[&[&str]] = &[WHEN, SUBJECTS, CHECKS, FILTERS];
const FILTERS: &[&str] = &["side", "speed", "tile", "other_player"];
const CHECKS: &[&str] = &[
    "x", "y", "w", "h", "vx", "vy", "angle", "alive", "grounded", "state", "still", "event",
    "no_event",
];

/// An expectation that may name no tick.
pub(super) struct Entry {
    span: Option<(u64, u64)>,
    subject: Subject,
    checks: Vec<Check>,
    events: EventFilter,
}

impl Entry {
    pub fn last_tick(&self) -> Option<u64> {
        self.span.map(|(_, to)| to)
    }

    /// One that names no tick is about the end of the run; or, if all that it checks is events,
    /// about the whole of it.
    pub fn within(self, ticks: u64) -> Expectation {
        let is_event = |check: &Check| matches!(check, Check::Event(_) | Check::NoEvent(_));
        let start = if self.checks.iter().all(is_event) { 0 } else { ticks };
        let (from, to) = self.span.unwrap_or((start, ticks));
        Expectation { events: self.events, ..Expectation::new(from, to, self.subject, self.checks) }
    }
}

pub(super) fn expectation(value: Value<'_>) -> Result<Entry, Error> {
    let table = value.table(KEYS)?;
    table.at_most_one_of(&["tick", "from"])?;
    table.at_most_one_of(&["tick", "to"])?;
    let span = table.get("tick", tick)?.map(|tick| (tick, tick)).or(span(table)?);

    table.at_most_one_of(SUBJECTS)?;
    let index = |value: Value<'_>| value.count().map(|index| index as usize);
    let mut subject = Subject::Player(0);
    for kind in [Subject::Player, Subject::Platform, Subject::Crate] {
        table.set(kind(0).key(), &mut subject, |value| index(value).map(kind))?;
    }

    let mut checks = Vec::new();
    for &quantity in Quantity::ALL {
        checks.extend(table.get(quantity.key(), |value| within(value, quantity))?);
    }
    checks.extend(table.get("alive", Value::flag)?.map(Check::Alive));
    checks.extend(table.get("grounded", Value::flag)?.map(Check::Grounded));
    checks.extend(table.get("state", state)?.map(Check::State));
    checks.extend(table.get("still", Value::flag)?.map(Check::Still));
    checks.extend(table.get("event", event)?.map(Check::Event));
    checks.extend(table.get("no_event", event)?.map(Check::NoEvent));
    let events = EventFilter {
        side: table.get("side", |value| value.choice(Side::ALL.map(|it| (it.name(), it))))?,
        speed: table.get("speed", range)?,
        tile: table.get("tile", |value| value.tuple("a tile [column, row]", Value::count))?,
        other_player: table.get("other_player", index)?,
    };
    Ok(Entry { span, subject, checks, events })
}

fn within(value: Value<'_>, quantity: Quantity) -> Result<Check, Error> {
    range(value).map(|[low, high]| Check::Within(quantity, low, high))
}

fn range(value: Value<'_>) -> Result<[f64; 2], Error> {
    if !value.is_list() {
        return Ok([value.bound()?; 2]);
    }
    value.tuple("a number, or a range [low, high]", Value::bound)
}

fn state(value: Value<'_>) -> Result<State, Error> {
    value.choice(State::ALL.iter().map(|&state| (state.name(), state)))
}

fn event(value: Value<'_>) -> Result<EventKind, Error> {
    value.choice(EventKind::ALL.iter().map(|&kind| (kind.name(), kind)))
}
