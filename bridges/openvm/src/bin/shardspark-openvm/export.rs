//! `export`: from a program and its input to a batch, with a shard for each segment.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use clap::{builder::RangedU64ValueParser, value_parser, Args};
use openvm_circuit::arch::execution_mode::{metered::segment_ctx::DEFAULT_MAX_MEMORY, Segment};
use shardspark_bridge::{
    files,
    guest::{Fault, Log, Profile, DEFAULT_MAX_CYCLES},
    stdout,
};
use shardspark_openvm::{Draft, Failure, Result};

use crate::{
    code::Code,
    follower::{Follower, Script},
    input::Inputs,
    program::{Program, Sizes, Source},
    rehearsal::{Rehearsal, Supervisor},
    segment::{Builder, Filler},
    vm::LOG_STACKING_HEIGHTS,
};

/// As many as the job reads of one batch.
const MAX_SHARDS: usize = 1 << 17;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    inputs: Inputs,
    /// Stop a program that has not halted after this many instructions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CYCLES)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    max_cycles: u64,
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

pub fn log_stacking_heights() -> RangedU64ValueParser<usize> {
    let (least, most) = LOG_STACKING_HEIGHTS.into_inner();
    RangedU64ValueParser::new().range(least as u64..=most as u64)
}

pub fn run(options: &Options) -> Result<()> {
    let Options { source, out, max_cycles, .. } = options;
    let elf = &source.elf;
    let sizes = Sizes::of_commands(options.log_stacking_height, options.segment_memory << 20);
    let configuration = source.configuration()?;
    let program = Program::new(elf, files::read(elf)?, configuration, sizes)?;
    let inputs = options.inputs.read()?;
    let mut batch = Draft::create(out)?;
    // OpenVM prints there whenever it runs a program.
    let mut results = stdout::take_silently()?;
    let mut print = |line: String| {
        writeln!(results, "{line}")
            .map_err(|cause| Failure::unwritable(Path::new("standard output"), cause))
    };

    let (log, progress) = (Log::to_standard_error(), Box::new(|_| {}));
    let mut supervisor =
        Supervisor { max_cycles: *max_cycles, log, profile: Profile::new(false), progress };
    let rehearsed = rehearse(&program, &inputs, &mut supervisor);
    supervisor.log.finish();
    let failed = |fault| program.guest.failure(elf, &fault, &supervisor.log.last_words());
    let segments = rehearsed.map_err(failed)?;

    let script = Script::new(&program);
    let (mut follower, mut cycles) = (Follower::new(&script, &inputs), 0);
    let mut builder = Builder::new(&program, Filler::OpenVm);
    for (shard, segment) in segments.into_iter().enumerate() {
        let instructions = segment.num_insns;
        let built = builder.build(&program, &follower.checkpoint(segment)).map_err(failed)?;
        let trace = built.0.filled;
        builder = built.1;
        batch.add(&trace)?;
        print(format!("shard {shard}: {} cells, {instructions} instructions", trace.cells()))?;
        cycles += instructions;
    }
    let revealed = follower.revealed();
    revealed.save(out)?;
    batch.finish(program.setup(), Some(cycles))?;
    print(format!("output: {}\ninstructions: {cycles}", hex::encode(revealed.bytes())))
}

/// The whole run, so that a fault shows before anything is written.
fn rehearse(
    program: &Program,
    inputs: &[Vec<u8>],
    supervisor: &mut Supervisor,
) -> std::result::Result<Vec<Segment>, Fault> {
    let code = Code::new(program);
    let (mut rehearsal, mut segments) = (Rehearsal::new(&code, inputs, supervisor), Vec::new());
    while !rehearsal.has_halted() {
        if segments.len() == MAX_SHARDS {
            return Err(Fault::past_max_shards(MAX_SHARDS as u64)
                .remedy("Check the program and its input, or raise --segment-memory.")
                .at(rehearsal.state().pc().into()));
        }
        segments.push(rehearsal.next_segment()?);
    }
    Ok(segments)
}
