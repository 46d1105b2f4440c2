//! The flags, the same for every demo.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser};

use super::demo::Demo;
use super::error::Error;
use super::kernel::Kernel;
use crate::canvas::Quality;
use crate::scene::SceneSource;
use crate::simd::SimdLevel;

#[derive(Parser)]
#[command(version, args_override_self = true)]
pub(crate) struct Flags {
    #[arg(value_name = "FILE")]
    pub(crate) file: Option<PathBuf>,
    /// A RON file, or the name of a built-in scene
    #[arg(long, value_name = "FILE|NAME")]
    pub(crate) scene: Option<PathBuf>,
    /// List the built-in scenes and exit
    #[arg(long)]
    pub(crate) list_scenes: bool,
    /// List the fields of a scene, with their units and ranges, and exit
    #[arg(long)]
    pub(crate) list_fields: bool,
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
    /// Which implementation of the model runs [default: a replay's own, and else tuned]
    #[arg(long, value_parser = kernel_by_name())]
    pub(crate) kernel: Option<Kernel>,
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
    #[arg(long, value_name = "DIR", requires = "file")]
    #[arg(conflicts_with_all = ["scene", "export", "report", "dump", "trace", "screenshot", "record", "save_replay"])]
    pub(crate) prefab: Option<PathBuf>,
    /// In a window, run the first N steps at full speed before drawing
    #[arg(long, value_name = "N")]
    pub(crate) skip: Option<u64>,
    /// Record an animation, or numbered PNGs in a folder; needs a display
    #[arg(long, value_name = "FILE.gif|DIR", conflicts_with = "headless")]
    pub(crate) record: Option<PathBuf>,
    /// Recorded frames for each simulated second
    #[arg(long, value_name = "N", default_value_t = 25, requires = "record")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub(crate) fps: u16,
    /// The size of the window, and of a recording, in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = picture_size)]
    pub(crate) size: Option<[u16; 2]>,
    /// Save the scene, with all that the player did, at exit
    #[arg(long, value_name = "FILE.ron")]
    pub(crate) save_replay: Option<PathBuf>,
    /// How fine the picture is [default: low on software GL, and else high, as are saved pictures]
    #[arg(long, value_enum)]
    pub(crate) quality: Option<Quality>,
    /// Start with the counts and the key list hidden
    #[arg(long)]
    pub(crate) no_overlay: bool,
    /// Start with the panel open
    #[arg(long)]
    pub(crate) panel: bool,
    /// Start paused
    #[arg(long)]
    pub(crate) paused: bool,
}

fn kernel_by_name() -> impl TypedValueParser<Value = Kernel> {
    let names = PossibleValuesParser::new([Kernel::Tuned, Kernel::Reference].map(Kernel::name));
    names.map(|name| if name == Kernel::Tuned.name() { Kernel::Tuned } else { Kernel::Reference })
}

fn picture_size(argument: &str) -> Result<[u16; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=4096).contains(side));
    let sides =
        argument.split_once(['x', 'X']).and_then(|(wide, high)| Some([side(wide)?, side(high)?]));
    sides.ok_or("expected a width and a height from 16 to 4096, such as 640x360")
}

fn path_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let (path, value) = argument.split_once('=').ok_or("expected PATH=VALUE, such as seed=7")?;
    Ok((path.trim().to_owned(), value.to_owned()))
}

fn export_path<D: Demo>(path: PathBuf) -> Result<PathBuf, String> {
    let kind = D::EXPORT.ok_or_else(|| format!("{} has nothing to export", D::NAME))?;
    kind.check(&path).map(|()| path)
}

/// Sites add parameters of their own, such as `utm_source`, to a link that is shared on them.
#[cfg(all(feature = "window", target_arch = "wasm32"))]
fn without_strangers(command: &clap::Command, mut arguments: Vec<String>) -> Vec<String> {
    arguments.retain(|argument| {
        let Some(flag) = argument.strip_prefix("--") else { return true };
        let name = flag.split_once('=').map_or(flag, |(name, _)| name);
        let is_known =
            flag == "help" || command.get_arguments().any(|known| known.get_long() == Some(name));
        if !is_known {
            super::console::say(format!(
                "note: `{name}` in the address is no flag, and is passed over"
            ));
        }
        is_known
    });
    arguments
}

impl Flags {
    pub(crate) fn read<D: Demo>() -> Result<Self, clap::Error> {
        let command = Self::command().name(D::NAME).about(D::ABOUT).mut_arg("export", |flag| {
            let flag = flag.value_parser(PathBufValueParser::new().try_map(export_path::<D>));
            match D::EXPORT {
                Some(kind) => flag.help(kind.help()),
                None => flag.hide(true),
            }
        });
        let command = command.mut_arg("prefab", |flag| match D::PREFAB {
            Some(about) => flag.help(about),
            None => flag.hide(true),
        });
        let or_mesh = D::OPENS.map(|about| format!(", or {about}")).unwrap_or_default();
        let command = command.mut_arg("file", |file| file.help(format!("A scene (.ron){or_mesh}")));
        #[cfg(all(feature = "window", target_arch = "wasm32"))]
        let matches = {
            let arguments = without_strangers(&command, crate::page::arguments());
            command.try_get_matches_from(arguments)?
        };
        #[cfg(not(all(feature = "window", target_arch = "wasm32")))]
        let matches = command.try_get_matches()?;
        Self::from_arg_matches(&matches)
    }

    #[cfg(feature = "window")]
    pub(crate) fn size(&self) -> [u16; 2] {
        self.size.unwrap_or([1280, 720])
    }

    /// The path and the value of each `--set`, and then of `--seed`.
    pub(crate) fn overrides(&self) -> impl Iterator<Item = (String, String)> {
        let seed = self.seed.map(|seed| ("seed".to_owned(), seed.to_string()));
        self.set.iter().cloned().chain(seed)
    }

    pub(crate) fn with_overrides(&self, source: SceneSource) -> SceneSource {
        self.overrides().fold(source, |source, (path, value)| source.set(path, value))
    }

    pub(crate) fn simd_level(&self) -> Result<SimdLevel, Error> {
        let available = SimdLevel::available();
        let chosen = available.iter().find(|level| ["auto", level.name()].contains(&&*self.simd));
        chosen.copied().ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|level| level.name()).collect();
            let (wanted, names) = (&self.simd, names.join(", "));
            Error::new(format!("--simd {wanted}: this processor lacks it; it has {names}"))
        })
    }
}
