//! Chooses the size of a picture and what it shows.

use std::fmt;

use surefoot::{Rect, Vec2};
use surefoot_draw::{View, centre, extent, grow, interpolate, union};
use surefoot_scene::Scene;

use super::{Args, MAX_SIDE, Trails};

const PNG_SIZE: [u16; 2] = [1600, 1000];
const GIF_SIZE: [u16; 2] = [800, 500];
const LEAST_SIDE: f32 = 120.0;
/// A small level is not enlarged more than this.
const MOST_SCALE: f32 = 4.0;
/// A GIF follows a player who would otherwise be less tall than this, in pixels…
const LEAST_PLAYER: f32 = 8.0;
/// …and draws it this tall.
const FOLLOWED_PLAYER: f32 = 32.0;
/// The share of the way to its player that the view moves in a tick.
const FOLLOW_RATE: f32 = 0.12;

#[derive(Clone)]
pub struct Framing {
    pub size: [u16; 2],
    /// The player that the view moves with.
    pub follows: Option<usize>,
    scale: f32,
    centre: Vec2,
    /// The level and the play in it.
    area: Rect,
}

impl Framing {
    pub fn new(args: &Args, scene: &Scene, trails: &Trails, is_animated: bool) -> Self {
        let most = args.size.unwrap_or(if is_animated { GIF_SIZE } else { PNG_SIZE });
        let [width, height] = most.map(f32::from);
        let fit = |area: Rect| (width / area.w).min(height / area.h).min(MOST_SCALE);
        let tall = scene.players.get(args.follow.unwrap_or(0)).map_or(16.0, |player| player.size.y);

        // Jumps above the level are shown, and not the long fall of whoever drops out of it.
        let level = extent(scene);
        let played = |player| trails.swept(player).map(|swept| clip(swept, level, tall));
        let whole = played(None).map_or(level, |played| union(level, played));
        let is_walled = scene.tiles.is_some() && whole == level;
        let mut area = if is_walled { level } else { grow(whole, tall) };

        let is_too_large = match args.scale {
            Some(scale) => is_animated && scale > fit(area),
            None => is_animated && fit(area) * tall < LEAST_PLAYER,
        };
        let follows = args.follow.or((is_too_large && !scene.players.is_empty()).then_some(0));
        if !is_animated && (follows.is_some() || fit(area) * tall < 1.0) {
            // One picture follows by showing just where the play was.
            let close = played(follows).map(|played| grow(played, 4.0 * tall));
            area =
                close.filter(|&close| follows.is_some() || fit(close) > fit(area)).unwrap_or(area);
        }
        let follows = follows.filter(|_| is_animated);

        let scale = args.scale.unwrap_or_else(|| match fit(area) {
            fitted if follows.is_some() => (FOLLOWED_PLAYER / tall).max(fitted.min(2.0)),
            fitted if fitted > 2.0 => fitted.floor(),
            fitted => fitted,
        });
        let limit = if args.scale.is_some() && follows.is_none() { [MAX_SIDE; 2] } else { most };
        let side = |length: f32, most| ((length * scale).round().max(LEAST_SIDE) as u16).min(most);
        let size = args.size.unwrap_or([side(area.w, limit[0]), side(area.h, limit[1])]);
        Self { size, follows, scale, centre: centre(area), area }
    }

    /// Moves the view toward a player, who never gets out of its middle half.
    pub fn follow(&mut self, player: Vec2, at_once: bool) {
        let [x, y] = self.size.map(|side| f32::from(side) / self.scale / 4.0);
        let lag =
            interpolate(self.centre, player, if at_once { 1.0 } else { FOLLOW_RATE }) - player;
        self.centre = player + Vec2::new(lag.x.clamp(-x, x), lag.y.clamp(-y, y));
    }

    pub fn view(&self) -> View {
        View::within(self.area, self.centre, self.scale, self.size.map(f32::from).into())
    }
}

impl fmt::Display for Framing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        write!(f, "{width} × {height} px at scale {}", (self.scale * 1000.0).round() / 1000.0)?;
        self.follows.map_or(Ok(()), |player| write!(f, ", following player {player}"))
    }
}

/// The part of `swept` that is near `level`, for a player `tall` px high.
fn clip(swept: Rect, level: Rect, tall: f32) -> Rect {
    let near = grow(level, level.w.max(level.h).max(20.0 * tall));
    let (x, y) = (swept.x.max(near.x), swept.y.max(near.y));
    let right = (swept.x + swept.w).min(near.x + near.w);
    let bottom = (swept.y + swept.h).min(level.y + level.h + 2.0 * tall);
    Rect::new(x, y, right - x, bottom - y)
}
