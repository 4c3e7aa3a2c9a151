//! Outlines of what a world holds, for the host to draw over its own picture.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::api::validate::within;
use crate::store::{Aabb, Kind, TileMap};
use crate::{
    Collider, Error, Filter, Obstacle, ObstacleId, ObstacleKind, Outline, Player, PlayerId, Rect,
    Rotation, Shape, Side, Surface, TileRole, Vec2, World,
};

/// A velocity is drawn as far as it goes in this many ticks.
const VELOCITY_TICKS: f32 = 8.0;
/// The sines of a quarter turn in four steps.
const SINES: [f32; 5] = [0.0, 0.382_683_43, FRAC_1_SQRT_2, 0.923_879_5, 1.0];

/// A line or a polygon from [`World::debug_draw`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugShape<'a> {
    /// The two ends of a line, or the corners of a convex polygon, in the world's coordinates.
    pub points: &'a [Vec2],
    /// What it shows.
    pub kind: DebugKind,
    /// The obstacle that it outlines, or that a contact is with.
    pub obstacle: Option<ObstacleId>,
    /// The player whose collider, velocity or contact it is.
    pub player: Option<PlayerId>,
}

/// What a [`DebugShape`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugKind {
    /// A solid or a tile.
    Solid,
    /// A solid, tile or platform that is one-way.
    OneWay,
    /// A ladder.
    Ladder,
    /// A sensor.
    Sensor,
    /// A platform that is not one-way.
    Platform,
    /// A crate.
    Crate,
    /// A player as obstacles meet it: a capsule has a round head and flat feet.
    Player,
    /// A line from a player's middle, as far as its velocity goes in 8 ticks.
    Velocity,
    /// A line from the side of a player that touches something, along that surface's normal.
    Contact,
}

impl DebugKind {
    /// A colour that tells it from the others, as `0xRRGGBB`.
    pub const fn color(self) -> u32 {
        match self {
            Self::Solid => 0x4F_F0FF,
            Self::OneWay => 0x60_E060,
            Self::Ladder => 0xC0_9060,
            Self::Sensor => 0xFF_D040,
            Self::Platform => 0x60_80FF,
            Self::Crate => 0xFF_9030,
            Self::Player => 0xFF_FFFF,
            Self::Velocity => 0xFF_5050,
            Self::Contact => 0xFF_30F0,
        }
    }
}

