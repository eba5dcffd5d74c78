//! Sends one material's particles down the paths that their widths call for, and keeps the blend order across those.

use super::cache::Cache;
use super::canvas::{BoundMaterial, Canvas, VertexRange};
use super::fixed::Fixed;
use super::gpu_pool::VertexLists;
use super::layout::VertexLayout;
use super::mesh::SolidLayer;
use super::pack::{Overflow, Packer};
use super::route::{Route, Routes};
use super::splat::{self, ComputeSplats, CpuSplats, Splats};
use super::textures::Uploaded;
use super::{Fallback, Mode, Pipeline, Style, quad, sprite};
use crate::draw::evaluate::{BlockSource, PoolView, SHARE};
use crate::draw::material::Material;
use crate::draw::vertex::Vertex;
use crate::gl::{GlTexture, Stream, StreamRange};
use crate::gpu::GpuPool;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{Blend, Filter};
use crate::sim::simd::BLOCK;
use crate::{DrawBatch, DrawList, Result, Surface};
use std::sync::Arc;

/// The most particles that are written and drawn at a time, so that the driver draws while the next are packed.
pub(super) const CHUNK: usize = 1 << 17;
/// llvmpipe sets points up on the caller's thread, and fills them on others only once it is flushed. With so many at a
/// time the two overlap, and the points are still in the cache.
const LLVMPIPE_CHUNK: usize = 1 << 14;
/// The CPU bins so many splats before it adds them up. Each chunk reads the whole picture, and its bins take 6 MB.
const CPU_SPLAT_CHUNK: usize = 1 << 18;

pub(super) struct Submitter<'s, 'a> {
    pub canvas: &'s mut Canvas<'a>,
    pub cache: &'s mut Cache,
    pub style: Style,
}

impl Submitter<'_, '_> {
    /// One of the `list`'s own batches, other than opaque solids. `material` is the batch's, or what the fixed pipeline's
    /// limits leave of it.
    pub fn batch(&mut self, material: &Material, list: &DrawList, batch: &DrawBatch) -> Result<()> {
        let vertices = &list.vertices()[batch.range.clone()];
        if material.covers() || self.is_fixed() {
            // The light that they may cover is laid down first.
            self.cache.splats.resolve(self.canvas)?;
        }
        if material.solid().is_some() {
            return self.solids(material, vertices, list.surfaces(batch), SolidLayer::Translucent, None);
        }
        let packer = self.packer(material, batch.material.is_ribbon());
        if batch.material.is_ribbon() || (self.is_fixed() && material.is_shaped() && !material.is_impostor) {
            self.canvas.report.count(Route::Quad, Route::Quad, batch.polygons.len());
            return match self.is_fixed() {
                true => self
                    .fixed(material, |fixed, frames| fixed.polygons(frames, &list.polygons()[batch.polygons.clone()])),
                false => self.ribbons(material, &list.joints()[batch.joints.clone()]),
            };
        }
        let main = packer.routes.main();
        if self.is_fixed() {
            let largest_point = self.canvas.gl.driver.largest_point;
            self.canvas.report.count(main, main, vertices.len());
            self.fixed(material, |fixed, frames| match main {
                Route::Sprite => fixed.sprites(material, &frames[0], largest_point, vertices),
                _ => fixed.quads(material, frames, vertices),
            })
        } else if material.covers() || main == Route::Quad {
            self.in_order(material, &packer, vertices, list.surfaces(batch))
        } else {
            self.unordered(material, &packer, BlockSource::Vertices(vertices))
        }
    }

    /// Particles that add light, straight from their pool.
    pub fn pool(&mut self, material: &Material, particles: PoolView<'_>) -> Result<()> {
        let packer = self.packer(material, false);
        self.unordered(material, &packer, BlockSource::Pool(particles))
    }

    pub fn gpu_pool(&mut self, material: &Material, pool: &GpuPool, state: &EmitterState) -> Result<()> {
        let routes = self.routes(material, false, ComputeSplats::can_draw_on(self.canvas));
        let bound = self.bound(material)?;
        let lists =
            VertexLists::reserve(&mut self.cache.lists, self.canvas.gl, pool.largest_page() * bound.layout.bytes())?;
        self.canvas.report.count(routes.main(), routes.main(), pool.count() >> self.style.filter.halvings);
        lists.draw(self.canvas, &mut self.cache.splats.compute, &bound, routes, self.style.filter, (pool, state))
    }

