//! Particle Designer's picture, blending, colours, sizes and rotation.

use super::properties::{Properties, PropertyValue};
use crate::import::ranges::{Scaled, UniformRange, color, curve, real};
use crate::import::{Context, pictures};
use crate::{Aspect, Blend, Look, Texture, TextureMode};
use glow::{DST_ALPHA, DST_COLOR, ONE, ONE_MINUS_DST_ALPHA, ONE_MINUS_SRC_ALPHA, SRC_ALPHA, SRC_COLOR, ZERO};

/// OpenGL's blend factors, by their numbers and their names.
const FACTORS: [(u32, &str); 11] = [
    (ZERO, "ZERO"),
    (ONE, "ONE"),
    (SRC_COLOR, "SRC_COLOR"),
    (769, "ONE_MINUS_SRC_COLOR"),
    (SRC_ALPHA, "SRC_ALPHA"),
    (ONE_MINUS_SRC_ALPHA, "ONE_MINUS_SRC_ALPHA"),
    (DST_ALPHA, "DST_ALPHA"),
    (ONE_MINUS_DST_ALPHA, "ONE_MINUS_DST_ALPHA"),
    (DST_COLOR, "DST_COLOR"),
    (775, "ONE_MINUS_DST_COLOR"),
    (776, "SRC_ALPHA_SATURATE"),
];

pub(super) fn translate(file: &mut Properties, context: &mut Context<'_>) -> Result<Look, String> {
    let texture = picture(file, context);
    let mut look = Look { texture: context.adopt(&texture), ..Look::default() };
    // Cocos draws every particle square, and Starling keeps the picture's shape.
    if !file.is_pex && texture.size()[0] != texture.size()[1] {
        look.aspect = Aspect::Ratio(1.0);
    }
    let minds_opacity = set_blend(file, &mut look, context)?;
    set_colors(file, minds_opacity, &mut look)?;

    let first = file.uniform("startParticleSize", "startParticleSizeVariance")?;
    let last = file.uniform("finishParticleSize", "finishParticleSizeVariance")?;
    if last.mean == -1.0 { Scaled::constant(first) } else { Scaled::from_to(first, last) }.set_width(&mut look);

    // Its angles go clockwise.
    let first = file.uniform("rotationStart", "rotationStartVariance")?.times(-1.0);
    let last = file.uniform("rotationEnd", "rotationEndVariance")?.times(-1.0);
    Scaled::from_to(first, last).set_rotation(&mut look);
    Ok(look)
}

/// The embedded one comes first, since many effects name the same `particleTexture.png`.
fn picture(file: &mut Properties, context: &mut Context<'_>) -> Texture {
    let embedded = match file.take("textureImageData") {
        Some(PropertyValue::Text(text)) if !text.trim().is_empty() => Some(pictures::from_base64(&text)),
        Some(PropertyValue::Bytes(bytes)) if !bytes.is_empty() => Some(Ok(bytes)),
        _ => None,
    };
    let name = match file.take("textureFileName") {
        Some(PropertyValue::Text(name)) => name,
        _ => String::new(),
    };
    match embedded.map(|bytes| pictures::unpack(&bytes?)) {
        Some(Ok(texture)) => texture,
        Some(Err(cause)) => match context.find_picture(&name) {
            Ok(texture) => {
                context.warn(format_args!("its embedded picture {cause}; the file {name:?} is used instead"));
                texture
            }
            Err(_) => context.stand_in(format_args!("its embedded picture {cause}")),
        },
        None => context.find_picture(&name).unwrap_or_else(|cause| context.stand_in(cause)),
    }
}

