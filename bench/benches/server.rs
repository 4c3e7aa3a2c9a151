//! What a server does around the tick, on `standard` at the size of the main job.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_main};
use surefoot::{
    Cast, Collider, Filter, Neighbours, ObstacleId, ObstacleKind, Player, Rect, Snapshot,
    TileMapDef, World, ZoneDef,
};
use surefoot_bench::Workload;
use surefoot_scene::Runner;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The side of what a player sees, in px.
const VIEW: f32 = 800.0;

/// A world that has just run a tick, and what the cases need of it.
struct Stage {
    world: World,
    start: Snapshot,
    players: Vec<Player>,
    map: ObstacleId,
}

impl Stage {
    fn new(players: usize) -> Self {
        let mut runner: Runner =
            Runner::new(&Workload::Standard.scene(players, players / 4).unwrap()).unwrap();
        (0..120).for_each(|_| runner.step().unwrap());
        let world = runner.world().clone();
        let map = world.obstacles().find(|it| it.id.kind() == ObstacleKind::Tiles).unwrap().id;
        Self { start: world.snapshot(), players: world.players().collect(), map, world }
    }

    /// Times `work` from the same start each time, after `prepare`.
    fn bench<T>(
        &mut self,
        criterion: &mut Criterion,
        name: &str,
        mut prepare: impl FnMut(&mut World) -> T,
        mut work: impl FnMut(&mut World, &T),
    ) {
        let mut round = || {
            self.world.restore(&self.start);
            self.world.step();
            let (input, start) = (prepare(&mut self.world), Instant::now());
            work(&mut self.world, &input);
            start.elapsed()
        };
        criterion.bench_function(&format!("server/{name}"), |bencher| {
            bencher.iter_custom(|rounds| (0..rounds).map(|_| round()).sum());
        });
    }

    /// From players' middles, in many directions.
    fn rays(&self, count: usize, length: f32) -> Vec<Cast> {
        let ray = |at: usize| {
            let (player, angle) = (&self.players[at * self.players.len() / count], at as f32);
            Cast::ray(
                player.position + player.size / 2.0,
                [length * angle.cos(), length * angle.sin()],
            )
        };
        (0..count).map(ray).collect()
    }
}

fn flip_tiles(world: &mut World, map: ObstacleId, side: u32) {
    for (column, row) in (0..side * side).map(|at| (100 + at % side, 100 + at / side)) {
        let flipped = u8::from(world.tile(map, column, row).unwrap() == 0);
        world.set_tile(map, column, row, flipped).unwrap();
    }
}

fn queries(criterion: &mut Criterion, stage: &mut Stage) {
    let ids: Vec<_> = stage.players.iter().map(|player| player.id).collect();
    let view = |it: &Player| {
        Rect::new(it.position.x - VIEW / 2.0, it.position.y - VIEW / 2.0, VIEW, VIEW).into()
    };
    let views: Vec<Collider> = stage.players.iter().map(view).collect();
    let (mut players, mut obstacles, mut lists) = (Vec::new(), Vec::new(), Neighbours::default());
    stage.bench(
        criterion,
        "players_in_view",
        |_| (),
        |world, ()| {
            views.iter().for_each(|view| world.overlapping_players(view, &mut players).unwrap());
        },
    );
    let platforms = Filter::NONE.with_platforms(true).with_one_ways(true);
    stage.bench(
        criterion,
        "platforms_in_view",
        |_| (),
        |world, ()| {
            for view in &views {
                world.overlapping_obstacles(view, &platforms, &mut obstacles).unwrap();
            }
        },
    );
    stage.bench(
        criterion,
        "neighbours",
        |_| (),
        |world, ()| {
            world.neighbours(&ids, [VIEW; 2], &platforms.with_players(1), &mut lists).unwrap();
        },
    );
    stage.bench(
        criterion,
        "contacts",
        |_| (),
        |world, ()| {
            ids.iter().for_each(|&id| _ = black_box(world.contacts(id)));
        },
    );

    let (rays, mut hits) = (stage.rays(16_384, 128.0), vec![None; 16_384]);
    stage.bench(
        criterion,
        "rays",
        |_| (),
        |world, ()| {
            world.cast_batch(&rays, &Filter::default(), &mut hits).unwrap();
        },
    );
    // Each starts just clear of its shooter, and goes as far as a bullet does in a tick.
    let mut bullets = stage.rays(1_000, 16.0);
    for Cast { collider, motion, .. } in &mut bullets {
        collider.rect = collider.rect.at(collider.rect.position() + *motion);
    }
    stage.bench(
        criterion,
        "bullets",
        |_| (),
        |world, ()| {
            world
                .cast_batch(&bullets, &Filter::default().with_players(1), &mut hits[..1_000])
                .unwrap();
        },
    );
}

