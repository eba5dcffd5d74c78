// How wide a particle is on the screen. Sprites, quads and splats all ask here. Twin: src/draw/view.rs.

uniform mat4 u_view_projection;
uniform vec3 u_eye;
uniform vec2 u_picture_size;    // in pixels
uniform float u_focal;          // pixels that one world unit covers where clip w is 1
uniform float u_point_scale;    // the picture's height / 480, or 0 if sizes are in world units
uniform vec3 u_attenuation;
uniform float u_max_point_size;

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

// Less than a pixel is drawn as a pixel, and made fainter by the area that it lacks.
float coverage(vec2 pixels) {
    vec2 share = clamp(pixels, 0.0, 1.0);
    return share.x * share.y;
}
