//! A flipbook: the frames in a grid, row by row from the top left, and beside it a description in JSON.
//!
//! The description is the "JSON hash" of texture packers, which Phaser, PixiJS and Aseprite importers read.

use super::{Draft, Sink, Size, Timing, stills};
use anyhow::{Context, Result, anyhow, ensure};
use image::{ImageFormat, RgbaImage, imageops};
use serde_json::{Map, Value, json};
use std::path::Path;

pub(super) struct Sheet {
    picture: RgbaImage,
    format: ImageFormat,
    layout: SheetLayout,
    filled: u32,
    draft: Draft,
    description: Draft,
}

#[derive(Clone, Copy)]
pub(super) struct SheetLayout {
    pub cells: Size,
    pub cell: Size,
    pub timing: Timing,
    pub loops: bool,
}

impl SheetLayout {
    fn corner(&self, frame: u32) -> [u32; 2] {
        [frame % self.cells.width * self.cell.width, frame / self.cells.width * self.cell.height]
    }

    fn describe(&self, path: &Path, whole: Size) -> Value {
        let [image, stem] = [path.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
        let Size { width: w, height: h } = self.cell;
        let milliseconds = |frame: u32| (f64::from(frame) * self.timing.step * 1e3).round() as u64;
        let frame = |frame: u32| {
            let [x, y] = self.corner(frame);
            let entry = json!({
                "frame": { "x": x, "y": y, "w": w, "h": h },
                "rotated": false,
                "trimmed": false,
                "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
                "sourceSize": { "w": w, "h": h },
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
                "format": "RGBA8888",
                "size": { "w": whole.width, "h": whole.height },
                "scale": "1",
                "columns": self.cells.width,
                "rows": self.cells.height,
                "fps": 1.0 / self.timing.step,
                "loop": self.loops,
            },
        })
    }
}

impl Sheet {
    pub fn new(draft: Draft, path: &Path, format: ImageFormat, layout: SheetLayout) -> Result<Self> {
        let SheetLayout { cell, cells, .. } = layout;
        let too_large = |cause| anyhow!("a sheet of {cells} frames of {cell} {cause}; choose a smaller --size");
        let whole = cell.times(cells).map_err(too_large)?;
        let text = format!("{:#}\n", layout.describe(path, whole));
        let beside = path.with_extension("json");
        let is_foreign = std::fs::read(&beside).is_ok_and(|old| !String::from_utf8_lossy(&old).contains("\"gnist\""));
        ensure!(
            !is_foreign,
            "the sheet's description would replace {}, which is not one; choose another name",
            beside.display()
        );
        let description = Draft::holding(&beside, text.as_bytes())?;
        Ok(Self { picture: RgbaImage::new(whole.width, whole.height), format, layout, filled: 0, draft, description })
    }
}

impl Sink for Sheet {
    fn push(&mut self, frame: RgbaImage) -> Result<()> {
        let [x, y] = self.layout.corner(self.filled);
        imageops::replace(&mut self.picture, &frame, x.into(), y.into());
        self.filled += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<Vec<Draft>> {
        let bytes = stills::encode(self.picture, self.format)?;
        std::fs::write(self.draft.path(), bytes).with_context(|| self.draft.failure())?;
        Ok(vec![self.draft, self.description])
    }
}
