//! A bounding volume hierarchy over a mesh's triangles, which finds those that may lie in a box.

use super::MeshVertex;
use super::voxels::Voxels;
use nalgebra::Vector3;

/// The children of a node. Their boxes are tested together, with vector instructions.
const WIDTH: usize = 8;
/// Marks a child that is a triangle, and not a node.
const LEAF: u32 = 1 << 31;

pub(crate) type Corners = [Vector3<f32>; 3];

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    pub min: Vector3<f32>,
    pub max: Vector3<f32>,
}

impl Aabb {
    pub const EMPTY: Self = Self {
        min: Vector3::new(f32::INFINITY, f32::INFINITY, f32::INFINITY),
        max: Vector3::new(f32::NEG_INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    pub fn around(points: impl IntoIterator<Item = Vector3<f32>>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| Self { min: all.min.inf(&point), max: all.max.sup(&point) })
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }
}

/// A place that no child takes has an empty box.
struct Node {
    min: [[f32; WIDTH]; 3],
    max: [[f32; WIDTH]; 3],
    children: [u32; WIDTH],
}

pub(crate) struct Bvh {
    /// The root comes first.
    nodes: Vec<Node>,
    /// Those that have an area, with neighbours in space next to each other.
    triangles: Vec<Corners>,
    /// A coarser and quicker test for the same triangles.
    pub voxels: Voxels,
}

/// The corners of each triangle.
pub(crate) fn triangles(vertices: &[MeshVertex]) -> impl Iterator<Item = Corners> {
    vertices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner.position.into()))
}

pub(crate) fn area(corners: &Corners) -> f64 {
    let [a, b, c] = corners.map(Vector3::cast::<f64>);
    0.5 * (b - a).cross(&(c - a)).norm()
}

impl Bvh {
    pub fn new(triangles: impl Iterator<Item = Corners>) -> Self {
        let mut triangles: Vec<Corners> = triangles.filter(|corners| area(corners) > 0.0).collect();
        let mut nodes = Vec::new();
        add_node(&mut nodes, &mut triangles, 0);
        Self { nodes, voxels: Voxels::new(&triangles), triangles }
    }

    /// Visits each triangle whose own box overlaps `region`, with a number that tells it from the others.
    #[inline]
    pub fn for_each_in(&self, region: &Aabb, mut visit: impl FnMut(u32, &Corners)) {
        self.descend(0, region, &mut visit);
    }

    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn descend(&self, node: u32, region: &Aabb, visit: &mut impl FnMut(u32, &Corners)) {
        let Node { min, max, children } = &self.nodes[node as usize];
        let mut lanes = [0_u32; WIDTH];
        for lane in 0..WIDTH {
            let overlaps = |axis: usize| (min[axis][lane] <= region.max[axis]) & (region.min[axis] <= max[axis][lane]);
            lanes[lane] = if overlaps(0) & overlaps(1) & overlaps(2) { 1 << lane } else { 0 };
        }
        let mut overlapping = lanes.into_iter().fold(0, |all, bit| all | bit);
        while overlapping != 0 {
            let child = children[overlapping.trailing_zeros() as usize % WIDTH];
            overlapping &= overlapping - 1;
            if child & LEAF == 0 {
                self.descend(child, region, visit);
            } else {
                visit(child ^ LEAF, &self.triangles[(child ^ LEAF) as usize]);
            }
        }
    }
}

/// Adds the node for some `triangles`, which start at the index `first`, and those below it. Returns its index.
fn add_node(nodes: &mut Vec<Node>, triangles: &mut [Corners], first: usize) -> u32 {
    let index = nodes.len();
    nodes.push(Node { min: [[f32::INFINITY; WIDTH]; 3], max: [[f32::NEG_INFINITY; WIDTH]; 3], children: [0; WIDTH] });
    // Each child but the last is a full tree.
    let mut per_child = 1;
    while per_child * WIDTH < triangles.len() {
        per_child *= WIDTH;
    }
    group(triangles, per_child);
    for (lane, own) in triangles.chunks_mut(per_child).enumerate() {
        let first = first + lane * per_child;
        let bounds = Aabb::around(own.iter().flatten().copied());
        nodes[index].children[lane] = if own.len() == 1 { first as u32 | LEAF } else { add_node(nodes, own, first) };
        for axis in 0..3 {
            nodes[index].min[axis][lane] = bounds.min[axis];
            nodes[index].max[axis][lane] = bounds.max[axis];
        }
    }
    index as u32
}

/// Orders `triangles` so that each run of `size` is compact, by halving them along their longest axis.
fn group(triangles: &mut [Corners], size: usize) {
    if triangles.len() <= size {
        return;
    }
    let centre = |[a, b, c]: &Corners| a + b + c;
    let centres = Aabb::around(triangles.iter().map(centre));
    let axis = (centres.max - centres.min).imax();
    let middle = triangles.len().div_ceil(size) / 2 * size;
    triangles.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    let (low, high) = triangles.split_at_mut(middle);
    group(low, size);
    group(high, size);
}
