//! A solid for each particle or object, and the pictures of a solid from all sides that stand in for it as billboards.

use super::canvas::{Canvas, VertexRange};
use super::layout::VertexLayout;
use super::material::Maps;
use super::mipmap;
use super::target::{DepthUniforms, RenderTarget};
use crate::asset::{MeshData, MeshVertex};
use crate::draw::orient::{AROUND, HEIGHTS};
use crate::draw::vertex::{Vertex, pack_color};
use crate::draw::view::{Depth, View, ViewConstants};
use crate::gl::Blending;
use crate::gl::{
    Attribute, Buffer, Count, Framebuffer, Gl, GlTexture, Primitive, ShaderVariant, TextureFormat, Usage, VertexFormat,
    Vertices,
};
use crate::settings::Support;
use crate::sim::Vec3;
use crate::{Blend, Bounds, Camera, Light, Look, Material, Mesh, Result, Texture, TextureMode};
use image::RgbaImage;
use nalgebra::Matrix4;
use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::{Arc, Weak};

pub(super) const LAYOUT: VertexLayout = VertexLayout { is_detailed: true };
const PROGRAM: ShaderVariant = ShaderVariant::of_particles("MESH", &["mesh.vert", "particle.frag"]);
const CORNER: [Attribute; 5] = [
    Attribute { location: 4, format: VertexFormat::Floats(3), offset: 0 },
    Attribute { location: 5, format: VertexFormat::Floats(3), offset: 12 },
    Attribute { location: 6, format: VertexFormat::Floats(3), offset: 24 },
    Attribute { location: 7, format: VertexFormat::Floats(3), offset: 36 },
    Attribute { location: 8, format: VertexFormat::Floats(2), offset: 48 },
];
/// The pixels on a side of each of an impostor's pictures.
const SIDE: u32 = 128;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct MeshCorner {
    pub vertex: MeshVertex,
    /// Of its triangle, or 0 if both sides of that show.
    pub outward: [f32; 3],
    pub uv: [f32; 2],
}

pub(super) fn corners(mesh: &MeshData) -> impl Iterator<Item = MeshCorner> {
    mesh.corners.iter().enumerate().map(|(index, &vertex)| MeshCorner {
        vertex,
        outward: mesh.outward()[index / 3],
        uv: mesh.uvs.get(index).copied().unwrap_or_else(|| projected(vertex.position, mesh.bounds)),
    })
}

/// Where a mask lies on a mesh that has no texture coordinates. It comes from the front and a little from the side, so
/// that no upright or level face is edge-on to it.
fn projected(position: [f32; 3], bounds: Bounds) -> [f32; 2] {
    let size = (Vec3::from(bounds.max) - Vec3::from(bounds.min)).max();
    let place = (Vec3::from(position) - Vec3::from(bounds.centre())) / size;
    [0.5 + place.x + 0.5 * place.z, 0.5 - place.y + 0.3 * place.z]
}

/// What a draw of solids writes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SolidLayer {
    Opaque,
    DepthOnly,
    /// Only the faces that look at the eye, and no depth.
    Translucent,
}

impl SolidLayer {
    pub fn apply(self, canvas: &Canvas<'_>, material: &Material) {
        match self {
            Self::DepthOnly => canvas.apply_blending(Blending::Keep, true),
            // An impostor's mesh may have clear parts.
            Self::Opaque if material.is_impostor => canvas.apply_blending(Blending::Alpha, true),
            // That saves reading each sample.
            Self::Opaque => canvas.apply_blending(Blending::Replace, true),
            Self::Translucent => canvas.apply(material.blend),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct MeshDraw<'a> {
    pub material: &'a Material,
    pub layer: SolidLayer,
    pub texture: Option<&'a GlTexture>,
    pub maps: &'a Maps,
    /// Depths that hide it, besides those of the target.
    pub occluders: Option<&'a DepthUniforms>,
}

pub(super) struct UploadedMesh {
    data: Weak<MeshData>,
    corners: Buffer,
    /// For each of its parts.
    textures: Vec<Option<GlTexture>>,
}

impl UploadedMesh {
    fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        let upload = |texture: &Texture| {
            let mut levels =
                mipmap::chain(texture.pixels(TextureMode::Auto.resolve(texture, Blend::Alpha, Support::Body)));
            levels.retain(|level| level.width().max(level.height()) <= gl.driver.largest_texture);
            GlTexture::flat(gl, &levels).inspect(|image| image.repeat([true; 2]))
        };
        Ok(Self {
            data: Arc::downgrade(&mesh.data),
            corners: Buffer::holding(gl, &corners(&mesh.data).collect::<Vec<_>>(), Usage::UploadedOnce)?,
            textures: mesh
                .parts()
                .iter()
                .map(|part| part.texture.as_ref().map(upload).transpose())
                .collect::<Result<_>>()?,
        })
    }

    /// The corners of each part, with its texture unless the `draw` has one for all.
    pub fn parts<'a>(
        &'a self,
        mesh: &'a Mesh,
        draw: MeshDraw<'a>,
    ) -> impl Iterator<Item = (Range<usize>, Option<&'a GlTexture>)> {
        mesh.parts()
            .iter()
            .zip(&self.textures)
            .map(move |(part, own)| (part.vertices.clone(), draw.texture.or(own.as_ref())))
    }
}

