//! Makes the files in `textures/` from formulas: `cargo run --example make_assets`.

mod meshes;
mod textures;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("textures");
    for (name, picture) in textures::all() {
        picture.save(folder.join(format!("{name}.png")))?;
    }
    for (name, text) in meshes::all() {
        std::fs::write(folder.join(format!("meshes/{name}.obj")), text)?;
    }
    Ok(())
}
