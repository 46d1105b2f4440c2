//! What lies over the picture: the overlay, and the panel with its tabs.
//!
//! While the panel is closed, egui runs only when the overlay's figures are due, and other frames
//! draw its last triangles again.

mod backend;
mod entities_tab;
mod export_tab;
mod field_editor;
mod interface;
mod key_list;
mod overlay;
mod panel;
mod plot;
mod question;
mod scene_tab;
mod schedule_tab;
mod speed_tab;
mod style;
mod subject;
mod timeline;

pub(super) use interface::Interface;
pub(super) use question::Question;
pub(super) use subject::Subject;
