//! Openings and holes in things that move.

use super::*;

/// Platforms that all move alike.
fn moving(parts: &[[f32; 4]], velocity: [f32; 2]) -> World {
    let mut world = World::default();
    for &rect in parts {
        let def = PlatformDef::new(Rect::from(rect), Motion::Velocity(velocity.into()));
        world.add_platform(&def.with_blocking(false)).unwrap();
    }
    world
}

const VELOCITIES: [[f32; 2]; 9] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [-3.25, 0.0],
    [0.0, 2.0],
    [0.0, -2.0],
    [0.0, -7.5],
    [0.75, 1.25],
    [0.5, -3.0],
    [-2.0, 1.5],
];

#[test]
fn a_faller_goes_into_a_moving_opening_that_fits_and_no_other() {
    for (shape, velocity) in SHAPES.into_iter().flat_map(|it| VELOCITIES.map(|v| (it, v))) {
        for (room, drop) in (0..12).flat_map(|it| [15.5, 16.0, 17.0].map(|room| (room, it))) {
            // A wall that comes at a capsule can slide a sill under its feet.
            if room < 16.0 && shape == Shape::Capsule && velocity[0] < 0.0 {
                continue;
            }
            let wall = [[8.0, -2000.0, 300.0, 2016.0 - room], [8.0, 16.0, 300.0, 2000.0]];
            let at = [0.0, -60.0 - 7.3 * drop as f32];
            let mut game = Game::within(moving(&wall, velocity), at, shape, Tuning::classic());
            let end = game.play(Buttons::RIGHT, 120).position - Vec2::from(velocity) * 120.0;
            let is_right = if room < 16.0 { end.y > 16.0 } else { end.x > 8.0 && end.y == 0.0 };
            assert!(is_right, "{shape:?}, {room} px at {velocity:?}, from {at:?}: {end:?}");
        }
    }
}

#[test]
fn a_walker_who_holds_down_goes_into_a_moving_hole() {
    let faster = [[4.0, 0.0], [0.0, 5.0]];
    for velocity in VELOCITIES.into_iter().chain(faster) {
        for (width, start) in (0..8u8).flat_map(|it| [8.0, 9.0, 12.0].map(|width| (width, it))) {
            let floors =
                [[-99.0, 16.0, 99.0, 640.0], [width, 16.0, 99.0, 640.0], [0.0, 48.0, width, 8.0]];
            let (at, shape) = ([-9.0 - f32::from(start) * 0.75, 0.0], SHAPES[start as usize % 2]);
            let mut game = Game::within(moving(&floors, velocity), at, shape, Tuning::classic());
            let end = game.play(Buttons::RIGHT | Buttons::DOWN, 40).position;
            let end = end - Vec2::from(velocity) * 40.0;
            let is_inside = end.y > 0.0 && (0.0..=width - 8.0).contains(&end.x);
            assert!(is_inside, "{width} px at {velocity:?} from {at:?}: {end:?}");
        }
    }
}
