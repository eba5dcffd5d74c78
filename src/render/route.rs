//! Which path a particle takes, by its width on the screen.

use super::Style;
use std::ops::Range;

/// The paths that a particle can take, from the narrowest particles to the widest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    LeftOut,
    Splat,
    Sprite,
    Quad,
}

/// Which widths, in pixels, take which path. A path that is not in use has −∞.
#[derive(Clone, Copy)]
pub(super) struct Routes {
    pub narrowest: f32,
    pub widest_splat: f32,
    pub widest_sprite: f32,
    /// See [`Style::skipped_ids`].
    pub skipped_ids: u32,
}

impl Routes {
    pub fn only_quads(style: &Style) -> Self {
        let none = f32::NEG_INFINITY;
        Self { narrowest: style.narrowest, widest_splat: none, widest_sprite: none, skipped_ids: style.skipped_ids() }
    }

    /// The path that the narrowest particles take.
    pub fn main(&self) -> Route {
        self.by_width(0.0)
    }

    pub fn of(&self, width: f32) -> Route {
        if self.narrowest > 0.0 && width < self.narrowest { Route::LeftOut } else { self.by_width(width.max(0.0)) }
    }

    fn by_width(&self, width: f32) -> Route {
        match width {
            _ if width <= self.widest_splat => Route::Splat,
            _ if width <= self.widest_sprite => Route::Sprite,
            _ => Route::Quad,
        }
    }

    /// The widths that surely take the main path.
    pub fn main_widths(&self) -> Range<f32> {
        let widest = [self.widest_splat, self.widest_sprite].into_iter().find(|&widest| widest >= 0.0);
        (if self.narrowest > 0.0 { self.narrowest } else { f32::MIN })..widest.unwrap_or(f32::INFINITY)
    }
}
