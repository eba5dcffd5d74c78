// Lays a picture over the target, pixel for pixel. With LIGHT, a second one is added to it in the same pass.

uniform sampler2D u_picture;
uniform ivec2 u_corner;
#ifdef LIGHT
uniform sampler2D u_light;
uniform ivec4 u_light_place;    // left, bottom, width, height
#endif

out vec4 color;

void main() {
    color = texelFetch(u_picture, ivec2(gl_FragCoord.xy) - u_corner, 0);
#ifdef LIGHT
    ivec2 texel = ivec2(gl_FragCoord.xy) - u_light_place.xy;
    ivec2 nearest = clamp(texel, ivec2(0), u_light_place.zw - 1);
    color += texelFetch(u_light, nearest, 0) * float(texel == nearest);
#endif
}
