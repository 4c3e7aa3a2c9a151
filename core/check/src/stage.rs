//! Everything in one tick, and the questions that all the rules ask of it.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

use surefoot::{Config, ObstacleId, ObstacleKind, TickLog, Witness};

use crate::geometry::{AXES, Bounds, CONTACT, INSIDE, Point};
use crate::pair::Pair;
use crate::path::Moment;
use crate::thing::Thing;
use crate::tree::Tree;
use crate::violation::Subject;

/// How far from a slanted face a player's move may stop, in grid units: the skin, and rounding.
const SKIN_UNITS: f64 = 8.0;

/// A round head that is pushed round a corner follows tangents, and so may be this many grid units
/// off the true arc.
const ARC_UNITS: f64 = 3.0;

/// The engine compares gradients in `f32`, so one this near a limit may count as on either side.
pub const GRADIENT_ROUNDING: f64 = 1e-6;

pub struct Stage<'a> {
    pub step_height: f64,
    pub snap_distance: f64,
    pub max_slope: f64,
    pub crate_gravity: f64,
    /// The least length.
    pub unit: f64,
    pub skin: f64,
    /// The skin, measured vertically on the steepest walkable ground.
    pub skin_below: f64,
    pub range: Bounds,
    pub witnesses: &'a [Witness],
    /// The leftmost and rightmost of the pushes on crates, which pass along rows.
    pub crate_pushes: Bounds,
    pub set_tiles: BTreeSet<(ObstacleId, u32)>,
    terrain: &'a Tree<Thing>,
    /// The sensors that kill.
    deadly: &'a Tree<Thing>,
    moving_deadly: Tree<&'a Thing>,
    /// Platforms and crates. Players are apart, so that a crowd costs its members nothing.
    pub obstacles: Tree<&'a Thing>,
    solid_players: Tree<&'a Thing>,
    other_players: Tree<&'a Thing>,
    by_id: BTreeMap<Subject, &'a Thing>,
}

/// A body at some place, which need not be on its path.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub thing: &'a Thing,
    pub at: Point,
    pub size: Point,
}

impl<'a> Probe<'a> {
    pub fn new(thing: &'a Thing, at: Point) -> Self {
        Self { thing, at, size: thing.size() }
    }

    pub fn bounds(self) -> Bounds {
        Bounds::new(self.at, self.size)
    }

    pub fn against(self, other: &'a Thing, moment: Moment) -> Pair<'a> {
        Pair::new(self.thing, self.size, other, moment)
    }

    pub fn against_start(self, other: &'a Thing) -> Pair<'a> {
        Pair::at_start(self.thing, self.size, other)
    }
}

/// A face that a body touches.
#[derive(Clone, Copy)]
pub struct Contact<'a> {
    pub other: &'a Thing,
    /// Toward the body.
    pub normal: Point,
}

/// How far bodies are moved from their paths, in a trial of a slip or an escape.
pub type Shifts = BTreeMap<Subject, Point>;

impl<'a> Stage<'a> {
    pub fn new(
        config: Config,
        [terrain, deadly]: [&'a Tree<Thing>; 2],
        movers: &'a [Thing],
        log: &'a TickLog,
    ) -> Self {
        let unit = 1.0 / f64::from(1 << config.subpixel_bits);
        let tree = |is_listed: fn(&&Thing) -> bool| {
            Tree::new(movers.iter().filter(is_listed).collect(), |mover| mover.swept())
        };
        let crates = movers.iter().filter(|mover| mover.is(ObstacleKind::Crate));
        let pushes = crates.flat_map(|it| &it.body).map(|it| Point { y: 0.0, ..it.intent });
        Self {
            step_height: config.step_height.into(),
            snap_distance: config.snap_distance.into(),
            max_slope: config.max_slope.into(),
            crate_gravity: config.crate_gravity.into(),
            unit,
            skin: SKIN_UNITS * unit,
            skin_below: SKIN_UNITS * unit * (1.0 + f64::from(config.max_slope)),
            range: Bounds::ZERO.grown(config.range().into()),
            witnesses: &log.witnesses,
            crate_pushes: pushes.map(Bounds::at).fold(Bounds::ZERO, Bounds::union),
            set_tiles: log.set_tiles.iter().copied().collect(),
            terrain,
            deadly,
            moving_deadly: tree(|it| it.is(ObstacleKind::Sensor)),
            obstacles: tree(|it| !(it.is_player() || it.is(ObstacleKind::Sensor))),
            solid_players: tree(|it| it.is_player() && it.is_solid_body()),
            other_players: tree(|it| it.is_player() && !it.is_solid_body()),
            by_id: movers.iter().map(|mover| (mover.id, mover)).collect(),
        }
    }

    /// A platform, a crate or a player.
    pub fn mover(&self, id: Subject) -> Option<&'a Thing> {
        self.by_id.get(&id).copied()
    }

