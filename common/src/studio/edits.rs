//! The changes made in the panel since the scene was opened. A live field changes at once, and any
//! other waits for a restart. They outlast restarts and reloads.

use crate::app::demo::Demo;
use crate::app::error::Error;
use crate::app::setup::Setup;
use crate::app::simulation::Simulation;
use crate::scene::{Invalid, Scene, SceneSource, change, check_whole, to_ron};

#[derive(Clone, Default)]
pub(super) struct Edits {
    /// In the order that they were made.
    accepted: Vec<Edit>,
    refused: Vec<Refusal>,
}

#[derive(Clone)]
struct Edit {
    path: String,
    value: String,
    stage: Stage,
    saved: Saved,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    /// Made in the running scene.
    Live,
    /// Part of what the running scene started from.
    Started,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Saved {
    Nowhere,
    Elsewhere,
    /// A reload reads it from there, or what has been written in its place since.
    InTheScenesFile,
}

/// A value that has no effect. The panel shows it until it is mended or withdrawn.
#[derive(Clone)]
pub(super) struct Refusal {
    pub(super) path: String,
    value: String,
    pub(super) cause: String,
    /// It passes the check, but the scene did not start with it.
    failed_to_start: bool,
}

/// Whether `path` is `outer`, or lies inside it.
pub(super) fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Refusal {
    fn new(path: String, value: String, fault: &Invalid) -> Self {
        let cause = if fault.path() == path { fault.cause().to_owned() } else { fault.to_string() };
        Self { path, value, cause, failed_to_start: false }
    }
}

impl Edits {
    /// A value that is refused changes nothing, and holds up no other.
    pub(super) fn make<D: Demo>(
        &mut self,
        simulation: &mut Simulation<D>,
        path: &str,
        value: &str,
    ) {
        let (path, value) = change::spelled_out::<D::Scene>(path, value);
        self.withdraw(&path);
        // What is typed into a refused list or struct becomes part of that.
        let shown = self.shown::<D::Scene>(&simulation.resource());
        let can_be_read = change::apply(&shown, &path, &value).is_ok();
        let outer = self.refused.iter().position(|outer| is_within(&path, &outer.path));
        let mut group = Vec::new();
        if let (Some(outer), true) = (outer, can_be_read) {
            let outer = self.refused[outer].path.clone();
            let parts = self.refused.extract_if(.., |part| is_within(&part.path, &outer));
            group.extend(parts.map(|part| (part.path, part.value)));
        }
        group.push((path, value));
        self.try_together(simulation, group);

        // A value may have been refused only for the sake of another field.
        for index in (0..self.refused.len()).rev() {
            let Refusal { path, value, failed_to_start, .. } = self.refused[index].clone();
            let overlaps =
                |other: &&Refusal| is_within(&other.path, &path) || is_within(&path, &other.path);
            let group = vec![(path.clone(), value)];
            let is_alone = self.refused.iter().filter(overlaps).count() == 1;
            if is_alone && !failed_to_start && self.check::<D>(simulation, &group).is_ok() {
                self.refused.remove(index);
                self.try_together(simulation, group);
            }
        }
        let running = simulation.resource::<D::Scene>();
        if self.draft(&*running) == *running {
            self.discard_waiting();
        }
    }

    fn check<D: Demo>(
        &self,
        simulation: &Simulation<D>,
        group: &[(String, String)],
    ) -> Result<(), Invalid> {
        let mut scene = self.draft::<D::Scene>(&simulation.resource());
        for (path, value) in group {
            scene = change::apply(&scene, path, value)?;
        }
        check_whole(&mut scene)
    }

