// A vertex in a storage block, as src/draw/vertex.rs lays it out.

struct Vertex {
    float x, y, z, size, opacity;
    uint color;
#ifdef DETAILED
    float angle, frame, stretch;
#endif
};

vec3 unpack_color(uint bits) {
    return vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
}
