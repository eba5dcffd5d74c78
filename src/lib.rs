//! An exact, fast particle system on plain OpenGL.
//!
//! A [`ParticleSystem`] is one pool with its emitter, forces and look. A [`Scene`] is several, as a file describes
//! them, and a [`Player`] runs one. Neither needs OpenGL. A [`Renderer`] draws them on a [`glow`] context of yours.
//!
//! ```
//! use gnist::{Player, Renderer, Scene, View};
//!
//! fn frame(player: &mut Player, renderer: &mut Renderer, dt: f64) -> gnist::Result<()> {
//!     player.update(dt)?;
//!     player.draw(renderer, &View::from_camera(&player.scene().camera, 16.0 / 9.0))?;
//!     Ok(())
//! }
//!
//! let mut player = Player::new(Scene::builtin("smoke")?)?;
//! player.update(4.005)?;
//! assert_eq!(player.particles(0).count(), 1250);
//! # Ok::<(), gnist::Error>(())
//! ```
//!
//! With `default-features = false` the crate is only this library. The feature `app` adds the program, and `sound`
//! lets its window play sound.

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod asset;
mod compute;
mod draw;
mod effect;
mod error;
#[cfg(feature = "app")]
mod export;
mod gl;
mod limits;
mod player;
mod render;
mod scene;
mod settings;
mod sim;
mod world;

pub use asset::{Mesh, MeshVertex, Texture};
pub use draw::list::{DrawBatch, DrawList};
pub use draw::material::{Material, PointSize};
pub use draw::vertex::Vertex;
pub use draw::view::{Depth, View};
pub use effect::Effect;
pub use error::{Error, Result};
/// The OpenGL bindings that [`Renderer`] takes its context from.
pub use glow;
pub use player::Player;
pub use render::{DrawReport, Fallback, Mode, Renderer};
pub use scene::{Camera, Caption, Loader, Precision, Scene};
pub use settings::{
    Attractor, Blend, Change, Collider, ColliderKind, Color, Curve, CurveKey, Emitter, Flash, Flipbook, Forces, Launch,
    Look, Object, Order, Response, Shape, ShapeKind, Sound, SoundKind, SystemSettings, TextureMode, Trigger,
    Turbulence, Vortex, Waypoint,
};
pub use sim::bounds::Bounds;
pub use sim::{Event, EventKind, Particle, ParticleSystem, Pose};
pub use world::{Handle, Instance, Spawn, World, WorldEvent};
