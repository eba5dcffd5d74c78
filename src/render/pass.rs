//! One drawing. It owns the caller's state, and knows nothing of systems or players. It is a sequence of layers, which
//! [`super::target`] begins and ends.

use super::cache::Cache;
use super::canvas::Canvas;
use super::solids::{OpaqueSolids, area_of};
use super::submit::Submitter;
use super::target::{Layers, RenderTarget};
use super::{DrawReport, Fallback, Mode, Pipeline, Renderer, Style};
use crate::draw::evaluate::PoolView;
use crate::draw::material::Material;
use crate::draw::vertex::Vertex;
use crate::draw::view::{View, ViewConstants};
use crate::gl::{CallerState, Destination};
use crate::gpu::GpuPool;
use crate::particle_system::emitter::EmitterState;
use crate::{DrawBatch, DrawList, Polygon, Result};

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
    pub(super) canvas: Canvas<'a>,
    pub(super) cache: &'a mut Cache,
    pub(super) style: Style,
    pub(super) destination: Destination,
    pub(super) layers: &'a mut Layers,
    opaque: Vec<OpaqueSolids>,
    caller: CallerState,
}

impl<'a> Pass<'a> {
    /// Draws go between [`Self::begin_layer`] and [`Self::end_layer`].
    pub fn begin(renderer: &'a mut Renderer, view: &View, destination: Destination) -> Result<Self> {
        let Renderer { gl, style, programs, array, triangle, cache, layers, depths, light, .. } = renderer;
        let camera = ViewConstants::new(view, destination.viewport.height)?;
        let mut caller = CallerState::for_drawing(gl);
        if style.mode == Mode::Splat && !style.splats_on_cpu(&gl.driver) {
            caller.save_storage();
        }
        cache.begin_pass();
        depths.begin_pass(destination);
        let canvas = Canvas {
            gl,
            programs,
            array,
            triangle,
            camera,
            target: RenderTarget::of(&destination, view.depth),
            depths,
            conventions: destination.conventions,
            light: light.as_ref(),
            is_outlining: false,
            report: DrawReport::default(),
        };
        Ok(Self { canvas, cache, style: *style, destination, layers, opaque: Vec::new(), caller })
    }

    /// Whether a pool on the GPU can be drawn from there, without being fetched.
    pub fn draws_gpu_pools(&self) -> bool {
        self.style.pipeline == Pipeline::Shader && self.style.narrowest == 0.0
    }

    /// See [`Style::skipped_ids`].
    pub fn skipped_ids(&self) -> u32 {
        self.style.skipped_ids()
    }

    pub fn end(self) -> DrawReport {
        self.canvas.report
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
        if all.is_empty() {
            return Ok(());
        }
        let area = area_of(&all, &self.canvas, self.destination.viewport).unwrap_or(self.destination.viewport);
        let is_intense = all.iter().any(|solids| solids.material.intensity > 1.0);
        self.draw_smoothly(area, is_intense, |pass, layer, occluders| {
            pass.submitter().opaque_solids(&all, layer, occluders)
        })
    }

    /// Draws those of some solids that are not opaque, with no outlines.
    pub fn draw_translucent(&mut self, material: &Material, vertices: &[Vertex]) -> Result<()> {
        self.submitter().translucent_solids(material, vertices)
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
            self.draw_under(|pass| pass.submit(material, particles))?;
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
        Submitter { canvas: &mut self.canvas, cache: self.cache, style: self.style }
    }
}
