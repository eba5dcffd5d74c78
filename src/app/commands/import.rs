//! `import`.

use crate::app::scene_file::{self, SceneFile};
use crate::app::tell;
use crate::scene::assets::Assets;
use anyhow::{Result, ensure};
use std::io::Write;
use std::path::Path;

pub fn run(file: &Path, output: Option<&Path>, out: &mut impl Write) -> Result<()> {
    let SceneFile { text, translation, .. } = SceneFile::open(file, &mut Assets::default())?;
    let Some(translation) = translation else {
        anyhow::bail!("{}: is no .pex, .plist or libGDX .p effect; a scene needs no import", file.display());
    };
    let default = Path::new(file.file_name().unwrap_or_default()).with_extension("toml");
    ensure!(output.is_some() || !default.exists(), "{0} exists; to replace it, say -o {0}", default.display());
    let output = output.unwrap_or(&default);
    translation.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    for path in scene_file::write(output, text.as_bytes(), &translation.pictures)? {
        writeln!(out, "{}", path.display())?;
    }
    Ok(())
}
