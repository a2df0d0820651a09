//! The instructions of RV32IM that the job has row programs for, which are all but division. Each
//! runs here on OpenVM's memory, and leaves a record that the job's `Step` reads.

use openvm_circuit::{
    arch::instructions::{
        instruction::Instruction,
        program::DEFAULT_PC_STEP,
        riscv::{RV32_MEMORY_AS, RV32_REGISTER_AS},
        LocalOpcode,
    },
    system::memory::online::TracingMemory,
};
use openvm_rv32im_transpiler::{
    BaseAluOpcode, BranchEqualOpcode, BranchLessThanOpcode, LessThanOpcode, MulHOpcode, MulOpcode,
    Rv32AuipcOpcode, Rv32JalLuiOpcode, Rv32JalrOpcode, Rv32LoadStoreOpcode, ShiftOpcode,
};
use openvm_stark_backend::p3_field::PrimeField32;
use shardspark_openvm::F;

/// The pc, the time, when the cell of each of three accesses was last accessed, what the write has
/// replaced, and two values that were read. An access that does not happen leaves zeros.
pub type Record = [u32; 8];

const EARLIER_TIMES: usize = 2;
const OVERWRITTEN: usize = 5;
const VALUES: usize = 6;

/// A chip, under the name of its row program.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    BaseAlu,
    LessThan,
    Shift,
    Mul,
    MulHigh,
    BranchEqual,
    BranchLessThan,
    JalOrLui,
    Jalr,
    Auipc,
    LoadOrStore,
    LoadSigned,
}

/// Each chip with the offset of its class of opcodes, and the first and the last that it has of them.
const CLASSES: [(Kind, usize, usize, usize); 12] = [
    (Kind::BaseAlu, BaseAluOpcode::CLASS_OFFSET, 0, 4),
    (Kind::LessThan, LessThanOpcode::CLASS_OFFSET, 0, 1),
    (Kind::Shift, ShiftOpcode::CLASS_OFFSET, 0, 2),
    (Kind::Mul, MulOpcode::CLASS_OFFSET, 0, 0),
    (Kind::MulHigh, MulHOpcode::CLASS_OFFSET, 0, 2),
    (Kind::BranchEqual, BranchEqualOpcode::CLASS_OFFSET, 0, 1),
    (Kind::BranchLessThan, BranchLessThanOpcode::CLASS_OFFSET, 0, 3),
    (Kind::JalOrLui, Rv32JalLuiOpcode::CLASS_OFFSET, 0, 1),
    (Kind::Jalr, Rv32JalrOpcode::CLASS_OFFSET, 0, 0),
    (Kind::Auipc, Rv32AuipcOpcode::CLASS_OFFSET, 0, 0),
    (Kind::LoadOrStore, Rv32LoadStoreOpcode::CLASS_OFFSET, 0, 5),
    (Kind::LoadSigned, Rv32LoadStoreOpcode::CLASS_OFFSET, 6, 7),
];

/// The operands have OpenVM's names.
#[derive(Clone, Copy)]
pub struct Base {
    pub kind: Kind,
    opcode: u8,
    a: u8,
    b: u8,
    c: u32,
    /// The space of the second operand, or of the memory.
    e: u8,
    /// Whether it writes.
    f: bool,
    /// The sign of a 16-bit c.
    g: bool,
}

impl Base {
    pub fn of(instruction: &Instruction<F>) -> Option<Self> {
        let Instruction { opcode, a, b, c, e, f, g, .. } = *instruction;
        let [a, b, c, e, f, g] = [a, b, c, e, f, g].map(|operand| operand.as_canonical_u32());
        CLASSES.iter().find_map(|&(kind, offset, first, last)| {
            let local = opcode.as_usize().checked_sub(offset)?;
            let (opcode, a, b, e, f, g) = (local as u8, a as u8, b as u8, e as u8, f == 1, g == 1);
            (first..=last).contains(&local).then_some(Self { kind, opcode, a, b, c, e, f, g })
        })
    }

    /// As the job's table of instructions has it.
    pub fn halves(self) -> [u32; 2] {
        let flags = self.e | u8::from(self.f) << 3 | u8::from(self.g) << 4;
        [u32::from_le_bytes([self.opcode, self.a, self.b, flags]), self.c]
    }

    /// Returns the next pc. The rehearsal has checked all that could fail.
    #[inline(always)]
    pub fn run(self, pc: u32, memory: &mut TracingMemory) -> (u32, Record) {
        let mut step = Accesses { record: [pc, memory.timestamp, 0, 0, 0, 0, 0, 0], memory };
        let mut next = pc + DEFAULT_PC_STEP;
        match self.kind {
            Kind::BaseAlu | Kind::LessThan | Kind::Shift | Kind::Mul | Kind::MulHigh => {
                let result = self.compute(step.register(0, self.b), self.operand(&mut step));
                step.set(2, self.a, result, true);
            }
            Kind::BranchEqual | Kind::BranchLessThan => {
                if self.is_taken(step.register(0, self.a), step.register(1, self.b)) {
                    next = pc.wrapping_add(self.offset());
                }
            }
            Kind::JalOrLui if self.opcode == 0 => {
                step.set(0, self.a, next, self.f);
                next = pc.wrapping_add(self.offset());
            }
            Kind::JalOrLui => step.set(0, self.a, self.c << 12, self.f),
            Kind::Jalr => {
                let target = self.address(step.register(0, self.b));
                step.set(1, self.a, next, self.f);
                next = target & !1;
            }
            Kind::Auipc => step.set(0, self.a, pc.wrapping_add(self.c << 8), true),
            Kind::LoadOrStore | Kind::LoadSigned => self.transfer(&mut step),
        }
        (next, step.record)
    }

