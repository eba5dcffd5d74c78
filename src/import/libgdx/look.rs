//! A libGDX emitter's pictures, blending, colours, size and rotation.

use super::Flight;
use super::sections::{EmitterText, Section};
use crate::import::ranges::{Graph, Scaled, UniformRange, color, curve, real, thin};
use crate::import::{Context, pictures};
use crate::{Aspect, Blend, Facing, Look, Texture, TextureMode, limits};

pub(super) fn translate(
    text: &mut EmitterText<'_>,
    options: &Section<'_>,
    flight: &Flight,
    context: &mut Context<'_>,
) -> Result<Look, String> {
    let mut look = Look { blend: if options.flag("additive") { Blend::Add } else { Blend::Alpha }, ..Look::default() };
    set_pictures(text, options, &mut look, context)?;
    set_colors(text, &mut look)?;
    set_size(text, &mut look, context)?;
    let rotation = text.active_scaled("Rotation")?;
    rotation.set_rotation(&mut look);
    let is_still = flight.speed.as_uniform() == Some(UniformRange::default());
    // An Angle that has a curve is added only while a Rotation that has one is worked out, and only in flight.
    let has_curve = |value: &Scaled| value.graph.0.len() > 1;
    let is_aligned = options.flag("aligned") && (!has_curve(&flight.angle) || (has_curve(&rotation) && !is_still));
    if is_aligned && is_still {
        look.rotation += real(flight.angle.mean());
        look.rotation_noise = look.rotation_noise.hypot(real(flight.angle.at(0.0).noise));
    } else if is_aligned {
        // That has the picture's top ahead, and libGDX has its right side there.
        look.facing = Facing::Velocity;
        look.rotation += 90.0;
        if flight.drifts() {
            context.warn("it is `aligned`, and here Wind and Gravity turn it too");
        }
    }
    Ok(look)
}

fn set_pictures(
    text: &mut EmitterText<'_>,
    options: &Section<'_>,
    look: &mut Look,
    context: &mut Context<'_>,
) -> Result<(), String> {
    let mut names = text.optional("Image Paths").or_else(|| text.optional("Image Path")).unwrap_or_default().lines;
    let is_random = options.is("spriteMode", "random");
    if !is_random && !options.is("spriteMode", "animated") {
        names.truncate(1);
    }
    if names.len() > limits::IMPORTED_PARTS {
        return Err(format!("it has more than the limit of {} pictures", limits::IMPORTED_PARTS));
    }
    if names.is_empty() {
        names.push("");
    }
    let find = |name: &&str| context.find_picture(name).unwrap_or_else(|cause| context.stand_in(cause));
    let frames: Vec<Texture> = names.iter().map(find).collect();
    look.texture = frames[0].clone();
    if frames.iter().any(|frame| *frame != look.texture) {
        pictures::set_flipbook(&frames, look);
        if let Some(book) = look.flipbook.as_mut().filter(|_| is_random) {
            book.fps = Some(0.0);
            book.random_start = true;
        }
        if frames.iter().any(|frame| frame.size() != frames[0].size()) {
            context.warn("its pictures differ in size, and are all stretched to that of the widest");
        }
    }
    look.texture = context.adopt(&look.texture);
    let is_premultiplied = options.flag("premultipliedAlpha");
    pictures::set_mode(if is_premultiplied { TextureMode::Premultiplied } else { TextureMode::Color }, look);
    Ok(())
}

fn set_colors(text: &mut EmitterText<'_>, look: &mut Look) -> Result<(), String> {
    let tint = text.required("Tint")?;
    let colors = tint.list("colors")?;
    let channel = |first: usize| tint.graph(colors.iter().copied().skip(first).step_by(3));
    let opacity = Scaled { is_relative: false, ..text.required_scaled("Transparency")? };
    let mut alpha = opacity.graph.clone();
    alpha.0.iter_mut().for_each(|point| point.value = opacity.at_height(point.value).mean);
    if opacity.has_noise() {
        look.opacity_tween = Some(opacity.tween());
        alpha = Graph::line(1.0, 1.0);
    }
    let channels = [channel(0)?, channel(1)?, channel(2)?, alpha];
    let changing = channels.iter().filter(|graph| !graph.is_level());
    let mut shares: Vec<f64> = changing.flat_map(|graph| &graph.0).map(|point| point.at).chain([0.0]).collect();
    shares.sort_by(f64::total_cmp);
    shares.dedup();
    text.is_thinned |= shares.len() > limits::KEYS;
    let shares = thin(shares, &channels.each_ref());
    look.color = curve(shares.into_iter(), |_, at| color(channels.each_ref().map(|graph| graph.at(at))));
    Ok(())
}

fn set_size(text: &mut EmitterText<'_>, look: &mut Look, context: &mut Context<'_>) -> Result<(), String> {
    let width = text.optional("X Scale").map_or_else(|| text.required("Scale"), Ok)?;
    let width = text.scaled(&width)?;
    width.set_width(look);
    if let Some(section) = text.active("Y Scale") {
        let height = text.scaled(&section)?;
        let ratio = (width.mean() / height.mean().max(1e-9)).clamp(1e-3, 1e3);
        look.aspect = Aspect::Ratio(real(ratio));
        let keeps_ratio = |step: u8| {
            let [width, height] = [&width, &height].map(|side| side.at(f64::from(step) / 16.0).mean);
            (width - ratio * height).abs() <= 0.01 * width.abs()
        };
        if width.has_noise() || height.has_noise() || !(0..=16).all(keeps_ratio) {
            context
                .warn("its Y Scale is not in step with its X Scale; the height follows the width, at their mean ratio");
        }
    }
    Ok(())
}
