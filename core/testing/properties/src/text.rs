//! Scene text: as written, as editors save it, and damaged.

use surefoot_scene::Scene;

use crate::generate::{Kind, scene};
use crate::properties::promises_hold;
use crate::seeded::catching;
use crate::{Dice, Failure, Outcome, ensure, try_scene};

/// What an edit puts into a file.
const SCRAPS: &[&str] = &[
    "",
    "0",
    "-1",
    "1e39",
    "nan",
    "-inf",
    "0.001",
    "32768",
    "9223372036854775807",
    "true",
    "[",
    "]",
    "[]",
    "{}",
    ",",
    "=",
    "\"",
    "'''",
    "\n",
    "#",
    "\\",
    "é",
    "\u{feff}",
    "\0",
    "[[player]]\n",
    "[[expect]]\ntick = 1\n",
    "[tiles]\nrows = '#'\n",
    "appear = 3\n",
    "respawn = true\n",
];

/// Any text is read or refused, with a cause and no panic. What is read is written back without
/// loss, and its first ticks keep the promises.
pub fn is_read_or_refused(text: &str) -> Outcome {
    let outcome = catching(|| match Scene::from_toml(text) {
        Ok(scene) => survives_writing(&scene),
        Err(error) => {
            ensure!(!error.cause().is_empty(), "no cause", "{error}");
            Ok(())
        }
    });
    outcome.map_err(|failure| failure.given(text.to_owned()))?;
    let Ok(mut scene) = Scene::from_toml(text) else { return Ok(()) };
    scene.ticks = scene.ticks.min(4);
    scene.expectations.clear();
    try_scene(scene, |scene| match promises_hold(scene) {
        Err(failure) if failure.kind == Failure::REFUSED => Ok(()),
        outcome => outcome,
    })
}

fn survives_writing(scene: &Scene) -> Outcome {
    if scene.check().is_err() {
        return Ok(());
    }
    let text = scene.to_toml();
    let untidy = format!("\u{feff}# é\r\n{}", text.replace('\n', "\r\n"));
    for saved in [text, untidy] {
        let again = Scene::from_toml(&saved)?.to_toml();
        ensure!(again == scene.to_toml(), "lost in writing", "it reads back as\n{again}");
    }
    Ok(())
}

/// The text of a generated scene, with up to four stretches replaced or repeated.
pub fn damaged(dice: &mut Dice) -> String {
    // Rolled first, since a scene may use up the dice.
    let edits: Vec<_> = (0..dice.count(4))
        .map(|_| (dice.count(usize::from(u16::MAX)), dice.count(2), dice.count(SCRAPS.len())))
        .collect();
    let text = scene(dice, Kind::Crates).to_toml();
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n', '[', ',']).collect();
    for (place, length, scrap) in edits {
        let start = place % words.len().max(1);
        let scrap = SCRAPS.get(scrap).or(words.get(start / 2)).copied().unwrap_or_default();
        words.splice(start..words.len().min(start + length), [scrap, ["\n", ", ", " "][place % 3]]);
    }
    words.concat()
}
