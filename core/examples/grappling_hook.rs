//! A move of the host's own, built on the public API: a ray finds the anchor, the host sets the
//! velocity while the rope is taut, and an impulse hands the swing's speed back on release.

use surefoot::{Buttons, Cast, Error, Filter, Input, PlayerDef, PlayerId, SolidDef, Vec2, World};

struct Rope {
    anchor: Vec2,
    length: f32,
}

fn centre(world: &World, player: PlayerId) -> Result<Vec2, Error> {
    world.player(player).map(|player| player.position + player.size * 0.5)
}

/// `sqrt` gives the same bits on every CPU; `hypot` need not.
fn length(vector: Vec2) -> f32 {
    (vector.x * vector.x + vector.y * vector.y).sqrt()
}

impl Rope {
    fn throw(world: &World, player: PlayerId, aim: Vec2) -> Result<Option<Self>, Error> {
        let from = centre(world, player)?;
        let hit = world.cast(&Cast::ray(from, aim), &Filter::SOLID)?;
        Ok(hit.map(|hit| Self { anchor: hit.point, length: length(hit.point - from) }))
    }

    /// Falls freely, and is then drawn back to the rope's length. The engine still does all the
    /// collision, so a swing into a wall just stops.
    fn swing(&self, world: &mut World, id: PlayerId) -> Result<(), Error> {
        let (player, from) = (world.player(id)?, centre(world, id)?);
        let gravity = Vec2::new(0.0, world.tuning(player.tuning)?.gravity);
        let reach = from + player.velocity + gravity - self.anchor;
        let to = self.anchor + reach * (self.length / length(reach)).min(1.0);
        world.set_input(id, Input::Velocity(to - from))
    }

    fn release(self, world: &mut World, id: PlayerId) -> Result<(), Error> {
        let velocity = world.player(id)?.velocity;
        world.set_input(id, Buttons::NONE)?;
        world.add_impulse(id, velocity)
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::default();
    world.add_solid(&SolidDef::new([0.0, 100.0, 40.0, 16.0]))?;
    world.add_solid(&SolidDef::new([0.0, 0.0, 400.0, 16.0]))?;
    let far_side = world.add_solid(&SolidDef::new([180.0, 140.0, 200.0, 16.0]))?;
    let hero = world.add_player(&PlayerDef::new([39.0, 84.0]))?;

    let rope = Rope::throw(&world, hero, Vec2::new(100.0, -100.0))?.expect("a ceiling in reach");
    while centre(&world, hero)?.x < rope.anchor.x + 50.0 && world.tick() < 600 {
        rope.swing(&mut world, hero)?;
        world.step();
    }
    rope.release(&mut world, hero)?;
    (0..90).for_each(|_| world.step());

    let player = world.player(hero)?;
    assert_eq!(player.support, Some(far_side), "the swing clears the pit");
    println!("landed at {:?}", player.position);
    Ok(())
}

#[test]
fn swings_across_the_pit() -> Result<(), Error> {
    main()
}
