//! What an effect is, as plain data. Each struct here is a table of the scene file and each field is a key.
//!
//! A key is declared once, in a [`keys::settings!`] block, with its default, label, help and unit, and the conditions
//! under which it applies. The scene reader with its errors and warnings, timed changes, the editor and the manual's
//! tables all follow from that declaration.

pub(crate) mod check;
mod collider;
mod color;
mod curve;
mod emitter;
mod export;
mod forces;
pub(crate) mod keys;
mod look;
mod look_parts;
mod stage;
mod system;
mod texture_mode;
pub(crate) mod units;

pub use collider::{Collider, ColliderKind, LevelResponse, Response};
pub use color::Color;
pub(crate) use curve::TweenTarget;
pub use curve::{Curve, CurveKey, Ease, Tween};
pub use emitter::{Emitter, Launch, Shape, ShapeKind, Trigger};
pub use export::{Export, ExportKind, PictureFormat};
pub use forces::{Attractor, Forces, Orbit, Steering, Turbulence, Vortex, Wrap};
pub use look::Look;
pub use look_parts::{
    Anchor, Aspect, Blend, Dissolve, Facing, Filter, Flipbook, Forward, OpacityMask, Order, Ribbon, UvTransform,
};
pub use stage::{Bloom, Camera, Caption, Light, Object, PostProcessing, Projection, ToneMap, Waypoint};
pub(crate) use system::Animated;
pub use system::{Change, Flash, Sound, SoundKind, Space, SystemSettings};
pub(crate) use texture_mode::Support;
pub use texture_mode::TextureMode;
