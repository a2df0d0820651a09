//! The answers to `execute`, which a second thread writes while the program runs on.

use std::{
    sync::mpsc::{self, SyncSender},
    thread,
    time::{Duration, Instant},
};

use shardspark_bridge::{failure::Result, guest::Log};
use shardspark_sp1::{execute, Checkpoint, Run, Supervisor};

use super::{
    pipes::Output,
    protocol::{Answer, Execution},
};
use crate::guest::Executable;

/// One more is being written, and one more being cut.
const WAITING_ANSWERS: usize = 1;

/// A send fails only once the writer has panicked, which its scope then reports.
type Queue = SyncSender<(Answer, Option<Checkpoint>)>;

pub fn answer(
    executable: &Executable,
    inputs: &[Vec<u8>],
    request: &Execution,
    output: &mut Output,
) -> Result<()> {
    let (queue, answers): (Queue, _) = mpsc::sync_channel(WAITING_ANSWERS);
    let run = thread::scope(|scope| {
        scope.spawn(|| {
            for (answer, checkpoint) in answers {
                output.send(&answer, &checkpoint.as_ref().map_or(Vec::new(), Checkpoint::encode));
            }
        });
        run(executable, inputs, request, queue)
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

fn run(
    executable: &Executable,
    inputs: &[Vec<u8>],
    request: &Execution,
    queue: Queue,
) -> Result<Run> {
    let printed = queue.clone();
    let mut supervisor = Supervisor {
        max_cycles: request.max_cycles,
        max_shards: request.max_shards,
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
