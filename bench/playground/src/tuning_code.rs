//! A tuning as code to copy: the nearest preset, and the keys that differ from it.

use surefoot::{Tuning, TuningValue, Vec2};
use surefoot_scene::Scene;

/// Statements that make `tuning` in Rust.
pub fn rust_code(tuning: Tuning) -> String {
    let (preset, lines) = assignments(tuning, |value| match value {
        TuningValue::Number(number) => format!("{number:?}"),
        TuningValue::OptionalNumber(number) => format!("{number:?}"),
        TuningValue::OptionalPair(Some(Vec2 { x, y })) => format!("Some(Vec2::new({x:?}, {y:?}))"),
        TuningValue::OptionalPair(None) => "None".into(),
        TuningValue::Count(count) => count.to_string(),
        TuningValue::Flag(flag) => flag.to_string(),
        TuningValue::SlopeSpeed(choice) => format!("SlopeSpeed::{choice:?}"),
        TuningValue::PlatformJump(choice) => format!("PlatformJump::{choice:?}"),
    });
    let binding = if lines.is_empty() { "let" } else { "let mut" };
    format!("{binding} tuning = Tuning::{preset}();\n{lines}")
}

/// The same in C.
pub fn c_code(tuning: Tuning) -> String {
    let constant = |name: String| heck::AsShoutySnakeCase(name).to_string();
    let (preset, lines) = assignments(tuning, |value| match value {
        TuningValue::Number(number) | TuningValue::OptionalNumber(Some(number)) => {
            format!("{number:?}f")
        }
        TuningValue::OptionalNumber(None) => "SF_OFF".into(),
        TuningValue::OptionalPair(Some(Vec2 { x, y })) => format!("(SfVec2){{{x:?}f, {y:?}f}}"),
        TuningValue::OptionalPair(None) => "(SfVec2){SF_OFF, SF_OFF}".into(),
        TuningValue::Count(count) => count.to_string(),
        TuningValue::Flag(flag) => u8::from(*flag).to_string(),
        TuningValue::SlopeSpeed(choice) => constant(format!("SfSlopeSpeed{choice:?}")),
        TuningValue::PlatformJump(choice) => constant(format!("SfPlatformJump{choice:?}")),
    });
    let suffix = if preset == "agile" { "_agile" } else { "" };
    format!("SfTuning tuning;\nsf_tuning_init{suffix}(&tuning, sizeof tuning);\n{lines}")
}

/// The table `[tuning]` of a scene file.
pub fn toml_code(tuning: Tuning) -> String {
    let mut scene = Scene::default();
    scene.tuning = tuning;
    let text = scene.to_toml();
    // The writer leaves out a table of defaults.
    text.find("[tuning]").map_or("[tuning]\npreset = \"classic\"\n", |start| &text[start..]).into()
}

/// The preset that needs the fewest changes, and a line for each of them.
fn assignments(
    mut tuning: Tuning,
    spell: impl Fn(TuningValue) -> String,
) -> (&'static str, String) {
    let mut changes = |mut preset: Tuning| -> Vec<_> {
        let keys = Tuning::KEYS.iter().zip(tuning.fields().zip(preset.fields()));
        let changed = keys.filter(|(_, (own, usual))| own != usual);
        changed.map(|(key, (own, _))| format!("tuning.{key} = {};\n", spell(own))).collect()
    };
    let (classic, agile) = (changes(Tuning::classic()), changes(Tuning::agile()));
    if agile.len() < classic.len() {
        ("agile", agile.concat())
    } else {
        ("classic", classic.concat())
    }
}

#[cfg(test)]
mod tests {
    use surefoot::PlatformJump;

    use super::*;

    #[test]
    fn the_rust_and_the_toml_make_the_tuning_again() {
        macro_rules! run_and_quote {
            ($($code:tt)*) => {{ ({ $($code)* }, stringify!($($code)*)) }};
        }
        let (tuning, code) = run_and_quote! {
            let mut tuning = Tuning::agile();
            tuning.run_speed = 3.0;
            tuning.platform_jump = PlatformJump::None;
            tuning.air_jumps = 2;
            tuning.dash_speed = None;
            tuning.wall_grab = false;
            tuning.wall_jump = Some(Vec2::new(1.0, 4.1));
            tuning.fast_fall = Some(9.0);
            tuning
        };
        let squeezed = |code: &str| code.split_whitespace().collect::<String>();
        assert_eq!(squeezed(&rust_code(tuning)) + "tuning", squeezed(code));
        for tuning in [tuning, Tuning::classic()] {
            assert_eq!(Scene::from_toml(&toml_code(tuning)).unwrap().tuning, tuning);
        }
    }
}
