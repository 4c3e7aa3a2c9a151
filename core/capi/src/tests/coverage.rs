//! The ABI keeps up with the engine.

use std::fmt::Debug;
use std::fs;
use std::path::Path;

use surefoot::{Buttons, EventKind, ObstacleId, State};

use super::*;
use crate::events::sf_event_kind_name;
use crate::players::sf_state_name;

const HEADER: &str = include_str!("../../include/surefoot.h");

fn sources(folder: &str) -> String {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect()
}

#[test]
fn every_method_of_a_world_is_called() {
    let (engine, ours) = (sources("../src/world") + &sources("../src/snapshot"), sources("src"));
    let blocks = engine.split("\nimpl").filter(|block| {
        [" World {", " Snapshot {"].into_iter().any(|start| block.starts_with(start))
    });
    let methods = blocks.flat_map(|block| block.split("\n    pub fn ").skip(1));
    let names: Vec<_> = methods.filter_map(|rest| rest.split(['(', '<']).next()).collect();
    assert!(names.len() > 50, "{names:?}");

    // `save` and `cast_batch` stand in for the first two. The others serve the checker and the benches.
    let left_out = ["snapshot", "cast", "step_logged", "step_in_phases"];
    let missing = names.iter().filter(|name| !left_out.contains(name));
    let is_called =
        |name| [format!(".{name}("), format!("::{name}")].iter().any(|it| ours.contains(it));
    assert_eq!(missing.filter(|&name| !is_called(name)).collect::<Vec<_>>(), [&""; 0]);
}

#[track_caller]
fn assert_constant(prefix: &str, name: &str, number: impl Debug) {
    let line = format!("SF_{prefix}_{} = {number:?},", name.to_uppercase());
    assert!(HEADER.contains(&line), "the header lacks {line}");
}

#[test]
fn the_header_numbers_its_enums_as_the_engine_does() {
    for &kind in EventKind::ALL {
        assert_constant("EVENT_KIND", kind.name(), kind as u32);
        assert_eq!(text(sf_event_kind_name(kind as u32)), kind.name());
    }
    for &state in State::ALL {
        assert_constant("STATE", state.name(), state as u32);
        assert_eq!(text(sf_state_name(state as u32)), state.name());
    }
    for kind in (0..128).map(|bits| ObstacleId::from_bits(bits << 24).kind()) {
        assert_constant("OBSTACLE_KIND", &format!("{kind:?}"), kind as u32);
    }
    let buttons = [
        ("left", Buttons::LEFT),
        ("right", Buttons::RIGHT),
        ("up", Buttons::UP),
        ("down", Buttons::DOWN),
        ("jump", Buttons::JUMP),
        ("dash", Buttons::DASH),
        ("grab", Buttons::GRAB),
    ];
    buttons.iter().for_each(|(name, button)| assert_constant("BUTTON", name, button.bits()));
    assert_eq!(text(sf_state_name(u32::MAX)), "");
    assert_eq!(text(sf_backend()), surefoot::BACKEND);
    assert_eq!(text(sf_version()), env!("CARGO_PKG_VERSION"));
}
