#include "halo.glsl"

out vec4 color;

void main() {
    color = vec4(halo_at(gl_FragCoord.xy), 1.0);
}
