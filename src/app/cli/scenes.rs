//! The commands that turn a scene into text: `list`, `show`, `check`, `upgrade`, `import` and `dump`.

use crate::app::export::{has_extension, temp_file};
use crate::app::print_stderr;
use crate::app::scene_file::{self, SceneFile};
use crate::app::setup::{self, Flags, HeadlessPlayer};
use crate::scene::assets::Assets;
use crate::scene::{FORMAT, migration, read, text};
use crate::{Color, Particle, Scene, import, limits};
use anyhow::{Result, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};

pub fn list(out: &mut impl Write) -> Result<()> {
    for name in Scene::builtin_names() {
        writeln!(out, "{name:<14} {}", Scene::builtin(name)?.description)?;
    }
    Ok(())
}

pub fn show(scene: &Path, flags: &Flags, out: &mut impl Write) -> Result<()> {
    if !flags.assignments.is_empty() {
        return Ok(out.write_all(setup::load(scene, flags)?.to_toml()?.as_bytes())?);
    }
    let file = SceneFile::named(scene, &mut Assets::default())?;
    if file.translation.is_some_and(|translation| !translation.pictures.is_empty()) {
        print_stderr("note: the pictures that this text names are not on the disk; `gnist import` writes them too");
    }
    Ok(out.write_all(file.text.as_bytes())?)
}

pub fn check(files: &[PathBuf], flags: &Flags, out: &mut impl Write) -> Result<()> {
    each_file(files, "cannot be used", out, |file| Ok(setup::load(file, flags).map(|_| "ok".into())?))
}

pub fn upgrade(files: &[PathBuf], out: &mut impl Write) -> Result<()> {
    each_file(files, "were left as they were", out, |path| {
        let mut assets = Assets::default();
        let file = SceneFile::open(path, &mut assets)?;
        ensure!(
            file.translation.is_none(),
            "{}: is another tool's effect; `gnist import` makes a scene of it",
            path.display()
        );
        read::read(&file.text, path, &mut assets)?;
        let text = migration::upgraded(&file.text);
        if text == file.text {
            return Ok(format!("is in format {FORMAT} already"));
        }
        let bytes = file.line_ends.encode(&text);
        ensure!(
            bytes.len() as u64 <= limits::SCENE_BYTES,
            "{}: would grow past the limit of a scene file",
            path.display()
        );
        scene_file::write(path, &bytes, &[])?;
        Ok(format!("upgraded to format {FORMAT}"))
    })
}

/// Prints what `work` says of each file. One that fails does not stop the others.
fn each_file(
    files: &[PathBuf],
    failure: &str,
    out: &mut impl Write,
    work: impl Fn(&Path) -> Result<String>,
) -> Result<()> {
    let mut failed = 0;
    for file in files {
        match work(file) {
            // The verdict is the exit status, which a reader that leaves early must not change.
            Ok(verdict) => drop(writeln!(out, "{}: {verdict}", file.display()).and_then(|()| out.flush())),
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => {
                print_stderr(format_args!("error: {error:#}"));
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} scenes {failure}", files.len());
    Ok(())
}

pub fn import(file: &Path, output: Option<&Path>, out: &mut impl Write) -> Result<()> {
    let mut assets = Assets::default();
    let Some(translation) = import::translate(&text::read(file)?, file, &mut assets).transpose()? else {
        let is_scene = Scene::open(file).is_ok();
        let what =
            if is_scene { "a scene already, and needs no import" } else { "no .pex, .plist or libGDX 2D .p effect" };
        anyhow::bail!("{}: is {what}", file.display());
    };
    temp_file::protect_inputs(assets.wanted.keys());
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

pub fn dump(scene: &Path, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let mut headless = HeadlessPlayer::new(scene, flags, false)?;
    flags.play_to_moment(&mut headless.player)?;
    headless.report_full_pools();
    writeln!(out, "system,id,age,life,x,y,z,vx,vy,vz,size,r,g,b,a")?;
    for (index, system) in headless.player.scene().systems.iter().enumerate() {
        let name = as_text(&system.name);
        for Particle { id, age, life, position, velocity, size, color, .. } in headless.player.particles(index) {
            let [x, y, z] = position;
            let [vx, vy, vz] = velocity;
            let Color { r, g, b, a } = color;
            writeln!(out, "{name},{id},{age},{life},{x},{y},{z},{vx},{vy},{vz},{size},{r},{g},{b},{a}")?;
        }
    }
    Ok(())
}

/// A field that stays one piece of text. An apostrophe keeps a spreadsheet from taking it for a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    let text = if is_formula { format!("'{name}") } else { name.to_owned() };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
