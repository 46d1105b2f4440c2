//! A user's own struct of parameters.

/// Declares a struct whose fields are system parameters, and which is one itself.
///
/// It has one lifetime, and may then have type parameters, whose bounds are plain names. Inside a
/// query, write `&'static T`: it stands for a reference of any lifetime.
///
/// ```
/// use hecs_scheduler::{Query, ResMut, Schedule, Stage, params};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Bounty(u32);
/// struct Score(u32);
///
/// params! {
///     struct Scoring<'a> {
///         bounties: Query<'a, &'static Bounty>,
///         score: ResMut<'a, Score>,
///     }
/// }
///
/// impl Scoring<'_> {
///     fn claim_all(&mut self) {
///         self.score.0 += self.bounties.iter().map(|bounty| bounty.0).sum::<u32>();
///     }
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// world.extend([(Bounty(5),), (Bounty(7),)]);
/// let builder = Schedule::builder().resource(Score(0)).fixed(|mut all: Scoring| all.claim_all());
/// builder.build(&mut world, &mut resources)?.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert_eq!(resources.get::<Score>().unwrap().0, 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! params {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $Name:ident<$life:lifetime $(, $T:ident $(: $bound:ident $(+ $more:ident)*)?)*> {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $Field:ty),* $(,)?
        }
    )*) => {$(
        $(#[$attribute])*
        $visibility struct $Name<$life $(, $T: $crate::Resource $(+ $bound $(+ $more)*)?)*> {
            $($(#[$field_attribute])* $field_visibility $field: $Field,)*
        }

        impl<$life $(, $T: $crate::Resource $(+ $bound $(+ $more)*)?)*> $crate::SystemParam
            for $Name<$life $(, $T)*>
        {
            // Erased, so that a public struct may have fields of private types.
            type State = $crate::FieldStates;
            type Item<'item> = $Name<'item $(, $T)*>;
            const WORLD_USERS: usize = 0 $(+ <$Field as $crate::SystemParam>::WORLD_USERS)*;

            fn init(access: &mut $crate::Access, resources: &mut $crate::Resources) -> Self::State {
                $crate::FieldStates::new(($(<$Field as $crate::SystemParam>::init(access, resources),)*))
            }

            fn fetch<'item>(
                states: &'item mut Self::State,
                from: &mut $crate::Sources<'item>,
            ) -> ::std::result::Result<Self::Item<'item>, $crate::SystemError> {
                let ($($field,)*) = states.get::<($(<$Field as $crate::SystemParam>::State,)*)>();
                ::std::result::Result::Ok($Name { $($field: <$Field as $crate::SystemParam>::fetch($field, from)?,)* })
            }

            fn apply(
                states: &mut Self::State,
                world: &mut $crate::hecs::World,
                resources: &mut $crate::Resources,
            ) {
                let ($($field,)*) = states.get::<($(<$Field as $crate::SystemParam>::State,)*)>();
                $(<$Field as $crate::SystemParam>::apply($field, world, resources);)*
            }

            fn show_memory(states: &mut Self::State, to: &mut $crate::Visitor<'_>) {
                let ($($field,)*) = states.get::<($(<$Field as $crate::SystemParam>::State,)*)>();
                $(<$Field as $crate::SystemParam>::show_memory($field, to);)*
            }
        }
    )*};
}

/// The states of a struct's fields, as a tuple.
pub struct FieldStates(Box<dyn std::any::Any + Send>);

#[allow(missing_docs)]
impl FieldStates {
    pub fn new<T: Send + 'static>(states: T) -> Self {
        Self(Box::new(states))
    }

    #[inline]
    pub fn get<T: 'static>(&mut self) -> &mut T {
        self.0.downcast_mut().expect("the macro asks for the type that it stored")
    }
}
