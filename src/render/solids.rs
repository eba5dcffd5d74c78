//! Meshes in their two turns. Those that are opaque go first, with smooth edges, and write depth. The others hide nothing,
//! and are drawn in their system's place.

use super::cache::Cache;
use super::canvas::Canvas;
use super::fixed::Fixed;
use super::lighting::Lighting;
use super::mesh::{self, MeshDraw, SolidLayer};
use super::submit::{CHUNK, Submitter, write};
use super::target::DepthUniforms;
use crate::draw::orient;
use crate::gl::Rect;
use crate::sim::Vec3;
use crate::{Material, Mesh, Result, Surface, Vertex};
use std::sync::Arc;

impl Submitter<'_, '_> {
    pub fn solids(
        &mut self,
        material: &Material,
        vertices: &[Vertex],
        surfaces: &[Surface],
        layer: SolidLayer,
        occluders: Option<&DepthUniforms>,
    ) -> Result<()> {
        let Some(mesh) = material.solid() else { return Ok(()) };
        let maps = &self.maps(material)?;
        let for_shader = !self.is_fixed();
        let Cache { textures, meshes, .. } = self.cache;
        let frames = match material.is_textured {
            true => textures.get(self.canvas, meshes, material, for_shader)?.images.clone(),
            false => Arc::default(),
        };
        let draw = MeshDraw { material, layer, texture: frames.first().map(Arc::as_ref), maps, occluders };
        let mut surfaces = surfaces.chunks(CHUNK);
        for chunk in vertices.chunks(CHUNK) {
            let surfaces = surfaces.next().unwrap_or_default();
            if layer != SolidLayer::DepthOnly {
                self.canvas.report.count_meshes(chunk.len(), mesh);
            }
            if let Some(legacy) = self.cache.legacy.as_ref().filter(|_| self.is_fixed()) {
                layer.apply(self.canvas, material);
                let fixed = Fixed { legacy, camera: &self.canvas.camera };
                let lighting = Lighting::of(self.canvas, material);
                for (part, texture) in self.cache.meshes.get(self.canvas.gl, mesh)?.parts(mesh, draw) {
                    let corners: Vec<_> = mesh::corners(&mesh.data).take(part.end).skip(part.start).collect();
                    for (index, vertex) in chunk.iter().enumerate() {
                        let surface = surfaces.get(index);
                        let frame = surface.and_then(|surface| frames.get(surface.up[0] as usize));
                        let texture = frame.map(Arc::as_ref).or(texture);
                        fixed.solid(&corners, MeshDraw { texture, ..draw }, &lighting, vertex, scale_of(surface));
                    }
                }
            } else {
                let batch = write(&mut self.cache.stream, mesh::LAYOUT, chunk, surfaces)?;
                self.cache.meshes.draw(self.canvas, draw, batch)?;
            }
        }
        Ok(())
    }
}

fn scale_of(surface: Option<&Surface>) -> Vec3 {
    surface.map_or([1.0; 3], |surface| surface.right).into()
}

/// The pixels of `viewport` that they may cover. None if they reach behind the eye.
pub(super) fn area_of<'a>(
    batches: impl Iterator<Item = (&'a Mesh, &'a [Vertex], &'a [Surface])>,
    canvas: &Canvas<'_>,
    viewport: Rect,
) -> Option<Rect> {
    let [width, height] = viewport.size().map(|side| side as f32);
    let mut least = [f32::INFINITY; 2];
    let mut most = [f32::NEG_INFINITY; 2];
    let solids = batches.flat_map(|(mesh, vertices, surfaces)| {
        vertices.iter().enumerate().map(move |(index, vertex)| (mesh, vertex, scale_of(surfaces.get(index))))
    });
    for (mesh, vertex, scale) in solids {
        let turned = orient::rotation(vertex.detail);
        for corner in mesh.data.bounds.corners() {
            let corner = Vec3::from(vertex.position) + turned * scale.component_mul(&Vec3::from(corner)) * vertex.size;
            let clip = Some(canvas.camera.view_projection * corner.push(1.0)).filter(|clip| clip.w > 0.0)?;
            for (axis, (place, side)) in
                [(clip.x, width), (clip.y * canvas.conventions.y_sign(), height)].into_iter().enumerate()
            {
                let pixel = ((place / clip.w + 1.0) * side / 2.0).clamp(0.0, side);
                least[axis] = least[axis].min(pixel);
                most[axis] = most[axis].max(pixel);
            }
        }
    }
    let [[x, y], [right, top]] = [least, most].map(|corner| corner.map(|pixel| pixel as i32));
    Some(Rect { x: viewport.x + x, y: viewport.y + y, width: right - x, height: top - y }.grown(2))
}
