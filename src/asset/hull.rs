//! Which side of a mesh's triangles is the outside, whichever way they are wound.

use super::MeshVertex;
use nalgebra::Vector3;
use std::collections::HashMap;

/// For each triangle, its outward normal if it is part of a closed surface, and 0 if it is part of an open one, such as
/// a wing, whose two sides both show.
pub(super) fn outward(corners: &[MeshVertex]) -> Vec<[f32; 3]> {
    let mut numbers = HashMap::new();
    let number = |corner: &MeshVertex| {
        let next = numbers.len();
        *numbers.entry(corner.position.map(|x| (x + 0.0).to_bits())).or_insert(next)
    };
    let welded: Vec<usize> = corners.iter().map(number).collect();
    let triangles = welded.as_chunks::<3>().0;

    // In a closed surface, each edge is passed as often one way as the other.
    let mut surfaces = Surfaces((0..numbers.len()).collect());
    let mut balances: HashMap<[usize; 2], i32> = HashMap::new();
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        surfaces.join(from, to);
        *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
    }
    let places = || corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|it| Vector3::from(it.position)));
    let mut volumes = vec![0.0_f32; numbers.len()];
    for ([a, b, c], triangle) in places().zip(triangles) {
        volumes[surfaces.leader(triangle[0])] += a.dot(&b.cross(&c));
    }
    for ([from, _], _) in balances.into_iter().filter(|&(_, balance)| balance != 0) {
        volumes[surfaces.leader(from)] = 0.0;
    }
    let normal = |([a, b, c], triangle): ([Vector3<f32>; 3], &[usize; 3])| {
        let volume = volumes[surfaces.leader(triangle[0])];
        ((b - a).cross(&(c - a)) * volume).try_normalize(1e-18).unwrap_or_default().into()
    };
    places().zip(triangles).map(normal).collect()
}

/// A union-find of the corners that triangles connect.
struct Surfaces(Vec<usize>);

impl Surfaces {
    fn leader(&mut self, mut corner: usize) -> usize {
        while self.0[corner] != corner {
            self.0[corner] = self.0[self.0[corner]];
            corner = self.0[corner];
        }
        corner
    }

    fn join(&mut self, first: usize, second: usize) {
        let leader = self.leader(first);
        self.0[leader] = self.leader(second);
    }
}
