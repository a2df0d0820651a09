//! A program's instructions, as OpenVM prepares them for its metering handlers, each with its rule.

use std::{mem, sync::Mutex};

use openvm_circuit::{
    arch::{
        execution_mode::MeteredCtx, instructions::program::DEFAULT_PC_STEP,
        InterpreterMeteredExecutor, VmExecState,
    },
    system::memory::online::GuestMemory,
};
use shardspark_openvm::F;

use crate::{
    handlers::{Handler, Operands},
    program::Program,
    rule::Rule,
};

pub type State = VmExecState<F, GuestMemory, MeteredCtx>;

/// It serves one run after another.
pub struct Code<'a> {
    pub program: &'a Program,
    /// As it is before a run, but without its list of pages.
    meter: MeteredCtx,
    /// That takes 250 MiB, so one run leaves it to the next.
    page_list: Mutex<Box<[u32]>>,
    base: u32,
    steps: Vec<Step>,
    operands: Operands<'a>,
}

pub struct Step {
    pub rule: Rule,
    handler: Handler<MeteredCtx>,
    pub chip: u32,
}

impl<'a> Code<'a> {
    pub fn new(program: &'a Program) -> Self {
        let vm = program.fresh_vm();
        let (mut meter, chips) =
            (vm.build_metered_ctx(&program.executable), vm.executor_idx_to_air_idx());
        let page_list = mem::take(&mut meter.memory_ctx.page_indices_since_checkpoint).into();
        let Program { executable, executors, guest, config, .. } = program;
        let (base, mut operands) = (executable.program.pc_base, Operands::default());
        let instructions = executable.program.instructions_and_debug_infos.iter().flatten();
        let addresses = (base..).step_by(DEFAULT_PC_STEP as usize);
        let steps =
            instructions.zip(&guest.words).zip(addresses).map(|(((instruction, _), &word), pc)| {
                let rule = Rule::of(instruction, word, config);
                let Some(&id) = executors.instruction_lookup.get(&instruction.opcode) else {
                    return Step { rule, handler: Handler::none(), chip: 0 };
                };
                let (executor, chip) = (&executors.executors[id as usize], chips[id as usize]);
                let size = InterpreterMeteredExecutor::<F>::metered_pre_compute_size(executor);
                let handler = operands.add(size, |bytes| {
                    (executor.metered_pre_compute(chip, pc, instruction, bytes))
                        .expect("OpenVM transpiled it")
                });
                Step { rule, handler, chip: chip as u32 }
            });
        Self { program, meter, page_list, base, steps: steps.collect(), operands }
    }

    /// It must come back through [`Self::swap_page_list`].
    pub fn lend_meter(&self) -> MeteredCtx {
        let mut meter = self.meter.clone();
        self.swap_page_list(&mut meter);
        assert!(!meter.memory_ctx.page_indices_since_checkpoint.is_empty(), "another run has it");
        meter
    }

    pub fn swap_page_list(&self, meter: &mut MeteredCtx) {
        let mut kept = self.page_list.lock().expect("a swap does not panic");
        mem::swap(&mut *kept, &mut meter.memory_ctx.page_indices_since_checkpoint);
    }

    /// The rotation takes a misaligned address far beyond the code.
    #[inline(always)]
    pub fn at(&self, pc: u32) -> Option<&Step> {
        self.steps.get(pc.wrapping_sub(self.base).rotate_right(DEFAULT_PC_STEP.ilog2()) as usize)
    }

    /// For a step of this code that does not end the program.
    #[inline(always)]
    pub fn execute(&self, step: &Step, state: &mut State) {
        self.operands.execute(&step.handler, state);
    }
}
