// gnist from C, on SDL2: a fire, and sparks that bounce off a box of the game's. A click sets off an explosion.
//
//     ./run c
//     cc examples/c/sparks.c -Itarget/c -Ltarget/c -lgnist -Wl,-rpath,target/c $(sdl2-config --cflags --libs) -o sparks
//     ./sparks [FRAMES]

#include <SDL.h>
#include <SDL_opengl.h>
#include <stdio.h>
#include <stdlib.h>

#include "gnist.h"

static const char SPARKS[] =
    "format = 2\n"
    "[[system]]\n"
    "name = 'sparks'\n"
    "emitter = { rate = 300, life = 2, speed = 330, speed_noise = 60, spread = 20 }\n"
    "forces.gravity = [0, -700, 0]\n"
    "look = { texture = 'spark', size = 4, stretch = 0.02, color = '#ffb040' }\n";

static void require(bool has_worked) {
    if (!has_worked) {
        fprintf(stderr, "%s%s\n", gnist_last_error(), SDL_GetError());
        exit(EXIT_FAILURE);
    }
}

static uint64_t spawn(gnist_world *world, const gnist_effect *effect, float x, float y, float scale) {
    uint64_t instance = gnist_world_spawn(world, effect, &(gnist_spawn){.pose.position = {x, y, 0}, .scale = scale});
    require(instance);
    return instance;
}

// The game's own drawing. It is only a rectangle, from the bottom left.
static void fill(int x, int y, int width, int height, float grey) {
    void(APIENTRY * scissor)(GLint, GLint, GLsizei, GLsizei) = SDL_GL_GetProcAddress("glScissor");
    void(APIENTRY * enable)(GLenum) = SDL_GL_GetProcAddress("glEnable");
    void(APIENTRY * disable)(GLenum) = SDL_GL_GetProcAddress("glDisable");
    PFNGLCLEARBUFFERFVPROC clear = SDL_GL_GetProcAddress("glClearBufferfv");
    enable(GL_SCISSOR_TEST);
    scissor(x, y, width, height);
    clear(GL_COLOR, 0, (float[]){grey, grey, 1.3f * grey, 1});
    disable(GL_SCISSOR_TEST);
}

int main(int count, char **words) {
    enum { WIDTH = 640, HEIGHT = 400 };
    long frames = count > 1 ? atol(words[1]) : -1;
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("C with gnist", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    require(context);
    SDL_GL_SetSwapInterval(1);

    gnist_renderer *renderer = gnist_renderer_new(SDL_GL_GetProcAddress);
    gnist_effect *fire = gnist_effect_open("fire-small");
    gnist_effect *explosion = gnist_effect_open("explosion");
    gnist_effect *sparks = gnist_effect_from_memory(SPARKS, sizeof SPARKS - 1);
    gnist_world *world = gnist_world_new();
    require(renderer && fire && explosion && sparks && world);

    gnist_view view;
    require(gnist_world_view_2d(world, 0, 0, WIDTH, HEIGHT, true, &view));
    gnist_collider box = {.kind = GNIST_COLLIDER_BOX, .point = {440, 330, 0}, .half_size = {90, 20, 500}, .restitution = 0.5f};
    require(gnist_world_add_collider(world, &box));
    require(gnist_world_listen(world, sparks, GNIST_EVENT_COLLISION));
    spawn(world, fire, 170, 350, 70);
    require(gnist_instance_set(world, spawn(world, sparks, 440, 200, 1), "sparks.look.color", "'#60c0ff'"));

    size_t hits = 0;
    for (uint64_t before = SDL_GetTicks64(); frames != 0; frames--) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_MOUSEBUTTONDOWN) spawn(world, explosion, (float)event.button.x, (float)event.button.y, 25);
            if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) frames = 1;
        }
        uint64_t now = SDL_GetTicks64();
        require(gnist_world_update(world, SDL_min((double)(now - before) / 1000, 0.5)));
        before = now;
        hits += gnist_world_event_count(world);

        fill(0, 0, WIDTH, HEIGHT, 0.06f);
        fill(350, HEIGHT - 350, 180, 40, 0.3f);
        require(gnist_world_draw(world, renderer, &view));
        SDL_GL_SwapWindow(window);
    }
    printf("%zu particles, %zu hits\n", gnist_world_active_count(world), hits);

    gnist_world_free(world);
    gnist_effect_free(sparks);
    gnist_effect_free(explosion);
    gnist_effect_free(fire);
    gnist_renderer_free(renderer);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return EXIT_SUCCESS;
}
