// One point for each tile of pixels, if the edge of a solid runs through it. Few do, and the rest then cost little.

uniform sampler2D u_coverage;   // its alpha is the solids' share of each pixel
uniform ivec4 u_bounds;         // of the tiles, in the viewport: left, bottom, right, top
uniform int u_tile_side, u_columns;
uniform vec2 u_to_clip;         // from pixels off the viewport's middle
uniform vec2 u_middle;

void main() {
    ivec2 corner = u_bounds.xy + u_tile_side * ivec2(gl_VertexID % u_columns, gl_VertexID / u_columns);
    vec2 texel = 1.0 / vec2(textureSize(u_coverage, 0));
    bool has_edge = false;
    for (int y = 1; y < u_tile_side; y += 2) {
        for (int x = 1; x < u_tile_side; x += 2) {
            // The mean of four pixels.
            has_edge = abs(textureLod(u_coverage, vec2(corner + ivec2(x, y)) * texel, 0.0).a - 0.5) < 0.47 || has_edge;
        }
    }
    // A point whose middle leaves the viewport may be dropped.
    vec2 middle = vec2(min(corner + u_tile_side / 2, u_bounds.zw - 1));
    gl_Position = vec4((middle - u_middle) * u_to_clip, has_edge ? 0.0 : 2.0, 1.0);
    gl_PointSize = float(u_tile_side);
}
