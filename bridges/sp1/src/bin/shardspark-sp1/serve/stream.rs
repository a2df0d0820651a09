//! The answers to `execute`, which a second thread writes while the program runs on.

use std::{
    path::PathBuf,
    sync::mpsc::{self, SyncSender},
    thread,
    time::{Duration, Instant},
};

use shardspark_bridge::{failure::Result, guest::Log};
use shardspark_sp1::{deferred_digests, execute, Checkpoint, GivenProof, Run, Supervisor};

use super::{
    pipes::Output,
    protocol::{Answer, Execution},
};
use crate::{
    given,
    guest::{self, Executable},
};

/// One more is being written, and one more being cut.
const WAITING_ANSWERS: usize = 1;

/// A send fails only once the writer has panicked, which its scope then reports.
type Queue = SyncSender<(Answer, Option<Checkpoint>)>;

/// The names and bytes of the next execution's --stdin and --proof files.
#[derive(Default)]
pub struct Files {
    pub inputs: Vec<(PathBuf, Vec<u8>)>,
    pub proofs: Vec<(PathBuf, Vec<u8>)>,
}

pub fn answer(
    executable: &Executable,
    files: Files,
    request: &Execution,
    output: &mut Output,
) -> Result<()> {
    let inputs = guest::inputs(files.inputs.into_iter().map(Ok), request.stdin_format)?;
    let proofs = if request.allows_proofs {
        Some(hand_back(given::proofs(files.proofs, inputs.proofs)?, output))
    } else {
        inputs.ensure_no_proofs(files.proofs.first().map(|(name, _)| name))?;
        None
    };
    let inputs = &inputs.buffers;
    let (queue, answers): (Queue, _) = mpsc::sync_channel(WAITING_ANSWERS);
    let run = thread::scope(|scope| {
        scope.spawn(|| {
            for (answer, checkpoint) in answers {
                output.send(&answer, &checkpoint.as_ref().map_or(Vec::new(), Checkpoint::encode));
            }
        });
        run(executable, inputs, proofs, request, queue)
    })?;
    let halted = Answer::Halted {
        cycles: run.cycles,
        calls: run.calls.iter().map(|(code, &count)| (code.to_string(), count)).collect(),
        kinds: run.shards.keys().map(ToString::to_string).collect(),
        has_output: run.output.is_some(),
    };
    output.send(&halted, &[run.output.unwrap_or_default().into()]);
    Ok(())
}

/// The job gets the proofs in one form, whatever files they came in.
fn hand_back(proofs: Vec<(GivenProof, Vec<u8>)>, output: &mut Output) -> Vec<GivenProof> {
    let (proofs, bodies): (Vec<_>, Vec<_>) = proofs.into_iter().unzip();
    for ((proof, digest_after), body) in proofs.iter().zip(deferred_digests(&proofs)).zip(bodies) {
        output.send(&Answer::Given { name: proof.name.clone(), digest_after }, &[body.into()]);
    }
    proofs
}

fn run(
    executable: &Executable,
    inputs: &[Vec<u8>],
    proofs: Option<Vec<GivenProof>>,
    request: &Execution,
    queue: Queue,
) -> Result<Run> {
    let printed = queue.clone();
    let mut supervisor = Supervisor {
        max_cycles: request.max_cycles,
        max_shards: request.max_shards,
        proofs,
        log: Log::new(move |text| _ = printed.send((Answer::Printed { text: text.into() }, None))),
        progress: Box::new(heartbeat(queue.clone())),
        ..Supervisor::default()
    };
    let mut shards = 0;
    let run = execute(&executable.code, inputs, &mut supervisor, |checkpoint| {
        let shard =
            Answer::Shard { kind: checkpoint.kind().to_string(), cells: checkpoint.cells() };
        shards += 1;
        _ = queue.send((shard, (shards > request.skip).then_some(checkpoint)));
        Ok(())
    });
    run.map_err(|stop| executable.explain(&request.elf_name, stop, &supervisor.log.last_words()))
}

fn heartbeat(queue: Queue) -> impl FnMut(u64) {
    let mut last = Instant::now();
    move |cycles| {
        if last.elapsed() >= Duration::from_secs(1) {
            _ = queue.send((Answer::Running { cycles }, None));
            last = Instant::now();
        }
    }
}
