//! Each check of a log can fail. The checker is given a forged log, and a world that ends where
//! that log does, so only the log's own faults can show.

use surefoot::{
    BodyId, CrateDef, CrushCause, Intent, Leg, LegKind, Motion, ObstacleId, Outline, Phase,
    PlatformDef, PlayerDef, PlayerId, Presser, SolidDef, Surface, TickLog, TileKind, TileMapDef,
    Witness, WitnessContact, World,
};
use surefoot_check::{Checker, Fault, Subject};

use LegKind::{Displaced, Escape, Move, Nudge, Round, Slip, Snap, Steady, Step};

/// A world with one 8 × 16 px player at the origin, who stays still unless it is moved.
struct Set {
    world: World,
    player: PlayerId,
}

/// A leg's kind, its time, and where it ends.
type Way<'a> = &'a [(LegKind, f64, [f64; 2])];

impl Set {
    fn new() -> Self {
        let mut world = World::default();
        let player = world.add_player(&PlayerDef::new([0.0, 0.0])).unwrap();
        let mut set = Self { world, player };
        set.drive([0.0, 0.0]);
        set
    }

    fn drive(&mut self, velocity: [f32; 2]) {
        self.world.set_input(self.player, surefoot::Input::Velocity(velocity.into())).unwrap();
    }

    fn solid(&mut self, outline: impl Into<Outline>) -> ObstacleId {
        self.world.add_solid(&SolidDef::new(outline)).unwrap()
    }

    fn platform(&mut self, outline: impl Into<Outline>, velocity: [f32; 2]) -> ObstacleId {
        let mut def = PlatformDef::new(outline, Motion::Velocity(velocity.into()));
        def.blocking = false;
        self.world.add_platform(&def).unwrap()
    }

    /// Sets the player down on what is under it.
    fn stand(&mut self) {
        self.world.teleport_player(self.player, [0.0, 0.0]).unwrap();
    }

    /// The log of the true tick, which has no fault.
    fn true_log(&self) -> TickLog {
        assert_eq!(Checker::new().step(&mut self.world.clone()), []);
        let mut log = TickLog::default();
        self.world.clone().step_logged(&mut log);
        log
    }

    fn legs(&self, phase: Phase, way: Way) -> Vec<Leg> {
        let body = BodyId::Player(self.player);
        way.iter().map(|&(kind, time, to)| Leg { body, phase, kind, time, to }).collect()
    }

    /// The player's fault, if `log` leads to `end`.
    fn fault(&self, log: TickLog, end: &World) -> Option<Fault> {
        let violations = Checker::new().before_with_log(&self.world, log).after(end);
        violations.iter().find(|it| it.subject == Subject::Player(self.player)).map(|it| it.fault)
    }

    /// The player's fault, if it goes this way and lives.
    fn going(&self, phase: Phase, way: Way) -> Option<Fault> {
        let log = TickLog { legs: self.legs(phase, way), witnesses: Vec::new(), ..self.true_log() };
        let mut end = self.world.clone();
        end.set_player_mask(self.player, 0).unwrap();
        end.step();
        let to = way.last().map_or([0.0; 2], |leg| leg.2);
        end.teleport_player(self.player, to.map(|it| it as f32)).unwrap();
        self.fault(log, &end)
    }

    fn pushed(&self, way: Way) -> Option<Fault> {
        self.going(Phase::Platforms, way)
    }

    /// The player's fault, if it is crushed where it stands by these contacts. To give it the right
    /// event, it really dies against the box `unseen`.
    fn crushed(
        &self,
        (cause, time): (CrushCause, f64),
        contacts: &[(ObstacleId, [f64; 2])],
        unseen: &[[f32; 4]],
    ) -> Option<Fault> {
        let victim = BodyId::Player(self.player);
        let contact =
            |&(by, normal)| WitnessContact { body: victim, by: Presser::Obstacle(by), normal };
        let contacts = contacts.iter().map(contact).collect();
        let witnesses = vec![Witness { victim, phase: Phase::Platforms, time, cause, contacts }];
        self.fault(TickLog { legs: Vec::new(), witnesses, ..self.true_log() }, &self.with(unseen))
    }

