//! Sequences of API calls between ticks, with stale handles, terrain edits and any float at all.
#![no_main]

surefoot_fuzz::target!(|dice| surefoot_properties::calls::hold(dice));