fn factor(file: &mut Properties, key: &str, default: u32) -> Result<u32, String> {
    let Some(value) = file.take(key) else { return Ok(default) };
    let by_name = |text: &str| {
        let word = text.trim().to_uppercase().replace("GL_", "").replace(['_', ' ', '-'], "");
        let word = word.replace("SOURCE", "SRC").replace("DESTINATION", "DST");
        FACTORS.iter().find(|(_, name)| name.replace('_', "") == word).map(|&(number, _)| number)
    };
    match &value {
        PropertyValue::Text(text) if let Some(number) = by_name(text) => Ok(number),
        _ => value.number(key).map(|number| number as u32),
    }
}

/// Returns whether a particle's opacity has any effect. The screen is opaque, so its own alpha is 1.
fn set_blend(file: &mut Properties, look: &mut Look, context: &mut Context<'_>) -> Result<bool, String> {
    let source = factor(file, "blendFuncSource", ONE)?;
    let destination = factor(file, "blendFuncDestination", ONE_MINUS_SRC_ALPHA)?;
    let fades = file.number("startColorAlpha")?.min(file.number("finishColorAlpha")?) < 1.0;
    let (blend, minds_opacity, is_exact) = match (source, destination) {
        (SRC_ALPHA, ONE | DST_ALPHA) => (Blend::Add, true, true),
        (ONE | DST_ALPHA, ONE | DST_ALPHA) => (Blend::Add, false, true),
        // Under ONE, the engines multiply the colour by the opacity themselves.
        (SRC_ALPHA | ONE, ONE_MINUS_SRC_ALPHA) => (Blend::Alpha, true, true),
        // There, a particle that fades brightens what is behind it.
        (DST_COLOR, ONE_MINUS_SRC_ALPHA) => (Blend::Multiply, true, !fades),
        (DST_COLOR, ZERO) | (ZERO, SRC_COLOR) => (Blend::Multiply, false, false),
        (DST_ALPHA | ONE_MINUS_SRC_ALPHA, ONE_MINUS_SRC_ALPHA) => (Blend::Add, false, false),
        (_, ONE_MINUS_SRC_ALPHA | ONE_MINUS_DST_ALPHA | ZERO) => (Blend::Alpha, true, false),
        _ => (Blend::Add, true, false),
    };
    look.blend = blend;
    // The engines multiply the picture by its alpha as they load it, and SRC_ALPHA then does so again.
    pictures::set_mode(if source == SRC_ALPHA { TextureMode::Squared } else { TextureMode::Color }, look);
    if !is_exact {
        let name = |factor| FACTORS.iter().find(|it| it.0 == factor).map_or(format!("{factor}"), |it| it.1.into());
        context.warn(format_args!(
            "the blend function ({}, {}) is drawn as \"{blend}\"",
            name(source),
            name(destination)
        ));
    }
    Ok(minds_opacity)
}

fn set_colors(file: &mut Properties, minds_opacity: bool, look: &mut Look) -> Result<(), String> {
    let mut ends = [[UniformRange::default(); 4]; 2];
    for (end, channels) in ["start", "finish"].into_iter().zip(&mut ends) {
        for (channel, value) in ["Red", "Green", "Blue", "Alpha"].into_iter().zip(channels) {
            *value = file.uniform(&format!("{end}Color{channel}"), &format!("{end}ColorVariance{channel}"))?;
        }
    }
    let [first, last] = ends;
    let opacity = Scaled::from_to(first[3], last[3]);
    look.opacity_tween = (minds_opacity && opacity.has_noise()).then(|| opacity.tween());
    let is_opaque = !minds_opacity || look.opacity_tween.is_some();
    look.color = curve([0.0, 1.0].into_iter(), |end, _| {
        let [red, green, blue, alpha] = ends[end].map(|channel| channel.mean);
        color([red, green, blue, if is_opaque { 1.0 } else { alpha }])
    });
    let [first, last] = ends.map(|[red, green, blue, _]| [red, green, blue].map(|channel| real(channel.noise)));
    look.color_noise = first;
    look.color_end_noise = ([first, last] != [[0.0; 3]; 2]).then_some(last);
    Ok(())
}
