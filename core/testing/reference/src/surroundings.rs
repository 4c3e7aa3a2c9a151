//! The obstacles near one player, and its moves among them.

use surefoot::boxes::{BoxOutcome, BoxSolver, MovingBox};
use surefoot::{ObstacleId, Vec2};

use crate::Player;
use crate::geometry::{Area, Contact, Face, Rules, max, min};
use crate::grid::Grid;

/// A box of terrain, or a platform.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub area: Area,
    pub moved: Vec2,
    /// The low half of its handle, which ties go by.
    pub key: u32,
    pub one_way: bool,
}

impl Piece {
    pub fn is_moving(&self) -> bool {
        self.moved != Vec2::ZERO
    }
}

pub fn handle(key: u32) -> ObstacleId {
    ObstacleId::from_bits(1 << 32 | u64::from(key))
}

/// Pieces, and a grid of their indices.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub pieces: Vec<Piece>,
    pub grid: Grid,
}

#[derive(Clone, Copy)]
pub struct CastFilter {
    pub one_ways: bool,
    /// It steps onto the low sides of one-ways.
    pub walking: bool,
}

impl CastFilter {
    pub const SOLIDS: Self = Self { one_ways: false, walking: false };

    fn sees(self, piece: &Piece) -> bool {
        self.one_ways || !piece.one_way
    }
}

