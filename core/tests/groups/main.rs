//! Platforms that turn or have parts, one-ways of every side, and solid players.

mod creep;
mod edits;
mod parts;
mod queries;
mod saving;
mod solid_players;
mod turning;

use surefoot::*;

type Outcome = Result<(), Error>;

/// Its centre is the origin.
const BAR: [f32; 4] = [-40.0, -4.0, 80.0, 8.0];

fn still(rect: [f32; 4]) -> PlatformDef {
    PlatformDef::new(rect, Motion::STILL)
}

fn moving(rect: [f32; 4], velocity: [f32; 2]) -> PlatformDef {
    PlatformDef::new(rect, Motion::Velocity(velocity.into()))
}

fn spinning(rect: [f32; 4], degrees: f32) -> PlatformDef {
    still(rect).with_rotation(Rotation::Spin(degrees))
}

fn part(rect: [f32; 4], parent: ObstacleId) -> PlatformDef {
    still(rect).with_parent(parent)
}

fn zone(rect: [f32; 4], parent: ObstacleId) -> ZoneDef {
    ZoneDef::new(rect).with_parent(parent)
}

#[track_caller]
fn bounds(world: &World, id: ObstacleId) -> [f32; 4] {
    let Rect { x, y, w, h } = world.obstacle(id).unwrap().rect;
    [x, y, w, h]
}

#[track_caller]
fn place(world: &World, id: PlayerId) -> [f32; 2] {
    world.player(id).unwrap().position.into()
}

/// Everything that a query finds in a box.
fn found(world: &World, rect: [f32; 4]) -> Vec<ObstacleId> {
    let (mut found, filter) = (Vec::new(), Filter::default().with_zones(true));
    world.overlapping_obstacles(&Rect::from(rect).into(), &filter, &mut found).unwrap();
    found
}

#[track_caller]
fn assert_same(world: &World, other: &World) {
    assert_eq!(Vec::from_iter(world.obstacles()), Vec::from_iter(other.obstacles()));
    assert_eq!(Vec::from_iter(world.players()), Vec::from_iter(other.players()));
    assert_eq!(world.events(), other.events());
    assert_eq!(world.checksum(), other.checksum());
}

/// Steps a world, and returns its events. Before each tick it is saved and loaded, and the copy must
/// do the same; so every test here is also one of snapshots.
#[track_caller]
fn run(world: &mut World, ticks: u32) -> Vec<Event> {
    let (mut events, mut copy) = (Vec::new(), World::default());
    for _ in 0..ticks {
        copy.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
        assert_same(world, &copy);
        world.step();
        copy.step();
        assert_same(world, &copy);
        events.extend(world.events());
    }
    events
}

fn of_kind(events: &[Event], kind: EventKind) -> Vec<Event> {
    events.iter().copied().filter(|event| event.kind == kind).collect()
}

/// The message of a call that must fail, and leave the world as it was.
#[track_caller]
fn refusal<T: std::fmt::Debug>(
    world: &mut World,
    call: impl FnOnce(&mut World) -> Result<T, Error>,
) -> String {
    let mut before = world.clone();
    let error = call(world).unwrap_err();
    assert_same(world, &before);
    let mut after = world.clone();
    before.step();
    after.step();
    assert_same(&after, &before);
    error.to_string()
}
