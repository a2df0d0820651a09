//! Programs that are built from instructions, whose immediates may have all 64 bits.

use std::sync::Arc;

use shardspark_bridge::guest::Log;
use sp1_core_executor::{
    Instruction, Opcode, Opcode::*, Program, SP1CoreOpts, ShardingThreshold, SyscallCode,
};
use sp1_jit::TraceChunk;

use crate::{
    checkpoint::Checkpoint,
    cutter::{Cutter, Run},
    executor::{Code, Supervisor, ERA},
    stop::Stop,
};

pub const CODE: u64 = 1 << 16;
pub const DATA: u64 = 1 << 20;
pub const FRESH: u64 = 1 << 30;

pub const ARITHMETIC: [Opcode; 28] = [
    ADD, ADDW, SUB, SUBW, AND, OR, XOR, SLT, SLTU, SLL, SLLW, SRA, SRAW, SRL, SRLW, MUL, MULH,
    MULHSU, MULHU, MULW, DIV, DIVU, DIVUW, DIVW, REM, REMU, REMUW, REMW,
];
pub const BRANCHES: [Opcode; 6] = [BEQ, BNE, BLT, BGE, BLTU, BGEU];

#[derive(Clone, Default)]
pub struct Guest {
    pub code: Vec<Instruction>,
    /// The words from `DATA`.
    data: Vec<u64>,
}

impl Guest {
    pub fn with_data(data: &[u64]) -> Self {
        Self { code: Vec::new(), data: data.to_vec() }
    }

    pub fn op(mut self, opcode: Opcode, a: u8, b: u64, immediate: i64) -> Self {
        self.code.push(Instruction::new(opcode, a, b, immediate as u64, false, true));
        self
    }

    pub fn on_registers(mut self, opcode: Opcode, a: u8, b: u64, c: u64) -> Self {
        self.code.push(Instruction::new(opcode, a, b, c, false, false));
        self
    }

    pub fn set(self, register: u8, value: u64) -> Self {
        self.op(ADDI, register, 0, value as i64)
    }

    /// To the instruction that is so many before this one.
    pub fn jump_back(self, instructions: u64) -> Self {
        self.op(JAL, 0, (4 * instructions).wrapping_neg(), 0)
    }

    pub fn call(self, code: SyscallCode, arguments: &[u64]) -> Self {
        self.call_number(code as u64, arguments)
    }

    pub fn call_number(self, code: u64, arguments: &[u64]) -> Self {
        let registers = (10..).zip(arguments);
        let guest = registers.fold(self.set(5, code), |guest, (to, &a)| guest.set(to, a));
        guest.on_registers(ECALL, 5, 10, 11)
    }

    /// Straight code, up to 10 instructions before the first era ends. As a call passes the clocks
    /// of 33 instructions, the era's last one is at the index 2^16 − 1, where it carries.
    pub fn near_end_of_era() -> Self {
        let calls = ((ERA / 8 - (1 << 16)) / 32) as usize;
        let guest = Self::default().set(5, SyscallCode::HINT_MPROTECT_FLUSH as u64);
        let guest = (0..calls).fold(guest, |guest, _| guest.on_registers(ECALL, 5, 10, 11));
        guest.idle((1 << 16) - 11 - calls)
    }

    pub fn idle(self, instructions: usize) -> Self {
        (0..instructions).fold(self, |guest, _| guest.set(1, 1))
    }

    pub fn halt(self) -> Self {
        use SyscallCode::*;
        [COMMIT, COMMIT_DEFERRED_PROOFS, HALT].into_iter().fold(self, |g, c| g.call(c, &[0, 0]))
    }

    pub fn program(&self) -> Arc<Program> {
        self.program_at(CODE)
    }

    pub fn program_at(&self, pc: u64) -> Arc<Program> {
        let mut program = Program::new(self.code.clone(), pc, pc);
        program.memory_image = Arc::new((DATA..).step_by(8).zip(self.data.clone()).collect());
        Arc::new(program)
    }
}

/// `adjust` sees the cutter before it runs, and `inspect` afterwards.
pub fn run_with(
    program: &Arc<Program>,
    inputs: &[Vec<u8>],
    (options, mut supervisor): (&SP1CoreOpts, Supervisor),
    adjust: impl FnOnce(&mut Cutter),
    inspect: impl FnOnce(&Cutter),
) -> Result<(Run, Vec<Checkpoint>), Stop> {
    let (code, mut shards) = (Code::new(program.clone()), Vec::new());
    let mut sink = |shard| {
        shards.push(shard);
        Ok(())
    };
    let mut cutter = Cutter::new(&code, inputs, options, &mut supervisor, &mut sink)?;
    adjust(&mut cutter);
    let run = cutter.run()?;
    inspect(&cutter);
    Ok((run, shards))
}

pub fn options(element_threshold: u64, height_threshold: u64, entries: u64) -> SP1CoreOpts {
    SP1CoreOpts {
        sharding_threshold: ShardingThreshold { element_threshold, height_threshold },
        minimal_trace_chunk_threshold: entries,
        ..Default::default()
    }
}

pub fn shards(program: &Arc<Program>, options: &SP1CoreOpts) -> Vec<Checkpoint> {
    run_with(program, &[], (options, quiet()), |_| {}, |_| {}).unwrap().1
}

/// Of the core shards.
pub fn chunks(shards: &[Checkpoint]) -> Vec<TraceChunk> {
    let stretches = shards.iter().filter_map(|shard| shard.stretch.as_ref());
    stretches.map(crate::replay::chunk).collect()
}

pub fn quiet() -> Supervisor {
    Supervisor { log: Log::new(|_| {}), ..Supervisor::default() }
}
