//! Tunings, and the eight that a block uses, as lanes.

use bytemuck::{Zeroable, cast, cast_ref, cast_slice, cast_slice_mut};

use crate::lanes::{Isa, Lanes, Mask, Vector, WIDTH, Words, lane_struct};
use crate::store::Arena;
use crate::{PlatformJump, SlopeSpeed, Tuning, Vec2};

/// A slide's speed, if its tuning has no dash.
const DEFAULT_DASH_SPEED: f32 = 4.0;
const DEFAULT_CLIMB_SPEED: f32 = 1.0;

lane_struct! {
    pub(crate) struct TuningLanes<I> {
        pub gravity: Lanes<I>,
        pub max_fall: Lanes<I>,
        pub run_speed: Lanes<I>,
        pub jump_speed: Lanes<I>,
        /// Infinite for a change at once.
        pub ground_accel: Lanes<I>,
        pub air_accel: Lanes<I>,
        pub along_surface: Mask<I>,
        pub has_moves: Mask<I>,
        /// A jump takes its platform's velocity; and the downward part too.
        pub inherits: Mask<I>,
        pub inherits_fall: Mask<I>,
        pub air_jumps: Lanes<I>,
        pub coyote_ticks: Lanes<I>,
        pub jump_buffer_ticks: Lanes<I>,
        /// 1 for none.
        pub jump_cut: Lanes<I>,
        pub corner_correction: Lanes<I>,
        pub dashes: Mask<I>,
        pub dash_speed: Lanes<I>,
        pub dash_ticks: Lanes<I>,
        pub dash_cooldown_ticks: Lanes<I>,
        /// Zero for none.
        pub crouch_height: Lanes<I>,
        pub crouch_speed: Lanes<I>,
        /// Zero for none.
        pub slide_size: Vector<I>,
        /// Infinite for none.
        pub wall_slide_speed: Lanes<I>,
        pub wall_grab: Mask<I>,
        /// Negative if it climbs nothing.
        pub climb_speed: Lanes<I>,
        /// Negative for none.
        pub wall_jump: Vector<I>,
        pub wall_jump_lock_ticks: Lanes<I>,
        pub ledge_grab: Mask<I>,
        /// Zero for none.
        pub push_speed: Lanes<I>,
        pub dash_directions: Lanes<I>,
        /// These three are `gravity` or `max_fall` for none.
        pub fall_gravity: Lanes<I>,
        pub apex_gravity: Lanes<I>,
        pub fast_fall: Lanes<I>,
        /// These three are zero for none.
        pub apex_speed: Lanes<I>,
        pub lift_grace_ticks: Lanes<I>,
        pub air_brake: Lanes<I>,
        padding: [Lanes<I>; 2],
    }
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
    pub fn get<I: Isa>(&mut self, tunings: &Tunings, indices: Words<I>) -> &TuningLanes<I> {
        if (!indices.eq(cast(self.indices))).any() {
            self.load(tunings, cast(indices));
        }
        cast_ref(&self.lanes[0])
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
