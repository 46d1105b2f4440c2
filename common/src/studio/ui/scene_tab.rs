//! Choosing a scene, changing it, and saving it.

use std::path::PathBuf;

use egui::style::ScrollAnimation;
use egui::{Button, ComboBox, Frame, RichText, TopBottomPanel, Ui};

use super::field_editor::{FieldEditor, Ranges, show_refusal, text_box};
use super::style::{AMBER, hint, section, wide_box};
use super::subject::Subject;
use crate::app::demo::Demo;
use crate::app::export::extension;
use crate::scene::Scene;
use crate::scene::form::Form;
use crate::studio::browser::{self, IS_PAGE};
use crate::studio::command::{Command, Save};

pub(super) struct SceneTab<S> {
    shown: Option<Shown<S>>,
    ranges: Ranges,
    file: String,
    /// As for `--set`.
    typed_change: String,
    /// Passes for which its box is kept in view, while what it has caused takes up room.
    passes_to_follow: u8,
    /// A save that waits for leave to replace a file.
    unconfirmed: Option<Save>,
}

/// Kept until the scene changes, since making it prints the whole scene.
struct Shown<S> {
    running: S,
    draft: S,
    form: Form,
}

fn footer(name: &'static str) -> TopBottomPanel {
    TopBottomPanel::bottom(name).frame(Frame::NONE.inner_margin(egui::Margin::symmetric(0, 6)))
}

impl<S: Scene> SceneTab<S> {
    pub(super) fn new(program: &str) -> Self {
        Self {
            shown: None,
            ranges: Ranges::new(),
            file: format!("my-{program}.ron"),
            typed_change: String::new(),
            passes_to_follow: 0,
            unconfirmed: None,
        }
    }

    pub(super) fn forget_form(&mut self) {
        self.shown = None;
    }

    pub(super) fn forget_ranges(&mut self) {
        self.ranges.clear();
    }

    /// Call this before any of it is shown.
    pub(super) fn update_form<D: Demo<Scene = S>>(&mut self, subject: &Subject<D>) {
        let running = subject.workbench.simulation.resource::<S>();
        self.shown.take_if(|shown| shown.running != *running);
        self.shown.get_or_insert_with(|| {
            let draft = subject.workbench.edits.shown(&*running);
            Shown { running: running.clone(), form: Form::of(&draft).unwrap_or_default(), draft }
        });
    }

    /// What stays in place above and below the fields.
    pub(super) fn show_fixed_ends<D: Demo>(&mut self, ui: &mut Ui, subject: &mut Subject<D>) {
        ui.horizontal(|ui| self.picker(ui, subject));
        ui.separator();
        footer("saving").show_inside(ui, |ui| {
            if self.notices(ui, subject) {
                ui.separator();
            }
            self.saving(ui, subject);
        });
    }

    /// The same, where there is little room.
    pub(super) fn show_only_notices<D: Demo>(&mut self, ui: &mut Ui, subject: &mut Subject<D>) {
        let edits = &subject.workbench.edits;
        let has_any =
            edits.any_wait() || edits.refusals().iter().any(|it| self.lacks_field(&it.path));
        // It is always there, since the widgets that follow are known by their order.
        let panel = if has_any { footer("notices") } else { footer("notices").frame(Frame::NONE) };
        panel
            .min_height(0.0)
            .show_separator_line(has_any)
            .show_inside(ui, |ui| self.notices(ui, subject));
    }

    pub(super) fn show_fields<D: Demo<Scene = S>>(
        &mut self,
        ui: &mut Ui,
        subject: &mut Subject<D>,
        has_fixed_ends: bool,
    ) {
        if !has_fixed_ends {
            ui.horizontal(|ui| self.picker(ui, subject));
            self.saving(ui, subject);
            ui.separator();
        }
        self.show_entries(ui, subject, None);
        section(ui, "Any field");
        let typed = ui.add(wide_box(ui, &mut self.typed_change, "PATH=VALUE"));
        ui.label(hint("As with --set: a field's path, and a value as a scene file has it."));
        let is_entered =
            typed.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if is_entered && !self.typed_change.trim().is_empty() {
            let (path, value) =
                self.typed_change.split_once('=').unwrap_or((&self.typed_change, ""));
            subject.ask(Command::Edit(path.trim().to_owned(), value.to_owned()));
            self.passes_to_follow = 4;
        }
        if self.passes_to_follow > 0 {
            self.passes_to_follow -= 1;
            ui.scroll_to_cursor_animation(None, ScrollAnimation::none());
        }
    }

    /// One of the scene's top fields, for another tab.
    pub(super) fn show_field<D: Demo<Scene = S>>(
        &mut self,
        ui: &mut Ui,
        subject: &mut Subject<D>,
        name: &str,
    ) {
        self.show_entries(ui, subject, Some(name));
    }

