//! Shows what an export has written, if that is a picture. A flipbook also plays, as a game would play it.

use crate::app::editor::paint_chequers;
use crate::export::Size;
use egui::{Color32, ColorImage, Rect, TextureHandle, Ui, Vec2, pos2, vec2};
use std::path::{Path, PathBuf};

/// The longest side, of the texture in pixels and of each picture on the screen in points.
const TEXTURE_SIDE: u32 = 1024;
const SIDE: f32 = 160.0;

pub struct Preview {
    /// Until it has been read.
    file: Option<PathBuf>,
    cells: Option<Size>,
    texture: Option<TextureHandle>,
    fps: Option<f64>,
}

impl Preview {
    pub fn of(file: PathBuf, cells: Option<Size>) -> Self {
        Self { file: Some(file), cells, texture: None, fps: None }
    }

    pub fn moves(&self) -> bool {
        self.texture.is_some() && self.fps.is_some()
    }

    fn read(&mut self, ui: &Ui, file: &Path) -> Option<()> {
        let mut picture = image::open(file).ok()?;
        if picture.width().max(picture.height()) > TEXTURE_SIDE {
            picture = picture.thumbnail(TEXTURE_SIDE, TEXTURE_SIDE);
        }
        let description = self.cells.and_then(|_| std::fs::read(file.with_extension("json")).ok()).unwrap_or_default();
        let meta = &serde_json::from_slice::<serde_json::Value>(&description).unwrap_or_default()["meta"];
        let is_premultiplied = meta["premultipliedAlpha"] == true;
        let from_bytes =
            if is_premultiplied { ColorImage::from_rgba_premultiplied } else { ColorImage::from_rgba_unmultiplied };
        let picture = from_bytes([picture.width() as usize, picture.height() as usize], &picture.into_rgba8());
        self.texture = Some(ui.ctx().load_texture("export", picture, egui::TextureOptions::LINEAR));
        self.fps = meta["fps"].as_f64();
        Some(())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.file.take().and_then(|file| self.read(ui, &file));
        let Some(texture) = &self.texture else { return };
        ui.horizontal(|ui| {
            paint(ui, texture, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)));
            if let (Some(Size { width, height }), Some(fps)) = (self.cells, self.fps) {
                let frame = (ui.input(|input| input.time) * fps % f64::from(width * height)) as u32;
                let cell = Vec2::ONE / vec2(width as f32, height as f32);
                let corner = cell * vec2((frame % width) as f32, (frame / width) as f32);
                paint(ui, texture, Rect::from_min_size(corner.to_pos2(), cell));
            }
        });
    }
}

fn paint(ui: &mut Ui, texture: &TextureHandle, part: Rect) {
    let size = texture.resolution_vec2() * part.size();
    let (_, rect) = ui.allocate_space(size * SIDE / size.max_elem());
    paint_chequers(ui.painter(), rect);
    ui.painter().image(texture.id(), rect, part, Color32::WHITE);
}
