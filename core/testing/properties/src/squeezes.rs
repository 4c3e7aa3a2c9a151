//! The sixth promise: one fast tick pushes as many slow ticks would.
//!
//! Ticks differ from each other in more than pushes, so the rest is switched off. There is no
//! gravity and no snapping, and players stand still. A body takes a new support only between ticks,
//! so nothing carries but the floor, and that only while no body leaves it or lands on it.

use surefoot::{
    CrateDef, Motion, ObstacleId, Outline, PlatformDef, Rect, Rotation, Shape, SolidDef, Surface,
    Vec2,
};
use surefoot_scene::{Control, InputSpan, Player, Runner, Scene};

use crate::generate::polygon;
use crate::{Dice, Failure, shift};

const SLOW_TICKS: u64 = 64;

/// Speeds are multiples of this, so that a slow tick's step is on the grid.
const SPEED_UNIT: f32 = SLOW_TICKS as f32 / 256.0;

/// How far apart, on each axis, the two runs may leave a body.
const AGREEMENT: f32 = 1.0;

/// A close call is a scene whose slow run disagrees with itself when one thing starts this far
/// away: about what 64 roundings add up to.
const NUDGE: f32 = 1.0 / 16.0;

/// In degrees: the same for the angle of a platform that turns. It moves the corners of a large one about as far.
const TWIST: f32 = 1.0 / 8.0;

/// The first platform, if it is this one, is the floor.
const FLOOR: [f32; 4] = [-200.0, 32.0, 400.0, 16.0];

/// How the two runs of a scene compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Squeeze {
    /// They agree that nobody was moved.
    Missed,
    /// They agree on where bodies were moved to.
    Pushed,
    /// They agree on who died, and on where the rest are.
    Crushed,
    /// They disagree, but so do slow runs that start all but alike. Or a body was lifted and went
    /// down again in the slow run, where it can land on a platform between ticks and sink with that.
    /// Or it landed on a solid player, who cannot be kept from carrying it.
    CloseCall,
}

/// A few bodies close together, with platforms coming at them at 10 to 30 px a tick.
pub fn scene(dice: &mut Dice) -> Scene {
    let mut scene = Scene::default();
    let has_floor = !dice.one_in(3);
    if has_floor {
        let velocity = if dice.one_in(2) { velocity(dice) } else { Vec2::ZERO };
        scene.platforms.push(platform(FLOOR.into(), velocity).into());
    }
    let (mut taken, shapes) = (vec![Rect::from(FLOOR)], dice.one_in(2));
    let crates = if dice.one_in(2) { 1 + dice.count(2) } else { 0 };
    for index in 0..crates + 1 + dice.count(1) {
        let size = if index < crates { [12.0, 12.0] } else { [8.0, 16.0] };
        let lift = if has_floor && !dice.one_in(3) { 0.0 } else { dice.length(24.0, 0.125) };
        let rect =
            Rect::new(dice.length(32.0, 0.125) - 20.0, 32.0 - size[1] - lift, size[0], size[1]);
        if !claim(&mut taken, rect) {
            continue;
        }
        if index < crates {
            scene.crates.push(CrateDef::new(rect));
        } else {
            let mut player = Player::new(rect.position());
            player.shape = if shapes && dice.one_in(2) { Shape::Capsule } else { Shape::Box };
            scene.players.push(player);
        }
    }
    for index in 0..2 + dice.count(3) {
        let (velocity, target) = (velocity(dice), dice.pick(&taken[1..]));
        let size = Vec2::new(4.0 + dice.length(40.0, 1.0), 4.0 + dice.length(40.0, 1.0));
        // It is aimed at a body, and starts as near as it can without touching any.
        let aim =
            Vec2::new(dice.length(size.x + target.w, 0.125), dice.length(size.y + target.h, 0.125));
        let mut rect =
            Rect::new(target.x - size.x + aim.x, target.y - size.y + aim.y, size.x, size.y);
        while taken[1..].iter().any(|&body| is_near(rect, body, 2.0 * NUDGE)) {
            shift::rect(&mut rect, velocity * -0.25);
        }
        let is_polygon = shapes && dice.one_in(2);
        let outline =
            if is_polygon { Outline::polygon(polygon(dice, rect, 0.0625)) } else { rect.into() };
        if index > 0 && dice.one_in(2) {
            scene.solids.push(SolidDef::new(outline));
        } else {
            let surface = if dice.one_in(10) { Surface::ONE_WAY } else { Surface::SOLID };
            scene.platforms.push(platform(outline, velocity).with_surface(surface).into());
        }
    }
    with_pushes_alone(scene)
}

