#include "paint.glsl"

flat in vec4 v_color;
flat in float v_frame;
in vec2 v_uv;

out vec4 color;

void main() {
#ifdef OUTLINE
    color = QUAD_OUTLINE;
#else
    color = for_blending(v_color * texture(u_texture, TEXEL(v_uv, v_frame)));
#endif
}
