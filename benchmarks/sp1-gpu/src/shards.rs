//! The bridge's shard records, made ready for sp1-gpu.

use std::{collections::BTreeMap, fs, iter::once, path::Path, sync::Arc};

use anyhow::{anyhow, Context, Result};
use shardspark_bridge::guest::Log;
use shardspark_sp1::{execute, record, Code, Machine, Supervisor};
use slop_air::BaseAir;
use sp1_core_executor::{ExecutionRecord, Program};
use sp1_core_machine::riscv::RiscvAir;
use sp1_gpu_tracegen::CudaTracegenAir;
use sp1_hypercube::air::MachineAir;

pub struct Shard {
    pub number: usize,
    pub record: ExecutionRecord,
    /// Of the main columns, as `export` counts them.
    pub cells: usize,
    /// How many tables sp1-gpu builds on the host and uploads.
    pub host_tables: usize,
}

pub struct Workload {
    pub machine: Machine,
    pub program: Arc<Program>,
    pub shards: Vec<Shard>,
}

impl Workload {
    pub fn load(elf: &Path, stdin: Option<&Path>, numbers: &[usize]) -> Result<Self> {
        let input = stdin.map(read).transpose()?;
        let program = Program::from(&read(elf)?)
            .map_err(|cause| anyhow!("{} is not a program for SP1: {cause}", elf.display()))?;
        let (machine, program) = (RiscvAir::machine(), Arc::new(program));
        let shards = select(&machine, &program, input.as_slice(), numbers)
            .with_context(|| format!("Cannot get the shards of {}", elf.display()))?;
        for Shard { number, cells, .. } in &shards {
            eprintln!("Shard {number} has {cells} cells");
        }
        Ok(Self { machine, program, shards })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("Cannot read {}", path.display()))
}

fn select(
    machine: &Machine,
    program: &Arc<Program>,
    inputs: &[Vec<u8>],
    numbers: &[usize],
) -> Result<Vec<Shard>> {
    let code = Code::new(program.clone());
    // Shards have their numbers only once a run has halted, so a second run picks them.
    let run = execute(&code, inputs, &mut Supervisor::default(), |_| Ok(()))?;
    let (mut number, mut records) = (run.numbering(), BTreeMap::new());
    let quiet = &mut Supervisor { log: Log::new(|_| {}), ..Supervisor::default() };
    execute(&code, inputs, quiet, |checkpoint| {
        let number = number(&checkpoint);
        if numbers.contains(&number) {
            records.insert(number, record(program, checkpoint)?);
        }
        Ok(())
    })?;
    let shard = |&number: &usize| {
        let record = records.get(&number).with_context(|| format!("there is no shard {number}"))?;
        Ok(prepare(machine, number, record.clone()))
    };
    numbers.iter().map(shard).collect()
}

fn prepare(machine: &Machine, number: usize, mut record: ExecutionRecord) -> Shard {
    // sp1-gpu always counts the Global chip's byte lookups on the device. Were they in the record
    // too, they would be counted twice and the proof would be invalid.
    record.global_dependencies_opt = true;
    machine.generate_dependencies(once(&mut record), None);
    let used: Vec<_> = machine.chips().iter().filter(|chip| chip.included(&record)).collect();
    let cells = used.iter().map(|chip| chip.num_rows(&record).unwrap_or(0) * chip.width()).sum();
    let host_tables = used.iter().filter(|chip| !chip.air.supports_device_main_tracegen()).count();
    Shard { number, record, cells, host_tables }
}
