//! The field, the machine and the nonce of SP1's core proofs.

use std::sync::Arc;

use sp1_core_executor::{ExecutionRecord, Program};
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::air::PROOF_NONCE_NUM_WORDS;

pub type F = sp1_primitives::SP1Field;
pub type Machine = sp1_hypercube::Machine<F, RiscvAir<F>>;

pub(crate) const NONCE: [u32; PROOF_NONCE_NUM_WORDS] = [0; PROOF_NONCE_NUM_WORDS];

/// The last argument would leave global lookups to a GPU trace generator.
pub(crate) fn empty_record(program: &Arc<Program>) -> ExecutionRecord {
    ExecutionRecord::new(program.clone(), NONCE, false)
}
