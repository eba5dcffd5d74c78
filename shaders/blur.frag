// A Gaussian blur along one axis. Beyond the bounds it is dark.

uniform sampler2D u_picture;
uniform ivec4 u_bounds;     // left, bottom, right, top
uniform ivec2 u_step;
uniform float u_deviation;  // pixels

out vec4 color;

void main() {
    ivec2 last = u_bounds.zw - 1;
    int reach = int(3.0 * u_deviation + 0.7);
    vec4 sum = vec4(0.0);
    for (int i = -reach; i <= reach; i++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) + i * u_step, nearest = clamp(pixel, u_bounds.xy, last);
        float weight = exp(-0.5 * float(i * i) / (u_deviation * u_deviation));
        sum += weight * vec4(texelFetch(u_picture, nearest, 0).rgb * float(pixel == nearest), 1.0);
    }
    color = sum / sum.a;
}
