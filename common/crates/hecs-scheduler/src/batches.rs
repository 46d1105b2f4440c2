//! Shares batches among threads, and gathers what they give in a fixed order.

use rayon::prelude::*;

/// Batches handed to rayon at a time. They wait in an array on the stack, so that a parallel loop
/// allocates nothing.
const MAX_BATCHES_AT_ONCE: usize = 128;

/// Gives each batch a part of its own from `whole`, does the `work` in parallel, and joins the
/// parts to `whole` in the order of the batches.
pub(crate) fn fork_join<Batch: Send, Whole, Part: Send>(
    mut batches: impl Iterator<Item = Batch>,
    whole: &mut Whole,
    mut fork: impl FnMut(&mut Whole) -> Part,
    work: impl Fn(&mut Part, Batch) + Sync,
    mut join: impl FnMut(&mut Whole, Part),
) {
    loop {
        let mut slots = [const { None }; MAX_BATCHES_AT_ONCE];
        let mut filled = 0;
        for (slot, batch) in slots.iter_mut().zip(&mut batches) {
            *slot = Some((Some(batch), fork(whole)));
            filled += 1;
        }
        let jobs = &mut slots[..filled];
        jobs.par_iter_mut().with_max_len(1).for_each(|job| {
            if let Some((batch, part)) = job
                && let Some(batch) = batch.take()
            {
                work(part, batch);
            }
        });
        for (_, part) in jobs.iter_mut().filter_map(Option::take) {
            join(whole, part);
        }
        if filled < MAX_BATCHES_AT_ONCE {
            return;
        }
    }
}