    /// The world after a tick with more solids.
    fn with(&self, unseen: &[[f32; 4]]) -> World {
        let mut world = self.world.clone();
        unseen.iter().for_each(|&rect| _ = world.add_solid(&SolidDef::new(rect)).unwrap());
        world.step();
        world
    }
}

const PRESSED: (CrushCause, f64) = (CrushCause::Pressed, 0.0);
const UP: [f64; 2] = [0.0, -1.0];
const DOWN: [f64; 2] = [0.0, 1.0];
const LEFT: [f64; 2] = [-1.0, 0.0];
const RIGHT: [f64; 2] = [1.0, 0.0];

const FLOOR: [f32; 4] = [-100.0, 16.0, 200.0, 16.0];
const ROOF: [f32; 4] = [-100.0, -16.0, 200.0, 16.0];
const WALL_ON_THE_LEFT: [f32; 4] = [-16.0, -100.0, 16.0, 116.0];
const WALL_ON_THE_RIGHT: [f32; 4] = [8.0, -100.0, 16.0, 116.0];

/// The lift has the player against the roof at a quarter of the tick. Release 0.1.0 let the wall
/// sweep it clear, to [-20, -16].
#[test]
fn a_fast_press_is_dodged() {
    let mut set = Set::new();
    let roof = set.solid([-8.0, -20.0, 32.0, 16.0]);
    let lift = set.platform([-40.0, 16.0, 80.0, 8.0], [0.0, -16.0]);
    set.platform([8.0, -40.0, 10.0, 56.0], [-20.0, 0.0]);
    set.stand();
    let end = (Steady, 1.0, [-20.0, -16.0]);
    assert_eq!(set.pushed(&[end]), Some(Fault::Through(roof)));
    assert_eq!(set.pushed(&[(Steady, 0.8, [-16.0, -4.0]), end]), Some(Fault::Through(lift)));
    let slipping = [(Steady, 0.25, [-5.0, -4.0]), (Slip, 0.25, [-16.0, -4.0]), end];
    assert_eq!(set.pushed(&slipping), Some(Fault::TooFar));
}

/// The player is out from under the block at half of the tick. Release 0.1.0 pushed it on down, to
/// [32, 32].
#[test]
fn a_push_goes_on_past_the_face() {
    let mut set = Set::new();
    set.platform([-10.0, -40.0, 10.0, 100.0], [32.0, 0.0]);
    set.platform([0.0, -10.0, 16.0, 10.0], [0.0, 32.0]);
    assert_eq!(set.pushed(&[(Steady, 0.5, [16.0, 16.0]), (Steady, 1.0, [32.0, 16.0])]), None);
    assert_eq!(set.pushed(&[(Steady, 1.0, [32.0, 32.0])]), Some(Fault::TooFar));
}

#[test]
fn a_carry_is_missed_or_overdone() {
    let mut set = Set::new();
    set.platform(FLOOR, [4.0, 0.0]);
    set.stand();
    assert_eq!(set.pushed(&[(Steady, 1.0, [4.0, 0.0])]), None);
    assert_eq!(set.pushed(&[(Steady, 1.0, [4.25, 0.0])]), Some(Fault::TooFar));
    assert_eq!(set.pushed(&[]), Some(Fault::TooFar));
}

#[test]
fn a_slope_pushes_along_its_normal() {
    let mut set = Set::new();
    set.platform(Outline::polygon([[-24.0, 48.0], [40.0, -16.0], [40.0, 48.0]]), [-4.0, 0.0]);
    assert_eq!(set.pushed(&[(Steady, 1.0, [0.0, -4.0])]), None);
    assert_eq!(set.pushed(&[(Steady, 1.0, [-2.0, -2.0])]), Some(Fault::TooFar));
}

