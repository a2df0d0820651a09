//! The answers to `execute`.

use std::path::PathBuf;

use shardspark_bridge::{
    failure::Result,
    guest::Profile,
    serve::{Answer, Execution, Live, Output},
};
use shardspark_sp1::{deferred_digests, execute, Checkpoint, GivenProof, Run, Supervisor};

use super::protocol::OwnAnswer;
use crate::{
    given,
    guest::{self, Executable, Format},
};

/// The names and bytes of the next execution's --stdin and --proof files.
#[derive(Default)]
pub struct Files {
    pub inputs: Vec<(PathBuf, Vec<u8>)>,
    pub proofs: Vec<(PathBuf, Vec<u8>)>,
}

pub fn answer(
    executable: &Executable,
    files: Files,
    request: &Execution<Format>,
    output: &mut Output,
) -> Result<()> {
    let inputs = guest::inputs(files.inputs.into_iter().map(Ok), request.stdin_format)?;
    let proofs = if request.allows_proofs {
        Some(hand_back(given::proofs(files.proofs, inputs.proofs)?, output))
    } else {
        inputs.ensure_no_proofs(files.proofs.first().map(|(name, _)| name))?;
        None
    };
    let run = Live::during(output, Checkpoint::encode, |live| {
        run(executable, &inputs.buffers, proofs, request, &live)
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
        output.send(&OwnAnswer::Given { name: proof.name.clone(), digest_after }, &[body.into()]);
    }
    proofs
}

fn run(
    executable: &Executable,
    inputs: &[Vec<u8>],
    proofs: Option<Vec<GivenProof>>,
    request: &Execution<Format>,
    live: &Live<Checkpoint>,
) -> Result<Run> {
    let mut supervisor = Supervisor {
        max_cycles: request.max_cycles,
        max_shards: request.max_shards,
        proofs,
        log: live.log(),
        profile: Profile::new(!request.leads_to_proof()),
        progress: live.heartbeat(),
        ..Supervisor::default()
    };
    let mut shards = 0;
    let run = execute(&executable.code, inputs, &mut supervisor, |checkpoint| {
        let (kind, cells) = (checkpoint.kind().to_string(), checkpoint.cells());
        shards += 1;
        live.shard(kind, cells, (shards > request.skip).then_some(checkpoint));
        Ok(())
    });
    let run = run.map_err(|stop| {
        executable.explain(&request.elf_name, stop, &supervisor.log.last_words())
    })?;
    live.profile(supervisor.profile, &executable.elf, run.cycles);
    Ok(run)
}
