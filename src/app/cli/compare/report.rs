//! A study as text, as JSON, and as a sheet of pictures.

use super::difference::{Difference, GAIN, IDENTICAL, amplified};
use super::study::{Drawing, NARROWEST, Pair, Study};
use crate::app::export::Size;
use crate::app::export::contact::ContactSheet;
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

pub fn text(name: &str, study: &Study, out: &mut impl Write) -> std::io::Result<()> {
    let Study { time, size, renderer, alive, narrow, .. } = study;
    writeln!(out, "{name} at {time} s, {size}, on {renderer}")?;
    writeln!(out, "{alive} particles, of which {narrow} are under {NARROWEST} pixels wide\n")?;
    writeln!(out, "{:<16}{:>12}{:>11}", "way", "draw time", "vertices")?;
    for Drawing { way, report, milliseconds, .. } in &study.drawings {
        writeln!(out, "{way:<16}{milliseconds:>9.2} ms{:>11}", report.vertices)?;
        report.fallbacks().iter().try_for_each(|note| writeln!(out, "    {note}"))?;
    }
    study.absences.iter().try_for_each(|absence| writeln!(out, "{absence}"))?;

    writeln!(out, "\n{:<32}{:-^30}  {:-^30}", "", format!(" {NARROWEST} pixels and wider "), " all particles ")?;
    let heading = format!("{:>11}{:>10}{:>9}", "PSNR", "largest", "light");
    writeln!(out, "{:<32}{heading}  {heading}", "pair")?;
    for Pair { ways: [first, second], wide, all, causes, no_verdict } in &study.pairs {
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

pub fn json(name: &str, study: &Study) -> Value {
    let measures = |difference: Option<Difference>| {
        difference.map(|Difference { covered, psnr, largest, light }| {
            json!({ "covered_pixels": covered, "psnr": psnr, "largest_difference": largest, "light_ratio": light })
        })
    };
    let way = |Drawing { way, report, milliseconds, .. }: &Drawing| {
        json!({
            "name": way.to_string(),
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
    let pair = |Pair { ways: [first, second], wide, all, causes, no_verdict }: &Pair| {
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
        "time": study.time,
        "size": study.size.to_string(),
        "renderer": study.renderer,
        "alive": study.alive,
        "narrow": study.narrow,
        "ways": study.drawings.iter().map(way).collect::<Vec<_>>(),
        "absent": study.absences,
        "pairs": study.pairs.iter().map(pair).collect::<Vec<_>>(),
    })
}

/// A column for each pair: its two pictures, and their difference. The reference gets a column before them.
pub fn sheet(study: &Study, reference: Option<&RgbaImage>) -> Result<RgbaImage> {
    let tile =
        |drawing: &Drawing| (drawing.picture.clone(), format!("{}, {:.1} ms", drawing.way, drawing.milliseconds));
    let column = |[(first, above), (second, below)]: [(RgbaImage, String); 2], verdict: String| {
        let difference = (amplified(&first, &second), format!("difference ×{GAIN}{verdict}"));
        [(first, above), (second, below), difference]
    };
    let beside_ours = reference.zip(study.drawings.first()).map(|(reference, ours)| {
        column([(fitted(reference, study.size), "reference".into()), tile(ours)], String::new())
    });
    // Pairs with no verdict are left off, unless there are no others.
    let has_verdicts = study.pairs.iter().any(|pair| pair.no_verdict.is_none());
    let pairs = study.pairs.iter().filter(|pair| pair.no_verdict.is_none() || !has_verdicts).filter_map(|pair| {
        let [first, second] = pair.ways.map(|way| study.drawing(way));
        Some(column(
            [tile(first?), tile(second?)],
            format!(", {}", pair.all.map_or("no verdict".into(), |_| decibels(pair.all))),
        ))
    });
    let columns: Vec<_> = beside_ours.into_iter().chain(pairs).collect();
    let mut sheet = ContactSheet::new(study.size, 3 * columns.len() as u32, columns.len() as u32)?;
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
