//! The ways to name a system or a group in an order.

use std::any::{TypeId, type_name};
use std::fmt;

use crate::access::short_name;
use crate::function::Function;

#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(unreachable_pub)]
pub enum Label {
    /// That of a system or of a group.
    Name(String),
    /// The type of a system's function, and that type's name.
    Function(TypeId, &'static str),
}

impl Label {
    pub(crate) fn of<F: 'static>() -> Self {
        Self::Function(TypeId::of::<F>(), type_name::<F>())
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

/// What `before` and `after` take: a system's function, one of your [`labels!`](crate::labels), or
/// a name as a string. `Marker` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a system or a group",
    label = "write a system's function, a variant of an enum declared in `labels!`, or a string"
)]
pub trait IntoLabel<Marker> {
    #[doc(hidden)]
    fn into_label(self) -> Label;
}

impl<T: Into<String>> IntoLabel<String> for T {
    fn into_label(self) -> Label {
        Label::Name(self.into())
    }
}

impl<F: Function<S>, S> IntoLabel<(S,)> for F {
    fn into_label(self) -> Label {
        Label::of::<F>()
    }
}

/// Declares an enum whose variants name groups of systems, or stages of your own. A slip in such a
/// name is a compile error, where one in a string is found only by `build`.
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
///     .system(Turn::Player, collide.in_group(Part::Physics).after(fly))
///     .system(Turn::Player, fly.in_group(Part::Physics))
///     .system(Turn::Player, steer.in_group(Part::Input))
///     .system(Turn::Monsters, chase)
///     .build(&mut world, &mut resources)?;
/// schedule.run(Turn::Player, &mut world, &mut resources)?;
/// schedule.run(Turn::Monsters, &mut world, &mut resources)?;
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
