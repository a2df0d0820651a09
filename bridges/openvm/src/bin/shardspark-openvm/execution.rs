//! The job's request to run a program, and to send a checkpoint for each of its segments.

use std::{
    collections::BTreeMap,
    panic,
    sync::{mpsc, OnceLock},
    thread,
};

use openvm_circuit::arch::execution_mode::Segment;
use serde::Serialize;
use shardspark_bridge::{
    guest::{Fault, Profile},
    serve::{Answer, Execution, Live, Output},
};
use shardspark_openvm::Result;

use crate::{
    checkpoint::Checkpoint,
    code::Code,
    follower::{Follower, Script},
    input::Format,
    output,
    program::Program,
    rehearsal::{Rehearsal, Supervisor},
    segment,
};

/// Of every shard.
const KIND: &str = "core";

/// With the file of the output's Merkle path, before the halt of a run that has checkpoints.
#[derive(Serialize)]
#[serde(tag = "type", rename = "path")]
struct OutputPath {}

/// The one program of a process, with what its first run prepares for the later ones.
pub struct Prepared {
    pub program: &'static Program,
    code: OnceLock<Code<'static>>,
    script: OnceLock<Script<'static>>,
}

impl Prepared {
    pub fn new(program: Program) -> Self {
        let program = Box::leak(Box::new(program));
        Self { program, code: OnceLock::new(), script: OnceLock::new() }
    }
}

struct Ending {
    cycles: u64,
    output: Vec<u8>,
    path: Option<Vec<u8>>,
}

pub fn run(
    prepared: &Prepared,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    output: &mut Output,
) -> Result<()> {
    let program = prepared.program;
    let ending = Live::during(
        output,
        |checkpoint: &Checkpoint| vec![checkpoint.encode().into()],
        |live| {
            let (log, progress) = (live.log(), live.heartbeat());
            let profile = Profile::new(!request.leads_to_proof());
            let mut supervisor =
                Supervisor { max_cycles: request.max_cycles, log, profile, progress };
            let ending = cut(prepared, inputs, request, &mut supervisor, &live);
            supervisor.log.finish();
            let last_words = supervisor.log.last_words();
            ending
                .inspect(|end| live.profile(supervisor.profile, &program.guest.elf, end.cycles))
                .map_err(|fault| program.guest.failure(&request.elf_name, &fault, &last_words))
        },
    )?;
    if let Some(path) = ending.path {
        output.send(&OutputPath {}, &[path.into()]);
    }
    let (calls, kinds) = (BTreeMap::new(), vec![KIND.to_owned()]);
    let halted = Answer::Halted { cycles: ending.cycles, calls, kinds, has_output: true };
    output.send(&halted, &[ending.output.into()]);
    Ok(())
}

/// The follower has a thread of its own, so the rehearsal sets the pace.
fn cut(
    prepared: &Prepared,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    supervisor: &mut Supervisor,
    live: &Live<Checkpoint>,
) -> std::result::Result<Ending, Fault> {
    thread::scope(|scope| {
        let (queue, segments) = mpsc::sync_channel(1);
        let follower = scope.spawn(|| follow(prepared, inputs, request, segments, live));
        let code = prepared.code.get_or_init(|| Code::new(prepared.program));
        let mut rehearsal = Rehearsal::new(code, inputs, supervisor);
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
            output: output::bytes(rehearsal.state(), prepared.program.system()),
            path: follower.map(|follower| follower.revealed().path_file()),
        })
    })
}

/// Announces each segment. There is a follower only in a run that leads to a proof.
fn follow<'a>(
    prepared: &'a Prepared,
    inputs: &[Vec<u8>],
    request: &Execution<Format>,
    segments: mpsc::Receiver<Segment>,
    live: &Live<Checkpoint>,
) -> Option<Follower<'a>> {
    let script = || prepared.script.get_or_init(|| Script::new(prepared.program));
    let mut follower = request.leads_to_proof().then(|| Follower::new(script(), inputs));
    for (number, segment) in (0..).zip(segments) {
        let cells = segment::most_cells(prepared.program, &segment);
        let checkpoint = follower.as_mut().map(|follower| follower.checkpoint(segment));
        live.shard(KIND.to_owned(), cells, checkpoint.filter(|_| number >= request.skip));
        follower.iter_mut().for_each(Follower::settle);
    }
    follower
}
