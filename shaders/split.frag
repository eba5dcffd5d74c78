// The window's compare view: two pictures on either side of a divider, or their difference.

uniform sampler2D u_left;
uniform sampler2D u_right;
uniform vec2 u_right_scale;   // fits a picture of another shape, or one that is stored top row first
uniform float u_divider;
uniform float u_gain;         // 0 for the pictures themselves

in vec2 v_uv;

out vec4 color;

void main() {
    vec2 uv = (v_uv - 0.5) * u_right_scale + 0.5;
    vec3 left = texture(u_left, v_uv).rgb;
    vec3 right = texture(u_right, uv).rgb * float(uv == clamp(uv, 0.0, 1.0));
    color = vec4(u_gain > 0.0 ? abs(left - right) * u_gain : v_uv.x < u_divider ? left : right, 1.0);
}
