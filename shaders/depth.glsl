// The solids' depths, as src/render/target/depth.rs copies them.

uniform sampler2D u_depth;
uniform ivec2 u_depth_corner;
uniform vec4 u_to_view_z;

float view_z(float depth) {
    return (u_to_view_z.x * depth + u_to_view_z.y) / max(u_to_view_z.z * depth + u_to_view_z.w, 1e-20);
}

// How far this fragment is in front of the nearest solid, in world units.
float clearance() {
    return view_z(gl_FragCoord.z) - view_z(texelFetch(u_depth, ivec2(gl_FragCoord.xy) - u_depth_corner, 0).r);
}
