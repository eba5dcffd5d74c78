//! Makes the files in `textures/` from formulas: `cargo run --example make_assets`.

#[path = "../../src/asset/formulas/mod.rs"]
mod formulas;
mod lathe;
mod meshes;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("textures");
    for (name, formula) in formulas::all() {
        formula().save(folder.join(format!("{name}.png")))?;
    }
    for (name, text) in [meshes::all(), lathe::all()].concat() {
        std::fs::write(folder.join(format!("meshes/{name}.obj")), text)?;
    }
    Ok(())
}
