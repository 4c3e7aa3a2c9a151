//! Finds room for a level's crates and players, and tunes the players to its scale.

use kurbo::Point;
use surefoot::{Collider, Filter, Rect, Tuning, Vec2, World, limits};

use super::build::{Built, Spawn};
use super::convex::{Lattice, bounding_box};
use super::level::union;
use super::report::Report;
use super::survey::Survey;
use super::{Area, Options};
use crate::{Control, Error, Player, Runner, Scene, Tile};

/// The height of the player, and the side of the tiles, that the presets are tuned for.
const PRESET_SCALE: f32 = 16.0;
/// A body that is drawn inside an obstacle is moved at most this many times its own size.
const SEARCH_SIZES: f32 = 4.0;
/// No more places on the ground than this are tried for a player, however much ground there is.
const MOST_PLACES: usize = 1 << 18;
/// Nor more than this on one obstacle.
const MOST_PLACES_ON_ONE: f32 = 1024.0;

/// `preset` for a game whose player, or whose tiles, are `height` px tall instead of 16: it moves
/// as many of its own heights in the same time.
pub fn scale_tuning(preset: Tuning, height: f32) -> Tuning {
    let scale = (height / PRESET_SCALE).clamp(0.25, 256.0);
    preset.map_lengths(|length| length * scale)
}

pub fn populate(
    Built { mut scene, spawns }: Built,
    areas: &[Area],
    survey: &Survey,
    options: &Options,
    report: &mut Report,
) -> Result<Scene, Error> {
    let lattice = Lattice::new(scene.config.subpixel_bits);
    let crates = std::mem::take(&mut scene.crates);
    let mut runner = Runner::<World>::new(&scene)?;
    let world = runner.world_mut();
    for mut def in crates {
        if let Some(position) = make_room(world, def.rect, "crate", report)? {
            def.rect = def.rect.at(position);
            world.add_crate(&def).map_err(Error::new)?;
            scene.crates.push(def);
        }
    }

    let tile = (survey.start().1.height as f32).min(limits::BODY_SIZE);
    let drawn = survey.drawn.map(|size| lattice.rect(size.to_rect()).size());
    // A marker wider than a tile is a sprite with its margins, which would fit no shaft.
    let slim = |Vec2 { x, y }| Vec2::new(if x > tile { x.min(y / 2.0) } else { x }, y);
    let size = options.player_size.or(drawn.map(slim)).unwrap_or(Vec2::new(tile / 2.0, tile));
    let standing_at = |feet: Vec2| {
        let corner = feet - Vec2::new(size.x / 2.0, size.y);
        Rect::new(lattice.snap(corner.x.into()), lattice.snap(corner.y.into()), size.x, size.y)
    };
    let player = |position| Player { size, ..Player::new(position) };
    if !(size.x > 0.0 && size.y > 0.0 && size.x.max(size.y) <= limits::BODY_SIZE) {
        let (Vec2 { x, y }, most) = (size, limits::BODY_SIZE);
        return Err(Error::new(format!(
            "a player of {x} × {y} px must be above 0 and at most {most}"
        )));
    }
    for &Spawn { marker, tag, solid } in &spawns {
        let feet = lattice.vector(Point::new(marker.center().x, marker.y1).to_vec2());
        let place = make_room(world, standing_at(feet), "player", report)?;
        scene.players.extend(place.map(|place| Player { tag, solid, ..player(place) }));
    }

    if scene.players.is_empty() || options.bots > 0 {
        let bounds = union(areas.iter().filter_map(|area| area.level.bounds));
        let bounds = bounds.map(|bounds| lattice.rect(bounds));
        let stride = ground_points(&scene, tile).count().div_ceil(MOST_PLACES).max(1);
        let places: Vec<Vec2> = (ground_points(&scene, tile).step_by(stride).map(standing_at))
            .filter(|&rect| is_free(world, rect))
            .map(Rect::position)
            .collect();
        let places = within(places, size, bounds);
        if scene.players.is_empty() {
            let start = places.iter().min_by(|a, b| (a.x - a.y).total_cmp(&(b.x - b.y)));
            let solid = survey.is_hero_solid();
            scene.players.extend(start.map(|&place| Player { solid, ..player(place) }));
            report.note(match start {
                Some(Vec2 { x, y }) => {
                    format!("no spawn point is in use, so the player starts at [{x}, {y}]")
                }
                None => no_room(size),
            });
        }
        for seed in 1..=options.bots as u64 {
            // Steps of the golden ratio spread any number of bots evenly.
            let share = (seed as f64 * 0.618_033_988_749_895).fract();
            let place = places.get((share * places.len() as f64) as usize);
            let place = *place.ok_or_else(|| Error::new(no_room(size)))?;
            scene.players.push(Player {
                control: Control::Bot(seed),
                respawn: true,
                ..player(place)
            });
        }
    }

    let (mut tuning, agile) = (Tuning::classic(), Tuning::agile());
    tuning.climb_speed = agile.climb_speed.filter(|_| survey.has_ladders);
    tuning.push_speed = agile.push_speed.filter(|_| survey.has_crates);
    scene.tuning = scale_tuning(tuning, size.y.max(tile));
    if survey.has_crates {
        scene.config.crate_gravity = scene.tuning.gravity;
    }
    Ok(scene)
}

