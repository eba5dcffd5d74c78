//! Draws a ribbon's pieces. A point cannot show them, so they are the same in every mode.

use super::cache::Cache;
use super::submit::Submitter;
use crate::gl::{Attribute, Buffer, Count, Primitive, ShaderVariant, StreamRange, Usage, VertexFormat, Vertices};
use crate::{Corner, DrawBatch, DrawList, Material, Polygon, Result};

const PROGRAM: ShaderVariant = ShaderVariant::of_particles("RIBBON", &["polygon.vert", "particle.frag"]);
/// Their corners can be numbered in 16 bits.
const CHUNK: u16 = 1 << 13;
const CORNER: [Attribute; 6] = [
    Attribute { location: 0, format: VertexFormat::Floats(3), offset: 0 },
    Attribute { location: 1, format: VertexFormat::Floats(3), offset: 12 },
    Attribute { location: 2, format: VertexFormat::Floats(3), offset: 24 },
    Attribute { location: 3, format: VertexFormat::Floats(2), offset: 36 },
    Attribute { location: 4, format: VertexFormat::PackedColor, offset: 44 },
    Attribute { location: 5, format: VertexFormat::Floats(3), offset: 48 },
];

impl Submitter<'_, '_> {
    /// `material` is the batch's, or what the fixed pipeline's limits leave of it.
    pub fn ribbons(&mut self, material: &Material, list: &DrawList, batch: &DrawBatch) -> Result<()> {
        list.polygons()[batch.polygons.clone()].chunks(CHUNK.into()).try_for_each(|chunk| self.pieces(material, chunk))
    }

    fn pieces(&mut self, material: &Material, polygons: &[Polygon]) -> Result<()> {
        let bound = self.bound(material)?;
        let canvas = &mut *self.canvas;
        let Cache { stream, polygon_indices, .. } = self.cache;
        let indices = match polygon_indices {
            Some(indices) => indices,
            None => {
                let all: Vec<_> =
                    (0..CHUNK).map(|polygon| [0, 1, 2, 2, 1, 3].map(|corner| 4 * polygon + corner)).collect();
                polygon_indices.insert(Buffer::holding(canvas.gl, &all, Usage::UploadedOnce)?)
            }
        };
        let words: &[u32] = bytemuck::cast_slice(polygons);
        let StreamRange { buffer, offset } = stream.write(words.len(), |out| out.copy_from_slice(words))?;

        let across = [0, 1].map(|axis| f32::from(material.ribbon_across == Some(axis)));
        canvas.activate(PROGRAM, &bound)?.set("u_across", across);
        canvas.apply(material.blend);
        let corners = Vertices { buffer, offset, stride: size_of::<Corner>(), attributes: &CORNER };
        let count = Count::Indexed { indices, count: 6 * polygons.len() };
        canvas.array.feed(Some(corners), &[]).draw(Primitive::Triangles, count);
        Ok(())
    }
}