    /// Outlines are always drawn by shaders.
    pub fn is_fixed(&self) -> bool {
        self.style.pipeline == Pipeline::Fixed && !self.canvas.is_outlining
    }

    fn splats_on_cpu(&self) -> bool {
        self.style.splats_on_cpu(&self.canvas.gl.driver)
    }

    pub fn bound<'m>(&mut self, material: &'m Material) -> Result<BoundMaterial<'m>> {
        let maps = self.maps(material)?;
        let Cache { textures, meshes, .. } = self.cache;
        let Uploaded { images, stamps, trim } = textures.get(self.canvas, meshes, material, true)?;
        Ok(BoundMaterial {
            material,
            image: images[0].clone(),
            maps,
            stamps: stamps.clone(),
            trim: *trim,
            layout: VertexLayout::of(material),
        })
    }

    fn packer(&mut self, material: &Material, is_ribbon: bool) -> Packer {
        let can_splat = if self.splats_on_cpu() { CpuSplats::can_draw_on } else { ComputeSplats::can_draw_on };
        let routes = self.routes(material, is_ribbon, can_splat(self.canvas));
        Packer {
            camera: self.canvas.camera.clone(),
            point_size: material.point_size,
            layout: VertexLayout::of(material),
            routes,
        }
    }

    fn routes(&mut self, material: &Material, is_ribbon: bool, can_splat: bool) -> Routes {
        let mut routes = Routes::ONLY_QUADS;
        let canvas = &mut *self.canvas;
        match self.style.mode {
            Mode::Quad => {}
            _ if is_ribbon || material.is_shaped() => canvas.report.note(Fallback::Polygons),
            _ if material.stretches => canvas.report.note(Fallback::Stretched),
            // The two would round to different texels.
            _ if material.filter == Filter::Nearest => canvas.report.note(Fallback::Nearest),
            _ if self.style.pipeline == Pipeline::Fixed && material.has_detail() => {
                canvas.report.note(Fallback::FixedPoints)
            }
            Mode::Sprite => routes.widest_sprite = canvas.widest_sprite(material),
            Mode::Splat => {
                routes.widest_sprite = canvas.widest_sprite(material);
                if material.blend != Blend::Add {
                    canvas.report.note(Fallback::AlphaSplats);
                } else if material.is_shaded() || canvas.camera.fog.is_some() {
                    canvas.report.note(Fallback::ShadedSplats);
                } else if canvas.target.is_hdr || material.intensity != 1.0 {
                    canvas.report.note(Fallback::IntenseSplats);
                } else if !can_splat {
                    canvas.report.note(Fallback::SplatTarget);
                } else if !canvas.is_outlining {
                    routes.widest_splat = splat::WIDEST;
                }
            }
        }
        routes
    }

    /// Additive particles, a chunk at a time: first those that take the main path, and then those that were overflowed.
    fn unordered(&mut self, material: &Material, packer: &Packer, particles: BlockSource<'_>) -> Result<()> {
        let bound = self.bound(material)?;
        let main = packer.routes.main();
        let is_on_cpu = main == Route::Splat && self.splats_on_cpu();
        let flushes_early = main == Route::Sprite && self.canvas.gl.driver.is_llvmpipe();
        let chunk = if is_on_cpu {
            CPU_SPLAT_CHUNK
        } else if flushes_early {
            LLVMPIPE_CHUNK
        } else {
            CHUNK
        } / BLOCK;
        for first in (0..particles.blocks()).step_by(chunk) {
            let blocks = first..particles.blocks().min(first + chunk);
            let count = particles.count(blocks.clone());
            if count == 0 {
                continue;
            } else if first > 0 && flushes_early {
                self.canvas.gl.flush();
            }
            let kept = |overflows: &[Overflow]| count - overflows.iter().map(Overflow::count).sum::<usize>();
            let Cache { stream, splats, overflows, .. } = self.cache;
            let shares = blocks.len().div_ceil(SHARE);
            overflows.resize_with(shares.max(overflows.len()), Overflow::default);
            let overflows = &mut overflows[..shares];
            overflows.iter_mut().for_each(Overflow::clear);
            if is_on_cpu {
                splats.cpu.draw(self.canvas, &bound, packer, particles, blocks, overflows)?;
            } else {
                let StreamRange { buffer, offset } = stream
                    .write(count * bound.layout.words(), |out| packer.pack_blocks(particles, blocks, out, overflows))?;
                if kept(overflows) > 0 {
                    send(self.canvas, splats, &bound, main, VertexRange::new(buffer, offset, count))?;
                }
            }
            if kept(overflows) > 0 {
                self.canvas.report.count(main, main, kept(overflows));
            }
            let by_route = overflows.iter().flat_map(|it| [(Route::Sprite, &it.sprites), (Route::Quad, &it.quads)]);
            for (route, vertices) in by_route.filter(|(_, vertices)| !vertices.is_empty()) {
                self.canvas.report.count(route, main, vertices.len());
                send(self.canvas, splats, &bound, route, write(stream, bound.layout, vertices, &[])?)?;
            }
        }
        Ok(())
    }

    /// Where a particle is too wide for a sprite, they go in runs of each kind. Those that have `surfaces` are all quads.
    fn in_order(
        &mut self,
        material: &Material,
        packer: &Packer,
        vertices: &[Vertex],
        surfaces: &[Surface],
    ) -> Result<()> {
        let bound = self.bound(material)?;
        let main = packer.routes.main();
        let route = |vertex: &Vertex| if main == Route::Quad { main } else { packer.route(vertex) };
        let mut surfaces = surfaces.chunks(CHUNK);
        for vertices in vertices.chunks(CHUNK) {
            let mut batch = write(&mut self.cache.stream, bound.layout, vertices, surfaces.next().unwrap_or_default())?;
            let mut routes = vertices.iter().map(route).peekable();
            while let Some(route) = routes.next() {
                batch.count = 1 + std::iter::from_fn(|| routes.next_if_eq(&route)).count();
                self.canvas.report.count(route, main, batch.count);
                send(self.canvas, &mut self.cache.splats, &bound, route, batch)?;
                batch.offset += batch.count * bound.layout.bytes();
            }
        }
        Ok(())
    }

    /// Has `draw` use the fixed pipeline, with a texture for each of the material's frames.
    fn fixed(&mut self, material: &Material, draw: impl FnOnce(Fixed<'_>, &[Arc<GlTexture>])) -> Result<()> {
        let Cache { legacy: Some(legacy), textures, meshes, .. } = self.cache else { return Ok(()) };
        let frames = &textures.get(self.canvas, meshes, material, false)?.images;
        self.canvas.apply(material.blend);
        draw(Fixed { legacy, camera: &self.canvas.camera }, frames);
        Ok(())
    }
}

