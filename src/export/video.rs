//! MP4 and WebM, through the user's ffmpeg.
//!
//! ffmpeg runs inside the draft's folder and is given only names of ours, so it can never take a user's file name for
//! an option, a protocol or a pattern.

use super::{Backdrop, Draft, Sink, Size, Timing};
use anyhow::{Context, Result, anyhow, bail};
use image::RgbaImage;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const SILENT: &str = ".silent";
const WITH_SOUND: &str = ".with-sound";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Container {
    Mp4,
    WebM,
}

impl Container {
    fn options(self) -> &'static str {
        match self {
            Self::Mp4 => "-movflags +faststart -f mp4",
            Self::WebM => "-f webm",
        }
    }

    fn picture_codec(self, backdrop: Backdrop) -> &'static str {
        match (self, backdrop) {
            (Self::Mp4, _) => "-c:v libx264 -crf 17 -pix_fmt yuv420p",
            (Self::WebM, Backdrop::Scene) => "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -pix_fmt yuv420p",
            (Self::WebM, _) => "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -pix_fmt yuva420p",
        }
    }

    fn sound_codec(self) -> &'static str {
        match self {
            Self::Mp4 => "aac",
            Self::WebM => "libopus",
        }
    }
}

/// A running ffmpeg, which does not outlive its handle.
struct Ffmpeg {
    process: Child,
    complaints: Option<JoinHandle<io::Result<String>>>,
}

impl Ffmpeg {
    fn start(draft: &Draft, arguments: &str, input: Stdio) -> Result<Self> {
        let mut command = Command::new("ffmpeg");
        command.args(["-loglevel", "error"]).args(arguments.split_whitespace()).current_dir(draft.folder());
        let mut process = match command.stdin(input).stdout(Stdio::null()).stderr(Stdio::piped()).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "video needs the program ffmpeg, which is not on the PATH; install it, or write a .gif, an .apng or \
                 numbered PNGs"
            ),
            started => started.context("cannot start ffmpeg")?,
        };
        let complaints = process.stderr.take().map(|pipe| std::thread::spawn(|| io::read_to_string(pipe)));
        Ok(Self { process, complaints })
    }

    fn wait(&mut self, draft: &Draft) -> Result<()> {
        let status = self.process.wait().context("cannot wait for ffmpeg")?;
        super::draft::carry_on()?;
        let said = self.complaints.take().and_then(|reader| reader.join().ok()?.ok()).unwrap_or_default();
        // Some versions report a full disk, and still exit with 0.
        if !status.success() || said.contains("Error ") {
            bail!("{}: ffmpeg failed ({status}): {}", draft.failure(), said.trim());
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

pub(super) struct Video {
    ffmpeg: Ffmpeg,
    draft: Draft,
    container: Container,
}

impl Video {
    pub fn new(draft: Draft, container: Container, size: Size, timing: Timing, backdrop: Backdrop) -> Result<Self> {
        // Players want even sides, and take untagged colours for whatever suits the size.
        let arguments = format!(
            "-f rawvideo -pix_fmt rgba -video_size {size} -framerate {} -i pipe:0 \
             -vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709 -colorspace bt709 {} {} {SILENT}",
            1.0 / timing.step,
            container.picture_codec(backdrop),
            container.options(),
        );
        Ok(Self { ffmpeg: Ffmpeg::start(&draft, &arguments, Stdio::piped())?, draft, container })
    }
}

impl Sink for Video {
    fn push(&mut self, frame: RgbaImage) -> Result<()> {
        if self.ffmpeg.process.stdin.as_mut().is_none_or(|pipe| pipe.write_all(&frame).is_err()) {
            self.ffmpeg.wait(&self.draft)?;
            return Err(anyhow!("ffmpeg stopped before the last frame").context(self.draft.failure()));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, sound: Option<&Path>) -> Result<Vec<Draft>> {
        self.ffmpeg.wait(&self.draft)?;
        let mut whole = self.draft.folder().join(SILENT);
        if let Some(sound) = sound {
            let codec = self.container.sound_codec();
            let options = self.container.options();
            let arguments = format!("-i {SILENT} -f wav -i pipe:0 -c:v copy -c:a {codec} {options} {WITH_SOUND}");
            Ffmpeg::start(&self.draft, &arguments, File::open(sound)?.into())?.wait(&self.draft)?;
            fs::remove_file(std::mem::replace(&mut whole, self.draft.folder().join(WITH_SOUND)))?;
        }
        fs::rename(whole, self.draft.path()).with_context(|| self.draft.failure())?;
        Ok(vec![self.draft])
    }
}
