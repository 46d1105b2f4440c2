//! Asks before something is lost.

use egui::{Context, Frame, Id, Modal, RichText};

use super::style::AMBER;
use crate::studio::command::Command;

const WIDTH: f32 = 340.0;

pub(in crate::studio) struct Question {
    pub(in crate::studio) text: String,
    /// The label of the button that goes ahead.
    pub(in crate::studio) agreement: &'static str,
    pub(in crate::studio) command: Command,
}

impl Question {
    /// Whether the player agrees, once there is an answer.
    pub(super) fn show(&self, context: &Context) -> Option<bool> {
        let frame = Frame::popup(&context.style()).inner_margin(14);
        let modal = Modal::new(Id::new("question")).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH.min(context.screen_rect().width() - 50.0));
            ui.label(&self.text);
            ui.add_space(10.0);
            let mut answer = None;
            ui.columns_const(|[left, right]| {
                left.vertical_centered_justified(|ui| {
                    if ui.button("Go back").clicked() {
                        answer = Some(false);
                    }
                });
                right.vertical_centered_justified(|ui| {
                    if ui.button(RichText::new(self.agreement).color(AMBER)).clicked() {
                        answer = Some(true);
                    }
                });
            });
            answer
        });
        modal.inner
    }
}
