//! Wheels and trackpads. miniquad hands on each system's own unit.

/// How far the panel scrolls for a notch, in points, where a system does not say.
const POINTS_PER_NOTCH: f32 = 60.0;
/// A wheel that spins freely, or a browser that scrolls by the page, may send far more at once.
const MAX_NOTCHES: f32 = 5.0;

/// A movement away from the player, for the camera and for the panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scroll {
    pub(super) notches: f32,
    pub(super) points: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wheel {
    X11,
    Wayland,
    Windows,
    MacOs,
    Page,
}

impl Wheel {
    pub(super) fn of_this_system() -> Self {
        if cfg!(target_arch = "wasm32") {
            Self::Page
        } else if cfg!(windows) {
            Self::Windows
        } else if cfg!(target_os = "macos") {
            Self::MacOs
        // The window is opened on X11 wherever there is such a display.
        } else if std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty()) {
            Self::X11
        } else {
            Self::Wayland
        }
    }

    pub(super) fn scroll(self, delta: f32) -> Scroll {
        let by_notches = |notches: f32| Scroll { notches, points: notches * POINTS_PER_NOTCH };
        let scroll = match self {
            Self::X11 => by_notches(delta),
            // Compositors send 10 or 15 for a notch.
            Self::Wayland => by_notches(delta / 15.0),
            Self::Windows => by_notches(delta / 120.0),
            // Points, from a trackpad. A wheel gives 10 for each line, and more lines the faster it turns.
            Self::MacOs => Scroll { notches: delta / 50.0, points: delta },
            // `web/player.js` sends hundredths of a point, and browsers scroll about 100 points a notch.
            Self::Page => Scroll { notches: delta / 10_000.0, points: delta / 100.0 },
        };
        Scroll { notches: scroll.notches.clamp(-MAX_NOTCHES, MAX_NOTCHES), ..scroll }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notch_is_one_on_every_system_and_many_small_steps_add_up_to_it() {
        for (wheel, notch) in [
            (Wheel::X11, 1.0),
            (Wheel::Wayland, 15.0),
            (Wheel::Windows, 120.0),
            (Wheel::MacOs, 50.0),
            (Wheel::Page, 10_000.0),
        ] {
            let (whole, step) = (wheel.scroll(-notch), wheel.scroll(-notch / 40.0));
            assert_eq!(whole.notches, -1.0, "{wheel:?}");
            assert!((40.0 * step.notches + 1.0).abs() < 1e-5, "{wheel:?}");
            assert!((40.0 * step.points - whole.points).abs() < 1e-3, "{wheel:?}");
            assert_eq!(wheel.scroll(1e3 * notch).notches, MAX_NOTCHES);
        }
    }
}
