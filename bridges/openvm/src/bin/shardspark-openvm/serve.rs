//! `serve`: the Spark job's requests.

use std::{collections::BTreeMap, mem, path::PathBuf};

use serde::{Deserialize, Serialize};
use shardspark_bridge::{
    guest::{Fault, Profile},
    serve::{self, unreadable, Answer, Execution, Live, Loaded, Output},
};
use shardspark_openvm::Result;

use crate::{
    checkpoint::{Checkpoint, Follower},
    configuration::{self, Configuration},
    input::{self, Format},
    output::{self, Revealed},
    program::{Program, Sizes},
    rehearsal::{Rehearsal, Supervisor},
    segment,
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
}

pub fn run() -> Result<()> {
    let (mut program, mut files) = (Loaded::none(), Vec::new());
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
            Request::Expand { elf_name } => {
                let program = program.get()?;
                let trace = segment::build(program, &Checkpoint::decode(&body)?);
                output.send_trace(&trace.map_err(|it| program.guest.failure(&elf_name, &it, ""))?);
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

fn cut(
    program: &Program,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    supervisor: &mut Supervisor,
    live: &Live<Checkpoint>,
) -> std::result::Result<Ending, Fault> {
    let mut rehearsal = Rehearsal::new(program, inputs, supervisor);
    let mut follower = request.leads_to_proof().then(|| Follower::new(program, inputs));
    let mut shards = 0;
    while !rehearsal.has_halted() {
        let segment = rehearsal.next_segment()?;
        shards += 1;
        if shards >= request.max_shards && !rehearsal.has_halted() {
            let pc = rehearsal.state().pc();
            return Err(Fault::past_max_shards(request.max_shards).at(pc.into()));
        }
        let cells = segment::most_cells(program, &segment);
        let checkpoint = follower.as_mut().and_then(|follower| {
            if shards > request.skip {
                return Some(follower.checkpoint(segment));
            }
            follower.pass(&segment);
            None
        });
        live.shard(KIND.to_owned(), cells, checkpoint);
    }
    let (last, system, is_proved) = (rehearsal.state(), program.system(), follower.is_some());
    drop(follower);
    Ok(Ending {
        cycles: rehearsal.cycles(),
        output: output::bytes(last, system),
        path: is_proved.then(|| Revealed::of(last, system).path_file()),
    })
}
