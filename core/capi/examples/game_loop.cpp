// The game of game_loop.c in C++11, with owning pointers, rollback and the host's own threads.
// It prints the same checksum.

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include "surefoot.h"

namespace {

void expect(bool holds, const char *what) {
    if (!holds) throw std::runtime_error(what);
}

void check(SfStatus status) { expect(status == SF_STATUS_OK, sf_last_error()); }

struct Free {
    void operator()(SfWorld *world) const { sf_world_free(world); }
    void operator()(SfSnapshot *snapshot) const { sf_snapshot_free(snapshot); }
};
using World = std::unique_ptr<SfWorld, Free>;
using Snapshot = std::unique_ptr<SfSnapshot, Free>;

template <class Def> Def defaults(SfStatus (*init)(Def *, size_t)) {
    Def def;
    check(init(&def, sizeof def));
    return def;
}

World build_level() {
    const auto config = defaults(sf_config_init);
    SfWorld *made;
    check(sf_world_new(&config, &made));
    World world(made);
    const auto tuning = defaults(sf_tuning_init_agile);
    check(sf_set_tuning(made, sf_default_tuning_id(), &tuning));

    SfObstacleId id;
    auto solid = defaults(sf_solid_def_init);
    solid.outline.rect = {0, 100, 400, 16};
    check(sf_add_solid(made, &solid, &id));
    solid.outline = {{}, 3, {{120, 100}, {184, 68}, {184, 100}}};
    check(sf_add_solid(made, &solid, &id));

    auto crate = defaults(sf_crate_def_init);
    crate.rect = {50, 84, 16, 16};
    check(sf_add_crate(made, &crate, &id));

    const SfVec2 top = {184, 40};
    auto lift = defaults(sf_platform_def_init);
    lift.outline.rect = {184, 90, 96, 8};
    lift.motion.kind = SF_MOTION_KIND_PATH;
    lift.motion.points = &top;
    lift.motion.point_count = 1;
    lift.motion.speed = 0.125f;
    check(sf_add_platform(made, &lift, &id));
    return world;
}

SfPlayerId add_player(const World &world, SfVec2 position) {
    auto def = defaults(sf_player_def_init);
    def.position = position;
    SfPlayerId id;
    check(sf_add_player(world.get(), &def, &id));
    return id;
}

uint64_t checksum(const World &world) {
    uint64_t sum;
    check(sf_get_checksum(world.get(), &sum));
    return sum;
}

uint32_t read_buttons(int tick) {
    uint32_t buttons = 0;
    if (tick < 130) buttons |= SF_BUTTON_RIGHT;
    if (tick >= 40 && tick < 60) buttons |= SF_BUTTON_JUMP;
    return buttons;
}

Snapshot through_bytes(const Snapshot &snapshot) {
    size_t count;
    check(sf_snapshot_to_bytes(snapshot.get(), nullptr, 0, &count));
    std::vector<uint8_t> bytes(count);
    check(sf_snapshot_to_bytes(snapshot.get(), bytes.data(), bytes.size(), &count));

    SfSnapshot *copy;
    expect(sf_snapshot_from_bytes(bytes.data(), count - 1, &copy) == SF_STATUS_DAMAGED_SNAPSHOT,
           "truncated bytes are refused");
    check(sf_snapshot_from_bytes(bytes.data(), count, &copy));
    return Snapshot(copy);
}

// Guesses each 8 ticks of input wrongly, then goes back and plays the right ones.
uint64_t play_with_rollback() {
    const World world = build_level();
    const SfPlayerId hero = add_player(world, {20, 84});
    SfSnapshot *made;
    check(sf_snapshot_new(&made));
    const Snapshot confirmed(made);

    const auto step = [&](uint32_t buttons) {
        check(sf_set_buttons(world.get(), hero, buttons));
        check(sf_step(world.get()));
    };
    for (int first = 0; first < 600; first += 8) {
        check(sf_save(world.get(), confirmed.get()));
        for (int tick = first; tick < first + 8; tick++) step(SF_BUTTON_LEFT | SF_BUTTON_DASH);
        check(sf_restore(world.get(), through_bytes(confirmed).get()));
        for (int tick = first; tick < first + 8; tick++) step(read_buttons(tick));
    }

    SfPlayer player;
    check(sf_get_player(world.get(), hero, &player, sizeof player));
    expect(sf_obstacle_kind(player.support) == SF_OBSTACLE_KIND_PLATFORM, "it ends on the lift");
    return checksum(world);
}

// A real engine would hand the jobs to its pool.
void parallel_for(void *calls, size_t count, SfJob job, void *context) noexcept {
    ++*static_cast<int *>(calls);
    std::vector<std::thread> threads;
    for (size_t index = 0; index < count; index++) threads.emplace_back(job, context, index);
    for (std::thread &thread : threads) thread.join();
}

void move_a_crowd_on_threads() {
    const World world = build_level();
    std::vector<SfInput> inputs;
    for (uint32_t index = 0; index < 4096; index++) {
        const SfPlayerId player = add_player(world, {float(index) / 16, 10});
        inputs.push_back({player, SF_INPUT_KIND_BUTTONS, index % 128, {}});
    }
    check(sf_set_inputs(world.get(), inputs.data(), inputs.size()));
    SfWorld *made;
    check(sf_world_clone(world.get(), &made));
    const World twin(made);

    int calls = 0;
    auto jobs = defaults(sf_jobs_init);
    jobs.threads = 4;
    jobs.parallel_for = parallel_for;
    jobs.user_data = &calls;
    for (int tick = 0; tick < 30; tick++) {
        check(sf_step_on(world.get(), &jobs));
        check(sf_step(twin.get()));
    }
    expect(calls > 0, "the hook is called");
    expect(checksum(world) == checksum(twin), "threads change nothing");
}

} // namespace

int main() try {
    move_a_crowd_on_threads();
    std::printf("checksum %016" PRIx64 "\n", play_with_rollback());
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