/// Sends `vertices` to the driver, and after them their `surfaces`, if they have any.
pub(super) fn write<'a>(
    stream: &'a mut Stream,
    layout: VertexLayout,
    vertices: &[Vertex],
    surfaces: &[Surface],
) -> Result<VertexRange<'a>> {
    let vertex_words = vertices.len() * layout.words();
    let surfaces: &[u32] = bytemuck::cast_slice(surfaces);
    let StreamRange { buffer, offset } = stream.write(vertex_words + surfaces.len(), |out| {
        let (out, after) = out.split_at_mut(vertex_words);
        layout.copy(vertices, out);
        after.copy_from_slice(surfaces);
    })?;
    let surface_offset = (!surfaces.is_empty()).then_some(offset + 4 * vertex_words);
    Ok(VertexRange { surface_offset, ..VertexRange::new(buffer, offset, vertices.len()) })
}

fn send(
    canvas: &mut Canvas<'_>,
    splats: &mut Splats,
    bound: &BoundMaterial<'_>,
    route: Route,
    batch: VertexRange<'_>,
) -> Result<()> {
    match route {
        Route::Splat => splats.compute.draw(canvas, bound, batch),
        Route::Sprite => sprite::draw(canvas, bound, batch),
        Route::Quad => quad::draw(canvas, bound, batch),
    }
}
