//! From a checkpoint to its segment's trace, with OpenVM's own chips.

use std::sync::Arc;

use openvm_circuit::arch::execution_mode::Segment;
use openvm_cpu_backend::CpuBackend;
use openvm_stark_backend::{
    p3_field::PrimeCharacteristicRing,
    p3_matrix::dense::RowMajorMatrix,
    p3_maybe_rayon::prelude::*,
    prover::{CommittedTraceData, MatrixDimensions, TraceCommitter},
    StarkEngine,
};
use openvm_stark_sdk::config::app_params_with_100_bits_security;
use shardspark_bridge::{guest::Fault, trace::Trace};
use shardspark_openvm::{Config, CpuEngine, F};

use crate::{
    checkpoint::Checkpoint,
    program::{Program, Sizes},
};

/// The least that OpenVM's parameters allow.
const LOG_LEAST_STACKING_HEIGHT: usize = 11;

pub fn build(program: &Program, checkpoint: &Checkpoint) -> Result<Trace, Fault> {
    let Checkpoint { number, segment, pc, .. } = checkpoint;
    let Sizes { log_stacking_height, height_option, memory_option, .. } = program.sizes;
    let unbuildable = |cause: String| {
        Fault::new(format!("shard {number}, which starts there, cannot be built: {cause}"))
            .at((*pc).into())
    };
    let too_large = |cause| unbuildable(cause).remedy(format!("Lower {memory_option}."));

    let mut vm = program.fresh_vm();
    vm.load_program(uncommitted_instructions(program.rows()));
    let mut interpreter = vm.preflight_interpreter(&program.executable).expect("it was rehearsed");
    let state = checkpoint.state(program.system());
    let run = vm
        .execute_preflight(&mut interpreter, state, Some(segment.num_insns), &segment.trace_heights)
        .map_err(|cause| unbuildable(cause.to_string()))?;
    drop(run.to_state);
    let touched = run.system_records.touched_memory.iter().map(|(address, _)| *address);
    vm.transport_init_memory_to_device(&checkpoint.small_memory(program.system(), touched));
    let mut context = vm
        .generate_proving_ctx(run.system_records, run.record_arenas)
        .map_err(|cause| too_large(cause.to_string()))?;

    for (chip, air) in &mut context.per_trace {
        let rows = air.common_main.height();
        if rows > 1 << log_stacking_height {
            let cause = format!("a table has {rows} rows, over 2^{log_stacking_height}");
            return Err(unbuildable(cause).remedy(format!("Raise {height_option}.")));
        }
        if program.proving_key.per_air[*chip].air_name.starts_with("Poseidon2Periphery") {
            sort_rows(&mut air.common_main);
        }
    }
    program.machine.pack(context).map_err(|cause| too_large(cause.to_string()))
}

/// A bound on those of the trace, since OpenVM meters the memory's chips by whole pages.
pub fn most_cells(program: &Program, segment: &Segment) -> usize {
    let chips = program.proving_key.per_air.iter().zip(&segment.trace_heights);
    let used = chips.filter(|(_, &rows)| rows > 0);
    used.map(|(air, &rows)| air.vk.params.width.common_main * (rows as usize).next_power_of_two())
        .sum()
}

/// The program's chip reads only the height of its instructions, and their commitment takes seconds.
fn uncommitted_instructions(rows: usize) -> CommittedTraceData<CpuBackend<Config>> {
    let engine = CpuEngine::new(app_params_with_100_bits_security(LOG_LEAST_STACKING_HEIGHT));
    let column = |rows| RowMajorMatrix::new_col(F::zero_vec(rows));
    let (commitment, data) = engine.device().commit(&[&column(1)]).expect("one cell fits");
    CommittedTraceData { commitment, trace: column(rows), data: Arc::new(data) }
}

/// OpenVM takes Poseidon2's rows from a concurrent hash map, in an order that is left to chance. No
/// constraint of that chip reads a next row.
fn sort_rows(table: &mut RowMajorMatrix<F>) {
    let mut rows: Vec<_> = table.values.chunks(table.width).collect();
    rows.par_sort_unstable();
    table.values = rows.concat();
}
