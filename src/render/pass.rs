//! One drawing of a scene: decides which path each particle takes, and keeps the blend order across the paths.

use super::canvas::{Batch, Brush, Canvas, Target};
use super::fixed::Fixed;
use super::resident::Lists;
use super::splat::{self, Splats};
use super::{DrawReport, Mode, Pipeline, Renderer, Store, Style, View, mesh, quad, sprite};
use crate::compute::GpuPool;
use crate::draw::lens::{Depth, Lens};
use crate::draw::vertex::{Layout, Packer, Route, Routes, Vertex, pack_color};
use crate::gl::{Blending, CallerState, Destination, Framebuffer, Recipe, Storage};
use crate::settings::{Blend, Look, Object};
use crate::sim::lanes::BLOCK;
use crate::{ParticleSystem, Result};
use nalgebra::Isometry3;

/// The most particles that are written and drawn at a time, so that the driver draws while the next are packed.
const CHUNK: usize = 1 << 17;
/// llvmpipe sets points up on the caller's thread, and fills them on others only once it is flushed. With so many at a
/// time the two overlap, and the points are still in the cache.
const LLVMPIPE_CHUNK: usize = 1 << 14;
pub(crate) const COMPOSITE: Recipe = Recipe::drawing(&["screen.vert", "composite.frag"]);

pub(crate) struct Pass<'a> {
    canvas: Canvas<'a>,
    store: &'a mut Store,
    style: Style,
    /// The caller's target, which is the canvas's too unless light is being added up in floats.
    destination: Target,
    /// Whether the target's depth can be copied, or is not needed.
    can_copy_depth: bool,
    caller: CallerState,
}

impl<'a> Pass<'a> {
    pub fn begin(renderer: &'a mut Renderer, view: &View, destination: Destination) -> Result<Self> {
        let Renderer { gl, style, programs, array, triangle, store } = renderer;
        let Destination { framebuffer, viewport, scissor, has_depth, is_multisampled, conventions } = destination;
        let lens = Lens::new(view, viewport.height)?;
        let mut caller = CallerState::for_drawing(gl);
        if style.mode == Mode::Splat {
            caller.save_storage();
        }
        let depth = if has_depth { view.depth } else { Depth::Off };
        let window = viewport.within(scissor.unwrap_or(viewport));
        let target = Target { framebuffer, viewport, window, depth, is_precise: false };
        let report = DrawReport::default();
        let canvas = Canvas { gl, programs, array, triangle, lens, target, conventions, is_outlining: false, report };
        canvas.aim();
        store.textures.begin_pass();
        store.meshes.begin_pass();
        store.splats.reset();
        let can_copy_depth = depth == Depth::Off || !is_multisampled;
        Ok(Self { canvas, store, style: *style, destination: target, can_copy_depth, caller })
    }

    /// Whether a pool on the GPU can be drawn from there, without being fetched.
    pub fn draws_residents(&self) -> bool {
        self.style.pipeline == Pipeline::Shader && self.style.narrowest == 0.0
    }

    /// Has what follows added up in floats, and rounded once at the end.
    pub fn use_high_precision(&mut self) -> Result<()> {
        let Target { framebuffer, viewport, window, depth, .. } = self.destination;
        if self.style.pipeline == Pipeline::Fixed || self.style.rounds || !self.can_copy_depth || window.is_empty() {
            self.canvas.report.note("drawn in 8 bits, though the scene asks for high precision");
            return Ok(());
        }
        let accumulator = match self.store.accumulator.take().filter(|known| known.color.size == viewport.size()) {
            Some(known) => known,
            None => Framebuffer::new(self.canvas.gl, viewport.size(), Storage::Floats)?,
        };
        accumulator.clear([0.0; 4]);
        if depth != Depth::Off {
            accumulator.depth.copy_depth(framebuffer, viewport);
        }
        let area = accumulator.area();
        self.canvas.target =
            Target { framebuffer: Some(accumulator.name), viewport: area, window: area, depth, is_precise: true };
        self.store.accumulator = Some(accumulator);
        self.canvas.aim();
        Ok(())
    }

