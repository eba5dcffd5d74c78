//! Cuts a face into triangles.

use nalgebra::Vector3;

/// Indices into `corners`, wound as the face is. A convex face becomes a fan, and ears are cut off any other.
pub(super) fn triangles(corners: &[Vector3<f32>]) -> Vec<[usize; 3]> {
    let fan = || (2..corners.len()).map(|last| [0, last - 1, last]).collect();
    let corner = |index: usize| (corners[index % corners.len()] - corners[0]).cast::<f64>();
    let area = |[a, b, c]: [usize; 3]| (corner(b) - corner(a)).cross(&(corner(c) - corner(a)));
    let normal: Vector3<f64> = (2..corners.len()).map(|last| area([0, last - 1, last])).sum();
    if (0..corners.len()).all(|first| area([first, first + 1, first + 2]).dot(&normal) >= 0.0) {
        return fan();
    }
    let depth = normal.iamax();
    let flat = (0..corners.len()).map(|index| [1, 2].map(|step| corner(index)[(depth + step) % 3]));
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    let wound = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(&normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    if indices.is_empty() { fan() } else { indices.as_chunks().0.iter().map(wound).collect() }
}
