// Lays a picture over the target, pixel for pixel. With LIGHT, a second one is added to it in the same pass.

#include "halo.glsl"

uniform sampler2D u_picture;
uniform ivec2 u_corner;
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

void main() {
    color = texelFetch(u_picture, ivec2(gl_FragCoord.xy) - u_corner, 0);
#ifdef LIGHT
    ivec2 texel = ivec2(gl_FragCoord.xy) - u_light_place.xy;
    ivec2 nearest = clamp(texel, ivec2(0), u_light_place.zw - 1);
    color += texelFetch(u_light, nearest, 0) * float(texel == nearest);
#endif
#ifdef BLOOM
    color.rgb += halo_at(gl_FragCoord.xy - vec2(u_corner));
#endif
#ifdef FILMIC
    color.rgb = filmic(color.rgb);
#endif
}
