//! What there is to move and to turn in the view, where it lies, and the edit that dragging it makes.

use crate::app::editor::document::paths::{in_item, in_system, under};
use crate::app::editor::document::rewrite::KeyEdit;
use crate::asset::bvh::triangles;
use crate::particle_system::launch::aim;
use crate::scene::literal;
use crate::settings::check::Step;
use crate::sim::Vec3;
use crate::sim::time::nanos;
use crate::sim::transform::pose::{turn, vector};
use crate::{Collider, ColliderKind, Launch, Mesh, Player, Shape, ShapeKind, Space};
use nalgebra::{Isometry3, Matrix3, Point3, UnitQuaternion};

/// An outline with more corners than this, or a longer path, gets no handles.
const MOST_POINTS: usize = 32;

#[derive(Clone, Debug)]
pub enum HandleValue {
    Place([f32; 3]),
    /// One of an outline's corners.
    Corner {
        points: Vec<[f32; 3]>,
        index: usize,
    },
    /// A radius, whose handle is on the local x axis, or a height, whose handle is on y.
    Length {
        length: f32,
        axis: usize,
    },
    /// One of three half sizes or factors. Its handle is on that axis, `reach` out for each unit of it.
    Extent {
        extents: [f32; 3],
        axis: usize,
        reach: f32,
    },
    Direction([f32; 3]),
    /// An emitter's α and β.
    Angles([f32; 2]),
    /// Degrees about x, then y, then z.
    Rotation([f32; 3]),
}

#[derive(Clone, Debug)]
pub struct GizmoHandle {
    pub name: String,
    pub path: Vec<Step>,
    pub value: HandleValue,
    /// In the world: the place itself, or what a direction or a rotation is about.
    pub origin: Vec3,
    /// From the space that the value is given in to the world.
    pub basis: Matrix3<f32>,
}

/// The handles of one layer and of all objects, and the wireframes of the shapes that they belong to.
#[derive(Default)]
pub struct GizmoHandles {
    pub all: Vec<GizmoHandle>,
    pub outlines: Vec<Vec<Vec3>>,
}

/// A space that values are given in.
#[derive(Clone, Copy)]
struct Basis {
    origin: Vec3,
    axes: Matrix3<f32>,
}

impl Basis {
    fn of(pose: Isometry3<f64>) -> Self {
        Self { origin: pose.translation.vector.cast(), axes: pose.rotation.to_rotation_matrix().into_inner().cast() }
    }

    fn place(self, local: impl Into<Vec3>) -> Vec3 {
        self.origin + self.axes * local.into()
    }

    fn moved(self, to: [f32; 3]) -> Self {
        Self { origin: self.place(to), ..self }
    }

    fn times(self, inner: Matrix3<f32>) -> Self {
        Self { axes: self.axes * inner, ..self }
    }

    /// The same space, turned so that its y axis lies along `up`.
    fn upright(self, up: [f32; 3]) -> Self {
        let turn = UnitQuaternion::rotation_between(&Vec3::y(), &up.into()).unwrap_or_default();
        self.times(turn.to_rotation_matrix().into_inner())
    }
}

fn rotation(degrees: [f32; 3]) -> Matrix3<f32> {
    turn(vector(degrees)).to_rotation_matrix().into_inner().cast()
}

/// A unit circle about the `axis`.
pub fn circle(axis: usize) -> impl Iterator<Item = Vec3> {
    (0..=48_u8).map(move |step| {
        let (sin, cos) = (f32::from(step) * std::f32::consts::TAU / 48.0).sin_cos();
        Vec3::ith((axis + 1) % 3, cos) + Vec3::ith((axis + 2) % 3, sin)
    })
}

impl GizmoHandles {
    pub fn of(player: &Player, layer: usize) -> Self {
        let mut handles = Self::default();
        handles.add_objects(player);
        if layer < player.scene().systems.len() {
            handles.add_system(player, layer);
        }
        handles
    }

    fn add(&mut self, name: impl Into<String>, path: Vec<Step>, value: HandleValue, basis: Basis) {
        let origin = match &value {
            HandleValue::Place(place) => basis.place(*place),
            HandleValue::Corner { points, index } => basis.place(points[*index]),
            HandleValue::Length { length, axis } => basis.place(Vec3::ith(*axis, *length)),
            HandleValue::Extent { extents, axis, reach } => basis.place(Vec3::ith(*axis, extents[*axis] * reach)),
            _ => basis.origin,
        };
        self.all.push(GizmoHandle { name: name.into(), path, value, origin, basis: basis.axes });
    }

