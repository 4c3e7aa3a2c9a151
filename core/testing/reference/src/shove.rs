//! What platforms do to one player: carry, push, nudge, evict and crush.

use surefoot::{Vec2, limits};

use crate::geometry::{Area, Face, max, min};
use crate::surroundings::{Piece, Sight, Surroundings};

const PUSH_PASSES: usize = 8;
const STRAIGHT_PASSES: usize = 8;
const EVICT_PASSES: usize = 4;
const ANYWHERE: Vec2 = Vec2::new(f32::INFINITY, f32::INFINITY);

#[derive(Clone, Copy)]
pub struct Shove {
    pub start: Area,
    pub grounded: bool,
    pub heading: f32,
    pub step_on: bool,
}

#[derive(Clone, Copy)]
pub struct Shoved {
    pub body: Area,
    pub lifter: Option<Piece>,
    pub stuck: bool,
    pub by: Option<u32>,
    pub against: Option<u32>,
    owed: Vec2,
}

impl Shoved {
    fn at(body: Area) -> Self {
        Self { body, lifter: None, stuck: false, by: None, against: None, owed: Vec2::ZERO }
    }
}

struct Debt {
    piece: Piece,
    face: Face,
    /// To the outside of that face.
    push: Vec2,
    /// To stand on it instead.
    lift: Option<f32>,
}

impl Debt {
    fn size(&self) -> f32 {
        self.lift.unwrap_or((self.push.x + self.push.y).abs())
    }
}

impl Shove {
    pub fn run(&self, world: &mut Surroundings, carry: Vec2) -> Shoved {
        let carried = world.slide(self.start, carry, self.sight(false)).body;
        let mut shoved = self.push(world, carried, false);
        if shoved.stuck {
            shoved = self
                .find_room(world, &shoved)
                .or_else(|| self.push_then_carry(world, carry))
                .or_else(|| Self { step_on: false, ..*self }.push_then_carry(world, carry))
                .or_else(|| self.go_straight(world, carry))
                .or_else(|| self.find_room(world, &Shoved::at(self.start)))
                .unwrap_or(shoved);
        }
        if !shoved.stuck {
            evict(world, &mut shoved);
        }
        shoved
    }

    fn sight(&self, squeezed: bool) -> Sight {
        Sight {
            movers: false,
            one_ways: !squeezed,
            walking: self.grounded && !squeezed && self.step_on,
            steps: self.step_on,
        }
    }

    fn push(&self, world: &mut Surroundings, body: Area, squeezed: bool) -> Shoved {
        let (mut shoved, mut brace) = (Shoved::at(body), None);
        for pass in 0..=PUSH_PASSES {
            let Some(debt) = self.deepest_debt(world, shoved.body, squeezed) else { return shoved };
            if pass == PUSH_PASSES {
                break;
            }
            let lift = debt.lift.map(|lift| Vec2::new(0.0, -lift)).filter(|&up| {
                !debt.face.is_side()
                    || debt.piece.one_way
                    || world.cast(shoved.body, up, Sight::SOLIDS).is_none()
            });
            shoved.owed = lift.unwrap_or(debt.push);
            let slid = world.slide(shoved.body, shoved.owed, self.sight(squeezed));
            let by = Some(debt.piece.key);
            shoved.against = slid.blocker.map(|blocker| blocker.0).or(if by == shoved.by {
                shoved.against
            } else {
                shoved.by
            });
            shoved.by = by;
            shoved.lifter = lift.map(|_| debt.piece).or(shoved.lifter);

            let face = slid
                .blocker
                .map_or(if lift.is_some() { Face::Top } else { debt.face }, |blocker| blocker.1);
            if std::mem::replace(&mut shoved.body, slid.body) == slid.body && brace == Some(face) {
                break;
            }
            brace = Some(face);
        }
        Shoved { stuck: true, ..shoved }
    }

    fn deepest_debt(&self, world: &mut Surroundings, body: Area, squeezed: bool) -> Option<Debt> {
        world.cover(self.start.union(body));
        let movers =
            world.near.iter().filter(|piece| piece.is_moving() && !(piece.one_way && squeezed));
        let debts = movers.filter_map(|piece| self.debt_to(world, piece, body, squeezed));
        debts.reduce(|a, b| if (b.size(), a.piece.key) > (a.size(), b.piece.key) { b } else { a })
    }

    fn debt_to(
        &self,
        world: &Surroundings,
        piece: &Piece,
        body: Area,
        squeezed: bool,
    ) -> Option<Debt> {
        let (rules, area) = (world.rules, piece.area);
        let from = self.start.shifted(piece.moved);
        let motion = body.min - from.min;
        let contact = from.meet(motion, area)?;

        let feet = from.max.y + rules.snap(motion.y * contact.time);
        let low_side = self.step_on && contact.face.is_side() && feet - area.min.y <= rules.step;
        let own_way = self.heading + (body.min.x - self.start.min.x);
        let walks_in = self.grounded && own_way * motion.x > 0.0;
        let mounts = contact.face == Face::Top || low_side && (!piece.one_way || walks_in);
        let lift = mounts.then_some(body.max.y - area.min.y);
        if lift.map_or(piece.one_way, |lift| lift <= 0.0) {
            return None;
        }

        if squeezed && !body.overlaps(area) {
            let inset =
                |size: f32| min(((size / rules.unit - 1.0) / 2.0).floor() * rules.unit, rules.step);
            let size = body.max - body.min;
            from.grown(-Vec2::new(inset(size.x), inset(size.y))).meet(motion, area)?;
            let aside = (body.min.x - self.start.min.x).clamp(-rules.step, rules.step);
            let nudge = Vec2::new(aside, 0.0);
            from.meet(nudge, area).or(from.shifted(nudge).meet(motion - nudge, area))?;
        }
        let push = match contact.face.is_side() {
            true => Vec2::new(contact.way - motion.x, 0.0),
            false => Vec2::new(0.0, contact.way - motion.y),
        };
        Some(Debt { piece: *piece, face: contact.face, push, lift })
    }

