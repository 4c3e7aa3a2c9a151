//! Checks a scene's expectations against a run.

use std::collections::HashMap;
use std::fmt;

use surefoot::{EventKind, ObstacleKind, Vec2};

use super::frame::exact;
use super::{Engine, EventFrame, PlayerFrame, Runner};
use crate::{Check, Error, EventFilter, Expectation, Quantity, Scene, Subject};

/// Checks a scene's expectations. Show it the run at tick 0 and after every tick.
#[derive(Clone, Debug)]
pub struct Judge {
    /// Those not begun, the next one last.
    waiting: Vec<Watch>,
    open: Vec<Watch>,
    passed: usize,
    failures: Vec<Failure>,
}

/// An expectation that did not hold, on the first tick where it did not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// Its index in [`Scene::expectations`].
    pub expectation: usize,
    /// When it failed.
    pub tick: u64,
    /// What it is about.
    pub subject: Subject,
    /// What was found and what was expected, for each check that failed.
    pub cause: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, {}: {}", self.tick, self.subject, self.cause)
    }
}

impl Judge {
    /// Refuses an expectation about a thing, a field or a tick that the scene does not have.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let mut waiting = Vec::with_capacity(scene.expectations.len());
        for (index, expectation) in scene.expectations.iter().enumerate() {
            check(expectation, scene).map_err(|e| e.under(format_args!("expect[{index}]")))?;
            waiting.push(Watch {
                index,
                expectation: expectation.clone(),
                previous: None,
                near_miss: None,
            });
        }
        waiting.sort_by_key(|watch| std::cmp::Reverse((watch.expectation.from, watch.index)));
        Ok(Self { waiting, open: Vec::new(), passed: 0, failures: Vec::new() })
    }

    /// Checks all that is expected of the runner's present tick.
    pub fn observe<E: Engine>(&mut self, runner: &Runner<E>) {
        let tick = runner.tick();
        // A watch opens a tick early, for `still` to have a place to compare with.
        while let Some(watch) = self.waiting.pop_if(|watch| watch.expectation.from <= tick + 1) {
            self.open.push(watch);
        }
        if self.open.is_empty() {
            return;
        }

        let mut events = Events::new();
        for event in runner.events() {
            happened(event).into_iter().for_each(|key| events.entry(key).or_default().push(event));
        }
        self.open.retain_mut(|watch| {
            let Expectation { to, subject, .. } = watch.expectation;
            let angle = if let Subject::Platform(index) = subject {
                runner.platform_angle(index)
            } else {
                0.0
            };
            let faults = watch.faults(tick, (subject_frame(runner, subject), angle), &events);
            if !faults.is_empty() {
                let cause = faults.join("; ");
                self.failures.push(Failure { expectation: watch.index, tick, subject, cause });
                return false;
            }
            self.passed += usize::from(tick >= to);
            tick < to
        });
    }

    /// The expectations that have failed, in the order that they did.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// How many have held to their last tick.
    pub fn passed(&self) -> usize {
        self.passed
    }

    /// How many are about ticks still to come.
    pub fn undecided(&self) -> usize {
        self.waiting.len() + self.open.len()
    }
}

type Events = HashMap<(Subject, EventKind), Vec<EventFrame>>;

#[derive(Clone, Debug)]
struct Watch {
    index: usize,
    /// An `Event` check is taken out when its event comes.
    expectation: Expectation,
    previous: Option<Vec2>,
    /// The last event of the wanted kind that the filter did not take, and its tick.
    near_miss: Option<(u64, EventFrame)>,
}

