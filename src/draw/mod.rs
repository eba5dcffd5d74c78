//! From particles to a draw list. It knows nothing of OpenGL or of players.
//!
//! [`frame`] is the way through: the [`batcher`] plans from bounds, and [`fill`] has each particle [`evaluate`]d into its
//! place in the [`list`].

pub(crate) mod batcher;
pub(crate) mod evaluate;
mod fill;
pub(crate) mod frame;
mod interleave;
pub(crate) mod list;
pub(crate) mod material;
pub(crate) mod needs;
mod order;
pub(crate) mod orient;
pub(crate) mod part;
pub(crate) mod polygon;
mod quads;
pub(crate) mod ribbon;
pub(crate) mod screen;
pub(crate) mod vertex;
pub(crate) mod view;
