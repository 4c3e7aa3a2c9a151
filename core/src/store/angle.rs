//! Angles in fixed point, and a sine that is the same on every CPU.

use std::f64::consts::PI;

/// Millionths of a degree in one degree. Decimal speeds then add up exactly.
const DEGREE: i64 = 1_000_000;
const QUARTER: i64 = 90 * DEGREE;
const TURN: i64 = 4 * QUARTER;

const PER_FACTORIAL: [f64; 18] = {
    let (mut table, mut n) = ([1.0; 18], 1);
    while n < table.len() {
        table[n] = table[n - 1] / n as f64;
        n += 1;
    }
    table
};

/// Clockwise on the screen, in millionths of a degree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Angle(pub i32);

impl Angle {
    pub const ZERO: Self = Self(0);
    pub const DEGREE: Self = Self(DEGREE as i32);

    /// `degrees` is within ±2,000.
    pub fn from_degrees(degrees: f64) -> Self {
        Self((degrees * DEGREE as f64).round() as i32)
    }

    /// The same direction as any finite number of `degrees`.
    pub fn direction(degrees: f32) -> Self {
        Self::from_degrees(f64::from(degrees) % 360.0).plus(Self::ZERO)
    }

    pub fn degrees(self) -> f64 {
        f64::from(self.0) / DEGREE as f64
    }

    pub fn radians(self) -> f64 {
        f64::from(self.0) * (PI / (2 * QUARTER) as f64)
    }

    /// The sum, as a direction: more than −180°, and at most 180°.
    pub fn plus(self, other: Self) -> Self {
        let short_of_half = TURN / 2 - i64::from(self.0) - i64::from(other.0);
        Self((TURN / 2 - short_of_half.rem_euclid(TURN)) as i32)
    }

    /// The short way round from `other` to this.
    pub fn minus(self, other: Self) -> Self {
        self.plus(Self(-other.0))
    }

    /// `part` of `whole` equal parts of it.
    pub fn share(self, part: u32, whole: u32) -> Self {
        Self((i64::from(self.0) * i64::from(part) / i64::from(whole)) as i32)
    }

    /// `part` of `whole` equal parts of a turn.
    pub fn of_turn(part: u32, whole: u32) -> Self {
        Self(TURN as i32).share(part, whole)
    }

    /// It is exact at right angles, and within 10⁻¹⁵ elsewhere.
    pub fn matrix(self) -> Matrix {
        let quarters = (i64::from(self.0) + QUARTER / 2).div_euclid(QUARTER);
        let x = Self((i64::from(self.0) - quarters * QUARTER) as i32).radians();
        // Taylor's series within 45° of zero, by Estrin's scheme, whose steps do not wait for each other.
        let square = x * x;
        let (fourth, eighth) = (square * square, square * square * (square * square));
        let series = |first: usize| {
            let term = |at: usize| PER_FACTORIAL[first + 2 * at];
            let two = |at: usize| term(at) - term(at + 1) * square;
            let four = |at: usize| two(at) + two(at + 2) * fourth;
            four(0) + (four(4) + term(8) * eighth) * eighth
        };
        let (cos, sin) = (series(0), x * series(1));
        let (cos, sin) =
            [(cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos)][quarters as usize % 4];
        Matrix { cos, sin }
    }
}

/// Turns points about the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix {
    cos: f64,
    pub sin: f64,
}

impl Matrix {
    pub fn turn(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }
}

#[cfg(test)]
mod tests {
    use super::Angle;

    #[test]
    fn the_sine_agrees_with_the_library_and_is_exact_at_right_angles() {
        for angle in (-720_000_000..=720_000_000).step_by(999_983).map(Angle) {
            let [cos, sin] = angle.matrix().turn([1.0, 0.0]);
            let (their_sin, their_cos) = angle.radians().sin_cos();
            assert!((sin - their_sin).abs().max((cos - their_cos).abs()) < 1e-14, "{angle:?}");
        }
        assert_eq!(Angle::direction(-270.0).matrix().turn([3.0, 1.0]), [-1.0, 3.0]);
        assert_eq!(Angle::direction(-180.0), Angle::direction(540.0));
    }
}
