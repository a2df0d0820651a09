//! Times SP1's own GPU prover on the shards that the bridge exports.

mod device;
mod kernels;
mod peer;
mod shards;
mod spans;
mod timing;

use std::{fs, path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::{anyhow, Context, Result};
use clap::{value_parser, Parser};
use serde::Serialize;
use shardspark_sp1::Machine;
use sp1_core_executor::Program;
use sp1_core_machine::riscv::RiscvAir;
use sp1_gpu_cudart::{cuda_device_name, cuda_memory_info, run_sync_in_place, TaskScope};

use peer::{Peer, Rejected, ShardReport};
use shards::Shard;
use timing::Timing;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// The program, a 64-bit RISC-V ELF file
    #[arg(long, value_name = "FILE")]
    elf: PathBuf,
    /// A file whose bytes are the program's one input buffer
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// The shards to prove, numbered as in the exported batch
    #[arg(long, value_name = "N", required = true, num_args = 1..)]
    shard: Vec<usize>,
    /// How many timed runs follow each warm-up
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u16).range(7..))]
    runs: u16,
}

#[derive(Serialize)]
struct Report {
    peer: &'static str,
    card: &'static str,
    shards: Vec<ShardReport>,
    dft: Timing,
    merkle: Timing,
}

struct Workload {
    machine: Machine,
    program: Arc<Program>,
    shards: Vec<Shard>,
}

impl Workload {
    fn load(arguments: &Arguments) -> Result<Self> {
        let read = |path: &PathBuf| {
            fs::read(path).with_context(|| format!("Cannot read {}", path.display()))
        };
        let elf = arguments.elf.display();
        let input = arguments.stdin.as_ref().map(read).transpose()?;
        let program = Program::from(&read(&arguments.elf)?)
            .map_err(|cause| anyhow!("{elf} is not a program for SP1: {cause}"))?;
        let (machine, program) = (RiscvAir::machine(), Arc::new(program));
        let shards = shards::select(&machine, &program, input.as_deref(), &arguments.shard)
            .with_context(|| format!("Cannot get the shards of {elf}"))?;
        for Shard { number, cells, .. } in &shards {
            eprintln!("Shard {number} has {cells} cells");
        }
        Ok(Self { machine, program, shards })
    }

    fn measure(self, runs: usize, scope: &TaskScope) -> Result<Report> {
        let (dft, merkle) = kernels::measure(runs, scope)?;
        eprintln!("The DFT takes {:.1} ms and the tree {:.1} ms", dft.median_ms, merkle.median_ms);
        let largest = self.shards.iter().map(|shard| shard.cells).max().unwrap_or(0);
        let peer = Peer::new(self.machine, self.program, largest, scope)?;
        let mut shards = Vec::new();
        for shard in &self.shards {
            let report = peer.measure(shard, runs)?;
            eprintln!("Shard {} takes {:.1} ms", shard.number, report.prove.median_ms);
            shards.push(report);
        }
        Ok(Report { peer: "sp1-gpu 6.10.0", card: cuda_device_name()?, shards, dft, merkle })
    }
}

fn benchmark(workload: Workload, runs: usize) -> Result<String> {
    cuda_memory_info().map_err(|cause| anyhow!("Cannot use the GPU: {cause}"))?;
    let report = run_sync_in_place(|scope| workload.measure(runs, &scope))??;
    Ok(serde_json::to_string_pretty(&report)?)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = Workload::load(&arguments).map_err(|error| (2, error)).and_then(|workload| {
        benchmark(workload, arguments.runs.into())
            .map_err(|error| (if error.is::<Rejected>() { 1 } else { 3 }, error))
    });
    match outcome {
        Ok(json) => {
            println!("{json}");
            ExitCode::SUCCESS
        }
        Err((code, error)) => {
            eprintln!("shardspark-sp1-gpu: {error:#}");
            ExitCode::from(code)
        }
    }
}
