//! Any change in what the generated worlds do shows here, lawful or not.

use surefoot_scene::Runner;
use surefoot_trials::Dice;
use surefoot_trials::generate::{Kind, scene};

/// One number for every state and event of `count` worlds.
fn digest(kind: Kind, count: u64) -> String {
    let (mut digest, mut bytes) = (0u64, [0; 8192]);
    let mut mix =
        |word: u64| digest = (digest.rotate_left(23) ^ word).wrapping_mul(0x100_0000_01b3);
    for seed in 0..count {
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        let scene = scene(&mut Dice::new(&bytes), kind);
        let mut runner: Runner = Runner::new(&scene).unwrap();
        while runner.tick() < scene.ticks {
            runner.step().unwrap();
            mix(runner.world().checksum());
            for event in runner.world().events() {
                event.kind.name().bytes().for_each(|byte| mix(byte.into()));
                for obstacle in [event.obstacle, event.other] {
                    mix(obstacle.map_or(0, |id| id.index() as u64 + 1));
                }
            }
        }
    }
    format!("{digest:016x}")
}

/// After a change to the rules or the generator that is meant, copy in the new digests.
macro_rules! pin {
    ($($name:ident: $kind:ident, $digest:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(digest(Kind::$kind, 2000), $digest);
        }
    )*};
}

pin! {
    boxes: Boxes, "c852bf7d6c0066fe";
    shapes: Shapes, "a679b95e9896d1de";
    moves: Moves, "b2d7ae54a4104dbe";
    crates: Crates, "6dd43ff0d6b25448";
}
