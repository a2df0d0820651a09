//! The `.vmexe` file of `cargo openvm build`: a program that is already transpiled.

use openvm_circuit::arch::instructions::{
    exe::{FnBounds, SparseMemoryImage, VmExe},
    instruction::Instruction,
    program::{Program, DEFAULT_PC_STEP},
    riscv::RV32_MEMORY_AS,
};
use openvm_transpiler::openvm_platform::memory::MEM_SIZE;
use serde::Deserialize;
use shardspark_bridge::failure::attempt;
use shardspark_openvm::F;

/// It has the encoding of `VmExe`, whose own decoder allocates whatever length the file claims.
#[derive(Deserialize)]
struct Stored {
    /// Each with its index.
    instructions: Vec<(Instruction<F>, u32)>,
    length: u32,
    pc_base: u32,
    pc_start: u32,
    init_memory: SparseMemoryImage,
    _functions: FnBounds,
}

/// The file's instructions, which are yet to be compared with its words.
pub struct Claimed(Vec<(Instruction<F>, u32)>);

/// The words of the code, which the memory holds too, and an executable that has all but its
/// instructions.
pub fn decode(bytes: &[u8]) -> Option<(Vec<u32>, VmExe<F>, Claimed)> {
    let Stored { instructions, length, pc_base, pc_start, init_memory, .. } =
        attempt(|| bitcode::deserialize(bytes)).ok()?;
    let word = |index: u32| {
        let pc = pc_base.checked_add(index.checked_mul(DEFAULT_PC_STEP)?)?;
        let byte = |offset| init_memory.get(&(RV32_MEMORY_AS, pc.checked_add(offset)?)).copied();
        Some(u32::from_le_bytes([byte(0)?, byte(1)?, byte(2)?, byte(3)?]))
    };
    let words = (0..length).map(word).collect::<Option<Vec<_>>>()?;
    let is_sound = !words.is_empty()
        && pc_base.is_multiple_of(DEFAULT_PC_STEP)
        && init_memory.keys().all(|&(space, at)| space == RV32_MEMORY_AS && at < MEM_SIZE as u32);
    let executable = VmExe::new(Program::new_empty(pc_base)).with_pc_start(pc_start);
    is_sound.then(|| (words, executable.with_init_memory(init_memory), Claimed(instructions)))
}

impl Claimed {
    /// The rehearsal's checks hold only for what the transpiler writes.
    pub fn is(self, transpiled: &Program<F>) -> bool {
        self.0.into_iter().eq(transpiled.defined_instructions().into_iter().zip(0..))
    }
}
