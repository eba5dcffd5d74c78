//! An outline, a mask or a mesh, as a table of pieces to pick from in proportion to their length, ink or area.

use crate::asset::{Mesh, Texture, bvh};
use crate::settings::{Shape, ShapeKind};
use crate::sim::Vec3;
use std::sync::Arc;

/// A mask is read at no more than this many cells across.
const MASK_CELLS: u32 = 512;

/// A line from `start` along `edge`, or a mask's cell with the corners `start` and `start + edge`. A mesh has one for
/// each triangle, of which only the share is used.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct ShapePiece {
    pub start: [f32; 3],
    /// It takes the share `from..to` of all particles.
    pub from: f32,
    pub edge: [f32; 3],
    pub to: f32,
}

/// Clones share the table.
#[derive(Clone, Default)]
pub(crate) struct ShapeTable {
    /// A mask's are for a radius of 1.
    pub pieces: Arc<[ShapePiece]>,
    made_from: Option<Arc<Shape>>,
}

impl ShapeTable {
    /// Whether this is the table that `shape` needs, or it needs none.
    pub fn suits(&self, shape: &Shape) -> bool {
        let is_same = |old: &Shape| match shape.kind {
            ShapeKind::Mask => old.picture == shape.picture && old.surface == shape.surface,
            ShapeKind::Mesh => old.mesh == shape.mesh,
            _ => old.closed == shape.closed && (Arc::ptr_eq(&old.points, &shape.points) || old.points == shape.points),
        };
        !matches!(shape.kind, ShapeKind::Outline | ShapeKind::Mask | ShapeKind::Mesh)
            || self.made_from.as_ref().is_some_and(|old| old.kind == shape.kind && is_same(old))
    }

    /// Rebuilds the table if `shape` needs another.
    pub fn follow(&mut self, shape: &Shape) {
        if self.suits(shape) {
            return;
        }
        let mut pieces = match shape.kind {
            ShapeKind::Mask => cells(&shape.picture, shape.surface),
            ShapeKind::Mesh => triangles(&shape.mesh),
            _ => lines(shape),
        };
        if pieces.is_empty() {
            pieces.push(weighed([0.0; 3], [0.0; 3], 1.0));
        }
        let total: f64 = pieces.iter().map(|piece| f64::from(piece.to)).sum();
        let mut sum = 0.0;
        for piece in &mut pieces {
            piece.from = (sum / total) as f32;
            sum += f64::from(piece.to);
            piece.to = (sum / total) as f32;
        }
        *self = Self { pieces: pieces.into(), made_from: Some(Arc::new(shape.clone())) };
    }

    /// Which piece is at `share` of the whole.
    pub fn index_at(&self, share: f32) -> usize {
        self.pieces.partition_point(|piece| piece.to <= share).min(self.pieces.len() - 1)
    }

    /// The piece at `share` of the whole, and how far into that piece it is.
    pub fn pick(&self, share: f32) -> (ShapePiece, f32) {
        let piece = self.pieces[self.index_at(share)];
        (piece, ((share - piece.from) / (piece.to - piece.from).max(1e-12)).min(1.0))
    }
}

/// Until the table is summed, `to` holds the piece's own weight.
fn weighed(start: [f32; 3], edge: [f32; 3], weight: f32) -> ShapePiece {
    ShapePiece { start, edge, from: 0.0, to: weight }
}

fn lines(shape: &Shape) -> Vec<ShapePiece> {
    let ends = shape.points.iter().skip(1).chain(shape.points.first().filter(|_| shape.closed));
    let line = |(&start, &end): (&[f32; 3], &[f32; 3])| {
        let edge = Vec3::from(end) - Vec3::from(start);
        weighed(start, edge.into(), edge.norm())
    };
    shape.points.iter().zip(ends).map(line).filter(|piece| piece.to > 0.0).collect()
}

fn triangles(mesh: &Mesh) -> Vec<ShapePiece> {
    bvh::triangles(mesh.vertices()).map(|corners| weighed([0.0; 3], [0.0; 3], bvh::area(&corners) as f32)).collect()
}

fn cells(mask: &Texture, edge_only: bool) -> Vec<ShapePiece> {
    let [width, height] = mask.size();
    let step = width.max(height).div_ceil(MASK_CELLS);
    let columns = width.div_ceil(step);
    let rows = height.div_ceil(step);
    let mut inks = vec![0_u32; (columns * rows) as usize];
    for (x, y, pixel) in mask.data.picture.enumerate_pixels() {
        // The faintest pixels are JPEG's noise, or a soft brush's.
        inks[(y / step * columns + x / step) as usize] += u32::from(mask.ink(pixel)).saturating_sub(12);
    }
    let half = inks.iter().max().map_or(0, |most| most.div_ceil(2));
    let ink = |x: u32, y: u32| if x < columns && y < rows { inks[(y * columns + x) as usize] } else { 0 };
    let is_edge = |x: u32, y: u32| {
        let neighbours = [ink(x.wrapping_sub(1), y), ink(x + 1, y), ink(x, y.wrapping_sub(1)), ink(x, y + 1)];
        ink(x, y) >= half && neighbours.iter().any(|&other| other < half)
    };
    // In Z order, so that evenly spaced shares are evenly spread over the picture.
    let even_bits = |z: u32| (0..16).fold(0, |sum, bit| sum | (z >> (2 * bit) & 1) << bit);
    let pixel = 2.0 / width.max(height) as f32;
    let side = pixel * step as f32;
    (0..columns.max(rows).next_power_of_two().pow(2))
        .map(|z| (even_bits(z), even_bits(z >> 1)))
        .filter(|&(x, y)| ink(x, y) > 0 && (!edge_only || is_edge(x, y)))
        .map(|(x, y)| {
            let corner =
                [x as f32 * side - 0.5 * pixel * width as f32, 0.5 * pixel * height as f32 - y as f32 * side, 0.0];
            weighed(corner, [side, -side, 0.0], if edge_only { 1.0 } else { ink(x, y) as f32 })
        })
        .collect()
}
