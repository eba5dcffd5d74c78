// Tutorial B: one point for each particle, whose size falls with distance.

#include "view.glsl"
#include "vertex.glsl"
#include "material.glsl"
#include "trim.glsl"

uniform vec2 u_guard;   // the picture's size over that of the larger viewport that points are drawn in

// Rasterisers round a quad's corners to 1/256 pixel, but a point's centre and width. This moves a point by that much,
// so that it covers the same pixels. Where its height cannot match too, the edge nearer a pixel's centre wins.
void snap_like_a_quad(inout vec4 clip, inout float width) {
    vec2 centre = (clip.xy / clip.w * 0.5 + 0.5) * u_picture_size;
    vec2 low = floor((centre - 0.5 * width) * 256.0 + 0.5);
    vec2 high = floor((centre + 0.5 * width) * 256.0 + 0.5);
    float side = high.x - low.x;
    vec2 clearance = abs(fract(vec2(low.y, high.y) / 256.0) - 0.5);
    low.y = clearance.x < clearance.y ? low.y : high.y - side;
    clip.xy = ((low + floor(0.5 * side)) / (128.0 * u_picture_size) - 1.0) * clip.w;
    width = side / 256.0;
}

void main() {
    vec4 clip = u_view_projection * vec4(a_place.xyz, 1.0);
    float width = width_in_pixels(a_place.xyz, a_place.w, clip.w);
    vec2 turn = spin()[0];
    vec2 seen = reach(width);
    float growth = min((abs(turn.x) + abs(turn.y)) * seen.x, seen.y);
    vec2 size = drawn_size(vec2(width));
    float point = size.x * growth;
    clip.xy += steadying_shift(clip.xy / clip.w, size) * clip.w;
#ifndef DETAILED
    if (width < 16.0) snap_like_a_quad(clip, point);   // in a wider point, one row of pixels hardly shows
#endif

    gl_PointSize = point;
    gl_Position = width > 0.0 ? vec4(clip.xy * u_guard, clip.zw) : NOWHERE;
    v_point = vec3(turn * growth, point);
    set_material(a_color.rgb, a_opacity * coverage(vec2(width)), a_detail.y, age(), vec2(0.0));
    set_fog(a_place.xyz);
    set_light(a_place.xyz, billboard() * spin()[0], billboard() * spin()[1]);
}
