// The pool on the GPU: pages of particles, each with a stack of free slots. Twin: src/gpu/layout.rs.

struct Particle {   // 48 bytes
    vec3 position;
    float life;     // seconds; negative in a free slot
    vec3 velocity;
    uint tint;      // ten bits each of red, green and blue
    double death;   // whole nanoseconds
    uvec2 id;       // low word first
};

struct Page {       // 48 bytes
    uint size;      // slots
    uint top;       // no slot from here on is in use
    uint free;      // slots on the stack
    uint claimed;   // slots that this round's births have taken
    uint first;     // which of the sub-step's births this page takes in this round,
    uint count;     // and how many
    uint step_groups[3];
    uint birth_groups[3];
};

layout(std430, binding = 0) buffer Particles { Particle particles[]; };
layout(std430, binding = 1) buffer Stack { uint stack[]; };
layout(std430, binding = 2) buffer Counters { uint alive; uint born; uint padding[2]; Page pages[]; };

uniform uint u_page;
uniform uvec2 u_now;    // a double: the end of the sub-step

double life_span(float life) {
    return roundEven(double(life) * 1.0e6lf) * 1.0e3lf;
}
