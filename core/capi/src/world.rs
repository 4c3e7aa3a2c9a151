//! Making, stepping and freeing a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use surefoot::{Config, Input, PlayerId, World};

use crate::memory::{self, Definition, answer, c_name, put, required};
use crate::rounding;
use crate::status::{Failure, Result, SfStatus, guard};

/// Players and obstacles, and the tick that moves them.
pub struct SfWorld {
    pub(crate) engine: World,
    /// A panic interrupted a change, which may be half done.
    pub(crate) broken: bool,
    /// Reused by `sf_set_inputs`.
    pub(crate) inputs: Vec<(PlayerId, Input)>,
}

impl SfWorld {
    pub(crate) fn boxed(engine: World) -> *mut Self {
        Box::into_raw(Box::new(Self { engine, broken: false, inputs: Vec::new() }))
    }

    fn check_whole(&self) -> Result {
        let message = "an earlier call panicked while it changed this world";
        if self.broken { Err(Failure::new(SfStatus::Panic, message)) } else { Ok(()) }
    }
}

/// Runs the body of a function that reads a world.
pub(crate) fn inspect(world: Option<&SfWorld>, body: impl FnOnce(&World) -> Result) -> SfStatus {
    guard(|| {
        let world = required("world", world)?;
        world.check_whole()?;
        body(&world.engine)
    })
}

/// Runs the body of a function that changes a world.
pub(crate) fn edit(
    world: Option<&mut SfWorld>,
    body: impl FnOnce(&mut World) -> Result,
) -> SfStatus {
    edit_whole(world, |world| body(&mut world.engine))
}

pub(crate) fn edit_whole(
    world: Option<&mut SfWorld>,
    body: impl FnOnce(&mut SfWorld) -> Result,
) -> SfStatus {
    guard(|| {
        let world = required("world", world)?;
        world.check_whole()?;
        world.broken = true;
        let outcome = body(world);
        world.broken = false;
        outcome
    })
}

/// Settings that hold for a whole world, fixed when it is made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfConfig {
    /// Set by `sf_config_init`.
    pub struct_size: u32,
    /// An edge at most this far above the feet is stepped onto; a press that clips a shoulder by
    /// at most this much nudges the player clear. Default 2 px, at most 256.
    pub step_height: f32,
    /// A player is set down on ground at most this far below. Default 2 px, at most 256.
    pub snap_distance: f32,
    /// The steepest walkable ground, as rise over run. Default 1.25, at most 16.
    pub max_slope: f32,
    /// Lengths and speeds are multiples of 2^-bits px. Default 8; each bit fewer, down to 4,
    /// doubles the range.
    pub subpixel_bits: u32,
    /// How fast crates gain speed as they fall. Default 0.25 px/tick^2.
    pub crate_gravity: f32,
    /// The side of a grid cell. It changes the speed and never a result. Default 256 px, from 8
    /// to 65,536.
    pub cell_size: f32,
}

// SAFETY: it starts with its size, and is all 32-bit numbers.
unsafe impl Definition for SfConfig {}

impl Default for SfConfig {
    fn default() -> Self {
        Config::default().into()
    }
}

impl From<Config> for SfConfig {
    fn from(config: Config) -> Self {
        Self {
            struct_size: 0,
            step_height: config.step_height,
            snap_distance: config.snap_distance,
            max_slope: config.max_slope,
            subpixel_bits: config.subpixel_bits,
            crate_gravity: config.crate_gravity,
            cell_size: config.cell_size,
        }
    }
}

impl SfConfig {
    fn to_rust(self) -> Config {
        let mut config = Config::default();
        config.step_height = self.step_height;
        config.snap_distance = self.snap_distance;
        config.max_slope = self.max_slope;
        config.subpixel_bits = self.subpixel_bits;
        config.crate_gravity = self.crate_gravity;
        config.cell_size = self.cell_size;
        config
    }
}

/// The library's release, such as `"0.1.0"`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The instruction set that the library was built for: `"avx2"`, `"sse2"`, `"neon"`, `"simd128"`
/// or `"scalar"`. Every one gives the same bits.
#[unsafe(no_mangle)]
pub extern "C" fn sf_backend() -> *const c_char {
    static NAME: [u8; 24] = c_name(surefoot::BACKEND);
    NAME.as_ptr().cast()
}

/// The default settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_config_init(out: *mut SfConfig, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Makes an empty world. Free it with `sf_world_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_world_new(
    config: *const SfConfig,
    out: Option<&mut MaybeUninit<*mut SfWorld>>,
) -> SfStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let config = unsafe { memory::read("config", config) }?.to_rust();
        answer(out, || Ok(SfWorld::boxed(World::new(config)?)))
    })
}

/// Makes a copy of a world, in which the same handles are valid. Free it with `sf_world_free`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_clone(
    world: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<*mut SfWorld>>,
) -> SfStatus {
    inspect(world, |world| answer(out, || Ok(SfWorld::boxed(world.clone()))))
}

/// Frees a world. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_free(world: Option<Box<SfWorld>>) {
    drop(world);
}

/// A world's settings, as snapped to its grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_config(
    world: Option<&SfWorld>,
    out: *mut SfConfig,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::define(world.config().into(), out, size) })
}

/// How far a world reaches from the origin, each way: 32,768 px by default.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_range(
    world: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<f32>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.config().range()))
}

/// How many ticks a world has run.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_tick(
    world: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.tick()))
}

/// Runs one tick on the calling thread. Once its buffers have grown, it allocates nothing. The
/// thread must round to nearest, as it does by default.
#[unsafe(no_mangle)]
pub extern "C" fn sf_step(world: Option<&mut SfWorld>) -> SfStatus {
    edit(world, |world| {
        rounding::check()?;
        world.step();
        Ok(())
    })
}
