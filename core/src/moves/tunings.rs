//! Tunings, and the eight that a block uses, as lanes.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::lanes::{Lanes, Mask, Vector, WIDTH, Words};
use crate::store::Arena;
use crate::{PlatformJump, SlopeSpeed, Tuning, Vec2};

/// A slide's speed, if its tuning has no dash.
const DEFAULT_DASH_SPEED: f32 = 4.0;
const DEFAULT_CLIMB_SPEED: f32 = 1.0;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TuningLanes {
    pub gravity: Lanes,
    pub max_fall: Lanes,
    pub run_speed: Lanes,
    pub jump_speed: Lanes,
    /// Infinite for a change at once.
    pub ground_accel: Lanes,
    pub air_accel: Lanes,
    pub along_surface: Mask,
    pub has_moves: Mask,
    /// A jump takes its platform's velocity; and the downward part too.
    pub inherits: Mask,
    pub inherits_fall: Mask,
    pub air_jumps: Lanes,
    pub coyote_ticks: Lanes,
    pub jump_buffer_ticks: Lanes,
    /// 1 for none.
    pub jump_cut: Lanes,
    pub corner_correction: Lanes,
    pub dashes: Mask,
    pub dash_speed: Lanes,
    pub dash_ticks: Lanes,
    pub dash_cooldown_ticks: Lanes,
    /// Zero for none.
    pub crouch_height: Lanes,
    pub crouch_speed: Lanes,
    /// Zero for none.
    pub slide_size: Vector,
    /// Infinite for none.
    pub wall_slide_speed: Lanes,
    pub wall_grab: Mask,
    /// Negative if it climbs nothing.
    pub climb_speed: Lanes,
    /// Negative for none.
    pub wall_jump: Vector,
    pub wall_jump_lock_ticks: Lanes,
    pub ledge_grab: Mask,
    /// Zero for none.
    pub push_speed: Lanes,
    pub dash_directions: Lanes,
    /// These three are `gravity` or `max_fall` for none.
    pub fall_gravity: Lanes,
    pub apex_gravity: Lanes,
    pub fast_fall: Lanes,
    /// These three are zero for none.
    pub apex_speed: Lanes,
    pub lift_grace_ticks: Lanes,
    pub air_brake: Lanes,
    padding: [Lanes; 2],
}

const FIELDS: usize = size_of::<TuningLanes>() / size_of::<Lanes>();

impl TuningLanes {
    fn splat(tuning: &Tuning) -> Self {
        let or = |value: Option<f32>, absent: f32| Lanes::splat(value.unwrap_or(absent));
        let count = |value: u32| Lanes::splat(value as f32);
        let climb_speed = if tuning.wall_grab { DEFAULT_CLIMB_SPEED } else { -1.0 };

        Self {
            gravity: Lanes::splat(tuning.gravity),
            max_fall: Lanes::splat(tuning.max_fall),
            run_speed: Lanes::splat(tuning.run_speed),
            jump_speed: Lanes::splat(tuning.jump_speed),
            ground_accel: or(tuning.ground_accel, f32::INFINITY),
            air_accel: or(tuning.air_accel, f32::INFINITY),
            along_surface: Mask::splat(tuning.slope_speed == SlopeSpeed::Surface),
            has_moves: Mask::splat(tuning.has_moves()),
            inherits: Mask::splat(tuning.platform_jump != PlatformJump::None),
            inherits_fall: Mask::splat(tuning.platform_jump == PlatformJump::Add),
            air_jumps: count(tuning.air_jumps),
            coyote_ticks: count(tuning.coyote_ticks),
            jump_buffer_ticks: count(tuning.jump_buffer_ticks),
            jump_cut: or(tuning.jump_cut, 1.0),
            corner_correction: Lanes::splat(tuning.corner_correction),
            dashes: Mask::splat(tuning.dash_speed.is_some()),
            dash_speed: or(tuning.dash_speed, DEFAULT_DASH_SPEED),
            dash_ticks: count(tuning.dash_ticks),
            dash_cooldown_ticks: count(tuning.dash_cooldown_ticks),
            crouch_height: or(tuning.crouch_height, 0.0),
            crouch_speed: Lanes::splat(tuning.crouch_speed),
            slide_size: Vector::splat(tuning.slide_size.unwrap_or(Vec2::ZERO)),
            wall_slide_speed: or(tuning.wall_slide_speed, f32::INFINITY),
            wall_grab: Mask::splat(tuning.wall_grab),
            climb_speed: or(tuning.climb_speed, climb_speed),
            wall_jump: Vector::splat(tuning.wall_jump.unwrap_or(Vec2::new(-1.0, -1.0))),
            wall_jump_lock_ticks: count(tuning.wall_jump_lock_ticks),
            ledge_grab: Mask::splat(tuning.ledge_grab),
            push_speed: or(tuning.push_speed, 0.0),
            dash_directions: count(tuning.dash_directions),
            fall_gravity: or(tuning.fall_gravity, tuning.gravity),
            apex_gravity: or(tuning.apex_gravity, tuning.gravity),
            fast_fall: or(tuning.fast_fall, tuning.max_fall),
            apex_speed: or(tuning.apex_gravity.and(tuning.apex_speed), 0.0),
            lift_grace_ticks: count(tuning.lift_grace_ticks),
            air_brake: or(tuning.air_brake, 0.0),
            padding: [Lanes::ZERO; 2],
        }
    }
}

/// A valid tuning, and its fields as rows that transpose into [`TuningLanes`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct TuningEntry {
    pub tuning: Tuning,
    /// How many players have it.
    pub users: u32,
    rows: [Lanes; FIELDS / WIDTH],
}

impl TuningEntry {
    pub fn new(tuning: Tuning, users: u32) -> Self {
        let lanes = [TuningLanes::splat(&tuning)];
        let fields: &[[Lanes; WIDTH]] = cast_slice(&lanes);
        Self { tuning, users, rows: std::array::from_fn(|row| Lanes::transpose(fields[row])[0]) }
    }
}

pub(crate) type Tunings = Arena<TuningEntry>;

/// Neighbouring blocks mostly have the same tunings, so the last eight are kept.
#[derive(Debug)]
pub(crate) struct TuningCache {
    indices: Words,
    lanes: [TuningLanes; 1],
}

impl Default for TuningCache {
    fn default() -> Self {
        Self { indices: Words::splat(u32::MAX), lanes: Zeroable::zeroed() }
    }
}

impl TuningCache {
    pub fn forget(&mut self) {
        self.indices = Words::splat(u32::MAX);
    }

    #[inline(always)]
    pub fn get(&mut self, tunings: &Tunings, indices: Words) -> &TuningLanes {
        if (!indices.eq(self.indices)).any() {
            self.load(tunings, indices);
        }
        &self.lanes[0]
    }

    fn load(&mut self, tunings: &Tunings, indices: Words) {
        self.indices = indices;
        let entries: [_; WIDTH] = std::array::from_fn(|lane| &tunings[indices.get(lane) as usize]);
        for (row, fields) in
            cast_slice_mut::<_, [Lanes; WIDTH]>(&mut self.lanes).iter_mut().enumerate()
        {
            *fields = Lanes::transpose(entries.map(|entry| entry.rows[row]));
        }
    }
}
