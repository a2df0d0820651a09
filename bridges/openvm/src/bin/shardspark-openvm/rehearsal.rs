//! Runs a program with checks that OpenVM lacks, shows what it prints, and finds where its segments
//! end. OpenVM's own handlers execute and meter the instructions.

use std::marker::PhantomData;

use openvm_circuit::{
    arch::{
        execution_mode::{MeteredCtx, Segment},
        instructions::{instruction::Instruction, program::DEFAULT_PC_STEP},
        ExecuteFunc, ExecutionCtxTrait, InterpreterMeteredExecutor, MeteredExecutionCtxTrait,
        VmExecState, VmState,
    },
    system::memory::online::GuestMemory,
};
use shardspark_bridge::guest::{Fault, Log, Profile, MAX_BULK_BYTES};
use shardspark_openvm::F;

use crate::{
    program::{Executors, Program},
    rule::{registers, Rule},
};

const LANDMARK_CYCLES: u64 = 1 << 16;

type State = VmExecState<F, GuestMemory, MeteredCtx>;

/// Bounds a run, and hears of it.
pub struct Supervisor {
    pub max_cycles: u64,
    pub log: Log,
    pub profile: Profile,
    /// Takes the cycles so far, often.
    pub progress: Box<dyn FnMut(u64) + Send>,
}

pub struct Rehearsal<'a> {
    code: Code<'a>,
    run: Run<'a>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(program: &'a Program, inputs: &[Vec<u8>], supervisor: &'a mut Supervisor) -> Self {
        let (vm, Program { executable, executors, guest, .. }) = (program.fresh_vm(), program);
        let chips = vm.executor_idx_to_air_idx();
        let instructions = executable.program.enumerate_by_pc().into_iter().zip(&guest.words);
        let steps = instructions.map(|((pc, instruction, _), &word)| {
            Step::new(executors, &chips, pc, &instruction, word)
        });
        let meter = vm.build_metered_ctx(executable).with_suspend_on_segment(true);
        let state = State::new(program.first_state(inputs), meter);
        Self {
            code: Code { base: executable.program.pc_base, steps: steps.collect() },
            run: Run { state, supervisor, cycles: 0, bulk_bytes: 0, landmark: None },
        }
    }

    /// Runs until one more segment is known. Its end lies up to 1,000 instructions back, unless the
    /// program has halted.
    pub fn next_segment(&mut self) -> Result<Segment, Fault> {
        self.run.until_cut(&self.code)?;
        Ok(self.run.state.ctx.segments().last().expect("one was cut").clone())
    }

    pub fn has_halted(&self) -> bool {
        matches!(self.run.state.exit_code, Ok(Some(_)))
    }

    pub fn cycles(&self) -> u64 {
        self.run.cycles
    }

    pub fn state(&self) -> &VmState<F> {
        &self.run.state
    }
}

struct Code<'a> {
    base: u32,
    steps: Vec<Step<'a>>,
}

impl Code<'_> {
    #[inline(always)]
    fn at(&self, pc: u32) -> Option<&Step<'_>> {
        let step = self.steps.get((pc.wrapping_sub(self.base) / DEFAULT_PC_STEP) as usize);
        step.filter(|_| pc.is_multiple_of(DEFAULT_PC_STEP))
    }
}

/// An instruction as OpenVM prepares it.
struct Step<'a> {
    /// They may point into the executors.
    operands: Operands<'a>,
    /// None if the instruction ends the program.
    handler: Option<ExecuteFunc<F, MeteredCtx>>,
    chip: usize,
    rule: Rule,
}

#[repr(C, align(16))]
struct Operands<'a>([u8; 48], PhantomData<&'a Executors>);

impl<'a> Step<'a> {
    /// `chips` has that of each executor.
    fn new(
        executors: &'a Executors,
        chips: &[usize],
        pc: u32,
        instruction: &Instruction<F>,
        word: u32,
    ) -> Self {
        let (mut operands, mut chip) = (Operands([0; _], PhantomData), 0);
        let handler = executors.instruction_lookup.get(&instruction.opcode).map(|&id| {
            let executor = &executors.executors[id as usize];
            let size = InterpreterMeteredExecutor::<F>::metered_pre_compute_size(executor);
            chip = chips[id as usize];
            (executor.metered_pre_compute(chip, pc, instruction, &mut operands.0[..size]))
                .expect("OpenVM transpiled it")
        });
        Self { operands, handler, chip, rule: Rule::of(instruction, word) }
    }

