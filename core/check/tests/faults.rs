//! Each check can fail. The engine is not broken for this: the checker sees one world before the
//! tick and, after it, a forgery in which the same things were placed or behaved differently.

use surefoot::{
    Buttons, Config, CrateDef, Input, Motion, ObstacleId, Outline, PlatformDef, PlayerDef, Shape,
    SolidDef, Surface, TileKind, TileMapDef, Vec2, World,
};
use surefoot_check::{Checker, Fault};

const FLOOR: [f32; 4] = [-200.0, 100.0, 800.0, 16.0];

/// A floor, and whatever else a test adds.
struct Set(World);

impl Set {
    fn new() -> Self {
        let mut set = Self(World::default());
        set.solid(FLOOR);
        set
    }

    fn solid(&mut self, outline: impl Into<Outline>) -> ObstacleId {
        self.0.add_solid(&SolidDef::new(outline)).unwrap()
    }

    fn platform(&mut self, outline: impl Into<Outline>, velocity: [f32; 2]) -> ObstacleId {
        self.0.add_platform(&PlatformDef::new(outline, Motion::Velocity(velocity.into()))).unwrap()
    }

    fn player(&mut self, position: [f32; 2], shape: Shape, input: impl Into<Input>) {
        let mut def = PlayerDef::new(position);
        def.shape = shape;
        let id = self.0.add_player(&def).unwrap();
        self.0.set_input(id, input).unwrap();
    }

    fn stander(&mut self) {
        self.player([20.0, 84.0], Shape::Box, Buttons::NONE);
    }

    /// The faults of a tick whose outcome `forge` makes from a copy of the world. The true tick has
    /// none.
    fn faults(&self, forge: impl FnOnce(&mut World)) -> Vec<Fault> {
        let mut checker = Checker::new();
        assert_eq!(checker.step(&mut self.0.clone()), []);
        let mut forgery = self.0.clone();
        forge(&mut forgery);
        checker.before(&self.0).after(&forgery).iter().map(|violation| violation.fault).collect()
    }

    /// The faults of a tick in which `ghost` stops nobody.
    fn faults_ignoring(&self, ghost: ObstacleId) -> Vec<Fault> {
        self.faults(|world| {
            let mut surface = Surface::SOLID;
            surface.layers = 0;
            world.set_surface(ghost, surface).unwrap();
            world.step();
        })
    }

    /// The faults of a tick in which the player meets an unseen box as well.
    fn faults_adding(&self, unseen: [f32; 4]) -> Vec<Fault> {
        self.faults(|world| {
            world.add_solid(&SolidDef::new(unseen)).unwrap();
            world.step();
        })
    }
}

fn at(velocity: [f32; 2]) -> Input {
    Input::Velocity(velocity.into())
}

fn move_player(world: &mut World, to: [f32; 2]) {
    let id = world.players().next().unwrap().id;
    world.teleport_player(id, to).unwrap();
}

#[test]
fn one_unit_inside_a_wall() {
    for shape in [Shape::Box, Shape::Capsule] {
        let mut set = Set::new();
        let wall = set.solid([29.0, 0.0, 16.0, 100.0]);
        set.player([20.0, 84.0], shape, at([1.0 + 1.0 / 256.0, 0.0]));
        assert_eq!(set.faults_ignoring(wall), [Fault::Inside(wall)]);
    }
}

#[test]
fn a_player_who_walks_into_a_solid_one() {
    let mut set = Set::new();
    let solid = set.0.add_player(&PlayerDef::new([29.0, 84.0]).with_solid(true)).unwrap();
    set.player([20.0, 84.0], Shape::Box, at([3.0, 0.0]));
    let faults = set.faults(|world| {
        world.set_player_solid(solid, false).unwrap();
        world.step();
    });
    assert_ne!(faults, []);
}

#[test]
fn a_round_head_is_judged_as_round() {
    let overhang = |shape| {
        let mut set = Set::new();
        let roof = set.solid(Outline::polygon([[0.0, 50.0], [50.0, 100.0], [50.0, 50.0]]));
        set.player([20.0, 84.0], shape, at([7.0, 0.0]));
        (set.faults_ignoring(roof), roof)
    };
    let (faults, roof) = overhang(Shape::Box);
    assert_eq!(faults, [Fault::Inside(roof)]);
    assert_eq!(overhang(Shape::Capsule).0, []);
}

#[test]
fn through_a_thin_wall() {
    let slanted = Outline::polygon([[60.0, 100.0], [70.0, 0.0], [71.0, 0.0], [61.0, 100.0]]);
    for outline in [[60.0, 0.0, 1.0, 100.0].into(), slanted] {
        for shape in [Shape::Box, Shape::Capsule] {
            let mut set = Set::new();
            let wall = set.solid(outline.clone());
            set.player([20.0, 84.0], shape, at([100.0, 0.0]));
            assert_eq!(set.faults_ignoring(wall), [Fault::Through(wall)], "{outline:?} {shape:?}");
        }
    }
}

