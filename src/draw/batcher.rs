//! Plans a frame from its parts' bounds, before any particle is read. It culls, orders instances from far to near, and
//! joins draws wherever the picture stays the same: into layers by what they need of the target, and into batches by
//! material.

use super::material::Material;
use super::needs::TargetNeeds;
use super::part::{Part, PartId};
use super::screen::{Grouping, Stacking, TileRect};
use super::view::ViewConstants;
use crate::sim::Vec3;
use crate::{Blend, Bounds, Order, Precision};
use std::collections::HashMap;

/// A part that is in view. Solids that may fade are two items: those of them that are opaque, and the others.
#[derive(Clone)]
pub(super) struct DrawItem {
    pub id: PartId,
    /// Indices into the plan's lists.
    pub material: usize,
    pub needs: usize,
    pub is_opaque: bool,
    /// Whether its depths count only within its own instance, as in a 2D view.
    pub is_flat: bool,
    /// How many particles it has, and in how many blocks. An object is one of each, and a pool on the GPU has none.
    pub count: usize,
    pub blocks: usize,
    pub tiles: TileRect,
    /// The [layer](crate::Spawn::layer) that the game has put its instance in.
    pub sorting_layer: i32,
    /// Of its whole instance, so that an effect's systems keep the order of their file.
    view_z: f32,
    pub serial: u64,
    /// When it is drawn among the parts of its instance. Each has an odd number, unless it has been put between others.
    turn: u32,
    /// Its place in the order of all.
    rank: usize,
    pub layer: usize,
    /// All items of a layer that have [`Order::Scene`] share one, whatever their materials.
    pub batch: usize,
}

/// What is to be drawn, and in which order. It is kept from frame to frame for its memory.
#[derive(Clone, Default)]
pub(super) struct FramePlan {
    pub items: Vec<DrawItem>,
    /// Each of these is different from the others.
    pub materials: Vec<Material>,
    pub needs: Vec<TargetNeeds>,
    pub culled: usize,
    /// Indices into `materials`, by the address of an effect's own and the bits of the scale that it is drawn at.
    known: HashMap<(usize, u32), usize>,
    grouping: Grouping,
    /// Of the translucent items of one instance that distorts: their indices, and their least and most view z.
    depths: Vec<(usize, [f32; 2])>,
}

/// Takes a frame's instances into a plan.
pub(crate) struct Batcher<'a> {
    camera: &'a ViewConstants,
    plan: &'a mut FramePlan,
}

