//! `export`: from a program and its input to a batch.

use std::{
    collections::VecDeque,
    panic::resume_unwind,
    path::Path,
    thread::{self, ScopedJoinHandle},
};

use shardspark_bridge::{
    batch,
    failure::Result,
    files::{self, remove_files},
    guest::Log,
};
use shardspark_sp1::{execute, Checkpoint, Code, Run, Stop, Supervisor};
use sp1_core_machine::riscv::RiscvAir;

use crate::{expand, guest::Guest, setup, sp1::Machine};

type Stopped<T> = std::result::Result<T, Stop>;

struct Export<'a> {
    code: &'a Code,
    inputs: &'a [Vec<u8>],
    run: &'a Run,
    machine: Machine,
    out: &'a Path,
}

struct Written {
    shard: usize,
    cells: usize,
    largest_chip: String,
    digest: String,
}

/// The program runs twice, which takes a hundredth of the time. The first run finds a fault before
/// any shard is built, and gives the shards their numbers.
pub fn run(guest: &Guest, out: &Path, jobs: usize) -> Result<()> {
    let (executable, inputs) = (guest.executable()?, guest.inputs()?);
    let _claim = files::create_empty_folder(out)?;
    let (code, inputs) = (&executable.code, &inputs);
    let mut supervisor = Supervisor { max_cycles: guest.max_cycles.get(), ..Supervisor::default() };
    let run = execute(code, inputs, &mut supervisor, |_| Ok(()));
    let explain = |stop| executable.explain(&guest.elf, stop, &supervisor.log.last_words());
    let run = &run.map_err(explain)?;
    let export = Export { code, inputs, run, machine: RiscvAir::machine(), out };
    // A failure leaves the folder empty for another try.
    let written =
        export.write(jobs).map_err(explain).inspect_err(|_| remove_files(out, |_| true))?;
    report(&written, run);
    Ok(())
}

impl Export<'_> {
    fn write(&self, jobs: usize) -> Stopped<Vec<Written>> {
        let batch::SetupFiles { files, digests } = setup::files(&self.machine, &self.code.program);
        let output = self.run.output.iter().map(|output| (files::OUTPUT, output));
        for (name, bytes) in files.iter().map(|(name, bytes)| (*name, bytes)).chain(output) {
            files::write(&self.out.join(name), bytes)?;
        }
        let written = self.write_shards(jobs)?;
        let shards = written.iter().map(|written| written.digest.clone()).collect();
        batch::Index { setup: digests, cycles: Some(self.run.cycles), shards }.save(self.out)?;
        Ok(written)
    }

    /// The program waits while `jobs` shards are being built, which bounds the memory.
    fn write_shards(&self, jobs: usize) -> Stopped<Vec<Written>> {
        let (max_cycles, log) = (u64::MAX, Log::new(|_| {}));
        let supervisor = &mut Supervisor { max_cycles, log, ..Supervisor::default() };
        let mut number = self.run.numbering();
        thread::scope(|scope| {
            let (mut workers, mut written) = (VecDeque::new(), Vec::new());
            execute(self.code, self.inputs, supervisor, |checkpoint| {
                if workers.len() == jobs {
                    written.extend(workers.pop_front().map(finish).transpose()?);
                }
                let shard = number(&checkpoint);
                workers.push_back(scope.spawn(move || self.write_shard(shard, checkpoint)));
                Ok(())
            })?;
            for worker in workers {
                written.push(finish(worker)?);
            }
            written.sort_by_key(|written| written.shard);
            Ok(written)
        })
    }

    fn write_shard(&self, shard: usize, checkpoint: Checkpoint) -> Stopped<Written> {
        let trace = expand::shard(&self.machine, &self.code.program, checkpoint)?;
        let digest = trace.save(&batch::shard_path(self.out, shard))?;
        let largest = trace.shapes().max_by_key(|shape| shape.cells());
        let largest_chip = largest.map(|shape| shape.name.clone()).unwrap_or_default();
        eprintln!("Wrote shard {shard}, of {} cells", trace.cells());
        Ok(Written { shard, cells: trace.cells(), largest_chip, digest })
    }
}

fn finish<T>(worker: ScopedJoinHandle<T>) -> T {
    worker.join().unwrap_or_else(|panic| resume_unwind(panic))
}

fn report(shards: &[Written], run: &Run) {
    for Written { shard, cells, largest_chip, .. } in shards {
        println!("shard {shard}: {cells} cells, largest chip {largest_chip}");
    }
    println!("cycles: {}", run.cycles);
    if let Some(output) = &run.output {
        println!("output: {}", output.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
}
