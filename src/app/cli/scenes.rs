//! `list`, `show` and `check`.

use crate::Scene;
use crate::app::scene_file::SceneFile;
use crate::app::{print_stderr, setup};
use crate::scene::assets::Assets;
use anyhow::{Result, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};

pub fn list(out: &mut impl Write) -> Result<()> {
    for name in Scene::builtin_names() {
        writeln!(out, "{name:<11} {}", Scene::builtin(name)?.description)?;
    }
    Ok(())
}

pub fn show(scene: &Path, out: &mut impl Write) -> Result<()> {
    let file = SceneFile::named(scene, &mut Assets::default())?;
    if file.translation.is_some_and(|translation| !translation.pictures.is_empty()) {
        print_stderr("note: the pictures that this text names are not on the disk; `gnist import` writes them too");
    }
    Ok(out.write_all(file.text.as_bytes())?)
}

pub fn check(files: &[PathBuf], out: &mut impl Write) -> Result<()> {
    let mut failed = 0;
    for file in files {
        match setup::load(file) {
            // The verdict is the exit status, which a reader that leaves early must not change.
            Ok(_) => drop(writeln!(out, "{}: ok", file.display()).and_then(|()| out.flush())),
            Err(error) if files.len() == 1 => return Err(error.into()),
            Err(error) => {
                print_stderr(format_args!("error: {error}"));
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} scenes cannot be used", files.len());
    Ok(())
}
