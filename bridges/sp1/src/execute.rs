//! Runs a program once, and stores what it takes to build any of its shards elsewhere.

use std::{iter::from_fn, sync::Arc, sync::Mutex};

use anyhow::{bail, ensure, Result};
use rayon::{prelude::*, ThreadPoolBuilder};
use sp1_core_executor::{
    with_output_consumers, MinimalExecutor, OutputConsumers, Program, SP1CoreOpts, SplitOpts,
    SupervisorMode,
};
use sp1_jit::{TraceChunk, TraceChunkRaw};
use sp1_primitives::io::SP1PublicValues;
use tokio::sync::watch;

use crate::{
    cut::Cutter,
    memory::{self, Memory},
    recipe::{self, Checkpoint},
    replay::replay,
    Machine, Recipe, Store,
};

/// Enough to keep up with the one thread that executes. Each holds a stretch of up to 256 MiB.
const CUTTERS: usize = 4;

pub(crate) type Executor = MinimalExecutor<SupervisorMode>;

pub struct Run {
    pub cycles: u64,
    /// What the program wrote as its public values, if its commitment is their digest.
    pub output: Option<Vec<u8>>,
    /// In the verifier's order: precompile shards, core shards by time, memory shards by address.
    pub shards: Vec<Recipe>,
}

pub fn execute(
    machine: &Machine,
    program: &Arc<Program>,
    inputs: &[Vec<u8>],
    store: &Store,
) -> Result<Run> {
    let options = SP1CoreOpts::default();
    let limits = SplitOpts::new(&options, program.instructions.len(), false);
    let (stretch, memory) = (options.minimal_trace_chunk_threshold, options.memory_limit);
    let mut executor =
        Executor::new_with_limit(program.clone(), false, Some(stretch), Some(memory));
    inputs.iter().for_each(|input| executor.with_input(input));
    let (checkpoints, last) = run(&mut executor, &Cutter { program, options: &options, store })?;

    let (mut last, registers) = replay(program, last)?;
    ensure!(
        last.public_values.commit_syscall == 1 && last.public_values.commit_deferred_syscall == 1,
        "it did not call COMMIT and COMMIT_DEFERRED_PROOFS just before HALT"
    );
    let mut shards =
        recipe::precompile_shards(&checkpoints, |code| limits.syscall_threshold[code])?;
    let mut words = memory::events(&executor, &registers);
    let share = shards.is_empty() && memory::fits_beside(machine, &last, &words, &limits);
    shards.extend(checkpoints.iter().map(recipe::core_shard));

    let own_shards = words.split(true, &mut last, share, &limits);
    if share {
        shards.last_mut().expect("it halted").memory = Some(Memory::save(store, 0, last)?);
    }
    for (index, record) in own_shards.into_iter().enumerate() {
        let memory = Some(Memory::save(store, index, record)?);
        shards.push(Recipe { memory, ..Recipe::default() });
    }
    Ok(Run { cycles: executor.global_clk(), output: committed_output(&executor), shards })
}

/// Returns the checkpoints by time, and the contents of the one that halts.
fn run(executor: &mut Executor, cutter: &Cutter) -> Result<(Vec<Checkpoint>, TraceChunk)> {
    let complaints = watch::channel(String::new());
    let last = Mutex::new(TraceChunk::default());
    let mut failed = false;
    let stretches = from_fn(|| {
        let next = if failed { Ok(None) } else { next_stretch(executor, &complaints.0) };
        failed = failed || next.is_err();
        next.transpose()
    });
    let cut = |stretch: Result<TraceChunkRaw>| {
        let (checkpoints, tail) = cutter.cut(&stretch?)?;
        let mut last = last.lock().expect("nothing panics under the lock");
        if tail.clk_start > last.clk_start {
            *last = tail;
        }
        Ok(checkpoints)
    };
    let pool = ThreadPoolBuilder::new().num_threads(CUTTERS).build()?;
    let cuts: Result<Vec<_>> = pool.install(|| stretches.par_bridge().map(cut).collect());
    let mut checkpoints: Vec<_> = cuts?.into_iter().flatten().collect();
    checkpoints.sort_by_key(|checkpoint| checkpoint.clock);
    Ok((checkpoints, last.into_inner()?))
}

