// Launches one page's share of a sub-step's births. Twins: src/particle_system/launch.rs and src/sim/spawn/mod.rs.

#include "pool.glsl"
#include "shape.glsl"
#include "motion.glsl"

layout(local_size_x = 256) in;

const uint ANGLES = 0u, OUTWARD = 1u, BURST = 2u;

// Where the emitter is, at evenly spaced batches: origin, inherited velocity, three columns of rotation.
layout(std430, binding = 5) readonly buffer Frames { vec4 frames[]; };

uniform uint u_last_frame;
uniform float u_frames_per_batch;
uniform uvec2 u_anchor, u_first_batch, u_interval;  // doubles; the first batch has the spawn times' phase added
uniform uvec2 u_first_id;
uniform vec3 u_shape_scale;
uniform uint u_release, u_launch, u_tint;
uniform vec2 u_life, u_speed;                       // each with its noise
uniform vec2 u_angles, u_angle_noise;
uniform vec3 u_velocity, u_velocity_noise;
uniform float u_spread_depth, u_swirl;
uniform mat3 u_shape_rotation;

vec3 frame_part(uint batch, uint index) {
    float at = float(batch) * u_frames_per_batch;
    uint left = min(uint(at), u_last_frame), right = min(left + 1u, u_last_frame);
    return mix(frames[5u * left + index].xyz, frames[5u * right + index].xyz, at - float(left));
}

void launch(uint rng, uint id, uint index, out vec3 place, out vec3 velocity) {
    vec2 angles = u_angles + u_angle_noise * vec2(draw_signed(rng, DRAW_ANGLES), draw_signed(rng, DRAW_ANGLES + 1u));
    vec2 alpha = sin_cos(angles.x / 360.0), beta = sin_cos(angles.y / 360.0);
    vec3 direction = vec3(alpha.x * beta.y, -alpha.y * beta.y, beta.x), outward;
    place = spot(shape_numbers(rng, id, index, u_release), outward) * u_shape_scale;
    if (u_launch != ANGLES) direction = u_shape_rotation * (u_launch == BURST ? direction_or(place, 1e-12, outward) : outward);
    place = u_shape_rotation * place;
    if (u_spread_depth != 0.0) {
        direction = tilt(direction, 1.0 - u_spread_depth * draw_unit(rng, DRAW_SPREAD), draw_unit(rng, DRAW_SPREAD + 1u));
    }
    velocity = direction * (u_speed.x + u_speed.y * draw_signed(rng, DRAW_SPEED)) * (u_launch == BURST ? length(place) : 1.0);
    velocity += direction_or(cross(u_shape_rotation[1], place), 1e-6, vec3(0.0)) * u_swirl;
    velocity += u_velocity + u_velocity_noise * draw_signed3(rng, DRAW_VELOCITY);
    if (u_launch == BURST) place = vec3(0.0);
}

void main() {
    if (gl_GlobalInvocationID.x >= pages[u_page].count) return;
    uint number = pages[u_page].first + gl_GlobalInvocationID.x, batch = number / u_release, carry;

    Particle p;
    p.id.x = uaddCarry(u_first_id.x, number, carry);
    p.id.y = u_first_id.y + carry;
    p.tint = u_tint;
    uint rng = rng_of(p.id);
    // `precise`, so that a death falls in the same sub-step as on the CPU.
    precise float life = u_life.x + u_life.y * draw_signed(rng, DRAW_LIFE);
    precise double birth = packDouble2x32(u_anchor) + roundEven((packDouble2x32(u_first_batch) + double(batch)) * packDouble2x32(u_interval));
    p.life = max(life, 0.0);
    p.death = birth + life_span(p.life);

    launch(rng, p.id.x, number - batch * u_release, p.position, p.velocity);
    mat3 rotation = mat3(frame_part(batch, 2u), frame_part(batch, 3u), frame_part(batch, 4u));
    p.position = frame_part(batch, 0u) + rotation * p.position;
    p.velocity = frame_part(batch, 1u) + rotation * p.velocity;

    double now = packDouble2x32(u_now);
    float age = max(float((now - birth) * 1.0e-9lf), 0.0);
#ifdef SPEED_BY_AGE
    p.velocity *= speed_factor(0.0);
#endif
    if (p.death <= now || move(p.position, p.velocity, age, float(p.death - now) * 1e-9, p.life)) return;
    uint claim = atomicAdd(pages[u_page].claimed, 1u), free = pages[u_page].free;
    particles[claim < free ? stack[free - 1u - claim] : pages[u_page].top + claim - free] = p;
}
