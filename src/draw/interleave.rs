//! One depth order across systems: their batches are cut up, and dealt out again from far to near.

use super::list::{DrawBatch, DrawList};
use super::polygon;
use super::view::ViewConstants;

/// One vertex or polygon.
struct Piece {
    view_z: f32,
    batch: usize,
    index: usize,
}

impl DrawList {
    /// Replaces the batches from `first` on with runs that are in one order. At equal depth they keep theirs.
    pub(super) fn interleave(&mut self, first: usize, camera: &ViewConstants) {
        let mut batches = self.batches.split_off(first);
        let Some(start) = batches.first().cloned() else { return };
        let mut pieces = Vec::new();
        for (batch, DrawBatch { material, range, polygons }) in batches.iter().enumerate() {
            let place = |index: usize| match material.has_polygons {
                true => polygon::middle(&self.polygons[index]).into(),
                false => self.vertices[index].position,
            };
            let indices = if material.has_polygons { polygons.clone() } else { range.clone() };
            pieces.extend(indices.map(|index| Piece { view_z: camera.view_z(place(index)), batch, index }));
        }
        pieces.sort_by(|a, b| a.view_z.total_cmp(&b.view_z));

        let vertices = self.vertices.split_off(start.range.start);
        let polygons = self.polygons.split_off(start.polygons.start);
        let vertex = |index: usize| vertices[index - start.range.start];
        for run in pieces.chunk_by(|a, b| a.batch == b.batch) {
            let source = &mut batches[run[0].batch];
            let [first_vertex, first_polygon] = [self.vertices.len(), self.polygons.len()];
            if source.material.has_polygons {
                self.polygons.extend(run.iter().map(|piece| polygons[piece.index - start.polygons.start]));
                // The squares that stand in for polygons all go with the first run.
                self.vertices.extend(std::mem::take(&mut source.range).map(vertex));
            } else {
                self.vertices.extend(run.iter().map(|piece| vertex(piece.index)));
            }
            self.batches.push(DrawBatch {
                material: source.material.clone(),
                range: first_vertex..self.vertices.len(),
                polygons: first_polygon..self.polygons.len(),
            });
        }
    }
}
