//! Touches and sensors, along the paths that players take.

use surefoot_properties::encounters::{fast_trips_what_slow_does, touches_equal_a_sweep};
use surefoot_properties::seeded;

#[test]
fn touches_equal_a_brute_force_sweep() {
    let mut touches = 0;
    seeded(150, |dice| touches_equal_a_sweep(dice).map(|count| touches += count));
    assert!(touches > 1000, "only {touches} touches were judged");
}

#[test]
fn a_fast_body_trips_the_same_sensors_as_a_slow_one() {
    let mut trips = 0;
    seeded(600, |dice| fast_trips_what_slow_does(dice).map(|count| trips += count));
    assert!(trips > 1000, "only {trips} sensors were tripped");
}
