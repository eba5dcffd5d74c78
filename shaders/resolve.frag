// Adds the splats' integer picture to the target, and empties it for the next time. Its layout is in splat.glsl.

#ifdef PRECISE
layout(std430, binding = 7) buffer Picture { uvec4 picture[]; };
#else
layout(std430, binding = 7) buffer Picture { uint picture[]; };
#endif

uniform ivec2 u_corner;
uniform ivec2 u_size;

out vec4 color;

void main() {
    ivec2 place = min(ivec2(gl_FragCoord.xy) - u_corner, u_size - 1);
    int pixel = place.y * u_size.x + place.x;
#ifdef PRECISE
    uvec4 sums = picture[pixel];
    if (sums != uvec4(0u)) picture[pixel] = uvec4(0u);
    color = vec4(max(min(vec3(sums.rgb) / 16777216.0, 1.0), vec3(uvec3(sums.a) >> uvec3(0, 1, 2) & 1u)), 0.0);
#else
    uint bytes = picture[pixel];
    if (bytes != 0u) picture[pixel] = 0u;
    color = unpackUnorm4x8(bytes);
#endif
}
