//! The first and last value of every word that a run used.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sp1_core_executor::{
    chunked_memory_init_events,
    events::{MemoryInitializeFinalizeEvent as Word, MemoryRecord},
    rv64im_costs, ExecutionRecord, RiscvAirId, SplitOpts,
};
use sp1_hypercube::air::{MachineAir, PublicValues};
use sp1_jit::SyscallContext;

use crate::{execute::Executor, replay::empty_record, Machine, Store, StoreError};

/// One shard's part of them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Memory {
    public_values: PublicValues<u32, u64, u64, u32>,
    first: Vec<Word>,
    last: Vec<Word>,
}

impl Memory {
    /// Returns the file's name.
    pub fn save(store: &Store, index: usize, shard: ExecutionRecord) -> Result<String, StoreError> {
        let name = format!("memory-{index:05}.bin");
        let memory = Self {
            public_values: shard.public_values,
            first: shard.global_memory_initialize_events,
            last: shard.global_memory_finalize_events,
        };
        store.save(&name, &memory).map(|()| name)
    }

    pub fn add_to(self, shard: &mut ExecutionRecord) {
        shard.public_values = self.public_values;
        shard.global_memory_initialize_events = self.first;
        shard.global_memory_finalize_events = self.last;
    }
}

/// A word starts as the input that was read into it, or as zero. The key holds the first values of
/// the program's image, and those words must end even if nothing touched them.
pub(crate) fn events(executor: &Executor, registers: &[MemoryRecord]) -> ExecutionRecord {
    let program = executor.program();
    let inputs =
        executor.hints().iter().flat_map(|(at, bytes)| chunked_memory_init_events(*at, bytes));
    let inputs: HashMap<_, _> = inputs.map(|word| (word.addr, word.value)).collect();
    let registers = (0..).zip(registers).map(|(at, end)| (at, end.value, end.timestamp));
    let words = executor.init_addr_iter().into_iter().map(|at| {
        let end = executor.get_memory_value(at);
        (at, end.value, end.clk)
    });

    let mut record = empty_record(&program);
    for (address, value, last_use) in registers.chain(words) {
        let (input, in_image) = (inputs.get(&address), program.memory_image.contains_key(&address));
        let first = input.copied().or((last_use > 0 && !in_image).then_some(0));
        (record.global_memory_initialize_events)
            .extend(first.map(|v| Word::initialize(address, v)));
        if first.is_some() || in_image {
            record.global_memory_finalize_events.push(Word::finalize(address, value, last_use));
        }
    }
    record
}

/// Whether the words fit beside the last instructions. Every word that starts also ends, so the
/// latter count bounds both.
pub(crate) fn fits_beside(
    machine: &Machine,
    last: &ExecutionRecord,
    words: &ExecutionRecord,
    limits: &SplitOpts,
) -> bool {
    estimated_cells(machine, last) as u64 <= limits.pack_trace_threshold
        && words.global_memory_finalize_events.len() <= limits.combine_memory_threshold
}

/// SP1 never sets a record's own estimate. The Global chip has no events yet: it will take two
/// rows for each word that the shard touches, and at most one for each system call.
fn estimated_cells(machine: &Machine, record: &ExecutionRecord) -> usize {
    let used = machine.chips().iter().filter(|chip| chip.included(record));
    let cells = used.map(|chip| chip.num_rows(record).unwrap_or(0) * chip.cost() as usize);
    let global_rows = 2 * record.get_local_mem_events().count() + record.syscall_events.len();
    cells.sum::<usize>() + global_rows * rv64im_costs()[&RiscvAirId::Global]
}