#[test]
fn a_one_way_lets_go_for_no_reason() {
    let mut set = Set::new();
    let lift = set.platform([-20.0, 18.0, 40.0, 4.0], [0.0, -8.0]);
    set.world.set_surface(lift, Surface::ONE_WAY).unwrap();
    assert_eq!(set.pushed(&[]), Some(Fault::Through(lift)));
    set.solid(ROOF);
    assert_eq!(set.pushed(&[]), None);
}

#[test]
fn a_player_sinks_through_two_one_way_tiles() {
    let mut set = Set::new();
    let def = TileMapDef::new([16.0; 2], 2, vec![1, 1]).with_origin([-12.0, 20.0]);
    let def = def.with_kinds([TileKind::full(Surface::ONE_WAY)]);
    let map = set.world.add_tile_map(&def).unwrap();
    assert_eq!(set.pushed(&[(Steady, 1.0, [0.0, 8.0])]), Some(Fault::Through(map)));
}

/// The bar is clear of the player before the tick and after.
#[test]
fn a_bar_turns_through_the_player() {
    let mut set = Set::new();
    let bar = set.platform([-350.0, 66.0, 400.0, 8.0], [0.0, 0.0]);
    set.world.set_rotation(bar, surefoot::Rotation::Spin(-40.0)).unwrap();
    assert_eq!(set.pushed(&[]), Some(Fault::Through(bar)));
}

#[test]
fn a_step_is_too_high_or_onto_nothing() {
    let stepping = |height: f32, rise: f64| {
        let mut set = Set::new();
        set.platform([8.0, 16.0 - height, 40.0, 8.0], [-1.0, 0.0]);
        set.pushed(&[(Step, 0.0, [0.0, -rise])])
    };
    assert_eq!(stepping(2.0, 2.0), None);
    assert_eq!(stepping(3.0, 3.0), Some(Fault::TooFar));
    assert_eq!(Set::new().pushed(&[(Step, 0.0, [0.0, -1.0])]), Some(Fault::TooFar));
    let mut on_a_floor = Set::new();
    on_a_floor.solid([-20.0, 16.0, 40.0, 8.0]);
    assert_eq!(on_a_floor.pushed(&[(Step, 0.0, [0.0, -1.0])]), Some(Fault::TooFar));
}

/// A block comes down on the player's left shoulder, and overlaps it by this much.
fn shoulder(overlap: f32) -> (Set, ObstacleId) {
    let mut set = Set::new();
    let block = set.platform([overlap - 16.0, -8.0, 16.0, 8.0], [0.0, 4.0]);
    (set, block)
}

#[test]
fn a_slip_is_too_long_or_not_needed() {
    let slipping = |overlap: f32, has_floor: bool| {
        let (mut set, _) = shoulder(overlap);
        if has_floor {
            set.solid(FLOOR);
        }
        set.pushed(&[(Slip, 0.0, [overlap.into(), 0.0])])
    };
    assert_eq!(slipping(2.0, true), None);
    assert_eq!(slipping(2.5, true), Some(Fault::TooFar));
    assert_eq!(slipping(2.0, false), Some(Fault::TooFar));
}

#[test]
fn small_legs_have_no_cause() {
    let mut set = Set::new();
    set.solid([-100.0, 17.0, 200.0, 16.0]);
    for leg in [(Snap, 0.0, [0.0, 1.0]), (Round, 1.0, [0.5, 0.0]), (Displaced, 0.5, [1.0, 0.0])] {
        assert_eq!(set.pushed(&[leg]), Some(Fault::TooFar), "{leg:?}");
    }
    let backward = [(Steady, 0.5, [0.0, 0.0]), (Steady, 0.25, [0.0, 0.0])];
    assert_eq!(set.pushed(&backward), Some(Fault::Misreported));
}