    pub fn end(mut self) -> Result<DrawReport> {
        self.store.splats.resolve(&mut self.canvas)?;
        if let Some(accumulator) = self.store.accumulator.as_ref().filter(|_| self.canvas.target.is_precise) {
            let corner = [self.destination.viewport.x, self.destination.viewport.y];
            self.canvas.target = self.destination;
            self.canvas.aim();
            self.canvas.programs.activate(COMPOSITE)?.set("u_corner", corner);
            accumulator.color.bind(0);
            self.canvas.triangle.draw(Blending::Premultiplied);
        }
        Ok(self.canvas.report)
    }

    pub fn object(&mut self, object: &Object, placement: Isometry3<f32>) -> Result<()> {
        let Some(mesh) = &object.mesh else { return Ok(()) };
        let (color, detail) = (object.color, crate::draw::orient::attitude(placement.rotation.into()));
        let (position, packed) = (placement.translation.into(), pack_color([color.r, color.g, color.b]));
        let vertex = Vertex { position, size: object.size, opacity: color.a, color: packed, detail };
        self.canvas.report.count_meshes(1, mesh);
        if let Some(legacy) = self.store.legacy.as_ref().filter(|_| self.style.pipeline == Pipeline::Fixed) {
            self.canvas.apply(Blend::Alpha, true);
            Fixed { legacy, lens: &self.canvas.lens }.solids(mesh, [&vertex].into_iter());
            return Ok(());
        }
        let written = self.store.stream.write(mesh::LAYOUT.words(), |out| out.copy_from_slice(vertex.words()))?;
        self.store.meshes.draw(
            &mut self.canvas,
            mesh,
            Batch { buffer: written.buffer, offset: written.offset, count: 1, command: None },
        )
    }

    pub fn system(&mut self, system: &ParticleSystem) -> Result<()> {
        let look = &system.settings().look;
        if system.active_count() == 0 {
            return Ok(());
        }
        self.in_coats(|pass| match pass.style.pipeline {
            Pipeline::Fixed if !pass.canvas.is_outlining => pass.fixed(system),
            _ if look.blend == Blend::Alpha || look.is_solid() => pass.in_order(system),
            _ => pass.in_any_order(system),
        })
    }

    /// Draws the particles of `pool`, whose settings and clock `system` has.
    pub fn resident(&mut self, system: &ParticleSystem, pool: &GpuPool) -> Result<()> {
        self.caller.save_storage();
        self.in_coats(|pass| {
            let look = &system.settings().look;
            let (routes, brush) = (pass.routes(look), pass.brush(look)?);
            let lists =
                Lists::reserve(&mut pass.store.lists, pass.canvas.gl, pool.largest_page() * brush.layout.bytes())?;
            pass.canvas.report.count(routes.main(), pool.count());
            lists.draw(&mut pass.canvas, &mut pass.store.splats, &brush, routes, &system.source, pool)
        })
    }

    /// Has `draw` paint the particles, and then, if the style asks for it, their outlines.
    fn in_coats(&mut self, draw: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        if self.canvas.target.window.is_empty() {
            return Ok(());
        }
        draw(self)?;
        if self.style.outlines {
            let report = self.canvas.report.clone();
            self.store.splats.resolve(&mut self.canvas)?;
            self.canvas.is_outlining = true;
            draw(self)?;
            (self.canvas.is_outlining, self.canvas.report) = (false, report);
        }
        Ok(())
    }

