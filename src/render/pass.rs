//! One drawing. It owns the caller's state, the float target and what comes after the particles, and knows nothing of
//! systems or players.

use super::cache::Cache;
use super::canvas::{Canvas, Finish, Layer, RenderTarget};
use super::mesh::SolidLayer;
use super::solids::OpaqueSolids;
use super::submit::Submitter;
use super::{DrawReport, Fallback, Mode, Pipeline, Renderer, Style};
use crate::draw::evaluate::PoolView;
use crate::draw::material::Material;
use crate::draw::needs::TargetNeeds;
use crate::draw::vertex::Vertex;
use crate::draw::view::{Depth, View, ViewConstants};
use crate::gl::{CallerState, Destination, Framebuffer, TextureFormat};
use crate::gpu::GpuPool;
use crate::particle_system::emitter::EmitterState;
use crate::{DrawBatch, DrawList, Polygon, PostProcessing, Result};

/// Particles of one material, wherever they are.
#[derive(Clone, Copy)]
pub(crate) enum Particles<'a> {
    /// From a draw list, in order.
    Vertices(&'a [Vertex]),
    /// Likewise.
    Polygons(&'a [Polygon]),
    /// On the CPU. If their order does not matter, they go from the pool straight into the driver's buffer.
    Pool(PoolView<'a>),
    /// On the GPU, with what their look is worked out from.
    GpuPool(&'a GpuPool, &'a EmitterState),
}

impl<'a> Particles<'a> {
    pub fn of_batch(list: &'a DrawList, batch: &DrawBatch) -> Self {
        match batch.material.has_polygons {
            true => Self::Polygons(&list.polygons()[batch.polygons.clone()]),
            false => Self::Vertices(&list.vertices()[batch.range.clone()]),
        }
    }
}

pub(crate) struct Pass<'a> {
    canvas: Canvas<'a>,
    cache: &'a mut Cache,
    style: Style,
    /// The caller's target, which is the canvas's too unless light is being added up in floats.
    destination: RenderTarget,
    needs: TargetNeeds,
    opaque: Vec<OpaqueSolids>,
    /// Whether the target's depth can be copied, or is not needed.
    can_copy_depth: bool,
    caller: CallerState,
}

impl<'a> Pass<'a> {
    pub fn begin(
        renderer: &'a mut Renderer,
        view: &View,
        destination: Destination,
        mut needs: TargetNeeds,
    ) -> Result<Self> {
        let Renderer { gl, style, programs, array, triangle, cache, post_processing, light, .. } = renderer;
        let Destination { framebuffer, viewport, scissor, has_depth, is_multisampled, is_hdr, conventions } =
            destination;
        if post_processing.is_some() || is_hdr {
            needs.post_processing = post_processing.clone().unwrap_or_default();
        }
        let camera = ViewConstants::new(view, viewport.height)?;
        let mut caller = CallerState::for_drawing(gl);
        if style.mode == Mode::Splat && !style.splats_on_cpu(&gl.driver) {
            caller.save_storage();
        }
        let depth = if has_depth { view.depth } else { Depth::Off };
        let window = viewport.within(scissor.unwrap_or(viewport));
        let target = RenderTarget { framebuffer, viewport, window, depth, is_precise: false, is_hdr };
        let report = DrawReport::default();
        let canvas = Canvas {
            gl,
            programs,
            array,
            triangle,
            camera,
            target,
            conventions,
            light: light.as_ref(),
            is_outlining: false,
            report,
        };
        canvas.bind_target();
        cache.begin_pass();
        let can_copy_depth = depth == Depth::Off || !is_multisampled;
        let mut pass = Self {
            canvas,
            cache,
            style: *style,
            destination: target,
            needs,
            opaque: Vec::new(),
            can_copy_depth,
            caller,
        };
        if pass.needs.wants_floats() {
            pass.use_floats()?;
        }
        Ok(pass)
    }

    /// Whether a pool on the GPU can be drawn from there, without being fetched.
    pub fn draws_gpu_pools(&self) -> bool {
        self.style.pipeline == Pipeline::Shader && self.style.narrowest == 0.0
    }

    /// See [`Style::skipped_ids`].
    pub fn skipped_ids(&self) -> u32 {
        self.style.skipped_ids()
    }

    /// Has what follows added up in floats, and rounded once at the end.
    fn use_floats(&mut self) -> Result<()> {
        let RenderTarget { framebuffer, viewport, window, depth, is_hdr, .. } = self.destination;
        if self.style.has_fixed_limits() || !self.can_copy_depth || window.is_empty() {
            if !is_hdr {
                self.canvas.report.note(Fallback::LowPrecision);
            }
            if self.needs.post_processing.is_on() {
                self.canvas.report.note(Fallback::NoPostProcessing);
            }
            return Ok(());
        }
        let accumulator = match self.cache.accumulator.take().filter(|known| known.color.size == viewport.size()) {
            Some(known) => known,
            None => Framebuffer::new(self.canvas.gl, viewport.size(), TextureFormat::Floats)?,
        };
        accumulator.clear([0.0; 4]);
        if depth != Depth::Off {
            accumulator.depth.copy_depth(framebuffer, viewport);
        }
        let area = accumulator.area();
        self.canvas.target = RenderTarget {
            framebuffer: Some(accumulator.name),
            viewport: area,
            window: area,
            depth,
            is_precise: true,
            is_hdr: is_hdr || self.needs.is_hdr(),
        };
        self.cache.accumulator = Some(accumulator);
        self.canvas.bind_target();
        Ok(())
    }

    pub fn end(mut self) -> Result<DrawReport> {
        let Cache { splats, accumulator, bloom, .. } = self.cache;
        if let Some(accumulator) = accumulator.as_ref().filter(|_| self.canvas.target.is_precise) {
            let place = self.destination.viewport;
            splats.compute.resolve(&mut self.canvas)?;
            // These need not pass through the floats, which is slow on a software driver.
            let light = splats.cpu.take(&self.canvas, place)?;
            let PostProcessing { bloom: settings, tone_map } = self.needs.post_processing;
            let halo =
                settings.map(|settings| bloom.draw(&mut self.canvas, &accumulator.color, &settings)).transpose()?;
            self.canvas.target = self.destination;
            self.canvas.bind_target();
            self.canvas.composite(Layer { picture: &accumulator.color, place }, Finish { light, halo, tone_map })?;
        } else {
            splats.resolve(&mut self.canvas)?;
        }
        Ok(self.canvas.report)
    }

    /// Notes those of the particles that are opaque solids, for [`Self::draw_opaque`].
    pub fn add_opaque(&mut self, material: &Material, particles: Particles<'_>) {
        let mut vertices = Vec::new();
        match particles {
            _ if !material.is_opaque_at(1.0) => return,
            Particles::Vertices(given) => vertices.extend_from_slice(given),
            Particles::Pool(pool) => {
                self.cache.sorter.append(pool, &self.canvas.camera, true, self.style.skipped_ids(), &mut vertices)
            }
            Particles::Polygons(_) | Particles::GpuPool(..) => {}
        }
        vertices.retain(|vertex| material.is_opaque_at(vertex.opacity));
        let material = if self.style.has_fixed_limits() { material.for_fixed_pipeline() } else { material.clone() };
        self.opaque.extend((!vertices.is_empty()).then_some(OpaqueSolids { material, vertices }));
    }

    /// They go before all else, which they can then hide.
    pub fn draw_opaque(&mut self) -> Result<()> {
        let all = std::mem::take(&mut self.opaque);
        if all.is_empty() || self.canvas.target.window.is_empty() {
            return Ok(());
        } else if self.style.has_fixed_limits() {
            self.canvas.report.note(Fallback::JaggedMeshes);
        }
        // A target that is multisampled smooths them itself.
        let is_smoothed =
            !self.style.has_fixed_limits() && self.can_copy_depth && self.submitter().smooth_solids(&all)?;
        self.submitter().opaque_solids(
            &all,
            if is_smoothed { SolidLayer::DepthOnly } else { SolidLayer::Opaque },
            None,
        )?;
        self.under_the_floats(|pass| pass.submitter().opaque_solids(&all, SolidLayer::DepthOnly, None))
    }

    /// Draws those of some solids that are not opaque, with no outlines.
    pub fn draw_translucent(&mut self, material: &Material, vertices: &[Vertex]) -> Result<()> {
        self.submitter().translucent_solids(material, vertices)
    }

    /// Draws into the caller's target too, if light is being added up elsewhere.
    fn under_the_floats(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if !self.canvas.target.is_precise {
            return Ok(());
        }
        let floats = std::mem::replace(&mut self.canvas.target, self.destination);
        let report = self.canvas.report.clone();
        self.canvas.bind_target();
        let drawn = draw(self);
        self.canvas.target = floats;
        self.canvas.report = report;
        self.canvas.bind_target();
        drawn
    }

    /// Draws the particles, but for opaque solids, and then, if the style asks for it, their outlines.
    pub fn draw(&mut self, material: &Material, particles: Particles<'_>) -> Result<()> {
        if self.canvas.target.window.is_empty() {
            return Ok(());
        }
        let limited = self.style.has_fixed_limits().then(|| material.for_fixed_pipeline());
        if limited.is_some() && material.multiplies() {
            self.canvas.report.note(Fallback::FixedMultiply);
            return Ok(());
        } else if limited.as_ref().is_some_and(|limited| limited != material) {
            self.canvas.report.note(Fallback::FixedMaterial);
        }
        let material = limited.as_ref().unwrap_or(material);
        self.submit(material, particles)?;
        if material.multiplies() {
            self.under_the_floats(|pass| pass.submit(material, particles))?;
        }
        if self.style.outlines {
            let report = self.canvas.report.clone();
            self.cache.splats.resolve(&mut self.canvas)?;
            self.canvas.is_outlining = true;
            self.submit(material, particles)?;
            self.canvas.is_outlining = false;
            self.canvas.report = report;
        }
        Ok(())
    }

    fn submit(&mut self, material: &Material, particles: Particles<'_>) -> Result<()> {
        match particles {
            Particles::Vertices(vertices) => self.submitter().vertices(material, vertices),
            Particles::Polygons(polygons) => self.submitter().polygons(material, polygons),
            Particles::Pool(pool) if material.has_polygons => self.submitter().pool_of_polygons(material, pool),
            Particles::Pool(pool) => self.submitter().pool(material, pool),
            Particles::GpuPool(pool, state) => {
                self.caller.save_storage();
                self.submitter().gpu_pool(material, pool, state)
            }
        }
    }

    fn submitter(&mut self) -> Submitter<'_, 'a> {
        Submitter {
            canvas: &mut self.canvas,
            cache: self.cache,
            style: self.style,
            can_copy_depth: self.can_copy_depth,
        }
    }
}
