//! A game's level.

use super::world::{gnist_pose, gnist_world};
use super::{chosen, guarded, items, required, succeeds};
use crate::{Collider, ColliderKind, Mesh, Response};

/// An endless plane, which is solid behind its normal.
pub const GNIST_COLLIDER_PLANE: u32 = 0;
/// A ball.
pub const GNIST_COLLIDER_SPHERE: u32 = 1;
/// A box.
pub const GNIST_COLLIDER_BOX: u32 = 2;
/// Triangles, which are hit from either side.
pub const GNIST_COLLIDER_MESH: u32 = 3;
const KINDS: [ColliderKind; 4] = [ColliderKind::Plane, ColliderKind::Sphere, ColliderKind::Box, ColliderKind::Mesh];

/// A particle that hits bounces, slides and comes to rest.
pub const GNIST_RESPONSE_BOUNCE: u32 = 0;
/// It stays where it hit.
pub const GNIST_RESPONSE_STICK: u32 = 1;
/// It dies.
pub const GNIST_RESPONSE_DIE: u32 = 2;
const RESPONSES: [Response; 3] = [Response::Bounce, Response::Stick, Response::Die];

/// A surface that particles cannot pass. Leave at zero what its kind does not have.
#[repr(C)]
pub struct gnist_collider {
    /// One of the `GNIST_COLLIDER_` constants.
    pub kind: u32,
    /// A point on the plane, the centre of the sphere or the box, or the mesh's origin.
    pub point: [f32; 3],
    /// Towards the plane's free side. All zeros stands for +y.
    pub normal: [f32; 3],
    /// The sphere's.
    pub radius: f32,
    /// Half of each side of the box.
    pub half_size: [f32; 3],
    /// Turns the box or the mesh about x, then y, then z, in degrees.
    pub angles: [f32; 3],
    /// The mesh's corners: nine floats for each triangle. They are copied.
    pub triangles: *const f32,
    /// How many triangles that is.
    pub triangle_count: usize,
    /// Whether the sphere or the box keeps particles in rather than out.
    pub is_hollow: bool,
    /// One of the `GNIST_RESPONSE_` constants. An effect can have its own.
    pub response: u32,
    /// The share of the speed into the surface that a bounce gives back.
    pub restitution: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
}

/// Gives the world a collider, which the particles of all its instances hit. Returns its handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_world_add_collider(
    world: Option<&mut gnist_world>,
    collider: Option<&gnist_collider>,
) -> u64 {
    guarded(|| {
        let given = required(collider, "collider")?;
        let mut collider = Collider {
            kind: chosen(&KINDS, given.kind, "kind")?,
            point: given.point,
            rotation: given.angles,
            inside: given.is_hollow,
            response: chosen(&RESPONSES, given.response, "response")?,
            restitution: given.restitution,
            friction: given.friction,
            ..Collider::default()
        };
        match collider.kind {
            ColliderKind::Plane if given.normal == [0.0; 3] => {}
            ColliderKind::Plane => collider.normal = given.normal,
            ColliderKind::Sphere => collider.radius = given.radius,
            ColliderKind::Box => collider.size = given.half_size,
            ColliderKind::Mesh => {
                let triangles = unsafe { items(given.triangles.cast(), given.triangle_count, "triangles") }?;
                collider.mesh = Mesh::from_triangles(triangles)?;
            }
        }
        Ok(required(world, "world")?.0.add_collider(collider)?.number())
    })
}

/// Has it reach `pose` by the end of the next update, and push what is in its way. Its own point and angles count from there.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_collider_move(
    world: Option<&mut gnist_world>,
    collider: u64,
    pose: Option<&gnist_pose>,
) -> bool {
    succeeds(|| {
        let world = &mut required(world, "world")?.0;
        world.move_collider(world.numbered_collider(collider)?, (*required(pose, "pose")?).into()).map(drop)
    })
}

/// Takes it out of the world.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_collider_remove(world: Option<&mut gnist_world>, collider: u64) -> bool {
    guarded(|| {
        let world = &mut required(world, "world")?.0;
        Ok(world.remove_collider(world.numbered_collider(collider)?))
    })
}
