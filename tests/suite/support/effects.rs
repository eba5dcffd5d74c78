//! Writes effects as the other tools do.

use base64::Engine;
use std::io::Write;

/// Keys by their `.plist` names: white particles of 10 pixels, 100 a second for 2 seconds each.
fn designer(changes: &str) -> Vec<(String, String)> {
    let base = "maxParticles=200 particleLifespan=2 duration=-1 startParticleSize=10 finishParticleSize=10 \
        blendFuncSource=770 blendFuncDestination=1 startColorRed=1 startColorGreen=1 startColorBlue=1 startColorAlpha=1 \
        finishColorRed=1 finishColorGreen=1 finishColorBlue=1 finishColorAlpha=1 textureFileName=square.png";
    let entries = base.split_whitespace().chain(changes.split_whitespace()).map(|entry| entry.split_once('=').unwrap());
    let last_of_each: std::collections::BTreeMap<_, _> = entries.collect();
    last_of_each.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

pub fn plist(changes: &str) -> String {
    let entry = |(key, value): &(String, String)| {
        let element = if key.starts_with("texture") { "string" } else { "integer" };
        format!("\t<key>{key}</key>\n\t<{element}>{value}</{element}>\n")
    };
    let entries: String = designer(changes).iter().map(entry).collect();
    format!("<?xml version=\"1.0\"?>\n<!DOCTYPE plist>\n<plist version=\"1.0\">\n<dict>\n{entries}</dict>\n</plist>\n")
}

pub fn binary_plist(changes: &str) -> Vec<u8> {
    let value = |value: String| value.parse().map_or(plist::Value::String(value), plist::Value::Real);
    let entries = designer(changes).into_iter().map(|(key, text)| (key, value(text)));
    let mut bytes = Vec::new();
    plist::Value::Dictionary(entries.collect()).to_writer_binary(&mut bytes).unwrap();
    bytes
}

pub fn pex(changes: &str) -> String {
    let element = |(key, value): &(String, String)| {
        let part = ["Red", "Green", "Blue", "Alpha", "x", "y"].into_iter().find(|part| key.ends_with(part));
        match (key.as_str(), part) {
            ("textureFileName", _) => format!("<texture name=\"{value}\"/>\n"),
            ("textureImageData", _) => format!("<texture data=\"{value}\"/>\n"),
            (_, Some(part)) => format!("<{} {}=\"{value}\"/>\n", key.strip_suffix(part).unwrap(), part.to_lowercase()),
            _ => format!("<{key} value=\"{value}\"></{key}>\n"),
        }
    };
    let elements: String = designer(changes).iter().map(element).collect();
    format!("<particleEmitterConfig>\n{elements}</particleEmitterConfig>\n")
}

pub fn png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_pixel(width, height, image::Rgba(color));
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

pub fn embedded(file: &[u8]) -> String {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(file).unwrap();
    format!("textureImageData={}", base64::engine::general_purpose::STANDARD.encode(packed.finish().unwrap()))
}

/// A libGDX value, whose curve has `heights` at even times.
pub fn scaled(low: [f64; 2], high: [f64; 2], heights: &[f64]) -> String {
    let count = heights.len();
    let mut text = format!("lowMin: {}\nlowMax: {}\nhighMin: {}\nhighMax: {}\n", low[0], low[1], high[0], high[1]);
    text += &format!("relative: false\nscalingCount: {count}\n");
    text.extend(heights.iter().enumerate().map(|(index, height)| format!("scaling{index}: {height}\n")));
    text += &format!("timelineCount: {count}");
    text.extend((0..count).map(|index| format!("\ntimeline{index}: {}", index as f64 / (count.max(2) - 1) as f64)));
    text
}

pub fn level(value: f64) -> String {
    scaled([0.0; 2], [value; 2], &[1.0])
}

/// One emitter, with some of its sections replaced: for ever, 100 a second of 10 pixels that live for 2 seconds.
pub fn libgdx(changes: &[(&str, &str)]) -> String {
    let off = || "active: false".to_owned();
    let sections = [
        ("Delay", off()),
        ("Duration", "lowMin: 1000\nlowMax: 1000".into()),
        ("Count", "min: 0\nmax: 5000".into()),
        ("Emission", level(100.0)),
        ("Life", level(2000.0)),
        ("Life Offset", off()),
        ("X Offset", off()),
        ("Y Offset", off()),
        ("Spawn Shape", "shape: point".into()),
        ("Spawn Width", level(0.0)),
        ("Spawn Height", level(0.0)),
        ("X Scale", level(10.0)),
        ("Y Scale", off()),
        ("Velocity", off()),
        ("Angle", off()),
        ("Rotation", off()),
        ("Wind", off()),
        ("Gravity", off()),
        ("Tint", "colorsCount: 3\ncolors0: 1\ncolors1: 0.2\ncolors2: 0\ntimelineCount: 1\ntimeline0: 0".into()),
        ("Transparency", level(1.0)),
        ("Options", "continuous: true\nadditive: true".into()),
        ("Image Paths", "square.png".into()),
    ];
    let section = |(title, body): &(&str, String)| {
        let changed = changes.iter().find(|(changed, _)| changed == title);
        format!("- {title} - \n{}\n", changed.map_or(body.as_str(), |(_, body)| body))
    };
    format!("Untitled\n{}\n", sections.iter().map(section).collect::<String>())
}