/// The same, but the platforms also turn by up to 20°.
pub fn turning_scene(dice: &mut Dice) -> Scene {
    let mut scene = scene(dice);
    for platform in scene.platforms.iter_mut().filter(|it| it.def.outline != FLOOR.into()) {
        platform.def.rotation = Rotation::Spin(dice.length(20.0, 1.0) * dice.sign());
    }
    scene
}

/// The same as [`scene`], but the players are solid.
pub fn solid_scene(dice: &mut Dice) -> Scene {
    let mut scene = scene(dice);
    scene.players.iter_mut().for_each(|player| player.solid = true);
    scene
}

fn with_pushes_alone(mut scene: Scene) -> Scene {
    (scene.ticks, scene.config.crate_gravity, scene.config.snap_distance) = (1, 0.0, 0.0);
    let stands_still = Control::Script(vec![InputSpan::velocity(1, SLOW_TICKS, Vec2::ZERO)]);
    scene.players.iter_mut().for_each(|player| player.control = stands_still.clone());
    scene.platforms.iter_mut().for_each(|platform| platform.def.blocking = false);
    scene
}

fn velocity(dice: &mut Dice) -> Vec2 {
    let fast = (10.0 + dice.length(20.0, SPEED_UNIT)) * dice.sign();
    let across = if dice.one_in(2) { dice.length(20.0, SPEED_UNIT) * dice.sign() } else { 0.0 };
    dice.pick(&[[fast, across], [across, fast]]).into()
}

fn platform(outline: Outline, velocity: Vec2) -> PlatformDef {
    PlatformDef::new(outline, Motion::Velocity(velocity))
}

fn is_near(a: Rect, b: Rect, gap: f32) -> bool {
    let apart = |a: Rect, b: Rect| a.x + a.w + gap <= b.x || a.y + a.h + gap <= b.y;
    !apart(a, b) && !apart(b, a)
}

/// Takes `rect` if it is free.
fn claim(taken: &mut Vec<Rect>, rect: Rect) -> bool {
    let is_free = !taken.iter().any(|&other| is_near(rect, other, 0.0));
    taken.extend(is_free.then_some(rect));
    is_free
}

/// Where each body is, or `None` for the dead.
type Fates = Vec<Option<Vec2>>;

fn bodies(runner: &Runner) -> Vec<Option<Rect>> {
    let world = runner.world();
    let players = world.players().map(|player| player.alive.then(|| player.rect()));
    let crates = (0..).map_while(|index| world.obstacle(runner.crate_id(index)?).ok());
    players.chain(crates.map(|it| it.alive.then_some(it.rect))).collect()
}

#[derive(Default)]
struct Run {
    fates: Fates,
    /// Whether any body ended more than a `NUDGE` below a place that it was lifted to.
    has_sunk: bool,
    /// Whether any body rested on a solid player.
    has_ridden: bool,
}

/// The scene's one tick, in so many. `None` if the floor `carries`, and a body left it or landed.
fn run(scene: &Scene, ticks: u64, carries: bool) -> Result<Option<Run>, Failure> {
    let mut scene = with_pushes_alone(scene.clone());
    for platform in &mut scene.platforms {
        if let Motion::Velocity(velocity) = &mut platform.def.motion {
            *velocity *= 1.0 / ticks.max(1) as f32;
        }
        if let Rotation::Spin(degrees) = &mut platform.def.rotation {
            *degrees /= ticks.max(1) as f32;
        }
    }
    let mut runner: Runner = Runner::new(&scene)?;
    let has_floor = scene.platforms.first().is_some_and(|it| it.def.outline == FLOOR.into());
    let floor = runner.platform_id(0).filter(|_| carries && has_floor);
    let riders = |runner: &Runner| -> Vec<Option<bool>> {
        let top = floor.and(runner.platform(0)).map(|floor| floor.y);
        bodies(runner).iter().map(|body| body.map(|it| Some(it.y + it.h) == top)).collect()
    };
    let first_riders = riders(&runner);
    let heights = |runner: &Runner| bodies(runner).into_iter().map(|it| it.map(|it| it.y));
    let mut courses: Vec<_> = heights(&runner).map(|y| [y; 2]).collect();
    let mut has_ridden = false;
    for _ in 0..ticks {
        // What is teleported carries nobody.
        let platforms = (0..).map_while(|index| runner.platform_id(index));
        let movers: Vec<ObstacleId> =
            platforms.chain((0..).map_while(|it| runner.crate_id(it))).collect();
        for id in movers.into_iter().filter(|&id| Some(id) != floor) {
            let mover = runner.world().obstacle(id)?;
            if mover.alive {
                runner.world_mut().teleport_obstacle(id, mover.position)?;
            }
        }
        runner.step()?;
        let rects = bodies(&runner);
        has_ridden |= runner.world().players().filter(|it| it.solid && it.alive).any(|player| {
            let under = player.rect();
            let rests = |it: &Rect| {
                it.y + it.h == under.y && it.x < under.x + under.w && under.x < it.x + it.w
            };
            rects.iter().flatten().any(rests)
        });
        for ([_, highest], y) in courses.iter_mut().zip(heights(&runner)) {
            *highest = highest.zip(y).map(|(highest, y)| highest.min(y));
        }
        if riders(&runner)
            .iter()
            .zip(&first_riders)
            .any(|(now, first)| now.is_some() && now != first)
        {
            return Ok(None);
        }
    }
    let has_sunk = courses
        .iter()
        .zip(heights(&runner))
        .any(|(&[first, highest], last)| highest < first && highest.map(|y| y + NUDGE) < last);
    let fates = bodies(&runner).iter().map(|body| body.map(Rect::position)).collect();
    Ok(Some(Run { fates, has_sunk, has_ridden }))
}

