//! Platforms that turn or have parts.

use surefoot::{
    Motion, ObstacleId, ObstacleKind, OnBlocked, PlatformDef, Rect, Rotation, Vec2, ZoneDef,
};
use surefoot_scene::{Runner, Scene};

use super::Builder;

impl Builder<'_, '_> {
    pub(super) fn add_groups(&mut self) {
        for _ in 0..self.dice.count(3) {
            let (rect, mut def) = self.member();
            if self.dice.one_in(2) {
                def.motion = self.motion(rect);
                def.on_blocked = self.dice.pick(&[OnBlocked::Wait, OnBlocked::Reverse]);
            }
            def.rotation = self.rotation();
            let first = self.scene.platforms.len();
            self.add_member(rect, def);
            for _ in 0..self.dice.pick(&[0, 1, 0, 4]) {
                if let Some(more) = self.scene.platforms.len().checked_sub(first + 1) {
                    let parent = first + self.dice.count(more);
                    self.add_part(ObstacleId::nth(ObstacleKind::Platform, parent as u32));
                }
            }
        }
    }

    fn add_part(&mut self, parent: ObstacleId) {
        let (rect, def) = self.member();
        let zone = ZoneDef::new(rect).with_parent(parent);
        match self.dice.int(0..=5) {
            0 => self.scene.ladders.push(zone),
            1 => self.scene.sensors.push(zone.with_kills(self.dice.one_in(4))),
            _ => {
                let upright = self.dice.one_in(3);
                return self.add_member(rect, def.with_parent(parent).with_upright(upright));
            }
        }
        self.placed.push(rect);
        self.rebuild(|scene| {
            _ = scene.ladders.pop_if(|it| *it == zone).or_else(|| scene.sensors.pop())
        });
    }

    fn member(&mut self) -> (Rect, PlatformDef) {
        let rect = self.rect();
        let mut def =
            PlatformDef::new(self.outline(rect), Motion::STILL).with_surface(self.surface());
        def.angle = self.dice.mostly(0.0, &[90.0, -30.0, 45.0, 0.01, 180.0]);
        if self.dice.one_in(3) {
            def.pivot = Some(self.place(Vec2::ZERO).position());
        }
        (rect, def)
    }

    fn rotation(&mut self) -> Rotation {
        let sign = self.dice.sign();
        match self.dice.int(0..=5) {
            0..=2 => Rotation::Spin(self.dice.pick(&[1.0, 0.25, 3.0, 0.001, 10.0, 45.0]) * sign),
            3 | 4 => Rotation::Swing {
                degrees: self.dice.pick(&[20.0, 2.0, 80.0]) * sign,
                ticks: self.dice.pick(&[60, 12, 200]),
            },
            _ => Rotation::NONE,
        }
    }

    fn add_member(&mut self, rect: Rect, def: PlatformDef) {
        self.placed.push(rect);
        self.scene.platforms.push(def.into());
        self.rebuild(|scene| drop(scene.platforms.pop()));
    }

    /// Makes the world that of the scene, or else takes back what the engine refuses.
    fn rebuild(&mut self, undo: impl FnOnce(&mut Scene)) {
        match <Runner>::new(&self.scene) {
            Ok(runner) => self.world.clone_from(runner.world()),
            Err(_) => undo(&mut self.scene),
        }
    }
}
