//! A solid from an OBJ file.

use super::{files, find_builtin, hull};
use crate::{Error, Result, limits};
use nalgebra::Vector3;
use std::path::Path;
use std::sync::{Arc, OnceLock};

macro_rules! embed {
    ($($name:literal),*) => {
        const NAMES: &[&str] = &[$($name),*];
        const FILES: &[&[u8]] = &[$(include_bytes!(concat!("../../textures/meshes/", $name, ".obj"))),*];
    };
}

embed!("ball", "bee", "craft", "cigar", "hive", "barrel", "pawn", "sword", "missile");

/// A solid, scaled so that its farthest corner is 1 from its origin. It needs no OpenGL, and clones share the data.
#[derive(Clone)]
pub struct Mesh {
    /// The built-in name or the path, as a scene file spells it.
    pub(crate) name: Arc<str>,
    pub(crate) data: Arc<MeshData>,
}

pub(crate) struct MeshData {
    /// Three to a triangle.
    pub corners: Vec<MeshVertex>,
    /// For each corner, from the texture's top left. Empty if the file has none.
    pub uvs: Vec<[f32; 2]>,
    outward: OnceLock<Vec<[f32; 3]>>,
}

impl MeshData {
    pub fn new(corners: Vec<MeshVertex>, uvs: Vec<[f32; 2]>) -> Self {
        Self { corners, uvs, outward: OnceLock::new() }
    }

    /// For each triangle: see [`hull::outward`].
    pub fn outward(&self) -> &[[f32; 3]] {
        self.outward.get_or_init(|| hull::outward(&self.corners))
    }
}

/// One corner of a mesh's triangle: 36 bytes, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct MeshVertex {
    /// At most 1 from the origin.
    pub position: [f32; 3],
    /// Of length 1.
    pub normal: [f32; 3],
    /// Red, green and blue, which multiply the particle's.
    pub color: [f32; 3],
}

/// Gives the bytes of a file of materials that a mesh names, if it is there.
type MaterialSource<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

impl Mesh {
    /// The names of those that come with gnist.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied()
    }

    /// One of the meshes that come with gnist: `ball`, `bee`, `craft`, `cigar`, `hive`, `barrel`, `pawn`, `sword` or `missile`.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn builtin(name: &str) -> Result<Self> {
        find_builtin(name, "mesh", NAMES).map(Self::embedded)
    }

    /// Reads an OBJ file. Colours come from its vertices, or else from the `Kd` of its materials.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, has no faces, or is over 32 MiB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        let materials =
            |name: &str| files::locate(folder, name).and_then(|it| files::read(&it, limits::MATERIAL_BYTES)).ok();
        Self::decode(path, &files::read(path, limits::MESH_BYTES)?, &materials)
    }

    /// Reads the bytes of an OBJ file. Colours come from its vertices alone.
    ///
    /// # Errors
    /// If it is damaged, or has no faces.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self { name: "".into(), ..Self::decode(Path::new("the mesh"), bytes, &|_| None)? })
    }

    /// Its triangles, three vertices to each, for another renderer.
    pub fn vertices(&self) -> &[MeshVertex] {
        &self.data.corners
    }

    /// For each of its vertices, where it lies in a texture, from the top left. Empty if the file gives none.
    pub fn texture_coordinates(&self) -> &[[f32; 2]] {
        &self.data.uvs
    }

    pub(crate) fn decode(path: &Path, bytes: &[u8], materials: MaterialSource<'_>) -> Result<Self> {
        let data = parse(bytes, materials).map_err(|cause| Error::file(path, cause))?;
        Ok(Self { name: path.to_string_lossy().into(), data: Arc::new(data) })
    }

    fn embedded(index: usize) -> Self {
        static PARSED: [OnceLock<Mesh>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        let data = || Arc::new(parse(FILES[index], &|_| None).expect("built-in meshes are OBJ files"));
        PARSED[index].get_or_init(|| Self { name: NAMES[index].into(), data: data() }).clone()
    }
}

fn as_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

fn parse(bytes: &[u8], materials: MaterialSource<'_>) -> Result<MeshData, String> {
    let options = tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, single_index: true };
    let read_materials = |name: &Path| {
        let bytes = materials(&name.to_string_lossy()).ok_or(tobj::LoadError::OpenFileFailed)?;
        tobj::load_mtl_buf(&mut as_text(&bytes).as_bytes())
    };
    let (models, materials) = tobj::load_obj_buf(&mut as_text(bytes).as_bytes(), &options, read_materials)
        .map_err(|error| format!("is an OBJ mesh that is damaged or cut short: {error}"))?;
    // A mesh is often passed on without its materials, and is then white.
    let materials = materials.unwrap_or_default();

    let mut corners = Vec::new();
    let mut uvs = Vec::new();
    for tobj::Model { mesh, .. } in &models {
        let paint = mesh.material_id.and_then(|id| materials.get(id)?.diffuse).unwrap_or([1.0; 3]);
        let triple = |values: &[f32], index: u32| values.as_chunks::<3>().0.get(index as usize).copied();
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vector3::from(triple(&mesh.positions, index).unwrap_or_default()));
            let flat = (b - a).cross(&(c - a));
            for (position, &index) in [a, b, c].into_iter().zip(triangle) {
                let normal = triple(&mesh.normals, index).map_or(flat, Vector3::from);
                let normal = normal.try_normalize(1e-30).filter(|normal| normal.sum().is_finite());
                let color = triple(&mesh.vertex_color, index).unwrap_or(paint);
                // A wrong coordinate does not stop a mesh from opening, since most are drawn without a texture.
                let uv = mesh.texcoords.as_chunks::<2>().0.get(index as usize).filter(|[u, v]| (u + v).is_finite());
                uvs.push(uv.map_or([0.0; 2], |&[u, v]| [u, 1.0 - v]));
                corners.push(MeshVertex {
                    position: position.into(),
                    normal: normal.unwrap_or(Vector3::y()).into(),
                    color,
                });
            }
        }
    }
    if !bytemuck::cast_slice::<_, f32>(&corners).iter().all(|number| number.abs() < 1e15) {
        return Err("is a mesh with a number that is not finite".into());
    }
    let radius = corners.iter().map(|corner| Vector3::from(corner.position).norm()).fold(0.0, f32::max);
    if radius == 0.0 {
        return Err("is not an OBJ mesh with faces".into());
    }
    corners.iter_mut().for_each(|corner| corner.position = corner.position.map(|x| x / radius));
    if models.iter().all(|model| model.mesh.texcoords.is_empty()) {
        uvs = Vec::new();
    }
    Ok(MeshData::new(corners, uvs))
}

/// The built-in `ball`.
impl Default for Mesh {
    fn default() -> Self {
        Self::embedded(0)
    }
}

/// Two meshes are equal if one is a clone of the other.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
    }
}

impl Eq for Mesh {}

/// So another renderer can keep its own copies in a map.
impl std::hash::Hash for Mesh {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.data).hash(state);
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Mesh").field(&self.name).finish()
    }
}
