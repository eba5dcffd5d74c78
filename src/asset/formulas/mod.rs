//! The built-in textures, as formulas. `examples/make_assets` writes their files from these.

mod basic;
mod effects;
mod pixel_art;
mod tiling;

pub fn all() -> Vec<(&'static str, image::DynamicImage)> {
    [basic::all(), effects::all(), tiling::all(), pixel_art::all()].concat()
}
