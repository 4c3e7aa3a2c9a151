//! The built-in level.

use surefoot_scene::{Error, Scene};

use crate::game::Game;
use crate::hud::Sign;

const SIGNS: &[Sign] = &[
    ([72.0, 60.0], "THE TOP"),
    ([216.0, 214.0], "WALLS\nSpace: wall jump\nC: grab, W: climb"),
    ([470.0, 236.0], "LOW ROOF\nS: crouch\nS + Shift: slide"),
    ([566.0, 196.0], "WEDGE\nno jitter, and\nyou can jump out"),
    ([716.0, 150.0], "LADDER\nW and S"),
    ([776.0, 176.0], "ONE-WAYS\nS + Space: drop"),
    ([910.0, 222.0], "SLOPES"),
    ([1030.0, 208.0], "SUREFOOT\nSpace jumps, twice.\nThere is more both ways."),
    ([1140.0, 232.0], "CRATES\npush and stack"),
    ([1196.0, 186.0], "LEDGE\nfall against it,\nW: climb"),
    ([1304.0, 232.0], "CRUSHER\nand a belt"),
    ([1560.0, 216.0], "PLATFORMS\nblock each other\nand turn round"),
    ([1700.0, 190.0], "LIFT"),
    ([1840.0, 130.0], "ICE"),
    ([2010.0, 100.0], "LONG GAP\njump twice, then\nShift: dash"),
];

pub fn game() -> Result<Game, Error> {
    let mut game = Game::new(Scene::from_toml(include_str!("../showcase.toml"))?, "playground")?;
    game.signs = SIGNS;
    Ok(game)
}
