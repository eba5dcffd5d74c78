//! What [the port](crate::particle_system) builds on. It knows nothing of OpenGL, files or the wall clock.
//!
//! | Folder | Job |
//! |---|---|
//! | [`pool`] | stores the particles, in columns |
//! | [`motion`] | moves them through a sub-step |
//! | [`forces`] | works out their acceleration |
//! | [`collision`] | finds where they hit a collider, and responds |
//! | [`spawn`] | says when they are born and where, and puts them in the pool |
//! | [`sub_emitters`] | turns the events of one system into the births of another |
//! | [`transform`] | places an emitter in the world |

pub(crate) mod appearance;
pub(crate) mod collision;
pub(crate) mod compiled;
pub(crate) mod events;
pub(crate) mod forces;
pub(crate) mod motion;
pub(crate) mod pool;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod spawn;
pub(crate) mod sub_emitters;
pub(crate) mod substep;
pub(crate) mod threads;
pub(crate) mod time;
pub(crate) mod timeline;
pub(crate) mod transform;

pub(crate) type Vec3 = nalgebra::Vector3<f32>;
