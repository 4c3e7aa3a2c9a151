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

/// The XML tags or JSON objects in one file of a level.
pub const LEVEL_ELEMENTS: usize = 1 << 22;
/// The bytes in all the files that an import reads.
pub const LEVEL_BYTES: usize = 1 << 29;
/// The levels of an LDtk project, or the maps of a Tiled world.
pub const LEVEL_ROOMS: usize = 1 << 12;
/// The runs of equal tiles in all layers. Their cells are limited by [`TILES`].
pub const LEVEL_RUNS: usize = 1 << 25;
/// The layers, objects and different tiles of each layer, together.
pub const LEVEL_OBJECTS: usize = 1 << 18;
/// The properties, points and runs of marked tiles, counting each copy from a template or class.
pub const LEVEL_VALUES: usize = 1 << 23;
/// The points of one shape in a level.
pub const LEVEL_POINTS: usize = 1 << 13;
/// The obstacles that an import makes outside its tile map.
pub const LEVEL_SHAPES: usize = 1 << 19;
/// The crates and spawn points of an import.
pub const LEVEL_BODIES: usize = 1 << 16;
/// How deep the classes and lists in a level's properties go.
pub const PROPERTY_NESTING: usize = 32;
