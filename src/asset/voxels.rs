//! Which cells of a grid a mesh's triangles may pass through. Each upright column of cells is one word of bits, so a few
//! reads show that a small box is clear of the mesh.

use super::bvh::{Aabb, Corners};
use nalgebra::Vector3;

/// The most columns along x, and along z.
const MOST_COLUMNS: usize = 256;
/// The most columns that all triangles together may mark. A mesh of many long triangles gets a coarser grid.
const MOST_MARKS: usize = 1 << 23;
/// In cells: more than rounding can move a place in the grid.
const SLACK: f32 = 0.01;

pub(crate) struct Voxels {
    /// A place's cell is (place − `origin`) · `density`, rounded down.
    pub origin: Vector3<f32>,
    pub density: Vector3<f32>,
    /// The cells along each axis.
    pub size: [usize; 3],
    /// Row by row along x. Bit 0 is the lowest cell.
    columns: Vec<u64>,
}

impl Voxels {
    pub fn new(triangles: &[Corners]) -> Self {
        let bounds = Aabb::around(triangles.iter().flatten().copied());
        let mut across = (2 * triangles.len().isqrt()).clamp(16, MOST_COLUMNS);
        let mut voxels = Self::empty(&bounds, across);
        while across > 2 && triangles.iter().map(|corners| voxels.columns_under(corners)).sum::<usize>() > MOST_MARKS {
            across /= 2;
            voxels = Self::empty(&bounds, across);
        }
        triangles.iter().for_each(|corners| voxels.mark(corners));
        voxels
    }

    fn empty(bounds: &Aabb, across: usize) -> Self {
        // A mesh is at most 1 from its origin. The margin gives a flat one a thickness.
        const MARGIN: f32 = 2e-3;
        let size = [across, u64::BITS as usize, across];
        let extent = (bounds.max - bounds.min).add_scalar(2.0 * MARGIN);
        let density = Vector3::from_fn(|axis, _| size[axis] as f32 / extent[axis]);
        Self { origin: bounds.min.add_scalar(-MARGIN), density, size, columns: vec![0; across * across] }
    }

    fn in_cells(&self, corners: &Corners) -> Corners {
        corners.map(|corner| (corner - self.origin).component_mul(&self.density))
    }

    /// The first and the last cell of a stretch along an `axis`.
    fn cells(&self, axis: usize, from: f32, to: f32) -> [usize; 2] {
        [from - SLACK, to + SLACK].map(|place| (place as usize).min(self.size[axis] - 1))
    }

    fn columns_under(&self, corners: &Corners) -> usize {
        let Aabb { min, max } = Aabb::around(self.in_cells(corners));
        [0, 2].map(|axis| self.cells(axis, min[axis], max[axis])).iter().map(|[first, last]| last - first + 1).product()
    }

    /// In each column under the triangle's box, marks the heights that its plane has there.
    fn mark(&mut self, corners: &Corners) {
        let corners = self.in_cells(corners);
        let Aabb { min, max } = Aabb::around(corners);
        let [a, b, c] = corners.map(Vector3::cast::<f64>);
        let normal = (b - a).cross(&(c - a));
        let slopes = -normal.xz() / normal.y;
        let half_rise = (0.5 + f64::from(SLACK)) * slopes.abs().sum();
        let [left, right] = self.cells(0, min.x, max.x);
        let [back, front] = self.cells(2, min.z, max.z);
        for z in back..=front {
            for x in left..=right {
                let middle = a.y + slopes.x * (x as f64 + 0.5 - a.x) + slopes.y * (z as f64 + 0.5 - a.z);
                let (low, high) = if half_rise < 1e3 {
                    (min.y.max((middle - half_rise) as f32), max.y.min((middle + half_rise) as f32))
                } else {
                    (min.y, max.y)
                };
                let [bottom, top] = self.cells(1, low, high);
                self.columns[z * self.size[0] + x] |= bits(bottom as u32, top as u32);
            }
        }
    }

    /// Whether a triangle may lie in the cells from `first` to `last`, which must be in the grid.
    #[inline(always)]
    pub fn any_within(&self, first: [u32; 3], last: [u32; 3]) -> bool {
        let column = |x: u32, z: u32| self.columns[z as usize * self.size[0] + x as usize];
        let ([left, bottom, back], [right, top, front]) = (first, last);
        let mut filled = column(left, back) | column(right, back) | column(left, front) | column(right, front);
        if (right - left > 1) | (front - back > 1) {
            // Past so many columns, the hierarchy answers sooner.
            if (right - left + 1) * (front - back + 1) > 256 {
                return true;
            }
            for z in back..=front {
                filled = (left..=right).fold(filled, |filled, x| filled | column(x, z));
            }
        }
        filled & bits(bottom, top) != 0
    }
}

/// None if `first` is past `last`.
#[inline(always)]
fn bits(first: u32, last: u32) -> u64 {
    (u64::MAX << (first % 64)) & (u64::MAX >> (63 - last % 64))
}
