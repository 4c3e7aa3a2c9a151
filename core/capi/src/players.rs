//! Adding, editing and reading players.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use surefoot::{Contact, Contacts, Error, Player, PlayerDef, PlayerId, State, Vec2, World};

use crate::memory::{self, Definition, Room, answer, name_of, put};
use crate::status::{Result, SfStatus};
use crate::tiles::SfTileCell;
use crate::values::{SHAPES, SfBool, SfObstacleId, SfPlayerId, SfTuningId, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// A new player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfPlayerDef {
    /// Set by `sf_player_def_init`.
    pub struct_size: u32,
    /// The top-left corner of its bounding box.
    pub position: SfVec2,
    /// Its size when standing. Default 8 x 16 px.
    pub size: SfVec2,
    /// An `SfShape`.
    pub shape: u32,
    /// It meets obstacles whose `layers` share a bit with this. Default: all.
    pub mask: u32,
    /// How it moves.
    pub tuning: SfTuningId,
    /// Anything the host likes.
    pub tag: u64,
    /// Queries whose `players`, and players whose `senses`, share a bit with this see it. Default 1.
    pub layers: u32,
    /// It reports touches with the players whose `layers` share a bit with this. Default: none.
    pub senses: u32,
    /// Whether each tick works out its `ledge_left` and `ledge_right`.
    pub watches_ledges: SfBool,
    /// Whether it is an obstacle to the players and crates whose `mask` shares a bit with its
    /// `layers`.
    pub solid: SfBool,
}

// SAFETY: it starts with its size, is all numbers, and has no padding at its end.
unsafe impl Definition for SfPlayerDef {}

impl Default for SfPlayerDef {
    fn default() -> Self {
        PlayerDef::default().into()
    }
}

impl From<PlayerDef> for SfPlayerDef {
    fn from(def: PlayerDef) -> Self {
        let PlayerDef { position, size, shape, tuning, mask, layers, senses, tag, .. } = def;
        let (position, size, shape) = (position.into(), size.into(), SHAPES.number(shape));
        Self {
            struct_size: 0,
            position,
            size,
            shape,
            mask,
            tuning: tuning.into(),
            tag,
            layers,
            senses,
            watches_ledges: def.watches_ledges.into(),
            solid: def.solid.into(),
        }
    }
}

impl SfPlayerDef {
    fn to_rust(self) -> Result<PlayerDef> {
        let mut def = PlayerDef::new(self.position);
        def.layers = self.layers;
        def.size = self.size.into();
        def.shape = SHAPES.value(self.shape)?;
        def.mask = self.mask;
        def.tuning = self.tuning.into();
        def.tag = self.tag;
        def.solid = self.solid != 0;
        Ok(def.with_senses(self.senses).with_watches_ledges(self.watches_ledges != 0))
    }
}

/// What a player is doing, for choosing its animation. Later releases may add states.
#[repr(C)]
pub enum SfState {
    /// Standing or running.
    Ground = 0,
    /// Jumping or falling.
    Air = 1,
    /// In its crouching collider, by choice or for lack of room.
    Crouch = 2,
    /// Dashing.
    Dash = 3,
    /// Dashing in its sliding collider.
    Slide = 4,
    /// Falling slowly down a wall.
    WallSlide = 5,
    /// Holding on to a wall.
    WallGrab = 6,
    /// Hanging from a ledge.
    Ledge = 7,
    /// On a ladder.
    Ladder = 8,
}

/// A player as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfPlayer {
    /// Its handle.
    pub id: SfPlayerId,
    /// The top-left corner of its bounding box.
    pub position: SfVec2,
    /// Its position before the last tick, for render interpolation. A teleport sets both, and a
    /// change of collider shifts both.
    pub previous_position: SfVec2,
    /// The size of its present collider.
    pub size: SfVec2,
    /// Its own velocity and what a jump took from a platform; not carries or pushes.
    pub velocity: SfVec2,
    /// An `SfShape`.
    pub shape: u32,
    /// An `SfState`.
    pub state: u32,
    /// A dead player keeps its handle and last place until it is revived or removed.
    pub alive: SfBool,
    /// Whether it stands on something.
    pub grounded: SfBool,
    /// Whether it last steered left.
    pub faces_left: SfBool,
    /// The layers that it meets.
    pub mask: u32,
    /// The obstacle that it stands on or hangs from, or 0.
    pub support: SfObstacleId,
    /// Its tuning.
    pub tuning: SfTuningId,
    /// The tag it was given.
    pub tag: u64,
    /// The layers that it is on.
    pub layers: u32,
    /// The layers of the players whose touch it reports.
    pub senses: u32,
    /// Whether a wall stopped it going left in the last tick.
    pub wall_left: SfBool,
    /// Whether a wall stopped it going right in the last tick.
    pub wall_right: SfBool,
    /// Whether it stood, after the last tick, with no ground beyond its left foot. It is false
    /// unless it `watches_ledges`.
    pub ledge_left: SfBool,
    /// The same for its right foot.
    pub ledge_right: SfBool,
    /// Whether the ticks work out those two.
    pub watches_ledges: SfBool,
    /// Whether it is an obstacle to other bodies.
    pub solid: SfBool,
    /// The player that it stands on or hangs from, or 0.
    pub support_player: SfPlayerId,
}