impl Watch {
    fn faults(
        &mut self,
        tick: u64,
        (subject_frame, angle): (Option<PlayerFrame>, f32),
        events: &Events,
    ) -> Vec<String> {
        let previous = std::mem::replace(
            &mut self.previous,
            subject_frame.map(|subject_frame| subject_frame.position),
        );
        let Expectation { from, to, subject, ref mut checks, events: filter } = self.expectation;
        if tick < from {
            return Vec::new();
        }
        let Some(subject_frame) = subject_frame else {
            return vec!["it is not in the world".to_owned()];
        };

        let of_kind = |kind| events.get(&(subject, kind)).into_iter().flatten();
        let happened = |kind| of_kind(kind).any(|event| takes(&filter, event));
        checks.retain(|check| !matches!(*check, Check::Event(kind) if happened(kind)));
        for check in checks.iter() {
            if let Check::Event(kind) = *check {
                self.near_miss = of_kind(kind).last().map(|&it| (tick, it)).or(self.near_miss);
            }
        }
        let fault = |&check: &Check| match check {
            Check::Within(quantity, low, high) => {
                within((&subject_frame, angle), quantity, low, high)
            }
            Check::Alive(wanted) => differs(check, subject_frame.alive, wanted),
            Check::Grounded(wanted) => differs(check, subject_frame.grounded, wanted),
            Check::State(wanted) => differs(check, subject_frame.state.name(), wanted.name()),
            Check::Still(wanted) => still(previous?, subject_frame.position, wanted),
            Check::Event(kind) => {
                let miss = || self.near_miss.map(describe_miss).unwrap_or_default();
                (tick >= to)
                    .then(|| format!("no {} event on ticks {from} to {to}{}", kind.name(), miss()))
            }
            Check::NoEvent(kind) => {
                happened(kind).then(|| format!("a {} event, expected none", kind.name()))
            }
        };
        checks.iter().filter_map(fault).collect()
    }
}

fn takes(filter: &EventFilter, event: &EventFrame) -> bool {
    let is_within =
        |[low, high]: [f64; 2]| event.speed.is_some_and(|it| (low..=high).contains(&exact(it)));
    filter.side.is_none_or(|side| event.side == Some(side))
        && filter.speed.is_none_or(is_within)
        && filter.tile.is_none_or(|tile| event.tile == Some(tile))
        && filter.other_player.is_none_or(|index| event.other_player == Some(index))
}

fn describe_miss((tick, event): (u64, EventFrame)) -> String {
    let mut details = String::new();
    event.write_details(&mut details).expect("writing to a string cannot fail");
    format!(" is as expected; that of tick {tick} has {{{}}}", details.trim_start_matches(','))
}

fn differs<T: PartialEq + fmt::Display>(check: Check, found: T, wanted: T) -> Option<String> {
    (found != wanted).then(|| format!("{} is {found}, expected {wanted}", check.key()))
}

fn within(
    (subject_frame, angle): (&PlayerFrame, f32),
    quantity: Quantity,
    low: f64,
    high: f64,
) -> Option<String> {
    let found = exact(match quantity {
        Quantity::X => subject_frame.position.x,
        Quantity::Y => subject_frame.position.y,
        Quantity::W => subject_frame.size.x,
        Quantity::H => subject_frame.size.y,
        Quantity::Vx => subject_frame.velocity.x,
        Quantity::Vy => subject_frame.velocity.y,
        Quantity::Angle => angle,
    });
    (!(low..=high).contains(&found)).then(|| {
        let wanted = if low == high { low.to_string() } else { format!("{low} to {high}") };
        format!("{} is {found}, expected {wanted}", quantity.key())
    })
}

fn still(previous: Vec2, position: Vec2, wanted: bool) -> Option<String> {
    let show = |Vec2 { x, y }| format!("[{}, {}]", exact(x), exact(y));
    match (previous == position, wanted) {
        (false, true) => {
            Some(format!("moved from {} to {}, expected still", show(previous), show(position)))
        }
        (true, false) => Some(format!("still at {}, expected to move", show(position))),
        _ => None,
    }
}

/// Any subject in a player's terms; [`check`] keeps an expectation to the fields that it has.
fn subject_frame<E: Engine>(runner: &Runner<E>, subject: Subject) -> Option<PlayerFrame> {
    let obstacle = |position, alive| PlayerFrame { position, alive, ..PlayerFrame::default() };
    match subject {
        Subject::Player(index) => runner.player(index),
        Subject::Platform(index) => runner.platform(index).map(|position| obstacle(position, true)),
        Subject::Crate(index) => {
            runner.loose_crate(index).map(|it| obstacle(it.position, it.alive))
        }
    }
}

