//! Draws quads whose corners the CPU has placed. A point cannot show them, so they are the same in every mode.

use super::cache::Cache;
use super::fixed::Fixed;
use super::lighting::Lighting;
use super::route::Route;
use super::submit::Submitter;
use super::target::DepthUniforms;
use super::{Fallback, Mode};
use crate::draw::evaluate::PoolView;
use crate::draw::polygon::narrowest;
use crate::gl::{Attribute, Buffer, Count, Primitive, ShaderVariant, StreamRange, Usage, VertexFormat, Vertices};
use crate::{Corner, Dissolve, Material, Polygon, Result, TextureMode};
use std::borrow::Cow;

const PROGRAM: ShaderVariant = ShaderVariant::drawing(&["polygon.vert", "polygon.frag"]);
/// Their corners can be numbered in 16 bits.
const CHUNK: u16 = 1 << 13;
const NORMAL_MAP_UNIT: u32 = 1;
const MASK_UNIT: u32 = 2;
const CORNER: [Attribute; 6] = [
    Attribute { location: 0, format: VertexFormat::Floats(3), offset: 0 },
    Attribute { location: 1, format: VertexFormat::Floats(3), offset: 12 },
    Attribute { location: 2, format: VertexFormat::Floats(3), offset: 24 },
    Attribute { location: 3, format: VertexFormat::Floats(2), offset: 36 },
    Attribute { location: 4, format: VertexFormat::PackedColor, offset: 44 },
    Attribute { location: 5, format: VertexFormat::Floats(3), offset: 48 },
];

impl Submitter<'_, '_> {
    pub fn pool_of_polygons(&mut self, material: &Material, particles: PoolView<'_>) -> Result<()> {
        let mut polygons = std::mem::take(&mut self.cache.polygons);
        polygons.clear();
        particles.polygons(&self.canvas.camera, self.style.skipped_ids(), &mut polygons);
        if material.is_depth_sorted() {
            self.cache.sorter.sort_polygons(&mut polygons, &self.canvas.camera);
        }
        let drawn = self.polygons(material, &polygons);
        self.cache.polygons = polygons;
        drawn
    }

    pub fn polygons(&mut self, material: &Material, all: &[Polygon]) -> Result<()> {
        let mut polygons = Cow::from(all);
        if self.style.narrowest > 0.0 {
            polygons.to_mut().retain(|polygon| narrowest(polygon, &self.canvas.camera) >= self.style.narrowest);
            self.canvas.report.count(Route::LeftOut, Route::Quad, all.len() - polygons.len());
        }
        if polygons.is_empty() {
            return Ok(());
        } else if self.style.mode != Mode::Quad {
            self.canvas.report.note(Fallback::Polygons);
        }
        if material.covers() {
            self.cache.splats.resolve(self.canvas)?;
        }
        for chunk in polygons.chunks(CHUNK.into()) {
            self.canvas.report.count(Route::Quad, Route::Quad, chunk.len());
            if self.is_fixed() { self.fixed_polygons(material, chunk) } else { self.shaded_polygons(material, chunk) }?;
        }
        Ok(())
    }

    fn fixed_polygons(&mut self, material: &Material, polygons: &[Polygon]) -> Result<()> {
        let Cache { legacy: Some(legacy), textures, meshes, .. } = self.cache else { return Ok(()) };
        let frames = &textures.get(self.canvas, meshes, material, false)?.images;
        self.canvas.apply(material.blend);
        Fixed { legacy, camera: &self.canvas.camera }.polygons(frames, polygons);
        Ok(())
    }

    /// Binds the normal map, the mask and the solids' depths, as far as `material` uses them.
    fn bind_further_textures(&mut self, material: &Material) -> Result<Option<DepthUniforms>> {
        if let Some(texture) = material.normal_map.clone() {
            let map = Material { texture, texture_mode: TextureMode::Color, ..material.clone() };
            self.bound(&map)?.image.bind(NORMAL_MAP_UNIT);
        }
        if let Some(Dissolve { mask: texture, .. }) = material.dissolve.clone() {
            let mask = Material { texture, texture_mode: TextureMode::Mask, flipbook: None, ..material.clone() };
            self.bound(&mask)?.image.bind(MASK_UNIT);
        }
        if material.soft > 0.0 { self.canvas.bind_depths() } else { Ok(None) }
    }

    fn shaded_polygons(&mut self, material: &Material, polygons: &[Polygon]) -> Result<()> {
        let bound = self.bound(material)?;
        let depth = self.bind_further_textures(material)?;
        let lighting = Lighting::of(self.canvas, material);
        let canvas = &mut *self.canvas;
        let Cache { stream, polygon_indices, .. } = self.cache;
        let indices = match polygon_indices {
            Some(indices) => indices,
            None => {
                let all: Vec<_> =
                    (0..CHUNK).map(|polygon| [0, 1, 2, 2, 1, 3].map(|corner| 4 * polygon + corner)).collect();
                polygon_indices.insert(Buffer::holding(canvas.gl, &all, Usage::UploadedOnce)?)
            }
        };
        let words: &[u32] = bytemuck::cast_slice(polygons);
        let StreamRange { buffer, offset } = stream.write(words.len(), |out| out.copy_from_slice(words))?;

        let size = canvas.target.viewport.size().map(|side| side as f32);
        let across = [0, 1].map(|axis| f32::from(material.ribbon_across == Some(axis)));
        let variant = PROGRAM
            .with("RIBBON", material.ribbon_across.is_some())
            .with("BLEND_FRAMES", material.flipbook.as_ref().is_some_and(|book| book.blend))
            .with("LIT", material.light.is_some())
            .with("NORMAL_MAP", material.normal_map.is_some())
            .with("DISSOLVE", material.dissolve.is_some())
            .with("SOFT", depth.is_some());
        let program = canvas.activate(variant, &bound)?;
        lighting.apply(program.set("u_normal_map", NORMAL_MAP_UNIT as i32));
        depth.iter().for_each(|depth| depth.apply(program.set("u_soft", material.soft)));
        if let Some(dissolve) = &material.dissolve {
            let edge = <[f32; 4]>::from(dissolve.edge_color);
            program.set("u_mask", MASK_UNIT as i32).set("u_softness", dissolve.softness.max(1e-4)).set("u_edge", edge);
        }
        program.set("u_frames", material.flipbook.as_ref().map_or(1, |book| book.frame_count()) as f32);
        program.set("u_size", size).set("u_snap", material.is_snapped).set("u_across", across);
        canvas.apply(material.blend);
        let corners = Vertices { buffer, offset, stride: size_of::<Corner>(), attributes: &CORNER };
        let count = Count::Indexed { indices, count: 6 * polygons.len() };
        canvas.array.feed(Some(corners), None).draw(Primitive::Triangles, count);
        Ok(())
    }
}
