//! The playground: surefoot's character on a built-in level or your own, with an editor.
//!
//! It knows nothing of windows or files. The native program and the web page each give an [`App`]
//! the [`Controls`] of every frame, show what it draws, and serve as its [`Host`].

mod app;
mod camera;
mod controls;
mod editor;
mod effects;
mod game;
mod hud;
mod playthrough;
mod showcase;
mod tuning_code;

pub use app::{App, Host, Mode};
pub use controls::{Controls, Key};
pub use game::Game;
pub use tuning_code::{c_code, rust_code, toml_code};
