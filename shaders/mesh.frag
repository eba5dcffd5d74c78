#include "depth.glsl"
#include "paint.glsl"

centroid in vec4 v_color;
#ifdef TEXTURED
in vec2 v_uv;
#endif

out vec4 color;

void main() {
    color = v_color;
#ifdef TEXTURED
    color *= texture(u_texture, TEXEL(v_uv, 0.0));
#endif
#ifdef OCCLUDED
    if (clearance() < 0.0) discard;
#endif
#ifdef OUTLINE
    color = QUAD_OUTLINE;
#endif
}
