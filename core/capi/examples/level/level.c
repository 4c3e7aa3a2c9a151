// Opens a Tiled level: the hero runs over a switch, which opens a door. Run it as `level cave.tmx`.

#include <stdio.h>
#include <stdlib.h>

#include "surefoot.h"

static void check(SfStatus status) {
    if (status != SF_STATUS_OK) {
        fprintf(stderr, "surefoot: %s\n", sf_last_error());
        exit(EXIT_FAILURE);
    }
}

// Removes what the property `opens` of a sensor refers to.
static void press(const SfLevel *level, SfWorld *world, SfObstacleId id) {
    SfObstacle sensor;
    SfThing thing, door;
    check(sf_get_obstacle(world, id, &sensor, sizeof sensor));
    check(sf_level_find_thing(level, sensor.tag, &thing, sizeof thing));
    const SfProperty *opens = sf_find_property(thing.properties, thing.property_count, "opens");
    if (opens == NULL) return;
    check(sf_level_find_thing(level, opens->tag, &door, sizeof door));
    for (size_t i = 0; i < door.obstacle_count; i++) {
        check(sf_remove_obstacle(world, door.obstacles[i]));
    }
    printf("%s opens %s\n", thing.class_name, door.class_name);
}

// A game would give these points to its renderer.
static void draw(void *file, const SfDebugShape *shape) {
    fprintf(file, "#%06x %s", (unsigned)shape->color, shape->point_count == 2 ? "line" : "polygon");
    for (size_t i = 0; i < shape->point_count; i++) {
        fprintf(file, " %g,%g", shape->points[i].x, shape->points[i].y);
    }
    fprintf(file, "\n");
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "cave.tmx";

    SfLevelDef def;
    SfLevel *level;
    SfWorld *world;
    check(sf_level_def_init(&def, sizeof def));
    check(sf_level_open(path, &def, &level, &world));

    SfLevelInfo info;
    check(sf_level_get_info(level, &info, sizeof info));
    fputs(info.report, stderr);

    if (info.player_count > 0) check(sf_set_buttons(world, info.players[0], SF_BUTTON_RIGHT));
    for (int tick = 0; tick < 120; tick++) {
        check(sf_step(world));
        SfEvent events[64];
        size_t count;
        check(sf_get_events(world, events, sizeof *events, 64, &count));
        for (size_t i = 0; i < count; i++) {
            if (events[i].kind == SF_EVENT_KIND_ENTERED) press(level, world, events[i].obstacle);
        }
    }

    const SfRect view = {160, 32, 32, 32};
    check(sf_debug_draw(world, view, draw, stdout));

    sf_level_free(level);
    sf_world_free(world);
    return EXIT_SUCCESS;
}
