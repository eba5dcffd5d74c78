#include "paint.glsl"

in vec4 v_color;
in vec2 v_uv;
flat in float v_frame;
#ifdef RIBBON
in vec3 v_ribbon;
#endif

out vec4 color;

void main() {
    vec2 uv = v_uv;
    color = v_color;
#ifdef RIBBON
    uv /= v_ribbon.xy;
    color.a *= min(v_ribbon.z, 1.0);
#endif
    color *= texture(u_texture, TEXEL(uv, v_frame));
    color = for_blending(color);
#ifdef OUTLINE
    color = QUAD_OUTLINE;
#endif
}
