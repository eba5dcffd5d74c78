//! Sends one material's particles down the paths that their widths call for, and keeps the blend order across those.

use super::cache::Cache;
use super::canvas::{BoundMaterial, Canvas, VertexRange};
use super::fixed::Fixed;
use super::gpu_pool::VertexLists;
use super::layout::VertexLayout;
use super::pack::{Overflow, Packer};
use super::route::{Route, Routes};
use super::splat::{self, ComputeSplats, CpuSplats, Splats};
use super::textures::Uploaded;
use super::{Fallback, Mode, Pipeline, Style, quad, sprite};
use crate::Result;
use crate::draw::evaluate::{BlockSource, PoolView};
use crate::draw::material::Material;
use crate::draw::vertex::Vertex;
use crate::gl::{Stream, StreamRange};
use crate::gpu::GpuPool;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{Blend, Filter};
use crate::sim::simd::BLOCK;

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
    pub fn pool(&mut self, material: &Material, particles: PoolView<'_>) -> Result<()> {
        if particles.pool.lists.active() == 0 {
            return Ok(());
        }
        let is_ordered = material.covers() || self.is_fixed();
        if is_ordered || self.style.halvings > 0 {
            let mut ordered = std::mem::take(&mut self.cache.ordered);
            ordered.clear();
            self.cache.sorter.append(
                particles,
                &self.canvas.camera,
                is_ordered,
                self.style.skipped_ids(),
                &mut ordered,
            );
            if material.is_depth_sorted() {
                self.cache.sorter.sort_by_depth(&mut ordered, &self.canvas.camera);
            }
            let drawn = self.vertices(material, &ordered);
            self.cache.ordered = ordered;
            return drawn;
        }
        self.unordered(material, BlockSource::Pool(particles))
    }

    /// They are drawn in the order in which they are given, if that matters.
    pub fn vertices(&mut self, material: &Material, vertices: &[Vertex]) -> Result<()> {
        if material.covers() || self.is_fixed() {
            // The light that they may cover is laid down first.
            self.cache.splats.resolve(self.canvas)?;
        }
        if material.solid().is_some() {
            self.canvas.report.note(Fallback::Meshes);
            return self.translucent_solids(material, vertices);
        }
        if !material.covers() && !self.is_fixed() {
            return self.unordered(material, BlockSource::Vertices(vertices));
        }
        let packer = self.packer(material);
        if self.is_fixed() {
            return self.fixed(material, &packer, vertices);
        }
        let bound = self.bound(material)?;
        vertices.chunks(CHUNK).try_for_each(|chunk| self.in_order(&packer, &bound, chunk))
    }

    pub fn gpu_pool(&mut self, material: &Material, pool: &GpuPool, state: &EmitterState) -> Result<()> {
        let routes = self.routes(material, ComputeSplats::can_draw_on(self.canvas));
        let bound = self.bound(material)?;
        let lists =
            VertexLists::reserve(&mut self.cache.lists, self.canvas.gl, pool.largest_page() * bound.layout.bytes())?;
        self.canvas.report.count(routes.main(), routes.main(), pool.count() >> self.style.halvings);
        lists.draw(self.canvas, &mut self.cache.splats.compute, &bound, routes, state, pool)
    }

    /// Outlines are always drawn by shaders.
    pub fn is_fixed(&self) -> bool {
        self.style.pipeline == Pipeline::Fixed && !self.canvas.is_outlining
    }

    fn splats_on_cpu(&self) -> bool {
        self.style.splats_on_cpu(&self.canvas.gl.driver)
    }

    pub fn bound<'m>(&mut self, material: &'m Material) -> Result<BoundMaterial<'m>> {
        let Uploaded { images, stamps, trim } =
            self.cache.textures.get(self.canvas, &mut self.cache.meshes, material, true)?;
        Ok(BoundMaterial {
            material,
            image: images[0].clone(),
            stamps: stamps.clone(),
            trim: *trim,
            layout: VertexLayout::of(material),
        })
    }

    fn packer(&mut self, material: &Material) -> Packer {
        let can_splat = if self.splats_on_cpu() { CpuSplats::can_draw_on } else { ComputeSplats::can_draw_on };
        let routes = self.routes(material, can_splat(self.canvas));
        Packer {
            camera: self.canvas.camera.clone(),
            point_size: material.point_size,
            layout: VertexLayout::of(material),
            routes,
        }
    }

    fn routes(&mut self, material: &Material, can_splat: bool) -> Routes {
        let mut routes = Routes::only_quads(&self.style);
        let canvas = &mut *self.canvas;
        match self.style.mode {
            Mode::Quad => {}
            _ if material.stretches => canvas.report.note(Fallback::Stretched),
            // The two would round to different texels.
            _ if material.filter == Filter::Nearest => canvas.report.note(Fallback::Nearest),
            _ if self.style.pipeline == Pipeline::Fixed && !material.is_plain() => {
                canvas.report.note(Fallback::FixedPoints)
            }
            Mode::Sprite => routes.widest_sprite = canvas.widest_sprite(material),
            Mode::Splat => {
                routes.widest_sprite = canvas.widest_sprite(material);
                if material.blend != Blend::Add {
                    canvas.report.note(Fallback::AlphaSplats);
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
    fn unordered(&mut self, material: &Material, particles: BlockSource<'_>) -> Result<()> {
        let packer = self.packer(material);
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
            let Cache { stream, splats, .. } = self.cache;
            let mut overflows = Vec::new();
            if is_on_cpu {
                overflows = splats.cpu.draw(self.canvas, &bound, &packer, particles, blocks)?;
            } else {
                let StreamRange { buffer, offset } = stream.write(count * bound.layout.words(), |out| {
                    overflows = packer.pack_blocks(particles, blocks, out)
                })?;
                if kept(&overflows) > 0 {
                    send(self.canvas, splats, &bound, main, VertexRange { buffer, offset, count, command: None })?;
                }
            }
            if kept(&overflows) > 0 {
                self.canvas.report.count(main, main, kept(&overflows));
            }
            self.overflowed(&bound, main, overflows)?;
        }
        Ok(())
    }

    fn overflowed(&mut self, bound: &BoundMaterial<'_>, main: Route, overflows: Vec<Overflow>) -> Result<()> {
        let Cache { stream, splats, .. } = self.cache;
        for overflow in overflows {
            self.canvas.report.count(Route::LeftOut, main, overflow.left_out);
            for (route, vertices) in [(Route::Sprite, overflow.sprites), (Route::Quad, overflow.quads)] {
                if !vertices.is_empty() {
                    self.canvas.report.count(route, main, vertices.len());
                    send(self.canvas, splats, bound, route, write(stream, bound.layout, &vertices)?)?;
                }
            }
        }
        Ok(())
    }

    /// Particles that cover each other. Where one is too wide for a sprite, they go in runs of each kind.
    fn in_order(&mut self, packer: &Packer, bound: &BoundMaterial<'_>, vertices: &[Vertex]) -> Result<()> {
        let mut batch = write(&mut self.cache.stream, bound.layout, vertices)?;
        let mut routes = vertices.iter().map(|vertex| packer.route(vertex)).peekable();
        while let Some(route) = routes.next() {
            batch.count = 1 + std::iter::from_fn(|| routes.next_if_eq(&route)).count();
            self.canvas.report.count(route, packer.routes.main(), batch.count);
            send(self.canvas, &mut self.cache.splats, bound, route, batch)?;
            batch.offset += batch.count * bound.layout.bytes();
        }
        Ok(())
    }

    fn fixed(&mut self, material: &Material, packer: &Packer, vertices: &[Vertex]) -> Result<()> {
        let Cache { legacy: Some(legacy), textures, meshes, .. } = self.cache else { return Ok(()) };
        let frames = &textures.get(self.canvas, meshes, material, false)?.images;
        let is_drawn = |vertex: &&Vertex| packer.routes.narrowest == 0.0 || packer.route(vertex) != Route::LeftOut;
        let drawn = vertices.iter().filter(is_drawn);
        let main = packer.routes.main();
        let count = drawn.clone().count();
        self.canvas.report.count(main, main, count);
        self.canvas.report.count(Route::LeftOut, main, vertices.len() - count);
        self.canvas.apply(material.blend);
        let fixed = Fixed { legacy, camera: &self.canvas.camera };
        match main {
            Route::Sprite => fixed.sprites(material, &frames[0], self.canvas.gl.driver.largest_point, drawn),
            _ => fixed.quads(material, frames, drawn),
        }
        Ok(())
    }
}

pub(super) fn write<'a>(stream: &'a mut Stream, layout: VertexLayout, vertices: &[Vertex]) -> Result<VertexRange<'a>> {
    let written = stream.write(vertices.len() * layout.words(), |out| {
        let pairs = out.chunks_exact_mut(layout.words()).zip(vertices);
        pairs.for_each(|(out, vertex)| out.copy_from_slice(&vertex.words()[..out.len()]));
    })?;
    Ok(VertexRange { buffer: written.buffer, offset: written.offset, count: vertices.len(), command: None })
}

fn send(
    canvas: &mut Canvas<'_>,
    splats: &mut Splats,
    bound: &BoundMaterial<'_>,
    route: Route,
    batch: VertexRange<'_>,
) -> Result<()> {
    match route {
        Route::LeftOut => Ok(()),
        Route::Splat => splats.compute.draw(canvas, bound, batch),
        Route::Sprite => sprite::draw(canvas, bound, batch),
        Route::Quad => quad::draw(canvas, bound, batch),
    }
}
