//! MP4, WebM and QuickTime, through the user's ffmpeg.
//!
//! ffmpeg runs inside a temporary folder and is given only names of ours, so it can never take a user's file name for
//! an option, a protocol or a pattern.

use super::{FrameSink, FrameTiming};
use crate::app::export::offscreen::{Backdrop, Size};
use crate::app::export::temp_file::folder_of;
use anyhow::{Context, Result, anyhow, bail};
use image::DynamicImage;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const SILENT: &str = ".silent";
const WITH_SOUND: &str = ".with-sound";

#[derive(Clone, Copy, Debug)]
pub enum Container {
    Mp4,
    WebM,
    /// ProRes 4444, for editing and compositing.
    Mov,
}

impl Container {
    fn options(self) -> &'static str {
        match self {
            Self::Mp4 => "-movflags +faststart -f mp4",
            Self::WebM => "-f webm",
            Self::Mov => "-movflags +write_colr -f mov",
        }
    }

    fn picture_codec(self, size: Size, timing: FrameTiming, backdrop: Backdrop) -> Result<String> {
        let alpha = if backdrop.is_transparent() { "a" } else { "" };
        Ok(match self {
            Self::Mp4 => format!("{} -pix_fmt yuv420p", h264_encoder(size, timing)?),
            Self::WebM => format!("-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -pix_fmt yuv{alpha}420p"),
            Self::Mov => format!("-c:v prores_ks -profile:v 4444 -pix_fmt yuv{alpha}444p10le"),
        })
    }

    /// Players want even sides where colour has half the resolution.
    fn sides(self) -> &'static str {
        match self {
            Self::Mp4 | Self::WebM => "ceil(iw/2)*2:ceil(ih/2)*2",
            Self::Mov => "iw:ih",
        }
    }

    fn sound_codec(self) -> &'static str {
        match self {
            Self::Mp4 => "aac",
            Self::WebM => "libopus",
            Self::Mov => "pcm_s16le",
        }
    }
}

/// The options for the best H.264 encoder that this ffmpeg has. Those of graphics cards are left out, since ffmpeg lists
/// them on machines that lack the card.
fn h264_encoder(size: Size, timing: FrameTiming) -> Result<String> {
    let listing = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output();
    let listing = listing.map_err(cannot_start)?.stdout;
    let has = |name: &&str| String::from_utf8_lossy(&listing).split_whitespace().any(|word| word == *name);
    let bits_per_second = (0.3 * f64::from(size.width) * f64::from(size.height) / timing.step).clamp(5e5, 1e8) as u64;
    match ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"].into_iter().find(has) {
        Some("libx264") => Ok("-c:v libx264 -crf 17".into()),
        Some(other) => Ok(format!("-c:v {other} -b:v {bits_per_second}")),
        None => bail!("this ffmpeg has no H.264 encoder: install one that has libx264, or write a .webm or a .mov"),
    }
}

fn cannot_start(error: io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::NotFound => anyhow!(
            "video needs the program ffmpeg, which is not on the PATH; install it, or write a .gif, an .apng or \
             numbered PNGs"
        ),
        _ => anyhow!(error).context("cannot start ffmpeg"),
    }
}

/// A running ffmpeg, which does not outlive its handle.
struct Ffmpeg {
    process: Child,
    stderr_reader: Option<JoinHandle<io::Result<String>>>,
}

impl Ffmpeg {
    fn start(folder: &Path, arguments: &str, input: Stdio) -> Result<Self> {
        let mut command = Command::new("ffmpeg");
        command.args(["-loglevel", "error"]).args(arguments.split_whitespace()).current_dir(folder);
        let mut process =
            command.stdin(input).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(cannot_start)?;
        let stderr_reader = process.stderr.take().map(|pipe| std::thread::spawn(|| io::read_to_string(pipe)));
        Ok(Self { process, stderr_reader })
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.process.wait().context("cannot wait for ffmpeg")?;
        let said = self.stderr_reader.take().and_then(|reader| reader.join().ok()?.ok()).unwrap_or_default();
        // Some versions report a full disk, and still exit with 0.
        if !status.success() || said.contains("Error ") {
            bail!("ffmpeg failed ({status}): {}", said.trim());
        }
        Ok(())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Video {
    ffmpeg: Ffmpeg,
    path: PathBuf,
    container: Container,
}

impl Video {
    pub fn new(
        path: PathBuf,
        container: Container,
        size: Size,
        timing: FrameTiming,
        backdrop: Backdrop,
    ) -> Result<Self> {
        // Players take untagged colours for whatever suits the size. Some versions of ffmpeg take the tags from the
        // filters, and others from the options.
        let arguments = format!(
            "-f rawvideo -pix_fmt rgba -video_size {size} -framerate {} -i pipe:0 \
             -vf scale={}:out_color_matrix=bt709,setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709 \
             -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv {} {} {SILENT}",
            1.0 / timing.step,
            container.sides(),
            container.picture_codec(size, timing, backdrop)?,
            container.options(),
        );
        Ok(Self { ffmpeg: Ffmpeg::start(folder_of(&path), &arguments, Stdio::piped())?, path, container })
    }
}

impl FrameSink for Video {
    fn push(&mut self, frame: DynamicImage) -> Result<()> {
        if self.ffmpeg.process.stdin.as_mut().is_none_or(|pipe| pipe.write_all(frame.as_bytes()).is_err()) {
            self.ffmpeg.wait()?;
            bail!("ffmpeg stopped before the last frame");
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, sound: Option<&Path>) -> Result<()> {
        self.ffmpeg.wait()?;
        let folder = folder_of(&self.path);
        let mut whole = folder.join(SILENT);
        if let Some(sound) = sound {
            let codec = self.container.sound_codec();
            let options = self.container.options();
            let arguments = format!("-i {SILENT} -f wav -i pipe:0 -c:v copy -c:a {codec} {options} {WITH_SOUND}");
            Ffmpeg::start(folder, &arguments, File::open(sound)?.into())?.wait()?;
            fs::remove_file(std::mem::replace(&mut whole, folder.join(WITH_SOUND)))?;
        }
        Ok(fs::rename(whole, &self.path)?)
    }
}
