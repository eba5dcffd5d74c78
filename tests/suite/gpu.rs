//! `--sim gpu`, held to the CPU particle by particle.

use crate::support::*;

#[track_caller]
pub fn assert_agrees(system: &str, time: f64) {
    let folder = Folder::with(system);
    if folder.bows_out("--sim gpu") {
        return;
    }
    let (_, notes) = folder::finish(&mut folder.command("dump s.toml --time 0 --sim gpu"), 0);
    assert!(!notes.contains("on the CPU"), "{notes}");
    let [cpu, gpu] = ["cpu", "gpu"].map(|sim| folder.dump(&format!("s.toml --time {time} --sim {sim}")));
    assert!(!cpu.is_empty() && cpu.len() == gpu.len(), "{} on the CPU, {} on the GPU: {system}", cpu.len(), gpu.len());
    for (cpu, gpu) in cpu.iter().zip(&gpu) {
        assert!(cpu.iter().zip(gpu).all(|(a, b)| (a - b).abs() <= 1e-3), "{system}\n{cpu:?}\n{gpu:?}");
    }
}

#[test]
fn a_noisy_fountain_agrees_after_its_slots_have_been_used_many_times() {
    assert_agrees(
        "emitter = { rate = 9000, life = 0.5, life_noise = 0.3, angle_noise = 28, speed = 6, speed_noise = 1, velocity_noise = 1 }
        forces = { gravity = [0, -4, 0], drag = 0.1, wind = [1, 0, 0] }",
        4.0,
    );
}

/// `dump` works out colour and size on the CPU wherever the particles are, so only a picture shows `look.glsl`.
#[test]
fn every_key_of_the_look_draws_as_on_the_cpu() {
    let draw = |look: &str, sim: &str| {
        let folder = Folder::with(&format!(
            "name = 'plain'\nemitter.release = 0\nlook = {{ texture = 'arrow', size = 0.4 }}
            [[system]]\nlike = 'plain'\nlook = {{ {look} }}
            emitter = {{ rate = 30, life = 1.5, life_noise = 0.3, spread = 180, speed = 2.5, tint = '#ffc0e0' }}"
        ));
        folder.render(&format!("s.toml --size 320x240 --sim {sim}"))
    };
    if Folder::new().bows_out("--sim gpu") {
        return;
    }
    let plain = draw("", "cpu");
    for look in [
        "color = [{ at = 0.1, value = '#ffff00' }, { at = 0.4, value = '#00ffff' }, { at = 0.9, value = '#ff000080' }]",
        "color = '#808080', color_noise = [0.5, 0.3, 0.1]",
        "palette = ['#ff0000', '#00ff00', '#0000ff80']",
        "fade = 1",
        "size = [0.1, 0.7, 0.3]",
        "size_noise = 0.8",
        "rotation = 40, rotation_noise = 70",
        "spin = 90, spin_noise = 200",
        "stretch = 0.3",
        "texture = 'puffs', flipbook = { columns = 4, rows = 4 }",
        "texture = 'puffs', flipbook = { columns = 4, rows = 4, frames = 13, fps = 7, random_start = true }",
    ] {
        let on_cpu = draw(look, "cpu");
        assert!(psnr(&on_cpu, &plain) < 30.0, "{look} changes the picture");
        assert!(psnr(&draw(look, "gpu"), &on_cpu) > 50.0, "{look}");
    }
}

#[test]
fn every_shape_agrees() {
    let solids = ["box", "sphere", "disc", "cone", "cylinder"].map(|kind| format!("kind = '{kind}', surface = true"));
    let plain = ["point", "line", "box", "sphere", "disc", "ring", "cone", "cylinder", "outline"]
        .map(|kind| format!("kind = '{kind}'"));
    for shape in solids.into_iter().chain(plain).chain(["kind = 'mask', picture = 'smiley'".into()]) {
        let system = |launch: &str, even: bool| {
            format!(
                "emitter = {{ release = 200, interval = 0.3, speed = 1, spread = 20, swirl = 1, twist_speed = 50,
                launch = '{launch}', shape = {{ {shape}, even = {even}, scale = [1, 2, 0.5], rotation = [10, 20, 30] }} }}"
            )
        };
        assert_agrees(&[system("outward", false), system("burst", true)].join("\n[[system]]\n"), 0.7);
    }
}

#[test]
fn every_force_agrees() {
    assert_agrees(
        "emitter = { rate = 2000, shape.kind = 'sphere', speed = 1 }
        forces = { drag = 0.5, max_speed = 2, turbulence = { strength = 3, octaves = 3 },
            vortex = [{ strength = 3, pull = 1, lift = 1 }], attractor = [{ position = [1, 1, 0], radius = 0.5 }] }",
        0.5,
    );
}

#[test]
fn every_collider_agrees() {
    for response in ["bounce", "stick", "die"] {
        for collider in
            ["friction = 0.3", "kind = 'sphere', radius = 0.7", "kind = 'sphere', radius = 1.5, inside = true"]
        {
            let emitter = "emitter = { position = [0.1, 1, 0], rate = 500, angles = [0, 0], spread = 25, speed = 5 }";
            assert_agrees(
                &format!(
                    "{emitter}\nforces.gravity = [0, -5, 0]\ncollider = [{{ {collider}, response = '{response}' }}]"
                ),
                0.6,
            );
        }
    }
}

#[test]
fn owners_changes_prewarm_and_a_full_pool_agree() {
    assert_agrees(
        "prewarm = 0.5\nemitter = { rate = 700, owner = 'o', position = [1, 0, 0], speed = 1, inherit_velocity = 0.5 }
        change = [{ at = 0.4, ramp = 0.5, emitter.rate = 2000, forces.gravity = [0, -3, 0] }]
        [[system]]\ncapacity = 300\nemitter = { release = 170, interval = 0.11, life = 0.4, life_noise = 0.2 }
        [[object]]\nname = 'o'\nvelocity = [3, 0, 0]\nspin = [0, 90, 40]",
        1.3,
    );
}

#[test]
fn a_pool_larger_than_one_storage_block_holds_every_particle() {
    let folder = Folder::with("capacity = 3500000\nemitter = { release = 1800000, interval = 0.02, speed = 1 }");
    if !folder.bows_out("--sim gpu") {
        assert_eq!(folder.json("bench s.toml --sim gpu --no-draw --time 0.03 --frames 1")["alive"], 3_500_000);
    }
}

#[test]
fn a_system_that_stays_on_the_cpu_is_named_with_the_reason() {
    let folder = Folder::new();
    if !folder.bows_out("--sim gpu") {
        let (rows, notes) = folder::finish(&mut folder.command("dump shadow --time 0.1 --sim gpu"), 0);
        assert_mentions(&notes, &["\"shadow\" runs on the CPU", "order"]);
        assert_eq!(rows, folder.run("dump shadow --time 0.1"));
        assert_mentions(&folder.fail("dump rain --time 0.1 --sim gpu", 0), &["\"drops\"", "\"splashes\"", "child"]);
    }
}
