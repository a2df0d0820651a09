//! Runs a segment from its checkpoint, and keeps a record of each instruction: ours for the chips
//! that the job fills, and OpenVM's for the others.

use openvm_circuit::{
    arch::{
        instructions::{
            instruction::Instruction, program::DEFAULT_PC_STEP, LocalOpcode, SystemOpcode,
        },
        Arena, EmptyMultiRowLayout, ExecutionError, ExecutionState, MatrixRecordArena,
        PreflightExecutor, RecordArena, VmState,
    },
    system::{memory::online::TracingMemory, phantom::PhantomRecord, TouchedMemory},
};
use openvm_stark_backend::p3_field::PrimeField32;
use shardspark_openvm::F;

use crate::{
    base::{Base, Kind, Record},
    checkpoint::Checkpoint,
    program::{elements, Program},
};

#[derive(Clone, Copy)]
struct Step {
    base: Option<Base>,
    /// None if it ends the program.
    executor: Option<u32>,
}

pub struct Tracer {
    /// By pc.
    steps: Vec<Step>,
    chip_of_executor: Vec<usize>,
    /// By chip.
    kinds: Vec<Option<Kind>>,
    /// What the row programs read of the program: its first pc, and then each instruction.
    pub shared_halves: Vec<u32>,
}

pub struct Traced {
    /// By chip. Each has one of the two.
    pub records: Vec<Option<(Kind, Vec<Record>)>>,
    pub arenas: Vec<MatrixRecordArena<F>>,
    /// Of each instruction.
    pub runs: Vec<u32>,
    pub first: ExecutionState<u32>,
    pub last: ExecutionState<u32>,
    pub exit_code: Option<u32>,
    pub touched: TouchedMemory<F>,
}

impl Tracer {
    pub fn new(program: &Program, chip_of_executor: Vec<usize>) -> Self {
        let mut kinds = vec![None; program.proving_key.per_air.len()];
        let steps = instructions(program).map(|instruction| {
            let lookup = &program.executors.instruction_lookup;
            let executor = lookup.get(&instruction.opcode).copied();
            let base = Base::of(instruction);
            if let Some((base, executor)) = base.zip(executor) {
                kinds[chip_of_executor[executor as usize]] = Some(base.kind);
            }
            Step { base, executor }
        });
        let steps: Vec<_> = steps.collect();
        let operands = steps.iter().flat_map(|step| step.base.map_or([0; 2], Base::halves));
        let shared_halves =
            [program.executable.program.pc_base, 0].into_iter().chain(operands).collect();
        Self { steps, chip_of_executor, kinds, shared_halves }
    }

    /// `records` says whether a table of so many rows is left to its row program.
    pub fn run(
        &self,
        program: &Program,
        checkpoint: &Checkpoint,
        records: impl Fn(usize) -> bool,
    ) -> Result<Traced, ExecutionError> {
        let rows = checkpoint.segment.trace_heights.iter().map(|&rows| rows as usize);
        let mut records =
            Vec::from_iter(self.kinds.iter().zip(rows.clone()).map(|(kind, rows)| {
                kind.filter(|_| records(rows)).map(|kind| (kind, Vec::with_capacity(rows)))
            }));
        let mut arenas = Vec::from_iter(rows.enumerate().map(|(chip, rows)| {
            let is_used = records[chip].is_none() && self.chip_of_executor.contains(&chip);
            let width = program.proving_key.per_air[chip].vk.params.width.main_width();
            MatrixRecordArena::with_capacity(if is_used { rows } else { 0 }, width)
        }));

        let code = &program.executable.program;
        let mut state = first_state(program, checkpoint);
        let first = ExecutionState::new(checkpoint.pc, state.memory.timestamp);
        let (mut runs, mut exit_code) = (vec![0; self.steps.len()], None);
        for _ in 0..checkpoint.segment.num_insns {
            let index = ((state.pc() - code.pc_base) / DEFAULT_PC_STEP) as usize;
            let Step { base, executor } = self.steps[index];
            let instruction = || code.get_instruction_and_debug_info(index).map(|slot| &slot.0);
            runs[index] += 1;
            let Some(executor) = executor else {
                exit_code = instruction().map(|end| end.c.as_canonical_u32());
                break;
            };
            let chip = self.chip_of_executor[executor as usize];
            if let (Some(base), Some((_, records))) = (base, &mut records[chip]) {
                let (next, record) = base.run(state.pc(), &mut state.memory);
                records.push(record);
                state.set_pc(next);
            } else {
                let instruction = instruction().expect("it has an executor");
                delegate(program, executor, instruction, &mut state, &mut arenas[chip])?;
            }
        }
        let last = ExecutionState::new(state.pc(), state.memory.timestamp);
        let touched = state.memory.finalize();
        Ok(Traced { records, arenas, runs, first, last, exit_code, touched })
    }
}

/// By pc, since every instruction has one word.
fn instructions(program: &Program) -> impl Iterator<Item = &Instruction<F>> {
    let slots = program.executable.program.instructions_and_debug_infos.iter();
    slots.flatten().map(|(instruction, _)| instruction)
}

fn first_state(program: &Program, checkpoint: &Checkpoint) -> VmState<F, TracingMemory> {
    let mut memory = TracingMemory::new(&program.system().memory_config);
    checkpoint.pages.write(&mut memory.data);
    let mut state = VmState::new_with_defaults(checkpoint.pc, memory, Vec::<Vec<F>>::new(), 0);
    state.streams.hint_stream = elements(&checkpoint.hints).into();
    state
}

/// A phantom instruction only makes hints, and the checkpoint has those.
#[inline(never)]
fn delegate(
    program: &Program,
    executor: u32,
    instruction: &Instruction<F>,
    state: &mut VmState<F, TracingMemory>,
    arena: &mut MatrixRecordArena<F>,
) -> Result<(), ExecutionError> {
    if instruction.opcode != SystemOpcode::PHANTOM.global_opcode() {
        return program.executors.executors[executor as usize]
            .execute(state.into_mut(arena), instruction);
    }
    let record: &mut PhantomRecord = arena.alloc(EmptyMultiRowLayout::default());
    let operands = [instruction.a, instruction.b, instruction.c].map(|x| x.as_canonical_u32());
    *record = PhantomRecord { pc: state.pc(), operands, timestamp: state.memory.timestamp };
    state.set_pc(state.pc() + DEFAULT_PC_STEP);
    state.memory.increment_timestamp();
    Ok(())
}
