//! Solids, ladders, sensors and crates, and the calls that apply to any obstacle.

use std::mem::MaybeUninit;

use surefoot::{
    CrateDef, Obstacle, ObstacleId, ObstacleKind, Rect, Side, SolidDef, Surface, World, ZoneDef,
};

use crate::memory::{self, Definition, Room, answer, check_unset, put, required};
use crate::status::{Result, SfStatus, guard};
use crate::values::{Choices, SfBool, SfObstacleId, SfOutline, SfRect, SfVec2};
use crate::world::{SfWorld, edit, inspect};

/// What an `SfObstacleId` stands for. Later releases may add kinds.
#[repr(C)]
pub enum SfObstacleKind {
    /// A fixed box or polygon.
    Solid = 0,
    /// A whole tile map.
    Tiles = 1,
    /// A climbable box whose top is one-way ground.
    Ladder = 2,
    /// A box that stops nobody, and reports who enters and leaves it.
    Sensor = 3,
    /// A moving box or polygon.
    Platform = 4,
    /// A box that falls, rides and is pushed.
    Crate = 5,
}

const KINDS: Choices<ObstacleKind> = {
    use ObstacleKind::*;
    Choices("kind", &[Solid, Tiles, Ladder, Sensor, Platform, Crate])
};

/// The side of a one-way that holds, as it is on the screen.
#[repr(C)]
pub enum SfFace {
    /// It is a floor.
    Top = 0,
    /// It is a ceiling.
    Bottom = 1,
    /// It stops bodies that go right.
    Left = 2,
    /// It stops bodies that go left.
    Right = 3,
}

const FACES: Choices<Side> = Choices("face", &[Side::Top, Side::Bottom, Side::Left, Side::Right]);

/// How a solid, tile or platform meets players.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfSurface {
    /// It holds only bodies that come at its `face`.
    pub one_way: SfBool,
    /// It meets players whose `mask` shares a bit with this. Default 1.
    pub layers: u32,
    /// Moves whoever stands on it to the right, in px/tick.
    pub conveyor: f32,
    /// Multiplies the `ground_accel` of whoever stands on it: ice is below 1. Default 1, at most
    /// 1,024.
    pub grip: f32,
    /// Whatever lands or walks on it leaves upward at this speed, in px/tick. Default 0, for none.
    pub bounce: f32,
    /// An `SfFace`. It counts only for a one-way.
    pub face: u32,
    /// All 0.
    pub reserved: [u32; 2],
}

impl Default for SfSurface {
    fn default() -> Self {
        Surface::default().into()
    }
}

impl From<Surface> for SfSurface {
    fn from(Surface { one_way, face, layers, conveyor, grip, bounce, .. }: Surface) -> Self {
        let (one_way, face) = (one_way.into(), FACES.number(face));
        Self { one_way, layers, conveyor, grip, bounce, face, reserved: [0; 2] }
    }
}

impl SfSurface {
    pub(crate) fn to_rust(self) -> Result<Surface> {
        check_unset("surface", &self.reserved)?;
        let mut surface = Surface::default();
        surface.one_way = self.one_way != 0;
        surface.layers = self.layers;
        surface.conveyor = self.conveyor;
        surface.grip = self.grip;
        Ok(surface.with_bounce(self.bounce).with_face(FACES.value(self.face)?))
    }
}

/// A fixed box or polygon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfSolidDef {
    /// Set by `sf_solid_def_init`.
    pub struct_size: u32,
    /// Its shape and place.
    pub outline: SfOutline,
    /// How it meets players.
    pub surface: SfSurface,
    /// Anything the host likes.
    pub tag: u64,
}

// SAFETY: it starts with its size, is all numbers, and ends in its widest.
unsafe impl Definition for SfSolidDef {}

impl SfSolidDef {
    fn to_rust(self) -> Result<SolidDef> {
        let mut def = SolidDef::new(self.outline.to_rust()?).with_surface(self.surface.to_rust()?);
        def.tag = self.tag;
        Ok(def)
    }
}

/// A ladder or a sensor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfZoneDef {
    /// Set by `sf_zone_def_init`.
    pub struct_size: u32,
    /// Its size and place.
    pub rect: SfRect,
    /// It exists for players whose `mask` shares a bit with this. Default 1.
    pub layers: u32,
    /// Anything the host likes.
    pub tag: u64,
    /// A player who enters this sensor dies. A ladder ignores it.
    pub kills: SfBool,
    /// 0.
    pub reserved: u32,
    /// The platform that it is a part of, or 0. It stays upright, and its centre goes with that
    /// platform.
    pub parent: SfObstacleId,
}

// SAFETY: it starts with its size, is all numbers, and has no padding at its end.
unsafe impl Definition for SfZoneDef {}