fn no_room(Vec2 { x, y }: Vec2) -> String {
    format!("its ground has no room for a player of {x} × {y} px; set another with --player-size")
}

/// The nearest free place for the body `rect`. The report says if that is not where it is drawn.
fn make_room(
    world: &World,
    rect: Rect,
    noun: &str,
    report: &mut Report,
) -> Result<Option<Vec2>, Error> {
    let reach = (rect.w.max(rect.h) * SEARCH_SIZES).min(limits::SPEED);
    let subject = format!("the {noun} at [{}, {}]", rect.x, rect.y);
    let spot = (world.nearest_free_spot(&rect.into(), reach, u32::MAX))
        .map_err(|error| Error::new(format!("{subject}: {error}")))?;
    match spot {
        Some(spot) if spot == rect.position() => {}
        Some(Vec2 { x, y }) => {
            report.note(format!("{subject} has no room, and moves to [{x}, {y}]"))
        }
        None => report.skip(format!("{subject}, which has no room")),
    }
    Ok(spot)
}

fn is_free(world: &World, rect: Rect) -> bool {
    let range = world.config().range();
    let is_in_range =
        rect.x.min(rect.y) >= -range && (rect.x + rect.w).max(rect.y + rect.h) <= range;
    let mut found = Vec::new();
    let asked = world.overlapping_obstacles(&Collider::from(rect), &Filter::SOLID, &mut found);
    is_in_range && asked.is_ok() && found.is_empty()
}

/// Points along the tops of tiles, solids and platforms, about `spacing` apart.
fn ground_points(scene: &Scene, spacing: f32) -> impl Iterator<Item = Vec2> {
    let tiles = scene.tiles.iter().flat_map(|tiles| {
        let cells = (0..tiles.rows()).flat_map(|row| (0..tiles.columns).map(move |c| (c, row)));
        let is_top = |&(column, row): &(usize, usize)| {
            tiles.get(column, row) != Tile::Empty
                && tiles.get(column, row.wrapping_sub(1)) == Tile::Empty
        };
        cells.filter(is_top).map(|(column, row)| {
            let Vec2 { x: w, y: h } = tiles.size;
            Rect::new(tiles.origin.x + column as f32 * w, tiles.origin.y + row as f32 * h, w, h)
        })
    });
    let solids = scene.solids.iter().map(|solid| &solid.outline);
    let unturned = scene.platforms.iter().filter(|platform| platform.def.angle == 0.0);
    let platforms = unturned.map(|platform| &platform.def.outline);
    let tops = tiles.chain(solids.chain(platforms).map(bounding_box));
    // The end of a thin wall is no place to stand.
    tops.filter(move |top| top.w >= spacing / 4.0).flat_map(move |top| {
        let count = (top.w / spacing).ceil().min(MOST_PLACES_ON_ONE);
        (0..count as u32).map(move |n| Vec2::new(top.x + top.w * (n as f32 + 0.5) / count, top.y))
    })
}

/// The places where a body of `size` is on the map, not on its roof; or all, if none is.
fn within(places: Vec<Vec2>, size: Vec2, map: Option<Rect>) -> Vec<Vec2> {
    let is_inside = |place: &Vec2| {
        map.is_none_or(|map| {
            (map.x..=map.x + map.w - size.x).contains(&place.x)
                && (map.y..=map.y + map.h - size.y).contains(&place.y)
        })
    };
    if places.iter().any(is_inside) {
        places.into_iter().filter(is_inside).collect()
    } else {
        places
    }
}
