//! The public API. These are one program, since each further one takes seconds to link.

mod api;
mod debug_draw;
mod level;
mod map_teleports;
mod obstacle_controls;
mod serde;
mod states;
mod terrain_edits;
mod timed_paths;
mod tunings;
mod vectors;

use surefoot::{ObstacleId, PathProgress, PlatformMotion, World};

fn progress(world: &World, id: ObstacleId) -> PathProgress<'_> {
    match world.platform_motion(id) {
        Ok(PlatformMotion::Path(progress)) => progress,
        other => panic!("{other:?}"),
    }
}
