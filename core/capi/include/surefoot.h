// surefoot: movement for 2D platformers. For C99 and C++11.
//
// Units are pixels and ticks, y points down, and a position is the top-left corner of a bounding
// box. Every length and speed is snapped to 1/256 px on entry.
//
// Errors. A call that fails returns a status other than SF_STATUS_OK, leaves the world as it was,
// and leaves its outputs unspecified. sf_last_error() then says why. Stale handles are errors.
//
// Pointers. NULL is an error, except for an empty array and in the `_free` functions. Any other
// pointer must be aligned, and valid for the size or count that goes with it; an output must not
// overlap another argument. Nothing is kept after a call: the world copies what it needs.
//
// Definitions start with `struct_size`. Fill one with its `_init` function, then set fields:
//
//     SfPlayerDef def;
//     sf_player_def_init(&def, sizeof def);
//
// Fields that a shorter struct lacks take their defaults. A longer one, from a later header, is
// accepted as long as the fields that this library does not know are 0, as `_init` leaves them.
// A struct that is embedded in another cannot grow, so it may end in `reserved` words, also 0.
//
// Results that may grow are written through `out` and `size`, which is `sizeof *out`. Exactly that
// many bytes are written; fields that this library does not know are 0.
//
// Lists are written through `out`, `capacity` and `count`. `*count` is always the whole length. If
// that is more than `capacity`, the call writes what fits and returns SF_STATUS_TOO_SMALL. With
// `out` NULL and `capacity` 0 it only counts.
//
// Threads. Any number of threads may use one world or snapshot through const pointers at once. A
// call through a non-const pointer must have it to itself. Separate worlds share nothing.

#ifndef SUREFOOT_H
#define SUREFOOT_H

// Generated from core/capi/src. To renew it: .ci/capi --renew

#include <stddef.h>
#include <stdint.h>

// The highest speed, in px/tick along each axis.
#define SF_MAX_SPEED 4096

// The highest speed of a path that eases. Halfway along, it goes half as fast again.
#define SF_MAX_EASED_SPEED 2730

// The most degrees that a platform turns in one tick.
#define SF_MAX_TURN 45

// The most degrees that a platform swings to each side.
#define SF_MAX_SWING 720

// The greatest width or height of a player or crate, in pixels.
#define SF_MAX_BODY_SIZE 4096

// The most corners of a polygon, not counting repeated and collinear ones.
#define SF_MAX_CORNERS 8

// The most players; and likewise tunings, each kind of obstacle, and the points of a path.
#define SF_MAX_COUNT (1 << 24)

// The most tiles, in all maps together.
#define SF_MAX_TILES (1 << 28)

// The longest duration in an `SfTuning`, the most air jumps, and the longest wait of a path.
#define SF_MAX_TICKS (1 << 16)

// The most sensors that one player is in, or crosses, in one tick.
#define SF_MAX_SENSORS 1024

// The most players and obstacles that one call of `sf_find_neighbours` finds.
#define SF_MAX_NEIGHBOURS (1 << 25)

// Turns off a move in an `SfTuning`.
#define SF_OFF -1.0

// No state has more bytes than this.
#define SF_MAX_STATE_SIZE 160

// How a call went. Later releases may add codes.
enum SfStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It did what was asked.
    SF_STATUS_OK = 0,
    // A pointer is NULL.
    SF_STATUS_NULL_POINTER = 1,
    // A struct's size is impossible, or it sets a field that this release does not know.
    SF_STATUS_BAD_STRUCT = 2,
    // A list does not fit in its buffer.
    SF_STATUS_TOO_SMALL = 3,
    // A number is NaN, infinite or outside its range, or is no value of its enum.
    SF_STATUS_OUT_OF_RANGE = 4,
    // The corners do not make a convex polygon.
    SF_STATUS_BAD_POLYGON = 5,
    // The thing was removed, or the handle was never given out.
    SF_STATUS_STALE_HANDLE = 6,
    // The tuning is the default one, or a player still has it.
    SF_STATUS_TUNING_IN_USE = 7,
    // The call does not apply to this kind of obstacle.
    SF_STATUS_WRONG_KIND = 8,
    // The call needs a living player.
    SF_STATUS_DEAD = 9,
    // A player or crate would be inside an obstacle. See `sf_nearest_free_spot`.
    SF_STATUS_BLOCKED = 10,
    // The bytes are not a snapshot or state, or are truncated or damaged.
    SF_STATUS_DAMAGED_SNAPSHOT = 11,
    // The snapshot is of a format newer than this release reads.
    SF_STATUS_NEWER_SNAPSHOT = 12,
    // A bug in surefoot. A world that was being changed answers every call with this from then
    // on, until `sf_restore`. It can still be freed.
    SF_STATUS_PANIC = 13,
    // The calling thread does not round to nearest, so a tick would give other bits.
    SF_STATUS_ROUNDING_MODE = 14,
    // A scene or level cannot be read, or is refused.
    SF_STATUS_BAD_LEVEL = 15,
    // A level lacks what was asked for.
    SF_STATUS_NOT_FOUND = 16,
    // The snapshot was saved without its terrain, and no level was given that has the same.
    SF_STATUS_OTHER_TERRAIN = 17,
    // The state is of an obstacle with another size or path.
    SF_STATUS_STATE_MISFIT = 18,
    // A part of a platform was given a motion or a rotation. `sf_last_error_obstacle` is its parent.
    SF_STATUS_MOVING_PART = 19,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfStatus SfStatus;
#else
typedef uint32_t SfStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Combine those that are held with `|`. The engine works out presses and releases.
typedef enum {
    // Run left. With `RIGHT`, neither counts.
    SF_BUTTON_LEFT = 1,
    // Run right.
    SF_BUTTON_RIGHT = 2,
    // Climb.
    SF_BUTTON_UP = 4,
    // Crouch, climb down or let go.
    SF_BUTTON_DOWN = 8,
    // Jump, on the press.
    SF_BUTTON_JUMP = 16,
    // Dash, on the press.
    SF_BUTTON_DASH = 32,
    // Hold on to a wall.
    SF_BUTTON_GRAB = 64,
} SfButton;

// What an `SfEvent` reports. Each is about `player`, unless it says otherwise. Later releases may
// add kinds.
typedef enum {
    // Killed between `obstacle`, which moved or appeared, and `other`, if anything else was in
    // the way.
    SF_EVENT_KIND_CRUSHED = 0,
    // Killed at the edge of the range.
    SF_EVENT_KIND_LEFT_WORLD = 1,
    // Came down on `obstacle`, at `speed`.
    SF_EVENT_KIND_LANDED = 2,
    // Jumped from the ground, a ladder, or in coyote time.
    SF_EVENT_KIND_JUMPED = 3,
    // The platform `obstacle` stayed where it was because of the platform `other`; or, with no
    // `other`, because of the edge of the range. Reported on every such tick.
    SF_EVENT_KIND_PLATFORM_BLOCKED = 4,
    // The crate `obstacle` was destroyed by `other`.
    SF_EVENT_KIND_CRATE_CRUSHED = 5,
    // The crate `obstacle` was destroyed at the edge of the range.
    SF_EVENT_KIND_CRATE_LEFT_WORLD = 6,
    // Began to overlap the sensor `obstacle`, or a patch of its sensor tiles.
    SF_EVENT_KIND_ENTERED = 7,
    // Ceased to overlap the sensor `obstacle`, by moving or dying.
    SF_EVENT_KIND_LEFT = 8,
    // Jumped in the air.
    SF_EVENT_KIND_AIR_JUMPED = 9,
    // Jumped off the wall `obstacle`.
    SF_EVENT_KIND_WALL_JUMPED = 10,
    // Released `jump` while rising, which cut the jump short.
    SF_EVENT_KIND_JUMP_CUT = 11,
    // Dropped through the one-way ground `obstacle`.
    SF_EVENT_KIND_DROPPED_THROUGH = 12,
    // Was nudged past the corner of the ceiling `obstacle`.
    SF_EVENT_KIND_CORNER_CORRECTED = 13,
    // Began a dash.
    SF_EVENT_KIND_DASHED = 14,
    // Began a slide.
    SF_EVENT_KIND_SLID = 15,
    // Crouched.
    SF_EVENT_KIND_CROUCHED = 16,
    // Stood up from a crouch or slide.
    SF_EVENT_KIND_STOOD_UP = 17,
    // Began to slide down the wall `obstacle`.
    SF_EVENT_KIND_WALL_SLID = 18,
    // Latched onto the wall `obstacle`.
    SF_EVENT_KIND_GRABBED_WALL = 19,
    // Caught the ledge of `obstacle`.
    SF_EVENT_KIND_GRABBED_LEDGE = 20,
    // Climbed from a ledge or wall onto its top.
    SF_EVENT_KIND_CLIMBED_LEDGE = 21,
    // Got on the ladder `obstacle`.
    SF_EVENT_KIND_GRABBED_LADDER = 22,
    // Left a wall, ledge or ladder, other than by jumping or climbing on top.
    SF_EVENT_KIND_LET_GO = 23,
    // Walked into the crate `obstacle`, which feels the push on the next tick.
    SF_EVENT_KIND_PUSHED_CRATE = 24,
    // Met more contacts in one move than the engine follows, and stopped at the last safe place.
    SF_EVENT_KIND_LIMIT_REACHED = 25,
    // The wall or ceiling `obstacle` began to stop its `side`, and took `speed`.
    SF_EVENT_KIND_BUMPED = 26,
    // Began to overlap `other_player`, whose layer it senses, with its own `side` first.
    SF_EVENT_KIND_TOUCHED = 27,
    // Ceased to overlap `other_player`, or to sense it; or either of them died or was removed.
    SF_EVENT_KIND_PARTED = 28,
    // Killed by the sensor `obstacle`; or, with none, by the host before this tick.
    SF_EVENT_KIND_KILLED = 29,
    // Was thrown up by the surface of `obstacle`, which it met at `speed`.
    SF_EVENT_KIND_BOUNCED = 30,
} SfEventKind;

