//! The clicks in the open panel that the tests of the panel and of the studio share.

pub(crate) const SCENE_PICKER: &str = "mousemove 90 82 click 1";
pub(crate) const WIDTH_BOX: &str = "mousemove 262 154 click 1";
pub(crate) const NAME_BOX: &str = "mousemove 300 679 click 1";
pub(crate) const SAVE_SCENE: &str = "mousemove 45 702 click 1";
pub(crate) const REPLACE_THE_SCENE: &str = "mousemove 240 702 click 1";
