//! Reads Wavefront OBJ meshes, with their materials and textures.

mod face;
mod materials;
mod statement;

use super::text::{decode, plain};
use super::{MeshData, MeshPart, MeshVertex};
use materials::{Materials, Paint};
use nalgebra::Vector3;
use statement::{Statement, statements};

/// Gives the bytes of a file that a mesh names, unless they are more than a limit.
pub(crate) type FileSource<'a> = &'a dyn Fn(&str, u64) -> crate::Result<Vec<u8>>;

/// A number past this is taken for infinite, since its square must be finite.
const LARGEST: f32 = 1e15;
/// If any vertex has a brighter colour than this, they all run to 255.
const BRIGHTEST_FRACTION: f32 = 2.0;

struct Point {
    position: Vector3<f32>,
    color: Option<[f32; 3]>,
}

/// Indices from 0, which may be out of range.
#[derive(Clone, Copy)]
struct FaceCorner {
    point: usize,
    uv: Option<usize>,
    normal: Option<usize>,
}

struct Face {
    line: usize,
    corners: Vec<FaceCorner>,
    /// Among the names that `usemtl` gave.
    material: Option<usize>,
}

#[derive(Default)]
struct Obj {
    points: Vec<Point>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<Vector3<f32>>,
    faces: Vec<Face>,
    libraries: Vec<String>,
    used_materials: Vec<String>,
    warnings: Vec<String>,
}

pub(super) fn parse(bytes: &[u8], files: FileSource<'_>) -> Result<MeshData, String> {
    let mut obj = Obj::default();
    // Bytes that are not UTF-8 do no harm in a comment. A name that has any gets a warning where that matters.
    for statement in statements(&plain(&decode(bytes).text)) {
        obj.read(&statement).map_err(|cause| mistake(statement.line, &cause))?;
    }
    let mut materials = Materials::read(&obj.libraries, files);
    let paints: Vec<Paint> = obj.used_materials.iter().map(|name| materials.paint(name)).collect();
    materials.warnings.into_iter().for_each(|warning| obj.warn(&warning));
    obj.into_mesh(&paints)
}

fn mistake(line: usize, cause: &str) -> String {
    format!("is an OBJ mesh with a mistake on line {line}: {cause}")
}

