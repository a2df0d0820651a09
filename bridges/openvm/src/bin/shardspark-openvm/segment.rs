//! From a checkpoint to its segment's records and tables.

use std::{collections::HashMap, iter, mem, sync::Arc};

use openvm_circuit::{
    arch::{
        execution_mode::Segment, hasher::HasherChip, MatrixRecordArena, VmBuilder, VmChipComplex,
        VmCircuitConfig, BOUNDARY_AIR_ID, CONNECTOR_AIR_ID, MERKLE_AIR_ID, PROGRAM_AIR_ID,
    },
    primitives::Chip,
    system::{poseidon2::Poseidon2PeripheryChip, SystemChipInventory},
};
use openvm_cpu_backend::CpuBackend;
use openvm_keccak256_circuit::keccakf_op::KeccakfOpChip;
use openvm_sdk_config::SdkVmCpuBuilder;
use openvm_stark_backend::{
    p3_field::{PrimeCharacteristicRing, PrimeField32},
    p3_matrix::dense::RowMajorMatrix,
    p3_maybe_rayon::prelude::*,
    prover::{AirProvingContext, MatrixDimensions},
};
use shardspark_bridge::{guest::Fault, table::Table};
use shardspark_openvm::{Config, Context, CpuEngine, Digest, F};

use crate::{
    checkpoint::Checkpoint,
    lookup_table,
    memory::MemoryTables,
    program::{Program, Sizes},
    recording::{Recording, Records},
    tracer::{Traced, Tracer},
};

type Chips =
    VmChipComplex<Config, MatrixRecordArena<F>, CpuBackend<Config>, SystemChipInventory<Config>>;

type Filled = (usize, AirProvingContext<CpuBackend<Config>>);

/// Who fills the chips that have row programs.
#[derive(Clone, Copy, PartialEq)]
pub enum Filler {
    Job,
    OpenVm,
}

/// For the segments of one program. Its chips count lookups, so one that has failed in a segment
/// would spoil the next: [`build`](Self::build) gives it back only on success.
pub struct Builder {
    chips: Chips,
    tracer: Tracer,
    filler: Filler,
    /// By chip, as the first segment had them.
    lookup_tables: HashMap<usize, Table>,
}

/// Each chip of a segment is in one of the lists.
struct Tables {
    recorded: Vec<Records>,
    filled: Vec<Filled>,
    packed: Vec<Table>,
}

impl Builder {
    pub fn new(program: &Program, filler: Filler) -> Self {
        let airs = VmCircuitConfig::<Config>::create_airs(&program.config).expect("it has a key");
        let chips = VmBuilder::<CpuEngine>::create_chip_complex(
            &SdkVmCpuBuilder,
            &program.config,
            airs,
            &(),
        )
        .expect("it has a key");
        let tracer = Tracer::new(program, chips.inventory.executor_idx_to_air_idx());
        Self { chips, tracer, filler, lookup_tables: HashMap::new() }
    }

    pub fn build(
        mut self,
        program: &Program,
        checkpoint: &Checkpoint,
    ) -> Result<(Recording, Self), Fault> {
        let Checkpoint { number, pc, .. } = checkpoint;
        let Sizes { log_stacking_height, height_option, memory_option, .. } = program.sizes;
        let unbuildable = |cause: String| {
            Fault::new(format!("shard {number}, which starts there, cannot be built: {cause}"))
                .at((*pc).into())
        };

        // The job spreads a table that is shorter than a block only if it is packed.
        let (by_job, block) = (self.filler == Filler::Job, 1 << program.proving_key.params.l_skip);
        let is_recorded = |rows: usize| by_job && rows.next_power_of_two() >= block;
        let traced = (self.tracer.run(program, checkpoint, is_recorded))
            .map_err(|cause| unbuildable(cause.to_string()))?;
        let Tables { recorded, filled, packed } = self.tables(program, checkpoint, traced);

        let heights = filled.iter().map(|(_, air)| air.common_main.height());
        let rows = heights.chain(recorded.iter().map(|table| table.rows)).max().unwrap_or(0);
        if rows > 1 << log_stacking_height {
            let cause = format!("a table has {rows} rows, over 2^{log_stacking_height}");
            return Err(unbuildable(cause).remedy(format!("Raise {height_option}.")));
        }
        let shared = self.tracer.shared_halves.clone();
        let recording =
            Recording::new(&program.machine, shared, recorded, Context::new(filled), packed)
                .map_err(|why| {
                    unbuildable(why.to_string()).remedy(format!("Lower {memory_option}."))
                })?;
        Ok((recording, self))
    }

