// Colour, size and angle from age and birth number. Twin: src/sim/appearance.rs.

#include "curve.glsl"
#include "random.glsl"

uniform vec4 u_color_keys[16], u_size_keys[16], u_spin_keys[16];
uniform vec4 u_colors[16];
uniform vec4 u_palette[16];
uniform int u_color_count, u_size_count, u_spin_count, u_palette_count;
uniform vec3 u_color_noise, u_color_end_noise;  // those at the end are negative if they are off
uniform float u_size_noise, u_size_end_noise, u_fade;
uniform vec2 u_flicker;         // its depth and its rate
uniform vec4 u_turning;         // rotation, its noise, spin, its noise
uniform vec3 u_flipbook;        // frames; frames a second, or -1 for once in a life; 1 to start at random

float size_of(uint rng, float share) {
    float size = u_size_keys[0].z;
    for (int i = 1; i < u_size_count; i++) size = mix(size, u_size_keys[i].z, between(u_size_keys[i - 1], u_size_keys[i], share));
    float noise = u_size_noise * draw_signed(rng, DRAW_SIZE);
    if (u_size_end_noise >= 0.0) noise = mix(noise, u_size_end_noise * draw_signed(rng, DRAW_SIZE_END), share);
    return size * max(1.0 + noise, 0.0);
}

float flicker(uint rng, float beats) {
    beats += draw_unit(rng, DRAW_FLICKER);
    uvec2 draws = DRAW_FLICKER + 1u + (uint(min(beats, 1e9)) + uvec2(0, 1)) % 65536u;
    return mix(draw_unit(rng, draws.x), draw_unit(rng, draws.y), smoothstep(0.0, 1.0, fract(beats)));
}

vec4 color_of(uint rng, float share, float age, float life, vec3 tint) {
    vec4 color = u_colors[0];
    for (int i = 1; i < u_color_count; i++) color = mix(color, u_colors[i], between(u_color_keys[i - 1], u_color_keys[i], share));
    if (u_palette_count > 0) color *= u_palette[min(int(draw_unit(rng, DRAW_PALETTE) * float(u_palette_count)), u_palette_count - 1)];
    vec3 noise = u_color_noise * draw_signed3(rng, DRAW_COLOR);
    if (u_color_end_noise.r >= 0.0) noise = mix(noise, u_color_end_noise * draw_signed3(rng, DRAW_COLOR_END), share);
    color.rgb = color.rgb * tint + noise;
    if (u_fade > 0.0) color.a *= min((life - age) / u_fade, 1.0);
    if (u_flicker.x > 0.0) color.a *= 1.0 - u_flicker.x * flicker(rng, age * u_flicker.y);
    return clamp(color, 0.0, 1.0);
}

float degrees_of(uint rng, float share, float age, float life) {
    float time = age;
    if (u_spin_count > 0) {
        vec4 first = u_spin_keys[0], last = u_spin_keys[u_spin_count - 1];
        float area = first.z * min(share, first.x) + last.z * max(share - last.x, 0.0);
        for (int i = 1; i < u_spin_count; i++) area += area_between(u_spin_keys[i - 1], u_spin_keys[i], share);
        time = area * life;
    }
    float spin = u_turning.z + u_turning.w * draw_signed(rng, DRAW_SPIN);
    return u_turning.x + u_turning.y * draw_signed(rng, DRAW_ROTATION) + spin * time;
}

float frame_of(uint rng, float age, float share) {
    float frames = u_flipbook.x;
    float played = u_flipbook.y < 0.0 ? min(share * frames + 1e-3, frames - 1.0) : age * u_flipbook.y + 1e-3;
    return float(uint(floor(played) + floor(draw_unit(rng, DRAW_FRAME) * frames) * u_flipbook.z) % uint(frames));
}