    pub fn is_walkable(&self, normal: Point) -> bool {
        normal.y < 0.0 && normal.x.abs() <= -normal.y * self.max_slope * (1.0 + GRADIENT_ROUNDING)
    }

    /// Whether a face is upright, or looks up and is too steep to walk on. One at the limit is both.
    pub fn is_steep(&self, normal: Point) -> bool {
        let limit = -normal.y * self.max_slope * (1.0 - GRADIENT_ROUNDING);
        normal.y <= 0.0 && normal.x != 0.0 && normal.x.abs() >= limit
    }

    /// Whether a face of `other` stops a body. Only a one-way's top is ground.
    pub fn holds(&self, other: &Thing, normal: Point) -> bool {
        let is_ground = normal.y < 0.0
            && normal.x.abs() < -normal.y * self.max_slope * (1.0 - GRADIENT_ROUNDING);
        other.is_solid()
            || normal.dot(other.face()) > 0.0 && !(other.is_solid_or_sided() && is_ground)
    }

    /// The sensors that kill, and that touch `area` at some time in the tick.
    pub fn deadly_near(&self, area: Bounds) -> Vec<&'a Thing> {
        let mut near = Vec::new();
        self.deadly.touching(area, &mut |sensor| near.push(sensor));
        self.moving_deadly.touching(area, &mut |sensor| near.push(sensor));
        near
    }

    /// The gap or overlap that counts as a contact within the tick.
    pub fn tolerance(&self, pair: &Pair) -> f64 {
        let of_turn = if pair.error > 0.0 { pair.error + ARC_UNITS * self.unit } else { 0.0 };
        of_turn + (pair.radius / 2.0).clamp(CONTACT, ARC_UNITS * self.unit)
    }

    /// In radians: how far the engine may be off in the direction of a face that turns. It takes the face as
    /// it is a step later, with its corners rounded.
    pub fn twist(&self, pair: &Pair) -> f64 {
        if pair.twist > 0.0 { pair.twist + 2.0 * self.unit / pair.shortest_edge() } else { 0.0 }
    }

