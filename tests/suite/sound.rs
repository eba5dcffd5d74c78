//! The synthesised sounds.

use crate::support::*;

#[test]
fn a_sound_arrives_at_343_metres_a_second_from_its_side() {
    for kind in ["bang", "launch", "crackle"] {
        let folder = Folder::with(&format!(
            "emitter = {{ start = 0.25, position = [205.8, 0, -274.4] }}\nsound.kind = '{kind}'"
        ));
        folder.run("render s.toml --audio a.wav --time 0 --duration 2 --eye 0,0,0 --target 0,0,-300");
        let mut reader = hound::WavReader::open(folder.path("a.wav")).unwrap();
        let samples: Vec<f64> = reader.samples::<i16>().map(|sample| sample.unwrap().into()).collect();
        assert_eq!(samples.len(), 2 * 2 * 48_000);
        assert_near(samples.iter().position(|sample| sample.abs() > 30.0).unwrap() as f64 / 96_000.0, 1.25, 0.001);
        let energy = |ear: usize| samples.iter().skip(ear).step_by(2).map(|sample| sample * sample).sum::<f64>();
        // It is 0.6 to the right: (1 + 0.6) / (1 − 0.6), less what the limiter takes.
        assert_near(energy(1) / energy(0), 4.0, 0.6);
    }
}

#[test]
fn a_video_has_the_scenes_sound() {
    let folder = Folder::with("emitter.start = 0.5\nsound.kind = 'bang'");
    for name in ["a.mp4", "a.webm"] {
        folder.run(&format!("render s.toml -o {name} --time 0 --duration 1 --fps 10 --size 65x49"));
        let bytes = crate::export::decoded(&folder, name, "-f s16le -ac 1 -ar 48000");
        let onset = bytes.as_chunks().0.iter().position(|&sample| i16::from_le_bytes(sample).unsigned_abs() > 3000);
        assert_near(onset.unwrap() as f64 / 48_000.0, 0.5 + 10.0 / 343.0, 0.02);
    }
    assert_eq!(folder.names(), ["a.mp4", "a.webm", "s.toml", "square.png"]);
}

#[test]
fn an_automatic_duration_lets_the_sound_die_away() {
    let folder = Folder::with("emitter.life = 0.3\nsound.kind = 'bang'");
    folder.run("render s.toml --audio a.wav --duration auto");
    let mut reader = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let samples: Vec<u16> = reader.samples::<i16>().map(|sample| sample.unwrap().unsigned_abs()).collect();
    let loudest = |samples: &[u16]| samples.iter().copied().max().unwrap();
    assert!(loudest(&samples[samples.len() - 960..]) < loudest(&samples) / 200);
    folder.run("render s.toml -o f-%d.png --duration auto --fps 10 --size 8x8");
    assert!(folder.path("f-2.png").exists() && !folder.path("f-3.png").exists());
}
