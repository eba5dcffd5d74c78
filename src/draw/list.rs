//! What to draw, as plain data that any thread and any renderer can take.

use super::fill::VertexBuffers;
use super::frame::FrameMemory;
use super::material::Material;
use super::needs::TargetNeeds;
use super::part::PartId;
use super::polygon::Polygon;
use super::quads;
use super::ribbon::{self, Joint};
use super::screen::TileRect;
use super::vertex::{Surface, Vertex};
use super::view::{View, ViewConstants};
use crate::PostProcessing;
use std::ops::Range;
use std::sync::OnceLock;

/// One frame's particles, culled, ordered and batched for one view.
///
/// [`World::fill`](crate::World::fill) fills it. It borrows nothing, so the world can be updated on another thread
/// while the list is drawn, by [`Renderer::draw_list`](crate::Renderer::draw_list) or by a renderer of your own:
///
/// ```
/// # let mut world = gnist::World::new();
/// # world.spawn(&gnist::Effect::builtin("smoke")?, gnist::Pose::at([0.0; 3]))?;
/// # world.update(1.0)?;
/// # let view = gnist::View::from_camera(&gnist::Camera::default(), 1.0);
/// let mut list = gnist::DrawList::new();
/// world.fill(&mut list, &view)?;
/// let instance_buffer: &[u8] = list.bytes();
/// for batch in list.batches() {
///     let pixels = batch.material.texture.to_rgba(batch.material.texture_mode);
///     // Draw a quad for each instance in `batch.range`.
/// #   assert_eq!(instance_buffer.len(), 36 * batch.range.len());
/// }
/// # Ok::<(), gnist::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct DrawList {
    pub(super) view: Option<(View, ViewConstants)>,
    pub(super) buffers: VertexBuffers,
    /// How many of the buffers' vertices are in use.
    pub(super) vertex_count: usize,
    pub(super) joints: Vec<Joint>,
    pub(super) polygons: OnceLock<Vec<Polygon>>,
    pub(super) batches: Vec<DrawBatch>,
    pub(super) layers: Vec<DrawLayer>,
    /// Of all layers together.
    pub(crate) needs: TargetNeeds,
    pub(super) culled: usize,
    /// How many particles in view were too narrow for the filter.
    pub(crate) left_out: usize,
    pub(super) memory: FrameMemory,
}

/// What one call can draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawBatch {
    /// How it is drawn.
    pub material: Material,
    /// Which of the list's vertices it is. A ribbon has none.
    pub range: Range<usize>,
    /// Which of the list's joints it is, if it is a ribbon.
    pub joints: Range<usize>,
    /// The same as [polygons](DrawList::polygons). It is empty for meshes, and for plain squares that face the camera.
    pub polygons: Range<usize>,
    /// Whether it is solids that write depth.
    pub(crate) is_opaque: bool,
    /// In a 2D view, the serial number of its instance. Opaque solids are hidden only by those that have the same.
    pub(crate) owner: Option<u64>,
    /// All that its particles may cover.
    pub(crate) tiles: TileRect,
    /// The pool that it is drawn straight from. Only the renderer's own list has such batches.
    pub(crate) borrowed: Option<PartId>,
}

/// Batches whose light is added up in one picture, which is then post-processed and laid over those before it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawLayer {
    /// Which of the list's batches.
    pub batches: Range<usize>,
    pub(crate) needs: TargetNeeds,
    /// All that its particles may cover.
    pub(crate) tiles: TileRect,
}

impl DrawLayer {
    /// The bloom and the tone map of its effects.
    pub fn post_processing(&self) -> &PostProcessing {
        &self.needs.post_processing
    }

    /// Whether it has [`Precision::High`](crate::Precision::High), light above 1 or post-processing, and so needs a target
    /// of floats.
    pub fn wants_high_precision(&self) -> bool {
        self.needs.wants_floats()
    }
}

impl DrawList {
    /// An empty list. Keep it from frame to frame, and it keeps its memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// The batches, in the order in which they must be drawn. In each layer, opaque solids come first.
    pub fn batches(&self) -> &[DrawBatch] {
        &self.batches
    }

    /// The same in runs, so that each effect can have its own bloom and tone map.
    pub fn layers(&self) -> &[DrawLayer] {
        &self.layers
    }

    /// The vertices of all batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.buffers.vertices[..self.vertex_count]
    }

    /// The same, to copy into an instance buffer.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.vertices())
    }

    /// One for each of a batch's vertices, if its material [has surfaces](Material::has_surfaces).
    pub fn surfaces(&self, batch: &DrawBatch) -> &[Surface] {
        if batch.material.has_surfaces { &self.buffers.surfaces[batch.range.clone()] } else { &[] }
    }

    /// The spines of all ribbons.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// For a renderer whose shaders place no corners: ribbons, and quads that are more than squares facing the camera.
    ///
    /// The first call after a fill works them out, on one thread. That takes many times as long as the fill.
    pub fn polygons(&self) -> &[Polygon] {
        self.polygons.get_or_init(|| self.batches.iter().flat_map(|batch| self.polygons_of(batch)).collect())
    }

    pub(crate) fn polygons_of(&self, batch: &DrawBatch) -> impl Iterator<Item = Polygon> {
        let material = &batch.material;
        self.view.iter().filter(|_| material.has_polygons()).flat_map(move |(_, camera)| {
            let surfaces = self.surfaces(batch);
            let vertices = self.vertices()[batch.range.clone()].iter().enumerate();
            let quads =
                vertices.map(move |(index, vertex)| quads::polygon(vertex, surfaces.get(index), material, camera));
            quads.chain(pieces(&self.joints[batch.joints.clone()]).map(move |piece| ribbon::polygon(piece, material)))
        })
    }

    /// The view that it was filled for, if it has been filled.
    pub fn view(&self) -> Option<&View> {
        self.view.as_ref().map(|(view, _)| view)
    }

    /// Whether any [layer](DrawLayer::wants_high_precision) does.
    pub fn wants_high_precision(&self) -> bool {
        self.needs.wants_floats()
    }

    /// That of the first layer which has any, for a renderer that has one for the whole picture.
    pub fn post_processing(&self) -> &PostProcessing {
        &self.needs.post_processing
    }

    /// How many particles were left out, since their systems are outside the view.
    pub fn culled(&self) -> usize {
        self.culled
    }
}

/// Each joint with the next, where they are of one strip.
pub(crate) fn pieces(joints: &[Joint]) -> impl Iterator<Item = &[Joint; 2]> {
    joints.array_windows().filter(|[older, _]| !older.ends_strip())
}

impl std::fmt::Debug for DrawList {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("DrawList");
        fields.field("batches", &self.batches.len()).field("vertices", &self.vertex_count).finish_non_exhaustive()
    }
}
