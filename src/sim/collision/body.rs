//! A collider of any kind in simulation space, and how it moves during a sub-step.
//!
//! A body is kept where it is at the start of the sub-step. A particle is taken into that frame to meet it, so the
//! same tests serve bodies that move and bodies that rest.

use super::face::{Face, skin};
use super::{Primitive, SurfaceMaterial};
use crate::asset::Mesh;
use crate::asset::bvh::{Aabb, TriangleIndex};
use crate::settings::{Collider, ColliderKind};
use crate::sim::Vec3;
use crate::sim::motion::analytic::{AnalyticStep, Segment};
use crate::sim::simd::largest;
use crate::sim::transform::pose::{turn, vector};
use nalgebra::{Matrix3, Point3, Similarity3, UnitQuaternion, Vector3};
use std::sync::LazyLock;

/// The box from −1 to 1.
static CUBE: LazyLock<TriangleIndex> = LazyLock::new(|| {
    let sides = (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]);
    TriangleIndex::new(sides.flat_map(|(axis, side)| {
        let corner =
            |u: f32, v: f32| Vec3::ith(axis, side) + Vec3::ith((axis + 1) % 3, u * side) + Vec3::ith((axis + 2) % 3, v);
        let [a, b, c, d] = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)];
        [[a, b, c], [a, c, d]]
    }))
});

#[derive(Clone)]
pub(crate) struct Body {
    pub form: Form,
    pub material: SurfaceMaterial,
    /// None if it rests.
    pub motion: Option<RigidMotion>,
}

#[derive(Clone)]
pub(crate) enum Form {
    Primitive(Primitive),
    Triangles(Triangles),
}

impl Body {
    /// `transform` takes the collider's settings into simulation space.
    pub fn new(
        collider: &Collider,
        material: SurfaceMaterial,
        transform: Option<Similarity3<f64>>,
        motion: Option<RigidMotion>,
    ) -> Self {
        let form = if collider.has_triangles() {
            Form::Triangles(Triangles::new(collider, transform.unwrap_or_else(Similarity3::identity)))
        } else {
            Form::Primitive(Primitive::new(collider, material, transform))
        };
        Self { form, material, motion }
    }

    /// Of a sphere, a box or a mesh, where it is at the start.
    pub fn bounds(&self) -> Aabb {
        match &self.form {
            Form::Primitive(sphere) => Aabb::around([sphere.point.into()]).grown(sphere.radius),
            Form::Triangles(triangles) => {
                let own = triangles.index().bvh.bounds();
                transformed(&own, &triangles.to_simulation, triangles.origin)
            }
        }
    }

    /// A `segment` that starts `at` seconds into the sub-step, as seen from the body.
    #[inline]
    pub fn relative(&self, segment: &Segment, at: f32) -> Segment {
        self.motion.as_ref().map_or(*segment, |motion| motion.relative(segment, at))
    }

    /// The reverse.
    #[inline]
    pub fn absolute(&self, segment: &Segment, at: f32) -> Segment {
        self.motion.as_ref().map_or(*segment, |motion| motion.absolute(segment, at))
    }

    pub fn turns(&self) -> bool {
        self.motion.is_some_and(|motion| motion.spin != Vector3::zeros())
    }
}

/// A box or a mesh.
#[derive(Clone)]
pub(crate) struct Triangles {
    /// None for a box.
    mesh: Option<Mesh>,
    /// For a box: whether particles belong inside it.
    inside: bool,
    pub origin: Vector3<f64>,
    /// Between simulation space and that of the hierarchy, in which no coordinate is past ±1.
    pub to_simulation: Matrix3<f64>,
    pub from_simulation: Matrix3<f64>,
}

impl Triangles {
    fn new(collider: &Collider, transform: Similarity3<f64>) -> Self {
        let mesh = (collider.kind == ColliderKind::Mesh).then(|| collider.mesh.clone());
        let own_size = |mesh: &Mesh| vector(collider.scale) * f64::from(mesh.data.radius);
        let size = mesh.as_ref().map_or(vector(collider.size), own_size) * transform.scaling();
        let rotation = (transform.isometry.rotation * turn(vector(collider.rotation))).to_rotation_matrix();
        Self {
            mesh,
            inside: collider.inside,
            origin: (transform * Point3::from(vector(collider.point))).coords,
            to_simulation: rotation * Matrix3::from_diagonal(&size),
            from_simulation: Matrix3::from_diagonal(&size.map(f64::recip)) * rotation.inverse(),
        }
    }

    pub fn index(&self) -> &TriangleIndex {
        self.mesh.as_ref().map_or_else(|| &*CUBE, |mesh| mesh.data.index())
    }

    /// Whether particles are kept from all of its inside or its outside, and not only from its faces.
    pub fn is_solid(&self) -> bool {
        self.mesh.is_none()
    }

    pub fn is_hollow_box(&self) -> bool {
        self.is_solid() && self.inside
    }

    /// A box in the hierarchy's space that holds `segment` for `time`, with its skin and so much `room` around it.
    #[inline]
    pub(super) fn region(&self, segment: &Segment, time: f32, room: f32) -> Aabb {
        let AnalyticStep { e1, e2, .. } = AnalyticStep::new(segment.drag, time);
        let coast = segment.velocity * e1;
        let fall = segment.acceleration * e2;
        let room = room + skin(Vec3::repeat(largest(segment.position) + largest(coast) + largest(fall)));
        let start = self.from_simulation * (segment.position.cast() - self.origin);
        let coast = self.from_simulation * coast.cast::<f64>();
        let fall = self.from_simulation * fall.cast::<f64>();
        // The constant is for the rounding to `f32`.
        let room = (self.from_simulation.abs().column_sum() * f64::from(room)).add_scalar(2e-7);
        let middle = start + (coast + fall) * 0.5;
        let half = (coast.abs() + fall.abs()) * 0.5 + room;
        Aabb { min: (middle - half).cast(), max: (middle + half).cast() }
    }

