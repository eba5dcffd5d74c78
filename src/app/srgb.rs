//! The sRGB curve. What is above 1 stays as it is, as in `shaders/display.glsl`.

/// From a display value to linear light.
pub fn decoded(value: f32) -> f32 {
    match value {
        ..0.04045 => value / 12.92,
        ..1.0 => ((value + 0.055) / 1.055).powf(2.4),
        _ => value,
    }
}

pub fn encoded(light: f32) -> f32 {
    match light {
        ..0.0031308 => light * 12.92,
        ..1.0 => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        _ => light,
    }
}