// Which field of an `SfInput` counts.
typedef enum {
    // See `sf_set_buttons`.
    SF_INPUT_KIND_BUTTONS = 0,
    // See `sf_set_velocity`.
    SF_INPUT_KIND_VELOCITY = 1,
    // See `sf_set_stick`. The stick is in `velocity`.
    SF_INPUT_KIND_STICK = 2,
} SfInputKind;

// Which fields of an `SfMotion` count.
typedef enum {
    // By `vector` each tick.
    SF_MOTION_KIND_VELOCITY = 0,
    // To `vector` in one step, carrying and pushing, and then it stays. It must be within the
    // speed limit. A host that animates a platform sets one each tick.
    SF_MOTION_KIND_TARGET = 1,
    // From where it is, through `points`, at `speed`.
    SF_MOTION_KIND_PATH = 2,
} SfMotionKind;

// What an `SfObstacleId` stands for. Later releases may add kinds.
typedef enum {
    // A fixed box or polygon.
    SF_OBSTACLE_KIND_SOLID = 0,
    // A whole tile map.
    SF_OBSTACLE_KIND_TILES = 1,
    // A climbable box whose top is one-way ground.
    SF_OBSTACLE_KIND_LADDER = 2,
    // A box that stops nobody, and reports who enters and leaves it.
    SF_OBSTACLE_KIND_SENSOR = 3,
    // A moving box or polygon.
    SF_OBSTACLE_KIND_PLATFORM = 4,
    // A box that falls, rides and is pushed.
    SF_OBSTACLE_KIND_CRATE = 5,
} SfObstacleKind;

// What a platform does when another is in its way.
typedef enum {
    // Tries the same step on the next tick.
    SF_ON_BLOCKED_WAIT = 0,
    // Turns round.
    SF_ON_BLOCKED_REVERSE = 1,
} SfOnBlocked;

// What a platform does at the end of its path.
typedef enum {
    // Goes back the way it came.
    SF_PATH_MODE_PING_PONG = 0,
    // Goes straight on to its start.
    SF_PATH_MODE_LOOP = 1,
    // Stops.
    SF_PATH_MODE_ONCE = 2,
} SfPathMode;

// What a jump takes from the platform it leaves.
typedef enum {
    // All of its velocity.
    SF_PLATFORM_JUMP_ADD = 0,
    // All but downward velocity, so a sinking platform does not weaken the jump.
    SF_PLATFORM_JUMP_ADD_UPWARD = 1,
    // Nothing.
    SF_PLATFORM_JUMP_NONE = 2,
} SfPlatformJump;

// How a player, or a shape in a query, fills its bounding box.
typedef enum {
    // All of it.
    SF_SHAPE_BOX = 0,
    // As round as the size allows: upright, sideways or a circle.
    SF_SHAPE_CAPSULE = 1,
} SfShape;

// Which speed a runner keeps on a slope.
typedef enum {
    // The horizontal speed.
    SF_SLOPE_SPEED_HORIZONTAL = 0,
    // The speed along the surface.
    SF_SLOPE_SPEED_SURFACE = 1,
} SfSlopeSpeed;

// What a player is doing, for choosing its animation. Later releases may add states.
typedef enum {
    // Standing or running.
    SF_STATE_GROUND = 0,
    // Jumping or falling.
    SF_STATE_AIR = 1,
    // In its crouching collider, by choice or for lack of room.
    SF_STATE_CROUCH = 2,
    // Dashing.
    SF_STATE_DASH = 3,
    // Dashing in its sliding collider.
    SF_STATE_SLIDE = 4,
    // Falling slowly down a wall.
    SF_STATE_WALL_SLIDE = 5,
    // Holding on to a wall.
    SF_STATE_WALL_GRAB = 6,
    // Hanging from a ledge.
    SF_STATE_LEDGE = 7,
    // On a ladder.
    SF_STATE_LADDER = 8,
} SfState;

// A side of a player, as it is on the screen.
typedef enum {
    // The event has no side.
    SF_SIDE_NONE = 0,
    // Its head.
    SF_SIDE_TOP = 1,
    // Its feet.
    SF_SIDE_BOTTOM = 2,
    // Toward lower x.
    SF_SIDE_LEFT = 3,
    // Toward higher x.
    SF_SIDE_RIGHT = 4,
} SfSide;

// What a kind of tile does to players. Later releases may add roles.
typedef enum {
    // It stops them, as its surface says.
    SF_TILE_ROLE_SOLID = 0,
    // It is a ladder, of the bounds of its outline. Those in a column join, with one top.
    SF_TILE_ROLE_LADDER = 1,
    // It is a sensor. Tiles of one kind whose outlines adjoin are entered and left as one.
    SF_TILE_ROLE_SENSOR = 2,
    // It is a sensor that kills.
    SF_TILE_ROLE_DEADLY = 3,
} SfTileRole;

// What an `SfDebugShape` shows. Later releases may add kinds.
typedef enum {
    // A solid or a tile.
    SF_DEBUG_KIND_SOLID = 0,
    // A solid, tile or platform that is one-way.
    SF_DEBUG_KIND_ONE_WAY = 1,
    // A ladder.
    SF_DEBUG_KIND_LADDER = 2,
    // A sensor.
    SF_DEBUG_KIND_SENSOR = 3,
    // A platform that is not one-way.
    SF_DEBUG_KIND_PLATFORM = 4,
    // A crate.
    SF_DEBUG_KIND_CRATE = 5,
    // A player as obstacles meet it: a capsule has a round head and flat feet.
    SF_DEBUG_KIND_PLAYER = 6,
    // A line from a player's middle, as far as its velocity goes in 8 ticks.
    SF_DEBUG_KIND_VELOCITY = 7,
    // A line from the side of a player that touches something, along that surface's normal.
    SF_DEBUG_KIND_CONTACT = 8,
} SfDebugKind;

// What to take a layer as.
typedef enum {
    // Solid. Nothing else is then solid.
    SF_LAYER_ROLE_SOLID = 0,
    // One-way.
    SF_LAYER_ROLE_ONE_WAY = 1,
    // Ladders.
    SF_LAYER_ROLE_LADDER = 2,
    // Sensors.
    SF_LAYER_ROLE_SENSOR = 3,
    // Nothing. Its objects are still things.
    SF_LAYER_ROLE_SKIP = 4,
} SfLayerRole;

// The type of a property.
typedef enum {
    // `integer` is 0 or 1.
    SF_PROPERTY_KIND_BOOL = 0,
    // `integer`, and `number` too.
    SF_PROPERTY_KIND_INT = 1,
    // `number`.
    SF_PROPERTY_KIND_FLOAT = 2,
    // `text`: a string, a colour, the name of a file, or a value of an enum.
    SF_PROPERTY_KIND_TEXT = 3,
    // `items`, which have no names. A place is a list of two numbers.
    SF_PROPERTY_KIND_LIST = 4,
    // `items`: the members of a class.
    SF_PROPERTY_KIND_TABLE = 5,
    // Another thing: `text` is its id, and `tag` and `room` say where it is.
    SF_PROPERTY_KIND_REFERENCE = 6,
} SfPropertyKind;

// Where a room lies from another.
typedef enum {
    // Along the left edge.
    SF_ROOM_SIDE_LEFT = 0,
    // Along the right edge.
    SF_ROOM_SIDE_RIGHT = 1,
    // Along the top edge.
    SF_ROOM_SIDE_TOP = 2,
    // Along the bottom edge.
    SF_ROOM_SIDE_BOTTOM = 3,
    // They share only a corner.
    SF_ROOM_SIDE_CORNER = 4,
    // They overlap, at the same depth.
    SF_ROOM_SIDE_OVERLAP = 5,
    // They overlap, and it is one depth in front.
    SF_ROOM_SIDE_FRONT = 6,
    // They overlap, and it is one depth behind.
    SF_ROOM_SIDE_BEHIND = 7,
} SfRoomSide;

// The unit of the `speed` of a level's platforms.
typedef enum {
    // Pixels a tick, or a second if it is above 16.
    SF_SPEED_UNIT_GUESS = 0,
    // Pixels a tick.
    SF_SPEED_UNIT_TICK = 1,
    // Pixels a second of 60 ticks.
    SF_SPEED_UNIT_SECOND = 2,
} SfSpeedUnit;

// The outline of a thing.
typedef enum {
    // A place: the corner of `rect`, which is empty.
    SF_THING_SHAPE_POINT = 0,
    // `rect`.
    SF_THING_SHAPE_RECT = 1,
    // `points`, closed. It may be concave.
    SF_THING_SHAPE_POLYGON = 2,
    // `points`, open.
    SF_THING_SHAPE_POLYLINE = 3,
} SfThingShape;

// The side of a one-way that holds, as it is on the screen.
typedef enum {
    // It is a floor.
    SF_FACE_TOP = 0,
    // It is a ceiling.
    SF_FACE_BOTTOM = 1,
    // It stops bodies that go right.
    SF_FACE_LEFT = 2,
    // It stops bodies that go left.
    SF_FACE_RIGHT = 3,
} SfFace;

// Which fields of an `SfRotation` count.
typedef enum {
    // By `degrees` each tick.
    SF_ROTATION_KIND_SPIN = 0,
    // To and fro. After t ticks it is `degrees` * sin(360 * t / `ticks`) from its present angle.
    SF_ROTATION_KIND_SWING = 1,
    // To the angle `degrees` in one step, the short way round, and then it stays. A host that
    // animates a platform sets one each tick.
    SF_ROTATION_KIND_TARGET = 2,
} SfRotationKind;

// What a scene or level holds beside its world. It never changes, and every string and array that
// it gives is valid until it is freed. Strings are UTF-8, and empty rather than NULL.
typedef struct SfLevel SfLevel;

// What `sf_find_neighbours` found for each player. One that is reused keeps its memory.
typedef struct SfNeighbours SfNeighbours;

