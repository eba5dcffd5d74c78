// One level of the bloom, enlarged. src/render/target/bloom.rs draws it.

uniform sampler2D u_halo;
uniform vec2 u_halo_scale;  // from the larger picture's pixels to texture coordinates
uniform float u_halo_gain;

vec3 halo_at(vec2 pixel) {
    return textureLod(u_halo, pixel * u_halo_scale, 0.0).rgb * u_halo_gain;
}
