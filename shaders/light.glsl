// The scene's light. Twin: src/render/lighting.rs.

uniform vec3 u_light;   // towards it
uniform vec3 u_light_color, u_ambient;
uniform vec4 u_homogeneous_eye;

vec3 to_eye(vec3 place) {
    return u_homogeneous_eye.xyz - place * u_homogeneous_eye.w;
}

vec3 light_at(float cosine) {
    return u_ambient + u_light_color * max(cosine, 0.0);
}
