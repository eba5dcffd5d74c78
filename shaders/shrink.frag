// The mean of the light above a threshold, in each square of a larger picture.

uniform sampler2D u_picture;
uniform ivec4 u_bounds;     // of its light: left, bottom, right, top
uniform int u_shrinkage;
uniform float u_threshold;

out vec4 color;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * u_shrinkage, end = min(first + u_shrinkage, u_bounds.zw);
    first = max(first, u_bounds.xy);
    vec3 sum = vec3(0.0);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            vec3 light = texelFetch(u_picture, ivec2(x, y), 0).rgb;
            sum += light * max(1.0 - u_threshold / max(max(light.r, light.g), max(light.b, 1e-6)), 0.0);
        }
    }
    color = vec4(sum / float(u_shrinkage * u_shrinkage), 1.0);
}
