#include "paint.glsl"

in vec4 v_color;
in vec2 v_uv;
flat in float v_frame;

out vec4 color;

void main() {
#ifdef OUTLINE
    color = QUAD_OUTLINE;
#else
    color = for_blending(v_color * texture(u_texture, TEXEL(v_uv, v_frame)));
#endif
}
