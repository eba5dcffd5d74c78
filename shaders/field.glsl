// Accelerations that depend on the place. Twin: src/sim/forces/fields.rs. The parts are packed in src/gpu/uniforms.rs.

#include "random.glsl"

layout(std430, binding = 3) readonly buffer Parts { vec4 parts[]; };

uniform vec3 u_constant_acceleration;    // gravity + drag * wind
uniform ivec4 u_ends;   // where the waves, the vortices, the attractors and the colliders end in `parts`

vec3 acceleration_at(vec3 place) {
    vec3 sum = u_constant_acceleration;
    for (int i = 0; i < u_ends.x; i += 2) {             // wave number, phase; amplitude
        sum += parts[i + 1].xyz * sin_cos(dot(parts[i].xyz, place) + parts[i].w).x;
    }
    for (int i = u_ends.x; i < u_ends.y; i += 3) {      // position, radius; axis; strength, pull, lift
        vec3 axis = parts[i + 1].xyz, amounts = parts[i + 2].xyz, away = place - parts[i].xyz;
        away -= axis * dot(away, axis);
        float square = dot(away, away), radius = parts[i].w;
        vec3 whirl = cross(axis, away) * amounts.x - away * amounts.y + axis * (amounts.z * sqrt(square));
        sum += whirl * (2.0 * radius / (square + radius * radius));
    }
    for (int i = u_ends.y; i < u_ends.z; i += 2) {      // position, radius; strength
        vec3 away = place - parts[i].xyz;
        float square = dot(away, away) + parts[i].w * parts[i].w;
        sum -= away * (parts[i + 1].x / (square * sqrt(square)));
    }
    return sum;
}
