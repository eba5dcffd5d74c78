// Lays a premultiplied layer over the target, pixel for pixel. The layer is the sum of a PICTURE, the splats' LIGHT and
// the BLOOM. With a BACKDROP, the blending is done here, in display values.

#include "display.glsl"
#include "halo.glsl"

uniform sampler2D u_picture;
uniform ivec2 u_corner;         // of the viewport
#ifdef BOUNDED
uniform ivec4 u_window;         // left, bottom, right, top
#endif
#ifdef LIGHT
uniform sampler2D u_light;
uniform ivec4 u_light_place;    // left, bottom, width, height
#endif

out vec4 color;

// A tenth of what is above 1 spills into all channels, as on film. Then each bends away from 1, from the knee on.
vec3 filmic(vec3 light) {
    const float KNEE = 0.7;
    light += 0.1 * max(max(max(light.r, light.g), light.b) - 1.0, 0.0);
    vec3 excess = max(light - KNEE, 0.0);
    return min(light, KNEE) + (1.0 - KNEE) * excess / (excess + (1.0 - KNEE));
}

#ifdef BACKDROP
uniform sampler2D u_stand_in;
uniform int u_step;             // see `Step` in src/render/target/composite.rs

vec4 over_backdrop(vec4 layer) {
    vec4 backdrop = texelFetch(u_backdrop, ivec2(gl_FragCoord.xy), 0);
    vec4 under = vec4(encoded(backdrop.rgb), 0.0);
    bool is_untouched = layer == vec4(0.0);
#ifdef STAND_IN
    vec4 drawn = texelFetch(u_stand_in, ivec2(gl_FragCoord.xy) - u_corner, 0);
    vec3 before = as_bytes(under.rgb), after = as_bytes(drawn.rgb);
    is_untouched = is_untouched && after == before && drawn.a == 0.0;
    // What the 8 bits could not hold of the backdrop is dimmed as the rest of it was.
    vec3 transmitted = min(max(after, 1e-3) / max(before, 1e-3), 1.0 - drawn.a);
    under = vec4(drawn.rgb + (under.rgb - before / 255.0) * transmitted, drawn.a);
#endif
    if (is_untouched) discard;
    vec4 sum = layer + (1.0 - layer.a) * under;
    vec3 light = decoded(sum.rgb);
    if (u_step == 0) return vec4(light, mix(backdrop.a, 1.0, sum.a));
    vec3 kept = min(max(light, 1e-9) / max(backdrop.rgb, 1e-9), 1.0 - sum.a);
    return u_step == 1 ? vec4(kept, sum.a) : vec4(light - kept * backdrop.rgb, 1.0);
}
#endif

void main() {
#ifdef BOUNDED
    if (clamp(gl_FragCoord.xy, vec2(u_window.xy), vec2(u_window.zw)) != gl_FragCoord.xy) discard;
#endif
    color = vec4(0.0);
#ifdef PICTURE
    color = texelFetch(u_picture, ivec2(gl_FragCoord.xy) - u_corner, 0);
#endif
#ifdef LIGHT
    ivec2 texel = ivec2(gl_FragCoord.xy) - u_light_place.xy;
    ivec2 nearest = clamp(texel, ivec2(0), u_light_place.zw - 1);
    color += texelFetch(u_light, nearest, 0) * float(texel == nearest);
#endif
#ifdef BLOOM
    vec3 halo = halo_at(gl_FragCoord.xy - vec2(u_corner));
#ifdef CLIPPED
    // More light on what is bright already would only clip, and take its detail and its hue.
    float room = 1.0 - min(max(max(color.r, color.g), color.b), 1.0);
    color.rgb = max(color.rgb + halo * room, halo);
#else
    color.rgb += halo;
#endif
#endif
#ifdef FILMIC
    color.rgb = filmic(color.rgb);
#endif
#ifdef BACKDROP
    color = over_backdrop(color);
#endif
}
