//! The hashes behind the checksum, and the one that ends saved bytes.

/// 2⁶⁴ divided by the golden ratio.
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Words go to four chains in turn, so that no multiplication waits for the one before it.
#[derive(Default)]
pub(super) struct Hasher([u64; 4]);

impl Hasher {
    /// For a given word this is one-to-one, so a single difference always reaches the result.
    #[inline(always)]
    pub fn add(&mut self, word: u32) {
        let [first, second, third, fourth] = self.0;
        let next = (first.rotate_left(26) ^ u64::from(word) ^ 1 << 32).wrapping_mul(ODD);
        self.0 = [second, third, fourth, next];
    }

    /// Bytes after the last whole word are left out; a reader refuses them.
    #[inline]
    pub fn add_all(&mut self, bytes: &[u8]) {
        let (rounds, rest) = bytes.as_chunks::<4>().0.as_chunks::<4>();
        for round in rounds {
            round.iter().for_each(|&word| self.add(u32::from_le_bytes(word)));
        }
        rest.iter().for_each(|&word| self.add(u32::from_le_bytes(word)));
    }

    pub fn finish(self) -> u64 {
        self.0.into_iter().fold(0, |hash, chain| mix(hash ^ chain))
    }
}

/// Spreads every bit over all the others. It is one-to-one.
#[inline(always)]
pub(super) const fn mix(value: u64) -> u64 {
    let mixed = (value ^ value >> 32).wrapping_mul(ODD);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(ODD);
    mixed ^ mixed >> 32
}

pub(super) fn of_words(bytes: &[u8]) -> u64 {
    let mut hasher = Hasher::default();
    hasher.add_all(bytes);
    hasher.finish()
}
