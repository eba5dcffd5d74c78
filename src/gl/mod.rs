//! The one layer that calls OpenGL: objects that free themselves, draw state as data, and the 1.x entry points.
//!
//! Every `unsafe` block here is a call into the driver. They are sound if the context is current on this thread,
//! which [`Renderer::new`](crate::Renderer::new) asks of its caller, and if sizes match, which each wrapper sees to.
#![allow(unsafe_code)]
#![cfg_attr(target_family = "wasm", expect(clippy::arc_with_non_send_sync, reason = "there is only one thread"))]

mod binding;
mod buffer;
mod caller;
mod destination;
mod draw;
mod driver;
mod framebuffer;
pub(crate) mod legacy;
#[cfg(feature = "app")]
mod owned;
#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod platform;
mod program;
mod rect;
mod state;
mod stream;
mod texture;
#[cfg(feature = "app")]
mod timer;
mod triangle;

pub(crate) use buffer::{Buffer, Usage};
pub(crate) use caller::CallerState;
pub(crate) use destination::{Conventions, Destination};
pub(crate) use draw::{Attribute, Count, Primitive, VertexArray, VertexFormat, Vertices};
pub(crate) use driver::{ContextOwner, Driver, Gl};
pub(crate) use framebuffer::{Framebuffer, FramebufferLayout, Multisampled};
pub(crate) use platform::Fence;
use platform::{HostObject, Sentinel};
pub(crate) use program::{Program, Programs, ShaderVariant};
pub(crate) use rect::Rect;
pub(crate) use state::{Blending, DrawState};
pub(crate) use stream::{Stream, StreamRange};
pub(crate) use texture::{GlTexture, TextureFormat};
pub(crate) use triangle::FullScreenTriangle;
#[cfg(feature = "app")]
pub(crate) use {driver::has_clip_control, timer::GpuTimer};
