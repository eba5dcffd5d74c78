//! How a scene is exported. The editor keeps its choices here, and `gnist render` repeats them. A game ignores them.

use super::keys::{Condition, Implied, choice, condition, implied, settings};

choice! {
    /// What an export writes.
    pub enum ExportKind {
        /// The frames in a grid, with a description in JSON.
        Flipbook = "flipbook",
        /// An animated GIF.
        Gif = "gif",
        /// An animated PNG.
        Apng = "apng",
        /// A video in H.264.
        Mp4 = "mp4",
        /// A video in VP9.
        Webm = "webm",
        /// A video in ProRes 4444.
        Mov = "mov",
        /// A numbered picture for each frame.
        Frames = "frames",
        /// One picture.
        Picture = "picture",
    }
}

choice! {
    /// The format of a flipbook, of numbered frames or of one picture.
    pub enum PictureFormat {
        /// PNG.
        Png = "png",
        /// WebP.
        Webp = "webp",
        /// TGA.
        Tga = "tga",
        /// TIFF.
        Tiff = "tiff",
        /// JPEG, which has no transparency.
        Jpg = "jpg",
        /// OpenEXR, with light above 1.
        Exr = "exr",
    }
}

settings! {
    /// How a scene is exported.
    pub struct Export {
        /// What was last written, from the scene's folder. Without it, the scene's own name.
        file: String = String::new(), key("File", NONE).hidden();
        /// What is written.
        kind: ExportKind = ExportKind::Flipbook, key("Write", NONE).common(1);
        /// The format of its pictures.
        format: PictureFormat = PictureFormat::Png, key("Format", NONE).common(2).when(&[IS_STILL]);
        /// Of one frame.
        width: u32 = 128, key("Width", SIDE).common(3).or_else(WIDER);
        /// Of one frame.
        height: u32 = 128, key("Height", SIDE).common(4).or_else(HIGHER);
        /// Frames across.
        columns: u32 = 8, key("Columns", CELLS).common(5).when(&[IS_FLIPBOOK]);
        /// Frames down.
        rows: u32 = 8, key("Rows", CELLS).common(6).when(&[IS_FLIPBOOK]);
        /// Frames a second.
        fps: f64 = 30.0, key("Frame rate", EXPORT_RATE).common(7).when(&[HAS_RATE]);
        /// When it begins. Without it, at `preview` for a picture, a loop or a steady effect, and otherwise at 0.
        start: Option<f64> = None, key("Start time", TIME).common(8);
        /// How long it lasts. Without it, for the whole effect, or 2 s if that never ends.
        duration: Option<f64> = None, key("Duration", EXPORT_LENGTH).common(9).when(&[MOVES]);
        /// Whether an effect that never ends repeats with no seam, if it can.
        loops as "loop": bool = true, key("Seamless loop", NONE).common(10).when(&[MOVES]);
        /// Above 1, early moments get more frames than late ones: a blast more than its smoke. A loop is never eased.
        ease: f64 = 1.0, key("Favour the start", TIME_EASE).common(11).when(&[IS_FLIPBOOK]);
        /// Whether the frame is fitted to the effect.
        fit: bool = true, key("Fit to the effect", NONE).common(12).or_else(ONLY_A_FLIPBOOK);
        /// Whether the background is left out.
        transparent: bool = true, key("Transparent", NONE).common(13).or_else(ONLY_A_FLIPBOOK).when(&[HAS_ALPHA]);
        /// Whether a transparent picture's colours are multiplied by its alpha.
        premultiplied: bool = false, key("Premultiplied", NONE).when(&[HAS_ALPHA, HAS_BYTES_OF_ALPHA]);
        /// Whether only what distorts is drawn, as a normal map for another engine.
        distortion_map: bool = false, key("Distortion map", NONE);
        /// So many samples each way in each pixel, for thin sparks.
        supersample: u32 = 1, key("Supersample", SAMPLES);
        /// The share of a frame for which the shutter is open.
        motion_blur: f64 = 0.0, key("Motion blur", FRACTION);
    }
}

const WIDER: Implied = implied!("640 for all but a flipbook", |it: &Export| (!it.is_flipbook()).then_some(640_u32));
const HIGHER: Implied = implied!("360 for all but a flipbook", |it: &Export| (!it.is_flipbook()).then_some(360_u32));
const ONLY_A_FLIPBOOK: Implied =
    implied!("`false` for all but a flipbook", |it: &Export| (!it.is_flipbook()).then_some(false));

const IS_FLIPBOOK: Condition = condition!(Absent, "for a flipbook", Export::is_flipbook);
const IS_STILL: Condition = condition!(Absent, "for a flipbook, frames or a picture", Export::is_still);
const MOVES: Condition = condition!(Absent, "for all but a picture", |it: &Export| it.kind != ExportKind::Picture);
const HAS_RATE: Condition = condition!(Absent, "for an animation, a video or frames", |it: &Export| {
    !it.is_flipbook() && it.kind != ExportKind::Picture
});
const HAS_ALPHA: Condition =
    condition!(Absent, "for all but MP4 and JPEG", |it: &Export| !["mp4", "jpg"].contains(&it.extension()));
const HAS_BYTES_OF_ALPHA: Condition =
    condition!(Absent, "for all but GIF and OpenEXR", |it: &Export| !["gif", "exr"].contains(&it.extension()));

impl Export {
    pub(crate) fn is_flipbook(&self) -> bool {
        self.kind == ExportKind::Flipbook
    }

    fn is_still(&self) -> bool {
        matches!(self.kind, ExportKind::Flipbook | ExportKind::Frames | ExportKind::Picture)
    }

    pub(crate) fn extension(&self) -> &'static str {
        use super::keys::Choice;
        if self.is_still() { self.format.word() } else { self.kind.word() }
    }
}