    fn outline(&mut self, basis: Basis, points: impl IntoIterator<Item = impl Into<Vec3>>) {
        self.outlines.push(points.into_iter().map(|point| basis.place(point)).collect());
    }

    fn ring(&mut self, basis: Basis, axis: usize, radius: f32) {
        self.outline(basis, circle(axis).map(|point| point * radius));
    }

    fn add_radius(&mut self, owner: &str, table: &[Step], radius: f32, basis: Basis) {
        self.add(
            format!("{owner} radius"),
            under(table, &["radius"]),
            HandleValue::Length { length: radius, axis: 0 },
            basis,
        );
    }

    fn add_extents(&mut self, name: &str, path: Vec<Step>, extents: [f32; 3], reach: [f32; 3], basis: Basis) {
        for (axis, letter) in ["x", "y", "z"].into_iter().enumerate().filter(|(axis, _)| reach[*axis] > 0.0) {
            self.add(
                format!("{name} {letter}"),
                path.clone(),
                HandleValue::Extent { extents, axis, reach: reach[axis] },
                basis,
            );
        }
    }

    fn add_objects(&mut self, player: &Player) {
        for (index, object) in player.scene().objects.iter().enumerate() {
            let table = in_item(&[], "object", index);
            let name = if object.name.is_empty() { format!("object {}", index + 1) } else { object.name.clone() };
            let now = Basis { axes: Matrix3::identity(), ..Basis::of(player.owners[index].pose(player.now.max(0))) };
            // It is held where its motion has taken it.
            let start = now.moved(object.position.map(|place| -place));
            self.add(&name, under(&table, &["position"]), HandleValue::Place(object.position), start);
            self.add(
                format!("{name} rotation"),
                under(&table, &["rotation"]),
                HandleValue::Rotation(object.rotation),
                now,
            );
            for (number, keyframe) in object.path.iter().enumerate().filter(|_| object.path.len() <= MOST_POINTS) {
                let basis = Basis {
                    origin: Vec3::from(object.position) + Vec3::from(object.velocity) * keyframe.at as f32,
                    ..now
                };
                let path = under(&in_item(&table, "path", number), &["position"]);
                self.add(format!("{name} keyframe {}", number + 1), path, HandleValue::Place(keyframe.position), basis);
            }
            // Just short of its end, where a path that repeats jumps back.
            let end = object.path.last().map_or(0.0, |last| last.at * (1.0 - 1e-6));
            let place =
                |step: u8| player.owners[index].pose(nanos(end * f64::from(step) / 240.0)).translation.vector.cast();
            self.outlines.extend((end > 0.0).then(|| (0..=240).map(place).collect()));
        }
    }

