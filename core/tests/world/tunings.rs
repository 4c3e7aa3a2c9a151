//! What follows from the table of tuning keys.

use surefoot::{Error, Tuning, TuningValue, Vec2, World};

#[test]
fn every_number_and_count_has_a_range_and_its_error_names_it() {
    for (index, &key) in Tuning::KEYS.iter().enumerate() {
        let mut tuning = Tuning::agile();
        let mut expected = key.to_owned();
        match tuning.fields().nth(index).unwrap() {
            TuningValue::Number(number) => *number = -1.0,
            TuningValue::OptionalNumber(number) => *number = Some(f32::NAN),
            TuningValue::OptionalPair(pair) => {
                *pair = Some(Vec2::new(1.0, 5000.0));
                expected += ".y";
            }
            TuningValue::Count(count) => *count = u32::MAX,
            _ => continue,
        }
        let result = World::default().add_tuning(&tuning);
        let is_named = matches!(result, Err(Error::OutOfRange { name, .. } | Error::NotOneOf { name, .. }) if name == expected);
        assert!(is_named, "{key}: {result:?}");
    }
}

#[test]
fn only_the_first_field_of_a_move_turns_it_on() {
    let alone = |key: &str| {
        let others = Tuning::KEYS.iter().filter(|&&other| other != key);
        others.fold(Tuning::agile(), |tuning, other| tuning.with_default(other).unwrap())
    };
    assert!(!Tuning::classic().has_moves());
    for key in ["air_jumps", "jump_cut", "corner_correction", "wall_jump", "ledge_grab"] {
        assert!(alone(key).has_moves(), "{key}");
    }
    for key in ["run_speed", "ground_accel", "platform_jump", "dash_cooldown_ticks"] {
        assert!(alone(key) != Tuning::classic() && !alone(key).has_moves(), "{key}");
    }
    assert_eq!(Tuning::agile().with_default("flight"), None);
}

#[test]
fn scaling_changes_lengths_and_leaves_shares_and_counts() {
    let twice = Tuning::agile().map_lengths(|length| 2.0 * length);
    assert_eq!((twice.gravity, twice.corner_correction), (0.5, 6.0));
    assert_eq!((twice.dash_speed, twice.slide_size), (Some(10.0), Some(Vec2::new(28.0, 16.0))));
    assert_eq!((twice.jump_cut, twice.coyote_ticks), (Some(0.5), 6));
}
