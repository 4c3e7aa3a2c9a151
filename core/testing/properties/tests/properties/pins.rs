//! Any change in what the generated worlds and calls do shows here, lawful or not.

use surefoot::World;
use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::{Dice, bytes_of};
use surefoot_scene::{Runner, Scene};

const SEEDS: u64 = 2000;

#[derive(Default)]
struct Digest(u64);

impl Digest {
    fn mix(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_mul(0x100_0000_01b3);
    }

    fn mix_text(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.mix(byte.into()));
    }

    fn mix_world(&mut self, world: &World) {
        self.mix(world.checksum());
        for event in world.events() {
            self.mix_text(event.kind.name());
            for obstacle in [event.obstacle, event.other] {
                self.mix(obstacle.map_or(0, |id| id.index() as u64 + 1));
            }
        }
    }

    fn mix_run(&mut self, scene: &Scene) {
        let mut runner: Runner = Runner::new(scene).unwrap();
        while runner.tick() < scene.ticks {
            runner.step().unwrap();
            self.mix_world(runner.world());
        }
    }
}

fn world(kind: Kind) -> impl Fn(&mut Dice, &mut Digest) {
    move |dice, digest| digest.mix_run(&scene(dice, kind))
}

fn sequence(dice: &mut Dice, digest: &mut Digest) {
    let observe = |answer: &str, world: &World| {
        digest.mix_text(answer);
        digest.mix_world(world);
    };
    surefoot_properties::calls::play(dice, observe).unwrap();
}

fn digest(property: impl Fn(&mut Dice, &mut Digest)) -> String {
    let mut digest = Digest::default();
    for seed in 0..SEEDS {
        property(&mut Dice::new(&bytes_of(seed)), &mut digest);
    }
    format!("{:016x}", digest.0)
}

/// After a change to the rules or the generator that is meant, copy in the new digests.
macro_rules! pin {
    ($($name:ident: $property:expr, $digest:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(digest($property), $digest);
        }
    )*};
}

pin! {
    boxes: world(Kind::Boxes), "a7264e0544f6f0b2";
    shapes: world(Kind::Shapes), "3677b6fe5948182a";
    moves: world(Kind::Moves), "8648cbc870552f2d";
    crates: world(Kind::Crates), "88b3bad98e0bc01b";
    calls: sequence, "fcaef522d067c3b9";
}
