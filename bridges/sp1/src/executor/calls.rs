//! One step of a run, with its system calls and traps.
//!
//! A call's code is in t0, which also takes the result, and the arguments are from a0.

use shardspark_bridge::{
    failure::guard,
    guest::{Fault, MAX_BULK_BYTES},
};
use sp1_core_executor::{RiscvAirId, SyscallCode};

use super::{
    claims::Claim,
    code::Action,
    precompiles,
    processor::{astray, INSTRUCTION_CLOCKS},
    ram::Loan,
    state::{Block, Executor, ROUND},
    supervisor::Step,
};

const T0: usize = 5;
const A0: usize = 10;
pub(crate) const CALL_CLOCKS: u64 = INSTRUCTION_CLOCKS + 256;
const MAX_WRITE_BYTES: u64 = 256 << 20;

/// A call of a precompile.
pub(crate) struct Precompiled {
    pub code: SyscallCode,
    pub chip: RiscvAirId,
    /// Only a deferred call has one.
    pub loan: Option<Loan>,
}

impl Executor<'_> {
    /// Runs one system call, or from 1 to `limit` other instructions. A whole unconstrained block
    /// is one call.
    pub fn advance(&mut self, limit: u64) -> Step<Option<Precompiled>> {
        let precompiled = self.step(limit)?;
        while self.block.is_some() {
            self.step(u64::MAX)?;
        }
        Ok(precompiled)
    }

    fn step(&mut self, limit: u64) -> Step<Option<Precompiled>> {
        let (index, pc) = (self.processor.index, self.pc());
        self.supervise().map_err(|fault| fault.at(pc))?;
        match self.code.operations[index].action {
            Action::EBREAK => Err(Fault::new("it trapped, with ebreak").at(pc)),
            Action::UNIMP => Err(self.trap(index).at(pc)),
            Action::ECALL => {
                let precompiled = self.call().map_err(|fault| fault.at(pc))?;
                self.leave_call(index).map(|()| precompiled)
            }
            _ => self.run(limit).map(|()| None),
        }
    }

    fn trap(&self, index: usize) -> Fault {
        const UNIMP: u32 = 0xc000_1073;
        match self.code.program.instructions_encoded.as_ref().map_or(UNIMP, |code| code[index]) {
            UNIMP => Fault::new("it trapped, with unimp, as a program does when it aborts"),
            code => Fault::new(format!("it reached the instruction {code:#010x}, which SP1 lacks"))
                .remedy("Build it without fences, CSRs and privileged instructions."),
        }
    }

    fn call(&mut self) -> Step<Option<Precompiled>> {
        use SyscallCode::*;
        let code = decode(self.processor.values[T0])?;
        let arguments: [u64; 5] = std::array::from_fn(|index| self.processor.values[A0 + index]);
        let [a0, a1, a2, ..] = arguments;
        self.report_progress();
        if code == WRITE {
            self.count_written(a2)?;
        }
        if !matches!((code, a0), (WRITE, 1 | 2) | (HINT_LEN, _)) {
            self.lookout.forget();
        }
        if self.block.is_none() {
            *self.calls.entry(code).or_default() += 1;
        }
        let mut precompiled = None;
        match code {
            WRITE => self.write(a0, a1, a2)?,
            EXIT_UNCONSTRAINED => self.leave_block()?,
            HALT if a0 != 0 => return Err(self.exit(a0)),
            _ if self.block.is_some() => {
                let cause = format!("it called {code} in an unconstrained block");
                return Err(Fault::new(cause).remedy("SP1 allows no call but WRITE there."));
            }
            HALT => self.halt()?,
            ENTER_UNCONSTRAINED => self.enter_block(),
            HINT_LEN => {
                let length = self.streams.next_length();
                self.ram.reveal(length);
                self.processor.values[T0] = length;
            }
            HINT_READ => self.ram.place_input(a0, &self.streams.read(a1)?)?,
            COMMIT | COMMIT_DEFERRED_PROOFS => {
                if code == COMMIT_DEFERRED_PROOFS && a1 != 0 {
                    self.claims.allowed("a deferred digest that is not zero")?;
                }
                self.commitment.begin(self.cycles, self.ram.oracle.len());
                self.commitment.add(code, a0, a1)?;
            }
            VERIFY_SP1_PROOF => {
                let digest = |address| self.ram.copy_bytes(address, 32);
                self.claims.make(|| Ok(Claim::of_arguments(&digest(a0)?, &digest(a1)?)))?;
            }
            MPROTECT | SIG_RETURN => {
                return Err(Fault::new(format!(
                    "it called {code}, and no chip here protects pages"
                ))
                .remedy("Build it so that it neither calls mprotect nor handles traps."));
            }
            HINT_MPROTECT_FLUSH | DUMP_ELF | INSERT_PROFILER_SYMBOLS | DELETE_PROFILER_SYMBOLS => {}
            _ => precompiled = self.precompile(code, arguments)?,
        }
        self.commitment.ensure_fits(self.cycles, self.ram.oracle.len()).map(|()| precompiled)
    }

    /// After EXIT_UNCONSTRAINED, which is at `index`, the call that ends is the block's first.
    fn leave_call(&mut self, index: usize) -> Step {
        let processor = &mut self.processor;
        if self.block.is_none() {
            let carries = !self.has_halted && self.code.carries(processor.index);
            processor.rows[RiscvAirId::StateBump] += u64::from(carries);
            processor.rows[RiscvAirId::SyscallInstrs] += 1;
            processor.accessed |= self.code.operations[processor.index].registers;
        }
        processor.clock += CALL_CLOCKS;
        processor.index += 1;
        match self.has_halted || processor.index < self.code.operations.len() {
            true => Ok(()),
            false => Err(astray(self.code, index, processor.index)),
        }
    }

    fn precompile(&mut self, code: SyscallCode, arguments: [u64; 5]) -> Step<Option<Precompiled>> {
        let clock = self.processor.clock;
        self.ram.loan = (!self.retained.contains(&code)).then(|| Loan { clock, ..Loan::default() });
        precompiles::run(code, arguments, &mut self.ram, clock)?;
        if matches!(code, SyscallCode::UINT256_ADD_CARRY | SyscallCode::UINT256_MUL_CARRY) {
            let a2_to_a4 = 0b111 << (A0 + 2);
            self.processor.accessed_by_calls |= a2_to_a4 & !self.processor.accessed;
            self.processor.accessed |= a2_to_a4;
        }
        Ok(code.as_air_id().map(|chip| Precompiled { code, chip, loan: self.ram.loan }))
    }

    /// A byte takes about as long as a cycle, so bytes end rounds too.
    fn count_written(&mut self, length: u64) -> Step {
        if length > MAX_WRITE_BYTES {
            return Err(Fault::new(format!(
                "it wrote {length} bytes in one call, and the limit is {} MiB",
                MAX_WRITE_BYTES >> 20
            )));
        }
        let rounds = self.written_bytes / ROUND;
        self.written_bytes += length;
        if self.written_bytes > MAX_BULK_BYTES {
            return Err(Fault::new(format!("it wrote more than {} GiB", MAX_BULK_BYTES >> 30)));
        }
        if self.written_bytes / ROUND > rounds {
            self.end_round()?;
        }
        Ok(())
    }

    fn write(&mut self, descriptor: u64, start: u64, length: u64) -> Step {
        let bytes = self.ram.copy_bytes(start, length as usize)?;
        match descriptor {
            1 | 2 => self.supervisor.log.write(&bytes),
            _ => self.streams.write(descriptor as u32, bytes)?,
        }
        Ok(())
    }

    /// A Rust guest's panic is a message on its standard error, and then the exit code 1.
    fn exit(&self, code: u64) -> Fault {
        let panicked = self.supervisor.log.last_words().contains("panicked");
        let fault = Fault::new(match panicked {
            true => format!("it panicked, and exited with code {}", code as i64),
            false => format!("it exited with code {}", code as i64),
        });
        match self.streams.starved {
            true => fault.remedy("It had asked for more input than it was given. Check --stdin."),
            false => fault,
        }
    }

    fn halt(&mut self) -> Step {
        self.commitment.ensure_complete()?;
        self.claims.ensure_backed(self.commitment.deferred_digest())?;
        self.has_halted = true;
        Ok(())
    }

    fn enter_block(&mut self) {
        let (index, clock) = (self.processor.index, self.processor.clock);
        self.block = Some(Block { registers: *self.processor.registers(), index, clock });
        self.processor.values[T0] = 1;
    }

    /// The call that entered the block now returns a second time, with 0.
    fn leave_block(&mut self) -> Step {
        let Some(Block { registers, index, clock }) = self.block.take() else {
            return Err(Fault::new("it called EXIT_UNCONSTRAINED outside an unconstrained block"));
        };
        self.processor.values[..32].copy_from_slice(&registers);
        self.processor.values[T0] = 0;
        (self.processor.index, self.processor.clock) = (index, clock);
        self.ram.leave_block()
    }
}

fn decode(t0: u64) -> Step<SyscallCode> {
    let code = u32::try_from(t0).ok().and_then(|t0| guard(|| SyscallCode::from_u32(t0)).ok());
    code.ok_or_else(|| Fault::new(format!("it made the system call {t0:#x}, which SP1 lacks")))
}
