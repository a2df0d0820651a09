//! `export`: from a program and its input to a batch.

use std::{
    collections::BTreeSet,
    fs,
    iter::once,
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread::{self, ScopedJoinHandle},
};

use anyhow::Context;
use rayon::prelude::*;
use shardspark_sp1::{Execution, Place};
use slop_air::BaseAir;
use slop_matrix::dense::RowMajorMatrix;
use sp1_core_executor::ExecutionRecord;
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::{air::MachineAir, MachineRecord};

use crate::{
    batch,
    failure::{attempt, Failure, Result},
    files,
    machine::MachineFile,
    sp1::{self, Machine},
    table::Table,
    trace::{ensure_within_limits, Trace},
};

pub fn run(elf: &Path, stdin: Option<&Path>, out: &Path, jobs: usize) -> Result<()> {
    let program = Arc::new(sp1::load_program(elf)?);
    let input = stdin.map(files::read).transpose()?;
    files::create_empty_folder(out)?;
    let machine = RiscvAir::machine();
    let execution = Execution::new(machine.clone(), program.clone(), input.as_deref());
    let source = Mutex::new(Source { execution, stopped: false });
    let exporter = Exporter { elf, out, machine: &machine, source };

    let (shards, (preprocessed, key)) = thread::scope(|scope| {
        let setup = scope.spawn(|| sp1::setup(&machine, &program));
        (exporter.write_shards(jobs), join(setup))
    });
    let execution = exporter.source.into_inner().expect(NO_PANIC).execution;
    let mut shards = shards.inspect_err(|_| discard_pending(out, execution.shards_yielded()))?;

    shards.sort_by_key(|shard| shard.place);
    for (position, shard) in shards.iter().enumerate() {
        let pending = pending_path(out, shard.place.sequence);
        files::rename(&pending, &batch::shard_path(out, position))?;
    }
    let (machine_file, key) = (MachineFile::new(&machine), sp1::encode(&key));
    machine_file.save(out)?;
    files::write(&out.join(files::KEY), &key)?;
    let index = batch::Index {
        machine: machine_file.digest(),
        key: files::digest(&key),
        preprocessed: preprocessed.save(&out.join(batch::PREPROCESSED))?,
        shards: shards.iter().map(|shard| shard.digest.clone()).collect(),
    };
    index.save(out)?;
    report(&shards, &execution);
    Ok(())
}

const NO_PANIC: &str = "panics under the lock are caught";

struct Exporter<'a> {
    elf: &'a Path,
    out: &'a Path,
    machine: &'a Machine,
    source: Mutex<Source>,
}

struct Source {
    execution: Execution,
    stopped: bool,
}

struct Written {
    place: Place,
    cells: usize,
    largest_chip: String,
    digest: String,
}

impl Exporter<'_> {
    /// Workers take turns at the execution and hold one shard each, which bounds the memory.
    fn write_shards(&self, jobs: usize) -> Result<Vec<Written>> {
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(|| self.work())).collect();
            let written = workers.into_iter().map(join).collect::<Result<Vec<_>>>()?;
            Ok(written.into_iter().flatten().collect())
        })
    }

    fn work(&self) -> Result<Vec<Written>> {
        let mut written = Vec::new();
        while let Some((place, record)) = self.take()? {
            let shard = self.write(place, record);
            written
                .push(shard.inspect_err(|_| self.source.lock().expect(NO_PANIC).stopped = true)?);
        }
        Ok(written)
    }

    fn take(&self) -> Result<Option<(Place, ExecutionRecord)>> {
        let mut source = self.source.lock().expect(NO_PANIC);
        if source.stopped {
            return Ok(None);
        }
        attempt(|| source.execution.next_shard()).map_err(|cause| {
            source.stopped = true;
            let elf = self.elf.display();
            Failure::Input(format!("{elf} failed: {cause}. Check the program and its --stdin."))
        })
    }

    fn write(&self, place: Place, record: ExecutionRecord) -> Result<Written> {
        let trace = attempt(|| build_trace(self.machine, record)).map_err(|cause| {
            Failure::Input(format!(
                "A shard of {} cannot be built: {cause}. Lower ELEMENT_THRESHOLD or \
                 HEIGHT_THRESHOLD if it is too large.",
                self.elf.display()
            ))
        })?;
        let digest = trace.save(&pending_path(self.out, place.sequence))?;
        let largest = trace.shapes().max_by_key(|shape| shape.cells());
        let largest_chip = largest.map(|shape| shape.name.clone()).unwrap_or_default();
        eprintln!("Wrote a shard of {} cells", trace.cells());
        Ok(Written { place, cells: trace.cells(), largest_chip, digest })
    }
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
        Table::pack(chip.name(), &matrix)
    });
    let tables = tables.collect();
    // The Global chip leaves its curve sum in the record, so public values are read afterwards.
    let trace = Trace::new(record.public_values(), tables);
    ensure_within_limits(trace.shapes())?;
    Ok(trace)
}

fn pending_path(out: &Path, sequence: usize) -> PathBuf {
    out.join(format!("pending-{sequence:05}.partial"))
}

/// Leaves the folder empty for another try. Not every shard that was taken has a file.
fn discard_pending(out: &Path, taken: usize) {
    for sequence in 0..taken {
        fs::remove_file(pending_path(out, sequence)).ok();
    }
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

fn report(shards: &[Written], execution: &Execution) {
    for (position, Written { cells, largest_chip, .. }) in shards.iter().enumerate() {
        println!("shard {position}: {cells} cells, largest chip {largest_chip}");
    }
    println!("cycles: {}", execution.cycles());
    let output: String = execution.output().iter().map(|byte| format!("{byte:02x}")).collect();
    println!("output: {output}");
}