    /// An immediate has 24 bits.
    #[inline(always)]
    fn operand(self, step: &mut Accesses) -> u32 {
        if self.e == 1 || matches!(self.kind, Kind::Mul | Kind::MulHigh) {
            return step.register(1, self.c as u8);
        }
        step.memory.increment_timestamp();
        step.record[VALUES + 1] = ((self.c << 8) as i32 >> 8) as u32;
        step.record[VALUES + 1]
    }

    #[inline(always)]
    fn compute(self, x: u32, y: u32) -> u32 {
        let (signed_x, signed_y) = (x as i32, y as i32);
        let high = |x: i64, y: i64| (x.wrapping_mul(y) >> 32) as u32;
        match (self.kind, self.opcode) {
            (Kind::BaseAlu, 0) => x.wrapping_add(y),
            (Kind::BaseAlu, 1) => x.wrapping_sub(y),
            (Kind::BaseAlu, 2) => x ^ y,
            (Kind::BaseAlu, 3) => x | y,
            (Kind::BaseAlu, _) => x & y,
            (Kind::LessThan, 0) => (signed_x < signed_y).into(),
            (Kind::LessThan, _) => (x < y).into(),
            (Kind::Shift, 0) => x.wrapping_shl(y),
            (Kind::Shift, 1) => x.wrapping_shr(y),
            (Kind::Shift, _) => signed_x.wrapping_shr(y) as u32,
            (Kind::MulHigh, 0) => high(signed_x.into(), signed_y.into()),
            (Kind::MulHigh, 1) => high(signed_x.into(), y.into()),
            (Kind::MulHigh, _) => high(x.into(), y.into()),
            _ => x.wrapping_mul(y),
        }
    }

    #[inline(always)]
    fn is_taken(self, x: u32, y: u32) -> bool {
        match (self.kind, self.opcode) {
            (Kind::BranchEqual, opcode) => (x == y) == (opcode == 0),
            (_, 0) => (x as i32) < y as i32,
            (_, 1) => x < y,
            (_, 2) => x as i32 >= y as i32,
            _ => x >= y,
        }
    }

    /// The opcodes are LW, LBU, LHU, SW, SH, SB, LB and LH.
    #[inline(always)]
    fn transfer(self, step: &mut Accesses) {
        const MASKS: [u32; 8] = [!0, 0xff, 0xffff, !0, 0xffff, 0xff, 0xff, 0xffff];
        let address = self.address(step.register(0, self.b));
        let (word, shift, mask) = (address & !3, 8 * (address & 3), MASKS[self.opcode as usize]);
        if matches!(self.opcode, 3..=5) {
            let value = (step.register(1, self.a) & mask) << shift;
            let kept = step.peek(self.e.into(), word) & !(mask << shift);
            return step.write(2, self.e.into(), word, kept | value);
        }
        let value = step.read(1, RV32_MEMORY_AS, word) >> shift & mask;
        let extended = match self.opcode {
            6 => value as i8 as u32,
            7 => value as i16 as u32,
            _ => value,
        };
        step.set(2, self.a, extended, self.f);
    }

    #[inline(always)]
    fn address(self, base: u32) -> u32 {
        base.wrapping_add(self.c).wrapping_sub(u32::from(self.g) << 16)
    }

    /// c as a signed element of the field.
    #[inline(always)]
    fn offset(self) -> u32 {
        self.c.wrapping_sub(if self.c > F::ORDER_U32 / 2 { F::ORDER_U32 } else { 0 })
    }
}

/// `tick` numbers the accesses of an instruction.
struct Accesses<'a> {
    memory: &'a mut TracingMemory,
    record: Record,
}

impl Accesses<'_> {
    #[inline(always)]
    fn register(&mut self, tick: usize, at: u8) -> u32 {
        self.read(tick, RV32_REGISTER_AS, at.into())
    }

    #[inline(always)]
    fn set(&mut self, tick: usize, at: u8, value: u32, happens: bool) {
        match happens {
            true => self.write(tick, RV32_REGISTER_AS, at.into(), value),
            false => self.memory.increment_timestamp(),
        }
    }

    #[inline(always)]
    fn read(&mut self, tick: usize, space: u32, address: u32) -> u32 {
        // SAFETY: here and below, the space's cells are bytes, and OpenVM checks the bounds.
        let (earlier, bytes) = unsafe { self.memory.read(space, address) };
        self.record[EARLIER_TIMES + tick] = earlier;
        self.record[VALUES + tick] = u32::from_le_bytes(bytes);
        self.record[VALUES + tick]
    }

    #[inline(always)]
    fn peek(&self, space: u32, address: u32) -> u32 {
        u32::from_le_bytes(unsafe { self.memory.data.read(space, address) })
    }

    #[inline(always)]
    fn write(&mut self, tick: usize, space: u32, address: u32, value: u32) {
        let (earlier, bytes) = unsafe { self.memory.write(space, address, value.to_le_bytes()) };
        self.record[EARLIER_TIMES + tick] = earlier;
        self.record[OVERWRITTEN] = u32::from_le_bytes(bytes);
    }
}
