// What an 8-bit picture would hold in the target's place, with nothing covered yet.

#include "display.glsl"

uniform ivec2 u_corner;     // of the target's viewport

out vec4 color;

void main() {
    color = vec4(as_bytes(encoded(texelFetch(u_backdrop, ivec2(gl_FragCoord.xy) + u_corner, 0).rgb)) / 255.0, 0.0);
}
