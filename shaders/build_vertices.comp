// Gives one page's particles their look, and sends each its way: splatted here, or listed as a sprite or as a quad.

#include "packed.glsl"
#include "pool.glsl"
#include "look.glsl"
#include "view.glsl"
#ifdef SPLAT
#include "splat.glsl"
#endif

layout(local_size_x = 256) in;

layout(std430, binding = 3) writeonly buffer Sprites { Vertex sprites[]; };
layout(std430, binding = 4) writeonly buffer Quads { Vertex quads[]; };
layout(std430, binding = 5) buffer Commands { uint sprite_command[4]; uint quad_command[4]; };

uniform float u_widest_splat, u_widest_sprite;  // pixels; negative if there are none
uniform float u_stretch;                        // seconds
uniform mat4 u_local_to_world;
uniform mat3 u_billboard;
uniform vec2 u_clip_per_unit;
uniform uint u_skipped_ids;                     // a particle whose birth number has one of these bits is not drawn

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= pages[u_page].top) return;
    Particle p = particles[slot];
    if (p.life < 0.0 || (p.id.x & u_skipped_ids) != 0u) return;

    p.position = (u_local_to_world * vec4(p.position, 1.0)).xyz;
    p.velocity = mat3(u_local_to_world) * p.velocity;
    uint rng = rng_of(p.id);
    float age = float((life_span(p.life) - (p.death - packDouble2x32(u_now))) * 1.0e-9lf);
    float share = min(age / max(p.life, 1e-9), 1.0), size = size_of(rng, share);
    vec4 color = color_of(rng, share, age, p.life, unpack_color(p.tint));
    vec4 clip = u_view_projection * vec4(p.position, 1.0);
    float width = width_in_pixels(p.position, size, clip.w);
    if (!(width > 0.0 && clip.w > 0.0)) return;

    vec3 detail = vec3(0.0);
#ifdef DETAILED
    detail.xy = vec2(radians(mod(degrees_of(rng, share, age, p.life), 360.0)), frame_of(rng, age, share));
    vec4 motion = u_view_projection * vec4(p.velocity * u_stretch, 0.0);
    vec2 across = (motion.xy - clip.xy * (motion.w / clip.w)) / u_clip_per_unit;
    float lean = 0.5 * motion.w / clip.w, perspective = clamp(5.0 * abs(lean) - 1.0, 0.0, 1.0);
    float cap = perspective * (0.5 * width * clip.w / u_focal) / max(length(across), 1e-9);
    float near = 0.5 / max(1.0 - perspective * abs(lean), 0.02), far = max(0.5 / (1.0 + perspective * abs(lean)) - cap, -near);
    p.position += u_billboard * vec3(across * (0.5 * (far - near) * sign(lean)), 0.0);
    detail.z = length(across) * (near + far);
    if (across != vec2(0.0)) detail.x += atan(-across.x, across.y);
#endif
#ifdef SPLAT
    if (width <= u_widest_splat) {
        splat(clip, width, color, detail);
        return;
    }
#endif

    uvec3 rgb = uvec3(color.rgb * 1023.0 + 0.5);
    Vertex v = Vertex(p.position.x, p.position.y, p.position.z, size, color.a, rgb.r | rgb.g << 10 | rgb.b << 20
#ifdef DETAILED
        , detail.x, detail.y, detail.z
#endif
    );
    if (width <= u_widest_sprite) {
        sprites[atomicAdd(sprite_command[0], 1u)] = v;
    } else {
        quads[atomicAdd(quad_command[1], 1u)] = v;
    }
}
