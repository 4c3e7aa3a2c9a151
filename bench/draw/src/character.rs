//! The character: a young goat in a coat, posed from its state.
//!
//! A pose is in sixteenths of the standing height, from the middle of the feet, facing right.

use surefoot::{Player, Rect, State, Vec2};

use crate::palette::{self, FUR, GOLD, INK, PAPER};
use crate::{Color, Painter};

type Joint = [f32; 2];

/// Of each pair, the far limb comes first.
struct Pose {
    /// How tall its collider is.
    height: f32,
    head: Joint,
    chest: Joint,
    hip: Joint,
    hands: [Joint; 2],
    feet: [Joint; 2],
}

const STANDING: Pose = Pose {
    height: 16.0,
    head: [0.3, -12.4],
    chest: [0.0, -7.6],
    hip: [0.0, -5.4],
    hands: [[2.8, -4.6], [-2.6, -4.6]],
    feet: [[1.5, -1.0], [-1.5, -1.0]],
};

fn pose(player: &Player, time: f32) -> Pose {
    let Vec2 { x: speed, y: fall } = player.velocity;
    let (swing, lift) = if speed == 0.0 { (0.0, 0.0) } else { (time * 0.38).sin_cos() };
    let stride = |reach: f32, raise: f32| {
        [1.0, -1.0].map(|leg: f32| [leg * swing * reach, -1.0 - (leg * lift).max(0.0) * raise])
    };
    let rung = if fall == 0.0 { 0.6 } else { (time * 0.3).sin() } * 1.8;
    match player.state {
        State::Crouch => Pose {
            height: 10.0,
            head: [1.2, -6.4],
            chest: [-0.4, -3.8],
            hip: [-1.4, -3.2],
            hands: [[3.6, -1.2], [2.0, -1.0]],
            feet: if speed == 0.0 { STANDING.feet } else { stride(2.2, 0.8) },
        },
        State::Slide => Pose {
            height: 8.0,
            head: [-3.8, -4.6],
            chest: [-1.2, -2.8],
            hip: [1.4, -2.6],
            hands: [[1.0, -6.5], [-4.5, -0.9]],
            feet: [[6.0, -2.6], [6.0, -1.0]],
        },
        State::Dash => Pose {
            head: [2.6, -10.8],
            chest: [0.6, -7.4],
            hip: [-1.6, -5.8],
            hands: [[-4.0, -9.5], [-4.6, -7.6]],
            feet: [[-6.4, -4.6], [-5.0, -2.2]],
            ..STANDING
        },
        State::WallSlide => Pose {
            head: [-0.8, -12.2],
            hands: [[3.4, -11.5], [-4.0, -7.0]],
            feet: [[3.0, -3.8], [2.8, -1.0]],
            ..STANDING
        },
        State::WallGrab | State::Ladder => Pose {
            hands: [[3.4, -10.0 + rung], [3.4, -9.0 - rung]],
            feet: [[2.8, -2.6 - rung * 0.8], [2.4, -2.6 + rung * 0.8]],
            ..STANDING
        },
        State::Ledge => Pose {
            head: [-0.6, -12.0],
            hands: [[5.0, -16.4], [3.8, -16.2]],
            feet: [[2.6, -2.0], [(time * 0.1).sin(), -0.8]],
            ..STANDING
        },
        _ if !player.grounded && fall < 0.0 => Pose {
            hands: [[4.4, -10.5], [-3.8, -4.6]],
            feet: [[2.8, -3.4], [-2.0, -0.8]],
            ..STANDING
        },
        _ if !player.grounded => Pose {
            hands: [[4.8, -9.6], [-4.8, -10.0]],
            feet: [[2.4, -0.9], [-2.6, -2.0]],
            ..STANDING
        },
        _ if speed != 0.0 => Pose {
            head: [1.3, -12.0 - swing.abs() * 0.7],
            chest: [0.6, -7.4 - swing.abs() * 0.5],
            hands: [[-swing * 3.8, -5.4], [swing * 3.8, -5.4]],
            feet: stride(3.6, 2.2),
            ..STANDING
        },
        _ => Pose { head: [0.3, -12.3 + (time * 0.07).sin() * 0.3], ..STANDING },
    }
}

/// Draws `player` to fill `rect`; `time` is in ticks.
pub fn draw(painter: &mut Painter, player: &Player, rect: Rect, time: f32) {
    let index = player.id.index();
    let time = time + (index % 64) as f32 * 37.0;
    let Pose { height, head, chest, hip, hands, feet } = pose(player, time);
    let unit = rect.h / height;
    let facing = if player.faces_left { -1.0 } else { 1.0 };
    // The goat is half as wide as it is tall, so a wider collider shows round it.
    if rect.w > 12.0 * unit && player.state != State::Slide {
        painter.tint(rect, PAPER, 0.15);
    }
    let base = Vec2::new(rect.x + rect.w / 2.0, rect.y + rect.h);
    let mut stroke = |joints: &[Joint], width: f32, color: Color| {
        let points = joints.iter().map(|[x, y]| base + Vec2::new(x * facing, *y) * unit);
        painter.line(points, width * unit, color);
    };
    let on_head = |x: f32, y: f32| [head[0] + x, head[1] + y];
    let coat = palette::player(index);

    // The scarf streams against the motion, and hangs at rest.
    let wind = Vec2::new(player.velocity.x * facing, player.velocity.y) * unit.recip();
    let length = 2.0 + wind.x.abs().min(4.0) * 1.4;
    let droop = 2.5 - wind.x.abs().min(2.0) - wind.y.clamp(-3.0, 5.0);
    let scarf = [0.0, 0.35, 0.7, 1.0].map(|along: f32| {
        let wave = (time * 0.35 - along * 5.0).sin() * along * length / 8.0;
        on_head(-1.5 - along * length, 3.2 + along * droop + wave)
    });
    stroke(&scarf, 1.5, PAPER.mix(coat, 0.55));

    stroke(&[chest, hands[0]], 1.7, FUR[1]);
    stroke(&[hip, feet[0]], 2.0, FUR[1]);
    stroke(&[hip, feet[1]], 2.0, FUR[0]);
    stroke(&[chest, hip], 5.2, coat);
    stroke(&[on_head(-0.4, -2.6), on_head(-1.4, -4.4), on_head(-3.2, -4.6)], 1.3, GOLD);
    stroke(&[on_head(-2.0, -0.8), on_head(-4.2, 0.4 - wind.y.clamp(-1.0, 4.0) * 0.5)], 1.7, FUR[1]);
    stroke(&[on_head(-0.2, 0.0), on_head(0.1, 0.0)], 6.2, FUR[0]);
    stroke(&[on_head(1.0, 1.0), on_head(2.6, 1.1)], 3.2, FUR[0]);
    stroke(&[on_head(3.6, 0.5), on_head(3.7, 0.6)], 1.0, palette::DANGER.mix(FUR[0], 0.4));
    let is_blinking = time.rem_euclid(200.0) < 6.0;
    let eye = if is_blinking { [[0.6, -0.3], [1.8, -0.3]] } else { [[1.3, -1.0], [1.3, -0.2]] };
    stroke(&eye.map(|[x, y]| on_head(x, y)), 1.1, INK);
    stroke(&[chest, hands[1]], 1.7, coat.mix(INK, 0.3));
}
