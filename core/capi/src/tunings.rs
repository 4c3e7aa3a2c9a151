//! Tunings, which players share.

use std::mem::{MaybeUninit, transmute};

use surefoot::{PlatformJump, SlopeSpeed, Tuning, TuningId, TuningValue, Vec2};

use crate::memory::{self, Definition, answer};
use crate::status::{Result, SfStatus, guard};
use crate::values::{Choices, SfBool, SfTuningId, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// Turns off a move in an `SfTuning`.
pub const SF_OFF: f32 = -1.0;

/// Which speed a runner keeps on a slope.
#[repr(C)]
pub enum SfSlopeSpeed {
    /// The horizontal speed.
    Horizontal = 0,
    /// The speed along the surface.
    Surface = 1,
}

const SLOPE_SPEEDS: Choices<SlopeSpeed> =
    Choices("slope_speed", &[SlopeSpeed::Horizontal, SlopeSpeed::Surface]);

/// What a jump takes from the platform it leaves.
#[repr(C)]
pub enum SfPlatformJump {
    /// All of its velocity.
    Add = 0,
    /// All but downward velocity, so a sinking platform does not weaken the jump.
    AddUpward = 1,
    /// Nothing.
    None = 2,
}

const PLATFORM_JUMPS: Choices<PlatformJump> =
    Choices("platform_jump", &[PlatformJump::Add, PlatformJump::AddUpward, PlatformJump::None]);

/// How a player moves. Speeds are in px/tick.
///
/// A move is off while its first field is `SF_OFF`, where that is allowed, or else 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfTuning {
    /// Set by `sf_tuning_init`.
    pub struct_size: u32,
    /// Speed gained on each tick in the air.
    pub gravity: f32,
    /// Gravity speeds a fall up to this.
    pub max_fall: f32,
    /// The top speed when steering.
    pub run_speed: f32,
    /// The upward speed that a jump starts with.
    pub jump_speed: f32,
    /// In px/tick^2 on the ground. `SF_OFF` changes speed at once.
    pub ground_accel: f32,
    /// In px/tick^2 in the air. `SF_OFF` changes speed at once.
    pub air_accel: f32,
    /// Which speed is kept on a slope: an `SfSlopeSpeed`.
    pub slope_speed: u32,
    /// What a jump takes from its platform: an `SfPlatformJump`.
    pub platform_jump: u32,
    /// Jumps in the air. Landing, or taking hold of something, restores them.
    pub air_jumps: u32,
    /// A jump pressed this late after leaving an edge counts.
    pub coyote_ticks: u32,
    /// A jump pressed this early before landing counts.
    pub jump_buffer_ticks: u32,
    /// Releasing `jump` multiplies the upward speed by this, from 0 to 1. Or `SF_OFF`.
    pub jump_cut: f32,
    /// A head that clips a ceiling's corner by this many pixels is nudged past it.
    pub corner_correction: f32,
    /// The speed of a dash or slide. A slide without it goes at 4. Or `SF_OFF`.
    pub dash_speed: f32,
    /// How long a dash or slide lasts. Default 10.
    pub dash_ticks: u32,
    /// The wait from the end of one dash or slide to the next. Default 0.
    pub dash_cooldown_ticks: u32,
    /// The height of the collider while `down` is held on the ground. Or `SF_OFF`.
    pub crouch_height: f32,
    /// The top speed when crouching. Default 0.75.
    pub crouch_speed: f32,
    /// The collider of a slide: `down` with `dash` on the ground. Or `x` is `SF_OFF`.
    pub slide_size: SfVec2,
    /// Holding toward a wall caps the fall at this. Or `SF_OFF`.
    pub wall_slide_speed: f32,
    /// `grab` latches onto a wall.
    pub wall_grab: SfBool,
    /// The speed on a ladder or a grabbed wall. With `wall_grab` and without this, it is 1. Or `SF_OFF`.
    pub climb_speed: f32,
    /// The speeds, away and up, of a jump in the air beside a wall. Or `x` is `SF_OFF`.
    pub wall_jump: SfVec2,
    /// Steering is ignored for this long after a wall jump. Default 8.
    pub wall_jump_lock_ticks: u32,
    /// Falling past a corner while holding toward it hangs there.
    pub ledge_grab: SfBool,
    /// Walking into a crate pushes it at this speed. Or `SF_OFF`.
    pub push_speed: f32,
    /// The ways that a dash can go: 2, 4 or 8. Default 2, which is left and right.
    pub dash_directions: u32,
    /// In place of `gravity` while not rising. Or `SF_OFF`.
    pub fall_gravity: f32,
    /// Below this vertical speed, and while `jump` is held, `apex_gravity` applies. Or `SF_OFF`.
    pub apex_speed: f32,
    /// In place of `gravity` at the top of a held jump. Or `SF_OFF`.
    pub apex_gravity: f32,
    /// In place of `max_fall` while `down` is held. Or `SF_OFF`.
    pub fast_fall: f32,
    /// A jump this soon after its platform slowed still takes the earlier velocity.
    pub lift_grace_ticks: u32,
    /// Steering against the speed from an impulse or a jump takes this off it on each tick. Or `SF_OFF`.
    pub air_brake: f32,
}

// SAFETY: it starts with its size, and is all 32-bit numbers.
unsafe impl Definition for SfTuning {}

impl Default for SfTuning {
    fn default() -> Self {
        Tuning::default().into()
    }
}

