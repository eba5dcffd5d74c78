//! Which path a particle takes, by its width on the screen.

/// The paths that a particle can take, from the narrowest particles to the widest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Splat,
    Sprite,
    Quad,
}

/// Which widths, in pixels, take which path. A path that is not in use has −∞.
#[derive(Clone, Copy)]
pub(super) struct Routes {
    pub widest_splat: f32,
    pub widest_sprite: f32,
}

impl Routes {
    pub const ONLY_QUADS: Self = Self { widest_splat: f32::NEG_INFINITY, widest_sprite: f32::NEG_INFINITY };

    /// The path that the narrowest particles take.
    pub fn main(&self) -> Route {
        self.of(0.0)
    }

    pub fn of(&self, width: f32) -> Route {
        match width.max(0.0) {
            width if width <= self.widest_splat => Route::Splat,
            width if width <= self.widest_sprite => Route::Sprite,
            _ => Route::Quad,
        }
    }

    /// The widest that takes the main path.
    pub fn widest_on_main(&self) -> f32 {
        [self.widest_splat, self.widest_sprite].into_iter().find(|&widest| widest >= 0.0).unwrap_or(f32::INFINITY)
    }
}
