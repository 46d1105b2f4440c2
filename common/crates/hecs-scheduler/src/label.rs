//! The ways to name a system or a group in an order.

use std::any::{TypeId, type_name};
use std::fmt;

use crate::access::short_name;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    /// That of a system or of a group.
    Name(String),
    /// The type of a system's function, and that type's name.
    Function(TypeId, &'static str),
}

impl Label {
    pub(crate) fn of<F: 'static>() -> Self {
        Self::Function(TypeId::of::<F>(), type_name::<F>())
    }

    pub(crate) fn of_function<F: 'static>(_: F) -> Self {
        // Any other value shares its type with others.
        const { assert!(size_of::<F>() == 0, "name a `fn` itself, or give this system a group") };
        Self::of::<F>()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Function(_, path) => match path.find("::{{closure}}") {
                Some(end) => write!(f, "closure in {}", short_name(&path[..end])),
                None => f.write_str(&short_name(path)),
            },
        }
    }
}

/// Declares an enum whose variants name groups of systems, or stages of your own. A slip in such a
/// name is a compile error, where one in a string is found only by `build`.
///
/// The enum gets `Clone`, `Copy`, `PartialEq`, `Eq`, `Hash` and `Debug`.
///
/// ```
/// use hecs_scheduler::{IntoSystem, ResMut, Schedule, labels};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// labels! {
///     enum Part { Input, Physics }
///     enum Turn { Player, Monsters }
/// }
///
/// fn steer(mut log: ResMut<String>) { log.push('s') }
/// fn fly(mut log: ResMut<String>) { log.push('f') }
/// fn collide(mut log: ResMut<String>) { log.push('c') }
/// fn chase(mut log: ResMut<String>) { log.push('!') }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let mut schedule = Schedule::builder()
///     .resource(String::new())
///     .order_groups([Part::Input, Part::Physics])
///     .add_to(Turn::Player, collide.in_group(Part::Physics).after_system(fly))
///     .add_to(Turn::Player, fly.in_group(Part::Physics))
///     .add_to(Turn::Player, steer.in_group(Part::Input))
///     .add_to(Turn::Monsters, chase)
///     .build(&mut world, &mut resources)?;
/// schedule.run_stage(Turn::Player, &mut world, &mut resources)?;
/// schedule.run_stage(Turn::Monsters, &mut world, &mut resources)?;
/// assert_eq!(*resources.get::<String>().unwrap(), "sfc!");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! labels {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis enum $Name:ident { $($(#[$variant_attribute:meta])* $Variant:ident),* $(,)? }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        $visibility enum $Name { $($(#[$variant_attribute])* $Variant),* }

        impl ::std::convert::From<$Name> for ::std::string::String {
            // With the whole path, so that two modules may each have a label of one name.
            fn from(label: $Name) -> Self {
                ::std::format!("{}::{label:?}", ::std::any::type_name::<$Name>())
            }
        }

        impl $crate::StageLabel for $Name {}
    )*};
}
