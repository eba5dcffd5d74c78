// Colour, size and angle from age and birth number. Twin: src/sim/appearance.rs.

#include "random.glsl"

uniform vec4 u_keys[16];        // for each key: the colour's share of the life, the size's share, the size
uniform vec4 u_colors[16];
uniform vec4 u_palette[16];
uniform int u_color_count, u_size_count, u_palette_count;
uniform vec3 u_color_noise;
uniform float u_size_noise, u_fade;
uniform vec4 u_turning;         // rotation, its noise, spin, its noise
uniform vec3 u_flipbook;        // frames; frames a second, or -1 for once in a life; 1 to start at random

float between(float from, float to, float share) {
    return share >= to ? 1.0 : max(share - from, 0.0) / max(to - from, 1e-12);
}

float size_of(uint rng, float share) {
    float size = u_keys[0].z;
    for (int i = 1; i < u_size_count; i++) size = mix(size, u_keys[i].z, between(u_keys[i - 1].y, u_keys[i].y, share));
    return size * max(1.0 + u_size_noise * draw_signed(rng, DRAW_SIZE), 0.0);
}

vec4 color_of(uint rng, float share, float time_left, vec3 tint) {
    vec4 color = u_colors[0];
    for (int i = 1; i < u_color_count; i++) color = mix(color, u_colors[i], between(u_keys[i - 1].x, u_keys[i].x, share));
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
