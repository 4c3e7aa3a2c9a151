//! A player, as defined and as read back.

use super::{Collider, ObstacleId, PlayerId, Rect, Shape, TileCell, TuningId, Vec2};

/// A new player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct PlayerDef {
    /// The top-left corner of its bounding box.
    pub position: Vec2,
    /// Its size when standing. Default 8 × 16 px.
    pub size: Vec2,
    /// Box or capsule.
    pub shape: Shape,
    /// How it moves.
    pub tuning: TuningId,
    /// It meets obstacles whose `layers` share a bit with this. Default: all.
    pub mask: u32,
    /// Queries whose `players`, and players whose `senses`, share a bit with this see it. Default 1.
    pub layers: u32,
    /// It reports touches with the players whose `layers` share a bit with this. Default: none.
    pub senses: u32,
    /// Whether each tick works out its [`ledge_left`](Player::ledge_left) and
    /// [`ledge_right`](Player::ledge_right). Default false.
    pub watches_ledges: bool,
    /// Whether it is an obstacle to the players and crates whose `mask` shares a bit with its
    /// `layers`. Default false.
    pub solid: bool,
    /// Anything the host likes.
    pub tag: u64,
}

impl PlayerDef {
    /// An 8 × 16 px box with the default tuning.
    pub fn new(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }
}

impl Default for PlayerDef {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            size: Vec2::new(8.0, 16.0),
            shape: Shape::Box,
            tuning: TuningId::DEFAULT,
            mask: u32::MAX,
            layers: 1,
            senses: 0,
            watches_ledges: false,
            solid: false,
            tag: 0,
        }
    }
}

/// What a player is doing, for choosing its animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum State {
    /// Standing or running.
    Ground,
    /// Jumping or falling.
    Air,
    /// In its crouching collider, by choice or for lack of room.
    Crouch,
    /// Dashing.
    Dash,
    /// Dashing in its sliding collider.
    Slide,
    /// Falling slowly down a wall.
    WallSlide,
    /// Holding on to a wall.
    WallGrab,
    /// Hanging from a ledge.
    Ledge,
    /// On a ladder.
    Ladder,
}

impl State {
    /// Every state.
    pub const ALL: &'static [Self] = &[
        Self::Ground,
        Self::Air,
        Self::Crouch,
        Self::Dash,
        Self::Slide,
        Self::WallSlide,
        Self::WallGrab,
        Self::Ledge,
        Self::Ladder,
    ];

    /// The name in a scene file, such as `"wall_slide"`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Air => "air",
            Self::Crouch => "crouch",
            Self::Dash => "dash",
            Self::Slide => "slide",
            Self::WallSlide => "wall_slide",
            Self::WallGrab => "wall_grab",
            Self::Ledge => "ledge",
            Self::Ladder => "ladder",
        }
    }
}

/// A player as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Player {
    /// Its handle.
    pub id: PlayerId,
    /// The top-left corner of its bounding box.
    pub position: Vec2,
    /// Its position before the last tick, for render interpolation. A teleport sets both, and a
    /// change of collider shifts both.
    pub previous_position: Vec2,
    /// The size of its present collider.
    pub size: Vec2,
    /// Box or capsule.
    pub shape: Shape,
    /// Its own velocity and what a jump took from a platform; not carries or pushes.
    pub velocity: Vec2,
    /// A dead player keeps its handle and last place until it is revived or removed.
    pub alive: bool,
    /// Whether it stands on something.
    pub grounded: bool,
    /// What it is doing.
    pub state: State,
    /// Whether it last steered left.
    pub faces_left: bool,
    /// Whether a wall stopped it going left in the last tick.
    pub wall_left: bool,
    /// Whether a wall stopped it going right in the last tick.
    pub wall_right: bool,
    /// Whether it stood, after the last tick, with no ground beyond its left foot. It is false
    /// unless it `watches_ledges`.
    pub ledge_left: bool,
    /// The same for its right foot.
    pub ledge_right: bool,
    /// Whether the ticks work out those two.
    pub watches_ledges: bool,
    /// Whether it is an obstacle to other bodies.
    pub solid: bool,
    /// The obstacle that it stands on or hangs from.
    pub support: Option<ObstacleId>,
    /// The player that it stands on or hangs from.
    pub support_player: Option<PlayerId>,
    /// Its tuning.
    pub tuning: TuningId,
    /// The layers that it meets.
    pub mask: u32,
    /// The layers that it is on.
    pub layers: u32,
    /// The layers of the players whose touch it reports.
    pub senses: u32,
    /// The tag it was given.
    pub tag: u64,
}

impl Player {
    /// Its bounding box.
    pub fn rect(&self) -> Rect {
        Rect::new(self.position.x, self.position.y, self.size.x, self.size.y)
    }

    /// Its shape and place, for queries.
    pub fn collider(&self) -> Collider {
        Collider::new(self.rect(), self.shape)
    }
}

/// A surface that a player touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Contact {
    /// Whose surface it is; [`ObstacleId::NONE`] for a player's.
    pub obstacle: ObstacleId,
    /// The player, if it is one.
    pub player: Option<PlayerId>,
    /// Of length 1, from the surface toward the player: `[0, -1]` on level ground.
    pub normal: Vec2,
    /// Which tile, if it is a tile map: of several, the one that is overlapped most.
    pub tile: Option<TileCell>,
}

/// What a player touches on each side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Contacts {
    /// What it stands on.
    pub ground: Option<Contact>,
    /// What is against its head.
    pub ceiling: Option<Contact>,
    /// What stops it going left.
    pub left: Option<Contact>,
    /// What stops it going right.
    pub right: Option<Contact>,
}
