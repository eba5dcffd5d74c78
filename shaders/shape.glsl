// Turns three numbers in 0..1 into a place on a shape. Twins: src/sim/spawn/shape.rs and shape_table.rs.

#include "random.glsl"

const uint POINT = 0u, LINE = 1u, BOX = 2u, SPHERE = 3u, DISC = 4u, RING = 5u, CONE = 6u, OUTLINE = 7u, MASK = 8u;
const uint CYLINDER = 9u;
const vec3 UP = vec3(0.0, 1.0, 0.0);

struct Piece {
    vec3 start;
    float from;
    vec3 edge;
    float to;
};

layout(std430, binding = 4) readonly buffer Outline { Piece pieces[]; };

uniform uint u_kind, u_pieces;
uniform vec3 u_min, u_max;
uniform float u_radius, u_height;
uniform bool u_closed, u_surface, u_even;

vec3 on_sphere(float y, float turns) {
    vec2 around = sin_cos(turns) * sqrt(max((1.0 - y) * (1.0 + y), 0.0));
    return vec3(around.y, y, around.x);
}

vec3 tilt(vec3 axis, float cosine, float turns) {
    float side = axis.y > -0.123 ? -1.0 : 1.0;
    vec3 local = on_sphere(cosine * side, turns), mirror = axis - UP * side;
    return local - mirror * (dot(mirror, local) / (1.0 - axis.y * side));
}

float cube_root(float x) {
    return x > 0.0 ? pow(x, 1.0 / 3.0) : 0.0;
}

vec3 shape_numbers(uint rng, uint id, uint index, uint count) {
    const uvec3 STEPS = uvec3(0x9e3779b9u, 0x6a09e667u, 0xbb67ae85u);
    if (!u_even) return vec3(draw_unit(rng, DRAW_SHAPE), draw_unit(rng, DRAW_SHAPE + 1u), draw_unit(rng, DRAW_SHAPE + 2u));
    if (count == 1u) return vec3(fraction(id * STEPS.x), fraction(id * STEPS.y), fraction(id * STEPS.z));
    bool has_ends = u_kind == LINE || (u_kind == OUTLINE && !u_closed);
    bool is_loop = u_kind == OUTLINE || u_kind == RING || (u_kind == DISC && u_surface);
    // In double precision, since a driver's division may be off by enough to pick another piece.
    double first = has_ends ? double(index) / double(count - 1u) : (double(index) + (is_loop ? 0.0lf : 0.5lf)) / double(count);
    return vec3(float(first), fraction(index * STEPS.x), fraction(index * STEPS.y ^ 0x80000000u));
}

Piece pick(float share) {
    uint low = 0u, high = u_pieces - 1u;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (pieces[middle].to <= share) low = middle + 1u; else high = middle;
    }
    return pieces[low];
}

vec3 on_box(vec3 n, out vec3 outward) {
    vec3 extent = u_max - u_min, areas = abs(extent.yzx * extent.zxy);
    float left = n.x * (areas.x + areas.y + areas.z);
    vec3 axis = vec3(1.0, 0.0, 0.0), shares = vec3(0.0, n.yz);
    for (int i = 0; i < 2 && left >= dot(areas, axis); i++) {
        left -= dot(areas, axis);
        axis = axis.zxy;
        shares = shares.zxy;
    }
    bool is_far = left * 2.0 >= dot(areas, axis);
    outward = is_far == (dot(extent, axis) >= 0.0) ? axis : -axis;
    return u_min + extent * (shares + axis * float(is_far));
}

vec3 spot(vec3 n, out vec3 outward) {
    vec3 place, centre = vec3(0.0), extent = u_max - u_min;
    if (u_kind == POINT || u_kind == SPHERE) {
        outward = on_sphere(1.0 - 2.0 * n.x, n.y);
        return outward * (u_kind == POINT ? 0.0 : u_radius * (u_surface ? 1.0 : cube_root(n.z)));
    } else if (u_kind == DISC || u_kind == RING) {
        bool is_filled = u_kind == DISC && !u_surface;
        outward = on_sphere(0.0, is_filled ? n.y : n.x);
        return outward * (u_radius * (is_filled ? sqrt(n.x) : 1.0));
    } else if (u_kind == CYLINDER) {
        outward = on_sphere(0.0, n.y);
        return outward * (u_radius * (u_surface ? 1.0 : sqrt(n.z))) + UP * (u_height * n.x);
    } else if (u_kind == LINE) {
        outward = tilt(direction_or(extent, 1e-12, vec3(1.0, 0.0, 0.0)), 0.0, n.y);
        return u_min + extent * n.x;
    } else if (u_kind == BOX) {
        if (u_surface) return on_box(n, outward);
        place = u_min + extent * n;
        centre = (u_min + u_max) * 0.5;
    } else if (u_kind == CONE) {
        vec3 rim = on_sphere(0.0, n.y) * (u_radius * (u_surface ? 1.0 : sqrt(n.z))) + UP * u_height;
        place = rim * (u_surface ? sqrt(n.x) : cube_root(n.x));
    } else {
        Piece piece = pick(n.x);
        float along = min((n.x - piece.from) / max(piece.to - piece.from, 1e-12), 1.0);
        place = u_kind == MASK ? (piece.start + piece.edge * vec3(n.yz, 0.0)) * u_radius : piece.start + piece.edge * along;
    }
    outward = direction_or(place - centre, 1e-12, UP);
    return place;
}
