//! Where things are kept. Nothing here moves anything; all that arrives here is valid.

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which the derived one
/// does not. Snapshots rely on it.
macro_rules! clone_in_place {
    ($type:ident $(<$($generic:ident),*>)?: $($field:ident),*) => {
        impl $(<$($generic: Clone),*>)? Clone for $type $(<$($generic),*>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

mod angle;
mod arena;
mod cells;
mod colliders;
mod crates;
mod encounters;
mod events;
mod grid;
mod groups;
mod input;
mod keys;
mod list;
mod member;
mod obstacles;
mod pieces;
mod place;
mod platforms;
mod player_index;
mod players;
mod polygon;
mod record;
mod rotor;
mod sorter;
mod status;
mod terrain;
mod tiles;
mod timing;
mod turns;
mod view;

pub(crate) use angle::Angle;
pub(crate) use arena::{Arena, Entry, SharedArena};
pub(crate) use colliders::Colliders;
pub(crate) use crates::{Crate, Crates};
pub(crate) use encounters::{Encounters, Occupant, Tagged, Touch};
pub(crate) use events::{EventSink, Impact, RawEvent};
pub(crate) use grid::{Grid, Rows};
pub(crate) use groups::Groups;
pub(crate) use input::InputState;
pub(crate) use keys::{FlaggedKey, FlaggedKeys, Flags, Keys};
pub(crate) use list::{List, SharedList};
pub(crate) use member::{Corners, Joint, Member, Point, Pose, point, snap};
pub(crate) use obstacles::Obstacles;
pub(crate) use pieces::Pieces;
pub(crate) use place::{Place, Places};
pub(crate) use platforms::{Path, PathControl, Platform, Platforms, Trajectory};
pub(crate) use player_index::{LazyPlayerIndex, PlayerIndex, Targets};
pub(crate) use players::{Block, Columns, MoveState, PlayerEntry, Players};
pub(crate) use polygon::{Face, Polygon};
pub(crate) use record::{Aabb, Detail, Geometry, Record, Records, Table};
pub(crate) use rotor::{Rotor, Turning};
pub(crate) use sorter::Sorter;
pub(crate) use status::{Move, Status};
pub(crate) use terrain::{Fixed, Parts, Terrain, TerrainDefs};
pub(crate) use tiles::{Kind, Patch, TileEdit, TileMap};
pub(crate) use timing::{Cursor, Timed, Timing};
pub(crate) use turns::{Keyframe, Turn, Turns};
pub(crate) use view::View;

pub(crate) use crate::api::Key;
