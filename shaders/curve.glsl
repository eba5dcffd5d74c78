// Curves over the life. A key is its share of the life, its ease and its value. Twin: src/settings/curve.rs.

// The factors on t, t squared and t cubed.
const vec3 EASES[5] = vec3[](vec3(1, 0, 0), vec3(0), vec3(0, 0, 1), vec3(3, -3, 1), vec3(0, 3, -2));

// How much of the way from one key's value to the next it has gone.
float between(vec4 from, vec4 to, float share) {
    float t = max(share - from.x, 0.0) / max(to.x - from.x, 1e-12);
    return share >= to.x ? 1.0 : dot(EASES[int(from.y)], vec3(t, t * t, t * t * t));
}

// The area under the curve between two keys, as far as `share`.
float area_between(vec4 from, vec4 to, float share) {
    float span = to.x - from.x, t = clamp((share - from.x) / max(span, 1e-12), 0.0, 1.0);
    return span * t * (from.z + (to.z - from.z) * dot(EASES[int(from.y)], vec3(t / 2.0, t * t / 3.0, t * t * t / 4.0)));
}
