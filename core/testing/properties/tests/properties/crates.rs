//! How crates feel, over many sizes, speeds and slopes. The checker judges every tick as well.

use surefoot::{
    Buttons, CrateDef, Motion, ObstacleId, Outline, PlatformDef, PlayerDef, PlayerId, Rect, Shape,
    SlopeSpeed, SolidDef, Surface, Tuning, Vec2, World,
};
use surefoot_check::Checker;
use surefoot_properties::{Dice, Outcome, ensure, seeded};

/// Crates at rest in a row on ground at y = 0, and a player who pushes the first from x = 0.
struct Row {
    world: World,
    checker: Checker,
    /// 1 for a push to the right, −1 for its mirror image.
    way: f32,
    crates: Vec<ObstacleId>,
    player: Option<PlayerId>,
}

impl Row {
    fn new(dice: &mut Dice) -> Self {
        let (world, checker) = (World::default(), Checker::new());
        Self { world, checker, way: dice.sign(), crates: Vec::new(), player: None }
    }

    fn rect(&self, x: f32, y: f32, w: f32, h: f32) -> Rect {
        Rect::new(if self.way > 0.0 { x } else { -x - w }, y, w, h)
    }

    fn floor(&mut self, from: f32, to: f32, y: f32) -> Outcome {
        self.world.add_solid(&SolidDef::new(self.rect(from, y, to - from, 400.0 - y)))?;
        Ok(())
    }

    fn add_crate(&mut self, x: f32, [w, h]: [f32; 2]) -> Outcome {
        self.crates.push(self.world.add_crate(&CrateDef::new(self.rect(x, -h, w, h)))?);
        Ok(())
    }

    fn add_pusher(&mut self, dice: &mut Dice, tuning: &Tuning) -> Outcome {
        let [w, h] = dice.pick(&[[8.0, 16.0], [16.0, 16.0], [6.0, 8.0], [12.0, 30.0]]);
        let mut def = PlayerDef::new(self.rect(-w, -h, w, h).position());
        (def.size, def.shape) = (Vec2::new(w, h), dice.pick(&[Shape::Box, Shape::Capsule]));
        def.tuning = self.world.add_tuning(tuning)?;
        let id = *self.player.insert(self.world.add_player(&def)?);
        self.world.set_input(id, if self.way > 0.0 { Buttons::RIGHT } else { Buttons::LEFT })?;
        Ok(())
    }

    fn step(&mut self) -> Outcome {
        let violations = self.checker.step(&mut self.world);
        ensure!(violations.is_empty(), "a promise was broken", "{violations:?}");
        Ok(())
    }

    /// A crate's back, along the push, and its bottom.
    fn place(&self, index: usize) -> Vec2 {
        let Rect { x, y, w, h } = self.world.obstacle(self.crates[index]).unwrap().rect;
        Vec2::new(if self.way > 0.0 { x } else { -x - w }, y + h)
    }

    /// After the tick that begins the push, every crate goes `speed` on each of `ticks`.
    fn moves_steadily(&mut self, speed: f32, ticks: u32) -> Outcome {
        self.step()?;
        for tick in 0..ticks {
            let before: Vec<_> = (0..self.crates.len()).map(|it| self.place(it).x).collect();
            self.step()?;
            for (index, before) in before.into_iter().enumerate() {
                let moved = self.place(index).x - before;
                ensure!(
                    moved == speed,
                    "unsteady",
                    "crate {index} went {moved}, not {speed}, on {tick} from {before}"
                );
            }
        }
        Ok(())
    }
}

/// With the speed at which it pushes.
fn tuning(dice: &mut Dice) -> (Tuning, f32) {
    let mut tuning = dice.pick(&[Tuning::classic(), Tuning::agile()]);
    tuning.ground_accel = dice.pick(&[None, Some(0.03125), Some(0.25), Some(0.625)]);
    tuning.run_speed = dice.pick(&[1.5, 3.0, 7.0]);
    tuning.slope_speed = dice.pick(&[SlopeSpeed::default(), SlopeSpeed::Surface]);
    let push = dice.pick(&[0.75, 1.0, 1.5, 2.25, 5.0]);
    tuning.push_speed = Some(push);
    (tuning, push.min(tuning.run_speed))
}

fn size(dice: &mut Dice) -> [f32; 2] {
    dice.pick(&[[16.0, 16.0], [8.0, 8.0], [32.0, 12.0], [12.0, 24.0]])
}

#[test]
fn a_row_goes_steadily_over_a_hill_or_through_a_valley() {
    seeded(60, |dice| {
        let (mut row, (tuning, speed)) = (Row::new(dice), tuning(dice));
        let rise = 48.0 * dice.pick(&[-1.0, -1.0, -0.5, 0.25, 1.0, 1.0]);
        row.floor(-40.0, 100.0, 0.0)?;
        row.floor(148.0, 200.0, rise)?;
        row.floor(248.0, 500.0, 0.0)?;
        // In pieces, as tiles would be.
        for (x, from, by) in [(100.0, 0.0, rise / 3.0), (200.0, rise, -rise / 3.0)] {
            for piece in [0.0, 1.0, 2.0] {
                let (x, y): (f32, f32) = (x + 16.0 * piece, from + by * piece);
                let low = y.max(y + by);
                let corners =
                    [[x, y], [x + 16.0, y + by], [if by < 0.0 { x + 16.0 } else { x }, low]];
                let outline = Outline::polygon(corners.map(|[x, y]| [x * row.way, y]));
                row.world.add_solid(&SolidDef::new(outline))?;
                row.floor(x, x + 16.0, low)?;
            }
        }
        let mut front = 0.0;
        for _ in 0..dice.int(1..=3) {
            let size = size(dice);
            row.add_crate(front, size)?;
            front += size[0];
        }
        row.add_pusher(dice, &tuning)?;
        row.moves_steadily(speed, (280.0 / speed) as u32)
    });
}