// The whole state of a world at one moment. It shares all the terrain that has not been edited
// since, and may outlive the world.
typedef struct SfSnapshot SfSnapshot;

// Players and obstacles, and the tick that moves them.
typedef struct SfWorld SfWorld;

// A solid, tile map, ladder, sensor, platform or crate in a world.
typedef struct {
    // To compare, store or send. 0 is no obstacle.
    uint64_t bits;
} SfObstacleId;

// A player in a world.
typedef struct {
    // To compare, store or send. 0 is no player.
    uint64_t bits;
} SfPlayerId;

// A tuning in a world, which any number of players may share.
typedef struct {
    // To compare, store or send. 0 is no tuning.
    uint64_t bits;
} SfTuningId;

// Settings that hold for a whole world, fixed when it is made.
typedef struct {
    // Set by `sf_config_init`.
    uint32_t struct_size;
    // An edge at most this far above the feet is stepped onto; a press that clips a shoulder by
    // at most this much nudges the player clear. Default 2 px, at most 256.
    float step_height;
    // A player is set down on ground at most this far below. Default 2 px, at most 256.
    float snap_distance;
    // The steepest walkable ground, as rise over run. Default 1.25, at most 16.
    float max_slope;
    // Lengths and speeds are multiples of 2^-bits px. Default 8; each bit fewer, down to 4,
    // doubles the range.
    uint32_t subpixel_bits;
    // How fast crates gain speed as they fall. Default 0.25 px/tick^2.
    float crate_gravity;
    // The side of a grid cell. It changes the speed and never a result. Default 256 px, from 8
    // to 65,536.
    float cell_size;
} SfConfig;

// One job. Call it with the `context` that came with it.
typedef void (*SfJob)(void *context, size_t index);

// Calls `job(context, index)` once for each `index` below `count`, in any order and on any
// threads, and returns when all those calls have returned. Jobs never wait for each other. On
// a thread that does not round to nearest a job does nothing, and the thread that steps runs it.
//
// It must not use the world that is being stepped, throw, or `longjmp`.
typedef void (*SfParallelFor)(void *user_data, size_t count, SfJob job, void *context);

// The host's job system. Results never depend on how the jobs are run.
typedef struct {
    // Set by `sf_jobs_init`.
    uint32_t struct_size;
    // How many jobs are worth running at once. Default 1.
    uint32_t threads;
    // Called on the thread that steps, up to a few times in a tick.
    SfParallelFor parallel_for;
    // Passed to `parallel_for`.
    void *user_data;
} SfJobs;

// A position, size or velocity.
typedef struct {
    // To the right.
    float x;
    // Down.
    float y;
} SfVec2;

// 0 is false, and anything else is true. The library writes 0 or 1.
typedef uint32_t SfBool;

// How a player moves. Speeds are in px/tick.
//
// A move is off while its first field is `SF_OFF`, where that is allowed, or else 0.
typedef struct {
    // Set by `sf_tuning_init`.
    uint32_t struct_size;
    // Speed gained on each tick in the air.
    float gravity;
    // Gravity speeds a fall up to this.
    float max_fall;
    // The top speed when steering.
    float run_speed;
    // The upward speed that a jump starts with.
    float jump_speed;
    // In px/tick^2 on the ground. `SF_OFF` changes speed at once.
    float ground_accel;
    // In px/tick^2 in the air. `SF_OFF` changes speed at once.
    float air_accel;
    // Which speed is kept on a slope: an `SfSlopeSpeed`.
    uint32_t slope_speed;
    // What a jump takes from its platform: an `SfPlatformJump`.
    uint32_t platform_jump;
    // Jumps in the air. Landing, or taking hold of something, restores them.
    uint32_t air_jumps;
    // A jump pressed this late after leaving an edge counts.
    uint32_t coyote_ticks;
    // A jump pressed this early before landing counts.
    uint32_t jump_buffer_ticks;
    // Releasing `jump` multiplies the upward speed by this, from 0 to 1. Or `SF_OFF`.
    float jump_cut;
    // A head that clips a ceiling's corner by this many pixels is nudged past it.
    float corner_correction;
    // The speed of a dash or slide. A slide without it goes at 4. Or `SF_OFF`.
    float dash_speed;
    // How long a dash or slide lasts. Default 10.
    uint32_t dash_ticks;
    // The wait from the end of one dash or slide to the next. Default 0.
    uint32_t dash_cooldown_ticks;
    // The height of the collider while `down` is held on the ground. Or `SF_OFF`.
    float crouch_height;
    // The top speed when crouching. Default 0.75.
    float crouch_speed;
    // The collider of a slide: `down` with `dash` on the ground. Or `x` is `SF_OFF`.
    SfVec2 slide_size;
    // Holding toward a wall caps the fall at this. Or `SF_OFF`.
    float wall_slide_speed;
    // `grab` latches onto a wall.
    SfBool wall_grab;
    // The speed on a ladder or a grabbed wall. With `wall_grab` and without this, it is 1. Or `SF_OFF`.
    float climb_speed;
    // The speeds, away and up, of a jump in the air beside a wall. Or `x` is `SF_OFF`.
    SfVec2 wall_jump;
    // Steering is ignored for this long after a wall jump. Default 8.
    uint32_t wall_jump_lock_ticks;
    // Falling past a corner while holding toward it hangs there.
    SfBool ledge_grab;
    // Walking into a crate pushes it at this speed. Or `SF_OFF`.
    float push_speed;
    // The ways that a dash can go: 2, 4 or 8. Default 2, which is left and right.
    uint32_t dash_directions;
    // In place of `gravity` while not rising. Or `SF_OFF`.
    float fall_gravity;
    // Below this vertical speed, and while `jump` is held, `apex_gravity` applies. Or `SF_OFF`.
    float apex_speed;
    // In place of `gravity` at the top of a held jump. Or `SF_OFF`.
    float apex_gravity;
    // In place of `max_fall` while `down` is held. Or `SF_OFF`.
    float fast_fall;
    // A jump this soon after its platform slowed still takes the earlier velocity.
    uint32_t lift_grace_ticks;
    // Steering against the speed from an impulse or a jump takes this off it on each tick. Or `SF_OFF`.
    float air_brake;
} SfTuning;

// A new player.
typedef struct {
    // Set by `sf_player_def_init`.
    uint32_t struct_size;
    // The top-left corner of its bounding box.
    SfVec2 position;
    // Its size when standing. Default 8 x 16 px.
    SfVec2 size;
    // An `SfShape`.
    uint32_t shape;
    // It meets obstacles whose `layers` share a bit with this. Default: all.
    uint32_t mask;
    // How it moves.
    SfTuningId tuning;
    // Anything the host likes.
    uint64_t tag;
    // Queries whose `players`, and players whose `senses`, share a bit with this see it. Default 1.
    uint32_t layers;
    // It reports touches with the players whose `layers` share a bit with this. Default: none.
    uint32_t senses;
    // Whether each tick works out its `ledge_left` and `ledge_right`.
    SfBool watches_ledges;
    // Whether it is an obstacle to the players and crates whose `mask` shares a bit with its
    // `layers`.
    SfBool solid;
} SfPlayerDef;

// A player as it is now.
typedef struct {
    // Its handle.
    SfPlayerId id;
    // The top-left corner of its bounding box.
    SfVec2 position;
    // Its position before the last tick, for render interpolation. A teleport sets both, and a
    // change of collider shifts both.
    SfVec2 previous_position;
    // The size of its present collider.
    SfVec2 size;
    // Its own velocity and what a jump took from a platform; not carries or pushes.
    SfVec2 velocity;
    // An `SfShape`.
    uint32_t shape;
    // An `SfState`.
    uint32_t state;
    // A dead player keeps its handle and last place until it is revived or removed.
    SfBool alive;
    // Whether it stands on something.
    SfBool grounded;
    // Whether it last steered left.
    SfBool faces_left;
    // The layers that it meets.
    uint32_t mask;
    // The obstacle that it stands on or hangs from, or 0.
    SfObstacleId support;
    // Its tuning.
    SfTuningId tuning;
    // The tag it was given.
    uint64_t tag;
    // The layers that it is on.
    uint32_t layers;
    // The layers of the players whose touch it reports.
    uint32_t senses;
    // Whether a wall stopped it going left in the last tick.
    SfBool wall_left;
    // Whether a wall stopped it going right in the last tick.
    SfBool wall_right;
    // Whether it stood, after the last tick, with no ground beyond its left foot. It is false
    // unless it `watches_ledges`.
    SfBool ledge_left;
    // The same for its right foot.
    SfBool ledge_right;
    // Whether the ticks work out those two.
    SfBool watches_ledges;
    // Whether it is an obstacle to other bodies.
    SfBool solid;
    // The player that it stands on or hangs from, or 0.
    SfPlayerId support_player;
} SfPlayer;

// A surface that a player touches.
typedef struct {
    // Whose surface it is; 0 if it is a player's, or if nothing is touched.
    SfObstacleId obstacle;
    // Of length 1, from the surface toward the player: (0, -1) on level ground.
    SfVec2 normal;
} SfContact;

// One tile of a map, as an event, a contact or a hit names it. For no tile, every field is 0.
typedef struct {
    // From the left, counting from 0.
    uint32_t column;
    // From the top, counting from 0.
    uint32_t row;
    // Its number in the map: `n` is `kinds[n - 1]`.
    uint32_t kind;
    // 0.
    uint32_t reserved;
    // The tag of that kind.
    uint64_t tag;
} SfTileCell;

// What a player touches on each side.
typedef struct {
    // What it stands on.
    SfContact ground;
    // What is against its head.
    SfContact ceiling;
    // What stops it going left.
    SfContact left;
    // What stops it going right.
    SfContact right;
    // Which tile `ground` is, if it is a tile map.
    SfTileCell ground_tile;
    // The same for `ceiling`.
    SfTileCell ceiling_tile;
    // The same for `left`.
    SfTileCell left_tile;
    // The same for `right`.
    SfTileCell right_tile;
    // Which player `ground` is, or 0.
    SfPlayerId ground_player;
    // The same for `ceiling`.
    SfPlayerId ceiling_player;
    // The same for `left`.
    SfPlayerId left_player;
    // The same for `right`.
    SfPlayerId right_player;
} SfContacts;