    fn add_system(&mut self, player: &Player, index: usize) {
        let system = &player.scene().systems[index];
        let emitter = &system.emitter;
        let path = |keys: &[&'static str]| in_system(index, keys);
        let emitter_frame = Basis::of(emitter_space(player, index));
        let placed = emitter_frame.moved(emitter.position);
        let space = match system.space {
            Space::World => Basis::of(Isometry3::identity()),
            Space::Local => Basis::of(owner_pose(player, index)),
            Space::Parent => emitter_frame,
        };
        let frame_of = |object: &Option<String>| {
            let object = object.as_ref().and_then(|name| player.scene().object_index(name));
            object.map_or(space, |object| Basis::of(player.owners[object].pose(player.now.max(0))))
        };

        for (number, collider) in system.colliders.iter().enumerate() {
            let name = format!("collider {}", number + 1);
            let table = in_item(&path(&[]), "collider", number);
            let space = frame_of(&collider.object);
            self.add_collider(collider, &name, &table, space, player.scene().camera.height_at_target() / 4.0);
        }
        for (number, vortex) in system.forces.vortices.iter().enumerate() {
            let name = format!("vortex {}", number + 1);
            let table = in_item(&path(&["forces"]), "vortex", number);
            let space = frame_of(&vortex.object);
            let centre = space.moved(vortex.position);
            self.add(&name, under(&table, &["position"]), HandleValue::Place(vortex.position), space);
            self.add(format!("{name} axis"), under(&table, &["axis"]), HandleValue::Direction(vortex.axis), centre);
            self.add_radius(&name, &table, vortex.radius, centre.upright(vortex.axis));
            self.ring(centre.upright(vortex.axis), 1, vortex.radius);
        }
        for (number, attractor) in system.forces.attractors.iter().enumerate() {
            let position = under(&in_item(&path(&["forces"]), "attractor", number), &["position"]);
            let space = frame_of(&attractor.object);
            self.add(format!("attractor {}", number + 1), position, HandleValue::Place(attractor.position), space);
        }
        if let Some(wrap) = &system.forces.wrap {
            for (key, corner) in [("min", wrap.min), ("max", wrap.max)] {
                self.add(format!("wrap {key}"), path(&["forces", "wrap", key]), HandleValue::Place(corner), placed);
            }
            self.outline_box(placed, wrap.min, wrap.max);
        }
        if let Some(orbit) = &system.forces.orbit {
            let table = path(&["forces", "orbit"]);
            self.add("orbit axis", under(&table, &["axis"]), HandleValue::Direction(orbit.axis), placed);
            self.add_radius("orbit", &table, orbit.radius, placed.upright(orbit.axis));
            self.ring(placed.upright(orbit.axis), 1, orbit.radius);
        }
        for (key, force) in [("gravity", system.forces.gravity), ("wind", system.forces.wind)] {
            if force != [0.0; 3] {
                self.add(
                    key,
                    path(&["forces", key]),
                    HandleValue::Direction(force),
                    Basis { origin: placed.origin, ..space },
                );
            }
        }
        if emitter.shape.kind != ShapeKind::Point {
            self.add_shape(&emitter.shape, &path(&["emitter", "shape"]), placed);
        }
        if emitter.launch == Launch::Angles {
            self.add("direction", path(&["emitter", "angles"]), HandleValue::Angles(emitter.angles), placed);
        }
        self.add("emitter", path(&["emitter", "position"]), HandleValue::Place(emitter.position), emitter_frame);
    }

    /// A plane is shown as a square that reaches `half` from its point.
    fn add_collider(&mut self, collider: &Collider, name: &str, table: &[Step], space: Basis, half: f32) {
        let centre = space.moved(collider.point);
        let turned = centre.times(rotation(collider.rotation));
        self.add(name, under(table, &["point"]), HandleValue::Place(collider.point), space);
        if collider.has_triangles() {
            let value = HandleValue::Rotation(collider.rotation);
            self.add(format!("{name} rotation"), under(table, &["rotation"]), value, centre);
        }
        match collider.kind {
            ColliderKind::Plane => {
                let value = HandleValue::Direction(collider.normal);
                self.add(format!("{name} normal"), under(table, &["normal"]), value, centre);
                let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
                self.outline(centre.upright(collider.normal), corners.map(|[x, z]| [x * half, 0.0, z * half]));
            }
            ColliderKind::Sphere => {
                self.add_radius(name, table, collider.radius, centre);
                (0..3).for_each(|axis| self.ring(centre, axis, collider.radius));
            }
            ColliderKind::Box => {
                self.add_extents(&format!("{name} size"), under(table, &["size"]), collider.size, [1.0; 3], turned);
                self.outline_box(turned, collider.size.map(|half| -half), collider.size);
            }
            ColliderKind::Mesh => {
                let reach = reach_of(&collider.mesh);
                self.add_extents(&format!("{name} scale"), under(table, &["scale"]), collider.scale, reach, turned);
                self.outline_mesh(turned.times(Matrix3::from_diagonal(&collider.scale.into())), &collider.mesh);
            }
        }
    }

    fn outline_box(&mut self, basis: Basis, min: [f32; 3], max: [f32; 3]) {
        let corner = |bits: usize| Vec3::from_fn(|axis, _| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] });
        self.outline(basis, [0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4].map(corner));
    }

    /// Each triangle, or the box around them where they are so many that they would hide the picture.
    fn outline_mesh(&mut self, basis: Basis, mesh: &Mesh) {
        const MOST_TRIANGLES: usize = 1000;
        let own = basis.times(Matrix3::from_diagonal_element(mesh.data.radius));
        if mesh.vertices().len() > 3 * MOST_TRIANGLES {
            self.outline_box(own, mesh.data.bounds.min, mesh.data.bounds.max);
        } else {
            triangles(mesh.vertices()).for_each(|[a, b, c]| self.outline(own, [a, b, c, a]));
        }
    }

    fn add_shape(&mut self, shape: &Shape, table: &[Step], placed: Basis) {
        self.add("shape rotation", under(table, &["rotation"]), HandleValue::Rotation(shape.rotation), placed);
        let own = placed.times(rotation(shape.rotation) * Matrix3::from_diagonal(&shape.scale.into()));
        let Shape { min, max, radius, height, .. } = *shape;
        match shape.kind {
            ShapeKind::Line | ShapeKind::Box => {
                self.add("shape min", under(table, &["min"]), HandleValue::Place(min), own);
                self.add("shape max", under(table, &["max"]), HandleValue::Place(max), own);
                if shape.kind == ShapeKind::Line {
                    self.outline(own, [min, max]);
                } else {
                    self.outline_box(own, min, max);
                }
            }
            ShapeKind::Outline => {
                let points = &shape.points[..];
                for index in (0..points.len()).filter(|_| points.len() <= MOST_POINTS) {
                    let corner = HandleValue::Corner { points: points.into(), index };
                    self.add(format!("shape point {}", index + 1), under(table, &["points"]), corner, own);
                }
                self.outline(own, points.iter().chain(points.first().filter(|_| shape.closed)).copied());
            }
            ShapeKind::Mesh => {
                let turned = placed.times(rotation(shape.rotation));
                self.add_extents("shape scale", under(table, &["scale"]), shape.scale, reach_of(&shape.mesh), turned);
                self.outline_mesh(own, &shape.mesh);
            }
            ShapeKind::Cone | ShapeKind::Cylinder => {
                let top = own.moved([0.0, height, 0.0]);
                self.add(
                    "shape height",
                    under(table, &["height"]),
                    HandleValue::Length { length: height, axis: 1 },
                    own,
                );
                self.add_radius("shape", table, radius, top);
                self.ring(top, 1, radius);
                let base = if shape.kind == ShapeKind::Cone { 0.0 } else { radius };
                self.ring(own, 1, base);
                self.outline(own, [[-radius, height, 0.0], [-base, 0.0, 0.0], [base, 0.0, 0.0], [radius, height, 0.0]]);
            }
            kind => {
                self.add_radius("shape", table, radius, own);
                let axes = match kind {
                    ShapeKind::Sphere => 0..3,
                    ShapeKind::Mask => 2..3,
                    _ => 1..2,
                };
                axes.for_each(|axis| self.ring(own, axis, radius));
            }
        }
    }
}

