// A fixed-step game loop in C99: a hero pushes a crate, jumps it and rides a lift.
// It is the game of core/examples/game_loop.rs, and prints the same checksum.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "surefoot.h"

static void check(SfStatus status) {
    if (status != SF_STATUS_OK) {
        fprintf(stderr, "surefoot: %s\n", sf_last_error());
        exit(EXIT_FAILURE);
    }
}

static void expect(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "not so: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static const SfVec2 START = {20, 84};

static SfWorld *build(SfPlayerId *hero) {
    SfConfig config;
    SfWorld *world;
    check(sf_config_init(&config, sizeof config));
    check(sf_world_new(&config, &world));

    SfTuning tuning;
    check(sf_tuning_init_agile(&tuning, sizeof tuning));
    check(sf_set_tuning(world, sf_default_tuning_id(), &tuning));

    SfObstacleId id;
    SfSolidDef solid;
    check(sf_solid_def_init(&solid, sizeof solid));
    solid.outline.rect = (SfRect){0, 100, 400, 16};
    check(sf_add_solid(world, &solid, &id));
    solid.outline = (SfOutline){.corner_count = 3, .corners = {{120, 100}, {184, 68}, {184, 100}}};
    check(sf_add_solid(world, &solid, &id));

    SfCrateDef crate;
    check(sf_crate_def_init(&crate, sizeof crate));
    crate.rect = (SfRect){50, 84, 16, 16};
    check(sf_add_crate(world, &crate, &id));

    SfPlatformDef lift;
    const SfVec2 top = {184, 40};
    check(sf_platform_def_init(&lift, sizeof lift));
    lift.outline.rect = (SfRect){184, 90, 96, 8};
    lift.motion =
        (SfMotion){.kind = SF_MOTION_KIND_PATH, .points = &top, .point_count = 1, .speed = 0.125f};
    check(sf_add_platform(world, &lift, &id));

    SfPlayerDef player;
    check(sf_player_def_init(&player, sizeof player));
    player.position = START;
    check(sf_add_player(world, &player, hero));
    return world;
}

// Stands in for a gamepad.
static uint32_t read_buttons(uint64_t tick) {
    uint32_t buttons = 0;
    if (tick < 130) buttons |= SF_BUTTON_RIGHT;
    if (tick >= 40 && tick < 60) buttons |= SF_BUTTON_JUMP;
    return buttons;
}

static int jumps;

static void update(SfWorld *world, SfPlayerId hero, uint64_t tick) {
    check(sf_set_buttons(world, hero, read_buttons(tick)));
    check(sf_step(world));

    SfEvent events[64];
    size_t count;
    check(sf_get_events(world, events, sizeof *events, 64, &count));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == SF_EVENT_KIND_JUMPED) jumps++;
        if (events[i].kind == SF_EVENT_KIND_CRUSHED) check(sf_revive_player(world, hero, START));
    }
}

// Stands in for a clock: a display at 144 Hz.
static float seconds_since_last_frame(void) { return 1.0f / 144; }

// Stands in for a renderer.
static void draw(const char *sprite, float x, float y) {
    expect(*sprite && x >= START.x && y <= START.y, "the hero is drawn above the floor");
}

int main(void) {
    SfPlayerId hero;
    SfPlayer player;
    SfWorld *world = build(&hero);

    const float TICK = 1.0f / 60;
    float lag = 0;
    for (uint64_t tick = 0; tick < 600;) {
        const float elapsed = seconds_since_last_frame();
        lag += elapsed < 0.25f ? elapsed : 0.25f;
        for (; lag >= TICK; lag -= TICK) update(world, hero, tick++);

        check(sf_get_player(world, hero, &player, sizeof player));
        const SfVec2 from = player.previous_position, to = player.position;
        const float t = lag / TICK;
        const float x = from.x + (to.x - from.x) * t, y = from.y + (to.y - from.y) * t;
        draw(sf_state_name(player.state), x, y);
    }

    expect(jumps == 1, "the hero jumps once");
    expect(sf_obstacle_kind(player.support) == SF_OBSTACLE_KIND_PLATFORM, "it ends on the lift");
    expect(sf_teleport_player(world, hero, (SfVec2){8, 100}) == SF_STATUS_BLOCKED,
           "it cannot be put inside the floor");

    uint64_t checksum;
    check(sf_get_checksum(world, &checksum));
    printf("checksum %016" PRIx64 "\n", checksum);
    sf_world_free(world);
    return EXIT_SUCCESS;
}
