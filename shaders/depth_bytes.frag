// Spreads each depth's 32 bits over a colour's four bytes, since OpenGL ES reads back nothing else.

uniform sampler2D u_depth;

out vec4 color;

void main() {
    uint bits = floatBitsToUint(texelFetch(u_depth, ivec2(gl_FragCoord.xy), 0).r);
    color = vec4((uvec4(bits) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
}
