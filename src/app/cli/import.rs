//! `import`.

use crate::app::export::{draft, has_extension};
use crate::app::{print_stderr, scene_file};
use crate::scene::assets::Assets;
use crate::scene::text;
use crate::{Scene, import};
use anyhow::{Result, ensure};
use std::io::Write;
use std::path::Path;

pub fn run(file: &Path, output: Option<&Path>, out: &mut impl Write) -> Result<()> {
    let mut assets = Assets::default();
    let Some(translation) = import::translate(&text::read(file)?, file, &mut assets).transpose()? else {
        let is_scene = Scene::open(file).is_ok();
        let what =
            if is_scene { "a scene already, and needs no import" } else { "no .pex, .plist or libGDX 2D .p effect" };
        anyhow::bail!("{}: is {what}", file.display());
    };
    draft::protect_inputs(assets.wanted.keys());
    let default = Path::new(file.file_name().unwrap_or_default()).with_extension("toml");
    ensure!(output.is_some() || !default.exists(), "{0} exists; to replace it, say -o {0}", default.display());
    let output = output.unwrap_or(&default);
    ensure!(
        has_extension(output, &["toml"]),
        "cannot write a scene to {}: name it .toml, so that a file of another kind is never overwritten",
        output.display()
    );
    translation.warnings.iter().for_each(|warning| print_stderr(format_args!("warning: {warning}")));
    for path in scene_file::write(output, translation.text.as_bytes(), &translation.pictures)? {
        writeln!(out, "{}", path.display())?;
    }
    Ok(())
}