// What drives one player.
typedef struct {
    // Whom it drives.
    SfPlayerId player;
    // An `SfInputKind`.
    uint32_t kind;
    // Each `SfButton` that is held.
    uint32_t buttons;
    // In px/tick; or the stick.
    SfVec2 velocity;
} SfInput;

// How a solid, tile or platform meets players.
typedef struct {
    // It holds only bodies that come at its `face`.
    SfBool one_way;
    // It meets players whose `mask` shares a bit with this. Default 1.
    uint32_t layers;
    // Moves whoever stands on it to the right, in px/tick.
    float conveyor;
    // Multiplies the `ground_accel` of whoever stands on it: ice is below 1. Default 1, at most
    // 1,024.
    float grip;
    // Whatever lands or walks on it leaves upward at this speed, in px/tick. Default 0, for none.
    float bounce;
    // An `SfFace`. It counts only for a one-way.
    uint32_t face;
    // All 0.
    uint32_t reserved[2];
} SfSurface;

// An axis-aligned box.
typedef struct {
    // The left edge.
    float x;
    // The top edge.
    float y;
    // The width.
    float w;
    // The height.
    float h;
} SfRect;

// The shape and place of an obstacle: a box, or a convex polygon.
typedef struct {
    // The box, if `corner_count` is 0.
    SfRect rect;
    // How many of `corners` are set.
    uint32_t corner_count;
    // In either winding. Repeated and collinear ones are dropped; `SF_MAX_CORNERS` may remain.
    SfVec2 corners[16];
} SfOutline;

// A fixed box or polygon.
typedef struct {
    // Set by `sf_solid_def_init`.
    uint32_t struct_size;
    // Its shape and place.
    SfOutline outline;
    // How it meets players.
    SfSurface surface;
    // Anything the host likes.
    uint64_t tag;
} SfSolidDef;

// A ladder or a sensor.
typedef struct {
    // Set by `sf_zone_def_init`.
    uint32_t struct_size;
    // Its size and place.
    SfRect rect;
    // It exists for players whose `mask` shares a bit with this. Default 1.
    uint32_t layers;
    // Anything the host likes.
    uint64_t tag;
    // A player who enters this sensor dies. A ladder ignores it.
    SfBool kills;
    // 0.
    uint32_t reserved;
    // The platform that it is a part of, or 0. It stays upright, and its centre goes with that
    // platform.
    SfObstacleId parent;
} SfZoneDef;

// A box that falls, rides, stacks and is pushed.
typedef struct {
    // Set by `sf_crate_def_init`.
    uint32_t struct_size;
    // Its size, and where it starts.
    SfRect rect;
    // It meets players whose `mask` shares a bit with this, and all other crates. Default 1.
    uint32_t layers;
    // It meets terrain and platforms whose `layers` share a bit with this. Default: all.
    uint32_t mask;
    // Anything the host likes.
    uint64_t tag;
    // What it starts with: see `sf_set_crate_velocity`.
    SfVec2 velocity;
} SfCrateDef;

// An obstacle as it is now.
typedef struct {
    // Its handle.
    SfObstacleId id;
    // An `SfObstacleKind`.
    uint32_t kind;
    // Its bounding box.
    SfRect rect;
    // Its `position` before the last tick, for render interpolation. A teleport sets both.
    SfVec2 previous_position;
    // False only for a crate that was destroyed; it keeps its handle until it is removed.
    SfBool alive;
    // Whether it is a platform that blocks others.
    SfBool blocking;
    // The layers that a crate meets; 0 for any other kind.
    uint32_t mask;
    // The tag it was given.
    uint64_t tag;
    // Its top-left corner before it is turned about its pivot. Unless it is turned, that is the
    // corner of `rect`.
    SfVec2 position;
    // What it turns about.
    SfVec2 pivot;
    // How far it is turned, clockwise on the screen: more than -180 degrees, and at most 180.
    float angle;
    // Its angle before the last tick. It is within 45 degrees of `angle`, even past 180.
    float previous_angle;
    // The platform that it is a part of, or 0.
    SfObstacleId parent;
    // Whether it is a part that does not turn with its parent.
    SfBool upright;
    // 0.
    uint32_t reserved;
} SfObstacle;

// How a platform turns about its pivot, on top of its motion; all zeros is no rotation. No tick
// may turn it by more than `SF_MAX_TURN`. A platform that has a rotation, and its parts, neither
// block other platforms nor are blocked.
typedef struct {
    // An `SfRotationKind`.
    uint32_t kind;
    // Clockwise on the screen. It is kept to a millionth.
    float degrees;
    // How long a swing takes to go to both sides and back.
    uint32_t ticks;
    // All 0.
    uint32_t reserved[2];
} SfRotation;

// How a platform moves; all zeros is no motion. Places are those of the `position` in its
// `SfObstacle`.
typedef struct {
    // An `SfMotionKind`.
    uint32_t kind;
    // The velocity or the target.
    SfVec2 vector;
    // Where a path goes after the place where the platform is now.
    const SfVec2 *points;
    // The length of `points`.
    uint32_t point_count;
    // Along a path, in px/tick. A step that reaches a point ends there, unless it flows.
    float speed;
    // An `SfPathMode`.
    uint32_t mode;
    // What is left of a step goes on past a point. A path that also eases or waits then does so
    // only at its ends, which for a loop is its start.
    SfBool flow;
    // It eases in and out between the points where it stops: see `SF_MAX_EASED_SPEED`.
    SfBool ease;
    // The ticks that it stays at each point where it stops, but not before its first leg.
    uint32_t wait;
    // All 0.
    uint32_t reserved[2];
} SfMotion;

// A moving box or polygon. It ignores terrain and players, and stops only for other platforms.
typedef struct {
    // Set by `sf_platform_def_init`.
    uint32_t struct_size;
    // Its shape, and where it starts.
    SfOutline outline;
    // How it moves.
    SfMotion motion;
    // How it meets players.
    SfSurface surface;
    // Whether it blocks other platforms and is blocked by them. Default true.
    SfBool blocking;
    // An `SfOnBlocked`.
    uint32_t on_blocked;
    // Anything the host likes.
    uint64_t tag;
    // The platform that it is a part of, or 0. A part has no motion or rotation of its own, and is
    // joined to that platform as they both are now.
    SfObstacleId parent;
    // As a part, it follows its own pivot and does not turn, like a wheel's gondola.
    SfBool upright;
    // Whether `pivot` counts. If not, it turns about the centre of its bounds.
    SfBool has_pivot;
    // What it turns about, and moves with it.
    SfVec2 pivot;
    // How far its outline is turned at the start, in degrees, clockwise on the screen.
    float angle;
    // How it turns.
    SfRotation rotation;
} SfPlatformDef;

// How a platform is moving now. The fields that its kind does not use are 0.
typedef struct {
    // An `SfMotionKind`.
    uint32_t kind;
    // The velocity or the target.
    SfVec2 vector;
    // An `SfPathMode`.
    uint32_t mode;
    // Along its path, in px/tick, even while it is paused or finished.
    float speed;
    // It is between the point with this index and the next: see `sf_get_path_points`.
    uint32_t leg;
    // How far it is past that point.
    float distance;
    // It is headed for the points with lower indices.
    SfBool backward;
    // The host has paused it.
    SfBool paused;
    // Its mode is `ONCE`, and it is at the end where it stops.
    SfBool finished;
    // What is left of a step goes on past a point.
    SfBool flow;
    // It eases in and out between the points where it stops.
    SfBool ease;
    // The ticks that it stays at each point where it stops.
    uint32_t wait;
    // How many of those are left.
    uint32_t waiting;
} SfPlatformMotion;

// One entry in the palette of a tile map.
typedef struct {
    // Set by `sf_tile_kind_init`.
    uint32_t struct_size;
    // Whether only `outline` is filled, as for a slope or a half tile.
    SfBool shaped;
    // In pixels from the tile's top-left corner.
    SfOutline outline;
    // How it meets players. Of a ladder or a sensor, only the `layers` count.
    SfSurface surface;
    // An `SfTileRole`.
    uint32_t role;
    // Anything the host likes.
    uint64_t tag;
} SfTileKind;

// A grid of tiles. To players it is one obstacle, with no seams.
typedef struct {
    // Set by `sf_tile_map_def_init`.
    uint32_t struct_size;
    // The top-left corner of the first tile.
    SfVec2 origin;
    // The size of each tile.
    SfVec2 tile_size;
    // Tiles in each row.
    uint32_t columns;
    // Row after row, from the top: 0 is empty, and `n` is `kinds[n - 1]`.
    const uint8_t *tiles;
    // The length of `tiles`: a whole number of rows.
    size_t tile_count;
    // The palette. With none, 1 is solid and 2 is one-way.
    const SfTileKind *kinds;
    // The length of `kinds`.
    size_t kind_count;
    // Anything the host likes.
    uint64_t tag;
} SfTileMapDef;

// Something that happened in the last tick. Handles that its kind does not use are 0. It has the
// tag of each thing that it names, even of one that has been removed.
typedef struct {
    // An `SfEventKind`.
    uint32_t kind;
    // The player it happened to.
    SfPlayerId player;
    // The obstacle that caused it; or, with no player, the one it happened to.
    SfObstacleId obstacle;
    // A second obstacle.
    SfObstacleId other;
    // The player that `player` touched or parted from; or a solid one, in place of an obstacle.
    SfPlayerId other_player;
    // An `SfSide`: that of `player` which landed, bumped or touched.
    uint32_t side;
    // The speed that a landing, a bounce or a bump took, in px/tick.
    float speed;
    // Which tile, if `obstacle` is a tile map.
    SfTileCell tile;
    // The tag of `player`.
    uint64_t player_tag;
    // The tag of `obstacle`. That of a tile's kind is in `tile`.
    uint64_t obstacle_tag;
    // The tag of `other`.
    uint64_t other_tag;
    // The tag of `other_player`.
    uint64_t other_player_tag;
} SfEvent;