impl Obj {
    fn warn(&mut self, warning: &str) {
        if self.warnings.len() < 8 && !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.into());
        }
    }

    fn read(&mut self, statement: &Statement) -> Result<(), String> {
        match (statement.keyword(), &statement.numbers()[..]) {
            ("v", &[x, y, z, ref rest @ ..]) => {
                self.points.push(Point { position: Vector3::new(x, y, z), color: rest.first_chunk().copied() });
            }
            ("vn", &[x, y, z, ..]) => self.normals.push(Vector3::new(x, y, z)),
            ("vt", &[u, ref rest @ ..]) => self.uvs.push([u, rest.first().copied().unwrap_or(0.0)]),
            (keyword @ ("v" | "vn"), _) => return Err(format!("`{keyword}` needs three numbers")),
            ("vt", _) => return Err("`vt` needs a number".into()),
            ("f", _) => {
                let corners: Vec<FaceCorner> =
                    statement.words().map(|word| self.corner(word)).collect::<Result<_, _>>()?;
                let material = self.used_materials.len().checked_sub(1);
                match corners.len() {
                    ..3 => self.warn("has points or lines, which are not drawn"),
                    _ => self.faces.push(Face { line: statement.line, corners, material }),
                }
            }
            ("l" | "p", _) => self.warn("has points or lines, which are not drawn"),
            ("curv" | "curv2" | "surf", _) => self.warn("has curves or free-form surfaces, which are not drawn"),
            ("mtllib", _) => self.libraries.push(statement.name().into()),
            ("usemtl", _) => self.used_materials.push(statement.name().into()),
            _ => {}
        }
        Ok(())
    }

    /// `point`, `point/uv`, `point//normal` or `point/uv/normal`. A negative index counts back from the last so far.
    fn corner(&self, word: &str) -> Result<FaceCorner, String> {
        let wrong = || format!("{:?} is no corner of a face", word.chars().take(40).collect::<String>());
        let mut parts = word.split('/');
        let mut index = |count: usize| match parts.next().filter(|part| !part.is_empty()).map(str::parse::<isize>) {
            None | Some(Ok(0)) => Ok(None),
            Some(Ok(back @ ..0)) => Ok(Some(count.wrapping_add_signed(back))),
            Some(Ok(number)) => Ok(Some(number as usize - 1)),
            Some(Err(_)) => Err(wrong()),
        };
        let point = index(self.points.len())?.ok_or_else(wrong)?;
        Ok(FaceCorner { point, uv: index(self.uvs.len())?, normal: index(self.normals.len())? })
    }

    fn into_mesh(mut self, paints: &[Paint]) -> Result<MeshData, String> {
        let plain = Paint::default();
        let paint_of = |face: &Face| face.material.map_or(&plain, |material| &paints[material]);
        let texture_of = |face: &Face| paint_of(face).texture.as_ref().filter(|_| face.corners[0].uv.is_some());
        let mut faces = std::mem::take(&mut self.faces);
        if faces.iter().any(|face| texture_of(face).is_none() && paint_of(face).texture.is_some()) {
            self.warn("has faces with a texture and no texture coordinates, which are drawn plain");
        }
        faces.sort_by_key(|face| texture_of(face).map(|texture| texture.name.clone()));

        let mut corners = Vec::new();
        let mut uvs = Vec::new();
        let mut parts = Vec::new();
        let is_bytes =
            self.points.iter().flat_map(|point| point.color).flatten().any(|value| value > BRIGHTEST_FRACTION);
        self.points
            .iter_mut()
            .flat_map(|point| &mut point.color)
            .flatten()
            .filter(|_| is_bytes)
            .for_each(|value| *value /= 255.0);
        for faces in faces.chunk_by(|first, second| texture_of(first) == texture_of(second)) {
            let first = corners.len();
            for face in faces {
                self.triangulate(face, paint_of(face), &mut corners, &mut uvs)
                    .map_err(|cause| mistake(face.line, &cause))?;
            }
            parts.push(MeshPart { vertices: first..corners.len(), texture: texture_of(&faces[0]).cloned() });
        }

        let radius = corners.iter().map(|corner| Vector3::from(corner.position).norm()).fold(0.0, f32::max);
        if radius == 0.0 {
            return Err("is not an OBJ mesh with faces".into());
        }
        corners.iter_mut().for_each(|corner| corner.position = corner.position.map(|x| x / radius));
        let has_uvs = faces.iter().flat_map(|face| &face.corners).any(|corner| corner.uv.is_some());
        let mut mesh = MeshData::new(corners, if has_uvs { uvs } else { Vec::new() });
        mesh.parts = parts;
        mesh.radius = radius;
        mesh.warnings = self.warnings;
        Ok(mesh)
    }

    fn triangulate(
        &self,
        face: &Face,
        paint: &Paint,
        corners: &mut Vec<MeshVertex>,
        uvs: &mut Vec<[f32; 2]>,
    ) -> Result<(), String> {
        let point = |corner: &FaceCorner| {
            let absent = || format!("the face names a vertex that is not among the {}", self.points.len());
            let point = self.points.get(corner.point).ok_or_else(absent)?;
            let is_finite =
                point.position.iter().chain(point.color.iter().flatten()).all(|number| number.abs() < LARGEST);
            is_finite.then_some(point).ok_or_else(|| "the face has a vertex that is not finite".to_owned())
        };
        let points: Vec<&Point> = face.corners.iter().map(point).collect::<Result<_, _>>()?;
        let places: Vec<Vector3<f32>> = points.iter().map(|point| point.position).collect();
        let unit = |normal: &Vector3<f32>| normal.try_normalize(1e-30).filter(|normal| normal.norm() > 0.5);
        for triangle in face::triangles(&places) {
            let [a, b, c] = triangle.map(|index| places[index]);
            let flat = unit(&(b - a).cross(&(c - a))).unwrap_or(Vector3::y());
            for index in triangle {
                let FaceCorner { uv, normal, .. } = face.corners[index];
                let normal = normal.and_then(|normal| self.normals.get(normal)).and_then(unit).unwrap_or(flat);
                let color = points[index].color.unwrap_or(paint.color);
                corners.push(MeshVertex { position: places[index].into(), normal: normal.into(), color });
                let uv = uv.and_then(|uv| self.uvs.get(uv)).map(|&uv| paint.place(uv));
                uvs.push(uv.filter(|[u, v]| (u + v).is_finite()).unwrap_or_default());
            }
        }
        Ok(())
    }
}
