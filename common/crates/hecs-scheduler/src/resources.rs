//! Values that exist once, outside any entity.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};

/// A type that can be a resource: any that threads can share. There is nothing to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a resource, since threads cannot share it",
    label = "a resource must be `Send + Sync + 'static`",
    note = "write `Arc` in place of `Rc`, and plain fields in place of `Cell` or `RefCell`",
    note = "or move the value into a closure, and add that with `main_thread(move |..| ..)`"
)]
pub trait Resource: Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + 'static> Resource for T {}

/// One value of each type, shared by the systems of a schedule.
///
/// ```
/// use hecs_scheduler::Resources;
///
/// struct Score(u32);
///
/// let mut resources = Resources::new();
/// resources.insert(Score(1));
/// resources.get_mut::<Score>().unwrap().0 += 1;
/// assert_eq!(resources.get::<Score>().unwrap().0, 2);
/// ```
#[derive(Default)]
pub struct Resources {
    /// Each holds an `AtomicRefCell<T>`. A type keeps its slot for good, so systems remember it.
    slots: Vec<Option<Box<dyn Any + Send + Sync>>>,
    slot_of: HashMap<TypeId, usize>,
}

impl Resources {
    /// No resources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stores `value`, and returns the one it replaces.
    pub fn insert<T: Resource>(&mut self, value: T) -> Option<T> {
        let previous = self.remove();
        let slot = *self.slot_of.entry(TypeId::of::<T>()).or_insert_with(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[slot] = Some(Box::new(AtomicRefCell::new(value)));
        previous
    }

    /// Takes the `T` out.
    pub fn remove<T: 'static>(&mut self) -> Option<T> {
        let slot = *self.slot_of.get(&TypeId::of::<T>())?;
        let cell = self.slots[slot].take()?.downcast::<AtomicRefCell<T>>().ok()?;
        Some(cell.into_inner())
    }

    /// Whether there is a `T`.
    pub fn contains<T: 'static>(&self) -> bool {
        self.contains_id(TypeId::of::<T>())
    }

    /// Borrows the `T`.
    pub fn get<T: 'static>(&self) -> Option<Res<'_, T>> {
        self.cell(&mut 0).map(|cell| Res(cell.borrow()))
    }

    /// Borrows the `T` for writing.
    pub fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        let slot = *self.slot_of.get(&TypeId::of::<T>())?;
        self.slots[slot].as_mut()?.downcast_mut().map(AtomicRefCell::get_mut)
    }

    /// Borrows the `T` for writing, after storing its default if there was none.
    pub fn get_or_default<T: Default + Resource>(&mut self) -> &mut T {
        if !self.contains::<T>() {
            self.insert(T::default());
        }
        self.get_mut().expect("it was just inserted")
    }

    pub(crate) fn contains_id(&self, id: TypeId) -> bool {
        self.slot_of.get(&id).is_some_and(|&slot| self.slots[slot].is_some())
    }

    /// Tries slot `hint` first, which saves a tiny system the cost of hashing.
    #[inline]
    pub(crate) fn cell<T: 'static>(&self, hint: &mut usize) -> Option<&AtomicRefCell<T>> {
        let in_slot = |slot: usize| self.slots.get(slot)?.as_ref()?.downcast_ref();
        in_slot(*hint).or_else(|| {
            *hint = self.find(TypeId::of::<T>())?;
            in_slot(*hint)
        })
    }

    #[cold]
    fn find(&self, id: TypeId) -> Option<usize> {
        self.slot_of.get(&id).copied()
    }
}

/// A system parameter that reads a resource. Ask for `Option<Res<T>>` if it may be missing.
///
/// ```
/// use hecs_scheduler::{Res, ResMut, Schedule, Stage};
/// # use hecs_scheduler::{Resources, hecs::World};
///
/// struct Bonus(u32);
/// struct Score(u32);
///
/// fn score(bonus: Option<Res<Bonus>>, mut score: ResMut<Score>) {
///     score.0 += 1 + bonus.map_or(0, |bonus| bonus.0);
/// }
///
/// # let (mut world, mut resources) = (World::new(), Resources::new());
/// let mut schedule =
///     Schedule::builder().resource(Score(0)).fixed(score).build(&mut world, &mut resources)?;
/// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
/// resources.insert(Bonus(10));
/// schedule.run(Stage::Fixed, &mut world, &mut resources)?;
/// assert_eq!(resources.get::<Score>().unwrap().0, 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Res<'a, T>(pub(crate) AtomicRef<'a, T>);

/// A system parameter that writes a resource. Ask for `Option<ResMut<T>>` if it may be missing.
pub struct ResMut<'a, T>(pub(crate) AtomicRefMut<'a, T>);

impl<T> Deref for Res<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Deref for ResMut<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for ResMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
