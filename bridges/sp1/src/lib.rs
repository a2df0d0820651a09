//! Execution and sharding, apart from the commands, so that other programs get the same shards.

mod execute;

use sp1_core_machine::riscv::RiscvAir;

pub use execute::{Execution, Place};

pub type F = sp1_primitives::SP1Field;
pub type Machine = sp1_hypercube::Machine<F, RiscvAir<F>>;
