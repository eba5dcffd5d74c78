// How much of a particle's square its texture can show on. The rest need not be shaded. src/render/trim.rs measures it.

uniform vec4 u_trim;    // how far the texture reaches along an axis and in any direction; what mipmaps add to those

// The same two reaches, for a particle so many pixels wide. Its coarser mipmap has more than half as many texels.
vec2 reach(float width) {
    // One that is seen aslant shows coarser mipmaps than its width tells. One with UV has its margin elsewhere.
#if !defined(OUTLINE) && !defined(SURFACE) && !defined(SNAP) && !defined(UV)
    if (width >= 16.0) return min(u_trim.xy + u_trim.zw * (2.0 / width), vec2(1.0, 2.0));
#endif
    return vec2(1.0, 2.0);
}