    fn try_together<D: Demo>(
        &mut self,
        simulation: &mut Simulation<D>,
        group: Vec<(String, String)>,
    ) {
        let checked = self.check(simulation, &group);
        for (path, value) in group {
            if let Err(fault) = &checked {
                self.refused.push(Refusal::new(path, value, fault));
                continue;
            }
            self.accepted.retain(|old| old.stage != Stage::Waiting || !is_within(&old.path, &path));
            // Inside a list that waits, an index may mean another item than in the running scene.
            let waits = self.waits_at(&path) || simulation.set(&path, &value).is_err();
            let stage = if waits { Stage::Waiting } else { Stage::Live };
            if !waits {
                self.accepted.retain(|old| !is_within(&old.path, &path));
            }
            self.accepted.push(Edit { path, value, stage, saved: Saved::Nowhere });
        }
    }

    /// Forgets the refused values at `path` and inside it.
    pub(super) fn withdraw(&mut self, path: &str) {
        self.refused.retain(|refusal| !is_within(&refusal.path, path));
    }

    /// If a start has failed for a field that was edited, those edits are refused and the rest wait on.
    pub(super) fn refuse_for(&mut self, fault: &Invalid) {
        let overlaps = |edit: &Edit| {
            is_within(fault.path(), &edit.path) || is_within(&edit.path, fault.path())
        };
        let Some(culprit) =
            self.waiting().rfind(|edit| overlaps(edit)).map(|edit| edit.path.clone())
        else {
            return;
        };
        let is_part =
            |edit: &mut Edit| edit.stage == Stage::Waiting && is_within(&edit.path, &culprit);
        for Edit { path, value, .. } in self.accepted.extract_if(.., is_part) {
            self.refused
                .push(Refusal { failed_to_start: true, ..Refusal::new(path, value, fault) });
        }
    }

    pub(super) fn refusals(&self) -> &[Refusal] {
        &self.refused
    }

    fn waiting(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        self.accepted.iter().filter(|edit| edit.stage == Stage::Waiting)
    }

    pub(super) fn discard_waiting(&mut self) {
        self.accepted.retain(|edit| edit.stage != Stage::Waiting);
    }

    pub(super) fn any_wait(&self) -> bool {
        self.waiting().next().is_some()
    }

    pub(super) fn waits_at(&self, path: &str) -> bool {
        self.waiting().any(|edit| is_within(path, &edit.path))
    }

    /// The fields whose changes are in no file, for a message.
    pub(super) fn unsaved(&self) -> Option<String> {
        in_words(self.accepted.iter().filter(|edit| edit.saved == Saved::Nowhere))
    }

    /// The same, of all the fields that were changed.
    pub(super) fn changed(&self) -> Option<String> {
        in_words(self.accepted.iter())
    }

    /// The running scene has been saved.
    pub(super) fn note_saved(&mut self, saved: Saved) {
        for edit in &mut self.accepted {
            if edit.stage != Stage::Waiting && edit.saved != Saved::InTheScenesFile {
                edit.saved = saved;
            }
        }
    }

    /// The running scene, with the edits that wait.
    pub(super) fn draft<S: Scene>(&self, running: &S) -> S {
        with_changes(running.clone(), self.waiting().map(|edit| (&edit.path, &edit.value)))
    }

    /// What the panel shows: the draft, with those refused values that can be read at all.
    pub(super) fn shown<S: Scene>(&self, running: &S) -> S {
        let refused = self.refused.iter().map(|refusal| (&refusal.path, &refusal.value));
        with_changes(self.draft(running), refused)
    }

    /// `source` with the edits that wait.
    pub(super) fn waiting_over(&self, source: &SceneSource) -> SceneSource {
        laid_over(source, self.waiting())
    }

    /// What a restart begins from: the scene as it was loaded, with every edit.
    pub(super) fn applied_to<D: Demo>(
        &self,
        setup: &Setup<D>,
        running: &D::Scene,
    ) -> Result<Setup<D>, Error> {
        let new = self.accepted.iter().filter(|edit| edit.stage != Stage::Started);
        let mut source = laid_over(&setup.source, new);
        let scene = match source.load() {
            Ok(scene) => scene,
            // An edit is to something that came in play, such as an added school.
            Err(_) => {
                let mut draft = self.draft(running);
                if let Some((own, loaded)) = draft.script().zip(setup.scene.clone().script()) {
                    own.clone_from(loaded);
                }
                source = setup.source.with_text("the edited scene", to_ron(&draft)?);
                source.load()?
            }
        };
        Ok(Setup { origin: setup.origin.clone(), source, scene, kernel: setup.kernel })
    }