impl World {
    /// Gives `draw` the outline of each obstacle and tile that overlaps `view`; then of each living
    /// player there, with its velocity and contacts. Shapes are not clipped to the view. An obstacle
    /// with no `layers` meets nobody, and is left out. A small diamond marks the pivot of a platform that
    /// turns, and a short line the side of a one-way, unless that is its top.
    ///
    /// ```
    /// use surefoot::{SolidDef, World};
    ///
    /// let mut world = World::default();
    /// world.add_solid(&SolidDef::new([0.0, 100.0, 400.0, 16.0]))?;
    /// world.debug_draw([0.0, 0.0, 320.0, 180.0], |shape| {
    ///     println!("draw {:?} in #{:06x}", shape.points, shape.kind.color());
    /// })?;
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn debug_draw(
        &self,
        view: impl Into<Rect>,
        mut draw: impl FnMut(DebugShape<'_>),
    ) -> Result<(), Error> {
        self.draw_view(view.into(), &mut draw)
    }

    fn draw_view(&self, view: Rect, draw: Draw) -> Result<(), Error> {
        let view = Collider::from(clip(view, self.config().range())?);
        let (mut obstacles, mut players) = (Vec::new(), Vec::new());
        let all = Filter { zones: true, ..Filter::default() };
        self.overlapping_obstacles(&view, &all, &mut obstacles)?;
        self.overlapping_players(&view, &mut players)?;
        for id in obstacles {
            let kind = match id.kind() {
                ObstacleKind::Tiles => {
                    if let Some(map) = self.obstacles.terrain.map(id.index()) {
                        draw_tiles(id, map, view.rect, draw);
                    }
                    continue;
                }
                ObstacleKind::Ladder => DebugKind::Ladder,
                ObstacleKind::Sensor => DebugKind::Sensor,
                ObstacleKind::Crate => DebugKind::Crate,
                _ if self.surface(id)?.one_way => DebugKind::OneWay,
                ObstacleKind::Solid => DebugKind::Solid,
                ObstacleKind::Platform => DebugKind::Platform,
            };
            let points = &corners(self.outline(id)?);
            draw(DebugShape { points, kind, obstacle: Some(id), player: None });
            draw_side(points, self.surface(id)?, id, draw);
            if self.rotation(id).is_ok_and(|it| it != Rotation::NONE) {
                let Obstacle { pivot, .. } = self.obstacle(id)?;
                let clockwise = [Side::Top, Side::Right, Side::Bottom, Side::Left];
                let points = &clockwise.map(|side| side.normal() * MARK + pivot);
                draw(DebugShape { points, kind, obstacle: Some(id), player: None });
            }
        }
        players.into_iter().try_for_each(|id| self.draw_player(&self.player(id)?, draw))
    }

    fn draw_player(&self, player: &Player, draw: Draw) -> Result<(), Error> {
        let mut draw = |points: &[Vec2], kind, obstacle| {
            draw(DebugShape { points, kind, obstacle, player: Some(player.id) });
        };
        draw(&collider_corners(player), DebugKind::Player, None);
        let (half, middle) = (player.size * 0.5, player.position + player.size * 0.5);
        if player.velocity != Vec2::ZERO {
            draw(&[middle, middle + player.velocity * VELOCITY_TICKS], DebugKind::Velocity, None);
        }
        let contacts = self.contacts(player.id)?;
        for (contact, side) in [
            (contacts.ground, Vec2::new(0.0, half.y)),
            (contacts.ceiling, Vec2::new(0.0, -half.y)),
            (contacts.left, Vec2::new(-half.x, 0.0)),
            (contacts.right, Vec2::new(half.x, 0.0)),
        ] {
            if let Some(contact) = contact {
                let line = [middle + side, middle + side + contact.normal * half.x.min(half.y)];
                draw(
                    &line,
                    DebugKind::Contact,
                    Some(contact.obstacle).filter(|_| contact.player.is_none()),
                );
            }
        }
        Ok(())
    }
}

/// In pixels: the size of the marks for a pivot, and for the side of a one-way.
const MARK: f32 = 3.0;

type Draw<'a> = &'a mut dyn FnMut(DebugShape<'_>);

/// The part of a view that is within the world, since a camera may see more than a query takes.
fn clip(view: Rect, range: f32) -> Result<Rect, Error> {
    let span = |start: f32, length: f32| {
        let [low, high] = [start, start + length].map(|px| px.clamp(-range, range));
        (low, high - low)
    };
    let place = |name, px| within(name, px, f32::MIN, f32::MAX);
    let (x, w) = span(place("x", view.x)?, within("width", view.w, 0.0, f32::MAX)?);
    let (y, h) = span(place("y", view.y)?, within("height", view.h, 0.0, f32::MAX)?);
    Ok(Rect::new(x, y, w, h))
}

fn draw_tiles(id: ObstacleId, map: &TileMap, view: Rect, draw: Draw) {
    let (from, size) = (view.position() - map.origin, map.tile_size);
    let cells = |start: f32, length: f32, side: f32, count: usize| {
        (start / side) as usize..(((start + length) / side).ceil() as usize).min(count)
    };
    for row in cells(from.y, view.h, size.y, map.rows) {
        for column in cells(from.x, view.w, size.x, map.columns) {
            let kind = map.kind(map.tile(column, row)).filter(|it| it.surface.layers != 0);
            let Some(Kind { geometry, surface, role, .. }) = kind else { continue };
            let full = Outline::Rect(Rect::new(0.0, 0.0, size.x, size.y));
            let mut points = corners(geometry.as_ref().map_or(full, |it| it.outline()));
            let corner = map.origin + Vec2::new(column as f32 * size.x, row as f32 * size.y);
            points.iter_mut().for_each(|point| *point += corner);
            let kind = match role {
                TileRole::Ladder => DebugKind::Ladder,
                TileRole::Sensor | TileRole::Deadly => DebugKind::Sensor,
                TileRole::Solid if surface.one_way => DebugKind::OneWay,
                TileRole::Solid => DebugKind::Solid,
            };
            draw(DebugShape { points: &points, kind, obstacle: Some(id), player: None });
            draw_side(&points, *surface, id, draw);
        }
    }
}

/// A line out of the side that holds, for a one-way with another side than its top.
fn draw_side(corners: &[Vec2], surface: Surface, id: ObstacleId, draw: Draw) {
    if surface.face != Side::Top {
        let bounds = Aabb::around(corners.iter().copied());
        let (half, normal) = (bounds.size() * 0.5, surface.face.normal());
        let middle = bounds.position() + half + Vec2::new(half.x * normal.x, half.y * normal.y);
        let points = &[middle, middle + normal * MARK];
        draw(DebugShape { points, kind: DebugKind::OneWay, obstacle: Some(id), player: None });
    }
}

fn corners(outline: Outline) -> Vec<Vec2> {
    match outline {
        Outline::Rect(Rect { x, y, w, h }) => {
            [[x, y], [x + w, y], [x + w, y + h], [x, y + h]].map(Vec2::from).to_vec()
        }
        Outline::Polygon(corners) => corners,
    }
}

fn collider_corners(player: &Player) -> Vec<Vec2> {
    let Rect { x, y, w, h } = player.rect();
    let radius = if player.shape == Shape::Capsule { w.min(h) / 2.0 } else { 0.0 };
    // From the end of a side to the top: how far in, and how far down.
    let quarter = SINES.iter().rev().zip(SINES);
    let quarter = quarter.map(|(cos, sin)| (radius * (1.0 - cos), radius * (1.0 - sin)));
    let left = quarter.clone().map(|(inset, drop)| Vec2::new(x + inset, y + drop));
    let right = quarter.rev().map(|(inset, drop)| Vec2::new(x + w - inset, y + drop));
    let feet = [Vec2::new(x + w, y + h), Vec2::new(x, y + h)];
    let mut corners: Vec<_> = left.chain(right).chain(feet).collect();
    corners.dedup();
    corners
}
