// A ribbon's corner, as src/draw/polygon.rs packs it. What depends on the picture's pixels is done here.

#include "view.glsl"
#include "material.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_right;
layout(location = 2) in vec3 a_up;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in vec4 a_color;
layout(location = 5) in vec3 a_detail;  // opacity, frame, how much is dissolved

uniform vec2 u_across;                  // 1 for the coordinate that runs across it

vec3 unit(vec3 vector) {
    return vector / max(length(vector), 1e-20);
}

void main() {
    vec2 side = vec2(2.0, -2.0) * (a_uv - 0.5);
    vec3 middle = a_position - a_right * side.x - a_up * side.y;
    vec4 clip = u_view_projection * vec4(middle, 1.0);
    vec2 halves = vec2(length(a_right), length(a_up));
    vec2 pixels = mix(2.0 * halves * u_focal / max(clip.w, 1e-9), vec2(1.0), equal(halves, vec2(0.0)));
    vec2 growth = max(1.0 / max(pixels, 1e-6), 1.0);
    vec2 widening = side * (growth - 1.0);

    gl_Position = u_view_projection * vec4(a_position + a_right * widening.x + a_up * widening.y, 1.0);
    // Weighted by the width, the two triangles of a tapering piece agree on where the middle is.
    vec2 weight = mix(vec2(1.0), max(halves * growth, 1e-12), equal(u_across, vec2(1.0)));
    v_ribbon = vec3(weight, dot(pixels, sign(halves)));
    v_uv = a_uv * weight;
    set_material(a_color.rgb, a_detail.x, a_detail.y, a_detail.z);
    // It gives only one of the two edges.
    vec3 eye = to_eye(middle);
    set_light(middle, unit(halves.x == 0.0 ? cross(a_up, eye) : a_right), unit(halves.y == 0.0 ? cross(eye, a_right) : a_up));
}
