#include "paint.glsl"

flat in vec4 v_color;
flat in vec4 v_detail;

out vec4 color;

void main() {
    vec2 uv = gl_PointCoord;
#ifdef FLIPPED
    uv.y = 1.0 - uv.y;
#endif
#ifdef OUTLINE
    // The point's edge, and its one vertex.
    vec2 pixels = abs(uv - 0.5) * v_detail.w;
    float out_from_centre = max(pixels.x, pixels.y);
    color = POINT_OUTLINE * float(out_from_centre >= 0.5 * v_detail.w - 1.0 || out_from_centre < 1.0);
#elif defined(DETAILED)
    uv = turned(uv, v_detail.xy);
    color = v_color * texture(u_texture, TEXEL(uv, v_detail.z));
    color = for_blending(vec4(color.rgb, color.a * float(!is_outside(uv))));
#else
    color = for_blending(v_color * texture(u_texture, TEXEL((uv - 0.5) * v_detail.x + 0.5, v_detail.z)));
#endif
}
