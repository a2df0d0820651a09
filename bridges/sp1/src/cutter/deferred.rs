//! The open shard of a precompile.

use sp1_core_executor::{Program, RiscvAirId};

use crate::checkpoint::{add_call, Call, Calls, Checkpoint, Rows};

#[derive(Default)]
pub(super) struct Deferred {
    rows: Rows,
    calls: Calls,
}

impl Deferred {
    /// Returns how many calls the shard now has.
    pub fn add(&mut self, call: &Call, chip: RiscvAirId, words: u64) -> usize {
        self.calls.push(call);
        add_call(&mut self.rows, chip);
        self.rows[RiscvAirId::MemoryLocal] += words;
        self.rows[RiscvAirId::SyscallPrecompile] += 1;
        self.rows[RiscvAirId::SyscallPrecompile] as usize
    }

    pub fn close(self, program: &Program) -> Checkpoint {
        Checkpoint::of_calls(program, self.rows, self.calls)
    }
}
