//! Plays the games, for `.ci/same-bits` to compare builds by.
//!
//! | Argument | Prints |
//! |---|---|
//! | none | The pins, as this build finds them. |
//! | `save` | Each game's snapshot, as its length and its bytes. |
//! | `resume` | The pins, from what a `save` printed, on standard input. |
//! | `backend` | The instruction set. |

#[cfg_attr(target_family = "wasm", path = "system/wasm.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "system/native.rs")]
mod system;

use std::error::Error;

use surefoot_games::{Game, pins};

fn main() {
    system::finish(run(&system::argument()).map_err(|error| error.to_string()));
}

fn run(argument: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let snapshots = || Game::ALL.map(Game::first_half);
    let framed = |bytes: Vec<u8>| [&(bytes.len() as u32).to_le_bytes()[..], &bytes].concat();
    Ok(match argument {
        "" => pins(&snapshots())?.into(),
        "save" => snapshots().map(framed).concat(),
        "resume" => pins(&unframed(&system::input()?).ok_or("the input is truncated")?)?.into(),
        "backend" => format!("{}\n", surefoot::BACKEND).into(),
        other => return Err(format!("`{other}` is not save, resume or backend").into()),
    })
}

fn unframed(mut input: &[u8]) -> Option<Vec<Vec<u8>>> {
    let next = |_| {
        let length = u32::from_le_bytes(*input.split_off(..4)?.first_chunk()?);
        input.split_off(..length as usize).map(<[u8]>::to_vec)
    };
    Game::ALL.into_iter().map(next).collect()
}
