//! What an effect is, as plain data. Each struct here is a table of the scene file and each field is a key.
//!
//! A key is declared once, in a [`keys::settings!`] block, with its default, label, help and unit, and the conditions
//! under which it applies. The scene reader with its errors and warnings, timed changes, the editor and the manual's
//! tables all follow from that declaration.

mod change;
pub(crate) mod check;
mod collider;
mod color;
mod curve;
mod dissolve;
mod emitter;
mod forces;
pub(crate) mod keys;
mod light;
mod look;
mod object;
mod orientation;
mod post;
mod ribbon;
mod shape;
mod steering;
mod system;
mod texture_mode;
mod tween;
pub(crate) mod units;

pub(crate) use change::Animated;
pub use change::Change;
pub use collider::{Collider, ColliderKind, Response};
pub use color::Color;
pub use curve::{Curve, CurveKey, Ease};
pub use dissolve::Dissolve;
pub use emitter::{Emitter, Launch, Trigger};
pub use forces::{Attractor, Forces, Turbulence, Vortex};
pub use light::Light;
pub use look::{Blend, Flipbook, Look, Order};
pub use object::{Object, Waypoint};
pub use orientation::{Aspect, Facing, Forward};
pub use post::{Bloom, PostProcessing, ToneMap};
pub use ribbon::Ribbon;
pub use shape::{Shape, ShapeKind};
pub use steering::{Orbit, Steering};
pub use system::{Flash, Sound, SoundKind, Space, SystemSettings};
pub use texture_mode::{Filter, TextureMode};
pub use tween::Tween;