impl Batcher<'_> {
    /// Adds the parts of one instance, in the order in which they are drawn. Of two instances in one `sorting_layer` and
    /// at one depth, the one with the greater `serial` is on top.
    pub fn add<'p>(
        &mut self,
        sorting_layer: i32,
        serial: u64,
        needs: &TargetNeeds,
        precision: Precision,
        parts: impl Iterator<Item = (PartId, &'p Material, Part<'p>)>,
    ) {
        if !(self.camera.layers[0]..=self.camera.layers[1]).contains(&sorting_layer) {
            return;
        }
        let first = self.plan.items.len();
        let mut whole: Option<Bounds> = None;
        let mut emitter = None;
        let mut is_faint = false;
        let mut is_intense = needs.is_intense;
        for (id, material, part) in parts {
            let state = part.pool().map(|particles| particles.state);
            emitter = emitter.or(state.filter(|state| !state.emitter().has_parents()));
            let (count, blocks) = match part {
                Part::Particles(particles) => (particles.pool.lists.active(), particles.pool.lists.span()),
                Part::OnGpu => (0, 0),
                Part::Object(..) => (1, 1),
            };
            let tiles = match (part, part.bounds()) {
                (Part::OnGpu, _) => Some(TileRect::WHOLE),
                (_, None) => continue,
                (_, Some(bounds)) => {
                    whole = Some(whole.map_or(bounds, |whole| whole.union(bounds)));
                    let widest = material.point_size.zip(state).map(|(size, state)| (size, state.largest_size()));
                    is_faint |= state.is_some_and(|state| state.is_faint(material, count, bounds, self.camera));
                    TileRect::of(bounds, self.camera, widest)
                }
            };
            let Some(tiles) = tiles else {
                self.plan.culled += if state.is_some() { count } else { 0 };
                continue;
            };
            is_intense |= material.intensity > 1.0;
            let item = DrawItem {
                id,
                material: self.plan.material_index(material, state.map_or(1.0, |state| state.scale())),
                needs: 0,
                is_opaque: false,
                is_flat: self.camera.is_flat,
                count,
                blocks,
                tiles,
                sorting_layer,
                view_z: 0.0,
                serial,
                turn: 2 * id.index + 1,
                rank: 0,
                layer: 0,
                batch: 0,
            };
            let may_be_opaque = material.is_opaque_at(1.0);
            if may_be_opaque {
                self.plan.items.push(DrawItem { is_opaque: true, ..item.clone() });
            }
            if !(may_be_opaque && material.is_opaque_at(part.least_opacity())) {
                self.plan.items.push(item);
                if needs.distorts {
                    self.plan.depths.push((self.plan.items.len() - 1, part.view_zs(self.camera)));
                }
            }
        }
        self.plan.place_distortions();
        if self.plan.items.len() > first {
            let is_precise = needs.is_precise || (is_faint && precision == Precision::Auto);
            let needs = index_of(&mut self.plan.needs, &TargetNeeds { is_precise, is_intense, ..needs.clone() });
            let place = whole.map(|whole| sorting_place(whole, emitter.map(|state| state.place_in_world())));
            let view_z = place.filter(|_| !self.camera.is_flat).map_or(0.0, |place| self.camera.view_z(place) + 0.0);
            for item in &mut self.plan.items[first..] {
                item.needs = needs;
                item.view_z = view_z;
            }
        }
    }
}

/// An instance is ordered by its first emitter, since the middle of its particles wavers, and two that stand side by side
/// would keep changing places. Once the particles have left the emitter far behind, it is by the place nearest to that
/// and within their own size of them.
fn sorting_place(bounds: Bounds, emitter: Option<Vec3>) -> [f32; 3] {
    let Some(emitter) = emitter else { return bounds.centre() };
    let [min, max] = [bounds.min, bounds.max].map(Vec3::from);
    let size = (max - min).max();
    emitter.sup(&min.add_scalar(-size)).inf(&max.add_scalar(size)).into()
}

fn index_of<T: Clone + PartialEq>(known: &mut Vec<T>, wanted: &T) -> usize {
    known.iter().position(|known| known == wanted).unwrap_or_else(|| {
        known.push(wanted.clone());
        known.len() - 1
    })
}