#[test]
fn diagonally_through_a_small_box() {
    let mut set = Set::new();
    let small = set.solid([220.0, -120.0, 16.0, 16.0]);
    set.player([20.0, 84.0], Shape::Box, at([400.0, -400.0]));
    assert_eq!(set.faults_ignoring(small), [Fault::Through(small)]);
}

#[test]
fn through_a_wall_of_tiles() {
    let mut set = Set::new();
    let mut def = TileMapDef::new([4.0, 10.0], 1, vec![1; 10]);
    def.origin = Vec2::new(60.0, 0.0);
    let tiles = set.0.add_tile_map(&def).unwrap();
    set.player([20.0, 84.0], Shape::Box, at([100.0, -30.0]));
    let forge = |world: &mut World| move_player(world, [110.0, 60.0]);
    assert_eq!(set.faults(forge), [Fault::Through(tiles)]);
}

#[test]
fn a_fast_platform_passes_through_a_player() {
    let blade = Outline::polygon([[0.0, 40.0], [4.0, 70.0], [0.0, 99.0]]);
    for outline in [[0.0, 40.0, 2.0, 59.0].into(), blade] {
        for velocity in [[50.0, 0.0], [50.0, 20.0]] {
            let mut set = Set(World::default());
            let platform = set.platform(outline.clone(), velocity);
            set.player([20.0, 70.0], Shape::Box, at([0.0, 0.0]));
            assert_eq!(set.faults_ignoring(platform), [Fault::Through(platform)], "{outline:?}");
        }
    }
}

#[test]
fn down_through_a_one_way() {
    let slope = Outline::polygon([[-20.0, 70.0], [80.0, 50.0], [80.0, 70.0]]);
    for outline in [[-20.0, 60.0, 100.0, 4.0].into(), slope] {
        for velocity in [[0.0, 0.0], [0.0, -3.0]] {
            let mut set = Set::new();
            let one_way = set.platform(outline.clone(), velocity);
            set.0.set_surface(one_way, Surface::ONE_WAY).unwrap();
            set.player([20.0, 40.0], Shape::Box, at([0.0, 10.0]));
            assert_eq!(set.faults_ignoring(one_way), [Fault::Through(one_way)], "{outline:?}");
        }
    }
}

#[test]
fn farther_than_anything_explains() {
    let mut set = Set::new();
    set.stander();
    assert_eq!(set.faults(|world| move_player(world, [30.0, 84.0])), [Fault::TooFar]);
    assert_eq!(set.faults(|world| move_player(world, [20.0, 74.0])), [Fault::TooFar]);
}

#[test]
fn crushed_by_nothing() {
    let mut set = Set::new();
    set.solid([28.0, 0.0, 8.0, 100.0]);
    set.stander();
    assert_eq!(set.faults_adding([-40.0, 0.0, 66.0, 100.0]), [Fault::NeedlessDeath]);
}

#[test]
fn crushed_though_the_push_left_room() {
    // The last is an exact fit.
    for wall in [300.0, 32.0] {
        let mut set = Set::new();
        set.solid([wall, 0.0, 8.0, 100.0]);
        set.platform([4.0, 0.0, 16.0, 100.0], [4.0, 0.0]);
        set.stander();
        assert_eq!(set.faults_adding([29.0, 0.0, 1.0, 100.0]), [Fault::NeedlessDeath]);
    }
}

#[test]
fn crushed_though_a_nudge_would_do() {
    let mut set = Set::new();
    set.platform([0.0, 76.0, 21.5, 8.0], [0.0, 4.0]);
    set.stander();
    assert_eq!(set.faults_adding([28.0, 0.0, 8.0, 100.0]), [Fault::NeedlessDeath]);
}

#[test]
fn crushed_though_the_centre_rule_left_room() {
    let mut set = Set::new();
    set.stander();
    set.platform([-40.0, 0.0, 64.0, 100.0], [0.0, 0.0]);
    assert_eq!(set.faults_adding([28.0, 0.0, 8.0, 100.0]), [Fault::NeedlessDeath]);
}

#[test]
fn left_the_world_from_the_middle_of_it() {
    let mut set = Set::new();
    set.stander();
    let forge = |world: &mut World| {
        move_player(world, [Config::default().range() - 8.0, 0.0]);
        let id = world.players().next().unwrap().id;
        world.set_input(id, Buttons::RIGHT).unwrap();
        world.step();
    };
    assert_eq!(set.faults(forge), [Fault::NeedlessDeath]);
}

#[test]
fn died_with_no_event() {
    let mut set = Set::new();
    set.platform([0.0, 76.0, 64.0, 8.0], [0.0, 4.0]);
    set.stander();
    let a_tick_late = |world: &mut World| (0..2).for_each(|_| world.step());
    assert_eq!(set.faults(a_tick_late), [Fault::Misreported]);
}

#[test]
fn platforms_in_and_through_each_other() {
    let mut set = Set::new();
    let mover = set.platform([0.0, 0.0, 8.0, 8.0], [40.0, 0.0]);
    let gate = set.platform([20.0, 0.0, 8.0, 8.0], [0.0, 0.0]);
    let to = |x: f32| move |world: &mut World| world.teleport_obstacle(mover, [x, 0.0]).unwrap();
    assert_eq!(set.faults(to(12.0)), []);
    assert_eq!(set.faults(to(13.0)), [Fault::Inside(gate)]);
    assert_eq!(set.faults(to(40.0)), [Fault::Through(gate)]);
    assert_eq!(set.faults(to(-5000.0)), [Fault::TooFar]);
}

