//! Any function at all, whatever it takes.

use crate::tuples::for_each_tuple;

/// Lets the compiler infer `Signature`, the type of a pointer to the function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function",
    label = "write the name of a `fn`; a group or a string goes to `before` or `after`"
)]
#[allow(unreachable_pub)]
pub trait Function<Signature>: 'static {}

macro_rules! function {
    ($($P:ident),*) => {
        impl<Func: FnMut($($P),*) -> Out + 'static, Out, $($P),*> Function<fn($($P),*) -> Out> for Func {}
    };
}
for_each_tuple!(function);