impl From<Player> for SfPlayer {
    fn from(player: Player) -> Self {
        Self {
            id: player.id.into(),
            position: player.position.into(),
            previous_position: player.previous_position.into(),
            size: player.size.into(),
            velocity: player.velocity.into(),
            shape: SHAPES.number(player.shape),
            state: player.state as u32,
            alive: player.alive.into(),
            grounded: player.grounded.into(),
            faces_left: player.faces_left.into(),
            mask: player.mask,
            support: player.support.into(),
            tuning: player.tuning.into(),
            tag: player.tag,
            layers: player.layers,
            senses: player.senses,
            wall_left: player.wall_left.into(),
            wall_right: player.wall_right.into(),
            ledge_left: player.ledge_left.into(),
            ledge_right: player.ledge_right.into(),
            watches_ledges: player.watches_ledges.into(),
            solid: player.solid.into(),
            support_player: player.support_player.into(),
        }
    }
}

/// A surface that a player touches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfContact {
    /// Whose surface it is; 0 if it is a player's, or if nothing is touched.
    pub obstacle: SfObstacleId,
    /// Of length 1, from the surface toward the player: (0, -1) on level ground.
    pub normal: SfVec2,
}

/// What a player touches on each side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfContacts {
    /// What it stands on.
    pub ground: SfContact,
    /// What is against its head.
    pub ceiling: SfContact,
    /// What stops it going left.
    pub left: SfContact,
    /// What stops it going right.
    pub right: SfContact,
    /// Which tile `ground` is, if it is a tile map.
    pub ground_tile: SfTileCell,
    /// The same for `ceiling`.
    pub ceiling_tile: SfTileCell,
    /// The same for `left`.
    pub left_tile: SfTileCell,
    /// The same for `right`.
    pub right_tile: SfTileCell,
    /// Which player `ground` is, or 0.
    pub ground_player: SfPlayerId,
    /// The same for `ceiling`.
    pub ceiling_player: SfPlayerId,
    /// The same for `left`.
    pub left_player: SfPlayerId,
    /// The same for `right`.
    pub right_player: SfPlayerId,
}

impl From<Contacts> for SfContacts {
    fn from(Contacts { ground, ceiling, left, right, .. }: Contacts) -> Self {
        let to_c =
            |it: Contact| SfContact { obstacle: it.obstacle.into(), normal: it.normal.into() };
        let [ground_tile, ceiling_tile, left_tile, right_tile] =
            [ground, ceiling, left, right].map(|side| side.and_then(|it| it.tile).into());
        let [ground_player, ceiling_player, left_player, right_player] =
            [ground, ceiling, left, right].map(|side| side.and_then(|it| it.player).into());
        let [ground, ceiling, left, right] =
            [ground, ceiling, left, right].map(|side| side.map(to_c).unwrap_or_default());
        Self {
            ground,
            ceiling,
            left,
            right,
            ground_tile,
            ceiling_tile,
            left_tile,
            right_tile,
            ground_player,
            ceiling_player,
            left_player,
            right_player,
        }
    }
}

/// An 8 x 16 px box at the origin, with the default tuning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_player_def_init(out: *mut SfPlayerDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Adds a player, and sets it down on ground that is within `snap_distance` below.
///
/// A capsule stands at the height of its box. If only its round end fits at `position`, it is put
/// at the nearest place where it can stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_player(
    world: Option<&mut SfWorld>,
    def: *const SfPlayerDef,
    out: Option<&mut MaybeUninit<SfPlayerId>>,
) -> SfStatus {
    edit(world, |world| {
        // SAFETY: the crate's contract.
        let def = unsafe { memory::read("def", def) }?.to_rust()?;
        answer(out, || Ok(world.add_player(&def)?))
    })
}

