//! Shows what an export has written, if that is a picture. A flipbook and an animated picture also play.

use crate::app::editor::inspector::color::paint_chequers;
use crate::app::export::Size;
use egui::{Color32, ColorImage, Rect, TextureHandle, Ui, Vec2, pos2, vec2};
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, DynamicImage};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The longest side in pixels, of a picture's texture and of each of an animation's.
const TEXTURE_SIDE: u32 = 1024;
const FRAME_SIDE: u32 = 320;
/// The largest that a picture is on the screen, in points: alone, and beside another.
const ROOM: Vec2 = vec2(324.0, 240.0);
const HALF_ROOM: Vec2 = vec2(160.0, 160.0);
/// The most frames of an animation that are kept.
const MOST_FRAMES: usize = 300;
const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

pub struct Preview {
    file: PathBuf,
    cells: Option<Size>,
    /// None until the file has been opened.
    content: Option<PreviewContent>,
}

enum PreviewContent {
    Picture(TextureHandle),
    Flipbook {
        sheet: TextureHandle,
        cells: Size,
        fps: f64,
        ease: f64,
    },
    Animation(Animation),
    /// A file that cannot be shown, such as a video.
    Unreadable,
}

/// A GIF or an APNG. It decodes one frame each time it is shown, so that a long file does not stall the window.
struct Animation {
    /// None once the file is closed, which lets the next export replace it.
    unread: Option<image::Frames<'static>>,
    frames: Vec<TextureHandle>,
    /// The length of the frames that have been read.
    duration: Duration,
}

impl Preview {
    pub fn of(file: PathBuf, cells: Option<Size>) -> Self {
        Self { file, cells, content: None }
    }

    pub fn moves(&self) -> bool {
        matches!(self.content, Some(PreviewContent::Flipbook { .. } | PreviewContent::Animation(_)))
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let time = ui.input(|input| input.time);
        match self.content.get_or_insert_with(|| read(ui, &self.file, self.cells).unwrap_or(PreviewContent::Unreadable))
        {
            PreviewContent::Picture(texture) => paint(ui, texture, WHOLE, ROOM),
            PreviewContent::Flipbook { sheet, cells: Size { width, height }, fps, ease } => {
                let count = *width * *height;
                let description = self.file.with_extension("json");
                let description = description.file_name().unwrap_or_default().display();
                ui.label(format!("{count} frames at {fps:.1} a second, described in {description}"));
                let frame = ((time * *fps / f64::from(count)).fract().powf(ease.recip()) * f64::from(count)) as u32;
                let cell = Vec2::ONE / vec2(*width as f32, *height as f32);
                let corner = cell * vec2((frame % *width) as f32, (frame / *width) as f32);
                ui.horizontal(|ui| {
                    paint(ui, sheet, WHOLE, HALF_ROOM);
                    paint(ui, sheet, Rect::from_min_size(corner.to_pos2(), cell), HALF_ROOM);
                });
            }
            PreviewContent::Animation(animation) => animation.show(ui, time),
            PreviewContent::Unreadable => {}
        }
    }
}

impl Animation {
    fn open(file: &Path) -> Option<Self> {
        let reader = BufReader::new(std::fs::File::open(file).ok()?);
        let unread = match file.extension()?.to_ascii_lowercase().to_str()? {
            "gif" => GifDecoder::new(reader).ok()?.into_frames(),
            "apng" => PngDecoder::new(reader).ok()?.apng().ok()?.into_frames(),
            _ => return None,
        };
        Some(Self { unread: Some(unread), frames: Vec::new(), duration: Duration::ZERO })
    }

    fn show(&mut self, ui: &mut Ui, time: f64) {
        let next = self.unread.as_mut().filter(|_| self.frames.len() < MOST_FRAMES).and_then(Iterator::next);
        let index = if let Some(Ok(frame)) = next {
            self.duration += Duration::from(frame.delay());
            let picture = shrunk(frame.into_buffer().into(), FRAME_SIDE);
            self.frames.push(upload(ui, picture, ColorImage::from_rgba_unmultiplied));
            self.frames.len() - 1
        } else {
            self.unread = None;
            ((time / self.duration.as_secs_f64()).fract() * self.frames.len() as f64) as usize
        };
        if let Some(frame) = self.frames.get(index) {
            paint(ui, frame, WHOLE, ROOM);
            ui.label(format!("frame {} of {}", index + 1, self.frames.len()));
        }
    }
}

fn read(ui: &Ui, file: &Path, cells: Option<Size>) -> Option<PreviewContent> {
    if let Some(animation) = Animation::open(file) {
        return Some(PreviewContent::Animation(animation));
    }
    let picture = shrunk(crate::asset::picture::open(file).ok()?.into(), TEXTURE_SIDE);
    let description = cells.and_then(|_| std::fs::read(file.with_extension("json")).ok()).unwrap_or_default();
    let meta = &serde_json::from_slice::<serde_json::Value>(&description).unwrap_or_default()["meta"];
    let is_premultiplied = meta["premultipliedAlpha"] == true;
    let from_bytes =
        if is_premultiplied { ColorImage::from_rgba_premultiplied } else { ColorImage::from_rgba_unmultiplied };
    let texture = upload(ui, picture, from_bytes);
    Some(match cells.zip(meta["fps"].as_f64()) {
        Some((cells, fps)) => {
            PreviewContent::Flipbook { sheet: texture, cells, fps, ease: meta["ease"].as_f64().unwrap_or(1.0) }
        }
        None => PreviewContent::Picture(texture),
    })
}

fn shrunk(picture: DynamicImage, side: u32) -> DynamicImage {
    if picture.width().max(picture.height()) > side { picture.thumbnail(side, side) } else { picture }
}

fn upload(ui: &Ui, picture: DynamicImage, from_bytes: fn([usize; 2], &[u8]) -> ColorImage) -> TextureHandle {
    let picture = from_bytes([picture.width() as usize, picture.height() as usize], &picture.into_rgba8());
    ui.ctx().load_texture("export", picture, egui::TextureOptions::LINEAR)
}

fn paint(ui: &mut Ui, texture: &TextureHandle, part: Rect, room: Vec2) {
    let size = texture.resolution_vec2() * part.size();
    let (_, rect) = ui.allocate_space(size * (room / size).min_elem());
    paint_chequers(ui.painter(), rect);
    ui.painter().image(texture.id(), rect, part, Color32::WHITE);
}
