// Between a target of linear light and the display values that particles are blended in.
// src/render/target/stand_in.rs has the method.

uniform sampler2D u_backdrop;   // what the target held, in its own pixels
uniform bool u_is_linear;       // or else its floats are display values already

// The sRGB curve and its inverse. Both leave what is above 1 as it is, so that an intensity of 5 is 5.
vec3 encoded(vec3 light) {
    vec3 curved = mix(1.055 * pow(max(light, 1e-6), vec3(1.0 / 2.4)) - 0.055, light, greaterThanEqual(light, vec3(1.0)));
    return u_is_linear ? mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308))) : light;
}

vec3 decoded(vec3 value) {
    vec3 curved = mix(pow(max(value + 0.055, 1e-6) / 1.055, vec3(2.4)), value, greaterThanEqual(value, vec3(1.0)));
    return u_is_linear ? mix(curved, value / 12.92, lessThan(value, vec3(0.04045))) : value;
}

// What 8 bits hold of a value, from 0 to 255.
vec3 as_bytes(vec3 value) {
    return floor(clamp(value, 0.0, 1.0) * 255.0 + 0.5);
}
