//! The built-in textures, as formulas. `examples/make_assets` writes their files from these.
//!
//! A browser works each one out when it is first needed, since the files are larger than all the code.

mod basic;
mod effects;
mod pixel_art;
mod tiling;

/// A texture's name, and what works it out.
pub type Formula = (&'static str, fn() -> image::DynamicImage);

pub fn all() -> impl Iterator<Item = &'static Formula> {
    [basic::ALL, effects::ALL, tiling::ALL, pixel_art::ALL].into_iter().flatten()
}
