// Changes a picture by the map that particles which subtract or distort have been added up in.
// src/render/target/backdrop.rs has the method.

#include "depth.glsl"

uniform sampler2D u_copy;   // of the target, in its own pixels
uniform sampler2D u_map;    // its corner is the viewport's
uniform ivec2 u_corner;     // of the viewport
uniform ivec4 u_window;     // left, bottom, right, top
#ifdef UNDER_LAYER
uniform sampler2D u_layer;
#endif

out vec4 color;

ivec2 pixel;
vec4 own, map;

#ifdef DEPTH
bool is_in_front(ivec2 other) {
    other = clamp(other, u_window.xy, u_window.zw - 1);
    return view_z(texelFetch(u_depth, other - u_depth_corner, 0).r) > map.z / map.w;
}
#endif

// What a distortion may show of another pixel. A solid that is in front of it is no part of its backdrop.
vec4 seen_at(ivec2 other) {
    other = clamp(other, u_window.xy, u_window.zw - 1);
#ifdef DEPTH
    // A smooth edge lends its colour to pixels beside those that have its depth.
    for (int corner = 0; corner < 4; corner++) {
        if (is_in_front(other + ivec2(corner & 1, corner >> 1) * 2 - 1)) return own;
    }
    if (is_in_front(other)) return own;
#endif
    return texelFetch(u_copy, other, 0);
}

vec4 distorted() {
    ivec2 first = pixel + ivec2(floor(map.xy));
    vec2 share = fract(map.xy);
    vec4 lower = mix(seen_at(first), seen_at(first + ivec2(1, 0)), share.x);
    vec4 upper = mix(seen_at(first + ivec2(0, 1)), seen_at(first + ivec2(1, 1)), share.x);
    return mix(lower, upper, share.y);
}

vec4 subtracted() {
    vec3 taken = map.rgb;
#ifdef UNDER_LAYER
    // The layer gives what light it has. The rest is taken from here, and is seen through the layer.
    vec4 layer = texelFetch(u_layer, pixel - u_corner, 0);
    taken = max(taken - layer.rgb, 0.0) / max(1.0 - layer.a, 1e-3);
#endif
#ifdef IN_LAYER
    float coverage = own.a;
#else
    // In a transparent picture, darkness can only be black that covers.
    float coverage = mix(own.a, 1.0, min(dot(max(taken - own.rgb, 0.0), vec3(0.2126, 0.7152, 0.0722)), 1.0));
#endif
    return vec4(max(own.rgb - taken, 0.0), coverage);
}

void main() {
    pixel = ivec2(gl_FragCoord.xy);
    // Some drivers' scissor lets through samples of the pixels beside the window.
    if (clamp(pixel, u_window.xy, u_window.zw - 1) != pixel) discard;
    own = texelFetch(u_copy, pixel, 0);
    map = texelFetch(u_map, pixel - u_corner, 0);
#if defined(AS_MAP)
    // No shift is 128, and so the most is 127 from there.
    color = clamp(own + vec4(map.xy * (127.0 / 255.0), 0.0, 0.0), 0.0, 1.0);
#elif defined(DISTORT)
    if (map.xy == vec2(0.0)) discard;
    color = distorted();
#else
    if (map.rgb == vec3(0.0)) discard;
    color = subtracted();
#endif
}
