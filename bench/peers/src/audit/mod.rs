//! Judges every engine's players by the same rules, from their places and the scene alone.

mod geometry;

use std::collections::HashMap;

use serde::Serialize;
use surefoot::{Buttons, Input, Outline, Shape, Surface, Vec2};
use surefoot_scene::Scene;

use crate::tick_inputs::InputRecorder;
use geometry::{Convex, Point};

/// An overlap counts from this depth, in px. It is well past the slop that Box2D rests in.
const INSIDE_DEPTH: f64 = 0.5;
/// A way is free if this far ahead is, in px, and as far up: a bump or a 45° slope is no excuse.
const WAY_AHEAD: f64 = 2.0;
/// A runner has stalled if it makes less than this in a tick, in px.
const STALL_SPEED: f64 = 1.0 / 64.0;
/// The ground that carries a player is this near, in px.
const SUPPORT_DISTANCE: f64 = 1.0;
/// The side of a cell of the index, in px.
const CELL: f64 = 128.0;
/// Anything that covers more cells is tested against everyone.
const MAX_CELLS: i64 = 1024;

/// A living player, as its engine has it.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// The top-left corner of its bounding box.
    pub position: Vec2,
    pub size: Vec2,
    pub shape: Shape,
    pub grounded: bool,
    pub riding: bool,
}

/// Counts of players at the end of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Faults {
    /// Overlapping something solid.
    pub inside: usize,
    /// On the ground and told to run, with a free way, and not getting on.
    pub stalled: usize,
    /// Wholly beside or below the level's bounding box.
    pub outside: usize,
    /// Crushed or out of the world, and not yet revived. The peers kill nobody.
    pub dead: usize,
}

/// Parts of all the players, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Shares {
    pub moving: f64,
    pub in_air: f64,
    pub riding: f64,
}

impl Shares {
    /// Over one tick.
    pub fn between(before: &[Option<Figure>], after: &[Option<Figure>]) -> Self {
        let share = |test: fn(Figure, Figure) -> bool| {
            let pairs = before.iter().zip(after).filter_map(|(&before, &after)| before.zip(after));
            pairs.filter(|&(before, after)| test(before, after)).count() as f64
                / before.len().max(1) as f64
        };
        Self {
            moving: share(|before, after| {
                let [x, y] = point(after.position - before.position);
                x.hypot(y) >= STALL_SPEED
            }),
            in_air: share(|_, after| !after.grounded),
            riding: share(|_, after| after.riding),
        }
    }

    pub fn mean(all: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
        Self {
            moving: mean(|shares| shares.moving),
            in_air: mean(|shares| shares.in_air),
            riding: mean(|shares| shares.riding),
        }
    }
}

/// What holds for every engine after some tick.
pub struct TickState {
    platforms: Vec<Option<Vec2>>,
    inputs: Vec<Input>,
}

impl TickState {
    pub fn of(recorder: &InputRecorder) -> Self {
        Self { platforms: recorder.platforms(), inputs: recorder.inputs().to_vec() }
    }
}

struct Piece {
    convex: Convex,
    is_rect: bool,
    surface: Surface,
    platform: Option<usize>,
}

/// The level as it is at the last of some moments, with every tile on its own.
pub struct Auditor<'a> {
    scene: &'a Scene,
    moments: Vec<TickState>,
    pieces: Vec<Piece>,
    cells: HashMap<[i64; 2], Vec<usize>>,
    large: Vec<usize>,
    bounds: [Point; 2],
}

impl<'a> Auditor<'a> {
    /// `moments` follow each other, and there is at least one.
    pub fn new(scene: &'a Scene, moments: Vec<TickState>) -> Self {
        let places = moments[moments.len() - 1].platforms.clone();
        let bounds = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        let (pieces, cells, large) = Default::default();
        let mut auditor = Self { scene, moments, pieces, cells, large, bounds };

        if let Some(tiles) = &scene.tiles {
            let whole = Outline::from([0.0, 0.0, tiles.size.x, tiles.size.y]);
            for (index, tile) in tiles.cells.iter().enumerate() {
                let Some(kind) = tile.kind(tiles.size) else { continue };
                let [column, row] =
                    [index % tiles.columns, index / tiles.columns].map(|n| n as f32);
                let place = tiles.origin + Vec2::new(column * tiles.size.x, row * tiles.size.y);
                auditor.add(
                    kind.outline.as_ref().unwrap_or(&whole),
                    kind.surface,
                    Some(place),
                    None,
                );
            }
        }
        for solid in &scene.solids {
            auditor.add(&solid.outline, solid.surface, None, None);
        }
        for (index, (platform, place)) in scene.platforms.iter().zip(places).enumerate() {
            if place.is_some() {
                auditor.add(&platform.def.outline, platform.def.surface, place, Some(index));
            }
        }
        auditor
    }

    /// `film` has one engine's players at each of the moments.
    pub fn faults(&self, film: &[Vec<Option<Figure>>]) -> Faults {
        let mut faults = Faults::default();
        for (index, player) in self.scene.players.iter().enumerate() {
            let Some(last) = film[film.len() - 1][index] else {
                faults.dead += 1;
                continue;
            };
            let body = last.convex(last.shape);
            let mut solids = self.near(&body, player.mask).filter(|piece| !piece.surface.one_way);
            if self.is_outside(&last) {
                faults.outside += 1;
            } else if solids.any(|piece| body.depth(&piece.convex) > INSIDE_DEPTH) {
                faults.inside += 1;
            } else if (1..film.len()).all(|tick| self.stalls(film, index, tick) == Some(true)) {
                faults.stalled += 1;
            }
        }
        faults
    }

