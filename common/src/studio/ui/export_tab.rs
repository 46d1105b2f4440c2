//! The buttons for what `--export` and `--prefab` write.

use std::path::{Path, PathBuf};

use egui::{Button, Ui};

use super::scene_tab::SceneTab;
use super::style::{hint, section, wide_box};
use super::subject::Subject;
use crate::app::demo::Demo;
use crate::app::export::{ExportKind, extension};
use crate::app::prefab;
use crate::studio::browser::{self, IS_PAGE};
use crate::studio::command::Command;

pub(super) struct ExportTab {
    name: String,
    folder: String,
}

impl ExportTab {
    pub(super) fn new(program: &str) -> Self {
        Self { name: format!("my-{program}"), folder: "prefabs".to_owned() }
    }

    pub(super) fn show<D: Demo>(
        &mut self,
        ui: &mut Ui,
        subject: &mut Subject<D>,
        scene: &mut SceneTab<D::Scene>,
    ) {
        let Some(kind) = D::EXPORT else { return };
        ui.label(format!("{}.", kind.about.replace('`', "")));
        ui.add(wide_box(ui, &mut self.name, "a name"));
        ui.horizontal(|ui| {
            for ending in kind.extensions {
                let button = Button::new(format!("Export .{ending}"));
                let response = ui.add_enabled(!self.name.trim().is_empty(), button);
                subject.ask_if(response, Command::Export(self.path(kind, ending)));
            }
        });
        ui.label(hint("It holds your changes, also those that wait for a restart."));
        if D::PREFAB.is_some() {
            self.show_prefab(ui, subject);
        }
        if let Some(field) = kind.options {
            section(ui, "Options");
            scene.show_field(ui, subject, field);
        }
    }

    /// The name may have been typed with an ending.
    fn path(&self, kind: ExportKind, ending: &str) -> PathBuf {
        let typed = Path::new(self.name.trim());
        match kind.extensions.contains(&&*extension(typed)) {
            true => typed.with_extension(ending),
            false => typed.with_added_extension(ending),
        }
    }

    fn show_prefab<D: Demo>(&mut self, ui: &mut Ui, subject: &mut Subject<D>) {
        section(ui, "Prefab");
        ui.label(hint(
            "Your mesh at its own size, cut afresh for a game engine. It has a prefab's own settings, \
             except where you have changed one in the panel, such as the count of sites.",
        ));
        let Some(mesh) = subject.workbench.mesh() else {
            if !IS_PAGE {
                ui.label("Open a mesh first, in the Scene tab.");
            } else if ui.button("Open a mesh").clicked() {
                browser::choose_files();
            }
            return;
        };
        if !IS_PAGE {
            ui.add(wide_box(ui, &mut self.folder, "a folder"));
        }
        let folder = if IS_PAGE { "" } else { self.folder.trim() };
        let button = Button::new(format!("Export {}", prefab::name_of(&mesh).display()));
        subject.ask_if(ui.add(button.truncate()), Command::Prefab(folder.into()));
    }
}
