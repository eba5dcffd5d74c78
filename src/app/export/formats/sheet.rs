//! A flipbook: the frames in a grid, row by row from the top left, and beside it a description in JSON.
//!
//! The description is the "JSON hash" of texture packers, which Phaser, PixiJS and Aseprite importers read.

use super::stills::ImageEncoding;
use super::{FrameSink, FrameTiming};
use crate::app::export::offscreen::{AlphaMode, Size};
use crate::app::export::temp_file::check_replaceable;
use anyhow::{Result, anyhow, ensure};
use image::{DynamicImage, ImageFormat, imageops};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

/// In bytes. That of the largest sheet is shorter.
const LONGEST_DESCRIPTION: u64 = 256 << 20;

pub struct Sheet {
    picture: DynamicImage,
    path: PathBuf,
    encoding: ImageEncoding,
    layout: SheetLayout,
    filled: u32,
}

#[derive(Clone, Copy)]
pub struct SheetLayout {
    pub cells: Size,
    pub cell: Size,
    pub timing: FrameTiming,
    pub loops: bool,
    /// In shares of a cell, from its top left.
    pub pivot: [f32; 2],
}

impl SheetLayout {
    fn corner(&self, frame: u32) -> [u32; 2] {
        [frame % self.cells.width * self.cell.width, frame / self.cells.width * self.cell.height]
    }

    fn describe(&self, path: &Path, whole: Size, encoding: ImageEncoding) -> Value {
        let is_hdr = encoding.format == ImageFormat::OpenExr;
        let [x, y] = self.pivot.map(|share| (f64::from(share) * 1e4).round() / 1e4);
        let pivot = json!({ "x": x, "y": y });
        let [image, stem] = [path.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
        let Size { width: w, height: h } = self.cell;
        let milliseconds = |frame: u32| (self.timing.time_of(frame) * 1e3).round() as u64;
        let frame = |frame: u32| {
            let [x, y] = self.corner(frame);
            let entry = json!({
                "frame": { "x": x, "y": y, "w": w, "h": h },
                "rotated": false,
                "trimmed": false,
                "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
                "sourceSize": { "w": w, "h": h },
                "pivot": pivot,
                "anchor": pivot,
                "duration": milliseconds(frame + 1) - milliseconds(frame),
            });
            (format!("{stem}-{frame:04}"), entry)
        };
        let frames: Map<String, Value> = (0..self.timing.frames).map(frame).collect();
        json!({
            "frames": frames,
            "animations": { stem.as_ref(): frames.keys().collect::<Vec<_>>() },
            "meta": {
                "app": "gnist",
                "image": image,
                "format": if is_hdr { "RGBA32F" } else { "RGBA8888" },
                "size": { "w": whole.width, "h": whole.height },
                "scale": "1",
                "columns": self.cells.width,
                "rows": self.cells.height,
                "fps": 1.0 / self.timing.step,
                "ease": self.timing.ease,
                "loop": self.loops,
                "pivot": pivot,
                "premultipliedAlpha": is_hdr || encoding.alpha == AlphaMode::Premultiplied,
            },
        })
    }
}

/// Whether `file` is the description that gnist has written for the sheet at `picture`.
fn describes(file: &Path, picture: &Path) -> bool {
    let bytes = crate::asset::files::read(file, LONGEST_DESCRIPTION).unwrap_or_default();
    let meta = &serde_json::from_slice::<Value>(&bytes).unwrap_or_default()["meta"];
    let name = picture.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    meta["app"] == "gnist" && meta["image"].as_str().is_some_and(|image| image.to_lowercase() == name)
}

impl Sheet {
    /// The sheet is written at `path`, and is later published as `target`.
    pub fn new(path: PathBuf, target: &Path, encoding: ImageEncoding, layout: SheetLayout) -> Result<Self> {
        let SheetLayout { cell, cells, .. } = layout;
        let too_large = |cause| anyhow!("a sheet of {cells} frames of {cell} {cause}; choose a smaller --size");
        let whole = cell.times(cells).map_err(too_large)?;
        let beside = target.with_extension("json");
        ensure!(
            beside.symlink_metadata().is_err() || describes(&beside, target),
            "the sheet's description would replace {}, which does not describe this sheet; choose another name",
            beside.display()
        );
        check_replaceable(&beside)?;
        let picture = match encoding.format {
            ImageFormat::OpenExr => DynamicImage::new_rgba32f(whole.width, whole.height),
            _ => DynamicImage::new_rgba8(whole.width, whole.height),
        };
        Ok(Self { picture, path, encoding, layout, filled: 0 })
    }
}

impl FrameSink for Sheet {
    fn set_pivot(&mut self, pivot: [f32; 2]) {
        self.layout.pivot = pivot;
    }

    fn push(&mut self, frame: DynamicImage) -> Result<()> {
        let [x, y] = self.layout.corner(self.filled).map(i64::from);
        match &mut self.picture {
            DynamicImage::ImageRgba32F(floats) => imageops::replace(floats, &frame.into_rgba32f(), x, y),
            bytes => imageops::replace(bytes, &frame, x, y),
        }
        self.filled += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<()> {
        let whole = Size { width: self.picture.width(), height: self.picture.height() };
        let text = format!("{:#}\n", self.layout.describe(&self.path, whole, self.encoding));
        std::fs::write(self.path.with_extension("json"), text)?;
        Ok(std::fs::write(&self.path, self.encoding.encode(self.picture)?)?)
    }
}
