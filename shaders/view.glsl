// How wide a particle is on the screen. Sprites, quads and splats all ask here. Twin: src/draw/view.rs.

uniform mat4 u_view_projection;
uniform vec3 u_eye;
uniform vec2 u_picture_size;    // in pixels
uniform float u_focal;          // pixels that one world unit covers where clip w is 1
uniform float u_point_scale;    // the picture's height / 480, or 0 if sizes are in world units
uniform vec3 u_attenuation;
uniform float u_max_point_size;

// Beyond the far plane, so that nothing is drawn.
const vec4 NOWHERE = vec4(0.0, 0.0, 2.0, 1.0);

float width_in_pixels(vec3 position, float size, float clip_w) {
    if (u_point_scale == 0.0) {
        return 2.0 * size * u_focal / clip_w;
    }
    // Tutorial B's attenuation: size / sqrt(a + b d + c d^2), at the distance d from the eye.
    float d = distance(position, u_eye);
    float divisor = u_attenuation.x + u_attenuation.y * d + u_attenuation.z * d * d;
    return min(size * inversesqrt(divisor), u_max_point_size) * u_point_scale;
}

float half_width_in_world(vec3 position, float size, float clip_w) {
    return u_point_scale == 0.0 ? size : 0.5 * width_in_pixels(position, size, clip_w) * clip_w / u_focal;
}

// A particle a few pixels wide covers more of them at one place than at the next, and so its light flickers as it moves.
// Bloom would make that plain to see. So with STEADY, a side shorter than the first of these is a whole number of pixels.
// A particle smaller than the second also lies on whole pixels. A larger one would be seen to jump.
const float WHOLE_BELOW = 6.0, ALIGNED_BELOW = 4.0;
uniform float u_rounding;       // what is added to such a width before it is rounded down

// The width and the height that a particle is drawn with. Less than a pixel is drawn as a pixel.
vec2 drawn_size(vec2 pixels) {
#ifdef STEADY
    pixels = mix(pixels, floor(pixels + u_rounding), lessThan(pixels, vec2(WHOLE_BELOW)));
#endif
    return max(pixels, 1.0);
}

// The factor of its opacity that keeps its light.
float coverage(vec2 pixels) {
    vec2 share = max(pixels, 0.0) / drawn_size(pixels);
    return share.x * share.y;
}

// How far one of this drawn `size` is moved, to lie on whole pixels. That and its `middle` are in clip space, over w.
vec2 steadying_shift(vec2 middle, vec2 size) {
#ifdef STEADY
    vec2 corner = (middle * 0.5 + 0.5) * u_picture_size - 0.5 * size;
    if (max(size.x, size.y) < ALIGNED_BELOW) return (floor(corner + 0.5) - corner) * 2.0 / u_picture_size;
#endif
    return vec2(0.0);
}
