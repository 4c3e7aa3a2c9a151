// A changed rounding mode never changes a world's bits. Rust cannot set the mode, so this is C.

#undef NDEBUG
#include <assert.h>
#include <fenv.h>

#include "surefoot.h"

#define OK(call) assert((call) == SF_STATUS_OK)

static uint64_t checksum(const SfWorld *world) {
    uint64_t sum;
    OK(sf_get_checksum(world, &sum));
    return sum;
}

// Enough capsules on a slope for a step to call the job system.
static SfWorld *crowd(void) {
    SfConfig config;
    SfWorld *world;
    OK(sf_config_init(&config, sizeof config));
    OK(sf_world_new(&config, &world));

    SfSolidDef slope;
    SfObstacleId obstacle;
    OK(sf_solid_def_init(&slope, sizeof slope));
    slope.outline = (SfOutline){.corner_count = 3, .corners = {{0, 16}, {3000, 1717}, {0, 1717}}};
    OK(sf_add_solid(world, &slope, &obstacle));

    SfPlayerDef def;
    SfPlayerId player;
    OK(sf_player_def_init(&def, sizeof def));
    def.shape = SF_SHAPE_CAPSULE;
    for (int x = 0; x < 2100; x++) {
        def.position = (SfVec2){(float)x, (float)x * 0.567f - 0.25f};
        OK(sf_add_player(world, &def, &player));
        OK(sf_set_buttons(world, player, SF_BUTTON_RIGHT));
    }
    return world;
}

// Stands for a pool of which every other thread rounds up.
static void parallel_for(void *calls, size_t count, SfJob job, void *context) {
    ++*(int *)calls;
    for (size_t index = 0; index < count; index++) {
        fesetround(index % 2 ? FE_TONEAREST : FE_UPWARD);
        job(context, index);
    }
    fesetround(FE_TONEAREST);
}

int main(void) {
    SfWorld *world = crowd(), *twin = crowd();
    int calls = 0;
    SfJobs jobs;
    OK(sf_jobs_init(&jobs, sizeof jobs));
    jobs.threads = 2;
    jobs.parallel_for = parallel_for;
    jobs.user_data = &calls;

    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int i = 0; i < 3; i++) {
        fesetround(modes[i]);
        assert(sf_step(world) == SF_STATUS_ROUNDING_MODE);
        assert(sf_step_on(world, &jobs) == SF_STATUS_ROUNDING_MODE);
        fesetround(FE_TONEAREST);
        assert(checksum(world) == checksum(twin));
    }

    for (int tick = 0; tick < 6; tick++) {
        OK(sf_step_on(world, &jobs));
        OK(sf_step(twin));
    }
    assert(calls > 0 && checksum(world) == checksum(twin));
    sf_world_free(world);
    sf_world_free(twin);
    return 0;
}
