// Adds one small particle to an integer picture, on the pixels that its sprite would cover.

#include "view.glsl"
#include "paint.glsl"

// One word a pixel: red, green and blue bytes that stop at 255. With PRECISE, four: three sums in which 1 is 2^24,
// and a flag for each sum that has reached 1, so that it does not matter if it later wraps round.
layout(std430, binding = 7) coherent buffer Picture { uint picture[]; };

uniform ivec2 u_size;
uniform ivec4 u_bounds;         // the pixels that may be drawn: left, bottom, right, top
uniform float u_texture_side;
uniform float u_flip;           // -1 if up in the world is down in the picture
uniform float u_y_sign;         // -1 if the host's clip origin is the upper left
uniform float u_lowest_z;       // where the host's clip volume begins: -1 or 0
#ifdef DEPTH
uniform sampler2D u_depth;
uniform ivec2 u_depth_corner;   // where its first pixel is in the picture
uniform vec2 u_depth_map;       // from clip z / w to the depth buffer's scale
uniform float u_nearer;         // 1 if less is nearer, else -1
#endif

#ifdef PRECISE
void add(uint pixel, vec4 color) {
    uvec3 light = uvec3(color.rgb * color.a * 16777216.0 + 0.5);
    for (uint channel = 0u; channel < 3u; channel++) {
        if (light[channel] != 0u && atomicAdd(picture[4u * pixel + channel], light[channel]) >= 16777216u - light[channel]) {
            atomicOr(picture[4u * pixel + 3u], 1u << channel);
        }
    }
}
#else
// Red, green and blue are added at once, each stopping at 255.
uint add_bytes(uint a, uint b) {
    uint low = (a & 0x7f7f7fu) + (b & 0x7f7f7fu);
    uint carries = ((a & b) | ((a | b) & low)) & 0x808080u;
    return (low ^ ((a ^ b) & 0x808080u)) | (carries >> 7) * 255u;
}

void add(uint pixel, vec4 color) {
    // As 8-bit blending does: the colour and the opacity are rounded, and then their product.
    vec4 bytes = floor(color * 255.0 + 0.5);
    uvec3 rgb = uvec3(bytes.rgb * bytes.a * (1.0 / 255.0) + 0.5);
    uint light = rgb.r | rgb.g << 8 | rgb.b << 16;
    uint seen = picture[pixel];
    uint expected;
    do {
        expected = seen;
        uint sum = add_bytes(expected, light);
        if (sum != expected) seen = atomicCompSwap(picture[pixel], expected, sum);
    } while (seen != expected);
}
#endif

void splat(vec4 clip, float width, vec4 color, vec3 detail) {
    if (!(width > 0.0 && u_lowest_z * clip.w <= clip.z && clip.z <= clip.w)) {
        return;
    }
    color.a *= coverage(vec2(width));
    width = max(width, 1.0);
    float level = log2(u_texture_side / width);
#ifdef DETAILED
    vec2 turn = vec2(cos(detail.x), sin(detail.x));
    float growth = abs(turn.x) + abs(turn.y);
    width *= growth;
#endif
    vec2 centre = (clip.xy / clip.w * vec2(0.5, 0.5 * u_y_sign) + 0.5) * vec2(u_size);
    vec4 bounds = vec4(u_bounds);
    ivec2 first = ivec2(clamp(ceil(centre - 0.5 * width - 0.5), bounds.xy, bounds.zw));
    ivec2 end = ivec2(clamp(ceil(centre + 0.5 * width - 0.5), bounds.xy, bounds.zw));
    vec2 uv_per_pixel = vec2(1.0, -u_flip) / width;
    if (any(greaterThanEqual(first, end))) {
        return;
    }
    // One loop that tests at its end: llvmpipe runs a loop's body once more, masked, if it tests at its start.
    ivec2 pixel = first;
    int stride = u_size.x;
    do {
        vec2 uv = (vec2(pixel) + 0.5 - centre) * uv_per_pixel + 0.5;
        bool is_seen = true;
#ifdef DETAILED
        uv = turned(uv, turn * growth);
        is_seen = !is_outside(uv);
#endif
#ifdef DEPTH
        float depth = clip.z / clip.w * u_depth_map.x + u_depth_map.y;
        is_seen = is_seen && (depth - texelFetch(u_depth, pixel - u_depth_corner, 0).r) * u_nearer <= 0.0;
#endif
        if (is_seen) add(uint(pixel.y * stride + pixel.x), color * textureLod(u_texture, TEXEL(uv, detail.y), level));
        pixel = pixel.x + 1 < end.x ? pixel + ivec2(1, 0) : ivec2(first.x, pixel.y + 1);
    } while (pixel.y < end.y);
}
