//! What a web page gives in place of an operating system. `web/player.js` is the other side, and the
//! browser test makes every call.

#![allow(unsafe_code)]

use std::time::Duration;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn page_milliseconds() -> f64;
    fn page_arguments(buffer: *mut u8, capacity: usize) -> usize;
    fn page_say(text: *const u8, length: usize, is_fatal: bool);
    fn page_download(name: *const u8, name_length: usize, bytes: *const u8, length: usize);
    fn page_copy_link(flags: *const u8, length: usize);
    fn page_copy_text(text: *const u8, length: usize);
    fn page_ask_for_text(text: *const u8, length: usize, buffer: *mut u8, capacity: usize)
    -> isize;
    safe fn page_choose_files();
    safe fn page_has_touch_screen() -> bool;
    safe fn page_set_unsaved(is_unsaved: bool);
}

pub(crate) fn age() -> Duration {
    Duration::from_secs_f64(page_milliseconds() / 1e3)
}

/// The address's query as a command line: `?scene=city` is `--scene=city`.
pub(crate) fn arguments() -> Vec<String> {
    let mut buffer = vec![0; 1 << 16];
    // SAFETY: the page writes no more than the capacity that it is given.
    let length = unsafe { page_arguments(buffer.as_mut_ptr(), buffer.len()) };
    buffer.truncate(length);
    String::from_utf8_lossy(&buffer).split('\0').map(str::to_owned).collect()
}

/// Writes to the console. The page also shows a fatal message in place of the picture.
pub(crate) fn say(text: &str, is_fatal: bool) {
    // SAFETY: the page only reads the bytes, and is done with them on return.
    unsafe { page_say(text.as_ptr(), text.len(), is_fatal) }
}

pub(crate) fn download(name: &str, bytes: &[u8]) {
    // SAFETY: the page copies both before it returns.
    unsafe { page_download(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len()) }
}

/// Puts this page's address on the clipboard, with a query of these flags and their values.
pub(crate) fn copy_link(flags: &[(&str, String)]) {
    let text = serde_json::json!(flags).to_string();
    // SAFETY: the page only reads the bytes, and is done with them on return.
    unsafe { page_copy_link(text.as_ptr(), text.len()) }
}

/// miniquad's own way hands the text over only at the next Ctrl+C.
pub(crate) fn copy_text(text: &str) {
    // SAFETY: the page only reads the bytes, and is done with them on return.
    unsafe { page_copy_text(text.as_ptr(), text.len()) }
}

/// Has the player change `text` in the browser's own box, since a canvas brings up no keyboard.
pub(crate) fn ask_for_text(text: &str) -> Option<String> {
    let mut buffer = vec![0; 1 << 16];
    // SAFETY: the page only reads the text, and writes no more than the capacity that it is given.
    let length =
        unsafe { page_ask_for_text(text.as_ptr(), text.len(), buffer.as_mut_ptr(), buffer.len()) };
    buffer.truncate(usize::try_from(length).ok()?);
    String::from_utf8(buffer).ok()
}

/// The files that the player picks arrive as if they were dropped.
pub(crate) fn choose_files() {
    page_choose_files();
}

/// Whether fingers are the main way to point.
pub(crate) fn has_touch_screen() -> bool {
    page_has_touch_screen()
}

/// While this is set, the browser asks before it leaves the page.
pub(crate) fn set_unsaved(is_unsaved: bool) {
    page_set_unsaved(is_unsaved);
}
