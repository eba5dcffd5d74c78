//! A solid: from an OBJ file, or one of the [primitives](super::primitives).

use super::bvh::{self, TriangleIndex};
use super::obj::{self, FileSource};
use super::{Profile, Texture, files, find_builtin, hull, primitives};
use crate::sim::Vec3;
use crate::{Bounds, Error, Result, limits};
use std::path::Path;
use std::sync::{Arc, OnceLock};

macro_rules! embed {
    ($($name:literal),*) => {
        const NAMES: &[&str] = &[$($name,)* "cylinder", "cone", "ring", "dome", "box"];
        const FILES: &[&[u8]] = &[$(include_bytes!(concat!("../../textures/meshes/", $name, ".obj"))),*];
    };
}

embed!("ball", "bee", "craft", "cigar", "hive", "barrel", "pawn", "sword", "missile", "floor", "stairs");

/// A solid. One from a file is scaled so that its farthest corner is 1 from its origin. It needs no OpenGL, and clones
/// share the data.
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
    pub parts: Vec<MeshPart>,
    pub bounds: Bounds,
    /// How far its farthest corner was from its origin, in the units of its file. For a built-in mesh it is 1.
    pub radius: f32,
    /// How far its farthest corner is from its origin.
    pub reach: f32,
    /// Whether it is a primitive, which stands along y rather than flying along x.
    pub stands: bool,
    /// What it was spun from, unless it is built in.
    pub profile: Option<Profile>,
    /// Each is the rest of a sentence that starts with the mesh's name.
    pub warnings: Vec<String>,
    outward: OnceLock<Vec<[f32; 3]>>,
    index: OnceLock<TriangleIndex>,
}

impl MeshData {
    pub fn new(corners: Vec<MeshVertex>, uvs: Vec<[f32; 2]>) -> Self {
        let parts = vec![MeshPart { vertices: 0..corners.len(), texture: None }];
        let points = corners.iter().map(|corner| Bounds::around(corner.position, 0.0));
        let bounds = points.reduce(Bounds::union).unwrap_or(Bounds::around([0.0; 3], 0.0));
        Self {
            corners,
            uvs,
            parts,
            bounds,
            radius: 1.0,
            reach: 1.0,
            stands: false,
            profile: None,
            warnings: Vec::new(),
            outward: OnceLock::new(),
            index: OnceLock::new(),
        }
    }

    /// For each triangle: see [`hull::outward`].
    pub fn outward(&self) -> &[[f32; 3]] {
        self.outward.get_or_init(|| hull::outward(&self.corners))
    }

    /// It is built when a collider first needs it.
    pub fn index(&self) -> &TriangleIndex {
        self.index.get_or_init(|| TriangleIndex::new(bvh::triangles(&self.corners)))
    }
}

/// One corner of a mesh's triangle: 36 bytes, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct MeshVertex {
    /// It is multiplied by the particle's size.
    pub position: [f32; 3],
    /// Of length 1.
    pub normal: [f32; 3],
    /// Red, green and blue, which multiply the particle's.
    pub color: [f32; 3],
}

/// Those of a mesh's triangles that its file gives one texture, or none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshPart {
    /// Which of [`Mesh::vertices`] they are.
    pub vertices: std::ops::Range<usize>,
    /// It repeats. It is read in [colour](crate::TextureMode::Color), unless it is premultiplied.
    pub texture: Option<Texture>,
}