/// Whom an event happened to.
fn happened(event: EventFrame) -> Option<(Subject, EventKind)> {
    let subject = match (event.player, event.obstacle) {
        (Some(index), _) => Subject::Player(index),
        (_, Some(name)) if name.kind == ObstacleKind::Platform => Subject::Platform(name.index),
        (_, Some(name)) if name.kind == ObstacleKind::Crate => Subject::Crate(name.index),
        _ => return None,
    };
    Some((subject, event.kind))
}

fn check(expectation: &Expectation, scene: &Scene) -> Result<(), Error> {
    let Expectation { from, to, subject, ref checks, events } = *expectation;
    let refuse = |key: &str, cause: String| Err(Error::new(cause).under(key));
    let [from_key, to_key] = if from == to { ["tick"; 2] } else { ["from", "to"] };
    super::check_span(from, to)?;
    if to > scene.ticks {
        return refuse(to_key, format!("there is no tick {to}: the scene ends at {}", scene.ticks));
    }

    let count = match subject {
        Subject::Player(_) => scene.players.len(),
        Subject::Platform(_) => scene.platforms.len(),
        Subject::Crate(_) => scene.crates.len(),
    };
    if subject.index() >= count {
        let cause = format!("there is no {subject}: the scene has {count}, counted from 0");
        return refuse(subject.key(), cause);
    }
    if let Subject::Platform(index) = subject
        && let appear = scene.platforms[index].appear
        && from < appear
    {
        return refuse(from_key, format!("{subject} does not appear until tick {appear}"));
    }

    let is_about_events = checks.iter().any(|it| matches!(it, Check::Event(_) | Check::NoEvent(_)));
    if events != EventFilter::default() && !is_about_events {
        let cause = "`side`, `speed`, `tile` and `other_player` narrow an event";
        return Err(Error::new(format!("{cause}; give `event` or `no_event`")));
    }
    if let Some(index) = events.other_player.filter(|&index| index >= scene.players.len()) {
        let count = scene.players.len();
        let cause = format!("there is no player {index}: the scene has {count}, counted from 0");
        return refuse("other_player", cause);
    }
    if let Some([low, high]) = events.speed.filter(|&[low, high]| !(low..=high).contains(&low)) {
        return refuse("speed", format!("the range from {low} to {high} is empty"));
    }
    if checks.is_empty() {
        return Err(Error::new("it checks nothing; give a key such as `x` or `grounded`"));
    }
    for &check in checks {
        if !applies(check, subject) {
            let what = match check {
                Check::Event(kind) | Check::NoEvent(kind) => format!("{} event", kind.name()),
                _ => format!("`{}`", check.key()),
            };
            return refuse(check.key(), format!("a {} has no {what}", subject.key()));
        }
        if let Check::Within(_, low, high) = check
            && !(low..=high).contains(&low)
        {
            return refuse(check.key(), format!("the range from {low} to {high} is empty"));
        }
    }
    Ok(())
}

fn applies(check: Check, subject: Subject) -> bool {
    match check {
        Check::Within(Quantity::X | Quantity::Y, ..) | Check::Still(_) => true,
        Check::Within(Quantity::Angle, ..) => matches!(subject, Subject::Platform(_)),
        Check::Alive(_) => !matches!(subject, Subject::Platform(_)),
        Check::Event(kind) | Check::NoEvent(kind) => match kind {
            EventKind::PlatformBlocked => matches!(subject, Subject::Platform(_)),
            EventKind::CrateCrushed | EventKind::CrateLeftWorld => {
                matches!(subject, Subject::Crate(_))
            }
            _ => matches!(subject, Subject::Player(_)),
        },
        _ => matches!(subject, Subject::Player(_)),
    }
}
