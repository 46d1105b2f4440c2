//! Makes a plain reference among a system's parameters a compile error that says what to write.
//!
//! Each is a parameter if its target has a trait that nothing has. The trait carries the message.
//! Where the compiler shows only the trait's name, as after `system.once()`, that says it too.

use crate::access::Access;
use crate::param::{Fetched, SystemParam};
use crate::resources::Resources;
use crate::sources::Sources;

#[diagnostic::on_unimplemented(
    message = "a system cannot take `&{Self}`",
    label = "write `Res<{Self}>` for a resource, or `Query<&{Self}>` for components"
)]
#[allow(unreachable_pub)]
pub trait WriteResOrQueryInstead {}

#[diagnostic::on_unimplemented(
    message = "a system cannot take `&mut {Self}`",
    label = "write `ResMut<{Self}>` for a resource, or `Query<&mut {Self}>` for components",
    note = "for the whole world, take `(&mut World, &mut Resources)` and add it as `exclusive(system)`"
)]
#[allow(unreachable_pub)]
pub trait WriteResMutOrQueryInstead {}

macro_rules! never_a_param {
    ($Reference:ty, $Advice:ident) => {
        #[doc(hidden)]
        impl<T: $Advice + ?Sized> SystemParam for $Reference {
            type State = ();
            type Item<'a> = Self;

            fn init(_: &mut Access, _: &mut Resources) {}

            fn fetch<'a>(_: &'a mut (), _: &mut Sources<'a>) -> Fetched<'a, Self> {
                unreachable!("no type has the trait")
            }
        }
    };
}
never_a_param!(&T, WriteResOrQueryInstead);
never_a_param!(&mut T, WriteResMutOrQueryInstead);