/// Removes a player, living or dead.
#[unsafe(no_mangle)]
pub extern "C" fn sf_remove_player(world: Option<&mut SfWorld>, id: SfPlayerId) -> SfStatus {
    edit(world, |world| Ok(world.remove_player(id.into())?))
}

/// Puts a living player somewhere else. It keeps its velocity and collider, and lets go of
/// whatever it holds.
#[unsafe(no_mangle)]
pub extern "C" fn sf_teleport_player(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    position: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.teleport_player(id.into(), position)?))
}

/// Starts a player afresh at `position`, standing and at rest, whether or not it was dead. It
/// keeps its input.
#[unsafe(no_mangle)]
pub extern "C" fn sf_revive_player(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    position: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.revive_player(id.into(), position)?))
}

/// Gives a player another tuning.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_tuning(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    tuning: SfTuningId,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_tuning(id.into(), tuning.into())?))
}

/// Changes the layers that a player meets. Whatever it is then inside has appeared on it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_mask(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    mask: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_mask(id.into(), mask)?))
}

/// Gives a player another tag.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_tag(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    tag: u64,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_tag(id.into(), tag)?))
}

/// Changes the layers that a player is on.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_layers(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    layers: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_layers(id.into(), layers)?))
}

/// Makes a player an obstacle to the bodies whose masks have its layers, or no longer one. Whatever
/// it is then inside has appeared on it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_solid(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    solid: SfBool,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_solid(id.into(), solid != 0)?))
}

/// Gives a player a new standing collider, with the same feet and centre. Where that does not fit,
/// the player is shifted by as little as makes it fit, but never clear of where it was. The dead
/// always fit. `shape` is an `SfShape`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_player_collider(
    world: Option<&mut SfWorld>,
    id: SfPlayerId,
    size: SfVec2,
    shape: u32,
) -> SfStatus {
    edit(world, |world| Ok(world.set_player_collider(id.into(), size, SHAPES.value(shape)?)?))
}

/// A player as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_player(
    world: Option<&SfWorld>,
    id: SfPlayerId,
    out: *mut SfPlayer,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::write(world.player(id.into())?, out, size) })
}

/// Lists every player, living or dead, by index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_players(
    world: Option<&SfWorld>,
    out: *mut SfPlayer,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { Room::new(out, size, capacity) }?.list(world.players(), count))
}

/// How many players there are, living or dead.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_player_count(
    world: Option<&SfWorld>,
    out: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.player_count()))
}

/// Writes the position of each of `count` players to the same index of `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_positions(
    world: Option<&SfWorld>,
    ids: *const SfPlayerId,
    count: usize,
    out: *mut SfVec2,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { gather(world, ids, count, out, World::positions) }
}

/// Like `sf_get_positions`, but from before the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_previous_positions(
    world: Option<&SfWorld>,
    ids: *const SfPlayerId,
    count: usize,
    out: *mut SfVec2,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { gather(world, ids, count, out, World::previous_positions) }
}

unsafe fn gather(
    world: Option<&SfWorld>,
    ids: *const SfPlayerId,
    count: usize,
    out: *mut SfVec2,
    read: impl Fn(&World, &[PlayerId], &mut [Vec2]) -> std::result::Result<(), Error>,
) -> SfStatus {
    /// The engine's handles have no fixed layout, so they are converted on the stack, in batches.
    const BATCH: usize = 64;
    inspect(world, |world| {
        // SAFETY: the crate's contract.
        let (ids, mut room) =
            unsafe { (memory::slice("ids", ids, count)?, Room::fixed(out, count)?) };
        let (mut handles, mut places) = ([PlayerId::from_bits(0); BATCH], [Vec2::ZERO; BATCH]);
        for (ids, first) in ids.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let places = &mut places[..ids.len()];
            handles.iter_mut().zip(ids).for_each(|(handle, &id)| *handle = id.into());
            read(world, &handles[..ids.len()], places)?;
            places.iter().zip(first..).for_each(|(&place, index)| room.put(index, place.into()));
        }
        Ok(())
    })
}

/// What a player touches. A dead one touches nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_contacts(
    world: Option<&SfWorld>,
    id: SfPlayerId,
    out: *mut SfContacts,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::write(world.contacts(id.into())?, out, size) })
}

/// The name of an `SfState`, such as `"wall_slide"`; empty for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn sf_state_name(state: u32) -> *const c_char {
    name_of!(State, state)
}
