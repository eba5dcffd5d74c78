//! One drawing of a list. It owns the caller's state, and goes through the list's layers, which [`super::target`] begins
//! and ends.

use super::cache::Cache;
use super::canvas::Canvas;
use super::submit::Submitter;
use super::target::{Layers, RenderTarget};
use super::{DrawReport, Fallback, Mode, Renderer, Style, solids};
use crate::draw::material::Material;
use crate::draw::part::{Drawable, PartId};
use crate::draw::screen::TileRect;
use crate::draw::view::{View, ViewConstants};
use crate::gl::{CallerState, Destination, Rect};
use crate::gpu::GpuPool;
use crate::particle_system::emitter::EmitterState;
use crate::{Blend, Depth, DrawBatch, DrawList, Result};
use std::borrow::Cow;
use std::ops::Range;

/// Finds a system that is on the GPU, with what its look is worked out from.
pub(crate) type GpuPools<'a> = &'a dyn Fn(PartId) -> Option<(&'a GpuPool, &'a EmitterState)>;

/// A list, with what it has borrowed from, if it is the renderer's own.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub list: &'a DrawList,
    pub lender: Option<(&'a dyn Drawable, GpuPools<'a>)>,
}

pub(crate) struct Pass<'a> {
    pub(super) canvas: Canvas<'a>,
    pub(super) cache: &'a mut Cache,
    pub(super) style: Style,
    pub(super) destination: Destination,
    pub(super) layers: &'a mut Layers,
    caller: CallerState,
}

