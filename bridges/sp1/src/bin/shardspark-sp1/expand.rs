//! From a checkpoint to its shard's trace, with SP1's fillers.

use std::{collections::BTreeSet, iter::once, sync::Arc};

use anyhow::{ensure, Context};
use rayon::prelude::*;
use shardspark_bridge::{
    failure::{attempt, Failure},
    guest::Fault,
    table::Table,
    trace::Trace,
};
use shardspark_sp1::{record, record_for, Checkpoint, Stop};
use slop_air::BaseAir;
use slop_matrix::dense::RowMajorMatrix;
use sp1_core_executor::{ExecutionRecord, Program};
use sp1_hypercube::{air::MachineAir, MachineRecord};

use crate::{
    sp1::{Chip, Machine},
    trace,
};

/// Their rows come from the other chips' lookups.
const DERIVED: [&str; 4] = ["Byte", "Global", "Program", "Range"];

pub fn shard(
    machine: &Machine,
    program: &Arc<Program>,
    checkpoint: Checkpoint,
) -> Result<Trace, Stop> {
    let (pc, cells) = (checkpoint.first_pc(), checkpoint.cells());
    let mut record = record(program, checkpoint)?;
    build(pc, || {
        machine.generate_dependencies(once(&mut record), None);
        let used: BTreeSet<_> =
            machine.chips().iter().filter(|chip| chip.included(&record)).cloned().collect();
        let cluster = machine.smallest_cluster(&used).context("no cluster has all of its chips")?;
        let tables = cluster.par_iter().map(|chip| fill(chip, &record)).collect();
        // The Global chip leaves its curve sum in the record, so public values are read afterwards.
        let trace = trace::assemble(&record.public_values(), tables);
        ensure!(
            trace.cells() == cells,
            "it has {} cells, where {cells} were counted",
            trace.cells()
        );
        Ok(trace)
    })
}

/// Gives only the named chips' tables, and no public values.
pub fn chips(
    machine: &Machine,
    program: &Arc<Program>,
    checkpoint: Checkpoint,
    names: &[String],
) -> Result<Trace, Stop> {
    let find = |name: &String| {
        let chip = machine.chips().iter().find(|chip| chip.name() == name);
        chip.filter(|chip| !DERIVED.contains(&chip.name())).ok_or_else(|| {
            Failure::Input(format!("SP1 has no chip {name:?} that can be filled alone."))
        })
    };
    let chips = names.iter().map(find).collect::<Result<BTreeSet<_>, _>>()?;
    let pc = checkpoint.first_pc();
    let record = record_for(program, checkpoint, names)?;
    let tables = || chips.par_iter().map(|chip| fill(chip, &record)).collect();
    build(pc, || Ok(trace::assemble(&[], tables())))
}

fn build(pc: Option<u64>, work: impl FnOnce() -> anyhow::Result<Trace>) -> Result<Trace, Stop> {
    attempt(work).map_err(|cause| {
        let fault = Fault::new(format!("SP1 cannot build one of its shards ({cause})"));
        pc.into_iter().fold(fault, Fault::at).into()
    })
}

fn fill(chip: &Chip, record: &ExecutionRecord) -> Table {
    let matrix = match chip.included(record) {
        true => chip.generate_trace(record, &mut ExecutionRecord::default()),
        false => RowMajorMatrix::new(Vec::new(), chip.width()),
    };
    trace::pack(chip.name(), &matrix)
}
