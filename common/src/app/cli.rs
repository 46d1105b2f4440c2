//! The flags, the same for every demo.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser};

use super::{Demo, Error, Kernel};
use crate::scene::SceneSource;
use crate::simd::SimdLevel;

#[derive(Parser)]
#[command(version, args_override_self = true)]
pub(crate) struct Flags {
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// A RON file, or the name of a built-in scene
    #[arg(long, value_name = "FILE|NAME")]
    pub(crate) scene: Option<PathBuf>,
    /// List the built-in scenes and exit
    #[arg(long)]
    pub(crate) list_scenes: bool,
    /// Override a field of the scene with a RON value; repeatable
    #[arg(long, value_name = "PATH=VALUE", value_parser = path_and_value)]
    set: Vec<(String, String)>,
    /// Short for --set seed=N
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the full resulting scene as RON and exit
    #[arg(long)]
    pub(crate) print_scene: bool,
    /// Print the system graph as Graphviz DOT and exit
    #[arg(long)]
    pub(crate) print_schedule: bool,
    /// Run with no window; 600 steps unless --steps says otherwise
    #[arg(long)]
    pub(crate) headless: bool,
    /// Run exactly N fixed steps and exit; 0 only builds the scene
    #[arg(long, value_name = "N")]
    pub(crate) steps: Option<u64>,
    /// Threads that do the work; 1 means serial [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Which implementation of the model runs
    #[arg(long, value_enum, default_value_t)]
    pub(crate) kernel: Kernel,
    /// The instruction set of the tuned kernel
    #[arg(long, default_value = "auto")]
    #[arg(value_parser = ["auto", "avx512", "avx2", "neon", "portable"])]
    simd: String,
    /// Write a JSON summary at exit; - is standard output
    #[arg(long, value_name = "FILE|-")]
    pub(crate) report: Option<PathBuf>,
    /// Write the state as JSON at exit
    #[arg(long, value_name = "FILE")]
    pub(crate) dump: Option<PathBuf>,
    /// Write a timeline of every system in Chrome trace format at exit
    #[arg(long, value_name = "FILE.json")]
    pub(crate) trace: Option<PathBuf>,
    /// Save the last frame; needs a display
    #[arg(long, value_name = "FILE.png", conflicts_with = "headless")]
    pub(crate) screenshot: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    pub(crate) export: Option<PathBuf>,
    /// In a window, run the first N steps at full speed before drawing
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) skip: u64,
    /// Start with the counts, timings and key list hidden
    #[arg(long)]
    pub(crate) no_overlay: bool,
}

fn path_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let (path, value) = argument.split_once('=').ok_or("expected PATH=VALUE, such as seed=7")?;
    Ok((path.trim().to_owned(), value.to_owned()))
}

fn export_path<D: Demo>(path: PathBuf) -> Result<PathBuf, String> {
    let kind = D::EXPORT.ok_or_else(|| format!("{} has nothing to export", D::NAME))?;
    kind.check(&path).map(|()| path)
}

impl Flags {
    /// Exits with status 2 on a bad command line.
    pub(super) fn read<D: Demo>() -> Self {
        let command = Self::command().name(D::NAME).about(D::ABOUT).mut_arg("export", |flag| {
            let flag = flag.value_parser(PathBufValueParser::new().try_map(export_path::<D>));
            D::EXPORT.map_or(flag.clone().hide(true), |kind| flag.help(kind.help()))
        });
        let matches = (command.mut_arg("file", |file| match D::OPENS {
            Some(about) => file.help(about),
            None => file
                .hide(true)
                .value_parser(|_: &str| Err::<PathBuf, _>("name a scene with --scene")),
        }))
        .get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub(super) fn scene_source<D: Demo>(&self) -> Result<SceneSource, Error> {
        let source = match &self.scene {
            None => D::SCENES[0].source(),
            Some(path) => match D::SCENES.iter().find(|scene| path.as_os_str() == scene.name) {
                Some(scene) if !path.is_file() => scene.source(),
                _ => SceneSource::file(path).map_err(|error| {
                    let names: Vec<&str> = D::SCENES.iter().map(|scene| scene.name).collect();
                    Error::new(format!("{error}; the built-in scenes are: {}", names.join(", ")))
                })?,
            },
        };
        let source = match &self.file {
            None => source,
            Some(file) => {
                let path = std::path::absolute(file)
                    .ok()
                    .and_then(|path| path.into_os_string().into_string().ok());
                D::open(
                    &path.ok_or_else(|| {
                        Error::new(format!("{}: the path is not Unicode", file.display()))
                    })?,
                    source,
                )
            }
        };
        let seed = self.seed.map(|seed| ("seed".to_owned(), seed.to_string()));
        Ok(self
            .set
            .iter()
            .chain(&seed)
            .fold(source, |source, (path, value)| source.set(path, value)))
    }

    pub(super) fn simd_level(&self) -> Result<SimdLevel, Error> {
        let available = SimdLevel::available();
        let chosen = available.iter().find(|level| ["auto", level.name()].contains(&&*self.simd));
        chosen.copied().ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|level| level.name()).collect();
            let (wanted, names) = (&self.simd, names.join(", "));
            Error::new(format!("--simd {wanted}: this processor lacks it; it has {names}"))
        })
    }
}
