//! Fills a draw list: culls, orders instances from far to near, and joins draws of one material wherever the picture
//! stays the same.

use super::evaluate::PoolView;
use super::list::{DrawBatch, DrawList};
use super::material::Material;
use super::needs::TargetNeeds;
use super::screen::{Overdraw, TileRect};
use super::vertex::Vertex;
use super::view::{View, ViewConstants};
use crate::sim::compiled::CompiledSystem;
use crate::sim::pool::bounds::Bounds;
use crate::{Light, Object, Order, Result, Scene};
use std::collections::HashMap;
use std::sync::Arc;

/// Something to draw.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Particles(PoolView<'a>),
    Object(&'a Object, Vertex),
}

impl Part<'_> {
    fn least_opacity(&self) -> f32 {
        match self {
            Self::Particles(particles) => particles.state.least_opacity(),
            Self::Object(_, vertex) => vertex.opacity,
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Particles(particles) => particles.bounds(),
            Self::Object(_, vertex) => Some(Bounds::around(vertex.position, vertex.size)),
        }
    }
}

/// A part that is in view. Solids that may fade are two items: those of them that are opaque, and the others.
#[derive(Clone)]
struct DrawItem<'a> {
    part: Part<'a>,
    material: usize,
    is_opaque: bool,
    tiles: TileRect,
    /// Of its whole instance, so that an effect's systems keep the order of their file.
    view_z: f32,
    batch: usize,
}

pub(crate) struct Batcher<'a> {
    view: View,
    camera: ViewConstants,
    materials: Vec<Material>,
    /// Indices into `materials`, by the address of the system or the object that each was made for.
    known: HashMap<usize, usize>,
    items: Vec<DrawItem<'a>>,
    needs: TargetNeeds,
    culled: usize,
    /// Particles whose birth number has one of these bits are left out.
    pub skipped_ids: u32,
}

impl<'a> Batcher<'a> {
    pub fn new(view: &View) -> Result<Self> {
        Ok(Self {
            view: *view,
            // Nothing here depends on the picture's height.
            camera: ViewConstants::new(view, 1)?,
            materials: Vec::new(),
            known: HashMap::new(),
            items: Vec::new(),
            needs: TargetNeeds::default(),
            culled: 0,
            skipped_ids: 0,
        })
    }

    /// Adds the parts of one instance, in the order in which they are drawn.
    pub fn add(&mut self, parts: impl Iterator<Item = Part<'a>>, scene: &Scene) {
        let first = self.items.len();
        let mut whole: Option<Bounds> = None;
        for part in parts {
            let Some(bounds) = part.bounds() else { continue };
            whole = Some(whole.map_or(bounds, |whole| whole.union(bounds)));
            let material = self.material_of(part, &scene.light);
            let (largest, count) = match part {
                Part::Particles(particles) => (particles.state.largest_size(), particles.pool.lists.active()),
                Part::Object(..) => (0.0, 0),
            };
            let Some(tiles) = TileRect::of(bounds, &self.camera, self.materials[material].point_size, largest) else {
                self.culled += count;
                continue;
            };
            let item = DrawItem { part, material, is_opaque: false, tiles, view_z: 0.0, batch: 0 };
            if self.materials[material].is_opaque_at(1.0) {
                self.items.push(DrawItem { is_opaque: true, ..item.clone() });
            }
            if !self.materials[material].is_opaque_at(part.least_opacity()) {
                self.items.push(item);
            }
        }
        let view_z = whole.map_or(0.0, |whole| self.camera.view_z(whole.centre()));
        self.items[first..].iter_mut().for_each(|item| item.view_z = view_z);
        let mut needs = TargetNeeds::of_scene(scene);
        if self.items.len() == first {
            // Post-processing acts on the other effects too, so it must not come and go as the camera turns.
            needs = TargetNeeds { post_processing: needs.post_processing, ..TargetNeeds::default() };
        }
        self.needs.add(needs);
    }

    fn material_of(&mut self, part: Part<'_>, light: &Light) -> usize {
        let address = match part {
            Part::Particles(particles) => Arc::<CompiledSystem>::as_ptr(&particles.state.compiled).addr(),
            Part::Object(object, _) => std::ptr::from_ref(object).addr(),
        };
        *self.known.entry(address).or_insert_with(|| {
            let material = match part {
                Part::Particles(particles) => Material::of(&particles.state.settings().look, light),
                Part::Object(object, _) => Material::of_object(object, light),
            };
            self.materials.iter().position(|known| *known == material).unwrap_or_else(|| {
                self.materials.push(material);
                self.materials.len() - 1
            })
        })
    }

