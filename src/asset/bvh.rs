//! A bounding volume hierarchy, which finds what may lie in a box: a mesh's triangles, or a world's colliders.

use super::MeshVertex;
use super::voxels::Voxels;
use nalgebra::Vector3;

/// The children of a node. Their boxes are tested together, with vector instructions.
const WIDTH: usize = 8;
/// Marks a child that is an item, and not a node.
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

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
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

/// What a hierarchy can hold.
pub(crate) trait Bounded {
    fn bounds(&self) -> Aabb;

    /// Any one multiple of its middle.
    fn centre(&self) -> Vector3<f32>;
}

impl Bounded for Corners {
    fn bounds(&self) -> Aabb {
        Aabb::around(*self)
    }

    fn centre(&self) -> Vector3<f32> {
        self[0] + self[1] + self[2]
    }
}

pub(crate) struct Bvh<T> {
    /// The root comes first.
    nodes: Vec<Node>,
    /// Neighbours in space are next to each other.
    items: Vec<T>,
}

/// Those of a mesh's triangles that have an area.
pub(crate) struct TriangleIndex {
    pub bvh: Bvh<Corners>,
    /// A coarser and quicker test for the same triangles.
    pub voxels: Voxels,
}

impl TriangleIndex {
    pub fn new(triangles: impl Iterator<Item = Corners>) -> Self {
        let bvh = Bvh::new(triangles.filter(|corners| area(corners) > 0.0).collect());
        Self { voxels: Voxels::new(&bvh.items), bvh }
    }
}

/// The corners of each triangle.
pub(crate) fn triangles(vertices: &[MeshVertex]) -> impl Iterator<Item = Corners> {
    vertices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner.position.into()))
}

pub(crate) fn area(corners: &Corners) -> f64 {
    let [a, b, c] = corners.map(Vector3::cast::<f64>);
    0.5 * (b - a).cross(&(c - a)).norm()
}

impl<T: Bounded> Bvh<T> {
    pub fn new(mut items: Vec<T>) -> Self {
        let mut nodes = Vec::new();
        add_node(&mut nodes, &mut items, 0);
        Self { nodes, items }
    }

    /// Of all its items.
    pub fn bounds(&self) -> Aabb {
        let Node { min, max, .. } = &self.nodes[0];
        let min = min.map(|lanes| lanes.into_iter().fold(f32::INFINITY, f32::min));
        let max = max.map(|lanes| lanes.into_iter().fold(f32::NEG_INFINITY, f32::max));
        Aabb { min: min.into(), max: max.into() }
    }

    /// Visits each item whose own box overlaps `region`, with a number that tells it from the others.
    #[inline]
    pub fn for_each_in<'a>(&'a self, region: &Aabb, mut visit: impl FnMut(u32, &'a T)) {
        self.descend(0, region, &mut visit);
    }

    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn descend<'a>(&'a self, node: u32, region: &Aabb, visit: &mut impl FnMut(u32, &'a T)) {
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
                visit(child ^ LEAF, &self.items[(child ^ LEAF) as usize]);
            }
        }
    }
}

/// Adds the node for some `items`, which start at the index `first`, and those below it. Returns its index.
fn add_node<T: Bounded>(nodes: &mut Vec<Node>, items: &mut [T], first: usize) -> u32 {
    let index = nodes.len();
    nodes.push(Node { min: [[f32::INFINITY; WIDTH]; 3], max: [[f32::NEG_INFINITY; WIDTH]; 3], children: [0; WIDTH] });
    // Each child but the last is a full tree.
    let mut per_child = 1;
    while per_child * WIDTH < items.len() {
        per_child *= WIDTH;
    }
    group(items, per_child);
    for (lane, own) in items.chunks_mut(per_child).enumerate() {
        let first = first + lane * per_child;
        let bounds = Aabb::around(own.iter().map(T::bounds).flat_map(|bounds| [bounds.min, bounds.max]));
        nodes[index].children[lane] = if own.len() == 1 { first as u32 | LEAF } else { add_node(nodes, own, first) };
        for axis in 0..3 {
            nodes[index].min[axis][lane] = bounds.min[axis];
            nodes[index].max[axis][lane] = bounds.max[axis];
        }
    }
    index as u32
}

/// Orders `items` so that each run of `size` is compact, by halving them along their longest axis.
fn group<T: Bounded>(items: &mut [T], size: usize) {
    if items.len() <= size {
        return;
    }
    let centres = Aabb::around(items.iter().map(T::centre));
    let axis = (centres.max - centres.min).imax();
    let middle = items.len().div_ceil(size) / 2 * size;
    items.select_nth_unstable_by(middle, |a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
    let (low, high) = items.split_at_mut(middle);
    group(low, size);
    group(high, size);
}
