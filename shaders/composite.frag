// Lays a picture over the target, pixel for pixel.

uniform sampler2D u_picture;
uniform ivec2 u_corner;

out vec4 color;

void main() {
    color = texelFetch(u_picture, ivec2(gl_FragCoord.xy) - u_corner, 0);
}