#[test]
fn a_players_own_move_is_wrong() {
    let mut set = Set::new();
    let post = set.solid([20.0, -4.0, 4.0, 24.0]);
    set.drive([40.0, 0.0]);
    let going = |way: Way| set.going(Phase::Players, way);
    assert_eq!(going(&[(Move, 1.0, [12.0, 0.0])]), None);
    assert_eq!(going(&[(Move, 1.0, [11.0, 0.0])]), Some(Fault::TooFar));
    assert_eq!(going(&[(Move, 1.0, [40.0, 0.0])]), Some(Fault::Through(post)));
    let over = [(Move, 1.0, [12.0, 0.0]), (Move, 1.0, [12.0, -20.0]), (Move, 1.0, [40.0, -20.0])];
    assert_eq!(going(&over), Some(Fault::TooFar));
    let nudged = [(Nudge, 1.0, [1.0, 0.0]), (Move, 1.0, [12.0, 0.0])];
    assert_eq!(going(&nudged), Some(Fault::TooFar));
}

#[test]
fn a_crate_falls_faster_than_it_meant_to() {
    let mut set = Set::new();
    let loose = set.world.add_crate(&CrateDef::new([50.0, 0.0, 8.0, 8.0])).unwrap();
    let mut log = set.true_log();
    log.intents.iter_mut().for_each(|Intent { motion, .. }| motion[1] /= 2.0);
    let violations = Checker::new().before_with_log(&set.world, log).after(&set.with(&[]));
    let found: Vec<_> = violations.iter().map(|it| (it.subject, it.fault)).collect();
    assert_eq!(found, [(Subject::Obstacle(loose), Fault::TooFar)]);
}

#[test]
fn the_way_out_is_the_wrong_one() {
    let mut set = Set::new();
    set.solid([-20.0, -15.0, 30.0, 16.0]);
    assert_eq!(set.pushed(&[(Escape, 0.0, [0.0, 1.0])]), None);
    assert_eq!(set.pushed(&[(Escape, 0.0, [0.0, 1.5])]), Some(Fault::WrongWayOut));
    assert_eq!(set.pushed(&[(Escape, 0.0, [10.0, 0.0])]), Some(Fault::WrongWayOut));
    set.solid(FLOOR);
    assert_eq!(set.pushed(&[(Escape, 0.0, [10.0, 0.0])]), None);
    assert_eq!(set.pushed(&[(Escape, 0.0, [-28.0, 0.0])]), Some(Fault::WrongWayOut));
}

#[test]
fn buried_though_a_way_is_free() {
    let mut set = Set::new();
    let block = set.solid([-20.0, -40.0, 30.0, 41.0]);
    let (buried, walls) =
        ((CrushCause::Buried, 0.0), [FLOOR, [8.0, 4.0, 4.0, 4.0], [-4.0, 4.0, 4.0, 4.0]]);
    assert_eq!(set.crushed(buried, &[(block, DOWN)], &walls), Some(Fault::NeedlessDeath));
    walls.into_iter().for_each(|wall| _ = set.solid(wall));
    assert_eq!(set.crushed(buried, &[(block, DOWN)], &[]), None);
}

#[test]
fn a_witness_has_a_contact_that_is_not_there() {
    let crushed = |gap: f32, surface: Surface| {
        let mut set = Set::new();
        let press = set.platform(ROOF, [0.0, 0.5]);
        let floor = set.solid([-100.0, 16.0 + gap, 200.0, 16.0]);
        set.world.set_surface(floor, surface).unwrap();
        set.crushed(PRESSED, &[(press, DOWN), (floor, UP)], &[FLOOR])
    };
    assert_eq!(crushed(0.0, Surface::SOLID), None);
    assert_eq!(crushed(1.0 / 256.0, Surface::SOLID), Some(Fault::NeedlessDeath));
    assert_eq!(crushed(0.0, Surface::ONE_WAY), Some(Fault::NeedlessDeath));
}