    /// These edits, once a scene has started with them.
    pub(super) fn started(&self) -> Self {
        let mut accepted: Vec<Edit> = Vec::new();
        for edit in &self.accepted {
            accepted.retain(|old| !is_within(&old.path, &edit.path));
            accepted.push(Edit { stage: Stage::Started, ..edit.clone() });
        }
        Self { accepted, refused: self.refused.clone() }
    }

    /// Without those that were saved in the scene's file, and that `reloaded` from it no longer has. The
    /// rest are still wanted for a prefab, which does not read that file.
    pub(super) fn not_overruled_by<S: Scene>(&self, reloaded: &S) -> Self {
        let is_in_it = |edits: &[&Edit]| {
            let apply = |scene: S, edit: &&Edit| change::apply(&scene, &edit.path, &edit.value);
            edits.iter().try_fold(reloaded.clone(), apply).is_ok_and(|scene| scene == *reloaded)
        };
        let is_saved = |edit: &&Edit| edit.saved == Saved::InTheScenesFile;
        let mut edits = self.started();
        // One may change a part of another, so they are tried one by one only if they do not all stand.
        if !is_in_it(&Vec::from_iter(edits.accepted.iter().filter(is_saved))) {
            edits.accepted.retain(|edit| !is_saved(&edit) || is_in_it(&[edit]));
        }
        edits
    }

    /// A line for each value that is refused here and was not in `earlier`.
    pub(super) fn misfits_since(&self, earlier: &Self) -> Vec<String> {
        let line = |refusal: &Refusal| {
            format!(
                "your change to {} does not fit, and is left out: {}",
                refusal.path, refusal.cause
            )
        };
        self.refused[earlier.refused.len()..].iter().map(line).collect()
    }

    /// Lays them over `setup`, which has been read afresh. In the result, those that do not fit it are refused.
    pub(super) fn carry_to<D: Demo>(&self, setup: &mut Setup<D>) -> Self {
        let mut edits = self.started();
        let mut lay = |edits: &[Edit]| -> Result<(), String> {
            let source = laid_over(&setup.source, edits.iter());
            setup.scene = source.load::<D::Scene>().map_err(|error| error.to_string())?;
            setup.source = source;
            Ok(())
        };
        // One may need another, so they are tried one by one only if they do not all fit.
        if !edits.accepted.is_empty() && lay(&edits.accepted).is_err() {
            for edit in std::mem::take(&mut edits.accepted) {
                match lay(std::slice::from_ref(&edit)) {
                    Ok(()) => edits.accepted.push(edit),
                    Err(cause) => {
                        let Edit { path, value, .. } = edit;
                        edits.refused.push(Refusal { path, value, cause, failed_to_start: false });
                    }
                }
            }
        }
        edits
    }
}

fn laid_over<'a>(source: &SceneSource, edits: impl Iterator<Item = &'a Edit>) -> SceneSource {
    edits.fold(source.clone(), |source, edit| source.imply(&edit.path, &edit.value))
}

fn with_changes<'a, S: Scene>(
    mut scene: S,
    changes: impl Iterator<Item = (&'a String, &'a String)>,
) -> S {
    for (path, value) in changes {
        if let Ok(changed) = change::apply(&scene, path, value) {
            scene = changed;
        }
    }
    scene
}

fn in_words<'a>(edits: impl Iterator<Item = &'a Edit>) -> Option<String> {
    const NAMED: usize = 4;
    let mut paths: Vec<&str> = edits.map(|edit| &*edit.path).collect();
    paths.sort_unstable();
    paths.dedup();
    match paths.len() {
        0 => None,
        1..=NAMED => Some(paths.join(", ")),
        count => Some(format!("{} and {} more", paths[..NAMED].join(", "), count - NAMED)),
    }
}

#[cfg(test)]
mod tests;