/// How far it reaches from its origin along each axis, in the units of its file.
fn reach_of(mesh: &Mesh) -> [f32; 3] {
    let bounds = mesh.data.bounds;
    std::array::from_fn(|axis| bounds.max[axis].max(-bounds.min[axis]) * mesh.data.radius)
}

fn owner_pose(player: &Player, system: usize) -> Isometry3<f64> {
    let owner = player.effect.graph.owners[system];
    owner.map_or(Isometry3::identity(), |owner| player.owners[owner].pose(player.now.max(0)))
}

/// The space that an emitter's `position` is given in. A child's is shown at its first parent's emitter.
fn emitter_space(player: &Player, system: usize) -> Isometry3<f64> {
    let mut offset = vector([0.0; 3]);
    let mut root = system;
    while let Some(&parent) = player.effect.graph.parents[root].first() {
        offset += vector(player.scene().systems[parent].emitter.position);
        root = parent;
    }
    let pose = owner_pose(player, root);
    if root == system { pose } else { Isometry3::from((pose * Point3::from(offset)).coords) }
}

/// Rounds to a multiple of `step`, which is a power of ten.
fn rounded(value: f32, step: f32) -> f32 {
    let steps_in_one = 10_f64.powf(-f64::from(step).log10().round());
    ((f64::from(value) * steps_in_one).round() / steps_in_one) as f32 + 0.0
}

impl GizmoHandle {
    /// In the world, and of length 1.
    pub fn direction(&self) -> Option<Vec3> {
        match self.value {
            HandleValue::Direction(direction) => (self.basis * Vec3::from(direction)).try_normalize(0.0),
            HandleValue::Angles([alpha, beta]) => Some(self.basis * aim(alpha, beta)),
            _ => None,
        }
    }

    /// The gimbal of one of a rotation's three angles. The later angles turn it, and the earlier ones do not.
    pub fn gimbal(&self, axis: usize) -> Option<Matrix3<f32>> {
        let HandleValue::Rotation(mut angles) = self.value else { return None };
        angles[..axis].fill(0.0);
        Some(self.basis * rotation(angles))
    }

    fn local(&self, world: Vec3) -> Vec3 {
        self.basis.pseudo_inverse(1e-9).map_or(world, |inverse| inverse * world)
    }

    fn set(&self, value: String) -> KeyEdit {
        KeyEdit::set(self.path.clone(), value)
    }

