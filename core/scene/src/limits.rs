//! The most that a scene file may hold, beside the engine's own [`limits`](surefoot::limits).

/// The newest `format` that this release reads, and the one that it writes.
pub const FORMAT: u64 = 1;
/// The size of a file, in bytes.
pub const FILE_SIZE: usize = 128 << 20;
/// How deep lists, tables and dotted keys go. The TOML parser sets it; a scene needs 4.
pub const NESTING: usize = 80;
/// Tiles, once every row is padded to the longest: no more than a file could spell out.
pub const TILES: usize = FILE_SIZE;
/// The length of a run, and any tick that a scene names: 19 days at 60 Hz.
pub const TICKS: u64 = 100_000_000;
