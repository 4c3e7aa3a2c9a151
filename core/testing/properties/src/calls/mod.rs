//! Sequences of API calls between ticks, with stale handles, terrain edits and any float at all.
//!
//! Two worlds run side by side, and the twin is spared each call that the first refuses. If a
//! refusal changed anything, even a hidden free list, the two come to differ.

mod arguments;

use std::fmt::Write;

use surefoot::{Config, Error, World};
use surefoot_check::Checker;

use crate::properties::none_of;
use crate::sameness::same_world;
use crate::seeded::{catching, is_quiet, quietly};
use crate::{Dice, Failure, Outcome, ensure, generate};
use arguments::Caller;

/// The longest sequence.
const CALLS: usize = 150;

/// Makes a call, and gives its result as text.
type Action = Box<dyn Fn(&mut World) -> Result<String, Error>>;

struct Call {
    /// The method and its arguments.
    text: String,
    /// `None` for a step.
    action: Option<Action>,
    /// Whether it has a stale handle or a number that is not finite.
    is_bad: bool,
}

struct Twins {
    world: World,
    twin: World,
    checker: Checker,
}

impl Twins {
    fn new(config: Config) -> Result<Self, Failure> {
        Ok(Self { world: World::new(config)?, twin: World::new(config)?, checker: Checker::new() })
    }

    fn make(&mut self, call: &Call) -> Outcome {
        let name = call.text.split('(').next().unwrap_or_default();
        let Some(action) = &call.action else {
            self.twin.step();
            none_of(&self.checker.step(&mut self.world))?;
            ensure!(
                self.world.events() == self.twin.events(),
                "a refusal left a trace",
                "in events"
            );
            return same_world("a refusal left a trace", &self.world, &self.twin);
        };
        if let Ok(answer) = action(&mut self.world) {
            ensure!(!call.is_bad, format!("{name} took bad input"), "it gave {answer}");
            let twin = action(&mut self.twin);
            let same = twin.as_ref() == Ok(&answer);
            ensure!(same, "a refusal left a trace", "{name} gave {answer}, but {twin:?} without");
        }
        let same = self.world.checksum() == self.twin.checksum();
        ensure!(same, format!("{name} was refused, yet changed the world"), "the checksums differ");
        Ok(())
    }
}

/// Makes a sequence of calls. Bad ones are refused and change nothing, and every tick keeps the
/// promises. A failure's case is the list of calls that it needs.
pub fn hold(dice: &mut Dice) -> Outcome {
    let config = generate::config(dice);
    let (mut twins, mut calls) = (Twins::new(config)?, Vec::new());
    let mut caller = Caller::new(dice);
    while calls.len() < CALLS && !caller.is_spent() {
        let call = caller.call();
        let outcome = quietly(|| catching(|| twins.make(&call)));
        calls.push(call);
        if let Err(failure) = outcome {
            return Err(if is_quiet() { failure } else { shrink(config, &calls, failure) });
        }
        caller.note(&twins.world);
    }
    Ok(())
}

/// Makes a sequence of calls on one world, and shows `observe` each answer and what it leaves.
pub fn play(dice: &mut Dice, mut observe: impl FnMut(&str, &World)) -> Outcome {
    let mut world = World::new(generate::config(dice))?;
    let mut caller = Caller::new(dice);
    for _ in 0..CALLS {
        let answer = match caller.call().action {
            Some(action) => action(&mut world).unwrap_or_default(),
            None => {
                world.step();
                String::new()
            }
        };
        observe(&answer, &world);
        caller.note(&world);
    }
    Ok(())
}

fn shrink(config: Config, calls: &[Call], mut failure: Failure) -> Failure {
    let replay = |calls: &[&Call]| {
        let mut twins = Twins::new(config)?;
        quietly(|| catching(|| calls.iter().try_for_each(|call| twins.make(call))))
    };
    let mut kept: Vec<&Call> = calls.iter().collect();
    // Without the calls before it, a handle that was stale might not be.
    let mut index = if failure.kind.ends_with("bad input") { 0 } else { kept.len() - 1 };
    while index > 0 {
        index -= 1;
        let fewer = [&kept[..index], &kept[index + 1..]].concat();
        if let Some(again) = replay(&fewer).err().filter(|again| again.kind == failure.kind) {
            (kept, failure) = (fewer, again);
        }
    }
    let mut case = format!("World::new({config:?})\n");
    kept.iter().for_each(|call| _ = writeln!(case, "{}", call.text));
    failure.given(case)
}
