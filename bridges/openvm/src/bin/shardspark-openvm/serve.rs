//! `serve`: the Spark job's requests.

use std::{collections::BTreeMap, mem, panic, path::PathBuf, sync::mpsc, thread};

use openvm_circuit::arch::execution_mode::Segment;
use serde::{Deserialize, Serialize};
use shardspark_bridge::{
    guest::{Fault, Profile},
    serve::{self, unreadable, Answer, Execution, Live, Loaded, Output},
};
use shardspark_openvm::Result;

use crate::{
    aggregation::{self, Circuits},
    checkpoint::Checkpoint,
    configuration::{self, Configuration},
    follower::Follower,
    input::{self, Format},
    output,
    program::{Program, Sizes},
    rehearsal::{Rehearsal, Supervisor},
    segment::{self, Builder, Filler},
    vm::{self, LOG_STACKING_HEIGHTS},
};

/// So the job's default size of a shard is OpenVM's default of 15 GiB.
const PROVING_BYTES_A_CELL: usize = 40;

/// Of every shard.
const KIND: &str = "core";

/// A name is what messages call a file.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Request {
    /// With the ELF file or the `.vmexe`.
    Load {
        name: PathBuf,
        sizes: JobSizes,
        config: Option<configuration::File>,
    },
    /// Which machine a verifier is to expect. It needs no program.
    Identify {
        config: configuration::File,
        log_stacking_height: usize,
    },
    Setup,
    /// With one --stdin of the next execution. It has no answer.
    Input {
        name: PathBuf,
    },
    Execute(Execution<Format>),
    /// With a checkpoint.
    Expand {
        elf_name: PathBuf,
    },
    /// With a program's machine file and key. Like the next, it needs no program.
    Compile,
    /// With a layer and a node's children.
    Node,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JobSizes {
    shard_cells: u32,
    log_stacking_height: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum OwnAnswer {
    /// With the file of the output's Merkle path, before the halt of a run that has checkpoints.
    Path,
    /// The digest of the machine's file.
    Identified { machine: String },
    /// With the layers of a tree.
    Compiled,
}

pub fn run() -> Result<()> {
    let (mut program, mut files) = (Loaded::none(), Vec::new());
    let mut idle_builder = None;
    let mut circuits = Circuits::default();
    serve::run("OpenVM", |request, body, output| {
        match request {
            Request::Load { name, sizes, config } => program.load(output, || {
                Program::new(&name, body, Configuration::of(config)?, sizes.checked()?)
            })?,
            Request::Identify { config, log_stacking_height } => {
                let configuration = Configuration::of(Some(config))?;
                let (_, machine) = vm::keygen(
                    &configuration.vm,
                    configuration.expected_height(log_stacking_height),
                );
                output.send(&OwnAnswer::Identified { machine: machine.file.digest() }, &[]);
            }
            Request::Setup => output.send_setup(program.get()?.setup()),
            Request::Input { name } => files.push((name, body)),
            Request::Execute(request) => {
                let inputs = input::decode_files(mem::take(&mut files), request.stdin_format)?;
                execute(program.get()?, &inputs, &request, output)?;
            }
            Request::Compile => output.send(&OwnAnswer::Compiled, &aggregation::compile(&body)?),
            Request::Node => circuits.fill(&body)?.send(output),
            Request::Expand { elf_name } => {
                let (program, checkpoint) = (program.get()?, Checkpoint::decode(&body)?);
                let builder =
                    idle_builder.take().unwrap_or_else(|| Builder::new(program, Filler::Job));
                let (shard, builder) = (builder.build(program, &checkpoint))
                    .map_err(|fault| program.guest.failure(&elf_name, &fault, ""))?;
                shard.send(output);
                idle_builder = Some(builder);
            }
        }
        Ok(())
    })
}

impl JobSizes {
    fn checked(self) -> Result<Sizes> {
        if !LOG_STACKING_HEIGHTS.contains(&self.log_stacking_height) {
            return Err(unreadable("its stacking height is none of OpenVM's"));
        }
        Ok(Sizes {
            log_stacking_height: self.log_stacking_height,
            height_option: "spark.shardspark.logStackingHeight",
            segment_memory: PROVING_BYTES_A_CELL * self.shard_cells as usize,
            memory_option: "spark.shardspark.shardCells",
        })
    }
}

struct Ending {
    cycles: u64,
    output: Vec<u8>,
    path: Option<Vec<u8>>,
}

fn execute(
    program: &Program,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    output: &mut Output,
) -> Result<()> {
    let ending = Live::during(
        output,
        |checkpoint: &Checkpoint| vec![checkpoint.encode().into()],
        |live| {
            let (log, progress) = (live.log(), live.heartbeat());
            let profile = Profile::new(!request.leads_to_proof());
            let mut supervisor =
                Supervisor { max_cycles: request.max_cycles, log, profile, progress };
            let ending = cut(program, inputs, request, &mut supervisor, &live);
            supervisor.log.finish();
            let last_words = supervisor.log.last_words();
            ending
                .inspect(|end| live.profile(supervisor.profile, &program.guest.elf, end.cycles))
                .map_err(|fault| program.guest.failure(&request.elf_name, &fault, &last_words))
        },
    )?;
    if let Some(path) = ending.path {
        output.send(&OwnAnswer::Path, &[path.into()]);
    }
    let (calls, kinds) = (BTreeMap::new(), vec![KIND.to_owned()]);
    let halted = Answer::Halted { cycles: ending.cycles, calls, kinds, has_output: true };
    output.send(&halted, &[ending.output.into()]);
    Ok(())
}

/// The follower has a thread of its own, so the rehearsal sets the pace.
fn cut(
    program: &Program,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    supervisor: &mut Supervisor,
    live: &Live<Checkpoint>,
) -> std::result::Result<Ending, Fault> {
    thread::scope(|scope| {
        let (queue, segments) = mpsc::sync_channel(1);
        let follower = scope.spawn(|| follow(program, inputs, request, segments, live));
        let mut rehearsal = Rehearsal::new(program, inputs, supervisor);
        for shards in 1.. {
            let segment = rehearsal.next_segment()?;
            if shards >= request.max_shards && !rehearsal.has_halted() {
                let pc = rehearsal.state().pc();
                return Err(Fault::past_max_shards(request.max_shards).at(pc.into()));
            }
            if queue.send(segment).is_err() || rehearsal.has_halted() {
                break;
            }
        }
        drop(queue);
        let follower = follower.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        Ok(Ending {
            cycles: rehearsal.cycles(),
            output: output::bytes(rehearsal.state(), program.system()),
            path: follower.map(|follower| follower.revealed().path_file()),
        })
    })
}

/// Announces each segment. There is a follower only in a run that leads to a proof.
fn follow<'a>(
    program: &'a Program,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    segments: mpsc::Receiver<Segment>,
    live: &Live<Checkpoint>,
) -> Option<Follower<'a>> {
    let mut follower = request.leads_to_proof().then(|| Follower::new(program, inputs));
    for (number, segment) in (0..).zip(segments) {
        let cells = segment::most_cells(program, &segment);
        let checkpoint = follower.as_mut().map(|follower| follower.checkpoint(segment));
        live.shard(KIND.to_owned(), cells, checkpoint.filter(|_| number >= request.skip));
        follower.iter_mut().for_each(Follower::settle);
    }
    follower
}
