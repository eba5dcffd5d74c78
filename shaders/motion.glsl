// One particle's motion through a sub-step. Twins: src/sim/motion/analytic.rs and integrator.rs.

#include "curve.glsl"
#include "field.glsl"

uniform float u_drag;
uniform float u_max_speed;  // negative if there is no limit

struct Segment {
    vec3 position;
    vec3 velocity;
    vec3 acceleration;
};

// The share of the velocity that drag takes, and the coefficients E1 and E2.
vec3 analytic_step(float time) {
    float z = u_drag * time;
    if (z >= 0.5) {
        float loss = 1.0 - exp(-z);
        return vec3(loss, loss / u_drag, (time - loss / u_drag) / u_drag);
    }
    float tail = 1.0 / 720.0 - z * (1.0 / 5040.0 - z * (1.0 / 40320.0 - z / 362880.0));
    float second = 0.5 - z * (1.0 / 6.0 - z * (1.0 / 24.0 - z * (1.0 / 120.0 - z * tail)));
    float first = 1.0 - z * second;
    return vec3(z * first, time * first, time * time * second);
}

Segment after(Segment segment, float time) {
    vec3 d = analytic_step(time);
    segment.position += segment.velocity * d.y + segment.acceleration * d.z;
    segment.velocity += segment.acceleration * d.y - segment.velocity * d.x;
    return segment;
}

vec3 within_limit(vec3 velocity) {
    return velocity * min(u_max_speed / max(length(velocity), 1e-20), 1.0);
}

#ifdef COLLIDERS
#include "collide.glsl"
#endif

#ifdef SPEED_BY_AGE
uniform vec4 u_speed_keys[16];
uniform int u_speed_count;

// Twin: src/sim/forces/radial.rs.
float speed_factor(float share) {
    float factor = u_speed_keys[0].z;
    for (int i = 1; i < u_speed_count; i++) factor = mix(factor, u_speed_keys[i].z, between(u_speed_keys[i - 1], u_speed_keys[i], share));
    return max(factor, 1e-3);
}
#endif

// `left` of its `life` remains at the end of the step. Returns whether a collider killed it.
bool move(inout vec3 position, inout vec3 velocity, float time, float left, float life) {
    Segment segment = Segment(position, velocity, u_constant_acceleration);
#ifdef FIELDS
    if (u_max_speed >= 0.0) segment.velocity = within_limit(segment.velocity);
    segment.acceleration = acceleration_at(segment.position + segment.velocity * 0.5 * time);
#ifdef SPEED_BY_AGE
    float first = speed_factor(1.0 - (left + time) / life), last = speed_factor(1.0 - left / life);
    vec3 gain = segment.velocity * (1.0 - analytic_step(time).x) * (last / first - 1.0) / max(analytic_step(time).y, 1e-7);
    segment.acceleration = segment.acceleration * last + gain;
#endif
    if (u_max_speed >= 0.0) {
        vec3 d = analytic_step(time), end = segment.velocity * (1.0 - d.x) + segment.acceleration * d.y;
        segment.acceleration -= (end - within_limit(end)) / max(d.y, 1e-6);
    }
#endif
#ifdef COLLIDERS
    bool is_killed = trace(segment, time);
#else
    bool is_killed = false;
    segment = after(segment, time);
#endif
    position = segment.position;
    // Drag never takes the last of it, so that a streak keeps its heading.
    if (dot(segment.velocity, segment.velocity) > 1e-24 || dot(velocity, velocity) > 1e-12) velocity = segment.velocity;
    return is_killed;
}
