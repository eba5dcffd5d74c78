//! `gallery`: many scenes on one sheet.

use crate::Scene;
use crate::app::cli::{Flags, GalleryArgs};
use crate::app::context::Headless;
use crate::app::export::contact::ContactSheet;
use crate::app::export::progress::Progress;
use crate::app::export::{Size, draft, stills};
use anyhow::Result;
use std::path::PathBuf;

pub fn run(arguments: &GalleryArgs, flags: &Flags) -> Result<()> {
    let all = || Scene::builtin_names().map(PathBuf::from).collect();
    let scenes: Vec<PathBuf> = if arguments.scenes.is_empty() { all() } else { arguments.scenes.clone() };
    stills::check_target(&arguments.output)?;
    draft::catch_interrupts();

    let context = Headless::new()?;
    let players = scenes.iter().map(|scene| flags.player(scene)).collect::<Result<Vec<_>>>()?;
    let mut offscreen = flags.offscreen(&context, Size { width: 384, height: 216 })?;
    let count = scenes.len() as u32;
    let columns = if count <= 3 { count } else { f64::from(count).sqrt().round() as u32 };
    let mut sheet = ContactSheet::new(offscreen.size(), count, columns)?;
    let mut progress = Progress::new("scene", count.into());
    for ((mut player, name), done) in players.into_iter().zip(&scenes).zip(1..) {
        flags.apply_simulation(&mut player, &offscreen.renderer)?;
        flags.play_to_moment(&mut player)?;
        offscreen.draw(&player, &player.scene().camera)?;
        sheet.add(&offscreen.picture(), &name.file_name().unwrap_or_default().to_string_lossy())?;
        progress.reach(done)?;
    }
    stills::save(sheet.into_picture(), &arguments.output)
}
