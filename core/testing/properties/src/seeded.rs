//! Runs a property on many seeds, and turns a failure into a small case.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use surefoot_scene::Scene;

use crate::{Dice, Failure, Outcome, shrink};

/// Bytes for each seed: more than the largest world takes.
const BYTES: usize = 8192;

thread_local! {
    /// While a case is shrunk, its failures are not shrunk again and its panics are not printed.
    static QUIET: Cell<bool> = const { Cell::new(false) };
}

/// What the [`Dice`] of a seed read.
pub fn bytes_of(seed: u64) -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Runs `property` on the seeds from 0 to `count`, then panics with the first failure of each kind.
///
/// The environment variable `SUREFOOT_SEEDS` multiplies `count`, and `SUREFOOT_SEED` runs that one
/// seed alone.
pub fn seeded(count: u64, mut property: impl FnMut(&mut Dice) -> Outcome) {
    let variable = |name| {
        let text = std::env::var(name).ok()?;
        Some(text.parse::<u64>().unwrap_or_else(|_| panic!("{name} is {text:?}, not a count")))
    };
    let seeds = match variable("SUREFOOT_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..count * variable("SUREFOOT_SEEDS").unwrap_or(1),
    };
    let mut run = |seed| catching(|| property(&mut Dice::new(&bytes_of(seed))));

    let mut failed = BTreeMap::<String, Vec<u64>>::new();
    for seed in seeds {
        if let Err(failure) = quietly(|| run(seed)) {
            failed.entry(failure.kind).or_default().push(seed);
        }
    }
    let mut report = String::new();
    for seeds in failed.values() {
        let failure = run(seeds[0]).expect_err("a seed fails alike each time");
        let some = &seeds[..seeds.len().min(12)];
        report += &format!("\n# {} seeds failed like this one: {some:?}\n{failure}", seeds.len());
    }
    assert!(report.is_empty(), "{report}");
}

/// Whether `property` holds of `scene`. If not, the failure's case is the scene, shrunk.
pub fn try_scene(scene: Scene, property: impl Fn(&Scene) -> Outcome) -> Outcome {
    let run = |scene: &Scene| quietly(|| catching(|| property(scene)));
    let Err(first) = run(&scene) else { return Ok(()) };
    if is_quiet() {
        return Err(first);
    }
    let small = shrink(scene, |scene| run(scene).is_err_and(|failure| failure.kind == first.kind));
    run(&small).map_err(|failure| failure.given(small.to_toml()))
}

pub(crate) fn is_quiet() -> bool {
    QUIET.get()
}

pub(crate) fn quietly<T>(work: impl FnOnce() -> T) -> T {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PLACE.set(info.location().map(ToString::to_string));
            if !is_quiet() {
                usual(info);
            }
        }));
    });
    let outer = QUIET.replace(true);
    let result = work();
    QUIET.set(outer);
    result
}

thread_local! {
    /// Where this thread last panicked.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes a panic a failure like any other, so that it too can be shrunk.
pub(crate) fn catching(work: impl FnOnce() -> Outcome) -> Outcome {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Failure::new(format_args!("panic at {}", PLACE.take().unwrap_or_default()), text))
    })
}
