//! From a scene to a world. A refusal is put in the scene's terms.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use surefoot::{ObstacleId, ObstacleKind, Outline, Rect, Tuning, TuningId, ZoneDef};

use super::engine::{EngineError, ObstacleDef};
use super::script::Script;
use super::{Arrival, Bot, Engine, LateDef, ObstacleName, Progress, Runner};
use crate::{Control, Error, Scene, Tile};

const MAX_STOMP: f32 = surefoot::limits::SPEED;

impl<E: Engine> Runner<E> {
    /// Builds the scene's world, at tick 0. All that the engine would refuse is refused now, also
    /// in things that appear later.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let create = || E::new(scene.config).map_err(|e| explain(&e, None).under("config"));
        let mut runner = Self {
            world: create()?,
            tuning: TuningId::DEFAULT,
            rules: scene.rules,
            players: Vec::with_capacity(scene.players.len()),
            starts: Vec::with_capacity(scene.players.len()),
            platforms: vec![None; scene.platforms.len()],
            crates: Vec::new(),
            names: HashMap::new(),
            arrivals: Vec::new(),
            bots: Vec::new(),
            scripts: Vec::new(),
            progress: Progress::default(),
            changes: Vec::with_capacity(scene.players.len()),
        };
        if let Some(speed) = scene.rules.stomp.filter(|it| !(0.0..=MAX_STOMP).contains(it)) {
            let cause = format!("it is {speed}, and must be from 0 to {MAX_STOMP}");
            return Err(Error::new(cause).under("stomp").under("rules"));
        }
        runner.add_terrain(scene)?;

        runner.add_platforms_and_zones(scene, create()?)?;
        for (index, def) in scene.crates.iter().enumerate() {
            let id = runner.add(ObstacleDef::Crate(def), index)?;
            runner.crates.push(id);
        }
        runner.add_players(scene)?;
        Ok(runner)
    }

    fn add_terrain(&mut self, scene: &Scene) -> Result<(), Error> {
        if let Some(tiles) = scene.tiles.as_ref().filter(|tiles| !tiles.cells.is_empty()) {
            self.add(ObstacleDef::Tiles(&tiles.to_def()), 0)?;
        }
        for (index, def) in scene.solids.iter().enumerate() {
            self.add(ObstacleDef::Solid(def), index)?;
        }
        Ok(())
    }

    /// What appears later is tried in `scratch` now, with all the platforms.
    fn add_platforms_and_zones(&mut self, scene: &Scene, mut scratch: E) -> Result<(), Error> {
        let has_late = scene.platforms.iter().any(|platform| platform.appear > 0);
        let platforms =
            scene.platforms.iter().map(|it| (LateDef::Platform(it.def.clone()), it.appear));
        let zones = |kind, zones: &[ZoneDef]| {
            zones.iter().map(|&it| (LateDef::Zone(kind, it), 0)).collect::<Vec<_>>()
        };
        let (ladders, sensors) = (
            zones(ObstacleKind::Ladder, &scene.ladders),
            zones(ObstacleKind::Sensor, &scene.sensors),
        );
        let mut appearances = Vec::with_capacity(scene.platforms.len());
        let all = platforms
            .enumerate()
            .chain(ladders.into_iter().enumerate())
            .chain(sensors.into_iter().enumerate());
        for (index, (mut def, mut tick)) in all {
            let name = ObstacleName { kind: kind_of(def.borrowed()), index };
            if let Some(parent) = def.parent().map(ObstacleId::index) {
                let cause = || Error::new(format_args!("there is no earlier platform {parent}"));
                tick = tick.max(
                    *appearances.get(parent).ok_or_else(|| cause().under("parent").under(name))?,
                );
            }
            if name.kind == ObstacleKind::Platform {
                appearances.push(tick);
            }
            if has_late {
                let def = def.borrowed();
                scratch.add_obstacle(def).map_err(|e| explain(&e, Some(def)).under(name))?;
            }
            match tick {
                0 => self.add_late(def, index, 0)?,
                _ => self.arrivals.push(Arrival { tick, index, def }),
            }
        }
        self.arrivals.sort_by_key(|arrival| arrival.tick);
        Ok(())
    }

    /// Adds it just before `tick`, with the handle that its parent has in this world.
    pub(super) fn add_late(
        &mut self,
        mut def: LateDef,
        index: usize,
        tick: u64,
    ) -> Result<(), Error> {
        let parent = def.parent();
        *parent = parent.and_then(|parent| Some(self.platforms[parent.index()]?.1));
        let id = self.add(def.borrowed(), index)?;
        if let LateDef::Platform(_) = def {
            self.platforms[index] = Some((tick, id));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, def: ObstacleDef<'_>, index: usize) -> Result<ObstacleId, Error> {
        let name = ObstacleName { kind: kind_of(def), index };
        let id =
            self.world.add_obstacle(def).map_err(|e| self.explain(&e, Some(def)).under(name))?;
        self.names.insert(id, name);
        Ok(id)
    }

    fn add_tuning(&mut self, tuning: &Tuning) -> Result<TuningId, Error> {
        if *tuning == Tuning::default() {
            return Ok(TuningId::DEFAULT);
        }
        self.world.add_tuning(tuning).map_err(|e| explain(&e, None).under("tuning"))
    }

    fn add_players(&mut self, scene: &Scene) -> Result<(), Error> {
        self.tuning = self.add_tuning(&scene.tuning)?;
        let mut own = HashMap::new();
        for (index, player) in scene.players.iter().enumerate() {
            let entry = |error: Error| error.under(format_args!("player[{index}]"));
            let tuning = match &player.tuning {
                None => self.tuning,
                Some(tuning) => match own.entry(Arc::as_ptr(tuning)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => *new.insert(self.add_tuning(tuning).map_err(entry)?),
                },
            };
            let def = player.to_def(tuning);
            let id = self.world.add_player(&def).map_err(|e| entry(self.explain(&e, None)))?;
            self.players.push(id);
            let start = Rect::new(0.0, 0.0, def.size.x, def.size.y).at(def.position);
            self.starts.push(player.respawn.then_some(start));

            match &player.control {
                Control::Script(spans) if spans.is_empty() => {}
                Control::Script(spans) => {
                    let mut controls = spans.iter().enumerate();
                    if let Some((at, key)) = controls.find_map(|(at, it)| Some((at, it.control()?)))
                    {
                        let key = format!("input[{at}].{key}");
                        E::check_control_support().map_err(|e| entry(Error::new(e).under(key)))?;
                    }
                    self.scripts.push((index, Script::new(spans).map_err(entry)?));
                    self.progress.scripted.push(Default::default());
                }
                &Control::Bot(seed) => {
                    let tuning = player.tuning.as_deref().unwrap_or(&scene.tuning);
                    self.bots.push((id, Bot::new(seed, tuning)));
                    self.progress.held.push(Default::default());
                }
            }
        }
        self.progress.dead.reserve(self.starts.iter().flatten().count());
        Ok(())
    }

    /// [`explain`], with an obstacle in the way named as in the scene.
    fn explain(&self, refusal: &EngineError, def: Option<ObstacleDef<'_>>) -> Error {
        match refusal.downcast_ref() {
            Some(surefoot::Error::Blocked { position, by, .. }) if self.names.contains_key(by) => {
                let (x, y, name) = (position.x, position.y, self.names[by]);
                let cause = format!("at [{x}, {y}] it would start inside {name}");
                Error::new(cause).under(def.map_or("position", outline_key))
            }
            _ => explain(refusal, def),
        }
    }
}

