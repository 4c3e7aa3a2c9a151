//! Worlds that go on from states; and state bytes.
#![no_main]

use surefoot_properties::generate::{Kind, scene};
use surefoot_properties::states::{self, Damage};
use surefoot_properties::try_scene;

surefoot_fuzz::target!(|dice| match dice.count(3) {
    0 =>
        try_scene(scene(dice, Kind::Solids), |it| states::goes_on_from_states(it, [0.0; 2].into())),
    1 => try_scene(scene(dice, Kind::Solids), states::the_rest_is_predictable),
    2 => {
        let damage = Damage::new(dice);
        try_scene(scene(dice, Kind::Solids), |scene| damage.does_no_harm(scene))
    }
    _ => {
        let bytes: Vec<_> = (0..4 * dice.count(40)).map(|_| dice.count(255) as u8).collect();
        try_scene(scene(dice, Kind::Solids), |scene| states::forgery_does_no_harm(scene, &bytes))
    }
});
