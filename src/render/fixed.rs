//! The tutorials' own OpenGL calls, one particle at a time and with no shader. The period's artefacts are kept.

use super::lighting::Lighting;
use super::mesh::{MeshCorner, MeshDraw, SolidLayer};
use crate::Polygon;
use crate::draw::material::Material;
use crate::draw::orient;
use crate::draw::vertex::Vertex;
use crate::draw::view::{ViewConstants, billboard};
use crate::gl::GlTexture;
use crate::gl::legacy::{Legacy, POINT_SIZE_MAX, POINT_SIZE_MIN, QUADS};
use crate::sim::Vec3;
use std::sync::Arc;

pub(super) struct Fixed<'a> {
    pub legacy: &'a Legacy,
    pub camera: &'a ViewConstants,
}

impl Fixed<'_> {
    /// Tutorial B: point parameters, point sprites, and `glBegin(GL_POINTS)` along the active list.
    pub fn sprites(&self, material: &Material, texture: &GlTexture, largest_point: f32, vertices: &[Vertex]) {
        let gl = self.legacy;
        let camera = self.camera;
        // Attenuation goes by distance and perspective by depth, so a size in world units is made into pixels here.
        let attenuation = material.point_size.map_or([1.0, 0.0, 0.0], |size| size.attenuation);
        let widest = material.point_size.map_or(largest_point, |size| size.max * camera.point_scale);
        let point_size = |vertex: &Vertex| match material.point_size {
            Some(_) => vertex.size * camera.point_scale,
            None => camera.width(None, vertex.position.into(), vertex.size).min(largest_point),
        };
        gl.scope(&camera.view, &camera.projection, || {
            gl.point_parameter(POINT_SIZE_MIN, 1.0);
            gl.point_parameter(POINT_SIZE_MAX, widest.clamp(1.0, largest_point.max(1.0)));
            gl.point_sprites(attenuation);
            gl.modulate();
            texture.bind(0);
            let mut size = 0.0;
            gl.begin(glow::POINTS);
            for vertex in vertices {
                let wanted = point_size(vertex);
                if wanted <= 0.0 {
                    continue;
                }
                // The size cannot change between glBegin and glEnd.
                if wanted != size {
                    size = wanted;
                    gl.end();
                    gl.point_size(size);
                    gl.begin(glow::POINTS);
                }
                let [r, g, b] = vertex.rgb();
                let [x, y, z] = vertex.position;
                gl.color(r, g, b, vertex.opacity);
                gl.vertex(x, y, z);
            }
            gl.end();
        });
    }

    /// Tutorial A: the transposed modelview matrix, and for each particle push, translate, multiply, one quad, pop.
    pub fn quads(&self, material: &Material, frames: &[Arc<GlTexture>], vertices: &[Vertex]) {
        let gl = self.legacy;
        let camera = self.camera;
        gl.scope(&camera.view, &camera.projection, || {
            let billboard = billboard(&gl.read_modelview()).to_homogeneous();
            let mut bound = usize::MAX;
            gl.modulate();
            for vertex in vertices.iter().filter(|vertex| vertex.size > 0.0) {
                let [r, g, b] = vertex.rgb();
                let [x, y, z] = vertex.position;
                let [angle, frame, stretch] = vertex.detail;
                let size = camera.half_width(material.point_size, vertex.position.into(), vertex.size);
                if bound != frame as usize {
                    bound = frame as usize;
                    frames[bound.min(frames.len() - 1)].bind(0);
                }
                gl.push_matrix();
                gl.translate(x, y, z);
                gl.mult_matrix(billboard.as_ref());
                if angle != 0.0 {
                    gl.rotate(angle.to_degrees(), 0.0, 0.0, 1.0);
                }
                gl.color(r, g, b, vertex.opacity);
                gl.begin(QUADS);
                for [across, up] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
                    gl.tex_coord(0.5 + 0.5 * across, 0.5 - 0.5 * up);
                    gl.vertex(across * size, up * (size + 0.5 * stretch), 0.0);
                }
                gl.end();
                gl.pop_matrix();
            }
        });
    }

    /// Ribbons, and quads that are more than squares facing the camera.
    pub fn polygons(&self, frames: &[Arc<GlTexture>], polygons: &[Polygon]) {
        let gl = self.legacy;
        gl.scope(&self.camera.view, &self.camera.projection, || {
            gl.modulate();
            for polygons in polygons.chunk_by(|first, second| first[0].frame.floor() == second[0].frame.floor()) {
                frames[(polygons[0][0].frame as usize).min(frames.len() - 1)].bind(0);
                gl.begin(glow::TRIANGLES);
                for corner in polygons.iter().flat_map(|polygon| [0, 1, 2, 2, 1, 3].map(|index| polygon[index])) {
                    let [r, g, b] = corner.rgb();
                    let [x, y, z] = corner.position;
                    gl.color(r, g, b, corner.opacity);
                    gl.tex_coord(corner.uv[0], corner.uv[1]);
                    gl.vertex(x, y, z);
                }
                gl.end();
            }
        });
    }

    /// Tutorial B's next step, a mesh for each particle, lit as `shaders/mesh.vert` lights it.
    pub fn solid(&self, corners: &[MeshCorner], draw: MeshDraw<'_>, lighting: &Lighting, vertex: &Vertex, scale: Vec3) {
        let gl = self.legacy;
        gl.scope(&self.camera.view, &self.camera.projection, || {
            if let Some(texture) = draw.texture {
                gl.modulate();
                texture.bind(0);
            }
            let turned = orient::rotation(vertex.detail);
            let tint = Vec3::from(vertex.rgb());
            let cofactors = scale.yzx().component_mul(&scale.zxy());
            let normal_of = |own: [f32; 3]| {
                turned * cofactors.component_mul(&Vec3::from(own)).try_normalize(0.0).unwrap_or_default()
            };
            gl.begin(glow::TRIANGLES);
            for &MeshCorner { vertex: corner, outward, uv: [u, v] } in corners {
                let place = Vec3::from(vertex.position)
                    + turned * scale.component_mul(&Vec3::from(corner.position)) * vertex.size;
                let outward = normal_of(outward);
                let to_eye = self.camera.to_eye(place);
                let normal = normal_of(corner.normal);
                let lit = lighting
                    .on(normal * normal.dot(if outward == Vec3::zeros() { &to_eye } else { &outward }).signum());
                let color = tint.component_mul(&Vec3::from(corner.color)).component_mul(&lit);
                let is_behind = draw.layer == SolidLayer::Translucent && outward.dot(&to_eye) < 0.0;
                gl.color(color.x, color.y, color.z, if is_behind { 0.0 } else { vertex.opacity });
                gl.tex_coord(u, v);
                gl.vertex(place.x, place.y, place.z);
            }
            gl.end();
        });
    }
}
