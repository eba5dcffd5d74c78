//! Times the fountain beside its peers and baselines, and prints Markdown: `./run benchmark [COUNT…]`.

mod baselines;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Command;

/// By now the slots are well shuffled.
const SHUFFLED: &str = "--time 20";
/// By now the fountain is full. It serves where playing on would take minutes.
const FULL: &str = "--time 4";
const MILLION: usize = 1_000_000;
/// Steps are quick and noisy, so they are measured this many times, in turn with their baselines.
const ROUNDS: usize = 3;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

fn bench(scene: &str, flags: &str) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("fountain.toml");
    std::fs::write(&file, scene)?;
    let gnist = std::env::current_exe()?.ancestors().nth(2).context("no build folder")?.join("gnist");
    let mut command = Command::new(gnist);
    command.arg("bench").arg(file).arg("--json").args(flags.split_whitespace());
    Ok(serde_json::from_str(&output(&mut command)?)?)
}

/// Not a number if it cannot be measured here.
fn measure(scene: &str, flags: &str, figure: &str) -> f64 {
    let report = bench(scene, flags).inspect_err(|error| eprintln!("gnist bench {flags}: {error}"));
    report.ok().and_then(|report| report[figure].as_f64()).unwrap_or(f64::NAN)
}

fn fountain(count: usize, capacity: usize) -> String {
    let scene = include_str!("../../src/scene/builtin/fountain.toml");
    scene.replace("120_000", &capacity.to_string()).replace("40_000", &(count * 2 / 5).to_string())
}

/// The cost of its update, and of its whole frame.
fn love(count: usize) -> Result<[f64; 2]> {
    let has_display = !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some();
    let words: &[&str] = if has_display { &["love"] } else { &["xvfb-run", "-a", "love"] };
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/benchmark/love");
    let text = output(Command::new(words[0]).args(&words[1..]).arg(game).arg(count.to_string()))?;
    let (update, frame) = text.lines().last().and_then(|line| line.split_once(' ')).context("it printed no figures")?;
    Ok([update.parse()?, frame.parse()?])
}

/// Nanoseconds for each live particle.
struct Costs {
    count: usize,
    step: f64,
    one_thread: f64,
    /// Under a ramp, so that no block can coast.
    moving_all: f64,
    floor: f64,
    dense: f64,
    love_update: f64,
    gpu_step: f64,
    sprites: f64,
    quads: f64,
    splats: f64,
    gpu_splats: f64,
    fixed_sprites: f64,
    fixed_quads: f64,
    love_frame: f64,
}

fn costs(count: usize) -> Costs {
    eprintln!("measuring {count} particles");
    let scene = fountain(count, count + count / 5);
    let is_huge = count > MILLION;
    let frames = (5 * MILLION / count).clamp(3, 31);
    let step = |flags: &str| measure(&scene, &format!("--no-draw {flags}"), "step_ns_per_particle");
    let frame = |flags: &str| measure(&scene, &format!("--frames {frames} {flags}"), "frame_ns_per_particle");
    let on_cpu = |flags: &str| frame(&format!("{flags} {}", if is_huge { FULL } else { SHUFFLED }));
    // On a software driver, these would each take five minutes at ten million.
    let unless_huge = |measure: &dyn Fn() -> f64| if is_huge { f64::NAN } else { measure() };
    let ramped = scene.clone() + "\n[[system.change]]\nat = 20\nramp = 60\nforces.gravity = [0, -4.1, 0]\n";
    let moving_all = || measure(&ramped, &format!("--no-draw --threads 1 {SHUFFLED}"), "step_ns_per_particle");
    let round = |_| [step(SHUFFLED), step(&format!("--threads 1 {SHUFFLED}")), moving_all(), baselines::rewrite(count)];
    let rounds: Vec<_> = (0..if is_huge { 1 } else { ROUNDS }).map(round).collect();
    let [all_threads, one_thread, moving_all, floor] =
        [0, 1, 2, 3].map(|which| median(rounds.iter().map(|round| round[which]).collect()));
    let [love_update, love_frame] =
        love(count).inspect_err(|error| eprintln!("LÖVE: {error}")).unwrap_or([f64::NAN; 2]);
    Costs {
        count,
        step: all_threads,
        one_thread,
        moving_all,
        floor,
        dense: baselines::dense_loop(count),
        love_update,
        gpu_step: unless_huge(&|| step(&format!("--sim gpu --frames {frames} {FULL}"))),
        sprites: on_cpu("--mode sprite"),
        quads: on_cpu("--mode quad"),
        splats: on_cpu("--mode splat"),
        gpu_splats: unless_huge(&|| frame(&format!("--mode splat --sim gpu {FULL}"))),
        fixed_sprites: on_cpu("--mode sprite --pipeline fixed"),
        fixed_quads: unless_huge(&|| on_cpu("--mode quad --pipeline fixed")),
        love_frame,
    }
}

