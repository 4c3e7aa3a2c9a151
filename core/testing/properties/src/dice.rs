//! Choices read from bytes: a fuzzer's, or those of a seed.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;

/// A source of choices. Zero bytes, and the end of the bytes, give the plainest one.
pub struct Dice<'a>(Unstructured<'a>);

impl<'a> Dice<'a> {
    /// Dice that read `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    /// Whether the bytes are used up.
    pub fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    /// All the bytes that are left.
    pub fn rest(&mut self) -> &'a [u8] {
        self.0.bytes(self.0.len()).unwrap_or_default()
    }

    /// A whole number.
    pub fn int(&mut self, range: RangeInclusive<i32>) -> i32 {
        let least = *range.start();
        self.0.int_in_range(range).unwrap_or(least)
    }

    /// A count from 0 to `most`.
    pub fn count(&mut self, most: usize) -> usize {
        self.0.int_in_range(0..=most).unwrap_or(0)
    }

    /// Any 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0.arbitrary().unwrap_or(0)
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: i32) -> bool {
        self.int(1..=times) == times
    }

    /// One of `choices`, which is not empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.count(choices.len() - 1)]
    }

    /// `plain` three times in four, else one of `others`.
    pub fn mostly<T: Copy>(&mut self, plain: T, others: &[T]) -> T {
        if self.one_in(4) { self.pick(others) } else { plain }
    }

    /// 1 or -1.
    pub fn sign(&mut self) -> f32 {
        self.pick(&[1.0, -1.0])
    }

    /// A whole number of `unit`s, from 0 to `most`.
    pub fn length(&mut self, most: f32, unit: f32) -> f32 {
        self.int(0..=(most / unit) as i32) as f32 * unit
    }
}