fn agree(ours: &Fates, theirs: &Fates) -> bool {
    ours.iter().zip(theirs).all(|pair| match pair {
        (Some(a), Some(b)) => (a.x - b.x).abs().max((a.y - b.y).abs()) <= AGREEMENT,
        (a, b) => a == b,
    })
}

/// The scene with each of its things moved or turned a little each way, one at a time.
fn nudged(scene: &Scene) -> Vec<Scene> {
    let mut scenes = Vec::new();
    for by in [[NUDGE, 0.0], [-NUDGE, 0.0], [0.0, NUDGE], [0.0, -NUDGE]].map(Vec2::from) {
        let mut each = |count: usize, nudge: &dyn Fn(&mut Scene, usize)| {
            for index in 0..count {
                scenes.push(scene.clone());
                scenes.last_mut().into_iter().for_each(|scene| nudge(scene, index));
            }
        };
        each(scene.solids.len(), &|it, index| shift::outline(&mut it.solids[index].outline, by));
        each(scene.platforms.len(), &|it, index| {
            let def = &mut it.platforms[index].def;
            // A floor that starts elsewhere would not hold the same bodies.
            if def.outline != FLOOR.into() {
                shift::platform(def, by);
            }
        });
        if by.y == 0.0 {
            each(scene.players.len(), &|it, index| {
                shift::point(&mut it.players[index].position, by)
            });
            each(scene.crates.len(), &|it, index| shift::rect(&mut it.crates[index].rect, by));
        }
    }
    let turns = |&index: &usize| scene.platforms[index].def.rotation != Rotation::NONE;
    for index in (0..scene.platforms.len()).filter(turns) {
        scenes.extend([TWIST, -TWIST].map(|by| {
            let mut scene = scene.clone();
            scene.platforms[index].def.angle += by;
            scene
        }));
    }
    scenes
}

/// Runs a [`scene`] in one tick and in 64. It fails if they disagree and that is no close call.
pub fn compare(scene: &Scene) -> Result<Squeeze, Failure> {
    let carries = run(scene, SLOW_TICKS, true)?.is_some() && run(scene, 1, true)?.is_some();
    let [start, fast, slow] = [0, 1, SLOW_TICKS].map(|ticks| run(scene, ticks, carries));
    let runs = [start?, fast?, slow?].map(Option::unwrap_or_default);
    let was_carried = runs[2].has_sunk || runs[2].has_ridden;
    let [start, fast, slow] = runs.map(|run| run.fates);
    if agree(&fast, &slow) {
        return Ok(match (fast.contains(&None), agree(&fast, &start)) {
            (true, _) => Squeeze::Crushed,
            (false, false) => Squeeze::Pushed,
            (false, true) => Squeeze::Missed,
        });
    }
    let mut others =
        nudged(scene).into_iter().filter_map(|it| run(&it, SLOW_TICKS, carries).ok()?);
    if was_carried || others.any(|other| !agree(&other.fates, &slow)) {
        return Ok(Squeeze::CloseCall);
    }
    let same_deaths = fast.iter().zip(&slow).all(|(a, b)| a.is_some() == b.is_some());
    let kind =
        if same_deaths { "a fast tick pushes elsewhere" } else { "a fast tick kills others" };
    let floor = if carries { "only the floor carries" } else { "nothing carries" };
    Err(Failure::new(kind, format_args!("where {floor},\n{fast:?}, but slowly\n{slow:?}")))
}
