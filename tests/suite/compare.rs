//! `compare` and `gallery`, and through them every built-in scene.

use crate::support::*;
use gnist::Scene;

fn hold_every_scene(flags: impl Fn(&Scene) -> String) {
    let folder = Folder::new();
    for name in Scene::builtin_names() {
        let report = folder.json(&format!("compare {name} {}", flags(&Scene::builtin(name).unwrap())));
        let pairs = report["pairs"].as_array().unwrap();
        assert_eq!(pairs.len(), if is_held_to_3_3() { 1 } else { 4 });
        for (pair, (second, least)) in pairs.iter().zip([("shader quad", 45.0), ("fixed quad", 50.0)]) {
            assert_eq!(pair["second"], second);
            // Only the fountain is all under 2 pixels, and has a test of its own.
            let psnr = pair[if name == "fountain" && least < 50.0 { "all" } else { "wide" }]["psnr"].as_f64();
            assert!(psnr.map_or(name == "fountain", |psnr| psnr >= least), "{name}: {pair}");
        }
    }
}

#[test]
fn every_scene_is_the_same_as_sprites_as_quads_and_as_the_tutorials_quads() {
    hold_every_scene(|_| "--size 960x720".into());
}

#[test]
fn and_so_it_is_from_an_oblique_camera() {
    hold_every_scene(|scene| {
        let (target, distance) =
            (vector(scene.camera.target), (vector(scene.camera.eye) - vector(scene.camera.target)).norm());
        let eye = target + vector([-0.6, 0.48, 0.64]) * distance;
        format!("--size 720x720 --eye {},{},{}", eye.x, eye.y, eye.z)
    });
}

#[test]
fn the_fountain_is_the_same_in_every_way() {
    let folder = Folder::new();
    let pairs = &folder.json("compare fountain --size 1280x800")["pairs"];
    assert!(pairs[0]["wide"]["psnr"].as_f64().unwrap() >= 45.0, "{pairs}");
    if !folder.bows_out("--mode splat") {
        assert!(pairs[1]["wide"]["psnr"].as_f64().unwrap() >= 50.0, "{pairs}");
        let sprites = folder.render("fountain");
        for splats in ["cpu", "gpu"].map(|sim| folder.render(&format!("fountain --mode splat --sim {sim}"))) {
            assert!(psnr(&splats, &sprites) >= 35.0);
            assert_near(light(&splats) / light(&sprites), 1.0, 0.03);
        }
    }
}

#[test]
fn compare_measures_what_render_draws_and_names_the_cause() {
    let folder = Folder::new();
    let report = folder.json("compare smoke --size 320x240 --target 2,0,0");
    if folder.bows_out("--pipeline fixed") {
        return assert_mentions(&report["absent"].to_string(), &["compatibility context", "OpenGL 4.3"]);
    }
    let [fixed, shader] =
        ["fixed", "shader"].map(|it| folder.render(&format!("smoke --size 320x240 --target 2,0,0 --pipeline {it}")));
    let pair = &report["pairs"][2];
    assert_near(pair["all"]["psnr"].as_f64().unwrap(), psnr(&fixed, &shader), 1e-6);
    assert_near(pair["all"]["light_ratio"].as_f64().unwrap(), light(&fixed) / light(&shader), 1e-6);
    if report["renderer"].to_string().contains("llvmpipe") {
        assert_mentions(&pair["causes"].to_string(), &["Mesa", "depth"]);
    }
}

#[test]
fn the_sheet_has_the_reference_beside_ours() {
    let folder = Folder::new();
    image::RgbImage::from_pixel(160, 120, image::Rgb([9, 99, 199])).save(folder.path("theirs.bmp")).unwrap();
    assert_mentions(
        &folder.run("compare smoke -o sheet.png --reference theirs.bmp"),
        &["160x120", "shader sprite / shader quad", "PSNR"],
    );
    let sheet = folder.picture("sheet.png");
    assert_eq!(sheet[(80, 60)].0, [9, 99, 199, 255]);
    assert_eq!(image::imageops::crop_imm(&sheet, 4, 144, 160, 120).to_image(), folder.render("smoke --size 160x120"));
}

#[test]
fn the_gallery_shows_each_scene_above_its_name() {
    let folder = Folder::new();
    folder.run("gallery -o g.png --size 200x100 smoke rose");
    let sheet = folder.picture("g.png");
    let part = |x, y, height| image::imageops::crop_imm(&sheet, x, y, 200, height).to_image();
    assert_eq!(part(208, 4, 100), folder.render("rose --size 200x100"));
    assert_ne!(part(4, 104, 20), part(208, 104, 20));
}
