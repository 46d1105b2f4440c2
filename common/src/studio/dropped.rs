//! Which file to open when some are dropped. A scene or a mesh may come with the files that it names,
//! or they may follow it.

use std::path::{Path, PathBuf};

use crate::app::error::Error;
use crate::app::export::extension;

const BY_PREFERENCE: [&str; 6] = ["ron", "glb", "gltf", "obj", "stl", "ply"];
/// Buffers, material libraries and textures.
const COMPANIONS: [&str; 5] = ["bin", "mtl", "png", "jpg", "jpeg"];

#[derive(Default)]
pub(super) struct Drops {
    /// The file that the last drop opened, or tried to.
    last: Option<PathBuf>,
    /// Why the last file could not be opened, if it could not. That names what it lacks.
    failure: String,
    /// The other meshes that were dropped with that file, if it is a mesh.
    passed_over: Vec<String>,
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Whether `text` has `name` whole, and not only as a part of a longer one.
fn mentions(text: &str, name: &str) -> bool {
    let is_of_a_name = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
    text.match_indices(name).any(|(start, _)| {
        !text[..start].ends_with(is_of_a_name)
            && !text[start + name.len()..].starts_with(is_of_a_name)
    })
}

impl Drops {
    pub(super) fn choose(
        &mut self,
        files: &[PathBuf],
        takes_meshes: bool,
    ) -> Result<PathBuf, Error> {
        let known = &BY_PREFERENCE[..if takes_meshes { BY_PREFERENCE.len() } else { 1 }];
        let with_extension = |wanted: &&str| files.iter().find(|file| extension(file) == *wanted);
        let best = known.iter().find_map(with_extension);
        let has_companions =
            takes_meshes && COMPANIONS.iter().any(|one| with_extension(one).is_some());
        let lack = self.failure.replace(&self.last.as_deref().map(name).unwrap_or_default(), "");
        let is_awaited = files.iter().any(|file| mentions(&lack, &name(file)));
        let chosen = match (best, &self.last) {
            (Some(best), _) if extension(best) == "ron" => best,
            (_, Some(last)) if is_awaited => last,
            (Some(best), _) => best,
            (None, Some(last)) if has_companions => last,
            (None, _) => {
                let names: Vec<String> = files.iter().take(3).map(|file| name(file)).collect();
                let advice = if has_companions {
                    "this only goes with a mesh; drop it together with its .gltf or .obj"
                } else if files.iter().any(|file| file.is_dir()) {
                    "a folder cannot be opened; drop the files that are in it"
                } else if takes_meshes {
                    "this cannot be opened; drop a scene (.ron) or a mesh (.glb, .gltf, .obj, .stl or .ply)"
                } else {
                    "this cannot be opened; drop a scene (.ron)"
                };
                return Err(Error::new(format!("{}: {advice}", names.join(", "))));
            }
        };
        let is_mesh = |file: &PathBuf| BY_PREFERENCE[1..].contains(&&*extension(file));
        let is_rival = |file: &&PathBuf| is_mesh(chosen) && is_mesh(file) && *file != chosen;
        self.passed_over = files.iter().filter(is_rival).map(|file| name(file)).collect();
        Ok(self.last.insert(chosen.clone()).clone())
    }

    /// Call this when something is opened, by a drop or not.
    pub(super) fn note_opening(&mut self, path: &Path) {
        if self.last.take_if(|last| last != path).is_some() {
            self.passed_over.clear();
        }
    }

    /// Call this with what came of opening or reloading, which it passes on.
    pub(super) fn note_outcome(&mut self, outcome: Result<(), Error>) -> Result<(), Error> {
        self.failure = outcome.as_ref().err().map(Error::to_string).unwrap_or_default();
        outcome
    }

    /// A warning for each of the first few.
    pub(super) fn take_passed_over(&mut self) -> Vec<String> {
        let names = self.passed_over.drain(..).take(3);
        names.map(|name| format!("{name} is left out: a drop opens one mesh")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drop_on(drops: &mut Drops, names: &str) -> String {
        let files: Vec<PathBuf> = names.split(' ').map(PathBuf::from).collect();
        drops.choose(&files, true).map_or_else(|error| error.to_string(), |path| name(&path))
    }

    #[test]
    fn a_drop_that_cannot_be_used_says_what_to_drop() {
        let mut drops = Drops::default();
        assert!(
            drop_on(&mut drops, "chair.fbx").starts_with("chair.fbx: this cannot be opened; drop")
        );
        assert!(drop_on(&mut drops, "chair.bin").contains("together with its .gltf"));
        assert!(drop_on(&mut drops, ".").contains("drop the files that are in it"));
        assert!(drops.choose(&["chair.obj".into()], false).is_err());
    }

    #[test]
    fn a_file_that_was_missing_may_follow() {
        let mut drops = Drops::default();
        assert_eq!(drop_on(&mut drops, "wood.png chair.GLTF notes.txt"), "chair.GLTF");
        assert_eq!(drop_on(&mut drops, "chair.bin"), "chair.GLTF");
        assert_eq!(drop_on(&mut drops, "roof.obj house.ron"), "house.ron");
        drops.failure = "house.ron:3:9: door.obj: cannot read the mesh".to_owned();
        assert_eq!(drop_on(&mut drops, "door.obj"), "house.ron");
        assert_eq!(drop_on(&mut drops, "urn.obj"), "urn.obj");
        drops.note_opening(Path::new("wall"));
        assert!(drop_on(&mut drops, "urn.mtl").contains("only goes with a mesh"));
    }

    #[test]
    fn a_name_that_is_only_a_part_of_a_failed_one_is_not_taken_for_what_that_lacks() {
        for (failed, failure) in [
            ("old gem.obj", "/old gem.obj: it has no faces"),
            ("ring.ron", "/ring.ron:1:9: /old_gem.obj: cannot read the mesh"),
        ] {
            let mut drops = Drops { last: Some(failed.into()), ..Drops::default() };
            drops.note_outcome(Err(Error::new(failure))).unwrap_err();
            assert_eq!(drop_on(&mut drops, "gem.obj"), "gem.obj");
        }
    }

    #[test]
    fn a_second_mesh_is_said_to_be_left_out_unless_a_scene_may_name_it() {
        let mut drops = Drops::default();
        assert_eq!(drop_on(&mut drops, "door.obj door.mtl roof.stl"), "door.obj");
        assert_eq!(drops.take_passed_over(), ["roof.stl is left out: a drop opens one mesh"]);
        assert_eq!(drop_on(&mut drops, "door.obj roof.stl house.ron"), "house.ron");
        assert!(drops.take_passed_over().is_empty());
    }
}
