//! Where a run's cycles go, from samples of its program counter.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use super::functions::Functions;

/// A sample at cycle c stands for the 1 + c / DENSITY cycles from there. So a run of DENSITY cycles
/// is counted exactly, one of n takes about DENSITY·(1 + ln(n / DENSITY)) samples, and no loop can
/// keep step with them.
const DENSITY: u64 = 1 << 14;

const MOST_FUNCTIONS: usize = 1000;

/// Code outside any function is counted in blocks of this size.
const BLOCK_BYTES: u64 = 256;

pub struct Profile {
    /// The cycle of the next sample.
    due: u64,
    last_pc: u64,
    cycles_at: HashMap<u64, u64>,
}

impl Profile {
    pub fn new(is_wanted: bool) -> Self {
        Self { due: if is_wanted { 0 } else { u64::MAX }, last_pc: 0, cycles_at: HashMap::new() }
    }

    /// The instruction at `pc` comes after so many `cycles`. Returns how many instructions may run
    /// before the next call.
    #[inline(always)]
    pub fn note(&mut self, cycles: u64, pc: u64) -> u64 {
        if cycles == self.due {
            self.sample(pc);
        }
        self.due - cycles
    }

    #[cold]
    fn sample(&mut self, pc: u64) {
        let stride = 1 + self.due / DENSITY;
        *self.cycles_at.entry(pc).or_default() += stride;
        (self.due, self.last_pc) = (self.due + stride, pc);
    }

    /// The parts add up to the run's `cycles`. There are none if no profile was wanted.
    pub fn by_function(mut self, elf: &[u8], cycles: u64) -> Option<BTreeMap<String, u64>> {
        *self.cycles_at.get_mut(&self.last_pc)? -= self.due - cycles;
        let (functions, mut totals) = (Functions::of(elf), BTreeMap::<_, u64>::new());
        for (pc, count) in self.cycles_at {
            let block = || format!("code at {:#x}", pc - pc % BLOCK_BYTES);
            *totals.entry(functions.at(pc).unwrap_or_else(block)).or_default() += count;
        }
        let mut ranked: Vec<_> = totals.into_iter().collect();
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        if ranked.len() > MOST_FUNCTIONS {
            let rest = ranked.drain(MOST_FUNCTIONS..).map(|(_, count)| count).sum();
            ranked.push(("all other code".to_owned(), rest));
        }
        Some(ranked.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(cycles: u64, pc_at: impl Fn(u64) -> u64) -> BTreeMap<String, u64> {
        let (mut profile, mut cycle) = (Profile::new(true), 0);
        while cycle < cycles {
            cycle += profile.note(cycle, pc_at(cycle));
        }
        let totals = profile.by_function(&[], cycles).unwrap();
        assert_eq!(totals.values().sum::<u64>(), cycles);
        totals
    }

    /// A loop of 64 instructions, of which a quarter lie in the first block.
    fn in_loop(cycle: u64) -> u64 {
        0x1c0 + 4 * (cycle % 64)
    }

    #[test]
    fn is_exact_for_a_short_run_and_close_for_a_long_one() {
        assert_eq!(profile(DENSITY, in_loop)["code at 0x100"], DENSITY / 4);
        for cycles in [1_000_003, 1 << 30, 1 << 37] {
            let share = profile(cycles, in_loop)["code at 0x100"] as f64 / cycles as f64;
            assert!((share - 0.25).abs() < 0.01, "{share} of {cycles}");
        }
    }

    #[test]
    fn is_bounded_and_only_made_if_wanted() {
        assert_eq!(profile(5000, |cycle| cycle * BLOCK_BYTES)["all other code"], 4000);
        let mut unwanted = Profile::new(false);
        assert_eq!(unwanted.note(0, 0), u64::MAX);
        assert_eq!(unwanted.by_function(&[], 1), None);
    }
}
