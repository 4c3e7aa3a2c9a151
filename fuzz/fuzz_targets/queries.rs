//! Casts and distances against an independent oracle.
#![no_main]

surefoot_fuzz::target!(|dice| surefoot_properties::queries::compare(dice).map(drop));
