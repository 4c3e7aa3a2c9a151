//! The functions, called as C would call them. `examples/run` calls them from C itself.

#![allow(clippy::undocumented_unsafe_blocks, reason = "each pointer is null or to a local")]

mod coverage;
mod encounters;
mod groups;
mod guards;
#[cfg(feature = "levels")]
mod levels;
mod netcode;
mod parity;

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::memory::Definition;
use crate::snapshots::*;
use crate::status::{SfStatus, sf_last_error};
use crate::values::*;
use crate::world::*;

fn text(string: *const c_char) -> String {
    unsafe { CStr::from_ptr(string) }.to_str().unwrap().to_owned()
}

#[track_caller]
fn ok(status: SfStatus) {
    assert_eq!(status, SfStatus::Ok, "{}", text(sf_last_error()));
}

#[track_caller]
fn fails(status: SfStatus, expected: SfStatus, message: &str) {
    assert_eq!((status, text(sf_last_error()).as_str()), (expected, message));
}

/// What a call writes through a plain `out`.
#[track_caller]
fn got<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> SfStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(Some(&mut out)));
    unsafe { out.assume_init() }
}

/// What a call writes through `out` and `size`.
#[track_caller]
fn sized<T>(call: impl FnOnce(*mut T, usize) -> SfStatus) -> T {
    got(|out| call(out.unwrap().as_mut_ptr(), size_of::<T>()))
}

/// A whole list: counted first, then fetched.
#[track_caller]
fn listed<T: Clone + Default>(
    call: impl Fn(*mut T, usize, Option<&mut MaybeUninit<usize>>) -> SfStatus,
) -> Vec<T> {
    let mut list = vec![T::default(); got(|count| call(std::ptr::null_mut(), 0, count))];
    assert_eq!(got(|count| call(list.as_mut_ptr(), list.len(), count)), list.len());
    list
}

fn defaults<T: Definition>(init: unsafe extern "C" fn(*mut T, usize) -> SfStatus) -> T {
    sized(|out, size| unsafe { init(out, size) })
}

fn new_world(config: SfConfig) -> Box<SfWorld> {
    unsafe { Box::from_raw(got(|out| sf_world_new(&config, out))) }
}

fn saved(world: &SfWorld) -> Box<SfSnapshot> {
    let mut snapshot = unsafe { Box::from_raw(got(|out| sf_snapshot_new(out))) };
    ok(sf_save(Some(world), Some(&mut snapshot)));
    snapshot
}

fn checksum(world: &SfWorld) -> u64 {
    got(|out| sf_get_checksum(Some(world), out))
}

fn vec2(x: f32, y: f32) -> SfVec2 {
    SfVec2 { x, y }
}

fn rect(x: f32, y: f32, w: f32, h: f32) -> SfRect {
    SfRect { x, y, w, h }
}
