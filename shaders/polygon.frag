// The parts of a material that only polygons have. Each costs nothing unless its macro is defined.

#include "depth.glsl"
#include "light.glsl"
#include "paint.glsl"

uniform float u_frames, u_soft, u_intensity;
uniform vec2 u_across;

in vec4 v_color;
in vec2 v_uv;
flat in float v_frame;
#ifdef RIBBON
in vec3 v_ribbon;
#endif
#ifdef DISSOLVE
uniform sampler2D u_mask;
uniform float u_softness;
uniform vec4 u_edge;
in float v_dissolved;
#endif
#ifdef LIT
uniform FRAMES u_normal_map;
in vec3 v_light;
#endif

out vec4 color;

vec4 frame_of(FRAMES frames, vec2 uv) {
    vec4 texel = texture(frames, TEXEL(uv, floor(v_frame)));
#ifdef BLEND_FRAMES
    // Weighted by opacity, so that a clear pixel's colour does not show.
    vec4 next = texture(frames, TEXEL(uv, v_frame + 1.0 >= u_frames ? 0.0 : floor(v_frame) + 1.0));
    float share = fract(v_frame), opacity = mix(texel.a, next.a, share);
    texel = vec4(mix(texel.rgb, next.rgb, share * next.a / max(opacity, 1e-6)), opacity);
#endif
    return texel;
}

#ifdef LIT
vec3 normal_at(vec2 uv) {
#ifdef NORMAL_MAP
    vec3 normal = frame_of(u_normal_map, uv).rgb * 2.0 - 1.0;
#else
    vec2 slope = vec2(2.0, -2.0) * (uv - 0.5);
#ifdef RIBBON
    slope *= u_across;
#endif
    vec3 normal = vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
#endif
    return normal * inversesqrt(max(dot(normal, normal), 1e-6));
}
#endif

void main() {
    vec2 uv = v_uv;
    color = v_color;
#ifdef RIBBON
    uv /= v_ribbon.xy;
    color.a *= min(v_ribbon.z, 1.0);
#endif
    color *= frame_of(u_texture, uv);
#ifdef LIT
    color.rgb *= light_at(dot(normal_at(uv), v_light));
#endif
#ifdef DISSOLVE
    // In softnesses above where it is gone.
    float left = (texture(u_mask, uv).a - v_dissolved * (1.0 + u_softness)) / u_softness + 1.0;
    color.rgb = mix(color.rgb, u_edge.rgb * u_intensity, u_edge.a * clamp(2.0 - left, 0.0, min(v_dissolved * 20.0, 1.0)));
    color.a *= clamp(left, 0.0, 1.0);
#endif
#ifdef SOFT
    color.a *= clamp(clearance() / u_soft, 0.0, 1.0);
#endif
    color = for_blending(color);
#ifdef OUTLINE
    color = QUAD_OUTLINE;
#endif
}
