//! Scenes that differ a little from one that was once a fault, where its kin are likeliest.

use surefoot::{Motion, Shape, Vec2};
use surefoot_scene::{Runner, Scene};

use crate::{Dice, shift};

/// `scene` with a few things shifted, sped up or copied, a little longer, and with nothing expected.
pub fn nearby(dice: &mut Dice, scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.expectations.clear();
    scene.ticks += 3;
    for _ in 0..dice.int(1..=4) {
        let mut changed = scene.clone();
        change(dice, &mut changed);
        if <Runner>::new(&changed).is_ok() {
            scene = changed;
        }
    }
    scene
}

/// Changes nothing, and gives `None`, if the scene has no thing of the kind that it picks.
fn change(dice: &mut Dice, scene: &mut Scene) -> Option<()> {
    let by = Vec2::new(offset(dice), offset(dice));
    match dice.int(0..=6) {
        0 => shift::outline(&mut one_of(dice, &mut scene.solids)?.outline, by),
        1 => shift::platform(&mut one_of(dice, &mut scene.platforms)?.def, by),
        2 => {
            let factor = dice.pick(&[0.5, 0.75, 1.25, 1.5, 2.0]);
            match &mut one_of(dice, &mut scene.platforms)?.def.motion {
                Motion::Path { speed, .. } => *speed *= factor,
                Motion::Velocity(velocity) => *velocity *= factor,
                _ => {}
            }
        }
        3 => shift::rect(&mut one_of(dice, &mut scene.crates)?.rect, by),
        4 => shift::point(&mut one_of(dice, &mut scene.players)?.position, by),
        5 => {
            let mut copy = *one_of(dice, &mut scene.crates)?;
            copy.rect.x += copy.rect.w * dice.int(-4..=4) as f32 + by.x;
            copy.rect.y += copy.rect.h * dice.int(-1..=1) as f32 + by.y;
            scene.crates.push(copy);
        }
        _ => {
            let mut copy = one_of(dice, &mut scene.players)?.clone();
            copy.position = copy.position + by + Vec2::new(offset(dice), offset(dice));
            copy.shape = dice.pick(&[copy.shape, copy.shape, Shape::Box, Shape::Capsule]);
            scene.players.push(copy);
        }
    }
    Some(())
}

fn one_of<'a, T>(dice: &mut Dice, things: &'a mut [T]) -> Option<&'a mut T> {
    things.get_mut(dice.count(things.len().saturating_sub(1)))
}

fn offset(dice: &mut Dice) -> f32 {
    let (most, unit) = dice.pick(&[
        (0.0, 1.0),
        (0.0, 1.0),
        (2.0, 1.0 / 128.0),
        (2.0, 1.0),
        (8.0, 1.0),
        (24.0, 1.0),
    ]);
    dice.length(most, unit) * dice.sign()
}
