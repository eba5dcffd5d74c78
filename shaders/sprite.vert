// Tutorial B: one point for each particle, whose size falls with distance.

#include "view.glsl"
#include "vertex.glsl"

uniform vec2 u_guard;   // the picture's size over that of the larger viewport that points are drawn in

flat out vec4 v_color;
flat out vec4 v_detail; // the turn, the frame, the point's size

void main() {
    vec4 clip = u_view_projection * vec4(a_place.xyz, 1.0);
    float width = width_in_pixels(a_place.xyz, a_place.w, clip.w);
    vec2 turn = vec2(cos(a_detail.x), sin(a_detail.x));
    float growth = abs(turn.x) + abs(turn.y);

    gl_PointSize = max(width, 1.0) * growth;
    gl_Position = width > 0.0 ? vec4(clip.xy * u_guard, clip.zw) : NOWHERE;
    v_color = vec4(a_color.rgb, a_opacity * coverage(vec2(width)));
    v_detail = vec4(turn * growth, a_detail.y, gl_PointSize);
}
