// How a vertex shader hands a particle's material to particle.frag. A part that the material lacks costs nothing.

#define VARYING out
#include "light.glsl"
#include "varyings.glsl"

uniform float u_intensity;

// A share of 1, in 16 bits.
const float WHOLE = 65534.0;

// The `shares` are how much is dissolved, and how much it has of the intensity.
void set_material(vec3 color, float opacity, float frame, float age, vec2 shares) {
#ifdef CHANGING_INTENSITY
    float intensity = u_intensity * shares.y;
#else
    float intensity = u_intensity;
#endif
    v_color = vec4(color * intensity, opacity);
#if defined(OUTLINE) && !defined(SPRITE)
    v_corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
#endif
#ifdef FLIPBOOK
    v_frame = frame;
#endif
#ifdef SCROLLS
    v_age = age;
#endif
#ifdef DISSOLVE
    v_dissolve = vec2(shares.x, intensity);
#endif
}

// For a flat particle at `place`. The texture's right and its top lie along these unit vectors. The side that is seen is lit.
void set_light(vec3 place, vec3 right, vec3 up) {
#ifdef LIT
    vec3 normal = cross(right, up);
    v_light = u_light * mat3(right, up, dot(normal, to_eye(place)) < 0.0 ? -normal : normal);
#endif
}

#ifdef FOG
uniform vec3 u_fog_eye;
#endif

void set_fog(vec3 place) {
#ifdef FOG
    v_from_eye = place - u_fog_eye;
#endif
}
