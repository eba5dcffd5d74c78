// Tutorial A: four corners for each particle, turned to the camera by the transposed modelview matrix.
// Twin: `polygon` in src/draw/quads.rs.

#include "view.glsl"
#include "vertex.glsl"
#include "material.glsl"
#include "trim.glsl"
#include "snap.glsl"

uniform float u_aspect;
uniform vec2 u_pivot;
uniform mat2 u_forward;     // turns the texture by quarters, so that its `forward` is at the top

void main() {
    float clip_w = (u_view_projection * vec4(a_place.xyz, 1.0)).w;
    // Half its width and half its height, in world units. It is drawn at least a pixel each way.
    float half_width = half_width_in_world(a_place.xyz, a_place.w, clip_w);
    vec2 halves = vec2(half_width, half_width / u_aspect + 0.5 * a_detail.z);
    float half_pixel = 0.5 * max(clip_w, 1e-9) / u_focal;
    vec2 pixels = halves / half_pixel, size = drawn_size(pixels) * half_pixel;
    // From -1 to 1, less the texture's clear margin.
    vec2 corner = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * reach(min(pixels.x, pixels.y)).x;
    // Spin the quad in its own plane, and then turn that plane to the camera.
    mat2x3 edges = billboard() * spin();
    vec3 middle = a_place.xyz - edges * (u_pivot * halves);
    vec4 clip = u_view_projection * vec4(middle + edges * (u_forward * corner * size), 1.0);
    vec4 centre = u_view_projection * vec4(middle, 1.0);
    clip.xy += steadying_shift(centre.xy / centre.w, drawn_size(pixels)) * clip.w;

    gl_Position = half_width > 0.0 ? snapped(clip, middle, edges[0] * size.x, edges[1] * size.y) : NOWHERE;
    v_uv = vec2(0.5, -0.5) * corner + 0.5;
    set_material(a_color.rgb, a_opacity * coverage(pixels), a_detail.y, age(), a_shares / WHOLE);
    set_fog(a_place.xyz);
    set_light(middle, edges * u_forward[0], edges * u_forward[1]);
}
