// One particle, as src/draw/vertex.rs packs it.

layout(location = 0) in vec4 a_place;     // position, size
layout(location = 1) in float a_opacity;
layout(location = 2) in vec4 a_color;     // red, green, blue
#ifdef DETAILED
layout(location = 3) in vec3 a_detail;    // angle in radians, frame, stretch in world units; for a mesh, roll, yaw, pitch
#else
const vec3 a_detail = vec3(0.0);
#endif

uniform float u_intensity;

// Beyond the far plane, so that nothing is drawn.
const vec4 NOWHERE = vec4(0.0, 0.0, 2.0, 1.0);
