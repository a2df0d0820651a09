//! Runs a program with checks that OpenVM lacks, shows what it prints, and finds where its segments
//! end. OpenVM's own handlers execute and meter the instructions.

use openvm_circuit::arch::{
    execution_mode::{MeteredCtx, Segment},
    instructions::program::DEFAULT_PC_STEP,
    ExecutionCtxTrait, MeteredExecutionCtxTrait, VmState,
};
use shardspark_bridge::{
    failure::attempt,
    guest::{Fault, Log, Profile, MAX_BULK_BYTES},
};
use shardspark_openvm::F;

use crate::{
    code::{Code, State, Step},
    meter::Limits,
    rule::{registers, Checked, Rule},
};

const LANDMARK_CYCLES: u64 = 1 << 16;

/// No instruction has this address.
const NOWHERE: u32 = 1;

/// Bounds a run, and hears of it.
pub struct Supervisor {
    pub max_cycles: u64,
    pub log: Log,
    pub profile: Profile,
    /// Takes the cycles so far, often.
    pub progress: Box<dyn FnMut(u64) + Send>,
}

pub struct Rehearsal<'a> {
    code: &'a Code<'a>,
    run: Run<'a>,
    /// How many segments the caller has had.
    reported: usize,
}

impl<'a> Rehearsal<'a> {
    pub fn new(code: &'a Code, inputs: &[Vec<u8>], supervisor: &'a mut Supervisor) -> Self {
        let run = Run {
            state: State::new(code.program.first_state(inputs), code.lend_meter()),
            limits: Limits::of(code.program),
            supervisor,
            cycles: 0,
            bulk_bytes: 0,
            landmark: NOWHERE,
            landmark_registers: Vec::new(),
        };
        Self { code, run, reported: 0 }
    }

    /// Runs until one more segment is known. Its end lies up to 1,000 instructions back, unless the
    /// program has halted.
    pub fn next_segment(&mut self) -> Checked<Segment> {
        while self.run.state.ctx.segments().len() == self.reported {
            self.run.proceed(self.code)?;
        }
        self.reported += 1;
        Ok(self.run.state.ctx.segments()[self.reported - 1].clone())
    }

    /// Whether the latest segment was the last.
    pub fn has_halted(&self) -> bool {
        self.run.has_halted() && self.run.state.ctx.segments().len() == self.reported
    }

    pub fn cycles(&self) -> u64 {
        self.run.cycles
    }

    pub fn state(&self) -> &VmState<F> {
        &self.run.state
    }
}

impl Drop for Rehearsal<'_> {
    fn drop(&mut self) {
        self.code.swap_page_list(&mut self.run.state.ctx);
    }
}

struct Run<'a> {
    state: State,
    limits: Limits,
    supervisor: &'a mut Supervisor,
    cycles: u64,
    bulk_bytes: u64,
    /// A recent pc, while memory and inputs are as they were then. A program that comes back to it
    /// with the same registers is in the very same state, and so repeats itself for ever.
    landmark: u32,
    landmark_registers: Vec<u8>,
}

impl Run<'_> {
    fn has_halted(&self) -> bool {
        matches!(self.state.exit_code, Ok(Some(_)))
    }

    /// Does one of the duties that are due, or else runs until the next is.
    fn proceed(&mut self, code: &Code) -> Checked {
        let (pc, max_cycles) = (self.state.pc(), self.supervisor.max_cycles);
        if self.cycles == max_cycles {
            return Err(Fault::past_max_cycles(max_cycles).at(pc.into()));
        }
        let until_look = self.state.ctx.segmentation_ctx.instrets_until_check;
        if until_look == 0 {
            self.limits.look(&mut self.state.ctx);
            return Ok(());
        }
        if self.cycles.is_multiple_of(LANDMARK_CYCLES) {
            (self.landmark, self.landmark_registers) = (pc, registers(&self.state).to_vec());
            (self.supervisor.progress)(self.cycles);
        }
        let most = (self.supervisor.profile.note(self.cycles, pc.into()))
            .min(until_look)
            .min(max_cycles - self.cycles)
            .min(LANDMARK_CYCLES - self.cycles % LANDMARK_CYCLES);
        let cycles = self.run(code, most)?;
        self.cycles += cycles;
        self.state.ctx.segmentation_ctx.instrets_until_check -= cycles;
        if self.has_halted() {
            self.limits.look_before_halt(&mut self.state.ctx);
            <MeteredCtx>::on_terminate(&mut self.state);
        }
        Ok(())
    }

    /// Returns how many instructions have run, which is `most` unless the program has halted.
    fn run(&mut self, code: &Code, most: u64) -> Checked<u64> {
        let mut pc = self.state.pc();
        let mut step = code.at(pc).ok_or_else(|| {
            Fault::new("its entry point is outside its code").remedy("Link it again.").at(pc.into())
        })?;
        for cycle in 1..most + 1 {
            match &step.rule {
                Rule::None => code.execute(step, &mut self.state),
                Rule::Load(access) if access.is_allowed(&self.state) => {
                    code.execute(step, &mut self.state);
                }
                Rule::Store(access) if access.is_allowed(&self.state) => {
                    self.landmark = NOWHERE;
                    code.execute(step, &mut self.state);
                }
                Rule::Halt => {
                    self.state.exit_code = Ok(Some(0));
                    return Ok(cycle);
                }
                _ => self.execute_with_care(code, step).map_err(|fault| fault.at(pc.into()))?,
            }
            let next = self.state.pc();
            (step, pc) = (code.at(next).ok_or_else(|| bad_jump(pc, next))?, next);
            if pc == self.landmark && self.landmark_registers == registers(&self.state) {
                let cause = "it can never halt, since it repeats a loop that changes nothing";
                return Err(Fault::new(cause).at(pc.into()));
            }
        }
        Ok(most)
    }

    #[inline(never)]
    fn execute_with_care(&mut self, code: &Code, step: &Step) -> Checked {
        step.rule.check(&self.state)?;
        if step.rule.changes_more_than_registers() {
            self.landmark = NOWHERE;
        }
        match &step.rule {
            Rule::Print(text) => {
                let text = text.read(&self.state)?;
                self.supervisor.log.write(text.as_bytes());
                let (bytes, next) = (text.len() as u64, self.state.pc() + DEFAULT_PC_STEP);
                self.state.set_pc(next);
                self.state.ctx.on_height_change(step.chip as usize, 1);
                return self.count_bulk(bytes);
            }
            Rule::Random { words } => self.count_bulk(4 * u64::from(words.read(&self.state)))?,
            _ => {}
        }
        let executed = attempt(|| {
            code.execute(step, &mut self.state);
            self.state.exit_code.as_ref().map(drop).map_err(ToString::to_string)
        });
        executed.map_err(|cause| match &step.rule {
            Rule::Intrinsic(intrinsic) => intrinsic.fault(&cause),
            _ => Fault::new(cause),
        })
    }

    fn count_bulk(&mut self, bytes: u64) -> Checked {
        self.bulk_bytes += bytes;
        if self.bulk_bytes > MAX_BULK_BYTES {
            let limit = MAX_BULK_BYTES >> 30;
            return Err(Fault::new(format!("it printed or drew at random more than {limit} GiB")));
        }
        Ok(())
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
