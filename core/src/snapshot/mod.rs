//! Saving and restoring a world or one thing in it, and the checksum.
//!
//! One encoder walks the state by stable id. Sent to a buffer it gives the portable bytes, and sent
//! to a hash it gives the checksum, so the two cannot disagree on what the state is.
//! `docs/snapshots.md` describes the format.

#[macro_use]
mod encode;

mod decode;
mod envelope;
mod events;
mod format_1;
mod groups;
mod hash;
mod movers;
mod obstacle_state;
mod player_state;
mod players;
mod reader;
#[cfg(feature = "serde")]
mod serde;
#[cfg(test)]
mod tests;
mod words;

use std::sync::{Arc, Weak};

use encode::Encode;
use hash::Hasher;
pub use obstacle_state::ObstacleState;
pub use player_state::PlayerState;

use crate::store::{Pieces, Terrain};
use crate::{Error, World};

const MAGIC: &[u8; 8] = b"surefoot";
const FORMAT: u32 = 2;

/// The whole state of a [`World`] at one moment.
///
/// It shares all the terrain that has not been edited since, so only what moves is copied.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Its grids and its pieces of terrain are not kept up.
    world: World,
    /// The saved world's own, until it edits them. They spare an empty world the making of its own.
    pieces: Weak<Pieces>,
}

impl World {
    /// Overwrites a snapshot with this world. One that is reused allocates nothing.
    pub fn save(&self, into: &mut Snapshot) {
        into.world.copy_state(self);
        into.world.obstacles.terrain.defs.clone_from(&self.obstacles.terrain.defs);
        into.pieces = Arc::downgrade(&self.obstacles.terrain.pieces);
    }

    /// A new snapshot of this world.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.save(&mut snapshot);
        snapshot
    }

    /// Makes this world what the snapshot's was, settings and events included. The handles of that
    /// moment are valid again, and the same calls give out the same new ones as they did then.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let (ours, theirs) = (self.config(), snapshot.world.config());
        let has_other_grids =
            ours.cell_size != theirs.cell_size || ours.subpixel_bits != theirs.subpixel_bits;
        if has_other_grids {
            self.obstacles.terrain = Terrain::new(&theirs);
        }
        let defs = &snapshot.world.obstacles.terrain.defs;
        if self.obstacles.terrain.adopt(defs, &snapshot.pieces) || has_other_grids {
            self.scratch.forget_terrain();
        }
        self.copy_state(&snapshot.world);
        self.player_index.forget();
        self.obstacles.rebuild_grids(&self.rules.config);
        self.rebuild_colliders();
    }

    /// A hash of all that the future depends on, to compare with a peer's. It does not depend on
    /// the CPU, the threads or the cell size. It takes less time than a tick.
    pub fn checksum(&self) -> u64 {
        let mut hasher = Hasher::default();
        self.encode_settings(&mut hasher);
        self.terrain_checksum().encode(&mut hasher);
        self.encode_moving_things(&mut hasher);
        hasher.finish()
    }

    /// A hash of the solids, tiles, ladders and sensors alone, which is kept until they are edited.
    pub fn terrain_checksum(&self) -> u64 {
        *self.obstacles.terrain.defs.checksum.get_or_init(|| {
            let mut hasher = Hasher::default();
            self.obstacles.terrain.defs.encode(&mut hasher);
            hasher.finish()
        })
    }

    /// All but the terrain.
    fn copy_state(&mut self, from: &Self) {
        self.rules.clone_from(&from.rules);
        self.tick = from.tick;
        self.tunings.clone_from(&from.tunings);
        self.players.clone_from(&from.players);
        self.obstacles.platforms.clone_from(&from.obstacles.platforms);
        self.obstacles.crates.clone_from(&from.obstacles.crates);
        self.obstacles.edited.clone_from(&from.obstacles.edited);
        self.encounters.clone_from(&from.encounters);
        // As much room as the source has, so that a busier tick than the last still fits.
        self.events.clear();
        self.events.reserve_exact(from.events.capacity());
        self.events.extend_from_slice(&from.events);
    }
}

impl Snapshot {
    /// How many ticks the world had run.
    pub fn tick(&self) -> u64 {
        self.world.tick
    }

    /// The snapshot as bytes that any CPU, and any later release, can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.write(true)
    }

    /// Like [`to_bytes`](Self::to_bytes), with the terrain's checksum in place of the terrain: for
    /// a late joiner who has the level.
    pub fn to_bytes_without_terrain(&self) -> Vec<u8> {
        self.write(false)
    }

    fn write(&self, with_terrain: bool) -> Vec<u8> {
        /// A little more than a player or platform usually takes.
        const USUAL_BYTES: usize = 160;
        let (world, obstacles) = (&self.world, &self.world.obstacles);
        let tiles = if with_terrain { obstacles.terrain.defs.tile_count } else { 0 };
        let things = world.players.len() + obstacles.platforms.arena.len();
        let bytes = &mut Vec::with_capacity(USUAL_BYTES * (things + 4) + tiles);

        bytes.extend(MAGIC);
        put!(bytes; FORMAT, world.rules.config.cell_size);
        world.encode_settings(bytes);
        with_terrain.encode(bytes);
        if with_terrain {
            obstacles.terrain.defs.encode(bytes);
        } else {
            world.terrain_checksum().encode(bytes);
        }
        world.encode_moving_things(bytes);
        world.events.encode(bytes);
        hash::of_words(bytes).encode(bytes);
        std::mem::take(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Everything that the engine relies on is
    /// checked, so bytes from anywhere are safe to load.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, None)
    }

    /// Like [`from_bytes`](Self::from_bytes), but bytes that have no terrain take that of `level`.
    /// They are refused unless it is the very terrain that they were saved with.
    pub fn from_bytes_with_terrain(bytes: &[u8], level: &World) -> Result<Self, Error> {
        Self::read(bytes, Some(level))
    }

    fn read(bytes: &[u8], level: Option<&World>) -> Result<Self, Error> {
        let damaged = Error::DamagedSnapshot;
        let rest =
            bytes.strip_prefix(MAGIC).ok_or(damaged("it does not start as a snapshot does"))?;
        let (format, rest) = rest.split_first_chunk().ok_or(damaged("it is truncated"))?;
        let format = u32::from_le_bytes(*format);
        if format > FORMAT {
            return Err(Error::NewerSnapshot(format));
        }
        let (body, sum) = rest.split_last_chunk().ok_or(damaged("it is truncated"))?;
        let hash = if format == 1 { format_1::hash } else { hash::of_words };
        if format == 0 || hash(&bytes[..bytes.len() - sum.len()]) != u64::from_le_bytes(*sum) {
            return Err(damaged("it is truncated or altered"));
        }
        reader::whole(body, format, |reader| decode::world(reader, level))
            .map(|world| Self { world, pieces: Weak::new() })
    }
}
