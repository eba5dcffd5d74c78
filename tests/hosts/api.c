// The C API without a window. Values follow from x = v·t + g·t²/2.

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <string.h>

#include "gnist.h"

#define FAILS(call, words) assert(!(call) && strstr(gnist_last_error(), words))
#define NEAR(found, expected) assert(fabs((found) - (expected)) < 1e-3)

static const char BALL[] = "format = 2\n[[system]]\nname = 'ball'\nemitter = { life = 9, velocity = [2, 0, 0] }\n"
                           "forces.gravity = [0, -10, 0]\nlook = { texture = 'square', blend = 'alpha', aspect = 2 }";

static const void *load(void *asked, const char *name, size_t *size) {
    ++*(int *)asked;
    *size = strlen(BALL);
    return strcmp(name, "fx/ball.toml") ? NULL : BALL;
}

static gnist_particle only_particle(const gnist_world *world, uint64_t instance) {
    gnist_particle particle;
    assert(gnist_instance_particles(world, instance, "ball", &particle, 1) == 1);
    return particle;
}

static void plays_and_takes_keys(gnist_world *world, const gnist_effect *ball) {
    uint64_t instance = gnist_world_spawn(world, ball, &(gnist_spawn){.pose.position = {1, 5, 0}});
    assert(gnist_instance_set(world, instance, "ball.look.color", "'#ff0000'"));
    assert(gnist_instance_set_factor(world, instance, GNIST_FACTOR_TIME, 0.5f));
    assert(gnist_instance_set_tint(world, instance, 0.5f, 1, 1, 1));
    assert(gnist_world_update(world, 1) && gnist_world_active_count(world) == 1);
    assert(gnist_instance_control(world, instance, GNIST_PAUSE) && gnist_world_update(world, 1));
    gnist_particle particle = only_particle(world, instance);
    NEAR(particle.position[0], 2);
    NEAR(particle.position[1], 3.75);
    NEAR(particle.color[0], 0.5);
    NEAR(particle.color[1], 0);
}

static void hits_triangles_and_tells(gnist_world *world, const gnist_effect *ball) {
    float floor[] = {-50, 0, -50, 50, 0, -50, 0, 0, 50};
    gnist_collider mesh = {.kind = GNIST_COLLIDER_MESH, .triangles = floor, .triangle_count = 1, .restitution = 0.5f};
    uint64_t collider = gnist_world_add_collider(world, &mesh);
    uint64_t instance = gnist_world_spawn(world, ball, &(gnist_spawn){.pose.position = {0, 5, 0}, .tag = 7});
    assert(gnist_world_listen(world, NULL, GNIST_EVENT_COLLISION) && gnist_world_update(world, 1.2));
    gnist_event event;
    assert(gnist_world_event_count(world) == 1 && gnist_world_event(world, 0, &event));
    assert(event.kind == GNIST_EVENT_COLLISION && event.instance == instance && event.tag == 7);
    NEAR(event.time, 1);
    NEAR(event.position[0], 2);
    NEAR(event.velocity[1], 5);
    FAILS(gnist_world_event(world, 1, &event), "past the last");
    assert(gnist_collider_remove(world, collider));
    FAILS(gnist_collider_move(world, collider, &(gnist_pose){0}), "removed");
}

static void fills_a_list(gnist_world *world, const gnist_effect *ball) {
    gnist_view view;
    gnist_batch batch;
    gnist_draw_list *list = gnist_draw_list_new();
    assert(gnist_effect_view(ball, 1, &view) && gnist_world_spawn(world, ball, NULL) && gnist_world_update(world, 0.5));
    assert(gnist_world_fill(world, list, &view) && gnist_draw_list_batch_count(list) == 1);
    assert(gnist_draw_list_batch(list, 0, &batch) && batch.blend == GNIST_BLEND_ALPHA);
    assert(batch.vertex_count == 1 && batch.corner_count == 4 && !batch.mesh && batch.texture_size[0] == 32);
    assert(batch.pixels[4 * (16 * 32 + 16) + 3] == 255);
    NEAR(batch.vertices[0].position[1], -1.25);
    NEAR((batch.corners[0].position[0] + batch.corners[3].position[0]) / 2, 1);
    view.view[3] = NAN;
    FAILS(gnist_world_fill(world, list, &view), "finite");
    gnist_draw_list_free(list);
}

static void refuses_what_is_wrong(gnist_world *world, const gnist_effect *ball) {
    FAILS(gnist_effect_open(NULL), "NULL");
    FAILS(gnist_effect_open("smok"), "smoke");
    FAILS(gnist_effect_open("\xff"), "UTF-8");
    FAILS(gnist_effect_from_memory(NULL, 5), "NULL");
    FAILS(gnist_effect_from_memory("format = 2\nsed = 1", 18), ":2:1");
    FAILS(gnist_renderer_new(NULL), "NULL");
    FAILS(gnist_world_update(NULL, 1), "NULL");
    FAILS(gnist_world_update(world, NAN), "NaN");
    FAILS(gnist_world_spawn(world, NULL, NULL), "NULL");
    FAILS(gnist_world_spawn(world, ball, &(gnist_spawn){.scale = INFINITY}), "scale");
    FAILS(gnist_world_add_collider(world, &(gnist_collider){.kind = 99}), "kind");
    FAILS(gnist_world_add_collider(world, &(gnist_collider){.kind = GNIST_COLLIDER_MESH}), "triangles");
    FAILS(gnist_world_draw(world, NULL, &(gnist_view){0}), "NULL");

    uint64_t stale = gnist_world_spawn(world, ball, NULL);
    FAILS(gnist_instance_set(world, stale, "ball.look.colr", "1"), "color");
    FAILS(gnist_instance_move(world, stale, &(gnist_pose){.position = {NAN}}, false), "position");
    FAILS(gnist_instance_set_factor(world, stale, GNIST_FACTOR_RATE, NAN), "rate");
    assert(gnist_instance_remove(world, stale));
    uint64_t successor = gnist_world_spawn(world, ball, NULL);
    gnist_world *other = gnist_world_new();
    assert(gnist_instance_exists(world, successor) && gnist_world_spawn(other, ball, NULL));
    FAILS(gnist_instance_set(world, stale, "ball.look.size", "1"), "no such instance");
    FAILS(gnist_instance_remove(other, stale), "no such instance");
    FAILS(gnist_instance_exists(world, 0), "no such instance");
    gnist_world_free(other);
    gnist_world_free(NULL);
}

int main(void) {
    int asked = 0;
    gnist_effect *ball = gnist_effect_load("fx/ball.toml", load, &asked);
    assert(ball && asked == 1);
    FAILS(gnist_effect_load("fx/other.toml", load, &asked), "fx/other.toml");
    void (*tests[])(gnist_world *, const gnist_effect *) = {
        plays_and_takes_keys, hits_triangles_and_tells, fills_a_list, refuses_what_is_wrong,
    };
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        gnist_world *world = gnist_world_new();
        tests[index](world, ball);
        gnist_world_free(world);
    }
    gnist_effect_free(ball);
    return 0;
}