    fn push_then_carry(&self, world: &mut Surroundings, carry: Vec2) -> Option<Shoved> {
        let pushed = Some(self.push(world, self.start, false)).filter(|it| !it.stuck)?;
        let sight = Sight { one_ways: true, ..Sight::SOLIDS };
        let carried = world.slide(pushed.body, Vec2::new(carry.x, max(carry.y, 0.0)), sight).body;
        Some(self.push(world, carried, false)).filter(|it| !it.stuck).or(Some(pushed))
    }

    /// Clamps the carry by each face that the line from the start meets, movers' first.
    fn go_straight(&self, world: &mut Surroundings, carry: Vec2) -> Option<Shoved> {
        let (mut shift, mut room) = (carry, Area::new(Vec2::ZERO, Vec2::ZERO).grown(ANYWHERE));
        for _ in 0..STRAIGHT_PASSES {
            world.cover(self.start.swept(shift));
            let met = world.near.iter().filter(|piece| !piece.one_way).filter_map(|piece| {
                let at = self.start.shifted(piece.moved).meet(shift - piece.moved, piece.area)?;
                let (rank, limit, sign) = match at.face {
                    Face::Left => (0, at.way + piece.moved.x, 1.0),
                    Face::Top => (1, at.way + piece.moved.y, 1.0),
                    Face::Bottom => (2, at.way + piece.moved.y, -1.0),
                    Face::Right => (3, at.way + piece.moved.x, -1.0),
                };
                let turn = at.time + if piece.is_moving() { 0.0 } else { 1.0 };
                Some(((turn, rank, limit * sign), at.face, limit))
            });
            let Some((_, face, limit)) = met.reduce(|a, b| if b.0 < a.0 { b } else { a }) else {
                let end = self.start.shifted(shift);
                return world.overlap(end).is_none().then_some(Shoved::at(end));
            };
            match face {
                Face::Left => room.max.x = limit,
                Face::Top => room.max.y = limit,
                Face::Bottom => room.min.y = limit,
                Face::Right => room.min.x = limit,
            }
            if room.min.x > room.max.x || room.min.y > room.max.y {
                return None;
            }
            shift = Vec2::new(
                carry.x.clamp(room.min.x, room.max.x),
                carry.y.clamp(room.min.y, room.max.y),
            );
            if max(shift.x.abs(), shift.y.abs()) > limits::SPEED {
                return None;
            }
        }
        None
    }

    fn find_room(&self, world: &mut Surroundings, squeezed: &Shoved) -> Option<Shoved> {
        let (body, step) = (squeezed.body, world.rules.step);
        let way = body.swept(squeezed.owed);
        world.cover(way);
        let mut nudges = vec![0.0, -step, step];
        for piece in world
            .near
            .iter()
            .filter(|piece| !piece.one_way && piece.area.swept(-piece.moved).touches(way))
        {
            let (left, right) = (piece.area.min.x - body.max.x, piece.area.max.x - body.min.x);
            nudges.extend((left < 0.0 && left >= -step).then_some(left));
            nudges.extend((right > 0.0 && right <= step).then_some(right));
        }
        nudges.sort_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
        nudges.into_iter().find_map(|nudge| {
            let nudged = world.slide(body, Vec2::new(nudge, 0.0), self.sight(true)).body;
            let attempt = self.push(world, nudged, true);
            let strays = (attempt.body.min.x - nudged.min.x).abs() > step;
            let refused = attempt.stuck || strays && nudged.min.y < body.min.y;
            (!refused).then_some(attempt)
        })
    }
}

fn evict(world: &mut Surroundings, shoved: &mut Shoved) {
    for _ in 0..EVICT_PASSES {
        let body = shoved.body;
        let Some(key) = world.overlap(body) else { return };
        let parts = world
            .near
            .iter()
            .filter(|piece| piece.key == key && !piece.one_way && piece.area.overlaps(body));
        let area = parts
            .fold(None::<Area>, |all, piece| {
                Some(all.map_or(piece.area, |all| all.union(piece.area)))
            })
            .unwrap_or(body);

        let up = Vec2::new(0.0, area.min.y - body.max.y);
        let (left, right) = (max(body.max.x - area.min.x, 0.0), max(area.max.x - body.min.x, 0.0));
        let steps = -up.y <= world.rules.step && world.cast(body, up, Sight::SOLIDS).is_none();
        let motion =
            if steps { up } else { Vec2::new(if left < right { -left } else { right }, 0.0) };
        let slid = world.slide(body, motion, Sight { one_ways: true, ..Sight::SOLIDS });
        *shoved = Shoved {
            by: Some(key),
            against: slid.blocker.map(|blocker| blocker.0),
            ..Shoved::at(slid.body)
        };
    }
    shoved.stuck = world.overlap(shoved.body).is_some();
}
