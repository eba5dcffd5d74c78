//! The one way in which a draw list is filled: plan the frame, write its vertices, and list its batches and layers.

use super::batcher::{DrawItem, FramePlan};
use super::evaluate::{EvaluatedBlock, ParticleFilter};
use super::fill::Filler;
use super::list::{DrawBatch, DrawLayer, DrawList, pieces};
use super::needs::TargetNeeds;
use super::part::Drawable;
use super::ribbon::{Joint, Ribbons};
use super::screen::TileRect;
use super::view::{View, ViewConstants};
use crate::{Blend, Result};
use std::ops::Range;

/// A smaller pool is copied, so that it can share a draw call.
const LEAST_BORROWED: usize = 4096;
/// In pixels. A list for any renderer judges by this which particles are thin enough to need high precision.
const USUAL_HEIGHT: i32 = 720;

/// What a renderer asks of its own list. The default is a list for any renderer.
#[derive(Clone, Copy, Default)]
pub(crate) struct FillOptions {
    /// Whether the list is drawn before its source changes. Large pools whose order does not matter then stay out of it,
    /// and are evaluated straight into the driver's buffer or the splats' picture.
    pub borrows: bool,
    /// Whether even particles that add light are oldest first, as the tutorials draw them.
    pub is_oldest_first: bool,
    pub filter: ParticleFilter,
    /// The picture's, in pixels, if that is known.
    pub height: Option<i32>,
}

/// Room to work in, which a list keeps from frame to frame.
#[derive(Clone, Default)]
pub(super) struct FrameMemory {
    plan: FramePlan,
    pub filler: Filler,
    ribbons: Ribbons,
    /// What is being [interleaved](super::interleave).
    pub joints: Vec<Joint>,
    pub batches: Vec<DrawBatch>,
}

impl DrawList {
    /// Replaces what it holds with `source`, as `view` sees it.
    pub(crate) fn fill_from(&mut self, source: &dyn Drawable, view: &View, options: FillOptions) -> Result<()> {
        let camera = ViewConstants {
            filter: options.filter,
            ..ViewConstants::new(view, options.height.unwrap_or(USUAL_HEIGHT).max(1))?
        };
        let FrameMemory { plan, filler, .. } = &mut self.memory;
        plan.make(&camera, |batcher| source.add_to(batcher));
        filler.clear();
        for run in plan.runs() {
            plan.add_tasks(run, source, &camera, options, filler);
        }
        filler.fill(plan, source, &camera, &mut self.buffers);

        let plan = std::mem::take(plan);
        self.list_batches(&plan, source, &camera, options);
        self.number_polygons();
        self.culled = plan.culled;
        self.left_out = if options.filter.narrowest > 0.0 { plan.count_filtered(source, &camera) } else { 0 };
        self.memory.plan = plan;
        self.view = Some((*view, camera));
        Ok(())
    }

    fn list_batches(&mut self, plan: &FramePlan, source: &dyn Drawable, camera: &ViewConstants, options: FillOptions) {
        self.vertex_count = 0;
        self.joints.clear();
        self.batches.clear();
        self.layers.clear();
        self.needs = TargetNeeds::default();
        let mut next_task = 0;
        let mut next_room = 0;
        // The first of the batches that are being listed to be sorted as one.
        let mut first_sorted = None;
        for run in plan.runs() {
            let items = &plan.items[run.clone()];
            let material = &plan.materials[items[0].material];
            let first_batch = self.batches.len();
            let first_vertex = self.vertex_count;
            let first_joint = self.joints.len();
            // A task may have written fewer than it had room for. The gap is closed.
            while let Some(task) = self.memory.filler.tasks.get(next_task).filter(|task| task.item < run.end) {
                self.buffers.copy_within(next_room..next_room + task.written, self.vertex_count, material.has_surfaces);
                self.vertex_count += task.written;
                next_room += task.room;
                next_task += 1;
            }
            if material.is_ribbon() {
                let pool = |index: usize| source.part(items[index].id).pool().expect("ribbons are on the CPU");
                self.memory.ribbons.append(items.len(), &pool, camera, &mut self.joints);
            }
            let tiles = TileRect::around(items.iter().map(|item| &item.tiles));
            let batch = |range: Range<usize>, joints: Range<usize>, borrowed| {
                let DrawItem { is_opaque, is_flat, serial, .. } = items[0];
                let owner = is_flat.then_some(serial);
                DrawBatch {
                    material: material.clone(),
                    range,
                    joints,
                    polygons: 0..0,
                    is_opaque,
                    owner,
                    tiles,
                    borrowed,
                }
            };
            if self.vertex_count > first_vertex || self.joints.len() > first_joint {
                self.batches.push(batch(first_vertex..self.vertex_count, first_joint..self.joints.len(), None));
            }
            let borrowed = items.iter().filter(|item| plan.is_borrowed(item, options));
            self.batches.extend(borrowed.map(|item| batch(0..0, 0..0, Some(item.id))));

            if plan.has_shared_order(&items[0]) || (material.is_ribbon() && material.is_depth_sorted()) {
                let first = *first_sorted.get_or_insert(first_batch);
                let is_alike = |next: &DrawItem| (next.layer, next.batch) == (items[0].layer, items[0].batch);
                if !plan.items.get(run.end).is_some_and(is_alike) {
                    self.interleave(first, camera);
                    first_sorted = None;
                }
            }
            if plan.items.get(run.end).is_none_or(|next| next.layer != items[0].layer) {
                self.end_layer(
                    plan,
                    &plan.items[plan.items.partition_point(|item| item.layer < items[0].layer)..run.end],
                );
            }
        }
    }

