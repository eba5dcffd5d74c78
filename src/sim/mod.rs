//! The simulation on the CPU. It knows nothing of OpenGL, files or the wall clock.
//!
//! A [`ParticleSystem`] is an [`emitter_state::EmitterState`], which says when and where particles are born, and a
//! [`pool::Pool`], which holds them. Time passes in sub-steps, within each of which the settings are constant. A
//! sub-step moves the pool ([`sweep`], [`coast`]), retires the dead ([`lists`]) and releases the newborn ([`release`]).

pub(crate) mod anchor;
pub(crate) mod appearance;
pub(crate) mod bounds;
mod broad_phase;
mod children;
mod coast;
mod collide;
pub(crate) mod compiled;
pub(crate) mod drift;
pub(crate) mod emitter_state;
pub(crate) mod events;
pub(crate) mod extras;
pub(crate) mod field;
mod flight;
mod frame;
mod free_list;
mod guide;
mod integrator;
pub(crate) mod lanes;
pub(crate) mod launch;
pub(crate) mod link;
pub(crate) mod lists;
mod narrow_phase;
mod odometer;
pub(crate) mod outline;
pub(crate) mod owner;
mod personal;
pub(crate) mod pool;
pub(crate) mod pose;
pub(crate) mod prefetch;
pub(crate) mod random;
mod release;
pub(crate) mod schedule;
mod scratch;
mod setters;
mod shape;
mod space;
mod spawn_order;
pub(crate) mod strips;
mod sweep;
mod system;
pub(crate) mod threads;
pub(crate) mod time;
mod timeline;
mod trail;
mod travel;
mod trickle;
mod vector;

pub use appearance::Particle;
pub use events::{Event, EventKind};
pub use pose::Pose;
pub use system::ParticleSystem;

pub(crate) type Vec3 = nalgebra::Vector3<f32>;