impl Default for SfZoneDef {
    fn default() -> Self {
        let ZoneDef { rect, layers, tag, .. } = ZoneDef::new(Rect::default());
        let parent = SfObstacleId::default();
        Self { struct_size: 0, rect: rect.into(), layers, tag, kills: 0, reserved: 0, parent }
    }
}

impl SfZoneDef {
    fn to_rust(self) -> Result<ZoneDef> {
        check_unset("def", &[self.reserved])?;
        let def = ZoneDef::new(self.rect).with_layers(self.layers).with_tag(self.tag);
        Ok(def.with_kills(self.kills != 0).with_parent(self.parent.optional()))
    }
}

/// A box that falls, rides, stacks and is pushed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SfCrateDef {
    /// Set by `sf_crate_def_init`.
    pub struct_size: u32,
    /// Its size, and where it starts.
    pub rect: SfRect,
    /// It meets players whose `mask` shares a bit with this, and all other crates. Default 1.
    pub layers: u32,
    /// It meets terrain and platforms whose `layers` share a bit with this. Default: all.
    pub mask: u32,
    /// Anything the host likes.
    pub tag: u64,
    /// What it starts with: see `sf_set_crate_velocity`.
    pub velocity: SfVec2,
}

// SAFETY: it starts with its size, is all numbers, and has no padding at its end.
unsafe impl Definition for SfCrateDef {}

impl Default for SfCrateDef {
    fn default() -> Self {
        let CrateDef { rect, layers, mask, tag, velocity, .. } = CrateDef::new(Rect::default());
        Self { struct_size: 0, rect: rect.into(), layers, mask, tag, velocity: velocity.into() }
    }
}

impl SfCrateDef {
    fn to_rust(self) -> CrateDef {
        let mut def = CrateDef::new(self.rect);
        (def.layers, def.mask, def.tag) = (self.layers, self.mask, self.tag);
        def.velocity = self.velocity.into();
        def
    }
}

/// An obstacle as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfObstacle {
    /// Its handle.
    pub id: SfObstacleId,
    /// An `SfObstacleKind`.
    pub kind: u32,
    /// Its bounding box.
    pub rect: SfRect,
    /// Its `position` before the last tick, for render interpolation. A teleport sets both.
    pub previous_position: SfVec2,
    /// False only for a crate that was destroyed; it keeps its handle until it is removed.
    pub alive: SfBool,
    /// Whether it is a platform that blocks others.
    pub blocking: SfBool,
    /// The layers that a crate meets; 0 for any other kind.
    pub mask: u32,
    /// The tag it was given.
    pub tag: u64,
    /// Its top-left corner before it is turned about its pivot. Unless it is turned, that is the
    /// corner of `rect`.
    pub position: SfVec2,
    /// What it turns about.
    pub pivot: SfVec2,
    /// How far it is turned, clockwise on the screen: more than -180 degrees, and at most 180.
    pub angle: f32,
    /// Its angle before the last tick. It is within 45 degrees of `angle`, even past 180.
    pub previous_angle: f32,
    /// The platform that it is a part of, or 0.
    pub parent: SfObstacleId,
    /// Whether it is a part that does not turn with its parent.
    pub upright: SfBool,
    /// 0.
    pub reserved: u32,
}

impl From<Obstacle> for SfObstacle {
    fn from(obstacle: Obstacle) -> Self {
        Self {
            id: obstacle.id.into(),
            kind: obstacle.id.kind() as u32,
            rect: obstacle.rect.into(),
            previous_position: obstacle.previous_position.into(),
            alive: obstacle.alive.into(),
            blocking: obstacle.blocking.into(),
            mask: obstacle.mask,
            tag: obstacle.tag,
            position: obstacle.position.into(),
            pivot: obstacle.pivot.into(),
            angle: obstacle.angle,
            previous_angle: obstacle.previous_angle,
            parent: obstacle.parent.into(),
            upright: obstacle.upright.into(),
            reserved: 0,
        }
    }
}

/// The body of a function that adds an obstacle.
///
/// # Safety
///
/// The crate's contract holds for `def`.
pub(crate) unsafe fn add<T: Definition>(
    world: Option<&mut SfWorld>,
    def: *const T,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
    body: impl FnOnce(&mut World, T) -> Result<ObstacleId>,
) -> SfStatus {
    // SAFETY: the same contract.
    edit(world, |world| answer(out, || body(world, unsafe { memory::read("def", def) }?)))
}

/// The default surface, which blocks from every side.
#[unsafe(no_mangle)]
pub extern "C" fn sf_default_surface() -> SfSurface {
    SfSurface::default()
}

