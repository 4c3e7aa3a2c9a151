//! The engine's two lowest modules alone, so that the tests of `lanes` build quickly for each
//! instruction set.

#![cfg(test)]
// They are linted as a part of the engine, which uses all of them.
#![allow(unexpected_cfgs, unused, clippy::all)]

#[path = "../../../src/api/mod.rs"]
mod api;
#[path = "../../../src/lanes/mod.rs"]
mod lanes;

use api::*;