impl LateDef {
    fn borrowed(&self) -> ObstacleDef<'_> {
        match self {
            Self::Platform(def) => ObstacleDef::Platform(def),
            Self::Zone(ObstacleKind::Ladder, def) => ObstacleDef::Ladder(def),
            Self::Zone(_, def) => ObstacleDef::Sensor(def),
        }
    }

    fn parent(&mut self) -> &mut Option<ObstacleId> {
        match self {
            Self::Platform(def) => &mut def.parent,
            Self::Zone(_, def) => &mut def.parent,
        }
    }
}

fn kind_of(def: ObstacleDef<'_>) -> ObstacleKind {
    match def {
        ObstacleDef::Tiles(_) => ObstacleKind::Tiles,
        ObstacleDef::Solid(_) => ObstacleKind::Solid,
        ObstacleDef::Ladder(_) => ObstacleKind::Ladder,
        ObstacleDef::Sensor(_) => ObstacleKind::Sensor,
        ObstacleDef::Platform(_) => ObstacleKind::Platform,
        ObstacleDef::Crate(_) => ObstacleKind::Crate,
    }
}

/// The refusal, under the key that holds the value at fault.
fn explain(refusal: &EngineError, def: Option<ObstacleDef<'_>>) -> Error {
    let error = Error::new(refusal);
    match (refusal.downcast_ref(), def) {
        (Some(surefoot::Error::Polygon(_)), Some(def)) => error.under(outline_key(def)),
        (Some(surefoot::Error::OutOfRange { name, .. }), _) => {
            let field = name.split_once('.').map_or(*name, |(field, _)| field);
            error.under(key_of(field, def))
        }
        _ => error,
    }
}

/// The key for what the engine calls `field`.
fn key_of(field: &'static str, def: Option<ObstacleDef<'_>>) -> &'static str {
    match (field, def) {
        ("origin", _) => "origin",
        ("columns" | "the number of tiles", _) => "rows",
        ("tile_size" | "the width of the tiles" | "the height of the tiles", _) => "size",
        (_, Some(ObstacleDef::Tiles(def))) if def.kinds.len() >= Tile::ALL.len() => "legend",
        (_, Some(ObstacleDef::Tiles(_))) => "size",
        ("conveyor" | "grip" | "bounce" | "speed" | "wait" | "velocity" | "path", _) => field,
        ("pivot" | "angle" | "spin" | "swing", _) => field,
        ("the swing's fastest turn", _) => "swing",
        ("target" | "the step to target", _) => "target",
        (_, Some(def)) => outline_key(def),
        ("width" | "height", None) => "size",
        (_, None) => field,
    }
}

fn outline_key(def: ObstacleDef<'_>) -> &'static str {
    let outline = match def {
        ObstacleDef::Solid(def) => &def.outline,
        ObstacleDef::Platform(def) => &def.outline,
        ObstacleDef::Tiles(def) if def.kinds.len() >= Tile::ALL.len() => return "legend",
        ObstacleDef::Tiles(_) => return "size",
        _ => return "rect",
    };
    if matches!(outline, Outline::Polygon(_)) { "polygon" } else { "rect" }
}
