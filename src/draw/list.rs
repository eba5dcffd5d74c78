//! What to draw, as plain data that any thread and any renderer can take.

use super::material::Material;
use super::needs::TargetNeeds;
use super::order::Sorter;
use super::polygon::Polygon;
use super::vertex::Vertex;
use super::view::View;
use std::ops::Range;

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
    pub(super) view: Option<View>,
    pub(super) vertices: Vec<Vertex>,
    pub(super) polygons: Vec<Polygon>,
    pub(super) batches: Vec<DrawBatch>,
    pub(crate) needs: TargetNeeds,
    pub(super) culled: usize,
    pub(super) sorter: Sorter,
}

/// Vertices that one call can draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawBatch {
    /// How they are drawn.
    pub material: Material,
    /// Which of the list's vertices they are.
    pub range: Range<usize>,
    /// Which of the list's polygons. If there are any, draw them in place of the vertices, which are then only squares
    /// that stand in for a renderer without polygons.
    pub polygons: Range<usize>,
}

impl DrawList {
    /// An empty list. Keep it from frame to frame, and it keeps its memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// The batches, in the order in which they must be drawn. Opaque solids come first.
    pub fn batches(&self) -> &[DrawBatch] {
        &self.batches
    }

    /// The vertices of all batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The same, to copy into an instance buffer.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.vertices)
    }

    /// The polygons of all batches: ribbons, and quads that are more than squares facing the camera.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// The view that it was filled for, if it has been filled.
    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    /// Whether an effect in it has [`Precision::High`](crate::Precision::High), light above 1 or post-processing, and
    /// so needs a target of floats.
    pub fn wants_high_precision(&self) -> bool {
        self.needs.wants_floats()
    }

    /// That of the first effect which has any, whether that is in view or not.
    pub fn post_processing(&self) -> &crate::PostProcessing {
        &self.needs.post_processing
    }

    /// How many particles were left out, since their systems are outside the view.
    pub fn culled(&self) -> usize {
        self.culled
    }
}

impl std::fmt::Debug for DrawList {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("DrawList");
        fields.field("batches", &self.batches.len()).field("vertices", &self.vertices.len()).finish_non_exhaustive()
    }
}