    fn tables(&mut self, program: &Program, checkpoint: &Checkpoint, mut traced: Traced) -> Tables {
        let steps = mem::take(&mut traced.records).into_iter().enumerate();
        let mut recorded = Vec::from_iter(steps.filter_map(|(chip, records)| {
            let (kind, records) = records?;
            let (program, rows) = (format!("{kind:?}"), records.len());
            Some(Records { chip, program, rows, halves: records.into_flattened() })
        }));
        let memory = MemoryTables::new(&checkpoint.pages, &checkpoint.siblings, &traced.touched);
        let poseidon2 = chip_named(program, "Poseidon2Periphery").expect("every machine has it");
        match self.filler {
            Filler::Job => recorded.push(count_hashes(poseidon2, &memory.hashed)),
            Filler::OpenVm => self.hand_over(&memory.hashed),
        }
        let (mut filled, mut packed) = (self.system_tables(program, &traced, memory), Vec::new());

        // The lookup tables come last, and a chip may leave its records to a later one.
        let (chips, keccak) = (self.chips.inventory.chips(), chip_named(program, "KeccakfPerm"));
        let arenas = traced.arenas.into_iter().enumerate().skip(filled.len());
        for (chip, (id, arena)) in chips.iter().rev().zip(arenas) {
            if self.filler == Filler::Job && keccak == Some(id) {
                recorded.extend(self.take_keccak_calls(id));
            }
            if let Some(earlier) = self.lookup_tables.get(&id) {
                packed.extend(lookup_table::recount(chip.as_any(), earlier));
                continue;
            }
            let mut air = chip.generate_proving_ctx(arena);
            if lookup_table::is_one(chip.as_any()) {
                let RowMajorMatrix { values, width, .. } = &air.common_main;
                let name = &program.machine.names[id];
                self.lookup_tables
                    .insert(id, Table::pack(name, values, *width, F::as_canonical_u32));
            }
            if id == poseidon2 {
                sort_rows(&mut air.common_main);
            }
            filled.extend((air.common_main.height() > 0).then_some((id, air)));
        }
        Tables { recorded, filled, packed }
    }

    fn system_tables(
        &mut self,
        program: &Program,
        traced: &Traced,
        memory: MemoryTables,
    ) -> Vec<Filled> {
        let runs = traced.runs.iter().copied().chain(iter::repeat(0)).map(F::from_u32);
        let runs = RowMajorMatrix::new_col(runs.take(program.rows()).collect());
        let connector = &mut self.chips.system.connector_chip;
        connector.begin(traced.first);
        connector.end(traced.last, traced.exit_code);
        vec![
            (PROGRAM_AIR_ID, AirProvingContext::simple_no_pis(runs)),
            (CONNECTOR_AIR_ID, connector.generate_proving_ctx(())),
            (BOUNDARY_AIR_ID, AirProvingContext::simple_no_pis(memory.boundary)),
            (MERKLE_AIR_ID, AirProvingContext::simple(memory.merkle, memory.roots.concat())),
        ]
    }

    fn hand_over(&self, hashed: &[[Digest; 2]]) {
        let mut chips = self.chips.inventory.find_chip::<Arc<Poseidon2PeripheryChip<F>>>();
        let chip = chips.next().expect("every machine has it");
        hashed.par_iter().for_each(|[left, right]| _ = chip.compress_and_record(left, right));
    }

    fn take_keccak_calls(&self, chip: usize) -> Option<Records> {
        let caller = self.chips.inventory.find_chip::<KeccakfOpChip<F>>().next()?;
        let calls = mem::take(&mut *caller.shared_records.lock().expect("nothing has panicked"));
        (!calls.is_empty()).then(|| Records::of_keccak(chip, &calls))
    }
}

/// A bound on those of the trace, since OpenVM meters the memory's chips by whole pages.
pub fn most_cells(program: &Program, segment: &Segment) -> usize {
    let chips = program.proving_key.per_air.iter().zip(&segment.trace_heights);
    let used = chips.filter(|(_, &rows)| rows > 0);
    used.map(|(air, &rows)| air.vk.params.width.common_main * (rows as usize).next_power_of_two())
        .sum()
}

fn chip_named(program: &Program, start: &str) -> Option<usize> {
    program.proving_key.per_air.iter().position(|air| air.air_name.starts_with(start))
}

/// Each input once, in the order of [`sort_rows`], where the rows that pad come first.
fn count_hashes(chip: usize, hashed: &[[Digest; 2]]) -> Records {
    let canonical = |input: &[Digest; 2]| input.map(|half| half.map(|x| x.as_canonical_u32()));
    let mut inputs: Vec<_> = hashed.par_iter().map(canonical).collect();
    inputs.par_sort_unstable();
    let distinct = inputs.chunk_by(PartialEq::eq);
    let count = distinct.clone().count();
    let mut rows = vec![[0; 18]; count.next_power_of_two()];
    for (row, equal) in rows.iter_mut().rev().zip(distinct.rev()) {
        row[..16].copy_from_slice(equal[0].as_flattened());
        row[16] = equal.len() as u32;
    }
    Records::of_poseidon2(chip, rows)
}

/// OpenVM takes Poseidon2's rows from a concurrent hash map, in an order that is left to chance. No
/// constraint of that chip reads a next row.
fn sort_rows(table: &mut RowMajorMatrix<F>) {
    let mut rows: Vec<_> = table.values.chunks(table.width).collect();
    rows.par_sort_unstable();
    table.values = rows.concat();
}
