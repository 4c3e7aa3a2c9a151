//! The boundary: every number from the host is checked and snapped here before anything changes.

use super::tuning_keys::Range;
use super::{Config, Error, Input, Side, Surface, Tuning, TuningValue, Vec2, limits};

/// The most that `step_height` and `snap_distance` may be, in pixels.
const MAX_STEP: f32 = 256.0;

/// `value`, if it is from `min` to `max`. NaN never is.
#[inline]
pub(crate) fn within(name: &'static str, value: f32, min: f32, max: f32) -> Result<f32, Error> {
    if (min..=max).contains(&value) {
        Ok(value + 0.0)
    } else {
        Err(Error::OutOfRange { name, value: value.into(), min: min.into(), max: max.into() })
    }
}

pub(crate) fn count(name: &'static str, value: usize, min: usize, max: usize) -> Result<(), Error> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange { name, value: value as f64, min: min as f64, max: max as f64 })
    }
}

pub(crate) fn stick(Vec2 { x, y }: Vec2) -> Result<Vec2, Error> {
    Ok(Vec2::new(within("stick.x", x, -1.0, 1.0)?, within("stick.y", y, -1.0, 1.0)?))
}

pub(crate) fn config(config: Config) -> Result<Config, Error> {
    count("subpixel_bits", config.subpixel_bits as usize, 4, 8)?;
    let check = Validator::new(&config);
    Ok(Config {
        step_height: check.snapped("step_height", config.step_height, 0.0, MAX_STEP)?,
        snap_distance: check.snapped("snap_distance", config.snap_distance, 0.0, MAX_STEP)?,
        max_slope: within("max_slope", config.max_slope, 0.0, 16.0)?,
        crate_gravity: check.speed("crate_gravity", config.crate_gravity)?,
        cell_size: within("cell_size", config.cell_size, 8.0, 65_536.0)?,
        ..config
    })
}

/// The names of the two parts of a vector, for errors.
pub(crate) type Names = [&'static str; 2];

#[derive(Clone, Copy)]
pub(crate) struct Validator {
    pub unit: f32,
    pub range: f32,
}

impl Validator {
    pub fn new(config: &Config) -> Self {
        Self { unit: 1.0 / (1u32 << config.subpixel_bits) as f32, range: config.range() }
    }

    pub fn snap(self, value: f32) -> f32 {
        (value / self.unit).round_ties_even() * self.unit + 0.0
    }

    /// `min` and `max` are on the grid.
    pub fn snapped(self, name: &'static str, value: f32, min: f32, max: f32) -> Result<f32, Error> {
        within(name, value, min, max).map(|value| self.snap(value))
    }

    pub fn speed(self, name: &'static str, value: f32) -> Result<f32, Error> {
        within(name, value, 0.0, limits::SPEED).map(|value| self.snap_speed(value))
    }

    /// What moves never snaps to rest.
    pub fn snap_speed(self, value: f32) -> f32 {
        let is_slight = value != 0.0 && value.abs() < self.unit;
        if is_slight { self.unit.copysign(value) } else { self.snap(value) }
    }

    pub fn vector(self, names: Names, value: Vec2, min: f32, max: Vec2) -> Result<Vec2, Error> {
        let x = self.snapped(names[0], value.x, min, max.x)?;
        Ok(Vec2::new(x, self.snapped(names[1], value.y, min, max.y)?))
    }

    pub fn velocity(self, names: Names, value: Vec2) -> Result<Vec2, Error> {
        let mut snapped = self.signed(names, value, limits::SPEED)?;
        // The lesser part may be only the error of a sine.
        if value.x.abs() >= value.y.abs() {
            snapped.x = self.snap_speed(value.x);
        } else {
            snapped.y = self.snap_speed(value.y);
        }
        Ok(snapped)
    }

    /// Each part is within ±`most`.
    pub fn signed(self, names: Names, value: Vec2, most: f32) -> Result<Vec2, Error> {
        self.vector(names, value, -most, Vec2::new(most, most))
    }

    pub fn size(self, names: Names, value: Vec2, max: f32) -> Result<Vec2, Error> {
        self.vector(names, value, self.unit, Vec2::new(max, max))
    }

    pub fn body_size(self, value: Vec2) -> Result<Vec2, Error> {
        self.size(["width", "height"], value, limits::BODY_SIZE)
    }

    /// A place where a box of `size` is inside the range.
    pub fn position(self, names: Names, value: Vec2, size: Vec2) -> Result<Vec2, Error> {
        self.vector(names, value, -self.range, Vec2::new(self.range, self.range) - size)
    }

    pub fn surface(self, surface: Surface) -> Result<Surface, Error> {
        Ok(Surface {
            conveyor: self.snap_speed(within(
                "conveyor",
                surface.conveyor,
                -limits::SPEED,
                limits::SPEED,
            )?),
            grip: within("grip", surface.grip, 0.0, 1024.0)?,
            bounce: self.speed("bounce", surface.bounce)?,
            face: if surface.one_way { surface.face } else { Side::Top },
            ..surface
        })
    }

    #[inline]
    pub fn input(self, input: Input) -> Result<Input, Error> {
        match input {
            Input::Buttons(_) => Ok(input),
            Input::Stick(stick, buttons) => Ok(Input::Stick(self::stick(stick)?, buttons)),
            Input::Velocity(velocity) => {
                self.velocity(["velocity.x", "velocity.y"], velocity).map(Input::Velocity)
            }
        }
    }

    pub fn tuning(self, tuning: &Tuning) -> Result<Tuning, Error> {
        let mut valid = *tuning;
        for (key, value) in valid.fields_with_info() {
            if let TuningValue::Count(&mut value) = value {
                match key.range {
                    Range::OneOf(choices) if !choices.contains(&value) => {
                        return Err(Error::NotOneOf { name: key.name, value, choices });
                    }
                    Range::TicksFrom(min) => {
                        count(key.name, value as _, min as _, limits::TICKS as _)
                    }
                    _ => count(key.name, value as _, 0, limits::TICKS as _),
                }?;
            }
            let is_pair = matches!(value, TuningValue::OptionalPair(_));
            let names = if is_pair { key.part_names } else { [key.name; 2] };
            for (name, number) in names.into_iter().zip(value.numbers()) {
                *number = match key.range {
                    Range::Speed | Range::Accel => self.speed(name, *number)?,
                    Range::Step => self.snapped(name, *number, 0.0, MAX_STEP)?,
                    Range::Size => self.snapped(name, *number, self.unit, limits::BODY_SIZE)?,
                    Range::Share => within(name, *number, 0.0, 1.0)?,
                    Range::TicksFrom(_) | Range::Count | Range::OneOf(_) | Range::Any => {
                        unreachable!("{name} needs a range of numbers")
                    }
                };
            }
        }
        Ok(valid)
    }
}
