//! A platform's angle, and how that changes from tick to tick.

use super::Angle;
use crate::api::Rotation;

/// A swing goes by whole ten-thousandths of a degree, so that every turn shows in an `f32` angle.
const SWING_PITCH: i32 = 100;

/// A valid [`Rotation`], with its progress.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Turning {
    Spin(Angle),
    /// It is `tick` ticks into its `period`.
    Swing {
        centre: Angle,
        amplitude: Angle,
        period: u32,
        tick: u32,
    },
    Target(Angle),
}

impl Turning {
    pub const NONE: Self = Self::Spin(Angle::ZERO);

    pub fn rotation(self) -> Rotation {
        match self {
            Self::Spin(speed) => Rotation::Spin(speed.degrees() as f32),
            Self::Swing { amplitude, period, .. } => {
                Rotation::Swing { degrees: amplitude.degrees() as f32, ticks: period }
            }
            Self::Target(angle) => Rotation::Target(angle.degrees() as f32),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotor {
    pub angle: Angle,
    /// How far it turned in the last tick.
    pub step: Angle,
    pub turning: Turning,
}

impl Rotor {
    pub const STILL: Self = Self { angle: Angle::ZERO, step: Angle::ZERO, turning: Turning::NONE };

    pub fn is_turning(&self) -> bool {
        self.turning != Turning::NONE
    }

    /// At rest at another angle, with all that it is headed for turned as far.
    pub fn turned_to(self, angle: Angle) -> Self {
        let mut turning = self.turning;
        if let Turning::Swing { centre: goal, .. } | Turning::Target(goal) = &mut turning {
            *goal = goal.plus(angle.minus(self.angle));
        }
        Self { angle, step: Angle::ZERO, turning }
    }

    /// One tick later. An angle in a swing comes from the time, not from summed steps.
    pub fn advanced(self) -> Self {
        let mut turning = self.turning;
        let angle = match &mut turning {
            Turning::Spin(speed) => self.angle.plus(*speed),
            Turning::Swing { centre, amplitude, period, tick } => {
                *tick = (*tick + 1) % *period;
                let sine = Angle::of_turn(*tick, *period).matrix().sin;
                let offset = Angle::from_degrees(amplitude.degrees() * sine);
                centre.plus(Angle(
                    (offset.0 + offset.0.signum() * SWING_PITCH / 2) / SWING_PITCH * SWING_PITCH,
                ))
            }
            Turning::Target(angle) => *angle,
        };
        Self { angle, step: angle.minus(self.angle), turning }
    }
}
