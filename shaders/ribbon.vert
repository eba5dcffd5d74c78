// Four corners for each joint and the next. Twin: src/draw/ribbon/joint.rs, which packs the joints.

#include "view.glsl"
#include "material.glsl"

// The older joint is first.
layout(location = 0) in vec4 a_place;       // position, size
layout(location = 1) in vec4 a_across;      // to the texture's upper edge; the coordinate along the strip
layout(location = 2) in vec4 a_color;       // red, green, blue; two flags
layout(location = 3) in vec4 a_shares;      // where the piece's two edges are, its opacity, and how much is dissolved
layout(location = 4) in vec4 a_next_place;
layout(location = 5) in vec4 a_next_across;
layout(location = 6) in vec4 a_next_color;
layout(location = 7) in vec4 a_next_shares;
layout(location = 8) in float a_frame;
layout(location = 9) in vec2 a_life;        // its age, and its share of the intensity
layout(location = 10) in vec2 a_next_life;

uniform vec2 u_forward;     // the direction in the texture that runs from old to new
uniform bool u_is_even;     // or else each triangle is interpolated by itself, as in the fixed pipeline

const int IN_FAN = 1, ENDS_STRIP = 2;
// A fan's point counts for so many times less than its other corners.
const float FAN_DEPTH = 256.0;

vec3 unit(vec3 vector) {
    return vector / max(length(vector), 1e-20);
}

void main() {
    bool is_next = (gl_VertexID & 1) == 1;
    vec4 place = is_next ? a_next_place : a_place, across = is_next ? a_next_across : a_across;
    vec4 shares = is_next ? a_next_shares : a_shares;
    vec2 life = is_next ? a_next_life : a_life;
    ivec2 flags = ivec2(vec2(a_color.a, a_next_color.a) * 3.0 + 0.5);
    // From -1 on the lower edge to 1 on the upper.
    float side = (2.0 * (gl_VertexID < 2 ? shares.x : shares.y) - WHOLE) / WHOLE;

    // It is drawn at least a pixel wide.
    float half_pixel = 0.5 * max((u_view_projection * vec4(place.xyz, 1.0)).w, 1e-9) / u_focal;
    float size = max(place.w, half_pixel);
    vec3 up = unit(across.xyz), reach = across.xyz + up * (size - place.w);
    vec4 clip = u_view_projection * vec4(place.xyz + reach * side, 1.0);

    // Weighted by the width, the two triangles of a tapering piece agree on where the middle is.
    float weight = u_is_even ? size : 1.0;
    if (u_is_even && (flags.x & flags.y & IN_FAN) != 0) {
        // The pieces inside a bend meet in a point, to which each brings its own colour and coordinate. With the point
        // as if far away, those are constant along each line from it, and so leave no seams. The weight undoes that for
        // the coordinate across.
        float depth = side == 0.0 ? 1.0 : FAN_DEPTH;
        vec3 point = place.xyz + reach * ((shares.x + shares.y - WHOLE) * 2.0 / WHOLE);
        weight = (u_view_projection * vec4(point, 1.0)).w * depth;
        clip *= depth;
    }
    gl_Position = (flags.x & ENDS_STRIP) == 0 ? clip : NOWHERE;

    vec2 sideways = vec2(-u_forward.y, u_forward.x);
    v_ribbon = vec3(abs(u_forward) + abs(sideways) * weight, place.w / half_pixel);
    v_uv = (0.5 + vec2(1.0, -1.0) * (u_forward * (across.w - 0.5) + sideways * (0.5 * side))) * v_ribbon.xy;
    set_material(is_next ? a_next_color.rgb : a_color.rgb, shares.z / WHOLE, a_frame, life.x, vec2(shares.w / WHOLE, life.y));
    set_fog(place.xyz);
    vec3 ahead = unit(cross(up, to_eye(place.xyz)));
    set_light(place.xyz, ahead * u_forward.x - up * u_forward.y, ahead * u_forward.y + up * u_forward.x);
}
