//! Touches and sensors are judged along the path that a player really took.

use std::collections::BTreeSet;

use surefoot::{
    Config, EventKind, Input, Motion, Outline, PlatformDef, Player, PlayerDef, Shape, Side,
    SolidDef, Vec2, World, ZoneDef,
};

use crate::{Dice, Failure, ensure};

/// The side of the room in which players meet.
const ROOM: f32 = 160.0;
/// The moments of a tick at which the brute-force sweep looks.
const SAMPLES: u32 = 512;
/// Slow ticks for one fast tick.
const SLOW: f32 = 64.0;

fn walled_room() -> Result<World, Failure> {
    let mut world = World::new(Config::default().with_step_height(0.0).with_snap_distance(0.0))?;
    let (far, long) = (-999.0, ROOM + 1998.0);
    for wall in [
        [far, far, long, 999.0],
        [far, ROOM, long, 999.0],
        [far, far, 999.0, long],
        [ROOM, far, 999.0, long],
    ] {
        world.add_solid(&SolidDef::new(wall))?;
    }
    Ok(world)
}

/// How far apart two players are at `time`, as each goes at its velocity until a wall stops that
/// axis. Also the side of the first that is nearest, and by how much that is clear.
fn apart(pair: [(&Player, Vec2); 2], time: f32) -> (f32, Side, f32) {
    let [(a, a_half, a_radius), (b, b_half, b_radius)] = pair.map(|(player, velocity)| {
        let (Vec2 { x, y }, size) = (player.position + velocity * time, player.size);
        let corner = Vec2::new(x.clamp(0.0, ROOM - size.x), y.clamp(0.0, ROOM - size.y));
        let radius = if player.shape == Shape::Capsule { size.x.min(size.y) / 2.0 } else { 0.0 };
        (corner + size * 0.5, size * 0.5, radius)
    });
    let (offset, half, radius) = (b - a, a_half + b_half, a_radius + b_radius);
    let (x, y) = (offset.x.abs() - half.x + radius, offset.y.abs() - half.y + radius);
    let side = match (x > y, offset.x > 0.0, offset.y > 0.0) {
        (true, true, _) => Side::Right,
        (true, false, _) => Side::Left,
        (false, _, true) => Side::Bottom,
        (false, _, false) => Side::Top,
    };
    (x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - radius, side, (x - y).abs())
}

/// Players of any shape fly about a room. Every pair is looked at many times in each tick, and gives
/// the events that this shows. Returns how many touches were judged.
pub fn touches_equal_a_sweep(dice: &mut Dice) -> Result<usize, Failure> {
    let (mut world, mut judged) = (walled_room()?, 0);
    for _ in 0..2 + dice.count(17) {
        let size = Vec2::new(2.0 + dice.length(22.0, 0.5), 2.0 + dice.length(22.0, 0.5));
        let def = PlayerDef::new([dice.length(ROOM - 24.0, 0.25), dice.length(ROOM - 24.0, 0.25)]);
        let def = def.with_size(size).with_shape(dice.pick(&[Shape::Box, Shape::Capsule]));
        world
            .add_player(&def.with_layers(dice.count(3) as u32).with_senses(dice.count(3) as u32))?;
    }
    let mut known = BTreeSet::new();
    for _ in 0..4 {
        let mut movers = Vec::new();
        for player in world.players().collect::<Vec<_>>() {
            let most = dice.pick(&[4.0, 30.0, 300.0, 0.0]);
            let [x, y] = [(); 2].map(|()| dice.length(most, 0.25) * dice.sign());
            world.set_input(player.id, Input::Velocity(Vec2::new(x, y)))?;
            movers.push((player, Vec2::new(x, y)));
        }
        world.step();
        for ((a, a_velocity), (b, b_velocity)) in
            movers.iter().flat_map(|a| movers.iter().map(move |b| (a, b)))
        {
            let ids = (Some(a.id), Some(b.id));
            let events = world.events().iter().filter(|it| (it.player, it.other_player) == ids);
            let found: Vec<_> = events.map(|it| (it.kind, it.side)).collect();
            let touched = found.iter().find(|it| it.0 == EventKind::Touched);
            let was_known = known.contains(&ids);
            for (kind, _) in &found {
                let is_news = if *kind == EventKind::Touched {
                    known.insert(ids)
                } else {
                    known.remove(&ids)
                };
                ensure!(is_news, "an event twice", "{a:?}\n{b:?}\n{found:?}");
            }
            if a.id == b.id || a.senses & b.layers == 0 {
                ensure!(found.is_empty(), "a pair that is not sensed", "{a:?}\n{b:?}");
                continue;
            }

            let pair = [(a, *a_velocity), (b, *b_velocity)];
            let samples = || (0..=SAMPLES).map(|n| apart(pair, n as f32 / SAMPLES as f32));
            let speeds = [a_velocity.x, a_velocity.y, b_velocity.x, b_velocity.y];
            let slack = 0.02 + speeds.map(f32::abs).iter().sum::<f32>() / SAMPLES as f32;
            let (least, last) =
                (samples().map(|it| it.0).fold(f32::MAX, f32::min), apart(pair, 1.0).0);
            let case = || format!("{pair:?}\nleast gap {least}, last {last}: {found:?}");
            ensure!(
                last.abs() < 0.02 || known.contains(&ids) == (last < 0.0),
                "at the end",
                "{}",
                case()
            );
            ensure!(
                was_known || least > -0.02 || touched.is_some(),
                "a missed touch",
                "{}",
                case()
            );
            ensure!(touched.is_none() || least < slack, "a false touch", "{}", case());
            let Some(&(_, side)) = touched else { continue };
            // The side is judged where all the samples round the first contact agree on it.
            let mut near =
                samples().skip_while(|it| it.0 > slack).take_while(|it| it.0 > -slack).peekable();
            let first = near.peek().map(|it| it.1).filter(|_| apart(pair, 0.0).0 > slack);
            if first.is_some() && near.all(|it| Some(it.1) == first && it.2 > 2.0 * slack) {
                ensure!(side == first, "the wrong side", "{}", case());
                judged += 1;
            }
        }
    }
    Ok(judged)
}