    /// Makes a layer of the batches since the last, which hold these `items`.
    fn end_layer(&mut self, plan: &FramePlan, items: &[DrawItem]) {
        let batches = self.layers.last().map_or(0, |last| last.batches.end)..self.batches.len();
        if !batches.is_empty() {
            let mut needs = TargetNeeds::default();
            items.iter().for_each(|item| needs.add(&plan.needs[item.needs]));
            self.needs.add(&needs);
            self.layers.push(DrawLayer {
                batches,
                needs,
                tiles: TileRect::around(items.iter().map(|item| &item.tiles)),
            });
        }
    }

    fn number_polygons(&mut self) {
        self.polygons.take();
        let mut first = 0;
        for batch in self.batches.iter_mut().filter(|batch| batch.material.has_polygons()) {
            batch.polygons = first..first + batch.range.len() + pieces(&self.joints[batch.joints.clone()]).count();
            first = batch.polygons.end;
        }
    }
}

impl FramePlan {
    /// The runs of items that have one batch and one material.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let key = |item: &DrawItem| (item.layer, item.batch, item.material);
        self.items.chunk_by(move |a, b| key(a) == key(b)).scan(0, |end, run| {
            *end += run.len();
            Some(*end - run.len()..*end)
        })
    }

    fn is_borrowed(&self, item: &DrawItem, options: FillOptions) -> bool {
        let material = &self.materials[item.material];
        let can_be = options.borrows && !options.is_oldest_first && options.filter == ParticleFilter::default();
        let is_on_gpu = item.count == 0;
        let is_plain_light = !material.covers() && material.is_one_vertex() && material.solid().is_none();
        is_on_gpu || (can_be && item.count >= LEAST_BORROWED && is_plain_light)
    }

    fn add_tasks(
        &self,
        run: Range<usize>,
        source: &dyn Drawable,
        camera: &ViewConstants,
        options: FillOptions,
        filler: &mut Filler,
    ) {
        let first = &self.items[run.start];
        let material = &self.materials[first.material];
        // The depth buffer orders the opaque ones.
        let is_by_depth = match material.solid() {
            Some(_) => material.blend == Blend::Alpha && !first.is_opaque,
            None => material.is_depth_sorted(),
        };
        if material.is_ribbon() {
            return;
        } else if is_by_depth && !self.has_shared_order(first) {
            let mut start = run.start;
            for mingled in self.items[run].chunk_by(|a, b| a.sorting_layer == b.sorting_layer && !camera.is_flat) {
                filler.add_ordered(start, mingled, true);
                start += mingled.len();
            }
            return;
        }
        for index in run.filter(|&index| !self.is_borrowed(&self.items[index], options)) {
            if material.covers() || options.is_oldest_first {
                filler.add_ordered(index, &self.items[index..=index], false);
            } else {
                filler.add_unordered(index, &self.items[index], source);
            }
        }
    }

    /// How many particles in view the filter leaves out.
    fn count_filtered(&self, source: &dyn Drawable, camera: &ViewConstants) -> usize {
        let mut evaluated = EvaluatedBlock::new();
        let of_item = |item: &DrawItem| {
            let particles = source.part(item.id).pool()?;
            let kept = (0..item.blocks).map(|block| particles.evaluate(block, camera, &mut evaluated).count());
            Some(item.count - kept.sum::<usize>())
        };
        self.items.iter().filter_map(of_item).sum()
    }
}