    fn show_entries<D: Demo<Scene = S>>(
        &mut self,
        ui: &mut Ui,
        subject: &mut Subject<D>,
        only: Option<&str>,
    ) {
        let Some(Shown { running, draft, form }) = &self.shown else { return };
        let (edits, commands) = (&subject.workbench.edits, &mut *subject.commands);
        let mut editor =
            FieldEditor { scenes: [draft, running], ranges: &mut self.ranges, edits, commands };
        for entry in &form.entries {
            if only.is_none_or(|name| name == entry.path) {
                editor.show(ui, entry);
            }
        }
    }

    fn lacks_field(&self, path: &str) -> bool {
        self.shown.as_ref().is_none_or(|shown| !shown.form.has(path))
    }

    fn picker<D: Demo>(&self, ui: &mut Ui, subject: &mut Subject<D>) {
        let origin = &subject.workbench.setup.origin;
        let name = origin.shown_path().file_name().unwrap_or_default();
        ComboBox::from_id_salt("scene")
            .width((ui.available_width() - 214.0).max(90.0))
            .truncate()
            .selected_text(name.to_string_lossy())
            .show_ui(ui, |ui| {
                for scene in D::SCENES {
                    let item = ui
                        .selectable_label(name == scene.name, scene.name)
                        .on_hover_text(scene.about);
                    subject.ask_if(item, Command::Open(scene.name.into()));
                }
            });
        let Some(seed) = self.shown.as_ref().and_then(|shown| shown.form.seed.as_ref()) else {
            return;
        };
        ui.label("seed");
        let typed = text_box(ui, "seed", seed, 90.0);
        let next = ui
            .button("Next")
            .clicked()
            .then(|| seed.parse().unwrap_or(0_u64).wrapping_add(1).to_string());
        if let Some(seed) = typed.or(next) {
            let is_usable = seed.trim().parse::<u64>().is_ok();
            subject.ask(Command::Edit("seed".into(), seed));
            subject.commands.extend(is_usable.then_some(Command::Restart));
        }
    }

    /// The refusals that have no field to stand beside, and the offer of a restart. Says whether it offers one.
    fn notices<D: Demo>(&self, ui: &mut Ui, subject: &mut Subject<D>) -> bool {
        let edits = &subject.workbench.edits;
        for refusal in edits.refusals().iter().filter(|refusal| self.lacks_field(&refusal.path)) {
            if show_refusal(ui, format!("{}: {}", refusal.path, refusal.cause)) {
                subject.ask(Command::Withdraw(refusal.path.clone()));
            }
        }
        if !edits.any_wait() {
            return false;
        }
        ui.horizontal(|ui| {
            subject.ask_if(ui.button("Restart"), Command::Restart);
            subject.ask_if(ui.button("Discard"), Command::DiscardEdits);
            ui.label(RichText::new("These changes need a restart.").color(AMBER));
        });
        true
    }

    fn saving<D: Demo>(&mut self, ui: &mut Ui, subject: &mut Subject<D>) {
        if let Some(save) = self.unconfirmed.take() {
            ui.add(
                egui::Label::new(
                    RichText::new(format!("Replace {}?", save.path.display())).color(AMBER),
                )
                .truncate(),
            );
            // `Keep it` lies where the saving buttons were, so that a double click replaces nothing.
            ui.horizontal(|ui| {
                let is_kept =
                    ui.add(Button::new("Keep it").min_size(egui::vec2(190.0, 0.0))).clicked();
                match (is_kept, ui.button("Replace it").clicked()) {
                    (_, true) => subject.ask(Command::Save(save)),
                    (true, _) => {}
                    _ => self.unconfirmed = Some(save),
                }
            });
            return;
        }
        ui.add(wide_box(ui, &mut self.file, "a file to save or open"));
        let path = PathBuf::from(self.file.trim());
        // The box may still name a mesh that was opened. And what waits for a restart is not on the
        // screen yet, so it would be left out.
        let can_save = extension(&path) == "ron" && !subject.workbench.edits.any_wait();
        ui.horizontal(|ui| {
            for (label, about, as_replay) in [
                ("Save scene", "The running scene's values, and the camera", false),
                (
                    "Save replay",
                    "The scene as it began, with all that you have done. It opens at this step",
                    true,
                ),
            ] {
                let button = ui.add_enabled(can_save, Button::new(label)).on_hover_text(about);
                if button
                    .on_disabled_hover_text("Name a .ron file, and restart or discard your changes")
                    .clicked()
                {
                    let save = Save { path: path.clone(), as_replay };
                    match path.symlink_metadata() {
                        Ok(_) => self.unconfirmed = Some(save),
                        Err(_) => subject.ask(Command::Save(save)),
                    }
                }
            }
            let open = ui.button("Open").on_hover_text("A scene or a mesh");
            if !IS_PAGE {
                return subject.ask_if(open, Command::Open(path));
            }
            if open.clicked() {
                browser::choose_files();
            }
            let link = ui.button("Copy link").on_hover_text("To this scene, as you have tuned it");
            subject.ask_if(link, Command::CopyLink);
        });
    }
}
