// The one material, for sprites, quads, ribbons and meshes. Each part costs nothing unless its macro is defined.

#define VARYING in
#include "depth.glsl"
#include "light.glsl"
#include "paint.glsl"
#include "varyings.glsl"

uniform float u_frames, u_soft;
#ifdef RIBBON
uniform vec2 u_forward;     // the direction in the texture that runs along it
#endif
#ifdef DISSOLVE
uniform sampler2D u_dissolve;
uniform float u_softness;
uniform vec4 u_edge;
#endif
#ifdef DISTORT
uniform float u_distortion, u_focal;
uniform float u_up;         // -1 if up in the world is down in the framebuffer
#endif
#ifdef UV
uniform vec4 u_uv[2];
#endif
#ifdef MASK
uniform sampler2D u_mask;
uniform vec4 u_mask_uv[2];
#endif
#ifdef RAMP
uniform sampler2D u_ramp;
#endif
#ifdef FOG
uniform vec3 u_fog;         // its end, 1 over the length of its even fall, and its density
uniform vec4 u_fog_color;   // the last is 1 for what takes on that colour, and 0 for what fades
#endif
#ifdef NORMAL_MAP
uniform FRAMES u_normal_map;
#endif

out vec4 color;

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

// Where in its texture this pixel is, from the top left.
vec2 coordinates() {
#if defined(SPRITE)
    vec2 uv = gl_PointCoord;
#ifdef FLIPPED
    uv.y = 1.0 - uv.y;
#endif
#ifdef DETAILED
    return turned(uv, v_point.xy);
#else
    return (uv - 0.5) * v_point.x + 0.5;
#endif
#elif defined(RIBBON)
    return v_uv / v_ribbon.xy;
#else
    return v_uv;
#endif
}

// The `placement` is the scale and the offset, and then the scroll.
vec2 laid(vec2 uv, vec4 placement[2]) {
    uv = uv * placement[0].xy + placement[0].zw;
#ifdef SCROLLS
    uv += placement[1].xy * v_age;
#endif
    return uv;
}

vec4 frame_of(FRAMES frames, vec2 uv) {
#ifdef UV
    uv = laid(uv, u_uv);
#endif
    vec4 texel = texture(frames, TEXEL(uv, floor(v_frame)));
#if defined(FLIPBOOK) && defined(BLEND_FRAMES)
    // Weighted by opacity, so that a clear pixel's colour does not show.
    vec4 next = texture(frames, TEXEL(uv, v_frame + 1.0 >= u_frames ? 0.0 : floor(v_frame) + 1.0));
    float share = fract(v_frame), opacity = mix(texel.a, next.a, share);
    texel = vec4(mix(texel.rgb, next.rgb, share * next.a / max(opacity, 1e-6)), opacity);
#endif
    return texel;
}

vec4 paint(vec2 uv) {
#ifdef UNTEXTURED
    vec4 texel = vec4(1.0);
#else
    vec4 texel = frame_of(u_texture, uv);
#endif
#ifdef RAMP
    // From the middle of the first of its 256 texels to that of the last.
    float place = (dot(texel.rgb, LUMINANCE) * texel.a * 255.0 + 0.5) / 256.0;
    texel = textureLod(u_ramp, vec2(place, 0.5), 0.0) * vec4(1.0, 1.0, 1.0, texel.a);
#endif
#ifdef MASK
    texel.a *= texture(u_mask, laid(uv, u_mask_uv)).a;
#endif
    return texel;
}

// Without a map, that of a ball, or of a tube along a ribbon. Where no z is given, it follows from x and y.
vec3 normal_at(vec2 uv) {
#if defined(NORMAL_MAP)
    vec3 normal = frame_of(u_normal_map, uv).rgb * 2.0 - 1.0;
#elif defined(RIBBON)
    vec3 normal = vec3(vec2(2.0, -2.0) * (uv - 0.5) * abs(u_forward.yx), 0.0);
#else
    vec3 normal = vec3(vec2(2.0, -2.0) * (uv - 0.5), 0.0);
#endif
    if (normal.z <= 0.0) normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    return normal * inversesqrt(max(dot(normal, normal), 1e-6));
}

