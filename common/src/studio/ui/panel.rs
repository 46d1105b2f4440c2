//! The panel's frame: the transport buttons, and the tabs.

use egui::{Button, Context, Rect, ScrollArea, SidePanel, Slider, TopBottomPanel, Ui};
use glam::Vec2;

use super::export_tab::ExportTab;
use super::scene_tab::SceneTab;
use super::speed_tab::SpeedTab;
use super::subject::Subject;
use super::{entities_tab, schedule_tab};
use crate::app::demo::Demo;
use crate::app::inspect::Inspector;
use crate::ecs::Stage;
use crate::studio::command::Command;

const WIDTH: f32 = 400.0;
/// In an upright window that is narrower than this, it lies along the bottom.
const ROOM_FOR_A_SIDE: f32 = 600.0;
/// The share of the window's height that it then takes.
const SHEET_SHARE: f32 = 0.62;
/// Beside a panel that takes more of the width than this, as on a phone on its side, the picture moves over.
const CROWDING_SHARE: f32 = 0.4;
/// With less height than this, the picker and the saving buttons scroll with the fields.
const ROOM_FOR_ENDS: f32 = 480.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tab {
    Scene,
    Speed,
    Schedule,
    Entities,
    Export,
}

pub(super) struct Panel<D: Demo> {
    pub(super) is_open: bool,
    pub(super) covered_share: Vec2,
    tab: Tab,
    pub(super) scene: SceneTab<D::Scene>,
    pub(super) speed: SpeedTab,
    export: ExportTab,
    stage: Stage,
    inspector: Inspector,
}

impl<D: Demo> Panel<D> {
    pub(super) fn new(is_open: bool) -> Self {
        let (scene, speed) = (SceneTab::new(D::NAME), SpeedTab::new());
        Self {
            is_open,
            covered_share: Vec2::ZERO,
            tab: Tab::Scene,
            scene,
            speed,
            export: ExportTab::new(D::NAME),
            stage: Stage::Fixed,
            inspector: D::inspector(),
        }
    }

    pub(super) fn shows(&self, tab: Tab) -> bool {
        self.is_open && self.tab == tab
    }

    pub(super) fn forget_the_run(&mut self) {
        self.scene.forget_ranges();
    }

    /// Returns the space that it takes.
    pub(super) fn show(&mut self, context: &Context, subject: &mut Subject<D>) -> Rect {
        let window = context.screen_rect().size();
        let is_a_sheet = window.x < ROOM_FOR_A_SIDE.min(window.y);
        self.covered_share = Vec2::ZERO;
        if !self.is_open {
            return Rect::NOTHING;
        }
        let width = WIDTH.min(window.x);
        if is_a_sheet {
            self.covered_share.y = SHEET_SHARE;
        } else if width > CROWDING_SHARE * window.x {
            self.covered_share.x = width / window.x;
        }
        let contents = |ui: &mut Ui| self.contents(ui, subject);
        let panel = if is_a_sheet {
            let height = (window.y * SHEET_SHARE).round();
            TopBottomPanel::bottom("sheet").exact_height(height).show(context, contents)
        } else {
            SidePanel::left("panel").exact_width(width).resizable(false).show(context, contents)
        };
        panel.response.rect
    }

    fn contents(&mut self, ui: &mut Ui, subject: &mut Subject<D>) {
        ui.add_space(6.0);
        transport(ui, subject);
        ui.separator();
        self.tabs(ui);
        ui.separator();
        if matches!(self.tab, Tab::Scene | Tab::Export) {
            self.scene.update_form(subject);
        }
        let has_fixed_ends = self.tab == Tab::Scene && ui.available_height() >= ROOM_FOR_ENDS;
        if has_fixed_ends {
            self.scene.show_fixed_ends(ui, subject);
        } else if self.tab == Tab::Scene {
            self.scene.show_only_notices(ui, subject);
        }
        let scrolled = ScrollArea::vertical().id_salt(self.tab).auto_shrink(false);
        scrolled.show(ui, |ui| match self.tab {
            Tab::Scene => self.scene.show_fields(ui, subject, has_fixed_ends),
            Tab::Speed => self.speed.show(ui, subject),
            Tab::Schedule => {
                schedule_tab::show(ui, &subject.workbench.simulation.schedule, &mut self.stage);
            }
            Tab::Entities => entities_tab::show(ui, subject, &self.inspector),
            Tab::Export => self.export.show(ui, subject, &mut self.scene),
        });
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let all = [Tab::Scene, Tab::Speed, Tab::Schedule, Tab::Entities, Tab::Export];
        let tabs = if D::EXPORT.is_some() { &all[..] } else { &all[..4] };
        ui.columns(tabs.len(), |columns| {
            for (ui, &tab) in columns.iter_mut().zip(tabs) {
                ui.spacing_mut().button_padding.x = 0.0;
                ui.vertical_centered_justified(|ui| {
                    ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"))
                });
            }
        });
    }
}

fn transport<D: Demo>(ui: &mut Ui, subject: &mut Subject<D>) {
    ui.horizontal(|ui| {
        let pause = if subject.playback.is_paused { "Play" } else { "Pause" };
        for (label, command) in [
            (pause, Command::TogglePause),
            ("Step", Command::SingleStep),
            ("Restart", Command::Restart),
        ] {
            subject.ask_if(ui.add(Button::new(label).min_size(egui::vec2(54.0, 0.0))), command);
        }
        let mut speed = subject.playback.speed;
        ui.spacing_mut().slider_width = (ui.available_width() - 98.0).clamp(30.0, 100.0);
        let slider =
            Slider::new(&mut speed, 0.02..=8.0).logarithmic(true).max_decimals(3).suffix("×");
        if ui.add(slider).on_hover_text("Simulated seconds in a real one").changed() {
            subject.ask(Command::Speed(speed));
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            subject.ask_if(
                ui.button("×").on_hover_text("Close the panel (Tab)"),
                Command::TogglePanel,
            );
        });
    });
}
