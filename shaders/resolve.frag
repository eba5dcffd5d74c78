// Adds the splats' integer picture to the target. Its layout is in splat.glsl.
// It only reads, since a multisampled target may shade a pixel more than once.

#ifdef PRECISE
layout(std430, binding = 7) readonly buffer Picture { uvec4 picture[]; };
#else
layout(std430, binding = 7) readonly buffer Picture { uint picture[]; };
#endif

uniform ivec2 u_corner;
uniform ivec2 u_size;

out vec4 color;

void main() {
    ivec2 place = min(ivec2(gl_FragCoord.xy) - u_corner, u_size - 1);
    int pixel = place.y * u_size.x + place.x;
#ifdef PRECISE
    uvec4 sums = picture[pixel];
    color = vec4(max(min(vec3(sums.rgb) / 16777216.0, 1.0), vec3(uvec3(sums.a) >> uvec3(0, 1, 2) & 1u)), 0.0);
#else
    color = unpackUnorm4x8(picture[pixel]);
#endif
}
