//! From a checkpoint to SP1's events.

use std::{
    mem::{swap, take},
    sync::Arc,
};

use anyhow::{bail, ensure};
use shardspark_bridge::{failure::attempt, guest::Fault};
use sp1_core_executor::{
    events::{
        MemoryInitializeFinalizeEvent as Word, MemoryLocalEvent, MemoryRecord, PrecompileEvent,
    },
    CoreVM, CycleResult, ExecutionError, ExecutionRecord, Opcode, Program, SP1CoreOpts,
    SupervisorMode, SyscallCode, TracingVM,
};
use sp1_core_machine::executor::trace_chunk;
use sp1_jit::{MemValue, TraceChunk};

use crate::{
    base::{empty_record, F, NONCE},
    checkpoint::{Call, Calls, Checkpoint, Entry, Memory, Stretch},
    executor::CALL_CLOCKS,
    stop::Stop,
};

type Registers = [MemoryRecord; 32];

pub fn record(program: &Arc<Program>, checkpoint: Checkpoint) -> Result<ExecutionRecord, Stop> {
    replay(checkpoint.first_pc(), || {
        let Checkpoint { stretch, calls, memory, .. } = checkpoint;
        let mut record = empty_record(program);
        match (stretch, &memory) {
            (Some(stretch), _) => record = core_shard(program, stretch)?,
            (None, Some(memory)) => record.public_values = memory.halt.public_values(),
            (None, None) => add_calls(&mut record, &calls)?,
        }
        if let Some(memory) = memory {
            add_memory(&mut record, &memory);
        }
        sort_accesses(&mut record);
        Ok(record)
    })
}

/// A record with the events of the named chips, and perhaps no others. If those are all
/// precompiles, it takes a small part of the time and memory that a whole core shard does.
pub fn record_for(
    program: &Arc<Program>,
    checkpoint: Checkpoint,
    chips: &[String],
) -> Result<ExecutionRecord, Stop> {
    match &checkpoint.stretch {
        Some(stretch) if chips.iter().all(|name| is_retained(name)) => {
            replay(checkpoint.first_pc(), || retained_calls(program, stretch, chips))
        }
        _ => record(program, checkpoint),
    }
}

/// With the clocks of their last accesses, which a run does not keep.
pub(crate) fn last_registers(program: &Arc<Program>, stretch: &Stretch) -> Result<Registers, Stop> {
    replay(Some(stretch.start_pc), || step_through(program, stretch, |_, _| Ok(())))
}

fn replay<T>(pc: Option<u64>, work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, Stop> {
    attempt(work).map_err(|cause| {
        let fault = Fault::new(format!("SP1 cannot replay what follows ({cause})"));
        pc.into_iter().fold(fault, Fault::at).into()
    })
}

fn core_shard(program: &Arc<Program>, stretch: Stretch) -> Result<ExecutionRecord, ExecutionError> {
    let (options, whole) = (SP1CoreOpts::default(), chunk(&stretch));
    drop(stretch);
    let (_, mut record, _) =
        trace_chunk::<F>(program.clone(), options.clone(), whole, NONCE, empty_record(program))?;
    drop(record.defer(&options.retained_events_presets));
    Ok(record)
}

fn add_calls(record: &mut ExecutionRecord, calls: &Calls) -> anyhow::Result<()> {
    let options = SP1CoreOpts::default();
    for call in calls.iter() {
        let mut registers = Registers::default();
        for (register, value) in
            [(5, call.code as u64), (10, call.arguments[0]), (11, call.arguments[1])]
        {
            registers[register].value = value;
        }
        trace_call(record, &call, registers, &options)?;
    }
    record.public_values = Calls::public_values(&record.program);
    Ok(())
}

fn add_memory(record: &mut ExecutionRecord, memory: &Memory) {
    memory.set_addresses(&mut record.public_values);
    let first = memory.first.iter().map(|&[address, value]| Word::initialize(address, value));
    let last = memory.last.iter().map(|&[at, value, clock]| Word::finalize(at, value, clock));
    record.global_memory_initialize_events = first.collect();
    record.global_memory_finalize_events = last.collect();
}

/// Traces only the calls of the named chips.
fn retained_calls(
    program: &Arc<Program>,
    stretch: &Stretch,
    chips: &[String],
) -> anyhow::Result<ExecutionRecord> {
    let (options, mut record) = (SP1CoreOpts::default(), empty_record(program));
    step_through(program, stretch, |call, registers| {
        if !chip_names(call.code).any(|name| chips.iter().any(|wanted| wanted == name)) {
            return Ok(());
        }
        trace_call(&mut record, &call, registers, &options)
    })?;
    Ok(record)
}

/// Replays the stretch with no events, and shows each system call with the registers before it.
/// Returns the registers at the end.
fn step_through(
    program: &Arc<Program>,
    stretch: &Stretch,
    mut visit: impl FnMut(Call, Registers) -> anyhow::Result<()>,
) -> anyhow::Result<Registers> {
    let (options, whole) = (SP1CoreOpts::default(), chunk(stretch));
    let mut core = CoreVM::<SupervisorMode>::new(&whole, program.clone(), options, NONCE);
    let position = |core: &CoreVM<_>| stretch.oracle.len() - core.mem_reads.len();
    loop {
        let instruction = &core.fetch();
        match instruction.opcode {
            Opcode::ECALL => {
                let (code, before, first) = (core.read_code(), *core.registers(), position(&core));
                let done = CoreVM::execute_ecall(&mut core, instruction, code)?;
                let (pc, clock, arguments) = (core.pc(), core.clk(), [done.b, done.c]);
                let oracle = &stretch.oracle[first..position(&core)];
                visit(Call { code, pc, clock, arguments, oracle }, before)?;
            }
            Opcode::JAL | Opcode::JALR => _ = core.execute_jump(instruction),
            Opcode::LUI | Opcode::AUIPC => _ = core.execute_utype(instruction),
            _ if instruction.is_alu_instruction() => _ = core.execute_alu(instruction),
            _ if instruction.is_branch_instruction() => _ = core.execute_branch(instruction),
            _ if instruction.is_memory_load_instruction() => _ = core.execute_load(instruction)?,
            _ if instruction.is_memory_store_instruction() => {
                _ = core.execute_store(instruction)?
            }
            trap => bail!("it reached {trap}"),
        }
        if !matches!(core.advance(), CycleResult::Done(false)) {
            return Ok(*core.registers());
        }
    }
}

fn is_retained(chip: &str) -> bool {
    let presets = SP1CoreOpts::default().retained_events_presets;
    let mut codes = presets.iter().flat_map(|preset| preset.syscall_codes());
    codes.any(|&code| chip_names(code).any(|name| name == chip))
}

fn chip_names(code: SyscallCode) -> impl Iterator<Item = &'static str> {
    let chip = code.as_air_id();
    let control = chip.and_then(|chip| chip.control_air_id(false));
    chip.into_iter().chain(control).map(|chip| chip.as_str())
}

