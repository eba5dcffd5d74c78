// One level of the bloom, enlarged. src/render/target/bloom.rs draws it.

uniform sampler2D u_halo;
uniform vec2 u_halo_scale;  // from the larger picture's pixels to texture coordinates
uniform vec4 u_halo_bounds; // the middles of the first and the last texel that were drawn
uniform float u_halo_gain;

vec3 halo_at(vec2 pixel) {
    return textureLod(u_halo, clamp(pixel * u_halo_scale, u_halo_bounds.xy, u_halo_bounds.zw), 0.0).rgb * u_halo_gain;
}
