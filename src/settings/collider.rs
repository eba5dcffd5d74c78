//! Surfaces that particles cannot pass.

use super::check::{self, SettingError};
use super::forces::direction;
use super::keys::{Condition, choice, condition, settings};
use crate::asset::Mesh;

choice! {
    /// The form of a [`Collider`].
    pub enum ColliderKind {
        /// An endless plane, solid behind its normal.
        Plane = "plane",
        /// A solid ball, or a hollow one with the particles inside.
        Sphere = "sphere",
        /// A solid box, or a hollow one with the particles inside.
        Box = "box",
        /// The triangles of `mesh`, which are hit from either side.
        Mesh = "mesh",
    }
}

choice! {
    /// What a particle does when it hits a collider.
    pub enum Response {
        /// It bounces, slides and comes to rest.
        Bounce = "bounce",
        /// It stays where it hit.
        Stick = "stick",
        /// It dies.
        Die = "die",
    }
}

settings! {
    /// A surface that particles cannot pass. One that is born behind it starts on it.
    pub struct Collider {
        /// The form.
        kind: ColliderKind = ColliderKind::Plane, key("Type", NONE);
        /// A point on the plane, the centre of the sphere or the box, or the mesh's origin.
        point: [f32; 3] = [0.0; 3], key("Position", PLACE);
        /// The direction of the plane's free side.
        normal: [f32; 3] = [0.0, 1.0, 0.0], key("Normal", NONE).when(&[PLANE]);
        /// The sphere's radius.
        radius: f32 = 1.0, key("Radius", EXTENT).when(&[SPHERE]);
        /// Half of each side of the box.
        size: [f32; 3] = [1.0; 3], key("Half size", HALF_SIZE).when(&[BOX]);
        /// The triangles to hit. A mesh from a file keeps its own units.
        mesh: Mesh = Mesh::default(), key("Mesh", NONE).when(&[MESH]);
        /// Stretches the mesh along x, y and z, before it is turned.
        scale: [f32; 3] = [1.0; 3], key("Scale", SOLID_STRETCH).when(&[MESH]);
        /// Turns the box or the mesh about x, then y, then z.
        rotation: [f32; 3] = [0.0; 3], key("Rotation", ANGLE).when(&[BOX_OR_MESH]);
        /// Whether the sphere or the box keeps particles in rather than out.
        inside: bool = false, key("Keep inside", NONE).when(&[SPHERE_OR_BOX]);
        /// The name of the object that it moves and turns with. Its place and its angles are then in that object's frame.
        object: Option<String> = None, key("Moves with", NONE);
        /// What a particle does when it hits.
        response: Response = Response::Bounce, key("On hit", NONE);
        /// The share of the speed into the surface that a bounce gives back.
        restitution: f32 = 0.5, key("Bounciness", FRACTION).when(&[BOUNCES]);
        /// Coulomb's coefficient of friction, for bounces and for sliding.
        friction: f32 = 0.0, key("Friction", FACTOR).when(&[BOUNCES]);
    }
    and checked by Self::check_together;
}

settings! {
    /// What a system's particles do when they hit a game's level: the colliders of a [`World`](crate::World).
    pub struct LevelResponse {
        /// Whether they hit it at all.
        collides: bool = true, key("Hits the level", NONE);
        /// What a particle does when it hits. Without it, each of the level's colliders decides.
        response: Option<Response> = None, key("On hit", NONE).when(&[COLLIDES]);
        /// Takes the place of each collider's own.
        restitution: Option<f32> = None, key("Bounciness", FRACTION).when(&[COLLIDES]);
        /// Takes the place of each collider's own.
        friction: Option<f32> = None, key("Friction", FACTOR).when(&[COLLIDES]);
    }
}

const COLLIDES: Condition = condition!(Ignored, "with `collides`", |level: &LevelResponse| level.collides);
const PLANE: Condition = condition!(Absent, "for a plane", |collider: &Collider| collider.kind == ColliderKind::Plane);
const SPHERE: Condition =
    condition!(Absent, "for a sphere", |collider: &Collider| collider.kind == ColliderKind::Sphere);
const BOX: Condition = condition!(Absent, "for a box", |collider: &Collider| collider.kind == ColliderKind::Box);
const MESH: Condition = condition!(Absent, "for a mesh", |collider: &Collider| collider.kind == ColliderKind::Mesh);
const BOX_OR_MESH: Condition = condition!(Absent, "for a box or a mesh", Collider::has_triangles);
const SPHERE_OR_BOX: Condition = condition!(Absent, "for a sphere or a box", |collider: &Collider| {
    matches!(collider.kind, ColliderKind::Sphere | ColliderKind::Box)
});
const BOUNCES: Condition =
    condition!(Ignored, r#"with `response = "bounce"`"#, |collider: &Collider| collider.response == Response::Bounce);

impl Collider {
    pub(crate) fn has_triangles(&self) -> bool {
        matches!(self.kind, ColliderKind::Box | ColliderKind::Mesh)
    }

    fn check_together(&self) -> Result<(), SettingError> {
        if self.kind == ColliderKind::Mesh {
            check::surface(&self.mesh, self.scale)?;
        }
        direction(self.normal, "normal")
    }
}
