//! Scene text: any at all, or a generated scene's with some damage.
#![no_main]

use surefoot_properties::text::{damaged, is_read_or_refused};

surefoot_fuzz::target!(|dice| {
    let text =
        if dice.one_in(2) { String::from_utf8_lossy(dice.rest()).into() } else { damaged(dice) };
    is_read_or_refused(&text)
});
