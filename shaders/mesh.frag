#include "paint.glsl"

in vec4 v_color;

out vec4 color;

void main() {
#ifdef OUTLINE
    color = QUAD_OUTLINE;
#else
    color = v_color;
#endif
}
