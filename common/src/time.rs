//! A clock that also works in a browser, where the standard library's panics.

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub use std::time::Instant;

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
pub use page_clock::Instant;

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod page_clock {
    use std::time::Duration;

    /// A moment on the page's clock. With no `window` feature there is no page, and time stands still.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(Duration);

    impl Instant {
        /// The present.
        pub fn now() -> Self {
            #[cfg(feature = "window")]
            return Self(crate::page::age());
            #[cfg(not(feature = "window"))]
            Self(Duration::ZERO)
        }

        /// The time since then.
        pub fn elapsed(&self) -> Duration {
            Self::now() - *self
        }
    }

    impl std::ops::Sub for Instant {
        type Output = Duration;

        fn sub(self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }
}
