//! A program's instructions, as OpenVM prepares them for its metering handlers, each with its rule.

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

/// It serves any number of runs.
pub struct Code<'a> {
    pub program: &'a Program,
    /// As it is before a run.
    pub meter: MeteredCtx,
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
        let (meter, chips) =
            (vm.build_metered_ctx(&program.executable), vm.executor_idx_to_air_idx());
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
        Self { program, meter, base, steps: steps.collect(), operands }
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
