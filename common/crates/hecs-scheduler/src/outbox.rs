//! What a parallel loop can write to, with the result of a serial loop.

/// Somewhere that [`Query::par_for_each_with`](crate::Query::par_for_each_with) can send things:
/// `&mut` [`Commands`](crate::Commands), `&mut` [`EventWriter`](crate::EventWriter), or a tuple of
/// those.
#[diagnostic::on_unimplemented(
    message = "a parallel loop cannot write to `{Self}`",
    label = "write `&mut commands`, `&mut *spawner`, `&mut events`, or a tuple of those"
)]
pub trait Outbox {
    /// What the loop's body gets: the same, without the `&mut`.
    type Writer<'a>;

    /// Holds what one batch sends.
    #[doc(hidden)]
    type Batch: Send;

    #[doc(hidden)]
    fn fork(&mut self) -> Self::Batch;

    #[doc(hidden)]
    fn writer(batch: &mut Self::Batch) -> Self::Writer<'_>;

    #[doc(hidden)]
    fn append(&mut self, batch: Self::Batch);
}

macro_rules! tuple_outbox {
    ($($O:ident $index:tt),*) => {
        impl<$($O: Outbox),*> Outbox for ($($O,)*) {
            type Writer<'a> = ($($O::Writer<'a>,)*);
            type Batch = ($($O::Batch,)*);

            fn fork(&mut self) -> Self::Batch {
                ($(self.$index.fork(),)*)
            }

            #[inline]
            fn writer(batch: &mut Self::Batch) -> Self::Writer<'_> {
                ($($O::writer(&mut batch.$index),)*)
            }

            fn append(&mut self, batch: Self::Batch) {
                $(self.$index.append(batch.$index);)*
            }
        }
    };
}
tuple_outbox!(A 0, B 1);
tuple_outbox!(A 0, B 1, C 2);
tuple_outbox!(A 0, B 1, C 2, D 3);
