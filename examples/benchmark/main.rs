//! Times gnist beside its peers and baselines, and prints Markdown: `./run benchmark [quick | TABLE | COUNT…]`.

mod baselines;
mod fills;
mod frames;
mod games;
mod levels;
mod measure;
mod peers;
mod scaling;
mod steps;
mod web;
mod workloads;

use anyhow::{Context, Result};
use workloads::MILLION;

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Quick,
    Full,
}

impl Effort {
    fn rounds(self) -> usize {
        if self == Self::Quick { 1 } else { 7 }
    }
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.first().filter(|_| words.len() == 1).map(String::as_str) {
        Some("fills") => return fills::print(Effort::Full),
        Some("levels") => return levels::print(Effort::Full),
        Some("games") => return games::print(Effort::Full),
        Some("web") => return web::print(Effort::Full),
        _ => {}
    }
    let effort = if words == ["quick"] { Effort::Quick } else { Effort::Full };
    let count = |word: &String| {
        let count = word.parse().ok().filter(|count| *count >= 1000);
        count.with_context(|| format!("{word:?} is not a count from 1000. Give counts, one of `quick`, `fills`, `levels`, `games` and `web`, or nothing"))
    };
    let counts: Vec<usize> = words.iter().filter(|_| effort == Effort::Full).map(count).collect::<Result<_>>()?;

    let report = measure::bench(workloads::SMOKE, "--frames 1")?;
    println!("OpenGL: {}. Threads: {}.", report["renderer"].as_str().unwrap_or("none"), report["threads"]);
    if !counts.is_empty() {
        scaling::print(&counts);
        return Ok(());
    }
    fills::print(effort)?;
    frames::print(effort);
    steps::print(effort);
    levels::print(effort)?;
    games::print(effort)?;
    if effort == Effort::Full {
        scaling::print(&[10_000, 100_000, MILLION, 10 * MILLION]);
        scaling::print_pools();
    }
    Ok(())
}