// What a query sees.
typedef struct {
    // Set by `sf_filter_init`.
    uint32_t struct_size;
    // Only obstacles whose `layers` share a bit with this.
    uint32_t mask;
    // Solids and tiles.
    SfBool terrain;
    // Platforms.
    SfBool platforms;
    // Crates.
    SfBool crates;
    // Those of the above that are one-way. A cast hits only their upward faces, from outside,
    // and likewise the tops of ladders.
    SfBool one_ways;
    // Ladders and sensors, as if they were solid. Default false.
    SfBool zones;
    // One obstacle to leave out, or 0.
    SfObstacleId ignore;
    // The living players whose `layers` share a bit with this. Default 0, for none.
    uint32_t players;
    // 0.
    uint32_t reserved;
    // One player to leave out, such as the one who shoots; or 0.
    SfPlayerId ignore_player;
} SfFilter;

// A box or capsule at a place, for queries.
typedef struct {
    // The bounding box. An empty one is a point or a segment.
    SfRect rect;
    // An `SfShape`.
    uint32_t shape;
} SfCollider;

// A shape moved along a straight line. With an empty box, it is a ray.
typedef struct {
    // The shape, where it starts.
    SfCollider collider;
    // The whole of its motion.
    SfVec2 motion;
} SfCast;

// The first thing that a cast meets.
typedef struct {
    // The share of the motion done, from 0 to 1. It is 0 for a cast that starts inside.
    float time;
    // Where the two touch.
    SfVec2 point;
    // Of length 1, out of the obstacle.
    SfVec2 normal;
    // The obstacle that was hit, or 0. If nothing was, every field is 0.
    SfObstacleId obstacle;
    // The player that was hit, or 0. Only a filter with `players` gives one.
    SfPlayerId player;
    // Which tile, if a tile map was hit.
    SfTileCell tile;
} SfHit;

// How a shape lies to an obstacle.
typedef struct {
    // The gap between them; or, negative, the depth of their overlap.
    float distance;
    // Of length 1, out of the obstacle. Moving the shape `-distance` along it makes them touch.
    SfVec2 normal;
    // The point of the shape that is nearest the obstacle, or deepest in it.
    SfVec2 on_shape;
    // The matching point of the obstacle.
    SfVec2 on_obstacle;
    // The obstacle, or 0. If nothing is near enough, every field is 0.
    SfObstacleId obstacle;
    // The player, or 0. Only a filter with `players` gives one.
    SfPlayerId player;
} SfClosest;

// Where a state is, and the handles that it holds.
typedef struct {
    // Its position; for a part, that of the root of its group.
    SfVec2 position;
    // The obstacle that a player or crate stands on or hangs from, or 0.
    SfObstacleId support;
    // A player's tuning, or 0.
    SfTuningId tuning;
    // The player that a player or crate stands on or hangs from, or 0.
    SfPlayerId support_player;
} SfStateInfo;

// A player's counters. Times are the ticks that are left, and 0 when nothing is running.
typedef struct {
    // The air jumps that it has left.
    uint32_t air_jumps;
    // Whether a press of `dash` in the next tick would start a dash.
    SfBool can_dash;
    // Of its dash or slide.
    uint32_t dash_ticks;
    // Of the wait after that.
    uint32_t dash_cooldown_ticks;
    // In which a jump still counts as one from the ground.
    uint32_t coyote_ticks;
    // For which a press of `jump` is still kept.
    uint32_t jump_buffer_ticks;
    // For which its steering is ignored after a wall jump.
    uint32_t wall_jump_lock_ticks;
    // For which it takes no wall, ledge or ladder.
    uint32_t hold_lock_ticks;
    // Whether it is rising from a jump that a release of `jump` would cut short.
    SfBool is_jumping;
} SfCounters;

// A line or a polygon.
typedef struct {
    // The two ends of a line, or the corners of a convex polygon, in the world's coordinates.
    const SfVec2 *points;
    // How many `points` there are.
    size_t point_count;
    // An `SfDebugKind`.
    uint32_t kind;
    // A colour that tells its kind from the others, as 0xRRGGBB.
    uint32_t color;
    // The obstacle that it outlines, or that a contact is with; or 0.
    SfObstacleId obstacle;
    // The player whose collider, velocity or contact it is; or 0.
    SfPlayerId player;
} SfDebugShape;

// Draws one shape, which is valid until it returns. It must not change the world, throw, or
// `longjmp`.
typedef void (*SfDraw)(void *user_data, const SfDebugShape *shape);

// What a flag such as `--one-way Clouds=4-7` says to the command.
typedef struct {
    // An `SfLayerRole`.
    uint32_t role;
    // Such as `"Clouds"`, `"Clouds=4-7"` or `"Things=door,#12"`.
    const char *layer;
} SfLayerChoice;

// Sets `*bytes` and `*size` to the contents of the file `path`, or returns 0 if it has none. The
// bytes must last until it is called again, or `sf_level_open` returns. A path is that of the
// level, joined with the name that the level gives, with each `.` and `..` resolved.
//
// It must not throw or `longjmp`.
typedef SfBool (*SfReadFile)(void *user_data, const char *path, const void **bytes, size_t *size);

// How to open a level. For a scene file, set only `players`, `read_file` and `user_data`.
typedef struct {
    // Set by `sf_level_def_init`.
    uint32_t struct_size;
    // Whether the world starts with the level's players. Default true.
    SfBool players;
    // Whether to take every room of the project, each in its place.
    SfBool all_rooms;
    // An `SfSpeedUnit`.
    uint32_t speed_unit;
    // The size of every player; or 0 x 0 for the one that suits the level.
    SfVec2 player_size;
    // The LDtk level, or the map of a Tiled world, to take; or NULL for the first with a spawn point.
    const char *room;
    // The Tiled project that gives classes their properties. NULL is the nearest on disk, and with
    // `read_file` none.
    const char *project;
    // Layers that are not to go by their names.
    const SfLayerChoice *layers;
    // How many `layers` there are.
    size_t layer_count;
    // Gives every file, the level's own too; or NULL to read them from disk.
    SfReadFile read_file;
    // Passed to `read_file`.
    void *user_data;
} SfLevelDef;

// A level as a whole.
typedef struct {
    // The level's tuning, in its world.
    SfTuningId tuning;
    // Its tile map, or 0. A thing has no handle for the tiles that went into it.
    SfObstacleId tiles;
    // Its players, if they were included.
    const SfPlayerId *players;
    // How many `players` there are.
    size_t player_count;
    // What the import picked, skipped and guessed, as lines for people to read.
    const char *report;
} SfLevelInfo;

// A property, a member of a class, or an item of a list. What its kind does not use is 0 or empty.
typedef struct {
    // As the author spelled it.
    const char *name;
    // An `SfPropertyKind`.
    uint32_t kind;
    // A whole number, or a truth value.
    int64_t integer;
    // A number of either type.
    double number;
    // A string, or the id that is referred to.
    const char *text;
    // The items of a list, or the members of a class. `sf_property_items` gives it with its type.
    const void *items;
    // How many `items` there are.
    size_t item_count;
    // The tag of the thing that is referred to, or 0 if that is not in this level.
    uint64_t tag;
    // The room of the thing that is referred to, if that is another.
    const char *room;
} SfProperty;

// An object, an entity or a kind of tile.
typedef struct {
    // The obstacles and the player that it became have this tag too. 0 is no tag.
    uint64_t tag;
    // Its local tile id or IntGrid value if it has just one, or else -1.
    int64_t tile;
    // Its class in Tiled, or its identifier in LDtk.
    const char *class_name;
    // Its own name.
    const char *name;
    // The name of its layer, after those of its groups, as in `"World/Ground"`.
    const char *layer;
    // The name of its room, in a level that has several.
    const char *room;
    // Its id in the editor, as text.
    const char *id;
    // Further classes: an entity's tags, a tile's other tags, or the group of an IntGrid value.
    const char *const *groups;
    // How many `groups` there are.
    size_t group_count;
    // An `SfThingShape`.
    uint32_t shape;
    // The box round it at the start.
    SfRect rect;
    // For a kind of tile, the size of a cell.
    SfVec2 cell_size;
    // The corners of a polygon or polyline.
    const SfVec2 *points;
    // How many `points` there are.
    size_t point_count;
    // For a kind of tile, a box for each run of its cells in a row.
    const SfRect *runs;
    // How many `runs` there are.
    size_t run_count;
    // What its author set on it, with the defaults of its template, tile and class.
    const SfProperty *properties;
    // How many `properties` there are.
    size_t property_count;
    // The solids, ladders, sensors, platforms and crates that it became.
    const SfObstacleId *obstacles;
    // How many `obstacles` there are.
    size_t obstacle_count;
    // The players that it became.
    const SfPlayerId *players;
    // How many `players` there are.
    size_t player_count;
} SfThing;

// A room that touches or overlaps another.
typedef struct {
    // The `room` of an `SfLevelDef` that takes it.
    const char *name;
    // An `SfRoomSide`.
    uint32_t side;
    // Its edges, in this level. Subtract its corner from a position to get that position in a
    // level of that room alone.
    SfRect rect;
} SfNeighbour;

// An LDtk level or a Tiled map.
typedef struct {
    // The `room` of an `SfLevelDef` that takes it.
    const char *name;
    // The class of a Tiled map.
    const char *class_name;
    // Its edges.
    SfRect rect;
    // Its top-left corner in the editor's world.
    SfVec2 place;
    // LDtk's world depth: a greater one is in front.
    int32_t depth;
    // The rooms that touch or overlap it, whether or not they are in this level.
    const SfNeighbour *neighbours;
    // How many `neighbours` there are.
    size_t neighbour_count;
    // What its author set on it.
    const SfProperty *properties;
    // How many `properties` there are.
    size_t property_count;
} SfRoom;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's latest failed call failed, such as `"gravity is -1, but must be from 0 to
// 4096"`. It is empty before the first, and the next overwrites it. Never NULL.
const char *sf_last_error(void);