    /// A place or a length that is moved by `shift` in the world. What moves is rounded to the power of ten below `pixel`.
    pub fn moved(&self, shift: Vec3, pixel: f32) -> Option<KeyEdit> {
        let shift = self.local(shift);
        let step = 10_f32.powf(pixel.log10().floor());
        let moved = |value: f32, axis: usize| {
            if shift[axis].abs() < step / 2.0 { value } else { rounded(value + shift[axis], step) }
        };
        let place = |place: [f32; 3]| literal::numbers(&[0, 1, 2].map(|axis| moved(place[axis], axis)));
        Some(self.set(match &self.value {
            HandleValue::Place(own) => place(*own),
            HandleValue::Length { length, axis } => literal::real(&moved(*length, *axis).max(step)),
            &HandleValue::Extent { mut extents, axis, reach } => {
                extents[axis] = rounded(moved(extents[axis] * reach, axis) / reach, step / reach).max(step / reach);
                literal::numbers(&extents)
            }
            HandleValue::Corner { points, index } => {
                let each = |(at, point): (usize, &[f32; 3])| {
                    if at == *index { place(*point) } else { literal::numbers(point) }
                };
                format!("[{}]", points.iter().enumerate().map(each).collect::<Vec<_>>().join(", "))
            }
            _ => return None,
        }))
    }

    /// A direction that is pointed `along` one in the world. A force keeps its strength.
    pub fn pointed(&self, along: Vec3) -> Option<KeyEdit> {
        let along = self.local(along).try_normalize(1e-9)?;
        Some(self.set(match self.value {
            HandleValue::Direction(old) => {
                let length = Vec3::from(old).norm();
                literal::numbers(&<[f32; 3]>::from(along * length).map(|part| rounded(part, length / 300.0)))
            }
            HandleValue::Angles(_) => {
                let alpha = along.x.atan2(-along.y).to_degrees().round().rem_euclid(360.0);
                literal::numbers(&[alpha, rounded(along.z.clamp(-1.0, 1.0).asin().to_degrees(), 1.0)])
            }
            _ => return None,
        }))
    }

    pub fn turned(&self, axis: usize, degrees: f32) -> Option<KeyEdit> {
        let HandleValue::Rotation(mut angles) = self.value else { return None };
        angles[axis] = rounded(angles[axis] + degrees, 1.0);
        Some(self.set(literal::numbers(&angles)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::editor::document::tests::holding;

    /// The owner's +x is the world's +y.
    const SCENE: &str = "object = [{ name = 'o', position = [5, 0, 0], rotation = [0, 0, 90] }]\n[[system]]\n\
                         emitter = { owner = 'o', position = [1, 0, 0], speed = 2, shape = { kind = 'ring', radius = 0 } }";

    /// The particle at its birth, after a handle was dragged.
    fn after(name: &str, drag: impl Fn(&GizmoHandle) -> Option<KeyEdit>) -> crate::Particle {
        let mut document = holding(SCENE);
        let handles = GizmoHandles::of(&Player::new(document.scene().clone()).unwrap(), 0);
        let handle = handles.all.iter().find(|handle| handle.name == name).unwrap();
        document.edit(vec![drag(handle).unwrap()]).unwrap();
        let mut player = Player::new(document.scene().clone()).unwrap();
        player.update(1e-6).unwrap();
        player.particles(0).next().unwrap()
    }

    #[track_caller]
    fn assert_near(found: [f32; 3], expected: [f32; 3]) {
        assert!((Vec3::from(found) - Vec3::from(expected)).norm() < 0.03, "{found:?}");
    }

    #[test]
    fn a_handle_on_a_turned_owner_goes_where_it_is_dragged_in_the_world() {
        let shift = Vec3::new(0.5, 2.0, -1.0);
        assert_near(after("emitter", |handle| handle.moved(shift, 0.01)).position, [5.5, 3.0, -1.0]);
        assert_near(after("o", |handle| handle.moved(shift, 0.01)).position, [5.5, 3.0, -1.0]);
        assert_near(after("direction", |handle| handle.pointed(Vec3::new(0.0, -3.0, 4.0))).velocity, [0.0, -1.2, 1.6]);
        assert_near(after("o rotation", |handle| handle.turned(2, 90.0)).position, [4.0, 0.0, 0.0]);
        let on_ring = Vec3::from(after("shape radius", |handle| handle.moved(shift, 0.01)).position);
        assert!(((on_ring - Vec3::new(5.0, 1.0, 0.0)).norm() - 2.0).abs() < 1e-3);
    }
}
