//! `compare` and `gallery`, and through them every built-in scene.

use crate::support::*;

#[test]
fn smoke_is_the_same_as_sprites_as_quads_and_in_the_tutorials_own_calls() {
    let report = Folder::new().json("compare smoke");
    let least: &[f64] = if is_held_to_3_3() { &[70.0] } else { &[70.0, 80.0, 50.0] };
    for (index, least) in least.iter().enumerate() {
        let pair = &report["pairs"][index];
        assert!(pair["all"]["psnr"].as_f64().unwrap() >= *least, "{pair}");
    }
}

#[test]
fn compare_measures_what_render_draws_and_names_the_cause() {
    let folder = Folder::new();
    let report = folder.json("compare smoke --size 320x240 --target 2,0,0");
    if folder.bows_out("--pipeline fixed") {
        return assert_mentions(&report["absent"].to_string(), &["compatibility context"]);
    }
    let [fixed, shader] =
        ["fixed", "shader"].map(|it| folder.render(&format!("smoke --size 320x240 --target 2,0,0 --pipeline {it}")));
    let pair = &report["pairs"][2];
    assert_near(pair["all"]["psnr"].as_f64().unwrap(), psnr(&fixed, &shader), 1e-6);
    assert_near(pair["all"]["light_ratio"].as_f64().unwrap(), light(&fixed) / light(&shader), 1e-6);
    assert_mentions(&pair["causes"].to_string(), &["attenuates by depth"]);
}

#[test]
fn a_path_that_drew_nothing_gets_no_verdict() {
    let folder = Folder::new();
    for flags in folder.ways(&["--sim cpu --mode splat", "--sim gpu"]) {
        let report = folder.json(&format!("compare smoke --size 640x480 {flags}"));
        let splats = report["pairs"].as_array().unwrap().last().unwrap();
        assert!(splats["all"].is_null() && splats["wide"].is_null(), "{splats}");
        assert_eq!(splats["no_verdict"], "shader splat drew no splats");
    }
    let text = Folder::with("look.stretch = 0.1\nemitter = { life = 9, speed = 1 }").run("compare s.toml --size 64x64");
    assert_mentions(&text, &["no verdict: shader sprite drew no sprites"]);
}

#[test]
fn a_cause_is_named_only_if_a_particle_meets_it() {
    // The camera sees 10 units to each side, and a unit is 16 pixels.
    let cases = [
        ("position = [0, 0, 0]", "point_size = 90", None),
        ("position = [9.9, 0, 0]", "size = 1", None),
        ("position = [40, 0, 0]", "size = 0.01", None),
        ("position = [7, 0, 0]", "point_size = 90", Some("by depth")),
        ("position = [10.3, 0, 0]", "size = 1", Some("vanishes")),
        ("position = [0.03, 0.03, 0]", "size = 0.01", Some("narrower than a pixel")),
        ("position = [0, 0, 0]", "size = 9", Some("stop growing")),
    ];
    for (emitter, look, cause) in cases.into_iter().filter(|_| !is_held_to_3_3()) {
        let folder =
            Folder::with(&format!("emitter = {{ life = 9, {emitter} }}\nlook = {{ texture = 'square.png', {look} }}"));
        let report = folder.json("compare s.toml --size 320x320 --fov 90");
        let causes = report["pairs"][2]["causes"].as_array().unwrap();
        assert_eq!(causes.len(), usize::from(cause.is_some()), "{emitter}, {look}: {causes:?}");
        causes.iter().for_each(|found| assert_mentions(found.as_str().unwrap(), cause.as_slice()));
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

/// `./run test` leaves these to `./run test all`.
mod sweeps {
    use super::*;
    use gnist::Scene;

    fn hold_every_scene(flags: impl Fn(&Scene) -> String) {
        let folder = Folder::new();
        for name in Scene::builtin_names() {
            let report = folder.json(&format!("compare {name} {}", flags(&Scene::builtin(name).unwrap())));
            let pairs = report["pairs"].as_array().unwrap();
            assert_eq!(pairs.len(), if is_held_to_3_3() { 2 } else { 4 });
            for (pair, (second, least)) in
                pairs.iter().zip([("shader quad", 45.0), ("fixed quad", 50.0)]).take(pairs.len() / 2)
            {
                assert_eq!(pair["second"], second);
                // No point can show a nearest filter, a streak or a mesh, which is all that these have.
                if ["pickup", "campfire", "shield", "splash", "rain-on-stairs"].contains(&name)
                    && second == "shader quad"
                {
                    assert_eq!(pair["no_verdict"], "shader sprite drew no sprites");
                    continue;
                }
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
        if !folder.bows_out("--pipeline fixed") {
            assert!(pairs[1]["wide"]["psnr"].as_f64().unwrap() >= 50.0, "{pairs}");
        }
    }
}