    /// Adds `outline`, with the corner of its bounding box at `place` if there is one.
    fn add(
        &mut self,
        outline: &Outline,
        surface: Surface,
        place: Option<Vec2>,
        platform: Option<usize>,
    ) {
        let mut convex = match outline {
            Outline::Rect(rect) => {
                Convex::rect(point(rect.position()), point(rect.position() + rect.size()))
            }
            Outline::Polygon(corners) => {
                Convex { corners: corners.iter().copied().map(point).collect(), radius: 0.0 }
            }
            _ => unreachable!("the peers refuse other outlines"),
        };
        if let Some([x, y]) = place.map(point) {
            let [[left, top], _] = convex.bounds();
            convex = convex.shifted([x - left, y - top]);
        }

        let [least, greatest] = convex.bounds();
        for axis in 0..2 {
            self.bounds[0][axis] = self.bounds[0][axis].min(least[axis]);
            self.bounds[1][axis] = self.bounds[1][axis].max(greatest[axis]);
        }
        let (count, cells) = cells_around(&convex);
        if count > MAX_CELLS {
            self.large.push(self.pieces.len());
        } else {
            cells.for_each(|cell| self.cells.entry(cell).or_default().push(self.pieces.len()));
        }
        let is_rect = matches!(outline, Outline::Rect(_));
        self.pieces.push(Piece { convex, is_rect, surface, platform });
    }

    /// At least all that is within a few pixels of `body`.
    fn near(&self, body: &Convex, mask: u32) -> impl Iterator<Item = &Piece> {
        let listed = cells_around(body).1.filter_map(|cell| self.cells.get(&cell)).flatten();
        let pieces = listed.chain(&self.large).map(|&index| &self.pieces[index]);
        pieces.filter(move |piece| piece.surface.layers & mask != 0)
    }

    fn is_outside(&self, figure: &Figure) -> bool {
        let [[left, _], [right, bottom]] = self.bounds;
        let ([x, y], [width, _]) = (point(figure.position), point(figure.size));
        !(x + width >= left && x <= right && y <= bottom)
    }

    /// Whether a player stalls on the way to moment `tick`; `None` if it is no grounded runner.
    fn stalls(&self, film: &[Vec<Option<Figure>>], index: usize, tick: usize) -> Option<bool> {
        let grounded = |tick: usize| film[tick][index].filter(|figure| figure.grounded);
        let (before, after) = (grounded(tick - 1)?, grounded(tick)?);
        let Input::Buttons(buttons) = self.moments[tick].inputs[index] else { return None };
        let heading = f64::from(buttons.contains(Buttons::RIGHT))
            - f64::from(buttons.contains(Buttons::LEFT));
        let last = grounded(film.len() - 1).filter(|_| heading != 0.0)?;

        let (body, mask) = (last.convex(last.shape), self.scene.players[index].mask);
        let mut near = self.near(&body, mask);
        let is_blocked = near.any(|piece| {
            // Against a box, even a capsule steps as its bounding box would.
            let probe = last.convex(if piece.is_rect { Shape::Box } else { last.shape });
            let probe = probe.shifted([heading * WAY_AHEAD, -WAY_AHEAD]);
            !piece.surface.one_way && probe.depth(&piece.convex) > 0.0
        });

        let feet = last.convex(Shape::Box);
        let ground =
            self.near(&body, mask).filter(|piece| feet.depth(&piece.convex) > -SUPPORT_DISTANCE);
        let mut carries = ground.map(|piece| self.carry(piece, tick)).peekable();
        let moved = f64::from(after.position.x - before.position.x);
        let is_still =
            carries.peek().is_some() && carries.all(|by| (moved - by).abs() < STALL_SPEED);
        Some(is_still && !is_blocked)
    }

    /// How far `piece` takes its riders to the right on the way to moment `tick`.
    fn carry(&self, piece: &Piece, tick: usize) -> f64 {
        let place = |tick: usize| self.moments[tick].platforms[piece.platform?];
        let step = place(tick).zip(place(tick - 1)).map_or(0.0, |(to, from)| to.x - from.x);
        f64::from(step + piece.surface.conveyor)
    }
}

impl Figure {
    fn convex(&self, shape: Shape) -> Convex {
        let ([x, y], [width, height]) = (point(self.position), point(self.size));
        let fill = if shape == Shape::Capsule { Convex::capsule } else { Convex::rect };
        fill([x, y], [x + width, y + height])
    }
}

fn point(vector: Vec2) -> Point {
    [vector.x.into(), vector.y.into()]
}

/// How many cells are within [`WAY_AHEAD`] of a shape's bounding box, and which.
fn cells_around(convex: &Convex) -> (i64, impl Iterator<Item = [i64; 2]> + use<>) {
    let [least, greatest] = convex.bounds();
    let [left, top] = least.map(|at| ((at - WAY_AHEAD) / CELL).floor() as i64);
    let [right, bottom] = greatest.map(|at| ((at + WAY_AHEAD) / CELL).floor() as i64);
    let cells = (top..=bottom).flat_map(move |y| (left..=right).map(move |x| [x, y]));
    ((right - left + 1) * (bottom - top + 1), cells)
}
