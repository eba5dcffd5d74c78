//! What `compare` has measured: as text, as JSON, and as a sheet of pictures.

use super::{Difference, IDENTICAL, Measurements, NARROWEST, Pair, TimedDraw, amplified};
use crate::app::cli::gallery::ContactSheet;
use crate::app::export::Size;
use crate::app::render_path::DIFFERENCE_GAIN;
use anyhow::Result;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use std::io::Write;

fn decibels(difference: Option<Difference>) -> String {
    match difference {
        None => "-".into(),
        Some(difference) if difference.psnr >= IDENTICAL => "identical".into(),
        Some(difference) => format!("{:.1} dB", difference.psnr),
    }
}

pub fn text(name: &str, measured: &Measurements, out: &mut impl Write) -> std::io::Result<()> {
    let Measurements { time, size, renderer, alive, narrow, .. } = measured;
    writeln!(out, "{name} at {time} s, {size}, on {renderer}")?;
    writeln!(out, "{alive} particles, of which {narrow} are under {NARROWEST} pixels wide\n")?;
    writeln!(out, "{:<16}{:>12}{:>11}", "way", "draw time", "vertices")?;
    for TimedDraw { path, report, milliseconds, .. } in &measured.drawings {
        writeln!(out, "{path:<16}{milliseconds:>9.2} ms{:>11}", report.vertices)?;
        report.fallbacks().iter().try_for_each(|note| writeln!(out, "    {note}"))?;
    }
    measured.unavailable.iter().try_for_each(|absence| writeln!(out, "{absence}"))?;

    writeln!(out, "\n{:<32}{:-^30}  {:-^30}", "", format!(" {NARROWEST} pixels and wider "), " all particles ")?;
    let heading = format!("{:>11}{:>10}{:>9}", "PSNR", "largest", "light");
    writeln!(out, "{:<32}{heading}  {heading}", "pair")?;
    for Pair { paths: [first, second], wide, all, causes, no_verdict } in &measured.pairs {
        if let Some(reason) = no_verdict {
            writeln!(out, "{:<32}  no verdict: {reason}", format!("{first} / {second}"))?;
            continue;
        }
        let [wide, all] = [*wide, *all].map(|difference| {
            let largest = difference.map_or("-".into(), |difference| format!("{}/255", difference.largest));
            let light = difference.map_or("-".into(), |difference| format!("{:.3}", difference.light));
            format!("{:>11}{largest:>10}{light:>9}", decibels(difference))
        });
        writeln!(out, "{:<32}{wide}  {all}", format!("{first} / {second}"))?;
        causes.iter().try_for_each(|cause| writeln!(out, "    {cause}"))?;
    }
    Ok(())
}

pub fn json(name: &str, measured: &Measurements) -> Value {
    let measures = |difference: Option<Difference>| {
        difference.map(|Difference { covered, psnr, largest, light }| {
            json!({ "covered_pixels": covered, "psnr": psnr, "largest_difference": largest, "light_ratio": light })
        })
    };
    let path = |TimedDraw { path, report, milliseconds, .. }: &TimedDraw| {
        json!({
            "name": path.to_string(),
            "draw_ms": milliseconds,
            "vertices": report.vertices,
            "sprites": report.sprites,
            "quads": report.quads,
            "splats": report.splats,
            "meshes": report.meshes,
            "promoted": report.promoted,
            "notes": report.fallbacks().iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    };
    let pair = |Pair { paths: [first, second], wide, all, causes, no_verdict }: &Pair| {
        let first = first.to_string();
        let second = second.to_string();
        json!({
            "first": first,
            "second": second,
            "wide": measures(*wide),
            "all": measures(*all),
            "causes": causes,
            "no_verdict": no_verdict,
        })
    };
    json!({
        "scene": name,
        "time": measured.time,
        "size": measured.size.to_string(),
        "renderer": measured.renderer,
        "alive": measured.alive,
        "narrow": measured.narrow,
        "ways": measured.drawings.iter().map(path).collect::<Vec<_>>(),
        "absent": measured.unavailable,
        "pairs": measured.pairs.iter().map(pair).collect::<Vec<_>>(),
    })
}

/// A column for each pair: its two pictures, and their difference. The reference gets a column before them.
pub fn sheet(measured: &Measurements, reference: Option<&RgbaImage>) -> Result<RgbaImage> {
    let tile =
        |drawing: &TimedDraw| (drawing.picture.clone(), format!("{}, {:.1} ms", drawing.path, drawing.milliseconds));
    let column = |[(first, above), (second, below)]: [(RgbaImage, String); 2], verdict: String| {
        let difference = (amplified(&first, &second), format!("difference ×{DIFFERENCE_GAIN}{verdict}"));
        [(first, above), (second, below), difference]
    };
    let beside_ours = reference.zip(measured.drawings.first()).map(|(reference, ours)| {
        column([(fitted(reference, measured.size), "reference".into()), tile(ours)], String::new())
    });
    // Pairs with no verdict are left off, unless there are no others.
    let has_verdicts = measured.pairs.iter().any(|pair| pair.no_verdict.is_none());
    let pairs = measured.pairs.iter().filter(|pair| pair.no_verdict.is_none() || !has_verdicts).filter_map(|pair| {
        let [first, second] = pair.paths.map(|path| measured.drawing(path));
        Some(column(
            [tile(first?), tile(second?)],
            format!(", {}", pair.all.map_or("no verdict".into(), |_| decibels(pair.all))),
        ))
    });
    let columns: Vec<_> = beside_ours.into_iter().chain(pairs).collect();
    let mut sheet = ContactSheet::new(measured.size, 3 * columns.len() as u32, columns.len() as u32)?;
    for (picture, caption) in (0..3).flat_map(|row| columns.iter().map(move |column| &column[row])) {
        sheet.add(picture, caption)?;
    }
    Ok(sheet.into_picture())
}

/// Whole, in its own shape, in the middle of a black picture of `size`.
fn fitted(picture: &RgbaImage, size: Size) -> RgbaImage {
    let scaled = DynamicImage::from(picture.clone()).resize(size.width, size.height, FilterType::CatmullRom);
    let mut whole = RgbaImage::from_pixel(size.width, size.height, Rgba([0, 0, 0, u8::MAX]));
    let [x, y] = [size.width - scaled.width(), size.height - scaled.height()].map(|spare| i64::from(spare / 2));
    imageops::overlay(&mut whole, &scaled, x, y);
    whole
}
