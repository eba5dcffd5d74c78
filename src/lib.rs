//! An exact, fast particle system on plain OpenGL.
//!
//! A game loads each [`Effect`] once, and spawns instances of it in a [`World`]. A [`Renderer`] draws them on a
//! [`glow`] context of yours, and any other renderer can take their [`DrawList`].
//!
//! ```
//! use gnist::{Effect, Pose, Renderer, View, World};
//!
//! fn frame(world: &mut World, renderer: &mut Renderer, view: &View, dt: f64) -> gnist::Result<()> {
//!     world.update(dt)?;
//!     world.draw(renderer, view)?;
//!     Ok(())
//! }
//!
//! let mut world = World::new();
//! world.spawn(&Effect::builtin("smoke")?, Pose::at([3.0, 0.0, 0.0]))?;
//! world.update(4.005)?;
//! assert_eq!(world.active_count(), 1250);
//! # Ok::<(), gnist::Error>(())
//! ```
//!
//! A [`ParticleSystem`] is the tutorials' own: one pool with its emitter, forces and look. A [`Scene`] is several, as a
//! file describes them. An [`Instance`] runs one, and lets it be moved, edited and sought. A [`Player`] is an instance
//! with the scene's camera, background and flashes. Only drawing needs OpenGL.
//!
//! With `default-features = false` the crate is only this library. It reads PNG pictures, and the feature `codecs`
//! adds BMP, TGA, JPEG, GIF, TIFF, WebP and DDS. `import` lets it open `.pex`, `.plist` and libGDX `.p` effects wherever it
//! opens a scene. `app` adds both and the program, and `sound` lets the window play sound. `c` and `web`
//! make it a library for C and for JavaScript.

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod asset;
#[cfg(feature = "c")]
mod c;
mod draw;
mod effect;
mod error;
mod gl;
mod gpu;
#[cfg(feature = "import")]
mod import;
mod limits;
mod particle_system;
mod render;
mod scene;
mod settings;
mod sim;
#[cfg(feature = "web")]
mod web;

pub use asset::{Mesh, MeshPart, MeshVertex, Texture};
pub use draw::list::{DrawBatch, DrawLayer, DrawList};
pub use draw::material::{Material, PointSize};
pub use draw::polygon::{Corner, Polygon};
pub use draw::ribbon::Joint;
pub use draw::vertex::{Surface, Vertex};
pub use draw::view::{Depth, Fog, View, YAxis};
pub use effect::{ColliderHandle, Effect, Handle, Instance, Player, Spawn, State, World, WorldEvent};
pub use error::{Error, Result};
/// The OpenGL bindings that [`Renderer`] takes its context from.
pub use glow;
pub use particle_system::{Particle, ParticleSystem};
pub use render::{DrawReport, Fallback, Mode, Renderer};
pub use scene::{Loader, Parameter, Precision, Scene, SystemId, Value};
pub use settings::{
    Anchor, Aspect, Attractor, Blend, Bloom, Camera, Caption, Change, Collider, ColliderKind, Color, Curve, CurveKey,
    Dissolve, Ease, Emitter, Export, ExportKind, Facing, Filter, Flash, Flipbook, Forces, Forward, Launch,
    LevelResponse, Light, Look, Object, OpacityMask, Orbit, Order, PictureFormat, PostProcessing, Projection, Response,
    Ribbon, Shape, ShapeKind, Sound, SoundKind, Space, Steering, SystemSettings, TextureMode, ToneMap, Trigger,
    Turbulence, Tween, UvTransform, Vortex, Waypoint, Wrap,
};
pub use sim::events::{Event, EventKind};
pub use sim::pool::bounds::Bounds;
pub use sim::transform::pose::Pose;

/// The guide's code is compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/games.md")]
struct GuideForGames;
