//! `export`: from a program and its input to a batch, with a shard for each segment.

use std::{fmt::Display, path::PathBuf};

use clap::{builder::RangedU64ValueParser, Args};
use openvm_circuit::arch::execution_mode::{metered::segment_ctx::DEFAULT_MAX_MEMORY, Segment};
use openvm_rv32im_circuit::Rv32ImConfig;
use openvm_stark_backend::p3_field::PrimeCharacteristicRing;
use shardspark_bridge::{failure::attempt, files};
use shardspark_openvm::{Exporter, Failure, Result, F};

use crate::program::{Program, LOG_STACKING_HEIGHTS, MACHINE_NAME};

#[derive(Args)]
pub struct Options {
    /// The program, a 32-bit RISC-V ELF file
    #[arg(long, value_name = "FILE")]
    elf: PathBuf,
    /// The program's one input, as bytes
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// A new or empty folder
    #[arg(long, value_name = "BATCH")]
    out: PathBuf,
    /// Stacked columns have 2^N rows, and no table has more; N is from 19 to 24
    #[arg(long, value_name = "N", default_value_t = *LOG_STACKING_HEIGHTS.end())]
    #[arg(value_parser = log_stacking_heights())]
    log_stacking_height: usize,
    /// End a segment when OpenVM expects its proof to take this many MiB
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MAX_MEMORY >> 20)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 20))]
    segment_memory: usize,
}

fn log_stacking_heights() -> RangedU64ValueParser<usize> {
    let (least, most) = LOG_STACKING_HEIGHTS.into_inner();
    RangedU64ValueParser::new().range(least as u64..=most as u64)
}

pub fn run(options: &Options) -> Result<()> {
    let input = options.stdin.as_deref().map(files::read).transpose()?;
    let inputs = Vec::from_iter(input.map(|bytes| bytes.into_iter().map(F::from_u8).collect()));
    let mut config = Rv32ImConfig::default();
    config.rv32i.system.segmentation_max_memory = options.segment_memory << 20;
    let mut program = Program::load(&options.elf, options.log_stacking_height, config)?;
    let (start, names) = (Some(program.start), program.names());
    let mut exporter =
        Exporter::create_named(&options.out, MACHINE_NAME, &program.key, start, &names)?;

    let failed = |cause: &dyn Display| {
        let elf = options.elf.display();
        Failure::Input(format!("{elf} failed: {cause}. Check the program and its --stdin."))
    };
    let segments = attempt(|| cut(&program, inputs.clone())).map_err(|cause| failed(&cause))?;
    let Program { executable, machine, .. } = &mut program;
    let mut interpreter = machine.preflight_interpreter(executable).map_err(|e| failed(&e))?;
    let mut state = machine.create_initial_state(executable, inputs);
    for (shard, Segment { num_insns, trace_heights, .. }) in segments.iter().enumerate() {
        machine.transport_init_memory_to_device(&state.memory);
        let run = machine
            .execute_preflight(&mut interpreter, state, Some(*num_insns), trace_heights)
            .map_err(|cause| failed(&cause))?;
        state = run.to_state;
        let context = machine.generate_proving_ctx(run.system_records, run.record_arenas);
        let cells = exporter.add(context.map_err(|cause| {
            Failure::Input(format!(
                "Shard {shard} cannot be built: {cause}. Lower --segment-memory."
            ))
        })?)?;
        println!("shard {shard}: {cells} cells, {num_insns} instructions");
    }
    exporter.finish()?;
    println!("instructions: {}", segments.iter().map(|segment| segment.num_insns).sum::<u64>());
    Ok(())
}

/// Runs the whole program once, to find where its segments end.
fn cut(program: &Program, inputs: Vec<Vec<F>>) -> anyhow::Result<Vec<Segment>> {
    let Program { executable, machine, .. } = program;
    let meter = machine.build_metered_ctx(executable);
    Ok(machine.metered_interpreter(executable)?.execute_metered(inputs, meter)?.0)
}
