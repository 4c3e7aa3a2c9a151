//! Terrain, platforms, zones and crates.

use surefoot::{
    CrateDef, Motion, OnBlocked, Outline, PathMode, PlatformDef, Rect, Side, SolidDef, Surface,
    TileKind, TileRole, Vec2, ZoneDef,
};
use surefoot_scene::{Platform, Runner, Tile, Tiles};

use super::{ARENA, Builder, Kind, polygon};

impl Builder<'_, '_> {
    pub(super) fn add_terrain(&mut self) {
        if self.dice.one_in(3) {
            self.add_tiles();
        }
        let Rect { x, y, w, h } = self.arena;
        let sides =
            [[x, y + h - 8.0, w, 8.0], [x, y, 8.0, h], [x + w - 8.0, y, 8.0, h], [x, y, w, 8.0]];
        for side in sides.into_iter().take(self.dice.pick(&[1, 3, 4, 3, 0])) {
            self.add_solid(side.into(), SolidDef::new(side));
        }
        for _ in 0..self.dice.count(10) {
            let rect = self.rect();
            let def = SolidDef::new(self.outline(rect)).with_surface(self.surface());
            self.add_solid(rect, def);
        }
    }

    fn add_solid(&mut self, rect: Rect, def: SolidDef) {
        if self.world.add_solid(&def).is_ok() {
            self.placed.push(rect);
            self.scene.solids.push(def);
        }
    }

    fn add_tiles(&mut self) {
        let size = self.dice.mostly(16.0, &[8.0, 12.5, 32.0]);
        let (columns, rows) = ((ARENA.x / size) as usize, (ARENA.y / size) as usize);
        let mut tiles = Tiles::new([size, size], columns, rows);
        tiles.origin = self.arena.position();
        let palette = [Tile::Solid, Tile::OneWay, Tile::Solid, Tile::Rising, Tile::Falling];
        let palette = &palette[..if self.kind >= Kind::Shapes { 5 } else { 3 }];
        let mut palette = palette.to_vec();
        if self.kind >= Kind::Moves && self.dice.one_in(2) {
            tiles.legend = ('a'..='c').map(|symbol| (symbol, self.tile_kind(size))).collect();
            palette.extend([0, 1, 2].map(Tile::Legend));
        }
        for _ in 0..=self.dice.count(10) {
            let (column, row) = (self.dice.count(columns - 1), self.dice.count(rows - 1));
            let tile = self.dice.pick(&palette);
            // A floor, a wall, or a diagonal: stairs, or an unbroken slope.
            let (right, down) = self.dice.pick(&[(1, 0), (1, 0), (0, 1), (1, 1), (1, -1)]);
            for i in 0..=self.dice.count(7) {
                tiles.set(column + i * right, row.wrapping_add_signed(i as isize * down), tile);
            }
            let corner = tiles.origin + Vec2::new(column as f32, row as f32) * size;
            self.placed.push(Rect::new(corner.x, corner.y, size, size));
        }
        if self.world.add_tile_map(&tiles.to_def()).is_ok() {
            self.scene.tiles = Some(tiles);
        }
    }

    fn tile_kind(&mut self, size: f32) -> TileKind {
        use TileRole::{Deadly, Ladder, Sensor, Solid};
        let role = self.dice.pick(&[Sensor, Ladder, Solid, Sensor, Ladder, Deadly]);
        let surface = if role == Solid { self.surface() } else { Surface::SOLID };
        let part = self.dice.pick(&[[0.0, 0.5, 1.0, 0.5], [0.25, 0.0, 0.5, 1.0], [0.25; 4]]);
        let part = Rect::from(part.map(|share| share * size));
        let outline = self.dice.one_in(2).then(|| self.outline(part));
        TileKind::full(surface)
            .with_role(role)
            .with_outline(outline)
            .with_tag(self.dice.count(3) as u64)
    }

    pub(super) fn add_platforms(&mut self) {
        let most = self.dice.pick(&[3, 6, 3, 18]);
        for _ in 0..self.dice.count(most) {
            let rect = self.rect();
            let mut def = PlatformDef::new(self.outline(rect), self.motion(rect));
            def.surface = self.surface();
            def.blocking = !self.dice.one_in(4);
            def.on_blocked = self.dice.pick(&[OnBlocked::Wait, OnBlocked::Reverse]);
            let mut platform = Platform::from(def);
            if self.dice.one_in(6) {
                platform.appear = 1 + self.dice.count(self.scene.ticks as usize / 2) as u64;
            }
            let Ok(id) = self.world.add_platform(&platform.def) else { continue };
            if platform.appear > 0 {
                self.world.remove_obstacle(id).expect("it was just added");
            }
            self.placed.push(rect);
            self.scene.platforms.push(platform);
        }
    }

