//! Runs a program and yields each shard's events as soon as they are complete.

use std::{collections::VecDeque, sync::Arc};

use anyhow::{ensure, Result};
use hashbrown::HashSet;
use sp1_core_executor::{
    rv64im_costs, CompressedMemory, CompressedPages, ExecutionRecord, Program, RiscvAirId,
    SP1CoreOpts, SplicedMinimalTrace, SplicingVMEnum, SplitOpts,
};
use sp1_core_executor_runner::MinimalExecutorRunner;
use sp1_core_machine::{executor::trace_chunk, utils::emit_globals};
use sp1_hypercube::{
    air::{MachineAir, ShardRange, PROOF_NONCE_NUM_WORDS},
    MachineRecord,
};
use sp1_jit::TraceChunkRaw;

use crate::{Machine, F};

const NONCE: [u32; PROOF_NONCE_NUM_WORDS] = [0; PROOF_NONCE_NUM_WORDS];

/// The addresses below this one are the registers.
const FIRST_MEMORY_ADDRESS: u64 = 32;

/// What it takes to replay one core shard: the starting state and the values read from memory.
type Segment = SplicedMinimalTrace<TraceChunkRaw>;

/// Orders shards as the verifier wants them: precompile shards span no time and come first, and
/// memory shards come last, by address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    range: ShardRange,
    /// How many shards were complete before this one.
    pub sequence: usize,
}

pub struct Execution {
    machine: Machine,
    program: Arc<Program>,
    options: SP1CoreOpts,
    limits: SplitOpts,
    executor: MinimalExecutorRunner,
    /// Executed, and not yet replayed.
    segments: VecDeque<Segment>,
    /// Precompile calls that do not yet fill a shard of their own.
    waiting: ExecutionRecord,
    touched: HashSet<u64>,
    complete: VecDeque<ExecutionRecord>,
    yielded: usize,
}

impl Execution {
    pub fn new(machine: Machine, program: Arc<Program>, input: Option<&[u8]>) -> Self {
        let options = SP1CoreOpts::default();
        let mut executor = MinimalExecutorRunner::new(
            program.clone(),
            false,
            Some(options.minimal_trace_chunk_threshold),
            options.memory_limit,
            options.trace_chunk_slots,
        );
        if let Some(input) = input {
            executor.with_input(input);
        }
        Self {
            limits: SplitOpts::new(&options, program.instructions.len(), false),
            waiting: empty_record(&program),
            machine,
            program,
            options,
            executor,
            segments: VecDeque::new(),
            touched: HashSet::new(),
            complete: VecDeque::new(),
            yielded: 0,
        }
    }

    pub fn cycles(&self) -> u64 {
        self.executor.global_clk()
    }

    pub fn output(&self) -> &[u8] {
        self.executor.public_values_stream()
    }

    pub fn shards_yielded(&self) -> usize {
        self.yielded
    }

    /// Shards come in the order in which they fill up, which is not the verifier's.
    pub fn next_shard(&mut self) -> Result<Option<(Place, ExecutionRecord)>> {
        loop {
            if let Some(record) = self.complete.pop_front() {
                let place = Place { range: record.public_values.range(), sequence: self.yielded };
                self.yielded += 1;
                return Ok(Some((place, record)));
            } else if let Some(segment) = self.segments.pop_front() {
                self.replay(segment)?;
            } else if let Some(chunk) = self.executor.try_execute_chunk()? {
                let code = self.executor.exit_code();
                ensure!(code == 0, "it exited with code {code}");
                self.cut(&chunk)?;
            } else {
                return Ok(None);
            }
        }
    }

    /// Cuts a stretch of execution wherever SP1's estimate of a shard reaches its threshold.
    fn cut(&mut self, chunk: &TraceChunkRaw) -> Result<()> {
        let (mut addresses, mut pages) = (CompressedMemory::new(), CompressedPages::new());
        let (program, options) = (self.program.clone(), self.options.clone());
        let mut vm =
            SplicingVMEnum::new(chunk, program, &mut addresses, &mut pages, NONCE, options);
        let mut open = Some(Segment::new_full_trace(chunk.clone()));
        while let Some(mut segment) = open {
            vm.execute()?;
            segment.set_last_clk(vm.clk());
            self.segments.push_back(segment);
            open = vm.splice(chunk.clone());
        }
        Ok(())
    }

    fn replay(&mut self, segment: Segment) -> Result<()> {
        let (program, options) = (self.program.clone(), self.options.clone());
        let empty = empty_record(&program);
        let (halted, mut record, registers) =
            trace_chunk::<F>(program, options, segment, NONCE, empty)?;

        // SP1 lists these in a hash map's order, which differs from run to run.
        (record.cpu_local_memory_access)
            .sort_unstable_by_key(|access| (access.addr, access.initial_mem_access.timestamp));
        // Unlike the set that cutting collects, this has the words that only a precompile touches.
        let addresses = record.get_local_mem_events().map(|access| access.addr);
        self.touched.extend(addresses.filter(|&address| address >= FIRST_MEMORY_ADDRESS));

        if halted {
            let values = &record.public_values;
            ensure!(
                values.commit_syscall == 1 && values.commit_deferred_syscall == 1,
                "it did not call COMMIT and COMMIT_DEFERRED_PROOFS just before HALT"
            );
            let touched = std::mem::take(&mut self.touched);
            emit_globals(&self.executor, &mut record, registers, touched, HashSet::new());
        }
        self.waiting.append(&mut record.defer(&self.options.retained_events_presets));
        let share_last_shard = halted && self.has_room_for_memory(&record);
        let others = self.waiting.split(halted, &mut record, share_last_shard, &self.limits);
        self.complete.push_back(record);
        self.complete.extend(others);
        Ok(())
    }

    /// Whether the initial and final memory fit beside the last instructions. Every initialised
    /// word is also finalised, so the latter count bounds both.
    fn has_room_for_memory(&self, last: &ExecutionRecord) -> bool {
        estimated_cells(&self.machine, last) as u64 <= self.limits.pack_trace_threshold
            && self.waiting.global_memory_finalize_events.len()
                <= self.limits.combine_memory_threshold
    }
}

/// SP1 never sets a record's own estimate. The Global chip has no events yet: it will take two
/// rows for each word that the shard touches, and at most one for each system call.
fn estimated_cells(machine: &Machine, record: &ExecutionRecord) -> usize {
    let used = machine.chips().iter().filter(|chip| chip.included(record));
    let cells = used.map(|chip| chip.num_rows(record).unwrap_or(0) * chip.cost() as usize);
    let global_rows = 2 * record.get_local_mem_events().count() + record.syscall_events.len();
    cells.sum::<usize>() + global_rows * rv64im_costs()[&RiscvAirId::Global]
}

/// The last argument would leave global lookups to a GPU trace generator.
fn empty_record(program: &Arc<Program>) -> ExecutionRecord {
    ExecutionRecord::new(program.clone(), NONCE, false)
}