/// An `SfTuning` as words: its size, and then the fields of `Tuning` in their order.
type Words = [u32; size_of::<SfTuning>() / size_of::<u32>()];

impl From<Tuning> for SfTuning {
    fn from(mut tuning: Tuning) -> Self {
        let mut words: Words = [0; _];
        let mut rest = words[1..].iter_mut();
        let mut put = |word| *rest.next().expect("a C field for every key") = word;
        for value in tuning.fields() {
            match value {
                TuningValue::Number(number) => put(number.to_bits()),
                TuningValue::OptionalNumber(number) => put(number.unwrap_or(SF_OFF).to_bits()),
                TuningValue::OptionalPair(pair) => {
                    let Vec2 { x, y } = pair.unwrap_or(Vec2::new(SF_OFF, SF_OFF));
                    put(x.to_bits());
                    put(y.to_bits());
                }
                TuningValue::Count(count) => put(*count),
                TuningValue::Flag(flag) => put(u32::from(*flag)),
                TuningValue::SlopeSpeed(choice) => put(SLOPE_SPEEDS.number(*choice)),
                TuningValue::PlatformJump(choice) => put(PLATFORM_JUMPS.number(*choice)),
            }
        }
        // SAFETY: it is all 32-bit numbers, so any words are a valid one.
        unsafe { transmute::<Words, Self>(words) }
    }
}

impl SfTuning {
    fn to_rust(self) -> Result<Tuning> {
        // SAFETY: it is all 32-bit numbers, so it has no padding.
        let words = unsafe { transmute::<Self, Words>(self) };
        let mut rest = words[1..].iter();
        let mut next = || *rest.next().expect("a C field for every key");
        let unless_off = |word| Some(f32::from_bits(word)).filter(|&number| number != SF_OFF);
        let mut tuning = Tuning::default();
        for value in tuning.fields() {
            match value {
                TuningValue::Number(number) => *number = f32::from_bits(next()),
                TuningValue::OptionalNumber(number) => *number = unless_off(next()),
                TuningValue::OptionalPair(pair) => {
                    let (x, y) = (unless_off(next()), f32::from_bits(next()));
                    *pair = x.map(|x| Vec2::new(x, y));
                }
                TuningValue::Count(count) => *count = next(),
                TuningValue::Flag(flag) => *flag = next() != 0,
                TuningValue::SlopeSpeed(choice) => *choice = SLOPE_SPEEDS.value(next())?,
                TuningValue::PlatformJump(choice) => *choice = PLATFORM_JUMPS.value(next())?,
            }
        }
        Ok(tuning)
    }
}

/// The classic tuning, which is the default: running and jumping, with instant changes of speed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_tuning_init(out: *mut SfTuning, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Every move, tuned for an 8 x 16 px player among 16 px tiles at 60 ticks a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_tuning_init_agile(out: *mut SfTuning, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { memory::define(Tuning::agile().into(), out, size) })
}

/// Sets `gravity` and `jump_speed` so that a held jump rises `height` pixels, to within 1 px, in
/// about `ticks_to_apex` ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_tuning_set_jump(
    tuning: *mut SfTuning,
    height: f32,
    ticks_to_apex: u32,
) -> SfStatus {
    // SAFETY: the crate's contract. The struct is written back at the size that it gave.
    guard(|| unsafe {
        let old = memory::read("tuning", tuning)?;
        let Tuning { gravity, jump_speed, .. } = Tuning::default().with_jump(height, ticks_to_apex);
        memory::define(SfTuning { gravity, jump_speed, ..old }, tuning, old.struct_size as usize)
    })
}

/// Gives a tuning that was made for `from` ticks a second the same feel at `to`. Times are rounded to
/// whole ticks, and a jump keeps its height and a dash its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_tuning_rescale(tuning: *mut SfTuning, from: f32, to: f32) -> SfStatus {
    // SAFETY: the crate's contract. The struct is written back at the size that it gave.
    guard(|| unsafe {
        let old = memory::read("tuning", tuning)?;
        memory::define(old.to_rust()?.rescaled(from, to).into(), tuning, old.struct_size as usize)
    })
}

/// The tuning that every world starts with.
#[unsafe(no_mangle)]
pub extern "C" fn sf_default_tuning_id() -> SfTuningId {
    TuningId::DEFAULT.into()
}

/// Adds a tuning for players to use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_tuning(
    world: Option<&mut SfWorld>,
    tuning: *const SfTuning,
    out: Option<&mut MaybeUninit<SfTuningId>>,
) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        let tuning = unsafe { memory::read("tuning", tuning) }?.to_rust()?;
        answer(out, || Ok(world.add_tuning(&tuning)?))
    })
}

/// Changes a tuning, the default one too, for all who have it, from the next tick on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_set_tuning(
    world: Option<&mut SfWorld>,
    id: SfTuningId,
    tuning: *const SfTuning,
) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        let tuning = unsafe { memory::read("tuning", tuning) }?.to_rust()?;
        Ok(world.set_tuning(id.into(), &tuning)?)
    })
}

/// A tuning, as snapped to the world's grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_tuning(
    world: Option<&SfWorld>,
    id: SfTuningId,
    out: *mut SfTuning,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::define(world.tuning(id.into())?.into(), out, size) })
}

/// Removes a tuning that no player has.
#[unsafe(no_mangle)]
pub extern "C" fn sf_remove_tuning(world: Option<&mut SfWorld>, id: SfTuningId) -> SfStatus {
    edit(world, |world| Ok(world.remove_tuning(id.into())?))
}
