//! The obstacles of one tick, and the world's settings.

use surefoot::{Config, ObstacleKind};

use crate::body::Body;
use crate::geometry::Bounds;
use crate::piece::Piece;
use crate::tree::Tree;

/// The room, in grid units, that a slanted face may cost by its skin and by rounding.
const SLANT_UNITS: f64 = 8.0;

pub struct Stage<'a> {
    pub step_height: f64,
    pub snap_distance: f64,
    pub max_slope: f64,
    pub crate_gravity: f64,
    /// The fastest that any player pushes a crate.
    pub push_speed: f64,
    /// The least length.
    pub unit: f64,
    /// How far a slanted face, or a round head, may leave things from their ideal place.
    pub skin: f64,
    pub range: Bounds,
    terrain: &'a Tree<Piece>,
    pub movers: &'a Tree<Piece>,
}

impl<'a> Stage<'a> {
    pub fn new(
        config: Config,
        push_speed: f64,
        terrain: &'a Tree<Piece>,
        movers: &'a Tree<Piece>,
    ) -> Self {
        let unit = 1.0 / f64::from(1 << config.subpixel_bits);
        Self {
            step_height: config.step_height.into(),
            snap_distance: config.snap_distance.into(),
            max_slope: config.max_slope.into(),
            crate_gravity: config.crate_gravity.into(),
            push_speed,
            unit,
            skin: SLANT_UNITS * unit,
            range: Bounds::ZERO.grown(config.range().into()),
            terrain,
            movers,
        }
    }

    /// What a crate may move by and take back within the tick, so that its step does not show it:
    /// a carry, a conveyor or a player's push. A rider may share one part and not the other.
    pub fn unseen_motion(&self, loose: &Piece) -> Bounds {
        let (mut carry, mut across) = (Bounds::ZERO, self.push_speed);
        // Down through its stack, a row at a time.
        let mut row = Some(loose.swept());
        while let Some(area) = row.take() {
            for tree in [self.terrain, self.movers] {
                tree.touching(area.grown(self.skin * (1.0 + self.max_slope)), &mut |ground| {
                    carry = carry.union(Bounds::up_to(ground.step));
                    across = across.max(self.push_speed + f64::from(ground.surface.conveyor.abs()));
                    if ground.is(ObstacleKind::Crate) && ground.swept().max.y > area.max.y {
                        row = Some(row.map_or(ground.swept(), |row| row.union(ground.swept())));
                    }
                });
            }
        }
        carry + Bounds::within(across, across * self.max_slope)
    }

    /// What `body` meets that touches `area` at some time in the tick.
    pub fn near(&self, body: &Body, area: Bounds) -> Vec<&'a Piece> {
        let mut near = Vec::new();
        for tree in [self.terrain, self.movers] {
            tree.touching(area, &mut |piece| {
                if body.meets(piece) {
                    near.push(piece);
                }
            });
        }
        near
    }
}
