// With SNAP, a quad is moved so that its lower left corner lies between pixels.

#include "view.glsl"

// `right` and `up` reach from the quad's `middle` to its edges.
vec4 snapped(vec4 corner, vec3 middle, vec3 right, vec3 up) {
#ifdef SNAP
    vec4 clip = u_view_projection * vec4(middle, 1.0);
    vec2 reach = abs((u_view_projection * vec4(right, 0.0)).xy) + abs((u_view_projection * vec4(up, 0.0)).xy);
    vec2 lowest = ((clip.xy - reach) / clip.w * 0.5 + 0.5) * u_picture_size;
    if (clip.w > 0.0) corner.xy += (floor(lowest + 0.501) - lowest) * 2.0 / u_picture_size * corner.w;
#endif
    return corner;
}
