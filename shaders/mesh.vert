// A solid for each particle or object. Twin: src/render/fixed.rs.

#include "vertex.glsl"
#include "material.glsl"

layout(location = 4) in vec3 a_corner;
layout(location = 5) in vec3 a_normal;
layout(location = 6) in vec3 a_paint;
layout(location = 7) in vec3 a_outward;     // 0 if both sides of the triangle show
layout(location = 8) in vec2 a_uv;

uniform mat4 u_view_projection;
uniform bool u_is_two_sided;

vec3 oriented(vec3 v, vec3 c, vec3 s) {
    v.yz = mat2(c.x, s.x, -s.x, c.x) * v.yz;
    v.xy = mat2(c.z, s.z, -s.z, c.z) * v.xy;
    v.zx = mat2(c.y, s.y, -s.y, c.y) * v.zx;
    return v;
}

// A normal is scaled by the cofactors of what scales its surface.
vec3 scaled_normal(vec3 normal) {
#ifdef SURFACE
    normal *= a_right.yzx * a_right.zxy;
    normal /= max(length(normal), 1e-20);
#endif
    return normal;
}

void main() {
    vec3 c = cos(a_detail), s = sin(a_detail);
    vec3 place = a_place.xyz + oriented(a_corner * a_right, c, s) * a_place.w;
    vec3 normal = oriented(scaled_normal(a_normal), c, s), outward = oriented(scaled_normal(a_outward), c, s);
    // The side that is lit is the outside, or of an open surface the one that is seen.
    float cosine = dot(normal, u_light) * (dot(normal, a_outward == vec3(0.0) ? to_eye(place) : outward) < 0.0 ? -1.0 : 1.0);

    gl_Position = u_view_projection * vec4(place, 1.0);
    v_uv = a_uv;
    set_material(a_color.rgb * a_paint * light_at(u_is_two_sided ? abs(cosine) : cosine), a_opacity, a_up.x, age(), a_shares / WHOLE);
    set_fog(place);
#ifdef TRANSLUCENT
    if (dot(outward, to_eye(place)) < 0.0) v_color.a = 0.0;
#endif
    v_opacity = v_color.a;
#ifdef DISTORT
    v_normal = (normal * u_billboard).xy * (dot(normal, to_eye(place)) < 0.0 ? -1.0 : 1.0);
#endif
}
