//! Where the players of a run went, and where they were crushed.

use std::ops::RangeBounds;

use surefoot::{EventKind, Rect, Vec2};
use surefoot_draw::{Painter, centre, crush_mark, palette, union};
use surefoot_scene::{Runner, Scene};

/// More trails than this would paint the picture over.
const MOST_TRAILS: usize = 500;
/// A longer run is sampled less often than every tick.
const MOST_POINTS: u64 = 4_000_000;

pub struct Trails {
    trails: Vec<Trail>,
    players: usize,
    stride: u64,
    crushes: Vec<(u64, Vec2)>,
}

struct Trail {
    player: usize,
    /// The middle of the player, in one line for each of its lives.
    lives: Vec<Vec<Vec2>>,
    was_alive: bool,
    /// All that its collider has covered.
    swept: Option<Rect>,
}

impl Trails {
    /// Trails for the first players of `scene`, and for `followed` whichever it is.
    pub fn new(scene: &Scene, ticks: u64, followed: Option<usize>) -> Self {
        let players = scene.players.len();
        let late = followed.filter(|&player| player >= MOST_TRAILS);
        let trail = |player| Trail { player, lives: Vec::new(), was_alive: false, swept: None };
        let trails: Vec<_> = (0..players.min(MOST_TRAILS)).chain(late).map(trail).collect();
        let stride = (ticks * trails.len() as u64).div_ceil(MOST_POINTS).max(1);
        Self { trails, players, stride, crushes: Vec::new() }
    }

    pub fn record(&mut self, runner: &Runner) {
        let rect = |index| {
            let player = runner.player(index).unwrap_or_default();
            (Rect::new(0.0, 0.0, player.size.x, player.size.y).at(player.position), player.alive)
        };
        let crushed = runner.events().filter(|event| event.kind == EventKind::Crushed);
        let places = crushed.filter_map(|event| event.player).map(|index| centre(rect(index).0));
        self.crushes.extend(places.map(|place| (runner.tick(), place)));

        for trail in &mut self.trails {
            let (rect, alive) = rect(trail.player);
            if alive && !trail.was_alive {
                trail.lives.push(Vec::new());
            }
            let is_due = runner.tick().is_multiple_of(self.stride) && alive;
            if let Some(line) = trail.lives.last_mut()
                && (is_due || alive != trail.was_alive)
                && line.last() != Some(&centre(rect))
            {
                line.push(centre(rect));
                trail.swept = Some(trail.swept.map_or(rect, |swept| union(swept, rect)));
            }
            trail.was_alive = alive;
        }
    }

    /// The box that one player, or else all, stayed in.
    pub fn swept(&self, player: Option<usize>) -> Option<Rect> {
        let wanted = self.trails.iter().filter(|t| player.is_none_or(|player| t.player == player));
        wanted.filter_map(|trail| trail.swept).reduce(union)
    }

    pub fn draw(&self, painter: &mut Painter) {
        let width = painter.length(painter.view.scale().clamp(1.0, 2.0));
        for trail in self.trails.iter().rev() {
            let color = palette::player(trail.player);
            for line in &trail.lives {
                painter.line(line.iter().copied(), width, color);
                line.iter().take(1).for_each(|&start| painter.disc(start, 2.0 * width, color));
            }
        }
    }

    pub fn mark_crushes(&self, painter: &mut Painter, ticks: impl RangeBounds<u64>) {
        let due = self.crushes.iter().filter(|(tick, _)| ticks.contains(tick));
        due.for_each(|&(_, place)| crush_mark(painter, place));
    }

    /// Words for the summary, if some players have no trail.
    pub fn left_out(&self) -> String {
        match self.trails.len() {
            count if count < self.players => {
                format!(", trails for {count} of {} players", self.players)
            }
            _ => String::new(),
        }
    }
}
