//! Small, busy games, built through the public API, whose checksums are pinned in `pins.txt`.
//!
//! What the host does on a tick follows from the world alone. So a game can go on from a snapshot,
//! in another process or on another CPU, and must end as it would have.

mod host;
mod level;

use surefoot::{Cast, Collider, Error, Filter, Shape, Snapshot, Vec2, World};

pub use host::{edit, play, steer};

/// The players of a pinned game: not a whole number of blocks.
pub const PLAYERS: u32 = 101;
/// A pinned game runs this many ticks before its snapshot, and as many after.
pub const HALF: u64 = 300;

/// A kind of game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Boxes among tiles, one-ways, and platforms that block, carry and crush.
    Boxes,
    /// Capsules and boxes among slopes and polygons, some of which move.
    Capsules,
    /// Every move, among slopes, ladders, sensors, ice and conveyors.
    Moves,
    /// All of the above, and crates.
    Crates,
    /// All of the above, with platforms that turn and have parts, timed paths and solid players.
    Turning,
}

impl Game {
    /// Every game.
    pub const ALL: [Self; 5] =
        [Self::Boxes, Self::Capsules, Self::Moves, Self::Crates, Self::Turning];

    /// Its world, at tick 0.
    pub fn world(self, players: u32) -> World {
        level::build(self, players).expect("a game is valid")
    }

    /// The bytes of the pinned game's snapshot.
    pub fn first_half(self) -> Vec<u8> {
        let mut world = self.world(PLAYERS);
        (0..HALF).for_each(|_| play(&mut world));
        world.snapshot().to_bytes()
    }

    /// Plays on from those bytes, and gives the game's line of `pins.txt`.
    pub fn second_half(self, bytes: &[u8]) -> Result<String, Error> {
        let mut world = World::default();
        world.restore(&Snapshot::from_bytes(bytes)?);
        let (halfway, mut answers) = (world.checksum(), Digest::default());
        for _ in 0..HALF {
            play(&mut world);
            answers.ask(&world)?;
        }
        let mut file = Digest::default();
        bytes.iter().for_each(|&byte| file.add(byte.into()));
        let (name, end) = (format!("{self:?}").to_lowercase(), world.checksum());
        Ok(format!("{name:9} {halfway:016x} {:016x} {end:016x} {:016x}", file.0, answers.0))
    }
}

/// The text of `pins.txt`, given each game's snapshot.
pub fn pins(snapshots: &[Vec<u8>]) -> Result<String, Error> {
    let mut text = String::from(
        "# What every build must give. After a change of behaviour that is meant:\n\
         #     cargo run -p surefoot-games > core/testing/games/pins.txt\n\
         # game    halfway checksum halfway bytes    last checksum    events, queries\n",
    );
    for (game, bytes) in Game::ALL.iter().zip(snapshots) {
        text += &(game.second_half(bytes)? + "\n");
    }
    Ok(text)
}

/// A hash of what a host can learn from a world that the world's checksum does not cover.
#[derive(Default)]
struct Digest(u64);

impl Digest {
    fn add(&mut self, value: u64) {
        self.0 = (self.0.rotate_left(23) ^ value).wrapping_mul(0x2545_f491_4f6c_dd1d) ^ 1;
    }

    fn add_vectors<const N: usize>(&mut self, vectors: [Vec2; N]) {
        let numbers = vectors.into_iter().flat_map(<[f32; 2]>::from);
        numbers.for_each(|number| self.add(number.to_bits().into()));
    }

    /// Adds the tick's events, and queries about one player, another on each tick.
    fn ask(&mut self, world: &World) -> Result<(), Error> {
        for event in world.events() {
            self.add(event.kind as u64);
            self.add(event.player.map_or(0, |id| id.to_bits()));
            for obstacle in [event.obstacle, event.other] {
                self.add(obstacle.map_or(0, |id| id.to_bits()));
            }
        }

        let turn = world.tick() % u64::from(PLAYERS);
        let Some(player) = world.players().nth(turn as usize) else { return Ok(()) };
        let (filter, aim) = (Filter::default(), Vec2::new(turn as f32 * 3.3 - 160.0, 71.7));
        for cast in [Cast::new(player.collider(), -aim), Cast::ray(player.position, aim)] {
            if let Some(hit) = world.cast(&cast, &filter)? {
                self.add(hit.obstacle.to_bits());
                self.add_vectors([Vec2::new(hit.time, 0.0), hit.point, hit.normal]);
            }
        }
        let ball = Collider::new([player.position.x, player.position.y, 9.1, 9.1], Shape::Capsule);
        if let Some(near) = world.closest(&ball, 64.0, &filter)? {
            self.add_vectors([Vec2::new(near.distance, 0.0), near.normal, near.on_obstacle]);
        }
        let contacts = world.contacts(player.id)?;
        for contact in [contacts.ground, contacts.ceiling, contacts.left, contacts.right] {
            self.add_vectors([contact.map_or(Vec2::ZERO, |contact| contact.normal)]);
        }
        Ok(())
    }
}
