//! Cuts a failing scene down to what its failure needs.

use surefoot::{
    Config, Motion, ObstacleId, ObstacleKind, OnBlocked, Rotation, Shape, Surface, Tuning,
};
use surefoot_scene::{Control, Scene, Tile};

/// The smallest scene within reach of `scene` that still `fails`: no one further simplification
/// does.
pub fn shrink(scene: Scene, fails: impl Fn(&Scene) -> bool) -> Scene {
    let mut shrinker = Shrinker { scene, fails };
    loop {
        let before = shrinker.scene.clone();
        shrinker.shorten();
        shrinker.remove_things();
        shrinker.simplify_things();
        shrinker.simplify_settings();
        if shrinker.scene == before {
            return before;
        }
    }
}

/// Their parts stay, as things of their own.
fn remove_platforms(scene: &mut Scene, start: usize, end: usize) {
    scene.platforms.drain(start..end);
    let zones = scene.ladders.iter_mut().chain(&mut scene.sensors).map(|it| &mut it.parent);
    for parent in scene.platforms.iter_mut().map(|it| &mut it.def.parent).chain(zones) {
        let kept = parent.map(ObstacleId::index).filter(|index| !(start..end).contains(index));
        let index = kept.map(|index| if index < start { index } else { index - (end - start) });
        *parent = index.map(|index| ObstacleId::nth(ObstacleKind::Platform, index as u32));
    }
}

struct Shrinker<F> {
    scene: Scene,
    fails: F,
}

/// Tries each of a value's fields at what it is in `$plain`.
macro_rules! reset {
    ($shrinker:ident.$value:ident to $plain:expr; $($field:ident)*) => {
        $($shrinker.attempt(|scene| scene.$value.$field = $plain.$field);)*
    };
}

impl<F: Fn(&Scene) -> bool> Shrinker<F> {
    /// Keeps `change` if the scene still fails with it.
    fn attempt(&mut self, change: impl FnOnce(&mut Scene)) -> bool {
        let mut changed = self.scene.clone();
        change(&mut changed);
        let kept = changed != self.scene && (self.fails)(&changed);
        if kept {
            self.scene = changed;
        }
        kept
    }

    /// Offers `change` runs of `count` items, from all of them down to one, the last first.
    fn by_halves(
        &mut self,
        count: impl Fn(&mut Scene) -> usize,
        change: impl Fn(&mut Scene, usize, usize),
    ) {
        let mut run = count(&mut self.scene).next_power_of_two();
        while run > 0 {
            let count = count(&mut self.scene);
            for start in (0..count).step_by(run).rev() {
                self.attempt(|scene| change(scene, start, count.min(start + run)));
            }
            run /= 2;
        }
    }

    fn thin_out<T>(&mut self, list: impl Fn(&mut Scene) -> Option<&mut Vec<T>>) {
        self.by_halves(
            |scene| list(scene).map_or(0, |items| items.len()),
            |scene, start, end| {
                if let Some(items) = list(scene) {
                    items.drain(start..end);
                }
            },
        );
    }

    fn shorten(&mut self) {
        let mut cut = self.scene.ticks / 2;
        while cut > 0 {
            if !self.attempt(|scene| scene.ticks = scene.ticks.saturating_sub(cut).max(1)) {
                cut /= 2;
            }
        }
    }

    fn remove_things(&mut self) {
        self.thin_out(|scene| Some(&mut scene.players));
        self.by_halves(|scene| scene.platforms.len(), remove_platforms);
        self.thin_out(|scene| Some(&mut scene.crates));
        self.thin_out(|scene| Some(&mut scene.solids));
        self.thin_out(|scene| Some(&mut scene.ladders));
        self.thin_out(|scene| Some(&mut scene.sensors));
        self.attempt(|scene| scene.tiles = None);
        self.by_halves(
            |scene| scene.tiles.as_ref().map_or(0, |tiles| tiles.cells.len()),
            |scene, start, end| {
                scene.tiles.iter_mut().for_each(|tiles| tiles.cells[start..end].fill(Tile::Empty));
            },
        );
    }

    fn simplify_things(&mut self) {
        for i in 0..self.scene.players.len() {
            self.attempt(|scene| scene.players[i].control = Control::default());
            self.attempt(|scene| scene.players[i].shape = Shape::Box);
            self.attempt(|scene| scene.players[i].solid = false);
            self.attempt(|scene| scene.players[i].mask = u32::MAX);
            self.attempt(|scene| {
                scene.tuning = scene.players[i].tuning.take().map_or(scene.tuning, |own| *own);
            });
            self.thin_out(|scene| match &mut scene.players[i].control {
                Control::Script(spans) => Some(spans),
                _ => None,
            });
        }
        for i in 0..self.scene.platforms.len() {
            self.attempt(|scene| scene.platforms[i].def.motion = Motion::STILL);
            self.attempt(|scene| scene.platforms[i].def.surface = Surface::SOLID);
            self.attempt(|scene| scene.platforms[i].def.blocking = true);
            self.attempt(|scene| scene.platforms[i].def.on_blocked = OnBlocked::Wait);
            self.attempt(|scene| scene.platforms[i].def.rotation = Rotation::NONE);
            self.attempt(|scene| scene.platforms[i].def.angle = 0.0);
            self.attempt(|scene| scene.platforms[i].def.pivot = None);
            self.attempt(|scene| scene.platforms[i].appear = 0);
        }
        for i in 0..self.scene.solids.len() {
            self.attempt(|scene| scene.solids[i].surface = Surface::SOLID);
        }
    }

    fn simplify_settings(&mut self) {
        reset!(self.config to Config::default();
            step_height snap_distance max_slope subpixel_bits crate_gravity cell_size);
        self.attempt(|scene| scene.tuning = Tuning::classic());
        for key in Tuning::KEYS {
            self.attempt(|scene| scene.tuning = scene.tuning.with_default(key).expect("a key"));
        }
    }
}
