//! The first and last value of every word that a run used.

use std::iter::from_fn;

use sp1_core_executor::{events::MemoryRecord, RiscvAirId::*, SplitOpts};

use crate::{
    checkpoint::{cost, Halt, Memory, Tables},
    executor::Executor,
};

/// The state of a program that has halted.
pub(super) struct Words<'a> {
    pub executor: &'a Executor<'a>,
    pub registers: [MemoryRecord; 32],
}

impl Words<'_> {
    pub fn halt(&self) -> Halt {
        let Executor { processor, commitment, .. } = self.executor;
        Halt {
            clock: processor.clock,
            digest: commitment.digest(),
            deferred_digest: commitment.deferred_digest(),
        }
    }

    /// Whether the words fit beside the last instructions. Every word that starts also ends, so the
    /// latter count bounds both.
    pub fn fit_beside(&self, last: &Tables, limits: &SplitOpts) -> bool {
        estimated_cells(last) <= limits.pack_trace_threshold
            && self.last_values().nth(limits.combine_memory_threshold).is_none()
    }

    /// All first values and then all last ones, `capacity` to a shard, as SP1 splits them. Its
    /// `split` would hold them all twice, in 12 times the guest's memory.
    pub fn parts(&self, capacity: usize) -> impl Iterator<Item = Memory> + '_ {
        let (mut firsts, mut lasts) = (self.first_values().fuse(), self.last_values());
        let mut ends = (0, 0);
        from_fn(move || {
            let first: Vec<_> = firsts.by_ref().take(capacity).collect();
            let last: Vec<_> = lasts.by_ref().take(capacity - first.len()).collect();
            let (previous_first, previous_last) = ends;
            let part = Memory { halt: self.halt(), previous_first, previous_last, first, last };
            ends = part.ends();
            (part.first.len() + part.last.len() > 0).then_some(part)
        })
    }

    /// A word starts as the input that was read into it, or as zero. The key holds the first values
    /// of the program's image.
    fn first_values(&self) -> impl Iterator<Item = [u64; 2]> + '_ {
        let ram = &self.executor.ram;
        self.all().filter_map(|[address, _, clock]| {
            let zero = || (clock > 0 && !ram.in_image(address)).then_some(0);
            Some([address, ram.input_at(address).or_else(zero)?])
        })
    }

    /// The words of the image and of the input must end even if nothing touched them.
    fn last_values(&self) -> impl Iterator<Item = [u64; 3]> + '_ {
        let ram = &self.executor.ram;
        self.all().filter(|&[address, _, clock]| {
            clock > 0 || ram.in_image(address) || ram.input_at(address).is_some()
        })
    }

    fn all(&self) -> impl Iterator<Item = [u64; 3]> + '_ {
        let registers = (0..).zip(self.registers).map(|(at, end)| [at, end.value, end.timestamp]);
        registers.chain(self.executor.ram.words().map(|(at, end)| [at, end.value, end.clk]))
    }
}

/// Preprocessed columns count too. The Global chip counts as its least height, two rows for each
/// word that the shard touches, and one for each system call.
fn estimated_cells(tables: &Tables) -> u64 {
    let global = 16 + 2 * tables.rows(MemoryLocal) + tables.rows(SyscallInstrs);
    let others = tables.heights().filter(|&(chip, _)| chip != Global);
    others.map(|(chip, height)| height as u64 * cost(chip)).sum::<u64>() + global * cost(Global)
}
