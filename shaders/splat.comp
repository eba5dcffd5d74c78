// Splats particles that the CPU has packed.

#include "packed.glsl"
#include "splat.glsl"

layout(local_size_x = 256) in;

layout(std430, binding = 0) readonly buffer Vertices { Vertex vertices[]; };

uniform uint u_count;

void main() {
    if (gl_GlobalInvocationID.x >= u_count) return;
    Vertex v = vertices[gl_GlobalInvocationID.x];
    vec3 position = vec3(v.x, v.y, v.z);
    vec4 clip = u_view_projection * vec4(position, 1.0);
    vec3 rgb = unpack_color(v.color);
#ifdef DETAILED
    vec3 detail = vec3(v.angle, v.frame, 0.0);
#else
    vec3 detail = vec3(0.0);
#endif
    splat(clip, width_in_pixels(position, v.size, clip.w), vec4(rgb, v.opacity), detail);
}