impl Mesh {
    /// The names of those that come with gnist.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied()
    }

    /// One of the meshes that come with gnist: `ball`, `bee`, `craft`, `cigar`, `hive`, `barrel`, `pawn`, `sword`,
    /// `missile`, `floor` or `stairs`; or one of the primitives `cylinder`, `cone`, `ring`, `dome` and `box`.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn builtin(name: &str) -> Result<Self> {
        find_builtin(name, "mesh", NAMES).map(Self::embedded)
    }

    /// Spins a `profile` about the y axis, through an `arc` in degrees. Each point is a radius and a y. A texture's u goes
    /// round, and its bottom lies at the first point.
    ///
    /// ```
    /// let funnel = gnist::Mesh::spun(&[[0.2, 0.0], [0.4, 1.0], [1.0, 2.0]], 360.0)?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has more than 256 points or no area, if a radius is negative, or if the arc is not within 0..360.
    pub fn spun(profile: &[[f32; 2]], arc: f32) -> Result<Self> {
        let profile = Profile { points: profile.into(), arc };
        if let Some((key, cause)) = profile.fault() {
            return Err(Error::setting(key, cause));
        }
        let data = MeshData { profile: Some(profile.clone()), ..profile.spin() };
        Ok(Self { name: "profile".into(), data: Arc::new(data) })
    }

    /// A white mesh of flat triangles, such as a game's level. As a collider it keeps its units.
    ///
    /// ```
    /// let ramp = gnist::Mesh::from_triangles(&[[[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [0.0, 2.0, -8.0]]])?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, if there are over a million triangles, or if all lie at the origin.
    pub fn from_triangles(triangles: &[[[f32; 3]; 3]]) -> Result<Self> {
        let lengths = || triangles.as_flattened().iter().map(|&point| Vec3::from(point).norm());
        let radius = lengths().fold(0.0, f32::max);
        if triangles.len() > limits::TRIANGLES || !lengths().all(f32::is_finite) || radius == 0.0 {
            let cause = format!("must be from 1 to {}, with finite corners that are not all 0", limits::TRIANGLES);
            return Err(Error::setting("triangles", cause));
        }
        let corners = triangles.iter().flat_map(|triangle| {
            let [a, b, c] = triangle.map(|point| Vec3::from(point) / radius);
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(Vec3::y()).into();
            [a, b, c].map(|point| MeshVertex { position: point.into(), normal, color: [1.0; 3] })
        });
        Ok(Self {
            name: "".into(),
            data: Arc::new(MeshData { radius, ..MeshData::new(corners.collect(), Vec::new()) }),
        })
    }

    /// Reads an OBJ file. Colours come from its vertices, or else from the `Kd` of its materials, and textures from
    /// their `map_Kd`.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, has no faces, or is over 32 MiB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_noting(path.as_ref(), &|_| {})
    }

    /// `note` is told of each other file before that is read.
    pub(crate) fn open_noting(path: &Path, note: &dyn Fn(&Path)) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let beside = |name: &str, limit: u64| files::read(&files::locate(folder, name).inspect(|it| note(it))?, limit);
        Self::decode(path, &files::read(path, limits::MESH_BYTES)?, &beside)
    }

    /// Reads the bytes of an OBJ file. Colours come from its vertices alone.
    ///
    /// # Errors
    /// If it is damaged, or has no faces.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self { name: "".into(), ..Self::decode(Path::new("the mesh"), bytes, &no_files)? })
    }

    /// Its triangles, three vertices to each, for another renderer.
    pub fn vertices(&self) -> &[MeshVertex] {
        &self.data.corners
    }

    /// For each of its vertices, where it lies in a texture, from the top left. Empty if the file gives none.
    pub fn texture_coordinates(&self) -> &[[f32; 2]] {
        &self.data.uvs
    }

    /// Its triangles, by the texture that its materials give them.
    pub fn parts(&self) -> &[MeshPart] {
        &self.data.parts
    }

    /// What its files hold that is not drawn, or that could not be found.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.data.warnings.iter().map(String::as_str)
    }

    /// Whether it is all open surfaces, as a card is.
    pub(crate) fn is_sheet(&self) -> bool {
        self.data.outward().iter().all(|normal| *normal == [0.0; 3])
    }

    pub(crate) fn decode(path: &Path, bytes: &[u8], files: FileSource<'_>) -> Result<Self> {
        let data = obj::parse(bytes, files).map_err(|cause| Error::file(path, cause))?;
        Ok(Self { name: path.to_string_lossy().into(), data: Arc::new(data) })
    }

    fn embedded(index: usize) -> Self {
        static PARSED: [OnceLock<Mesh>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        let data = || match NAMES[index] {
            "cylinder" => Profile::whole([[1.0, 0.0], [1.0, 1.0]]).spin(),
            "cone" => Profile::whole([[1.0, 0.0], [0.0, 1.0]]).spin(),
            "ring" => Profile::whole([[1.0, 0.0], [0.5, 0.0]]).spin(),
            "dome" => Profile::dome().spin(),
            "box" => primitives::cube(),
            _ => MeshData { radius: 1.0, ..obj::parse(FILES[index], &no_files).expect("these are OBJ files") },
        };
        PARSED[index].get_or_init(|| Self { name: NAMES[index].into(), data: Arc::new(data()) }).clone()
    }
}

fn no_files(name: &str, _limit: u64) -> Result<Vec<u8>> {
    Err(Error::file(name, "cannot be reached from a mesh that was given as bytes"))
}

/// The built-in `ball`.
impl Default for Mesh {
    fn default() -> Self {
        Self::embedded(0)
    }
}

/// Two meshes are equal if one is a clone of the other, or if both are spun from the same profile.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data) || (self.data.profile.is_some() && self.data.profile == other.data.profile)
    }
}

impl Eq for Mesh {}

/// So another renderer can keep its own copies in a map.
impl std::hash::Hash for Mesh {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match &self.data.profile {
            Some(profile) => profile.points.len().hash(state),
            None => Arc::as_ptr(&self.data).hash(state),
        }
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Mesh").field(&self.name).finish()
    }
}
