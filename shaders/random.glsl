// Counter-based random numbers, and a sine that is the same on every driver. Twins: src/sim/random.rs and lanes.rs.

uniform uvec2 u_salt;

const uint DRAW_LIFE = 0u, DRAW_ANGLES = 1u, DRAW_SPEED = 3u, DRAW_SPREAD = 4u, DRAW_VELOCITY = 6u, DRAW_SHAPE = 9u;
const uint DRAW_SIZE = 12u, DRAW_COLOR = 13u, DRAW_PALETTE = 16u, DRAW_ROTATION = 17u, DRAW_SPIN = 18u, DRAW_FRAME = 19u;
const uint DRAW_SIZE_END = 20u, DRAW_COLOR_END = 21u, DRAW_FLICKER = 256u;

uint mix_bits(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

float fraction(uint bits) {
    return float(bits >> 8) * (1.0 / 16777216.0);
}

uint rng_of(uvec2 id) {
    return mix_bits(mix_bits(id.x ^ u_salt.x) + mix_bits(id.y ^ u_salt.y));
}

float draw_unit(uint rng, uint draw) {
    return fraction(mix_bits(rng + draw * 0x9e3779b9u));
}

float draw_signed(uint rng, uint draw) {
    return draw_unit(rng, draw) * 2.0 - 1.0;
}

vec3 draw_signed3(uint rng, uint draw) {
    return vec3(draw_signed(rng, draw), draw_signed(rng, draw + 1u), draw_signed(rng, draw + 2u));
}

// The sine and the cosine of an angle in whole turns.
vec2 sin_cos(float turns) {
    turns -= roundEven(turns);
    float quarters = roundEven(turns * 4.0);
    float x = (turns - quarters * 0.25) * 6.28318530718, s = x * x;
    vec2 v = vec2(x + x * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s / 362880.0))),
                  1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s / 40320.0))));
    int quarter = int(quarters);
    v = (quarter & 1) == 0 ? v : vec2(v.y, -v.x);
    return (quarter & 2) == 0 ? v : -v;
}

vec3 direction_or(vec3 v, float shortest, vec3 otherwise) {
    return length(v) > shortest ? normalize(v) : otherwise;
}
