//! The draw list, for another thread or another renderer.

use super::drawing::{gnist_renderer, gnist_view};
use super::world::gnist_world;
use super::{boxed, constant_of, free, guarded, required, succeeds, write};
use crate::{
    Blend, Corner, DrawBatch, DrawList, Error, Mesh, MeshVertex, Result, Surface, Texture, TextureMode, Vertex,
};
use std::collections::HashMap;

/// It adds light: (SRC_ALPHA, ONE).
pub const GNIST_BLEND_ADD: u32 = 0;
/// It covers: (SRC_ALPHA, ONE_MINUS_SRC_ALPHA).
pub const GNIST_BLEND_ALPHA: u32 = 1;
/// What is behind is multiplied by its colour, as far as it is opaque.
pub const GNIST_BLEND_MULTIPLY: u32 = 2;
/// It takes its colour times its opacity away.
pub const GNIST_BLEND_SUBTRACT: u32 = 3;
/// It bends what is behind it. A renderer that cannot should leave it out.
pub const GNIST_BLEND_DISTORT: u32 = 4;
const BLENDS: [Blend; 5] = [Blend::Add, Blend::Alpha, Blend::Multiply, Blend::Subtract, Blend::Distort];

/// One frame's particles, culled, ordered and batched for one view. Keep it from frame to frame, and it keeps its memory.
#[derive(Default)]
pub struct gnist_draw_list {
    list: DrawList,
    /// Each that a batch has given, so that its address stands for it.
    pixels: HashMap<(Texture, TextureMode), Vec<u8>>,
}

/// What one call can draw. But for `pixels`, what it points to holds until the list is filled again.
#[repr(C)]
pub struct gnist_batch {
    /// One for each particle. A ribbon has none.
    pub vertices: *const Vertex,
    /// As many again, or NULL if the particles are plain.
    pub surfaces: *const Surface,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// For a ribbon, and for quads that are more than squares facing the camera: four corners for each quad, as the
    /// triangles (0, 1, 2) and (2, 1, 3). Draw these in place of the vertices.
    pub corners: *const Corner,
    /// How many corners there are.
    pub corner_count: usize,
    /// If each particle is a solid: its triangles, three vertices to each.
    pub mesh: *const MeshVertex,
    /// How many of those there are.
    pub mesh_vertex_count: usize,
    /// Its texture: red, green, blue and straight alpha, top row first. The address names the texture, and holds until
    /// the list is freed.
    pub pixels: *const u8,
    /// The texture's width and height.
    pub texture_size: [u32; 2],
    /// The part of it that is used, in pixels: left, top, width and height.
    pub region: [u32; 4],
    /// The columns and the rows of frames in that part.
    pub cells: [u32; 2],
    /// One of the `GNIST_BLEND_` constants.
    pub blend: u32,
    /// What the colours are multiplied by.
    pub intensity: f32,
    /// Whether a vertex's size is a width in pixels.
    pub is_sized_in_pixels: bool,
}

fn start_of<T>(items: &[T]) -> *const T {
    items.first().map_or(std::ptr::null(), |_| items.as_ptr())
}

impl gnist_draw_list {
    fn batch(&mut self, index: usize) -> Result<gnist_batch> {
        let list = &self.list;
        let batch = list.batches().get(index).ok_or_else(|| Error::setting("index", "is past the last batch"))?;
        let DrawBatch { material, range, polygons, .. } = batch;
        let corners = if polygons.is_empty() { &[] } else { list.polygons()[polygons.clone()].as_flattened() };
        let mesh = material.solid().map_or(&[][..], Mesh::vertices);
        let (texture, mode) = (&material.texture, material.texture_mode);
        let [width, height] = texture.size();
        Ok(gnist_batch {
            vertices: start_of(&list.vertices()[range.clone()]),
            surfaces: start_of(list.surfaces(batch)),
            vertex_count: range.len(),
            corners: start_of(corners),
            corner_count: corners.len(),
            mesh: start_of(mesh),
            mesh_vertex_count: mesh.len(),
            pixels: self.pixels.entry((texture.clone(), mode)).or_insert_with(|| texture.to_rgba(mode)).as_ptr(),
            texture_size: [width, height],
            region: material.region.unwrap_or([0, 0, width, height]),
            cells: material.flipbook.as_ref().map_or([1, 1], |book| [book.columns, book.rows]),
            blend: constant_of(&BLENDS, material.blend),
            intensity: material.intensity,
            is_sized_in_pixels: material.point_size.is_some(),
        })
    }
}

/// An empty list.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_draw_list_new() -> Option<Box<gnist_draw_list>> {
    boxed(|| Ok(gnist_draw_list::default()))
}

/// NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_draw_list_free(list: Option<Box<gnist_draw_list>>) {
    free(list);
}

/// Replaces what `list` holds with the world as `view` sees it. It needs no OpenGL.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_fill(
    world: Option<&gnist_world>,
    list: Option<&mut gnist_draw_list>,
    view: Option<&gnist_view>,
) -> bool {
    succeeds(|| {
        required(world, "world")?.0.fill(&mut required(list, "list")?.list, &required(view, "view")?.to_view()?)
    })
}

/// How many batches it has.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_draw_list_batch_count(list: Option<&gnist_draw_list>) -> usize {
    guarded(|| Ok(required(list, "list")?.list.batches().len()))
}

/// Writes one of them. They must be drawn in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_draw_list_batch(
    list: Option<&mut gnist_draw_list>,
    index: usize,
    batch: *mut gnist_batch,
) -> bool {
    succeeds(|| unsafe { write(batch, required(list, "list")?.batch(index)?, "batch") })
}

/// Draws a list, while its world may be updated on another thread.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_renderer_draw_list(
    renderer: Option<&mut gnist_renderer>,
    list: Option<&gnist_draw_list>,
) -> bool {
    succeeds(|| required(renderer, "renderer")?.0.draw_list(&required(list, "list")?.list).map(drop))
}
