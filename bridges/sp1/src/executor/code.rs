//! A program in the form that runs fastest. It is made once, for any number of runs.

use std::sync::Arc;

use sp1_core_executor::{Instruction, Opcode, Program};

use super::{pages::Pages, supervisor::Step};

/// Stands for the register of an operand that has none. It always holds 0.
const NO_REGISTER: u8 = 32;

pub struct Code {
    pub program: Arc<Program>,
    pub(super) operations: Vec<Operation>,
    /// A segment beyond SP1's memory is a fault of each run.
    pub(super) image: Step<Image>,
}

/// The operands a, b and c are SP1's. A branch compares a with b, and a store writes a at b.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    /// The last operand of arithmetic is this plus register c. For a branch or JAL, this is the
    /// index of the target.
    pub immediate: u64,
    /// A bit for each register that it accesses.
    pub registers: u32,
    pub action: Action,
    pub a: u8,
    pub b: u8,
    /// For `DiscardLoad`, this is the number of bytes.
    pub c: u8,
}

macro_rules! actions {
    ($($opcode:ident)*) => {
        /// SP1's opcodes, apart from arithmetic and loads into x0, which have chips of their own.
        #[derive(Clone, Copy, PartialEq)]
        #[allow(clippy::upper_case_acronyms)]
        pub(super) enum Action {
            $($opcode,)*
            Discard,
            DiscardLoad,
        }

        impl Action {
            fn new(instruction: &Instruction) -> Self {
                let is_into_x0 = instruction.op_a == 0;
                match instruction.opcode {
                    _ if is_into_x0 && instruction.is_alu_instruction() => Self::Discard,
                    _ if is_into_x0 && instruction.is_memory_load_instruction() => Self::DiscardLoad,
                    $(Opcode::$opcode => Self::$opcode,)*
                }
            }
        }
    };
}

actions!(ADD ADDI ADDW SUB SUBW AND OR XOR SLT SLTU SLL SLLW SRA SRAW SRL SRLW MUL MULH MULHSU MULHU
    MULW DIV DIVU DIVUW DIVW REM REMU REMUW REMW LB LBU LH LHU LW LWU LD SB SH SW SD BEQ BGE BGEU BLT
    BLTU BNE JAL JALR AUIPC LUI ECALL EBREAK UNIMP);

/// The words of the program's segments.
pub(super) struct Image {
    values: Pages,
    /// A bit for each word, in the value at a 64th of its address.
    members: Pages,
}

impl Code {
    pub fn new(program: Arc<Program>) -> Self {
        let mut code = Self { operations: Vec::new(), image: Image::new(&program), program };
        let instructions = code.program.instructions.iter().enumerate();
        code.operations = instructions.map(|(i, each)| code.decode(code.pc(i), each)).collect();
        code
    }

    /// The rotation sends a pc that is no multiple of 4 far beyond the code, and can be undone.
    #[inline(always)]
    pub(super) fn index(&self, pc: u64) -> usize {
        pc.wrapping_sub(self.program.pc_base).rotate_right(2) as usize
    }

    #[inline(always)]
    pub(super) fn pc(&self, index: usize) -> u64 {
        self.program.pc_base.wrapping_add((index as u64).rotate_left(2))
    }

    /// How many instructions from `index` on have the same pc above the low 16 bits.
    #[inline(always)]
    pub(super) fn until_carry(&self, index: usize) -> usize {
        const LIMB: usize = (1 << 16) / 4;
        LIMB - (self.program.pc_base as usize / 4).wrapping_add(index) % LIMB
    }

    /// Whether the instruction leaves a carry out of those bits to the StateBump chip.
    pub(super) fn carries(&self, index: usize) -> bool {
        self.until_carry(index) == 1 && !self.program.instructions[index].is_with_correct_next_pc()
    }

    fn decode(&self, pc: u64, instruction: &Instruction) -> Operation {
        use Opcode::*;
        let &Instruction { opcode, op_a: a, op_b, op_c, imm_c, .. } = instruction;
        let target = |offset| self.index(pc.wrapping_add(offset)) as u64;
        let (b, c, immediate) = match opcode {
            LUI => (NO_REGISTER, NO_REGISTER, op_b),
            AUIPC => (NO_REGISTER, NO_REGISTER, pc.wrapping_add(op_b)),
            JAL => (NO_REGISTER, NO_REGISTER, target(op_b)),
            _ if instruction.is_branch_instruction() => (op_b as u8, NO_REGISTER, target(op_c)),
            EBREAK | UNIMP => (NO_REGISTER, NO_REGISTER, 0),
            _ if imm_c => (op_b as u8, NO_REGISTER, op_c),
            _ => (op_b as u8, op_c as u8, 0),
        };
        let registers = [a, b, c].into_iter().fold(0, |bits, each| bits | 1u64 << each) as u32;
        let action = Action::new(instruction);
        let c = match (action, opcode) {
            (Action::DiscardLoad, LB | LBU) => 1,
            (Action::DiscardLoad, LH | LHU) => 2,
            (Action::DiscardLoad, LW | LWU) => 4,
            (Action::DiscardLoad, _) => 8,
            _ => c,
        };
        Operation { immediate, registers, action, a, b, c }
    }
}

impl Image {
    fn new(program: &Program) -> Step<Self> {
        let mut image = Self { values: Pages::new(u64::MAX), members: Pages::new(u64::MAX) };
        for (&address, &value) in program.memory_image.iter() {
            image.values.word(address)?.value = value;
            image.members.word(address / 64)?.value |= 1 << (address / 8 % 64);
        }
        Ok(image)
    }

    pub fn copy(&self, limit: u64) -> Step<Pages> {
        self.values.copy(limit)
    }

    pub fn contains(&self, address: u64) -> bool {
        self.members.get(address / 64).value >> (address / 8 % 64) & 1 == 1
    }
}
