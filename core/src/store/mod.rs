//! Where things are kept. Nothing here moves anything; all that arrives here is valid.

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which the derived one
/// does not. Snapshots rely on it.
macro_rules! clone_in_place {
    ($type:ident $(<$generic:ident>)?: $($field:ident),*) => {
        impl $(<$generic: Clone>)? Clone for $type $(<$generic>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

mod arena;
mod crates;
mod grid;
mod platforms;
mod players;
mod polygon;
mod record;
mod scenery;
mod sorter;
mod terrain;
mod tiles;

pub(crate) use arena::{Arena, Entry};
pub(crate) use crates::{Crate, Crates};
pub(crate) use grid::{Grid, Lists, Search};
pub(crate) use platforms::{Course, Path, Platform, Platforms};
pub(crate) use players::{Block, Columns, Memory, Players, Seat, status};
pub(crate) use polygon::{Face, Polygon};
pub(crate) use record::{Aabb, Detail, Form, Record, Records, Table, flag, key};
pub(crate) use scenery::{Scenery, View, place};
pub(crate) use sorter::Sorter;
pub(crate) use terrain::{Fixed, Parts, Terrain};
pub(crate) use tiles::TileMap;
