//! A scene's players and what drives them.

use std::sync::Arc;

use surefoot::{Buttons, PlayerDef, Shape, Tuning, TuningId, Vec2};

/// A player in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The top-left corner of its bounding box at the start.
    pub position: Vec2,
    /// Its size when standing.
    pub size: Vec2,
    /// Box or capsule.
    pub shape: Shape,
    /// Its own tuning, whole, in place of the scene's.
    pub tuning: Option<Arc<Tuning>>,
    /// It meets obstacles whose `layers` share a bit with this.
    pub mask: u32,
    /// The layers that it is on.
    pub layers: u32,
    /// The layers of the players whose touch it reports.
    pub senses: u32,
    /// Whether the ticks work out if it is at a ledge.
    pub watches_ledges: bool,
    /// Whether it is an obstacle to other bodies.
    pub solid: bool,
    /// What drives it.
    pub control: Control,
    /// Before the tick after its death it is revived at `position`, or at a free spot near it.
    pub respawn: bool,
    /// Anything the host likes.
    pub tag: u64,
}

impl Player {
    /// An 8 × 16 px box that holds no button.
    pub fn new(position: impl Into<Vec2>) -> Self {
        let PlayerDef { position, size, shape, mask, layers, senses, watches_ledges, .. } =
            PlayerDef::new(position);
        let control = Control::default();
        Self {
            position,
            size,
            shape,
            tuning: None,
            mask,
            layers,
            senses,
            watches_ledges,
            solid: false,
            control,
            respawn: false,
            tag: 0,
        }
    }

    /// An 8 × 16 px box that plays at random, from `seed`.
    pub fn bot(position: impl Into<Vec2>, seed: u64) -> Self {
        Self { control: Control::Bot(seed), ..Self::new(position) }
    }

    /// The engine's definition of it, given the handle of its tuning.
    pub fn to_def(&self, tuning: TuningId) -> PlayerDef {
        let mut def = PlayerDef::new(self.position);
        (def.size, def.shape, def.mask) = (self.size, self.shape, self.mask);
        (def.layers, def.tuning, def.tag) = (self.layers, tuning, self.tag);
        def.with_senses(self.senses).with_watches_ledges(self.watches_ledges).with_solid(self.solid)
    }
}

/// What drives a player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// These inputs. Entries that overlap add up.
    Script(Vec<InputSpan>),
    /// A bot with this seed. It runs, jumps, and uses the moves that its tuning has on.
    Bot(u64),
}

impl Default for Control {
    fn default() -> Self {
        Self::Script(Vec::new())
    }
}

/// A player's input over a span of ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InputSpan {
    /// The first tick, counting from 1.
    pub from: u64,
    /// The last tick, included.
    pub to: u64,
    /// The buttons that are held.
    pub hold: Buttons,
    /// The host's velocity, which takes the place of buttons and gravity.
    pub velocity: Option<Vec2>,
    /// Added to the player's velocity before each of the ticks.
    pub impulse: Option<Vec2>,
    /// An analog stick, with each part from −1 to 1.
    pub stick: Option<Vec2>,
    /// Replaces the player's velocity before each of the ticks, and before any impulse.
    pub set_velocity: Option<Vec2>,
}

impl InputSpan {
    /// Holds `buttons` on ticks `from` to `to`.
    pub fn hold(from: u64, to: u64, buttons: Buttons) -> Self {
        Self {
            from,
            to,
            hold: buttons,
            velocity: None,
            impulse: None,
            stick: None,
            set_velocity: None,
        }
    }

    /// The key of the first thing in it that is neither buttons nor the host's velocity.
    pub fn control(&self) -> Option<&'static str> {
        let keys =
            [("impulse", self.impulse), ("stick", self.stick), ("set_velocity", self.set_velocity)];
        keys.into_iter().find_map(|(key, value)| value.map(|_| key))
    }

    /// Moves at `velocity` on ticks `from` to `to`.
    pub fn velocity(from: u64, to: u64, velocity: impl Into<Vec2>) -> Self {
        Self { velocity: Some(velocity.into()), ..Self::hold(from, to, Buttons::NONE) }
    }

    /// Adds `impulse` once, before `tick`.
    pub fn impulse(tick: u64, impulse: impl Into<Vec2>) -> Self {
        Self { impulse: Some(impulse.into()), ..Self::hold(tick, tick, Buttons::NONE) }
    }
}
