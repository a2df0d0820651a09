//! Makes the checkpoint of each kind of shard, with its public values.

use std::sync::Arc;

use slop_algebra::PrimeField32;
use sp1_core_executor::{Program, RiscvAirId, HALT_PC};
use sp1_hypercube::air::PublicValues;

use super::{
    contents::{Calls, Checkpoint, Halt, Memory, Stretch},
    rows::{Rows, Tables},
};
use crate::base::{empty_record, F, NONCE};

type Values = PublicValues<u32, u64, u64, u32>;

impl Checkpoint {
    /// Only the shard that halts commits, and only it may hold memory.
    pub(crate) fn of_stretch(
        program: &Arc<Program>,
        rows: Rows,
        stretch: Stretch,
        halt: Option<Halt>,
        memory: Option<Memory>,
    ) -> Self {
        let mut record = empty_record(program);
        let values = &mut record.public_values;
        (values.pc_start, values.next_pc) = (stretch.start_pc, stretch.end_pc);
        values.initial_timestamp = stretch.start_clock;
        values.last_timestamp = stretch.end_clock;
        if let Some(halt) = halt {
            values.committed_value_digest = halt.digest;
            values.deferred_proofs_digest = halt.deferred_digest;
            (values.commit_syscall, values.commit_deferred_syscall) = (1, 1);
        }
        record.finalize_public_values::<F>(true);
        Self::new(program, rows, record.public_values, Some(stretch), Calls::default(), memory)
    }

    pub(crate) fn of_calls(program: &Program, rows: Rows, calls: Calls) -> Self {
        Self::new(program, rows, Calls::public_values(program), None, calls, None)
    }

    pub(crate) fn of_memory(program: &Program, memory: Memory) -> Self {
        let values = memory.halt.public_values();
        Self::new(program, Rows::default(), values, None, Calls::default(), Some(memory))
    }

    fn new(
        program: &Program,
        mut rows: Rows,
        mut values: Values,
        stretch: Option<Stretch>,
        calls: Calls,
        memory: Option<Memory>,
    ) -> Self {
        if let Some(memory) = &memory {
            memory.set_addresses(&mut values);
            rows[RiscvAirId::MemoryGlobalInit] = memory.first.len() as u64;
            rows[RiscvAirId::MemoryGlobalFinalize] = memory.last.len() as u64;
        }
        let tables = Tables::new(rows, program, stretch.is_some());
        values.global_init_count = tables.rows(RiscvAirId::MemoryGlobalInit) as u32;
        values.global_finalize_count = tables.rows(RiscvAirId::MemoryGlobalFinalize) as u32;
        values.global_count = tables.rows(RiscvAirId::Global) as u32;
        let elements = values.to_vec::<F>().into_iter();
        let public_values = elements.map(|value| value.as_canonical_u32().into()).collect();
        Self { tables, public_values, stretch, calls, memory }
    }
}

impl Calls {
    /// A precompile shard has the state before the first instruction.
    pub fn public_values(program: &Program) -> Values {
        let mut values = Values { proof_nonce: NONCE, ..Values::default() };
        values.update_initialized_state(program.pc_start_abs, false, None, None);
        values
    }
}

impl Halt {
    /// A memory shard has the state after the last instruction.
    pub fn public_values(&self) -> Values {
        let mut values = Values::default();
        values.update_finalized_state_from_public_values(&Values {
            last_timestamp: self.clock,
            next_pc: HALT_PC,
            committed_value_digest: self.digest,
            deferred_proofs_digest: self.deferred_digest,
            proof_nonce: NONCE,
            ..Values::default()
        });
        values
    }
}

impl Memory {
    pub fn set_addresses(&self, values: &mut Values) {
        values.previous_init_addr = self.previous_first;
        values.previous_finalize_addr = self.previous_last;
        (values.last_init_addr, values.last_finalize_addr) = self.ends();
    }
}
