//! `expand`: builds one shard of a plan.

use std::{collections::BTreeSet, iter::once, path::Path, sync::Arc};

use anyhow::{anyhow, Context};
use rayon::prelude::*;
use shardspark_bridge::{
    batch,
    failure::{attempt, guard, Failure, Result},
    trace::Trace,
};
use shardspark_sp1::{record, Recipe, Store, StoreError};
use slop_air::BaseAir;
use slop_matrix::dense::RowMajorMatrix;
use sp1_core_executor::{ExecutionRecord, Program};
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::{air::MachineAir, MachineRecord};

use crate::{
    guest::load_program,
    plan::Plan,
    sp1::Machine,
    trace::{self, ensure_within_limits},
};

/// Prints the trace's header digest, or else the name of a file that is damaged.
pub fn run(elf: &Path, folder: &Path, shard: usize, calls_only: bool) -> Result<()> {
    let (program, plan) = (load_program(elf)?, Plan::load(folder)?);
    let recipe = plan.shards.get(shard).ok_or_else(|| {
        Failure::Input(format!("There is no shard {shard} in {}.", folder.display()))
    })?;
    let (machine, events) = rayon::join(RiscvAir::machine, || events(&program, recipe, folder));
    if let Err(Failure::Damaged(name)) = &events {
        println!("{name}");
    }
    let events = events?;
    if !calls_only {
        println!("{}", build(&machine, events)?.save(&batch::shard_path(folder, shard))?);
    }
    Ok(())
}

pub fn events(program: &Arc<Program>, recipe: &Recipe, folder: &Path) -> Result<ExecutionRecord> {
    let replayed = guard(|| record(program, recipe, &Store::quiet(folder)));
    replayed.unwrap_or_else(|panic| Err(anyhow!(panic))).map_err(|error| {
        error.downcast::<StoreError>().map_or_else(
            |cause| Failure::Input(format!("A shard cannot be replayed: {cause}.")),
            Failure::from,
        )
    })
}

pub fn build(machine: &Machine, events: ExecutionRecord) -> Result<Trace> {
    attempt(|| build_trace(machine, events)).map_err(|cause| {
        Failure::Input(format!("A shard cannot be built: {cause}. Make smaller shards."))
    })
}

fn build_trace(machine: &Machine, mut record: ExecutionRecord) -> anyhow::Result<Trace> {
    machine.generate_dependencies(once(&mut record), None);
    let used: BTreeSet<_> =
        machine.chips().iter().filter(|chip| chip.included(&record)).cloned().collect();
    let cluster = machine.smallest_cluster(&used).context("no cluster has all of its chips")?;
    let tables = cluster.par_iter().map(|chip| {
        let matrix = if used.contains(chip) {
            chip.generate_trace(&record, &mut ExecutionRecord::default())
        } else {
            RowMajorMatrix::new(Vec::new(), chip.width())
        };
        trace::pack(chip.name(), &matrix)
    });
    let tables = tables.collect();
    // The Global chip leaves its curve sum in the record, so public values are read afterwards.
    let trace = trace::assemble(&record.public_values(), tables);
    ensure_within_limits(trace.shapes())?;
    Ok(trace)
}