impl<'a> Pass<'a> {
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
            distortion_range: style.distortion_range,
            report: DrawReport::default(),
        };
        Ok(Self { canvas, cache, style: *style, destination, layers, caller })
    }

    pub(super) fn draw(mut self, frame: Frame<'_>) -> Result<DrawReport> {
        let list = frame.list;
        if self.style.distortion_range.is_some() {
            return self.draw_distortion_map(frame);
        }
        // A host's own bloom and tone map are for all effects together.
        let is_one = self.layers.post_processing.is_some();
        for layers in list.layers().chunk_by(|_, _| is_one) {
            let batches = &list.batches()[layers[0].batches.start..layers[layers.len() - 1].batches.end];
            let area = self.area_of(TileRect::around(layers.iter().map(|layer| &layer.tiles)));
            self.begin_layer(if is_one { &list.needs } else { &layers[0].needs }, area)?;
            if !self.canvas.target.window.is_empty() {
                // Only a 2D view has opaque solids after anything else.
                for batches in batches.chunk_by(|first, next| first.is_opaque || !next.is_opaque) {
                    self.draw_opaque(list, batches)?;
                    batches.iter().try_for_each(|batch| self.draw_batch(frame, batch))?;
                }
            }
            self.end_layer()?;
        }
        self.canvas.report.culled = list.culled();
        self.canvas.report.left_out = list.left_out;
        Ok(self.canvas.report)
    }

    /// Adds the shifts straight to the destination, which holds a flat normal map.
    fn draw_distortion_map(mut self, frame: Frame<'_>) -> Result<DrawReport> {
        self.layers.begin_map();
        self.canvas.bind_target();
        for batch in frame.list.batches().iter().filter(|batch| batch.material.blend == Blend::Distort) {
            self.draw_batch(frame, batch)?;
        }
        Ok(self.canvas.report)
    }

    /// In the destination's pixels.
    fn area_of(&self, tiles: TileRect) -> Rect {
        let viewport = self.destination.viewport;
        let pixels =
            |shares: Range<f32>, side: i32| [shares.start, shares.end].map(|share| (share * side as f32) as i32);
        let [left, right] = pixels(tiles.shares(0), viewport.width);
        let [bottom, top] = pixels(tiles.shares(1), viewport.height);
        let y = if self.canvas.conventions.is_upper_left { viewport.height - top } else { bottom };
        Rect { x: viewport.x + left, y: viewport.y + y, width: right - left, height: top - bottom }.grown(2)
    }

    /// What the style leaves of a material.
    fn limited<'m>(&self, material: &'m Material) -> Cow<'m, Material> {
        if self.style.has_fixed_limits() { Cow::Owned(material.for_fixed_pipeline()) } else { Cow::Borrowed(material) }
    }

    /// The opaque solids go before all else, which they can then hide.
    fn draw_opaque(&mut self, list: &DrawList, batches: &[DrawBatch]) -> Result<()> {
        let opaque = || batches.iter().filter(|batch| batch.is_opaque);
        let vertices = |batch: &DrawBatch| &list.vertices()[batch.range.clone()];
        if opaque().next().is_none() {
            return Ok(());
        }
        let viewport = self.destination.viewport;
        let meshes =
            opaque().filter_map(|batch| Some((batch.material.solid()?, vertices(batch), list.surfaces(batch))));
        let area = solids::area_of(meshes, &self.canvas, viewport).unwrap_or(viewport);
        let is_intense = opaque().any(|batch| batch.material.intensity > 1.0);
        self.draw_smoothly(area, is_intense, |pass, layer, occluders| {
            let mut owner = None;
            let target = pass.canvas.target;
            let has_own_depths = target.depth == Depth::Less && target.framebuffer != pass.destination.framebuffer;
            opaque().try_for_each(|batch| {
                if std::mem::replace(&mut owner, batch.owner) != batch.owner && has_own_depths {
                    pass.canvas.gl.clear_depth_to(1.0);
                }
                let material = pass.limited(&batch.material);
                pass.submitter().solids(&material, vertices(batch), list.surfaces(batch), layer, occluders)
            })
        })
    }

    /// Draws it unless it is opaque, and then, if the style asks for them, its outlines.
    fn draw_batch(&mut self, frame: Frame<'_>, batch: &DrawBatch) -> Result<()> {
        let material = &*self.limited(&batch.material);
        if self.style.has_fixed_limits() && (material.multiplies() || material.blend.reads_backdrop()) {
            self.canvas.report.note(Fallback::FixedMultiply);
            return Ok(());
        } else if material.blend.reads_backdrop() && self.canvas.gl.driver.floats.is_none() {
            self.canvas.report.note(Fallback::NoBackdrop);
            return Ok(());
        } else if self.style.has_fixed_limits() && *material != batch.material {
            self.canvas.report.note(Fallback::FixedMaterial);
        }
        if material.solid().is_some() && !material.is_object {
            self.canvas.report.note(Fallback::Meshes);
        }
        if material.blend.reads_backdrop() {
            self.change_backdrop(material.blend, self.area_of(batch.tiles), |pass| {
                pass.submit(material, frame, batch)
            })?;
        } else if !batch.is_opaque {
            self.submit(material, frame, batch)?;
        }
        if material.multiplies() {
            self.draw_under(|pass| pass.submit(material, frame, batch))?;
        }
        if self.style.outlines && !material.is_object {
            let report = self.canvas.report.clone();
            self.cache.splats.resolve(&mut self.canvas)?;
            self.canvas.is_outlining = true;
            self.submit(material, frame, batch)?;
            self.canvas.is_outlining = false;
            self.canvas.report = report;
        }
        Ok(())
    }

    fn submit(&mut self, material: &Material, frame: Frame<'_>, batch: &DrawBatch) -> Result<()> {
        let Some((id, (source, gpu_pools))) = batch.borrowed.zip(frame.lender) else {
            return self.submitter().batch(material, frame.list, batch);
        };
        if let Some(particles) = source.part(id).pool() {
            return self.submitter().pool(material, particles);
        }
        self.caller.save_storage();
        gpu_pools(id).map_or(Ok(()), |(pool, state)| self.submitter().gpu_pool(material, pool, state))
    }

    fn submitter(&mut self) -> Submitter<'_, 'a> {
        Submitter { canvas: &mut self.canvas, cache: self.cache, style: self.style }
    }
}