#[test]
fn a_push_is_steady_on_platforms_and_conveyors() {
    seeded(40, |dice| {
        let (mut row, (tuning, speed)) = (Row::new(dice), tuning(dice));
        let carry = Vec2::new(dice.pick(&[0.0, 2.0, -3.5]), dice.pick(&[0.0, 4.0, -1.25]));
        let mut def = PlatformDef::new([-500.0, 0.0, 1000.0, 8.0], Motion::Velocity(carry));
        def.surface.conveyor = dice.pick(&[0.0, 0.5, 2.0]) * row.way;
        row.world.add_platform(&def)?;
        row.add_crate(0.0, size(dice))?;
        row.add_pusher(dice, &tuning)?;
        row.moves_steadily(speed + (carry.x + def.surface.conveyor) * row.way, 30)
    });
}

#[test]
fn a_push_ends_where_the_crate_goes_on_over_a_shelf() {
    seeded(20, |dice| {
        let mut row = Row::new(dice);
        // The player's floor goes down under the crate's.
        row.floor(-40.0, 0.0, 0.0)?;
        let ramp = [[0.0, 0.0], [200.0, 100.0], [0.0, 100.0]].map(|[x, y]| [x * row.way, y]);
        row.world.add_solid(&SolidDef::new(Outline::polygon(ramp)))?;
        let shelf = SolidDef::new(row.rect(60.0, 0.0, 200.0, 1.0));
        row.world.add_solid(&shelf.with_surface(Surface::ONE_WAY))?;
        row.add_crate(0.0, [64.0, 16.0])?;
        row.add_pusher(dice, &Tuning::agile())?;
        (0..110).try_for_each(|_| row.step())?;
        // The push lasts until the shelf is between them, or until the head is too low to reach.
        let size = row.world.player(row.player.unwrap())?.size;
        let (end, expected) = (row.place(0).x, (size.x + 2.0 * size.y).max(60.0));
        ensure!((end - expected).abs() <= 2.0, "pushed from below", "to {end}, not {expected}");
        Ok(())
    });
}

#[test]
fn a_crate_goes_into_a_hole_that_fits_and_over_one_that_does_not() {
    seeded(120, |dice| {
        let (mut row, mut tuning) = (Row::new(dice), Tuning::classic());
        let speed = dice.pick(&[0.75, 1.0, 3.0, 7.25, 40.0]);
        (tuning.run_speed, tuning.push_speed) = (speed, Some(speed));
        let ([w, h], spare) = (size(dice), dice.pick(&[0.0, 0.0, 0.25, 3.0, -0.25]));
        let hole = w + dice.int(1..=40) as f32 / 4.0;
        let is_conveyed = dice.one_in(3);
        let mut near = SolidDef::new(row.rect(-40.0, 0.0, hole + 40.0, 100.0));
        near.surface.conveyor = if is_conveyed { speed * row.way } else { 0.0 };
        let far = SolidDef::new(row.rect(hole + w + spare, 0.0, 4000.0, 100.0));
        row.world.add_solid(&near)?;
        row.world.add_solid(&far.with_surface(near.surface))?;
        row.floor(hole, hole + w + spare, h)?;
        row.add_crate(0.0, [w, h])?;
        if !is_conveyed {
            row.add_pusher(dice, &tuning)?;
        }
        (0..(hole / speed) as u32 + 20).try_for_each(|_| row.step())?;
        let end = row.place(0);
        let is_right = if spare < 0.0 {
            end.x > hole && end.y == 0.0
        } else {
            (hole..=hole + spare).contains(&end.x) && end.y == h
        };
        ensure!(is_right, "wrong place", "{end:?} at {speed}, with {spare} to spare at {hole}");
        Ok(())
    });
}

#[test]
fn a_crate_stays_on_a_sinking_head() {
    seeded(30, |dice| {
        let (mut row, speed) = (Row::new(dice), dice.pick(&[0.5, 1.75, 3.0, 6.0]));
        let sinks = Motion::Velocity(Vec2::new(0.0, speed));
        let mut def = PlayerDef::new([4.0, 0.0]);
        def.shape = dice.pick(&[Shape::Box, Shape::Capsule]);
        let mut tuning = Tuning::classic();
        tuning.max_fall = speed;
        def.tuning = row.world.add_tuning(&tuning)?;
        // The head rides a lift, or falls. One that falls moves after the crate does.
        let lag = if dice.one_in(2) { speed } else { 0.0 };
        if lag == 0.0 {
            row.world.add_platform(&PlatformDef::new([0.0, 16.0, 16.0, 8.0], sinks))?;
        }
        row.way = 1.0;
        row.add_crate(0.0, [16.0, 16.0])?;
        let player = row.world.add_player(&def)?;
        for tick in 0..80 {
            row.step()?;
            let gap = row.world.player(player)?.position.y - row.place(0).y;
            ensure!(tick < 50 || gap == lag, "it bounces", "{gap} above on {tick}, at {speed}");
        }
        Ok(())
    });
}
