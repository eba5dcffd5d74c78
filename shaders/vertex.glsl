// One particle, as src/draw/vertex.rs packs it.

layout(location = 0) in vec4 a_place;     // position, size
layout(location = 1) in float a_opacity;
layout(location = 2) in vec4 a_color;     // red, green, blue
#ifdef DETAILED
layout(location = 3) in vec3 a_detail;    // angle in radians, frame, stretch in world units; for a mesh, roll, yaw, pitch
#else
const vec3 a_detail = vec3(0.0);
#endif
#ifdef SURFACE
layout(location = 9) in vec3 a_right;     // for a mesh, its scale
layout(location = 10) in vec2 a_shares;   // how much is dissolved, and its share of the intensity, in 16 bits
layout(location = 11) in vec4 a_up;       // for a mesh, its frame; and its age
#else
const vec3 a_right = vec3(1.0);
const vec2 a_shares = vec2(0.0);
const vec4 a_up = vec4(0.0);
#endif

uniform mat3 u_billboard;

// The right and the top of its plane: the camera's, unless it has its own.
mat2x3 billboard() {
#ifdef SURFACE
    return mat2x3(a_right, a_up.xyz);
#else
    return mat2x3(u_billboard);
#endif
}

// Turns it by its angle.
mat2 spin() {
    return mat2(cos(a_detail.x), sin(a_detail.x), -sin(a_detail.x), cos(a_detail.x));
}

// It is there only if a texture scrolls.
float age() {
#ifdef SURFACE
    return a_up.w;
#else
    return a_detail.y;
#endif
}