#[test]
fn a_witness_allows_a_velocity() {
    let crushed = |retreat: f32, cause| {
        let mut set = Set::new();
        let press = set.platform(WALL_ON_THE_LEFT, [4.0, 0.0]);
        let wall = set.platform(WALL_ON_THE_RIGHT, [retreat, 0.0]);
        set.crushed(cause, &[(press, RIGHT), (wall, LEFT)], &[WALL_ON_THE_RIGHT])
    };
    assert_eq!(crushed(4.0 - 1.0 / 256.0, PRESSED), None);
    assert_eq!(crushed(4.0, PRESSED), Some(Fault::NeedlessDeath));
}

#[test]
fn a_witness_leaves_a_slip() {
    let crushed = |overlap: f32, has_wall: bool| {
        let (mut set, block) = shoulder(overlap);
        let floor = set.solid(FLOOR);
        if has_wall {
            set.solid([9.0, -100.0, 16.0, 116.0]);
        }
        set.crushed(PRESSED, &[(block, DOWN), (floor, UP)], &[WALL_ON_THE_RIGHT])
    };
    assert_eq!(crushed(2.0, false), Some(Fault::NeedlessDeath));
    assert_eq!(crushed(1.0, true), Some(Fault::NeedlessDeath));
    assert_eq!(crushed(2.5, false), None);
    assert_eq!(crushed(2.0, true), None);
}

#[test]
fn off_the_grid_with_room_on_it() {
    let mut set = Set::new();
    let block = set.solid(ROOF);
    // In the real world the roof is moved onto the player, so that the event names it.
    let mut end = set.world.clone();
    end.set_outline(block, [-100.0, -100.0, 200.0, 200.0]).unwrap();
    end.add_solid(&SolidDef::new(WALL_ON_THE_RIGHT)).unwrap();
    end.add_solid(&SolidDef::new([110.0, -100.0, 4.0, 200.0])).unwrap();
    end.add_solid(&SolidDef::new([101.0, -100.0, 4.0, 200.0])).unwrap();
    end.step();
    let victim = BodyId::Player(set.player);
    let contacts =
        vec![WitnessContact { body: victim, by: Presser::Obstacle(block), normal: DOWN }];
    let (phase, cause) = (Phase::Platforms, CrushCause::OffGrid);
    let witnesses = vec![Witness { victim, phase, time: 1.0, cause, contacts }];
    let log = TickLog { witnesses, ..TickLog::default() };
    assert_eq!(set.fault(log, &end), Some(Fault::NeedlessDeath));
}

/// A press, a player, a crate, the set's player and a wall, in a row.
#[test]
fn the_victim_is_not_the_nearest_player() {
    let mut set = Set::new();
    let press = set.platform([-40.0, -100.0, 16.0, 116.0], [4.0, 0.0]);
    let nearer = set.world.add_player(&PlayerDef::new([-24.0, 0.0])).unwrap();
    set.world.add_crate(&CrateDef::new([-16.0, 0.0, 16.0, 16.0])).unwrap();
    set.solid(WALL_ON_THE_RIGHT);
    let mut log = set.true_log();
    assert_eq!(log.witnesses[0].victim, BodyId::Player(nearer));
    log.witnesses[0].victim = BodyId::Player(set.player);
    log.legs.clear();

    // In the real world the press starts nearer, and so kills the set's player.
    let mut end = set.world.clone();
    end.teleport_player(nearer, [-200.0, 0.0]).unwrap();
    end.teleport_obstacle(press, [-32.0, -100.0]).unwrap();
    end.step();
    end.teleport_obstacle(press, [-36.0, -100.0]).unwrap();
    assert_eq!(set.fault(log, &end), Some(Fault::WrongVictim));
}

#[test]
fn crushes_are_counted() {
    let mut set = Set::new();
    set.platform(ROOF, [0.0, 4.0]);
    set.solid(FLOOR);
    let mut checker = Checker::new();
    assert_eq!(checker.step(&mut set.world), []);
    assert_eq!((checker.tally().crushes, checker.tally().abstentions), (1, 0));
}
