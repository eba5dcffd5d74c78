//! From particles to vertices. It knows nothing of OpenGL.

pub(crate) mod evaluate;
pub(crate) mod lens;
pub(crate) mod material;
pub(crate) mod order;
pub(crate) mod orient;
pub(crate) mod vertex;
