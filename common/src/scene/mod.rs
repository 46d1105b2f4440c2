//! Scene files: RON with defaults, overrides, checks, and messages that say where the fault is.
//!
//! ```
//! use common::scene::{Field, Invalid, Scene, SceneFields, SceneSource, scene_fields};
//! use serde::{Deserialize, Serialize};
//!
//! #[scene_fields]
//! #[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
//! struct Pond {
//!     /// From the surface to the bed.
//!     #[field(default = 2.0, unit = "m", range = 0.0..=10.0)]
//!     depth: f32,
//! }
//!
//! impl Scene for Pond {
//!     const VERSION: u32 = 1;
//!     const FIELDS: &[Field] = Self::DESCRIPTIONS;
//!
//!     fn check(&self) -> Result<(), Invalid> {
//!         self.check_fields()
//!     }
//! }
//!
//! let source = SceneSource::text("pond.ron", "(\n  depth: -2,\n)");
//! let error = source.load::<Pond>().unwrap_err();
//! assert_eq!(error.to_string(), "pond.ron:2:10: depth: must be from 0 to 10, but is -2");
//! assert_eq!(source.set("depth", "3").load::<Pond>().unwrap().depth, 3.0);
//! ```

pub(crate) mod change;
mod declared;
mod definition;
#[cfg(feature = "window")]
pub(crate) mod difference;
mod field;
pub(crate) mod form;
mod outline;
mod parse;
pub(crate) mod range;
pub(crate) mod script;
mod source;
pub(crate) mod table;

#[doc(hidden)]
pub use declared::Numbers;
pub use declared::SceneFields;
pub use definition::Scene;
pub(crate) use definition::check_whole;
pub use field::Field;
pub use parse::to_ron;
pub(crate) use parse::to_ron_at;
/// Declares each field of a scene's struct or enum once. Its default, its check, its widget in the
/// panel and its row of `--list-fields` all follow from that.
///
/// Put it above the derives of `Serialize` and `Deserialize`. It implements [`SceneFields`], and
/// `Default` for a struct, and has serde fill in missing fields and refuse unknown ones. The first
/// paragraph of a field's doc comment is its help. Do not have serde rename a field.
///
/// | In `#[field(..)]` | Means |
/// | --- | --- |
/// | `default = 9.81` | Its value if the file has none. Otherwise that is its type's default |
/// | `unit = "m/s²"` | Shown beside it |
/// | `range = 0.0..=100.0` | What a number may be, or each number of a vector, a list or an `Option` |
/// | `check = function` | A further check. It takes a reference to the value |
/// | `nested` | Its type is declared in this way too, or is a `Vec` or an `Option` of such a type. Without this, what is inside it is not checked |
/// | `live` | See [`Field::live`] |
/// | `choices = ["None", "4"]` | See [`Field::choices`] |
/// | `required` | A variant's field has no default |
/// | `hidden` | It has no description: for `version`, `seed` and `script` |
///
/// | In `#[scene_fields(..)]` | Means |
/// | --- | --- |
/// | `rule = Self::method` | A check across fields, made after each has passed its own |
/// | `presets = Preset` | A file may also give a `preset` of this type. The struct that `From` makes of it fills in what is left out |
///
/// ```
/// use common::scene::{Invalid, SceneFields, scene_fields};
/// use serde::{Deserialize, Serialize};
///
/// #[scene_fields(rule = Self::check_order)]
/// #[derive(Serialize, Deserialize)]
/// struct Tide {
///     /// The level at the ebb.
///     #[field(unit = "m", range = -9.0..=9.0, live)]
///     low: f32,
///     /// The level at the flood.
///     #[field(default = 2.0, unit = "m", range = -9.0..=9.0, live)]
///     high: f32,
/// }
///
/// impl Tide {
///     fn check_order(&self) -> Result<(), Invalid> {
///         if self.low <= self.high { Ok(()) } else { Err(Invalid::new("low", "is above `high`")) }
///     }
/// }
///
/// assert!(Tide::default().check_fields().is_ok());
/// let fault = Tide { low: 3.0, ..Tide::default() }.check_fields().unwrap_err();
/// assert_eq!(fault.to_string(), "low: is above `high`");
/// ```
pub use scene_field_macros::scene_fields;
pub use script::Script;
pub use simulation_basics::{Invalid, each, in_range, vector_within};
pub use source::{SceneError, SceneSource};
