//! Disjoint sets of numbers, for finding what is connected.
//!
//! ```
//! let mut sets = common::sets::Sets::new(4);
//! sets.join(3, 1);
//! assert_eq!(sets.numbered(), (vec![0, 1, 2, 1], 3));
//! ```

/// A union-find whose results do not depend on the order of the joins. It panics at a number that is
/// not a member.
#[derive(Clone, Debug)]
pub struct Sets {
    /// A lower member of the same set, or itself if it is the lowest.
    lower: Vec<u32>,
}

impl Sets {
    /// Each number below `count`, in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { lower: (0..count as u32).collect() }
    }

    /// The lowest number in the set of `member`.
    #[inline]
    pub fn lowest(&mut self, mut member: u32) -> u32 {
        while self.lower[member as usize] != member {
            self.lower[member as usize] = self.lower[self.lower[member as usize] as usize];
            member = self.lower[member as usize];
        }
        member
    }

    /// Makes one set of the two that hold `a` and `b`.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.lowest(a), self.lowest(b));
        self.lower[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, numbered from 0 in the order of their lowest members, and how many there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for member in 0..self.lower.len() {
            let lower = self.lower[member] as usize;
            self.lower[member] = if lower == member { count } else { self.lower[lower] };
            count += u32::from(lower == member);
        }
        (self.lower, count as usize)
    }
}
