// A solid for each particle or object. Twin: src/render/fixed.rs.

#include "light.glsl"
#include "vertex.glsl"

layout(location = 4) in vec3 a_corner;
layout(location = 5) in vec3 a_normal;
layout(location = 6) in vec3 a_paint;

uniform mat4 u_view_projection;
uniform bool u_is_two_sided;

out vec4 v_color;

vec3 oriented(vec3 v, vec3 c, vec3 s) {
    v.yz = mat2(c.x, s.x, -s.x, c.x) * v.yz;
    v.xy = mat2(c.z, s.z, -s.z, c.z) * v.xy;
    v.zx = mat2(c.y, s.y, -s.y, c.y) * v.zx;
    return v;
}

void main() {
    vec3 c = cos(a_detail), s = sin(a_detail);
    float cosine = dot(oriented(a_normal, c, s), u_light);
    vec3 light = light_at(u_is_two_sided ? abs(cosine) : cosine);
    gl_Position = u_view_projection * vec4(a_place.xyz + oriented(a_corner, c, s) * a_place.w, 1.0);
    v_color = vec4(a_color.rgb * a_paint * light, a_opacity);
}
