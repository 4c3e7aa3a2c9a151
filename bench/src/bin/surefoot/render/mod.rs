//! `surefoot render`.
//!
//! The scene runs once to learn where its players go, which settles the framing. A PNG is drawn
//! from that run; a GIF runs it again.

mod encode;
mod framing;
mod trails;

use std::path::PathBuf;

use surefoot::Vec2;
use surefoot_bench::{FileFormat, LevelFlags, OutputFile, parse_size};
use surefoot_draw::{Canvas, Painter, View};
use surefoot_scene::{Error, Runner, Scene, limits};

use crate::import;
use crate::output::{self, Progress, Stop};
use encode::Gif;
use framing::Framing;
use trails::Trails;

/// The longest side of a picture, in pixels.
const MAX_SIDE: u16 = 8192;
/// A crush stays marked in a GIF for this many ticks.
const MARK_TICKS: u64 = 45;

/// Draw a run as a PNG with trails, or as an animated GIF
#[derive(clap::Args)]
pub struct Args {
    /// The scene, or a Tiled or LDtk level
    file: PathBuf,
    /// The picture to write: .png or .gif
    #[arg(short, long, value_name = "PICTURE")]
    output: PathBuf,
    /// Replace the file even if it was edited, or something else wrote it
    #[arg(long)]
    force: bool,
    /// How many ticks to run [default: the scene's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=limits::TICKS))]
    ticks: Option<u64>,
    /// The size of the picture [default: what the level needs, up to 1600x1000, or 800x500 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_picture_size)]
    size: Option<[u16; 2]>,
    /// Pixels of the picture to one of the level [default: what fits]
    #[arg(long, value_parser = parse_scale)]
    scale: Option<f32>,
    /// Keep this player in view, counting from 0 [default: 0 in the GIF of a large level]
    #[arg(long, value_name = "PLAYER", num_args = 0..=1, default_missing_value = "0")]
    follow: Option<usize>,
    /// Ticks to each frame of a GIF; at 1, one tick in six is left out to keep the true speed
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u64).range(1..=3600))]
    every: u64,
    /// Also draw colliders, contacts, supports and grid cells
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    level: LevelFlags,
}

fn parse_picture_size(text: &str) -> Result<[u16; 2], String> {
    let size = parse_size::<u64>(text)?;
    if size.iter().all(|side| (1..=MAX_SIDE.into()).contains(side)) {
        return Ok(size.map(|side| side as u16));
    }
    Err(format!("each side must be from 1 to {MAX_SIDE}"))
}

fn parse_scale(text: &str) -> Result<f32, String> {
    let scale = text.parse().ok().filter(|scale| (0.001..=64.0).contains(scale));
    scale.ok_or_else(|| "the scale must be from 0.001 to 64".to_owned())
}

pub fn execute(args: &Args) -> Result<(), Stop> {
    let name = args.output.display();
    let extension = args.output.extension().map(|found| found.to_ascii_lowercase());
    let format = match extension.as_ref().and_then(|found| found.to_str()) {
        Some("png") => FileFormat::Png,
        Some("gif") => FileFormat::Gif,
        _ => {
            return Err(Stop::Refused(format!("{name}: a picture's name ends in .png or .gif")));
        }
    };
    let is_animated = format == FileFormat::Gif;
    let file = import::open(&args.file, &args.level)?;
    let picture = OutputFile { path: &args.output, format, force: args.force };
    args.level.inputs(&args.file).try_for_each(|input| picture.check_against_input(input))?;
    // Writing checks this too, but only after what may be a long run.
    picture.check_replaceable()?;
    let (scene, locate) = (&file.scene, |error| file.locate(error));
    if let Some(player) = args.follow.filter(|&player| player >= scene.players.len()) {
        let cause = format!("there is no player {player} among its {}", scene.players.len());
        return Err(Error::new(cause).in_file(&args.file).into());
    }

    let ticks = args.ticks.unwrap_or(scene.ticks);
    let mut trails = Trails::new(scene, ticks, args.follow);
    let last = play(scene, ticks, |runner| {
        trails.record(runner);
        Ok(())
    });
    let last = last.map_err(locate)?;
    let framing = Framing::new(args, scene, &trails, is_animated);
    let [width, height] = framing.size;
    let mut canvas = Canvas::new(width.into(), height.into());

    let bytes = if is_animated {
        animate(args, scene, ticks, &trails, framing.clone(), canvas).map_err(locate)?
    } else {
        draw(&mut canvas, framing.view(), args, scene, &last, |painter| trails.draw(painter));
        trails.mark_crushes(&mut Painter { canvas: &mut canvas, view: framing.view() }, ..);
        encode::png(&canvas)?
    };
    picture.write(bytes)?;
    let left_out = match (is_animated, args.every) {
        (true, 1) => "; a GIF shows 50 frames a second at most, so 1 tick in 6 is left out".into(),
        (true, _) => String::new(),
        (false, _) => trails.left_out(),
    };
    output::print(format_args!("wrote {name}: {ticks} ticks, {framing}{left_out}"))
}

/// Runs a scene, and shows `observe` every tick from 0.
fn play(
    scene: &Scene,
    ticks: u64,
    mut observe: impl FnMut(&Runner) -> Result<(), Error>,
) -> Result<Runner, Error> {
    let mut runner = Runner::new(scene)?;
    let mut progress = Progress::new(ticks, true);
    observe(&runner)?;
    while runner.tick() < ticks {
        runner.step()?;
        observe(&runner)?;
        progress.reach(runner.tick());
    }
    Ok(runner)
}

fn animate(
    args: &Args,
    scene: &Scene,
    ticks: u64,
    trails: &Trails,
    mut framing: Framing,
    mut canvas: Canvas,
) -> Result<Vec<u8>, Error> {
    canvas.smooth = false;
    let mut gif = Gif::new(framing.size)?;
    play(scene, ticks, |runner| {
        let tick = runner.tick();
        if let Some(player) = framing.follows.and_then(|index| runner.player(index)) {
            let middle: Vec2 = player.position + player.size * 0.5;
            framing.follow(middle, tick == 0);
        }
        if !tick.is_multiple_of(args.every) || !gif.has_time(tick + args.every) {
            return Ok(());
        }
        draw(&mut canvas, framing.view(), args, scene, runner, |_| {});
        let recent = tick.saturating_sub(MARK_TICKS)..=tick;
        trails.mark_crushes(&mut Painter { canvas: &mut canvas, view: framing.view() }, recent);
        gif.add(&canvas, tick + args.every)
    })?;
    gif.finish()
}

/// Draws the level, then `behind`, then what moves.
fn draw(
    canvas: &mut Canvas,
    view: View,
    args: &Args,
    scene: &Scene,
    runner: &Runner,
    behind: impl FnOnce(&mut Painter),
) {
    let mut painter = Painter { canvas, view };
    surefoot_draw::level(&mut painter, scene, runner.tick() as f32);
    surefoot_draw::coins(&mut painter, scene, runner.world());
    behind(&mut painter);
    surefoot_draw::bodies(&mut painter, runner.world(), 1.0);
    if args.debug {
        surefoot_draw::debug(&mut painter, scene, runner.world(), 1.0);
    }
}
