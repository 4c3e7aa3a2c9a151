//! A `with_…` method for each field of a definition, since other crates cannot write one as a literal.

use super::{
    Config, CrateDef, Filter, Motion, ObstacleId, OnBlocked, Outline, PlatformDef, PlatformJump,
    PlayerDef, PlayerId, Rect, Rotation, Shape, Side, SlopeSpeed, SolidDef, Surface, TileKind,
    TileMapDef, TileRole, Tuning, TuningId, Vec2, ZoneDef,
};

macro_rules! setters {
    ($($type:ident { $($method:ident($field:ident: $value:ty),)* })*) => {$(
        impl $type {$(
            #[doc = concat!("The same with another [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $method(mut self, $field: $value) -> Self {
                self.$field = $field.into();
                self
            }
        )*}
    )*};
}

setters! {
    Config {
        with_step_height(step_height: f32),
        with_snap_distance(snap_distance: f32),
        with_max_slope(max_slope: f32),
        with_subpixel_bits(subpixel_bits: u32),
        with_crate_gravity(crate_gravity: f32),
        with_cell_size(cell_size: f32),
    }
    PlayerDef {
        with_position(position: impl Into<Vec2>),
        with_size(size: impl Into<Vec2>),
        with_shape(shape: Shape),
        with_tuning(tuning: TuningId),
        with_mask(mask: u32),
        with_layers(layers: u32),
        with_senses(senses: u32),
        with_watches_ledges(watches_ledges: bool),
        with_solid(solid: bool),
        with_tag(tag: u64),
    }
    Surface {
        with_one_way(one_way: bool),
        with_face(face: Side),
        with_layers(layers: u32),
        with_conveyor(conveyor: f32),
        with_grip(grip: f32),
        with_bounce(bounce: f32),
    }
    SolidDef {
        with_outline(outline: impl Into<Outline>),
        with_surface(surface: Surface),
        with_tag(tag: u64),
    }
    PlatformDef {
        with_outline(outline: impl Into<Outline>),
        with_motion(motion: Motion),
        with_surface(surface: Surface),
        with_blocking(blocking: bool),
        with_on_blocked(on_blocked: OnBlocked),
        with_pivot(pivot: impl Into<Option<Vec2>>),
        with_angle(angle: f32),
        with_rotation(rotation: Rotation),
        with_parent(parent: impl Into<Option<ObstacleId>>),
        with_upright(upright: bool),
        with_tag(tag: u64),
    }
    TileKind {
        with_outline(outline: impl Into<Option<Outline>>),
        with_surface(surface: Surface),
        with_role(role: TileRole),
        with_tag(tag: u64),
    }
    TileMapDef {
        with_origin(origin: impl Into<Vec2>),
        with_tile_size(tile_size: impl Into<Vec2>),
        with_columns(columns: u32),
        with_tiles(tiles: impl Into<Vec<u8>>),
        with_kinds(kinds: impl Into<Vec<TileKind>>),
        with_tag(tag: u64),
    }
    CrateDef {
        with_rect(rect: impl Into<Rect>),
        with_layers(layers: u32),
        with_mask(mask: u32),
        with_velocity(velocity: impl Into<Vec2>),
        with_tag(tag: u64),
    }
    ZoneDef {
        with_rect(rect: impl Into<Rect>),
        with_layers(layers: u32),
        with_tag(tag: u64),
        with_kills(kills: bool),
        with_parent(parent: impl Into<Option<ObstacleId>>),
    }
    Filter {
        with_mask(mask: u32),
        with_terrain(terrain: bool),
        with_platforms(platforms: bool),
        with_crates(crates: bool),
        with_one_ways(one_ways: bool),
        with_zones(zones: bool),
        with_ignore(ignore: impl Into<Option<ObstacleId>>),
        with_players(players: u32),
        with_ignore_player(ignore_player: impl Into<Option<PlayerId>>),
    }
    Tuning {
        with_gravity(gravity: f32),
        with_max_fall(max_fall: f32),
        with_run_speed(run_speed: f32),
        with_jump_speed(jump_speed: f32),
        with_ground_accel(ground_accel: impl Into<Option<f32>>),
        with_air_accel(air_accel: impl Into<Option<f32>>),
        with_slope_speed(slope_speed: SlopeSpeed),
        with_platform_jump(platform_jump: PlatformJump),
        with_air_jumps(air_jumps: u32),
        with_coyote_ticks(coyote_ticks: u32),
        with_jump_buffer_ticks(jump_buffer_ticks: u32),
        with_jump_cut(jump_cut: impl Into<Option<f32>>),
        with_corner_correction(corner_correction: f32),
        with_dash_speed(dash_speed: impl Into<Option<f32>>),
        with_dash_ticks(dash_ticks: u32),
        with_dash_cooldown_ticks(dash_cooldown_ticks: u32),
        with_crouch_height(crouch_height: impl Into<Option<f32>>),
        with_crouch_speed(crouch_speed: f32),
        with_slide_size(slide_size: impl Into<Option<Vec2>>),
        with_wall_slide_speed(wall_slide_speed: impl Into<Option<f32>>),
        with_wall_grab(wall_grab: bool),
        with_climb_speed(climb_speed: impl Into<Option<f32>>),
        with_wall_jump(wall_jump: impl Into<Option<Vec2>>),
        with_wall_jump_lock_ticks(wall_jump_lock_ticks: u32),
        with_ledge_grab(ledge_grab: bool),
        with_push_speed(push_speed: impl Into<Option<f32>>),
    }
}