    /// Whether it is a mesh with no triangle in a `region` of simulation space.
    pub(super) fn misses(&self, region: &Aabb) -> bool {
        let mut misses = !self.is_solid();
        if misses {
            let own = transformed(region, &self.from_simulation, -(self.from_simulation * self.origin));
            self.index().bvh.for_each_in(&own.grown(2e-7), |_, _| misses = false);
        }
        misses
    }

    /// Replaces `faces` with those that may lie in `region`.
    #[inline]
    pub(super) fn gather(&self, region: &Aabb, faces: &mut Vec<Face>) {
        faces.clear();
        self.index().bvh.for_each_in(region, |id, [a, b, c]| {
            let place = |corner: &Vec3| self.origin + self.to_simulation * corner.cast::<f64>();
            faces.push(Face::new(id, [place(a), place(b), place(c)]));
        });
    }

    /// If `place` is on the wrong side of a box: the shortest step to its free side, and the normal there.
    #[inline]
    pub(super) fn way_out(&self, place: Vec3) -> Option<(Vec3, Vec3)> {
        if !self.is_solid() {
            return None;
        }
        let local = self.from_simulation * (place.cast() - self.origin);
        if (local.amax() < 1.0) == self.inside {
            return None;
        }
        let size = Vector3::from_fn(|axis, _| self.to_simulation.column(axis).norm());
        let axis = local.zip_map(&size, |local, size| (local.abs() - 1.0) * size).imax();
        let side = 1_f64.copysign(local[axis]);
        let outward = (self.to_simulation.column(axis) * (side / size[axis])).cast::<f32>();
        let mut free = local.map(|local| local.clamp(-1.0, 1.0));
        free[axis] = side;
        let rest = 0.5 * f64::from(skin((self.origin + self.to_simulation * free).cast()));
        if self.inside {
            free = free.zip_map(&size, |free, size| free.abs().min((1.0 - rest / size).max(0.0)).copysign(free));
        } else {
            free[axis] += side * rest / size[axis];
        }
        Some(((self.to_simulation * (free - local)).cast(), if self.inside { -outward } else { outward }))
    }
}

/// A box around the image of `region`.
fn transformed(region: &Aabb, matrix: &Matrix3<f64>, translation: Vector3<f64>) -> Aabb {
    let [min, max] = [region.min, region.max].map(Vec3::cast::<f64>);
    let middle = matrix * (min + max) * 0.5 + translation;
    let half = matrix.abs() * (max - min) * 0.5;
    Aabb { min: (middle - half).cast(), max: (middle + half).cast() }
}

/// A steady drift, and a steady turn about a point that drifts along.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RigidMotion {
    /// At the start of the sub-step.
    pub pivot: Vector3<f64>,
    pub velocity: Vector3<f64>,
    /// Along the axis, in radians a second.
    pub spin: Vector3<f64>,
}

impl RigidMotion {
    /// The one that leads from one pose to another in so many `seconds`. None if they are the same.
    pub fn between(from: &Similarity3<f64>, to: &Similarity3<f64>, seconds: f64) -> Option<Self> {
        let (from, to) = (from.isometry, to.isometry);
        let is_turned = from.rotation != to.rotation;
        let turn = if is_turned { (to.rotation * from.rotation.inverse()).scaled_axis() } else { Vector3::zeros() };
        (seconds > 0.0 && from != to).then(|| Self {
            pivot: from.translation.vector,
            velocity: (to.translation.vector - from.translation.vector) / seconds,
            spin: turn / seconds,
        })
    }

    /// What the frame adds to the acceleration that is seen in it, at `arm` from the pivot: the drag on its own
    /// velocity there, and the Coriolis and the centripetal term.
    fn frame_acceleration(&self, arm: Vector3<f64>, relative: Vector3<f64>, drag: f32) -> Vector3<f64> {
        let around = self.spin.cross(&arm);
        (self.velocity + around) * f64::from(drag) + self.spin.cross(&(relative * 2.0 + around))
    }

    fn relative(&self, segment: &Segment, at: f32) -> Segment {
        let back = UnitQuaternion::from_scaled_axis(self.spin * f64::from(-at));
        let arm = segment.position.cast() - self.pivot - self.velocity * f64::from(at);
        let velocity = segment.velocity.cast() - self.velocity - self.spin.cross(&arm);
        let acceleration = segment.acceleration.cast() - self.frame_acceleration(arm, velocity, segment.drag);
        // What rides on the body has its velocity, but for rounding.
        let is_riding = velocity.amax() <= 1e-6 * f64::from(largest(segment.velocity));
        Segment {
            position: (self.pivot + back * arm).cast(),
            velocity: if is_riding { Vec3::zeros() } else { (back * velocity).cast() },
            acceleration: (back * acceleration).cast(),
            drag: segment.drag,
        }
    }

    fn absolute(&self, segment: &Segment, at: f32) -> Segment {
        let turn = UnitQuaternion::from_scaled_axis(self.spin * f64::from(at));
        let arm = turn * (segment.position.cast() - self.pivot);
        let velocity = turn * segment.velocity.cast::<f64>();
        let acceleration = turn * segment.acceleration.cast::<f64>();
        Segment {
            position: (self.pivot + self.velocity * f64::from(at) + arm).cast(),
            velocity: (velocity + self.velocity + self.spin.cross(&arm)).cast(),
            acceleration: (acceleration + self.frame_acceleration(arm, velocity, segment.drag)).cast(),
            drag: segment.drag,
        }
    }
}
