// Moves one page through a sub-step, and pushes the slots of the dead on its free stack.

#include "pool.glsl"
#include "motion.glsl"

layout(local_size_x = 256) in;

uniform float u_seconds;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= pages[u_page].top || particles[slot].life < 0.0) return;
    vec3 position = particles[slot].position, velocity = particles[slot].velocity;
    double left = particles[slot].death - packDouble2x32(u_now);
    if (left <= 0.0lf || move(position, velocity, u_seconds, float(left) * 1e-9, particles[slot].life)) {
        particles[slot].life = -1.0;
        stack[atomicAdd(pages[u_page].free, 1u)] = slot;
    } else {
        particles[slot].position = position;
        particles[slot].velocity = velocity;
    }
}