// The obstacle that `sf_last_error` names, if any. After `SF_STATUS_BLOCKED`, the one in the way.
SfObstacleId sf_last_error_obstacle(void);

// A small number that no other player has while this one exists, for indexing the host's own
// arrays. Until one is removed, it counts up from 0.
size_t sf_player_index(SfPlayerId id);

// Like `sf_player_index`, among the obstacles of one kind.
size_t sf_obstacle_index(SfObstacleId id);

// Like `sf_player_index`, among tunings.
size_t sf_tuning_index(SfTuningId id);

// The library's release, such as `"0.1.0"`.
const char *sf_version(void);

// The instruction set that the library was built for: `"avx2"`, `"sse2"`, `"neon"`, `"simd128"`
// or `"scalar"`. Every one gives the same bits.
const char *sf_backend(void);

// The default settings.
SfStatus sf_config_init(SfConfig *out, size_t size);

// Makes an empty world. Free it with `sf_world_free`.
SfStatus sf_world_new(const SfConfig *config, SfWorld **out);

// Makes a copy of a world, in which the same handles are valid. Free it with `sf_world_free`.
SfStatus sf_world_clone(const SfWorld *world, SfWorld **out);

// Frees a world. NULL is ignored.
void sf_world_free(SfWorld *world);

// A world's settings, as snapped to its grid.
SfStatus sf_get_config(const SfWorld *world, SfConfig *out, size_t size);

// How far a world reaches from the origin, each way: 32,768 px by default.
SfStatus sf_get_range(const SfWorld *world, float *out);

// How many ticks a world has run.
SfStatus sf_get_tick(const SfWorld *world, uint64_t *out);

// Runs one tick on the calling thread. Once its buffers have grown, it allocates nothing. The
// thread must round to nearest, as it does by default.
SfStatus sf_step(SfWorld *world);

// One thread, and no `parallel_for` yet.
SfStatus sf_jobs_init(SfJobs *out, size_t size);

// Runs one tick on the host's threads, to the same result as `sf_step`. A small world is not
// worth waking a thread for, and never calls `parallel_for`.
SfStatus sf_step_on(SfWorld *world, const SfJobs *jobs);

// The classic tuning, which is the default: running and jumping, with instant changes of speed.
SfStatus sf_tuning_init(SfTuning *out, size_t size);

// Every move, tuned for an 8 x 16 px player among 16 px tiles at 60 ticks a second.
SfStatus sf_tuning_init_agile(SfTuning *out, size_t size);

// Sets `gravity` and `jump_speed` so that a held jump rises `height` pixels, to within 1 px, in
// about `ticks_to_apex` ticks.
SfStatus sf_tuning_set_jump(SfTuning *tuning, float height, uint32_t ticks_to_apex);

// Gives a tuning that was made for `from` ticks a second the same feel at `to`. Times are rounded to
// whole ticks, and a jump keeps its height and a dash its length.
SfStatus sf_tuning_rescale(SfTuning *tuning,
                           float from,
                           float to);

// The tuning that every world starts with.
SfTuningId sf_default_tuning_id(void);

// Adds a tuning for players to use.
SfStatus sf_add_tuning(SfWorld *world, const SfTuning *tuning, SfTuningId *out);

// Changes a tuning, the default one too, for all who have it, from the next tick on.
SfStatus sf_set_tuning(SfWorld *world, SfTuningId id, const SfTuning *tuning);

// A tuning, as snapped to the world's grid.
SfStatus sf_get_tuning(const SfWorld *world, SfTuningId id, SfTuning *out, size_t size);

// Removes a tuning that no player has.
SfStatus sf_remove_tuning(SfWorld *world, SfTuningId id);

// An 8 x 16 px box at the origin, with the default tuning.
SfStatus sf_player_def_init(SfPlayerDef *out, size_t size);

// Adds a player, and sets it down on ground that is within `snap_distance` below.
//
// A capsule stands at the height of its box. If only its round end fits at `position`, it is put
// at the nearest place where it can stand.
SfStatus sf_add_player(SfWorld *world, const SfPlayerDef *def, SfPlayerId *out);

// Removes a player, living or dead.
SfStatus sf_remove_player(SfWorld *world, SfPlayerId id);

// Puts a living player somewhere else. It keeps its velocity and collider, and lets go of
// whatever it holds.
SfStatus sf_teleport_player(SfWorld *world, SfPlayerId id, SfVec2 position);

// Starts a player afresh at `position`, standing and at rest, whether or not it was dead. It
// keeps its input.
SfStatus sf_revive_player(SfWorld *world, SfPlayerId id, SfVec2 position);

// Gives a player another tuning.
SfStatus sf_set_player_tuning(SfWorld *world, SfPlayerId id, SfTuningId tuning);

// Changes the layers that a player meets. Whatever it is then inside has appeared on it.
SfStatus sf_set_player_mask(SfWorld *world, SfPlayerId id, uint32_t mask);

// Gives a player another tag.
SfStatus sf_set_player_tag(SfWorld *world, SfPlayerId id, uint64_t tag);

// Changes the layers that a player is on.
SfStatus sf_set_player_layers(SfWorld *world, SfPlayerId id, uint32_t layers);

// Makes a player an obstacle to the bodies whose masks have its layers, or no longer one. Whatever
// it is then inside has appeared on it.
SfStatus sf_set_player_solid(SfWorld *world, SfPlayerId id, SfBool solid);

// Gives a player a new standing collider, with the same feet and centre. Where that does not fit,
// the player is shifted by as little as makes it fit, but never clear of where it was. The dead
// always fit. `shape` is an `SfShape`.
SfStatus sf_set_player_collider(SfWorld *world, SfPlayerId id, SfVec2 size, uint32_t shape);

// A player as it is now.
SfStatus sf_get_player(const SfWorld *world, SfPlayerId id, SfPlayer *out, size_t size);

// Lists every player, living or dead, by index.
SfStatus sf_get_players(const SfWorld *world,
                        SfPlayer *out,
                        size_t size,
                        size_t capacity,
                        size_t *count);

// How many players there are, living or dead.
SfStatus sf_get_player_count(const SfWorld *world, size_t *out);

// Writes the position of each of `count` players to the same index of `out`.
SfStatus sf_get_positions(const SfWorld *world, const SfPlayerId *ids, size_t count, SfVec2 *out);

// Like `sf_get_positions`, but from before the last tick.
SfStatus sf_get_previous_positions(const SfWorld *world,
                                   const SfPlayerId *ids,
                                   size_t count,
                                   SfVec2 *out);

// What a player touches. A dead one touches nothing.
SfStatus sf_get_contacts(const SfWorld *world, SfPlayerId id, SfContacts *out, size_t size);

// The name of an `SfState`, such as `"wall_slide"`; empty for any other number.
const char *sf_state_name(uint32_t state);

// Sets each `SfButton` that a player holds, tick after tick, until its input is set again.
SfStatus sf_set_buttons(SfWorld *world, SfPlayerId id, uint32_t buttons);

// The same with an analog stick, whose parts are from -1 to 1. It scales running and climbing, and
// past a half it counts as that button. A button that is held outweighs it on its axis.
SfStatus sf_set_stick(SfWorld *world, SfPlayerId id, SfVec2 stick, uint32_t buttons);

// Drives a player at the host's own velocity, with no gravity or moves, until its input is set
// again. Platforms still carry and push. Back on buttons, the player starts from rest.
SfStatus sf_set_velocity(SfWorld *world, SfPlayerId id, SfVec2 velocity);

// Sets many inputs: all of them, or on an error none.
SfStatus sf_set_inputs(SfWorld *world, const SfInput *inputs, size_t count);

// What drives a player.
SfStatus sf_get_input(const SfWorld *world, SfPlayerId id, SfInput *out);

// The default surface, which blocks from every side.
SfSurface sf_default_surface(void);

// A solid with the default surface, and no outline yet.
SfStatus sf_solid_def_init(SfSolidDef *out, size_t size);

// Adds a fixed box or polygon. A player that it appears on is moved out in the next tick.
SfStatus sf_add_solid(SfWorld *world, const SfSolidDef *def, SfObstacleId *out);

// A zone on layer 1, with no box yet.
SfStatus sf_zone_def_init(SfZoneDef *out, size_t size);

// Adds a ladder, which players with a `climb_speed` can climb. Its top is one-way ground.
SfStatus sf_add_ladder(SfWorld *world, const SfZoneDef *def, SfObstacleId *out);

// Adds a sensor, which gives `ENTERED` and `LEFT` events, even for a player who crosses it within
// one tick.
SfStatus sf_add_sensor(SfWorld *world, const SfZoneDef *def, SfObstacleId *out);

// A crate that meets everything, with no box yet.
SfStatus sf_crate_def_init(SfCrateDef *out, size_t size);

// Adds a crate, and sets it down on ground that is within `snap_distance` below. It may not be
// inside another obstacle; a player that it appears on is moved out in the next tick.
SfStatus sf_add_crate(SfWorld *world, const SfCrateDef *def, SfObstacleId *out);

// Removes an obstacle of any kind, with its parts.
SfStatus sf_remove_obstacle(SfWorld *world, SfObstacleId id);

// Puts the top-left corner of an obstacle somewhere else. It carries and pushes nobody on the way,
// nor carries anybody in the next tick.
//
// A platform's path or target moves along with it, and so does its whole group. A destroyed crate
// comes back. A tile map appears as a whole, and costs as much as removing it and adding it
// again.
SfStatus sf_teleport_obstacle(SfWorld *world, SfObstacleId id, SfVec2 position);

// Gives any obstacle but a tile map a new shape and place, as if it had appeared there. Only
// solids and platforms can be polygons.
SfStatus sf_set_outline(SfWorld *world, SfObstacleId id, const SfOutline *outline);