/// Where a player goes in one fast tick.
#[derive(Debug)]
struct Course {
    hills: Vec<Outline>,
    /// The floor is a platform with this velocity.
    carry: Vec2,
    wall: f32,
    player: PlayerDef,
    velocity: Vec2,
}

impl Course {
    fn new(dice: &mut Dice) -> Self {
        let player =
            PlayerDef::new([0.0, -16.0]).with_shape(dice.pick(&[Shape::Box, Shape::Capsule]));
        let (velocity, wall) =
            (Vec2::new(20.0 + dice.length(200.0, 1.0), 0.0), 60.0 + dice.length(240.0, 1.0));
        let mut course = Self { hills: Vec::new(), carry: Vec2::ZERO, wall, player, velocity };
        match dice.int(0..=2) {
            0 => {
                let mut left = 10.0;
                while left < 200.0 {
                    let height = 4.0 + dice.length(30.0, 1.0);
                    let [up, down] = [(); 2].map(|()| height + dice.length(30.0, 1.0));
                    let corners = [[left, 0.0], [left + up, -height], [left + up + down, 0.0]];
                    course.hills.push(Outline::polygon(corners));
                    left += up + down + dice.length(20.0, 1.0);
                }
            }
            1 => {
                course.player.position.y -= dice.length(60.0, 1.0);
                course.velocity.y = dice.length(200.0, 1.0);
            }
            _ => {
                // A wall would stop the two motions at other times than it stops their sum, so only
                // one of them goes sideways then.
                course.carry =
                    Vec2::new(dice.length(200.0, 1.0), dice.length(60.0, 1.0) * dice.sign());
                match dice.int(0..=2) {
                    0 => course.wall = 900.0,
                    1 => course.carry.x = 0.0,
                    _ => course.velocity.x = 0.0,
                }
            }
        }
        course
    }

    /// The tags of the sensors that it enters in so many ticks, with each sensor grown by `margin`.
    fn trips(
        &self,
        sensors: &[ZoneDef],
        margin: f32,
        ticks: f32,
    ) -> Result<BTreeSet<u64>, Failure> {
        let mut world = World::new(Config::default().with_snap_distance(0.0))?;
        let motion = Motion::Velocity(self.carry * (1.0 / ticks));
        world.add_platform(&PlatformDef::new([-999.0, 0.0, 1998.0, 16.0], motion))?;
        world.add_solid(&SolidDef::new([self.wall, -999.0, 16.0, 1998.0]))?;
        let hills = self.hills.iter().map(|hill| SolidDef::new(hill.clone()));
        hills.into_iter().try_for_each(|hill| world.add_solid(&hill).map(drop))?;
        for sensor in sensors {
            let rect = sensor.rect;
            let grown =
                [rect.x - margin, rect.y - margin, rect.w + 2.0 * margin, rect.h + 2.0 * margin];
            world.add_sensor(&sensor.with_rect(grown))?;
        }
        let id = world.add_player(&self.player)?;
        world.set_input(id, Input::Velocity(self.velocity * (1.0 / ticks)))?;
        let mut tags = BTreeSet::new();
        for _ in 0..ticks as u32 {
            world.step();
            let entries = world.events().iter().filter(|it| it.kind == EventKind::Entered);
            tags.extend(entries.map(|it| it.obstacle_tag));
        }
        Ok(tags)
    }
}

/// One tick over hills, onto a floor, or on a platform and into a wall, trips the sensors that many
/// slow ticks do, but for those that it grazes. Returns how many that is.
pub fn fast_trips_what_slow_does(dice: &mut Dice) -> Result<usize, Failure> {
    const GRAZE: f32 = 0.25;
    let course = Course::new(dice);
    let sensor = |tag| {
        let corner = [dice.length(260.0, 0.5), dice.length(130.0, 0.5) - 90.0];
        let rect = [corner[0], corner[1], 1.0 + dice.length(4.0, 0.5), 1.0 + dice.length(4.0, 0.5)];
        ZoneDef::new(rect).with_tag(tag)
    };
    let sensors: Vec<_> = (0..100).map(sensor).collect();
    let slow = course.trips(&sensors, 0.0, SLOW)?;
    let (least, most) = (course.trips(&sensors, -GRAZE, 1.0)?, course.trips(&sensors, GRAZE, 1.0)?);
    let rects = |tags: BTreeSet<u64>| {
        tags.iter().map(|&tag| sensors[tag as usize].rect).collect::<Vec<_>>()
    };
    ensure!(least.is_subset(&slow), "only the fast one", "{:?}\n{course:?}", rects(&least - &slow));
    ensure!(slow.is_subset(&most), "only the slow one", "{:?}\n{course:?}", rects(&slow - &most));
    Ok(slow.len())
}
