// The window's compare view: two pictures on either side of a divider, or their difference.

uniform sampler2D u_left;
uniform sampler2D u_right;
uniform vec2 u_right_scale;   // fits a picture of another shape, or one that is stored top row first
uniform float u_divider;
uniform float u_gain;         // 0 for the pictures themselves
uniform vec2 u_greys;         // of the chequerboard behind transparent pictures

in vec2 v_uv;

out vec4 color;

// Opacity is what an export would have: the largest of coverage, red, green and blue.
vec3 over_background(vec4 pixel) {
    ivec2 square = ivec2(gl_FragCoord.xy) / 16;
    float opacity = max(max(pixel.r, pixel.g), max(pixel.b, pixel.a));
    return pixel.rgb + (1.0 - opacity) * ((square.x + square.y) % 2 == 0 ? u_greys.x : u_greys.y);
}

void main() {
    vec2 uv = (v_uv - 0.5) * u_right_scale + 0.5;
    vec3 left = over_background(texture(u_left, v_uv));
    vec3 right = over_background(texture(u_right, uv)) * float(uv == clamp(uv, 0.0, 1.0));
    color = vec4(u_gain > 0.0 ? abs(left - right) * u_gain : v_uv.x < u_divider ? left : right, 1.0);
}
