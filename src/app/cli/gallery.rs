//! `gallery`, which puts many scenes on one contact sheet: pictures in a grid, each with a caption beneath it.

use super::GalleryArgs;
use crate::Scene;
use crate::app::context::Headless;
use crate::app::export::formats::stills;
use crate::app::export::progress::Progress;
use crate::app::export::{Size, temp_file};
use crate::app::setup::Flags;
use ab_glyph::{Font, FontRef, ScaleFont, point};
use anyhow::{Result, anyhow};
use image::{Rgba, RgbaImage, imageops};
use std::path::PathBuf;

pub fn run(arguments: &GalleryArgs, flags: &Flags) -> Result<()> {
    let all = || Scene::builtin_names().map(PathBuf::from).collect();
    let scenes: Vec<PathBuf> = if arguments.scenes.is_empty() { all() } else { arguments.scenes.clone() };
    stills::check_target(&arguments.output)?;
    temp_file::catch_interrupts();

    let context = Headless::new()?;
    let players = scenes.iter().map(|scene| flags.player(scene)).collect::<Result<Vec<_>>>()?;
    let mut offscreen = flags.offscreen(&context, Size { width: 384, height: 216 })?;
    let count = scenes.len() as u32;
    let columns = if count <= 3 { count } else { f64::from(count).sqrt().round() as u32 };
    let mut sheet = ContactSheet::new(offscreen.size(), count, columns)?;
    let mut progress = Progress::new("scene", count.into());
    for ((mut player, name), done) in players.into_iter().zip(&scenes).zip(1..) {
        flags.apply_simulation(&mut player, &offscreen.renderer)?;
        flags.play_to_moment(&mut player)?;
        offscreen.draw(&player, &player.scene().camera)?;
        sheet.add(&offscreen.picture(), &name.file_name().unwrap_or_default().to_string_lossy())?;
        progress.reach(done)?;
    }
    stills::save(sheet.into_picture(), &arguments.output)
}

const PAPER: Rgba<u8> = Rgba([34, 36, 42, 255]);
const GAP: u32 = 4;

pub struct ContactSheet {
    picture: RgbaImage,
    tile: Size,
    /// A tile with its caption and its gap.
    cell: Size,
    columns: u32,
    filled: u32,
}

impl ContactSheet {
    /// An empty sheet for `count` pictures of the size `tile`.
    pub fn new(tile: Size, count: u32, columns: u32) -> Result<Self> {
        let cell = Size { width: tile.width + GAP, height: tile.height + (tile.width / 20).clamp(20, 44) };
        let cells = Size { width: columns, height: count.div_ceil(columns) };
        let whole = cell.times(cells).map_err(|cause| anyhow!("the sheet {cause}; choose a smaller --size"))?;
        let picture = RgbaImage::from_pixel(whole.width + GAP, whole.height + GAP, PAPER);
        Ok(Self { picture, tile, cell, columns, filled: 0 })
    }

    /// Fills the next place, row by row.
    pub fn add(&mut self, picture: &RgbaImage, caption: &str) -> Result<()> {
        let left = GAP + self.filled % self.columns * self.cell.width;
        let top = GAP + self.filled / self.columns * self.cell.height;
        let label = lettering(caption, Size { height: self.cell.height - self.tile.height, ..self.tile })?;
        imageops::replace(&mut self.picture, picture, left.into(), top.into());
        imageops::replace(&mut self.picture, &label, left.into(), (top + self.tile.height).into());
        self.filled += 1;
        Ok(())
    }

    pub fn into_picture(self) -> RgbaImage {
        self.picture
    }
}

/// One line of text, made smaller if it would not fit.
fn lettering(text: &str, size: Size) -> Result<RgbaImage> {
    let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)?;
    let advance = font.as_scaled(1.0).h_advance(font.glyph_id('m'));
    let fitting = size.width as f32 / (advance * (text.chars().count() + 1) as f32);
    let scale = fitting.min(0.68 * size.height as f32);
    let mut label = RgbaImage::from_pixel(size.width, size.height, PAPER);
    for (index, letter) in text.chars().enumerate() {
        let origin = point((index as f32 + 0.5) * advance * scale, (0.68 * size.height as f32).round());
        let glyph = font.glyph_id(letter).with_scale_and_position(scale, origin);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            if let Some(pixel) = label.get_pixel_mut_checked(x + corner.x as u32, y + corner.y as u32) {
                pixel.0 = pixel.0.map(|paper| paper + (f32::from(u8::MAX - paper) * coverage.min(1.0)) as u8);
            }
        });
    }
    Ok(label)
}