/// A solid with the default surface, and no outline yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_solid_def_init(out: *mut SfSolidDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Adds a fixed box or polygon. A player that it appears on is moved out in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_solid(
    world: Option<&mut SfWorld>,
    def: *const SfSolidDef,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { add(world, def, out, |world, def| Ok(world.add_solid(&def.to_rust()?)?)) }
}

/// A zone on layer 1, with no box yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_zone_def_init(out: *mut SfZoneDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Adds a ladder, which players with a `climb_speed` can climb. Its top is one-way ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_ladder(
    world: Option<&mut SfWorld>,
    def: *const SfZoneDef,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { add(world, def, out, |world, def| Ok(world.add_ladder(&def.to_rust()?)?)) }
}

/// Adds a sensor, which gives `ENTERED` and `LEFT` events, even for a player who crosses it within
/// one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_sensor(
    world: Option<&mut SfWorld>,
    def: *const SfZoneDef,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { add(world, def, out, |world, def| Ok(world.add_sensor(&def.to_rust()?)?)) }
}

/// A crate that meets everything, with no box yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_crate_def_init(out: *mut SfCrateDef, size: usize) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { memory::init(out, size) }
}

/// Adds a crate, and sets it down on ground that is within `snap_distance` below. It may not be
/// inside another obstacle; a player that it appears on is moved out in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_add_crate(
    world: Option<&mut SfWorld>,
    def: *const SfCrateDef,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    // SAFETY: the crate's contract.
    unsafe { add(world, def, out, |world, def| Ok(world.add_crate(&def.to_rust())?)) }
}

/// Removes an obstacle of any kind, with its parts.
#[unsafe(no_mangle)]
pub extern "C" fn sf_remove_obstacle(world: Option<&mut SfWorld>, id: SfObstacleId) -> SfStatus {
    edit(world, |world| Ok(world.remove_obstacle(id.into())?))
}

/// Puts the top-left corner of an obstacle somewhere else. It carries and pushes nobody on the way,
/// nor carries anybody in the next tick.
///
/// A platform's path or target moves along with it, and so does its whole group. A destroyed crate
/// comes back. A tile map appears as a whole, and costs as much as removing it and adding it
/// again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_teleport_obstacle(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    position: SfVec2,
) -> SfStatus {
    edit(world, |world| Ok(world.teleport_obstacle(id.into(), position)?))
}

/// Gives any obstacle but a tile map a new shape and place, as if it had appeared there. Only
/// solids and platforms can be polygons.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_outline(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    outline: Option<&SfOutline>,
) -> SfStatus {
    edit(world, |world| Ok(world.set_outline(id.into(), required("outline", outline)?.to_rust()?)?))
}

/// Changes how a solid or platform meets players.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_surface(
    world: Option<&mut SfWorld>,
    id: SfObstacleId,
    surface: Option<&SfSurface>,
) -> SfStatus {
    edit(world, |world| Ok(world.set_surface(id.into(), required("surface", surface)?.to_rust()?)?))
}

/// The `SfObstacleKind` of a handle, even of a stale one.
#[unsafe(no_mangle)]
pub extern "C" fn sf_obstacle_kind(id: SfObstacleId) -> u32 {
    ObstacleId::from(id).kind() as u32
}

/// The handle that a new world gives to the obstacle of an `SfObstacleKind` that is added after
/// `index` others of that kind.
#[unsafe(no_mangle)]
pub extern "C" fn sf_nth_obstacle(
    kind: u32,
    index: u32,
    out: Option<&mut MaybeUninit<SfObstacleId>>,
) -> SfStatus {
    guard(|| put("out", out, ObstacleId::nth(KINDS.value(kind)?, index)))
}

/// An obstacle as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_obstacle(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: *mut SfObstacle,
    size: usize,
) -> SfStatus {
    // SAFETY: the crate's contract.
    inspect(world, |world| unsafe { memory::write(world.obstacle(id.into())?, out, size) })
}

/// Lists every obstacle, by kind and then by index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_get_obstacles(
    world: Option<&SfWorld>,
    out: *mut SfObstacle,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    inspect(world, |world| {
        // SAFETY: the crate's contract.
        unsafe { Room::new(out, size, capacity) }?.list(world.obstacles(), count)
    })
}

/// The shape and place of any obstacle but a tile map, as snapped to the world's grid.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_outline(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: Option<&mut MaybeUninit<SfOutline>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, &world.outline(id.into())?))
}

/// How any obstacle but a tile map meets players.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_surface(
    world: Option<&SfWorld>,
    id: SfObstacleId,
    out: Option<&mut MaybeUninit<SfSurface>>,
) -> SfStatus {
    inspect(world, |world| put("out", out, world.surface(id.into())?))
}