    /// The obstacles that `thing` meets, that touch `area` at some time in the tick, and that are
    /// still there at `time`.
    pub fn obstacles_near(&self, thing: &Thing, area: Bounds, time: f64) -> Vec<&'a Thing> {
        let mut near = Vec::new();
        self.terrain.touching(area, &mut |other| near.push(other));
        self.obstacles.touching(area, &mut |other| near.push(other));
        near.retain(|other| thing.meets(other) && other.death() >= time);
        near
    }

    /// The same, and the players too.
    pub fn near(&self, thing: &Thing, area: Bounds, time: f64) -> Vec<&'a Thing> {
        let mut near = self.obstacles_near(thing, area, time);
        for players in [&self.solid_players, &self.other_players]
            .into_iter()
            .take(1 + usize::from(thing.is_solid_body()))
        {
            players.touching(area, &mut |other| {
                near.extend((thing.meets(other) && other.death() >= time).then_some(*other));
            });
        }
        near
    }

    /// The faces within `reach` of a body. Corner against corner, both faces are listed.
    pub fn contacts(&self, probe: Probe<'a>, moment: Moment, reach: f64) -> Vec<Contact<'a>> {
        let near = self.near(probe.thing, probe.bounds().grown(reach + self.skin), moment.time());
        let faces = |other: &'a Thing| {
            self.touched(probe, (other, moment), other.path.place(moment), reach)
        };
        near.into_iter().flat_map(faces).collect()
    }

    /// The same for one other thing, at `place`. A one-way has only the faces that hold.
    pub fn touched(
        &self,
        probe: Probe<'a>,
        (other, moment): (&'a Thing, Moment),
        place: Point,
        reach: f64,
    ) -> Vec<Contact<'a>> {
        let (pair, offset) = (probe.against(other, moment), probe.at - place);
        let (tolerance, mut normals) = (self.tolerance(&pair), Vec::new());
        if pair.separation(offset).gap <= reach + tolerance {
            let mut faces = pair.faces(offset, tolerance);
            if pair.radius > 0.0 && pair.error > 0.0 {
                // A corner that is beside a round head may be at it, where the engine takes the corner to be.
                for shift in AXES.map(|axis| axis * pair.error) {
                    let near = pair.faces(offset + shift, tolerance).into_iter();
                    faces.extend(near.filter(|face| face.is_tangent));
                }
            }
            for face in faces {
                let first = normals.len();
                normals.push(face.normal);
                if face.is_tangent || pair.twist > 0.0 {
                    // The tangent that it follows may be that of any point so near the corner.
                    let spread = match face.is_tangent {
                        true => pair.twist + (4.0 * tolerance / pair.radius).sqrt(),
                        false => self.twist(&pair),
                    };
                    let turn = face.normal.normal() * spread;
                    let turned = [face.normal + turn, face.normal - turn];
                    normals.extend(turned.map(|normal| normal * (1.0 / normal.length())));
                    let is_between = |axis: &Point| (*axis - face.normal).length() <= spread;
                    normals
                        .extend(AXES.into_iter().filter(|it| pair.twist > 0.0 && is_between(it)));
                }
                // A turning face may have any direction in between, so they hold if one does.
                let holds = |normal: &Point| self.holds(other, *normal);
                let all_hold = pair.twist > 0.0 && normals[first..].iter().any(holds);
                normals.extract_if(first.., |normal| !(all_hold || holds(normal))).count();
            }
        }
        normals.into_iter().map(|normal| Contact { other, normal }).collect()
    }

    /// Moves a body by `length` along an axis, with the bodies in its way, unless something that
    /// `stops` one of them is in the way. Bodies that overlap already do not push each other.
    pub fn shove(
        &self,
        first: Probe<'a>,
        (axis, length): (Point, f64),
        moment: Moment,
        stops: impl Fn(&Thing, &Thing) -> bool,
    ) -> Option<Shifts> {
        let mut shifts = Shifts::from([(first.thing.id, axis * length)]);
        let mut open = vec![first];
        while let Some(probe) = open.pop() {
            let motion = shifts[&probe.thing.id];
            let way = probe.bounds() + Bounds::up_to(motion);
            if !self.range.contains(way) {
                return None;
            }
            for other in self.near(probe.thing, way, moment.time()) {
                let (pair, place) = (
                    if moment.time() == 0.0 {
                        probe.against_start(other)
                    } else {
                        probe.against(other, moment)
                    },
                    other.path.place(moment),
                );
                let offset = probe.at - place;
                // A way is free only if it goes no deeper into what the body touches.
                let depth = (-pair.separation(offset).gap).clamp(0.0, INSIDE) + INSIDE / 4.0;
                if ptr::eq(other, first.thing)
                    || pair.sweep(offset, offset + motion, depth).is_none()
                {
                    continue;
                }
                let gap = pair.gap(offset, -axis);
                if other.body.is_none() {
                    if (other.is_solid() || pair.is_in_front(offset, other.face()))
                        && stops(probe.thing, other)
                    {
                        return None;
                    }
                } else if gap >= -CONTACT {
                    let (needed, shift) =
                        (motion.dot(axis) - gap, shifts.entry(other.id).or_default());
                    if needed > shift.dot(axis) + CONTACT {
                        *shift = axis * needed;
                        open.push(Probe::new(other, place));
                    }
                }
            }
        }
        Some(shifts)
    }
}
