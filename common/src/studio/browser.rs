//! What only a web page can do, or does in its own way. In a native window, most of these do nothing.

#[cfg(target_arch = "wasm32")]
pub(super) use crate::page::{
    ask_for_text, choose_files, copy_link, copy_text, has_touch_screen, set_unsaved,
};
#[cfg(not(target_arch = "wasm32"))]
pub(super) use native::{
    ask_for_text, choose_files, copy_link, copy_text, has_touch_screen, set_unsaved,
};

pub(super) const IS_PAGE: bool = cfg!(target_arch = "wasm32");

#[cfg(not(target_arch = "wasm32"))]
mod native {
    pub(crate) use macroquad::miniquad::window::clipboard_set as copy_text;

    pub(crate) fn ask_for_text(_: &str) -> Option<String> {
        None
    }

    pub(crate) fn choose_files() {}

    pub(crate) fn copy_link(_: &[(&str, String)]) {}

    pub(crate) fn has_touch_screen() -> bool {
        false
    }

    pub(crate) fn set_unsaved(_: bool) {}
}
