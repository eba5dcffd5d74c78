// Mends the smooth edges of solids, once particles have been drawn. src/render/target/solids.rs says why.

uniform sampler2D u_coverage;   // its alpha is the solids' share of each pixel
uniform sampler2D u_before;     // the target before the particles
uniform sampler2D u_after;
uniform ivec2 u_corner;         // of the viewport
uniform ivec4 u_bounds;         // of all three pictures: left, bottom, right, top

out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - u_corner;
    float share = texelFetch(u_coverage, pixel, 0).a;
    if (abs(share - 0.5) > 0.4) discard;
    // What the particles did nearby, on the solids and beside them.
    vec4 on = vec4(0.0), beside = vec4(0.0), own = vec4(0.0);
    color = vec4(0.0);
    vec2 weights = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 near = clamp(pixel + ivec2(i % 3, i / 3) - 1, u_bounds.xy, u_bounds.zw - 1);
        vec4 after = texelFetch(u_after, near, 0), change = after - texelFetch(u_before, near, 0);
        // A pixel with three of its four samples on a side stands for it only if none has all four, as on a thin wing.
        float covered = texelFetch(u_coverage, near, 0).a;
        vec2 sides = vec2(covered, 1.0 - covered), weight = step(0.9, sides) + 1e-3 * step(0.7, sides);
        on += weight.x * change;
        beside += weight.y * change;
        weights += weight;
        own = i == 4 ? change : own;
        color = i == 4 ? after : color;
    }
    if (weights.x * weights.y == 0.0) discard;
    on /= weights.x;
    beside /= weights.y;
    // The two sides differ only by what is behind the solids, so no more than that can be wrong.
    vec4 limit = abs(on - beside);
    color += clamp(mix(beside, on, share) - own, -limit, limit);
}