/// A Rust guest's panic is a message on its standard error, and then the exit code 1.
fn next_stretch(
    executor: &mut Executor,
    complaints: &watch::Sender<String>,
) -> Result<Option<TraceChunkRaw>> {
    let consumers = OutputConsumers { stdout: None, stderr: Some(complaints.clone()) };
    let stretch = with_output_consumers(&consumers, || executor.try_execute_chunk())?;
    match (executor.exit_code(), complaints.borrow().trim()) {
        (0, _) => Ok(stretch),
        (code, "") => bail!("it exited with code {code}"),
        (code, text) if text.contains("panicked") => bail!("it panicked (code {code}): {text:?}"),
        (code, text) => bail!("it exited with code {code} after writing {text:?}"),
    }
}

fn committed_output(executor: &Executor) -> Option<Vec<u8>> {
    let output = SP1PublicValues::from(executor.public_values_stream());
    let committed: Vec<_> = executor.public_value_digest().map(u32::to_le_bytes).concat();
    (committed == output.hash() || committed == output.blake3_hash()).then(|| output.to_vec())
}

#[cfg(test)]
mod tests {
    use sp1_core_executor::{Instruction, Opcode, SyscallCode};
    use sp1_core_machine::riscv::RiscvAir;

    use super::*;

    const DATA: u64 = 1 << 20;

    /// A program of system calls, with one word of memory at `DATA`.
    fn program(calls: &[(SyscallCode, [u64; 3])], word: [u8; 8]) -> Arc<Program> {
        let code = calls.iter().flat_map(|&(code, arguments)| {
            let values =
                [5, 10, 11, 12].into_iter().zip([code as u64].into_iter().chain(arguments));
            let set =
                values.map(|(to, value)| Instruction::new(Opcode::ADDI, to, 0, value, false, true));
            set.chain([Instruction::new(Opcode::ECALL, 5, 10, 11, false, false)])
        });
        let mut program = Program::new(code.collect(), 1 << 16, 1 << 16);
        program.memory_image = Arc::new([(DATA, u64::from_le_bytes(word))].into());
        Arc::new(program)
    }

    /// What is said of a program that writes to its standard error and halts.
    fn complaint(text: &[u8; 8], exit_code: u64) -> String {
        let calls = [(SyscallCode::WRITE, [2, DATA, 8]), (SyscallCode::HALT, [exit_code, 0, 0])];
        let folder = tempfile::tempdir().unwrap();
        let run = execute(
            &RiscvAir::machine(),
            &program(&calls, *text),
            &[],
            &Store::quiet(folder.path()),
        );
        run.err().unwrap().to_string()
    }

    #[test]
    fn calls_that_share_a_chip_share_a_shard_and_retained_ones_have_none() {
        use SyscallCode::*;
        let deferred = [BN254_FP2_SUB, BN254_FP2_ADD, BN254_FP2_SUB];
        let retained = [BN254_FP_SUB, BLS12381_FP_MUL];
        let work = deferred.into_iter().chain(retained).map(|code| (code, [DATA, DATA + 128, 0]));
        let end = [COMMIT, COMMIT_DEFERRED_PROOFS, HALT].map(|code| (code, [0; 3]));
        let program = program(&work.chain(end).collect::<Vec<_>>(), [1; 8]);
        let folder = tempfile::tempdir().unwrap();
        let store = Store::quiet(folder.path());

        let shards = execute(&RiscvAir::machine(), &program, &[], &store).unwrap().shards;

        let calls = |shard| {
            crate::record(&program, shard, &store).unwrap().precompile_events.all_events().count()
        };
        assert_eq!(shards.len(), 3);
        assert_eq!(calls(&shards[1]), retained.len());
        assert_eq!(calls(&shards[0]), deferred.len());
    }

    #[test]
    fn tells_a_panic_from_an_exit_code_and_from_a_missing_commit() {
        assert_eq!(complaint(b"panicked", 1), r#"it panicked (code 1): "panicked""#);
        assert_eq!(
            complaint(b"no\ninput", 7),
            r#"it exited with code 7 after writing "no\ninput""#
        );
        assert!(complaint(b"harmless", 0).contains("did not call COMMIT"));
    }
}
