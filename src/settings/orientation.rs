//! How a particle's quad or mesh is shaped and turned.

use super::keys::{Setting, ValueMut, choice};

choice! {
    /// Which way a particle faces.
    pub enum Facing {
        /// Towards the camera. A mesh flies with its +x ahead.
        Camera = "camera",
        /// Upright along the look's `axis`, turning about that to the camera.
        Axis = "axis",
        /// Flat, with the look's `axis` as its normal.
        Fixed = "fixed",
        /// With its top ahead, turning about that to the camera.
        Velocity = "velocity",
    }
}

choice! {
    /// Which way a texture or a mesh points, as it was made. In a texture, x is to the right and y is up.
    pub enum Forward {
        /// +x.
        X = "x",
        /// +y.
        Y = "y",
        /// +z.
        Z = "z",
        /// −x.
        MinusX = "-x",
        /// −y.
        MinusY = "-y",
        /// −z.
        MinusZ = "-z",
    }
}

impl Forward {
    pub(crate) fn vector(self) -> [f32; 3] {
        let sign = if (self as usize) < 3 { 1.0 } else { -1.0 };
        std::array::from_fn(|axis| if axis == self as usize % 3 { sign } else { 0.0 })
    }
}

/// A particle's width over its height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aspect {
    /// This ratio.
    Ratio(f32),
    /// That of the texture, or of its flipbook's cell.
    Texture,
}

impl Setting for Aspect {
    fn slot(&mut self) -> ValueMut<'_> {
        ValueMut::Aspect(self)
    }
}
