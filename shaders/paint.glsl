// A particle's texture. Its top row is at t = 0.

#ifdef FLIPBOOK
#define FRAMES sampler2DArray
#define TEXEL(uv, frame) vec3(uv, frame)
#else
#define FRAMES sampler2D
#define TEXEL(uv, frame) uv
#endif

uniform FRAMES u_texture;

// A point cannot turn, so a turned sprite is a larger point with the picture turned inside it.
// `turn` is the cosine and the sine of the angle, times the point's width over the picture's.
vec2 turned(vec2 uv, vec2 turn) {
    return mat2(turn.x, turn.y, -turn.y, turn.x) * (uv - 0.5) + 0.5;
}

bool is_outside(vec2 uv) {
    return max(abs(uv.x - 0.5), abs(uv.y - 0.5)) > 0.5;
}
