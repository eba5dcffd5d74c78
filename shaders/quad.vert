// Tutorial A: four corners for each particle, turned to the camera by the transposed modelview matrix.

#include "view.glsl"
#include "vertex.glsl"
#include "trim.glsl"

uniform mat3 u_billboard;

flat out vec4 v_color;
flat out float v_frame;
out vec2 v_uv;

void main() {
    float clip_w = (u_view_projection * vec4(a_place.xyz, 1.0)).w;
    float width = width_in_pixels(a_place.xyz, a_place.w, clip_w);
    // From -1 to 1, less the texture's clear margin.
    vec2 corner = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * reach(width).x;
    // A stretch makes it longer. It is at least a pixel each way, and `size` is half of that in world units.
    vec2 pixels = vec2(width, width + a_detail.z * u_focal / clip_w);
    vec2 size = max(pixels, 1.0) * (0.5 * clip_w / u_focal);
    // Spin the corner in its own plane, and then turn that plane to the camera.
    vec2 turn = vec2(cos(a_detail.x), sin(a_detail.x));
    vec3 offset = u_billboard * vec3(mat2(turn.x, turn.y, -turn.y, turn.x) * (corner * size), 0.0);

    gl_Position = width > 0.0 && clip_w > 0.0 ? u_view_projection * vec4(a_place.xyz + offset, 1.0) : NOWHERE;
    v_color = vec4(a_color.rgb * u_intensity, a_opacity * coverage(pixels));
    v_frame = a_detail.y;
    v_uv = vec2(0.5, -0.5) * corner + 0.5;
}