/// Adds the precompile's event to the record, and none of those of its instruction.
fn trace_call(
    record: &mut ExecutionRecord,
    call: &Call,
    registers: Registers,
    options: &SP1CoreOpts,
) -> anyhow::Result<()> {
    let program = record.program.clone();
    let instruction = program.fetch(call.pc);
    ensure!(instruction.is_some_and(|at| at.is_ecall_instruction()), "it makes no call there");
    let chunk = TraceChunk {
        start_registers: [0; 32],
        pc_start: call.pc,
        clk_start: call.clock,
        clk_end: call.clock.wrapping_add(CALL_CLOCKS),
        mem_reads: values(call.oracle),
    };
    let mut scratch = empty_record(&program);
    swap(&mut scratch.precompile_events, &mut record.precompile_events);
    let mut vm =
        TracingVM::<SupervisorMode>::new(&chunk, program, options.clone(), NONCE, &mut scratch);
    *vm.registers_mut() = registers;
    vm.execute()?;
    record.precompile_events = scratch.precompile_events;
    Ok(())
}

pub(crate) fn chunk(stretch: &Stretch) -> TraceChunk {
    TraceChunk {
        start_registers: stretch.registers,
        pc_start: stretch.start_pc,
        clk_start: stretch.start_clock,
        clk_end: stretch.end_clock,
        mem_reads: values(&stretch.oracle),
    }
}

fn values(oracle: &[Entry]) -> Arc<[MemValue]> {
    oracle.iter().map(|&[clk, value]| MemValue { clk, value }).collect()
}

/// The rows of the MemoryLocal chip come from one list for the instructions and one for each call.
/// SP1 fills them, and joins them, in the order of hash maps. One sorted list gives the same rows
/// on every run.
pub(crate) fn sort_accesses(record: &mut ExecutionRecord) {
    let calls = record.precompile_events.events.values_mut().flatten();
    let lists = calls.filter_map(|(_, call)| accesses(call));
    record.cpu_local_memory_access.extend(lists.flat_map(take));
    let accesses = &mut record.cpu_local_memory_access;
    accesses.sort_unstable_by_key(|access| (access.addr, access.initial_mem_access.timestamp));
}

fn accesses(call: &mut PrecompileEvent) -> Option<&mut Vec<MemoryLocalEvent>> {
    macro_rules! of {
        ($($precompile:ident)*) => {
            match call {
                $(PrecompileEvent::$precompile(event) => Some(&mut event.local_mem_access),)*
                PrecompileEvent::Mprotect(_) => None,
            }
        };
    }
    of!(Bls12381Add Bls12381Decompress Bls12381Double Bls12381Fp Bls12381Fp2AddSub Bls12381Fp2Mul
        Bn254Add Bn254Double Bn254Fp Bn254Fp2AddSub Bn254Fp2Mul EdAdd EdDecompress K256Decompress
        KeccakPermute POSEIDON2 Secp256k1Add Secp256k1Decompress Secp256k1Double Secp256r1Add
        Secp256r1Decompress Secp256r1Double ShaCompress ShaExtend SigReturn U256xU2048Mul
        Uint256Mul Uint256Ops)
}