// Changes how a solid or platform meets players.
SfStatus sf_set_surface(SfWorld *world, SfObstacleId id, const SfSurface *surface);

// The `SfObstacleKind` of a handle, even of a stale one.
uint32_t sf_obstacle_kind(SfObstacleId id);

// The handle that a new world gives to the obstacle of an `SfObstacleKind` that is added after
// `index` others of that kind.
SfStatus sf_nth_obstacle(uint32_t kind, uint32_t index, SfObstacleId *out);

// An obstacle as it is now.
SfStatus sf_get_obstacle(const SfWorld *world, SfObstacleId id, SfObstacle *out, size_t size);

// Lists every obstacle, by kind and then by index.
SfStatus sf_get_obstacles(const SfWorld *world,
                          SfObstacle *out,
                          size_t size,
                          size_t capacity,
                          size_t *count);

// The shape and place of any obstacle but a tile map, as snapped to the world's grid.
SfStatus sf_get_outline(const SfWorld *world, SfObstacleId id, SfOutline *out);

// How any obstacle but a tile map meets players.
SfStatus sf_get_surface(const SfWorld *world, SfObstacleId id, SfSurface *out);

// Changes how a platform turns, from the angle that it has now.
SfStatus sf_set_rotation(SfWorld *world, SfObstacleId id, const SfRotation *rotation);

// How a platform turns. A part has no rotation of its own.
SfStatus sf_get_rotation(const SfWorld *world, SfObstacleId id, SfRotation *out);

// Puts a platform at another angle, with its parts, as `sf_teleport_obstacle` puts it in another
// place. The middle of a swing, or a target, turns along with it.
SfStatus sf_teleport_to_angle(SfWorld *world, SfObstacleId id, float degrees);

// A solid platform that stands still and waits when blocked, with no outline yet.
SfStatus sf_platform_def_init(SfPlatformDef *out, size_t size);

// Adds a platform. It moves after all those that were added before it.
SfStatus sf_add_platform(SfWorld *world, const SfPlatformDef *def, SfObstacleId *out);

// Changes how a platform moves, from where it is now.
SfStatus sf_set_motion(SfWorld *world, SfObstacleId id, const SfMotion *motion);

// How a platform is moving now, and where it is on its path.
SfStatus sf_get_platform_motion(const SfWorld *world,
                                SfObstacleId id,
                                SfPlatformMotion *out,
                                size_t size);

// Lists the points of a platform's path, from where it started. One with no path has none.
SfStatus sf_get_path_points(const SfWorld *world,
                            SfObstacleId id,
                            SfVec2 *out,
                            size_t capacity,
                            size_t *count);

// Stops a platform where it is on its path. For one with no path, this and the next three give
// `WRONG_KIND`.
SfStatus sf_pause_path(SfWorld *world, SfObstacleId id);

// Lets a paused platform go on, the way it was headed.
SfStatus sf_resume_path(SfWorld *world, SfObstacleId id);

// Turns a platform round where it is on its path. One with the mode `ONCE` then stops at the other
// end, even if it had finished. A paused one stays paused.
SfStatus sf_reverse_path(SfWorld *world, SfObstacleId id);

// Changes a platform's speed along its path. It keeps its place and its heading, and a paused one
// stays paused.
SfStatus sf_set_path_speed(SfWorld *world, SfObstacleId id, float speed);

// Throws a crate. Gravity goes on, and the sideways speed lasts until the crate lands or meets a
// wall. One that is on the ground and gets no upward speed lands in the next tick.
SfStatus sf_set_crate_velocity(SfWorld *world, SfObstacleId id, SfVec2 velocity);

// A crate's velocity from its fall and its throw. Carries and pushes are no part of it.
SfStatus sf_get_crate_velocity(const SfWorld *world, SfObstacleId id, SfVec2 *out);

// Gives an obstacle of any kind another tag.
SfStatus sf_set_obstacle_tag(SfWorld *world, SfObstacleId id, uint64_t tag);

// Puts any obstacle but a tile map on other layers. To a body that meets it only now, it has
// appeared there.
SfStatus sf_set_obstacle_layers(SfWorld *world, SfObstacleId id, uint32_t layers);

// Sets whether a platform blocks others and is blocked by them.
SfStatus sf_set_blocking(SfWorld *world, SfObstacleId id, SfBool blocking);

// A full tile with the default surface.
SfStatus sf_tile_kind_init(SfTileKind *out, size_t size);

// A map at the origin with the default palette, and no tiles yet.
SfStatus sf_tile_map_def_init(SfTileMapDef *out, size_t size);

// Adds a grid of tiles.
SfStatus sf_add_tile_map(SfWorld *world, const SfTileMapDef *def, SfObstacleId *out);

// Changes one tile. The cost does not depend on the size of the level.
SfStatus sf_set_tile(SfWorld *world, SfObstacleId id, uint32_t column, uint32_t row, uint8_t tile);

// One tile of a map.
SfStatus sf_get_tile(const SfWorld *world,
                     SfObstacleId id,
                     uint32_t column,
                     uint32_t row,
                     uint8_t *out);

// A tile map, as snapped to the world's grid. Its two pointers are NULL: `sf_get_tiles` and
// `sf_get_tile_kinds` give the arrays.
SfStatus sf_get_tile_map(const SfWorld *world, SfObstacleId id, SfTileMapDef *out, size_t size);

// Lists the tiles of a map, row after row.
SfStatus sf_get_tiles(const SfWorld *world,
                      SfObstacleId id,
                      uint8_t *out,
                      size_t capacity,
                      size_t *count);

// Lists the palette of a map.
SfStatus sf_get_tile_kinds(const SfWorld *world,
                           SfObstacleId id,
                           SfTileKind *out,
                           size_t size,
                           size_t capacity,
                           size_t *count);

// Kills a living player where it is. The next tick reports it as `SF_EVENT_KIND_KILLED`.
SfStatus sf_kill_player(SfWorld *world, SfPlayerId id);

// Changes the layers of the players whose touch a player reports.
SfStatus sf_set_player_senses(SfWorld *world, SfPlayerId id, uint32_t senses);

// Changes whether the ticks keep a player's `ledge_left` and `ledge_right`.
SfStatus sf_set_player_watches_ledges(SfWorld *world, SfPlayerId id, SfBool watches);

// Whether an obstacle is a sensor that kills. For a tile map, its kinds of tile tell.
SfStatus sf_get_kills(const SfWorld *world, SfObstacleId id, SfBool *out);

// Lists what happened in the last tick. First come the host's kills; then what happened to players,
// by their indices; to obstacles; who entered and left sensors; touches; and whom sensors killed.
SfStatus sf_get_events(const SfWorld *world,
                       SfEvent *out,
                       size_t size,
                       size_t capacity,
                       size_t *count);

// The name of an `SfEventKind`, such as `"left_world"`; empty for any other number.
const char *sf_event_kind_name(uint32_t kind);

// All that a player would meet. Without `one_ways`, it is what nobody may be inside.
SfStatus sf_filter_init(SfFilter *out, size_t size);

// The first thing that a ray or shape meets. Sliding along a surface or leaving it is no hit.
//
// Queries are not snapped to the grid, and a capsule in one is round at both ends.
SfStatus sf_cast(const SfWorld *world,
                 const SfCast *cast,
                 const SfFilter *filter,
                 SfHit *out,
                 size_t size);

// Writes the result of each of `count` casts to the same index of `out`.
SfStatus sf_cast_batch(const SfWorld *world,
                       const SfCast *casts,
                       size_t count,
                       const SfFilter *filter,
                       SfHit *out,
                       size_t size);

// The nearest thing within `max_distance` of a shape; or, if the shape is inside any, the one
// that it is deepest in, with the shortest way out.
SfStatus sf_closest(const SfWorld *world,
                    const SfCollider *collider,
                    float max_distance,
                    const SfFilter *filter,
                    SfClosest *out,
                    size_t size);

// Lists the obstacles that a shape overlaps, by kind and index. It allocates if there are any.
SfStatus sf_overlapping_obstacles(const SfWorld *world,
                                  const SfCollider *collider,
                                  const SfFilter *filter,
                                  SfObstacleId *out,
                                  size_t capacity,
                                  size_t *count);

// Lists the living players, on any layer, that a shape overlaps, by index. It allocates if there
// are any.
SfStatus sf_overlapping_players(const SfWorld *world,
                                const SfCollider *collider,
                                SfPlayerId *out,
                                size_t capacity,
                                size_t *count);

// The same for only the players that `filter` sees.
SfStatus sf_overlapping_players_with(const SfWorld *world,
                                     const SfCollider *collider,
                                     const SfFilter *filter,
                                     SfPlayerId *out,
                                     size_t capacity,
                                     size_t *count);

// The nearest position, within `max_distance`, at which a player with this collider and mask can
// be added. Among polygons it is a near one, not always the nearest. `found` says if there is one;
// in a maze of hundreds of obstacles, the search may give up.
SfStatus sf_nearest_free_spot(const SfWorld *world,
                              const SfCollider *collider,
                              float max_distance,
                              uint32_t mask,
                              SfVec2 *out,
                              SfBool *found);

// Makes an empty list. Free it with `sf_neighbours_free`.
SfStatus sf_neighbours_new(SfNeighbours **out);

// Frees a list. NULL is ignored.
void sf_neighbours_free(SfNeighbours *neighbours);

// For each of `count` players, living or dead, finds what overlaps a box of size `view` about its
// centre. Other players are among that only if `filter` has `players`. With `jobs` NULL, it runs
// on the calling thread. It fails if it finds more than `SF_MAX_NEIGHBOURS` in all.
SfStatus sf_find_neighbours(const SfWorld *world,
                            const SfJobs *jobs,
                            const SfPlayerId *ids,
                            size_t count,
                            SfVec2 view,
                            const SfFilter *filter,
                            SfNeighbours *out);

