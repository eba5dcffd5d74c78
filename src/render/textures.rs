//! The textures that materials use, uploaded once and let go when their pictures are gone.

use super::canvas::Canvas;
use super::mesh::{self, Meshes};
use super::mipmap;
use super::splat::Stamps;
use super::trim::Trim;
use crate::Result;
use crate::draw::material::Material;
use crate::gl::{Gl, GlTexture};
use crate::settings::{Color, Curve, Filter, TextureMode};
use image::{Rgba, RgbaImage, imageops};
use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// What has not been drawn for this many passes is let go.
const PATIENCE: u64 = 4096;
const RAMP_PATIENCE: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TextureKey {
    /// Of the pixels or the mesh. The entry's `Weak` keeps it from being used again.
    address: usize,
    mode: TextureMode,
    filter: Filter,
    repeats: [bool; 2],
    region: Option<[u32; 4]>,
    /// Columns, rows and frames.
    grid: [u32; 3],
    is_layered: bool,
    is_baked_lit: bool,
}

struct CachedTexture {
    origin: Weak<dyn Any + Send + Sync>,
    uploaded: Option<Uploaded>,
    last_pass: u64,
}

/// A material's frames: as the layers of one texture, or, for the fixed pipeline, as a texture each.
pub(super) struct Uploaded {
    pub images: Arc<[Arc<GlTexture>]>,
    pub stamps: Arc<Stamps>,
    pub trim: Trim,
}

#[derive(Default)]
pub(super) struct Textures {
    entries: HashMap<TextureKey, CachedTexture>,
    /// Each with the last pass that drew it.
    ramps: Vec<(Arc<Curve<Color>>, Arc<GlTexture>, u64)>,
    pass: u64,
}

impl Textures {
    pub fn begin_pass(&mut self) {
        self.pass += 1;
        self.entries.retain(|_, entry| entry.origin.strong_count() > 0 && entry.last_pass + PATIENCE > self.pass);
        // While a ramp is edited, each frame has a new one.
        self.ramps.retain(|(_, _, last_pass)| last_pass + RAMP_PATIENCE > self.pass);
    }

    /// A row of texels, from the first colour to the last.
    pub fn ramp(&mut self, gl: &Gl, ramp: &Arc<Curve<Color>>) -> Result<Arc<GlTexture>> {
        if let Some((_, image, last_pass)) = self.ramps.iter_mut().find(|(known, ..)| known == ramp) {
            *last_pass = self.pass;
            return Ok(image.clone());
        }
        let texel = |x: u32, _| Rgba(Color::from(ramp.channels_at(x as f32 / 255.0)).to_bytes());
        let image = Arc::new(GlTexture::flat(gl, &[RgbaImage::from_fn(256, 1, texel)])?);
        self.ramps.push((ramp.clone(), image.clone(), self.pass));
        Ok(image)
    }

    pub fn get(
        &mut self,
        canvas: &mut Canvas<'_>,
        meshes: &mut Meshes,
        material: &Material,
        for_shader: bool,
    ) -> Result<&Uploaded> {
        let origin: Arc<dyn Any + Send + Sync> = match material.mesh.as_ref().filter(|_| material.is_impostor) {
            Some(mesh) => mesh.data.clone(),
            None => material.texture.data.clone(),
        };
        let grid = material.flipbook.as_ref().map_or([1; 3], |book| [book.columns, book.rows, book.frame_count()]);
        let is_layered = for_shader && material.has_frames();
        let key = TextureKey {
            address: Arc::as_ptr(&origin).addr(),
            mode: material.texture_mode,
            filter: material.filter,
            repeats: material.repeats,
            region: material.region,
            grid,
            is_layered,
            is_baked_lit: material.is_baked_lit,
        };
        let entry = self.entries.entry(key).or_insert_with(|| CachedTexture {
            origin: Arc::downgrade(&origin),
            uploaded: None,
            last_pass: 0,
        });
        entry.last_pass = self.pass;
        let uploaded = match entry.uploaded.take() {
            Some(uploaded) => uploaded,
            None => upload(canvas, meshes, material, key)?,
        };
        Ok(entry.uploaded.insert(uploaded))
    }
}

fn upload(canvas: &mut Canvas<'_>, meshes: &mut Meshes, material: &Material, key: TextureKey) -> Result<Uploaded> {
    let frames = match material.is_impostor {
        true => mesh::bake_impostors(canvas, meshes, material)?,
        false => cells(&material.texture.pixels(material.texture_mode), key.region, key.grid),
    };
    let gl = canvas.gl;
    let largest = gl.driver.largest_texture;
    let fitting =
        |frame| mipmap::chain(frame).into_iter().filter(|level| level.width().max(level.height()) <= largest).collect();
    let frames: Vec<Vec<RgbaImage>> = frames.into_iter().map(fitting).collect();
    let images: Vec<Arc<GlTexture>> = match key.is_layered {
        true => vec![Arc::new(GlTexture::layered(gl, &frames)?)],
        false => frames.iter().map(|levels| GlTexture::flat(gl, levels).map(Arc::new)).collect::<Result<_>>()?,
    };
    images.iter().for_each(|image| image.repeat(key.repeats));
    if key.filter == Filter::Nearest {
        images.iter().for_each(|image| image.filter_nearest());
    }
    Ok(Uploaded { images: images.into(), stamps: Arc::new(Stamps::new(&frames)), trim: Trim::of(&frames) })
}

fn cells(sheet: &RgbaImage, region: Option<[u32; 4]>, [columns, rows, frames]: [u32; 3]) -> Vec<RgbaImage> {
    let [x, y, width, height] = region.unwrap_or([0, 0, sheet.width(), sheet.height()]);
    let cell = |frame: u32| {
        let [left, top] = [x + frame % columns * width / columns, y + frame / columns * height / rows];
        imageops::crop_imm(sheet, left, top, width / columns, height / rows).to_image()
    };
    (0..frames).map(cell).collect()
}