impl FramePlan {
    /// Plans the instances that `add` gives. The items are then in the order in which they are drawn.
    pub fn make(&mut self, camera: &ViewConstants, add: impl FnOnce(&mut Batcher<'_>)) {
        self.items.clear();
        self.materials.clear();
        self.needs.clear();
        self.known.clear();
        self.culled = 0;
        add(&mut Batcher { camera, plan: self });

        // Light adds up the same in any order, and that of the world is the one in which memory is read fastest.
        if self.needs.len() > 1 || self.materials.iter().any(Material::covers) {
            // With no depth buffer, nothing is gained by drawing solids first.
            let is_later = |item: &DrawItem| !item.is_opaque || item.is_flat;
            self.items.sort_unstable_by(|a, b| {
                let by_depth = (is_later(a), a.sorting_layer)
                    .cmp(&(is_later(b), b.sorting_layer))
                    .then(a.view_z.total_cmp(&b.view_z));
                by_depth.then((a.serial, a.turn, a.id.index).cmp(&(b.serial, b.turn, b.id.index)))
            });
        }
        self.items.iter_mut().enumerate().for_each(|(rank, item)| item.rank = rank);
        if self.needs.len() > 1 {
            self.assign_layers(camera);
            self.items.sort_unstable_by_key(|item| (item.layer, item.rank));
        }
        self.assign_batches();
        self.items.sort_unstable_by_key(|item| (item.layer, item.batch, item.material, item.rank));
    }

    /// A distortion bends all that was drawn before it. So it goes before the first part of its instance that is not
    /// wholly behind it, wherever its file has it.
    fn place_distortions(&mut self) {
        let Self { items, materials, depths, .. } = self;
        for &(index, [farthest, _]) in depths.iter() {
            let distorts = |index: usize| materials[items[index].material].blend == Blend::Distort;
            if distorts(index) {
                let spared = depths.iter().find(|&&(other, [_, nearest])| !distorts(other) && nearest >= farthest);
                items[index].turn = spared.map_or(u32::MAX, |&(other, _)| items[other].turn - 1);
            }
        }
        depths.clear();
    }

    /// An instance's `scale` changes a material only if that has a length in it.
    fn material_index(&mut self, material: &Material, scale: f32) -> usize {
        let [soft, distortion] = [material.soft, material.distortion].map(|length| length * scale);
        let key = (std::ptr::from_ref(material).addr(), (soft + distortion.abs()).to_bits());
        *self
            .known
            .entry(key)
            .or_insert_with(|| index_of(&mut self.materials, &Material { soft, distortion, ..material.clone() }))
    }

    pub fn has_shared_order(&self, item: &DrawItem) -> bool {
        item.has_shared_order(&self.materials)
    }

    /// Instances share a layer if they need the same of the target, so that none changes how another looks. Where some
    /// are to be sorted among each other, only bloom and tone maps keep them apart.
    fn assign_layers(&mut self, camera: &ViewConstants) {
        let Self { items, materials, needs, grouping, .. } = self;
        let is_order_shared = items.iter().any(|item| item.has_shared_order(materials));
        grouping.clear();
        for instance in items.chunk_by_mut(|a, b| (a.serial, a.is_opaque) == (b.serial, b.is_opaque)) {
            let own = &needs[instance[0].needs];
            let alike = needs.iter().position(|other| is_order_shared && other.post_processing == own.post_processing);
            let halo = own.post_processing.bloom.as_ref().map_or(0.0, |bloom| bloom.radius);
            let tiles = TileRect::around(instance.iter().map(|item| &item.tiles)).grown(halo, camera);
            let stacking = instance.iter().map(|item| item.stacking(materials)).max().unwrap_or(Stacking::Adds);
            let layer = grouping.join(alike.unwrap_or(instance[0].needs), &tiles, stacking);
            instance.iter_mut().for_each(|item| item.layer = layer);
        }
    }

    fn assign_batches(&mut self) {
        let Self { items, materials, grouping, .. } = self;
        for layer in items.chunk_by_mut(|a, b| a.layer == b.layer) {
            let has_order = layer.iter().any(|item| item.stacking(materials) == Stacking::Covers);
            let mut shared = None;
            grouping.clear();
            for item in layer {
                // The first kind is that of the shared order. Each material then has two: translucent, and opaque.
                // In a 2D view, each opaque item is a kind of its own.
                let own = (item.is_opaque && item.is_flat).then_some(2 * materials.len() + item.rank);
                let kind = 1 + own.unwrap_or(2 * item.material + usize::from(item.is_opaque));
                item.batch = if item.has_shared_order(materials) {
                    *shared.get_or_insert_with(|| grouping.join(0, &TileRect::WHOLE, Stacking::Covers))
                } else if has_order {
                    grouping.join(kind, &item.tiles, item.stacking(materials))
                } else {
                    grouping.join_from(kind, 0)
                };
            }
        }
    }
}

impl DrawItem {
    fn has_shared_order(&self, materials: &[Material]) -> bool {
        !self.is_opaque && materials[self.material].order == Order::Scene
    }

    fn stacking(&self, materials: &[Material]) -> Stacking {
        match (self.is_opaque, materials[self.material].covers()) {
            (true, _) if self.is_flat => Stacking::Covers,
            (true, _) => Stacking::WritesDepth,
            (false, true) => Stacking::Covers,
            (false, false) => Stacking::Adds,
        }
    }
}