// Lists the other players that `ids[at]` sees, by index. It is empty if `at` is past the end.
SfStatus sf_neighbours_players(const SfNeighbours *neighbours,
                               size_t at,
                               SfPlayerId *out,
                               size_t capacity,
                               size_t *count);

// Lists the obstacles that `ids[at]` sees, by kind and index. It is empty if `at` is past the end.
SfStatus sf_neighbours_obstacles(const SfNeighbours *neighbours,
                                 size_t at,
                                 SfObstacleId *out,
                                 size_t capacity,
                                 size_t *count);

// Makes a snapshot of an empty world, to save into. Free it with `sf_snapshot_free`.
SfStatus sf_snapshot_new(SfSnapshot **out);

// Makes a copy of a snapshot. Free it with `sf_snapshot_free`.
SfStatus sf_snapshot_clone(const SfSnapshot *snapshot, SfSnapshot **out);

// Frees a snapshot. NULL is ignored.
void sf_snapshot_free(SfSnapshot *snapshot);

// Overwrites a snapshot with a world. One that is reused allocates nothing.
SfStatus sf_save(const SfWorld *world, SfSnapshot *snapshot);

// Makes a world what the snapshot's was, settings and events included. The handles of that moment
// are valid again, and the same calls give out the same new ones as they did then.
SfStatus sf_restore(SfWorld *world, const SfSnapshot *snapshot);

// How many ticks the snapshot's world had run.
SfStatus sf_snapshot_tick(const SfSnapshot *snapshot, uint64_t *out);

// Lists a snapshot's bytes, which any CPU, and any later release, can read.
SfStatus sf_snapshot_to_bytes(const SfSnapshot *snapshot,
                              uint8_t *out,
                              size_t capacity,
                              size_t *count);

// Makes a snapshot from what `sf_snapshot_to_bytes` wrote. Everything that the engine relies on
// is checked, so bytes from anywhere are safe to load. Free it with `sf_snapshot_free`.
SfStatus sf_snapshot_from_bytes(const uint8_t *bytes, size_t count, SfSnapshot **out);

// Like `sf_snapshot_to_bytes`, with the terrain's checksum in place of the terrain: for a late
// joiner who has the level.
SfStatus sf_snapshot_to_bytes_without_terrain(const SfSnapshot *snapshot,
                                              uint8_t *out,
                                              size_t capacity,
                                              size_t *count);

// Like `sf_snapshot_from_bytes`, but bytes that have no terrain take that of `level`.
// They are refused unless it is the very terrain that they were saved with.
SfStatus sf_snapshot_from_bytes_with_terrain(const uint8_t *bytes,
                                             size_t count,
                                             const SfWorld *level,
                                             SfSnapshot **out);

// A hash of all that the future depends on, to compare with a peer's. It does not depend on the
// CPU, the threads or the cell size. It takes less time than a tick.
SfStatus sf_get_checksum(const SfWorld *world, uint64_t *out);

// A hash of the solids, tiles, ladders and sensors alone, which is kept until they are edited.
SfStatus sf_get_terrain_checksum(const SfWorld *world, uint64_t *out);

// Lists the bytes of all that a player's future depends on, but for its tuning's numbers.
SfStatus sf_get_player_state(const SfWorld *world,
                             SfPlayerId id,
                             uint8_t *out,
                             size_t capacity,
                             size_t *count);

// Overwrites all of a player but its handle and tag. The state may be any player's, from any
// world. It is refused if its support or tuning is not in this world, or if it would be outside
// the range or inside an obstacle. So set the platforms and crates near it first.
SfStatus sf_set_player_state(SfWorld *world, SfPlayerId id, const uint8_t *bytes, size_t count);

// Adds a player that has this state, such as one who comes in from another room or server. It is
// refused where `sf_set_player_state` would be.
SfStatus sf_add_player_from_state(SfWorld *world,
                                  const uint8_t *bytes,
                                  size_t count,
                                  uint64_t tag,
                                  SfPlayerId *out);

// Where a player's state is, and its handles.
SfStatus sf_player_state_info(const uint8_t *bytes, size_t count, SfStateInfo *out, size_t size);

// Lists the bytes of a player's state for another world: moved by `shift`, and with the handles
// that its support and tuning have there. With a support of 0, nothing carries it in the next tick.
SfStatus sf_player_state_map(const uint8_t *bytes,
                             size_t byte_count,
                             SfVec2 shift,
                             SfObstacleId support,
                             SfTuningId tuning,
                             uint8_t *out,
                             size_t capacity,
                             size_t *count);

// Lists the bytes of a player's state with a player as its support. Call it after
// `sf_player_state_map`, which replaces a support of either kind.
SfStatus sf_player_state_with_support_player(const uint8_t *bytes,
                                             size_t byte_count,
                                             SfPlayerId support,
                                             uint8_t *out,
                                             size_t capacity,
                                             size_t *count);

// Lists the bytes of all that can change about a platform or crate. They leave out the outline,
// the points of a path, `on_blocked` and the tag. A part has the place, motion and angle of the
// root of its group, so setting its state moves the whole group.
SfStatus sf_get_obstacle_state(const SfWorld *world,
                               SfObstacleId id,
                               uint8_t *out,
                               size_t capacity,
                               size_t *count);

// Overwrites the state of a platform or crate. It is refused if the obstacle is of another kind or
// size, if the state does not lie on its path, or if a crate would be inside terrain or its
// support is not in this world.
SfStatus sf_set_obstacle_state(SfWorld *world, SfObstacleId id, const uint8_t *bytes, size_t count);

// Where a platform's or crate's state is, and a crate's support.
SfStatus sf_obstacle_state_info(const uint8_t *bytes, size_t count, SfStateInfo *out, size_t size);

// Like `sf_player_state_map`, for a platform or crate. A path or target moves too.
SfStatus sf_obstacle_state_map(const uint8_t *bytes,
                               size_t byte_count,
                               SfVec2 shift,
                               SfObstacleId support,
                               uint8_t *out,
                               size_t capacity,
                               size_t *count);

// Like `sf_player_state_with_support_player`, for a crate.
SfStatus sf_obstacle_state_with_support_player(const uint8_t *bytes,
                                               size_t byte_count,
                                               SfPlayerId support,
                                               uint8_t *out,
                                               size_t capacity,
                                               size_t *count);

// Lists, by kind and index, the platforms and crates whose states a server must send after this
// tick. Every other one did just what it would have done with no players about.
SfStatus sf_get_unpredictable_obstacles(const SfWorld *world,
                                        SfObstacleId *out,
                                        size_t capacity,
                                        size_t *count);

// Adds to a living player's velocity, as a spring or a blow does, and ends any dash or hold. If that
// takes it off a platform, it gains the platform's velocity as a jump would.
//
// In the air, the horizontal part lasts until the player lands or meets a wall. On the ground it
// is run off by `ground_accel`, which without one takes a single tick.
SfStatus sf_add_impulse(SfWorld *world,
                        SfPlayerId id,
                        SfVec2 impulse);

// Replaces the whole of a living player's velocity, once, and ends any dash or hold. Its buttons and
// gravity go on from there.
SfStatus sf_set_player_velocity(SfWorld *world,
                                SfPlayerId id,
                                SfVec2 velocity);

// Sends a living player up as a jump of this `speed` would, for a stomp or a spring: it takes its
// platform's velocity, and is cut short unless `jump` is held. A faster rise goes on as it is.
SfStatus sf_launch_player(SfWorld *world, SfPlayerId id, float speed);

// Gives a player back its air jumps and its dash, as landing does. A cooldown runs on.
SfStatus sf_restore_air_moves(SfWorld *world, SfPlayerId id);

// How far a player's moves have got. The dead have no counters but zeros.
SfStatus sf_get_counters(const SfWorld *world, SfPlayerId id, SfCounters *out, size_t size);

// Gives `draw` the outline of each obstacle and tile that overlaps `view`; then of each living
// player there, with its velocity and contacts. Shapes are not clipped to the view. An obstacle
// with no `layers` meets nobody, and is left out.
SfStatus sf_debug_draw(const SfWorld *world, SfRect view, SfDraw draw, void *user_data);

// Reads a Tiled map or world, an LDtk project or level, or else a scene file, by the extension of
// `path`; and builds its world. Free the two with `sf_level_free` and `sf_world_free`, in either
// order. The world lacks a scene's platforms that appear after the start.
//
// A library that is built without levels lacks every function with `level` or `property` in its
// name.
SfStatus sf_level_open(const char *path,
                       const SfLevelDef *def,
                       SfLevel **out_level,
                       SfWorld **out_world);

// Frees a level, but not its world. NULL is ignored.
void sf_level_free(SfLevel *level);

// A level's handles and report.
SfStatus sf_level_get_info(const SfLevel *level, SfLevelInfo *out, size_t size);

// The level's first player with the level's tuning, for the host to place and add. It is the same
// in every room of a project, but for its position and tag. `SF_STATUS_NOT_FOUND` if there is none.
SfStatus sf_level_get_hero(const SfLevel *level, SfPlayerDef *out, size_t size);

// Lists a level's things.
SfStatus sf_level_get_things(const SfLevel *level,
                             SfThing *out,
                             size_t size,
                             size_t capacity,
                             size_t *count);

// The thing with the tag of an obstacle, a player or a reference; or `SF_STATUS_NOT_FOUND`.
SfStatus sf_level_find_thing(const SfLevel *level, uint64_t tag, SfThing *out, size_t size);

// Lists the rooms that a level was made from: one, unless all were asked for.
SfStatus sf_level_get_rooms(const SfLevel *level,
                            SfRoom *out,
                            size_t size,
                            size_t capacity,
                            size_t *count);

// The defaults: from disk, with its players, and everything by its name.
SfStatus sf_level_def_init(SfLevelDef *out, size_t size);

// The array of a property's `item_count` items or members. NULL gives NULL.
const SfProperty *sf_property_items(const SfProperty *property);

// The one of a level's `properties` that has exactly this name, or NULL.
const SfProperty *sf_find_property(const SfProperty *properties, size_t count, const char *name);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SUREFOOT_H */