#ifdef DISTORT
// Which way this pixel looks aside, along the framebuffer's x and y, in units of the distortion.
vec2 sideways(vec2 uv) {
#if defined(MESH) && !defined(NORMAL_MAP)
    return v_normal * vec2(1.0, u_up);
#else
    // The columns of the inverse of the coordinates' Jacobian say where the texture's right and its top lie.
    vec2 across = dFdx(uv), up = dFdy(uv);
    vec2 right = vec2(up.y, -across.y), top = vec2(up.x, -across.x);
    mat2 axes = mat2(right / max(length(right), 1e-20), top / max(length(top), 1e-20));
    return axes * normal_at(uv).xy * sign(across.x * up.y - up.x * across.y);
#endif
}
#endif

#ifdef OUTLINE
vec4 outline() {
#ifdef SPRITE
    // The point's edge, and its one vertex.
    vec2 pixels = abs(gl_PointCoord - 0.5) * v_point.z;
    float out_from_centre = max(pixels.x, pixels.y);
    return vec4(0.2, 0.85, 1.0, 0.8) * float(out_from_centre >= 0.5 * v_point.z - 1.0 || out_from_centre < 1.0);
#else
    vec3 pixels = v_corner / max(fwidth(v_corner), 1e-9);
    return vec4(1.0, 0.55, 0.1, 0.8) * float(min(min(pixels.x, pixels.y), pixels.z) < 1.0);
#endif
}
#endif

void main() {
    vec2 uv = coordinates();
    color = v_color;
#ifdef MESH
    // llvmpipe corrects a centroid for perspective as if it were the middle of its pixel. That scales all four alike.
    color *= v_opacity / max(color.a, 1e-9);
#endif
    color *= paint(uv);
#if defined(SPRITE) && defined(DETAILED)
    color.a *= float(!is_outside(uv));
#elif defined(RIBBON)
    color.a *= min(v_ribbon.z, 1.0);
#endif
#ifdef LIT
    color.rgb *= light_at(dot(normal_at(uv), v_light));
#endif
#ifdef DISSOLVE
    // In softnesses above where it is gone.
    float left = (texture(u_dissolve, uv).a - v_dissolve.x * (1.0 + u_softness)) / u_softness + 1.0;
    color.rgb = mix(color.rgb, u_edge.rgb * v_dissolve.y, u_edge.a * clamp(2.0 - left, 0.0, min(v_dissolve.x * 20.0, 1.0)));
    color.a *= clamp(left, 0.0, 1.0);
#endif
#ifdef SOFT
    color.a *= clamp(clearance() / u_soft, 0.0, 1.0);
#endif
#ifdef FOG
    float far = length(v_from_eye), seen = clamp((u_fog.x - far) * u_fog.y, 0.0, 1.0) * exp(-u_fog.z * far);
    color = mix(mix(vec4(color.rgb, 0.0), vec4(u_fog_color.rgb, color.a), u_fog_color.a), color, seen);
#endif
#ifdef OCCLUDED
    if (clearance() < 0.0) discard;
#endif
#ifdef MULTIPLY
    // The blend function takes the factor, and how much that darkens.
    color.rgb = mix(vec3(1.0), color.rgb, color.a);
    color.a = max(1.0 - dot(color.rgb, LUMINANCE), 0.0);
#endif
#ifdef SUBTRACT
    color = vec4(color.rgb * color.a, 0.0);
#endif
#if defined(DISTORT) && defined(AS_MAP)
    color = vec4(sideways(uv) * vec2(1.0, u_up) * u_distortion * color.a, 0.0, 0.0);
#elif defined(DISTORT)
    // For backdrop.frag: the shift in pixels, and z in the view, each weighted by the opacity.
    color = vec4(sideways(uv) * u_distortion * u_focal * gl_FragCoord.w, view_z(gl_FragCoord.z), 1.0) * color.a;
#endif
#ifdef OUTLINE
    color = outline();
#endif
}
