// How a vertex shader hands a particle's material to particle.frag. A part that the material lacks costs nothing.

#define VARYING out
#include "light.glsl"
#include "varyings.glsl"

uniform float u_intensity;

void set_material(vec3 color, float opacity, float frame, float dissolved) {
    v_color = vec4(color * u_intensity, opacity);
#ifdef FLIPBOOK
    v_frame = frame;
#endif
#ifdef DISSOLVE
    v_dissolved = dissolved;
#endif
}

// For a flat particle at `place`. The texture's right and its top lie along these unit vectors. The side that is seen is lit.
void set_light(vec3 place, vec3 right, vec3 up) {
#ifdef LIT
    vec3 normal = cross(right, up);
    v_light = u_light * mat3(right, up, dot(normal, to_eye(place)) < 0.0 ? -normal : normal);
#endif
}
