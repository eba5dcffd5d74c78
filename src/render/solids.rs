//! Meshes in their two turns. Those that are opaque go first, with smooth edges, and write depth. The others hide nothing,
//! and are drawn in their system's place.

use super::canvas::{Canvas, Finish, Layer, RenderTarget};
use super::fixed::Fixed;
use super::lighting::Lighting;
use super::mesh::{self, MeshDraw, SolidLayer};
use super::submit::{CHUNK, Submitter, write};
use super::target::depth::DepthUniforms;
use crate::gl::{ContextOwner, Multisampled, Rect, TextureFormat};
use crate::sim::Vec3;
use crate::{Bounds, Depth, Material, Result, Vertex};

/// Solids of one material that are all opaque.
pub(super) struct OpaqueSolids {
    pub material: Material,
    pub vertices: Vec<Vertex>,
}

impl Submitter<'_, '_> {
    /// Draws those that are not opaque, farthest first. Outlines go on all.
    pub fn translucent_solids(&mut self, material: &Material, vertices: &[Vertex]) -> Result<()> {
        let is_left = |vertex: &&Vertex| self.canvas.is_outlining || !material.is_opaque_at(vertex.opacity);
        let mut vertices: Vec<Vertex> = vertices.iter().filter(is_left).copied().collect();
        if !vertices.is_empty() {
            self.cache.splats.resolve(self.canvas)?;
        }
        self.cache.sorter.sort_by_depth(&mut vertices, &self.canvas.camera);
        self.solids(material, &vertices, SolidLayer::Translucent, None)
    }

    pub fn opaque_solids(
        &mut self,
        all: &[OpaqueSolids],
        layer: SolidLayer,
        occluders: Option<&DepthUniforms>,
    ) -> Result<()> {
        self.cache.depth.is_fresh = false;
        all.iter().try_for_each(|solids| self.solids(&solids.material, &solids.vertices, layer, occluders))
    }

    /// Draws their colour by way of a multisampled picture, and no depth. Returns false if there can be no such picture.
    pub fn smooth_solids(&mut self, all: &[OpaqueSolids]) -> Result<bool> {
        let target = self.canvas.target;
        let size = target.viewport.size();
        let storage = if all.iter().any(|solids| solids.material.intensity > 1.0) {
            TextureFormat::Halves
        } else {
            TextureFormat::Bytes
        };
        let known =
            self.cache.multisampled.take().filter(|known| known.resolved.color.size == size && known.format == storage);
        let Some(samples) =
            known.map_or_else(|| Multisampled::new(self.canvas.gl, size, storage), |known| Ok(Some(known)))?
        else {
            self.canvas.bind_target();
            return Ok(false);
        };
        let has_other_solids = target.depth != Depth::Off && self.canvas.gl.owner == ContextOwner::Host;
        let mut occluders = has_other_solids.then(|| self.cache.depth.bind(self.canvas)).transpose()?;
        occluders.iter_mut().for_each(|occluders| occluders.corner = [0; 2]);

        let whole = samples.resolved.area();
        let area = area_of(all, self.canvas).unwrap_or(whole).within(whole);
        self.canvas.target = RenderTarget { framebuffer: Some(samples.name), viewport: whole, window: area, ..target };
        let farthest = if target.depth == Depth::Greater { 0.0 } else { 1.0 };
        let drawn = samples.fill(area, farthest, || self.opaque_solids(all, SolidLayer::Opaque, occluders.as_ref()));

        let area = Rect { x: area.x + target.viewport.x, y: area.y + target.viewport.y, ..area };
        self.canvas.target = RenderTarget { window: area.within(target.window), ..target };
        self.canvas.bind_target();
        let layer = Layer { picture: &samples.resolved.color, place: target.viewport };
        let drawn = drawn.and_then(|()| self.canvas.composite(layer, Finish::default()));
        self.canvas.target = target;
        self.canvas.bind_target();
        self.cache.multisampled = Some(samples);
        drawn.map(|()| true)
    }

    fn solids(
        &mut self,
        material: &Material,
        vertices: &[Vertex],
        layer: SolidLayer,
        occluders: Option<&DepthUniforms>,
    ) -> Result<()> {
        let Some(mesh) = material.solid() else { return Ok(()) };
        let texture = material.is_textured.then(|| self.bound(material)).transpose()?.map(|bound| bound.image);
        let draw = MeshDraw { material, layer, texture: texture.as_deref(), occluders };
        for chunk in vertices.chunks(CHUNK) {
            if layer != SolidLayer::DepthOnly {
                self.canvas.report.count_meshes(chunk.len(), mesh);
            }
            if let Some(legacy) = self.cache.legacy.as_ref().filter(|_| self.is_fixed()) {
                layer.apply(self.canvas);
                let fixed = Fixed { legacy, camera: &self.canvas.camera };
                let lighting = Lighting::of(self.canvas, material);
                for (part, texture) in self.cache.meshes.get(self.canvas.gl, mesh)?.parts(mesh, draw) {
                    let corners: Vec<_> = mesh::corners(&mesh.data).take(part.end).skip(part.start).collect();
                    fixed.solids(&corners, MeshDraw { texture, ..draw }, &lighting, chunk);
                }
            } else {
                let batch = write(&mut self.cache.stream, mesh::LAYOUT, chunk)?;
                self.cache.meshes.draw(self.canvas, draw, batch)?;
            }
        }
        Ok(())
    }
}

/// The pixels of the viewport that they may cover. None if they reach behind the eye.
fn area_of(all: &[OpaqueSolids], canvas: &Canvas<'_>) -> Option<Rect> {
    let [width, height] = canvas.target.viewport.size().map(|side| side as f32);
    let mut least = [f32::INFINITY; 2];
    let mut most = [f32::NEG_INFINITY; 2];
    for solids in all {
        let bounds =
            solids.vertices.iter().map(|vertex| Bounds::around(vertex.position, vertex.size)).reduce(Bounds::union);
        for corner in bounds.into_iter().flat_map(Bounds::corners) {
            let clip =
                Some(canvas.camera.view_projection * Vec3::from(corner).push(1.0)).filter(|clip| clip.w > 0.0)?;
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
    Some(Rect { x, y, width: right - x, height: top - y }.grown(2))
}
