//! Makes the files in `textures/` from formulas: `cargo run --example make_assets`.

mod effect_textures;
mod lathe;
mod meshes;
mod pixel_art;
mod textures;
mod tiling_textures;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("textures");
    for (name, picture) in [textures::all(), effect_textures::all(), tiling_textures::all(), pixel_art::all()].concat()
    {
        picture.save(folder.join(format!("{name}.png")))?;
    }
    for (name, text) in [meshes::all(), lathe::all()].concat() {
        std::fs::write(folder.join(format!("meshes/{name}.obj")), text)?;
    }
    Ok(())
}
