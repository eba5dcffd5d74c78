//! The manual's guide, followed to the letter, and its links.

use crate::support::*;
use std::path::Path;

#[test]
fn the_guide_ends_in_a_flipbook_that_plays_and_loops() {
    let (guide, folder) = (include_str!("../../docs/export.md"), Folder::new());
    let blocks = guide.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    // A block with comments repeats what the editor has saved.
    for (language, code) in blocks.filter(|(_, code)| !code.contains(" # ")) {
        match (language, code.trim().trim_start_matches("gnist ")) {
            ("toml", scene) => folder.write("torches.toml", scene),
            (_, line) => match line.split_once(" > ") {
                Some((arguments, file)) => folder.write(file, folder.run(arguments)),
                None => drop(folder.run(line)),
            },
        }
    }
    assert_eq!(folder.picture("sheet.png").dimensions(), (1024, 1024));
    assert!(light(&folder.picture("torches.gif")) > 0.0);
    let at = |time: f64| folder.render(&format!("torches.toml --size 240x135 --time {time}"));
    assert!(at(0.01) == at(2.01) && at(0.01) != at(1.01));
}

#[test]
fn every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|page| page.is_file()).chain([root.join("README.md")]) {
        for rest in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let file = rest.split([')', '#']).next().unwrap();
            assert!(page.parent().unwrap().join(file).exists(), "{} links to {file}", page.display());
        }
    }
}