    fn brush<'l>(&mut self, look: &'l Look) -> Result<Brush<'l>> {
        let image = self.store.textures.get(&mut self.canvas, &mut self.store.meshes, look, true)?[0].clone();
        Ok(Brush { look, image, layout: Layout::of(look) })
    }

    fn routes(&mut self, look: &Look) -> Routes {
        let mut routes =
            Routes { narrowest: self.style.narrowest, widest_splat: Routes::NONE, widest_sprite: Routes::NONE };
        let (canvas, mode) = (&mut self.canvas, self.style.mode);
        if look.is_solid() {
            canvas.report.note("meshes are drawn as meshes in every mode");
            routes.narrowest = 0.0;
        } else if mode != Mode::Quad && look.stretch > 0.0 {
            canvas.report.note("stretched particles are drawn as quads in every mode");
        } else if mode != Mode::Quad && self.style.pipeline == Pipeline::Fixed && !look.is_plain() {
            canvas.report.note("the fixed pipeline's points cannot turn or change frame, so such particles are quads");
        } else if mode != Mode::Quad {
            routes.widest_sprite = canvas.widest_sprite(look);
            if mode == Mode::Splat && look.blend == Blend::Alpha {
                canvas.report.note("splats only add light, so alpha particles are sprites");
            } else if mode == Mode::Splat
                && !(self.can_copy_depth && splat::picture_bytes(canvas) <= canvas.gl.driver.largest_block)
            {
                canvas.report.note("the picture is too large for splats or is multisampled, so they are sprites");
            } else if mode == Mode::Splat && !canvas.is_outlining {
                routes.widest_splat = splat::WIDEST;
            }
        }
        routes
    }

    /// Additive particles: straight from the pool's blocks into the driver's buffer.
    fn in_any_order(&mut self, system: &ParticleSystem) -> Result<()> {
        let look = &system.settings().look;
        let (routes, brush, lens) = (self.routes(look), self.brush(look)?, self.canvas.lens.clone());
        let (packer, words) = (Packer { system, lens: &lens, layout: brush.layout, routes }, brush.layout.words());
        let (Store { stream, splats, .. }, canvas, span) =
            (&mut *self.store, &mut self.canvas, system.pool.lists.span());
        let is_hurried = routes.main() == Route::Sprite && canvas.gl.driver.is_llvmpipe();
        let chunk = if is_hurried { LLVMPIPE_CHUNK } else { CHUNK } / BLOCK;
        for first in (0..span).step_by(chunk) {
            if is_hurried && first > 0 {
                canvas.gl.flush();
            }
            let blocks = first..span.min(first + chunk);
            let (count, mut spills) = (packer.count(blocks.clone()), Vec::new());
            if count == 0 {
                continue;
            }
            let written = stream.write(count * words, |out| spills = packer.pack(blocks, out))?;
            let kept = count - spills.iter().map(|spill| spill.count).sum::<usize>();
            if kept > 0 {
                canvas.report.count(routes.main(), kept);
                send(
                    canvas,
                    splats,
                    &brush,
                    routes.main(),
                    Batch { buffer: written.buffer, offset: written.offset, count, command: None },
                )?;
            }
            for spill in spills {
                canvas.report.left_out += spill.left_out;
                canvas.report.promoted += spill.quads.len() / words;
                for (route, vertices) in [(Route::Sprite, spill.sprites), (Route::Quad, spill.quads)] {
                    let count = vertices.len() / words;
                    if count > 0 {
                        let written = stream.write(vertices.len(), |out| out.copy_from_slice(&vertices))?;
                        canvas.report.count(route, count);
                        send(
                            canvas,
                            splats,
                            &brush,
                            route,
                            Batch { buffer: written.buffer, offset: written.offset, count, command: None },
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Particles that cover each other: in order, and where one is too wide for a sprite, in runs of each kind.
    fn in_order(&mut self, system: &ParticleSystem) -> Result<()> {
        let look = &system.settings().look;
        let (routes, layout) = (self.routes(look), Layout::of(look));
        let brush = if look.is_solid() { None } else { Some(self.brush(look)?) };
        self.sort(system, routes)?;
        let (Store { stream, splats, sorted, meshes, .. }, canvas) = (&mut *self.store, &mut self.canvas);
        for first in (0..sorted.len()).step_by(CHUNK) {
            let (places, mut runs) = (first..sorted.len().min(first + CHUNK), Vec::<(Route, usize)>::new());
            let written = stream.write(places.len() * layout.words(), |out| {
                for (out, particle) in out.chunks_exact_mut(layout.words()).zip(sorted.get(places)) {
                    out.copy_from_slice(&particle.vertex.words()[..out.len()]);
                    match runs.last_mut() {
                        Some((route, count)) if *route == particle.route => *count += 1,
                        _ => runs.push((particle.route, 1)),
                    }
                }
            })?;
            let mut offset = written.offset;
            for (route, count) in runs {
                let batch = Batch { buffer: written.buffer, offset, count, command: None };
                if let Some(brush) = &brush {
                    canvas.report.count(route, count);
                    canvas.report.promoted += if route == routes.main() { 0 } else { count };
                    send(canvas, splats, brush, route, batch)?;
                } else if let Some(mesh) = &look.mesh {
                    canvas.report.count_meshes(count, mesh);
                    meshes.draw(canvas, mesh, batch)?;
                }
                offset += count * layout.bytes();
            }
        }
        Ok(())
    }

    fn fixed(&mut self, system: &ParticleSystem) -> Result<()> {
        let look = &system.settings().look;
        let routes = self.routes(look);
        self.sort(system, routes)?;
        let (Store { legacy: Some(legacy), sorted, textures, meshes, .. }, canvas) =
            (&mut *self.store, &mut self.canvas)
        else {
            return Ok(());
        };
        let vertices = sorted.get(0..sorted.len()).map(|particle| &particle.vertex);
        if let Some(mesh) = look.mesh.as_ref().filter(|_| look.is_solid()) {
            canvas.report.count_meshes(sorted.len(), mesh);
            canvas.apply(Blend::Alpha, true);
            Fixed { legacy, lens: &canvas.lens }.solids(mesh, vertices);
            return Ok(());
        }
        let frames = textures.get(canvas, meshes, look, false)?;
        canvas.report.count(routes.main(), sorted.len());
        canvas.apply(look.blend, false);
        let fixed = Fixed { legacy, lens: &canvas.lens };
        match routes.main() {
            Route::Sprite => fixed.sprites(look, &frames[0], canvas.gl.driver.largest_point, vertices),
            _ => fixed.quads(look, frames, vertices),
        }
        Ok(())
    }

    /// Puts `system` in order, after the light that it may cover has been laid down.
    fn sort(&mut self, system: &ParticleSystem, routes: Routes) -> Result<()> {
        let layout = Layout::of(&system.settings().look);
        self.store.sorted.fill(&Packer { system, lens: &self.canvas.lens, layout, routes });
        self.canvas.report.left_out += system.active_count() - self.store.sorted.len();
        self.store.splats.resolve(&mut self.canvas)
    }
}

fn send(canvas: &mut Canvas<'_>, splats: &mut Splats, brush: &Brush<'_>, route: Route, batch: Batch<'_>) -> Result<()> {
    match route {
        Route::LeftOut => Ok(()),
        Route::Splat => splats.draw(canvas, brush, batch),
        Route::Sprite => sprite::draw(canvas, brush, batch),
        Route::Quad => quad::draw(canvas, brush, batch),
    }
}

impl DrawReport {
    fn count(&mut self, route: Route, particles: usize) {
        let (kind, corners) = match route {
            Route::LeftOut => (&mut self.left_out, 0),
            Route::Splat => (&mut self.splats, 1),
            Route::Sprite => (&mut self.sprites, 1),
            Route::Quad => (&mut self.quads, 4),
        };
        *kind += particles;
        (self.vertices, self.runs) = (self.vertices + corners * particles, self.runs + 1);
    }

    fn count_meshes(&mut self, count: usize, mesh: &crate::Mesh) {
        (self.meshes, self.vertices, self.runs) =
            (self.meshes + count, self.vertices + count * mesh.data.corners.len(), self.runs + 1);
    }
}