    #[inline(always)]
    fn execute(&self, state: &mut State) {
        if let Some(handler) = self.handler {
            // SAFETY: OpenVM filled these aligned operands for this handler, and their
            // lifetime keeps the executors alive.
            unsafe { handler(self.operands.0.as_ptr(), state) }
        }
    }
}

struct Run<'a> {
    state: State,
    supervisor: &'a mut Supervisor,
    cycles: u64,
    bulk_bytes: u64,
    /// A recent pc and its registers, while memory and inputs are as they were then. A program
    /// that comes back to it is in the very same state, and so repeats itself for ever.
    landmark: Option<(u32, Vec<u8>)>,
}

impl Run<'_> {
    fn until_cut(&mut self, code: &Code) -> Result<(), Fault> {
        let mut pc = self.state.pc();
        let mut step = code.at(pc).ok_or_else(|| {
            Fault::new("its entry point is outside its code").remedy("Link it again.").at(pc.into())
        })?;
        let max_cycles = self.supervisor.max_cycles;
        while self.cycles < max_cycles {
            if self.state.should_suspend() {
                return Ok(());
            }
            if self.cycles.is_multiple_of(LANDMARK_CYCLES) {
                self.landmark = Some((pc, registers(&self.state).to_vec()));
                (self.supervisor.progress)(self.cycles);
            }
            self.supervisor.profile.note(self.cycles, pc.into());
            self.cycles += 1;
            if matches!(step.rule, Rule::Halt) {
                self.state.exit_code = Ok(Some(0));
                <MeteredCtx>::on_terminate(&mut self.state);
                return Ok(());
            }
            self.advance(step).map_err(|fault| fault.at(pc.into()))?;
            step = code.at(self.state.pc()).ok_or_else(|| bad_jump(pc, self.state.pc()))?;
            pc = self.state.pc();
            if self.is_at_landmark() {
                let cause = "it can never halt, since it repeats a loop that changes nothing";
                return Err(Fault::new(cause).at(pc.into()));
            }
        }
        Err(Fault::past_max_cycles(max_cycles).at(pc.into()))
    }

    #[inline(always)]
    fn advance(&mut self, step: &Step) -> Result<(), Fault> {
        step.rule.check(&self.state)?;
        if step.rule.changes_more_than_registers() {
            self.landmark = None;
        }
        match step.rule {
            Rule::Print(text) => {
                let text = text.read(&self.state)?;
                self.supervisor.log.write(text.as_bytes());
                let (bytes, next) = (text.len() as u64, self.state.pc() + DEFAULT_PC_STEP);
                self.state.set_pc(next);
                self.state.ctx.on_height_change(step.chip, 1);
                return self.count_bulk(bytes);
            }
            Rule::Random { words } => self.count_bulk(4 * u64::from(words.read(&self.state)))?,
            _ => {}
        }
        step.execute(&mut self.state);
        self.state.exit_code.as_ref().map(drop).map_err(Fault::new)
    }

    fn count_bulk(&mut self, bytes: u64) -> Result<(), Fault> {
        self.bulk_bytes += bytes;
        if self.bulk_bytes > MAX_BULK_BYTES {
            let limit = MAX_BULK_BYTES >> 30;
            return Err(Fault::new(format!("it printed or drew at random more than {limit} GiB")));
        }
        Ok(())
    }

    #[inline(always)]
    fn is_at_landmark(&self) -> bool {
        let landmark = self.landmark.as_ref();
        landmark.is_some_and(|(pc, then)| *pc == self.state.pc() && then == registers(&self.state))
    }
}

#[cold]
fn bad_jump(from: u32, to: u32) -> Fault {
    let cause = if !to.is_multiple_of(DEFAULT_PC_STEP) {
        format!("it jumped to {to:#x}, which is not a multiple of {DEFAULT_PC_STEP}")
    } else if to == from + DEFAULT_PC_STEP {
        "it ran past the end of its code".to_owned()
    } else {
        format!("it jumped to {to:#x}, outside its code")
    };
    Fault::new(cause).at(from.into())
}
