// The controls for the keys of a tuning.

/**
 * A slider. Lengths are for an 8 × 16 px hero, and grow with a larger one.
 * @typedef {object} Slider
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {boolean} isLength
 * @property {number | { x: number, y: number }} [whenOn] For a key that can be off, its value when turned on.
 */

/** @typedef {Slider | (string | number)[] | "flag"} Control */

/** @type {(max: number, step: number, whenOn?: Slider["whenOn"], min?: number) => Slider} */
const length = (max, step, whenOn, min = 0) => ({ min, max, step, isLength: true, whenOn });
/** @type {(max: number, min?: number) => Slider} */
const count = (max, min = 0) => ({ min, max, step: 1, isLength: false });

/** @type {Record<string, Record<string, Control>>} */
export const GROUPS = {
  Run: {
    run_speed: length(8, 0.05),
    ground_accel: length(2, 0.005, 0.375),
    air_accel: length(2, 0.005, 0.25),
    air_brake: length(1, 0.01, 0.1),
    push_speed: length(4, 0.05, 1),
    slope_speed: ["horizontal", "surface"],
  },
  Jump: {
    jump_speed: length(12, 0.05),
    gravity: length(1, 0.005),
    air_jumps: count(5),
    jump_cut: { min: 0, max: 1, step: 0.05, isLength: false, whenOn: 0.5 },
    coyote_ticks: count(20),
    jump_buffer_ticks: count(20),
    corner_correction: length(8, 0.5),
    lift_grace_ticks: count(20),
    platform_jump: ["add", "add_upward", "none"],
  },
  Fall: {
    max_fall: length(16, 0.1),
    fall_gravity: length(1.5, 0.005, 0.4),
    fast_fall: length(20, 0.1, 9),
    apex_speed: length(4, 0.05, 1),
    apex_gravity: length(1, 0.005, 0.125),
  },
  "Dash, crouch and slide": {
    dash_speed: length(16, 0.1, 5),
    dash_ticks: count(40, 1),
    dash_cooldown_ticks: count(90),
    dash_directions: [2, 4, 8],
    crouch_height: length(16, 1, 10, 1),
    crouch_speed: length(4, 0.05),
    slide_size: length(24, 1, { x: 14, y: 8 }, 1),
  },
  "Walls and ladders": {
    wall_slide_speed: length(6, 0.05, 1.25),
    wall_jump: length(10, 0.05, { x: 2.25, y: 4.5 }),
    wall_jump_lock_ticks: count(30),
    climb_speed: length(4, 0.05, 1.25),
    wall_grab: "flag",
    ledge_grab: "flag",
  },
};
