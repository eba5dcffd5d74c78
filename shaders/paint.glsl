// A particle's texture. Its top row is at t = 0.

#ifdef FLIPBOOK
#define FRAMES sampler2DArray
#define TEXEL(uv, frame) vec3(uv, frame)
#else
#define FRAMES sampler2D
#define TEXEL(uv, frame) uv
#endif

uniform FRAMES u_texture;

const vec4 POINT_OUTLINE = vec4(0.2, 0.85, 1.0, 0.8);
const vec4 QUAD_OUTLINE = vec4(1.0, 0.55, 0.1, 0.8);

// A point cannot turn, so a turned sprite is a larger point with the picture turned inside it.
// `turn` is the cosine and the sine of the angle, times the point's width over the picture's.
vec2 turned(vec2 uv, vec2 turn) {
    return mat2(turn.x, turn.y, -turn.y, turn.x) * (uv - 0.5) + 0.5;
}

bool is_outside(vec2 uv) {
    return max(abs(uv.x - 0.5), abs(uv.y - 0.5)) > 0.5;
}

// What the blend function needs. To multiply, that is the factor, and how much it darkens.
vec4 for_blending(vec4 color) {
#ifdef MULTIPLY
    vec3 factor = mix(vec3(1.0), color.rgb, color.a);
    return vec4(factor, max(1.0 - dot(factor, vec3(0.2126, 0.7152, 0.0722)), 0.0));
#else
    return color;
#endif
}
