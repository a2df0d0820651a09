//! A program's instructions, as OpenVM prepares them for its metering handlers, each with its rule.

use std::marker::PhantomData;

use openvm_circuit::{
    arch::{
        execution_mode::MeteredCtx, instructions::program::DEFAULT_PC_STEP, ExecuteFunc,
        InterpreterMeteredExecutor, VmExecState,
    },
    system::memory::online::GuestMemory,
};
use shardspark_openvm::F;

use crate::{
    program::{Executors, Program},
    rule::Rule,
};

pub type State = VmExecState<F, GuestMemory, MeteredCtx>;

pub struct Code<'a> {
    base: u32,
    steps: Vec<Step>,
    /// Those of all steps. They may point into the executors.
    operands: Vec<Block>,
    executors: PhantomData<&'a Executors>,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Block([u8; 16]);

pub struct Step {
    pub rule: Rule,
    handler: ExecuteFunc<F, MeteredCtx>,
    first_block: u32,
    pub chip: u32,
}

impl<'a> Code<'a> {
    /// `chips` has that of each executor.
    pub fn new(program: &'a Program, chips: &[usize]) -> Self {
        let Program { executable, executors, guest, config, .. } = program;
        let (base, mut operands) = (executable.program.pc_base, Vec::new());
        let instructions = executable.program.instructions_and_debug_infos.iter().flatten();
        let addresses = (base..).step_by(DEFAULT_PC_STEP as usize);
        let steps =
            instructions.zip(&guest.words).zip(addresses).map(|(((instruction, _), &word), pc)| {
                let (rule, first_block) =
                    (Rule::of(instruction, word, config), operands.len() as u32);
                let Some(&id) = executors.instruction_lookup.get(&instruction.opcode) else {
                    return Step {
                        rule,
                        handler: |_, _| unreachable!("it halts"),
                        first_block,
                        chip: 0,
                    };
                };
                let (executor, chip) = (&executors.executors[id as usize], chips[id as usize]);
                let size = InterpreterMeteredExecutor::<F>::metered_pre_compute_size(executor);
                let blocks = size.div_ceil(size_of::<Block>());
                operands.resize(operands.len() + blocks, Block([0; _]));
                let start = operands[first_block as usize..].as_mut_ptr();
                // SAFETY: these are the first `size` bytes of the blocks that were just added.
                let bytes = unsafe { std::slice::from_raw_parts_mut(start.cast(), size) };
                let handler = executor.metered_pre_compute(chip, pc, instruction, bytes);
                Step {
                    rule,
                    handler: handler.expect("OpenVM transpiled it"),
                    first_block,
                    chip: chip as u32,
                }
            });
        Self { base, steps: steps.collect(), operands, executors: PhantomData }
    }

    /// The rotation takes a misaligned address far beyond the code.
    #[inline(always)]
    pub fn at(&self, pc: u32) -> Option<&Step> {
        self.steps.get(pc.wrapping_sub(self.base).rotate_right(DEFAULT_PC_STEP.ilog2()) as usize)
    }

    /// For a step of this code that does not end the program.
    #[inline(always)]
    pub fn execute(&self, step: &Step, state: &mut State) {
        let operands = self.operands.as_ptr().wrapping_add(step.first_block as usize);
        // SAFETY: OpenVM filled these aligned operands for this handler, and our lifetime keeps the
        // executors alive.
        unsafe { (step.handler)(operands.cast(), state) }
    }
}
