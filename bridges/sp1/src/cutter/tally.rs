//! The size of the open core shard: SP1's estimate, which decides the cut, and the exact rows.

use std::mem;

use sp1_core_executor::{
    RiscvAirId::*, ShardingThreshold, BYTE_NUM_ROWS, CLK_INC, MAXIMUM_CYCLE_AREA,
    MAXIMUM_PADDING_AREA, RANGE_NUM_ROWS,
};

use crate::{
    checkpoint::{add_call, cost, Rows},
    executor::{Executor, Precompiled, Processor, ERA},
};

/// What SP1 keeps free in every shard for the calls that halt.
const HALT_AREA: u64 = 1 << 18;
pub(super) const HALT_HEIGHT: u64 = 1 << 10;

const REGISTERS: u64 = 32;
const STEP: u64 = CLK_INC as u64;

/// The most that an instruction adds to the estimate, if it is no call and not near an era's end.
/// That is a StoreByte row, a word taken over, with its two Global rows, and a carry.
const INSTRUCTION_AREA: u64 = 50 + 20 + 2 * 241 + 14;
const INSTRUCTION_HEIGHT: u64 = 2;

/// SP1's bounds on any cycle's area and rows are those of so many instructions.
const CALL_INSTRUCTIONS: u64 = 512;

pub(super) struct Tally {
    threshold: ShardingThreshold,
    start_clock: u64,
    /// Those of retained precompiles, SyscallCore and the bumps of clocks.
    rows: Rows,
    /// What the estimate has beyond the exact rows.
    excess: Rows,
    /// A bit for each register that the shard accessed in earlier eras.
    accessed: u32,
    /// The estimate cannot reach the threshold in fewer instructions.
    slack: u64,
}

/// The counts before a step.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub clock: u64,
    cycles: u64,
    carries: u64,
}

impl Mark {
    pub fn new(executor: &Executor) -> Self {
        let processor = &executor.processor;
        Self { clock: processor.clock, cycles: executor.cycles, carries: processor.rows[StateBump] }
    }
}

impl Tally {
    pub fn new(threshold: ShardingThreshold, executor: &mut Executor) -> Self {
        take_accessed(&mut executor.processor);
        let (start_clock, rows) = (executor.processor.clock, Rows::default());
        Self { threshold, start_clock, rows, excess: rows, accessed: 0, slack: 0 }
    }

    /// How many instructions may run before the next `note`. The last two of an era run alone.
    pub fn limit(&self, executor: &Executor) -> u64 {
        let in_era = (ERA - executor.processor.clock % ERA) / STEP;
        let slack = if executor.commitment.has_begun() { u64::MAX } else { self.slack };
        in_era.saturating_sub(1).min(slack).max(1)
    }

    pub fn note(&mut self, before: Mark, executor: &mut Executor, call: Option<&Precompiled>) {
        match call {
            Some(Precompiled { loan: Some(loan), .. }) => {
                self.rows[SyscallCore] += 1;
                self.excess[MemoryLocal] += loan.untouched_words;
            }
            Some(retained) => add_call(&mut self.rows, retained.chip),
            None => {}
        }
        let worth =
            if call.is_some() { CALL_INSTRUCTIONS } else { executor.cycles - before.cycles };
        self.slack = self.slack.saturating_sub(worth);
        // SP1's estimate expects a bump of the state one instruction early, too.
        if before.clock / ERA != (executor.processor.clock + STEP) / ERA {
            self.near_end_of_era(before, &mut executor.processor);
        }
    }

    /// Whether SP1 would end the shard here, had the program not begun to commit.
    pub fn is_full(&mut self, executor: &Executor) -> bool {
        if self.slack == 0 {
            self.slack = self.measure_slack(executor);
        }
        self.slack == 0
    }

    /// If the shard ended now.
    pub fn rows(&self, executor: &Executor) -> Rows {
        let mut rows = self.common_rows(executor);
        let processor = &executor.processor;
        rows[MemoryBump] += self.bumped_registers(processor, processor.clock);
        if executor.has_halted {
            rows[MemoryLocal] += u64::from((self.accessed | processor.accessed).count_ones());
        } else {
            rows[MemoryLocal] += REGISTERS;
            rows[MemoryBump] += REGISTERS;
        }
        rows
    }

    /// One row of StateBump serves an instruction that both carries and ends an era.
    fn near_end_of_era(&mut self, before: Mark, processor: &mut Processor) {
        let state_bump = u64::from(processor.rows[StateBump] == before.carries);
        if before.clock / ERA == processor.clock / ERA {
            self.excess[StateBump] += state_bump;
        } else {
            self.rows[StateBump] += state_bump;
            self.rows[MemoryBump] += self.bumped_registers(processor, before.clock);
            self.accessed |= take_accessed(processor);
        }
        self.slack = 0;
    }

    /// In each era but the shard's first, a register takes a row of MemoryBump if an instruction is
    /// the first to access it.
    fn bumped_registers(&self, processor: &Processor, clock: u64) -> u64 {
        match clock / ERA == self.start_clock / ERA {
            true => 0,
            false => (processor.accessed & !processor.accessed_by_calls).count_ones().into(),
        }
    }

    fn common_rows(&self, executor: &Executor) -> Rows {
        let processor = &executor.processor;
        let mut rows = Rows::from_fn(|chip| self.rows[chip] + processor.rows[chip]);
        rows[MemoryLocal] += executor.ram.taken_words;
        rows
    }

    fn measure_slack(&self, executor: &Executor) -> u64 {
        let mut rows = self.common_rows(executor);
        rows[StateBump] += self.excess[StateBump];
        rows[MemoryLocal] += self.excess[MemoryLocal] + REGISTERS;
        rows[MemoryBump] = REGISTERS * (executor.processor.clock / ERA - self.start_clock / ERA);
        rows[Global] = 2 * rows[MemoryLocal] + rows[SyscallCore];
        let height = rows.values().fold(0, |most, &rows| rows.max(most)) + HALT_HEIGHT;

        rows[Program] = executor.code.program.instructions.len().next_multiple_of(32) as u64;
        (rows[Byte], rows[Range]) = (BYTE_NUM_ROWS, RANGE_NUM_ROWS);
        let cells: u64 = rows.iter().map(|(chip, rows)| rows * cost(chip)).sum();
        let area = cells + MAXIMUM_PADDING_AREA + MAXIMUM_CYCLE_AREA + HALT_AREA;

        let ShardingThreshold { element_threshold, height_threshold } = self.threshold;
        let by_area = element_threshold.saturating_sub(area).div_ceil(INSTRUCTION_AREA);
        by_area.min(height_threshold.saturating_sub(height).div_ceil(INSTRUCTION_HEIGHT))
    }
}

fn take_accessed(processor: &mut Processor) -> u32 {
    processor.accessed_by_calls = 0;
    mem::take(&mut processor.accessed)
}