fn figure(value: f64) -> String {
    if value.is_nan() { "not measured".into() } else { format!("{value:.*}", if value < 10.0 { 2 } else { 0 }) }
}

fn print_costs(columns: &[Costs]) {
    let row = |name: &str, cell: &dyn Fn(&Costs) -> String| {
        println!("| {name} | {} |", columns.iter().map(cell).collect::<Vec<_>>().join(" | "));
    };
    let costs = |name: &str, cost: fn(&Costs) -> f64| row(name, &|costs| figure(cost(costs)));
    row("ns for each live particle", &|costs| costs.count.to_string());
    row("---", &|_| "--:".into());
    costs("**Step:** gnist", |costs| costs.step);
    costs("gnist, one thread", |costs| costs.one_thread);
    costs("gnist, one thread, under a ramp that rewrites every particle", |costs| costs.moving_all);
    costs("gnist, `--sim gpu`", |costs| costs.gpu_step);
    costs("rewriting 32 bytes, one thread", |costs| costs.floor);
    costs("a dense array with no lists, one thread", |costs| costs.dense);
    costs("LÖVE's update", |costs| costs.love_update);
    costs("**Whole frame:** gnist, splats", |costs| costs.splats);
    costs("gnist, splats and `--sim gpu`", |costs| costs.gpu_splats);
    costs("gnist, sprites", |costs| costs.sprites);
    costs("gnist, quads", |costs| costs.quads);
    costs("fixed pipeline, sprites (tutorial B)", |costs| costs.fixed_sprites);
    costs("fixed pipeline, quads (tutorial A)", |costs| costs.fixed_quads);
    costs("LÖVE's update and draw", |costs| costs.love_frame);
}

/// How much longer a step of 1000 particles takes in `scene` than in a pool that just holds them.
fn against_a_snug_pool(scene: &str) -> f64 {
    let step = |scene: &str| measure(scene, &format!("--no-draw --frames 2000 {SHUFFLED}"), "step_ms");
    median((0..ROUNDS).map(|_| step(scene) / step(&fountain(1000, 1200))).collect())
}

fn print_ratios(million: &Costs, ten_million: Option<&Costs>) -> Result<()> {
    let report = bench(&fountain(MILLION, 1_200_000), &format!("--frames 1 {SHUFFLED}"))?;
    let number = |name: &str| report[name].as_f64().unwrap_or(f64::NAN);
    let drained = fountain(12 * MILLION, 10 * MILLION) + "\n[[system.change]]\nat = 3\nemitter.rate = 400\n";
    println!("\n| At a million alive | Measured | Aim |\n|---|--:|--:|");
    for (name, value, aim) in [
        ("Step: times as fast as LÖVE's update", million.love_update / million.step, "≥ 60"),
        ("Step on one thread: times as long as rewriting 32 bytes", million.one_thread / million.floor, "≤ 2.2"),
        ("The same, under a ramp that rewrites every particle", million.moving_all / million.floor, "≤ 2.2"),
        ("Frame with sprites: times as fast as LÖVE's", million.love_frame / million.sprites, "≥ 2"),
        ("Frame with splats: times as fast as LÖVE's", million.love_frame / million.splats, "≥ 10"),
        (
            "Step for each particle: times as long at 10 million",
            ten_million.map_or(f64::NAN, |ten| ten.step / million.step),
            "≤ 1.5",
        ),
        ("Bytes of the pool for each live particle", number("pool_bytes") / number("alive"), "≤ 64"),
        (
            "1000 alive: times as long in a capacity of 10 million as of 1200",
            against_a_snug_pool(&fountain(1000, 10 * MILLION)),
            "≤ 2",
        ),
        ("The same, after that pool was full and has drained", against_a_snug_pool(&drained), "≤ 2"),
    ] {
        println!("| {name} | {} | {aim} |", figure(value));
    }
    println!("\nOpenGL: {}. Threads: {}.", report["renderer"].as_str().unwrap_or("none"), report["threads"]);
    Ok(())
}

fn main() -> Result<()> {
    let count =
        |word: String| word.parse().ok().filter(|count| *count >= 1000).context("a count is a number from 1000");
    let mut counts: Vec<usize> = std::env::args().skip(1).map(count).collect::<Result<_>>()?;
    if counts.is_empty() {
        counts = vec![10_000, 100_000, MILLION, 10 * MILLION];
    }
    let columns: Vec<Costs> = counts.into_iter().map(costs).collect();
    print_costs(&columns);
    let at = |count: usize| columns.iter().find(|costs| costs.count == count);
    at(MILLION).map_or(Ok(()), |million| print_ratios(million, at(10 * MILLION)))
}