#[test]
fn crates_are_judged_too() {
    let mut set = Set::new();
    let pusher = set.platform([0.0, 60.0, 2.0, 40.0], [30.0, 0.0]);
    let loose = set.0.add_crate(&CrateDef::new([10.0, 84.0, 16.0, 16.0])).unwrap();
    assert_eq!(set.faults_ignoring(pusher), [Fault::Through(pusher)]);
    assert_eq!(set.faults_adding([30.0, 0.0, 8.0, 100.0]), [Fault::NeedlessDeath]);
    let flung = |world: &mut World| world.teleport_obstacle(loose, [10.0, 0.0]).unwrap();
    assert_eq!(set.faults(flung), [Fault::TooFar]);
}

#[test]
fn crushed_against_a_loose_crate() {
    let mut set = Set::new();
    set.platform([4.0, 60.0, 16.0, 40.0], [4.0, 0.0]);
    set.0.add_crate(&CrateDef::new([28.0, 84.0, 16.0, 16.0])).unwrap();
    set.stander();
    // The unseen box also keeps the crate from where it should have been pushed to.
    assert_eq!(set.faults_adding([44.0, 0.0, 8.0, 100.0]), [Fault::NeedlessDeath, Fault::TooFar]);
}

#[test]
fn a_death_elsewhere_excuses_none_among_crates() {
    let mut set = Set::new();
    set.platform([-12.0, 60.0, 16.0, 40.0], [4.0, 0.0]);
    set.0.add_crate(&CrateDef::new([4.0, 84.0, 16.0, 16.0])).unwrap();
    set.stander();
    set.platform([400.0, 76.0, 64.0, 8.0], [0.0, 4.0]);
    set.player([420.0, 84.0], Shape::Box, Buttons::NONE);
    assert_eq!(set.faults_adding([28.0, 0.0, 8.0, 100.0]), [Fault::NeedlessDeath]);
}

#[test]
fn only_a_steep_face_pushes_farther_than_it_moves() {
    let mut set = Set(World::default());
    set.platform(Outline::polygon([[-80.0, 60.0], [20.0, 60.0], [20.0, 90.0]]), [100.0, 0.0]);
    set.player([20.0, 70.0], Shape::Box, at([0.0, 0.0]));
    assert_eq!(set.faults(|world| move_player(world, [140.0, 70.0])), [Fault::TooFar]);
}

#[test]
fn a_block_of_tiles_that_appears_is_left_as_one() {
    let mut world = World::default();
    let loose = world.add_crate(&CrateDef::new([0.0, 0.0, 16.0, 16.0])).unwrap();
    let mut map = TileMapDef::new([16.0; 2], 2, vec![1, 3, 1, 0]);
    let spike = Outline::polygon([[0.0, 0.0], [3.0, 8.0], [8.0, 0.0]]);
    map.kinds.push(TileKind::shaped(spike, Surface::SOLID));
    world.add_tile_map(&map).unwrap();
    for wall in [[-8.0, 0.0, 8.0, 16.0], [0.0, -8.0, 16.0, 8.0]] {
        world.add_solid(&SolidDef::new(wall)).unwrap();
    }
    assert_eq!(Checker::new().step(&mut world), []);
    let end = world.obstacle(loose).unwrap();
    assert_eq!((end.alive, end.rect.x), (true, 24.0));
}

#[test]
fn a_crate_in_the_corner_of_a_capsules_box_moves_it() {
    let mut set = Set::new();
    set.player([20.0, 84.0], Shape::Capsule, Buttons::NONE);
    set.solid([28.0, 84.0, 8.0, 16.0]);
    set.0.add_crate(&CrateDef::new([20.0, 84.0, 0.5, 0.5])).unwrap();
    assert_eq!(Checker::new().step(&mut set.0), []);
    assert_eq!(set.0.players().next().unwrap().position.x, 12.0);
}

#[test]
fn a_way_out_of_a_map_may_end_flush_between_a_slope_and_a_wall() {
    let mut set = Set::new();
    let slope = Outline::polygon([[0.0, 0.0], [16.0, 16.0], [0.0, 16.0]]);
    let kinds = [TileKind::shaped(slope, Surface::SOLID), TileKind::full(Surface::SOLID)];
    let map = TileMapDef::new([16.0; 2], 3, vec![1, 0, 0, 0, 1, 2]).with_kinds(kinds);
    let map = set.0.add_tile_map(&map.with_origin([200.0, 0.0])).unwrap();
    set.player([10.0, 8.0], Shape::Box, Buttons::NONE);
    set.0.teleport_obstacle(map, [0.0, 0.0]).unwrap();
    assert_eq!(Checker::new().step(&mut set.0), []);
    assert_eq!(set.0.players().next().unwrap().position.x, 24.0);
}