#[derive(Default)]
pub(super) struct Meshes(Vec<UploadedMesh>);

impl Meshes {
    pub fn begin_pass(&mut self) {
        self.0.retain(|mesh| mesh.data.strong_count() > 0);
    }

    pub fn get(&mut self, gl: &Gl, mesh: &Mesh) -> Result<&UploadedMesh> {
        match self.0.iter().position(|known| known.data.as_ptr() == Arc::as_ptr(&mesh.data)) {
            Some(index) => Ok(&self.0[index]),
            None => Ok(self.0.push_mut(UploadedMesh::new(gl, mesh)?)),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>, draw: MeshDraw<'_>, batch: VertexRange<'_>) -> Result<()> {
        let MeshDraw { material, layer, maps, occluders, .. } = draw;
        let Some(mesh) = &material.mesh else { return Ok(()) };
        let uploaded = self.get(canvas.gl, mesh)?;
        for (range, texture) in uploaded.parts(mesh, draw) {
            let variant = PROGRAM
                .with("DETAILED", true)
                .with("SURFACE", batch.surface_offset.is_some())
                .with("FLIPBOOK", material.flipbook.is_some())
                .with("UNTEXTURED", texture.is_none())
                .with("TRANSLUCENT", layer == SolidLayer::Translucent)
                .with("OCCLUDED", occluders.is_some());
            let program = canvas.activate_material(variant, material, maps)?;
            occluders.iter().for_each(|occluders| occluders.apply(program));
            texture.iter().for_each(|texture| texture.bind(0));
            layer.apply(canvas, material);
            let stride = size_of::<MeshCorner>();
            let corners =
                Vertices { buffer: &uploaded.corners, offset: range.start * stride, stride, attributes: &CORNER };
            let count = Count::Known { vertices: range.len(), instances: batch.count };
            canvas
                .array
                .feed(Some(corners), &[Some(batch.vertices(LAYOUT)), batch.surfaces()])
                .draw(Primitive::Triangles, count);
        }
        Ok(())
    }
}

/// Renders the mesh from all sides, under the default light if it is lit.
pub(super) fn bake_impostors(
    canvas: &mut Canvas<'_>,
    meshes: &mut Meshes,
    material: &Material,
) -> Result<Vec<RgbaImage>> {
    let plate = Framebuffer::new(canvas.gl, [SIDE; 2], TextureFormat::Bytes)?;
    // A little smaller than the picture, so that its edge stays clear.
    let size = 0.97 / material.mesh.as_ref().map_or(1.0, |mesh| mesh.data.reach);
    let model = Vertex { size, opacity: 1.0, color: pack_color([1.0; 3]), ..Vertex::default() };
    let buffer = Buffer::holding(canvas.gl, &[model], Usage::UploadedOnce)?;
    let target = RenderTarget {
        framebuffer: Some(plate.name),
        viewport: plate.area(),
        window: plate.area(),
        depth: Depth::Less,
        is_precise: false,
        is_hdr: false,
        has_bloom: false,
    };
    // All else of the material acts on the pictures, when they are drawn.
    let look = Look { mesh: material.mesh.clone(), blend: Blend::Alpha, lit: material.is_baked_lit, ..Look::default() };
    let material = &Material { is_impostor: true, ..Material::of(&look, &Light::default()) };
    let maps = &Maps::default();
    let draw = MeshDraw { material, layer: SolidLayer::Opaque, texture: None, maps, occluders: None };
    let picture = |frame: usize| {
        let around = (frame % AROUND) as f32 / AROUND as f32 * TAU;
        let up = (((frame / AROUND) as f32 + 0.5) / HEIGHTS as f32 - 0.5) * PI;
        let camera = Camera { eye: [around.sin() * up.cos(), up.sin(), around.cos() * up.cos()], ..Camera::default() };
        // The picture comes out upright and whole, whatever the host's clip origin and clip volume.
        let top = canvas.conventions.y_sign();
        let projection = Matrix4::new_orthographic(-1.0, 1.0, -top, top, -3.0, 3.0).into();
        let camera = ViewConstants::new(&View { projection, ..View::from_camera(&camera, 1.0) }, SIDE as i32)?;
        let (programs, depths) = (&mut *canvas.programs, &mut *canvas.depths);
        let report = Default::default();
        let mut baker =
            Canvas { programs, camera, target, depths, light: None, is_outlining: false, report, ..*canvas };
        plate.clear([0.0; 4]);
        meshes.draw(&mut baker, draw, VertexRange::new(&buffer, 0, 1))?;
        Ok(plate.read())
    };
    let pictures = (0..AROUND * HEIGHTS).map(picture).collect();
    canvas.bind_target();
    pictures
}
