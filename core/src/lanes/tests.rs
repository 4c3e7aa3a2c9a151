//! Every operation against scalar code, bit for bit, on whatever backend this is built for, and
//! on the one that `dispatch` chooses.

use super::*;

const VALUES: [f32; 24] = [
    0.0,
    -0.0,
    0.25,
    -0.25,
    0.5,
    -0.5,
    0.49999997,
    -0.49999997,
    1.0,
    -1.0,
    1.5,
    -1.5,
    2.5,
    -2.5,
    0.1,
    -3.3,
    1e-40,
    8_388_607.5,
    -8_388_607.5,
    16_777_216.0,
    -3e9,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

/// The payload of a NaN is the one thing that may differ, and none is ever stored.
fn same(ours: f32, scalar: f32) -> bool {
    ours.to_bits() == scalar.to_bits() || ours.is_nan() && scalar.is_nan()
}

fn check<I: Isa>(
    name: &str,
    lanes: impl Fn(Lanes<I>, Lanes<I>) -> Lanes<I>,
    scalar: impl Fn(f32, f32) -> f32,
) {
    for left in VALUES.chunks(WIDTH) {
        for right in VALUES {
            let result = lanes(Lanes::from_fn(|lane| left[lane]), Lanes::splat(right));
            for (lane, &left) in left.iter().enumerate() {
                let (ours, expected) = (result.get(lane), scalar(left, right));
                assert!(same(ours, expected), "{name}({left:?}, {right:?}) is {ours:?}");
            }
        }
    }
}

fn arithmetic_matches_scalar_code<I: Isa>() {
    check::<I>("add", |a, b| a + b, |a, b| a + b);
    check::<I>("sub", |a, b| a - b, |a, b| a - b);
    check::<I>("mul", |a, b| a * b, |a, b| a * b);
    check::<I>("div", |a, b| a / b, |a, b| a / b);
    check::<I>("neg", |a, _| -a, |a, _| 0.0 - a);
    check::<I>("abs", |a, _| a.abs(), |a, _| a.abs());
    check::<I>("sqrt", |a, _| a.sqrt(), |a, _| a.sqrt());
    check::<I>("min", Lanes::min, |a, b| if a < b { a } else { b });
    check::<I>("max", Lanes::max, |a, b| if a > b { a } else { b });
    check::<I>("round", |a, _| a.round(), |a, _| a.round_ties_even() + 0.0);
    check::<I>("floor", |a, _| a.floor(), |a, _| a.floor() + 0.0);
    check::<I>("sign", |a, _| a.sign(), |a, _| f32::from(a > 0.0) - f32::from(a < 0.0));
}

fn comparisons_match_scalar_code<I: Isa>() {
    check::<I>("lt", |a, b| a.only(a.lt(b)), |a, b| if a < b { a } else { 0.0 });
    check::<I>("le", |a, b| a.le(b).select(a, b), |a, b| if a <= b { a } else { b });
    check::<I>("gt", |a, b| Lanes::ONE.only(a.gt(b)), |a, b| f32::from(a > b));
    check::<I>("ge", |a, b| Lanes::ONE.only(a.ge(b)), |a, b| f32::from(a >= b));
    check::<I>("eq", |a, b| Lanes::ONE.only(a.eq(b)), |a, b| f32::from(a == b));
}

fn masks_match_bit_sets<I: Isa>() {
    let other = Mask::<I>::from_fn(|lane| 0b0110_1001 >> lane & 1 != 0);
    for bits in 0..256 {
        let mask = Mask::<I>::from_fn(|lane| bits >> lane & 1 != 0);
        assert_eq!(mask.any(), bits != 0);
        assert_eq!(Mask::<I>::from_bits(bits).bits(), bits);
        assert_eq!((!mask).bits(), bits ^ 255);
        assert_eq!((mask & other).bits(), bits & 0b0110_1001);
        assert_eq!((mask | other).bits(), bits | 0b0110_1001);
        assert_eq!((mask ^ other).bits(), bits ^ 0b0110_1001);
        assert_eq!(mask.lanes().map(|lane| 1 << lane).sum::<u32>(), bits);
    }
    assert_eq!([0, 3, 8, 20].map(|count| Mask::<I>::first(count).bits()), [0, 7, 255, 255]);
}

fn words_match_scalar_code<I: Isa>() {
    let values = [0, 1, 6, 0x7fff_ffff, 0x7f80_0001, 12, 13, 1 << 27];
    let mut words = Words::<I>::from_fn(|lane| values[lane]);
    assert_eq!(words.lt(Words::<I>::splat(12)).bits(), 0b0000_0111);
    assert_eq!(words.has(4).bits(), 0b0110_1100);
    assert_eq!(words.shift_left(3).get(6), 104);
    let greater = Words::<I>::splat(0x0002_ffff).halves_gt(Words::<I>::splat(0x0001_0001));
    assert_eq!(greater.get(3), 0xffff_0000);
    for word in [0, 0x7fff_8000, 0x8000_7fff, 0xffff_0001, 0x0002_fffd_u32] {
        let halves = Words::<I>::splat(word).halves();
        assert_eq!(halves.map(|half| half.get(2)), [word, word >> 16].map(|it| it as i16 as u32));
        assert_eq!(Words::<I>::from_halves(halves).get(2), word);
    }
    let [low, high] = [-5i32 as u32, 3].map(Words::<I>::splat);
    assert_eq!([low.min(high).get(1), low.max(high).get(1)], [-5i32 as u32, 3]);
    words.assign(1, Mask::<I>::first(1));
    assert_eq!([words.get(0), words.get(1), words.get(6)], [1, 0, 12]);
    assert_eq!(Lanes::<I>::splat(-3.0).to_words().get(5), -3i32 as u32);
}

fn transposing_keeps_the_bits_of_integers<I: Isa>() {
    let signalling_nan = |row: usize, column: usize| 0x7f80_0001 + (row * WIDTH + column) as u32;
    let rows =
        std::array::from_fn(|row| cast(Words::<I>::from_fn(|lane| signalling_nan(row, lane))));
    for (column, lanes) in Lanes::<I>::transpose(rows).into_iter().enumerate() {
        for row in 0..WIDTH {
            assert_eq!(cast::<_, Words>(lanes).get(row), signalling_nan(row, column));
        }
    }
}

macro_rules! on_each_isa {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            struct Test;
            impl Kernel for Test {
                fn run<I: Isa>(self) {
                    super::$name::<I>();
                }
            }
            Test.run::<Compiled>();
            dispatch(Test);
        }
    )*};
}

mod each_isa {
    use super::{Compiled, Isa, Kernel, dispatch};

    on_each_isa!(
        arithmetic_matches_scalar_code,
        comparisons_match_scalar_code,
        masks_match_bit_sets,
        words_match_scalar_code,
        transposing_keeps_the_bits_of_integers
    );
}
