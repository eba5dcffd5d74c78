// Colour, size and angle from age and birth number. Twin: src/sim/appearance.rs.

#include "random.glsl"

uniform vec4 u_color_keys[16], u_size_keys[16];     // the share of the life, the ease, the value
uniform vec4 u_colors[16];
uniform vec4 u_palette[16];
uniform int u_color_count, u_size_count, u_palette_count;
uniform vec3 u_color_noise;
uniform float u_size_noise, u_fade;
uniform vec4 u_turning;         // rotation, its noise, spin, its noise
uniform vec3 u_flipbook;        // frames; frames a second, or -1 for once in a life; 1 to start at random

// The factors on t, t squared and t cubed, as in src/settings/curve.rs.
const vec3 EASES[5] = vec3[](vec3(1, 0, 0), vec3(0), vec3(0, 0, 1), vec3(3, -3, 1), vec3(0, 3, -2));

float between(vec4 from, vec4 to, float share) {
    float t = max(share - from.x, 0.0) / max(to.x - from.x, 1e-12);
    return share >= to.x ? 1.0 : dot(EASES[int(from.y)], vec3(t, t * t, t * t * t));
}

float size_of(uint rng, float share) {
    float size = u_size_keys[0].z;
    for (int i = 1; i < u_size_count; i++) size = mix(size, u_size_keys[i].z, between(u_size_keys[i - 1], u_size_keys[i], share));
    return size * max(1.0 + u_size_noise * draw_signed(rng, DRAW_SIZE), 0.0);
}

vec4 color_of(uint rng, float share, float time_left, vec3 tint) {
    vec4 color = u_colors[0];
    for (int i = 1; i < u_color_count; i++) color = mix(color, u_colors[i], between(u_color_keys[i - 1], u_color_keys[i], share));
    if (u_palette_count > 0) color *= u_palette[min(int(draw_unit(rng, DRAW_PALETTE) * float(u_palette_count)), u_palette_count - 1)];
    color.rgb = color.rgb * tint + u_color_noise * draw_signed3(rng, DRAW_COLOR);
    if (u_fade > 0.0) color.a *= min(time_left / u_fade, 1.0);
    return clamp(color, 0.0, 1.0);
}

float degrees_of(uint rng, float age) {
    float spin = u_turning.z + u_turning.w * draw_signed(rng, DRAW_SPIN);
    return u_turning.x + u_turning.y * draw_signed(rng, DRAW_ROTATION) + spin * age;
}

float frame_of(uint rng, float age, float share) {
    float frames = u_flipbook.x;
    float played = u_flipbook.y < 0.0 ? min(share * frames + 1e-3, frames - 1.0) : age * u_flipbook.y + 1e-3;
    return float(uint(floor(played) + floor(draw_unit(rng, DRAW_FRAME) * frames) * u_flipbook.z) % uint(frames));
}