    pub(super) fn motion(&mut self, rect: Rect) -> Motion {
        match self.dice.int(0..=6) {
            0..=2 => Motion::Velocity(self.velocity()),
            3 => Motion::STILL,
            _ => {
                let mut last = rect.position();
                let points: Vec<Vec2> = (0..=self.dice.count(2))
                    .map(|_| {
                        let Rect { x, y, .. } = self.place(rect.size());
                        last = self.dice.pick(&[[x, last.y], [last.x, y], [x, y]]).into();
                        last
                    })
                    .collect();
                let mode = self.dice.pick(&[PathMode::PingPong, PathMode::Loop, PathMode::Once]);
                let speed = self.speed();
                if self.kind == Kind::Boxes || !self.dice.one_in(3) {
                    return Motion::path(points, speed, mode);
                }
                let ease = self.dice.one_in(2);
                let speed = if ease { speed.min(surefoot::limits::EASED_SPEED) } else { speed };
                Motion::path(points, speed, mode)
                    .with_ease(ease)
                    .with_flow(self.dice.one_in(2))
                    .with_wait(self.dice.pick(&[0, 0, 1, 5]))
            }
        }
    }

    pub(super) fn add_zones(&mut self) {
        for _ in 0..self.dice.count(3) {
            let size = Vec2::new(self.dice.pick(&[16.0, 4.0, 48.0]), self.extent());
            let zone = ZoneDef::new(self.place(size));
            self.placed.push(zone.rect);
            if self.dice.one_in(3) {
                self.scene.sensors.push(zone.with_kills(self.dice.one_in(4)));
            } else {
                self.scene.ladders.push(zone);
            }
        }
    }

    pub(super) fn add_crates(&mut self) {
        for _ in 0..self.dice.count(12) {
            let size =
                self.dice.mostly([16.0, 16.0], &[[8.0, 8.0], [40.0, 2.0], [1.0, 24.0]]).into();
            let rect = if self.dice.one_in(2) { self.place(size) } else { self.perch(size) };
            let mut def = CrateDef::new(rect);
            def.layers = self.layers(def.layers);
            def.mask = self.layers(def.mask);
            if self.dice.one_in(4) {
                let mut speed = || self.dice.pick(&[0.0, 0.25, 3.0, 7.5, 60.0]) * self.dice.sign();
                def.velocity = Vec2::new(speed(), speed());
            }
            if self.world.add_crate(&def).is_ok() {
                self.placed.push(rect);
                self.scene.crates.push(def);
            }
        }
        // A runner adds the lowest first, and so may set them down in other places.
        loop {
            match <Runner>::new(&self.scene) {
                Ok(runner) => return self.world.clone_from(runner.world()),
                Err(error) => assert!(self.scene.crates.pop().is_some(), "{error}"),
            }
        }
    }

    pub(super) fn rect(&mut self) -> Rect {
        let size = Vec2::new(self.extent(), self.extent());
        self.place(size)
    }

    pub(super) fn outline(&mut self, rect: Rect) -> Outline {
        if self.kind >= Kind::Shapes && self.dice.one_in(2) {
            Outline::Polygon(polygon(self.dice, rect, self.unit))
        } else {
            rect.into()
        }
    }

    pub(super) fn surface(&mut self) -> Surface {
        let mut surface = self.dice.mostly(Surface::SOLID, &[Surface::ONE_WAY]);
        if self.kind >= Kind::Groups && self.dice.one_in(6) {
            surface = Surface::one_way(self.dice.pick(&Side::ALL));
        }
        surface.layers = self.layers(surface.layers);
        if self.kind >= Kind::Moves && self.dice.one_in(6) {
            surface.conveyor = self.speed() * self.dice.sign();
            surface.grip = self.dice.pick(&[1.0, 0.0, 0.125, 4.0]);
        }
        if self.kind >= Kind::Moves && self.dice.one_in(16) {
            surface.bounce = self.speed();
        }
        surface
    }
}
