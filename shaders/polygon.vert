// A corner that the CPU has placed, as src/draw/polygon.rs packs it. What depends on the picture's pixels is done here.

#include "light.glsl"
#include "view.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_right;
layout(location = 2) in vec3 a_up;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in vec4 a_color;
layout(location = 5) in vec3 a_detail;  // opacity, frame, how much is dissolved

uniform float u_intensity;
uniform vec2 u_size;                    // the picture's, in pixels
uniform bool u_snap;
uniform vec2 u_across;                  // 1 for the coordinate that runs across a ribbon

out vec4 v_color;
out vec2 v_uv;
flat out float v_frame;
#ifdef RIBBON
out vec3 v_ribbon;                      // what the coordinates were multiplied by; its width in pixels
#endif
#ifdef DISSOLVE
out float v_dissolved;
#endif
#ifdef LIT
out vec3 v_light;                       // towards it, along the texture's right, its top and its normal

// A ribbon gives only one of the two edges.
vec3 light_on_quad(vec3 eye) {
    vec3 right = a_right == vec3(0.0) ? cross(a_up, eye) : a_right, up = a_up == vec3(0.0) ? cross(eye, a_right) : a_up;
    right /= max(length(right), 1e-20);
    up /= max(length(up), 1e-20);
    vec3 normal = cross(right, up);
    return u_light * mat3(right, up, dot(normal, eye) < 0.0 ? -normal : normal);
}
#endif

// How far a quad must move, in clip space over w, for its lower left corner to lie between pixels.
vec2 snap(vec4 middle, vec3 right, vec3 up) {
    vec2 reach = abs((u_view_projection * vec4(right, 0.0)).xy) + abs((u_view_projection * vec4(up, 0.0)).xy);
    vec2 corner = ((middle.xy - reach) / middle.w * 0.5 + 0.5) * u_size;
    return (floor(corner + 0.501) - corner) * 2.0 / u_size;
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
    if (u_snap && clip.w > 0.0) gl_Position.xy += snap(clip, a_right * growth.x, a_up * growth.y) * gl_Position.w;
#ifdef RIBBON
    // Weighted by the width, the two triangles of a tapering piece agree on where the middle is.
    v_ribbon = vec3(mix(vec2(1.0), max(halves * growth, 1e-12), equal(u_across, vec2(1.0))), dot(pixels * sign(halves), u_across));
    v_color = vec4(a_color.rgb * u_intensity, a_detail.x);
    v_uv = a_uv * v_ribbon.xy;
#else
    v_color = vec4(a_color.rgb * u_intensity, a_detail.x * coverage(pixels));
    v_uv = a_uv;
#endif
    v_frame = a_detail.y;
#ifdef DISSOLVE
    v_dissolved = a_detail.z;
#endif
#ifdef LIT
    v_light = light_on_quad(to_eye(middle));
#endif
}
