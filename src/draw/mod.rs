//! From particles to vertices, and from those to a draw list. It knows nothing of OpenGL or of players.

pub(crate) mod batcher;
pub(crate) mod evaluate;
mod interleave;
pub(crate) mod list;
pub(crate) mod material;
pub(crate) mod needs;
pub(crate) mod order;
pub(crate) mod orient;
pub(crate) mod polygon;
mod quads;
pub(crate) mod ribbon;
mod screen;
pub(crate) mod vertex;
pub(crate) mod view;