fn saving(criterion: &mut Criterion, stage: &mut Stage) {
    stage.bench(
        criterion,
        "checksum",
        |it| it.terrain_checksum(),
        |it, _| _ = black_box(it.checksum()),
    );
    stage.bench(criterion, "to_bytes", |it| it.snapshot(), |_, it| _ = black_box(it.to_bytes()));
}

fn edits(criterion: &mut Criterion, stage: &mut Stage) {
    let (map, level) = (stage.map, stage.world.obstacle(stage.map).unwrap().rect);
    let fill_with_sensors = |world: &mut World| {
        (0..4).for_each(|_| _ = world.add_sensor(&ZoneDef::new(level)).unwrap());
        world.step();
    };
    stage.bench(criterion, "step_in_four_sensors", fill_with_sensors, |world, ()| world.step());
    stage.bench(criterion, "set_225_tiles", |_| (), |world, ()| flip_tiles(world, map, 15));
    stage.bench(
        criterion,
        "set_4096_tiles_and_step",
        |_| (),
        |world, ()| {
            flip_tiles(world, map, 64);
            world.step();
        },
    );
    stage.bench(
        criterion,
        "add_20000_maps",
        |_| (),
        |world, ()| {
            for at in 0..20_000u16 {
                let origin = [f32::from(at % 200) * 64.0, 8_192.0 + f32::from(at / 200) * 64.0];
                let def = TileMapDef::new([16.0; 2], 2, vec![1, 0, 1, 1]).with_origin(origin);
                world.add_tile_map(&def).unwrap();
            }
        },
    );
    stage.bench(
        criterion,
        "add_and_remove_20000_stacked_sensors",
        |_| (),
        |world, ()| {
            let zone = ZoneDef::new([0.0, 0.0, 64.0, 64.0]);
            let ids: Vec<_> = (0..20_000).map(|_| world.add_sensor(&zone).unwrap()).collect();
            ids.into_iter().for_each(|id| world.remove_obstacle(id).unwrap());
        },
    );
}

/// These are too short to restore before each, so each undoes the last.
fn edits_after_a_save(criterion: &mut Criterion, Stage { world, map, players, .. }: &mut Stage) {
    let mut snapshot = Snapshot::default();
    let mut round = |part: usize| {
        let sensor = world.add_sensor(&ZoneDef::new([0.0, 0.0, 16.0, 16.0])).unwrap();
        world.step();
        world.save(&mut snapshot);
        let start = Instant::now();
        flip_tiles(world, *map, 1);
        let tile = start.elapsed();
        world.save(&mut snapshot);
        let start = Instant::now();
        world.remove_obstacle(sensor).unwrap();
        [tile, start.elapsed()][part]
    };
    for (part, name) in ["set_tile", "remove_sensor"].into_iter().enumerate() {
        criterion.bench_function(
            &format!("server/{name}_after_save/{}", players.len()),
            |bencher| {
                bencher.iter_custom(|rounds| (0..rounds).map(|_| round(part)).sum());
            },
        );
    }
}

fn server() {
    let brief = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    let criterion = &mut brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    let stage = &mut Stage::new(Workload::PLAYERS);
    stage.bench(criterion, "step", |_| (), |world, ()| world.step());
    queries(criterion, stage);
    saving(criterion, stage);
    edits(criterion, stage);
    for players in [Workload::PLAYERS, 4 * Workload::PLAYERS] {
        edits_after_a_save(criterion, &mut Stage::new(players));
    }
}

criterion_main!(server);
