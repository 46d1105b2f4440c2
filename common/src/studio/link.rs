//! The flags that open the scene as it is tuned, for a link to the page.

use super::workbench::Workbench;
use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::kernel::Kernel;
use crate::canvas::camera::Viewpoint;
use crate::scene::{Scene, difference};

/// Hosts refuse an address of more than about 8,000 bytes, and most punctuation takes three.
const MAX_LENGTH: usize = 3500;

/// A built-in scene, and all that differs from it.
pub(super) fn flags<D: Demo>(
    workbench: &Workbench<D>,
    camera: Viewpoint,
) -> Result<Vec<(&'static str, String)>, Error> {
    const ADVICE: &str = "save the scene, and send that";
    let Workbench { setup, simulation, edits, .. } = workbench;
    let named = D::SCENES.iter().find(|scene| setup.origin.scene.as_os_str() == scene.name);
    let built_in = named.unwrap_or(&D::SCENES[0]);
    let mut base: D::Scene = built_in.source().load()?;
    let mut tuned: D::Scene = edits.draft(&simulation.resource());
    if let Some(file) = tuned.files().first() {
        let name = file.file_name().unwrap_or_default().display();
        return Err(Error::new(format!("a link cannot hold {name}; {ADVICE} with its files")));
    }
    if let Some((script, usual)) = tuned.script().zip(base.script()) {
        script.clone_from(usual);
        script.camera = camera;
    }
    let changes = difference::between(&base, &tuned)?;
    if changes.concat().len() > MAX_LENGTH {
        return Err(Error::new(format!("there are too many changes for a link; {ADVICE}")));
    }
    let mut flags = vec![("scene", built_in.name.to_owned())];
    if setup.kernel != Kernel::default() {
        flags.push(("kernel", setup.kernel.name().to_owned()));
    }
    flags.extend(changes.into_iter().map(|change| ("set", change)));
    Ok(flags)
}
