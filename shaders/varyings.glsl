// What every vertex shader hands to particle.frag. Whoever includes it defines VARYING as `out` or as `in`.

#ifdef RIBBON
#define SHADED smooth
#else
#define SHADED flat     // one value for the whole particle, which a software driver shades faster
#endif

#ifdef MESH
centroid VARYING vec4 v_color;
#else
SHADED VARYING vec4 v_color;
#endif
#ifdef SPRITE
flat VARYING vec3 v_point;          // the cosine and the sine of its angle, times its growth; its size in pixels
#else
VARYING vec2 v_uv;
#endif
#ifdef MESH
flat VARYING float v_opacity;
#endif
#if defined(MESH) && defined(DISTORT)
VARYING vec2 v_normal;              // along the camera's right and its up
#endif
#ifdef FLIPBOOK
flat VARYING float v_frame;
#endif
#ifdef RIBBON
VARYING vec3 v_ribbon;              // what the coordinates were multiplied by; its width in pixels
#endif
#ifdef DISSOLVE
SHADED VARYING vec2 v_dissolve;     // how much is gone, and the intensity of its edge
#endif
#ifdef SCROLLS
SHADED VARYING float v_age;
#endif
#ifdef FOG
VARYING vec3 v_from_eye;
#endif
#ifdef LIT
SHADED VARYING vec3 v_light;        // towards it, along the texture's right, its top and its normal
#endif
#if defined(OUTLINE) && !defined(SPRITE)
VARYING vec3 v_corner;              // each is 1 at one of the triangle's corners, and 0 along the edge across from it
#endif