    pub fn finish(mut self, list: &mut DrawList) {
        self.items.sort_by(|a, b| b.is_opaque.cmp(&a.is_opaque).then(a.view_z.total_cmp(&b.view_z)));
        let mut shared = self.set_aside_the_shared_order();
        self.assign_batches();
        self.items.sort_by_key(|item| item.batch);
        shared.sort_by_key(|item| item.material);

        list.view = Some(self.view);
        list.needs = self.needs.clone();
        list.culled = self.culled;
        list.vertices.clear();
        list.polygons.clear();
        list.batches.clear();
        for items in self.items.chunk_by(|a, b| a.batch == b.batch) {
            if self.has_the_shared_order(&items[0]) {
                let first = list.batches.len();
                shared.chunk_by(|a, b| a.material == b.material).for_each(|items| self.append(items, list));
                list.interleave(first, &self.camera);
            } else {
                self.append(items, list);
            }
        }
    }

    fn has_the_shared_order(&self, item: &DrawItem<'_>) -> bool {
        !item.is_opaque && self.materials[item.material].order == Order::Scene
    }

    /// Takes out the items that are sorted together. The first also stays, to keep the place of them all.
    fn set_aside_the_shared_order(&mut self) -> Vec<DrawItem<'a>> {
        let Some(first) = self.items.iter().position(|item| self.has_the_shared_order(item)) else { return Vec::new() };
        let (shared, others): (Vec<_>, _) =
            self.items.iter().cloned().partition(|item| self.has_the_shared_order(item));
        self.items = others;
        self.items.insert(first, DrawItem { tiles: TileRect::WHOLE, ..shared[0].clone() });
        shared
    }

    /// Makes one batch of `items`, which share a material.
    fn append(&self, items: &[DrawItem<'_>], list: &mut DrawList) {
        let material = self.materials[items[0].material].clone();
        let is_opaque = items[0].is_opaque;
        let first = list.vertices.len();
        let first_polygon = list.polygons.len();
        for item in items {
            match item.part {
                Part::Particles(pool) => {
                    list.sorter.append(pool, &self.camera, material.covers(), self.skipped_ids, &mut list.vertices);
                    if material.has_polygons {
                        pool.polygons(&self.camera, self.skipped_ids, &mut list.polygons);
                    }
                }
                Part::Object(_, vertex) => list.vertices.push(vertex),
            }
        }
        if material.solid().is_some() {
            list.vertices
                .extract_if(first.., |vertex| material.is_opaque_at(vertex.opacity) != is_opaque)
                .for_each(drop);
        }
        if material.is_depth_sorted() || (material.solid().is_some() && !is_opaque) {
            list.sorter.sort_by_depth(&mut list.vertices[first..], &self.camera);
            list.sorter.sort_polygons(&mut list.polygons[first_polygon..], &self.camera);
        }
        let batch =
            DrawBatch { material, range: first..list.vertices.len(), polygons: first_polygon..list.polygons.len() };
        list.batches.extend((!batch.range.is_empty()).then_some(batch));
    }

    /// Each item joins the first batch of its material that comes no sooner than what it must be drawn over. Opaque
    /// solids have the depth buffer instead.
    fn assign_batches(&mut self) {
        let mut overdraw = Overdraw::new();
        let mut batches_of: Vec<[Vec<usize>; 2]> = vec![Default::default(); self.materials.len()];
        let mut batches = 0;
        let has_order = self.items.iter().any(|item| self.materials[item.material].covers() && !item.is_opaque);
        for item in &mut self.items {
            let material = &self.materials[item.material];
            let is_ordered = has_order && !item.is_opaque;
            let earliest = if is_ordered { overdraw.earliest(&item.tiles, material.covers()) } else { 0 };
            let own = &mut batches_of[item.material][usize::from(item.is_opaque)];
            item.batch = own.get(own.partition_point(|&batch| batch < earliest)).copied().unwrap_or(batches);
            if item.batch == batches {
                own.push(batches);
                batches += 1;
            }
            if is_ordered {
                overdraw.note(&item.tiles, material.covers(), item.batch);
            }
        }
    }
}