pub struct SlideResult {
    pub body: Area,
    pub stopped_x: bool,
    pub stopped_y: bool,
    /// The wall and the ceiling that stopped it: each one's key, and the body at that moment.
    pub wall: Option<(u32, Area)>,
    pub ceiling: Option<(u32, Area)>,
    pub unpaid_rise: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Scratch {
    near: Vec<Piece>,
    solver: BoxSolver,
}

pub struct Surroundings<'a> {
    pub rules: &'a Rules,
    layers: &'a [Layer; 2],
    pub(crate) near: &'a mut Vec<Piece>,
    solver: &'a mut BoxSolver,
    covered: Area,
    /// Within a tick: where the player was before anything moved, and whether it was grounded.
    start: Option<(Area, bool)>,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        rules: &'a Rules,
        layers: &'a [Layer; 2],
        Scratch { near, solver }: &'a mut Scratch,
        start: Option<(Area, bool)>,
        guess: Area,
    ) -> Self {
        let mut surroundings = Self { rules, layers, near, solver, covered: guess, start };
        surroundings.gather();
        surroundings
    }

    fn gather(&mut self) {
        self.near.clear();
        for layer in self.layers {
            layer.grid.query(self.covered, |index| {
                let piece = layer.pieces[index as usize];
                let old = piece.area.shifted(-piece.moved);
                let was_below = |(start, grounded): (Area, bool)| {
                    start.max.y > old.min.y && (start.is_over(old) || !grounded)
                };
                if !(piece.one_way && piece.moved.y > 0.0 && self.start.is_some_and(was_below)) {
                    self.near.push(piece);
                }
            });
        }
    }

    pub fn cover(&mut self, area: Area) {
        if !self.covered.contains(area) {
            self.covered = self.covered.union(area);
            self.gather();
        }
    }

    /// What platforms do to a player. If nothing is near its way but its support, that is a carry.
    pub fn carry_and_push(&mut self, player: &Player, carry: Vec2) -> BoxOutcome {
        let start = player.area();
        let way = start.swept(carry);
        self.cover(way);
        let contests = |piece: &Piece| {
            let before = piece.area.shifted(-piece.moved);
            before.overlaps(start)
                || (piece.moved != carry || Some(piece.key) != player.support_key())
                    && (piece.is_moving() || carry != Vec2::ZERO)
                    && piece.area.union(before).touches(way)
        };
        if !self.near.iter().any(contests) {
            return BoxOutcome { position: start.min + carry, crushed: None, lifter: None };
        }

        let layers = self.layers;
        let find = |[min, max]: [Vec2; 2], found: &mut dyn FnMut(MovingBox, u32, bool)| {
            for layer in layers {
                layer.grid.query(Area { min, max }, |index| {
                    let Piece { area, moved, key, one_way } = layer.pieces[index as usize];
                    let (position, size) = (area.min - moved, area.max - area.min);
                    found(MovingBox { position, size, motion: moved }, key, one_way);
                });
            }
        };
        let body = MovingBox { position: start.min, size: player.size, motion: carry };
        let stance = [player.grounded, player.ducks()];
        self.solver.solve(&self.rules.config, body, player.own, stance, &find)
    }

    /// The least key among the solids that `body` is inside.
    pub fn overlap(&mut self, body: Area) -> Option<u32> {
        self.cover(body);
        self.near
            .iter()
            .filter(|piece| !piece.one_way && piece.area.overlaps(body))
            .map(|piece| piece.key)
            .min()
    }

    fn is_low(&self, body: Area, motion: Vec2, contact: Contact, piece: &Piece) -> bool {
        self.rules.snap(motion.y * contact.time) - (piece.area.min.y - body.max.y)
            <= self.rules.step
    }

    pub fn cast(
        &mut self,
        body: Area,
        motion: Vec2,
        filter: CastFilter,
    ) -> Option<(Contact, Piece)> {
        self.cover(body.swept(motion));
        let rank = |at: &Contact, piece: &Piece| {
            (at.time, at.on_corner, at.face.is_side(), piece.one_way, piece.key)
        };
        let mut first: Option<(Contact, Piece)> = None;
        for piece in self.near.iter().filter(|piece| filter.sees(piece)) {
            let Some(contact) = body.meet(motion, piece.area) else { continue };
            let stops = !piece.one_way
                || contact.face == Face::Top
                || filter.walking
                    && contact.face.is_side()
                    && self.is_low(body, motion, contact, piece);
            if stops && first.is_none_or(|(at, other)| rank(&contact, piece) < rank(&at, &other)) {
                first = Some((contact, *piece));
            }
        }
        first
    }

    /// One who `ducks` goes into any hole that fits, and takes no step out of it.
    pub fn slide(
        &mut self,
        body: Area,
        motion: Vec2,
        filter: CastFilter,
        ducks: bool,
    ) -> SlideResult {
        let walks = ducks && filter.walking && motion.y == 0.0 && motion.x != 0.0;
        let Some(hole) = walks.then(|| self.hole_in_floor(body, motion.x)).flatten() else {
            return self.slide_all_of(body, motion, filter, ducks);
        };
        let mut slid = self.slide_all_of(body, hole, filter, ducks);
        if slid.body == body.shifted(hole) {
            slid.body = slid.body.shifted(Vec2::new(0.0, self.rules.unit));
        }
        slid
    }

    fn slide_all_of(
        &mut self,
        body: Area,
        mut left: Vec2,
        mut filter: CastFilter,
        ducks: bool,
    ) -> SlideResult {
        let mut slid = SlideResult {
            body,
            stopped_x: false,
            stopped_y: false,
            wall: None,
            ceiling: None,
            unpaid_rise: 0.0,
        };
        let in_air = !filter.walking;
        while left != Vec2::ZERO {
            let Some((contact, piece)) = self.cast(slid.body, left, filter) else {
                slid.body = slid.body.shifted(left);
                break;
            };
            let along = self.rules.snap_vector(left * contact.time);
            let side = contact.face.is_side();
            let done = if side {
                Vec2::new(contact.way, along.y)
            } else {
                Vec2::new(along.x, contact.way)
            };
            let touching = slid.body.shifted(done);
            let drops_in = ducks && in_air && left.y > 0.0;
            let low = side && !drops_in && self.is_low(slid.body, left, contact, &piece);
            let step = if low {
                self.step(touching, left.x, CastFilter { one_ways: piece.one_way, ..filter })
            } else {
                None
            };
            if step.is_none() && side && piece.one_way {
                filter.walking = false;
                continue;
            }

            slid.body = touching.shifted(Vec2::new(0.0, -step.unwrap_or(0.0)));
            let rises = left.y < 0.0;
            left -= done;
            match step {
                Some(lift) if rises => {
                    slid.unpaid_rise += max(lift + left.y, 0.0);
                    left.y = min(left.y + lift, 0.0);
                }
                Some(_) => {}
                None if !side => {
                    slid.ceiling = (contact.face != Face::Top).then_some((piece.key, slid.body));
                    (left.y, slid.stopped_y) = (0.0, true);
                }
                None => match self.opening_in_wall(slid.body, left, filter) {
                    Some(way) => {
                        let run = self.rules.snap(left.x * ((left.y - way.y) / left.y));
                        left =
                            Vec2::new(if run == 0.0 { 0.0 } else { run - way.x }, left.y - way.y);
                        slid.body = slid.body.shifted(way);
                    }
                    None => {
                        (left.x, slid.stopped_x) = (0.0, true);
                        slid.wall = Some((piece.key, slid.body));
                    }
                },
            }
        }
        slid
    }

    /// How far `body` rises to get over the edge in front of it, if it can.
    fn step(&mut self, body: Area, heading: f32, filter: CastFilter) -> Option<f32> {
        let beyond = body.shifted(Vec2::new(self.rules.unit.copysign(heading), 0.0));
        self.cover(beyond.swept(Vec2::new(0.0, -self.rules.step)));
        let under =
            self.near.iter().filter(|piece| filter.sees(piece) && piece.area.is_over(beyond));
        let under = under.filter(|piece| !(piece.one_way && piece.area.overlaps(body)));
        let height = |piece: &Piece| body.max.y - piece.area.min.y;
        let low = under.filter(|piece| (0.0..=self.rules.step).contains(&height(piece)));
        let onto_next = |lift: f32| {
            let head = |piece: &Piece| beyond.min.y - if piece.one_way { 0.0 } else { lift };
            low.clone().filter(|piece| piece.area.max.y > head(piece)).map(height).reduce(max)
        };
        let mut lift = onto_next(0.0)?;
        while let Some(higher) = onto_next(lift).filter(|&higher| higher > lift) {
            lift = higher;
        }

        let up = Vec2::new(0.0, -lift);
        let solids = CastFilter { one_ways: false, ..filter };
        let blocks = |piece: &Piece| {
            solids.sees(piece)
                && piece.area.overlaps(beyond.shifted(up))
                && !piece.area.overlaps(body)
        };
        (!self.near.iter().any(blocks) && self.cast(body, up, solids).is_none()).then_some(lift)
    }

    /// The ground within `reach` that holds a body falling at this speed: the drop, and the key.
    pub fn ground(
        &mut self,
        body: Area,
        reach: f32,
        fall_speed: f32,
        support: Option<u32>,
    ) -> Option<(f32, u32)> {
        self.cover(body.swept(Vec2::new(0.0, reach)));
        let drop_to = |piece: &Piece| piece.area.min.y - body.max.y;
        let below = self
            .near
            .iter()
            .filter(|piece| piece.area.is_over(body) && (0.0..=reach).contains(&drop_to(piece)));
        let drop = below.clone().map(drop_to).reduce(min)?;
        let holders =
            below.filter(|piece| drop_to(piece) == drop && fall_speed >= min(piece.moved.y, 0.0));
        if let Some(key) = support.filter(|&key| holders.clone().any(|piece| piece.key == key)) {
            return Some((drop, key));
        }

        // A piece may be listed twice, and a tile map has many.
        let width = |key: u32| -> f32 {
            let parts = holders.clone().filter(|piece| piece.key == key);
            let first_times = parts.clone().enumerate().filter(|(at, piece)| {
                !parts.clone().take(*at).any(|other| other.area == piece.area)
            });
            first_times
                .map(|(_, piece)| {
                    min(piece.area.max.x, body.max.x) - max(piece.area.min.x, body.min.x)
                })
                .sum()
        };
        let wider = |best: u32, key: u32| {
            if key != best && (width(key), best) > (width(best), key) { key } else { best }
        };
        Some((drop, holders.clone().map(|piece| piece.key).reduce(wider)?))
    }
}
